"""The map of a position: SVG for pages and PNG for mail, from public facts alone."""

from pbem.atlas.arrows import Arrow
from pbem.atlas.badges import Badge, badge
from pbem.atlas.drawing import draw_svg
from pbem.atlas.lettering import FONT_FAMILY, FONT_FILE
from pbem.atlas.raster import draw_png

__all__ = ["FONT_FAMILY", "FONT_FILE", "Arrow", "Badge", "badge", "draw_png", "draw_svg"]
