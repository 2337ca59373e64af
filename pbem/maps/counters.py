"""Draw force and spice counters in their place or, if they do not fit, on a tray beside it."""

from math import ceil
from typing import NamedTuple

from engine.view import View
from pbem.maps import symbols
from pbem.maps.badges import Badge
from pbem.maps.chart import Chart
from pbem.maps.room import Room, Size
from pbem.maps.svg import Piece, Point, around, line, tag
from pbem.maps.symbols import INK, PAPER, PITCH

_TRAY_PITCH = 36
_TRAY_EDGE = 4
_PIN = 20


class Counter(NamedTuple):
    """Spice has no `faction`."""

    faction: str | None
    amount: int
    centre: Point


class Tray(NamedTuple):
    pin: Point
    centre: Point
    size: Size


class Layout(NamedTuple):
    counters: dict[str, list[Counter]]
    trays: dict[str, Tray]


def lay_out(view: View, chart: Chart, factions: list[str], room: Room) -> Layout:
    contents: dict[str, list[tuple[str | None, int]]] = {
        place: [(None, amount)] for place, amount in view.public.spice.items() if amount
    }
    for faction in factions:
        for place, count in view.public.holdings[faction].forces.items():
            if count:
                contents.setdefault(place, []).append((faction, count))
    centres = {place: chart.seats[place][: len(each)] for place, each in sorted(contents.items())}
    crowded = [place for place, seats in centres.items() if len(seats) < len(contents[place])]
    for place, seats in centres.items():
        if place in crowded:
            room.take(seats[0], (_PIN, _PIN))
        else:
            for seat in seats:
                room.take(seat, (PITCH, PITCH))
    trays = {}
    for place in sorted(crowded, key=lambda place: -len(contents[place])):
        trays[place], centres[place] = _tray(centres[place][0], len(contents[place]), room)
    counters = {
        place: [Counter(*each, seat) for each, seat in zip(contents[place], seats, strict=True)]
        for place, seats in centres.items()
    }
    return Layout(counters, trays)


def _tray(pin: Point, count: int, room: Room) -> tuple[Tray, list[Point]]:
    columns_of: dict[Size, int] = {
        (
            _TRAY_PITCH * columns + _TRAY_EDGE,
            _TRAY_PITCH * ceil(count / columns) + _TRAY_EDGE,
        ): columns
        for columns in (ceil(count / 2), count, 2, 1)
    }
    sizes = list(columns_of)
    # With no room anywhere near, covering a name is better than leaving forces out.
    centre, size = room.claim(pin, sizes, 90) or room.claim(pin, sizes, 420) or (pin, sizes[0])
    columns = columns_of[size]
    top = centre[1] - _TRAY_PITCH * (ceil(count / columns) - 1) / 2
    seats = []
    for n in range(count):
        row, column = divmod(n, columns)
        in_row = min(columns, count - row * columns)
        seats.append(
            (centre[0] + _TRAY_PITCH * (column - (in_row - 1) / 2), top + _TRAY_PITCH * row)
        )
    return Tray(pin, centre, size), seats


def anchor(layout: Layout, chart: Chart, place: str, faction: str) -> Point:
    """A point in the place: a faction's counter if it stands there, or else a free seat."""
    seats, there = chart.seats[place], layout.counters.get(place, [])
    if place in layout.trays:
        return seats[0]
    own = [counter.centre for counter in there if counter.faction == faction]
    return own[0] if own else seats[min(len(there), len(seats) - 1)]


def tethers(layout: Layout) -> list[Piece]:
    pieces = []
    for pin, centre, _ in layout.trays.values():
        path = line([pin, centre])
        casing = tag("path", d=path, stroke=PAPER, stroke_width=6)
        core = tag("path", d=path, stroke=INK, stroke_width=3)
        pieces.append(Piece(casing + core, corners=around([pin, centre], 4)))
    return pieces


def tray_shape(tray: Tray, **paint: str | float) -> str:
    (x, y), (width, height) = tray.centre, tray.size
    return tag("rect", x=x - width / 2, y=y - height / 2, width=width, height=height, rx=9, **paint)


def counters(layout: Layout, badges: dict[str, Badge]) -> list[Piece]:
    pieces = []
    for tray in layout.trays.values():
        shape = tray_shape(tray._replace(centre=(0, 0)), fill=PAPER, stroke=INK, stroke_width=2.5)
        pieces += [Piece(symbols.PIN, tray.pin), Piece(shape, tray.centre)]
    for there in layout.counters.values():
        for faction, count, centre in there:
            words = str(count)
            face = symbols.counter(badges[faction], words) if faction else symbols.spice(words)
            pieces.append(Piece(face, centre))
    return pieces
