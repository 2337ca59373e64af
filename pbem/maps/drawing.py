"""Draw a position as SVG, layer by layer."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from engine.board import Board
from engine.messages import Language, Message
from engine.view import View
from pbem import i18n
from pbem.maps import symbols
from pbem.maps.arrows import Arrow, head, route, shaft, straight, tally
from pbem.maps.badges import Badge, badges
from pbem.maps.chart import Chart
from pbem.maps.compass import WIDTH
from pbem.maps.counters import Layout, anchor, counters, lay_out, tethers
from pbem.maps.diagram import diagram
from pbem.maps.legend import faction_key, heading, key, legend_height
from pbem.maps.lettering import FONT_FAMILY
from pbem.maps.links import link_layer, summary
from pbem.maps.outlines import outlines_for
from pbem.maps.planet import planet
from pbem.maps.room import Room
from pbem.maps.storm import sector_numbers, storm
from pbem.maps.svg import Piece, joined, num, tag, title
from pbem.maps.symbols import INK, NIGHT, PAPER


def chart_of(board: Board) -> Chart:
    return _chart(board, i18n.current())


@lru_cache(maxsize=16)
def _chart(board: Board, language: Language) -> Chart:
    outlines = outlines_for(board)
    return planet(board, outlines) if outlines else diagram(board, language)


class Drawing(NamedTuple):
    """Layers of markup, from the bottom up. `under` and `over` are the board's own."""

    height: float
    under: str
    pieces: tuple[Piece, ...]
    over: str
    layout: Layout

    @property
    def position(self) -> str:
        return joined(self.pieces)


def draw_svg(
    view: View,
    arrows: Sequence[Arrow] = (),
    *,
    links: Mapping[str, str] | None = None,
    marked: Collection[str] = (),
    selected: Collection[str] = (),
) -> str:
    """The public position, safe to inline in a page: no style, script, id or outside reference.

    `links` gives places an address each. `marked` places are where forces can go, and
    `selected` ones where they start. A place that the board lacks raises `KeyError`.
    """
    drawing = draw(view, arrows, marked, selected)
    layout, layers = drawing.layout, drawing.under + drawing.position + drawing.over
    name = i18n.render(
        Message("Map of {pack}, round {round}", pack=view.pack.name, round=view.public.round)
    )
    about = title(name) + tag("desc", escape(i18n.render(summary(view, layout))))
    taps = link_layer(view, chart_of(view.board), layout, links, marked, selected) if links else ""
    return document(
        about + picture(layers) + taps,
        drawing.height,
        # An image's contents are hidden from a screen reader, so one with links is a group.
        role="group" if links else "img",
        aria_label=name,
    )


def draw(
    view: View,
    arrows: Sequence[Arrow] = (),
    marked: Collection[str] = (),
    selected: Collection[str] = (),
) -> Drawing:
    chart, by_faction = chart_of(view.board), badges(view)
    room = chart.room.copy()
    corners = heading(view, room)
    layout = lay_out(view, chart, list(by_faction), room)
    battle_marks = _battle_marks(view, chart, layout, room)
    shafts, tips, courses = _arrows(arrows, chart, layout, by_faction, room)
    courses += [straight(tray.pin, tray.centre) for tray in layout.trays.values()]
    battles = dict.fromkeys(battle.ground for battle in view.public.battles)
    pieces = (
        *storm(view, chart),
        Piece(symbols.marked(_outline(chart, marked)) if marked else ""),
        *(Piece(symbols.contested(_outline(chart, ground))) for ground in battles),
        Piece(symbols.selected(_outline(chart, selected)) if selected else ""),
        *corners,
        *shafts,
        *tethers(layout),
        *_halos(chart, courses),
        *counters(layout, by_faction),
        *battle_marks,
        *tips,
        *faction_key(view, chart, by_faction),
    )
    height = chart.height + legend_height(chart)
    night = tag("rect", width=WIDTH, height=height, rx=14, fill=NIGHT)
    under = night + chart.ground + sector_numbers(chart) + key(chart)
    over = tag("g", "".join([name.markup for name in chart.names]), fill=INK)
    return Drawing(height, under, pieces, over, layout)


def document(markup: str, height: float, **attributes: str) -> str:
    box = f"0 0 {WIDTH} {num(height)}"
    return tag("svg", markup, xmlns="http://www.w3.org/2000/svg", viewBox=box, **attributes)


def picture(layers: str) -> str:
    return tag(
        "g",
        layers,
        aria_hidden="true",
        font_family=f"'{FONT_FAMILY}', 'Arial Narrow', sans-serif",
        font_weight="normal",
        text_anchor="middle",
        text_rendering="geometricPrecision",
        stroke_linejoin="round",
        stroke_linecap="round",
    )


def _halos(chart: Chart, courses: list[list[complex]]) -> list[Piece]:
    """Keep a name readable where a line runs behind it."""
    points = [
        each for course in courses for each in course if chart.room.is_taken((each.real, each.imag))
    ]
    crossed = [name.markup for name in chart.names if name.frame.holds_any(points)]
    return [Piece(tag("g", name, fill=PAPER, stroke=PAPER, stroke_width=5)) for name in crossed]


def _outline(chart: Chart, places: Collection[str]) -> str:
    return "".join(chart.outlines[place] for place in sorted(set(places)))


def _battle_marks(view: View, chart: Chart, layout: Layout, room: Room) -> list[Piece]:
    """One mark for each contested ground, however many battles it will see."""
    drawn = []
    for ground, first in {battle.ground: battle.first for battle in view.public.battles}.items():
        place = max(ground, key=lambda place: len(layout.counters.get(place, ())))
        if claimed := room.claim(anchor(layout, chart, place, first), [(24, 24)], 54):
            drawn.append(Piece(symbols.BLADES, claimed[0]))
    return drawn


def _arrows(
    arrows: Sequence[Arrow], chart: Chart, layout: Layout, by_faction: dict[str, Badge], room: Room
) -> tuple[list[Piece], list[Piece], list[list[complex]]]:
    """The arrows' shafts, their heads and counts, and the points that they pass through."""
    shafts, tips, courses = [], [], []
    for faction, origin, to, count in arrows:
        start = None if origin is None else anchor(layout, chart, origin, faction)
        curve = route(start, anchor(layout, chart, to, faction), room)
        colour, arrives = by_faction[faction].colour, origin is None
        courses.append(curve)
        shafts.append(shaft(curve, colour, dashed=arrives))
        words = f"{by_faction[faction].letter}{'+' if arrives else '×'}{count}"
        tips += [head(curve, colour), tally(curve, words, colour, room, at_tail=arrives)]
    return shafts, tips, courses
