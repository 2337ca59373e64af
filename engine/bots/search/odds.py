"""Who is likely to win a battle that has not been planned yet, and at what cost."""

from collections.abc import Sequence
from functools import cache
from itertools import permutations, product
from math import comb
from statistics import fmean
from typing import NamedTuple

from engine.effects import Effect
from engine.table import Table
from engine.traits import Trait, Use
from engine.view import View


class Victory(NamedTuple):
    """One side's chance to win. Then, if it does, its mean losses and each dead leader's worth."""

    chance: float
    forces: float
    own_leader: float
    their_leader: float


def betrayal_chance(view: View, holder: str, leader: str | None) -> float:
    """That `holder` has this leader as a traitor. Who may choose keeps the strongest rival."""
    if holder == view.me:
        return float(leader in view.secrets.traitors)
    factions, strength = view.setting.factions, view.pack.strength
    unseen = [
        n for each in factions.values() for n in each.leaders if n not in view.secrets.traitors
    ]
    if leader is None or leader not in unseen:
        return 0.0
    if view.setting.has(holder, Trait.SEVERAL_TRAITORS):
        return min(1.0, len(factions) / len(unseen))
    ranks = [-1 if name in factions[holder].leaders else strength[name] for name in unseen]
    weaker = sum(rank < strength[leader] for rank in ranks)
    equal, draw = ranks.count(strength[leader]), min(view.pack.rules.traitor_draw, len(unseen))
    return (comb(weaker + equal, draw) - comb(weaker, draw)) / comb(len(unseen), draw) / equal


def _kill_chance(table: Table, attacker: str, defender: str) -> float:
    cards, has = table.pack.battle_cards, table.setting.has
    weapons, stopped = (
        {cards[name].kind for name in table.secrets[side].battle_cards if cards[name].use is use}
        for side, use in ((attacker, Use.WEAPON), (defender, Use.DEFENSE))
    )
    if has(defender, Trait.VOICE):
        weapons.discard(next((k for k in table.pack.weapon_kinds if k not in stopped), None))
    if not weapons:
        return 0.0
    if weapons - {card.kind for card in cards.values() if card.use is Use.DEFENSE}:
        return 1.0
    knows = has(defender, Trait.VOICE) or has(defender, Trait.PRESCIENCE)
    return 1 - len(weapons & stopped) / len(weapons) / (1 if knows else len(stopped) or 1)


class Odds:
    """Rivals are taken to dial as the steady bot does. `deals` are samples of the hidden cards."""

    def __init__(self, view: View, deals: Sequence[Table]) -> None:
        self.view = view
        pairs = list(permutations(view.public.turn_order, 2))
        self._kills = {pair: fmean([_kill_chance(deal, *pair) for deal in deals]) for pair in pairs}
        self._leaders = {pair: self._likely_leaders(*pair) for pair in pairs}
        cards = view.pack.market_cards
        self._bonus = sum(cards[name].amount for name in view.cards_with(Effect.REINFORCE))
        self.victories = cache(self._victories)

    def _likely_leaders(self, side: str, opponent: str) -> tuple[int, float]:
        """The strength that a side will lead with, and the chance that it is betrayed."""
        view = self.view
        dead = view.public.holdings[side].dead_leaders
        living = [
            (strength, betrayal_chance(view, opponent, name))
            for name, strength in view.setting.factions[side].leaders.items()
            if name not in dead
        ]
        if not living:
            return 0, 0.0
        if side == view.me:
            return max(living, key=lambda each: each[0] - 12 * each[1])
        best, *others = sorted(living, key=lambda each: -each[0])
        return best[0], 0.75 * best[1] + 0.25 * (others or [best])[0][1]

    def _dials(self, side: str, opponent: str, forces: int, against: int) -> list[int]:
        needed = against + self._leaders[opponent, side][0] - self._leaders[side, opponent][0]
        return [max(0, min(needed + more, forces - 1)) for more in (0, 2)]

    def _victories(
        self, first: str, second: str, forces: tuple[int, int], my_dial: int
    ) -> tuple[Victory, Victory]:
        """For the side that wins ties, and for the other."""
        me = self.view.me
        dials = (
            [my_dial] if first == me else self._dials(first, second, *forces),
            [my_dial] if second == me else self._dials(second, first, *forces[::-1]),
        )
        (one, one_betrayed), (two, two_betrayed) = (
            self._leaders[first, second],
            self._leaders[second, first],
        )
        bonus = self._bonus * ((first == me) - (second == me))
        one_dies, two_dies = self._kills[second, first], self._kills[first, second]
        fair = (1 - one_betrayed) * (1 - two_betrayed) / (len(dials[0]) * len(dials[1]))
        # Each side's wins as (chance, forces lost, own leader lost, their leader lost).
        wins = [(two_betrayed * (1 - one_betrayed), 0, 0, two)]
        losses = [(one_betrayed * (1 - two_betrayed), 0, 0, one)]
        for (p, one_lost), (q, two_lost), dial, against in product(
            ((one_dies, one), (1 - one_dies, 0)), ((two_dies, two), (1 - two_dies, 0)), *dials
        ):
            if dial + one - one_lost + bonus >= against + two - two_lost:
                wins.append((fair * p * q, dial, one_lost, two_lost))
            else:
                losses.append((fair * p * q, against, two_lost, one_lost))
        # Two traitors ruin both sides. That is rare, and is shared out among the other ends.
        total = 1 - one_betrayed * two_betrayed or 1
        return _mean(wins, total), _mean(losses, total)


def _mean(cases: list[tuple[float, int, int, int]], total: float) -> Victory:
    chance = forces = own = theirs = 0.0
    for p, lost, own_lost, their_lost in cases:
        chance += p
        forces += p * lost
        own += p * own_lost
        theirs += p * their_lost
    if not chance:
        return Victory(0, 0, 0, 0)
    return Victory(chance / total, forces / chance, own / chance, theirs / chance)
