"""One faction's orders for one wait: sorted into slots, checked, amended and completed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from engine.decisions import DECISIONS, conditionals, decisions_for, plan_sets, stages
from engine.decisions.base import Sheet
from engine.decisions.express_plans import with_default_plans
from engine.effects import timing_of
from engine.messages import Message, Text, listed
from engine.orders.errors import Illegal, OrderError
from engine.orders.prefixes import with_rounds_named
from engine.orders.reader import Reading, read_orders
from engine.orders.types import (
    Ahead,
    Ask,
    Branch,
    Buy,
    Fight,
    If,
    Keep,
    Move,
    Order,
    Pass,
    Plan,
    Play,
    Revive,
    Ship,
    ShowFirst,
    Slot,
    Storm,
    Voice,
)
from engine.pack import Pack
from engine.state import Phase
from engine.view import View

_RANK = {slot: rank for rank, slot in enumerate(DECISIONS)}
_SLOT_OF_TYPE: dict[type, Slot] = {
    Keep: Slot.KEEP,
    Storm: Slot.STORM,
    Buy: Slot.BUY,
    Revive: Slot.REVIVE,
    Ship: Slot.SHIP,
    Move: Slot.MOVE,
    Fight: Slot.FIGHT,
    Voice: Slot.VOICE,
    Ask: Slot.ASK,
    Plan: Slot.PLAN,
    ShowFirst: Slot.PLAN,
}


@dataclass(frozen=True)
class Amendment:
    """The whole sheet after a text, the slots that the text filled, and notes for its author."""

    sheet: Sheet
    named: tuple[Slot, ...]
    notes: list[Text]


def slot_of(pack: Pack, order: Order) -> Slot | None:
    if type(order) is Pass:
        return order.slot
    if type(order) is Play:
        return timing_of(pack.market_cards[order.card]).slot
    return _SLOT_OF_TYPE.get(type(order))


def by_slot(pack: Pack, order: Order) -> dict[Slot, list[Order]]:
    """An `if` becomes one for each slot that it names, with a pass where a case names none."""
    if not isinstance(order, If):
        slot = slot_of(pack, order)
        return {slot: [order]} if slot else {}

    def within(branch: Branch, slot: Slot) -> Branch:
        orders = tuple(each for each in branch.orders if slot_of(pack, each) is slot)
        return Branch(branch.condition, orders or (Pass(slot),))

    named = (slot_of(pack, each) for branch in order.branches for each in branch.orders)
    return {
        slot: [If(tuple(within(branch, slot) for branch in order.branches))]
        for slot in dict.fromkeys(named)
        if slot
    }


def plays_in(orders: Iterable[Order]) -> Iterator[Play]:
    for order in orders:
        if isinstance(order, If):
            yield from plays_in(each for branch in order.branches for each in branch.orders)
        elif isinstance(order, Play):
            yield order


def settles_later(view: View) -> bool:
    """Whether an `if` is settled only when its turn comes, after the factions that act earlier."""
    pace, phase = view.setting.pace, view.public.phase
    return (pace.simultaneous and phase is Phase.MOVEMENT) or (
        pace.express and phase is not Phase.STORM
    )


def text_of(orders: Iterable[Order]) -> str:
    """Orders as text. An `if` or a prefix reaches to the end of its line, so a break follows."""
    text = "".join(
        f"{order}{chr(10) if isinstance(order, If | Ahead) else '; '}" for order in orders
    )
    return text.removesuffix("; ").removesuffix("\n")


def lines_of(orders: Iterable[Order]) -> list[str]:
    """Orders for a narrow screen: one a line, and each case of an `if` on a line of its own."""
    lines: list[str] = []
    for order in orders:
        first, *rest = order.branches if isinstance(order, If) else (order,)
        lines += [str(first), *(f"else {branch}" for branch in rest)]
    return lines


def flat(sheet: Sheet) -> list[Order]:
    return [order for slot in DECISIONS if slot in sheet for order in sheet[slot]]


def open_slots(view: View) -> tuple[Slot, ...]:
    """The slots asked, and others of the same phase, in which only doing nothing is legal."""
    if not view.slots or view.public.phase not in (Phase.GAIN_CARDS, Phase.REVIVAL, Phase.MOVEMENT):
        return view.slots
    if view.setting.pace.express:
        return *view.slots, Slot.BUY, Slot.REVIVE, *stages.MARCHING, Slot.CARDS, Slot.FIGHT
    if view.public.phase is Phase.MOVEMENT:
        return Slot.SHIP, Slot.MOVE, Slot.CARDS
    if view.setting.pace.merged_waits:
        return *view.slots, Slot.BUY, Slot.REVIVE, Slot.CARDS
    return (Slot.REVIVE, Slot.CARDS) if view.public.phase is Phase.REVIVAL else view.slots


def sort(view: View, orders: Sequence[Order], earlier: Sheet) -> dict[Slot, list[Order]]:
    """The slots that these orders fill. `pass` fills those that are empty in `earlier` too."""
    sheet: dict[Slot, list[Order]] = {}
    asked, passes = view.slots, None
    for order in orders:
        slot = _SLOT_OF_TYPE.get(type(order)) or slot_of(view.pack, order)
        if slot and (slot in asked or slot in open_slots(view)):
            if (sheet and type(order) is Ship) or type(order) is Play:
                _check_place(view, order, sheet)
            sheet.setdefault(slot, []).append(order)
        elif isinstance(order, If):
            _sort_choice(view, order, sheet)
        elif isinstance(order, Ahead):
            raise Illegal(
                order, Message("Only orders for what is asked now can be given here"), None
            )
        elif slot is None:
            passes = order
        else:
            raise Illegal(order, _not_now(view, order), None)
    if passes:
        empty = [slot for slot in asked if slot not in sheet and slot not in earlier]
        sheet |= {slot: [Pass(slot)] for slot in empty if DECISIONS[slot].nothing}
        if empty and not sheet and not earlier:
            raise _no_pass(passes, empty[0])
    if view.setting.pace.express and Slot.PLAN in sheet:
        sheet[Slot.PLAN] = plan_sets.merged(view, earlier.get(Slot.PLAN, ()), sheet[Slot.PLAN])
    return sheet


def _sort_choice(view: View, choice: If, sheet: dict[Slot, list[Order]]) -> None:
    parts = by_slot(view.pack, choice)
    if not parts or not set(parts) <= set(open_slots(view)):
        raise Illegal(choice, _not_now(view, choice), None)
    for branch in choice.branches if not stages.is_all_plans(view) else ():
        sort(view, [order for order in branch.orders if order != Pass()], {})
    if not settles_later(view):
        if conditionals.chosen(choice, conditionals.seen(view, choice)) is None:
            raise Illegal(choice, Message('No case of this "if" holds; add an "else"'), None)
        parts = {
            s: [*o] for s, o in conditionals.settle(parts, partial(conditionals.seen, view)).items()
        }
    for slot, orders in parts.items():
        sheet.setdefault(slot, []).extend(orders)


def _check_place(view: View, order: Order, before: Sheet) -> None:
    if isinstance(order, Ship) and Slot.MOVE in before:
        # Written after the move, a shipment is taken only if going first changes nothing.
        territory = order.to.territory if order.to else view.board.sink
        moves = [move for move in before[Slot.MOVE] if isinstance(move, Move)]
        if order.otherwise or any(m.otherwise or m.origin.territory == territory for m in moves):
            raise Illegal(order, Message("Shipping comes before the move: write it above"), "6.1")
    if isinstance(order, Play) and order.if_drawn and not stages.is_whole_turn(view):
        revives = timing_of(view.pack.market_cards[order.card]).phase is Phase.REVIVAL
        if not revives or Slot.BUY not in open_slots(view):
            raise Illegal(
                order, Message('"if drawn" is for a revival card bought in the same wait'), "4.4"
            )


def _not_now(view: View, order: Order) -> Text:
    asked = listed(
        (f'"{slot}"' for slot in view.slots if slot is not Slot.CARDS), empty=Message("nothing")
    )
    if isinstance(order, Play):
        goes_with = timing_of(view.pack.market_cards[order.card]).name
        return Message(
            "{card} is played with {occasion}, and now you are asked for {asked}",
            card=order.card,
            occasion=goes_with,
            asked=asked,
        )
    return Message("It is not the time for that order: now you are asked for {asked}", asked=asked)


def _no_pass(order: Order, slot: Slot) -> Illegal:
    return Illegal(
        order,
        Message('You cannot pass here: a "{word}" order is needed', word=slot),
        DECISIONS[slot].rule,
    )


def check(view: View, sheet: Sheet) -> list[Text]:
    """Raise `Illegal`, or return what the player should know about a legal sheet."""
    if not (conditionals.choices_in(sheet) and settles_later(view)) or stages.is_all_plans(view):
        return _check_plain(view, sheet)
    # Whether a territory is closed is for the turn itself to tell, so leave the rivals out.
    holdings = {key: replace(each, forces={}) for key, each in view.public.holdings.items()}
    alone = replace(view, public=replace(view.public, holdings=holdings | {view.me: view.mine}))
    if stages.is_whole_turn(view):
        hand = view.secrets.market_cards + conditionals.cards_hoped_for(view, sheet)
        alone = replace(alone, secrets=replace(view.secrets, market_cards=hand))
    for outcome in conditionals.outcomes(view, sheet):
        _check_plain(alone, outcome)
    return []


def _check_plain(view: View, sheet: Sheet) -> list[Text]:
    notes: list[Text] = []
    decisions = decisions_for(view)
    for slot in sorted(sheet, key=_RANK.__getitem__) if len(sheet) > 1 else sheet:
        if orders := sheet[slot]:
            for order in orders:
                if type(order) is Pass:
                    _check_pass(order, slot, orders)
                    break
            else:
                notes += decisions[slot].check(view, orders, sheet)
    return notes


def _check_pass(first: Pass, slot: Slot, orders: Sequence[Order]) -> None:
    if DECISIONS[slot].nothing is None:
        raise _no_pass(first, slot)
    if len(orders) > 1 and not all(isinstance(order, Pass) for order in orders):
        raise Illegal(first, Message('You both pass and give a "{word}" order', word=slot), None)


def complete(view: View, sheet: Sheet) -> Sheet:
    """Give each empty slot its default."""
    defaults: dict[Slot, Sequence[Order]] = {}
    for slot in view.slots:
        if slot not in sheet:
            defaults[slot] = decisions_for(view)[slot].default(view)
    if view.setting.pace.express and Slot.PLAN in sheet:
        return {Slot.PLAN: with_default_plans(view, sheet[Slot.PLAN])}
    return {**defaults, **sheet} if defaults else sheet


def example(view: View) -> list[Order]:
    """A legal answer to the whole request, built from this seat's own position."""
    decisions = decisions_for(view)
    return [order for slot in view.slots for order in decisions[slot].example(view)] or [Pass()]


def amend(view: View, earlier: Sheet, reading: Reading) -> Amendment:
    """Replace the earlier orders in the slots that a text names: all of them, or none.

    Raises `OrderError` with the line as it was typed, and only legal suggestions.
    """
    try:
        named = sort(view, reading.orders, earlier)
        sheet = {**earlier, **named}
        return Amendment(sheet, tuple(named), check(view, sheet))
    except Illegal as error:
        raise _explained(view, earlier, reading, error) from None


def read(view: View, text: str) -> Reading:
    """As `read_orders`, but an error always comes with something to send."""
    text = with_rounds_named(text, view.public.round)
    try:
        return read_orders(view.setting, text)
    except OrderError as error:
        legal = tuple(
            line for line in error.suggestions if _makes_legal(view, text, error.line, line)
        )
        fallback = tuple(map(str, example(view) if view.slots else ()))
        error.is_example = not error.suggestions
        # With none legal here, a candidate may still build on an earlier mail's order.
        error.suggestions = legal or error.suggestions or fallback
        raise


def _makes_legal(view: View, text: str, line: str, instead: str) -> bool:
    try:
        mended = text.replace(line, instead, 1) if line in text else instead
        amend(view, {}, read_orders(view.setting, mended))
    except OrderError:
        return False
    return True


def _contains(order: Order | None, part: Order) -> bool:
    if isinstance(order, If):
        inner = (each for branch in order.branches for each in branch.orders)
        return order == part or any(_contains(each, part) for each in inner)
    if isinstance(order, Plan) and isinstance(part, Plan):  # it may have been given its battle
        return plan_sets.plain(order) == plan_sets.plain(part) or _contains(order.otherwise, part)
    if isinstance(order, ShowFirst):
        return isinstance(part, ShowFirst)
    while order is not None and order is not part:
        order = order.otherwise if isinstance(order, Ship | Move) else None
    return order is part


def _explained(view: View, earlier: Sheet, reading: Reading, error: Illegal) -> OrderError:
    written = reading.written
    at = next((i for i, each in enumerate(written) if _contains(each.order, error.order)), None)
    if at is None:
        message = Message(
            "Your earlier order would no longer work, so send it anew too. {detail}",
            detail=error.detail,
        )
        return OrderError(error.fault, error.line, message, (), error.rule)
    if isinstance(written[at].order, If):
        whole = (str(written[at].order).replace(error.line, each, 1) for each in error.suggestions)
        return OrderError(error.fault, written[at].line, error.detail, whole, error.rule)
    slot, orders = slot_of(view.pack, error.order), reading.orders

    def works(instead: Order, context: Sequence[Order]) -> bool:
        try:
            named = sort(view, [*context, instead], earlier)
            # Later slots may have faults of their own, which are not this line's.
            kept: Sheet = {s: o for s, o in earlier.items() if s is not Slot.MOVE}
            check(view, {**kept, **named})
        except Illegal:
            return False
        return True

    before = [o for o in orders[:at] if isinstance(o, Play) or slot_of(view.pack, o) is not slot]
    legal = [order for order in error.nearest if works(order, before) or works(order, orders[:at])]
    if not legal and slot in view.slots:
        legal = [order for order in decisions_for(view)[slot].example(view) if works(order, before)]
    suggestions = legal[:6] or (example(view) if view.slots else [])
    return OrderError(
        error.fault, written[at].line, error.detail, map(str, suggestions), error.rule
    )
