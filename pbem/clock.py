"""The one clock, and times as people write and read them."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from engine.documents import nearest
from engine.messages import Message, Text, listed
from pbem.chinese import words as chinese
from pbem.errors import Refusal

Clock = Callable[[], datetime]
_UNITS = {"week": 604800, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
_UNIT_NAMES: dict[str, Callable[[int], Message]] = {
    "day": lambda count: Message("{count} day", "{count} days", count=count),
    "hour": lambda count: Message("{count} hour", "{count} hours", count=count),
    "minute": lambda count: Message("{count} minute", "{count} minutes", count=count),
    "second": lambda count: Message("{count} second", "{count} seconds", count=count),
}
_FAR = timedelta(days=90)
_SPAN = re.compile(r"(\d{1,6}(?:\.\d{1,3})?) ?([a-z]+)[ ,]*")
_SHORT = {"hr": "hour", "hrs": "hour", "mins": "minute", "secs": "second"}
# Only to suggest: an abbreviation does not say when, or whether, the clocks change.
_ABBREVIATIONS = {
    "est": "New York",
    "cst": "Chicago",
    "mst": "Denver",
    "pst": "Los Angeles",
    "gmt": "London",
    "bst": "London",
    "cet": "Berlin",
    "cest": "Berlin",
    "eet": "Helsinki",
    "ist": "Kolkata",
    "jst": "Tokyo",
    "aest": "Sydney",
    "aedt": "Sydney",
}


def system_clock() -> datetime:
    return datetime.now(UTC)


def read_span(text: str) -> timedelta:
    """`24h`, `3 days`, `1d 12h`, or `0`."""
    if not text.strip():
        raise Refusal("Say for how long, like 90m, 24h or 3d.")
    rest, seconds = re.sub(r"^(?:an?|one) ", "1 ", chinese.length(text).strip().lower()), 0.0
    while part := _SPAN.match(rest):
        typed = _SHORT.get(part[2], part[2])
        units = [size for unit, size in _UNITS.items() if f"{unit}s".startswith(typed)]
        if not units:
            break
        seconds += float(part[1]) * units[0]
        rest = rest[part.end() :]
    if rest and text.strip() != "0":
        raise Refusal(
            '"{text}" is not a length of time; write it like 90m, 24h or 3d.', text=text[:40]
        )
    if seconds > 366 * _UNITS["day"]:
        raise Refusal('"{text}" is more than a year; give a shorter time.', text=text[:40])
    return timedelta(seconds=round(seconds))


def span_text(span: timedelta) -> Text:
    """A length of time, from the largest unit of which there are two. Over an hour, no seconds."""
    seconds = max(0, round(span.total_seconds()))
    seconds = seconds if seconds < _UNITS["hour"] else 60 * round(seconds / 60)
    parts: list[Text] = []
    for unit, name in _UNIT_NAMES.items():
        size = _UNITS[unit]
        if seconds >= (size if parts else 2 * size) or (seconds == size and unit != "day"):
            parts.append(name(seconds // size))
            seconds %= size
    return listed(parts, "units", _UNIT_NAMES["second"](0))


def time_text(moment: datetime, zone: str, now: datetime) -> Message:
    """A day and time on the clocks of `zone`, with its year if it is far from `now`."""
    local = moment.astimezone(ZoneInfo(zone))
    name = local.strftime("%Z")
    if name == "CST" and local.strftime("%z") == "+0800":  # not to be taken for Chicago's
        name = "+08"
    values = {"at": local.replace(tzinfo=None), "zone": name if name.isalpha() else f"UTC{name}"}
    if abs(moment - now) > _FAR:
        return Message("{at:EEEE d MMMM y, HH:mm} {zone}", **values)
    return Message("{at:EEEE d MMMM, HH:mm} {zone}", **values)


def short_time_text(moment: datetime, zone: str, now: datetime) -> Message:
    """A time to come, for a subject: within the week, its weekday is enough."""
    at = moment.astimezone(ZoneInfo(zone)).replace(tzinfo=None)
    if moment - now < timedelta(days=6):
        return Message("{at:EEE HH:mm}", at=at)
    if moment - now <= _FAR:
        return Message("{at:EEE d MMM HH:mm}", at=at)
    return Message("{at:d MMM y HH:mm}", at=at)


def left_text(moment: datetime, now: datetime) -> Message:
    if moment <= now:
        return Message("now past")
    left = moment - now
    whole_minutes = left - left % timedelta(minutes=1)
    return Message(
        "in {span}", span=span_text(left if left < timedelta(minutes=2) else whole_minutes)
    )


def due_text(moment: datetime, zone: str, now: datetime) -> Message:
    return Message(
        "{time} ({left})", time=time_text(moment, zone, now), left=left_text(moment, now)
    )


@cache
def time_zones() -> tuple[str, ...]:
    return ("UTC", *sorted(z for z in available_timezones() if "/" in z and "Etc/" not in z))


def read_zone(text: str) -> str:
    """A zone by its full name or its city."""
    typed = text.strip().lower().replace(" ", "_")
    for zone in time_zones():
        if typed == zone.lower():
            return zone
    cities = [zone for zone in time_zones() if zone.lower().endswith(f"/{typed}")]
    # Some cities are listed twice, as Asia/Istanbul and Europe/Istanbul are.
    seasons = [datetime(2030, month, 1, tzinfo=UTC) for month in (1, 7)]
    if len({tuple(at.astimezone(ZoneInfo(z)).utcoffset() for at in seasons) for z in cities}) == 1:
        return max(cities, key=len)
    known = _ABBREVIATIONS.get(re.sub(r"(?<=^[ecmp])d(?=t$)", "s", typed))
    if guess := known or nearest(text, cities or time_zones()):
        raise Refusal(
            '"{text}" names no one time zone. Write it like Europe/Paris; did you mean "{guess}"?',
            text=text[:40],
            guess=guess,
        )
    raise Refusal('"{text}" names no one time zone. Write it like Europe/Paris.', text=text[:40])
