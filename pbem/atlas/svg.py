"""SVG elements as text. Every name and address passes through `escape` here."""

from collections.abc import Sequence
from html import escape
from itertools import pairwise

Point = tuple[float, float]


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


def pair(point: Point) -> str:
    return f"{point[0]:.1f} {point[1]:.1f}"


def line(points: Sequence[Point]) -> str:
    """Path data, in relative steps because they are half as long."""
    steps = " ".join([f"{num(x - a)} {num(y - b)}" for (a, b), (x, y) in pairwise(points)])
    return f"M{num(points[0][0])} {num(points[0][1])}l{steps}".replace(" -", "-")


def ring(points: Sequence[Point]) -> str:
    return line(points) + "z"
