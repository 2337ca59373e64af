"""When a wait's deadline falls, and when the wait may close."""

from datetime import datetime, timedelta

from pbem.games.match import Match
from pbem.store.models import Request, Wait

_ROUNDED_FROM = timedelta(minutes=10)


def deadline_from(match: Match, start: datetime) -> datetime:
    """The deadline for a prompt that leaves at `start`: on a whole minute, as mail shows it."""
    length = match.terms.deadline
    end = start + length
    if length < _ROUNDED_FROM or not (end.second or end.microsecond):
        return end
    return end.replace(second=0, microsecond=0) + timedelta(minutes=1)


def stated_deadline(match: Match, request: Request) -> datetime:
    """What a mail or page that is made now may promise."""
    running = request.wait.deadline_at
    if running and request.prompted_at:
        return running
    fresh = deadline_from(match, match.work.now)
    return max(fresh, running or fresh)


def start_clock(match: Match, request: Request, stated: datetime) -> None:
    """The relay has taken the prompt. The wait's one deadline is the latest that was promised."""
    wait = request.wait
    if not request.prompted_at:
        request.prompted_at = match.work.now
        wait.deadline_at = max(stated, wait.deadline_at or stated)
        if not match.game.fault and (
            match.game.due_at is None or match.game.due_at > match.work.now
        ):
            match.game.due_at = next_look(match)


def of_people(wait: Wait) -> list[Request]:
    return [each for each in wait.requests if each.seat.tenure and each.seat.tenure.person_id]


def unanswered(wait: Wait) -> list[Request]:
    return [request for request in of_people(wait) if not request.answered_at]


def running_deadline(wait: Wait) -> datetime | None:
    """None for as long as a prompt that someone needs has not left."""
    return wait.deadline_at if all(each.prompted_at for each in unanswered(wait)) else None


def is_late(match: Match, request: Request, arrived: datetime) -> bool:
    deadline = running_deadline(request.wait)
    return deadline is not None and arrived > deadline


def closes_at(match: Match, wait: Wait) -> datetime | None:
    deadline, asked = running_deadline(wait), of_people(wait)
    if unanswered(wait) or (deadline and any(request.hold == "wait" for request in asked)):
        return deadline
    settled = [
        request.answered_at + (timedelta(0) if request.hold == "go" else match.terms.settle)
        for request in asked
        if request.answered_at
    ]
    last = max(settled, default=wait.opened_at)
    return min(last, deadline or last)


def reminds_at(match: Match, wait: Wait) -> datetime | None:
    deadline, before = running_deadline(wait), match.terms.reminder
    return (
        deadline - before
        if deadline and before and unanswered(wait) and not wait.reminders
        else None
    )


def next_look(match: Match) -> datetime | None:
    wait = match.wait
    moments = (closes_at(match, wait), reminds_at(match, wait)) if wait else ()
    return min((moment for moment in moments if moment), default=None)
