"""Steps that need a second word: a held mail, a new address, a resignation."""

import re
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import select

from engine.interpret import answers
from engine.messages import Message, Text, sentences
from pbem import people
from pbem.accounts import invited_addresses
from pbem.addresses import plain, read_address
from pbem.chinese import answers as chinese
from pbem.commands import splitting
from pbem.errors import Refusal
from pbem.games import seats
from pbem.mail.incoming.exchange import Exchange, Verdict
from pbem.mailqueue import outbox, tokens
from pbem.play import press
from pbem.rate_limits import Limit
from pbem.service import Job
from pbem.store.models import Inbound, Outbound, Press, Purpose, Token
from pbem.store.shapes import HeldPress

_GOOD_FOR = timedelta(days=7)
# Questions about strangers have limits of their own, or a leaked token would use up its owner's
# cap on answers. Past this one, the senders are gathered into one mail.
_QUESTIONS = Limit("questions about one token", 5, timedelta(days=1), key="held_questions")
_WRONG_SENDER = Limit("notices of a wrong sender", 1, timedelta(days=1), key="wrong_sender")
_GATHER_FOR = timedelta(minutes=30)
_MOST_GATHERED = 100
_APPROVE_ONE = re.compile(r"^\W{0,3}approve\s+<?([^\s<>@]+@[\w.-]*\w)", re.I | re.MULTILINE)
_YES = ("confirm", "approve", "yes")
_CONFIRMING = {
    Purpose.RESIGN: Message('To resign, reply with just "confirm".'),
    Purpose.HELD_PRESS: Message(
        'To send the held text to your rivals as press, reply with just "confirm".'
    ),
    Purpose.ADD_ADDRESS: Message(
        'The address was not confirmed. To try again, write "add address" and the address.'
    ),
    Purpose.APPROVE_SENDER: Message(
        'To have the held mail read as yours, reply with just "approve".'
    ),
}


def _issue(exchange: Exchange, purpose: Purpose, **subject: object) -> Token:
    game_id = exchange.match.game.id if exchange.match else None
    about = {"game_id": game_id, "tenure": exchange.tenure, **subject}
    return tokens.issue(exchange.work, purpose, exchange.person, **about)


def hold(exchange: Exchange) -> Verdict:
    """Ask the person's registered address whether this mail is theirs."""
    sender = exchange.letter.sender
    lines = [plain(line, 100) for line in exchange.text.splitlines() if line.strip()][:12]
    if exchange.token:
        why = Message(
            "A reply for you came from {email}, which is not one of your addresses.", email=sender
        )
        tail = sentences(
            Message("If it is yours, it will be read as of when it came.")
            if exchange.address
            else Message(
                "If it is yours, it will be read as of when it came, and the address will be "
                "registered as yours."
            ),
            Message('If not, reply "reset" instead: someone else has your reply address.'),
        )
    else:
        why = Message(
            "This came in your name but without a reply code, so anyone could have sent it."
        )
        tail = Message("If you did not send it, do nothing.")
    exchange.said.append(Message("{why} It is held, and nothing was changed.", why=why))
    token = _issue(exchange, Purpose.APPROVE_SENDER, inbound_id=exchange.inbound.id)
    if exchange.token and not _QUESTIONS.allows(exchange.work, exchange.token.id):
        _gather(exchange)
    else:
        earned = exchange.token is not None
        exchange.answer("confirm", earned, token, quoted=lines, word="approve", tail=tail)
    return Verdict("held", "the sender is not proven; the player is asked to approve")


def _gather(exchange: Exchange) -> None:
    """Name the sender in one later mail, which asks about all who came in the meantime."""
    work, person = exchange.work, exchange.person
    waiting = select(Outbound).where(Outbound.person_id == person.id, Outbound.due_at > work.now)
    mail = next((each for each in work.db.scalars(waiting) if "senders" in each.context), None)
    earlier = mail.context["senders"] if mail else []
    senders = [*dict.fromkeys([*earlier, plain(exchange.letter.sender, 254)])][-_MOST_GATHERED:]
    paragraphs = [
        Message(
            "More replies for you came from addresses that are not yours. They are held, and "
            "nothing was changed. They came from {emails:and}.",
            emails=senders,
        ),
        Message(
            'If one is yours, reply with "approve" and that address on one line. If any is not, '
            'reply "reset" to a mail of your game: someone else has your reply address.'
        ),
    ]
    context = {"paragraphs": paragraphs, "senders": senders}
    if mail:
        mail.context = context
        return
    game, tenure = exchange.match.game if exchange.match else None, exchange.tenure
    token = _issue(exchange, Purpose.APPROVE_SENDER)
    outbox.queue(
        work, "notice", person, context, game=game, tenure=tenure, token=token, delay=_GATHER_FOR
    )


def tell_of_wrong_sender(exchange: Exchange) -> None:
    """Tell the person, once, why a confirmation from an address that is not theirs did nothing."""
    assert exchange.token
    if _WRONG_SENDER.allows(exchange.work, exchange.token.id):
        exchange.said.append(
            Message(
                "Nothing was changed: the reply came from {email}, which is not one of your "
                "addresses. Send it again from the address that this mail went to, or add the "
                "other address on the site's Settings page.",
                email=exchange.letter.sender,
            )
        )
        exchange.answer("notice", True, exchange.token)


def ask(
    exchange: Exchange,
    purpose: Purpose,
    held_press: HeldPress | None,
    why: Text,
    tail: Text,
    quoted: Sequence[str] = (),
    answered: Press | None = None,
) -> None:
    context = {"paragraphs": [why], "quoted": list(quoted), "word": "confirm", "tail": tail}
    token = _issue(exchange, purpose, held_press=held_press, press_id=answered and answered.id)
    exchange.answer("confirm", False, token, **context)


def ask_to_resign(exchange: Exchange) -> None:
    why = Message("You asked to resign. A bot would take your seat, and you could not come back.")
    ask(exchange, Purpose.RESIGN, None, why, Message("Until you do, you play on."))


def answer_confirmation(exchange: Exchange) -> Verdict:
    """Carry out what the token was issued for, if the reply confirms it."""
    work, token = exchange.work, exchange.token
    assert token
    words = [*_YES, *["resign"] * (token.purpose == Purpose.RESIGN)]
    if work.now - token.created_at > _GOOD_FOR:
        exchange.said.append(Message("Nothing was changed: that question is too old. Ask again."))
    elif token.purpose == Purpose.APPROVE_SENDER and token.inbound_id is None:
        return _approve_named(exchange, token)
    elif not (
        any(answers.says_yes(chinese.in_english(line)) for line in exchange.text.splitlines()[:4])
        or splitting.says(exchange.text, *words)
    ):
        if token.purpose == Purpose.ADD_ADDRESS:
            # The answer goes to the one who asked, who must not get a code that confirms.
            token.revoked_at = work.now
        exchange.said.append(
            Message(
                "Nothing was changed. {how} To give orders, answer the newest prompt of your game.",
                how=_CONFIRMING[Purpose(token.purpose)],
            )
        )
        exchange.answer("notice", token=token)
        return Verdict("unconfirmed", "the reply did not confirm")
    else:
        try:
            return _confirm(exchange, token)
        except Refusal as refusal:
            exchange.said.append(refusal.detail)
    exchange.answer("notice")
    return Verdict("refused", "the confirmation could not be carried out")


def _confirm(exchange: Exchange, token: Token) -> Verdict:
    work = exchange.work
    if token.purpose == Purpose.RESIGN:
        assert exchange.match and token.tenure
        seats.resign(exchange.match, token.tenure)
        exchange.said.append(Message("You have resigned, and a bot has taken your seat."))
        exchange.answer("notice", token=token, farewell=True)
    elif token.held_press:
        answered = press.find(*exchange.seated, token.press_id) if token.press_id else None
        exchange.said.append(press.send(*exchange.seated, *token.held_press, answered))
        exchange.answer("notice")
    elif token.email:
        if people.inbox_of(exchange.letter.sender) == people.inbox_of(token.email):
            invited_addresses.take_over(work, token.person, token.email)
        people.add_address(work, token.person, token.email)
        exchange.address = people.find_address(work, token.email)
        exchange.said.append(Message("{email} is now one of your addresses.", email=token.email))
        exchange.answer("notice")
    else:
        held = work.db.get_one(Inbound, token.inbound_id)
        if held.outcome != "held" or held.raw is None:
            raise Refusal("That mail is no longer held.")
        _release(exchange, held)
    token.revoked_at = work.now
    return Verdict("confirmed", token.purpose.replace("_", " "))


def _approve_named(exchange: Exchange, token: Token) -> Verdict:
    """Answer the reply to a list of held senders, which approves the mail of one of them."""
    named = _APPROVE_ONE.search("\n".join(map(chinese.in_english, exchange.text.splitlines())))
    theirs = select(Token.inbound_id).where(Token.person_id == token.person_id)
    query = select(Inbound).where(
        Inbound.id.in_(theirs),
        Inbound.sender == (named[1].lower() if named else ""),
        Inbound.outcome == "held",
        Inbound.raw.is_not(None),
        Inbound.received_at > exchange.work.now - _GOOD_FOR,
    )
    held = exchange.work.db.scalars(query.order_by(Inbound.id)).all()
    try:
        if not held:
            raise Refusal('Nothing was changed. Write "approve" and an address from the list.')
        for mail in held:
            _release(exchange, mail)
    except Refusal as refusal:
        exchange.said.append(refusal.detail)
        exchange.answer("notice", token=token)
        return Verdict("unconfirmed", "the reply named no sender that can be approved")
    return Verdict("confirmed", "approve sender")


def _release(exchange: Exchange, held: Inbound) -> None:
    """Have a held mail read as the person's own, and register its sender as their address."""
    work, sender = exchange.work, held.sender
    # A sender can be forged, and whoever has the operator's address is the operator.
    if sender and sender != work.settings.operator and not people.find_inbox(work, sender):
        people.add_address(work, exchange.person, read_address(sender))
    held.approved, held.outcome = True, None
    work.later(Job.READ, held.id)
