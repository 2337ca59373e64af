import mailbox
from datetime import timedelta
from email import message_from_bytes

import pytest
from sqlalchemy import select

from pbem.demo.post_office import free_port
from pbem.store.models import Address, Outbound
from pbem.transport.relay import Maildir
from tests.club import ANN, BOB, CAT, OPERATOR
from tests.servers import Provider, certificate

ALONE = {"atreides": ANN, "harkonnen": "steady"}
THREE = {"atreides": ANN, "harkonnen": BOB, "fremen": CAT}
pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")


@pytest.fixture
def relay():
    with Provider() as provider:
        yield provider


@pytest.fixture
def club(make_club, relay):
    club = make_club(relay_port=relay.port)
    club.office = relay
    return club


def first(club, column):
    return club.column(select(column).order_by(Outbound.id))[0]


def login(relay, security, ca_file, password="melange"):
    return {
        "relay_port": relay.port,
        "relay_security": security,
        "relay_user": "dune",
        "relay_password": password,
        "ca_file": ca_file,
    }


@pytest.mark.parametrize("password", ["melange", "gewürz"])
@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_mail_leaves_with_tls_and_a_login(make_club, tmp_path, security, password):
    context, ca_file = certificate(tmp_path)
    with Provider(security, context, password) as relay:
        make_club(**login(relay, security, ca_file, password)).invite()
        assert [mail.recipient for mail in relay.delivered] == [ANN, BOB]


@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("127.0.0.1", {"ca_file": None}, "CERTIFICATE_VERIFY_FAILED"),
        ("other.test", {}, "CERTIFICATE_VERIFY_FAILED"),
        ("127.0.0.1", {"relay_password": "wrong-one"}, "refused the login"),
        ("127.0.0.1", {"relay_user": None, "relay_password": None}, "530"),
    ],
)
def test_bad_settings_keep_mail_waiting(make_club, tmp_path, caplog, security, name, change, cause):
    context, ca_file = certificate(tmp_path, name)
    with Provider(security, context, "melange") as relay:
        club = make_club(**login(relay, security, ca_file) | change)
        club.invite(ALONE)
        assert relay.offered == []
    assert first(club, Outbound.outcome) is None
    assert cause in first(club, Outbound.reason)
    assert "wrong-one" not in caplog.text


def test_a_relay_that_offers_no_starttls_gets_nothing(make_club, relay):
    club = make_club(**login(relay, "starttls", None))
    club.invite(ALONE)
    assert relay.offered == []
    assert "STARTTLS" in first(club, Outbound.reason)


def test_4xx_is_retried_ever_later_with_the_same_message_id(club, relay):
    relay.refusals["DATA"] = ["451 4.7.1 Greylisted"] * 8
    club.invite(ALONE)
    for attempts, pause in enumerate([30, 60, 120, 240, 480, 960, 1800], 1):
        club.later(seconds=pause - 1)
        assert first(club, Outbound.attempts) == attempts
        club.later(seconds=1)
    # The relay takes the operator's alert, and so the mail need not wait out its last pause.
    to_ann = [mail for mail in map(message_from_bytes, relay.offered) if mail["To"] == ANN]
    assert [mail["Message-ID"] for mail in to_ann] == [first(club, Outbound.message_id)] * 9
    assert len(relay.inbox(ANN)) == 1
    assert "waiting for over an hour" in relay.inbox(OPERATOR)[0].text


def test_one_deferred_mail_holds_up_no_other(club, relay):
    relay.refusals["RCPT"] = ["450 4.2.0 Busy"]
    club.invite()
    assert [mail.recipient for mail in relay.delivered] == [BOB]


@pytest.mark.parametrize(
    ("refusal", "pauses"),
    [("550 5.1.1 No such user", True), ("550 Unknown user", True), ("552 5.2.2 Full", False)],
)
def test_a_refusal_of_the_address_is_told_and_not_retried(club, relay, refusal, pauses):
    relay.refusals["RCPT"] = [refusal]
    club.invite(ALONE)
    club.later(hours=2)
    assert (first(club, Outbound.outcome), first(club, Outbound.attempts)) == ("failed", 1)
    assert bool(club.column(select(Address.paused_at).where(Address.email == ANN))[0]) == pauses
    assert refusal in " ".join(relay.inbox(OPERATOR)[0].text.split())


def test_a_refusal_of_the_mail_is_told_and_pauses_nobody(club, relay):
    relay.refusals["DATA"] = ["554 5.6.0 Looks like spam"]
    club.invite(ALONE)
    assert first(club, Outbound.outcome) == "failed"
    assert not any(club.column(select(Address.paused_at)))
    assert "Looks like spam" in " ".join(relay.inbox(OPERATOR)[0].text.split())


@pytest.mark.parametrize(
    ("command", "refusal"),
    [
        ("RCPT", "554 5.7.1 Relay access denied"),
        ("RCPT", "550 relay not permitted"),
        ("RCPT", "550 5.1.0 Sender address rejected: User unknown"),
        ("MAIL", "553 5.1.8 Not your address"),
    ],
)
def test_a_refusal_that_is_our_fault_only_delays(club, relay, command, refusal):
    relay.refusals[command] = [refusal]
    club.invite(ALONE)
    assert (first(club, Outbound.outcome), first(club, Outbound.reason)) == (None, refusal)
    club.later(minutes=1)
    assert [mail.recipient for mail in relay.delivered] == [ANN]


@pytest.mark.parametrize("command", ["MAIL", "RCPT", "DATA"])
def test_a_providers_daily_cap_only_delays(club, relay, command):
    relay.refusals[command] = ["550 5.4.5 Daily sending quota exceeded"]
    club.invite(ALONE)
    assert relay.delivered == []
    club.later(minutes=1)
    assert len(relay.inbox(ANN)) == 1


def test_one_connection_serves_many_mails(club, relay):
    club.begin()
    assert len(relay.delivered) > 3
    assert len(relay.peers) == 1


@pytest.mark.parametrize("farewell", [None, "421 4.4.2 Idle", "451 4.4.2 Timeout"])
def test_a_connection_that_the_relay_gave_up_costs_no_retry(club, relay, farewell):
    club.invite(ALONE)
    if farewell:
        relay.refusals["MAIL"] = [farewell]
    else:
        relay.hang_up()
    assert club.reply(ANN, "accept")
    assert set(club.column(select(Outbound.attempts))) == {1}
    assert len(relay.peers) == 2


def test_mail_outlasts_a_relay_that_is_down_for_days(make_club):
    club = make_club(relay_port=(port := free_port()))
    club.invite(ALONE)
    club.later(days=5)
    with Provider(port=port) as relay:
        club.later(hours=1)
        assert len(relay.inbox(ANN)) == 1


@pytest.mark.parametrize(("cap", "span"), [("relay_per_minute", 60), ("relay_per_day", 86400)])
def test_the_rate_is_capped(make_club, cap, span):
    club = make_club(**{cap: 2})
    club.invite(THREE)
    club.later(seconds=span - 1)
    assert len(club.office.delivered) == 2
    club.later(seconds=1)
    assert len(club.office.delivered) == 3
    assert max(club.column(select(Outbound.sent_at))) - first(club, Outbound.sent_at) == timedelta(
        seconds=span
    )


def test_with_no_relay_mail_goes_to_a_maildir(make_club):
    club = make_club(relay_host=None)
    club.invite()
    box = mailbox.Maildir(club.settings.data_dir / "maildir", create=False)
    assert sorted(mail["To"] for mail in box) == [ANN, BOB]


def test_a_retry_makes_no_second_file(tmp_path):
    for _ in range(2):
        Maildir(tmp_path / "box").send(ANN, "<1@game.test>", b"To: ann\r\n\r\nHello\r\n")
    assert [mail.get_payload() for mail in mailbox.Maildir(tmp_path / "box")] == ["Hello\n"]


@pytest.mark.parametrize("body", [b".\r\n", b"a\r\n.\r\n..b\r\nc.\r\n", b"a\r\n.", b"a\r\n\r\n"])
def test_a_line_that_begins_with_a_dot_arrives_whole(club, relay, body):
    content = b"Subject: Dots\r\n\r\n" + body
    club.service.relay.send(ANN, "<dots@game.test>", content)
    assert [mail.raw for mail in relay.delivered] == [content.removesuffix(b"\r\n") + b"\r\n"]
