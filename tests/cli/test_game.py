"""`pbem game`, and whole games by mail that it exports and verifies."""

import hashlib
import json
import re

import click
import pytest
from click.testing import CliRunner

from pbem.cli import COMMANDS, LazyGroup
from pbem.cli.context import Wiring
from tests.club import ANN, BOB, CAT, DAN, flat

TABLE = {"atreides": ANN, "harkonnen": BOB, "fremen": CAT, "imperium": DAN}


def run(club, *arguments):
    wiring = Wiring(lambda: club.service, lambda service: "")
    return CliRunner().invoke(LazyGroup(COMMANDS), ["game", *map(str, arguments)], obj=wiring)


def test_create_invites_and_list_shows_the_game(club):
    made = run(club, "create", "Club", f"fremen={ANN}", "bot", "--deadline", "2d", "--json")
    assert json.loads(made.stdout)["status"] == "inviting"
    assert "you would be the Fremen" in flat(club.last(ANN))
    assert "Club: waiting for players: Fremen" in run(club, "list").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((ANN,), "2 to 4 players"),
        ((ANN, ANN), "twice"),
        ((ANN, "nobody"), "not a mail address"),
        ((ANN, "guild=bot"), "not a faction"),
        ((ANN, "bot", "--deadline", "soon"), "not a length of time"),
    ],
)
def test_create_names_what_is_wrong_and_invites_nobody(club, arguments, cause):
    result = run(club, "create", "Club", *arguments)
    assert result.exit_code != 0
    assert cause in result.output
    assert club.inbox(ANN) == []


@pytest.mark.parametrize("command", ["show", "export"])
def test_a_running_game_is_shown_in_public_and_seeing_more_is_announced(club, command):
    game = club.begin_at("ship")
    secret = {"show": "Snooper (poison defense)", "export": f"{1:064x}"}[command]
    before = len(club.office.delivered)
    public = run(club, command, game)
    assert public.exit_code == 0
    assert not re.search(f"{secret}|keep Baron|You drew|@players", public.stdout)
    assert len(club.office.delivered) == before
    assert secret in run(club, command, game, "--secrets").stdout
    assert all("The operator looked at" in flat(club.last(who)) for who in (ANN, BOB))


def test_a_pipe_that_closes_after_the_first_secret_does_not_undo_the_notice(club, monkeypatch):
    def echo(text):
        if "battle cards:" in text:
            raise BrokenPipeError

    game = club.begin()
    monkeypatch.setattr(click, "echo", echo)
    run(club, "show", game, "--secrets")
    assert "The operator looked at" in flat(club.last(ANN))


@pytest.mark.parametrize("pace", ["postal", "table"])
@pytest.mark.parametrize("count", [2, 3, 4])
def test_a_whole_game_by_mail_verifies_and_a_tampered_one_does_not(club, tmp_path, count, pace):
    seats, file = dict(list(TABLE.items())[:count]), tmp_path / "record.json"
    game = club.begin_at(None, seats, pace=pace, seed=count)
    for who in seats.values():
        first, *between, last = club.inbox(who)
        seed = re.search(r"The seed was (\w{64})", flat(last))[1]
        promised = hashlib.sha256(seed.encode()).hexdigest()
        assert promised in first.text
        assert not any(seed in mail.text or "Here is why." in mail.text for mail in between)
        lines = [line for mail in club.inbox(who) for line in mail.text.split("\n")]
        assert max(len(line) for line in lines if "://" not in line) <= 72
    run(club, "export", game, "-o", file)
    assert run(club, "verify", file, "--hash", promised).stdout.startswith("Verified")
    assert run(club, "verify", file, "--hash", "0" * 64).exit_code == 1
    record = json.loads(file.read_text())
    for change in ({"seed": "f" * 64}, {"winners": []}, {"entries": record["entries"][1:]}):
        file.write_text(json.dumps(record | change))
        refused = run(club, "verify", file)
        assert (refused.exit_code, "does not verify" in refused.output) == (1, True)
