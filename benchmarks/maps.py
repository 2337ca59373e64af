"""Size and processor time of the map: `python -m benchmarks.maps`."""

from collections.abc import Callable
from random import Random
from statistics import median
from time import process_time

from engine.packs import default_pack
from engine.setting import Setting
from engine.state import Holdings, Options, Public, Secrets
from engine.view import View
from pbem.maps import Arrow, draw_png, draw_svg

POSITIONS = 36


def position(seed: int) -> tuple[View, list[Arrow]]:
    """Four stacks a faction, five spice blows, and a move and a shipment each."""
    pack, chance = default_pack(), Random(seed)
    board, factions = pack.board, list(pack.factions)
    places = [*board.territory_of, *board.strongholds * 6]
    sites = [each.place(each.spice_sector) for each in board.territories.values() if each.spice]
    holdings, arrows = {}, []
    for faction in factions:
        shipped, moved, *others = chance.sample(places, 4)
        forces = {place: chance.randint(1, 5) for place in (shipped, moved, *others)}
        holdings[faction] = Holdings(10, 0, forces=forces)
        origin = chance.choice(board.reach(moved, -1, 3))
        arrows += [Arrow(faction, None, shipped, 1), Arrow(faction, origin, moved, 1)]
    spice = dict.fromkeys(chance.sample(sites, 5), 8)
    public = Public(factions, holdings, seed % board.sectors + 1, spice=spice)
    return View(Setting.of(pack, Options(tuple(factions))), public, {}, {}, "", Secrets()), arrows


def measure(
    name: str, draw: Callable[[View, list[Arrow]], str | bytes], seeds: range | list[int]
) -> None:
    times, sizes = [], []
    for view, arrows in map(position, seeds):
        start = process_time()
        sizes.append(len(draw(view, arrows)) / 1000)
        times.append(1000 * (process_time() - start))
    print(f"{name:34}{median(times):7.1f} ms{max(times):7.1f} ms{max(sizes):7.0f} KB")


def main() -> None:
    board = default_pack().board
    links = {place: f"?to={n}" for n, place in enumerate(board.territory_of)}
    fresh = range(board.sectors, board.sectors + POSITIONS)
    print(f"{'':34}{'median':>10}{'slowest':>10}{'largest':>10}")
    measure("SVG, first in a process", draw_svg, [0])
    measure("SVG", draw_svg, fresh)
    measure("SVG, every place a link", lambda v, a: draw_svg(v, a, links=links), fresh)
    measure("PNG, first in a process", draw_png, [0])
    measure("PNG, first with the storm there", draw_png, range(1, board.sectors))
    measure("PNG", draw_png, fresh)
    measure("PNG, the same position again", draw_png, fresh[-18:])


if __name__ == "__main__":
    main()
