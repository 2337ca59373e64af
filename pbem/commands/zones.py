"""Find a time zone that is named in a sentence, as in "switch me to Chicago time"."""

import re
import unicodedata
from functools import cache
from zoneinfo import available_timezones

from pbem.chinese import words as chinese

# What people call a zone that the database lists under a city.
_REGIONS = {
    "eastern": "America/New_York",
    "east coast": "America/New_York",
    "nyc": "America/New_York",
    "boston": "America/New_York",
    "central": "America/Chicago",
    "mountain": "America/Denver",
    "pacific": "America/Los_Angeles",
    "west coast": "America/Los_Angeles",
    "california": "America/Los_Angeles",
    "san francisco": "America/Los_Angeles",
    "seattle": "America/Los_Angeles",
    "uk": "Europe/London",
    "british": "Europe/London",
    "england": "Europe/London",
    "scotland": "Europe/London",
    "wales": "Europe/London",
    **dict.fromkeys(("edinburgh", "glasgow", "manchester", "cardiff"), "Europe/London"),
    "taiwan": "Asia/Taipei",
    "ireland": "Europe/Dublin",
    "central european": "Europe/Berlin",
    "central europe": "Europe/Berlin",
    "eastern european": "Europe/Helsinki",
    "germany": "Europe/Berlin",
    "german": "Europe/Berlin",
    "france": "Europe/Paris",
    "french": "Europe/Paris",
    **dict.fromkeys(("italy", "italian"), "Europe/Rome"),
    **dict.fromkeys(("spain", "spanish"), "Europe/Madrid"),
    "india": "Asia/Kolkata",
    "japan": "Asia/Tokyo",
    "australian eastern": "Australia/Sydney",
    "australian central": "Australia/Adelaide",
}
# These name a zone only beside a word about time: "I'm in central" may be about the board.
_NEED_TIME = ("eastern", "central", "mountain", "pacific", "french", "italian", "spanish")
# Parts of zones' names that are everyday words.
_EVERYDAY = {"north", "south", "east", "west", "center", "general", "act", "wake", "christmas"}
_ABBREVIATION = re.compile(r"[ecmp][sd]t|gmt|bst|ces?t|eet|ist|jst|ae[sd]t")
_US = re.compile(r"^(?:us|usa|american) | (?:us|usa|standard|daylight)$")
_WORD = re.compile(r"[\w/]+")
_ABOUT_TIME = re.compile(r"\b(?:time ?zones?|tz|times?|hours?|deadlines|clocks?|utc)\b", re.I)
_LIVES = re.compile(
    r"\b(?:(?:i'?m|i am|we'?re|we are)(?: \w+ly| now| over| here| out)?(?: based| living| located)?"
    r" in|(?:i|we)(?: \w+ly| now)? live in|(?:i|we)(?:'ve| have)?(?: just)? moved to"
    r"|(?:based|living|here) in) (?:the )?$",
    re.I,
)
_SETS = re.compile(
    r"(?:\b(?:use|to|zone is|tz is|time of|hours? of)|(?:zone|tz) ?[:=]?) (?:the )?$", re.I
)
_LEADS = re.compile(r"\b(?:in|on|for|is|it'?s|i'?m|i am) (?:the )?$", re.I)
_TIME_FOLLOWS = re.compile(r" (?:times?|time ?zone)\b", re.I)
_NOT_THIS = re.compile(r"\b(?:not|from|instead of|than|shows?|still)(?: in| on)? (?:the )?$", re.I)
_AN_HOUR = re.compile(r"(?:\d ?(?:am|pm)?|noon|midnight|tonight|tomorrow|morning|evening) $", re.I)
_A_VISIT = re.compile(r" (?:until|till?|for (?:a|the|work|\d)|this week|next week)", re.I)


@cache
def _known() -> frozenset[str]:
    zones = ["UTC", *(z for z in available_timezones() if "/" in z and "Etc/" not in z)]
    names = {name.lower() for zone in zones for name in (zone, zone.rpartition("/")[2])}
    return frozenset(names | {name.replace("_", " ") for name in names}) - _EVERYDAY


def zone_name(typed: str) -> str:
    """The zone that a region's name such as "US central" stands for, or else the text itself."""
    return _REGIONS.get(_US.sub("", typed.lower())) or chinese.zone(typed)


def _without_accents(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))


def zone_in(sentence: str) -> tuple[str, list[tuple[int, int]]] | None:
    """The zone that the writer asks for or lives in, and where the sentence says so."""
    words = list(_WORD.finditer(sentence))
    about_time, read_to = _ABOUT_TIME.search(sentence) is not None, 0
    for at, word in enumerate(words):
        for last in reversed(words[at : at + 3] if word.start() >= read_to else ()):
            start, end = word.start(), last.end()
            typed = _without_accents(sentence[start:end])
            name = typed.lower()
            if zone_name(name).lower() not in _known() and not _ABBREVIATION.fullmatch(name):
                continue
            before, read_to = sentence[max(0, start - 40) : start], end
            follows, lives = _TIME_FOLLOWS.match(sentence, end), _LIVES.search(before)
            if _NOT_THIS.search(before) or _AN_HOUR.search(before):
                break
            if name == "utc":  # which is mostly named to complain of it
                is_meant = _SETS.search(before) is not None
            elif about_time:
                is_meant = bool(follows or lives or _SETS.search(before) or _LEADS.search(before))
            else:
                is_meant = bool(lives) and not (name in _NEED_TIME or _A_VISIT.match(sentence, end))
            if is_meant:
                span = (
                    start - len(lives[0]) if lives else start,
                    follows.end() if follows else end,
                )
                return zone_name(typed), [span]
            break
    return None
