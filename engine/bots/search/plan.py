"""The search bot's battle plan: every sensible one, against samples of the opponent's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from random import Random

from engine.bots.search.forecast import Forecast
from engine.bots.search.odds import betrayal_chance
from engine.bots.search.sampling import imagine, imagine_plan
from engine.bots.search.valuation import Outcomes, added, both
from engine.decisions import DECISIONS
from engine.decisions.planning import battle_of
from engine.orders.types import Order, Part, Plan, Play, Slot
from engine.phases.combat import strikes
from engine.phases.market_cards import Boosts, apply_effect
from engine.view import View

_OTHER_ENDS = 16
Cards = tuple[Play, ...]


def search_plan(view: View, dice: Random, samples: int) -> list[Order]:
    return _Duel(view, dice, samples).best()


class _Duel:
    """One battle to plan. The rules of combat are followed without playing it on a table."""

    def __init__(self, view: View, dice: Random, samples: int) -> None:
        self.view, self.dice, self.battle = view, dice, battle_of(view)
        self.opponent = self.battle.opponent(view.me)
        self.deals = [imagine(view, dice) for _ in range(samples)]
        self.forecast = Forecast(view, self.deals[:16])
        self.sides = self.forecast.sides(view.public)
        self.elsewhere = self._elsewhere()
        self.replies = cache(self._replies)
        self.worth = cache(self._worth)
        self.boosts = cache(self._boosts)

    def _elsewhere(self) -> Outcomes:
        """How the round may end on the other grounds. Of many ways, a sample."""
        view = self.view
        ends = [(1.0, self.forecast.value.off_board(view.public, view.hands))]
        for ground, sides in self.sides.items():
            if ground != self.battle.ground:
                ends = both(ends, self.forecast.outcomes(ground, sides))
        if len(ends) <= _OTHER_ENDS:
            return ends
        drawn = self.dice.choices(ends, [chance for chance, _ in ends], k=_OTHER_ENDS)
        return [(1 / _OTHER_ENDS, standing) for _, standing in drawn]

    def best(self) -> list[Order]:
        most = self.view.forces_on(self.view.me, self.battle.ground)
        shown_dial = self.battle.seer == self.opponent and self.battle.asked is Part.DIAL
        scored = []
        for plan, cards in self._options():
            # One that sees the dial answers each dial differently.
            for dials in [[n] for n in range(most + 1)] if shown_dial else [range(most + 1)]:
                scores = self._scores(replace(plan, dial=dials[0]), cards, dials)
                scored += [(score, dial, plan, cards) for dial, score in scores.items()]
        _, dial, plan, cards = max(scored, key=lambda each: each[0])
        return [replace(plan, dial=dial), *cards]

    def _options(self) -> Iterator[tuple[Plan, Cards]]:
        """Of arms that do the same, those that clear the hand of the most worthless cards."""
        choices, cards = DECISIONS[Slot.PLAN].choices(self.view), self.view.pack.battle_cards
        arms: dict[object, tuple[str | None, str | None]] = {}
        for pair in product(choices["weapons"], choices["defenses"]):
            if pair[0] != pair[1] or not pair[0]:
                arms.setdefault(tuple(name and cards[name].kind for name in pair), pair)
        plays = [Play(name) for name in sorted(choices["cards"])]
        hands = dict.fromkeys(c for n in range(len(plays) + 1) for c in combinations(plays, n))
        for leader, hand in product(choices["leaders"], hands):
            for weapon, defense in arms.values() if leader else [(None, None)]:
                yield Plan(0, leader, weapon, defense), hand

    def _replies(self, shown: int | str | None) -> Counter[tuple[Plan, Cards]]:
        """The opponent's plans, if prescience has shown it this. Cards of one kind count as one."""
        cards = self.view.pack.battle_cards
        alike: dict[object, str] = {(card.use, card.kind): name for name, card in cards.items()}
        same = {name: alike[card.use, card.kind] for name, card in cards.items() if card.kind}
        plans = (imagine_plan(deal, self.view, shown, self.dice) for deal in self.deals)
        return Counter(
            (Plan(p.dial, p.leader, same.get(p.weapon or ""), same.get(p.defense or "")), plays)
            for p, plays in plans
        )

    def _boosts(self, plays: Cards) -> Boosts:
        boosts = Boosts()
        for play in plays:
            apply_effect(self.deals[0], self.view.me, play, boosts)
        return boosts

    def _scores(self, plan: Plan, cards: Cards, dials: Sequence[int]) -> dict[int, float]:
        """The chance to win the game, for each dial."""
        view, battle, strength = self.view, self.battle, self.view.pack.strength
        betrayed = betrayal_chance(view, self.opponent, plan.leader)
        shown = plan.part(battle.asked) if battle.asked and battle.seer == self.opponent else None
        scores, losses = dict.fromkeys(dials, 0.0), dict.fromkeys(dials, betrayed)
        sure = 0.0  # from the ends with a traitor, in which the dial plays no part
        for (reply, plays), count in self.replies(shown).items():
            share = count / len(self.deals)
            if reply.leader in view.secrets.traitors:
                won = self.worth(True, 0, 0, strength[reply.leader], 0, 0)
                everyone = view.forces_on(self.opponent, battle.ground)
                ruined = self.worth(False, everyone, 0, 0, len(cards), 0)
                sure += share * (won + betrayed * (ruined - won))
                continue
            if betrayed:
                leader = strength[plan.leader or ""]
                sure += share * betrayed * self.worth(False, 0, leader, 0, len(cards), 0)
            needed, own, theirs, saves = self._clash(plan, cards, reply, plays)
            lost = self.worth(False, reply.dial, own, theirs, len(cards), saves)
            share *= 1 - betrayed
            for dial in dials:
                if dial < needed:
                    scores[dial] += share * lost
                    losses[dial] += share
                else:
                    scores[dial] += share * self.worth(True, dial, own, theirs, len(cards), saves)
        return {dial: self._thrifty(plan, scores[dial] + sure, losses[dial]) for dial in dials}

    def _clash(
        self, plan: Plan, cards: Cards, reply: Plan, plays: Cards
    ) -> tuple[int, int, int, int]:
        """The least dial that wins, each side's strength killed, and the forces that cards save."""
        table, first = self.deals[0], self.battle.first == self.view.me
        mine, theirs = self.boosts(cards), self.boosts(plays)
        if first and mine.overrules:
            theirs = Boosts()
        elif not first and theirs.overrules:
            mine = Boosts()
        wins_ties = mine.overrules or (first and not theirs.overrules)
        leader = table.pack.strength.get(plan.leader or "", 0)
        against = table.pack.strength.get(reply.leader or "", 0)
        own_dead = leader * strikes(table, reply.weapon, plan.defense)
        their_dead = against * strikes(table, plan.weapon, reply.defense)
        to_beat = reply.dial + against - their_dead + theirs.bonus + (not wins_ties)
        return to_beat - (leader - own_dead + mine.bonus), own_dead, their_dead, mine.saves

    def _thrifty(self, plan: Plan, chance: float, loss: float) -> float:
        """The chance to win, less what a plan takes from later battles: its leader and arms."""
        view, value = self.view, self.forecast.value
        later = min(2, sum(each.territory != self.battle.territory for each in view.battles))
        cards = view.pack.battle_cards
        arms = sum(bool(name and cards[name].kind) for name in (plan.weapon, plan.defense))
        spice = loss * arms * (0.8 * later + 0.5 * bool(value.left))
        spice += 0.15 * later * view.pack.strength.get(plan.leader or "", 0)
        return chance - chance * (1 - chance) * min(1, value.weights.spice * spice)

    def _worth(
        self, won: bool, dial: int, own_leader: int, their_leader: int, cards: int, saves: int
    ) -> float:
        """The chance to win the game, given the winner's dial and the strength killed."""
        forecast, me, ground = self.forecast, self.view.me, self.battle.ground
        value, forces = forecast.value, dict(self.sides[ground])
        if won:
            winner, spoils = me, forecast.spoils(me, self.opponent, own_leader, their_leader)
        else:
            winner = self.opponent
            spoils = forecast.spoils(winner, me, their_leader, own_leader)
        saved = min(saves, dial if won else forces[me])
        spent = value.gain(me, other=value.weights.reserve * saved - value.weights.card * cards)
        others = tuple(side for side in self.sides[ground] if side[0] not in self.battle.sides)
        here = forecast.outcomes(
            ground, forecast.joined(others, winner, max(0, forces[winner] - dial))
        )
        return value.win_chance(both(both([(1.0, added(spoils, spent))], here), self.elsewhere))
