"""Parse a whole text into orders, and the talk around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from engine.budget import checkpoint
from engine.messages import Message
from engine.orders import prefixes
from engine.orders.errors import Fault, OrderError
from engine.orders.grammar import (
    FORMS,
    PART_NAMES,
    Grammar,
    PlanParts,
    Statement,
    Unreadable,
    verb_of,
)
from engine.orders.names import UnclearName, Vocabulary, Words, vocabulary
from engine.orders.talk import attempts_order, corrects, hedges, hidden_order, qualifies, try_parse
from engine.orders.types import Order, Plan, Play
from engine.orders.words import tidy, words_of
from engine.setting import Setting

MOST_LINES = 1000
MOST_ORDERS = 50
LONGEST_ORDER = 80  # words
_TOO_MANY_LINES = Message("I read {most} lines at most. Send just your orders.", most=MOST_LINES)
_TOO_MANY_ORDERS = Message(
    "One text can hold {most} orders, and this is one more.", most=MOST_ORDERS
)
_LOOSE_CONDITION = Message(
    "This seems to say when your orders count, and I cannot tell which. Put it on "
    'one line with them, as in "next round: buy 1" or "if Harkonnen in Carthag: ... '
    'else ...".'
)
_OTHER_ROUND = Message(
    'Orders can be for this round, or after "next round:" for the next, and for no '
    'other. One that begins with "always" counts in every round.'
)
_LATE_CHANGE = Message(
    "This seems to change an order above it. Write that order as you now mean it."
)
_QUESTION = Message("This is a question. If you mean it as an order, leave the question mark out.")
_MOST_WRAPS = 4
_MOST_CANDIDATES = 8
_SENTENCE = re.compile(r";(?![-)])|(?<!\b[Dd][Rr])(?<=[.!])(?<!\b[Dd][Rr]\.)\s+")
_NEXT_ORDER = re.compile(rf"(?:,|\band\b|\bthen\b) ?(?=(?:{'|'.join(FORMS)})\b)", re.IGNORECASE)
_BLOCK = re.compile(r"(?:if|else|always|next round)\b.*:\s*$", re.IGNORECASE)
_NUMBERED = re.compile(r"\s*(\d{1,2}\.)\s+\S")
_OPENERS = ("and", "then", "also", ",", "i", "ill", "will", "we")
_THANKS = ("thanks", "thx", "cheers")
_CLOSERS = ("and", "then", ",", ";", *_THANKS)


class Written(NamedTuple):
    order: Order
    line: str


@dataclass
class Reading:
    """`talk` holds the lines that were left because they are not orders."""

    written: list[Written] = field(default_factory=list)
    talk: list[str] = field(default_factory=list)

    @property
    def orders(self) -> list[Order]:
        return [each.order for each in self.written]


class _Piece(NamedTuple):
    """At most one statement. `wraps` if it may go on from the piece before."""

    text: str
    wraps: bool


def read_orders(setting: Setting, text: str) -> Reading:
    """Raises `OrderError` at the first line that looks like an order and is not one."""
    names = vocabulary(setting.pack, setting.options.doubled)
    lines, reading = _lines(text), Reading()
    if sum(map(bool, lines)) > MOST_LINES:
        raise OrderError(Fault.UNREADABLE, lines[-1][:200], _TOO_MANY_LINES)
    for segment in prefixes.segments(names, lines, partial(_only_orders, names)):
        part = (
            _read_plain(names, segment)
            if isinstance(segment, str)
            else Reading([Written(*segment)])
        )
        reading.written += part.written
        reading.talk += part.talk
        if len(reading.written) > MOST_ORDERS:
            raise OrderError(Fault.UNREADABLE, reading.written[MOST_ORDERS].line, _TOO_MANY_ORDERS)
    for line in reading.talk if reading.written else ():
        if prefixes.is_heading(names, line):
            raise _loose_heading_error(line)
    return reading


def _loose_heading_error(heading: str) -> OrderError:
    message = _OTHER_ROUND if prefixes.names_round(heading) else _LOOSE_CONDITION
    return OrderError(Fault.UNREADABLE, heading[:300], message)


def _only_orders(names: Vocabulary, text: str) -> list[Order]:
    reading = _read_plain(names, text.strip())
    if reading.talk or not reading.written:
        raise OrderError(Fault.UNREADABLE, text, Message("I cannot read all of this as orders."))
    return reading.orders


def _read_plain(names: Vocabulary, text: str) -> Reading:
    reading = Reading()
    statements: list[tuple[Statement, str]] = []
    pieces = list(_pieces(names, text))
    at, below_order, above = 0, False, ""
    while at < len(pieces):
        runs = _wrapped(pieces, at)
        for length in range(len(runs), 0, -1):
            if statement := _parse(names, runs[length - 1]):
                if above and hedges(above):
                    raise _loose_heading_error(above)
                statements.append((statement, runs[length - 1]))
                at, above = at + length, ""
                below_order = words_of(runs[length - 1])[-1] not in _THANKS
                break
        else:
            unfinished = words_of(runs[0])[-1:] in (["to"], ["from"], ["else"])
            _refuse_broken_order(names, runs[1] if unfinished and runs[1:] else runs[0])
            if below_order and pieces[at].wraps:
                _refuse_if_qualified(names, statements[-1][0], runs[0])
            if statements and corrects(names, runs[0], _words(runs[0])[:LONGEST_ORDER]):
                raise OrderError(Fault.UNREADABLE, runs[0][:300], _LATE_CHANGE)
            reading.talk.append(runs[0])
            at, below_order = at + 1, False
            leads_on = runs[0].endswith(":") or (at < len(pieces) and pieces[at].wraps)
            above = runs[0] if leads_on else ""
            if at < len(pieces) and words_of(runs[0])[:1] in (["if"], ["unless"]):
                led_to = runs[0][-1] not in ".!?" and _parse(names, pieces[at].text)
                if led_to and pieces[at].wraps:
                    _refuse_if_qualified(names, led_to, runs[0])
        if len(statements) > MOST_ORDERS:
            raise OrderError(Fault.UNREADABLE, runs[0], _TOO_MANY_ORDERS)
    reading.written = _join_plans(statements)
    return reading


def _lines(text: str) -> list[str]:
    """The tidied lines. Below an order, a "9." that is in no list is the order's wrapped end."""
    raw = text.splitlines()
    lines = [tidy(line) for line in raw]
    numbered = [(at, found[1]) for at, line in enumerate(raw) if (found := _NUMBERED.match(line))]
    if len(numbered) == 1:
        at, figure = numbered[0]
        if at and verb_of(_words(lines[at - 1])) and lines[at - 1][-1] not in ".:":
            lines[at] = f"{figure} {lines[at]}"
    return [line for at, line in enumerate(lines) if line or not _within_block(raw, at)]


def _within_block(raw: list[str], at: int) -> bool:
    """An empty line does not end a block whose indentation goes on below it."""
    above = (line for line in reversed(raw[max(0, at - 30) : at]) if line[:1].strip())
    below = next((line for line in raw[at + 1 : at + 4] if line.strip()), "")
    indented = below[:1].isspace() and bool(verb_of(_words(tidy(below))))
    return indented and bool(_BLOCK.match(next(above, "")))


def _pieces(names: Vocabulary, text: str) -> Iterator[_Piece]:
    count, wraps, last = 0, False, ""
    for line in text.split("\n"):
        for sentence in _SENTENCE.split(line):
            parts = _NEXT_ORDER.split(sentence)
            ends_order = parts[1:] and wraps and _parse(names, f"{last} {parts[0]}")
            for part in parts if ends_order or verb_of(_words(sentence)) else [sentence]:
                if any(c.isalnum() for c in part) and words_of(part) not in (["and"], ["then"]):
                    count += 1
                    if count > MOST_LINES:
                        raise OrderError(Fault.UNREADABLE, part[:200], _TOO_MANY_LINES)
                    last = part.strip()
                    yield _Piece(last, wraps or _words(last)[:1] == ("else",))
                    # A full stop may be part of a name, as in "St. Alia".
                    wraps = last.endswith(".")
        wraps = bool(line)


def _words(text: str) -> Words:
    checkpoint()
    words = words_of(text[:2000])
    start, end = 0, len(words)
    while start < end and words[start] in _OPENERS:
        start += 1
    while start < end and words[end - 1] in _CLOSERS:
        end -= 1
    return tuple(words[start:end])


def _wrapped(pieces: list[_Piece], at: int) -> list[str]:
    """A piece alone, then with each further line that a mail client may have broken off it."""
    runs = [pieces[at].text]
    if verb_of(_words(runs[0])):
        for piece in pieces[at + 1 : at + 1 + _MOST_WRAPS]:
            if not piece.wraps or (not _words(piece.text) and _words(f"{piece.text} x") != ("x",)):
                break
            runs.append(f"{runs[-1]} {piece.text}")
    # A line that adds no word to the order is talk, not its end.
    while runs[1:] and _words(runs[-1]) == _words(runs[-2]):
        runs.pop()
    return runs


def _parse(names: Vocabulary, line: str) -> Statement | None:
    words = _words(line)
    return try_parse(names, words) if len(words) <= LONGEST_ORDER and len(line) < 2000 else None


def _refuse_if_qualified(names: Vocabulary, order: Statement, line: str) -> None:
    """Raise `OrderError` if a line beside an order adds a condition to it, or changes it."""
    if qualifies(names, order, line, _words(line)[:LONGEST_ORDER]):
        message = Message(
            'This seems to belong to "{line}", and I cannot read the two as one order. '
            "Write each order in full, with any condition first. If this is just talk, set "
            "it off with an empty line.",
            line=str(order),
        )
        raise OrderError(Fault.UNREADABLE, line[:300], message)


def _refuse_broken_order(names: Vocabulary, line: str) -> None:
    words = _words(line)[:LONGEST_ORDER]
    verb = verb_of(words)
    shown = line if len(line) <= 300 else line[:300] + "..."
    if verb is None or not attempts_order(names, words):
        meant = hidden_order(names, words)
        if meant is not None:
            message = Message(
                "This looks like an order, but I cannot be sure of it. Put the order alone on "
                "its line."
            )
            raise OrderError(Fault.UNREADABLE, shown, message, map(str, meant))
        return
    if words[-1] == "?":
        raise OrderError(Fault.UNREADABLE, shown, _QUESTION, _candidates(names, words[:-1], {}))
    form = Message("I cannot read this order. It is written {forms}.", forms=FORMS[verb])
    try:
        Grammar(names).parse(words)
    except Unreadable as trouble:
        raise OrderError(
            Fault.UNREADABLE, shown, trouble.reason or form, trouble.suggestions
        ) from None
    except UnclearName as name:
        raise name.error(shown, _candidates(names, words, {})) from None
    raise OrderError(Fault.UNREADABLE, shown, Message("This line is too long to be one order."))


def _candidates(names: Vocabulary, words: Words, meant: dict[Words, str]) -> list[str]:
    try:
        return [str(Grammar(names, meant).parse(words))]
    except Unreadable:
        return []
    except UnclearName as name:
        lines: list[str] = []
        for candidate in name.candidates if len(meant) < 3 else ():
            lines += _candidates(names, words, {**meant, name.typed: candidate})
        return lines[:_MOST_CANDIDATES]


def _join_plans(statements: list[tuple[Statement, str]]) -> list[Written]:
    """Gather a plan's parts from the lines that they are spread over."""
    joined: list[tuple[Order | list[PlanParts], list[str]]] = []
    plan: tuple[list[PlanParts], list[str]] | None = None
    for statement, line in statements:
        if not isinstance(statement, PlanParts):
            joined.append((statement, [line]))
            plan = plan if isinstance(statement, Play) else None
            continue
        if plan is None or statement.opens:
            plan = ([], [])
            joined.append(plan)
        plan[0].append(statement)
        plan[1].append(line)
    return [
        Written(_plan(order, lines) if isinstance(order, list) else order, "\n".join(lines))
        for order, lines in joined
    ]


def _plan(pieces: list[PlanParts], lines: list[str]) -> Plan:
    """The pieces that follow an `else` belong to its plan."""
    parts: dict[str, Any] = {}
    otherwise = None
    for at, piece in enumerate(pieces):
        if twice := parts.keys() & piece.parts.keys():
            message = Message(
                "A plan has one {part}, and this one names two.", part=PART_NAMES[min(twice)]
            )
            raise OrderError(Fault.UNREADABLE, lines[at], message)
        parts |= piece.parts
        if piece.otherwise:
            otherwise = _plan([piece.otherwise, *pieces[at + 1 :]], lines[at:])
            break
    plan = Plan(
        parts.get("dial", 0),
        parts.get("leader"),
        parts.get("weapon"),
        parts.get("defense"),
        "traitor" not in parts,
        pieces[0].target,
        otherwise,
    )
    if "dial" not in parts:
        message = Message(
            "A plan needs a dial: the number of forces that you will lose (rule 7.6)."
        )
        raise OrderError(Fault.UNREADABLE, "\n".join(lines), message, [str(plan)], "7.6")
    return plan
