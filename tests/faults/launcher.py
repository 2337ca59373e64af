"""Starts `pbem` processes, whole or with a safeguard taken away.

They are forked from a process that has only imported the code, so a restart costs little.
"""

import multiprocessing
import os
import time
from contextlib import suppress

from pbem.games.match import Match
from pbem.play import advancing
from pbem.transport.relay import Deferred, SmtpRelay
from workers.entry import cli

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        "workers.commands",
        "workers.web_server",
        "celery.app.amqp",
        "celery.app.task",
        "celery.worker.components",
        "celery.worker.consumer",
        "kombu.transport.redis",
        "psycopg",
    ]
)


def _without_the_lock():
    """Whoever would be the game's one writer only reads its row."""
    Match.lock = Match.read


def _without_the_outbox():
    """A mail is tried once, and nothing remembers that it did not leave."""
    send = SmtpRelay.send

    def send_and_forget(*arguments):
        with suppress(Deferred):
            send(*arguments)

    SmtpRelay.send = send_and_forget


SAFEGUARDS = {"lock": _without_the_lock, "outbox": _without_the_outbox}


def _dawdle(seconds):
    close_wait = advancing.close_wait

    def close_slowly(*arguments):
        time.sleep(seconds)
        close_wait(*arguments)

    advancing.close_wait = close_slowly


def _run(arguments, env, log, shape):
    os.environ.clear()
    os.environ.update(env)
    os.chdir(log.parent)
    with log.open("a") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    if shape.without:
        SAFEGUARDS[shape.without]()
    if shape.dawdle:
        _dawdle(shape.dawdle)
    cli(arguments, prog_name="pbem")


def launch(arguments, env, log, shape):
    log.touch()
    process = _FORKS.Process(target=_run, args=(arguments, env, log, shape))
    process.start()
    return process
