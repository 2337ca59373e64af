"""Draw the map's heading in the top corners, and its legend under the board."""

from functools import cache

from engine.messages import Language, Message
from engine.traits import Terrain
from engine.view import View
from pbem import i18n
from pbem.maps import symbols
from pbem.maps.arrows import head, shaft
from pbem.maps.badges import Badge
from pbem.maps.chart import Chart
from pbem.maps.compass import WIDTH
from pbem.maps.lettering import clipped, width_of
from pbem.maps.room import Room
from pbem.maps.svg import Piece, at, hatch, joined, ring, tag, text
from pbem.maps.symbols import BRASS, PAPER, TEXTURES, TINTS

_MARGIN = 22
_SIZE = 21
_ROW = 38
_NOTE = 26
_CORNERS = [(-15, -12), (15, -12), (15, 12), (-15, 12)]
_SWATCH = ring(_CORNERS)
_COLUMNS = (0, 140, 315, 495, 640, 808)


def legend_height(chart: Chart) -> float:
    return 3 * _ROW + 24 + _NOTE * len(_note_rows(chart))


def heading(view: View, room: Room) -> list[Piece]:
    room.take((130, 38), (240, 40))
    room.take((WIDTH - 100, 52), (170, 66))
    rounds = Message(
        "Round {round} of {last}", round=view.public.round, last=view.pack.rules.rounds
    )
    storm = Message("Storm: sector {sector}", sector=view.public.storm)
    right, name = WIDTH - _MARGIN, view.pack.name.upper()
    size = 38 if width_of(name, 38) <= 230 else 24
    return [
        Piece(text(clipped(name, size, 230), _MARGIN, 38, size, fill=BRASS, text_anchor="start")),
        Piece(text(i18n.render(rounds), right, 36, 28, fill=BRASS, text_anchor="end")),
        Piece(text(i18n.render(storm), right, 69, 24, fill=symbols.THREAT, text_anchor="end")),
    ]


def faction_key(view: View, chart: Chart, badges: dict[str, Badge]) -> list[Piece]:
    top, column = chart.height + 26, (WIDTH - 2 * _MARGIN) / len(badges)
    drawn = []
    for n, (faction, badge) in enumerate(badges.items()):
        name, left = (
            i18n.current().value(view.setting.name(faction), "faction"),
            _MARGIN + n * column,
        )
        size = 26 if width_of(name, 26) <= column - 52 else 18
        drawn.append(Piece(symbols.counter(badge, badge.letter), (left + 17, top)))
        drawn.append(Piece(_label(clipped(name, size, column - 52), left + 44, top, size)))
    return drawn


def key(chart: Chart) -> str:
    top = chart.height + 26
    drawn = [at((_MARGIN, top + _ROW + 6), _symbols(i18n.current()))]
    for row, notes in enumerate(_note_rows(chart)):
        drawn.append(_label(notes, _MARGIN, top + 3 * _ROW + 2 + _NOTE * row, _SIZE))
    return "".join(drawn)


def _label(words: str, x: float, y: float, size: float) -> str:
    return text(words, x, y, size, fill=PAPER, text_anchor="start")


def _note_rows(chart: Chart) -> list[str]:
    rows: list[str] = []
    for note in chart.notes:
        if rows and width_of(f"{rows[-1]} · {note}", _SIZE) <= WIDTH - 2 * _MARGIN:
            rows[-1] += f" · {note}"
        else:
            rows.append(note)
    return rows


def _swatch(terrain: Terrain) -> str:
    tints = TINTS[terrain]
    ground = tag("path", d=_SWATCH, fill=tints.fills[0])
    if terrain is Terrain.STRONGHOLD:
        return ground + symbols.battlements("M-12-9h24v18h-24z")
    marks = f"M0 0{TEXTURES[terrain]}"
    return ground + tag("path", d=marks, fill="none", stroke=tints.marks, stroke_width=1.6)


def _arrow(*, dashed: bool) -> str:
    course = [complex(-21), complex(41)]
    pieces = shaft(course, symbols.INK, dashed=dashed), head(course, symbols.INK)
    return at((0, 0), joined(pieces), 0.6)


@cache
def _symbols(language: Language) -> str:
    sand = tag("path", d=_SWATCH, fill=TINTS[Terrain.SAND].fills[0])
    storm = tag("path", d=_SWATCH, fill=symbols.STORM) + at((0, 0), symbols.WHIRL, 0.8)
    rows = [
        {
            Message("Sand"): _swatch(Terrain.SAND),
            Message("Rock (safe)"): _swatch(Terrain.ROCK),
            Message("Stronghold"): _swatch(Terrain.STRONGHOLD),
            Message("Spice"): at((0, 0), symbols.spice("6"), 0.85),
            Message("Spice site"): sand + symbols.SPICE_SITE,
            Message("Battle"): symbols.BLADES,
        },
        {
            Message("Storm"): storm,
            Message("May be hit"): sand + symbols.threatened(hatch(_CORNERS, 9)),
            Message("Sector line"): sand + symbols.sector_lines("M0-10v22"),
            Message("Moved"): sand + _arrow(dashed=False),
            Message("Arrived"): sand + _arrow(dashed=True),
            Message("At the pin"): sand
            + symbols.PIN
            + tag("path", d="M0 0h15", stroke=symbols.INK, stroke_width=3),
        },
    ]
    return "".join(
        at((left + 17, _ROW * row), symbol)
        + _label(words.render(language), left + 44, _ROW * row, _SIZE)
        for row, entries in enumerate(rows)
        for left, (words, symbol) in zip(_COLUMNS, entries.items(), strict=True)
    )
