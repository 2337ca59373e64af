"""Which turn to take in which case, for a seat whose rivals act before it, unseen."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from engine.bots.search.options import Option
from engine.orders.types import ANYONE, Clause, Fact, Sight, Spot

# An option, and when to take it. The last of a list has no clause.
Rule = tuple[Clause | None, Option]
_MOST_CASES, _FEWEST_WORLDS = 3, 3
# What a case must add to the chance to win. Less may be the luck of the sample.
_LEAST_GAIN = 0.002


def decision_list(
    chances: Mapping[Option, Sequence[float]], seen: Sequence[Counter[str]]
) -> list[Rule]:
    """Split off, one after another, the cases that gain most from an option of their own.

    For each world, `chances` has each option's chance to win, and `seen` the rivals' forces in
    each territory when this seat's turn comes.
    """

    def best(worlds: frozenset[int]) -> tuple[float, Option]:
        totals = ((sum([row[at] for at in worlds]), option) for option, row in chances.items())
        return max(totals, key=lambda each: each[0])

    rules: list[Rule] = []
    left = frozenset(range(len(seen)))
    while len(rules) < _MOST_CASES:
        splits = dict(_splits(seen, left))
        totals = {part: best(part)[0] + best(left - part)[0] for part in splits}
        part = max(totals, key=totals.__getitem__, default=None)
        if part is None or totals[part] - best(left)[0] < _LEAST_GAIN * len(seen):
            break
        rules.append((splits[part], best(part)[1]))
        left -= part
    return [*rules, (None, best(left)[1])]


def _splits(
    seen: Sequence[Counter[str]], worlds: frozenset[int]
) -> Iterator[tuple[frozenset[int], Clause]]:
    """Each clause that holds in some of the worlds but at most half, with those worlds."""
    for territory in sorted({name for at in worlds for name in seen[at]}):
        for least in sorted({seen[at][territory] for at in worlds})[1:]:
            part = frozenset(at for at in worlds if seen[at][territory] >= least)
            negated = 2 * len(part) > len(worlds)
            part = worlds - part if negated else part
            if len(part) >= _FEWEST_WORLDS:
                yield part, Clause(Fact(Sight.FORCES, ANYONE, Spot(territory), least), negated)
