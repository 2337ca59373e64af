"""How the round may end on one ground, given who stands there when the battles begin."""

from collections.abc import Sequence
from functools import cache, reduce

from engine.bots.search.odds import Odds, Victory
from engine.bots.search.valuation import Ground, Outcomes, Standing, Valuation, added, both
from engine.state import Public
from engine.table import Table
from engine.view import View

# Factions with their forces, in turn order.
Sides = tuple[tuple[str, int], ...]


class Forecast:
    def __init__(self, view: View, deals: Sequence[Table]) -> None:
        self.view = view
        self.value = Valuation(view)
        self._odds = Odds(view, deals)
        self.outcomes = cache(self._outcomes)

    def sides(self, public: Public) -> dict[Ground, Sides]:
        found: dict[Ground, Sides] = {}
        for faction in public.turn_order:
            for ground, count in self.value.by_ground(public.holdings[faction].forces).items():
                found[ground] = (*found.get(ground, ()), (faction, count))
        return found

    def joined(self, sides: Sides, faction: str, count: int) -> Sides:
        if not count:
            return sides
        return tuple(sorted((*sides, (faction, count)), key=lambda side: self.value.at[side[0]]))

    def spoils(self, winner: str, loser: str, own_leader: float, their_leader: float) -> Standing:
        """The bounty for the dead leaders, and the loss of them."""
        value, leader = self.value, self.value.weights.leader
        gained = value.gain(winner, own_leader + their_leader, 0, -leader * own_leader)
        return added(gained, value.gain(loser, other=-leader * their_leader))

    def _outcomes(self, ground: Ground, sides: Sides) -> Outcomes:
        value = self.value
        if len(sides) < 2 or ground[0] == self.view.board.sink or value.in_storm(ground):
            stacks = [value.stack(faction, ground, count) for faction, count in sides]
            standing = reduce(added, stacks, value.nothing)
            if len(sides) > 1:  # nobody holds a stronghold that is shared
                standing = tuple(0 if at % 3 == 1 else n for at, n in enumerate(standing))
            return [(1.0, standing)]
        (first, _), (second, _), *others = sides
        outcomes: Outcomes = []
        victories = self._victories(ground, sides)
        for (winner, count), loser, won in zip(sides, (second, first), victories, strict=False):
            if won.chance:
                spoils = self.spoils(winner, loser, won.own_leader, won.their_leader)
                if others:
                    then = self.outcomes(ground, ((winner, round(count - won.forces)), *others))
                else:
                    then = [(1.0, value.stack(winner, ground, count - won.forces))]
                outcomes += both([(won.chance, spoils)], then)
        return outcomes or [(1.0, value.nothing)]

    def _victories(self, ground: Ground, sides: Sides) -> tuple[Victory, Victory]:
        """Those of the first two sides, where this seat takes the dial that serves it best."""
        (first, one), (second, two), *_ = sides
        me, weights = self.view.me, self.value.weights
        if me not in (first, second):
            return self._odds.victories(first, second, (one, two), 0)
        mine, count = (0, one) if first == me else (1, two)

        def worth(dial: int) -> float:
            won = self._odds.victories(first, second, (one, two), dial)[mine]
            at = self.value.at[me]
            spice, held, other = self.value.stack(me, ground, count - dial)[at : at + 3]
            spice += won.own_leader + won.their_leader
            # What this seat wins, a rival does not.
            return won.chance * (1.5 * (weights.spice * spice + weights.stronghold * held) + other)

        # More than the opponent's forces and a leader is never needed.
        most = min(count - 1, one + two - count + 6)
        return self._odds.victories(first, second, (one, two), max(range(most + 1), key=worth))
