"""At express pace, one faction's plans for all of its battles: which goes with which battle."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.decisions import stages
from engine.decisions.before_battle import fits, target_of
from engine.decisions.planning import CARD_WITHOUT_PLAN
from engine.messages import Message
from engine.orders.errors import Illegal
from engine.orders.types import (
    ANY_BATTLE,
    Branch,
    Clause,
    If,
    Order,
    Pass,
    Plan,
    Play,
    ShowFirst,
    Sight,
    Target,
)
from engine.state import Battle, SealedPlan
from engine.view import View

# A plan, an `if` of plans or a wish to be shown first, and then the cards below it.
Group = Sequence[Order]


class Planned(NamedTuple):
    battle: Battle
    orders: Group


def groups_of(orders: Sequence[Order]) -> list[list[Order]]:
    groups: list[list[Order]] = []
    for order in orders:
        if isinstance(order, Pass):
            raise Illegal(
                order,
                Message('You cannot pass here: a "{word}" order is needed', word="plan"),
                "7.6",
            )
        if not isinstance(order, Play):
            groups.append([order])
        elif groups:
            groups[-1].append(order)
        else:
            raise Illegal(order, CARD_WITHOUT_PLAN, "4.4")
    return groups


def shortest_target(view: View, battle: Battle) -> Target:
    """The least that names one of this seat's battles."""
    if not view.battles[1:]:
        return ANY_BATTLE
    whole = target_of(view, battle)
    by_place = Target(None, whole.spot)
    return by_place if sum(fits(view, by_place, each) for each in view.battles) == 1 else whole


def aimed(order: Order, target: Target) -> Order:
    """The order with every plan in it for that battle. A fallback is for the same as its plan."""
    if isinstance(order, If):
        branches = (
            Branch(b.condition, tuple(aimed(o, target) for o in b.orders)) for b in order.branches
        )
        return If(tuple(branches))
    return replace(order, target=target) if isinstance(order, Plan | ShowFirst) else order


def _names_a_battle(order: Order) -> bool:
    if isinstance(order, If):
        facts = (clause.fact.sight for branch in order.branches for clause in branch.condition)
        inner = (each for branch in order.branches for each in branch.orders)
        return Sight.BATTLE in facts or any(map(_names_a_battle, inner))
    return isinstance(order, Plan | ShowFirst) and order.target != ANY_BATTLE


def for_battle(view: View, battle: Battle, order: Order) -> list[Order]:
    """What is left of an order once it is known which battle it is for. It may be nothing."""

    def is_met(clause: Clause) -> bool:
        return fits(view, Target(clause.fact.name, clause.fact.spot), battle) != clause.negated

    if not isinstance(order, If):
        is_for_it = not isinstance(order, Plan | ShowFirst) or fits(view, order.target, battle)
        return [aimed(order, shortest_target(view, battle))] * is_for_it
    branches: list[Branch] = []
    for branch in order.branches:
        of_battles = [each for each in branch.condition if each.fact.sight is Sight.BATTLE]
        orders = tuple(kept for each in branch.orders for kept in for_battle(view, battle, each))
        if all(map(is_met, of_battles)) and len(orders) == len(branch.orders):
            branches.append(
                Branch(tuple(c for c in branch.condition if c not in of_battles), orders)
            )
            if not branches[-1].condition:
                break
    if branches and not branches[0].condition:
        return list(branches[0].orders)
    return [If(tuple(branches))] if branches else []


def by_battle(view: View, orders: Sequence[Order]) -> list[Planned]:
    """The orders for each battle that has any. Plans that name no battle go by the listed order."""
    battles, groups = stages.to_plan(view), groups_of(orders)
    found: dict[str, Group] = {}
    loose = [group for group in groups if not _names_a_battle(group[0])]
    for lead, *plays in (group for group in groups if _names_a_battle(group[0])):
        fitting = [(b, kept) for b in battles if (kept := for_battle(view, b, lead))]
        if not fitting:
            raise _which(view, lead, Message("You have no such battle to plan now"), battles)
        for battle, kept in fitting:
            if battle.key in found:
                reason = Message('That battle has a plan already; join two with "else"')
                raise Illegal(lead, reason, "7.6")
            found[battle.key] = [*kept, *plays]
    left = [battle for battle in battles if battle.key not in found]
    if len(loose) == 1 and isinstance(loose[0][0], ShowFirst) and left:
        loose *= len(left)
    if loose and len(loose) != len(left):
        reason = Message("Say which battle that plan is for")
        if len(loose) > len(left):
            reason = Message("You have no battle for that plan")
        raise _which(view, loose[-1][0], reason, left if len(loose) < len(left) else [])
    for battle, (lead, *plays) in zip(left, loose, strict=False):
        found[battle.key] = [*for_battle(view, battle, lead), *plays]
    return [Planned(battle, found[battle.key]) for battle in battles if battle.key in found]


def _which(view: View, order: Order, reason: Message, battles: Sequence[Battle]) -> Illegal:
    return Illegal(order, reason, "7.6", *(aimed(order, shortest_target(view, b)) for b in battles))


def merged(view: View, earlier: Sequence[Order], orders: Sequence[Order]) -> list[Order]:
    """New plans replace the earlier ones for their own battles only."""
    plans = {each.battle.key: each.orders for o in (earlier, orders) for each in by_battle(view, o)}
    return [order for battle in stages.to_plan(view) for order in plans.get(battle.key, ())]


def alternatives(planned: Planned) -> Iterator[SealedPlan]:
    """Every plan that the battle may get, in the order in which they are tried."""
    lead, *below = planned.orders
    for branch in lead.branches if isinstance(lead, If) else [Branch((), (lead,))]:
        plan = next((order for order in branch.orders if isinstance(order, Plan)), None)
        plays = tuple(order for order in (*branch.orders, *below) if isinstance(order, Play))
        yield SealedPlan(planned.battle.key, branch.condition, plan, plays)
        while plan and (plan := plan.otherwise):
            yield SealedPlan(planned.battle.key, branch.condition, plan, plays)


def plain(plan: Plan) -> Plan:
    return replace(plan, target=ANY_BATTLE, otherwise=None)
