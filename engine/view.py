"""All that one seat, or an onlooker, may know.

Checks, bots and reports are given a `View` and never the state, so they hold
nothing that they could leak.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from engine.board import Board
from engine.effects import Effect
from engine.orders.types import Slot, Spot
from engine.pack import Pack
from engine.setting import Setting
from engine.state import Battle, Holdings, Public, Secrets
from engine.traits import Trait


class HandSizes(NamedTuple):
    battle: int
    market: int


@dataclass(slots=True)
class View:
    """Read-only, and good until the game next moves. An onlooker's `me` is empty."""

    setting: Setting
    public: Public
    hands: dict[str, HandSizes]
    top_discards: dict[str, str]
    me: str
    secrets: Secrets
    pack: Pack = field(init=False, repr=False)
    board: Board = field(init=False, repr=False)
    # Not set for an onlooker.
    mine: Holdings = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self.pack, self.board = self.setting.pack, self.setting.pack.board
        if self.me:
            self.mine = self.public.holdings[self.me]

    @property
    def slots(self) -> tuple[Slot, ...]:
        """What this seat is asked to decide now."""
        return self.public.requests.get(self.me, ())

    @property
    def rivals(self) -> list[str]:
        rivals = self.public.turn_order[:]
        if self.me:
            rivals.remove(self.me)
        return rivals

    @property
    def battles(self) -> list[Battle]:
        """This seat's battles that are not over, in the order in which they will be fought."""
        me = self.me
        return [each for each in self.public.battles if each.first == me or each.second == me]

    def has(self, trait: Trait) -> bool:
        return trait in self.setting.factions[self.me].traits

    def cards_with(self, effect: Effect) -> list[str]:
        """The market cards in this seat's hand that have an effect."""
        found = []
        for name in self.secrets.market_cards:
            if self.pack.market_cards[name].effect is effect:
                found.append(name)
        return found

    def forces_on(self, faction: str, places: tuple[str, ...]) -> int:
        return self.public.holdings[faction].forces_on(places)

    def occupants(self, territory: str) -> dict[str, int]:
        return occupants(self.board, self.public, territory)

    def spot(self, place: str) -> Spot:
        """A place as an order names it."""
        return self.board.spots[place]


def occupants(board: Board, public: Public, territory: str) -> dict[str, int]:
    """The forces of each faction that is in a territory, in turn order."""
    found: dict[str, int] = {}
    places, holdings = board.places[territory], public.holdings
    for faction in public.turn_order:
        forces = holdings[faction].forces
        for place in places:
            if place in forces:
                found[faction] = found.get(faction, 0) + forces[place]
    return found


def strongholds_held(board: Board, public: Public) -> dict[str, list[str]]:
    """To hold one is to be the only faction with forces in it (rule 9.1)."""
    held: dict[str, list[str]] = {faction: [] for faction in public.turn_order}
    for stronghold in board.strongholds:
        places = board.places[stronghold]
        there = [key for key in held if not public.holdings[key].forces.keys().isdisjoint(places)]
        if len(there) == 1:
            held[there[0]].append(stronghold)
    return held


def scores(pack: Pack, public: Public) -> dict[str, int]:
    """What each faction would score if the game ended now (rule 9.2)."""
    return {
        faction: pack.rules.stronghold_score * len(held) + public.holdings[faction].spice
        for faction, held in strongholds_held(pack.board, public).items()
    }
