"""Reminders, the time bank, vacations, agreements, outages, and bots that mind a seat."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from pbem.accounts import paused_addresses
from pbem.store.models import Tenure, Wait
from tests.club import ANN, BOB, START, flat

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
WITH_A_BOT = {"atreides": ANN, "harkonnen": "steady"}


def due(club):
    with club.match() as match:
        return match.wait.deadline_at


def go_to(club, moment):
    club.now = moment
    club.sweep()


def minded(club):
    return [bool(at) for at in club.column(select(Tenure.minded_at).order_by(Tenure.seat_id))]


def bounce(club, faction):
    with club.locked() as match:
        address = match.seat(faction).tenure.person.addresses[0]
        paused_addresses.pause(match.work, address, "no such user")


def test_one_reminder_goes_to_those_who_are_silent(club):
    club.begin()
    club.reply(BOB, "buy 0")
    for hours in (17, 2, 1):
        club.later(hours=hours)
        reminded = [mail.recipient for mail in club.office.delivered if "Reminder." in mail.text]
        assert reminded == [ANN] * (hours != 17)


def test_the_short_deadline_is_for_small_decisions_only(club):
    club.begin(short_deadline=2 * HOUR)
    assert (due(club) - START) // HOUR == 2
    club.play_until("ship")
    assert (due(club) - START) // HOUR == 24


def test_the_time_bank_covers_lateness_until_it_is_spent(club):
    club.begin(WITH_A_BOT, time_bank=5 * HOUR, grace=4 * HOUR)
    first = due(club)
    go_to(club, first + 3 * HOUR)
    assert "time bank" in flat(club.last(ANN))
    assert "are in" in flat(club.reply(ANN, "buy 0"))
    second, number = due(club), club.wait_number
    go_to(club, second + 1.9 * HOUR)
    assert club.wait_number == number
    go_to(club, second + 2 * HOUR)
    assert club.wait_number > number


def test_a_vacation_moves_the_deadline_within_its_budget(club):
    club.begin(vacation=5 * DAY)
    first = due(club)
    assert "5 days of vacation left" in flat(club.reply(ANN, "vacation 6d"))
    assert due(club) == first
    assert "2 days of vacation left" in flat(club.reply(ANN, "vacation 3d"))
    assert due(club) == first + 3 * DAY
    assert "deadline is now Friday 8 January" in flat(club.last(BOB))
    assert "vacation is over" in flat(club.reply(ANN, "vacation off"))


def test_the_cap_cuts_a_vacation_short_without_blame(club):
    club.begin(longest_wait=3 * DAY, misses=1)
    club.reply(BOB, "buy 0")
    club.reply(ANN, "vacation 10d")
    assert (due(club) - START) // HOUR == 72
    go_to(club, due(club))
    assert (club.wait_number, minded(club)) == (2, [False, False])


@pytest.mark.parametrize(("vote", "gain"), [("agree", 2 * DAY), ("disagree", 0 * DAY)])
def test_an_extension_needs_everyone(club, vote, gain):
    club.begin()
    first = due(club)
    assert "can be extended by up to 13 days 23 hours 59 minutes" in flat(
        club.reply(ANN, "extend 20d")
    )
    club.reply(ANN, "extend 2d")
    assert due(club) == first
    club.reply(BOB, vote)
    assert due(club) == first + gain


def test_a_pause_stops_the_clock_until_anyone_resumes(club):
    club.begin()
    first = due(club)
    club.reply(ANN, "pause")
    club.reply(BOB, "agree")
    club.later(days=30)
    club.reply(BOB, "resume")
    club.sweep()
    assert (club.wait_number, due(club)) == (1, first + 30 * DAY + timedelta(seconds=1))


@pytest.mark.parametrize("door_only", [False, True])
def test_an_outage_moves_the_deadline_by_its_length(make_club, door_only):
    club = make_club(outage_seconds=7200)
    club.begin()
    club.later(hours=1)
    first = due(club)
    club.now += 30 * HOUR
    with club.workers_stopped():
        club.deliver(club.write(club.prompt(ANN), "buy 1"))
    if door_only:
        club.sweep(doors_open=False)
    club.sweep()
    club.later(minutes=10)
    assert (club.wait_number, club.sealed()["buy"]) == (1, "buy 1")
    assert due(club) == first + 30 * HOUR + timedelta(seconds=1)
    assert any("out of reach" in flat(mail) for mail in club.inbox(BOB))


def test_a_bot_minds_the_seat_after_misses_until_any_order(club):
    club.begin(misses=2)
    for after in (False, True):
        club.reply(BOB, "pass", club.prompt(BOB))
        go_to(club, due(club))
        assert minded(club) == [after, False]
    notice = next(mail for mail in club.inbox(ANN) if "minding your seat" in flat(mail))
    assert "minding your seat" in flat(club.reply(ANN, "Status?", notice))
    number = club.wait_number
    club.reply(BOB, "pass", club.prompt(BOB))
    assert club.wait_number > number
    assert "Welcome back" in flat(club.reply(ANN, "buy 0", notice))
    assert minded(club) == [False, False]


@pytest.mark.parametrize(
    "leave", [lambda c: c.reply(ANN, "unsubscribe"), lambda c: bounce(c, "atreides")]
)
def test_one_who_cannot_be_reached_is_not_waited_for(club, leave):
    club.begin()
    club.reply(BOB, "buy 0")
    leave(club)
    assert (minded(club), club.wait_number) == ([True, False], 2)


@pytest.mark.parametrize("reachable", [True, False])
def test_a_lone_absent_player_is_played_one_deadline_at_a_time(club, reachable):
    club.begin(WITH_A_BOT, misses=1)
    if not reachable:
        bounce(club, "atreides")
    for number in (2, 3, 4):
        club.later(hours=25)
        assert len(club.column(select(Wait.id))) == number
    assert minded(club)[0]


def test_the_game_goes_on_when_the_last_player_leaves_too(club):
    club.begin()
    bounce(club, "atreides")
    club.reply(BOB, "buy 0")
    bounce(club, "harkonnen")
    assert club.wait_number == 2
    club.later(hours=25)
    assert club.wait_number == 3
