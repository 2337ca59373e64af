"""Taking our own words out of a reply, where the client quoted them without any mark.

We know what we sent. A run of words that matches it is a quote if it holds some of our
prose. A run of order words alone is not: the player has copied the example, and means it.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice

from engine.orders.grammar import FORMS, PARTS
from engine.orders.words import FILLER, RESERVED
from engine.pack import Pack
from pbem.mail.incoming import commands
from pbem.mail.reading import Letter
from pbem.mail.reading.html import render
from pbem.mail.reading.orderlike import is_certainly_order

_SEED = 4
_LEAST_PROSE = 3
_MOST_STARTS = 8
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
# Clients add or drop these when they turn HTML into a quote.
_FURNITURE = re.compile(r"<?(?:https?://|mailto:)[^\s>]*>?|\[(?:image|cid):[^\]\n]{0,200}\]", re.I)
_JOINING = "to in at no use all free none drawn always"

Word = tuple[str, int, int, int]  # its plain form, line, start and end


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().replace("'", "").replace("’", "")


def _words(lines: Sequence[str]) -> list[Word]:
    return [
        (_plain(found[0]), number, found.start(), found.end())
        for number, line in enumerate(lines)
        for found in _WORD.finditer(line)
    ]


@lru_cache(maxsize=32)
def _order_words(pack: Pack | None) -> frozenset[str]:
    names: list[str] = [*FORMS, *PARTS, *FILLER, *RESERVED, _JOINING, *commands.KEYWORDS]
    if pack:
        names += [*pack.board.territories, *pack.strength, *pack.battle_cards, *pack.market_cards]
        names += [*pack.weapon_kinds, *pack.factions, *(f.name for f in pack.factions.values())]
    return frozenset(word for word, *_ in _words(names))


class Echoes:
    """`sent` holds each mail as the outbox keeps it: its text, a form feed, and its HTML."""

    def __init__(self, sent: Iterable[str], pack: Pack | None) -> None:
        self._order_words = _order_words(pack)
        self._ours: list[str] = []
        for mail in sent:
            text, _, html = mail.partition("\f")
            shown = " ".join(line.text for line in render(html).lines) if html else ""
            for version in (text, shown):
                self._ours += [*map(_plain, _WORD.findall(_FURNITURE.sub(" ", version))), ""]
        self._starts: dict[tuple[str, ...], list[int]] = {}
        for at in range(len(self._ours) - _SEED + 1):
            self._starts.setdefault(tuple(self._ours[at : at + _SEED]), []).append(at)

    def _is_prose(self, word: str) -> bool:
        return word not in self._order_words and not word.isdigit()

    def _echoed(self, words: list[str]) -> list[bool]:
        echoed, at = [False] * len(words), 0
        while at <= len(words) - _SEED:
            starts = self._starts.get(tuple(words[at : at + _SEED]), ())[:_MOST_STARTS]
            length = max((self._run(words, at, start) for start in starts), default=0)
            if sum(map(self._is_prose, words[at : at + length])) >= _LEAST_PROSE:
                echoed[at : at + length] = [True] * length
                at += length - _SEED + 1
            else:
                at += 1
        return echoed

    def _run(self, words: list[str], at: int, start: int) -> int:
        length = _SEED
        while at + length < len(words) and words[at + length] == self._ours[start + length]:
            length += 1
        return length

    def split(self, text: str) -> tuple[list[str], int | None]:
        """The lines with our words taken out, and the number of the first that had any."""
        lines = [_FURNITURE.sub(" ", line) for line in text.split("\n")]
        words = _words(lines)
        echoed = self._echoed([word for word, *_ in words])
        by_line: dict[int, list[tuple[Word, bool]]] = {}
        for word, is_echo in zip(words, echoed, strict=True):
            by_line.setdefault(word[1], []).append((word, is_echo))
        first, kept = None, text.split("\n")
        for number, marked in by_line.items():
            ours = [word for word, is_echo in marked if is_echo]
            # An example that the player has edited in place stays whole.
            whole = len(ours) == len(marked)
            if whole or sum(self._is_prose(word) for word, *_ in ours) >= _LEAST_PROSE:
                before, after = lines[number][: ours[0][2]], lines[number][ours[-1][3] :]
                rest = [part.strip(' .,:;"') for part in (before, after) if _WORD.search(part)]
                kept[number] = "\n".join(rest)
                first = number if first is None else first
        return kept, first


def may_echo(letter: Letter, pack: Pack | None) -> bool:
    """Most replies are a line or two of orders, with too little prose to hold a quote."""
    known = _order_words(pack)
    words = (_plain(found[0]) for found in _WORD.finditer(letter.text))
    prose = (word for word in words if word not in known and not word.isdigit())
    return bool(letter.unmarked) or len(list(islice(prose, _LEAST_PROSE))) == _LEAST_PROSE


def typed_text(letter: Letter, echoes: Echoes) -> str:
    """What the person typed above, between and below our words."""
    typed, _ = echoes.split(letter.text)
    below, first = echoes.split(letter.unmarked)
    # An unmarked quote that does not begin with our words may be the player's own older mail.
    if first is not None and not any(map(is_certainly_order, below[:first])):
        typed += ["", *below[first:]]
    return re.sub(r"\n\s*\n", "\n\n", "\n".join(typed)).strip()
