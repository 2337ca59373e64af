"""Split typed text into its commands and the rest. A command counts only alone on its line."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from engine.chinese import has_chinese
from engine.orders.words import tidy
from pbem.chinese import answers
from pbem.chinese import commands as chinese
from pbem.chinese.words import fold, pattern
from pbem.commands import deals, plain_press, plain_words
from pbem.commands.orderlike import is_certainly_order
from pbem.commands.table import CANCEL, CANCEL_AHEAD, COMMANDS, PRESS, UNDO, Command

# Below any other command that wraps, an order is the writer's own, and stays secret.
_ORDERS_FOR = re.compile(r"mod:? (?:\d+ )?order\b", re.IGNORECASE)
_WRAPS = re.compile("|".join(each.wraps for each in COMMANDS if each.wraps), re.IGNORECASE)
_PRESS = re.compile(PRESS.pattern, re.IGNORECASE)
_MOST_PLAIN_LINES = 40
_CODE = re.compile(r"#[a-z2-7]{20}", re.IGNORECASE)
_REPLY_PREFIXES = re.compile(
    r"^(?:(?:re|aw|sv|vs|odp|res|rif|antw|ynt|fwd?|回[复覆復]|答[复覆]|轉寄|转发) ?[:：] ?)+", re.I
)
_COURTESY = re.compile(
    r"[A-Z][a-z]+,?(?: [A-Za-z]+){0,4},|(?i:(?:hi|hello|hey|thanks|thank you|cheers|no|yes"
    r"|(?:\w+ ){0,2}(?:regards|wishes|greetings|thanks))[.!]?)"
)
_DECORATION = " *_.!\"“”'‘’`"
KEYWORDS = (*(each.name for each in COMMANDS), "accept", "decline", "approve", "confirm")


class Call(NamedTuple):
    """A command as it was typed. It `is_plain` if it was said in plain words."""

    command: Command
    argument: str
    is_plain: bool = False


@dataclass(frozen=True)
class Typed:
    """A text taken apart. `rest` is what may hold orders."""

    calls: list[Call]
    rest: str
    # It tried to give a rival spice. Press is not counted: that is told when it is sent.
    offers_spice: bool = False

    @property
    def commands(self) -> list[Command]:
        return [call.command for call in self.calls]

    def has(self, command: Command) -> bool:
        return command in self.commands


def take_apart(text: str, company: plain_press.Company | None = None) -> Typed:
    """Messages to others in plain words, and deals, are found only if the `company` is known."""
    calls: dict[Call, None] = {}
    rest: list[str] = []
    lines = _unwrapped(text.splitlines())
    if company:
        head = list(takewhile(lambda line: not _opens_press(line), lines[:_MOST_PLAIN_LINES]))
        messages, lines[: len(head)] = plain_press.messages_in(head, company)
        calls |= dict.fromkeys(Call(PRESS, each, is_plain=True) for each in messages)
    for number, line in enumerate(lines):
        if _opens_press(line):
            # Press runs to the end of the text, so nothing below it is an order.
            _, *pieces = split_press("\n".join(lines[number:]))
            calls |= dict.fromkeys(Call(PRESS, piece) for piece in pieces)
            break
        call = _call(bare(line))
        # Beside other words, "scratch that" is about those, and the interpreter must see it.
        call = (
            None
            if call
            and call.command is UNDO
            and any(map(_may_hold_order, lines[:_MOST_PLAIN_LINES]))
            else call
        )
        said, line = (
            ([], line) if call or number > _MOST_PLAIN_LINES else plain_words.commands_in(line)
        )
        calls |= dict.fromkeys([call] if call else [Call(*each, is_plain=True) for each in said])
        if call and call.command is CANCEL:
            rest.clear()
        rest.append("" if call or _CODE.fullmatch(line.strip()) else line)
    head = rest[:_MOST_PLAIN_LINES]
    offers_spice = company is not None and deals.offers_spice("\n".join(head), company.is_rival)
    if company and offers_spice:
        rest[: len(head)] = [deals.without_deals(line, company.is_rival) for line in head]
    return Typed(list(calls)[:20], "\n".join(rest), offers_spice)


def _may_hold_order(line: str) -> bool:
    is_long = len(line.split()) > 3 or is_certainly_order(line)
    return not is_command(line) and (is_long or any(c.isdigit() for c in line))


def _opens_press(line: str) -> bool:
    return _press_in(line) is not None


def _press_in(line: str) -> str | None:
    """What follows "press to" in a line that begins so. Chinese keeps its own punctuation."""
    if has_chinese(line):
        opening = pattern(rf"[\s*_「•-]*(?:請? ?{chinese.PRESS}|(?:press|message) to(?![a-z]):?)")
        if found := opening.match(fold(line[:40])):
            return line[found.end() :]
    found = _PRESS.match(tidy(line).lstrip("*_"))
    return found[1] if found else None


def split_press(text: str) -> list[str]:
    """What stands above any "press to", and then what follows each: every piece has its readers."""
    pieces: list[list[str]] = [[]]
    for line in text.split("\n"):
        if (opening := _press_in(line)) is not None:
            pieces.append([])
        pieces[-1].append(line if opening is None else opening)
    return ["\n".join(piece) for piece in pieces]


def _unwrapped(lines: list[str]) -> list[str]:
    joined: list[str] = []
    for number, line in enumerate(lines):
        if _opens_press(line):
            return joined + lines[number:]
        is_open = joined and len(joined[-1]) < 4000 and _wraps(bare(joined[-1]))
        goes_on = is_open and line.strip() and not is_command(line)
        if goes_on and not is_certainly_order(line):
            joined[-1] += f" {line}"
        elif goes_on and _ORDERS_FOR.match(bare(joined[-1])):
            joined[-1] += f"; {line}"
        else:
            joined.append(line)
    return joined


def _wraps(line: str) -> bool:
    return _WRAPS.match(chinese.in_english(line) or line) is not None


def _call(line: str) -> Call | None:
    line = chinese.in_english(line) or line
    for command in COMMANDS:
        if (argument := command.argument_in(line)) is not None:
            is_order = command is CANCEL_AHEAD and _holds_new_order(argument)
            return None if is_order or command is PRESS else Call(command, argument)
    return None


def _holds_new_order(cancelled: str) -> bool:
    """As in "cancel that and ship 4 to Carthag", which the order reader must see."""
    return not cancelled.lower().startswith("always") and is_certainly_order(
        f"cancel the {cancelled}"
    )


def is_command(line: str) -> bool:
    return _call(bare(line)) is not None


def is_courtesy(line: str, name: str) -> bool:
    """Whether a line is a salutation, a closing, or the writer's name."""
    is_signed = line.strip(" -~.").lower() in (name.lower(), *name.lower().split())
    return is_signed or _COURTESY.fullmatch(line.strip()) is not None


def has_words(text: str) -> bool:
    return any(character.isalnum() or character in "👍✅👌" for character in _CODE.sub("", text))


def without_prefixes(subject: str) -> str:
    """Without "Re:", "AW:" and their like."""
    return _REPLY_PREFIXES.sub("", subject.strip())


def says(text: str, *words: str) -> bool:
    """Whether some line is just one of these words."""
    return any(answers.in_english(bare(line)).lower() in words for line in text.splitlines())


def bare(line: str) -> str:
    """A line without its bullet, emphasis, quotation marks or closing full stop."""
    return tidy(line[:5000]).strip(_DECORATION)
