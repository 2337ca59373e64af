"""Compose an outbox row into a draft: subject, headers, text and HTML."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Any
from urllib.parse import quote
from uuid import uuid4

from engine.chinese import CODE as CHINESE
from pbem import i18n
from pbem.clock import time_text
from pbem.games.match import Match
from pbem.i18n.values import PACK
from pbem.lobby import substitutes
from pbem.mail.outgoing import pictures
from pbem.mail.outgoing.rendering import render_html, render_text
from pbem.mail.outgoing.subjects import thread_of
from pbem.mailqueue import references, tokens
from pbem.mailqueue.outbox import SERVICE_NAME
from pbem.play import briefings
from pbem.service import Work
from pbem.settings import Settings
from pbem.store.models import Address, Outbound, Purpose
from pbem.timing import deadlines


class Stale(Exception):
    """The mail is out of date, or its reader may no longer see it, so it is dropped."""


@dataclass
class Draft:
    """`draw_map` is slow, so it is called outside the transaction."""

    recipient: str
    sender_name: str
    subject: str
    date: datetime
    headers: dict[str, str] = field(default_factory=dict)
    text: str = ""
    html: str | None = None
    draw_map: Callable[[], bytes] | None = None
    told: briefings.Told | None = None
    # Apps keep pictures by their Content-ID, and would show an earlier mail's map.
    map_id: str = field(default_factory=lambda: f"map.{uuid4().hex}@pbem")


def compose(work: Work, mail: Outbound) -> Draft:
    """Write a mail in its reader's language. With no working address, `recipient` is empty."""
    match = Match(work, mail.game) if mail.game else None
    before = PACK.set(match.pack if match else None)
    try:
        with i18n.using(mail.person.language):
            return _compose(work, mail, match)
    finally:
        PACK.reset(before)


def _compose(work: Work, mail: Outbound, match: Match | None) -> Draft:
    settings, tenure = work.settings, mail.tenure
    text_only = mail.person.text_only or "text_only" in mail.context
    asked_from = mail.recipient if mail.answers is not None else None
    address = next((each for each in mail.person.addresses if each.email == asked_from), None)
    address = address or mail.person.mailbox
    recipient = mail.context.get("to") or (
        address.email if address and not address.paused_at else ""
    )
    kind, context = mail.kind, dict(mail.context)
    if tenure and tenure.ended_at and not context.get("farewell"):
        raise Stale("the seat has changed hands")
    thread = thread_of(match, mail)
    draft = Draft(
        recipient, i18n.render(context.get("sender_name", SERVICE_NAME)), thread.subject, work.now
    )
    if match and tenure and kind in briefings.KINDS:
        kind, context = _brief(match, mail, draft)
        if draft.told and thread.opens:
            draft.told = replace(draft.told, subject=thread.subject)
    elif match and mail.token and mail.token.invitation and kind == "invitation":
        if mail.token.invitation.answer:
            raise Stale(f"the invitation is {mail.token.invitation.answer}")
        context |= briefings.invitation_context(match, mail.token.invitation)
        if match.game.snapshot:
            offer, kind = mail.token.invitation, "takeover"
            context |= substitutes.prospect(
                match, offer.seat, offer.expires_at, mail.person.time_zone
            )
    elif tenure and mail.token and mail.token.revoked_at and not tenure.ended_at:
        mail.token = tokens.renew(work, mail.token)
    if match and context.get("with_terms") and mail.token and mail.token.invitation:
        context["welcome"] = briefings.welcome(match, mail.token.invitation.seat)
    if match and kind in ("briefing", "takeover") and not text_only:
        context |= pictures.map_context(match)
        draft.draw_map = pictures.map_painter(match)
    if match and tenure and kind == "receipt" and context.get("asked"):
        times, draft.told = _receipt_times(match, mail)
        context |= times
    if mail.token and mail.token.id is None:
        work.db.flush()
    unsubscribe = unsubscribe_link(settings, address) if address else None
    context |= _common_context(settings, mail, draft.subject) | {"unsubscribe": unsubscribe}
    context["map_id"] = draft.map_id
    # Both show even where the template is not the one that was queued.
    context["offers_chinese"] = "offers_chinese" in mail.context
    context["offers_english"] = mail.kind == "invitation" and mail.person.language == CHINESE
    draft.text = render_text(kind, context)
    draft.html = None if text_only else render_html(kind, context)
    draft.headers = _headers(settings, mail, unsubscribe, thread.key)
    return draft


def _brief(match: Match, mail: Outbound, draft: Draft) -> tuple[str, dict[str, Any]]:
    """The template and values of a mail that tells where the game stands at this moment."""
    tenure = mail.tenure
    assert tenure
    _check_still_true(match, mail)
    mail.token = tokens.for_wait(match.work, tenure, match.game.open_wait_id, mail.token)
    if mail.kind == "reminder" and (request := match.request(tenure.seat)):
        live, draft.told = briefings.reminder_context(match, request, mail.person.time_zone)
        return "reminder", live
    since = mail.context.get("since")
    live, draft.told = briefings.briefing_context(match, tenure, mail.kind, since)
    if "battles" in mail.context and not any(passage.title for passage in live["news"]):
        raise Stale("another mail has told of those battles")
    context = {"paragraphs": [], "badges": {}, **mail.context, **live}
    return "briefing", context


def _receipt_times(match: Match, mail: Outbound) -> tuple[dict[str, Any], briefings.Told | None]:
    """A receipt's times as they are now: while it waited, the deadline may have moved or passed."""
    assert mail.tenure
    request, zone = match.request(mail.tenure.seat), mail.person.time_zone
    if request is None or request.wait_id != mail.wait_id:
        return {"closed": True}, None
    times = {"asked": mail.context["asked"] | {"due": briefings.due(match, request, zone)}}
    if not (mail.context.get("unsure") and request.correct_by):
        return times, None
    by = deadlines.correction_deadline(match, request)
    return times | {"correct_by": time_text(by, zone, match.work.now)}, briefings.Told(
        0, request.id, correct_by=by
    )


def _check_still_true(match: Match, mail: Outbound) -> None:
    assert mail.tenure
    if mail.kind in ("prompt", "reminder"):
        request = match.request(mail.tenure.seat)
        if request is None or request.wait_id != mail.wait_id:
            raise Stale("its wait has closed")
        if request.answered_at and mail.kind == "reminder":
            raise Stale("the player has answered")


def _common_context(settings: Settings, mail: Outbound, subject: str) -> dict[str, Any]:
    token = mail.token if mail.token and not mail.token.revoked_at else None
    playing = token and token.purpose == Purpose.PLAY and token.wait_id
    return {
        "subject": subject,
        "game": mail.game.name if mail.game else None,
        "code": token.value if token else None,
        "form_link": tokens.form_link(settings, token) if token and playing else None,
        "is_first": not (mail.tenure and mail.tenure.deadlines_met),
        "game_link": settings.link(f"/games/{mail.game_id}") if mail.game_id else None,
        "link": settings.link,
        "mailto": partial(
            _mailto, tokens.reply_address(settings, token), subject, token.value if token else None
        ),
    }


def _mailto(address: str, subject: str, code: str | None, lines: list[str]) -> str:
    """A reply link. Such a reply has no In-Reply-To, so the token also goes in its body."""
    lines = [i18n.current().value(line, "") for line in lines]
    body = "\r\n".join([*lines, "", f"#{code}"] if code else lines)
    subject = f"Re: {subject.removeprefix('Re: ')}"
    return f"mailto:{quote(address, '@')}?subject={quote(subject)}&body={quote(body)}"


def _headers(
    settings: Settings, mail: Outbound, unsubscribe: str | None, thread: str
) -> dict[str, str]:
    live = mail.token if mail.token and not mail.token.revoked_at else None
    reply_to = tokens.reply_address(settings, live)
    unsubscribe_links = [f"<{unsubscribe}>"] if unsubscribe else []
    headers = {
        "Message-ID": mail.message_id,
        references.ID_HEADER: mail.message_id,
        "Reply-To": reply_to,
        "Auto-Submitted": "auto-generated" if mail.answers is None else "auto-replied",
        "X-Auto-Response-Suppress": "OOF, AutoReply",
        "List-Id": f"<{f'game-{mail.game_id}' if mail.game_id else 'pbem'}.{settings.domain}>",
        "List-Unsubscribe": ", ".join(
            [*unsubscribe_links, f"<mailto:{quote(reply_to, '@')}?subject=unsubscribe>"]
        ),
    }
    if unsubscribe and unsubscribe.startswith("https:"):
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    root = f"<{thread}.{mail.game.thread}.{mail.person_id}@{settings.domain}>" if mail.game else ""
    parent = mail.answers if mail.answers and _is_plain_id(mail.answers) else ""
    if root or parent:
        headers |= {"In-Reply-To": parent or root, "References": f"{root} {parent}".strip()}
    return headers


def _is_plain_id(message_id: str) -> bool:
    return len(message_id) < 300 and all(" " < c < "\x7f" for c in message_id)


def unsubscribe_link(settings: Settings, address: Address) -> str | None:
    signed = tokens.sign(settings, "unsubscribe", address.id, address.email)
    return settings.link(f"/unsubscribe/{signed}")


def from_unsubscribe_link(work: Work, signed: str) -> Address | None:
    number = tokens.signed_number(signed)
    address = work.db.get(Address, number) if number else None
    genuine = address and tokens.sign(work.settings, "unsubscribe", address.id, address.email)
    return address if genuine and hmac.compare_digest(signed, genuine) else None
