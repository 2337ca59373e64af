"""Lines that begin with `if`, `always` or `next round`."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

from engine.budget import checkpoint
from engine.messages import Message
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

_MOST_LINES = 30
_MOST_BRANCHES = 8
_LONGEST = 1500
_AFTER_VERB = 240  # characters that show whether a verb begins an order
_TOO_LONG = Message("This block is too long to be one order. Split it, with an empty line between.")
_PREFIX = r"[*_]*(?:if\b(?! drawn)|always\b|next round\b)"
_STARTS = re.compile(_PREFIX, re.IGNORECASE)
_AFTER_ORDER = re.compile(rf"(?:;|(?<=[.!])|,(?= ?(?:always|next round)\b)) ?(?={_PREFIX})", re.I)
_TIME = re.compile(r"[*_]*(always|next round)\b[*_]* ?([:,]?) ?", re.IGNORECASE)
_IF = re.compile(r"[*_]*if\b", re.IGNORECASE)
_ELSE = re.compile(r"[;,.]? ?\b(?:else|otherwise)\b[:,]? ?", re.IGNORECASE)
_VERB = re.compile(rf"\b(?:{'|'.join(FORMS)})\b", re.IGNORECASE)
_OPEN_END = re.compile(r"(?:[;,:]|\b(?:and|then|else|otherwise|if|not))$", re.IGNORECASE)
_GOES_ON = re.compile(r"(?:else|otherwise|and|then)\b", re.IGNORECASE)
_BARE_ELSE = re.compile(r"(?:else|otherwise)\W*$", re.IGNORECASE)
# Phrases that a wrapped line would turn into something else.
_BROKEN = re.compile(
    r"(?<=\bnext)\n(?=round\b)|(?<=; always)\n|"
    r"(?<=\bpass)\n(?=(?:buy|revive|ship|move)(?:$|;| else\b))",
    re.IGNORECASE | re.MULTILINE,
)
_LEAD_IN = r"\W*(?:(?:and|but|only|also|then|else|for|in) )*"
_WHEN = re.compile(rf"{_LEAD_IN}(?:always|(?:next|every|each) round|round \d+|else)\W*", re.I)
_WHETHER = re.compile(rf"{_LEAD_IN}(?:if|unless|when|whenever)\b([^:]*)(:?)", re.IGNORECASE)
_ROUND = re.compile(r"^ *(?:(?:for|in) )?round (\d{1,2}) *(?::|$)", re.IGNORECASE | re.MULTILINE)


def with_rounds_named(text: str, now: int) -> str:
    """Orders ahead are listed as "round 3: ...", so they may be typed that way too."""
    meanings = {now: "", now + 1: "next round:"}
    return _ROUND.sub(lambda found: meanings.get(int(found[1]), f"{found[0]}\n"), text)


def names_round(line: str) -> bool:
    return _ROUND.match(line) is not None


def segments(
    names: Vocabulary, lines: list[str], read_plain: ReadPlain
) -> Iterator[str | tuple[If | Ahead, str]]:
    """Runs of plain text, and between them each prefixed order with the text that gave it."""
    lines = _join_wrapped(_BROKEN.sub(" ", "\n".join(lines)).split("\n"))
    lines = [part for line in lines for part in _split(line)]
    plain: list[str] = []
    at = 0
    while at < len(lines):
        runs, ends = _runs(names, lines, at) if _STARTS.match(lines[at]) else ([], [])
        if not _any_holds_order(names, runs):
            plain.append(lines[at])
            at += 1
            continue
        yield "\n".join(plain)
        plain = []
        order, length = _longest(_Reader(names, read_plain), runs)
        yield order, runs[length - 1]
        in_block, at = is_heading(names, lines[at]), ends[length - 1]
        if isinstance(order, Ahead) and (in_block or runs[length - 1].endswith(";")):
            # An "if" further down a block is for the same time as the rest of it.
            lines[at : at + 1] = [
                f"{order.when}: {line}" if _IF.match(line) else line for line in lines[at : at + 1]
            ]
    yield "\n".join(plain)


@lru_cache(maxsize=4 * _MOST_LINES)  # each line is asked about by the lines above it
def is_heading(names: Vocabulary, line: str) -> bool:
    """Whether a line only says when or whether, so that orders near it must not stand alone."""
    whether = _WHETHER.match(line[:_LONGEST])
    if whether is None:
        return bool(_WHEN.fullmatch(line[:_LONGEST]))
    try:
        _Reader(names, lambda _: []).condition(whether[1])
    except OrderError:
        return bool(whether[2]) and names.territories.hinted_at(words_of(whether[1]))
    return True


def _join_wrapped(lines: list[str]) -> list[str]:
    """How far a prefix reaches depends on the semicolons in its line, so join a wrapped one."""
    joined: list[str] = []
    for line in lines:
        above = joined[-1] if joined else ""
        goes_on = ";" in line and not (_STARTS.match(line) or _VERB.match(line.lstrip("*_")))
        is_open = len(above) + len(line) < _LONGEST and above[-1:].isalnum()
        if goes_on and is_open and _TIME.match(_split(above)[-1]):
            joined[-1] += f" {line}"
        else:
            joined.append(line)
    return joined


def _split(line: str) -> list[str]:
    """A prefix starts a line of its own, and a bare `always` covers just one order."""
    parts: list[str] = []
    for part in _AFTER_ORDER.split(line) if len(line) < _LONGEST else [line]:
        before = parts[-1] if parts else ""
        if _IF.match(before) and ":" in before and _TIME.match(part):
            # It may be meant to hang on the condition, which cannot be; so let it be an error.
            parts[-1] += f"; {part}"
            continue
        if (covering := _TIME.match(before)) and not _is_single(covering) and _IF.match(part):
            part = f"{covering[1]}: {part}"
        time = _TIME.match(part)
        first, semicolon, rest = part.partition(";")
        ends = time and _is_single(time) and not _IF.match(part, time.end()) and semicolon
        parts += [first, rest.strip()] if ends else [part]
    return parts


def _is_single(time: re.Match[str]) -> bool:
    return time[1].lower() == "always" and time[2] != ":"


def _runs(names: Vocabulary, lines: list[str], at: int) -> tuple[list[str], list[int]]:
    """The line alone, then with each further line that may belong to it; and where each ends."""
    runs, ends, block, spaced = [lines[at][:_LONGEST]], [at + 1], False, False
    for below in range(at + 1, min(len(lines), at + 3 * _MOST_LINES)):
        above, line, gap = lines[ends[-1] - 1], lines[below], below > ends[-1]
        if not line:
            continue
        heads = is_heading(names, above) and not _holds_order(names, above)
        block |= heads or above.endswith(":") or bool(_BARE_ELSE.match(above))
        goes_on = heads or _OPEN_END.search(above) or _GOES_ON.match(line)
        new_order = verb_of(tuple(words_of(line[:80]))) in FORMS and _VERB.match(line.lstrip("*_"))
        # Some mail programs put an empty line between all lines.
        spaced |= gap and heads
        if (
            (gap and not (heads or _ELSE.match(line) or (spaced and new_order)))
            or (_STARTS.match(line) and (not goes_on or above.endswith(";")))
            or (new_order and not (block or goes_on))
            or names_round(line)
        ):
            break
        if len(runs) == _MOST_LINES or len(runs[-1]) + len(line) + 2 > _LONGEST:
            if _holds_order(names, runs[-1]) and (new_order or goes_on):
                raise OrderError(Fault.UNREADABLE, lines[at][:300], _TOO_LONG)
            break
        joint = "; " if new_order and not goes_on else " "
        runs.append(f"{runs[-1]}{joint}{line}")
        ends.append(below + 1)
    return runs, ends


def _any_holds_order(names: Vocabulary, runs: list[str]) -> bool:
    """Each run begins with the one before, so only the verbs near its end are looked at again."""
    starts = [0, *(max(0, len(run) - _AFTER_VERB) for run in runs)]
    return any(_holds_order(names, run, start=at) for run, at in zip(runs, starts, strict=False))


def _holds_order(names: Vocabulary, text: str, begun: bool = False, start: int = 0) -> bool:
    """A verb that ends a sentence is talk, unless an order is known to have `begun`."""
    checkpoint()
    colon = text.find(":")
    return any(
        _opens_order(names, text[at : at + _AFTER_VERB], begun or 0 <= colon < at)
        for at in (verb.start() for verb in _VERB.finditer(text, start))
    )


@lru_cache(maxsize=4096)  # the runs of neighbouring lines overlap
def _opens_order(names: Vocabulary, text: str, begun: bool) -> bool:
    words = tuple(words_of(text))
    sure = begun or words[1:] or words == ("pass",)
    return bool(sure and verb_of(words) and attempts_order(names, words))


def _longest(reader: "_Reader", runs: list[str]) -> tuple[If | Ahead, int]:
    """The longest run that reads. A line with an order or an `else` is never left off it."""
    for length in range(len(runs), 0, -1):
        text = runs[length - 1]
        added = text[len(runs[length - 2]) :] if length > 1 else text
        try:
            return reader.read(text), length
        except OrderError:
            if length == 1 or _holds_order(reader.names, added, True) or _ELSE.search(added):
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
            raise OrderError(error.fault, line[:300], error.detail, suggestions) from None

    def choice(self, text: str) -> If:
        branches: list[Branch] = []
        while opening := _IF.match(text):
            head, *rest = _ELSE.split(text[opening.end() :], maxsplit=1)
            branches.append(self.branch(head))
            if len(branches) > _MOST_BRANCHES:
                raise OrderError(
                    Fault.UNREADABLE,
                    text,
                    Message("Give at most {most} cases.", most=_MOST_BRANCHES),
                )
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
        except Unreadable as trouble:
            message = trouble.reason or Message(
                "I cannot read this condition. Write one like {examples}.", examples=CONDITIONS
            )
            raise OrderError(Fault.UNREADABLE, text, message) from None
        except UnclearName as name:
            lines = []
            for candidate in name.candidates[:8]:
                with suppress(Unreadable, UnclearName):
                    clauses = read_condition(Grammar(self.names, {name.typed: candidate}), text)
                    lines.append(" and ".join(map(str, clauses)))
            raise name.error(text, lines) from None
