"""Which battles there are, and when each is fought. `combat` settles one."""

from itertools import combinations

from engine.decisions.before_battle import PickBattles, aimed_at, battles_for
from engine.decisions.planning import battle_of
from engine.events import Kind
from engine.orders.types import Ask, Plan, Play, Slot, Voice
from engine.phases import combat
from engine.state import Battle
from engine.table import Sealed, Table
from engine.traits import Trait

_ABILITIES = ((Trait.VOICE, Slot.VOICE), (Trait.PRESCIENCE, Slot.ASK))


def begin(table: Table) -> None:
    table.public.battles = find_battles(table)
    _offer_choice(table)
    ask(table)


def find_battles(table: Table) -> list[Battle]:
    """Every pair that can fight, the earliest side's first (rules 7.1, 7.2, 7.3)."""
    board, order, storm = table.board, table.public.turn_order, table.public.storm
    present: dict[tuple[str, ...], list[str]] = {}
    contested = set()
    for faction in order:
        for place in table.holdings[faction].forces:
            if place == board.sink or not (ground := board.ground(place, storm)):
                continue
            if ground not in present:
                present[ground] = [faction]
            elif faction not in present[ground]:
                present[ground].append(faction)
                contested.add(ground)
    battles = [
        Battle(board.territory_of[ground[0]], ground, *sides)
        for ground in sorted(contested)
        for sides in combinations(present[ground], 2)
    ]
    for battle in battles:
        battle.undecided = [  # rule 7.4
            (side, slot)
            for side in battle.sides
            for trait, slot in _ABILITIES
            if table.setting.has(side, trait)
        ]
    return sorted(battles, key=lambda battle: order.index(battle.first))


def _offer_choice(table: Table) -> None:
    """The earlier side picks the order of its battles, if it has several (rule 7.3)."""
    firsts = [battle.first for battle in table.public.battles]
    table.public.choosing = [key for key in table.public.turn_order if firsts.count(key) > 1]


def ask(table: Table) -> None:
    battles, choosing = table.public.battles, table.public.choosing
    if not battles:
        for holdings in table.holdings.values():
            holdings.fought_in.clear()
    elif table.setting.pace.parallel_battles:
        _ask_in_parallel(table)
    elif battles[0].first in choosing:
        table.ask(battles[0].first, [Slot.FIGHT])
    else:
        start(table, battles[0])
        for faction, slot in battles[0].undecided[:1]:
            table.ask(faction, [slot])
        if not battles[0].undecided:
            _ask_for_plans(table, battles[0])


def _ask_in_parallel(table: Table) -> None:
    """Open every request that can be open.

    A battle starts when both sides are free, and none that must come before it is left:
    its first side's earlier choice, or an earlier fight on the same ground (rules 7.1, 7.3).
    """
    public = table.public
    for faction in public.choosing:
        table.ask(faction, [Slot.FIGHT])
    ready = []
    for battle in public.battles:
        for faction, slot in battle.undecided:
            if slot not in public.requests.get(faction, ()):
                table.ask(faction, [slot])
        if not (battle.begun or battle.undecided or battle.first in public.choosing):
            ready.append(battle)
    for battle in public.battles:
        if battle.begun:
            _ask_for_plans(table, battle)
    if len(ready) > 1:
        # Those with the most still to fight go first, or they would make the phase long.
        left = [side for battle in public.battles for side in (*battle.sides, battle.seer)]
        ready.sort(key=lambda battle: -left.count(battle.first) - left.count(battle.second))
    for battle in ready:
        if not _must_wait(public.battles, battle):
            start(table, battle)
            _ask_for_plans(table, battle)


def _must_wait(battles: list[Battle], battle: Battle) -> bool:
    for earlier in battles:
        if earlier is battle:
            break
        if earlier.ground == battle.ground or (earlier.first == battle.first and not earlier.begun):
            return True
    return any(other.begun and _blocks(other, battle) for other in battles)


def _blocks(begun: Battle, battle: Battle) -> bool:
    """While a seer makes a late plan, the seer's next opponent can make the early one."""
    shared = set(begun.sides) & set(battle.sides)
    return bool(shared) and not (begun.planned and shared == {begun.seer} == {battle.seer})


def start(table: Table, battle: Battle) -> None:
    if not battle.begun:
        battle.begun = True
        sides = {side: table.forces_on(side, battle.ground) for side in battle.sides}
        table.announce(Kind.BATTLE_BEGAN, territory=battle.territory, sides=list(sides.items()))


def _ask_for_plans(table: Table, battle: Battle) -> None:
    """Whoever has used prescience plans after the opponent, and sees a part of that plan."""
    if not battle.planned:
        for side in battle.sides:
            if side != battle.seer:
                table.ask(side, [Slot.PLAN])
        return
    (opponent,), seer, part = battle.planned, battle.seer, battle.asked
    plan = table.secrets[opponent].plan
    assert seer and part and plan
    seen = table.secrets[seer].foreseen = plan.part(part)
    table.whisper(seer, Kind.FORESAW, of=opponent, part=part.value, seen=seen)
    table.ask(seer, [Slot.PLAN])


def resolve(table: Table, sealed: Sealed) -> None:
    public = table.public
    planning = {key: battle_of(table.view(key)) for key in sealed if Slot.PLAN in sealed[key]}
    for faction, sheet in table.in_turn(sealed):
        view = table.view(faction)
        for _, slot in _ABILITIES:
            for battle in battles_for(view, slot) if slot in sheet else ():
                battle.undecided.remove((faction, slot))
                uses = [order for order in sheet[slot] if isinstance(order, (Voice, Ask))]
                use_ability(table, battle, faction, aimed_at(view, uses, battle))
        if Slot.FIGHT in sheet:
            chosen = iter(PickBattles().ordered(view, sheet[Slot.FIGHT]))
            public.battles = [next(chosen) if b.first == faction else b for b in public.battles]
            public.choosing.remove(faction)
        if faction in planning:
            plan, *plays = sheet[Slot.PLAN]
            assert isinstance(plan, Plan)
            table.secrets[faction].plan = plan
            table.secrets[faction].plan_cards = [play for play in plays if isinstance(play, Play)]
            planning[faction].planned.append(faction)
    if fought := [battle for battle in public.battles if len(battle.planned) == 2]:
        for battle in fought:
            combat.fight(table, battle)
        public.battles = [
            battle
            for battle in public.battles
            if battle not in fought and all(table.forces_on(s, battle.ground) for s in battle.sides)
        ]
        if not table.setting.pace.parallel_battles:
            _offer_choice(table)
    ask(table)


def use_ability(table: Table, battle: Battle, faction: str, order: Voice | Ask | None) -> None:
    opponent = battle.opponent(faction)
    facts = {"faction": faction, "opponent": opponent, "territory": battle.territory}
    if isinstance(order, Voice):  # rule 7.5
        battle.voiced[opponent] = (order.use, order.kind)
        table.announce(Kind.VOICED, **facts, use=order.use, weapon=order.kind)
    elif isinstance(order, Ask):
        battle.seer, battle.asked = faction, order.part
        table.announce(Kind.ASKED, **facts, part=order.part.value)
