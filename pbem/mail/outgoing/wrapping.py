"""Wrap a mail's text by the columns that it fills. A Chinese character fills two."""

import re
import textwrap
from unicodedata import east_asian_width

from engine.chinese import HAN, has_chinese
from pbem import i18n

WIDTH = 72
_OPENING = "「『（《〈【"
_CLOSING = "，。、；：！？」』）》〉】"
_BESIDE_PUNCTUATION = re.compile(rf"(?<=[{_OPENING}{_CLOSING}])\s+|\s+(?=[{_OPENING}{_CLOSING}])")
_WIDE = f"{HAN}\u3040-\u30ff"
_TRAILING = rf"(?:[{_CLOSING}…,.;:!?)%]| (?=[{_CLOSING}]))*"
# What stays on one line: an example, a figure and its measure word, a word, a character.
_PIECE = re.compile(
    rf" ?(?:[{_OPENING}(]*?(?:「[^「」]{{1,32}}」|\d+ ?[{_WIDE}]"
    rf"|(?<= )[{_WIDE}]{{2,6}}(?=[ .,]|$)|[{_WIDE}]"
    rf"|[^ {_WIDE}{_OPENING}{_CLOSING}]+)|\S){_TRAILING}"
)
# An order is read back whole only if it is broken between its parts.
_PART_OF_ORDER = re.compile(r"[^，；]+[，；]*|[，；]+")


def columns(text: str) -> int:
    return len(text) + sum(east_asian_width(character) in "WF" for character in text)


def tight(text: str) -> str:
    """Without spaces beside full-width punctuation, which has its own. Markup stays Markup."""
    return text if text.isascii() else type(text)(_BESIDE_PUNCTUATION.sub("", text))


def wrap(text: str, first: str = "", rest: str | None = None, kind: str = "prose") -> str:
    """Wrap "prose", an "order" or a person's "own words", without breaking links or addresses."""
    words, rest = " ".join(i18n.render(text).split()), first if rest is None else rest
    if has_chinese(words):
        words = words if kind == "own words" else tight(words)
        pieces = (_PART_OF_ORDER if kind == "order" else _PIECE).findall(words)
        return _filled(pieces, first, rest)
    if len(line := first + words) <= WIDTH:
        return line
    return textwrap.fill(
        line, WIDTH, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
    )


def _filled(pieces: list[str], first: str, rest: str) -> str:
    lines = [first + pieces[0]]
    for piece in pieces[1:]:
        if columns(lines[-1] + piece) <= WIDTH:
            lines[-1] += piece
        else:
            lines.append(rest + piece.lstrip())
    return "\n".join(lines)
