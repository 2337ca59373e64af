import stat
from datetime import timedelta

import pytest
from sqlalchemy import select

from pbem import people
from pbem.addresses import Mailbox
from pbem.errors import Refusal
from pbem.games import export, history
from pbem.operations import game_rows, transfer
from pbem.operations.archive import Archive
from pbem.store.models import Address, Campaign, Entry, Game, Member, Outage, Round, Row
from tests.cli.test_game import run
from tests.club import ANN, BOB, CAT, DAN, flat
from tests.operations.battles import example, to_battle


@pytest.fixture
def file(tmp_path):
    return tmp_path / "game.gz"


def move_in(club, file):
    with file.open("rb") as opened:
        club.game_id = transfer.move_in(club.service, Archive(opened, "game"))
    return club.game_id


@pytest.fixture
def busy(other_club, postgres):
    """A host where every row's number is taken, and Bob is known."""
    host = other_club(database_url=postgres.new_database(postgres.with_tables))
    host.begin_at("ship", {"atreides": CAT, "harkonnen": DAN}, name="Other")
    with host.service.work() as work:
        people.register(work, Mailbox("Robert", BOB)).text_only = True
        work.db.add(Outage(began_at=work.now, ended_at=work.now + timedelta(hours=9)))
    return host


def test_every_table_is_carried_or_knowingly_left_behind():
    named = ["game", *game_rows.MOVED_WITH_GAME, *game_rows.SHARED, *game_rows.LEFT_BEHIND]
    assert sorted(named) == sorted(Row.metadata.tables), "name it in pbem/operations/game_rows.py"


def test_every_reference_can_be_renumbered():
    for name in ("game", *game_rows.MOVED_WITH_GAME, *game_rows.SHARED):
        for column in game_rows.TABLES[name].columns:
            other = game_rows.referenced_table(column)
            assert (
                other
                or not column.name.endswith("_id")
                or (
                    (name, column.name) in game_rows.UNDECLARED_REFERENCES
                    or column.type.python_type is str
                )
            ), column
            assert other not in game_rows.LEFT_BEHIND or column.nullable, column


def test_a_game_moves_in_mid_battle(club, busy, file):
    _, awaited = to_battle(club)
    sealed = club.sealed("imperium")
    with club.match() as match:
        deadline, record = match.wait.deadline_at, export.record_of(match, whole=True)
    transfer.move_out(club.service, 1, file)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    for who in (ANN, BOB):
        look, leaving = map(flat, club.inbox(who)[-2:])
        assert "The operator looked at" in look and "is moving" in leaving
    assert "has moved" in flat(club.reply(BOB, example(awaited), to=awaited))
    club.later(days=3)
    assert not club.sealed("harkonnen") and club.sealed("imperium") == sealed

    busy.now, mails = club.now, len(club.inbox(ANN))
    assert move_in(busy, file) == 2
    (arrival,) = club.inbox(ANN)[mails:]
    assert "moved to a new host" in flat(arrival) and "bought" not in flat(arrival)
    assert busy.sealed("imperium") == sealed
    with busy.match() as match:
        assert match.wait.deadline_at - deadline == timedelta(days=3, seconds=1)
        assert match.seat("harkonnen").tenure.person.name == "Robert"
        assert match.wait.after_log in [row.id for row in history.rows(match)]
        arrived = export.record_of(match, whole=True)
        assert (arrived.entries, arrived.events) == (record.entries, record.events)
    busy.reply(BOB, example(awaited), to=awaited)
    assert busy.wait_number > club.wait_number
    with pytest.raises(Refusal, match="here already, as game 2"):
        move_in(busy, file)


def test_open_questions_move_too(club, other_club, file):
    busy = other_club()
    busy.begin_at("ship", {"atreides": CAT, "harkonnen": DAN}, name="Other")
    busy.reply(CAT, "press to all: nothing of note")
    club.begin_at("ship")
    prompt = club.prompt(ANN)
    club.reply(BOB, "press to Atreides: a truce?")
    press = club.last(ANN)
    club.reply(ANN, "pause", to=prompt)
    question = club.reply(ANN, "ship 3 to Carthag", to=prompt, From="ann@work.test")
    transfer.move_out(club.service, 1, file, keep_playing=True)
    assert club.column(select(Game.fault)) == [None]

    busy.now = club.now
    move_in(busy, file)
    busy.reply(ANN, "approve", to=question)
    assert "Carthag" in str(busy.sealed())
    busy.reply(ANN, "report", to=press)
    assert "a truce?" in flat(busy.last("host@players.test"))
    busy.reply(BOB, "pause", to=busy.prompt(BOB))
    with busy.match() as match:
        assert match.game.paused_at


def test_what_cannot_move_changes_nothing(club, other_club, file, tmp_path):
    club.invite(name="Early")
    with pytest.raises(Refusal, match="only a running game"):
        transfer.move_out(club.service, 1, file)
    club.begin()
    mails = len(club.office.delivered)
    with pytest.raises(Refusal, match="Cannot write"):
        transfer.move_out(club.service, 2, tmp_path / "nowhere" / "game.gz")
    assert len(club.office.delivered) == mails and not list(tmp_path.glob("*game.gz*"))

    transfer.move_out(club.service, 2, file)
    there = other_club()
    with there.service.work() as work:
        people.add_address(work, people.register(work, Mailbox("", ANN)), BOB)
    with pytest.raises(Refusal, match="one person here"):
        move_in(there, file)
    assert there.column(select(Game.id)) == []
    assert sorted(there.column(select(Address.email))) == [ANN, BOB]


def test_a_move_that_is_undone_costs_nobody_a_turn(club, file):
    club.begin()
    transfer.move_out(club.service, 1, file)
    number = club.wait_number
    club.later(days=3)
    assert "another host" in run(club, "moderate", 1, "end because it has moved").output
    run(club, "retry", 1)
    assert 'Reply "resume"' in club.last(ANN).text
    club.reply(ANN, "resume")
    club.later(hours=1)
    with club.match() as match:
        assert (match.game.paused_at, match.engine.wait) == (None, number)


def test_a_campaigns_game_can_only_be_copied(club, file):
    club.begin()
    with club.locked() as match:
        now, member = club.now, Member(person_id=1, state="playing", lot=1)
        entry = Entry(member=member, game_id=1, faction="atreides")
        played = Round(season=1, number=1, final=False, tie_breaks=[], ends_at=now, entries=[entry])
        about = {"stage": "playing", "pack_digest": match.game.pack_digest, "options": {}}
        match.work.db.add(
            Campaign(name="War", created_at=now, members=[member], rounds=[played], **about)
        )
    with pytest.raises(Refusal, match="A campaign waits"):
        transfer.move_out(club.service, 1, file)
    transfer.move_out(club.service, 1, file, keep_playing=True)
    assert file.exists()
