"""Draw the tables and factions of each round. Players are numbers; there is no database here."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, product
from math import ceil, exp
from random import Random

from engine.state import MOST_PLAYERS

# Each player by faction. A bot's seat is not in it.
Table = dict[str, int]
Tables = list[Table]
# Something that should happen to a player as seldom as can be: a rival, a faction, a small table.
_Mark = tuple[int, int | str]
Pair = tuple[int, int]

_SMALL = " small table"
_MOST_SWAPS = 30_000
_HEAT = 0.35
# Two who are to be kept apart count as having met this often.
_APART = 20
# Multiplication in the field of four elements; whole numbers modulo 4 would repeat rivals.
_TIMES_IN_FOUR = ((0, 0, 0, 0), (0, 1, 2, 3), (0, 2, 3, 1), (0, 3, 1, 2))


def table_size(factions: Sequence[str]) -> int:
    return min(MOST_PLAYERS, len(factions))


def bots_for(table: Table, players: int, factions: Sequence[str]) -> int:
    """Two players alone play a duel. In a larger field, no table has fewer than three seats."""
    return max(0, min(3, players, table_size(factions)) - len(table))


def plan(
    players: Sequence[int],
    factions: Sequence[str],
    rounds: int,
    past: Sequence[Table] = (),
    earlier: Sequence[Tables] = (),
    dice: Random | None = None,
    apart: Collection[Pair] = (),
    effort: float = 1,
) -> list[Tables]:
    """The tables of the next `rounds` rounds, as few and as even as can be.

    Rounds are planned together: the best draw for one round can leave no good one for the
    next. An `earlier` plan for the same players is kept as it is. Each pair in `apart` has its
    lower number first. `effort` is the share of a whole search that this plan may take.
    """
    dice = dice or Random()
    planned = [player for table in earlier[0] for player in table.values()] if earlier else []
    if len(earlier) >= rounds and len(planned) == len(players):
        # Whoever has come takes the place of whoever has gone.
        gone, come = sorted({*planned} - {*players}), sorted({*players} - {*planned})
        heirs = dict(zip(gone, come, strict=True))
        start = [
            [{faction: heirs.get(who, who) for faction, who in table.items()} for table in tables]
            for tables in earlier[:rounds]
        ]
        if not heirs:
            return start
    else:
        order = dice.sample(list(players), len(players))
        start = [_lattice(order, factions, number) for number in range(rounds)]
    return _Search(start, past, factions, apart).improve(dice, round(_MOST_SWAPS * effort))


def clashes(tables: Sequence[Table], apart: Collection[Pair]) -> list[Pair]:
    """The pairs in `apart` who share a table."""
    met = (pair for table in tables for pair in combinations(sorted(table.values()), 2))
    return [pair for pair in met if pair in apart]


def separate(tables: Tables, apart: Collection[Pair]) -> None:
    """Swap seats for as long as one swap parts a pair. A large plan's search can miss a few."""
    while any(
        _swap_to_part(one, other, apart)
        for one in tables
        if clashes([one], apart)
        for other in tables
        if other is not one
    ):
        pass


def _swap_to_part(one: Table, other: Table, apart: Collection[Pair]) -> bool:
    before = len(clashes([one, other], apart))
    for here, there in sorted(product(one, other), key=lambda seats: seats[0] != seats[1]):
        if len(clashes([one | {here: other[there]}, other | {there: one[here]}], apart)) < before:
            one[here], other[there] = other[there], one[here]
            return True
    return False


def _lattice(players: Sequence[int], factions: Sequence[str], number: int) -> Tables:
    """Players stand in a grid, and each round's tables are its lines of one slope."""
    count = ceil(len(players) / table_size(factions))
    tables: Tables = [{} for _ in range(count)]
    for index, player in enumerate(players):
        column, row = divmod(index, count)
        line = row ^ _TIMES_IN_FOUR[number % 4][column] if count == 4 else row + number * column
        tables[line % count][factions[(column + number) % len(factions)]] = player
    return tables


class _Search:
    """Swaps seats, and keeps the plan with the fewest pairs of like marks."""

    def __init__(
        self,
        rounds: list[Tables],
        past: Sequence[Table],
        factions: Sequence[str],
        apart: Collection[Pair],
    ):
        self.rounds, self.factions, self.full = rounds, factions, table_size(factions)
        self.marks: Counter[_Mark] = Counter(dict.fromkeys(apart, _APART))
        self.cost = 0
        for table in past:
            self._count([table], 1)
        self.cost = 0
        for tables in rounds:
            self._count(tables, 1)

    def _marks_of(self, table: Table) -> Iterator[_Mark]:
        yield from combinations(sorted(table.values()), 2)
        for faction, player in table.items():
            yield player, faction
            if len(table) < self.full:
                yield player, _SMALL

    def _count(self, tables: Sequence[Table], step: int) -> None:
        marks = self.marks
        for table in tables:
            for mark in self._marks_of(table):
                before = marks.get(mark, 0)
                marks[mark] = before + step
                self.cost += before if step > 0 else 1 - before

    def _swap(self, one: Table, here: str, other: Table, there: str) -> None:
        """Within one table, `there` may be a faction that nobody has."""
        touched = [one] if one is other else [one, other]
        self._count(touched, -1)
        mover, rival = one.pop(here), other.pop(there, None)
        other[there] = mover
        if rival is not None:
            one[here] = rival
        self._count(touched, 1)

    def _copy(self) -> list[Tables]:
        return [[dict(table) for table in tables] for tables in self.rounds]

    def improve(self, dice: Random, most_swaps: int) -> list[Tables]:
        best, least = self._copy(), self.cost
        seats = sum(len(table) for tables in self.rounds for table in tables)
        swaps = min(most_swaps, 30 * seats**2)
        # A large plan has too few swaps a seat to recover from any that make it worse.
        heat = _HEAT if seats <= 200 else _HEAT / 100
        for done in range(swaps):
            if not least:
                break
            tables = dice.choice(self.rounds)
            one, other = dice.choice(tables), dice.choice(tables)
            here = dice.choice(list(one))
            # Half of the swaps keep both players' factions, and so spoil no rotation.
            keeps = one is not other and here in other and done % 2
            there = here if keeps else dice.choice(self.factions if one is other else list(other))
            before = self.cost
            self._swap(one, here, other, there)
            worse = self.cost - before
            if worse > 0 and dice.random() > exp(-worse / (heat * (1 - done / swaps))):
                self._swap(other, there, one, here)
            elif self.cost < least:
                best, least = self._copy(), self.cost
        return best
