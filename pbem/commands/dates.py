"""Read the days of a vacation: "until Tuesday", "3 to 10 January"."""

import re
from datetime import date, datetime, timedelta

from pbem.errors import Refusal

_RANGE = re.compile(
    r"(?:from )?(.+?)(?: (?:to|until|till|til|through|thru) | - "
    r"|(?<=\d)(?<!-\d\d)[-–](?=\d\d? ))(.+)"
)
_UNTIL = re.compile(r"(?:until|till|til|through|thru|to) (.+)")
_FILLER = re.compile(r"\b(?:the|of|on|this|coming|morning|evening|night|inclusive)\b")
_NAMES_A_DAY = re.compile(r"\d|\b(?:mon|tue|wed|thu|fri|sat|sun)")


def read_days(text: str, today: date) -> tuple[date, date] | None:
    """The first and the last day, both included. None if the text names no days."""
    text = text.strip().lower()
    if text in ("next week", "all next week"):
        monday = today + timedelta(days=7 - today.weekday())
        return monday, monday + timedelta(days=6)
    if text in ("this weekend", "the weekend"):
        sunday = today + timedelta(days=6 - today.weekday())
        return max(today, sunday - timedelta(days=1)), sunday
    if until := _UNTIL.fullmatch(text):
        return today, _day(until[1], today, today + timedelta(days=1))
    if both := _RANGE.fullmatch(text):
        last = _day(both[2], today, today)
        if re.fullmatch(r"(?:the )?\d\d?(?:st|nd|rd|th)?", both[1]):
            # "3 to 10 January" gives the month once.
            first = _day(both[1], today, last.replace(day=1))
            first = first if first <= last else _day(both[1], today, today)
        else:
            first = _day(
                both[1], today, today - timedelta(days=7) if re.search(r"\d", both[1]) else today
            )
        return max(first, today), _day(both[2], today, first) if last < first else last
    return None


def _day(text: str, today: date, earliest: date) -> date:
    """The first day from `earliest` on that the text fits."""
    # Not at the top, since few mails need it.
    from dateutil import parser
    from dateutil.relativedelta import relativedelta

    words = _FILLER.sub(" ", text).replace("tues ", "tue ").replace("thurs ", "thu ").strip()
    words = {"tues": "tue", "thurs": "thu"}.get(words := words.removeprefix("next "), words)
    if words in ("today", "now", "tomorrow"):
        return today + timedelta(days=words == "tomorrow")
    if words == "day after tomorrow":
        return today + timedelta(days=2)
    if words.endswith(" next week"):
        words, earliest = (
            words.removesuffix(" next week"),
            today + timedelta(days=7 - today.weekday()),
        )
    unclear = Refusal(
        '"{text}" is not a day that I can be sure of; write it like 10 January.', text=text[:40]
    )
    if re.search(r"\d[/.]\d", words) or not _NAMES_A_DAY.search(words) or len(words) > 40:
        raise unclear
    try:
        for later in (relativedelta(), relativedelta(months=1, day=1), relativedelta(years=1)):
            start = datetime.combine(earliest + later, datetime.min.time())
            day = parser.parse(words, default=start, ignoretz=True).date()
            if day >= earliest:
                return day
    except (ValueError, OverflowError):
        pass
    raise unclear
