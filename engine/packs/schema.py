"""The shape of a pack file."""

from typing import Annotated

from pydantic import AfterValidator, Field, PlainValidator

from engine import emoji
from engine.documents import Section
from engine.effects import Effect
from engine.pack import STORM_FACE
from engine.traits import Terrain, Trait, Use


def _face(value: object) -> int | str:
    if value == STORM_FACE:
        return STORM_FACE
    if type(value) is int and 0 <= value <= 99:
        return value
    raise ValueError(f'should be a number of sectors from 0 to 99, or "{STORM_FACE}"')


def _one_line(value: str) -> str:
    if not value.strip() or emoji.printable(value) != value or len(value) > 40:
        raise ValueError("should be one line of 1 to 40 characters")
    return value


Count = Annotated[int, Field(strict=True, ge=0, le=999)]
Positive = Annotated[int, Field(strict=True, ge=1, le=99)]
Face = Annotated[int | str, PlainValidator(_face, json_schema_input_type=int | str)]
Name = Annotated[str, AfterValidator(_one_line)]


class RulesSection(Section):
    rounds: Positive
    first_victory_round: Positive
    strongholds_to_win: Positive
    stronghold_score: Count
    traitor_draw: Positive
    battle_hand: Count
    market_hand: Count
    move_range: Positive
    deploy_limit: Positive
    free_revivals: Count
    spice_per_force: Count
    minimum_spice: Count


class PricesSection(Section):
    market_card: Positive
    revival: Positive
    shipping: Positive


class DieSection(Section):
    faces: list[Face] = Field(min_length=1)
    longest_choice: Positive


class FactionSection(Section):
    name: Name
    forces: Positive
    spice: Count
    start: dict[str, Positive] = Field(default_factory=dict)
    traits: list[Trait]
    leaders: dict[Name, Count] = Field(min_length=1)


class SpiceDeckSection(Section):
    worms: Count
    cards: list[tuple[str, str]] = Field(min_length=1)


class BattleCardSection(Section):
    trait: Use
    kind: Name | None = None
    kept: Annotated[bool, Field(strict=True)] = False
    copies: Positive = 1


class MarketCardSection(Section):
    trait: Effect
    amount: Positive | None = None
    copies: Positive = 1


class SiteSection(Section):
    sector: Positive
    amount: Positive


class TerritorySection(Section):
    terrain: Terrain
    sectors: list[Positive]
    spice: SiteSection | None = None


class BoardSection(Section):
    sectors: Positive
    storm_start: Positive
    territories: dict[Name, TerritorySection]
    borders: dict[str, list[str]]


class PackFile(Section):
    name: Name
    rules: RulesSection
    prices: PricesSection
    die: DieSection
    factions: dict[str, FactionSection] = Field(min_length=2)
    doubles: dict[str, str] = Field(default_factory=dict)
    spice_deck: SpiceDeckSection
    battle_deck: dict[Name, BattleCardSection]
    market_deck: dict[Name, MarketCardSection]
    board: BoardSection
    names: dict[str, dict[str, Annotated[list[Name], Field(min_length=1)]]] = Field(
        default_factory=dict
    )
