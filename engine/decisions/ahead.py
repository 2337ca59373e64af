"""Orders given before their decision comes, and standing orders.

They are no part of the game's state. When a request opens they are checked against its View
like any other order, so one that is used looks like one that was sent just then.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from engine.decisions import DECISIONS, conditionals, order_sets, plan_sets, stages
from engine.decisions.base import Sheet
from engine.decisions.before_battle import fits
from engine.decisions.planning import battle_of
from engine.effects import timing_of
from engine.messages import Message, Text
from engine.orders.errors import Fault, Illegal, OrderError
from engine.orders.reader import Reading, Written
from engine.orders.types import Ahead, If, Move, Order, Pass, Plan, Ship, ShowFirst, Slot, When
from engine.state import Phase
from engine.traits import Trait
from engine.view import View

_PHASES = list(Phase)
_PHASE_OF = {
    Slot.KEEP: Phase.GAIN_CARDS,
    Slot.STORM: Phase.STORM,
    Slot.BUY: Phase.GAIN_CARDS,
    Slot.REVIVE: Phase.REVIVAL,
    Slot.SHIP: Phase.MOVEMENT,
    Slot.MOVE: Phase.MOVEMENT,
    Slot.CARDS: Phase.MOVEMENT,
}
_NEEDS = {
    Slot.VOICE: (Trait.VOICE, Message("Your faction does not have the Voice")),
    Slot.ASK: (Trait.PRESCIENCE, Message("Your faction does not have prescience")),
}


@dataclass(frozen=True)
class Intent:
    """Orders for one slot in one round, or with no `round`, whenever it is asked."""

    slot: Slot
    round: int | None
    orders: tuple[Order, ...]

    @property
    def text(self) -> str:
        return order_sets.text_of(self.orders)

    def __str__(self) -> str:
        return f"always {self.text}" if self.round is None else f"round {self.round}: {self.text}"


@dataclass
class Answer:
    """What intents make of a request. Unless it is `whole`, the player must still be asked."""

    sheet: Sheet = field(default_factory=dict)
    whole: bool = False
    spent: list[Intent] = field(default_factory=list)
    failures: list[Text] = field(default_factory=list)


def phase_of(view: View, slot: Slot, orders: Sequence[Order]) -> Phase:
    cards = [view.pack.market_cards[play.card] for play in order_sets.plays_in(orders)]
    revives = slot is Slot.CARDS and any(timing_of(c).phase is Phase.REVIVAL for c in cards)
    phase = Phase.REVIVAL if revives else _PHASE_OF.get(slot, Phase.BATTLE)
    if view.setting.pace.express and slot not in (Slot.STORM, Slot.PLAN):
        return Phase.GAIN_CARDS
    return Phase.GAIN_CARDS if phase is Phase.REVIVAL and view.setting.pace.merged_waits else phase


def is_past(view: View, intent: Intent) -> bool:
    """Whether the decision that it was for can no longer come."""
    public = view.public
    if intent.round is None or intent.round != public.round:
        return intent.round is not None and intent.round < public.round
    phase = phase_of(view, intent.slot, intent.orders)
    if phase is public.phase and phase is not Phase.BATTLE:
        return not view.slots and view.me not in public.yet_to_act
    return _PHASES.index(phase) < _PHASES.index(public.phase)


def split(view: View, reading: Reading) -> tuple[Reading, list[Intent]]:
    """A text's orders for the open request, and those for later. Raises `OrderError`."""
    now, later = Reading(talk=reading.talk), _IntentBuilder(view)
    for order, line in reading.written:
        try:
            if isinstance(order, Ahead):
                always = order.when is When.ALWAYS
                for each in order.orders:
                    later.add(each, None if always else view.public.round + 1)
            elif _is_for_now(view, order):
                now.written.append(Written(order, line))
            else:
                later.add(order, view.public.round)
        except Illegal as error:
            raise OrderError(Fault.ILLEGAL, line, error.detail) from None
    return now, later.intents()


def _is_for_now(view: View, order: Order) -> bool:
    if order == Pass(Slot.CARDS) and Slot.CARDS in view.slots:
        return True  # it names no card whose phase could be told
    parts = order_sets.by_slot(view.pack, order)
    open_now = [
        slot in order_sets.open_slots(view) and phase_of(view, slot, orders) is view.public.phase
        for slot, orders in parts.items()
        if slot is not Slot.KEEP
    ]
    if any(open_now) and not all(open_now):
        raise Illegal(
            order, Message('Give one "if" for what is asked now, and another for later'), None
        )
    return all(open_now)


class _IntentBuilder:
    def __init__(self, view: View) -> None:
        self.view = view
        self.groups: list[tuple[Slot, int | None, list[Order]]] = []

    def add(self, order: Order, round: int | None) -> None:
        view, parts = self.view, order_sets.by_slot(self.view.pack, order)
        if not parts:
            raise Illegal(order, Message('Say which decision to pass, like "pass move"'), None)
        for slot, orders in parts.items():
            due = round
            if round == view.public.round and is_past(view, Intent(slot, round, tuple(orders))):
                due = view.public.round + 1
            _check_possible(view, slot, order, due)
            key = slot, due, phase_of(view, slot, orders)
            same = [g for g in self.groups if (g[0], g[1], phase_of(view, g[0], g[2])) == key]
            # Each plan is for a battle of its own, and so is each case of an "if".
            if same and not (slot is Slot.PLAN and isinstance(order, Plan | If | ShowFirst)):
                same[-1][2].extend(orders)
            else:
                self.groups.append((slot, due, list(orders)))

    def intents(self) -> list[Intent]:
        return [Intent(slot, due, tuple(orders)) for slot, due, orders in self.groups]


def _check_possible(view: View, slot: Slot, order: Order, round: int | None) -> None:
    """Refuse now what could never fit. The rest is checked when its decision comes."""
    if slot is Slot.KEEP:
        raise Illegal(order, Message("A traitor is kept once, when you are asked for it"), "1.2")
    if round and round > view.pack.rules.rounds:
        raise Illegal(order, Message("That decision does not come again in this game"), None)
    if slot in _NEEDS and not view.has(_NEEDS[slot][0]):
        raise Illegal(order, _NEEDS[slot][1], "7.5")
    if isinstance(order, Pass) and DECISIONS[slot].nothing is None:
        raise Illegal(
            order, Message('A "{word}" order cannot be passed', word=slot), DECISIONS[slot].rule
        )
    if isinstance(order, Ship) and order.count:
        way, other = (Trait.SHIPS, "deploy") if order.to else (Trait.DEPLOYS, "ship")
        if not view.has(way):
            raise Illegal(
                order, Message('Your faction brings forces in with "{word}"', word=other), "6.4"
            )
    total = view.setting.factions[view.me].forces
    if isinstance(order, Ship | Move) and (order.count or 0) > total:
        raise Illegal(order, Message("Your faction has {total} forces in all", total=total), None)
    own = {None, *view.setting.factions[view.me].leaders, *view.pack.battle_cards}
    if isinstance(order, Plan) and order.leader not in own:
        raise Illegal(
            order, Message("{leader} is not one of your leaders", leader=order.leader), "7.7"
        )


def answer(view: View, intents: Sequence[Intent]) -> Answer:
    """Fill the open request's slots from intents. An illegal one is listed in `failures`."""
    if stages.is_all_plans(view):
        return _all_plans(view, intents)
    result, sheet = Answer(), dict[Slot, Sequence[Order]]()
    for slot in (slot for slot in DECISIONS if slot in view.slots):
        due = [i for i in intents if i.slot is slot and i.round in (None, view.public.round)]
        for intent in sorted(due, key=lambda intent: intent.round is None):
            if phase_of(view, slot, intent.orders) is not view.public.phase:
                continue
            try:
                if not (orders := _applying(view, intent)):
                    continue
                named = order_sets.sort(view, orders, sheet)
                order_sets.check(view, {**sheet, **named})
                sheet |= named
            except Illegal as error:
                result.failures.append(_no_longer_fits(intent, error))
            result.spent += [intent] * (intent.round is not None)
            break
    result.sheet = sheet
    result.whole = bool(sheet) and not result.failures and is_whole(view, sheet)
    return result


def is_whole(view: View, sheet: Sheet) -> bool:
    """Whether a sheet leaves out nothing but what most answers do."""
    if stages.is_all_plans(view):
        return len(plan_sets.by_battle(view, sheet.get(Slot.PLAN, ()))) == len(stages.to_plan(view))
    optional = {Slot.CARDS, Slot.FIGHT} if stages.is_whole_turn(view) else {Slot.CARDS}
    return set(view.slots) - optional <= set(sheet)


def _no_longer_fits(intent: Intent, error: Illegal) -> Message:
    return Message(
        'Your order "{line}" no longer fits. {detail}', line=str(intent), detail=error.detail
    )


def _all_plans(view: View, intents: Sequence[Intent]) -> Answer:
    """Each battle takes the first plan that is for it, and that no earlier battle has taken."""
    result, plans = Answer(), list[Order]()
    due = [i for i in intents if i.slot is Slot.PLAN and i.round in (None, view.public.round)]
    for battle in stages.to_plan(view):
        for intent in sorted(due, key=lambda intent: intent.round is None):
            if not (orders := plan_sets.for_battle(view, battle, intent.orders[0])):
                continue
            try:
                given = plan_sets.merged(view, plans, [*orders, *intent.orders[1:]])
                order_sets.check(view, {Slot.PLAN: given})
                plans = given
            except Illegal as error:
                result.failures.append(_no_longer_fits(intent, error))
            if intent.round is not None:
                result.spent.append(intent)
                due.remove(intent)
            break
    result.sheet = {Slot.PLAN: plans} if plans else {}
    result.whole = not result.failures and is_whole(view, result.sheet)
    return result


def _applying(view: View, intent: Intent) -> Sequence[Order]:
    """An `if` none of whose cases holds leaves the decision to the next intent, or the player."""

    def applies(order: Order) -> bool:
        if isinstance(order, Plan) and Slot.PLAN in view.slots:
            return fits(view, order.target, battle_of(view))
        if not isinstance(order, If) or order_sets.settles_later(view):
            return True
        return conditionals.chosen(order, conditionals.seen(view, order)) is not None

    # The cards below a plan go with that plan.
    if intent.slot is Slot.PLAN and not applies(intent.orders[0]):
        return ()
    return [order for order in intent.orders if applies(order)]
