"""What is decided before the plans: the order of battles, the Voice, and prescience."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from engine.decisions.base import Choices, Decision, Sheet
from engine.messages import Message, Text, listed, sentences
from engine.orders.errors import Illegal
from engine.orders.grammar import PART_NAMES
from engine.orders.types import ANY_BATTLE, Ask, Fight, Order, Part, Slot, Spot, Target, Voice
from engine.state import Battle
from engine.traits import Use, kind_text
from engine.view import View

Aimed = TypeVar("Aimed", bound=Voice | Ask)


def battles_for(view: View, slot: Slot) -> list[Battle]:
    """The battles that this seat's answer in a slot is about."""
    if slot is Slot.FIGHT:
        return [battle for battle in view.battles if battle.first == view.me]
    battles = view.battles if view.setting.pace.parallel_battles else view.public.battles[:1]
    return [battle for battle in battles if (view.me, slot) in battle.undecided]


def fits(view: View, target: Target, battle: Battle) -> bool:
    spot = target.spot
    if target.opponent not in (None, battle.opponent(view.me)):
        return False
    if spot is None or spot.territory != battle.territory:
        return spot is None
    return spot.sector is None or spot.sector in [view.board.sector_of[p] for p in battle.ground]


def target_of(view: View, battle: Battle) -> Target:
    """How an order names one battle, with a sector only where the storm splits two apart."""
    target = Target(battle.opponent(view.me), Spot(battle.territory))
    if sum(fits(view, target, other) for other in view.battles) > 1:
        return Target(target.opponent, view.spot(battle.ground[0]))
    return target


def describe(view: View, battle: Battle) -> Text:
    opponent = battle.opponent(view.me)
    mine, theirs = (view.forces_on(side, battle.ground) for side in (view.me, opponent))
    return Message(
        "{place} (your {mine} against {theirs} {faction})",
        place=battle.territory,
        mine=mine,
        theirs=theirs,
        faction=view.setting.name(opponent),
    )


def aimed_at(view: View, orders: Sequence[Aimed], battle: Battle) -> Aimed | None:
    """The order that names this battle most closely."""
    closest = None
    for order in orders:
        if fits(view, order.target, battle):
            closest = max(closest, order, key=_closeness) if closest else order
    return closest


def _closeness(order: Voice | Ask) -> int:
    spot = order.target.spot
    return bool(order.target.opponent) + 2 * bool(spot) + 4 * bool(spot and spot.sector)


def _listing(view: View, slot: Slot) -> list[dict[str, object]]:
    return [
        {"opponent": target.opponent, "territory": str(target.spot)}
        for target in (target_of(view, battle) for battle in battles_for(view, slot))
    ]


def _check_targets(view: View, slot: Slot, orders: Sequence[Aimed], rule: str) -> list[Text]:
    battles = battles_for(view, slot)
    for index, order in enumerate(orders):
        if not any(fits(view, order.target, battle) for battle in battles):
            reason = Message("You have no such battle to decide on now")
        elif any(earlier.target == order.target for earlier in orders[:index]):
            reason = Message("You have one such order a battle; say which battle each is for")
        else:
            continue
        named = [replace(order, target=target_of(view, battle)) for battle in battles]
        raise Illegal(order, reason, rule, *named)
    left_out = [describe(view, b) for b in battles if aimed_at(view, orders, b) is None]
    return (
        [Message('You have given no "{word}" for {battles}.', word=slot, battles=listed(left_out))]
        if left_out
        else []
    )


def _which_battles(view: View, slot: Slot, example: Voice | Ask) -> Text:
    battles = battles_for(view, slot)
    if len(battles) == 1:
        return Message("This is for {battle}.", battle=describe(view, battles[0]))
    single = replace(example, target=target_of(view, battles[0]))
    where = listed(describe(view, battle) for battle in battles)
    return Message(
        'One line covers {battles}; or give a line for each, like "{line}".',
        battles=where,
        line=str(single),
    )


def weapons_of_kind(view: View, kind: str) -> int:
    cards = view.pack.battle_cards.values()
    return sum(card.copies for card in cards if card.use is Use.WEAPON and card.kind == kind)


class PickBattles(Decision):
    slot, rule = Slot.FIGHT, "7.3"
    title, nothing = Message("Battle order"), Message("fight them as listed")

    def question(self, view: View) -> Text:
        battles = listed((describe(view, each) for each in battles_for(view, self.slot)), "or")
        more = (
            Message("You can put the rest in order too.")
            if view.setting.pace.parallel_battles
            else ""
        )
        return sentences(
            Message("Choose which battle you fight first: {battles}.", battles=battles), more
        )

    def choices(self, view: View) -> Choices:
        return {"battles": _listing(view, self.slot)}

    def default(self, view: View) -> list[Order]:
        battles = battles_for(view, self.slot)
        first = max(battles, key=lambda battle: battle.territory in view.board.strongholds)
        return [Fight(target_of(view, first))]

    def example(self, view: View) -> list[Order]:
        return self.default(view)

    def ordered(self, view: View, orders: Sequence[Order]) -> list[Battle]:
        """The battles that are named, in that order, and then the rest."""
        rest, named = battles_for(view, self.slot), []
        for fight in (order for order in orders if isinstance(order, Fight)):
            fitting = [battle for battle in rest if fits(view, fight.target, battle)]
            if len(fitting) != 1:
                reason = (
                    Message("That fits several of your battles")
                    if fitting
                    else Message("That fits none of the battles that you have left to choose from")
                )
                nearest = [Fight(target_of(view, battle)) for battle in fitting or rest]
                raise Illegal(fight, reason, self.rule, *nearest)
            named.append(fitting[0])
            rest = [battle for battle in rest if battle is not fitting[0]]
        return named + rest

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        if not view.setting.pace.parallel_battles:
            self.only(orders)
        self.ordered(view, orders)
        return []


class UseVoice(Decision):
    slot, rule = Slot.VOICE, "7.5"
    title, nothing = Message("Voice"), Message("do not use the Voice")

    def question(self, view: View) -> Text:
        kinds = view.pack.weapon_kinds
        return Message(
            'The Voice forbids ("voice no") or demands ("voice use") one kind of weapon: '
            "{kinds}. {scope}",
            kinds=listed(map(kind_text, kinds), "or"),
            scope=_which_battles(view, self.slot, Voice(False, kinds[0])),
        )

    def choices(self, view: View) -> Choices:
        return {"kinds": view.pack.weapon_kinds, "battles": _listing(view, self.slot)}

    def default(self, view: View) -> list[Order]:
        """Forbid the commonest weapon. A default is announced, so it must not hint at the hand."""
        return [Voice(False, max(view.pack.weapon_kinds, key=partial(weapons_of_kind, view)))]

    def example(self, view: View) -> list[Order]:
        return self.default(view)

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        return _check_targets(
            view, self.slot, [o for o in orders if isinstance(o, Voice)], self.rule
        )


class UsePrescience(Decision):
    slot, rule = Slot.ASK, "7.5"
    title, nothing = Message("Prescience"), Message("ask nothing")

    def question(self, view: View) -> Text:
        return Message(
            "Name the part of your opponent's plan that you will see before you make yours: "
            "{parts}. {scope}",
            parts=listed((PART_NAMES[part] for part in Part), "or"),
            scope=_which_battles(view, self.slot, Ask(Part.WEAPON)),
        )

    def choices(self, view: View) -> Choices:
        return {"parts": list(Part), "battles": _listing(view, self.slot)}

    def default(self, view: View) -> list[Order]:
        return [Ask(Part.WEAPON, ANY_BATTLE)]

    def example(self, view: View) -> list[Order]:
        return self.default(view)

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        return _check_targets(view, self.slot, [o for o in orders if isinstance(o, Ask)], self.rule)
