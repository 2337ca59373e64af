"""Taking a player's orders for the open wait. They stay sealed until it closes."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from engine import read_orders
from engine.decisions import sheets
from engine.decisions.base import Sheet
from engine.orders.reader import Reading
from engine.orders.types import Slot
from pbem.errors import Refusal
from pbem.games import deadlines
from pbem.games.match import Match
from pbem.store.models import Request, Seat


@dataclass(frozen=True)
class Stamp:
    """Arrival decides whether an order is in time; `written` only which of two is newer."""

    arrived: datetime
    written: datetime | None = None

    @property
    def rank(self) -> list[float]:
        # A Date header has whole seconds, and one from the future must not outrank later mail.
        written = min(self.written or self.arrived, self.arrived)
        return [int(written.timestamp()), self.arrived.timestamp()]


def sealed_sheet(match: Match, request: Request) -> Sheet:
    orders = request.orders.items()
    return {Slot(slot): read_orders(match.setting, text).orders for slot, text in orders}


def is_untouched(request: Request) -> bool:
    """Whether no order was ever given or withdrawn; `wait` and `go` are none."""
    return request.written.keys() <= {"hold"}


def open_request(match: Match, seat: Seat, stamp: Stamp) -> Request:
    request = match.request(seat)
    if request is None:
        raise Refusal("Nothing is asked of you now. You will get a mail when it is your turn.")
    if deadlines.is_late(match, request, stamp.arrived):
        raise Refusal("This came after the deadline, so it was not used.")
    return request


def submit(
    match: Match, seat: Seat, reading: Reading, stamp: Stamp, afresh: bool = False
) -> list[str]:
    """Replace the slots that the orders name, or with `afresh`, all. Returns notes.

    Raises `OrderError` or `Refusal`, and then nothing has changed.
    """
    request = open_request(match, seat, stamp)
    earlier = {} if afresh else sealed_sheet(match, request)
    amendment = sheets.amend(match.view(seat), earlier, reading)
    replaced = list(Slot) if afresh else amendment.named
    _refuse_if_overtaken(request, replaced, stamp)
    request.orders = {slot.value: sheets.text_of(each) for slot, each in amendment.sheet.items()}
    request.written = request.written | {slot.value: stamp.rank for slot in replaced}
    request.answered_at = stamp.arrived
    _reconsider(match)
    return amendment.notes


def cancel(match: Match, seat: Seat, stamp: Stamp) -> None:
    request = open_request(match, seat, stamp)
    _refuse_if_overtaken(request, list(Slot), stamp)
    request.orders, request.answered_at = {}, None
    request.written = {slot.value: stamp.rank for slot in Slot}
    _reconsider(match)


def hold(match: Match, seat: Seat, stamp: Stamp, word: str) -> None:
    """`wait` keeps the wait open until its deadline; `go` releases it, settling time and all."""
    request = open_request(match, seat, stamp)
    _refuse_if_overtaken(request, ["hold"], stamp)
    request.hold = word
    request.written = request.written | {"hold": stamp.rank}
    _reconsider(match)


def _refuse_if_overtaken(request: Request, slots: Iterable[str], stamp: Stamp) -> None:
    if any(request.written.get(slot, []) > stamp.rank for slot in slots):
        raise Refusal(
            "This mail was written before a newer order of yours that reached us first, so "
            "the newer one stands. If you want this one after all, send it again."
        )


def _reconsider(match: Match) -> None:
    match.game.due_at = deadlines.next_look(match)
    if match.game.due_at and match.game.due_at <= match.work.now:
        match.wake()
