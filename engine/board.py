"""The map: places, borders, and how far forces get with the storm in the way."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from engine.orders.types import Spot
from engine.traits import Terrain


@dataclass(frozen=True, slots=True)
class Territory:
    name: str
    terrain: Terrain
    sectors: tuple[int, ...]
    spice_sector: int | None = None
    spice: int = 0

    def place(self, sector: int | None) -> str:
        """The name of the part that lies in `sector`."""
        return f"{self.name} {sector}" if len(self.sectors) > 1 else self.name

    @property
    def places(self) -> tuple[str, ...]:
        return tuple(self.place(sector) for sector in self.sectors) or (self.name,)


class Board:
    """A place is a territory of one sector, or one sector of a wider territory."""

    def __init__(
        self,
        sectors: int,
        storm_start: int,
        territories: Iterable[Territory],
        borders: Iterable[tuple[str, str]],
    ) -> None:
        self.sectors = sectors
        self.storm_start = storm_start
        self.territories = {territory.name: territory for territory in territories}
        self.places = {name: territory.places for name, territory in self.territories.items()}
        self.territory_of = {place: name for name, parts in self.places.items() for place in parts}
        # The Polar Sink gets sector 0, where the storm never is (rule 2.5).
        self.sector_of = {
            territory.place(sector): sector
            for territory in self.territories.values()
            for sector in territory.sectors or (0,)
        }
        # Each place as an order names it, and the places that a territory and sector stand for.
        self.spots = {
            place: Spot(name, None if place == name else self.sector_of[place])
            for place, name in self.territory_of.items()
        }
        self.parts: dict[str, dict[int | None, tuple[str, ...]]] = {
            name: {None: self.places[name], **{at: (each.place(at),) for at in each.sectors}}
            for name, each in self.territories.items()
        }
        self.neighbours: dict[str, list[str]] = {place: [] for place in self.territory_of}
        for one, other in borders:
            self.neighbours[one].append(other)
            self.neighbours[other].append(one)
        self.strongholds = self._with_terrain(Terrain.STRONGHOLD)
        self.sink = self._with_terrain(Terrain.POLAR_SINK)[0]
        self._sand: dict[int, list[str]] = {sector: [] for sector in range(1, sectors + 1)}
        for name in self._with_terrain(Terrain.SAND):
            for place in self.places[name]:
                self._sand[self.sector_of[place]].append(place)
        self._distances: dict[tuple[str, int | None], dict[str, int]] = {}
        self._reach: dict[tuple[str, int, int], tuple[str, ...]] = {}
        self._ground: dict[tuple[str, int], tuple[str, ...]] = {}
        self._clear: dict[int, tuple[str, ...]] = {}

    def _with_terrain(self, terrain: Terrain) -> tuple[str, ...]:
        return tuple(name for name, each in self.territories.items() if each.terrain is terrain)

    def terrain(self, place: str) -> Terrain:
        return self.territories[self.territory_of[place]].terrain

    def sand_in(self, sector: int) -> list[str]:
        return self._sand[sector]

    def sector_after(self, sector: int, steps: int) -> int:
        return (sector - 1 + steps) % self.sectors + 1

    def swept(self, storm: int, steps: int) -> list[int]:
        """The sectors hit by a storm that moves so far: on 0, the one it stays in (rule 2.3)."""
        return [(storm + step) % self.sectors + 1 for step in range(steps)] or [storm]

    def storm_steps(self, place: str, storm: int) -> int:
        """How far the storm must go to stand on `place`; for the Sink, further than it can."""
        sector = self.sector_of[place]
        return (sector - storm) % self.sectors if sector else self.sectors

    def clear_of(self, storm: int) -> tuple[str, ...]:
        """Every place that is not under the storm."""
        if storm not in self._clear:
            self._clear[storm] = tuple(p for p, at in self.sector_of.items() if at != storm)
        return self._clear[storm]

    def distances(self, origin: str, storm: int | None) -> Mapping[str, int]:
        """Territories entered on the shortest way to each place (rules 2.5, 6.6).

        A place that the storm covers or cuts off is left out.
        """
        found = self._distances.get((origin, storm))
        if found is None:
            found = self._distances[origin, storm] = self._walk(origin, storm)
        return found

    def _walk(self, origin: str, storm: int | None) -> dict[str, int]:
        if self.sector_of[origin] == storm:
            return {}
        found = {origin: 0}
        queue = deque([origin])
        while queue:
            place = queue.popleft()
            for beyond in self.neighbours[place]:
                distance = found[place] + (self.territory_of[beyond] != self.territory_of[place])
                if self.sector_of[beyond] != storm and distance < found.get(beyond, distance + 1):
                    found[beyond] = distance
                    queue.append(beyond)
        return found

    def reach(self, origin: str, storm: int, steps: int) -> tuple[str, ...]:
        """The other places within `steps` territories of `origin`."""
        found = self._reach.get((origin, storm, steps))
        if found is None:
            distances = self.distances(origin, storm)
            near = [place for place in distances if distances[place] <= steps and place != origin]
            found = self._reach[origin, storm, steps] = tuple(near)
        return found

    def ground(self, place: str, storm: int) -> tuple[str, ...]:
        """The parts of a territory on the same side of the storm as `place` (rules 7.2, 8.1)."""
        found = self._ground.get((place, storm))
        if found is None:
            distances, parts = self.distances(place, storm), self.places[self.territory_of[place]]
            found = self._ground[place, storm] = tuple(p for p in parts if distances.get(p) == 0)
        return found
