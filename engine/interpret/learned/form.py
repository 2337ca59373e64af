"""Ask for a decision's fields one by one, and make orders of the answers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from engine.decisions import order_sets, plan_sets, stages
from engine.decisions.base import Sheet
from engine.decisions.before_battle import battles_for, target_of
from engine.decisions.planning import free_leaders, held_as
from engine.decisions.shipping import most_deployed, most_shipped
from engine.decisions.spending import most_cards, revival_purse
from engine.effects import EFFECTS, Effect, PlayedOn, timing_of
from engine.interpret.learned.answers import (
    DEFENSE,
    NO,
    SHOW_FIRST,
    UNSAID,
    WEAPON,
    YES,
    Value,
    forces_after,
)
from engine.interpret.learned.fields import Field, Fields
from engine.interpret.learned.tokens import Token
from engine.interpret.marching.fallbacks import mentions_fallback, recounted
from engine.interpret.meanings import passes
from engine.orders.types import (
    ANY_BATTLE,
    FREE,
    Ask,
    Buy,
    Fight,
    Keep,
    Move,
    Order,
    Part,
    Pass,
    Plan,
    Play,
    Revive,
    Ship,
    ShowFirst,
    Slot,
    Spot,
    Storm,
    Target,
    Voice,
)
from engine.state import Battle, Phase
from engine.traits import Trait, Use
from engine.view import View

_MOST_RANKED = 4


class Incomplete(Exception):
    """The answers make no whole order."""


def _commands_named(view: View, use: str, token: Token) -> list[str]:
    """A weapon stands for its kind."""
    cards = view.pack.battle_cards
    return [f"{use} {cards[name].kind if name in cards else name}" for name in token.piece.names]


@dataclass
class Form:
    """`choose` answers a field. What it leaves unsaid keeps the value that stands."""

    fields: Fields
    standing: Sheet
    choose: Callable[[Field], Value]
    view: View = field(init=False)

    def __post_init__(self) -> None:
        self.view = self.fields.view

    def ask(self, asked: Field) -> Value:
        value = self.choose(asked)
        if value == UNSAID:
            return self.fields.earlier.get((asked.name, asked.about), UNSAID)
        return value

    def count(self, asked: Field) -> int:
        if not isinstance(value := self.ask(asked), int) or not value:
            raise Incomplete
        return value

    def general(self) -> list[Order]:
        """Every order that is not for one known battle."""
        view, orders = self.view, list[Order]()
        if Slot.STORM in view.slots:
            sectors = self.ask(self.fields.number("storm", "", view.pack.longest_storm))
            orders += [Storm(sectors)] if isinstance(sectors, int) else []
        if view.public.phase in (Phase.SETUP, Phase.GAIN_CARDS, Phase.REVIVAL):
            orders += self.spending()
        if stages.is_whole_turn(view):
            spent = order_sets.sort(view, orders, {})
            orders += self.marching(stages.marching_view(view, spent))
            orders += self.before_battle(ANY_BATTLE)
            place = self.ask(self.fields.place("fight_in", "", forces_after(view, orders)))
            orders += [Fight(Target(None, Spot(str(place))))] * (place not in (UNSAID, NO))
        elif view.public.phase is Phase.MOVEMENT:
            orders += self.marching(view)
        elif Slot.FIGHT in view.slots:
            orders += self.ranking()
        return orders

    def spending(self) -> Iterator[Order]:
        view, fields, prices = self.view, self.fields, self.view.pack.prices
        if Slot.KEEP in view.slots:
            offer = view.secrets.traitor_offer
            if (leader := self.ask(fields.leader("keep", offer, offer))) not in (UNSAID, NO):
                yield Keep(str(leader))
        if view.public.phase is Phase.SETUP:
            return
        spice = revival_purse(view)
        if Slot.BUY in order_sets.open_slots(view):
            bought = self.ask(fields.number("buy", "", most_cards(view)))
            if isinstance(bought, int):
                spice -= bought * prices.market_card
                yield Buy(bought) if bought else Pass(Slot.BUY)
        if Slot.REVIVE in view.slots:
            yield from self.revival(spice)

    def revival(self, spice: int) -> Iterator[Order]:
        view, fields, tanks = self.view, self.fields, self.view.mine.tanks
        for play in self.plays(Phase.REVIVAL):
            tanks -= play.on if isinstance(play.on, int) else 0
            yield play
        dead = view.mine.dead_leaders
        sorts = ["only"] * (len(dead) == 1)
        leaders = [
            n for n in dead if self.ask(fields.thing("revive_leader", n, [YES], sorts)) != NO
        ]
        spice -= sum(view.pack.strength[name] for name in leaders)
        free = min(view.pack.rules.free_revivals, max(0, tanks))
        most = min(tanks, free + max(0, spice) // view.pack.prices.revival)
        count = self.ask(fields.number("revive", "", most, free=free, tanks=tanks))
        forces: list[int | str] = [FREE if count == free else count] * (count not in (UNSAID, 0))
        if forces or leaders or count == 0:
            yield Revive((*forces, *leaders) or (0,))

    def plays(self, phase: Phase) -> Iterator[Play]:
        view, fields = self.view, self.fields
        for name in dict.fromkeys(view.secrets.market_cards):
            card = view.pack.market_cards[name]
            if timing_of(card).phase is not phase:
                continue
            if self.ask(fields.thing("play", name, [YES], ())) == NO:
                continue
            match EFFECTS[card.effect].target:
                case PlayedOn.NOTHING:
                    yield Play(name)
                    continue
                case PlayedOn.RIVAL:
                    asked = fields.number("play_on", name, 0, view.rivals)
                case PlayedOn.NUMBER:
                    asked = fields.number("play_on", name, card.amount)
                case PlayedOn.LEADER_OR_FORCES:
                    most = min(card.amount, view.mine.tanks)
                    asked = fields.number("play_on", name, most, view.mine.dead_leaders)
            if (on := self.ask(asked)) == UNSAID:
                raise Incomplete
            yield Play(name, on)

    def marching(self, paid: View) -> list[Order]:
        """`paid` is the position once cards and revivals are paid for."""
        cards, plays = self.view.pack.market_cards, list(self.plays(Phase.MOVEMENT))
        of = {e: [play for play in plays if cards[play.card].effect is e] for e in Effect}
        carried = of.pop(Effect.FREE_SHIPPING)
        extra, flights = of.pop(Effect.EXTRA_MOVE), of.pop(Effect.LONG_MOVE)
        ships = self.shipment(paid, sum(cards[play.card].amount for play in carried))
        steps = list(ships)
        for nth in range(1 + len(extra)):
            steps += self.move(nth, steps)
        others = (play for each in of.values() for play in each)
        return [*carried, *ships, *extra, *flights, *steps[len(ships) :], *others]

    def shipment(self, paid: View, free: int) -> list[Order]:
        view, fields = self.view, self.fields
        most = max(most_shipped(paid, free), most_deployed(paid, free))
        revived = paid.mine.reserves - view.mine.reserves
        asked = fields.number("ship", "", most, reserves=paid.mine.reserves, revived=revived)
        if not isinstance(count := self.ask(asked), int):
            return []
        if not count:
            return passes(view, Slot.SHIP)
        if not view.has(Trait.SHIPS):
            return [Ship(count, None)]
        stacks = forces_after(view, ())
        to = self.spot(self.ask(fields.place("ship_to", "", stacks)))
        if to.territory == view.board.sink and view.has(Trait.DEPLOYS):
            return [Ship(count, None)]
        if kept := self.second_choice_kept(count, to):
            return [Ship(count, to, kept)]
        was_first = [str(fields.earlier.get(("ship_to", "")))]
        asked = fields.place("else_to", "", stacks, first=[to.territory], was_first=was_first)
        if (second := self.ask(asked)) in (UNSAID, NO, to.territory):
            return [Ship(count, to)]
        instead = self.count(fields.number("else", "", most, shipped=count))
        return [Ship(count, to, Ship(instead, self.spot(second)))]

    def second_choice_kept(self, count: int, to: Spot) -> Ship | None:
        """The one that stands, if the first choice is the same and the text speaks of no other."""
        stood = next((o for o in self.standing.get(Slot.SHIP, ()) if isinstance(o, Ship)), None)
        if not (stood and stood.to == to and (second := stood.otherwise) and second.to):
            return None
        words = " ".join(token.piece.text for token in self.fields.tokens)
        is_named = any(second.to.territory in token.piece.names for token in self.fields.tokens)
        if is_named or mentions_fallback(words) or "if" in words.lower().split():
            return None
        return recounted(second, stood.count, count)

    def move(self, nth: int, before: Sequence[Order]) -> list[Order]:
        view, fields, stacks = self.view, self.fields, forces_after(self.view, before)
        last = next((each for each in before[::-1] if isinstance(each, Ship | Move)), None)
        arrived = [last.to.territory if last.to else view.board.sink] if last else []
        origin = self.ask(fields.place("move_from", nth, stacks, arrived=arrived))
        if origin in (UNSAID, NO):
            return passes(view, Slot.MOVE) if origin == NO and not nth else []
        start, board = str(origin), view.board
        near = (
            board.reach(p, view.public.storm, view.pack.rules.move_range)
            for p in board.places[start]
        )
        reached = {board.territory_of[place] for places in near for place in places}
        asked = fields.place("move_to", nth, stacks, arrived=arrived, origin=[start], near=reached)
        to = self.spot(self.ask(asked))
        shipped = (last.count or 0) if last else 0
        count = self.count(fields.number("move", nth, stacks.get(start, 0), shipped=shipped))
        return [Move(count, Spot(start), to)]

    def spot(self, territory: Value) -> Spot:
        """With the sector that the text gives it, or else the one that stands."""
        if territory in (UNSAID, NO):
            raise Incomplete
        sectors = self.view.board.territories[str(territory)].sectors
        given = [t.sector for t in self.fields.tokens if territory in t.piece.names][::-1]
        stood = (o.to for o in order_sets.flat(self.standing) if isinstance(o, Ship | Move))
        given += [to.sector for to in stood if to and to.territory == territory]
        return Spot(str(territory), next((n for n in given if n in sectors and sectors[1:]), None))

    def ranking(self) -> Iterator[Fight]:
        battles, taken = battles_for(self.view, Slot.FIGHT), list[Value]()
        most = _MOST_RANKED if self.view.setting.pace.parallel_battles else 1
        for nth in range(min(most, len(battles) - 1)):
            key = self.ask(self.fields.battle(nth, battles, taken))
            if key == UNSAID or key in taken:
                return
            taken.append(key)
            yield from (Fight(target_of(self.view, b)) for b in battles if b.key == key)

    def before_battle(self, target: Target) -> Iterator[Order]:
        view, fields = self.view, self.fields
        if Slot.VOICE in view.slots:
            commands = [f"{use} {kind}" for use in (NO, YES) for kind in view.pack.weapon_kinds]
            asked = fields.field("voice", "", [UNSAID, NO, *commands], {})
            for use in (NO, YES):
                fields.point(asked, f"{use} named", partial(_commands_named, view, use))
            use, _, kind = str(self.ask(asked)).partition(" ")
            if use != UNSAID:
                yield Voice(use == YES, kind, target) if kind else Pass(Slot.VOICE)
        if Slot.ASK in view.slots:
            part = self.ask(fields.field("ask", "", [UNSAID, NO, *(p.value for p in Part)], {}))
            if part != UNSAID:
                yield Pass(Slot.ASK) if part == NO else Ask(Part(str(part)), target)

    def for_battle(self, battle: Battle) -> list[Order]:
        if Slot.PLAN not in self.view.slots:
            return list(self.before_battle(target_of(self.view, battle)))
        view, fields = self.view, self.fields
        is_one_of_several = stages.is_all_plans(view)
        target = plan_sets.shortest_target(view, battle) if is_one_of_several else ANY_BATTLE
        others = [SHOW_FIRST] * (is_one_of_several and stages.will_see(view, battle))
        dial = self.ask(fields.number("dial", "", view.forces_on(view.me, battle.ground), others))
        if not isinstance(dial, int):
            return [ShowFirst(target)] * (dial == SHOW_FIRST)
        free, heroes = free_leaders(view, view.me, battle.territory), held_as(view, Use.HERO)
        everyone = [*view.setting.factions[view.me].leaders, *heroes]
        leader = self.ask(fields.leader("leader", everyone, [*free, *heroes]))
        if leader in (UNSAID, NO) and free:
            raise Incomplete
        plan = Plan(dial, None if leader in (UNSAID, NO) else str(leader), target=target)
        return [self.with_cards(plan), *self.plays(Phase.BATTLE)]

    def with_cards(self, plan: Plan) -> Plan:
        """A worthless card takes whichever part is left."""
        view, parts = self.view, dict[Value, str]()
        uses = {Use.WEAPON: [WEAPON], Use.DEFENSE: [DEFENSE], Use.WORTHLESS: [WEAPON, DEFENSE]}
        for use, choices in uses.items():
            held = held_as(view, use)
            for name in held:
                sorts = [use.value, *[f"only {use.value}"] * (len(held) == 1)]
                if (part := self.ask(self.fields.thing("card", name, choices, sorts))) == NO:
                    continue
                if not (empty := [each for each in (part, *choices) if each not in parts]):
                    raise Incomplete
                parts[empty[0]] = name
        return replace(plan, weapon=parts.get(WEAPON), defense=parts.get(DEFENSE))
