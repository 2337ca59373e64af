"""The same drawing as a PNG, for mail."""

from collections.abc import Sequence
from functools import lru_cache
from io import BytesIO

from engine.view import View
from pbem.atlas.arrows import Arrow
from pbem.atlas.drawing import draw_svg
from pbem.atlas.lettering import FONT_FILE, is_latin
from pbem.atlas.symbols import NIGHT

MOST_BYTES = 150_000
# Width and colours, tried in turn. Only a long plain diagram needs more than the first.
_QUALITIES = ((900, 128), (760, 48), (600, 32), (450, 16), (300, 8))


def draw_png(view: View, arrows: Sequence[Arrow] = ()) -> bytes:
    """Under 150 KB. Every seat has the same map, so a position is rasterised once."""
    return rasterise(draw_svg(view, arrows))


@lru_cache(maxsize=32)
def rasterise(svg: str) -> bytes:
    import resvg_py
    from PIL import Image

    for width, colours in _QUALITIES:
        full = resvg_py.svg_to_bytes(
            svg_string=svg,
            width=width,
            background=NIGHT,
            font_files=[str(FONT_FILE)],
            # Finding the system's fonts is slow, and only other scripts need them.
            skip_system_fonts=is_latin("".join(set(svg))),
        )
        image = Image.open(BytesIO(full)).convert("RGB")
        png = BytesIO()
        image.quantize(colours, Image.Quantize.FASTOCTREE).save(png, "PNG")
        if png.tell() < MOST_BYTES:
            break
    return png.getvalue()
