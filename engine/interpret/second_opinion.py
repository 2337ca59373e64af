"""Weigh what the word lists made of a text against what the trained network makes of it.

The two fail in different ways. So a reading that both give needs little else, one that only the
network gives must be nearly certain, and where they differ the player is asked.
"""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from engine.decisions import order_sets
from engine.decisions.base import Sheet
from engine.interpret.learned import sheets
from engine.interpret.learned.reader import Reader
from engine.interpret.learned.tokens import Token
from engine.interpret.tags import Tag
from engine.orders.types import Ask, Fight, Order, Ship, Slot, Voice
from engine.view import View

# The least chance at which the network's reading is taken: alone, when the word lists offer the
# same, and when they have taken another. Then the least at which it is offered.
_ALONE, _SECONDED, _OVERRULING, _OFFERED = 0.8, 0.55, 0.9, 0.2
# The least chance that a text is no order, at which the word lists are not believed.
_NO_ORDER = 0.9
# The least chance of the word lists' reading, at which a rival reading does not stop it.
_PLAUSIBLE = 0.1


class Ruling(Enum):
    STANDS = auto()  # what the word lists gave
    TAKE = auto()
    OFFER = auto()
    DOUBT = auto()  # the word lists' orders may be none
    TALK = auto()


class Opinion(NamedTuple):
    """`talk` holds the lines that give nothing to the network's `orders`."""

    ruling: Ruling
    orders: Sequence[Order] = ()
    talk: Sequence[str] = ()


def second_opinion(
    view: View, text: str, standing: Sheet, taken: Sequence[Order], offered: Sequence[Order]
) -> Opinion:
    """The word lists have `taken` some orders, or `offered` some first in a question, or neither."""
    reader = Reader(view, text, standing)
    kinds, (orders, chance) = reader.kinds, reader.guess()
    chance *= kinds[sheets.ORDERS]
    ordering = reader.ordering()
    lines = {token.piece.line for token in ordering}
    talk = [each.strip() for n, each in enumerate(text.splitlines()) if n not in lines]
    opinion = Opinion(Ruling.STANDS, orders, [*filter(None, talk)])
    if not taken and kinds[sheets.TALK] > _NO_ORDER:
        return opinion._replace(ruling=Ruling.TALK)
    if kinds[sheets.TALK] + kinds[sheets.QUESTION] > _NO_ORDER:
        return opinion._replace(ruling=Ruling.DOUBT) if taken else opinion
    if not orders or (taken and sheets.is_same(view, standing, taken, orders)):
        return opinion
    if taken:
        least = _OVERRULING
    else:
        least = _SECONDED if offered and sheets.is_same(view, standing, offered, orders) else _ALONE
    if chance >= least and not _has_loose_end(view, ordering, standing, orders):
        return opinion._replace(ruling=Ruling.TAKE)
    if chance < _OFFERED or (taken and reader.guess(like=taken).chance >= _PLAUSIBLE):
        return opinion
    return opinion._replace(ruling=Ruling.OFFER)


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
    held = {*view.secrets.battle_cards, *view.secrets.market_cards}
    sorts = (Tag.MARKET_CARD, *[Tag.BATTLE_CARD] * (Slot.PLAN in view.slots))
    named = [token.piece for token in ordering if not token.piece.weak]
    if any(piece.tag in sorts and held.isdisjoint(piece.names) for piece in named):
        return True
    if Slot.SHIP not in view.slots and Slot.MOVE not in view.slots:
        return False
    known = order_sets.text_of([*orders, *order_sets.flat(standing)])
    known += " ".join([view.board.sink, *view.mine.forces])
    is_changed = not tags.isdisjoint(
        (Tag.CORRECTION, Tag.NOT, Tag.RATHER_THAN, Tag.VIA, Tag.CANCEL)
    )
    places = (piece.names for piece in named if piece.tag is Tag.PLACE)
    return not is_changed and any(all(name not in known for name in names) for names in places)
