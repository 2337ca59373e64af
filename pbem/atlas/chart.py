"""The part of the map that is the same for every position on one board."""

from dataclasses import dataclass
from typing import NamedTuple

from pbem.atlas.room import Room
from pbem.atlas.svg import Point


class Sector(NamedTuple):
    """Path data for its `area` and for the `tab` that bears its number."""

    area: str
    tab: str
    number: Point
    flanks: tuple[Point, Point]


@dataclass(frozen=True, slots=True)
class Chart:
    """`ground` is markup that goes under the position, and `names` over its storm and arrows.

    `outlines` is each place's path data, and `notes` are lines for the legend.
    """

    height: float
    ground: str
    names: str
    outlines: dict[str, str]
    seats: dict[str, list[Point]]
    sectors: dict[int, Sector]
    room: Room
    notes: list[str]
