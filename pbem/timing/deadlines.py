"""When a wait's deadline falls, and when the wait may close."""

from datetime import datetime, timedelta

from engine.orders.types import Slot
from pbem.games import motions
from pbem.games.match import Match
from pbem.store.models import Request, Seat, Wait
from pbem.timing import outages, schedule

THINKING_BOTS = ("search",)
# After this, a bot that has not answered is replaced by a quick one for that decision.
THINKING_TIME = timedelta(minutes=5)
_LONG_DECISIONS = {Slot.SHIP, Slot.MOVE, Slot.PLAN}


def is_waited_for(seat: Seat) -> bool:
    """Whether the game waits for this seat: a person holds it, and no bot minds it.

    If every person is absent they are all waited for, or the bots would finish the game at once.
    """
    tenure = seat.tenure
    if tenure is None or tenure.person_id is None:
        return False
    others = (other.tenure for other in seat.game.seats) if tenure.minded_at else ()
    return not any(other and other.person_id and not other.minded_at for other in others)


def of_people(wait: Wait) -> list[Request]:
    """The wait's requests to people who are waited for."""
    return [request for request in wait.requests if is_waited_for(request.seat)]


def unanswered(wait: Wait) -> list[Request]:
    return [request for request in of_people(wait) if not request.answered_at]


def thinks(seat: Seat) -> bool:
    return seat.tenure is not None and seat.tenure.bot in THINKING_BOTS


def thinking(wait: Wait) -> list[Request]:
    """The requests that slow bots have yet to answer."""
    return [each for each in wait.requests if thinks(each.seat) and not each.answered_at]


def _is_short(match: Match) -> bool:
    return not any(_LONG_DECISIONS.intersection(slots) for slots in match.engine.requests.values())


def length(match: Match) -> timedelta:
    """The plain time that the open wait gives: the short deadline, or the full one."""
    return match.terms.length(_is_short(match))


def latest(match: Match, wait: Wait) -> datetime:
    """The latest that this wait's deadline may be."""
    return (wait.started_at or match.work.now) + match.terms.longest


def vacations(wait: Wait) -> list[schedule.Period]:
    """When the players who have yet to answer are away. The wait's clock stands still then."""
    tenures = (request.seat.tenure for request in unanswered(wait))
    return [(t.away_from or t.started_at, t.away_until) for t in tenures if t and t.away_until]


def deadline_from(match: Match, wait: Wait, start: datetime) -> datetime:
    """The deadline for a clock that starts at `start`, and stands still in vacations."""
    away = vacations(wait)
    start = schedule.with_stops(start, start, away)
    # Of all who are asked, or the deadline would tell who has ordered ahead.
    asked = (request.seat.tenure for request in of_people(wait))
    zones = (tenure.person.time_zone for tenure in asked if tenure and tenure.person)
    due = schedule.deadline(
        match.terms, start, _is_short(match), zones if match.terms.waking else ()
    )
    if away:
        due = schedule.past_weekend(match.terms, schedule.with_stops(start, due, away))
    # A prompt that leaves late still gives its reader the plain length.
    least = match.work.now + match.terms.length(_is_short(match)) + timedelta(minutes=1)
    return min(due, max(latest(match, wait), least))


def stated_deadline(match: Match, request: Request) -> datetime:
    """The deadline that a mail or page made now may promise."""
    running, held_at = request.wait.deadline_at, request.wait.held_at
    if running and (request.prompted_at or not is_waited_for(request.seat)):
        return running + (match.work.now - held_at) if held_at else running
    fresh = deadline_from(match, request.wait, match.work.now)
    return max(fresh, running or fresh)


def start_clock(match: Match, request: Request, stated: datetime) -> None:
    """Start a player's clock once the relay has taken their prompt.

    A wait has one deadline: the latest that any prompt stated.
    """
    wait, game, now = request.wait, match.game, match.work.now
    if is_waited_for(request.seat) and not (request.prompted_at and wait.deadline_at):
        request.prompted_at, wait.started_at = now, wait.started_at or now
        wait.deadline_at = max(stated, wait.deadline_at or stated)
        if not game.fault and (game.due_at is None or game.due_at > now):
            game.due_at = next_look(match)


def move_out(match: Match, wait: Wait, span: timedelta) -> None:
    """Move the deadline and its cap later: for a pause, an outage or a moderator's extension."""
    if wait.deadline_at and wait.started_at:
        wait.deadline_at, wait.started_at = wait.deadline_at + span, wait.started_at + span
        wait.reminders *= span < match.terms.deadline / 4


def waited(match: Match, wait: Wait) -> timedelta:
    """How long the wait's clock has run: not during a pause or an outage."""
    until = match.game.paused_at or match.work.now
    return max(timedelta(0), until - (wait.started_at or wait.opened_at))


def running_deadline(wait: Wait) -> datetime | None:
    """The deadline, or None while an awaited player's prompt is unsent or the clock is held."""
    prompted = all(each.prompted_at for each in unanswered(wait))
    return wait.deadline_at if prompted and not wait.held_at else None


def grace(match: Match, request: Request) -> timedelta:
    """How long after the deadline this player's time bank still covers them."""
    tenure, terms, deadline = request.seat.tenure, match.terms, request.wait.deadline_at
    if tenure is None or tenure.minded_at or not terms.time_bank:
        return timedelta(0)
    room = latest(match, request.wait) - deadline if deadline else terms.grace
    left = terms.time_bank - timedelta(seconds=tenure.bank_seconds)
    return max(timedelta(0), min(terms.grace, left, room))


def count_outages(match: Match, wait: Wait) -> bool:
    """Move the deadline out by each outage that fell within it. Returns whether it moved."""
    moved = False
    for outage in outages.since(match.work, wait.outages_counted):
        wait.outages_counted = outage.id
        # The time for which the clock is held is made up when it is released.
        ended = min(outage.ended_at, wait.held_at or outage.ended_at)
        if wait.deadline_at and wait.started_at and ended > max(outage.began_at, wait.started_at):
            covered = max([timedelta(0), *(grace(match, each) for each in unanswered(wait))])
            if outage.began_at < wait.deadline_at + covered:
                move_out(match, wait, ended - max(outage.began_at, wait.started_at))
                moved = True
    return moved


def is_late(match: Match, request: Request, arrived: datetime) -> bool:
    deadline = running_deadline(request.wait)
    if match.game.paused_at or not deadline or arrived <= deadline + grace(match, request):
        return False
    return not outages.may_have_missed(match.work, deadline)


def closes_at(match: Match, wait: Wait) -> datetime | None:
    deadline, asked = running_deadline(wait), of_people(wait)
    if wait.forced or match.game.paused_at:
        return wait.opened_at if wait.forced else None
    if silent := unanswered(wait):
        return deadline and deadline + max(grace(match, request) for request in silent)
    if (deadline or wait.held_at) and (
        any(request.hold == "wait" for request in asked) or motions.holds_wait(match)
    ):
        return deadline
    settled = [
        request.answered_at
        + (timedelta(0) if request.hold == "go" or request.ahead else match.terms.settle)
        for request in asked
        if request.answered_at
    ]
    settled += [request.correct_by for request in asked if request.correct_by]
    last = max(settled, default=wait.opened_at)
    people = min(last, deadline or last)
    return max(people, wait.opened_at + THINKING_TIME) if thinking(wait) else people


def correction_deadline(match: Match, request: Request) -> datetime:
    """Until when a receipt that leaves now keeps the wait open for its reader to correct it."""
    span = max(match.terms.correction, match.terms.settle)
    return min(match.work.now + span, stated_deadline(match, request))


def reminds_at(match: Match, wait: Wait) -> datetime | None:
    """When to remind next: before the deadline, then on it for those with a grace period."""
    deadline, silent = running_deadline(wait), unanswered(wait)
    if not deadline or not silent or match.game.paused_at:
        return None
    if wait.reminders == 0 and (before := match.terms.reminder(_is_short(match))):
        return deadline - before
    return deadline if wait.reminders < 2 and any(grace(match, each) for each in silent) else None


def next_look(match: Match) -> datetime | None:
    """When the game next needs a reminder or its wait closed."""
    wait = match.wait
    moments = [closes_at(match, wait), reminds_at(match, wait)] if wait else []
    if wait and wait.held_at:  # the mail that holds it may be dropped, and not sent
        moments.append(match.work.now + timedelta(seconds=match.work.settings.relay_retry_seconds))
    return min((moment for moment in moments if moment), default=None)


def reconsider(match: Match) -> None:
    """Recompute `game.due_at`. Call it after anything that may change when the game is due."""
    for request in unanswered(match.wait) if match.wait else ():
        # No prompt may ever reach the absent, so their clock does not wait for one.
        if request.seat.tenure and request.seat.tenure.minded_at and not request.prompted_at:
            start_clock(match, request, stated_deadline(match, request))
    match.game.due_at = None if match.game.fault else next_look(match)
    if match.game.due_at and match.game.due_at <= match.work.now:
        match.wake()
