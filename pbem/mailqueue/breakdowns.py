"""Record that mail fails by our fault, and keep every sender off a relay that refuses it all.

After a few refusals in a row, or one lost connection, the relay gets a rest. Then one mail at a
time tries it, ever less often, until one is taken.
"""

import re
from datetime import datetime, timedelta

from sqlalchemy import bindparam, select, update

from pbem.mailqueue import tokens
from pbem.service import Job, Work
from pbem.store.models import Breakdown, Outbound
from pbem.store.racing import add_if_missing

RELAY, BOUNCES = "relay", "bounces"
# Fewer refusals in a row may be about those mails alone.
MOST_REFUSALS = 3
# In units of PBEM_RELAY_RETRY_SECONDS. It is also how long a passing fault may last unannounced.
_LONGEST_REST = 10
_NAMED = select(Breakdown).where(Breakdown.name == bindparam("name"))
_LOCKED = _NAMED.with_for_update()


def find(work: Work, name: str, lock: bool = False) -> Breakdown | None:
    return work.db.scalar(_LOCKED if lock else _NAMED, {"name": name})


def _note(work: Work, name: str, reason: str, alarm_at: datetime) -> Breakdown:
    while not (found := find(work, name, lock=True)):
        add_if_missing(work.db, Breakdown, name=name, reason="", failures=0, alarm_at=alarm_at)
    # No address is kept here, where erasing a person would miss it.
    found.reason = re.sub(r"\S*@\S*", "...", tokens.scrubbed(reason))
    found.alarm_at = min(found.alarm_at, alarm_at)
    found.failures += 1
    return found


def relay_failed(work: Work, reason: str, *, is_down: bool, is_lasting: bool) -> None:
    """Count a failure. One that `is_lasting` will not pass by itself, so the alarm is at once."""
    unit = timedelta(seconds=work.settings.relay_retry_seconds)
    broken = _note(work, RELAY, reason, work.now if is_lasting else work.now + _LONGEST_REST * unit)
    if is_down:
        broken.failures = max(broken.failures, MOST_REFUSALS)
    if broken.failures >= MOST_REFUSALS:
        doubled = 2 ** min(broken.failures - MOST_REFUSALS, 8)
        broken.retry_at = work.now + unit * min(doubled, _LONGEST_REST)


def relay_worked(work: Work) -> None:
    """End the relay's breakdown, if there is one, and send at once what it had put off."""
    if not (broken := find(work, RELAY, lock=True)):
        return
    work.db.delete(broken)
    work.db.flush()
    if broken.retry_at or broken.alarm_at <= work.now:
        # A mail that is on its way, or has bounced, has no reason.
        refused = (
            Outbound.due_at > work.now,
            Outbound.our_fault.is_(True),
            Outbound.reason.is_not(None),
        )
        ids = select(Outbound.id).where(*refused).with_for_update(skip_locked=True, key_share=True)
        change = update(Outbound).where(Outbound.id.in_(ids)).values(due_at=work.now)
        work.db.execute(change, execution_options={"synchronize_session": False})
        work.later(Job.SEND)


def mail_bounced(work: Work, reason: str, retry_at: datetime) -> None:
    """Record a bounce that is our fault, and when its mail will be sent again."""
    broken = _note(work, BOUNCES, reason, work.now)
    broken.retry_at = max(broken.retry_at or retry_at, retry_at)
