"""Evaluate an `if` order, using only what its author can see."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from engine.decisions.base import Sheet
from engine.decisions.before_battle import fits
from engine.decisions.planning import battle_of
from engine.decisions.shipping import places_of
from engine.messages import Message
from engine.orders.errors import Illegal
from engine.orders.grammar import PART_NAMES
from engine.orders.types import ANYONE, NONE, Fact, If, Order, Pass, Sight, Slot, Target
from engine.view import View

MOST_FACTS = 6
Truth = Callable[[Fact], bool]


def seen(view: View, choice: If) -> Truth:
    """Raises `Illegal` for a fact that this seat cannot know."""

    def holds(fact: Fact) -> bool:
        places = places_of(view, choice, fact.spot) if fact.spot else ()
        match fact.sight:
            case Sight.FORCES:
                factions = view.rivals if fact.name == ANYONE else [fact.name]
                there = (view.forces_on(f, places) for f in view.public.turn_order if f in factions)
                return sum(there) >= fact.least
            case Sight.SPICE:
                return sum(view.public.spice.get(place, 0) for place in places) >= fact.least
            case Sight.STORM:
                return view.public.storm in (
                    [view.board.sector_of[p] for p in places] or [fact.least]
                )
            case Sight.PURSE:
                return view.mine.spice >= fact.least
            case Sight.CARD:
                return fact.name in view.secrets.battle_cards + view.secrets.market_cards
            case Sight.BATTLE:
                battles = [battle_of(view)] if Slot.PLAN in view.slots else view.battles
                return any(fits(view, Target(fact.name, fact.spot), battle) for battle in battles)
        return _foreseen(view, choice, fact)

    return holds


def _foreseen(view: View, choice: If, fact: Fact) -> bool:
    shown = [b.asked for b in view.battles if b.seer == view.me and b.planned]
    if fact.sight.value not in shown:
        raise Illegal(
            choice,
            Message("Prescience has not shown you their {part}", part=PART_NAMES[fact.sight]),
            "7.5",
        )
    value = view.secrets.foreseen
    if isinstance(value, int):
        return value >= fact.least
    card = view.pack.battle_cards.get(value or "")
    # A worthless card threatens and stops nothing, so it counts as none.
    harmless = value is None or (card and not card.kind and fact.sight is not Sight.LEADER)
    return fact.name in (value, card and card.kind) or (fact.name == NONE and bool(harmless))


def chosen(choice: If, truth: Truth) -> Sequence[Order] | None:
    """The first branch whose condition holds; None if none does."""
    for branch in choice.branches:
        if all(truth(clause.fact) != clause.negated for clause in branch.condition):
            return branch.orders
    return None


def settle(sheet: Sheet, truth_for: Callable[[If], Truth]) -> Sheet:
    """The sheet with each `if` replaced by the orders that it comes to."""
    settled = {}
    for slot, orders in sheet.items():
        plain: list[Order] = []
        for order in orders:
            plain += (chosen(order, truth_for(order)) or ()) if isinstance(order, If) else [order]
        plain = [order for order in plain if not isinstance(order, Pass)]
        settled[slot] = plain or [Pass(slot)]
    return settled


def choices_in(sheet: Sheet) -> list[If]:
    choices = []
    for orders in sheet.values():
        for order in orders:
            if type(order) is If:
                choices.append(order)
    return choices


def outcomes(view: View, sheet: Sheet) -> Iterator[Sheet]:
    """Every sheet that this one could settle into, whatever the earlier players do."""
    choices, known = choices_in(sheet), {}
    for choice in choices:
        for clause in (clause for branch in choice.branches for clause in branch.condition):
            known[clause.fact] = seen(view, choice)(clause.fact)
    unsure = [fact for fact in known if _may_change(view, fact)]
    if len(unsure) > MOST_FACTS:
        raise Illegal(
            choices[-1],
            Message("A turn can depend on at most {most} things", most=MOST_FACTS),
            None,
        )
    for guess in product((True, False), repeat=len(unsure)):
        truth = known | dict(zip(unsure, guess, strict=True))
        yield _assuming(sheet, truth)


def _may_change(view: View, fact: Fact) -> bool:
    """By post, only where rivals stand can change before this seat's turn."""
    if view.setting.pace.express and fact.sight is not Sight.FORCES:
        return fact.sight in (Sight.PURSE, Sight.BATTLE) or fact.name in view.pack.market_cards
    return fact.sight is Sight.FORCES


def cards_hoped_for(view: View, sheet: Sheet) -> list[str]:
    """The market cards that conditions ask about, and that are not in hand."""
    clauses = (c for choice in choices_in(sheet) for b in choice.branches for c in b.condition)
    named = dict.fromkeys(c.fact.name or "" for c in clauses if c.fact.sight is Sight.CARD)
    return [n for n in named if n in view.pack.market_cards and n not in view.secrets.market_cards]


def _assuming(sheet: Sheet, truth: dict[Fact, bool]) -> Sheet:
    return settle(sheet, lambda _: truth.__getitem__)
