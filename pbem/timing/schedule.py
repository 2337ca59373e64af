"""Compute a deadline from the time that its prompt is sent.

Lengths are real time, reckoned in UTC. Days, hours and weekends are those of a zone's wall
clock, so all of this stays right when the clocks change.
"""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from itertools import count
from zoneinfo import ZoneInfo

from pbem.store.shapes import Terms

Period = tuple[datetime, datetime]
WAKES, SLEEPS = 8, 22
_ROUNDED_FROM = timedelta(minutes=10)
_SATURDAY = 5


def deadline(terms: Terms, start: datetime, small: bool, zones: Iterable[str]) -> datetime:
    """`zones` are the awaited players'. The caller applies the cap on stretching."""
    home, length = ZoneInfo(terms.time_zone), terms.length(small)
    counts = partial(_counts, terms)
    end = _after(start, length, _daily_hours(start, home, 0, 24, counts))
    for zone in set(zones) if terms.waking else ():
        awake = _daily_hours(start, ZoneInfo(zone), WAKES, SLEEPS, counts)
        end = max(end, _after(start, terms.waking, awake))
    if terms.hour is not None:
        hours = (begin for begin, _ in _daily_hours(end, home, terms.hour, 24, counts))
        return next(moment for moment in hours if moment >= end)
    end = past_weekend(terms, end)  # another zone's Friday evening can be this game's Saturday
    if length < _ROUNDED_FROM or not (end.second or end.microsecond):
        return end
    return end.replace(second=0, microsecond=0) + timedelta(minutes=1)


def past_weekend(terms: Terms, moment: datetime) -> datetime:
    """The moment itself, or the end of the weekend that it falls in, if the game skips those."""
    home, counts = ZoneInfo(terms.time_zone), partial(_counts, terms)
    weekdays = _daily_hours(moment - timedelta(days=1), home, 0, 24, counts)
    return next(max(begin, moment) for begin, close in weekdays if close >= moment)


def with_stops(start: datetime, end: datetime, stops: Iterable[Period]) -> datetime:
    """When a clock that runs from `start` reaches `end`, if it stands still in each stop.

    Stops that overlap count once. One that is under way at `start` counts even if `end` is past.
    """
    for begin, close in sorted(stops):
        if begin <= max(start, end) and close > start:
            end, start = end + (close - max(begin, start)), close
    return end


def time_stopped(start: datetime, end: datetime, stops: Iterable[Period]) -> timedelta:
    """How much of the time from `start` to `end` lies in some stop."""
    within = [(begin, min(close, end)) for begin, close in stops if begin < end]
    return with_stops(start, end, within) - end


def _counts(terms: Terms, day: date) -> bool:
    return not terms.skip_weekends or day.weekday() < _SATURDAY


def _daily_hours(
    start: datetime, zone: ZoneInfo, opens: int, closes: int, counts: Callable[[date], bool]
) -> Iterator[Period]:
    """The same hours of every day that counts, from the day of `start` on."""
    today = start.astimezone(zone).date()
    for day in (today + timedelta(days=ahead) for ahead in count()):
        if counts(day):
            midnight = datetime.combine(day, time(), zone)
            begin, close = (midnight + timedelta(hours=hour) for hour in (opens, closes))
            yield begin.astimezone(UTC), close.astimezone(UTC)


def _after(start: datetime, length: timedelta, periods: Iterator[Period]) -> datetime:
    """When `length` has passed, counting only the time within the periods."""
    while True:
        begin, close = next(periods)
        begin = max(begin, start)
        if begin < close and begin + length <= close:
            return begin + length
        length -= max(timedelta(0), close - begin)
