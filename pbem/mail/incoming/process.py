"""Reading one stored mail, once."""

import logging
import time
from collections.abc import Callable

from sqlalchemy import bindparam, select
from sqlalchemy.exc import IntegrityError, InterfaceError, OperationalError

from engine.budget import OverBudget, limited
from pbem.mail.incoming.exchange import Exchange, Verdict
from pbem.mail.incoming.triage import triage
from pbem.mailparse import limits, read_letter, refused_letter
from pbem.mailqueue import alerts
from pbem.service import Service, Work
from pbem.store.models import Inbound

log = logging.getLogger(__name__)
# Of the reading thread's processor time, so that a busy machine or a lock uses up none of it.
BUDGET_SECONDS = 5.0
# Built once: on this path, building a query costs as much as running it.
_UNREAD = (Inbound.id == bindparam("id"), Inbound.outcome.is_(None))
_RAW = select(Inbound.raw).where(*_UNREAD)
_CLAIM = select(Inbound).where(*_UNREAD).with_for_update(key_share=True)


def read_mail(service: Service, inbound_id: int) -> None:
    """A mail that raises is set aside for the operator, so that it holds up nothing else."""
    try:
        try:
            _read(service, inbound_id)
        except IntegrityError:
            # Another worker has just read a twin of this mail; now it will be seen as one.
            _read(service, inbound_id)
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        log.exception("mail %d is set aside", inbound_id)
        with service.work() as work:
            if inbound := _claim(work, inbound_id):
                _set_aside(work, inbound, type(error).__name__)


def _set_aside(work: Work, inbound: Inbound, reason: str) -> None:
    inbound.outcome, inbound.reason = "set_aside", reason
    text = (
        f"Incoming mail {inbound.id} could not be handled, and is set aside. "
        f"`pbem mail retry {inbound.id}` reads it again."
    )
    alerts.raise_alert(work, None, f"poison:{inbound.id}", text)


def _read(service: Service, inbound_id: int) -> None:
    with service.glancing() as work:
        raw = work.db.scalar(_RAW, {"id": inbound_id})
    if raw is None:
        return
    is_spent = _budget()
    try:
        with limited(is_spent):
            letter = read_letter(raw)
        # The budget ends before the work does, since that may run other jobs in this thread.
        with service.work() as work, limited(is_spent):
            if inbound := _claim(work, inbound_id):
                _handle(Exchange(work, inbound, letter))
    except OverBudget:
        _give_up(service, inbound_id, raw)


def _budget() -> Callable[[], bool]:
    """The wall clock is asked first, since it needs no call to the system."""
    earliest, end = time.monotonic() + BUDGET_SECONDS, time.thread_time() + BUDGET_SECONDS
    return lambda: time.monotonic() >= earliest and time.thread_time() >= end


def _give_up(service: Service, inbound_id: int, raw: bytes) -> None:
    """All that the mail did is rolled back. Triage decides, as ever, whether it is answered."""
    log.warning("mail %d took too long to read", inbound_id)
    letter = refused_letter(raw, limits.TOO_SLOW)
    with service.work() as work:
        inbound = _claim(work, inbound_id)
        if inbound and _handle(Exchange(work, inbound, letter)).outcome == "unreadable":
            _set_aside(work, inbound, "it took too long to read")


def _handle(exchange: Exchange) -> Verdict:
    inbound, verdict = exchange.inbound, triage(exchange)
    inbound.outcome, inbound.reason = verdict
    inbound.sender, inbound.fingerprint = exchange.letter.sender, exchange.fingerprint
    inbound.game_id = exchange.match.game.id if exchange.match else inbound.game_id
    log.info("incoming mail %d: %s (%s)", inbound.id, *verdict)
    return verdict


def _claim(work: Work, inbound_id: int) -> Inbound | None:
    return work.db.scalar(_CLAIM, {"id": inbound_id})
