"""Read a reply that leans on an earlier mail: on the order that we offered, or on the last plan."""

import re
from dataclasses import replace

from engine.decisions import ahead, order_sets
from engine.decisions.base import Sheet
from engine.events import Kind
from engine.interpret import Interpretation, Orders, Talk, answers, interpret
from engine.orders.errors import OrderError
from engine.orders.reader import Reading
from engine.view import View
from pbem.chinese import answers as chinese
from pbem.games import history
from pbem.games.match import Match

_AS_BEFORE = r"(?: (?:as|from|like) (?:before|last time|the last (?:one|battle|fight)|last battle))"
_SAME = re.compile(
    rf"\b(?:the |my )?same (?P<what>cards|gear|kit|weapon|defen[cs]e|leader)\b{_AS_BEFORE}?",
    re.IGNORECASE,
)
_PARTS = {"weapon": ("weapon",), "defense": ("defense",), "leader": ("leader",)}


def with_last_plan(match: Match, faction: str, text: str) -> str:
    """The text with names in place of "the same cards as last time"."""
    if not _SAME.search(text):
        return text
    events = (
        event for row in reversed(history.rows(match)) for event in history.events_of(row)[::-1]
    )
    shown = (e.facts for e in events if e.kind is Kind.PLAN_SHOWN and e.facts["faction"] == faction)
    last = next(shown, {})

    def names(found: re.Match[str]) -> str:
        parts = _PARTS.get(found["what"].lower().replace("ce", "se"), ("weapon", "defense"))
        return " and ".join(last[part] for part in parts if last.get(part)) or found[0]

    return _SAME.sub(names, text)


def beside_offer(view: View, text: str, standing: Sheet, offer: str) -> Interpretation:
    """Read an answer to "Reply yes to order this" that adds to that order, or changes it."""
    try:
        offered = ahead.split(view, order_sets.read(view, offer))[0]
        sheet = order_sets.amend(view, standing, offered).sheet
    except OrderError:
        return interpret(view, text, standing)
    more = answers.after_yes("\n".join(map(chinese.in_english, text.split("\n"))))
    alone = interpret(view, text, standing)
    found = interpret(view, more or text, sheet)
    if isinstance(found, Talk) and more and not more.startswith("actually"):
        found = Orders(Reading(talk=found.lines), talk_is_close=True)
    if not isinstance(found, Orders):
        return found if more else alone
    if more is None and isinstance(alone, Orders) and alone.reading.orders == found.reading.orders:
        return alone
    named = {order_sets.slot_of(view.pack, order) for order in found.reading.orders}
    kept = [
        each for each in offered.written if order_sets.slot_of(view.pack, each.order) not in named
    ]
    reading = Reading([*kept, *found.reading.written], found.reading.talk)
    return replace(found, reading=reading, interpreted=[str(order) for order in reading.orders])
