"""Let `yes`, `no` or a number answer the question in the mail that is replied to.

A mail that asks keeps its `Offer` in its context. The answer is replaced by the text that it
stands for, and the reply is then read like any other.
"""

import re

from sqlalchemy import bindparam, select

from engine.chinese.gloss import gloss
from engine.interpret import Talk, answers
from engine.interpret.free_text import has_pieces
from pbem.chinese import answers as chinese
from pbem.commands import splitting
from pbem.commands.orderlike import is_certainly_order, may_be_order
from pbem.mail.incoming.exchange import Exchange
from pbem.mailqueue import references
from pbem.play import company, submit
from pbem.play.receipts import Result
from pbem.store.models import Outbound

_SHORT = 60
_MOST_LINES = 12
_NUMBERED = re.compile(r"\W*\d+[.)] ")
_AFTER_SENTENCE = re.compile(r"(?<=[.!👍✅👌]) ")
_STRICT_START = re.compile(r"(?:keep|storm|buy|revive|ship|deploy|move|fight|voice|ask|plan|play) ")
_WHERE = re.compile(r",? (?:where|because|since|with the|obviously)\b.*", re.IGNORECASE)
# After these receipts, "ok" is not about the orders that stand.
_UNSETTLED = (Result.ERROR, Result.ASKED, Result.REFUSED)

_WITH_TOKEN = select(Outbound).where(Outbound.token_id == bindparam("token"))
_NEWEST = _WITH_TOKEN.where(Outbound.sent_text.is_not(None)).order_by(Outbound.id.desc()).limit(1)


def settle(exchange: Exchange) -> None:
    """Put the option that a reply takes in place of its `yes`, `no` or number."""
    lines = exchange.text.splitlines()
    english = [chinese.in_english(line) for line in lines[:4]]
    heads = [at for at, line in enumerate(english) if answers.plain_answer(line)]
    if not _may_amend(exchange):
        return
    if (asked := mail_answered(exchange)) is None:
        return
    options, on_no = asked.context.get("options", []), asked.context.get("on_no")
    built_on = answers.option_built_on(exchange.text, len(options)) if options[1:] else None
    if built_on and asked.context.get("result") in _UNSETTLED:
        exchange.offer, exchange.text = options[built_on[0] - 1], built_on[1]
        return
    for at in heads:
        line, above, below = english[at], lines[:at], lines[at + 1 :]
        taken = _taken(exchange, line, options, on_no) if options and len(line) < _SHORT else None
        first, *more = _AFTER_SENTENCE.split(line, maxsplit=1)
        if taken is None and len(options) == 1 and _is_yes(exchange, first):
            taken, below = options[0], [*more, *below]
        if taken is None and options and on_no is None:
            taken = _taken_with_more(exchange, line, options)
        if (
            taken is None
            and options in ([], ["go"])
            and asked.context.get("result") not in _UNSETTLED
        ):
            taken = _approval(exchange, line, [*above, *below])
            if taken is None and more:
                taken = _approval(exchange, first, [*above, *more, *below])
                below = [*more, *below]
        if taken is not None:
            # Press runs to the end of the text, and must take nothing else with it.
            is_press = bool(splitting.split_press(taken)[1:])
            exchange.text = "\n".join(
                [*above, *below, taken] if is_press else [*above, taken, *below]
            )
            exchange.confirmed = bool(options and taken)
            return
    if len(options) == 1 and asked.context.get("result") in _UNSETTLED:
        exchange.offer = options[0]


def _may_amend(exchange: Exchange) -> bool:
    """Whether the reply could answer or build on an offer: short strict orders stand alone."""
    lines = filter(None, map(str.strip, exchange.text.splitlines()[:_MOST_LINES]))
    return not all(map(_stands_alone, lines))


def _stands_alone(line: str) -> bool:
    is_plain = len(line) <= _SHORT and _STRICT_START.match(line) is not None
    return is_plain and is_certainly_order(line)


def _is_yes(exchange: Exchange, sentence: str) -> bool:
    if not (answers.affirms(sentence) and exchange.match and exchange.tenure):
        return False
    match, tenure = exchange.seated
    return bool(match.game.snapshot) and not has_pieces(match.view(tenure.seat), sentence)


def _taken_with_more(exchange: Exchange, line: str, options: list[str]) -> str | None:
    """For "2, plus the Baliset" and "none of those, ship 4": the further words stay."""
    if (instead := answers.after_none(line)) is not None:
        exchange.declined = True
        return instead
    picked = answers.pick_and_more(line, len(options)) if options[1:] else None
    if picked is None:
        return None
    number, more = picked
    if _NUMBERED.match(line) and (may_be_order(more) or more.strip() in options[number - 1]):
        return None  # a line copied from our list, or the writer's own list
    if answers.number_picked(more, len(options)) is not None:
        exchange.ask_again = options
        return ""
    return f"{options[number - 1]}\n{more}"


def _approval(exchange: Exchange, line: str, others: list[str]) -> str | None:
    """`go`, if the line approves of orders that stand and the other lines change nothing."""
    if not (answers.approves(line) and exchange.match and exchange.tenure):
        return None
    match, tenure = exchange.seated
    request = match.request(tenure.seat) if match.game.snapshot else None
    if not (request and request.answered_at and exchange.token):
        return None
    rest = splitting.take_apart("\n".join(others), company.of(match, tenure))
    if exchange.token.wait_id != request.wait_id or any(c.with_orders for c in rest.commands):
        return None
    if not isinstance(submit.read(match, tenure, rest.rest, afresh=False), Talk):
        return None
    # To "the game will wait for the deadline", "ok" agrees to the waiting.
    keeps_waiting = request.hold == "wait" and "go" not in answers.plain_answer(line).split()
    return "wait" if keeps_waiting else "go"


def mail_answered(exchange: Exchange) -> Outbound | None:
    """The mail that the reply names, or failing that, the newest with its token."""
    if exchange.token is None:
        return None
    db, token, named = exchange.work.db, {"token": exchange.token.id}, exchange.letter.references
    found = db.scalar(_WITH_TOKEN.where(references.named_by(named[:1])), token) if named else None
    return found or db.scalar(_NEWEST, token)


def _taken(exchange: Exchange, line: str, options: list[str], on_no: str | None) -> str | None:
    if answers.says_no(line):
        exchange.declined = on_no is None
        return on_no or ""
    is_choice = bool(options[1:])
    if answers.says_yes(line):
        if is_choice:
            exchange.ask_again = options
        return "" if is_choice else options[0]
    number = answers.number_picked(line, len(options))
    if number is not None and 0 < number <= len(options) and (is_choice or on_no is None):
        return options[number - 1]
    if is_choice and number == 0 and " dial 0," in options[-1]:
        return options[-1]
    if is_choice and exchange.match and exchange.tenure and exchange.match.game.snapshot:
        view = exchange.match.view(exchange.tenure.seat)
        named = answers.options_named(view, gloss(view, _WHERE.sub("", line)), options)
        if named[1:]:
            exchange.ask_again = named
        return ("" if named[1:] else named[0]) if named else None
    return None
