"""The chance to win the game from the end of this round."""

from collections.abc import Iterable, Mapping
from math import exp
from operator import add
from typing import NamedTuple

from engine.effects import Effect
from engine.orders.types import Slot
from engine.state import Public
from engine.traits import Terrain, Trait
from engine.view import HandSizes, View

# The parts of a territory that are on one side of the storm.
Ground = tuple[str, ...]
# Three numbers for each faction in turn order: spice, strongholds, and the worth of all else.
Standing = tuple[float, ...]
# Every way that something may end, each with its chance.
Outcomes = list[tuple[float, Standing]]


class Weights(NamedTuple):
    """What each thing adds to the logarithm of a faction's odds of winning."""

    spice: float
    working_spice: float  # more, for each of the first few
    stronghold: float
    one_short: float  # of the strongholds that win
    garrison: float  # each of the first few forces in a stronghold
    force: float  # any other on the board
    reserve: float
    leader: float  # each point of a living leader's strength
    card: float
    selling_cards: float
    turn: float  # each place nearer the front of the next round
    searching: float  # being this bot


# By rounds left after this one. Rounded from a logistic regression on games between steady bots,
# and adjusted by one on this bot's games against them.
_WEIGHTS = {
    1: Weights(0.08, 0.1, 0.5, 0.28, 0.115, 0.04, 0.005, 0.05, 0.12, 0.1, 0.04, 0.9),
    2: Weights(0.05, 0.06, 0.25, 0.22, 0.19, 0.05, 0.012, 0.05, 0.12, 0.45, 0.06, 1.3),
    3: Weights(0.04, 0.06, 0.22, 0.08, 0.18, 0.05, 0.015, 0.045, 0.14, 0.55, 0.04, 1.7),
    4: Weights(0.035, 0.035, 0.15, 0.0, 0.17, 0.045, 0.012, 0.05, 0.14, 0.6, 0.02, 1.9),
}
_WORKING_SPICE, _GARRISON = 8, 3
# In the last round only the score counts, blurred because a forecast rounds off the bounties.
_POINT = 0.38


def added(one: Standing, other: Standing) -> Standing:
    return tuple(map(add, one, other))


def both(ones: Outcomes, others: Outcomes) -> Outcomes:
    """The outcomes of two things that do not depend on each other."""
    return [(p * q, added(one, other)) for p, one in ones for q, other in others]


class Valuation:
    def __init__(self, view: View) -> None:
        self.view, self.rules = view, view.pack.rules
        self.left = self.rules.rounds - view.public.round
        last = Weights(_POINT, 0, _POINT * self.rules.stronghold_score, *[0] * 9)
        self.weights = _WEIGHTS[min(self.left, max(_WEIGHTS))] if self.left else last
        self.can_win = view.public.round >= self.rules.first_victory_round
        self.at = {faction: 3 * index for index, faction in enumerate(view.public.turn_order)}
        self.nothing: Standing = (0.0,) * 3 * len(self.at)
        self._harvest = {
            faction: max(holdings.harvest, self.rules.spice_per_force)
            for faction, holdings in view.public.holdings.items()
        }
        for name in view.cards_with(Effect.RICH_HARVEST) if Slot.CARDS in view.slots else ():
            self._harvest[view.me] = view.pack.market_cards[name].amount
        self._stacks: dict[tuple[str, Ground, float], Standing] = {}

    def gain(self, faction: str, spice: float = 0, held: float = 0, other: float = 0) -> Standing:
        at = self.at[faction]
        return (*self.nothing[:at], spice, held, other, *self.nothing[at + 3 :])

    def ground(self, place: str) -> Ground:
        return self.view.board.ground(place, self.view.public.storm) or (place,)

    def by_ground(self, forces: Mapping[str, int]) -> dict[Ground, int]:
        counts: dict[Ground, int] = {}
        for place, count in forces.items():
            if count:
                ground = self.ground(place)
                counts[ground] = counts.get(ground, 0) + count
        return counts

    def in_storm(self, ground: Ground) -> bool:
        return self.view.board.sector_of[ground[0]] == self.view.public.storm

    def off_board(self, public: Public, hands: Mapping[str, HandSizes]) -> Standing:
        """All but the forces on the board."""
        view, weights = self.view, self.weights
        standing: list[float] = []
        for index, faction in enumerate(public.turn_order):
            holdings = public.holdings[faction]
            other = (
                weights.reserve * holdings.reserves
                - weights.leader * sum(view.pack.strength[name] for name in holdings.dead_leaders)
                + weights.card * hands[faction].market
                + weights.selling_cards * (faction == view.setting.card_seller)
                - weights.turn * ((index - 1) % len(public.turn_order))
                + weights.searching * (faction == view.me)
            )
            standing += holdings.spice, 0, other
        return tuple(standing)

    def stack(self, faction: str, ground: Ground, count: float) -> Standing:
        """What forces bring that end the round alone on a ground."""
        key = faction, ground, count
        if key not in self._stacks:
            self._stacks[key] = self._weigh(*key)
        return self._stacks[key]

    def _weigh(self, faction: str, ground: Ground, count: float) -> Standing:
        view, weights = self.view, self.weights
        terrain = view.board.terrain(ground[0])
        if terrain is Terrain.STRONGHOLD:
            few = min(count, _GARRISON)
            other = weights.garrison * few + weights.force * (count - few)
            return self.gain(faction, 0, count > 0, other)
        spice = sum(view.public.spice.get(place, 0) for place in ground)
        taken = 0 if self.in_storm(ground) else min(spice, self._harvest[faction] * count)
        later = min(spice - taken, self.rules.spice_per_force * count) if self.left else 0
        other = weights.force * count + weights.spice * later / 2
        if terrain is Terrain.SAND and not view.setting.has(faction, Trait.SURVIVES_STORM):
            steps = max(view.board.storm_steps(place, view.public.storm) for place in ground)
            swept = 1 - steps / (view.pack.longest_storm + 1) if steps else 0
            other *= 0.85 * (1 - max(0, swept))  # a worm may come too
        return self.gain(faction, taken, 0, other)

    def win_chance(self, outcomes: Iterable[tuple[float, Standing]]) -> float:
        return sum([chance * self._win_chance(standing) for chance, standing in outcomes])

    def _win_chance(self, standing: Standing) -> float:
        weights, least, enough = (
            self.weights,
            self.rules.minimum_spice,
            self.rules.strongholds_to_win,
        )
        me, mine, total = self.at[self.view.me], 0.0, 0.0
        for at in self.at.values():
            spice, held, worth = standing[at : at + 3]
            if held >= enough and self.can_win:
                return float(standing[me + 1] >= enough)
            spice = spice if spice > least else least
            worth += weights.spice * spice + weights.stronghold * held
            worth += weights.working_spice * (spice if spice < _WORKING_SPICE else _WORKING_SPICE)
            if held >= enough - 1:
                worth += weights.one_short
            odds = exp(worth if worth < 500 else 500)
            total += odds
            if at == me:
                mine = odds
        return mine / total
