"""The service's parts as threads of one process. Any subset of them can run in any process."""

import logging
import threading
from collections.abc import Callable, Collection
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from typing import Any, Self

from flask import Flask

from pbem.errors import Refusal
from pbem.jobs.watching import Watch
from pbem.mail.doors.table import doors_in_use
from pbem.play.bots import ThinkingProcess
from pbem.service import Job, Service
from pbem.settings import Settings, host_and_port
from workers import celery_app

log = logging.getLogger(__name__)
PARTS = ("web", "mail", "worker", "bots", "sweep")
_WORKER_THREADS = 4


def _make_site(service: Service) -> Flask:
    """The site is a fifth of the time to start, so only a process that serves it loads it."""
    from pbem.web import create_app

    return create_app(service)


class Runtime:
    def __init__(self, settings: Settings, parts: Collection[str] = PARTS) -> None:
        if not settings.broker_url and "worker" not in parts:
            raise Refusal("Without PBEM_BROKER_URL, the worker must run in the same process.")
        self.settings, self.parts = settings, parts
        self.celery = celery_app.make_app(settings)
        self.service = Service(settings, partial(celery_app.dispatch, self.celery))
        self.make_site: Callable[[Service], Flask] = _make_site
        self._threads: list[threading.Thread] = []
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as self._stack:
            self._stack.callback(self.service.close)
            self.service.database.prepare()
            if queues := [celery_app.QUEUES[p] for p in self.parts if p in celery_app.QUEUES]:
                self._start_worker(queues)
            for part in ("sweep", "web", "mail"):
                if part in self.parts:
                    getattr(self, f"_start_{part}")()
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    @property
    def alive(self) -> bool:
        return all(thread.is_alive() for thread in self._threads)

    def _thread(self, name: str, run: Callable[[], object], stop: Callable[[], object]) -> None:
        thread = threading.Thread(target=run, name=name, daemon=True)
        thread.start()
        self._threads.append(thread)
        self._stack.callback(thread.join, 2 * self.settings.relay_timeout)
        self._stack.callback(stop)

    def _every(self, seconds: float, name: str, step: Callable[[], None]) -> None:
        done = threading.Event()

        def repeat() -> None:
            while not done.is_set():
                try:
                    step()
                except Exception as error:
                    cause = error if isinstance(error, Refusal) else type(error).__name__
                    log.warning("the %s will try again: %s", name, cause)
                done.wait(seconds)

        self._thread(name, repeat, done.set)

    def _start_worker(self, queues: list[str]) -> None:
        self.service.thinker = thinker = ThinkingProcess()
        self._stack.callback(thinker.close)
        celery_app.register_tasks(self.celery, self.service)
        worker_state: Any = import_module("celery.worker.state")
        worker_state.should_stop = None
        worker: Any = self.celery.WorkController(
            queues=queues,
            pool_cls="threads",
            concurrency=_WORKER_THREADS,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )

        def stop() -> None:
            self.service.stopping.set()
            worker_state.should_stop = 0
            # An idle worker waits two seconds for a task before it sees that flag, and again after.
            for _ in range(0 if self.settings.broker_url else 2):
                self.service.dispatcher(Job.SEND, ())

        self._thread("worker", worker.start, stop)

    def _start_sweep(self) -> None:
        self._every(self.settings.sweep_seconds, "sweep", partial(self.service.dispatch, Job.SWEEP))
        self._every(self.settings.sweep_seconds, "watch", Watch(self.service).look)

    def _start_web(self) -> None:
        from workers.web_server import make_server

        listen = self.settings.web_listen
        if listen == "off":
            return
        host, port = host_and_port(listen)
        try:
            server = make_server(self.make_site(self.service), self.settings, host, port)
        except (OSError, ValueError) as error:
            cause = f"Cannot listen on {listen} ({getattr(error, 'strerror', error)})"
            raise Refusal(f"{cause}. Stop what is there, or change PBEM_WEB_LISTEN.") from None
        threading.Thread(target=server.run, name="web", daemon=True).start()
        self._stack.callback(server.task_dispatcher.shutdown)

    def _start_mail(self) -> None:
        for kind in doors_in_use(self.settings):
            if kind.start:
                door = kind.start(self.service)
                self._stack.callback(door.stop)
                self._every(door.poll_seconds, f"{kind.name} door", door.poll)
