"""Render the map as a PNG, for mail.

resvg takes time by the pixel, and holds Python's lock meanwhile. So it draws each piece once, in
the smallest box that holds it, and a map is pasted together from those.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from io import BytesIO
from math import ceil, floor
from typing import TYPE_CHECKING, NamedTuple

from engine.view import View
from pbem.maps.arrows import Arrow
from pbem.maps.compass import CENTRE, WIDTH
from pbem.maps.drawing import draw, picture
from pbem.maps.lettering import CHINESE_FONT_FILE, FONT_FILE, is_bundled, is_latin
from pbem.maps.svg import Piece, Point, at, tag
from pbem.maps.symbols import NIGHT

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_BYTES = 150_000
_WIDTH = 840
_SCALE = _WIDTH / WIDTH
# How much to shrink the image, and its colours, tried in turn until it is small enough.
_POORER = ((1, 40), (1.4, 32), (2, 16), (3, 8))
# A sketch, which shows where a piece paints, has one pixel for so many each way.
_SKETCH = 8
# Left, top, right and bottom, in pixels.
Box = tuple[int, int, int, int]


class Patch(NamedTuple):
    image: "Image"
    left: int
    top: int


def draw_png(view: View, arrows: Sequence[Arrow] = ()) -> bytes:
    """A PNG under 150 KB. Cached, so a position is rasterised once for each language."""
    drawing = draw(view, arrows)
    return _png(drawing.height, drawing.under, drawing.pieces, drawing.over)


def pasted(height: float, under: str, pieces: tuple[Piece, ...], over: str) -> "Image":
    """A drawing's layers as one image, in full colour."""
    rows = ceil(height * _SCALE)
    ground, names = _board(rows, under, over)
    image = ground.copy()
    for patch, left, top in [*(_patch(piece, rows) for piece in pieces if piece.markup), names]:
        image.paste(patch, (left, top), patch)
    return image


@lru_cache(maxsize=32)
def _png(height: float, under: str, pieces: tuple[Piece, ...], over: str) -> bytes:
    for image in _ever_smaller(pasted(height, under, pieces, over)):
        png = BytesIO()
        image.save(png, "PNG", compress_level=4)
        if png.tell() < MOST_BYTES:
            break
    return png.getvalue()


def _ever_smaller(image: "Image") -> Iterator["Image"]:
    from PIL.Image import Dither, Quantize, Resampling

    # With so many colours, every ninth pixel gives as good a palette as all of them.
    sample = image.resize((image.width // 3, image.height // 3), Resampling.NEAREST)
    yield image.quantize(palette=sample.quantize(128, Quantize.FASTOCTREE), dither=Dither.NONE)
    for shrink, colours in _POORER:
        size = round(image.width / shrink), round(image.height / shrink)
        yield image.resize(size).quantize(colours, Quantize.FASTOCTREE)


@lru_cache(maxsize=4)
def _board(height: int, under: str, over: str) -> tuple["Image", Patch]:
    whole = 0, 0, _WIDTH, height
    return _render(under, whole, background=NIGHT).convert("RGB"), _cropped(over, whole)


def _patch(piece: Piece, height: int) -> Patch:
    if piece.corners:
        return _between(piece.markup, *piece.corners)
    if piece.centre is None:
        return _wherever(piece.markup, height)
    image, left, top = _wherever(at((CENTRE, CENTRE), piece.markup), _WIDTH)
    across, down = (round((each - CENTRE) * _SCALE) for each in piece.centre)
    return Patch(image, left + across, top + down)


@lru_cache(maxsize=64)
def _between(markup: str, first: Point, last: Point) -> Patch:
    left, top = (floor(each * _SCALE) for each in first)
    right, bottom = (ceil(each * _SCALE) for each in last)
    return _cropped(markup, (left, top, right, bottom))


@lru_cache(maxsize=512)
def _wherever(markup: str, height: int) -> Patch:
    sketch = _render(markup, (0, 0, _WIDTH, height + -height % _SKETCH), shrink=_SKETCH)
    left, top, right, bottom = (each * _SKETCH for each in sketch.getbbox() or (0, 0, 1, 1))
    margin = 2 * _SKETCH  # for a tip that is too fine for the sketch
    return _cropped(markup, (left - margin, top - margin, right + margin, bottom + margin))


def _cropped(markup: str, box: Box) -> Patch:
    image = _render(markup, box)
    painted = image.getbbox() or (0, 0, 1, 1)
    return Patch(image.crop(painted), box[0] + painted[0], box[1] + painted[1])


def _render(markup: str, box: Box, shrink: int = 1, background: str | None = None) -> "Image":
    import resvg_py
    from PIL import Image

    left, top, right, bottom = box
    document = tag(
        "svg",
        tag("g", picture(markup), transform=f"scale({_SCALE})"),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"{left} {top} {right - left} {bottom - top}",
        width=(right - left) // shrink,
        height=(bottom - top) // shrink,
    )
    letters = "".join(set(markup))
    fonts = [FONT_FILE] if is_latin(letters) else [FONT_FILE, CHINESE_FONT_FILE]
    png = resvg_py.svg_to_bytes(
        svg_string=document,
        background=background,
        font_files=[*map(str, fonts)] if "<text" in markup else [],
        # Finding the system's fonts is slow, and only other scripts need them.
        skip_system_fonts=all(map(is_bundled, letters)),
    )
    return Image.open(BytesIO(png), formats=["PNG"]).convert("RGBA")
