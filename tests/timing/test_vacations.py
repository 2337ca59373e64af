"""A vacation gives the time that it costs, and covers the games that begin while it lasts."""

from datetime import timedelta
from random import Random

import pytest

from pbem.errors import Refusal
from pbem.timing import vacations
from tests.campaigns import leagues
from tests.club import ANN, BOB, START, flat, seeded
from tests.moderation.test_acts import say
from tests.timing.test_absences import DAY, HOUR, due
from tests.web.visitors import Visitor


def take(club, faction, span, delay=timedelta(0)):
    with club.locked() as match:
        vacations.take(match, match.seat(faction).tenure, span, club.now + delay)


def spent(club, faction="atreides"):
    with club.match() as match:
        return timedelta(seconds=match.seat(faction).tenure.vacation_seconds)


@pytest.mark.parametrize("terms", [{}, {"hour": 20}])
def test_a_second_of_vacation_gives_a_second(club, terms):
    club.begin(**terms)
    first = due(club)
    club.later(hours=23)
    mails = len(club.inbox(BOB))
    for _ in range(3):
        club.reply(ANN, "vacation 1s", club.prompt(ANN))
    assert due(club) - first == spent(club) == timedelta(seconds=3)
    assert len(club.inbox(BOB)) == mails


def test_days_that_two_players_are_both_away_count_once(club):
    club.begin()
    first = due(club)
    take(club, "atreides", 3 * DAY, delay=20 * HOUR)
    assert due(club) == first + 3 * DAY
    take(club, "harkonnen", 3 * DAY, delay=44 * HOUR)
    assert due(club) == first + 4 * DAY


def test_no_run_of_vacations_gives_more_than_it_costs(club):
    club.begin(vacation=60 * DAY, longest_wait=300 * DAY)
    first, dice = due(club), Random(1)
    for _ in range(60):
        club.now += (due(club) - club.now) * dice.choice((0, 0.1, 0.5))
        club.now = club.now.replace(microsecond=0)
        span, delay = (dice.choice((0, 0, 1, 5, 30)) * HOUR for _ in range(2))
        take(club, "atreides", span, delay)
        assert due(club) - first <= spent(club)
    assert due(club) > first + DAY
    with pytest.raises(Refusal):
        take(club, "atreides", 60 * DAY)


def test_a_vacation_between_rounds_covers_the_game_that_is_drawn(club):
    # With some draws, Bob has nothing to decide at first, and so gets no prompt.
    with seeded(1):
        leagues.found(club, 2)
    assert "A game that begins meanwhile waits" in say(club, ANN, "vacation 5d")
    club.later(days=2)
    with seeded(1):
        club.reply(leagues.MODERATOR, "campaign next")
    club.game_id = 1
    assert (due(club) - START) // HOUR == 6 * 24
    assert "11 days of vacation left" in flat(club.prompt(ANN))
    assert "are on vacation until" in flat(club.prompt(BOB))


@pytest.mark.parametrize(("comes_back", "days"), [(False, 3), (True, 1)])
def test_a_vacation_from_the_site_covers_a_new_game_within_its_budget(club, comes_back, days):
    club.invite(vacation=2 * DAY)
    invitations = [club.last(ANN), club.last(BOB)]
    ann = Visitor(club).sign_in(ANN).get("/settings").press("Take a vacation", span="5d")
    if comes_back:
        ann.press("End my vacation")
    for mail in invitations:
        club.reply(mail.recipient, "accept", mail)
    assert (due(club) - START) // HOUR == days * 24
