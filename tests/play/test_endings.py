"""A draw or a concession: who must agree, how it counts, and that the record holds."""

import pytest
from sqlalchemy import select

from engine import DocumentError
from engine.record import verify
from pbem.commands import splitting, table
from pbem.games import export, results
from pbem.store.models import Entry, Motion, Rating
from pbem.timing import absences
from tests.campaigns import leagues
from tests.club import ANN, BOB, CAT, DAN, flat
from tests.moderation.test_acts import agree, by_mail, check_record
from tests.play.test_press import MODERATED, THREE, answer, write
from tests.web.visitors import Visitor


def places(club):
    with club.match() as match:
        return {key: (each.place, each.won) for key, each in results.finishes(match).items()}


def status(club):
    with club.match() as match:
        return match.game.status


def test_a_draw_needs_everyone_and_shares_first_place(club):
    club.begin(THREE, proposal=MODERATED)
    by_mail(club, "correct Fremen spice 30 because x")
    with club.locked() as match:
        absences.mind(match, match.seat("fremen").tenure, "is away")
    assert "shares first place" in flat(write(club, ANN, "I offer a draw.")[BOB])
    agree(club, BOB)
    assert status(club) == "running"
    agree(club, CAT)
    assert places(club) == dict.fromkeys(THREE, (1, False))
    assert club.column(select(Rating.mu_gain)) == [pytest.approx(0)] * 3
    assert "The game is a draw" in flat(club.last(ANN))
    assert "Everyone agreed to end the game in a draw" in flat(club.last(DAN))
    assert check_record(club) == [("correction", "x"), ("draw", "")]
    assert "Drawn by agreement" in Visitor(club).sign_in(ANN).get("/games/1").text


def test_a_concession_in_plain_words_is_confirmed_and_is_a_win(club):
    club.begin(THREE, proposal=MODERATED)
    by_mail(club, "correct Harkonnen spice 30 because x")
    assert '"concede to Harkonnen" or' in flat(write(club, ANN, "I concede")[ANN])
    question = write(club, ANN, "Let's concede to the Fremen")[ANN]
    assert club.column(select(Motion.id)) == []
    answer(club, question, "yes")
    agree(club, BOB, CAT)
    assert places(club) == {"fremen": (1, True), "harkonnen": (2, False), "atreides": (3, False)}
    assert check_record(club)[-1] == ("concession", "")
    with club.match() as match:
        record = export.record_of(match, whole=True)
    for winner in ("atreides", "guild", ""):
        forged = [*record.entries[:-1], record.entries[-1].model_copy(update={"text": winner})]
        with pytest.raises(DocumentError):
            verify(record.model_copy(update={"entries": forged}))


def test_an_offer_beside_the_last_order_keeps_the_wait_open_for_the_vote(club):
    club.begin()
    write(club, BOB, "buy 0")
    asked = write(club, ANN, "buy 1\noffer draw")[BOB]
    assert (club.wait_number, club.sealed()["buy"]) == (1, "buy 1")
    answer(club, asked, "no")
    assert (club.wait_number, status(club)) == (2, "running")


def test_a_late_yes_to_an_extension_does_not_agree_to_a_draw(club):
    club.begin()
    extension = write(club, ANN, "extend 1h")[BOB]
    write(club, ANN, "disagree\noffer draw")
    refusal = answer(club, extension, "agree")[BOB]
    assert ("That vote is over" in flat(refusal), status(club)) == (True, "running")
    answer(club, refusal, "I accept the draw")
    assert status(club) == "finished"


def test_bots_neither_concede_to_a_lone_player_nor_give_up_a_lead(club):
    club.begin({"atreides": ANN, "harkonnen": "steady"}, proposal=MODERATED)
    assert "bots do not concede" in flat(write(club, ANN, "concede to Atreides")[ANN])
    by_mail(club, "correct Harkonnen spice 30 because x")
    assert "A bot leads" in flat(write(club, ANN, "offer draw")[ANN])
    write(club, ANN, "concede to Harkonnen")
    assert places(club)["harkonnen"] == (1, True)


def test_a_concession_on_the_site(club):
    club.begin()
    ann, bob = (Visitor(club).sign_in(who).get("/games/1") for who in (ANN, BOB))
    assert "tick the box" in ann.press("Propose this end", winner="harkonnen").text
    ann.press("Propose this end", sure="on")
    assert "it is a win for that faction" in bob.get("/games/1").text
    assert "You have won" in bob.press("Agree").text


def test_a_league_shares_the_points_of_a_draw_and_gives_no_win(club):
    leagues.found(club, 2)
    club.reply(leagues.MODERATOR, "campaign set win_bonus 5")
    club.reply(leagues.MODERATOR, "campaign next")
    write(club, ANN, "offer draw")
    agree(club, BOB)
    first, second = club.column(select(Entry.twelfths))
    assert 0 < first == second < 5 * 12
    assert club.column(select(Entry.won)) == [False, False]


@pytest.mark.parametrize(
    ("typed", "calls", "rest"),
    [
        ("I offer a draw", [(table.DRAW, "")], ""),
        ("Shall we call it a draw?", [(table.DRAW, "")], ""),
        ("ship 3 to Carthag, and I offer a draw", [(table.DRAW, "")], "ship 3 to Carthag"),
        ("ok, let's concede to the Fremen", [(table.CONCEDE, "Fremen")], ""),
        ("I think we should give the win to Bob.", [(table.CONCEDE, "Bob")], ""),
        *(
            (typed, [], typed)
            for typed in (
                *("draw", "draw 2", "let's draw", "I'd like a draw of two cards"),
                *("I will never offer a draw", "I concede Carthag", "I concede the battle"),
            )
        ),
    ],
)
def test_plain_words_for_an_ending_are_told_from_orders(typed, calls, rest):
    found = splitting.take_apart(typed)
    assert ([call[:2] for call in found.calls], found.rest) == (calls, rest)
