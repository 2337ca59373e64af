"""The servers and processes of one run, and a supervisor that starts again what has died."""

import threading
import time
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count
from multiprocessing.process import BaseProcess
from pathlib import Path

from tests.faults.launcher import launch
from tests.faults.relay import RELAY_TIMEOUT, FaultyRelay
from tests.servers import Host, Postgres, Redis, relay_settings


@dataclass
class Part:
    role: str
    arguments: list[str]
    process: BaseProcess | None = None
    log: Path | None = None
    start_at: float = 0

    @property
    def was_ready(self):
        return self.process is not None and "ready: " in self.log.read_text()


def _parts(shape):
    def serve(role, *more):
        return Part(role, ["serve", *(f"--only={part}" for part in (role, *more))])

    if shape.sqlite:  # With no broker, every process has a worker of its own.
        sweepers = [serve("worker", "sweep") for _ in range(max(2, shape.workers))]
        return [serve("web", "worker"), serve("mail", "worker"), *sweepers]
    workers = [Part("worker", ["worker"]) for _ in range(shape.workers)]
    return [serve("web"), serve("mail"), serve("sweep"), serve("sweep"), *workers]


class Cluster:
    def __init__(self, shape, folder):
        self.shape, self.folder, self.parts = shape, folder, _parts(shape)
        # The logs of processes that stopped by themselves after they were ready.
        self.collapses = []
        self._guard, self._numbers = threading.Lock(), count()

    def __enter__(self):
        with ExitStack() as stack:
            self.relay, urls = stack.enter_context(FaultyRelay()), {}
            if not self.shape.sqlite:
                self.postgres = stack.enter_context(Postgres())
                self.redis = stack.enter_context(Redis())
                urls = {"database_url": self.postgres.new_database(), "broker_url": self.redis.url}
            self.host = Host(
                self.folder,
                sweep_seconds=self.shape.sweep,
                outage_seconds=self.shape.deadline / 2,
                relay_timeout=RELAY_TIMEOUT,
                relay_retry_seconds=0.2,
                **relay_settings(self.relay),
                **urls,
            )
            stack.callback(self._kill_all)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._stack.close()

    def supervise(self):
        """As systemd would. A process that starts while the database is down gives up at once."""
        with self._guard:
            for part in self.parts:
                if part.process and not part.process.is_alive():
                    self.collapses += [part.log] * part.was_ready
                    self._end(part, 0.3)
                if part.process is None and time.monotonic() >= part.start_at:
                    part.log = self.folder / f"{next(self._numbers):04}-{part.role}.log"
                    part.process = launch(part.arguments, self.host.env, part.log, self.shape)

    def kill(self, role, which, seconds):
        """SIGKILL one that is at work, and leave it dead a while. False if there is none."""
        with self._guard:
            parts = [part for part in self.parts if part.role == role and part.was_ready]
            if parts:
                self._end(parts[which % len(parts)], seconds)
            return bool(parts)

    def _end(self, part, seconds):
        part.process.kill()
        part.process.join()
        part.process.close()
        part.process, part.start_at = None, time.monotonic() + seconds

    def _kill_all(self):
        with self._guard:
            for part in self.parts:
                if part.process:
                    self._end(part, 0)
