"""What every use case is handed: settings, database, clock and dispatcher."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from sqlalchemy.orm import Session

from engine.bots.detached import Question, answer
from pbem.clock import Clock, system_clock
from pbem.settings import Settings
from pbem.store.database import Database
from pbem.transport.relay import Relay, relay_for

log = logging.getLogger(__name__)


class Job(StrEnum):
    """Each may run twice, or not at all: the sweep finds whatever is left to do."""

    READ = "read"
    ADVANCE = "advance"
    SEND = "send"
    SWEEP = "sweep"
    THINK = "think"
    CHORES = "chores"
    PRUNE = "prune"
    CAMPAIGN = "campaign"
    CHAT = "chat"


Dispatcher = Callable[[Job, tuple[int, ...]], None]
# Has a bot answer a question, named by a number, and calls back with its orders.
Thinker = Callable[[int, Question, Callable[[str], None]], None]


def _think_here(key: int, question: Question, hand_in: Callable[[str], None]) -> None:
    hand_in(answer(question))


@dataclass
class Work:
    """One transaction, at one moment."""

    db: Session
    now: datetime
    settings: Settings
    jobs: dict[tuple[Job, tuple[int, ...]], None] = field(default_factory=dict)

    def later(self, job: Job, *arguments: int) -> None:
        """Queue a job once this transaction has committed."""
        self.jobs[job, arguments] = None


class Service:
    def __init__(
        self, settings: Settings, dispatcher: Dispatcher, clock: Clock = system_clock
    ) -> None:
        self.settings = settings
        self.dispatcher = dispatcher
        self.clock = clock
        self.database = Database.of(settings)
        self.thinker: Thinker = _think_here
        self.catching_up = {job: threading.Lock() for job in (Job.ADVANCE, Job.READ, Job.CHAT)}
        self.stopping = threading.Event()

    @cached_property
    def relay(self) -> Relay:
        return relay_for(self.settings)

    @contextmanager
    def work(self) -> Iterator[Work]:
        with self.database.writing() as db:
            work = Work(db, self.clock(), self.settings)
            yield work
        for job, arguments in work.jobs:
            self.dispatch(job, *arguments)

    @contextmanager
    def reading(self) -> Iterator[Work]:
        """Takes no lock, and keeps no change."""
        with self.database.reading() as db:
            yield Work(db, self.clock(), self.settings)

    @contextmanager
    def glancing(self) -> Iterator[Work]:
        """Cheaper than `reading`, for a busy path. Nothing is rolled back, so change nothing."""
        with self.database.glancing() as db:
            yield Work(db, self.clock(), self.settings)

    def dispatch(self, job: Job, *arguments: int) -> None:
        if job is Job.SEND and self.relay.nudge():
            return
        try:
            self.dispatcher(job, arguments)
        except Exception as error:
            log.warning("could not queue %s; the sweep will: %s", job, type(error).__name__)

    def close(self) -> None:
        self.relay.close()
        self.database.close()
