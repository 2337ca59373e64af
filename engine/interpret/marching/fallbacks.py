"""Read a second choice of place, as in "3 to Carthag, and if it's blocked, to Arrakeen"."""

import re
from dataclasses import dataclass, replace

from engine.interpret.english import ENGLISH
from engine.interpret.linking import link
from engine.interpret.meanings import Meanings, left_over
from engine.interpret.tagging import tag_text
from engine.interpret.tags import Piece, Tag
from engine.orders.types import Move, Order, Ship, Spot
from engine.view import View

_IF_IT_FAILS = (
    r"(?:if|in case|should) (?:it|that|this|the \w+)(?:['’]?s| is| gets| be| was)?"
    r" (?:blocked|full|closed|taken|not possible|impossible|not allowed|fails?|doesn['’]?t work)"
    r"|if (?:i|we|they) (?:can['’]?t|cannot)(?: (?:land|get in|get there))?(?: there)?"
    r"|if (?:blocked|full|closed|not)(?=[ ,])|failing that|otherwise|or else"
    r"|(?:(?:my|as a|with a) )?(?:backup|fallback|plan b|second choice)(?: is)?"
)
_FALLBACK = re.compile(
    rf"[ ,.(]{{0,4}}(?:\b(?:and|but|or) )?\b(?:{_IF_IT_FAILS})\b[ ,:]{{0,4}}(?:then )?"
    r"(?P<instead>[^.,;!?\n)]{1,80}?)\)?(?= and | then |[.,;!\n]|$)",
    re.IGNORECASE,
)
# "Or Tuek's if that's blocked" has the same parts the other way round.
_PLACE_FIRST = re.compile(
    rf"[ ,(]{{0,3}}\bor (?P<instead>[^.,;!?\n)]{{1,40}}?),? (?:{_IF_IT_FAILS})\)?"
    r"(?= and | then |[.,;!\n]|$)",
    re.IGNORECASE,
)
# Any other piece would make it more than a change of place or of number.
_ALLOWED = {Tag.PLACE, Tag.AMOUNT, Tag.TO, Tag.AT, Tag.THEM, Tag.FORCES, Tag.CORRECTION, Tag.STOP}
_ALLOWED |= {Tag.SHIP, Tag.SEND, Tag.MOVE, Tag.TAKE, Tag.ME}


@dataclass(frozen=True)
class Fallback:
    """`first` is the place that was named last before it, and `to` is where to go instead."""

    text_without: str
    words: str
    first: Piece
    to: Spot
    count: int | None

    def add_to(self, found: Meanings) -> None:
        """Give it to the shipment or move that goes to `first`. If there is none, ask."""
        before = found.candidates
        found.candidates = [tuple(map(self._added, each)) for each in before]
        if found.candidates == before:
            found.ask(left_over(self.words))

    def _added(self, order: Order) -> Order:
        if not (isinstance(order, Ship | Move) and order.to):
            return order
        if order.to.territory not in self.first.names:
            return order
        if isinstance(order, Ship):
            return replace(order, otherwise=Ship(self.count or order.count, self.to))
        return replace(order, otherwise=Move(self.count or order.count, order.origin, self.to))


def find_fallback(view: View, text: str) -> Fallback | None:
    if (found := _PLACE_FIRST.search(text) or _FALLBACK.search(text)) is None:
        return None
    before, instead = (
        link(view, tag_text(view, ENGLISH, part))
        for part in (text[: found.start()], found["instead"])
    )
    named = [piece for piece in before if piece.tag is Tag.PLACE]
    places = [piece for piece in instead if piece.tag is Tag.PLACE]
    counts = [piece.amount.number for piece in instead if piece.tag is Tag.AMOUNT]
    is_plain = len(places) == 1 and not counts[1:] and {p.tag for p in instead} <= _ALLOWED
    if not (named and is_plain and (places[0].is_whole or not places[0].names[1:])):
        return None
    return Fallback(
        text[: found.start()] + text[found.end() :],
        found[0].strip(" ,."),
        named[-1],
        Spot(places[0].names[0], places[0].sector),
        next(iter(counts), None),
    )
