import re
import signal
import smtplib
from collections import Counter
from urllib.error import HTTPError

import pytest
from sqlalchemy import select

from pbem.demo.players import lines_below
from pbem.demo.post_office import LOOPBACK, post
from pbem.store.models import Inbound, Outbound, Token, Wait
from tests.club import ANN, BOB
from tests.servers import Host, Provider, browser, relay_settings, until
from tests.workers.playing import query, seat_players, without_maps


@pytest.fixture
def office():
    with Provider() as provider:
        yield provider


@pytest.fixture
def host(tmp_path, office):
    with Host(tmp_path / "host", **relay_settings(office), relay_timeout=2) as host:
        yield host


def prompts(office, who):
    """One for each wait."""
    mails = [mail for mail in office.inbox(who) if "WHAT TO DECIDE" in mail.text]
    return list({mail.message["Reply-To"]: mail for mail in mails}.values())


def example(mail):
    return mail.reply("\n".join(lines_below(mail.text, "Reply with")))


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_stop_in_mid_phase_loses_nothing_and_does_nothing_twice(host, office, stop):
    players = seat_players(host, [ANN, BOB])
    without_maps(host)
    service, sent = host.start("serve"), []

    def play():
        for mail in office.collect():
            typed = players[mail.recipient == BOB].answer(mail)
            if typed:
                sent.append(mail.reply(typed))
                post(host.smtp_port, sent[-1])
                if len(sent) == 6:
                    restart()
        return len(sent) >= 12

    def restart():
        service.send_signal(stop)
        assert service.wait(60) == (0 if stop == signal.SIGTERM else -stop)
        restarted.append(host.start("serve"))
        post(host.smtp_port, sent[-1])

    restarted = []
    until(play, 120, "twelve replies")
    until(lambda: None not in query(host, select(Inbound.outcome)))
    until(lambda: None not in query(host, select(Outbound.outcome)))
    host.stop(restarted[0])

    outcomes = Counter(query(host, select(Inbound.outcome)))
    assert (outcomes["duplicate"], outcomes.total()) == (1, len(sent) + 1)
    assert "set_aside" not in outcomes
    waits = query(host, select(Wait.number).order_by(Wait.id))
    assert waits == sorted(set(waits))
    answered = Counter(query(host, select(Outbound.answers).where(Outbound.kind == "receipt")))
    assert set(answered.values()) == {1}
    # Only the mail that was on its way at a kill may come twice, and then under one Message-ID.
    arrived = Counter(mail.message["Message-ID"] for mail in office.delivered)
    left = query(host, select(Outbound.message_id).where(Outbound.outcome == "sent"))
    assert set(left) <= set(arrived)
    assert arrived.total() - len(arrived) <= (stop == signal.SIGKILL)


def test_serve_has_no_inbox_page_and_logs_no_token(host, office):
    seat_players(host, [ANN, "bot"])
    service = host.start("serve")
    post(host.smtp_port, office.inbox(ANN)[0].reply("accept"))
    prompt = until(lambda: prompts(office, ANN))[0]
    link, address = re.search(r"http://\S+/orders/\S+", prompt.text)[0], prompt.message["Reply-To"]
    assert browser.open(link).status == 200
    with pytest.raises(HTTPError, match="404"):
        browser.open(host.settings["base_url"] + "/inbox/")
    with smtplib.SMTP(LOOPBACK, host.smtp_port, "players.test") as door:
        door.ehlo()
        assert door.docmd(f"<{address}>")[0] == 500
        door.mail(ANN)
        assert door.rcpt(address.replace("game.test", "players.test"))[0] == 550
    post(host.smtp_port, example(prompt))
    until(lambda: "incoming mail 2" in host.log)
    host.stop(service)
    for secret in [*query(host, select(Token.value)), link.rpartition("-")[2]]:
        assert secret not in host.log.lower()


@pytest.mark.parametrize("setting", ["web_listen", "smtp_listen"])
def test_a_port_in_use_names_its_setting(host, office, setting):
    host.settings[setting] = f"{LOOPBACK}:{office.port}"
    output = host.run("serve", status=1)
    assert f"PBEM_{setting.upper()}" in output and "Traceback" not in output


def test_a_separate_worker_needs_a_broker(host):
    assert "PBEM_BROKER_URL" in host.run("worker", status=1)
