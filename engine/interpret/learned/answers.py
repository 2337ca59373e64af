"""Orders as a flat set of answers, such as `ship: 4` and `ship_to: Carthag`."""

from collections.abc import Iterable, Sequence

from engine.decisions import order_sets, plan_sets, stages
from engine.decisions.before_battle import aimed_at, battles_for, fits
from engine.decisions.planning import battle_of
from engine.decisions.spending import revival_items
from engine.orders.types import (
    FREE,
    Ask,
    Buy,
    Fight,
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
from engine.state import Battle
from engine.view import View

Value = int | str
# By a field's name, and the card, leader or number of the order that it is about.
Answers = dict[tuple[str, Value], Value]
UNSAID, NO, YES, SHOW_FIRST = "unsaid", "no", "yes", "show first"
WEAPON, DEFENSE = "weapon", "defense"


def battles_apart(view: View) -> list[Battle]:
    """The battles that each have answers of their own."""
    if Slot.PLAN in view.slots:
        return stages.to_plan(view) if stages.is_all_plans(view) else [battle_of(view)]
    return [b for slot in (Slot.VOICE, Slot.ASK) for b in battles_for(view, slot)]


def forces_after(view: View, orders: Iterable[Order]) -> dict[str, int]:
    """This seat's forces by territory, once these shipments and moves are made."""
    held: dict[str, int] = {}
    for place, count in view.mine.forces.items():
        territory = view.board.territory_of[place]
        held[territory] = held.get(territory, 0) + count
    for order in orders:
        if isinstance(order, Ship):
            to = order.to.territory if order.to else view.board.sink
            held[to] = held.get(to, 0) + order.count
        elif isinstance(order, Move):
            there = held.get(order.origin.territory, 0)
            held[order.origin.territory] = there - (order.count or there)
            held[order.to.territory] = held.get(order.to.territory, 0) + (order.count or there)
    return {territory: count for territory, count in held.items() if count > 0}


def general_answers(view: View, orders: Sequence[Order]) -> Answers:
    """All but plans, and but the Voice and prescience for battles that are known."""
    found: Answers = {}
    for at, order in enumerate(orders):
        nth = sum(type(each) is type(order) for each in orders[:at])
        match order:
            case Keep():
                found["keep", ""] = order.leader
            case Storm():
                found["storm", ""] = order.sectors
            case Buy():
                found["buy", ""] = order.count
            case Revive():
                found |= _revival(view, revival_items(orders))
            case Ship():
                for name, ship in (("ship", order), ("else", order.otherwise)):
                    if ship:
                        found[name, ""] = ship.count
                        found[f"{name}_to", ""] = ship.to.territory if ship.to else view.board.sink
                found.setdefault(("else_to", ""), NO)
            case Move():
                there = forces_after(view, orders[:at]).get(order.origin.territory, 0)
                found["move", nth] = order.count or there
                found["move_from", nth] = order.origin.territory
                found["move_to", nth] = order.to.territory
            case Play() if order_sets.slot_of(view.pack, order) is not Slot.PLAN:
                found["play", order.card] = YES
                found |= {} if order.on is None else {("play_on", order.card): order.on}
            case Fight() if view.battles:
                fitting = (b.key for b in view.battles if fits(view, order.target, b))
                found["fight", nth] = next(fitting, NO)
            case Fight() if order.target.spot and not nth:
                found["fight_in", ""] = order.target.spot.territory
            case Pass(slot=None):
                empty = [Pass(slot) for slot in view.slots if slot is not Slot.REVIVE]
                found = general_answers(view, empty) | found
            case Pass(slot=Slot.BUY | Slot.REVIVE | Slot.SHIP as slot):
                found[slot.value, ""] = 0
            case Pass(slot=Slot.MOVE):
                found["move_from", 0] = NO
    return found if view.battles else found | _before_battle(view, orders, None)


def _revival(view: View, items: Sequence[int | str]) -> Answers:
    free = min(view.pack.rules.free_revivals, view.mine.tanks)
    forces = [free if item == FREE else item for item in items]
    found: Answers = {("revive_leader", item): YES for item in forces if isinstance(item, str)}
    return found | {("revive", ""): sum(item for item in forces if isinstance(item, int))}


def _before_battle(view: View, orders: Sequence[Order], battle: Battle | None) -> Answers:
    found: Answers = {}
    for slot, kind in ((Slot.VOICE, Voice), (Slot.ASK, Ask)):
        given = [order for order in orders if isinstance(order, Voice | Ask)]
        given = [order for order in given if isinstance(order, kind)]
        order = aimed_at(view, given, battle) if battle else next(iter(given), None)
        if isinstance(order, Voice):
            found["voice", ""] = f"{YES if order.use else NO} {order.kind}"
        elif order:
            found["ask", ""] = order.part.value
        elif slot in view.slots and (Pass(slot) in orders or Pass() in orders):
            found[slot.value, ""] = NO
    return found


def battle_answers(view: View, orders: Sequence[Order], battle: Battle) -> Answers:
    """Raises `Illegal` if the plans fit no battles."""
    plans = [order for order in orders if Slot.PLAN in order_sets.by_slot(view.pack, order)]
    if stages.is_all_plans(view):
        given = (each.orders for each in plan_sets.by_battle(view, plans) if each.battle is battle)
        plans = list(next(given, ()))
    found = _before_battle(view, orders, battle)
    for order in plans:
        if isinstance(order, ShowFirst):
            found["dial", ""] = SHOW_FIRST
        elif isinstance(order, Play):
            found["play", order.card] = YES
        elif isinstance(order, Plan):
            found["dial", ""], found["leader", ""] = order.dial, order.leader or NO
            cards = ((order.weapon, WEAPON), (order.defense, DEFENSE))
            found |= {("card", name): part for name, part in cards if name}
    return found
