"""Cut a text into the network's tokens, each with features that say what it is in this position."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from engine.decisions import stages
from engine.interpret.clauses import clauses_of
from engine.interpret.english import ENGLISH
from engine.interpret.linking import link
from engine.interpret.tagging import located, tag_text
from engine.interpret.tags import NAMES, Piece, Tag
from engine.state import Battle
from engine.view import View

_CHANGES = (Tag.CORRECTION, Tag.CANCEL)


@dataclass(slots=True, eq=False)
class Token:
    """A word, or a whole name. `piece` is tagged by the word list alone, without its neighbours."""

    piece: Piece
    start: int
    end: int
    features: list[str]
    number: int | None = None
    sector: int | None = None


def tokens_of(view: View, text: str) -> list[Token]:
    """The first token stands for the whole text, and has no words."""
    seen = stages.marching_view(view, {}) if stages.is_whole_turn(view) else view
    pieces = tag_text(seen, ENGLISH, text)
    alone = [replace(piece) for piece in pieces]
    clauses = clauses_of(seen, link(seen, pieces))
    clause_of = {piece: clause for clause in clauses for piece in clause.pieces}
    placed, latest = located(text, pieces), {piece.tag: piece for piece in alone}
    last_change = max((at for piece, at, _ in placed if piece.tag in _CHANGES), default=0)
    found = [Token(Piece(Tag.STOP, "", -1), 0, 0, ["start"])]
    for (linked, start, end), piece in zip(placed, alone, strict=True):
        if piece.text == "\n" and found[-1].piece.text in ("\n", ""):
            continue
        piece.names = piece.names or linked.names
        number = piece.amount.number if piece.tag is Tag.AMOUNT else None
        if piece.figure and (linked.tag is Tag.AMOUNT or piece.tag is Tag.WORD):
            number = piece.figure
        shared = [f"tag:{piece.tag.name}", f"linked:{linked.tag.name}", *["past"] * piece.past]
        if clause := clause_of.get(linked):
            shared += [f"mood:{clause.mood.name}", *["corrects"] * clause.corrects]
        shared += _of_name(view, piece) if piece.names else ()
        shared += _of_number(view, number) if number is not None else ()
        shared += ["latest"] * (piece is latest[piece.tag])
        shared += ["before change"] * (start < last_change)
        for word in _words(piece):
            found.append(Token(piece, start, end, [*shared, *word], number, linked.sector))
    return found


def _words(piece: Piece) -> Iterator[list[str]]:
    """A sure name is known only by its sort, so that any pack's names are read alike."""
    words = piece.text.replace("’", "'").split() or ["line"]
    if piece.tag in NAMES and not piece.weak and (words[1:] or piece.tag is Tag.FACTION):
        yield ["name"]
        return
    for word in words:
        lower = word.lower()
        ends = [f"word^{lower[:4]}", f"word${lower[-3:]}"] if len(lower) > 4 else []
        yield [f"word:{lower}", *ends, *["capital"] * word[0].isupper()]


def _of_name(view: View, piece: Piece) -> list[str]:
    secrets, names = view.secrets, set(piece.names)
    territory_of = view.board.territory_of
    sorts: dict[str, Collection[str]] = {
        "own": [view.me, *view.setting.factions[view.me].leaders],
        "dead": view.mine.dead_leaders,
        "held": [*secrets.battle_cards, *secrets.market_cards],
        "offered": secrets.traitor_offer,
        "traitor": secrets.traitors,
        "stack": [territory_of[place] for place in view.mine.forces],
        "spice": [territory_of[place] for place in view.public.spice],
        "battle": [name for b in view.battles for name in (b.territory, b.opponent(view.me))],
        "stronghold": view.board.strongholds,
        "sink": [view.board.sink],
    }
    found = [sort for sort, known in sorts.items() if not names.isdisjoint(known)]
    if card := view.pack.battle_cards.get(piece.names[0]):
        found += [f"use:{card.use}", f"kind:{card.kind}"]
    if market_card := view.pack.market_cards.get(piece.names[0]):
        found.append(f"effect:{market_card.effect}")
    return found + ["weak"] * piece.weak


def _of_number(view: View, number: int) -> list[str]:
    mine = view.mine
    counts = {
        "purse": [mine.spice],
        "tanks": [mine.tanks],
        "round": [view.public.round],
        "forces": mine.forces.values(),
        "pile": view.public.spice.values(),
    }
    return [f"number:{min(number, 12)}", *(f"={k}" for k, n in counts.items() if number in n)]


def inputs(
    view: View, tokens: list[Token], stands: Collection[object], battle: Battle | None
) -> list[list[str]]:
    """Each token's features, with those of the question, and of the one `battle` that is read for.

    `stands` holds the names and numbers in the orders that stand.
    """
    asked = [f"slot:{slot}" for slot in view.slots] + ["amends"] * bool(stands)
    asked += [f"trait:{trait}" for trait in sorted(view.setting.factions[view.me].traits)]
    this: set[str] = set()
    others: set[str] = set()
    if battle and view.battles[1:]:
        for each in view.battles:
            (this if each is battle else others).update((each.territory, each.opponent(view.me)))
        asked += [f"nth:{view.battles.index(battle)}", *["nth:last"] * (battle is view.battles[-1])]
    rows, topic = [], list[str]()
    for token in tokens:
        names = token.piece.names
        if not (this | others).isdisjoint(names) and (this & others).isdisjoint(names):
            topic = ["after other" if this.isdisjoint(names) else "after this"]
        marks = {
            "stands": token.number in stands or any(name in stands for name in names),
            "this": not this.isdisjoint(names),
            "other": not others.isdisjoint(names),
        }
        rows.append([*token.features, *asked, *topic, *(mark for mark in marks if marks[mark])])
    return rows
