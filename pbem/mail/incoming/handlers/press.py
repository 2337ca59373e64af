"""Press by mail: `press to …` in a reply, and the reply to press, which is never an order."""

import re

from engine.messages import Message, sentences
from pbem.addresses import plain
from pbem.chinese import answers as chinese
from pbem.commands import deals, splitting, table
from pbem.errors import Refusal
from pbem.mail.incoming import confirmations
from pbem.mail.incoming.exchange import Exchange, Verdict
from pbem.mail.incoming.handlers.registry import handles
from pbem.play import company, press
from pbem.store.models import Press, Purpose
from pbem.store.shapes import HeldPress

_REPORT = re.compile(
    r"(?:please |i want to |i'?d like to )?report(?: (?:this|that|it|him|her|them))?"
    r"(?: (?:message|press|player))?(?:,? please)?"
)
_MUTE = re.compile(r"(?:please )?(un)?mute(?: (?:him|her|them|this player))?(?:,? please)?")
_MOST_PIECES = 20
_MOST_QUOTED = 400


@handles(table.PRESS)
def write(exchange: Exchange, typed: str) -> None:
    """Send press. `typed` is all that followed "press to"."""
    match, tenure = exchange.seated
    first, _, below = typed.partition("\n")
    addressees, colon, opening = [*re.split("([:：])", first, maxsplit=1), "", ""][:3]
    if not colon and not below.strip():
        addressees, opening = press.split_addressees(match, first)
    parties = press.parties_to(match, tenure, press.factions_named(match, addressees))
    is_plain = exchange.said_plainly(table.PRESS, typed)
    if is_plain and company.may_give_away(match, tenure, opening):
        press.check(match, tenure, parties, opening)
        others = [faction for faction in parties if faction != tenure.seat.faction]
        question = Message(
            "Shall I send this to {readers} as press? It was not taken as an order.",
            readers=press.readers_text(match, others),
        )
        exchange.confirm(question, f"press to {typed}")
        return
    _send_or_hold(exchange, parties, f"{opening.strip()}\n{below}", is_plain=is_plain)


def _send_or_hold(
    exchange: Exchange,
    parties: list[str],
    text: str,
    answers: Press | None = None,
    is_plain: bool = False,
) -> None:
    """Press that was asked for in plain words is acknowledged, since it could have been missed."""
    match, tenure = exchange.seated
    text = press.check(match, tenure, parties, text)
    if not press.reads_as_order(match, tenure, text):
        gone = press.send(match, tenure, parties, text, answers)
        is_read = press.reaches_all(match, tenure, parties)
        is_told = is_plain or exchange.confirmed or not is_read
        if is_plain:
            gone = sentences(gone, Message('It says: "{text}"', text=plain(text, _MOST_QUOTED)))
        (exchange.said if is_told else exchange.asides).append(gone)
        exchange.earned = True
        if deals.offers_spice(text, company.of(match, tenure).is_rival):
            exchange.said.append(deals.NO_DEALS)
        if sent_too := next(filter(splitting.is_command, text.splitlines()[1:]), None):
            exchange.said.append(
                Message(
                    'The line "{line}" went with it, and was not taken as a command. '
                    "Commands and orders go above press.",
                    line=sent_too[:60],
                )
            )
        return
    others = press.title(match, [faction for faction in parties if faction != tenure.seat.faction])
    why = Message(
        "Your press to {readers} is held, because it reads like your own orders. It was not sent, "
        "and not taken as an order. To give orders, answer the game's newest prompt.",
        readers=others,
    )
    tail = Message("That sends it as press. Otherwise do nothing.")
    held = HeldPress(parties, text)
    quoted = text.splitlines()[:12]
    confirmations.ask(exchange, Purpose.HELD_PRESS, held, why, tail, quoted, answers)


@handles(table.MUTE)
def mute(exchange: Exchange, typed: str) -> None:
    _set_muted(exchange, typed, True)


@handles(table.UNMUTE)
def unmute(exchange: Exchange, typed: str) -> None:
    _set_muted(exchange, typed, False)


def _set_muted(exchange: Exchange, typed: str, muted: bool) -> None:
    match, tenure = exchange.seated
    for faction in press.factions_named(match, typed) or match.view(tenure.seat).rivals:
        exchange.said.append(press.mute(match, tenure, faction, muted))


def answer_press(exchange: Exchange) -> Verdict:
    """Relay a reply to press to the same players, unless it reports or mutes."""
    (match, tenure), token, text = exchange.seated, exchange.token, exchange.press_text
    assert token and token.press_id
    answered = press.find(match, tenure, token.press_id)
    # What stands below such a line is meant for us, not for the rival that it is about.
    first = text.partition("\n")[0]
    word, outcome = chinese.in_english(splitting.bare(first)).lower(), "press"
    muting = [
        c for c in splitting.take_apart(first).calls if c.command in (table.MUTE, table.UNMUTE)
    ]
    try:
        if _REPORT.fullmatch(word):
            exchange.said.append(press.report(match, tenure, answered))
        elif muted := _MUTE.fullmatch(word):
            author = answered.tenure.seat.faction
            exchange.said.append(press.mute(match, tenure, author, muted[1] is None))
        elif muting:
            _set_muted(exchange, muting[0].argument, muting[0].command is table.MUTE)
        else:
            reply, *pieces = splitting.split_press(text)
            if reply.strip() or not pieces:
                _send_or_hold(exchange, answered.parties, reply, answered)
            for piece in pieces[:_MOST_PIECES]:
                write(exchange, piece)
    except Refusal as refusal:
        exchange.said.append(
            Message("Nothing more was sent. {why}", why=refusal.detail)
            if exchange.said
            else Message("Nothing was sent. {why}", why=refusal.detail)
        )
        outcome = "refused"
    if exchange.said:
        # In the press thread and with its token, so that a further reply is press again.
        thread = press.thread_of(match, tenure, answered.parties)
        others = [faction for faction in answered.parties if faction != tenure.seat.faction]
        readers = press.readers_text(match, others)
        exchange.said.append(
            Message(
                "A reply to this mail is press to {readers}, and never an order.", readers=readers
            )
        )
        exchange.answer("notice", token=token, **thread)
    return Verdict(outcome, "a reply to press")
