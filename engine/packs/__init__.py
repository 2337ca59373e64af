"""Packs: board, factions, cards, die and prices as TOML."""

from functools import lru_cache
from importlib.resources import files

from engine.board import Board, Territory
from engine.documents import DocumentError, decode, read_toml, validate
from engine.pack import BattleCard, Faction, MarketCard, Pack, Prices, Rules
from engine.packs.checks import faults_in
from engine.packs.schema import BoardSection, PackFile


@lru_cache(maxsize=1)
def default_pack() -> Pack:
    return read_pack(files(__package__).joinpath("arrakis.toml").read_text("utf-8"))


@lru_cache(maxsize=32)
def read_pack(content: bytes | str) -> Pack:
    """Raises `DocumentError`, which names the key and the cause of each mistake."""
    source = decode(content)
    file = validate(PackFile, read_toml(source))
    if faults := faults_in(file):
        raise DocumentError(faults)
    return Pack(
        name=file.name,
        source=source,
        rules=Rules(**file.rules.model_dump()),
        prices=Prices(**file.prices.model_dump()),
        die=tuple(file.die.faces),
        longest_storm=file.die.longest_choice,
        board=_board(file.board),
        factions={
            key: Faction(key, f.name, f.forces, f.spice, f.start, f.leaders, frozenset(f.traits))
            for key, f in file.factions.items()
        },
        doubles=file.doubles,
        worms=file.spice_deck.worms,
        spice_cards=tuple(file.spice_deck.cards),
        battle_cards={
            name: BattleCard(card.trait, card.kind, card.kept, card.copies)
            for name, card in file.battle_deck.items()
        },
        market_cards={
            name: MarketCard(card.trait, card.amount or 0, card.copies)
            for name, card in file.market_deck.items()
        },
        names=file.names,
    )


@lru_cache(maxsize=64)
def names_in(pack: Pack, language: str) -> dict[str, list[str]]:
    """What a pack's things are called in a language. The default pack's names fill its gaps."""
    known = default_pack().names.get(language, {}) | pack.names.get(language, {})
    return {name: known[name] for name in pack.named_things if name in known}


def _board(section: BoardSection) -> Board:
    territories = [
        Territory(
            name,
            each.terrain,
            tuple(each.sectors),
            each.spice.sector if each.spice else None,
            each.spice.amount if each.spice else 0,
        )
        for name, each in section.territories.items()
    ]
    borders = [(place, other) for place, others in section.borders.items() for other in others]
    return Board(section.sectors, section.storm_start, territories, borders)
