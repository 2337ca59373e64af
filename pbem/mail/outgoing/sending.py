"""Emptying the outbox. A mail may go twice after a crash, and then has the same Message-ID."""

import logging
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.exc import DBAPIError

from pbem.games import alerts, deadlines, reachability
from pbem.games.match import Match
from pbem.games.people import find_address
from pbem.mail.outgoing.composing import Draft, Stale, compose
from pbem.mail.outgoing.mime import to_bytes
from pbem.mail.outgoing.relay import Deferred, Rejected, RelayDown
from pbem.service import Service, Work
from pbem.store.models import Outbound, Tenure

log = logging.getLogger(__name__)
_LONGEST_PAUSE = timedelta(minutes=30)
_GIVE_UP_AFTER = timedelta(days=4)
_ALERT_AFTER = timedelta(hours=1)


@dataclass(frozen=True)
class Claim:
    mail_id: int
    message_id: str
    draft: Draft


def send_due(service: Service) -> None:
    relay = service.relay
    relay.more_queued = True
    # Whoever holds the turn looks once more before leaving, so no call is lost.
    while relay.more_queued and relay.turn.acquire(blocking=False):
        try:
            relay.more_queued = False
            while not service.stopping.is_set() and _send_next(service):
                pass
        finally:
            relay.turn.release()


def _send_next(service: Service) -> bool:
    with service.work() as work:
        mail = None if _over_rate(work) else _next_due(work)
        if mail is None:
            return False
        claim = _claim(work, mail)
    if claim is None:
        return True
    trouble = _hand_over(service, claim)
    with service.work() as work:
        _settle(work, claim, trouble)
    return not isinstance(trouble, RelayDown)


def _over_rate(work: Work) -> bool:
    settings = work.settings
    caps = (
        (timedelta(minutes=1), settings.relay_per_minute),
        (timedelta(days=1), settings.relay_per_day),
    )
    return any(
        work.db.scalars(select(func.count()).where(Outbound.sent_at > work.now - span)).one()
        >= most
        for span, most in caps
        if most
    )


def _next_due(work: Work) -> Outbound | None:
    """Answers go first: someone is looking at their phone for them."""
    query = select(Outbound).where(Outbound.due_at <= work.now)
    query = query.order_by(Outbound.answers.is_(None), Outbound.due_at, Outbound.id)
    return work.db.scalar(query.limit(1).with_for_update(skip_locked=True, key_share=True))


def _claim(work: Work, mail: Outbound) -> Claim | None:
    """Compose it, and keep other senders off it for as long as sending could take."""
    mail.attempts += 1
    mail.due_at = work.now + timedelta(seconds=4 * work.settings.relay_timeout)
    try:
        draft = compose(work, mail)
    except Stale as stale:
        _finish(mail, "dropped", str(stale))
        return None
    except DBAPIError:
        raise
    except Exception as error:
        log.exception("mail %d could not be composed", mail.id)
        _finish(mail, "failed", f"could not be composed: {type(error).__name__}")
        text = f"Mail {mail.id} could not be composed, and is set aside. The log says why."
        alerts.raise_alert(work, None, f"compose:{mail.id}", text, "alert" not in mail.context)
        return None
    # Kept before it leaves: a reply can come back sooner than the relay's own answer.
    mail.sent_text = f"{draft.subject}\n{draft.text}\f{draft.html or ''}"
    return Claim(mail.id, mail.message_id, draft)


def _hand_over(service: Service, claim: Claim) -> Exception | None:
    draft, sender = claim.draft, service.settings.address
    if not draft.recipient:
        return Stale("every address of the recipient is paused")
    try:
        content = to_bytes(draft, sender)
    except Exception:
        log.exception("mail %d goes without its map", claim.mail_id)
        draft.draw_map = None
        content = to_bytes(draft, sender)
    try:
        service.relay.send(draft.recipient, claim.message_id, content)
    except (Deferred, Rejected) as trouble:
        return trouble
    return None


def _settle(work: Work, claim: Claim, trouble: Exception | None) -> None:
    mail, draft = work.db.get_one(Outbound, claim.mail_id), claim.draft
    waited = work.now - mail.created_at
    if isinstance(trouble, Deferred) and (
        waited < _GIVE_UP_AFTER or isinstance(trouble, RelayDown)
    ):
        _retry_later(work, mail, trouble, waited)
        return
    if draft.told and mail.game_id:
        _record_told(Match.lock(work, mail.game_id), mail, draft, delivered=trouble is None)
    mail.recipient = draft.recipient or None
    if trouble is None:
        mail.sent_at = work.now
        _finish(mail, "sent", None)
    elif isinstance(trouble, Stale):
        _finish(mail, "dropped", str(trouble))
    else:
        _give_up(work, mail, trouble)


def _record_told(match: Match, mail: Outbound, draft: Draft, delivered: bool) -> None:
    """The clock also starts for a prompt that cannot be delivered, or the game would hang."""
    assert draft.told
    tenure = match.work.db.get_one(Tenure, mail.tenure_id)
    if delivered:
        tenure.told = max(tenure.told, draft.told.log_row)
    request = match.request(tenure.seat)
    if (
        request
        and request.id == draft.told.request_id
        and draft.told.deadline
        and not tenure.ended_at
    ):
        deadlines.start_clock(match, request, draft.told.deadline)


def _retry_later(work: Work, mail: Outbound, trouble: Exception, waited: timedelta) -> None:
    pause = timedelta(seconds=work.settings.relay_retry_seconds) * 2 ** min(mail.attempts - 1, 16)
    mail.due_at, mail.reason = work.now + min(pause, _LONGEST_PAUSE), str(trouble)
    log.warning("mail %d is deferred: %s", mail.id, trouble)
    if waited > _ALERT_AFTER and "alert" not in mail.context:
        text = f"Mail has been waiting for over an hour, and its deadlines with it: {trouble}"
        alerts.raise_alert(work, None, f"deferred:{work.now:%F}", text)


def _give_up(work: Work, mail: Outbound, trouble: Exception) -> None:
    _finish(mail, "failed", str(trouble))
    address = find_address(work, mail.recipient or "")
    if address and isinstance(trouble, Rejected) and trouble.no_mailbox:
        reachability.pause(work, address, f"the relay refused it: {trouble}")
    else:
        text = f"The relay refused mail {mail.id}: {trouble}. `pbem mail resend {mail.id}` retries."
        alerts.raise_alert(work, mail.game, f"refused:{mail.id}", text, "alert" not in mail.context)


def _finish(mail: Outbound, outcome: str, reason: str | None) -> None:
    mail.due_at, mail.outcome, mail.reason = None, outcome, reason
    if mail.kind == "sign_in":  # its link is kept nowhere but as a hash
        mail.context, mail.sent_text = {}, None
    log.info("mail %d (%s) %s%s", mail.id, mail.kind, outcome, f": {reason}" if reason else "")
