from datetime import timedelta

import pytest

from pbem.games import invitations
from tests.club import ANN, BOB, OPERATOR, flat


@pytest.mark.parametrize(
    ("typed", "outcome"),
    [
        ("accept", "accepted"),
        ("Count me in, can't wait!", "accepted"),
        ("Decline.", "declined"),
        ("No thanks", "declined"),
        ("Sorry, not this month", "unclear"),
        ("How long does it take?", "unclear"),
        ("help", "unclear"),
        ("", "accepted"),
        ("I'm in", "accepted"),
        ("Count me out", "unclear"),
        ("Please explain what this is", "unclear"),
    ],
)
def test_a_reply_accepts_unless_it_declines_or_doubts(club, typed, outcome):
    club.invite()
    assert club.reply(ANN, typed)
    assert club.outcome == outcome
    assert len(club.inbox(OPERATOR)) == (outcome == "declined")
    with club.match() as match:
        assert bool(match.seat("atreides").tenure) == (outcome == "accepted")


def test_a_game_that_does_not_fill_is_called_off(club):
    club.invite()
    club.reply(ANN, "accept")
    club.later(days=7)
    assert "called off" in flat(club.last(ANN))
    assert "has expired" in flat(club.reply(BOB, "accept"))


def test_an_invitation_expires_on_its_own_day_though_a_later_one_is_open(club):
    club.invite()
    club.later(days=3)
    with club.locked() as match:
        [_, bobs] = invitations.open_invitations(match)
        invitations.invite(match, bobs.seat, bobs.person)
    club.later(days=5)
    assert "has expired" in flat(club.reply(ANN, "accept"))
    assert "You are in" in flat(club.reply(BOB, "accept"))


def test_the_welcome_explains_the_game_in_the_players_own_time(club):
    club.invite({"atreides": ANN, "harkonnen": "steady"}, deadline=timedelta(hours=48))
    club.reply(ANN, "accept\ntime zone Paris")
    invitation, welcome = flat(club.inbox(ANN)[0]), flat(club.prompt(ANN))
    for words in ("HOW TO PLAY", "You win by", "Everyone orders at once"):
        assert words in invitation and words not in welcome
    assert "6 January, 19:01 CET" in welcome
    assert "operator" not in welcome


def test_players_are_told_if_the_operator_holds_a_seat(club):
    club.begin({"atreides": ANN, "harkonnen": OPERATOR})
    assert "played by the operator" in flat(club.prompt(ANN))


def test_players_text_stays_text_in_headers_and_html(make_club):
    club = make_club(html=True)
    club.invite(name="<b>Café</b>\r\nBcc: x@else.test")
    invitation = club.last(ANN)
    assert invitation.message["Subject"].startswith("[<b>Café</b> Bcc: x@else.test, Atreides]")
    assert invitation.message["Bcc"] is None
    assert "<b>Caf" not in invitation.part("html")
    answer = club.reply(ANN, "my name is <img src=x>")
    assert "&lt;img src=x&gt;" in answer.part("html")
