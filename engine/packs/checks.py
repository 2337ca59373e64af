"""What must agree across a pack's sections, once each has the right shape."""

import re
from collections.abc import Iterable, Iterator

from engine.board import Territory
from engine.documents import key_path, near
from engine.effects import EFFECTS
from engine.orders.grammar import FORMS
from engine.orders.words import RESERVED, words_of
from engine.packs.schema import PackFile
from engine.state import MOST_PLAYERS
from engine.traits import Terrain, Trait, Use

Fault = tuple[tuple[object, ...], str]
_ONE_HOLDER = (Trait.PRESCIENCE, Trait.SEVERAL_TRAITORS, Trait.PAID_FOR_CARDS)


def faults_in(file: PackFile) -> list[str]:
    places = {
        place: name
        for name, each in file.board.territories.items()
        for place in Territory(name, each.terrain, tuple(each.sectors)).places
    }
    checks = (
        _territories(file),
        _borders(file, places),
        _factions(file, places),
        _doubles(file),
        _decks(file),
        _names(file),
        _translated_names(file),
    )
    return [f"{key_path(*key)}: {cause}" for check in checks for key, cause in check]


def _unknown(name: str, what: str, known: Iterable[str]) -> str:
    return f'"{name}" is not {what}{near(name, known)}'


def _territories(file: PackFile) -> Iterator[Fault]:
    board, rules = file.board, file.rules
    if board.storm_start > board.sectors:
        yield ("board", "storm_start"), f"the board has sectors 1 to {board.sectors}"
    if rules.first_victory_round > rules.rounds:
        yield ("rules", "first_victory_round"), f"the game has only {rules.rounds} rounds"
    terrains = [each.terrain for each in board.territories.values()]
    if terrains.count(Terrain.POLAR_SINK) != 1:
        yield ("board", "territories"), 'exactly one must have terrain = "polar_sink"'
    if (strongholds := terrains.count(Terrain.STRONGHOLD)) < rules.strongholds_to_win:
        yield ("rules", "strongholds_to_win"), f"the board has only {strongholds} strongholds"
    for name, each in board.territories.items():
        key = ("board", "territories", name)
        if (each.terrain is Terrain.POLAR_SINK) == bool(each.sectors):
            yield (*key, "sectors"), "the polar sink has none; any other has at least one"
        if max(each.sectors, default=0) > board.sectors:
            yield (*key, "sectors"), f"the board has sectors 1 to {board.sectors}"
        if len(set(each.sectors)) < len(each.sectors):
            yield (*key, "sectors"), "a sector is listed twice"
        if each.spice and each.terrain is not Terrain.SAND:
            yield (*key, "spice"), "spice appears only on sand"
        if each.spice and each.spice.sector not in each.sectors:
            yield (*key, "spice", "sector"), f"must be one of its sectors, {each.sectors}"


def _borders(file: PackFile, places: dict[str, str]) -> Iterator[Fault]:
    beside: dict[str, set[str]] = {place: set() for place in places}
    for place, others in file.board.borders.items():
        key = ("board", "borders", place)
        if place not in places:
            yield key, _unknown(place, "a place", places)
            continue
        for other in others:
            if other not in places:
                yield key, _unknown(other, "a place", places)
            elif other == place or other in beside[place]:
                yield key, f'the border with "{other}" is listed twice, or is with itself'
            else:
                beside[place].add(other)
                beside[other].add(place)

    def apart(group: list[str]) -> list[str]:
        joined = sorted(group, key=lambda place: -len(beside[place]))[:1]
        for place in joined:
            joined.extend(beside[place].intersection(group).difference(joined))
        return [place for place in group if place not in joined]

    if cut_off := apart(list(places)):
        yield ("board", "borders"), f"no border leads to {', '.join(cut_off[:5])}"
    for name in file.board.territories:
        if loose := apart([place for place in places if places[place] == name]):
            yield ("board", "borders"), f'"{loose[0]}" has no border with the rest of {name}'


def _factions(file: PackFile, places: dict[str, str]) -> Iterator[Fault]:
    draw = file.rules.traitor_draw
    for key, faction in file.factions.items():
        if not re.fullmatch("[a-z][a-z_]{0,29}", key):
            yield ("factions", key), "a faction's key is up to 30 lower-case letters"
        for place in faction.start:
            if place not in places:
                yield ("factions", key, "start"), _unknown(place, "a place", places)
        if sum(faction.start.values()) > faction.forces:
            yield ("factions", key, "start"), f"places more than its {faction.forces} forces"
        if not {Trait.SHIPS, Trait.DEPLOYS}.intersection(faction.traits):
            yield ("factions", key, "traits"), 'needs "ships" or "deploys" to bring forces in'
        if len(faction.leaders) < draw:
            yield ("factions", key, "leaders"), f"needs {draw} or more, for rules.traitor_draw"
    for trait in _ONE_HOLDER:
        holders = [key for key, faction in file.factions.items() if trait in faction.traits]
        if len(holders) > 1:
            yield ("factions", holders[1], "traits"), f'"{trait}" already belongs to {holders[0]}'


def _doubles(file: PackFile) -> Iterator[Fault]:
    halves = [*file.doubles, *file.doubles.values()]
    if file.doubles and (len(file.doubles) != 2 or len(set(halves)) != 4):
        yield ("doubles",), "needs two pairs, of four different factions"
    for key, half in file.doubles.items():
        unknown = [name for name in (key, half) if name not in file.factions]
        for name in unknown:
            yield ("doubles", key), _unknown(name, "a faction", file.factions)
        if not unknown:
            placed = sum(sum(file.factions[name].start.values()) for name in (key, half))
            if placed > file.factions[key].forces:
                yield ("doubles", key), "the two halves start with more forces than it has"


def _decks(file: PackFile) -> Iterator[Fault]:
    sites = [name for name, each in file.board.territories.items() if each.spice]
    for number, pair in enumerate(file.spice_deck.cards):
        key = ("spice_deck", "cards", number)
        for name in pair:
            if name not in sites:
                yield key, _unknown(name, "a territory with a spice site", sites)
        if pair[0] == pair[1]:
            yield key, "names one territory twice"
    kinds = [c.kind for c in file.battle_deck.values() if c.trait is Use.WEAPON and c.kind]
    for name, card in file.battle_deck.items():
        if (card.trait in (Use.WEAPON, Use.DEFENSE)) != (card.kind is not None):
            yield ("battle_deck", name, "kind"), "a weapon or defense has one; no other card does"
        elif card.kind and card.kind not in kinds:
            yield ("battle_deck", name, "kind"), _unknown(card.kind, "any weapon's kind", kinds)
    for name, offer in file.market_deck.items():
        if EFFECTS[offer.trait].has_amount == (offer.amount is None):
            needs = "takes none" if offer.amount else "needs one"
            yield ("market_deck", name, "amount"), f'"{offer.trait}" {needs}'
    if not kinds and any(Trait.VOICE in each.traits for each in file.factions.values()):
        yield ("battle_deck",), "needs a weapon, for the Voice to name"
    players = min(len(file.factions), MOST_PLAYERS)
    for deck, size, hand in (
        ("battle_deck", sum(c.copies for c in file.battle_deck.values()), file.rules.battle_hand),
        ("market_deck", sum(c.copies for c in file.market_deck.values()), file.rules.market_hand),
    ):
        if size < players * hand:
            yield (deck,), f"has {size} cards, but {players} full hands take {players * hand}"


def _reserved_words(on_board: bool, words: tuple[str, ...]) -> set[str]:
    """The words of a name that an order would read as something else."""
    alone = {*FORMS, "none", "nothing", "nobody", "free", "all"} if len(words) == 1 else set()
    return (alone | RESERVED | ({"to"} if on_board else {"with", "no"})) & set(words)


def _names(file: PackFile) -> Iterator[Fault]:
    """Players must be able to type each name in an order, and mean only one thing by it."""
    groups: list[list[tuple[tuple[object, ...], str]]] = [
        [(("board", "territories", name), name) for name in file.board.territories],
        [(("factions", key, "name"), each.name) for key, each in file.factions.items()],
        [
            *(
                (("factions", k, "leaders", n), n)
                for k, f in file.factions.items()
                for n in f.leaders
            ),
            *((("battle_deck", name), name) for name in file.battle_deck),
            *((("market_deck", name), name) for name in file.market_deck),
        ],
        list(
            {
                card.kind: (("battle_deck", name, "kind"), card.kind)
                for name, card in file.battle_deck.items()
                if card.kind
            }.values()
        ),
    ]
    for group in groups:
        seen: dict[tuple[str, ...], tuple[object, ...]] = {}
        for key, name in group:
            words = tuple(words_of(name))
            if not words or not all(word.isalpha() for word in words):
                yield key, "a name needs letters, and no digits, commas or other signs"
            elif taken := _reserved_words(key[0] == "board", words):
                yield key, f'"{min(taken)}" is a word of the order language; choose another name'
            elif words in seen:
                yield key, f"reads the same in an order as {key_path(*seen[words])}"
            seen[words] = key


def _translated_names(file: PackFile) -> Iterator[Fault]:
    """None is misspelt or stands for two things. One for a thing that was taken out is ignored."""
    known = {*file.board.territories, *file.battle_deck, *file.market_deck}
    for faction in file.factions.values():
        known |= {faction.name, *faction.leaders}
    for language, names in file.names.items():
        seen: dict[str, str] = {}
        for name, forms in names.items():
            if name not in known and near(name, known - names.keys()):
                yield ("names", language, name), _unknown(name, "a name in this pack", known)
            for form in forms:
                if seen.setdefault(form, name) != name:
                    yield ("names", language, name), f'"{form}" already stands for {seen[form]}'
