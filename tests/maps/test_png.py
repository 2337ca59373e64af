"""The picture in a mail."""

import subprocess
import sys
from io import BytesIO
from xml.etree import ElementTree

import pytest
import resvg_py
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont, ImageStat

from pbem.maps import FONT_FILE, draw_png, draw_svg, raster
from pbem.maps.drawing import draw
from pbem.maps.symbols import NIGHT
from tests.maps import measuring
from tests.maps.positions import MOVES, crowded, midgame, position, rebordered


def test_the_png_is_small_and_made_once():
    for view in (midgame(), crowded()):
        assert len(draw_png(view, MOVES)) < 150_000
    assert draw_png(midgame(), MOVES) is draw_png(midgame(), list(MOVES))
    assert draw_png(midgame(), MOVES) != draw_png(crowded(), MOVES)


def test_the_png_holds_every_name():
    """resvg drops text silently. Set each name again with Pillow, and find that ink in the PNG."""
    image = Image.open(BytesIO(draw_png(position()))).convert("L")
    dark = image.point(lambda value: 255 * (value < 105))
    scale = image.width / 1000
    groups = ElementTree.fromstring(draw_svg(position())).find(f"{measuring.SVG}g")[-1]
    assert len(groups) == 42
    for group in groups:
        x, y, angle = measuring.numbers(group.get("transform"))
        large = Image.new("L", (800, 800))
        for line in group:
            font = ImageFont.truetype(FONT_FILE, 4 * scale * float(line.get("font-size")))
            spot = (
                400 + 4 * (x * scale % 1),
                400 + 4 * (scale * float(line.get("y")) + y * scale % 1),
            )
            ImageDraw.Draw(large).text(spot, line.text, 255, font, anchor="ms")
        expected = large.rotate(-angle).reduce(4).point(lambda value: 255 * (value > 200))
        left, top = int(x * scale) - 100, int(y * scale) - 100
        found = dark.crop((left, top, left + 200, top + 200))
        hit = ImageChops.darker(expected, found.filter(ImageFilter.MaxFilter(3)))
        assert ImageStat.Stat(hit).sum[0] > 0.95 * ImageStat.Stat(expected).sum[0] > 0, line.text
        assert ImageStat.Stat(found.crop(expected.getbbox())).mean[0] < 128, "letters, not a blot"


@pytest.mark.parametrize("view", [midgame(), crowded(), midgame(rebordered())])
def test_the_png_that_is_pasted_from_pieces_shows_all_of_the_svg(view):
    height, under, pieces, over, _ = draw(view, MOVES)
    pasted = raster.pasted(height, under, pieces, over)
    # As high as a whole number of pixels, or resvg would stretch it.
    size = f'width="840" height="{pasted.height}" preserveAspectRatio="xMinYMin"'
    svg = draw_svg(view, MOVES).replace("<svg", f"<svg {size}")
    whole = resvg_py.svg_to_bytes(
        svg_string=svg,
        background=NIGHT,
        font_files=[str(FONT_FILE)],
        skip_system_fonts=True,
    )
    # Blurred, since a counter is pasted at the nearest whole pixel.
    blur = ImageFilter.BoxBlur(2)
    expected = Image.open(BytesIO(whole)).convert("RGB").filter(blur)
    assert ImageChops.difference(pasted.filter(blur), expected).convert("L").getextrema()[1] < 45


def test_importing_the_map_loads_no_imaging_library():
    check = "import sys, pbem.maps; assert not {'PIL', 'resvg_py', 'shapely'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
