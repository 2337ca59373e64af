"""Read an act that is said in plain words, and find the nearest to one that is not understood."""

import re
from difflib import get_close_matches

from pbem.addresses import plain
from pbem.campaigns.acts.table import ACTS
from pbem.campaigns.acts.views import VIEWS

_SHOWN = (*VIEWS, "standings", "help")
# What follows these is a person's own words, or a list.
_VERBATIM = ("announce", "write", "tell", "invite", "new")
_POLITE = re.compile(r"^please,? |,? please$", re.IGNORECASE)
_POINTS = r"(\d[\d.,]*)(?: points?)?((?:[,:]| because| for| -).*)?"
# Each says only one thing, so it is carried out without a question.
_PLAIN = {
    r"(?:next|start)(?: the)?(?: next| first)? round(?: now)?|start|next now": "next",
    r"give (.+) (?:a|the) bye(?: (?:in the )?next round)?": r"bye \1",
    r"keep (.+) apart": r"apart \1",
    r"keep apart (.+)|keep (.+ )away (from .+)": r"apart \1\2\3",
    rf"(?:penalty|penali[sz]e)(?: for| to)? (.+?),? (?:by |of )?-?{_POINTS}": r"adjust \1 -\2\3",
    rf"bonus(?: for| to)? (.+?),? (?:of )?\+?{_POINTS}": r"adjust \1 +\2\3",
    rf"give (.+?) a penalty of -?{_POINTS}": r"adjust \1 -\2\3",
    rf"give (.+?) a bonus of \+?{_POINTS}": r"adjust \1 +\2\3",
    r"make (.+?) (?:an? )?co-? ?mod(?:erator)?": r"appoint \1",
    rf"show(?: me)?(?: the)?(?: next)? ({'|'.join(_SHOWN)})": r"\1",
    r"hand over\b(.*)": r"handover\1",
}
# Words that point to an act. The first that is found counts.
_CUES = {
    r"penal|bonus|points?\b|deduct": "adjust",
    r"co-? ?mod|moderator": "appoint",
    r"sits? out|skip": "bye",
    r"separate": "apart",
    r"switch|exchange": "swap",
    r"kick|drop": "remove",
    r"add\b": "invite",
    r"start|begin": "next",
    r"pairing": "draw",
    r"players|members": "roster",
    r"scores?\b|rank": "standings",
}


def _split(typed: str) -> tuple[str, str]:
    parts = re.fullmatch(r"([a-z]*):? ?(.*)", typed, re.IGNORECASE | re.DOTALL)
    assert parts
    return parts[1].lower(), parts[2]


def read(typed: str) -> tuple[str, str]:
    """The word of the act or view, and what follows it. The word may be none that is known."""
    if (strict := _split(typed))[0] in _VERBATIM:
        return strict
    typed = _POLITE.sub("", typed)
    for pattern, act in _PLAIN.items():
        if found := re.fullmatch(pattern, typed[:700], re.IGNORECASE):
            return _split(found.expand(act))
    return _split(typed)


def suggest(typed: str) -> str | None:
    """The act that was most likely meant: with what was typed if that fits, or its example."""
    word, rest = read(plain(typed, 200))
    known = [*ACTS, *_SHOWN]
    if close := get_close_matches(word, known, 1, 0.75):
        takes_words = close[0] in ACTS and " " in ACTS[close[0]].example
        return f"{close[0]} {rest}".strip() if takes_words else close[0]
    lower = typed.lower()
    cued = (act for cue, act in _CUES.items() if re.search(rf"\b(?:{cue})", lower))
    named = (each for each in re.findall(r"[a-z]+", lower) if each in known)
    meant = next(cued, None) or next(named, None)
    return ACTS[meant].example if meant in ACTS else meant


def without_campaign(line: str) -> str | None:
    """The act that a line would be with "campaign" before it."""
    word, rest = read(plain(line, 200))
    takes_words = word in ACTS and " " in ACTS[word].example
    is_known = word in ACTS or word in _SHOWN
    return f"{word} {rest}".strip() if takes_words or (is_known and not rest) else None
