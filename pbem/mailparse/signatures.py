"""Remove what a client or a server adds to a person's text. An order is never removed."""

import re
from itertools import groupby
from typing import NamedTuple

from engine.chinese import has_chinese
from pbem.commands.orderlike import is_order_or_command, is_talk, may_be_order
from pbem.mailparse.lines import Hint, Line, excerpt, is_rule
from pbem.mailparse.vocabulary import (
    CAUTION,
    DEVICE,
    DISCLAIMER,
    LEGALESE,
    SENT_FROM,
    SENT_FROM_WHOLE,
)

_ADVERTISEMENT = re.compile(
    rf"{SENT_FROM}(?: my \w{{1,20}},)?[^.,;!?]{{0,40}}{DEVICE}[^,;!?]{{0,60}}"
    rf"(?:, (?:an?|the|(?:so )?(?:please )?(?:excuse|forgive|pardon)) [^,;:!?]{{1,40}})?"
    rf"|{SENT_FROM_WHOLE}",
    re.I,
)
_OWN_WORDS = re.compile(r"\b(?:I|it|you|but|because|again|wrong|earlier|yesterday)\b(?<!\.it)")
_GET = re.compile(r"(?:get|få|hent|내)(?! outlook| galaxy| iphone)", re.I)  # everyday words
_LINK = re.compile(r" ?[<(]https?:\S{1,300}[>)]")
_DISCLAIMER = re.compile(rf"\W{{0,8}}{DISCLAIMER}", re.I)
_CAUTION = re.compile(rf"\W{{0,8}}{CAUTION}", re.I)
_LEGALESE = re.compile(LEGALESE, re.I)
_POSTSCRIPT = re.compile(r"\W{0,3}(?:(?:p\.? ?){1,3}s|btw|by the way|oh,? and)\b", re.I)
_MOTTO = re.compile(
    r"\W*\w+ (?:calm|smiling|on|it|up|going|hard|nice|fair|fast|forward|safe|well|your"
    r"|the \w+ (?:\w+ing|fight)|the faith)\b",
    re.I,
)
_LONGEST_SIGNATURE = 15
_FULL_LINE = 50


def without_additions(passages: list[list[Line]], reasons: list[str]) -> list[Line]:
    """The passages as one run of lines. What is removed is noted in `reasons`."""
    kept: list[Line] = []
    above = _Above()
    for passage in passages:
        lines = _without_boilerplate(_without_signature(passage, above, reasons), reasons)
        while lines and (not lines[-1].text or is_rule(lines[-1].text)):
            lines.pop()
        if lines:
            kept += [*lines, Line("")]
            above = above.with_lines(lines)
    return kept


class _Above(NamedTuple):
    """What was typed above some place."""

    text: bool = False
    order: bool = False

    def with_lines(self, lines: list[Line]) -> "_Above":
        texts = [line.text for line in lines if line.text]
        return _Above(self.text or bool(texts), self.order or any(map(may_be_order, texts)))


def _without_signature(lines: list[Line], above: _Above, reasons: list[str]) -> list[Line]:
    filled = [at for at, line in enumerate(lines) if line.text]
    seen = 0
    for place, at in enumerate(filled):
        boxed = lines[at].hint is Hint.SIGNATURE
        if boxed and place == 0 and not above.text:
            break  # people type into the signature box by mistake
        opens_box = boxed and (place == 0 or lines[filled[place - 1]].hint is not Hint.SIGNATURE)
        if not opens_box and lines[at].text.strip() != "--":
            continue
        length = _length([lines[n] for n in filled[place : place + _LONGEST_SIGNATURE + 1]])
        if length > _LONGEST_SIGNATURE:
            continue
        end = filled[place + length] if place + length < len(filled) else len(lines)
        above, seen = above.with_lines(lines[seen:at]), at
        below = [line.text for line in lines[at:end] if line.text.strip() not in ("", "--")]
        doubtful = [text for text in below if may_be_order(text)]
        # A client's own signature may hold a motto ("Keep smiling"), under an order or a name.
        named = bool(below) and below[0] not in doubtful
        if (boxed and above.order) or (named and above.text and (boxed or place == 0)):
            doubtful = [text for text in doubtful if not _may_be_motto(text)]
        if below and not doubtful and not is_talk(below[0]):
            reasons.append(f"Left out the signature “{excerpt(below[0])}”.")
            return [*lines[:at], Line(""), *lines[end:]]
    return lines


def _length(lines: list[Line]) -> int:
    """How many lines the signature has that opens these: it ends with its box, or at a "PS"."""
    in_box = False
    for at, line in enumerate(lines):
        boxed = line.hint is Hint.SIGNATURE
        if at and (_POSTSCRIPT.match(line.text) or (in_box and not boxed)):
            return at
        in_box = boxed and line.text.strip() != "--"
    return len(lines)


def _may_be_motto(text: str) -> bool:
    if is_order_or_command(text) or has_chinese(text):
        return False
    names_something = text.istitle() and len(text.split()) <= 3  # "Play Weather Control"
    return bool(_MOTTO.match(text)) or not (text[0].islower() or names_something)


def _without_boilerplate(lines: list[Line], reasons: list[str]) -> list[Line]:
    kept: list[Line] = []
    for _, group in groupby(lines, key=lambda line: bool(line.text)):
        paragraph = list(group)
        in_disclaimer = False
        for at, line in enumerate(paragraph):
            text = line.text.strip()
            if not in_disclaimer and text and _opens_disclaimer(paragraph[at : at + 4]):
                in_disclaimer = True
                reasons.append(f"Left out the disclaimer “{excerpt(text)}”.")
            if in_disclaimer and not may_be_order(text):
                in_disclaimer = len(text) >= _FULL_LINE or text.endswith(":") or text.isupper()
            elif _is_advertisement(text) and not may_be_order(text):
                reasons.append(f"Left out the client's “{excerpt(text)}”.")
            else:
                in_disclaimer = False
                kept.append(line)
    return kept


def _opens_disclaimer(lines: list[Line]) -> bool:
    text = " ".join(line.text[:300] for line in lines)
    return bool(_DISCLAIMER.match(text) or (_CAUTION.match(text) and _LEGALESE.search(text)))


def _is_advertisement(text: str) -> bool:
    if len(text) > 400 or _GET.match(text) or _OWN_WORDS.search(text):
        return False
    return _ADVERTISEMENT.fullmatch(_LINK.sub("", text)) is not None
