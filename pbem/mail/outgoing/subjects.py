"""A mail's subject and thread. Each wait has its own, unless its reader wants one for the game.

Gmail and Outlook start a new thread when the subject changes, so all of a wait's mail repeats
the subject of its prompt, even if the deadline has moved since.
"""

from typing import NamedTuple

from sqlalchemy import select

from engine.messages import Message, Text, listed
from engine.report import briefing
from pbem import i18n
from pbem.clock import short_time_text
from pbem.games.match import Match
from pbem.mailqueue.outbox import SERVICE_TITLE
from pbem.play import briefings
from pbem.store.models import Outbound, Request, Status, Tenure
from pbem.timing import deadlines


class Thread(NamedTuple):
    """`key` goes into the `References` header. A mail that `opens` a wait's thread names it."""

    subject: str
    key: str = "game"
    opens: bool = False


def thread_of(match: Match | None, mail: Outbound) -> Thread:
    if "subject" in mail.context or match is None:
        subject = i18n.render(mail.context.get("subject", SERVICE_TITLE))
        return Thread(subject, mail.context.get("thread", "game"))
    invitation = mail.token.invitation if mail.token else None
    seat = mail.tenure.seat if mail.tenure else invitation.seat if invitation else None
    faction = f", {i18n.current().value(match.name(seat), 'faction')}" if seat else ""
    tag = f"[{match.game.name}{faction}]"
    answers_invitation = invitation is not None and mail.kind == "notice"
    if mail.person.one_thread or answers_invitation or not (mail.tenure and match.game.snapshot):
        return Thread(f"{tag} {i18n.render(SERVICE_TITLE)}")
    request = _request_of(match, mail, mail.tenure)
    belongs = mail.answers is not None or mail.kind in ("reminder", "receipt")
    if request and request.subject and belongs:
        return Thread(f"Re: {request.subject}", f"wait-{request.wait_id}")
    if request and not request.answered_at and mail.kind in briefings.KINDS:
        subject = f"{tag} {i18n.render(_your_turn(match, request, mail.person.time_zone))}"
        return Thread(subject, f"wait-{request.wait_id}", opens=not request.subject)
    topic = _topic(match, mail, mail.tenure)
    return Thread(f"{tag} {i18n.render(topic)}", f"news-{match.game.open_wait_id or 0}")


def _request_of(match: Match, mail: Outbound, tenure: Tenure) -> Request | None:
    """A briefing is about the open wait, and other mail about the one in which it was queued."""
    if mail.kind in briefings.KINDS or mail.wait_id == match.game.open_wait_id:
        return match.request(tenure.seat)
    asked = (Request.wait_id == mail.wait_id, Request.seat_id == tenure.seat_id)
    return match.work.db.scalar(select(Request).where(*asked))


def _your_turn(match: Match, request: Request, zone: str) -> Message:
    view = match.view(request.seat)
    values = {"task": briefing.task(view), "round": view.public.round}
    if match.game.paused_at:
        return Message("Your turn: {task}, round {round}", **values)
    due = short_time_text(deadlines.stated_deadline(match, request), zone, match.work.now)
    return Message("Your turn: {task}, round {round}, by {due}", due=due, **values)


def _topic(match: Match, mail: Outbound, tenure: Tenure) -> Text:
    game, number = match.game, match.view(None).public.round
    if game.status != Status.RUNNING:
        if tenure.seat.faction in game.winners:
            return Message("You have won")
        winners = listed(map(match.setting.name, game.winners), empty="")
        return (
            Message("The {factions} have won", factions=winners)
            if winners
            else Message("The game is over")
        )
    if mail.kind == "motion":
        return Message("Your vote is needed, round {round}", round=number)
    if mail.kind == "receipt":
        return Message("Your orders, round {round}", round=number)
    if battles := mail.context.get("battles"):
        return Message("The battles of round {round}", round=battles)
    return Message("News, round {round}", round=number)
