"""The plain map, for a board that is not the drawn one: a row of cards for each sector.

Each card lists its borders, so that where the cards lie says nothing that could be wrong.
"""

from collections.abc import Iterator
from itertools import count, product
from string import ascii_lowercase

from engine.board import Board
from engine.traits import Terrain
from pbem.atlas import symbols
from pbem.atlas.chart import Chart, Sector
from pbem.atlas.compass import WIDTH
from pbem.atlas.lettering import Frame, clipped, label, width_of
from pbem.atlas.room import Room
from pbem.atlas.svg import Point, at, ring, tag, text
from pbem.atlas.symbols import PITCH, TINTS

_TOP, _LEFT, _GAP = 96, 52, 5
_COLUMNS = 4
_CARD = (WIDTH - _LEFT) // _COLUMNS
_SMALL, _LINE = 17, 18
_NOTE = (
    "A plain map: each card has its code, and after “to” the codes of the cards that it borders."
)


def diagram(board: Board) -> Chart:
    rows = {n: _inside_out(board, n) for n in range(board.sectors + 1)}
    codes = {
        place: f"{n}{letters}" if n else "0"
        for n, places in rows.items()
        for place, letters in zip(places, _letters(), strict=False)
    }
    order = list(codes)
    borders = {
        place: _wrapped(["to", *(codes[p] for p in sorted(beside, key=order.index))])
        for place, beside in board.neighbours.items()
    }
    ground, names, notes = [], [], [_NOTE]
    outlines, seats, sectors, written = {}, {}, {}, []
    top = _TOP
    for n, places in rows.items():
        start = top
        for first in range(0, len(places) or 1, _COLUMNS):
            row = places[first : first + _COLUMNS]
            words = 30 + _LINE * max((len(borders[place]) for place in row), default=0)
            height = words + 44
            for column, place in enumerate(row):
                left = _LEFT + column * _CARD
                outlines[place] = _box(left, top, _CARD - _GAP, height)
                seats[place] = [
                    (left + 26 + (PITCH + 2) * seat, top + words + 20) for seat in range(5)
                ]
                ground.append(_card(board, place, outlines[place], seats[place][0]))
                name = label(place, Frame(left + 134, top + 17, _CARD - 56, 21, 0, 21))
                if name is None:
                    notes.append(f"{codes[place]} {place}")
                    name = text(clipped(place, 16, _CARD - 56), left + 134, top + 17, 16)
                names += [name, _small_print(codes[place], borders[place], left, top)]
                written.append(((left + _CARD / 2, top + words / 2), (_CARD, words)))
            top += height + _GAP
        if n:
            sectors[n] = _sector(start, top - _GAP, "".join(outlines[place] for place in places))
    room = Room(top)
    for centre, size in written:
        room.take(centre, size)
    room.take((_LEFT / 2, top / 2), (_LEFT, top))
    tabs = tag("path", d="".join(sector.tab for sector in sectors.values()), fill=symbols.RIM)
    return Chart(top, tabs + "".join(ground), "".join(names), outlines, seats, sectors, room, notes)


def _inside_out(board: Board, sector: int) -> list[str]:
    from_sink = board.distances(board.sink, None)
    return sorted((p for p, n in board.sector_of.items() if n == sector), key=from_sink.__getitem__)


def _letters() -> Iterator[str]:
    return ("".join(each) for size in count(1) for each in product(ascii_lowercase, repeat=size))


def _wrapped(words: list[str]) -> list[str]:
    lines = words[:1]
    for word in words[1:]:
        if width_of(f"{lines[-1]} {word}", _SMALL) <= _CARD - 22:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _box(left: float, top: float, width: float, height: float) -> str:
    right, bottom = left + width, top + height
    return ring([(left, top), (right, top), (right, bottom), (left, bottom)])


def _card(board: Board, place: str, outline: str, seat: Point) -> str:
    territory = board.territories[board.territory_of[place]]
    card = tag("path", d=outline, fill=TINTS[territory.terrain].fills[0])
    if territory.terrain is Terrain.STRONGHOLD:
        card += symbols.battlements(outline)
    if territory.spice and territory.spice_sector == board.sector_of[place]:
        card += at(seat, symbols.SPICE_SITE)
    return card


def _small_print(code: str, borders: list[str], left: float, top: float) -> str:
    lines = [text(each, left + 8, top + 38 + _LINE * n, _SMALL) for n, each in enumerate(borders)]
    return tag("g", text(code, left + 8, top + 16, 19) + "".join(lines), text_anchor="start")


def _sector(top: float, bottom: float, area: str) -> Sector:
    x, y = _LEFT / 2, (top + bottom) / 2
    tab = _box(_GAP, top, _LEFT - 2 * _GAP, bottom - top)
    return Sector(area, tab, (x, y), ((x, y - 26), (x, y + 26)))
