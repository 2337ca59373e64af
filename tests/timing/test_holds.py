"""A relay that refuses our mail costs no player time or a seat."""

from datetime import timedelta

import pytest
from sqlalchemy import event, select
from sqlalchemy.engine import Engine

from pbem.cli.game import print_summary
from pbem.clock import time_text
from pbem.mailqueue import alarms
from pbem.service import Job
from pbem.store.models import Address, Game, Invitation, Outbound, Tenure, Wait
from tests.bounces import REFUSALS
from tests.club import ANN, BOB, CAT, flat
from tests.operations.battles import example

DAY = timedelta(days=1)


@pytest.fixture
def club(make_moody_club):
    return make_moody_club()


def left(club):
    return club.column(select(Wait.deadline_at).order_by(Wait.id))[-1] - club.now


def assert_nobody_suffered(club):
    assert not any(club.column(select(Address.paused_at)))
    assert not any(club.column(select(Tenure.minded_at)))
    assert not any(club.column(select(Tenure.deadlines_missed)))


def about(span):
    return pytest.approx(span, abs=timedelta(minutes=2))


@pytest.mark.parametrize("refusal", REFUSALS, ids=lambda refusal: refusal[1])
def test_a_prompt_that_is_refused_starts_no_clock(club, moody, refusal):
    club.begin(misses=1)
    club.reply(ANN, example(club.prompt(ANN)))
    moody.broken = refusal
    club.reply(BOB, example(club.prompt(BOB)), club.prompt(BOB))
    waiting, had = club.wait_number, len(moody.delivered)
    for _ in range(10):
        club.later(days=1)
    assert (club.wait_number, len(moody.delivered)) == (waiting, had)
    moody.broken = None
    club.later(minutes=30)
    assert set(club.column(select(Outbound.outcome))) == {"sent"}
    assert left(club) == about(DAY)
    assert_nobody_suffered(club)


@pytest.mark.parametrize("refusal", REFUSALS, ids=lambda refusal: refusal[1])
def test_a_broken_relay_is_not_hammered(club, moody, refusal):
    moody.broken = refusal
    for number in range(10):
        club.invite(name=f"Table {number}")
    assert moody.refused <= 3
    for _ in range(60):
        club.later(seconds=30)
    assert moody.refused <= 3 + 9
    moody.broken = None
    club.later(minutes=5)
    assert len(moody.delivered) == 20


def test_a_running_clock_stands_while_a_receipt_is_held(moody, place, make_moody_club):
    club = make_moody_club(**place())
    club.begin(misses=1)
    club.later(hours=4)
    waiting, before, moody.broken = club.wait_number, left(club), REFUSALS[0]
    assert club.reply(ANN, "buy 99") is None
    for _ in range(3):
        club.later(days=1)
    moody.broken = None
    club.later(minutes=30)
    assert club.wait_number == waiting
    assert left(club) == about(before)
    assert "cannot carry it out" in flat(club.inbox(ANN)[-2])
    assert "(in 20 hours)" in flat(club.inbox(ANN)[-2])
    assert "could not be sent for a while. The deadline is now" in flat(club.last(BOB))
    assert_nobody_suffered(club)
    club.later(hours=21)
    assert club.wait_number > waiting


def test_a_reminder_that_is_held_comes_once_and_leaves_its_time(club, moody):
    club.begin()
    waiting, moody.broken = club.wait_number, REFUSALS[3]
    club.later(hours=18, minutes=1)
    club.later(days=2)
    moody.broken = None
    club.later(minutes=30)
    club.later(minutes=1)
    assert (club.wait_number, left(club)) == (waiting, about(timedelta(hours=6)))
    assert club.column(select(Outbound.outcome).filter_by(kind="reminder")) == ["sent"] * 2


def test_an_order_is_in_time_while_the_clock_stands_and_costs_no_time_bank(club, moody):
    club.begin(time_bank=DAY)
    waiting, moody.broken = club.wait_number, REFUSALS[0]
    club.reply(ANN, example(club.prompt(ANN)))
    club.later(days=3)
    club.reply(BOB, example(club.prompt(BOB)))
    assert (club.outcome, club.wait_number > waiting) == ("accepted", True)
    assert not any(club.column(select(Tenure.bank_seconds)))


def test_wait_is_kept_while_the_clock_stands(club, moody):
    club.begin()
    waiting, moody.broken = club.wait_number, REFUSALS[0]
    club.reply(ANN, example(club.prompt(ANN)) + "\nwait")
    club.reply(BOB, example(club.prompt(BOB)))
    club.later(days=3)
    assert club.wait_number == waiting


def test_an_invitation_that_is_held_does_not_expire(club, moody):
    moody.broken = REFUSALS[2]
    club.invite()
    club.later(days=8)
    club.later(days=8)
    moody.broken = None
    club.later(minutes=30)
    assert club.column(select(Invitation.answer)) == [None, None]
    assert club.reply(ANN, "accept") and club.reply(BOB, "accept")
    assert club.column(select(Game.status)) == ["running"]


def test_an_address_that_does_not_exist_stalls_no_game(club, moody):
    club.begin()
    moody.unknown.add(BOB)
    waiting = club.wait_number
    club.reply(ANN, example(club.prompt(ANN)))
    club.later(hours=19)
    assert club.column(select(Address.email).where(Address.paused_at.is_not(None))) == [BOB]
    assert club.wait_number > waiting


def test_one_receipt_that_is_always_refused_holds_the_clock_for_only_a_day(club, moody):
    club.begin()
    waiting, moody.broken, moody.only = club.wait_number, REFUSALS[0], b"buy 99"
    club.reply(ANN, "buy 99")
    assert club.reply(BOB, example(club.prompt(BOB)))
    for _ in range(11):
        club.later(hours=5)
    assert club.wait_number > waiting


@pytest.mark.parametrize("is_legal", [False, True])
def test_a_receipt_that_was_held_states_the_deadline_as_it_has_moved(club, moody, is_legal):
    club.begin()
    moody.broken, had = REFUSALS[0], len(club.inbox(ANN))
    club.reply(ANN, example(club.prompt(ANN)) if is_legal else "buy 99")
    club.later(days=3)
    moody.broken = None
    club.later(minutes=30)
    assert left(club) == about(DAY)
    assert str(time_text(club.now + left(club), "UTC", club.now)) in flat(club.inbox(ANN)[had])


def test_a_receipt_that_outlasts_its_wait_states_no_deadline(club, moody):
    club.begin()
    moody.broken = REFUSALS[0]
    club.reply(ANN, "buy 99")
    club.reply(ANN, example(club.prompt(ANN)))
    club.reply(BOB, example(club.prompt(BOB)))
    moody.broken, had = None, len(club.inbox(ANN))
    club.later(minutes=30)
    late = [flat(mail) for mail in club.inbox(ANN)[had:] if "WHAT TO DECIDE" not in mail.text]
    assert len(late) == 2
    assert all("has moved on since you wrote" in text and "UTC" not in text for text in late)


def test_game_show_says_why_there_is_no_deadline(club, moody, capsys):
    def shown():
        with club.match() as match:
            print_summary(match, as_json=False)
        return capsys.readouterr().out

    club.begin()
    moody.broken = REFUSALS[0]
    club.reply(ANN, example(club.prompt(ANN)))
    assert "Deadline: on hold until the players' mail is sent" in shown()
    club.reply(BOB, example(club.prompt(BOB)))
    assert "Deadline: none until the prompts are sent" in shown()
    moody.broken = None
    club.later(minutes=30)
    assert "(in 24 hours)" in shown()


@pytest.mark.parametrize(("retry", "alarm"), [(3, 30), (30, 300)])
def test_a_passing_fault_raises_the_alarm_after_ten_pauses(make_moody_club, moody, retry, alarm):
    def kinds():
        with club.service.reading() as work:
            return [each.kind for each in alarms.standing(work)]

    club = make_moody_club(relay_retry_seconds=retry)
    moody.broken = (REFUSALS[0][0], "451 4.3.0 Try again later")
    for number in range(2):
        club.invite(name=f"Table {number}")
    club.later(seconds=alarm - 1)
    assert kinds() == []
    club.later(seconds=1)
    assert kinds() == ["relay"]


def test_a_batch_of_mail_costs_no_more_looks_for_a_breakdown_than_one_mail(club):
    def looks_to_send(seats):
        def note(connection, cursor, statement, *_):
            statements.append(statement)

        statements = []
        with club.workers_stopped():
            club.invite(seats, name=f"Table {len(seats)}")
        event.listen(Engine, "before_cursor_execute", note)
        try:
            club.service.dispatch(Job.SEND)
        finally:
            event.remove(Engine, "before_cursor_execute", note)
        return sum("FROM breakdown" in statement for statement in statements)

    one = looks_to_send({"atreides": ANN, "harkonnen": "random"})
    assert looks_to_send({"atreides": ANN, "harkonnen": BOB, "fremen": CAT}) == one > 0
