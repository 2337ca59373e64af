"""Measure text in the bundled font, and fit place names into their frames."""

from base64 import b64encode
from cmath import rect
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations, pairwise
from math import radians
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pbem.maps import svg

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

FONT_FILE = Path(__file__).parent / "data" / "BarlowSemiCondensed-SemiBold.ttf"
# Made by `python -m tools.chinese_font`.
CHINESE_FONT_FILE = FONT_FILE.with_name("NotoSansCJKtc-Bold-subset.otf")
FONT_FAMILY = "Barlow Semi Condensed"
SMALLEST = 14
LEADING = 0.95
_MOST_LINES = 3
_EM = 1000


class Frame(NamedTuple):
    """A box for a name: centred on `x`, `y`, turned clockwise, for type of up to `size`."""

    x: float
    y: float
    width: float
    height: float
    angle: float
    size: int

    def holds_any(self, points: list[complex]) -> bool:
        centre, turn = complex(self.x, self.y), rect(1, -radians(self.angle))
        across, down = self.width / 2 + 3, self.height / 2 + 3
        reach = across + down
        local = [(point - centre) * turn for point in points if abs(point - centre) <= reach]
        return any(abs(each.real) <= across and abs(each.imag) <= down for each in local)


class Name(NamedTuple):
    """A name's SVG markup, and the box that it fills."""

    frame: Frame
    markup: str


@cache
def _font(file: Path = FONT_FILE) -> "FreeTypeFont":
    from PIL import ImageFont

    return ImageFont.truetype(file, _EM, layout_engine=ImageFont.Layout.BASIC)


def is_latin(words: str) -> bool:
    """Whether the bundled font can be counted on for these letters."""
    return all(letter < "\u0180" or letter in "…’“”–" for letter in words)


@lru_cache(maxsize=4096)
def is_bundled(letter: str) -> bool:
    """Whether one of the two bundled fonts has this letter."""
    if is_latin(letter):
        return True
    font = _font(CHINESE_FONT_FILE)
    return font.getbbox(letter) != font.getbbox("\uffff")


@lru_cache(maxsize=4096)
def _ems(words: str) -> float:
    # Some other font draws the other scripts, so allow each letter a full square.
    latin = "".join(filter(is_latin, words))
    return _font().getlength(latin) / _EM + len(words) - len(latin)


def width_of(words: str, size: float) -> float:
    return _ems(words) * size


def extent(lines: tuple[str, ...], size: float) -> tuple[float, float]:
    return max(width_of(line, size) for line in lines), size * (1 + LEADING * (len(lines) - 1))


def wrappings(name: str) -> Iterator[tuple[str, ...]]:
    """The narrowest way to set a name on one line, on two, and on three."""
    words = name.split()
    for breaks in range(min(len(words), _MOST_LINES)):
        ways = [
            tuple(" ".join(words[start:end]) for start, end in pairwise((0, *cuts, len(words))))
            for cuts in combinations(range(1, len(words)), breaks)
        ]
        yield min(ways, key=lambda lines: extent(lines, 1))


def clipped(words: str, size: float, room: float) -> str:
    if width_of(words, size) <= room:
        return words
    while words and width_of(f"{words}…", size) > room:
        words = words[:-1].rstrip()
    return f"{words}…"


def label(name: str, frame: Frame) -> Name | None:
    """The name, as large as fits the frame; None if that is too small to read."""
    for size in range(frame.size, SMALLEST - 1, -1):
        for lines in wrappings(name):
            width, height = extent(lines, size)
            if width <= frame.width and height <= frame.height:
                filled = frame._replace(width=width, height=height, size=size)
                return Name(filled, _set(lines, filled))
    return None


def _set(lines: tuple[str, ...], frame: Frame) -> str:
    size = frame.size
    # Descenders hang lower than capitals stand, so lift the block to centre its ink.
    top = -LEADING * size * (len(lines) - 1) / 2 - 0.08 * size
    rows = [svg.text(line, 0, top + LEADING * size * row, size) for row, line in enumerate(lines)]
    place = f"translate({svg.num(frame.x)} {svg.num(frame.y)}) rotate({svg.num(frame.angle)})"
    return svg.tag("g", "".join(rows), transform=place)


def with_font(svg: str) -> str:
    """Embed the font in an SVG, for use as a standalone file."""
    source = f"data:font/ttf;base64,{b64encode(FONT_FILE.read_bytes()).decode()}"
    face = f"@font-face{{font-family:'{FONT_FAMILY}';font-weight:1 999;src:url({source})}}"
    return f"{svg.removesuffix('</svg>')}<style>{face}</style></svg>"
