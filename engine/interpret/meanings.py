"""What a text could mean for one kind of decision, and whether a meaning is legal."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, product

from engine.budget import checkpoint
from engine.decisions import DECISIONS, order_sets
from engine.decisions.ahead import phase_of
from engine.decisions.base import Sheet
from engine.decisions.before_battle import fits
from engine.decisions.planning import battle_of
from engine.messages import Message, Text
from engine.orders.errors import Illegal
from engine.orders.types import Fight, Order, Pass, Plan, Slot
from engine.state import Battle, Phase
from engine.view import View

MOST_MEANINGS = 60
Meaning = tuple[Order, ...]


@dataclass
class Meanings:
    """Each of `candidates` is a whole reading, legal or not.

    With a `doubt`, the player must be asked even if only one is legal.
    """

    candidates: list[Meaning] = field(default_factory=lambda: [()])
    doubt: Text | None = None

    def add(self, choices: Iterable[Sequence[Order]]) -> None:
        """Extend every reading by each of the choices."""
        pairs = product(self.candidates, list(choices) or [()])
        self.candidates = [(*one, *other) for one, other in islice(pairs, MOST_MEANINGS)]

    def ask(self, why: Text) -> None:
        self.doubt = self.doubt or why

    def __bool__(self) -> bool:
        return self.doubt is not None or any(self.candidates)


def left_over(words: str) -> Message:
    return Message('I could not tell what "{text}" has to do with your orders.', text=words[:80])


def is_open(view: View, *slots: Slot) -> bool:
    return any(slot in order_sets.open_slots(view) for slot in slots)


def battles_in_order(view: View, orders: Sequence[Order]) -> list[Battle]:
    """This seat's battles, with those that the orders choose to fight first."""
    fights = [order for order in orders if isinstance(order, Fight)]
    named = [b for fight in fights for b in view.battles if fits(view, fight.target, b)]
    ordered = named + sorted(view.battles, key=lambda b: not b.begun or b.seer == view.me)
    if Slot.PLAN in view.slots:
        ordered.insert(0, battle_of(view))
    return [battle for at, battle in enumerate(ordered) if battle not in ordered[:at]]


def check(view: View, standing: Sheet, orders: Sequence[Order]) -> None:
    """Raise `Illegal`. An order for a decision to come is checked as if it were asked now."""
    checkpoint()
    if view.setting.pace.express:
        order_sets.check(view, {**standing, **order_sets.sort(view, orders, standing)})
        return
    now: list[Order] = []
    later: dict[tuple[Phase, int], list[Order]] = {}
    plans = 0
    for order in orders:
        slot = order_sets.slot_of(view.pack, order)
        plans += isinstance(order, Plan)
        number = max(0, plans - 1) if slot is Slot.PLAN else 0
        phase = phase_of(view, slot, [order]) if slot else view.public.phase
        if slot is None or (is_open(view, slot) and phase is view.public.phase and not number):
            now.append(order)
        elif slot is Slot.PLAN or phase is not Phase.BATTLE:
            later.setdefault((phase, number), []).append(order)
    order_sets.check(view, {**standing, **order_sets.sort(view, now, standing)})
    for (phase, number), group in later.items():
        if phase is not Phase.BATTLE:
            _check_as_if_asked(view, phase, group, view.public.battles)
        elif battles := battles_in_order(view, orders)[number:]:
            _check_as_if_asked(view, phase, group, [replace(battles[0], begun=True, seer=None)])
        else:
            raise Illegal(group[0], Message("You have no battle for that plan"), "7.1")


def _check_as_if_asked(
    view: View, phase: Phase, orders: list[Order], battles: list[Battle]
) -> None:
    slots = tuple({order_sets.slot_of(view.pack, order) or Slot.CARDS for order in orders})
    public = replace(view.public, phase=phase, requests={view.me: slots}, battles=battles)
    asked = replace(view, public=public)
    order_sets.check(asked, order_sets.sort(asked, orders, {}))


def is_legal(view: View, standing: Sheet, orders: Sequence[Order]) -> bool:
    try:
        check(view, standing, orders)
    except Illegal:
        return False
    return True


def passes(view: View, slot: Slot) -> list[Order]:
    """A pass in a slot, if there is such a thing now."""
    return [Pass(slot)] if is_open(view, slot) and DECISIONS[slot].nothing else []
