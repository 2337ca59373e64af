"""Keep the sealed orders that still fit after a correction or rollback, and show the others.

Orders ahead stay as they are: each is checked when its decision comes.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine import OrderError
from engine.decisions import DECISIONS, order_sets
from engine.decisions.ahead import Intent
from engine.decisions.base import Sheet
from engine.messages import Message, Text
from engine.orders.types import Slot
from pbem.errors import Refusal
from pbem.games import history
from pbem.games.match import Match
from pbem.play import orders, orders_ahead
from pbem.store.models import Request, Tenure, Wait
from pbem.timing import deadlines

# These come once in a round. An order for a battle could end up in another battle.
_CAN_WAIT = (Slot.STORM, Slot.BUY, Slot.REVIVE, Slot.SHIP, Slot.MOVE, Slot.CARDS)


class Sealed(NamedTuple):
    """One player's orders for the wait that a revision closes."""

    tenure: Tenure
    request: Request
    round: int
    sheet: Sheet


def in_open_wait(match: Match) -> list[Sealed]:
    number = match.view(None).public.round
    return [
        Sealed(tenure, request, number, orders.sealed_sheet(match, request))
        for tenure in match.players
        if (request := match.request(tenure.seat)) and request.orders
    ]


def keep_after_correction(match: Match, sealed: Iterable[Sealed]) -> None:
    """Seal the orders again for the wait that asks the same decision anew."""
    for each in sealed:
        request = match.request(each.tenure.seat)
        if request and request.wait.number == each.request.wait.number:
            _seal_again(match, each, request)
        else:
            _show_withdrawn(match, each.tenure, each.sheet)


def _seal_again(match: Match, sealed: Sealed, request: Request) -> None:
    view = match.view(request.seat)
    kept: Sheet = {}
    for slot in (slot for slot in DECISIONS if slot in sealed.sheet):
        # A later order may build on an earlier one, as a move does on a shipment.
        more = {**kept, slot: sealed.sheet[slot]}
        try:
            order_sets.check(view, order_sets.sort(view, order_sets.flat(more), {}))
            kept = more
        except OrderError as error:
            line = order_sets.text_of(sealed.sheet[slot])
            notice = Message(
                'Your order "{line}" no longer fits. {detail}', line=line, detail=error.detail
            )
            history.confide(match, sealed.tenure, notice)
    if not kept:
        return
    orders.seal(request, kept)
    request.written = sealed.request.written
    notice = Message("These orders of yours still fit, and stand: {lines}.", lines=_quoted(kept))
    history.confide(match, sealed.tenure, notice)
    if sealed.request.answered_at and len(kept) == len(sealed.sheet):
        # No miss if they say nothing, and the whole deadline to think again.
        request.answered_at = match.work.now
        request.correct_by = deadlines.latest(match, request.wait)
        wait = Message(
            'The game gives you until the deadline to change them. Reply "go" if you need not.'
        )
        history.confide(match, sealed.tenure, wait)
        deadlines.reconsider(match)


def keep_after_rollback(match: Match, sealed: Iterable[Sealed], undone: Sequence[Wait]) -> None:
    """Turn sealed orders into orders ahead, and show each player what of theirs is undone."""
    for request in (request for wait in undone for request in wait.requests):
        if request.orders and (tenure := request.seat.tenure) and tenure.person_id:
            lines = _quoted(orders.sealed_sheet(match, request))
            notice = Message("These orders of yours are undone: {lines}.", lines=lines)
            history.confide(match, tenure, notice)
    for tenure, _, number, sheet in sealed:
        later = [Intent(slot, number, tuple(sheet[slot])) for slot in _CAN_WAIT if slot in sheet]
        try:
            orders_ahead.keep(match, tenure, later, orders.Stamp(match.work.now).rank)
        except Refusal:  # they have as many as one can have
            later = []
        if kept := {intent.slot: intent.orders for intent in later}:
            notice = Message(
                "These orders of yours are kept for when their decision comes again in round "
                "{round}, and used if they fit then: {lines}.",
                round=number,
                lines=_quoted(kept),
            )
            history.confide(match, tenure, notice)
        _show_withdrawn(match, tenure, {s: each for s, each in sheet.items() if s not in kept})


def _show_withdrawn(match: Match, tenure: Tenure, sheet: Sheet) -> None:
    if sheet:
        notice = Message(
            "These orders of yours are withdrawn, as their decision is no longer open: {lines}.",
            lines=_quoted(sheet),
        )
        history.confide(match, tenure, notice)


def _quoted(sheet: Sheet) -> Text:
    return Message('"{line}"', line="; ".join(map(str, order_sets.flat(sheet))))
