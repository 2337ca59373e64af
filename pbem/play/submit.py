"""Take what a player has typed, whether it came by mail, by the site or by the API."""

from typing import Any

from engine import OrderError
from engine.card_names import with_kind
from engine.decisions import order_sets, plan_sets, stages
from engine.interpret import Interpretation, Orders, Question, Talk, interpret
from engine.messages import Message, Text, sentences
from engine.orders.types import Plan, Slot
from pbem.commands import deals, splitting, table
from pbem.commands.splitting import Typed
from pbem.errors import Refusal
from pbem.games import notify
from pbem.games.match import Match
from pbem.mailqueue import outbox
from pbem.play import company, orders, orders_ahead, receipts, references
from pbem.play.orders import Stamp
from pbem.play.receipts import Receipt, Result
from pbem.store.models import Tenure


def submit(
    match: Match,
    tenure: Tenure,
    typed: Typed,
    stamp: Stamp,
    afresh: bool = False,
    strict: bool = False,
    offer: str | None = None,
) -> Receipt:
    """Take the text's orders, all or none, and do its `cancel`, `wait` and `go`.

    With `afresh`, the orders replace all earlier ones, and not only those of their slots.
    Unless `strict`, they may be in the player's own words, and may amend the order on `offer`.
    The caller holds the game's lock. What could not be done is told in the receipt.
    """
    request, receipt = match.request(tenure.seat), Receipt()
    untouched = request is not None and orders.is_untouched(request)
    try:
        afresh |= typed.has(table.CANCEL)
        found = read(match, tenure, typed.rest, afresh, strict, offer)
        if isinstance(found, Question):
            orders.check_in_time(match, tenure.seat, stamp)
            receipt.result, receipt.question, receipt.error = Result.ASKED, found, found.error
            _hold_for_a_correction(match, tenure, typed, stamp, receipt)
        else:
            _take(match, tenure, typed, found, stamp, afresh, receipt)
            _hold(match, tenure, typed, stamp, receipt)
    except OrderError as error:
        receipt.result, receipt.error = Result.ERROR, error
        _hold_for_a_correction(match, tenure, typed, stamp, receipt)
    except Refusal as refusal:
        receipt.result, receipt.refusal = Result.REFUSED, refusal
    receipt.is_first_answer = untouched and bool(request and request.answered_at)
    return receipt


def read(
    match: Match,
    tenure: Tenure,
    text: str,
    afresh: bool,
    strict: bool = False,
    offer: str | None = None,
) -> Interpretation:
    """What a text would be taken for. Nothing is changed. Raises `OrderError` only if `strict`."""
    view, request = match.view(tenure.seat), match.request(tenure.seat)
    if strict:
        reading = order_sets.read(view, text)
        return Orders(reading) if reading.written else Talk(reading.talk)
    standing = orders.sealed_sheet(match, request) if request and not afresh else {}
    if Slot.PLAN in view.slots and Slot.PLAN not in standing:
        text = references.with_last_plan(match, view.me, text)
    text = references.with_last_voice(match, tenure.seat, text)
    again = None if standing or offer else references.as_last_time(match, tenure.seat, view, text)

    def meaning(words: str) -> Interpretation:
        if offer:
            return references.beside_offer(view, words, standing, offer)
        return interpret(view, words, standing)

    named = references.with_factions(match, tenure.seat, text)
    found = again or references.as_typed(meaning(named), named, text)
    if isinstance(found, Question) and found.error and found.error.is_example:
        # The example is not what the player meant, so a "yes" must not order it.
        return Question(found.why, [], found.error)
    return found


def _take(
    match: Match,
    tenure: Tenure,
    typed: Typed,
    found: Orders | Talk,
    stamp: Stamp,
    afresh: bool,
    receipt: Receipt,
) -> None:
    if isinstance(found, Orders):
        taken = orders.take(match, tenure, found.reading, stamp, afresh)
        receipt.result, receipt.notes = Result.TAKEN if taken.now else Result.KEPT, taken.notes
        receipt.interpreted, request = found.interpreted, match.request(tenure.seat)
        receipt.notes += _cards_of_plans(match, tenure, found)
        if request and taken.now and (found.interpreted or found.talk_is_close):
            orders.allow_correction(match, request)
    elif typed.has(table.CANCEL) or typed.has(table.UNDO):
        (orders.cancel if typed.has(table.CANCEL) else orders.undo)(match, tenure.seat, stamp)
        receipt.result = Result.CANCELLED
    receipt.talk = found.reading.talk if isinstance(found, Orders) else found.lines


def _cards_of_plans(match: Match, tenure: Tenure, found: Orders) -> list[Text]:
    """Say what each card is. One that was meant and missed is easy to overlook, so say that too."""

    def cards(plan: Plan) -> dict[str, Any]:
        pack = match.pack
        return {
            "weapon": with_kind(pack, plan.weapon) if plan.weapon else Message("no weapon"),
            "defense": with_kind(pack, plan.defense) if plan.defense else Message("no defense"),
        }

    if not (plans := [plan for plan in found.reading.orders if isinstance(plan, Plan)]):
        return []
    view, request = match.view(tenure.seat), match.request(tenure.seat)
    if not (request and stages.is_all_plans(view) and stages.to_plan(view)[1:]):
        return [Message("You play {weapon} and {defense}.", **cards(plan)) for plan in plans]
    sealed = orders.sealed_sheet(match, request).get(Slot.PLAN, ())
    return [
        sentences(
            Message(
                "Against the {faction} in {place} you play {weapon} and {defense}.",
                faction=match.setting.name(at.opponent(view.me)),
                place=at.territory,
                **cards(plan),
            ),
            *(
                Message("You also play {card} there.", card=p.card)
                for p in order_sets.plays_in(plays)
            ),
        )
        for at, (plan, *plays) in plan_sets.by_battle(view, sealed)
        if isinstance(plan, Plan)
    ]


def _hold(match: Match, tenure: Tenure, typed: Typed, stamp: Stamp, receipt: Receipt) -> None:
    """Do the last `wait` or `go`. Beside orders, a refusal of it is only a remark."""
    for command in [each for each in typed.commands if each in (table.WAIT, table.GO)][-1:]:
        try:
            orders.hold(match, tenure.seat, stamp, command.name)
        except Refusal as refusal:
            if receipt.result is Result.NONE:
                raise
            receipt.remarks.append(not_done(command.name, refusal.detail))
        if receipt.result is Result.NONE:
            receipt.result = Result.NOTED


def _hold_for_a_correction(
    match: Match, tenure: Tenure, typed: Typed, stamp: Stamp, receipt: Receipt
) -> None:
    """Beside a slip, `wait` is needed most, and `go` would rush the older orders through."""
    request = match.request(tenure.seat)
    if request and request.answered_at and receipt.result is Result.ASKED:
        orders.allow_correction(match, request)
    if typed.has(table.GO):
        receipt.remarks.append(Message('"go" was not done either.'))
    elif typed.has(table.WAIT):
        try:
            orders.hold(match, tenure.seat, stamp, "wait")
            receipt.remarks.append(Message('"wait" was done: the game will wait for the deadline.'))
        except Refusal as refusal:
            receipt.remarks.append(not_done("wait", refusal.detail))


def not_done(line: str, why: Text) -> Message:
    return Message('"{line}" was not done. {why}', line=line, why=why)


def submit_text(
    match: Match,
    tenure: Tenure,
    wait_id: int | None,
    text: str,
    afresh: bool = False,
    strict: bool = True,
) -> Receipt:
    """`submit`, for the site and the API, about the wait that the player was looking at.

    Orders get a receipt by mail. Commands that only a mail can carry are named as not done.
    Raises `OrderError` or `Refusal`, and then nothing has changed.
    """
    if tenure.ended_at or wait_id is None or wait_id != match.game.open_wait_id:
        raise Refusal("The game has moved on since, so these orders were not used.")
    typed = splitting.take_apart(text, None if strict else company.of(match, tenure))
    remarks: list[Text] = [deals.NO_DEALS] if typed.offers_spice else []
    with match.work.db.begin_nested():
        for command, argument, _ in typed.calls:
            if command is table.CANCEL_AHEAD:
                remarks.append(orders_ahead.withdraw(match, tenure, argument))
            elif not command.with_orders:
                why = Message("Send it in a reply to a mail, or use its own part of the site.")
                remarks.append(not_done(command.name, why))
        receipt = submit(match, tenure, typed, Stamp(match.work.now), afresh, strict)
        receipt.remarks[:0] = remarks
        if fault := receipt.error or receipt.refusal:
            raise fault
        if receipt.question:
            raise Refusal(receipt.question.why)
        if receipt.result is Result.NONE and not typed.has(table.CANCEL_AHEAD):
            nothing = Message('I found no order there. To do nothing, write "pass".')
            raise Refusal(sentences(*remarks, nothing))
    if receipt.has_orders:
        context = receipts.context(match, tenure, receipt) | {"paragraphs": receipt.remarks}
        answering = outbox.Answering(None, earned=receipt.is_first_answer)
        notify.to_player(match, tenure, "receipt", context, answering)
    return receipt
