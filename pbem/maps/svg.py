"""Build SVG elements as strings. Every name and URL is escaped here."""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import groupby, pairwise
from math import ceil
from typing import NamedTuple

Point = tuple[float, float]


class Piece(NamedTuple):
    """A part of the drawing that a PNG rasterises by itself, and keeps for other positions.

    With a `centre`, its markup is drawn round the origin, and is the same wherever it stands.
    One that few positions share has `corners` that hold it, and is not kept for long.
    """

    markup: str
    centre: Point | None = None
    corners: tuple[Point, Point] | None = None


def tag(name: str, markup: str = "", /, **attributes: str | float) -> str:
    """`stroke_width=2` gives `stroke-width="2"`. `markup` is taken as it is."""
    written = "".join(
        [
            f' {key.replace("_", "-")}="{escape(value) if isinstance(value, str) else num(value)}"'
            for key, value in attributes.items()
        ]
    )
    return f"<{name}{written}>{markup}</{name}>" if markup else f"<{name}{written}/>"


def num(value: float) -> str:
    return f"{round(value, 2):g}"


def text(words: str, x: float, y: float, size: float, **attributes: str | float) -> str:
    """One line, with the middle of its capitals at `y`."""
    return tag("text", escape(words), x=x, y=y + 0.35 * size, font_size=size, **attributes)


def title(words: str) -> str:
    return tag("title", escape(words))


def at(point: Point, markup: str, scale: float = 1) -> str:
    scaled = f" scale({num(scale)})" if scale != 1 else ""
    return tag("g", markup, transform=f"translate({pair(point)}){scaled}")


def joined(pieces: Iterable[Piece]) -> str:
    return "".join([at(centre, markup) if centre else markup for markup, centre, _ in pieces])


def around(points: Sequence[Point], margin: float) -> tuple[Point, Point]:
    """The top left and bottom right corners of a box that holds the points."""
    xs, ys = zip(*points, strict=True)
    return (min(xs) - margin, min(ys) - margin), (max(xs) + margin, max(ys) + margin)


def pair(point: Point) -> str:
    return f"{point[0]:.1f} {point[1]:.1f}"


def line(points: Sequence[Point]) -> str:
    """Path data, in relative steps because they are half as long."""
    steps = " ".join([f"{num(x - a)} {num(y - b)}" for (a, b), (x, y) in pairwise(points)])
    return f"M{num(points[0][0])} {num(points[0][1])}l{steps}".replace(" -", "-")


def ring(points: Sequence[Point]) -> str:
    return line(points) + "z"


def hatch(
    outline: Sequence[Point], pitch: int = 13, avoid: Callable[[Point], bool] = lambda _: False
) -> str:
    """Diagonal lines that fill an outline. A <pattern> needs an id, which two maps would share."""
    crossings: dict[int, list[float]] = {}
    for (x, y), (next_x, next_y) in pairwise([*outline, outline[0]]):
        start, end = (x + y) / pitch, (next_x + next_y) / pitch
        for n in range(ceil(min(start, end)), ceil(max(start, end))):
            crossing = x + (next_x - x) * (n - start) / (end - start)
            crossings.setdefault(n * pitch, []).append(crossing)
    strokes = []
    for diagonal, found in crossings.items():
        xs = sorted(map(round, found))
        for left, right in zip(xs[::2], xs[1::2], strict=True):
            for avoided, run in groupby([(x, diagonal - x) for x in range(left, right, 2)], avoid):
                (x, y), *rest = run
                if rest and not avoided:
                    strokes.append(f"M{x} {y}l{2 * len(rest)}-{2 * len(rest)}")
    return "".join(strokes)
