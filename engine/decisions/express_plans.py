"""The decision of an express battle wait: a plan for each battle, and for each thing foreseen."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.decisions import conditionals, plan_sets, stages
from engine.decisions.base import Choices, Sheet
from engine.decisions.before_battle import describe
from engine.decisions.plan_sets import Planned
from engine.decisions.planning import (
    MakePlan,
    battle_facts,
    busy_leaders,
    free_leaders,
    leaders_text,
)
from engine.messages import Message, Text, sentences
from engine.orders.errors import Illegal
from engine.orders.grammar import PART_NAMES
from engine.orders.types import (
    Branch,
    Clause,
    Fact,
    If,
    Order,
    Part,
    Plan,
    Play,
    ShowFirst,
    Sight,
)
from engine.state import Battle
from engine.traits import Use
from engine.view import View

_MOST_CASES = 7
Planner = Callable[[View], Sequence[Order]]


class Case(NamedTuple):
    """A thing that prescience may show, and a sample of it. The last has no `condition`."""

    condition: tuple[Clause, ...]
    seen: int | str | None


def cases(view: View, battle: Battle) -> list[Case]:
    """All that prescience may show of a battle, as the cases of an `if`."""
    assert battle.asked
    sight, opponent = Sight(battle.asked), battle.opponent(view.me)
    samples: dict[Fact, int | str] = {}
    if battle.asked is Part.DIAL:
        most = view.forces_on(opponent, battle.ground)
        steps = range(most, 0, -(1 + (most - 1) // _MOST_CASES))
        samples = {Fact(sight, least=max(1, n + steps.step + 1)): n for n in steps}
    elif battle.asked is Part.LEADER:
        leaders = free_leaders(view, opponent, battle.territory)
        ranked = sorted(leaders, key=lambda name: -view.pack.strength[name])
        samples = {Fact(sight, name): name for name in ranked}
    else:
        cards, hand = view.pack.battle_cards, view.secrets.battle_cards
        for name in sorted(cards, key=lambda name: name not in hand):
            if cards[name].use is Use(battle.asked):
                samples[Fact(sight, cards[name].kind)] = name
        samples = dict(sorted(samples.items(), key=lambda each: str(each[0].name)))
    named = [Case((Clause(fact),), seen) for fact, seen in samples.items()][:_MOST_CASES]
    return [*named, Case((), 0 if battle.asked is Part.DIAL else None)]


def joined(branches: Sequence[Branch]) -> list[Order]:
    """One `if` of these cases, less those that end up the same as the `else`."""
    *named, last = branches
    is_ranged = any(c.fact.sight is Sight.DIAL for branch in named for c in branch.condition)
    kept = [
        branch
        for branch, below in zip(named, branches[1:], strict=True)
        if branch.orders != (below if is_ranged else last).orders
    ]
    return [If((*kept, last))] if kept else list(last.orders)


def plans_by(
    view: View, planner: Planner, battles: Sequence[Battle], taken: Sequence[Order] = ()
) -> list[Order]:
    """Plans for these battles from one who can plan a single battle.

    A later plan does without the leaders and cards of those before it, which may be lost by then.
    """
    orders: list[Order] = []
    before = plan_sets.by_battle(view, taken)
    for battle in battles:
        sparing = _sparing(view, battle, before)
        if stages.will_see(view, battle):
            branches = [
                Branch(
                    case.condition, tuple(planner(stages.seeing_view(sparing, battle, case.seen)))
                )
                for case in cases(view, battle)
            ]
            group = joined(branches)
        else:
            group = list(planner(stages.battle_view(sparing, battle)))
        before.append(Planned(battle, group))
        orders += (plan_sets.aimed(o, plan_sets.shortest_target(view, battle)) for o in group)
    return orders


def with_default_plans(view: View, orders: Sequence[Order]) -> list[Order]:
    """The orders, and the default for each battle that they leave out."""
    planned = [each.battle for each in plan_sets.by_battle(view, orders)]
    left = [battle for battle in stages.to_plan(view) if battle not in planned]
    return plan_sets.merged(view, orders, plans_by(view, MakePlan().default, left, orders))


def _sparing(view: View, battle: Battle, before: Sequence[Planned]) -> View:
    """The view without what other plans use, as far as the rules let a plan do without it."""
    mine, secrets = view.mine.copy(), view.secrets.copy()
    demanded = battle.voiced.get(view.me, (False, ""))
    for planned in before:
        plans = [each for each in plan_sets.alternatives(planned) if each.plan]
        for name in dict.fromkeys(n for each in plans for n in _names(each.plan, each.plays)):
            free = [
                n for n in free_leaders(view, view.me, battle.territory) if n not in mine.fought_in
            ]
            card = view.pack.battle_cards.get(name)
            if name in free and free[1:]:
                mine.fought_in[name] = ""
            elif name in secrets.market_cards:
                secrets.market_cards.remove(name)
            elif card and name in secrets.battle_cards and demanded != (True, card.kind):
                secrets.battle_cards.remove(name)
        if planned.battle.ground == battle.ground:
            lost = max((each.plan.dial for each in plans if each.plan), default=0)
            left = max(1, mine.forces_on(battle.ground) - lost)
            mine.forces = {p: n for p, n in mine.forces.items() if p not in battle.ground}
            mine.forces[battle.ground[0]] = left
    public = replace(view.public, holdings=view.public.holdings | {view.me: mine})
    return replace(view, public=public, secrets=secrets)


def _names(plan: Plan | None, plays: Sequence[Play]) -> list[str]:
    parts = (plan.leader, plan.weapon, plan.defense) if plan else ()
    return [*filter(None, parts), *(play.card for play in plays)]


class MakeAllPlans(MakePlan):
    def paragraphs(self, view: View, explained: bool = True) -> list[Text]:
        battles = stages.to_plan(view)
        mine = leaders_text(view, view.me, battles[0].territory)
        return [
            *(self._about(view, battle, battles[:n]) for n, battle in enumerate(battles)),
            sentences(
                Message("Your leaders: {mine}.", mine=mine),
                busy_leaders(view, battles[0].territory),
                self.explanation(view) if explained else "",
            ),
            *self._how_to_write(view, explained),
        ]

    def question(self, view: View) -> Text:
        return sentences(*self.paragraphs(view, explained=False))

    def _about(self, view: View, battle: Battle, earlier: Sequence[Battle]) -> Text:
        def theirs(each: Battle) -> Text:
            return leaders_text(view, each.opponent(view.me), each.territory)

        tie = Message("you win a tie") if battle.first == view.me else Message("they win a tie")
        is_told = str(theirs(battle)) in [str(theirs(each)) for each in earlier]
        return sentences(
            Message("Plan your battle in {battle}; {tie}.", battle=describe(view, battle), tie=tie),
            "" if is_told else Message("Their leaders: {theirs}.", theirs=theirs(battle)),
            *battle_facts(stages.battle_view(view, battle)),
        )

    def _how_to_write(self, view: View, explained: bool) -> list[Text]:
        battles, found = stages.to_plan(view), list[Text]()
        foreseen = {b.asked: b for b in reversed(battles) if stages.will_see(view, b) and b.asked}
        for part, battle in foreseen.items():
            seeing = Message(
                'Your plan may depend on their {part}. Or write "ask first" to see it before you '
                "plan, which costs everyone a wait.",
                part=PART_NAMES[part],
            )
            found.append(sentences(seeing, _sample_if(view, battle) if explained else ""))
        if battles[1:]:
            spoilt = Message(
                "If one costs you a leader or card that a later plan needs, you are asked again, "
                'unless that plan ends in "else plan ...".'
            )
            in_order = Message("They are fought in that order.")
            found.append(sentences(in_order, spoilt if explained else ""))
        return found

    def choices(self, view: View) -> Choices:
        return {
            "battles": [
                MakePlan().choices(stages.battle_view(view, battle))
                | {"foreseen": battle.asked if stages.will_see(view, battle) else None}
                for battle in stages.to_plan(view)
            ]
        }

    def default(self, view: View) -> list[Order]:
        return with_default_plans(view, [])

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        every = plan_sets.by_battle(view, orders)
        notes = [note for planned in every for note in _check_battle(view, planned)]
        planned = [each.battle for each in every]
        for battle in (each for each in stages.to_plan(view) if each not in planned):
            missing = Message(
                "You have given no plan for {battle}, so it gets the default.",
                battle=describe(view, battle),
            )
            notes.append(missing)
        return list(dict.fromkeys([*notes, *_at_risk(view, every)]))


def _sample_if(view: View, battle: Battle) -> Text:
    """A plan that depends on prescience, unless the example has one."""
    (usual,) = plans_by(view, MakePlan().default, [battle])
    condition = cases(view, battle)[0].condition
    if not (condition and isinstance(usual, Plan)):
        return ""
    other = replace(usual, dial=0 if usual.dial else 1)
    order = If((Branch(condition, (other,)), Branch((), (usual,))))
    return Message('One that depends on it looks like this: "{order}".', order=str(order))


def _check_battle(view: View, planned: Planned) -> list[Text]:
    battle, lead = planned.battle, planned.orders[0]
    alone, notes = stages.battle_view(view, battle), list[Text]()
    for branch in lead.branches if isinstance(lead, If) else [Branch((), (lead,))]:
        first, *rest = (*branch.orders, *planned.orders[1:])
        if isinstance(first, ShowFirst):
            if not stages.will_see(view, battle):
                raise Illegal(first, Message("Prescience has nothing to show you there"), "7.5")
            continue
        _check_condition(view, battle, lead, branch)
        notes += _check_plan(alone, first, rest)
        # A fallback is for another hand than this one, which the Voice may bind in another way.
        unbound = stages.battle_view(view, replace(battle, voiced={}))
        while isinstance(first, Plan) and first.otherwise:
            first = first.otherwise
            _check_plan(unbound, first, rest)
    return notes


def _check_condition(view: View, battle: Battle, lead: Order, branch: Branch) -> None:
    """Raise `Illegal` for a fact that this seat will not know when the battle comes."""
    if isinstance(lead, If):
        then = stages.seeing_view(view, battle, None) if battle.seer == view.me else view
        for clause in branch.condition:
            conditionals.seen(then, lead)(clause.fact)


def _check_plan(alone: View, plan: Order, plays: Sequence[Order]) -> list[Text]:
    if not isinstance(plan, Plan):
        raise Illegal(
            plan, Message('You cannot pass here: a "{word}" order is needed', word="plan"), "7.6"
        )
    try:
        return MakePlan().check(alone, [plan_sets.plain(plan), *plays], {})
    except Illegal as error:
        if not isinstance(error.order, Plan):
            raise
        same = (
            replace(each, target=plan.target, otherwise=plan.otherwise)
            for each in error.nearest
            if isinstance(each, Plan)
        )
        raise Illegal(plan, error.reason, error.rule, *same) from None


def _at_risk(view: View, every: Sequence[Planned]) -> list[Text]:
    """Warn of a plan with no fallback that needs what an earlier one may lose."""
    hand = [*view.secrets.battle_cards, *view.secrets.market_cards]
    used: list[str] = []
    notes: list[Text] = []
    for planned in every:
        plans = list(plan_sets.alternatives(planned))
        needed = _names(plans[-1].plan, plans[-1].plays)
        if shared := [name for name in needed if used.count(name) >= max(1, hand.count(name))]:
            risk = Message(
                "Your plan in {place} needs {names:and}, which an earlier battle may tie up or "
                "lose. Then you are asked again.",
                place=planned.battle.territory,
                names=shared,
            )
            notes.append(risk)
        used += {name for each in plans for name in _names(each.plan, each.plays)}
    return notes
