"""Notice an attempt to give a rival spice, which this edition's rules do not allow."""

import re
from collections.abc import Callable, Iterator

from engine.messages import Message

NO_DEALS = Message(
    "This edition has no deals in spice: you cannot give, pay or bribe another player with it. "
    "Promises are only words."
)

_GIVE = r"(?:give|pay|send|transfer|offer|lend|loan|hand|donate|gift|bribe|slip|wire|trade)"
_COUNT = r"(?:\d{1,3}|one|two|three|four|five|six|seven|eight|nine|ten)"
_SPICE = rf"(?:(?:{_COUNT}|some|all|half|a little)(?: of)? )?(?:my |our )?spices?"
_WHO = r"(?:the |house )?(?P<who>[^\W\d][\w-]*)(?: player)?"
# "Send 3 to the Fremen" could be about forces, so only paying and bribing need not name spice.
_DEALS = [
    re.compile(rf"\b{pattern}(?![\w'’])", re.IGNORECASE)
    for pattern in (
        rf"{_GIVE} {_WHO} (?:with )?(?:a bribe of )?{_SPICE}",
        rf"{_GIVE} (?:over )?{_SPICE} to {_WHO}",
        rf"pay {_COUNT} to {_WHO}",
        rf"(?:pay|bribe) {_WHO}(?: with)? {_COUNT}",
        rf"(?<!guild )(?:bribe|pay off|(?:offer|pay|send) a bribe to) {_WHO}",
    )
]
_ANY_RIVAL = ("you", "him", "her", "them", "someone", "anyone")
# Around a deal, these words say nothing more.
_FILLER = re.compile(
    r"\b(?:i|we|'?ll|'?d|will|would|like|want|to|can|could|may|how|do|let'?s|please|also|and|then"
    r"|now|just|for me|from me)\b|\W",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"(?:(?! and | then )[^,;.!?])+", re.IGNORECASE)
# Buying cards is paying too.
_FOR_CARDS = re.compile(r"(?: spice)? for (?:\w+ ){0,2}cards?\b", re.IGNORECASE)
_LONGEST = 4000


def offers_spice(text: str, is_rival: Callable[[str], bool]) -> bool:
    return any(_deals_in(" ".join(text[:_LONGEST].split()), is_rival))


def without_deals(line: str, is_rival: Callable[[str], bool]) -> str:
    """The line without each clause that is a deal and no more, so that none is read as an order.

    "Send 3 spice to the Fremen" would ship three forces. A clause that says more is left whole.
    """

    def kept(clause: re.Match[str]) -> str:
        rests = (clause[0].replace(deal[0], "") for deal in _deals_in(clause[0], is_rival))
        return clause[0] if all(_FILLER.sub("", rest) for rest in rests) else ""

    if len(line) > _LONGEST or (rest := _CLAUSE.sub(kept, line)) == line:
        return line
    return re.sub(r"^(?:[\s,;.!?]|and\b|then\b)+|[\s,;]+$", "", rest)


def _deals_in(text: str, is_rival: Callable[[str], bool]) -> Iterator[re.Match[str]]:
    for pattern in _DEALS:
        for deal in pattern.finditer(text):
            is_to_rival = deal["who"].lower() in _ANY_RIVAL or is_rival(deal["who"])
            if is_to_rival and not _FOR_CARDS.match(text, deal.end()):
                yield deal
