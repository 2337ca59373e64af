"""Whose fault a bounce is, and finding our mail when the relay has renamed it."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from pbem.mail.incoming.process import read_mail
from pbem.mailqueue import inbox
from pbem.moderation import desk
from pbem.store.models import Address, Outbound, Tenure, Wait
from pbem.transport.relay import SmtpRelay
from tests import bounces
from tests.club import ANN, BOB, OPERATOR, flat
from tests.operations.battles import example

OURS = [bounces.unauthenticated, bounces.sending_limit]


def paused(club):
    return club.column(select(Address.email).where(Address.paused_at.is_not(None)))


def alarms(club):
    with club.service.reading() as work:
        return [str(item.text) for item in desk.items(work, None) if item.topic == "alarm"]


@pytest.mark.parametrize("bounce", OURS)
def test_a_prompt_that_bounces_by_our_fault_is_sent_again_with_a_new_clock(club, bounce):
    club.begin(misses=1)
    waiting, lost = club.wait_number, club.prompt(ANN)
    club.reply(BOB, example(club.prompt(BOB)))
    club.later(hours=10)
    assert club.deliver(bounce(lost.raw)) == []
    assert "bounces" in alarms(club)[0]
    club.later(minutes=14)
    assert club.prompt(ANN) is lost
    club.later(minutes=1)
    again = club.prompt(ANN)
    assert again is not lost
    # With the welcome and the news, which she has never seen.
    assert len(again.text.split()) == len(lost.text.split())
    left = club.column(select(Wait.deadline_at))[-1] - club.now
    assert timedelta(hours=24) <= left <= timedelta(hours=24, minutes=1)
    club.later(hours=17)
    assert (club.wait_number, paused(club), alarms(club)) == (waiting, [], [])
    assert not any(club.column(select(Tenure.minded_at)))


def test_a_prompt_that_keeps_bouncing_goes_ever_less_often_and_the_moderator_hears(club):
    club.begin(misses=1)
    waiting = club.wait_number
    for minutes in (15, 30, 60, 120, 240, *[360] * 10):
        lost = club.prompt(ANN)
        club.deliver(bounces.unauthenticated(lost.raw))
        club.later(minutes=minutes - 1)
        assert club.prompt(ANN) is lost
        club.later(minutes=1)
    assert (club.wait_number, paused(club)) == (waiting, [])
    assert any("keeps bouncing" in flat(mail) for mail in club.inbox(OPERATOR))


def test_a_receipt_that_bounces_is_sent_again(club):
    club.begin()
    club.deliver(bounces.sending_limit(club.reply(ANN, "buy 99").raw))
    club.later(minutes=15)
    assert sum("cannot carry it out" in flat(mail) for mail in club.inbox(ANN)) == 2


def test_a_bounce_that_overtakes_the_relays_answer_still_counts(club, monkeypatch):
    send = SmtpRelay.send

    def send_and_bounce(relay, recipient, message_id, content):
        send(relay, recipient, message_id, content)
        if recipient == ANN and b"WHAT TO DECIDE" in content:
            with club.workers_stopped(), club.service.work() as work:
                inbox.store(work, "pipe", bounces.unauthenticated(content))
            with club.workers_stopped(), club.service.reading() as work:
                (number,) = inbox.unread(work, work.now)
            read_mail(club.service, number)

    monkeypatch.setattr(SmtpRelay, "send", send_and_bounce)
    club.begin()
    assert club.column(select(Outbound.outcome).filter_by(bounces=1)) == [None]


@pytest.mark.parametrize("kept", ["Message-ID", "X-Pbem-Id", "Reply-To"])
def test_a_bounce_finds_a_renamed_mail_by_any_one_header(make_moody_club, moody, kept):
    club, moody.renames = make_moody_club(), True
    club.begin()
    lost = club.prompt(ANN)
    assert lost.header("Message-ID") not in club.column(select(Outbound.message_id))
    club.deliver(bounces.no_such_user(lost.raw, returned=f"{kept}: {lost.header(kept)}"))
    assert paused(club) == [ANN]


def test_a_reply_with_no_token_finds_a_renamed_mail(make_moody_club, moody):
    club, moody.renames = make_moody_club(plus_addressing=False), True
    club.begin()
    prompt = club.prompt(ANN)
    club.deliver(club.compose(ANN, example(prompt), In_Reply_To=prompt.header("Message-ID")))
    assert club.sealed()


@pytest.mark.parametrize(
    "reply",
    [
        "250 2.0.0 Ok: queued as 4Bx7Yk2Zq1z9sT",
        "250 2.0.0 OK [Hostname=AM0PR01MB1234.eurprd01.prod.outlook.test]",
    ],
)
def test_an_id_that_could_be_guessed_stands_for_no_mail(make_moody_club, moody, reply):
    club, moody.broken = make_moody_club(), ("DATA", reply)
    club.invite()
    assert club.column(select(Outbound.outcome)) == ["sent"] * 2
    assert club.column(select(Outbound.relay_id)) == [None] * 2
