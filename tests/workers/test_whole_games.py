import json
import time
from contextlib import ExitStack
from functools import partial

import pytest
from sqlalchemy import select

from pbem.demo.players import play_out
from pbem.demo.post_office import LOOPBACK, Delivered, post
from pbem.store.models import Inbound, Outbound, Request
from tests.servers import Dovecot, Host, Postfix, Provider, relay_settings
from tests.workers.playing import PLAYERS, query, seat_players, verified_record, without_maps

DUNE = "dune@game.test"


def assert_played_to_the_end(host, door):
    assert verified_record(host)["seed"]
    assert set(query(host, select(Inbound.door))) == {door}
    outcomes = set(query(host, select(Inbound.outcome)))
    assert "accepted" in outcomes
    assert not outcomes & {"set_aside", "wrong_token", "unknown_sender", "unreadable"}
    assert "failed" not in query(host, select(Outbound.outcome))
    assert "Traceback" not in host.log


def test_the_demo_plays_itself(tmp_path):
    with Host(tmp_path / "host") as host:
        figures = json.loads(host.run("demo", "--autoplay", "--json").splitlines()[-1])
    assert " ".join(figures) == (
        "winners rounds waits mails_sent replies_read deadlines_missed seconds"
    )
    assert all(figures.values())
    assert not host.settings["data_dir"].exists()


@pytest.mark.distributed
def test_a_game_with_a_separate_worker_on_redis_and_postgresql(tmp_path, postgres, redis):
    urls = {"database_url": postgres.new_database(), "broker_url": redis.url}
    with Provider() as office, Host(tmp_path / "host", **urls, **relay_settings(office)) as host:
        players = seat_players(host, deadline="3s")
        players[0].oversleeps = True
        without_maps(host)
        front = host.start("serve", "--only", "web", "--only", "mail", "--only", "sweep")
        assert office.delivered == []
        worker = host.start("worker")
        play_out(players, office.collect, partial(post, host.smtp_port), 400)
        host.stop(worker)
        host.stop(front)
        assert_played_to_the_end(host, "smtp")
        assert any(query(host, select(Request.missed)))
        assert len({mail.message["Message-ID"] for mail in office.delivered}) == len(
            office.delivered
        )


@pytest.mark.postfix
@pytest.mark.parametrize("door", ["imap", "smtp"])
def test_a_game_through_postfix_and_dovecot(tmp_path, door):
    with ExitStack() as stack:
        dovecot = stack.enter_context(Dovecot())
        host = Host(tmp_path / "host")
        transport = f"smtp:[{LOOPBACK}]:{host.smtp_port}" if door == "smtp" else None
        postfix = stack.enter_context(Postfix(dovecot, [DUNE, *PLAYERS], transport))
        stack.enter_context(host).settings |= relay_settings(postfix)
        if door == "imap":
            host.settings |= dovecot.settings("dune") | {"smtp_listen": "off", "imap_seconds": 0.1}
        players = seat_players(host, PLAYERS[:2], deadline="20s")
        without_maps(host)
        clients = {
            who: stack.enter_context(dovecot.client(who.split("@")[0])) for who in PLAYERS[:2]
        }
        for client in clients.values():
            client.select_folder("INBOX")

        def new_mail():
            time.sleep(0.05)
            for client in clients.values():
                client.noop()
            return [
                Delivered(who, fetched[b"BODY[]"])
                for who, client in clients.items()
                for fetched in client.fetch(client.search("UNSEEN"), ["BODY[]"]).values()
            ]

        service = host.start("serve")
        play_out(players, new_mail, partial(post, postfix.port), 400)
        host.stop(service)
        assert_played_to_the_end(host, door)
        assert "status=bounced" not in postfix.log
