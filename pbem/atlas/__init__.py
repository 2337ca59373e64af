"""The map of a position: SVG for pages and PNG for mail, from public facts alone."""

from pbem.atlas.arrows import Arrow, arrows_of
from pbem.atlas.badges import Badge, badge
from pbem.atlas.drawing import draw_svg
from pbem.atlas.lettering import FONT_FAMILY, FONT_FILE, with_font
from pbem.atlas.raster import draw_png

__all__ = [
    "FONT_FAMILY",
    "FONT_FILE",
    "Arrow",
    "Badge",
    "arrows_of",
    "badge",
    "draw_png",
    "draw_svg",
    "with_font",
]
