"""Weigh what the word lists made of a text against what the trained network makes of it.

The two fail in different ways. So a reading that both give needs little else, one that only the
network gives must be nearly certain, and where they differ the player is asked.
"""

from collections.abc import Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from engine.decisions import order_sets
from engine.decisions.base import Sheet
from engine.decisions.spending import revival_items
from engine.interpret.clauses import PARTS, VERBS
from engine.interpret.learned import sheets
from engine.interpret.learned.reader import Guess, Reader
from engine.interpret.learned.tokens import Token
from engine.interpret.tags import NAMES, Tag
from engine.orders.types import Ask, Fight, Move, Order, Pass, Play, Ship, Slot, Voice
from engine.view import View

# The least chance at which the network's reading is taken: when the word lists offer just the
# same, when they have no orders, and when they have taken others. Then the least to offer it.
_SECONDED, _ALONE, _OVERRULING, _OFFERED = 0.55, 0.75, 0.85, 0.2
# Against their reading of a plain text, it needs more.
_CERTAIN = 0.97
# And more still where the writer changes their mind, which the word lists follow well.
_BEYOND_DOUBT = 0.999
# The least chance that a text is no order, at which the word lists are not believed.
_NO_ORDER = 0.9
# The least chance of the word lists' reading, at which a rival reading does not stop it.
_PLAUSIBLE = 0.2
# One of these must be there, for the network to take a text for the wish to change nothing.
_CONTENT = {Tag.NOT, Tag.NONE, Tag.PASS, Tag.STAY, Tag.KEEP, Tag.FREE, Tag.DEFAULT, Tag.EXAMPLE}
_CONTENT |= {Tag.AMOUNT, Tag.UNCHANGED, Tag.LEAVE, Tag.REVIVE, *PARTS, *NAMES}
_MISLEADING = {Tag.AMOUNT, Tag.NOT, Tag.CORRECTION, Tag.UNSURE, *VERBS, *NAMES}
_PRONOUNS = ("him", "her", "it", "both", "them")
_CHANGES = {Tag.CORRECTION, Tag.NOT, Tag.RATHER_THAN, Tag.VIA, Tag.CANCEL}


class Ruling(Enum):
    STANDS = auto()  # what the word lists gave
    AGREED = auto()  # the same, though the network may also have heard a default being asked for
    TAKE = auto()
    OFFER = auto()
    DOUBT = auto()  # the word lists' orders may be none
    TALK = auto()


class Opinion(NamedTuple):
    """`talk` holds the lines that give nothing to the network's `orders`."""

    ruling: Ruling
    orders: Sequence[Order]
    talk: Sequence[str]


def second_opinion(
    view: View, text: str, standing: Sheet, taken: Sequence[Order], options: list[list[Order]]
) -> Opinion:
    """The word lists have `taken` some orders, or have a question with `options`, or neither."""
    reader = Reader(view, text, standing)
    ordering, guess = reader.ordering, reader.guess()
    lines = {token.piece.line for token in ordering}
    talk = (line.strip() for n, line in enumerate(text.splitlines()) if n not in lines)
    ruling = _ruling(reader, guess, taken, options)
    orders = _with_defaults_asked_for(reader, taken, guess) if ruling is Ruling.AGREED else None
    return Opinion(ruling, orders or guess.orders, [*filter(None, talk)])


def _with_defaults_asked_for(reader: Reader, taken: Sequence[Order], guess: Guess) -> list[Order]:
    """They change nothing, but a receipt without them looks as if they had not been read."""
    if reader.standing or Pass() in taken:
        return list(taken)
    asks = any(token.piece.tag in (Tag.ASK, Tag.VOICE) for token in reader.ordering)
    heard = [o for o in guess.orders if isinstance(o, (Pass | Ask | Voice) if asks else Pass)]
    ours, more = (order_sets.sort(reader.view, each, {}) for each in (taken, heard))
    return order_sets.flat(more | ours)


def _ruling(
    reader: Reader, guess: Guess, taken: Sequence[Order], options: list[list[Order]]
) -> Ruling:
    view, kinds, ordering = reader.view, reader.kinds, reader.ordering
    is_same = partial(sheets.is_same, view, reader.standing)
    chance = guess.chance * kinds[sheets.ORDERS]
    if chance < _CERTAIN and _lists_are_surer(reader, taken, options):
        return Ruling.STANDS
    ranks = [any(isinstance(o, Fight) for o in each) for each in (taken, guess.orders)]
    if _drops_unasked(reader, guess.orders) or (ranks == [True, False] and not view.battles):
        return Ruling.STANDS
    if kinds[sheets.TALK] > _NO_ORDER and is_same(taken, []):
        return Ruling.TALK
    if kinds[sheets.TALK] + kinds[sheets.QUESTION] > _NO_ORDER:
        return Ruling.DOUBT if taken else Ruling.STANDS
    if taken and guess.orders and is_same(taken, guess.orders):
        if _rests_on_remark(reader, taken) or _hopes_for_card(reader):
            return Ruling.DOUBT
        return Ruling.AGREED if chance >= _ALONE else Ruling.STANDS
    is_doubtful = bool(taken) and reader.guess(like=taken).chance < _PLAUSIBLE
    is_idle = is_same(guess.orders, []) and (
        bool(reader.standing) or _CONTENT.isdisjoint(token.piece.tag for token in ordering)
    )
    if not guess.orders or is_idle or chance < _OFFERED:
        return Ruling.DOUBT if is_doubtful and kinds[sheets.BEYOND] < _OFFERED else Ruling.STANDS
    is_offered = any(is_same(option, guess.orders) for option in options)
    least = _OVERRULING if taken else _SECONDED if is_offered and not options[1:] else _ALONE
    is_whole = not _has_loose_end(view, ordering, reader.standing, guess.orders)
    if taken and not reader.standing and any(map(_is_second_thought, ordering)):
        least = _BEYOND_DOUBT
    if chance >= least and is_whole and not _rests_on_remark(reader, guess.orders):
        return Ruling.TAKE
    return Ruling.STANDS if is_offered or (taken and not is_doubtful) else Ruling.OFFER


def _is_second_thought(token: Token) -> bool:
    """ "Instead" more often gives a second choice."""
    return token.piece.tag is Tag.CORRECTION and token.piece.text.lower() != "instead"


def _lists_are_surer(reader: Reader, taken: Sequence[Order], options: list[list[Order]]) -> bool:
    """As where they know every word that counts, or the orders are of a kind seldom seen."""
    if reader.standing and sheets.is_same(reader.view, reader.standing, taken, []):
        return False
    is_rare = any(isinstance(order, Play) and isinstance(order.on, int) for order in taken)
    is_rare &= Slot.MOVE in reader.view.slots
    is_rare |= sum(isinstance(order, Move) for order in taken) > 1
    # "Keep one alive": the dial is given by what it leaves.
    is_rare |= bool(reader.standing and taken) and "alive" in reader.text
    ordering = reader.ordering
    remarks = (token for token in reader.tokens if token not in ordering)
    is_plain = not reader.pages[2:] and all(t.piece.tag is not Tag.WORD for t in ordering)
    is_plain &= not any(token.piece.tag in _MISLEADING for token in remarks)
    return is_rare or (is_plain and bool(taken or options[1:]))


def _drops_unasked(reader: Reader, orders: Sequence[Order]) -> bool:
    """Whether a leader's revival that stands is given up, though no word could call for that."""
    stood, new = (revival_items(each) for each in (order_sets.flat(reader.standing), orders))
    is_dropped = new and any(n in reader.view.mine.dead_leaders and n not in new for n in stood)
    tags = {token.piece.tag for token in reader.ordering}
    return bool(is_dropped) and tags.isdisjoint({*_CHANGES, Tag.LEADER, Tag.LEAD, Tag.LEAVE})


def _hopes_for_card(reader: Reader) -> bool:
    """As in "if it is the Guild Bribe, I play it", which needs the strict grammar."""
    held, pieces = reader.view.secrets.market_cards, [token.piece for token in reader.ordering]
    cards = (p for p in pieces if p.tag is Tag.MARKET_CARD and not p.weak)
    is_hoped = any(card.names[0] not in held for card in cards)
    return is_hoped and Slot.BUY in reader.view.slots and Tag.PLAY in [p.tag for p in pieces]


def _rests_on_remark(reader: Reader, orders: Sequence[Order]) -> bool:
    """Whether a leader is revived, or a card played, that only a remark has named."""
    used = {*revival_items(orders), *(play.card for play in order_sets.plays_in(orders))}
    stood = order_sets.text_of(order_sets.flat(reader.standing))
    named = {name for token in reader.tokens for name in token.piece.names if name not in stood}
    ordering = reader.ordering
    is_pointed_at = any(token.piece.text.lower() in _PRONOUNS for token in ordering)
    return not is_pointed_at and bool((used & named).difference(*(t.piece.names for t in ordering)))


def _has_loose_end(
    view: View, ordering: Sequence[Token], standing: Sheet, orders: Sequence[Order]
) -> bool:
    """Whether the words that bear on an order hold something for which the network has no field."""
    tags = {token.piece.tag for token in ordering}
    has_cases = any(
        isinstance(order, Voice | Ask | Fight) or (isinstance(order, Ship) and order.otherwise)
        for order in orders
    )
    if any(token.piece.text.lower() in ("if", "unless") for token in ordering) and not has_cases:
        return True
    if Slot.PLAN in view.slots and {Tag.TRAITOR, Tag.NOT} <= tags:
        return True
    is_as_before = any(token.piece.text.lower().endswith(("same", "before")) for token in ordering)
    if is_as_before and Slot.PLAN in view.slots and not (standing or view.battles[1:]):
        return True
    held = {*view.secrets.battle_cards, *view.secrets.market_cards}
    sorts = (Tag.MARKET_CARD, *[Tag.BATTLE_CARD] * (Slot.PLAN in view.slots))
    named = [token.piece for token in ordering if not token.piece.weak]
    if any(piece.tag in sorts and held.isdisjoint(piece.names) for piece in named):
        return True
    if Slot.SHIP not in view.slots and Slot.MOVE not in view.slots:
        return False
    known = order_sets.text_of([*orders, *order_sets.flat(standing)])
    known += " ".join([view.board.sink, *view.mine.forces])
    places = (piece.names for piece in named if piece.tag is Tag.PLACE)
    is_left = any(all(name not in known for name in names) for names in places)
    return is_left and tags.isdisjoint(_CHANGES)
