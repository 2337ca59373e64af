"""Read a reply that leans on an earlier mail: on our offer, or on the orders given last."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import select

from engine.decisions import ahead, order_sets, plan_sets, stages
from engine.decisions.base import Sheet
from engine.events import Kind
from engine.interpret import Interpretation, Orders, Question, Talk, answers, interpret
from engine.interpret.free_text import is_unknown
from engine.orders.errors import OrderError
from engine.orders.reader import Reading, Written
from engine.orders.types import Order, Slot
from engine.view import View
from pbem.chinese import answers as chinese
from pbem.games import history
from pbem.games.match import Match
from pbem.store.models import Request, Seat

_AS_BEFORE = (
    r"(?: (?:as|from|like|of|in|as in) (?:before|last time|(?:the )?last (?:one|battle|fight)))"
)
_PART = r"(?:cards|gear|kit|equipment|arms|loadout|weapon|defen[cs]e|leader)"
_SAME = re.compile(
    rf"\b(?:the |my )?same (?:two |2 )?"
    rf"(?P<what>{_PART}(?:(?:,| and|, and) {_PART})*)\b{_AS_BEFORE}?",
    re.IGNORECASE,
)
_AGAIN = re.compile(
    r"^\W*(?:(?:ok|just|do|go|the|with)\W+)*(?:same(?: (?:thing|plan|orders?|again))+|ditto|repeat"
    r"|same(?= as))(?: (?:as|like|of) (?:before|(?:in )?(?:the )?last \w+))?"
    r"(?: (?:again|please|(?:for|against) \w+))*(?=\W*$|[,.;!]| but\b| except\b)"
    r"|^\W*(?:就|還是)?(?:[跟和同]上一?(?:輪|回合|次|場)(?:一樣|相同)|照舊|同上)(?:就好|吧)?(?=\W*$)",
    re.IGNORECASE,
)
_SAME_VOICE = re.compile(
    r"\b(?:(?:the )?same voice(?: as \w+(?: round| time)?)?"
    r"|(?:the )?voice (?:is |stays |continues |remains )?(?:the same|as before|unchanged))",
    re.IGNORECASE,
)
_THE_BOT = re.compile(r"\bthe (?:bot|computer|AI)\b|電腦|电脑", re.IGNORECASE)
_STARTS_AFRESH = re.compile(r"^\W*(?:no+|nope|nah)\b|\b(?:just|only|forget|scrap)\b", re.I)
_REFUSES = re.compile(r"\W*(?:no+|nope|nah|negative|wrong)\b[,.!]", re.IGNORECASE)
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
        named = re.findall(_PART, found["what"].lower().replace("ce", "se"))
        parts = [part for each in named for part in _PARTS.get(each, ("weapon", "defense"))]
        return " and ".join(last[part] for part in parts if last.get(part)) or found[0]

    return _SAME.sub(names, text)


def with_factions(match: Match, seat: Seat, text: str) -> str:
    """The text with a faction in place of each rival's first name, and of "the bot"."""
    rivals = [each for each in match.game.seats if each is not seat]
    people = [] if match.terms.anonymous else [t for t in match.players if t.person]
    names = [(t.person.name.split() or [""])[0] for t in people if t.person]
    for tenure, name in zip(people, names, strict=True):
        is_distinct = name.isalpha() and names.count(name) == 1 and tenure.seat is not seat
        if is_distinct and name.lower() in text.lower() and is_unknown(match.view(seat), name):
            pattern = rf"(?<![a-z]){re.escape(name)}(?:['’]?s)?(?![a-z])"
            text = re.sub(pattern, match.setting.name(tenure.seat.faction), text, flags=re.I)
    bots = [each for each in rivals if each not in [t.seat for t in match.players]]
    return _THE_BOT.sub(match.setting.name(bots[0].faction), text) if len(bots) == 1 else text


def as_typed(found: Interpretation, read: str, typed: str) -> Interpretation:
    """Give talk back in the writer's words. `read` is `typed` with names replaced."""
    own = {a.strip(): b.strip() for a, b in zip(read.splitlines(), typed.splitlines(), strict=True)}
    talk = found.reading.talk if isinstance(found, Orders) else getattr(found, "lines", [])
    talk[:] = [own.get(line, line) for line in talk]
    return found


def _last_orders(match: Match, seat: Seat, slots: Sequence[Slot]) -> dict[str, str]:
    """The seat's orders in the latest earlier wait in which it gave any for these slots."""
    earlier = (Request.seat_id == seat.id, Request.wait_id != match.game.open_wait_id)
    query = select(Request.orders).where(*earlier).order_by(Request.id.desc())
    given = (
        {slot: text for slot, text in each.items() if slot in slots}
        for each in match.work.db.scalars(query)
    )
    return next(filter(None, given), {})


def with_last_voice(match: Match, seat: Seat, text: str) -> str:
    """The text with the last Voice in place of "the same Voice as before"."""
    last = _last_orders(match, seat, [Slot.VOICE]) if _SAME_VOICE.search(text) else {}
    return _SAME_VOICE.sub(lambda _: last[Slot.VOICE], text) if last else text


def as_last_time(match: Match, seat: Seat, view: View, text: str) -> Interpretation | None:
    """Read "same as last round", and "same again, but with 1". None for any other text."""
    said = _AGAIN.match(text)
    last = "\n".join(_last_orders(match, seat, view.slots).values()) if said else ""
    if not (said and last):
        return None
    again = interpret(view, last, {})
    if answers.after_yes(more := f"yes {text[said.end() :]}") and isinstance(again, Orders):
        return beside_offer(view, more, {}, last)
    if isinstance(again, Orders):
        return replace(again, interpreted=[str(order) for order in again.reading.orders])
    return again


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
    if isinstance(found, Question) and (more or not isinstance(alone, Orders)):
        return replace(found, options=[_with_rest(view, offered, each) for each in found.options])
    if not isinstance(found, Orders):
        return found if more else alone
    is_same = isinstance(alone, Orders) and alone.reading.orders == found.reading.orders
    is_refused = isinstance(alone, Orders) and bool(standing) and _REFUSES.match(text)
    if more is None and (is_refused or (is_same and _STARTS_AFRESH.search(text))):
        return alone
    kept = _not_replaced(view, offered, found.reading.orders)
    if is_same and not kept:
        return alone
    reading = Reading([*kept, *found.reading.written], found.reading.talk)
    return replace(found, reading=reading, interpreted=[str(order) for order in reading.orders])


def _not_replaced(view: View, offered: Reading, orders: Sequence[Order]) -> list[Written]:
    """The offered orders for other slots, and with several plans, for other battles."""
    named = {order_sets.slot_of(view.pack, order) for order in orders}
    if stages.is_all_plans(view):
        with suppress(OrderError):
            planned = [each.battle for each in plan_sets.by_battle(view, orders)]
            others = (
                e for e in plan_sets.by_battle(view, offered.orders) if e.battle not in planned
            )
            return [Written(order, str(order)) for each in others for order in each.orders]
    return [e for e in offered.written if order_sets.slot_of(view.pack, e.order) not in named]


def _with_rest(view: View, offered: Reading, option: str) -> str:
    orders = order_sets.read(view, option).orders
    kept = (each.order for each in _not_replaced(view, offered, orders))
    return order_sets.text_of([*kept, *orders])
