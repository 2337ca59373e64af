"""The last moves and shipments."""

from cmath import rect
from math import tau
from typing import NamedTuple

from pbem.atlas.lettering import width_of
from pbem.atlas.room import Room
from pbem.atlas.svg import Point, line, ring, tag, text
from pbem.atlas.symbols import PAPER

_STEPS = 24
_HEAD = 17
_CLEAR = 19
_DROP = 74
_SIZE = 19


class Arrow(NamedTuple):
    """From one place to another; with no `origin`, shipped or deployed from reserves."""

    faction: str
    origin: str | None
    to: str
    count: int  # type: ignore[assignment]


def route(origin: Point | None, to: Point, room: Room) -> list[complex]:
    """Of a few curves, the one that crosses the fewest names and counters."""
    end = complex(*to)
    if origin is None or origin == to:
        # From overhead if that is clear, as a shipment comes.
        turns = sorted(range(-8, 8), key=abs)
        curves = [_curve(end + rect(_DROP, tau * (n / 16 - 0.25)), end, 0.15) for n in turns]
    else:
        start = complex(*origin)
        # Between close neighbours only a wide loop leaves any of the shaft showing.
        least = max(0.18, (110 - abs(end - start)) / abs(end - start))
        curves = [
            _curve(start, end, side * (least + n)) for n in (0, 0.17, 0.35) for side in (1, -1)
        ]
    return min(curves, key=lambda curve: _crossings(curve, room))


def _curve(start: complex, end: complex, bend: float) -> list[complex]:
    pull = (start + end) / 2 + (end - start) * 1j * bend
    along = [n / _STEPS for n in range(_STEPS + 1)]
    return [(1 - t) ** 2 * start + 2 * t * (1 - t) * pull + t * t * end for t in along]


def _crossings(curve: list[complex], room: Room) -> int:
    end = curve[-1]
    # A hidden head costs most: it says which way the forces went.
    return sum(
        3 if abs(each - end) < _CLEAR + _HEAD else 1
        for each in curve
        if abs(each - end) > _CLEAR and room.is_taken(_point(each))
    )


def shaft(curve: list[complex], colour: str, *, dashed: bool) -> str:
    tip = _short_of_end(curve, _CLEAR)[-1]
    body = _short_of_end(curve, _CLEAR + _HEAD)
    wing = (tip - body[-1]) * 0.58j
    head = ring([_point(each) for each in (tip, body[-1] + wing, body[-1] - wing)])
    path = line([_point(each) for each in body])
    dashes = "5 9" if dashed else "none"
    return (
        tag("path", d=path + head, fill="none", stroke=PAPER, stroke_width=8, stroke_opacity=0.85)
        + tag("path", d=path, fill="none", stroke=colour, stroke_width=4.5, stroke_dasharray=dashes)
        + tag("path", d=head, fill=colour)
    )


def tally(curve: list[complex], words: str, colour: str, room: Room, *, at_tail: bool) -> str:
    """How many moved, on the shaft where there is room; hollow, so that it is not a counter."""
    size = width, height = width_of(words, _SIZE) + 11, 22
    body = _short_of_end(curve, _CLEAR + _HEAD + 8)
    best = 0 if at_tail else len(body) // 2
    spots = [_point(body[n]) for n in sorted(range(len(body)), key=lambda n: abs(n - best))]
    near = next((spot for spot in spots if room.is_free(spot, size)), spots[0])
    claimed = room.claim(near, [size], 30)
    if claimed is None:
        return ""
    x, y = claimed[0]
    box = {"x": x - width / 2, "y": y - height / 2, "width": width, "height": height}
    plate = tag("rect", "", **box, rx=11, fill=PAPER, stroke=colour, stroke_width=2)
    return plate + text(words, x, y, _SIZE, fill=colour)


def _short_of_end(curve: list[complex], distance: float) -> list[complex]:
    end = curve[-1]
    last = max((n for n, each in enumerate(curve) if abs(each - end) > distance), default=0)
    far, near = abs(curve[last] - end), abs(curve[last + 1] - end)
    share = (far - distance) / (far - near) if far > distance else 0
    return [*curve[: last + 1], curve[last] + (curve[last + 1] - curve[last]) * share]


def _point(each: complex) -> Point:
    return round(each.real, 1), round(each.imag, 1)
