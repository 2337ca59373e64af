"""PostgreSQL, Redis, the service's processes and a relay, with games that wait for their moves."""

import logging
import multiprocessing
import os
import re
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from queue import Empty
from tempfile import TemporaryDirectory

from aiosmtpd.controller import Controller
from sqlalchemy import exists, select

from benchmarks.service import bare
from benchmarks.service.filling import make_games
from pbem.demo.post_office import LOOPBACK, free_port
from pbem.service import Service
from pbem.store.models import Game, Inbound, Outbound
from tests.servers import Host, Postgres, Redis, listening, until
from workers.demo import IsolatedSettings


class _Sink:
    def __init__(self, arrivals):
        self.arrivals = arrivals

    async def handle_DATA(self, server, session, envelope):
        raw = envelope.original_content
        is_answer = b"auto-replied" in raw[: raw.find(b"\r\n\r\n")]
        self.arrivals.put((time.time(), envelope.rcpt_tos[0], is_answer, b"image/png" in raw))
        return "250 OK"


def _run_sink(port, arrivals):
    Controller(_Sink(arrivals), LOOPBACK, port, server_hostname="relay.test").start()
    time.sleep(3600)


class Rig(ExitStack):
    def __enter__(self):
        super().__enter__()
        logging.getLogger("mail.log").setLevel(logging.ERROR)
        self.arrivals, self.relay_port, self.made = multiprocessing.Queue(), free_port(), 0
        sink = multiprocessing.Process(target=_run_sink, args=(self.relay_port, self.arrivals))
        sink.start()
        self.callback(sink.kill)
        until(partial(listening, self.relay_port))
        folder = Path(self.enter_context(TemporaryDirectory()))
        self.database_url = self.enter_context(Postgres(durable=True)).new_database()
        self.host = self.enter_context(
            Host(
                folder,
                database_url=self.database_url,
                broker_url=self.enter_context(Redis()).url,
                relay_host=LOOPBACK,
                relay_port=self.relay_port,
                relay_security="none",
                sweep_seconds=2,
                outage_seconds=3600,
            )
        )
        self.service = Service(IsolatedSettings(**self.host.settings), lambda job, arguments: None)
        self.callback(self.service.close)
        self.service.database.prepare()
        spawn, self.bare_port = multiprocessing.get_context("spawn"), free_port()
        self.makers = self.enter_context(ProcessPoolExecutor(2, spawn))
        floor = spawn.Process(
            target=bare.serve, args=(self.database_url, self.relay_port, self.bare_port)
        )
        floor.start()
        self.callback(floor.kill)
        until(partial(listening, self.bare_port))
        return self

    def start(self, workers=2):
        self.host.start("serve", "--only", "mail", "--only", "sweep")
        for _ in range(workers):
            self.host.start("worker")
        # Games that were made outside the service have no statistics yet.
        with self.service.database.engine.begin() as db:
            db.exec_driver_sql("ANALYZE")

    def games(self, count, prompts=True):
        """Four people in each, in the first movement phase. Returns each game's prompts."""
        numbers, self.made = range(self.made, self.made + count), self.made + count
        make = partial(make_games, self.host.settings, prompts)
        halves = self.makers.map(make, (numbers[::2], numbers[1::2]))
        return dict(game for half in halves for game in half)

    def settle(self):
        """Wait until no work is left. Returns the mails that came meanwhile."""
        with self.service.reading() as work:
            left = exists().where(Outbound.due_at.is_not(None))
            left |= exists().where(Inbound.outcome.is_(None))
            left |= exists().where(Game.due_at <= work.now)
            until(lambda: not work.db.scalar(select(left)), what="the service to rest")
        arrivals = []
        with suppress(Empty):
            while True:
                arrivals.append(self.arrivals.get(timeout=0.03))
        return arrivals

    def processor_seconds(self):
        """Used so far by the door and the workers. It varies less with the machine's load."""
        stats = [Path(f"/proc/{each.pid}/stat").read_text() for each in self.host.processes]
        ticks = sum(
            int(field) for stat in stats for field in stat.rpartition(")")[2].split()[11:13]
        )
        return ticks / os.sysconf("SC_CLK_TCK")

    def collect(self, count, seconds=600):
        return [self.arrivals.get(timeout=seconds) for _ in range(count)]


def reply_to(prompt):
    """The example's orders, with the whole prompt quoted below, as an envelope and its bytes."""
    orders = re.search(r"Reply with [^\n]*:\n\n((?:    .*\n)+)", prompt.text)[1]
    mail = prompt.reply(orders)
    return mail["From"], mail["To"], bytes(mail)
