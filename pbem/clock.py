"""The one clock, and times as people write and read them."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from engine.documents import near
from engine.wording import counted
from pbem.errors import Refusal

Clock = Callable[[], datetime]
_UNITS = {"week": 604800, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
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
    rest, seconds = re.sub(r"^(?:an?|one) ", "1 ", text.strip().lower()), 0.0
    while part := _SPAN.match(rest):
        typed = _SHORT.get(part[2], part[2])
        units = [size for unit, size in _UNITS.items() if f"{unit}s".startswith(typed)]
        if not units:
            break
        seconds += float(part[1]) * units[0]
        rest = rest[part.end() :]
    if rest and text.strip() != "0":
        raise Refusal(f'"{text[:40]}" is not a length of time; write it like 90m, 24h or 3d.')
    if seconds > 366 * _UNITS["day"]:
        raise Refusal(f'"{text[:40]}" is more than a year; give a shorter time.')
    return timedelta(seconds=round(seconds))


def span_text(span: timedelta) -> str:
    """In the largest unit of which there are two, or of which it is exactly one."""
    seconds = max(0, round(span.total_seconds()))
    for unit, size in list(_UNITS.items())[1:]:
        if seconds >= 2 * size or (seconds == size and unit != "day"):
            return counted(round(seconds / size), unit)
    return counted(seconds, "second")


def time_text(moment: datetime, zone: str) -> str:
    local = moment.astimezone(ZoneInfo(zone))
    name = local.strftime("%Z")
    return f"{local:%A} {local.day} {local:%B, %H:%M} {name if name.isalpha() else 'UTC' + name}"


def left_text(moment: datetime, now: datetime) -> str:
    return f"in {span_text(moment - now)}" if moment > now else "now past"


def due_text(moment: datetime, zone: str, now: datetime) -> str:
    return f"{time_text(moment, zone)} ({left_text(moment, now)})"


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
    if len(cities) == 1:
        return cities[0]
    known = _ABBREVIATIONS.get(re.sub(r"(?<=^[ecmp])d(?=t$)", "s", typed))
    hint = f'; did you mean "{known}"?' if known else near(text, cities or time_zones()) or "."
    raise Refusal(f'"{text[:40]}" names no one time zone. Write it like Europe/Paris{hint}')
