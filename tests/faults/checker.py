"""Holds a game to the service's promises, with nothing but the players' mail and its export."""

from collections import Counter
from typing import NamedTuple

from engine import DocumentError, OrderError
from engine.decisions import order_sets
from engine.record import read_record, verify
from engine.report import briefing
from tests.faults import secrecy
from tests.faults.replaying import Replay


class Breach(NamedTuple):
    """`promise` is orders, once, prompts, fair, secrets, ended or running."""

    promise: str
    where: str
    what: str


def check(table):
    record, where = read_record(table.export), f"game {table.game_id}"
    entries = Counter((entry.wait, entry.faction) for entry in record.entries)
    if twice := sorted({wait for (wait, _), times in entries.items() if times > 1}):
        return [Breach("once", where, f"wait {wait} was resolved twice") for wait in twice]
    try:
        verify(record)
    except DocumentError as error:
        return [Breach("ended", where, f"its export does not verify: {error.faults[0]}")]
    replay = Replay(record)
    return [
        Breach(promise, f"{where}, {seat.faction}", what)
        for seat in table.seats
        for promise, what in _of_seat(table, replay, seat)
    ]


def _of_seat(table, replay, seat):
    yield from _ending(replay.record, seat)
    yield from _answers(seat)
    if seat.is_shut_out:
        yield "fair", "the player was paused, or a bot took the seat"
    yield from (("secrets", what) for what in secrecy.leaks(table, replay, seat))
    decisions = replay.decisions(seat.faction)
    # No wait closes before its prompt is at the relay, so they first arrive in their order.
    waits = list(dict.fromkeys(mail.wait for mail in seat.mails if mail.asks))
    if len(waits) != len(decisions):
        promise = "prompts" if len(waits) < len(decisions) else "once"
        yield promise, f"{len(decisions)} decisions were asked, and prompts came for {len(waits)}"
        return
    yield from _repeats(replay, seat)
    for wait, decision in zip(waits, decisions, strict=True):
        prompts = [mail for mail in seat.mails if mail.asks and mail.wait == wait]
        yield from _prompts(prompts, decision.view)
        if decision.entry:
            orders = [order for order in seat.orders if order.wait == wait]
            due = min(mail.date for mail in prompts) + table.length
            yield from _effect(seat, orders, decision)
            yield from _in_time(seat, orders, decision.entry, due)
            yield from _fair(decision.entry, due, table.closed_at)


def _ending(record, seat):
    if not record.winners:
        yield "ended", "the game has not ended"
    elif not any(mail.ends and record.seed in mail.text for mail in seat.mails):
        yield "ended", "no mail told of the end, with the export's seed"
    elif not any(not mail.ends and record.seed_hash in mail.text for mail in seat.mails):
        yield "ended", "no earlier mail promised the export's seed hash"


def _answers(seat):
    """Each acknowledged order has one answer, however often it or the answer was delivered."""
    for order in seat.orders:
        answers, name = seat.answers_to(order), f"{order.text!r} {order.message_id or 'by form'}"
        if order.acknowledged_at is None:
            yield "orders", f"{name} was never acknowledged"
        elif not answers and not order.refusal:
            yield "orders", f"{name} was acknowledged, and never answered"
        elif not all(mail.takes or mail.refuses for mail in answers):
            yield "orders", f"{name} was neither taken nor refused with a reason"
        elif order.message_id and len({mail.message_id for mail in answers}) > 1:
            yield "once", f"{name} was answered twice"


def _repeats(replay, seat):
    """News tells of what is open when it leaves, so each that is owed may look like a prompt."""
    unasked = [mail for mail in seat.mails if mail.briefs and mail.answers is None]
    mails = {mail.message_id for mail in unasked}
    prompts = {mail.wait for mail in unasked if mail.asks}
    if len(mails) > len(prompts) + replay.news_owed(seat.faction):
        yield "prompts", "a repeat has a Message-ID of its own"


def _prompts(prompts, view):
    lead = f"Round {view.public.round}: {briefing.task(view)}."
    for mail in prompts:
        if lead not in mail.text:
            yield "prompts", f"{mail.message_id} does not ask what wait {view.public.wait} did"
        if not secrecy.shows_own_secrets(mail, view):
            yield "secrets", f"{mail.message_id} shows other secrets than the seat held then"


def _effect(seat, orders, decision):
    """The record holds the orders that were taken, the newest on top, and else the default."""
    view, entry, sheet = decision.view, decision.entry, {}
    taken = [order for order in orders if seat.was_taken(order)]
    try:
        for order in taken:
            sheet |= order_sets.sort(view, order_sets.read(view, order.text).orders, sheet)
    except OrderError as error:
        yield "orders", f"wait {entry.wait}: an order was taken that does not fit it: {error}"
        return
    text = order_sets.text_of(order_sets.flat(order_sets.complete(view, sheet)))
    kind = "order" if taken else "default"
    if (entry.kind, entry.text) != (kind, text):
        played = f"the {entry.kind} {entry.text!r} was played"
        yield "orders", f"wait {entry.wait}: {played}, and not the {kind} {text!r}"


def _fair(entry, due, closed_at):
    """Nobody is defaulted before their whole time is up, counted from a prompt that they got."""
    early = due - closed_at.get(entry.wait, 0)
    if entry.kind == "default" and early > 0:
        yield "fair", f"wait {entry.wait}: defaulted {early:.1f} s before the time was up"


def _in_time(seat, orders, entry, due):
    """Nobody is defaulted whose mail was at the door before the deadline, and was legal."""
    for order in orders if entry.kind == "default" else ():
        illegal = any("Here is why." in mail.text for mail in seat.answers_to(order))
        in_time = order.acknowledged_at and order.acknowledged_at < (order.deadline or due)
        if order.message_id and in_time and not illegal:
            yield "orders", f"wait {entry.wait}: {order.message_id} was in time, and not used"
