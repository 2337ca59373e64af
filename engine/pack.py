"""The components of a game, as the engine uses them. `engine.packs` reads them from TOML."""

from dataclasses import dataclass, field
from functools import cached_property

from engine.board import Board
from engine.effects import Effect
from engine.traits import Trait, Use

WORM = "worm"
STORM_FACE = "storm"


@dataclass(frozen=True, slots=True)
class Rules:
    rounds: int
    first_victory_round: int
    strongholds_to_win: int
    stronghold_score: int
    traitor_draw: int
    battle_hand: int
    market_hand: int
    move_range: int
    deploy_limit: int
    free_revivals: int
    spice_per_force: int
    minimum_spice: int


@dataclass(frozen=True, slots=True)
class Prices:
    market_card: int
    revival: int
    shipping: int


@dataclass(frozen=True, slots=True)
class Faction:
    key: str
    name: str
    forces: int
    spice: int
    start: dict[str, int]
    leaders: dict[str, int]
    traits: frozenset[Trait]

    def doubled_with(self, half: "Faction") -> "Faction":
        """One set of forces, with the spice, leaders and abilities of both halves."""
        places = self.start | half.start
        return Faction(
            self.key,
            f"{self.name}-{half.name}",
            self.forces,
            self.spice + half.spice,
            {place: self.start.get(place, 0) + half.start.get(place, 0) for place in places},
            self.leaders | half.leaders,
            self.traits | half.traits,
        )


@dataclass(frozen=True, slots=True)
class BattleCard:
    use: Use
    kind: str | None
    kept: bool
    copies: int


@dataclass(frozen=True, slots=True)
class MarketCard:
    effect: Effect
    amount: int
    copies: int


@dataclass(frozen=True, eq=False)
class Pack:
    """Board, factions, cards, die and prices. `source` is the TOML that it was read from."""

    name: str
    source: str = field(repr=False)
    rules: Rules
    prices: Prices
    die: tuple[int | str, ...]
    longest_storm: int
    board: Board
    factions: dict[str, Faction]
    doubles: dict[str, str]
    worms: int
    spice_cards: tuple[tuple[str, str], ...]
    battle_cards: dict[str, BattleCard]
    market_cards: dict[str, MarketCard]
    # By language, what each name is called. The first is the one to show.
    names: dict[str, dict[str, list[str]]] = field(default_factory=dict, repr=False)

    @cached_property
    def named_things(self) -> tuple[str, ...]:
        factions = (faction.name for faction in self.factions.values())
        cards = (*self.battle_cards, *self.market_cards)
        return tuple(dict.fromkeys((*factions, *self.board.territories, *self.strength, *cards)))

    @cached_property
    def strength(self) -> dict[str, int]:
        """Of every leader, and 0 for a card that stands in for one."""
        heroes = {name: 0 for name, card in self.battle_cards.items() if card.use is Use.HERO}
        return heroes | {
            leader: strength
            for faction in self.factions.values()
            for leader, strength in faction.leaders.items()
        }

    @cached_property
    def weapon_kinds(self) -> tuple[str, ...]:
        cards = self.battle_cards.values()
        return tuple(dict.fromkeys(c.kind for c in cards if c.use is Use.WEAPON and c.kind))

    @cached_property
    def spice_sites(self) -> dict[str, tuple[str, str]]:
        """The two territories on each spice card, by the card's name."""
        return {" / ".join(sites): sites for sites in self.spice_cards}

    @cached_property
    def decks(self) -> dict[str, tuple[str, ...]]:
        """Every card of the spice, battle and market decks, unshuffled."""
        return {
            "spice": tuple(" / ".join(sites) for sites in self.spice_cards) + (WORM,) * self.worms,
            "battle": tuple(n for n, c in self.battle_cards.items() for _ in range(c.copies)),
            "market": tuple(n for n, c in self.market_cards.items() for _ in range(c.copies)),
        }
