"""Draw the storm, the sectors that it may hit next, and the sector numbers."""

from engine.effects import Effect
from engine.pack import STORM_FACE
from engine.state import Phase
from engine.view import View
from pbem.maps.chart import Chart
from pbem.maps.svg import Piece, at, tag, text
from pbem.maps.symbols import BRASS, NIGHT, PAPER, STORM, THREAT, WHIRL, threatened

_SIZE = 26


def storm_reach(view: View) -> list[int]:
    """The sectors ahead of the storm that its next move may sweep, nearest first (rule 2.3)."""
    public, pack = view.public, view.pack
    has_moved = public.phase not in (Phase.SETUP, Phase.STORM)
    if public.phase is Phase.OVER or (has_moved and public.round >= pack.rules.rounds):
        return []
    moves = [pack.longest_storm if face == STORM_FACE else int(face) for face in pack.die]
    if public.storm_steered_by:
        cards = pack.market_cards.values()
        moves = [card.amount for card in cards if card.effect is Effect.STEER_STORM] or moves
    furthest = min(max(moves), view.board.sectors - 1)
    return [view.board.sector_after(public.storm, steps) for steps in range(1, furthest + 1)]


def storm(view: View, chart: Chart) -> list[Piece]:
    """A piece for each sector that it may hit, and one for its own."""
    pieces = []
    for n in storm_reach(view):
        sand = threatened("".join(chart.hatches[place] for place in view.board.sand_in(n)))
        tab = tag("path", d=chart.sectors[n].tab, fill=THREAT)
        pieces.append(Piece(sand + tab + text(str(n), *chart.sectors[n].number, _SIZE, fill=NIGHT)))
    here = chart.sectors[view.public.storm]
    drawn = [
        tag("path", d=here.area, fill=STORM, fill_opacity=0.45),
        tag("path", d=here.gusts, fill="none", stroke=PAPER, stroke_width=2, stroke_opacity=0.45),
        tag("path", d=here.tab, fill=STORM, stroke=PAPER, stroke_width=2.5),
        *(at(flank, WHIRL) for flank in here.flanks),
        text(str(view.public.storm), *here.number, _SIZE, fill=PAPER),
    ]
    return [*pieces, Piece("".join(drawn))]


def sector_numbers(chart: Chart) -> str:
    numbers = [text(str(n), *sector.number, _SIZE) for n, sector in chart.sectors.items()]
    return tag("g", "".join(numbers), fill=BRASS)
