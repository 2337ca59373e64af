"""At express pace, all plans are sealed in one wait, and then the battles are fought in order.

A plan is checked again when its battle comes. If none of those given is legal by then, its author
is asked for that battle alone, and the battles that depend on it wait.
"""

from collections.abc import Sequence
from dataclasses import replace

from engine.decisions import conditionals, plan_sets, stages
from engine.decisions.before_battle import aimed_at, fits
from engine.decisions.planning import MakePlan
from engine.events import Kind
from engine.orders.errors import Illegal
from engine.orders.types import Ask, Branch, Fight, If, Order, Slot, Voice
from engine.phases import battle as battles
from engine.phases import combat
from engine.state import Battle, SealedPlan
from engine.table import Sealed, Table
from engine.view import View


def find(table: Table) -> None:
    table.public.battles = battles.find_battles(table)


def prepare(table: Table, sealed: Sealed) -> None:
    """Put the battles in order, use the Voice and prescience, and ask for every plan."""
    public = table.public
    for faction, sheet in table.in_turn(sealed):
        ranked = iter(_ranked(table.view(faction), sheet.get(Slot.FIGHT, ())))
        public.battles = [next(ranked) if b.first == faction else b for b in public.battles]
    for battle in public.battles:
        for faction, slot in battle.undecided:  # rule 7.4
            orders = sealed.get(faction, {}).get(slot, ())
            view = table.view(faction)
            voice = aimed_at(view, [order for order in orders if isinstance(order, Voice)], battle)
            ask = aimed_at(view, [order for order in orders if isinstance(order, Ask)], battle)
            battles.use_ability(table, battle, faction, voice or ask)
        battle.undecided = []
    for faction in public.turn_order:
        if any(faction in battle.sides for battle in public.battles):
            table.ask(faction, [Slot.PLAN])


def _ranked(view: View, orders: Sequence[Order]) -> list[Battle]:
    """Those that are named first, and then strongholds (rule 7.3)."""
    targets = [order.target for order in orders if isinstance(order, Fight)]

    def rank(battle: Battle) -> tuple[int, bool]:
        named = (at for at, target in enumerate(targets) if fits(view, target, battle))
        return next(named, len(targets)), battle.territory not in view.board.strongholds

    return sorted((battle for battle in view.battles if battle.first == view.me), key=rank)


def resolve(table: Table, sealed: Sealed) -> None:
    public = table.public
    for faction, sheet in table.in_turn(sealed):
        for planned in plan_sets.by_battle(table.view(faction), sheet[Slot.PLAN]):
            table.secrets[faction].sealed_plans += plan_sets.alternatives(planned)
            planned.battle.planned.append(faction)
    waiting: list[Battle] = []
    for battle in public.battles[:]:
        if any({*battle.sides} & {*b.sides} or b.ground == battle.ground for b in waiting):
            waiting.append(battle)
        elif not all(table.forces_on(side, battle.ground) for side in battle.sides):
            _strike_off(table, battle)
        elif _has_both_plans(table, battle):
            combat.fight(table, battle)
            _strike_off(table, battle)
        else:
            waiting.append(battle)
    for holdings in table.holdings.values() if not waiting else ():
        holdings.fought_in.clear()


def _strike_off(table: Table, battle: Battle) -> None:
    table.public.battles.remove(battle)
    for side in battle.sides:
        _take_plans(table, battle, side)


def _take_plans(table: Table, battle: Battle, faction: str) -> list[SealedPlan]:
    secrets = table.secrets[faction]
    taken = [each for each in secrets.sealed_plans if each.battle == battle.key]
    secrets.sealed_plans = [each for each in secrets.sealed_plans if each.battle != battle.key]
    return taken


def _has_both_plans(table: Table, battle: Battle) -> bool:
    """Fix each side's plan, a seer's last. Whoever has none is asked."""
    if not battle.seer:
        battles.start(table, battle)
        first, second = (_fix_plan(table, battle, side) for side in battle.sides)
        return first and second
    opponent, was_begun = battle.opponent(battle.seer), battle.begun
    if not _fix_plan(table, battle, opponent):
        return False
    # With a seer, it has begun only once prescience has shown its part.
    battles.start(table, battle)
    plan = table.secrets[opponent].plan
    assert battle.asked and plan
    if not was_begun:
        seen = table.secrets[battle.seer].foreseen = plan.part(battle.asked)
        table.whisper(battle.seer, Kind.FORESAW, of=opponent, part=battle.asked.value, seen=seen)
    return _fix_plan(table, battle, battle.seer)


def _fix_plan(table: Table, battle: Battle, faction: str) -> bool:
    secrets, view = table.secrets[faction], stages.battle_view(table.view(faction), battle)
    is_fallback = False
    for sealed in _take_plans(table, battle, faction):
        choice = If((Branch(sealed.condition, ()),))
        if conditionals.chosen(choice, conditionals.seen(view, choice)) is None:
            continue
        if sealed.plan is None:
            break
        plan = plan_sets.plain(sealed.plan)
        plays = [p for p in sealed.plays if not is_fallback or p.card in secrets.market_cards]
        try:
            MakePlan().check(view, [plan, *plays], {})
        except Illegal as refusal:
            table.fail(faction, replace(sealed.plan, otherwise=None), refusal.reason)
            is_fallback = True
            continue
        secrets.plan, secrets.plan_cards = plan, plays
        break
    if secrets.plan is None:
        battle.planned.remove(faction)
        table.ask(faction, [Slot.PLAN])
    return secrets.plan is not None
