"""`pbem serve` and `pbem worker`."""

import gc
import logging
import signal
import threading
from collections.abc import Collection

import click

from pbem.errors import Refusal
from pbem.logs import set_up_logging
from pbem.settings import load_settings
from workers.runtime import PARTS, Runtime

log = logging.getLogger(__name__)


def stop_signal() -> threading.Event:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    return stop


def run_until_stopped(runtime: Runtime, stop: threading.Event) -> None:
    while not stop.wait(1):
        if not runtime.alive:
            raise Refusal("A part of the service has stopped; the log says why.")


def _run(parts: Collection[str]) -> None:
    settings, stop = load_settings(), stop_signal()
    set_up_logging(style=settings.log_format)
    with Runtime(settings, parts) as runtime:
        if "web" in parts and settings.web_listen != "off":
            log.info("the site is at http://%s", settings.web_listen)
        if "mail" in parts:
            log.info(
                "mail for %s comes in by: %s",
                settings.address,
                ", ".join([*settings.doors, "pipe"]),
            )
        if "worker" in parts:
            log.info("mail goes out to %s", settings.relay_host or settings.data_dir / "maildir")
        # All that is loaded by now stays, so the collector need not walk it, now or at exit.
        gc.freeze()
        log.info("ready: %s", ", ".join(parts))
        run_until_stopped(runtime, stop)


@click.command()
@click.option("--only", multiple=True, type=click.Choice(PARTS), help="Run this part; repeatable.")
def serve(only: tuple[str, ...]) -> None:
    """Run the site, the mail doors, a Celery worker and the sweep, until stopped."""
    _run(only or PARTS)


@click.command()
def worker() -> None:
    """Run one more Celery worker, for the broker in PBEM_BROKER_URL."""
    if not load_settings().broker_url:
        raise Refusal("A separate worker needs PBEM_BROKER_URL; without it, run `pbem serve`.")
    _run(["worker", "bots"])
