"""The coordinates of the chart of each player's points, round by round."""

from collections.abc import Sequence
from itertools import accumulate
from math import ceil
from typing import NamedTuple

from engine.messages import Text
from pbem.campaigns.standings import Standing
from pbem.store.models import Member

WIDTH, HEIGHT = 400, 250
LEFT, RIGHT, TOP, BOTTOM = 34, 388, 10, 212
MOST_NAMED = 4

Point = tuple[float, float]


class Line(NamedTuple):
    """`style` is "mine", "lead0" and so on for the leaders, or "field"."""

    name: Text
    style: str
    points: list[Point]


class Chart(NamedTuple):
    """Its lines are in the order of the standings."""

    lines: list[Line]
    rounds: list[tuple[float, int]]
    levels: list[tuple[float, int]]


def chart(rows: Sequence[Standing], reader: Member | None) -> Chart | None:
    if not rows or not (rounds := len(rows[0].by_round)):
        return None
    most = max(1, ceil(max(row.earned for row in rows) / 12))
    step: int = next(s * 10**p for p in range(9) for s in (1, 2, 5) if most <= 7 * s * 10**p)
    top = ceil(most / step) * step

    def x(number: int) -> float:
        return round(LEFT + (RIGHT - LEFT) * number / rounds, 1)

    def y(points: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * points / top, 1)

    lines = []
    for index, row in enumerate(rows):
        style = f"lead{index}" if index < MOST_NAMED else "field"
        totals = accumulate((each or 0 for each in row.by_round), initial=0)
        points = [(x(number), y(total / 12)) for number, total in enumerate(totals)]
        lines.append(Line(row.name, "mine" if row.member is reader else style, points))
    every = ceil(rounds / 13)
    return Chart(
        lines,
        [(x(number), number) for number in range(every, rounds + 1, every)],
        [(y(level), level) for level in range(0, top + 1, step)],
    )
