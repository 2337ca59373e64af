"""Lines that begin with `if`, `always` or `next round`."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from engine.orders.conditions import FORMS as CONDITIONS
from engine.orders.conditions import read_condition
from engine.orders.errors import Fault, OrderError
from engine.orders.grammar import FORMS, Grammar, Unreadable, verb_of
from engine.orders.names import UnclearName, Vocabulary
from engine.orders.talk import attempts_order
from engine.orders.types import Ahead, Branch, Clause, If, Order, When
from engine.orders.words import words_of

# Reads text that must be plain orders and nothing else.
ReadPlain = Callable[[str], list[Order]]

_MOST_LINES = 12
_MOST_BRANCHES = 6
_LONGEST = 1500
_PREFIX = r"[*_]*(?:if\b(?! drawn)|always\b|next round\b)"
_STARTS = re.compile(_PREFIX, re.IGNORECASE)
_AFTER_ORDER = re.compile(rf"(?:;|(?<=[.!])|,(?= ?(?:always|next round)\b)) ?(?={_PREFIX})", re.I)
_TIME = re.compile(r"[*_]*(always|next round)\b[*_]* ?([:,]?) ?", re.IGNORECASE)
_IF = re.compile(r"[*_]*if\b", re.IGNORECASE)
_ELSE = re.compile(r"[;,.]? ?\b(?:else|otherwise)\b[:,]? ?", re.IGNORECASE)
_VERB = re.compile(rf"\b(?:{'|'.join(FORMS)})\b", re.IGNORECASE)
_OPEN_END = re.compile(r"(?:[;,:]|\b(?:and|then|else))$", re.IGNORECASE)
_GOES_ON = re.compile(r"(?:else|otherwise|and|then)\b", re.IGNORECASE)


def segments(
    names: Vocabulary, lines: list[str], read_plain: ReadPlain
) -> Iterator[str | tuple[If | Ahead, str]]:
    """Runs of plain text, and between them each prefixed order with the text that gave it."""
    lines = [part for line in lines for part in _split(line)]
    plain: list[str] = []
    at = 0
    while at < len(lines):
        runs = _runs(lines, at) if _STARTS.match(lines[at]) else []
        if not any(_holds_order(names, run) for run in runs):
            plain.append(lines[at])
            at += 1
            continue
        yield "\n".join(plain)
        plain = []
        order, length = _longest(_Reader(names, read_plain), runs)
        yield order, runs[length - 1]
        at += length
    yield "\n".join(plain)


def _split(line: str) -> list[str]:
    """A prefix starts a line of its own, and a bare `always` covers just one order."""
    parts = []
    for part in _AFTER_ORDER.split(line) if len(line) < _LONGEST else [line]:
        time = _TIME.match(part)
        single = time and time[1].lower() == "always" and time[2] != ":"
        first, semicolon, rest = part.partition(";")
        ends = single and time and not _IF.match(part, time.end()) and semicolon
        parts += [first, rest.strip()] if ends else [part]
    return parts


def _runs(lines: list[str], at: int) -> list[str]:
    """The line alone, then with each further line that may belong to it."""
    runs, block = [lines[at][:_LONGEST]], False
    for above, line in zip(lines[at:], lines[at + 1 : at + _MOST_LINES], strict=False):
        block |= above.endswith(":")
        goes_on = _OPEN_END.search(above) or _GOES_ON.match(line)
        new_order = verb_of(tuple(words_of(line[:80]))) in FORMS and _VERB.match(line.lstrip("*_"))
        if (
            not line
            or (_STARTS.match(line) and not goes_on)
            or (new_order and not (block or goes_on))
        ):
            break
        joint = "; " if new_order and not goes_on else " "
        runs.append(f"{runs[-1]}{joint}{line}"[:_LONGEST])
    return runs


def _holds_order(names: Vocabulary, text: str) -> bool:
    orders = (tuple(words_of(text[verb.start() :])) for verb in _VERB.finditer(text))
    return any(verb_of(words) and attempts_order(names, words) for words in orders)


def _longest(reader: "_Reader", runs: list[str]) -> tuple[If | Ahead, int]:
    """A last line may be talk, unless it holds an order or an `else` that would stand alone."""
    for length in range(len(runs), 0, -1):
        text = runs[length - 1]
        added = text[len(runs[length - 2]) :] if length > 1 else text
        try:
            return reader.read(text), length
        except OrderError:
            if length == 1 or _holds_order(reader.names, added) or _ELSE.search(added):
                raise
    raise AssertionError


class _Reader:
    def __init__(self, names: Vocabulary, read_plain: ReadPlain) -> None:
        self.names, self.read_plain = names, read_plain

    def read(self, line: str) -> If | Ahead:
        try:
            if time := _TIME.match(line):
                rest = line[time.end() :]
                orders = [self.choice(rest)] if _IF.match(rest) else self.read_plain(rest)
                return Ahead(When(time[1].lower()), tuple(orders))
            return self.choice(line)
        except OrderError as error:
            # A suggestion without its condition would not be ready to send.
            whole = [line.replace(error.line, each, 1) for each in error.suggestions]
            suggestions = whole if error.line in line else []
            raise OrderError(error.fault, line[:300], error.message, suggestions) from None

    def choice(self, text: str) -> If:
        branches: list[Branch] = []
        while opening := _IF.match(text):
            head, *rest = _ELSE.split(text[opening.end() :], maxsplit=1)
            branches.append(self.branch(head))
            if len(branches) > _MOST_BRANCHES:
                raise OrderError(Fault.UNREADABLE, text, f"Give at most {_MOST_BRANCHES} cases.")
            if not rest:
                return If(tuple(branches))
            text = rest[0]
        return If((*branches, Branch((), tuple(self.read_plain(text)))))

    def branch(self, text: str) -> Branch:
        """The condition ends at a colon, or else at the first verb after which both halves read."""
        condition, colon, orders = text.partition(":")
        cuts = [verb.start() for verb in _VERB.finditer(text)]
        if not colon:
            for cut in cuts[:8]:
                with suppress(OrderError):
                    return Branch(self.condition(text[:cut]), tuple(self.read_plain(text[cut:])))
            condition, orders = (text[: cuts[-1]], text[cuts[-1] :]) if cuts else (text, "")
        return Branch(self.condition(condition), tuple(self.read_plain(orders)))

    def condition(self, text: str) -> tuple[Clause, ...]:
        text = re.sub(r"\bthen\W*$", "", text.strip(), flags=re.IGNORECASE)
        try:
            return read_condition(Grammar(self.names), text)
        except Unreadable:
            message = f"I cannot read this condition. Write one like {CONDITIONS}."
            raise OrderError(Fault.UNREADABLE, text, message) from None
        except UnclearName as name:
            lines = []
            for candidate in name.candidates[:8]:
                with suppress(Unreadable, UnclearName):
                    clauses = read_condition(Grammar(self.names, {name.typed: candidate}), text)
                    lines.append(" and ".join(map(str, clauses)))
            raise name.error(text, lines) from None
