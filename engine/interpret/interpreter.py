"""Try the strict grammar, then free text, and settle on orders, a question or talk."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from engine.chinese import has_chinese
from engine.chinese.reading import glossed
from engine.decisions import ahead, order_sets, stages
from engine.decisions.base import Sheet
from engine.decisions.shipping import landings, places_of
from engine.interpret.express import read_free_text
from engine.interpret.free_text import MENTION, FreeText, is_small_talk
from engine.interpret.learned.sheets import is_beyond
from engine.interpret.marching.fallbacks import find_fallback
from engine.interpret.meanings import Meaning, check, is_legal, is_open, left_over
from engine.interpret.second_opinion import Ruling, second_opinion
from engine.messages import Message, Text
from engine.orders.errors import Fault, Illegal, OrderError
from engine.orders.reader import Reading, Written
from engine.orders.types import (
    ANY_BATTLE,
    FREE,
    Ahead,
    Ask,
    Buy,
    Fight,
    If,
    Move,
    Order,
    Pass,
    Plan,
    Play,
    Revive,
    Ship,
    ShowFirst,
    Slot,
    Voice,
)
from engine.view import View

LONGEST_TEXT = 8000  # characters; a longer one is read strictly
LONGEST_WEIGHED = 1500  # a longer one gets no second opinion
MOST_OPTIONS = 12
# Conditions, fallbacks and orders for other rounds are the strict grammar's alone.
_FORMAL = re.compile(
    r"^\W{0,9}(?:if\b[^:\n]*:|always\b\W*(?:$|if|buy|revive|ship|deploy|move|voice|ask|pass|plan|play)"
    r"|next round\W*[:,]|round \d+ *:\s*$)"
    r"|\b(?:else|otherwise)\W+(?:ship|deploy|move|pass|plan|if)\b",
    re.IGNORECASE | re.MULTILINE,
)
_EVERY_ROUND = re.compile(
    r"\bstanding order|\bfrom now on\b|\bfor the rest of the game\b"
    r"|\bevery round, without\b|以後每",
    re.IGNORECASE,
)
_PREFIXED = re.compile(
    r"^\W{0,9}(?:if\b[^:,.\n]*:|always\b|next round\W*:|round \d+ *:)", re.I | re.M
)
_ROUND = re.compile(r"^\W{0,9}round (\d\d?) *:", re.IGNORECASE | re.MULTILINE)
_CHECK = Message("I am not sure that I have read you right.")
_WHICH = Message("That could mean more than one thing.")


@dataclass(frozen=True)
class Orders:
    """`interpreted` holds, in the strict language, the orders that were not written in it.

    With `talk_is_close`, talk that was left names a place, a card or a number.
    """

    reading: Reading
    interpreted: list[str] = field(default_factory=list)
    talk_is_close: bool = False


@dataclass(frozen=True)
class Question:
    """Each of `options` is a whole text in the strict language, legal and ready to take.

    `error` is set where the meaning was plain, and a rule or the grammar forbids it.
    """

    why: Text
    options: list[str]
    error: OrderError | None = None


@dataclass(frozen=True)
class Talk:
    lines: list[str]


Interpretation = Orders | Question | Talk


def interpret(view: View, text: str, standing: Sheet | None = None) -> Interpretation:
    """What a player means by a text. `standing` holds what they have ordered in this wait.

    Orders are returned only if exactly one legal meaning accounts for the text. Strict orders
    are returned as they are.
    """
    read = (
        _interpret_chinese
        if has_chinese(text) and len(text) <= LONGEST_TEXT
        else _interpret_english
    )
    found = read(view, text, standing or {})
    if isinstance(found, Orders) and found.interpreted and _EVERY_ROUND.search(text):
        found = _ask_if_standing(found)
    if isinstance(found, Question):
        return replace(found, options=_strict_texts(view, standing or {}, found.options))
    return found


def _ask_if_standing(found: Orders) -> Interpretation:
    """Offer a standing order where a text seems to ask for one."""
    now = order_sets.text_of(found.reading.orders)
    lasting = [
        each for each in found.reading.orders if isinstance(each, Buy | Revive | Voice | Ask)
    ]
    if not lasting:
        return found
    options = [f"{now}\nalways {order}" for order in lasting]
    return Question(Message("Shall that order stand for every round?"), [*options, now])


def _interpret_english(view: View, text: str, standing: Sheet) -> Interpretation:
    """Free text for the open decision gets a second opinion."""
    found = _interpret(view, text, standing)
    is_strict = isinstance(found, Orders) and not found.interpreted
    if isinstance(found, Orders) and is_strict and not found.talk_is_close:
        return found
    if not (view.slots and text.strip()) or len(text) > LONGEST_WEIGHED or _PREFIXED.search(text):
        return found
    taken = found.reading.orders if isinstance(found, Orders) else []
    texts = _strict_texts(view, standing, found.options) if isinstance(found, Question) else []
    options = [order_sets.read(view, each).orders for each in texts]
    stood = order_sets.flat(standing)
    if any(_needs_grammar(view, order) for each in (taken, stood, *options[:1]) for order in each):
        return found
    if not taken and _is_all_strict(view, text):
        return found
    ruling, orders, talk = second_opinion(view, text, standing, taken, options)
    texts = [order_sets.text_of(taken)] if taken else texts
    if ruling is Ruling.TALK and not is_strict:
        return Talk([line.strip() for line in text.splitlines() if line.strip()])
    if ruling is Ruling.DOUBT and not is_strict:
        return Question(MENTION, texts)
    if ruling is Ruling.AGREED and not is_strict and len(orders) > len(taken):
        ruling = Ruling.TAKE
    if ruling not in (Ruling.TAKE, Ruling.OFFER):
        return found
    if not is_legal(view, standing, orders):
        is_sure = ruling is Ruling.TAKE and not is_strict
        return _refusal(view, standing, orders) if is_sure else found
    if ruling is Ruling.TAKE and not (is_strict and any(order not in orders for order in taken)):
        reading = Reading([Written(order, str(order)) for order in orders], list(talk))
        return _orders(view, standing, reading, interpreted=True)
    others = (t for t, o in zip(texts, options or [taken], strict=False) if o != orders)
    texts = [order_sets.text_of(orders), *others][:MOST_OPTIONS]
    return Question(_WHICH if texts[1:] else _CHECK, texts)


def _needs_grammar(view: View, order: Order) -> bool:
    """Whether an order is for later, or has a part that the network cannot give."""
    slot = order_sets.slot_of(view.pack, order)
    return is_beyond(order) or (slot is not None and not is_open(view, slot))


def _is_all_strict(view: View, text: str) -> bool:
    try:
        reading = order_sets.read(view, text)
    except OrderError:
        return False
    return bool(reading.written) and not reading.talk


def _interpret_chinese(view: View, text: str, standing: Sheet) -> Interpretation:
    """Whatever is quoted back is the writer's own Chinese, and never its gloss."""
    english = glossed(view, text)
    found = _interpret(view, "\n".join(english.lines), standing)
    if isinstance(found, Talk):
        return Talk([line.strip() for line in english.typed if line.strip()])
    if isinstance(found, Orders):
        left = {line.strip() for line in found.reading.talk}
        pairs = zip(english.lines, english.typed, strict=True)
        talk = [
            typed.strip()
            for line, typed in pairs
            if line.strip() in left or (typed.strip() and not line.strip())
        ]
        orders = found.interpreted if english.is_strict else [*map(str, found.reading.orders)]
        return Orders(Reading(found.reading.written, talk), orders, found.talk_is_close)
    if isinstance(found.why, Message) and "text" in found.why.values:
        found = replace(found, why=left_over(english.as_typed(str(found.why.values["text"]))))
    if found.error and found.error.fault is not Fault.ILLEGAL:
        found.error.line, found.error.detail = english.as_typed(found.error.line), found.why
    return found


def _interpret(view: View, text: str, standing: Sheet) -> Interpretation:
    try:
        strict = order_sets.read(view, text)
    except OrderError as error:
        return _after_error(view, text, standing, error)
    if len(text) > LONGEST_TEXT:
        return Orders(strict) if strict.written else Talk(strict.talk)
    if any(_is_formal(view, order) for order in strict.orders):
        if fault := _fault_in(view, standing, strict):
            return _with_line_mended(view, standing, text, fault)
        return _beside(view, strict.written, "\n".join(strict.talk), standing)
    amends = Slot.PLAN in standing and any(isinstance(order, Plan) for order in strict.orders)
    amends &= not re.search(r"(?im)^\W{0,9}plan\b", text)
    is_fine = bool(strict.written) and not amends and is_legal(view, standing, strict.orders)
    if is_fine and is_small_talk(view, "\n".join(strict.talk)):
        return _orders(view, standing, strict)
    free = read_free_text(view, text, standing)
    result = _settle(view, free, standing)
    if not strict.written:
        return result
    if isinstance(result, Orders):
        agree = is_fine and _is_same(view, result.reading.orders, strict.orders)
        return _orders(view, standing, strict, free.talk_is_close) if agree else result
    if not is_fine:
        is_plain = not strict.talk and not amends
        return (
            _refusal(view, standing, strict.orders)
            if is_plain or isinstance(result, Talk)
            else result
        )
    around = read_free_text(view, "\n".join(strict.talk), {})
    if not (
        around.meanings or around.talk_is_close or free.meanings.doubt or isinstance(result, Talk)
    ):
        return _orders(view, standing, strict)
    why: Text = MENTION
    options = [order_sets.text_of(strict.orders)]
    if isinstance(result, Question):
        why, options = result.why, list(dict.fromkeys([*result.options, *options]))
    return Question(why, options)


def _is_formal(view: View, order: Order) -> bool:
    if isinstance(order, If | Ahead) or (isinstance(order, Ship | Move) and order.otherwise):
        return True
    slot = order_sets.slot_of(view.pack, order)
    if view.setting.pace.express:
        is_aimed = isinstance(order, Plan | Voice | Ask | Fight) and order.target != ANY_BATTLE
        is_special = isinstance(order, ShowFirst) or (isinstance(order, Plan) and order.otherwise)
        is_hoped = isinstance(order, Play) and order.if_drawn
        return bool(is_aimed or is_special or is_hoped or (slot and not is_open(view, slot)))
    is_battle = slot in (Slot.FIGHT, Slot.VOICE, Slot.ASK, Slot.PLAN) and bool(view.battles)
    return slot is not None and not is_open(view, slot) and not (is_battle and view.slots)


def _is_same(view: View, one: Sequence[Order], other: Sequence[Order]) -> bool:
    """Whether two legal readings do the same. "All" is the same as the number that it comes to."""

    def key(orders: Sequence[Order]) -> list[str]:
        held = dict(view.mine.forces)
        with suppress(Illegal):  # at express pace, it may count on what it has yet to get
            for landing in landings(view, orders)[:1]:
                held[landing.place] = held.get(landing.place, 0) + landing.forces
        return sorted(
            str(_counted(view, held, order)) for order in orders if not isinstance(order, Pass)
        )

    return key(one) == key(other)


def _counted(view: View, held: dict[str, int], order: Order) -> Order:
    if not isinstance(order, Move) or order.count is not None:
        return order
    return replace(order, count=sum(held.get(p, 0) for p in places_of(view, order, order.origin)))


def _after_error(view: View, text: str, standing: Sheet, error: OrderError) -> Interpretation:
    """Lines with a condition must be strict. The others are interpreted around them."""
    formal: list[Written] = []
    free_lines = []
    for line in text.splitlines() if len(text) <= LONGEST_TEXT else ():
        try:
            reading = order_sets.read(view, line) if line.strip() else Reading()
        except OrderError:
            reading = Reading(talk=[line])
        if not reading.talk and any(_is_formal(view, order) for order in reading.orders):
            formal += reading.written
        else:
            free_lines.append(line)
    rest = "\n".join(free_lines)
    rounds = {int(number) for number in _ROUND.findall(rest)} - {view.public.round}
    has_cases = stages.is_all_plans(view) and not re.search(r"(?i)\bplan\b", rest)
    is_formal = _FORMAL.search(rest) and not (has_cases or _is_second_choice(view, rest))
    if len(text) > LONGEST_TEXT or is_formal or rounds or not rest.strip():
        return _with_line_mended(view, standing, text, error)
    # A move may depend on a shipment that has yet to be interpreted.
    alone = Reading([each for each in formal if not isinstance(each.order, Move | If)])
    if fault := _fault_in(view, standing, alone):
        return _with_line_mended(view, standing, text, fault)
    result = _beside(view, formal, rest, standing)
    is_unread = isinstance(result, Talk) or not (isinstance(result, Question) or result.interpreted)
    if is_unread and error.line in rest and read_free_text(view, error.line, standing).has_order:
        # It is for a decision that is not open, and only the strict grammar reads those.
        is_offered = text.strip() == error.line and not error.is_example
        return Question(error.detail, list(error.suggestions) if is_offered else [], error)
    if isinstance(result, Question) and not result.options and not error.is_example:
        return Question(result.why, list(error.suggestions), result.error)
    return result


def _is_second_choice(view: View, text: str) -> bool:
    """Whether the only "otherwise" in a text names another place, and hangs on no condition."""
    fallback = find_fallback(view, text) if Slot.SHIP in view.slots else None
    rest = fallback.text_without if fallback else text
    return not (_FORMAL.search(rest) or re.search(r"(?i)\bif\b", rest))


def _fault_in(view: View, standing: Sheet, reading: Reading) -> OrderError | None:
    """Why strict orders, for now and for later, would not be taken."""
    try:
        now, _ = ahead.split(view, reading)
        if now.written:
            order_sets.amend(view, standing, now)
    except OrderError as error:
        return error
    return None


def _with_line_mended(view: View, standing: Sheet, text: str, error: OrderError) -> Question:
    """Offer the whole text, conditions and all, with each suggestion in place of the bad line."""
    if error.is_example:
        return Question(error.detail, [], error)
    mended = (text.replace(error.line, each, 1) for each in error.suggestions)
    options = _strict_texts(view, standing, mended) if error.line in text else []
    is_alone = text.strip() == error.line
    return Question(
        error.detail,
        options or _strict_texts(view, standing, error.suggestions if is_alone else ()),
        error,
    )


def _strict_texts(view: View, standing: Sheet, texts: Iterable[str]) -> list[str]:
    found = []
    for text in texts:
        try:
            reading = order_sets.read(view, text)
        except OrderError:
            continue
        if reading.written and not _fault_in(view, standing, reading):
            found.append(order_sets.text_of(reading.orders))
    return list(dict.fromkeys(found))


def _beside(view: View, formal: list[Written], text: str, standing: Sheet) -> Interpretation:
    """Interpret a text that stands beside strict orders. Every option keeps those orders."""
    free = read_free_text(view, text, standing)
    result = _settle(view, free, standing)
    if not formal:
        return result
    if isinstance(result, Talk):
        return _orders(view, standing, Reading(formal, result.lines), free.talk_is_close)
    if isinstance(result, Orders):
        reading = Reading([*formal, *result.reading.written], result.reading.talk)
        return Orders(reading, result.interpreted, result.talk_is_close)
    kept = order_sets.text_of(each.order for each in formal)
    return Question(
        result.why, [*(f"{kept}\n{each}" for each in result.options), kept], result.error
    )


def _settle(view: View, free: FreeText, standing: Sheet) -> Interpretation:
    found = free.meanings
    if not found:
        return Talk(free.talk)
    candidates = [each for each in dict.fromkeys(found.candidates) if each]
    legal = [each for each in candidates if is_legal(view, standing, each)]
    if len(legal) == 1 and found.doubt is None:
        reading = Reading([Written(order, str(order)) for order in legal[0]], free.talk)
        return _orders(view, standing, reading, free.talk_is_close, interpreted=True)
    if candidates and not legal:
        return _refusal(view, standing, candidates[0])
    return Question(
        found.doubt or _WHICH, [order_sets.text_of(each) for each in legal[:MOST_OPTIONS]]
    )


def _orders(
    view: View, standing: Sheet, reading: Reading, is_close: bool = False, interpreted: bool = False
) -> Orders:
    """A bare `pass` takes the free revivals, as silence would."""
    named = {order_sets.slot_of(view.pack, order) for order in reading.orders}
    is_unnamed = Slot.REVIVE in view.slots and Slot.REVIVE not in {*named, *standing}
    if Pass() in reading.orders and is_unnamed and view.mine.tanks:
        reading.written.insert(0, Written(Revive((FREE,)), "pass"))
    return Orders(reading, [str(order) for order in reading.orders if interpreted], is_close)


def _refusal(view: View, standing: Sheet, orders: Sequence[Order]) -> Question:
    """Name the rule that forbids a meaning, and offer the same with the nearest legal order."""
    try:
        check(view, standing, orders)
    except Illegal as error:
        options = [
            order_sets.text_of(each) for each in _mended(view, standing, tuple(orders), error)
        ]
        return Question(error.detail, options[:MOST_OPTIONS], error)
    return Question(_WHICH, [order_sets.text_of(orders)])


def _mended(
    view: View, standing: Sheet, orders: Meaning, error: Illegal, depth: int = 2
) -> list[Meaning]:
    """The orders with each suggestion in place of the one at fault, or failing all, without it."""
    if error.order not in orders:
        return []
    at, found = orders.index(error.order), list[Meaning]()
    for instead in [*([order] for order in error.nearest), []]:
        mended = (*orders[:at], *instead, *orders[at + 1 :])
        try:
            check(view, standing, mended)
            found += [mended] * bool(mended and (instead or not found))
        except Illegal as another:
            is_elsewhere = another.order not in instead and depth > 0 and (instead or not found)
            found += _mended(view, standing, mended, another, depth - 1)[:1] if is_elsewhere else []
    return found
