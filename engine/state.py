"""A game's state as plain data, sorted by who may see it."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from engine.orders.types import Clause, Part, Plan, Play, Slot

MOST_PLAYERS = 4


class Pace(StrEnum):
    TABLE = "table"
    POSTAL = "postal"
    EXPRESS = "express"


class Phase(StrEnum):
    SETUP = "setup"
    STORM = "storm"
    SPICE_BLOW = "spice_blow"
    GAIN_CARDS = "gain_cards"
    REVIVAL = "revival"
    MOVEMENT = "movement"
    BATTLE = "battle"
    COLLECTION = "collection"
    OVER = "over"


@dataclass(frozen=True, slots=True)
class Options:
    """`market_hand` of None takes the pack's limit. `doubled` is for two players.

    `handicaps` holds factions, each with the spice that it starts without.
    """

    factions: tuple[str, ...]
    pace: Pace = Pace.POSTAL
    market_hand: int | None = None
    doubled: bool = False
    handicaps: tuple[tuple[str, int], ...] = ()


class _Mutable:
    """A part of the state that play changes. `copy` is several times faster than `deepcopy`."""

    __slots__: tuple[str, ...] = ()

    def copy(self) -> Self:
        return type(self)(*[_copied(getattr(self, name)) for name in self.__slots__])


def _copied(value: Any) -> Any:
    if type(value) is list:
        nested = value and isinstance(value[0], _Mutable)
        return [each.copy() for each in value] if nested else value[:]
    if type(value) is dict:
        return {key: _copied(each) for key, each in value.items()}
    return value.copy() if isinstance(value, _Mutable) else value


@dataclass(slots=True)
class Holdings(_Mutable):
    """What everyone can see of one faction (rule 1.5)."""

    spice: int
    reserves: int
    tanks: int = 0
    forces: dict[str, int] = field(default_factory=dict)
    dead_leaders: list[str] = field(default_factory=list)
    fought_in: dict[str, str] = field(default_factory=dict)
    harvest: int = 0

    def forces_on(self, places: tuple[str, ...]) -> int:
        count, forces = 0, self.forces
        for place in places:
            if place in forces:
                count += forces[place]
        return count


@dataclass(slots=True)
class Battle(_Mutable):
    """Two factions on one side of the storm in one territory. `first` wins ties."""

    territory: str
    ground: tuple[str, ...]
    first: str
    second: str
    # Decisions still to be made before the plans, as (faction, slot).
    undecided: list[tuple[str, Slot]] = field(default_factory=list)
    # By the faction that must obey: whether to use the kind of weapon, and the kind.
    voiced: dict[str, tuple[bool, str]] = field(default_factory=dict)
    seer: str | None = None
    asked: Part | None = None
    begun: bool = False
    planned: list[str] = field(default_factory=list)

    @property
    def sides(self) -> tuple[str, str]:
        return self.first, self.second

    @property
    def key(self) -> str:
        return f"{self.first} {self.second} {self.ground[0]}"

    def opponent(self, faction: str) -> str:
        return self.second if faction == self.first else self.first


@dataclass(slots=True)
class Public(_Mutable):
    """What everyone can see. `requests` says who must decide what in the open wait."""

    turn_order: list[str]
    holdings: dict[str, Holdings]
    storm: int
    round: int = 1
    phase: Phase = Phase.SETUP
    spice: dict[str, int] = field(default_factory=dict)
    storm_steered_by: str | None = None
    battles: list[Battle] = field(default_factory=list)
    # Factions that may still say in which order they fight.
    choosing: list[str] = field(default_factory=list)
    # At table pace, the factions whose turn in this phase has not come yet.
    yet_to_act: list[str] = field(default_factory=list)
    wait: int = 0
    requests: dict[str, tuple[Slot, ...]] = field(default_factory=dict)
    winners: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class SealedPlan:
    """At express pace, one plan that a battle may get. With no `plan`, its author is asked then."""

    battle: str
    condition: tuple[Clause, ...]
    plan: Plan | None
    plays: tuple[Play, ...]


@dataclass(slots=True)
class Secrets(_Mutable):
    """What one faction alone knows."""

    battle_cards: list[str] = field(default_factory=list)
    market_cards: list[str] = field(default_factory=list)
    traitors: list[str] = field(default_factory=list)
    traitor_offer: list[str] = field(default_factory=list)
    hands_seen: dict[str, list[str]] = field(default_factory=dict)
    next_storm: int | None = None
    plan: Plan | None = None
    plan_cards: list[Play] = field(default_factory=list)
    foreseen: int | str | None = None
    sealed_plans: list[SealedPlan] = field(default_factory=list)


@dataclass(slots=True)
class Deck(_Mutable):
    """The top of each pile is its last card."""

    cards: list[str]
    discards: list[str] = field(default_factory=list)


@dataclass(slots=True)
class State(_Mutable):
    public: Public
    secrets: dict[str, Secrets]
    decks: dict[str, Deck]
    # Shuffles of each deck so far this round.
    shuffles: dict[str, int] = field(default_factory=dict)
