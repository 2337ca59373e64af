"""Draw arrows for the latest moves and shipments."""

from cmath import rect
from collections.abc import Iterable
from math import inf, tau
from typing import NamedTuple

from engine.events import Event, Kind
from pbem.maps.lettering import width_of
from pbem.maps.room import Room
from pbem.maps.svg import Piece, Point, around, line, ring, tag, text
from pbem.maps.symbols import PAPER

_STEP = 11
_HEAD = 17
_CLEAR = 19
_DROP = 84
_SIZE = 19


class Arrow(NamedTuple):
    """From one place to another; with no `origin`, shipped or deployed from reserves."""

    faction: str
    origin: str | None
    to: str
    count: int  # type: ignore[assignment]


def route(origin: Point | None, to: Point, room: Room) -> list[complex]:
    """Pick, of a few curves, the one that crosses the fewest names and counters."""
    end = complex(*to)
    if origin is None or origin == to:
        # From overhead if that is clear, as a shipment comes.
        turns = sorted(range(-8, 8), key=abs)
        curves = (_curve(end + rect(_DROP, tau * (n / 16 - 0.25)), end, 0.15) for n in turns)
    else:
        start = complex(*origin)
        length = abs(end - start)
        # Between close neighbours only a wide loop leaves any of the shaft showing.
        bows = [max(0.16 * length, 110 - length) + more for more in (0, 30, 60, 90)]
        bows = [bow * min(1, 260 / bows[-1]) for bow in bows]
        curves = (_curve(start, end, side * bow / length) for bow in bows for side in (1, -1))
    best, fewest = [], inf
    for curve in curves:
        crossings = _crossings(curve, room)
        if crossings < fewest:
            best, fewest = curve, crossings
        if not crossings:
            break
    return best


def straight(start: Point, end: Point) -> list[complex]:
    return _curve(complex(*start), complex(*end), 0)


def _curve(start: complex, end: complex, bend: float) -> list[complex]:
    pull = (start + end) / 2 + (end - start) * 1j * bend
    steps = 4 + int((abs(pull - start) + abs(end - pull)) / _STEP)
    along = [n / steps for n in range(steps + 1)]
    return [(1 - t) ** 2 * start + 2 * t * (1 - t) * pull + t * t * end for t in along]


def _crossings(curve: list[complex], room: Room) -> int:
    start, end = curve[0], curve[-1]
    # A hidden head costs most: it says which way the forces went.
    return sum(
        8 if abs(each - end) < _CLEAR + _HEAD + 4 else 1
        for each in curve
        if room.is_taken((each.real, each.imag))
        and abs(each - end) > _CLEAR + 4
        and abs(each - start) > _CLEAR + 4
    )


def shaft(curve: list[complex], colour: str, *, dashed: bool) -> Piece:
    points = [_point(each) for each in _short_of_end(curve, _CLEAR + _HEAD)]
    path, dashes = line(points), "5 9" if dashed else "none"
    casing = tag("path", d=path, stroke=PAPER, stroke_width=8, stroke_opacity=0.85)
    core = tag("path", d=path, stroke=colour, stroke_width=4.5, stroke_dasharray=dashes)
    return Piece(tag("g", casing + core, fill="none"), corners=around(points, 5))


def head(curve: list[complex], colour: str) -> Piece:
    tip, base = _short_of_end(curve, _CLEAR - 1)[-1], _short_of_end(curve, _CLEAR + _HEAD)[-1]
    wing = (tip - base) * 0.58j
    points = [_point(each) for each in (tip, base + wing, base - wing)]
    markup = tag("path", d=ring(points), fill=colour, stroke=PAPER, stroke_width=1.5)
    return Piece(markup, corners=around(points, 2))


def tally(curve: list[complex], words: str, colour: str, room: Room, *, at_tail: bool) -> Piece:
    """Draw the number moved on the shaft, where there is room; hollow, unlike a counter."""
    size = width, height = width_of(words, _SIZE) + 11, 22
    body = _short_of_end(curve, _CLEAR + _HEAD + 8)
    best = 0 if at_tail else len(body) // 2
    spots = [_point(body[n]) for n in sorted(range(len(body)), key=lambda n: abs(n - best))]
    near = next((spot for spot in spots if room.is_free(spot, size)), spots[0])
    claimed = room.claim(near, [size], 30)
    if claimed is None:
        return Piece("")
    box = {"x": -width / 2, "y": -height / 2, "width": width, "height": height}
    plate = tag("rect", "", **box, rx=11, fill=PAPER, stroke=colour, stroke_width=2)
    return Piece(plate + text(words, 0, 0, _SIZE, fill=colour), claimed[0])


def _short_of_end(curve: list[complex], distance: float) -> list[complex]:
    end = curve[-1]
    last = max((n for n, each in enumerate(curve) if abs(each - end) > distance), default=0)
    far, near = abs(curve[last] - end), abs(curve[last + 1] - end)
    share = (far - distance) / (far - near) if far > distance else 0
    return [*curve[: last + 1], curve[last] + (curve[last + 1] - curve[last]) * share]


def _point(each: complex) -> Point:
    return round(each.real, 1), round(each.imag, 1)


def arrows_of(events: Iterable[Event]) -> list[Arrow]:
    """The arrows of the latest round in which anything moved."""
    found: list[Arrow] = []
    stale = False
    for kind, facts, _ in events:
        stale |= kind is Kind.ROUND_BEGAN
        if kind in (Kind.MOVED, Kind.SHIPPED, Kind.DEPLOYED):
            found, stale = [] if stale else found, False
            taken = facts["taken"] if kind is Kind.MOVED else {None: facts["count"]}
            found += [Arrow(facts["faction"], at, facts["to"], n) for at, n in taken.items()]
    return found
