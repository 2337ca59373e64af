"""Send due mail from the outbox. After a crash a mail may go twice, with the same Message-ID."""

import logging
import time
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam, func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import defer, joinedload

from pbem.accounts import paused_addresses
from pbem.blame import Blame, is_full
from pbem.games.match import Match, preload
from pbem.mail.outgoing.composing import Draft, Stale, compose
from pbem.mail.outgoing.mime import to_bytes
from pbem.mailqueue import alerts, breakdowns
from pbem.people import find_address
from pbem.service import Service, Work
from pbem.store.models import Breakdown, Outbound, Person, Seat, Tenure
from pbem.timing import deadlines, holds
from pbem.transport.relay import CannotSend, Deferred, LoginRefused, Rejected, RelayDown

log = logging.getLogger(__name__)
_BATCH = 12
_NEEDED_TO_COMPOSE = (
    joinedload(Outbound.person).joinedload(Person.addresses),
    joinedload(Outbound.game),
    joinedload(Outbound.token),
    joinedload(Outbound.tenure).joinedload(Tenure.seat).lazyload(Seat.tenures),
)
# Built once: building these queries costs as much as running them.
_IS_ANSWER = Outbound.answers.is_not(None)
_DUE = (
    select(Outbound.id, Outbound.game_id, _IS_ANSWER)
    .where(Outbound.due_at <= bindparam("now"))
    .limit(bindparam("most"))
    .with_for_update(skip_locked=True, key_share=True)
)
_NEXT = _DUE.order_by(~_IS_ANSWER, Outbound.due_at, Outbound.id)
_LEAST_TRIED = _DUE.order_by(Outbound.attempts, ~_IS_ANSWER, Outbound.due_at, Outbound.id)
_MAILS = (
    select(Outbound).where(Outbound.id.in_(bindparam("ids"))).options(defer(Outbound.sent_text))
)
_TO_COMPOSE = _MAILS.options(*_NEEDED_TO_COMPOSE).order_by(Outbound.id)
_LOCKED = _MAILS.with_for_update(key_share=True).execution_options(populate_existing=True)
_LONGEST_PAUSE = timedelta(minutes=30)
_GIVE_UP_AFTER = timedelta(days=4)
_ALERT_AFTER = timedelta(hours=1)
# A relay that takes other mail, and has refused one for so long, will never take that one.
_HOLD_CLOCKS_FOR = timedelta(days=1)


@dataclass
class Claim:
    mail_id: int
    message_id: str
    draft: Draft
    # How often the mail had bounced when it was claimed.
    bounces: int
    relay_id: str | None = None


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
    """Send one batch. Returns whether it is worth looking for another."""
    with service.work() as work:
        broken = breakdowns.find(work, breakdowns.RELAY, lock=True)
        resting = broken if broken and broken.retry_at else None
        batch, is_all = _next_batch(work, resting)
        claims = _claim(work, batch)
        if resting and claims:
            resting.retry_at = _claimed_until(work)
        refusals = broken.failures if broken else 0
    # Stop well before the claims run out, or another sender would repeat the rest.
    give_back_at = time.monotonic() + service.settings.relay_timeout
    errors: list[Exception | None] = []
    for claim in claims:
        errors.append(error := _send(service, claim))
        refusals = refusals + _is_our_fault(error) if error else 0
        is_broken = isinstance(error, RelayDown) or refusals >= breakdowns.MOST_REFUSALS
        if is_broken or time.monotonic() > give_back_at or service.stopping.is_set():
            break
    if claims:
        _record_results(service, claims, errors)
    return not is_all or any(errors) or len(errors) < len(claims)


def _is_our_fault(error: Exception | None) -> bool:
    return isinstance(error, Deferred) and error.blame is Blame.US


def _record_results(service: Service, claims: list[Claim], errors: list[Exception | None]) -> None:
    with service.work() as work:
        claimed = {"ids": [claim.mail_id for claim in claims]}
        mails = {mail.id: mail for mail in work.db.scalars(_MAILS, claimed)}
        late = {mail.game_id for mail in mails.values() if holds.is_held_up(work, mail)}
        late |= {mails[c.mail_id].game_id for c, e in zip(claims, errors, strict=False) if e}
        told = {mails[claim.mail_id].game_id for claim in claims if claim.draft.told}
        # Games before their mail, and in order, as every other writer takes its locks.
        matches = {each: Match.lock(work, each) for each in sorted(filter(None, told | late))}
        work.db.scalars(_LOCKED, claimed).all()
        preload(work, [match.game for match in matches.values()])
        held = [match for game_id, match in matches.items() if game_id in late]
        for match in held:
            _hold_clocks(match)
        for claim, error in zip(claims, errors, strict=False):
            mail = mails[claim.mail_id]
            mail.relay_id = claim.relay_id or mail.relay_id
            # A bounce can come back sooner than the relay's own answer, and then has the last word.
            if mail.bounces == claim.bounces:
                _record_result(work, mail, matches.get(mail.game_id or 0), claim.draft, error)
        for claim in claims[len(errors) :]:
            mail = mails[claim.mail_id]
            mail.attempts, mail.due_at = mail.attempts - 1, mail.created_at
        for match in held:
            _hold_clocks(match)
        for number, error in enumerate(errors):
            # A mail that is taken ends any breakdown, so those taken right after it show no more.
            if error or number == 0 or errors[number - 1]:
                _record_health(work, mails[claims[number].mail_id], error)


def _hold_clocks(match: Match) -> None:
    holds.keep_invitations(match)
    if holds.review(match):
        deadlines.reconsider(match)


def _record_health(work: Work, mail: Outbound, error: Exception | None) -> None:
    """Count a try for or against the relay. A mail that is refused many times counts once."""
    if error is None:
        breakdowns.relay_worked(work)
        return
    broken, is_down = (
        breakdowns.find(work, breakdowns.RELAY, lock=True),
        isinstance(error, RelayDown),
    )
    resting = broken if broken and broken.retry_at else None
    if _is_our_fault(error) and (is_down or resting or mail.attempts == 1):
        is_lasting = isinstance(error, LoginRefused | CannotSend) or str(error).startswith("5")
        breakdowns.relay_failed(work, str(error), is_down=is_down, is_lasting=is_lasting)
    elif resting:  # this mail showed nothing about the relay, so the next may try it
        resting.retry_at = work.now


def _allowance(work: Work) -> int:
    """How many mails the operator's caps allow now."""
    settings, sent = work.settings, select(func.count())
    caps = (
        (timedelta(minutes=1), settings.relay_per_minute),
        (timedelta(days=1), settings.relay_per_day),
    )
    left = [
        most - work.db.scalars(sent.where(Outbound.sent_at > work.now - span)).one()
        for span, most in caps
        if most
    ]
    return max(0, min([_BATCH, *left]))


def _next_batch(work: Work, resting: Breakdown | None) -> tuple[list[Outbound], bool]:
    """Lock the next mails to send, and say whether they are all that can go now.

    Answers go first, because someone is waiting for them. Other mail goes a game at a time, so
    that one sender draws that game's map. A relay that is `resting` is tried with one mail: the
    least tried, lest a mail that it always refuses be chosen.
    """
    if resting and resting.retry_at and resting.retry_at > work.now:
        return [], True
    query, most = _NEXT, _allowance(work)
    if resting:
        query, most = _LEAST_TRIED, min(most, 1)
    rows = work.db.execute(query, {"now": work.now, "most": most}).all()
    ids = [row[0] for row in rows if row[2] or (not rows[0][2] and row[1] == rows[0][1])]
    if not ids:
        return [], True
    return list(work.db.scalars(_TO_COMPOSE, {"ids": ids}).unique()), len(ids) == len(rows) < most


def _claimed_until(work: Work) -> datetime:
    return work.now + timedelta(seconds=4 * work.settings.relay_timeout)


def _claim(work: Work, batch: list[Outbound]) -> list[Claim]:
    """Compose the mails, and keep other senders off them for as long as sending could take."""
    preload(work, {mail.game for mail in batch if mail.game and mail.tenure})
    for mail in batch:
        mail.attempts += 1
        mail.due_at, mail.reason = _claimed_until(work), None
    # All are composed before any is stored, or each one's queries would write the one before.
    drafts = [(mail, draft) for mail in batch if (draft := _compose(work, mail))]
    for mail, draft in drafts:
        # Kept before it leaves: a reply can come back sooner than the relay's own answer.
        mail.sent_text = f"{draft.subject}\n{draft.text}\f{draft.html or ''}"
        if draft.told and mail.tenure:  # so that a bounce can take the news back
            mail.context = mail.context | {"told": mail.tenure.told}
    return [Claim(mail.id, mail.message_id, draft, mail.bounces) for mail, draft in drafts]


def _compose(work: Work, mail: Outbound) -> Draft | None:
    try:
        return compose(work, mail)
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


def _send(service: Service, claim: Claim) -> Exception | None:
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
        claim.relay_id = service.relay.send(draft.recipient, claim.message_id, content)
    except (Deferred, Rejected) as error:
        return error
    return None


def _record_result(
    work: Work, mail: Outbound, match: Match | None, draft: Draft, error: Exception | None
) -> None:
    waited = work.now - mail.created_at
    if isinstance(error, Rejected) and error.blame is Blame.MAIL and (draft.html or draft.told):
        mail.context = mail.context | {"text_only": True}
        error = Deferred(str(error), error.blame)
    # Giving up starts the clock, so that is done only where the address is to blame.
    if isinstance(error, Deferred) and (
        waited < _GIVE_UP_AFTER or error.blame is not Blame.ADDRESS
    ):
        _retry_later(work, mail, error, waited)
        return
    if draft.told and match:
        _record_told(match, mail, draft, delivered=error is None)
    mail.recipient = draft.recipient or None
    if error is None:
        mail.sent_at = work.now
        _finish(mail, "sent", None)
    elif isinstance(error, Stale):
        _finish(mail, "dropped", str(error))
    else:
        _give_up(work, mail, error)


def _record_told(match: Match, mail: Outbound, draft: Draft, delivered: bool) -> None:
    """Record how much of the log the player has had, and start their deadline.

    It also starts for a prompt that cannot be delivered, or the game would hang.
    """
    assert draft.told
    tenure = match.work.db.get_one(Tenure, mail.tenure_id)
    if delivered:
        tenure.told = max(tenure.told, draft.told.log_row)
    request = match.request(tenure.seat)
    if request is None or request.id != draft.told.request_id or tenure.ended_at:
        return
    request.subject = request.subject or draft.told.subject
    if draft.told.deadline:
        deadlines.start_clock(match, request, draft.told.deadline)
    if draft.told.correct_by and request.correct_by:
        request.correct_by = draft.told.correct_by
        deadlines.reconsider(match)


def _retry_later(work: Work, mail: Outbound, error: Deferred, waited: timedelta) -> None:
    pause = timedelta(seconds=work.settings.relay_retry_seconds) * 2 ** min(mail.attempts - 1, 16)
    mail.due_at, mail.reason = work.now + min(pause, _LONGEST_PAUSE), str(error)
    hopeless = waited > _HOLD_CLOCKS_FOR and not breakdowns.find(work, breakdowns.RELAY)
    mail.our_fault = error.blame is not Blame.ADDRESS and not hopeless
    log.warning("mail %d is deferred: %s", mail.id, error)
    if waited > _ALERT_AFTER and "alert" not in mail.context:
        text = f"Mail has been waiting for over an hour, and its deadlines with it: {error}"
        alerts.raise_alert(work, None, f"deferred:{work.now:%F}", text)


def _give_up(work: Work, mail: Outbound, error: Exception) -> None:
    _finish(mail, "failed", str(error))
    address = find_address(work, mail.recipient or "")
    is_dead = isinstance(error, Rejected) and error.blame is Blame.ADDRESS
    if address and is_dead and not is_full(str(error)):
        paused_addresses.pause(work, address, f"the relay refused it: {error}")
    else:
        text = f"The relay refused mail {mail.id}: {error}. `pbem mail resend {mail.id}` retries."
        alerts.raise_alert(work, mail.game, f"refused:{mail.id}", text, "alert" not in mail.context)


def _finish(mail: Outbound, outcome: str, reason: str | None) -> None:
    mail.due_at, mail.outcome, mail.reason = None, outcome, reason
    if mail.kind == "sign_in":  # its link is kept nowhere but as a hash
        mail.context, mail.sent_text = {}, None
    log.info("mail %d (%s) %s%s", mail.id, mail.kind, outcome, f": {reason}" if reason else "")
