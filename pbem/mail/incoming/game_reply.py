"""Answer a player's reply in a game that has begun."""

from engine.interpret import Question, Talk
from engine.interpret.free_text import has_pieces
from engine.messages import Message
from engine.orders.errors import Fault
from pbem import people
from pbem.commands import deals, splitting, table
from pbem.commands.table import Command, Needs
from pbem.mail.incoming import no_order, obeying
from pbem.mail.incoming.exchange import Exchange, Verdict
from pbem.mailqueue import outbox
from pbem.play import receipts, submit
from pbem.play.receipts import Receipt, Result
from pbem.store.models import Purpose, Status
from pbem.timing import absences, deadlines


def answer_player(exchange: Exchange) -> Verdict:
    """Take the reply's orders if it answers the open wait, and carry out its commands."""
    match, tenure = exchange.seated
    commands, token = exchange.typed.commands, exchange.token
    assert token
    is_open = token.purpose == Purpose.PLAY and token.wait_id == (match.game.open_wait_id or 0)
    is_asked = is_open and match.request(tenure.seat) is not None
    if is_asked and (not commands or any(command.with_orders for command in commands)):
        return _take_orders(exchange)
    holds_orders = _holds_orders(exchange)
    if (
        is_asked
        and table.PRESS in commands
        and has_pieces(match.view(tenure.seat), exchange.typed.rest)
    ):
        return _take_orders(exchange)  # so that what stands above press is never met with silence
    if commands and not holds_orders and not any(command.with_orders for command in commands):
        _obey(exchange)
        if exchange.wants_status or table.RESET in commands:
            exchange.answer("status")
        elif exchange.said:
            exchange.answer("notice")
        return Verdict("commands", ", ".join(command.name for command in commands))
    if is_open and holds_orders:
        return _take_orders(exchange)
    if holds_orders and absences.welcome_back(match, tenure):
        exchange.said.append(Message("Welcome back: the seat is yours again."))
    return _too_late(exchange, is_open)


def _holds_orders(exchange: Exchange) -> bool:
    match, tenure = exchange.seated
    return not isinstance(submit.read(match, tenure, exchange.typed.rest, afresh=False), Talk)


def _obey(exchange: Exchange, done: Command | None = None) -> None:
    """Carry out the commands, and warn a player who has copied other people in."""
    obeying.obey(exchange, [each for each in obeying.allowed(Needs.SEAT) if each is not done])
    if exchange.typed.offers_spice:
        exchange.said.append(deals.NO_DEALS)
    own = {address.email for address in exchange.person.addresses} | {exchange.letter.sender}
    others = [e for e in exchange.letter.recipients if e not in own]
    if any(not people.is_our_own(exchange.work, email) for email in others):
        exchange.said.append(
            Message(
                "Careful: you sent this to other people too. They can read your orders, and any "
                'of your secrets and links that you quoted. Reply "reset" to get new links.'
            )
        )


def _too_late(exchange: Exchange, is_open: bool) -> Verdict:
    """Say why no order was taken. A reply to a closed wait is never applied to anything."""
    match, _ = exchange.seated
    wait = exchange.token.wait if exchange.token and not is_open else None
    if match.game.status != Status.RUNNING:
        why = Message("the game is over")
    elif is_open:
        why = Message("nothing is asked of you now")
    else:
        why = Message("you answered an older mail, and the game has moved on since")
    asked = no_order.Questions(exchange, exchange.typed.rest.splitlines())
    if not asked.are_all_of(exchange.typed.rest):
        exchange.said.append(Message("No order was taken from your reply: {why}.", why=why))
    exchange.said += asked.explained()
    _obey(exchange)
    exchange.answer("status", since=wait.after_log if wait else None)
    return Verdict("late" if not is_open else "not_asked", str(why))


def _take_orders(exchange: Exchange) -> Verdict:
    match, tenure = exchange.seated
    # First, or "cancel all" would take this mail's own orders for later with it.
    obeying.obey(exchange, [table.CANCEL_AHEAD])
    receipt = submit.submit(match, tenure, exchange.typed, exchange.stamp, offer=exchange.offer)
    if receipt.result is Result.NONE and exchange.declined:
        receipt.result = Result.DECLINED
    elif receipt.result is Result.NONE and exchange.ask_again:
        receipt.result = Result.ASKED
        receipt.question = Question(Message("More than one of them fits."), exchange.ask_again)
    exchange.said += receipt.remarks
    asked = no_order.Questions(exchange, receipt.talk)
    explained = asked.explained() if receipt.result is Result.NONE else []
    if receipt.result is not Result.NONE and (
        receipt.talk or receipt.interpreted or receipt.question
    ):
        exchange.said += asked.answered()
    receipt.talk = [*filter(None, map(asked.left_of, receipt.talk))]
    _obey(exchange, done=table.CANCEL_AHEAD)
    if receipt.has_orders:
        name = exchange.person.name
        receipt.talk = [line for line in receipt.talk if not splitting.is_courtesy(line, name)]
    if tenure.minded_at:
        exchange.said.append(absences.MINDED)
    earned = receipt.is_first_answer
    if (receipt.error or receipt.question or receipt.interpreted) and exchange.token and not earned:
        earned = outbox.is_owed_an_error(exchange.work, exchange.token)
    context, request = receipts.context(match, tenure, receipt), match.request(tenure.seat)
    if (
        request
        and request.correct_by
        and not (earned or outbox.has_room(exchange.work, exchange.person))
    ):
        # No receipt will leave, so the time to correct runs from now.
        request.correct_by = deadlines.correction_deadline(match, request)
        deadlines.reconsider(match)
    if receipt.result is Result.NONE:
        context["why_none"] = explained
        context["only_asked"] = bool(explained) and asked.are_all_of(exchange.typed.rest)
    exchange.answer("receipt", earned, **context)
    if exchange.wants_status:
        exchange.answer("status", paragraphs=[])
    return _verdict(receipt)


def _verdict(receipt: Receipt) -> Verdict:
    if error := receipt.error:
        outcome = "not_understood" if error.fault is Fault.UNREADABLE else "refused"
        return Verdict(outcome, f"an order is {error.fault}")
    if receipt.question:
        return Verdict("asked", "it could mean more than one thing")
    if receipt.refusal:
        return Verdict("refused", str(receipt.refusal))
    return Verdict("no_order" if receipt.result is Result.NONE else "accepted", "read")
