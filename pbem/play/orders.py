"""Taking a player's orders for the open wait. They stay sealed until it closes."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from engine import OrderError, read_orders
from engine.decisions import ahead, order_sets
from engine.decisions.ahead import Intent
from engine.decisions.base import Sheet
from engine.interpret.meanings import is_legal
from engine.messages import Message, Text
from engine.orders.reader import Reading, Written
from engine.orders.types import Order, Slot
from engine.pack import Pack
from engine.setting import Setting
from engine.state import Options
from pbem.errors import Refusal
from pbem.games.match import Match
from pbem.mailqueue.inbox import CLOCK_SKEW
from pbem.play import orders_ahead
from pbem.store.models import Request, Seat, Tenure
from pbem.store.models.games import MOVED
from pbem.store.shapes import Rank
from pbem.timing import absences, deadlines, holds

_OVERTAKEN = Message(
    "This mail was written before a newer order of yours that reached us first, so the newer "
    "one stands. If you want this one after all, send it again."
)


@dataclass(frozen=True)
class Stamp:
    """Arrival decides whether an order is in time; `written` only which of two is newer."""

    arrived: datetime
    written: datetime | None = None

    @property
    def rank(self) -> Rank:
        # A Date header has whole seconds, and one from the future must not outrank later mail.
        written = min(self.written or self.arrived, self.arrived)
        return int(written.timestamp()), self.arrived.timestamp()

    def is_older_than(self, other: Rank, now: datetime) -> bool:
        """An order that has yet to arrive came before the clock was set back, so it is no newer."""
        # `now` is from before the wait for the game's lock, in which a newer order can arrive.
        return other > self.rank and other[1] <= (now + CLOCK_SKEW).timestamp()


def sealed_sheet(match: Match, request: Request) -> Sheet:
    orders = request.orders.items()
    return {Slot(slot): [*_orders_in(match.pack, match.options, text)] for slot, text in orders}


@lru_cache(maxsize=256)
def _orders_in(pack: Pack, options: Options, text: str) -> tuple[Order, ...]:
    """One reply needs its sealed orders several times over."""
    return tuple(read_orders(Setting.of(pack, options), text).orders)


def sheet_of(match: Match, seat: Seat, text: str) -> Sheet:
    return order_sets.sort(match.view(seat), read_orders(match.setting, text).orders, {})


def seal(request: Request, sheet: Sheet) -> None:
    request.orders = {slot.value: order_sets.text_of(orders) for slot, orders in sheet.items()}


def is_untouched(request: Request) -> bool:
    """Whether no order was ever given or withdrawn; `wait` and `go` are none."""
    return request.written.keys() <= {"hold"}


def open_request(match: Match, seat: Seat, stamp: Stamp) -> Request:
    request = match.request(seat)
    if request is None:
        raise Refusal("Nothing is asked of you now. You will get a mail when it is your turn.")
    if match.game.fault == MOVED:
        raise Refusal("This game has moved to another host. Answer the newest mail from there.")
    if request.wait.deadline_at and stamp.arrived > request.wait.deadline_at:
        holds.review(match)
        absences.make_up_for_outages(match, request.wait)
    if deadlines.is_late(match, request, stamp.arrived):
        raise Refusal("This came after the deadline, so it was not used.")
    return request


def check_in_time(match: Match, seat: Seat, stamp: Stamp) -> None:
    """Refuse a reply that is late, rather than ask a question that cannot be answered."""
    if match.request(seat):
        open_request(match, seat, stamp)


@dataclass(frozen=True)
class Taken:
    """Whether a text held orders for `now`, and not only for later."""

    now: bool
    notes: list[Text]


def take(
    match: Match, tenure: Tenure, reading: Reading, stamp: Stamp, afresh: bool = False
) -> Taken:
    """A text's orders for the open request and for later ones: all of them, or none."""
    for_now, later = ahead.split(match.view(tenure.seat), reading)
    replaced = orders_ahead.replaced_by(match, tenure, later)
    if any(stamp.is_older_than(row.written, match.work.now) for row in replaced):
        raise Refusal(_OVERTAKEN)
    notes = submit(match, tenure.seat, for_now, stamp, afresh) if for_now.written else []
    orders_ahead.keep(match, tenure, later, stamp.rank)
    filled = _fill_from_standing(match, tenure, later, stamp)
    if reading.written and absences.welcome_back(match, tenure):
        notes.append(Message("Welcome back: the seat is yours again."))
    return Taken(bool(for_now.written) or filled, notes)


def _fill_from_standing(match: Match, tenure: Tenure, given: list[Intent], stamp: Stamp) -> bool:
    """A new standing order also answers what is asked now, if that slot is still empty."""
    request = match.request(tenure.seat)
    standing = [i for i in given if request and i.round is None and i.slot not in request.orders]
    sheet = ahead.answer(match.view(tenure.seat), standing).sheet if standing else {}
    if not sheet or request is None:
        return False
    answered_at = request.answered_at
    try:
        submit(
            match, tenure.seat, Reading([Written(o, str(o)) for o in order_sets.flat(sheet)]), stamp
        )
    except (OrderError, Refusal):
        return False
    if not ahead.is_whole(match.view(tenure.seat), sealed_sheet(match, request)):
        request.answered_at = answered_at
    deadlines.reconsider(match)
    return request.answered_at is not None


def submit(
    match: Match, seat: Seat, reading: Reading, stamp: Stamp, afresh: bool = False
) -> list[Text]:
    """Replace the slots that the orders name, or with `afresh`, all. Returns notes.

    Raises `OrderError` or `Refusal`, and then nothing has changed.
    """
    request = open_request(match, seat, stamp)
    earlier = {} if afresh else sealed_sheet(match, request)
    amendment = order_sets.amend(match.view(seat), earlier, reading)
    replaced = list(Slot) if afresh else amendment.named
    _refuse_if_overtaken(match, request, replaced, stamp)
    seal(request, amendment.sheet)
    request.written = request.written | {slot.value: stamp.rank for slot in replaced}
    request.answered_at, request.ahead, request.correct_by = stamp.arrived, False, None
    deadlines.reconsider(match)
    return amendment.notes


def cancel(match: Match, seat: Seat, stamp: Stamp) -> None:
    request = open_request(match, seat, stamp)
    _refuse_if_overtaken(match, request, list(Slot), stamp)
    request.orders, request.ahead = {}, False
    request.answered_at = request.correct_by = None
    deadlines.start_clock(match, request, deadlines.stated_deadline(match, request))
    request.written = {slot.value: stamp.rank for slot in Slot}
    deadlines.reconsider(match)


def undo(match: Match, seat: Seat, stamp: Stamp) -> None:
    """Withdraw the orders that came last. Those from earlier replies stay."""
    request = open_request(match, seat, stamp)
    newest = max((request.written.get(slot, (0, 0)) for slot in request.orders), default=None)
    kept = {
        s: text for s, text in request.orders.items() if request.written.get(s, (0, 0)) != newest
    }
    if not kept or not is_legal(
        match.view(seat), {}, order_sets.flat(sheet_of(match, seat, "\n".join(kept.values())))
    ):
        cancel(match, seat, stamp)
        return
    _refuse_if_overtaken(match, request, request.orders, stamp)
    request.orders = kept
    allow_correction(match, request)


def allow_correction(match: Match, request: Request) -> None:
    """Keep the wait open until the receipt has left, and its reader has had time to answer."""
    if match.terms.correction:
        request.correct_by = deadlines.stated_deadline(match, request)
        deadlines.reconsider(match)


def hold(match: Match, seat: Seat, stamp: Stamp, word: str) -> None:
    """`wait` keeps the wait open until its deadline; `go` releases it, settling time and all."""
    request = open_request(match, seat, stamp)
    _refuse_if_overtaken(match, request, ["hold"], stamp)
    request.hold, request.correct_by = word, None if word == "go" else request.correct_by
    request.written = request.written | {"hold": stamp.rank}
    deadlines.reconsider(match)


def _refuse_if_overtaken(
    match: Match, request: Request, slots: Iterable[str], stamp: Stamp
) -> None:
    if any(
        stamp.is_older_than(request.written.get(slot, (0, 0)), match.work.now) for slot in slots
    ):
        raise Refusal(_OVERTAKEN)
