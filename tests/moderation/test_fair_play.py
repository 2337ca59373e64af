"""Whoever has a stake cannot, alone, shorten another's time, stop for long, or change a result."""

from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import select

from engine.messages import Message
from pbem import people
from pbem.errors import Refusal
from pbem.games import history, motions
from pbem.games.moderators import Moderator
from pbem.moderation import acts
from pbem.store.models import Game
from pbem.timing import absences, pauses
from tests.campaigns import leagues
from tests.club import ANN, BOB, CAT, flat
from tests.moderation.test_acts import EVE, HOSTED, agree, by_mail, deadline, say
from tests.play.test_press import MODERATED, THREE, write
from tests.web.visitors import Visitor

ALONE, VOTE, REFUSED = "alone", "vote", "refused"
# Each act of a moderator with a stake, and what comes of it. The deadline is a day.
TABLE = [
    ("broadcast Hello", ALONE),
    ("extend 1 day", ALONE),
    ("extend 25 hours", VOTE),
    ("extend 300 days", REFUSED),
    ("pause", VOTE),
    ("resume", REFUSED),
    ("force", REFUSED),
    ("order Harkonnen: pass", REFUSED),
    ("replace Harkonnen with bot", REFUSED),
    ("replace Harkonnen with link", REFUSED),
    (f"replace Harkonnen with {EVE}", REFUSED),
    ("rollback 1 because I lose", VOTE),
    ("correct Harkonnen spice 0 because I lose", VOTE),
    ("end because I lead", VOTE),
    ("abandon because I lose", VOTE),
    ("secrets", REFUSED),
    ("mail 1", REFUSED),
]


def facts(match):
    game, wait = match.game, match.wait
    holders = [seat.tenure.id for seat in game.seats]
    return game.status, game.paused_at, wait.id, wait.forced, holders, match.engine.snapshot()


def outcomes(club, game_id, who):
    found = []
    for text, _ in TABLE:
        with club.locked(game_id) as match:
            work = match.work
            moderator = Moderator.of(match, people.find_address(work, who).person)
            before, due = facts(match), match.wait.deadline_at
            trial = work.db.begin_nested()
            try:
                acts.act(match, moderator, text)
            except Refusal:
                found.append((text, REFUSED))
            else:
                found.append((text, VOTE if motions.standing(match) else ALONE))
            assert facts(match) == before, text
            assert due <= match.wait.deadline_at <= due + timedelta(days=1), text
            trial.rollback()
    return found


def test_the_table_and_the_docs_have_every_act():
    assert {text.split()[0] for text, _ in TABLE} == set(acts.ACTS)
    manual = (Path(__file__).parents[2] / "docs" / "moderating.md").read_text()
    rows = manual.partition("## If you play too")[2].partition("\n## ")[0].splitlines()
    named = " ".join(row.split("|")[1] for row in rows if row.startswith("|"))
    assert [word for word in acts.ACTS if f"`{word}`" not in named] == []


def test_every_act_of_a_seated_moderator(club):
    club.begin_at("ship", THREE, proposal=HOSTED)
    assert outcomes(club, club.game_id, ANN) == TABLE


def test_every_act_of_a_leagues_moderator_at_a_rivals_table(club):
    leagues.found(club, 8, "deadline=1d")
    leagues.say(club, leagues.MODERATOR, "campaign handover Ann")
    leagues.done(club, "next", 1)
    for game_id in club.column(select(Game.id)):
        with club.match(game_id) as match:
            if not match.tenure_of(people.find_address(match.work, ANN).person):
                rivals = game_id
    # Nothing has been decided yet that could be rolled back.
    expected = [(text, REFUSED if "rollback" in text else kind) for text, kind in TABLE]
    assert outcomes(club, rivals, ANN) == expected


def test_small_extensions_do_not_add_up_to_a_long_one(club):
    club.begin_at("ship", proposal=HOSTED)
    due = deadline(club)
    answers = [by_mail(club, "extend 12 hours", ANN) for _ in range(3)]
    assert ["every player has agreed" in each for each in answers] == [False, False, True]
    assert deadline(club) == due + timedelta(days=1)


def test_any_player_ends_a_pause_that_a_playing_moderator_proposed(club):
    club.begin_at("ship", proposal=HOSTED)
    by_mail(club, "pause", ANN)
    agree(club, BOB)
    assert "The game goes on" in flat(write(club, BOB, "resume")[BOB])


@pytest.mark.parametrize(("roles", "ends"), [(HOSTED, True), (MODERATED, False)])
def test_a_stored_pause_binds_the_players_only_if_an_outsider_made_it(club, roles, ends):
    club.begin_at("ship", proposal=roles)
    with club.locked() as match:
        title = Message("The moderator")
        pauses.pause(match, by_moderator=True)
        history.log_act(match, title, Message("{actor} paused the game.", actor=title))
    write(club, BOB, "resume")
    assert (club.column(select(Game.paused_at)) == [None]) == ends


def test_a_playing_moderator_chooses_a_new_rival_only_with_consent(club):
    club.begin_at("ship", THREE, proposal=HOSTED)
    with club.locked() as match:
        absences.mind(match, match.seat("fremen").tenure, "is away")
    assert "every player has agreed" in by_mail(club, "replace Fremen with link", ANN)
    agree(club, BOB)
    assert "has to repeat that act" in " ".join(map(flat, club.inbox(ANN)))
    assert "every player has agreed" in by_mail(club, "replace Fremen with bot", ANN)
    assert "A bot holds it until" in by_mail(club, "replace Fremen with link", ANN)
    page = Visitor(club).sign_in(ANN).get(f"/games/{club.game_id}/moderate").text
    assert "Give it to one person" not in page
    assert "Force the deadline" not in page


def test_a_playing_moderator_fills_an_absent_players_seat_from_the_waiting_list(club):
    club.begin_at("ship", THREE, proposal=HOSTED)
    say(club, EVE, "substitute on")
    assert "only a player who is absent" in by_mail(club, "replace Fremen", ANN)
    with club.locked() as match:
        absences.mind(match, match.seat("fremen").tenure, "is away")
    assert "replaced the player of the Fremen" in by_mail(club, "replace Fremen", ANN)
    assert "no longer yours" in flat(club.last(CAT))
