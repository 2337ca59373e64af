"""Which cards a text plays, and which it only mentions or holds back."""

from collections.abc import Iterator
from itertools import product

from engine.decisions.cards import plays_of
from engine.effects import EFFECTS, PlayedOn, timing_of
from engine.interpret.clauses import Clause, Mood
from engine.interpret.meanings import Meanings
from engine.interpret.tags import NAMES, Piece, Tag
from engine.messages import Message
from engine.orders.types import Play
from engine.state import Phase
from engine.view import View

_HOLDS_BACK = (Tag.NOT, Tag.KEEP, Tag.CANCEL, Tag.STAY, Tag.LEAVE, Tag.NONE, Tag.PASS)
_ENDS_HOLDING = (Tag.PLAY, Tag.WITH, Tag.AMOUNT, Tag.SHIP, Tag.MOVE, Tag.REVIVE, Tag.LEADER)


def is_held_back(clause: Clause, piece: Piece) -> bool:
    """ "Don't use the Ghola", "saving Hajr", "Karama stays in my hand"."""
    at = clause.pieces.index(piece)
    nearest = (p for p in clause.pieces[:at][::-1] if p.tag in (*_HOLDS_BACK, *_ENDS_HOLDING))
    first, second = next(nearest, None), next(nearest, None)
    if (
        first
        and first.tag is Tag.PLAY
        and second
        and second.tag is Tag.NOT
        and Tag.OTHERS not in clause.tags
    ):
        return True
    after = [each.tag for each in clause.pieces[at + 1 :] if each.tag is not Tag.ME]
    ends = next((i for i, tag in enumerate(after) if tag in (*_ENDS_HOLDING, *NAMES)), len(after))
    near = after[: min(ends, 4)]
    stays = bool({Tag.STAY, Tag.LAST, Tag.KEEP} & {*near}) and not (
        first and first.tag in (Tag.PLAY, Tag.WITH)
    )
    stays |= after in ([Tag.NOT], [Tag.NONE]) or after[:2] == [Tag.NOT, Tag.PLAY]
    return stays or (first is not None and first.tag in _HOLDS_BACK)


def faction_of(view: View, piece: Piece) -> str | None:
    """The rival that a faction's name, or a leader's, stands for."""
    for key in view.rivals:
        faction = view.setting.factions[key]
        halves = {key, view.pack.doubles.get(key) if view.setting.options.doubled else key}
        if (halves | faction.leaders.keys()).intersection(piece.names):
            return key
    return None


def turn_cards(view: View, clauses: list[Clause], found: Meanings) -> list[list[Play]]:
    """Every set of market cards that the text could play in a turn.

    The pieces that say what a card is played on are used up.
    """
    cards = view.pack.market_cards
    usable = [n for n in view.secrets.market_cards if timing_of(cards[n]).phase is Phase.MOVEMENT]
    played: dict[tuple[str, ...], list[Play]] = {}
    mentioned: set[tuple[str, ...]] = set()
    for at, clause in enumerate(clauses):
        if clause.mood in (Mood.STATEMENT, Mood.ABOUT_OTHERS) and not clause.has(*_HOLDS_BACK):
            mentioned |= {p.names for p in clause.all(Tag.MARKET_CARD) if p.names[0] in usable}
        for piece in clause.all(Tag.MARKET_CARD, Tag.CARD) if clause.is_meant else ():
            names = tuple(dict.fromkeys(piece.names or usable))
            is_vague = piece.tag is Tag.CARD
            if (
                is_vague
                and len(played) == 1
                and not clause.has(Tag.MARKET_CARD)
                and clause.corrects
                and is_held_back(clause, piece)
            ):
                played.clear()
                clause.used = True
            if is_vague and (clause.has(Tag.MARKET_CARD) or played or not clause.has(Tag.PLAY)):
                continue
            is_foreign = not set(names) & set(usable) and not clause.has(Tag.PLAY, Tag.WITH)
            declined = [c.tags for c in clauses[at + 1 : at + 2] if c.opener.tag is Tag.COLON]
            if is_held_back(clause, piece) or declined in ([{Tag.NOT}], [{Tag.NONE}], [{Tag.KEEP}]):
                clause.used |= played.pop(names, None) is not None
                _use_up_verbs(clause)
            elif names and not is_foreign:
                played[names] = [
                    p for n in names for p in _plays(view, n, clauses[at : at + 4], found)
                ]
                clause.used = True
                is_plain = clause.has(
                    Tag.SEND,
                    Tag.SHIP,
                    Tag.PLAY,
                    Tag.WITH,
                    Tag.AMOUNT,
                    Tag.PLACE,
                    Tag.FACTION,
                    Tag.VIA,
                )
                if clause.unknown_words and not is_plain:
                    found.ask(Message("I cannot tell whether you play {card}.", card=names[0]))
    sets = [list(plays) for plays in product(*played.values())]
    for names in sorted(mentioned - played.keys())[:1]:
        if any(clause.is_meant and clause.has(Tag.AMOUNT) for clause in clauses):
            found.ask(Message("I cannot tell whether you play {card}.", card=names[0]))
            sets = [
                [*each, play] for each in sets for play in _plays(view, names[0], clauses, found)
            ] + sets
    return sets


def _use_up_verbs(clause: Clause) -> None:
    """Or the "no" of "no Hajr" would be read again, as saying something of a move."""
    for piece in clause.all(*_HOLDS_BACK)[:1]:
        piece.tag = Tag.WORD


def _plays(view: View, name: str, clauses: list[Clause], found: Meanings) -> Iterator[Play]:
    target = EFFECTS[view.pack.market_cards[name].effect].target
    if target not in (PlayedOn.RIVAL, PlayedOn.NUMBER):
        yield Play(name)
        return
    on: int | str | None = None
    for clause in clauses:
        if on is not None and not (clause.corrects and not clause.has(Tag.PLACE)):
            continue
        is_own = clause is clauses[0] or not clause.has(Tag.SHIP, Tag.PLACE)
        for piece in clause.pieces if is_own else ():
            if target is PlayedOn.RIVAL and (rival := faction_of(view, piece)):
                on, piece.tag = rival, Tag.WORD
            elif target is PlayedOn.NUMBER and piece.tag is Tag.AMOUNT and not piece.amount.but:
                most = view.pack.market_cards[name].amount
                on, piece.tag = piece.amount.out_of(most)[-1], Tag.WORD
                at = clause.pieces.index(piece)
                if at and (before := clause.pieces[at - 1]).tag is Tag.SECTOR:
                    on, before.tag = (on - view.public.storm) % view.board.sectors, Tag.WORD
            else:
                continue
            clause.used = True
            for verb in (
                clause.all(Tag.MOVE, Tag.SEND, Tag.STAY) if not clause.has(Tag.PLACE) else ()
            ):
                verb.tag = Tag.WORD
            break
    if on is None and target is PlayedOn.NUMBER:
        for clause in (c for c in clauses if c.has(Tag.STORM) and c.has(Tag.STAY)):
            on, clause.used = 0, True
            for verb in clause.all(Tag.STAY):
                verb.tag = Tag.WORD
    if on is not None:
        yield Play(name, on)
        return
    legal = plays_of(view, name)
    if legal[1:]:
        found.ask(Message("{card} needs something after its name.", card=name))
    yield from legal or [Play(name)]
