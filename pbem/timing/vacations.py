"""A player's vacation in one game. It stops their clock for just the time that it costs."""

from datetime import datetime, timedelta

from engine.messages import Message, Text, sentences
from pbem.clock import span_text, time_text
from pbem.errors import Refusal
from pbem.games import history
from pbem.games.match import Match
from pbem.store.models import Tenure, Wait
from pbem.timing import absences, deadlines, pauses, schedule

_NONE = timedelta(0)
# Mail gives deadlines to the minute.
_WORTH_TELLING = timedelta(minutes=1)


def left(match: Match, tenure: Tenure) -> timedelta:
    return match.terms.vacation - timedelta(seconds=tenure.vacation_seconds)


def take(match: Match, tenure: Tenure, span: timedelta, start: datetime | None = None) -> Text:
    """Take a vacation of `span` from `start`, or from now, in place of any other. 0 ends it."""
    wait, start = pauses.open_wait(match), start or match.work.now
    cost = span - _paid_for(match, wait, tenure, start, start + span)
    if cost > left(match, tenure):
        raise Refusal(
            "In {game} you have {span} of vacation left.",
            game=match.game.name,
            span=span_text(left(match, tenure)),
        )
    earlier = deadlines.vacations(wait)
    tenure.vacation_seconds += round(cost.total_seconds())
    tenure.away_from, tenure.away_until = (start, start + span) if span else (None, None)
    if not span:
        return _announce_return(match, tenure)
    answer = _announce(match, tenure, start, start + span)
    _move_deadline(match, wait, tenure, earlier)
    deadlines.reconsider(match)
    return answer


def carry_over(match: Match, tenure: Tenure) -> None:
    """Bring a person's vacation into a game that begins for them, as far as its budget goes."""
    person = tenure.person
    if not (person and person.away_from and person.away_until):
        return
    start = max(person.away_from, match.work.now)
    span = min(person.away_until - start, left(match, tenure))
    if span > _NONE:
        tenure.vacation_seconds += round(span.total_seconds())
        tenure.away_from, tenure.away_until = start, start + span
        history.confide(match, tenure, _announce(match, tenure, start, start + span))


def _paid_for(
    match: Match, wait: Wait, tenure: Tenure, start: datetime, end: datetime
) -> timedelta:
    """What is credited from the vacation that one from `start` to `end` replaces.

    Time that may have moved the open deadline is spent, and cannot be used for other days.
    """
    now = match.work.now
    begins, ends = max(now, tenure.away_from or now), tenure.away_until or now
    if match.request(tenure.seat) and begins <= max(now, wait.deadline_at or now):
        begins, ends = max(begins, start), min(ends, end)
    return max(_NONE, ends - begins)


def _move_deadline(
    match: Match, wait: Wait, tenure: Tenure, earlier: list[schedule.Period]
) -> None:
    """Move the open deadline out by the time away that the `earlier` vacations did not cover."""
    now, due = match.work.now, wait.deadline_at
    if due is None or tenure.seat not in [each.seat for each in deadlines.unanswered(wait)]:
        return
    plain = due - schedule.time_stopped(now, due, earlier)
    covered = [(begin, min(end, due)) for begin, end in earlier if begin < due]
    later = schedule.with_stops(now, plain, [*covered, *deadlines.vacations(wait)])
    if later <= due:
        return
    later = max(due, min(schedule.past_weekend(match.terms, later), deadlines.latest(match, wait)))
    wait.deadline_at = later
    wait.reminders *= later - due < match.terms.deadline / 4
    if later - due >= _WORTH_TELLING:
        why = Message("The {faction} are on vacation.", faction=match.name(tenure.seat))
        absences.tell_of_deadline(match, why, but=tenure)


def _announce(match: Match, tenure: Tenure, start: datetime, end: datetime) -> Text:
    """Put a vacation in the log, and return the same for its player."""
    assert tenure.person
    home, own, faction = match.terms.time_zone, tenure.person.time_zone, match.name(tenure.seat)
    budget = {"game": match.game.name, "span": span_text(left(match, tenure))}
    now = match.work.now
    if start > now:
        notice = Message(
            "The {faction} will be on vacation from {start} until {end}.",
            faction=faction,
            start=time_text(start, home, now),
            end=time_text(end, home, now),
        )
        answer = Message(
            "{game}: you will be away from {start} until {end}, with {span} of vacation left.",
            start=time_text(start, own, now),
            end=time_text(end, own, now),
            **budget,
        )
    else:
        notice = Message(
            "The {faction} are on vacation until {until}.",
            faction=faction,
            until=time_text(end, home, now),
        )
        answer = Message(
            "{game}: you are away until {until}, with {span} of vacation left.",
            until=time_text(end, own, now),
            **budget,
        )
    history.announce(match, notice)
    return answer


def _announce_return(match: Match, tenure: Tenure) -> Text:
    faction = match.name(tenure.seat)
    history.announce(match, Message("The {faction} are back from vacation.", faction=faction))
    over = Message(
        "{game}: your vacation is over, with {span} left.",
        game=match.game.name,
        span=span_text(left(match, tenure)),
    )
    stays = Message("The deadline stays where it is.") if match.request(tenure.seat) else None
    return sentences(over, stays)
