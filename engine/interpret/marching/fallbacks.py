"""Read a second choice of place, as in "3 to Carthag, and if it's blocked, to Arrakeen"."""

import re
from dataclasses import dataclass, replace

from engine.decisions.base import Sheet
from engine.interpret.english import ENGLISH
from engine.interpret.linking import link
from engine.interpret.meanings import Meanings, left_over
from engine.interpret.tagging import tag_text
from engine.interpret.tags import Piece, Tag
from engine.orders.types import Move, Order, Ship, Slot, Spot
from engine.view import View

_GAP = r"[^.,;!?\n()]"
_IF_IT_FAILS = (
    rf"(?:only )?(?:if|in case|should) (?P<subject>{_GAP}{{0,40}}?)"
    r"\b(?:blocked|barred|full|closed|taken|unavailable|not possible|impossible|not allowed|fails?"
    r"|(?:doesn|won)['’]?t work|(?:can['’]?t|cannot)(?: (?:land|get in|get there|go|ship))?)\b"
    rf"(?: (?:there|first|already|(?:by|when|before|in|at|to) "
    rf"(?P<rest>{_GAP}{{0,40}}(?=[.,;!\n]|$))))?"
)
_OTHERWISE = r"(?:if not(?=[ ,])|failing that|otherwise|or else)"
_BACKUP = r"(?:backup|back-up|fallback|fall-back|plan b|second choice)"
_START = r"[ ,.;(]{0,4}(?:\b(?:and|but|or) )?\b"
_INSTEAD = rf"(?P<instead>{_GAP}{{1,80}}?)"
_END = r"\)?(?= and | then |[.,;!\n]|$)"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        # "Carthag is my backup", "or Carthag if that's blocked", "if that's blocked, Carthag"
        rf"(?:^|[,.;(] ?|\b(?:and|but|with) )(?:but |with )?(?P<instead>(?:[\w'’]+ ){{1,2}}?)"
        rf"(?:is|as) (?:my |an? |the |only a )?{_BACKUP}{_GAP}{{0,60}}",
        rf"(?:[ ,(]{{0,3}}\bor | ?\(){_INSTEAD},? {_IF_IT_FAILS}{_END}",
        rf"{_START}(?:{_OTHERWISE},? )?{_IF_IT_FAILS}[ ,:]{{1,4}}(?:then )?{_INSTEAD}{_END}",
        rf"{_START}(?:{_OTHERWISE}|(?:(?:my|as a|with a) )?{_BACKUP}(?: is)?)\b[ ,:]{{0,4}}"
        rf"(?:then )?{_INSTEAD}(?: {_IF_IT_FAILS})?{_END}",
    )
]
_MENTION = re.compile(rf"\b(?:{_BACKUP}|if {_GAP}{{0,40}}(?:blocked|closed))\b", re.IGNORECASE)
_MAY = re.compile(r"\b(?:may|can|could|will do|will serve|just as well)\b", re.IGNORECASE)
# Any other piece would make it more than a change of place or of number.
_ALLOWED = {Tag.PLACE, Tag.AMOUNT, Tag.TO, Tag.AT, Tag.THEM, Tag.FORCES, Tag.CORRECTION, Tag.STOP}
_ALLOWED |= {Tag.SHIP, Tag.SEND, Tag.MOVE, Tag.TAKE, Tag.ME, Tag.MY, Tag.REQUEST, Tag.PLAY}


@dataclass(frozen=True)
class Fallback:
    """`first` holds the names of the place that may fail, and `to` is where to go instead."""

    text_without: str
    words: str
    first: tuple[str, ...]
    to: Spot
    count: int | None

    def add_to(self, found: Meanings, standing: Sheet) -> None:
        """Give it to the shipment or move that goes to `first`. If there is none, ask."""
        before = found.candidates if found else [tuple(standing.get(Slot.SHIP, ()))]
        found.candidates = [tuple(map(self._added, each)) for each in before]
        if found.candidates == before:
            found.ask(left_over(self.words))

    def _added(self, order: Order) -> Order:
        if not (isinstance(order, Ship | Move) and order.to):
            return order
        is_first = order.to.territory in self.first if self.first else isinstance(order, Ship)
        if not is_first or order.to.territory == self.to.territory:
            return order
        if isinstance(order, Ship):
            return replace(order, otherwise=Ship(self.count or order.count, self.to))
        return replace(order, otherwise=Move(self.count or order.count, order.origin, self.to))


def recounted(second: Ship, was: int, now: int) -> Ship:
    """A second choice for as many forces as the first follows the first's new number."""
    return replace(second, count=now) if second.count == was else second


def mentions_fallback(text: str) -> str | None:
    """The words that speak of a second choice, even if `find_fallback` cannot read it."""
    found = _MENTION.search(text)
    return found[0] if found else None


def find_fallback(view: View, text: str) -> Fallback | None:
    def pieces(part: str | None, tag: Tag | None = None) -> list[Piece]:
        linked = link(view, tag_text(view, ENGLISH, part or ""))
        return [piece for piece in linked if tag in (None, piece.tag)]

    for found in filter(None, (form.search(text) for form in _FORMS)):
        instead, parts = pieces(f"to {_MAY.sub('', found['instead'])}"), found.groupdict()
        places = [piece for piece in instead if piece.tag is Tag.PLACE]
        counts = [piece.amount.number for piece in instead if piece.tag is Tag.AMOUNT]
        is_plain = len(places) == 1 and not counts[1:] and {p.tag for p in instead} <= _ALLOWED
        names = places[0].names[: 1 if places[0].is_whole else None] if is_plain else ()
        names = tuple(name for name in names if name in view.board.strongholds) or names
        if len(names) != 1:
            continue
        named = pieces(f"in {parts.get('subject')}, in {parts.get('rest')}", Tag.PLACE)
        named = named or pieces(text[: found.start()], Tag.PLACE)
        named = [each for each in named if each.names != places[0].names]
        return Fallback(
            text[: found.start()] + text[found.end() :],
            found[0].strip(" ,.;"),
            named[-1].names if named else (),
            Spot(names[0], places[0].sector),
            next(iter(counts), None),
        )
    return None
