"""The Celery app: one thin task a job."""

import os
from collections.abc import Callable

from celery import Celery

from pbem.errors import Refusal
from pbem.jobs.table import JOBS
from pbem.service import Job, Service
from pbem.settings import Settings

QUEUES = {"worker": "celery", "bots": "bots"}
_IN_MEMORY = "memory://localhost//"
_MEMORY_POLL = 0.01


def make_app(settings: Settings) -> Celery:
    url = settings.broker_url.get_secret_value() if settings.broker_url else _IN_MEMORY
    if settings.broker_url and not url.startswith(("redis://", "rediss://", "redis+socket://")):
        raise Refusal("PBEM_BROKER_URL: write it like redis://HOST:6379/0.")
    # Celery puts these above its configuration. They are another program's, with its own queue.
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]
    app = Celery("pbem", broker=url, set_as_current=False, fixups=[])
    timeouts = {"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0}
    # Redis need not keep a task until a worker has taken it up: the sweep finds a lost one's work.
    redis = timeouts | {"ack_emulation": False}
    app.conf.update(
        task_ignore_result=True,
        # A job that cannot be queued is not worth waiting for: the sweep will find its work.
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options=redis
        if settings.broker_url
        else {"polling_interval": _MEMORY_POLL},
        # In memory, a full prefetch window stalls the worker for its whole idle timeout.
        worker_prefetch_multiplier=4 if settings.broker_url else 0,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
    )
    return app


def register_tasks(app: Celery, service: Service) -> None:
    # The pool's threads look their tasks up in the default app.
    app.set_default()
    for job in Job:
        app.task(name=f"pbem.{job}", shared=False, lazy=False)(_task(job, service))


def _task(job: Job, service: Service) -> Callable[..., None]:
    def task(*arguments: int) -> None:
        JOBS[job](service, *arguments)

    return task


def dispatch(app: Celery, job: Job, arguments: tuple[int, ...]) -> None:
    queue = QUEUES["bots" if job is Job.THINK else "worker"]
    app.send_task(f"pbem.{job}", arguments, queue=queue, ignore_result=True)


def ping(app: Celery) -> str:
    if app.conf.broker_url == _IN_MEMORY:
        return "In this process; `pbem serve` does all the work."
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except Exception as error:
        fix = "Check PBEM_BROKER_URL, and that the server extra is installed."
        raise Refusal(f"Redis does not answer ({type(error).__name__}). {fix}") from None
    return "Redis answers."
