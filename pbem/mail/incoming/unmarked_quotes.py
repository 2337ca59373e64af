"""Taking our own words out of a reply, where the client quoted them without any mark.

We know what we sent. A run of words that matches it is a quote if it holds some of our
prose. A run of order words alone is not: the player has copied the example, and means it.
Nor is a run of people's own words that we only repeated, in a receipt or as press.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from engine.budget import checkpoint
from engine.chinese import CODE, HAN, has_chinese
from engine.messages import Message
from engine.orders.grammar import FORMS, PARTS
from engine.orders.words import FILLER, RESERVED
from engine.pack import Pack
from engine.packs import names_in
from pbem.chinese.orderlike import ORDER_CHARACTERS
from pbem.commands import splitting
from pbem.commands.orderlike import is_certainly_order
from pbem.mailparse import Letter
from pbem.mailparse.html import render

_SEED = 4
_LEAST_PROSE = 3
_LEAST_FRAME = 3  # words of ours beside people's own, for the whole to be a quote
_MOST_STARTS = 40
# The keys of a mail's context, and the placeholders of a Message, that hold people's own words.
_PEOPLES = ("left", "lines", "quoted", "text", "line", "reason")
_LONGEST_EXAMPLE = 120  # words
# Chinese has no spaces, and is wrapped anywhere. So each character is a word, that counts for less.
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:['’][^\W_{HAN}]+)?")
_CHARACTER = 0.375
# Clients add or drop these when they turn HTML into a quote.
_FURNITURE = re.compile(r"<?(?:https?://|mailto:)[^\s>]*>?|\[(?:image|cid):[^\]\n]{0,200}\]", re.I)
_LINK = re.compile(r'(?:https?://|mailto:)[^\s>"]*')
_ALT = re.compile(r'<img [^>]*?alt="([^"]*)"')
_MARKED = re.compile(r"\s*>")
_JOINING = "to in at no use all free none drawn always next round not is or more anyone i have hold"

Word = tuple[str, int, int, int]  # its plain form, line, start and end


def _plain(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().replace("'", "").replace("’", "")


def _words(lines: Sequence[str]) -> list[Word]:
    return [
        (_plain(found[0]), number, found.start(), found.end())
        for number, line in enumerate(lines)
        for found in _WORD.finditer(line)
    ]


def _weight(word: str) -> float:
    return _CHARACTER if has_chinese(word) else 1


@lru_cache(maxsize=32)
def _order_words(pack: Pack | None) -> frozenset[str]:
    names: list[str] = [*FORMS, *PARTS, *FILLER, *RESERVED, _JOINING, *splitting.KEYWORDS]
    names.append(ORDER_CHARACTERS)
    if pack:
        names += [forms[0] for forms in names_in(pack, CODE).values()]
        names += [*pack.board.territories, *pack.strength, *pack.battle_cards, *pack.market_cards]
        names += [*pack.weapon_kinds, *pack.factions, *(f.name for f in pack.factions.values())]
    return frozenset(word for word, *_ in _words(names))


# The orders of a receipt and nothing else: a quote would have our prose around them.
_COPIED_ORDERS = re.compile(r"(?:[A-Z][a-z]+: [a-z][^\n]{0,150}(?:\n\s{0,8}|\Z)){1,6}")


class _Run(NamedTuple):
    """Words of a reply that are ours, and where each place that we wrote them ends."""

    start: int
    end: int
    our_ends: list[int]


@lru_cache(maxsize=64)
def _versions(mail: str) -> list[list[list[str]]]:
    """The words of each line: of the text, and of the HTML as a client shows it."""
    text, _, html = mail.partition("\f")
    pages = [text.split("\n"), _ALT.findall(html)]
    pages.append([line.text for line in render(html).lines])
    return [
        [[*map(_plain, _WORD.findall(_FURNITURE.sub(" ", line)))] for line in page]
        for page in pages
    ]


def peoples_words(value: object, key: str = "") -> Iterator[str]:
    """The strings in a sent mail's context that a person wrote, in order."""
    if isinstance(value, Message | dict):
        for name, each in (value.values if isinstance(value, Message) else value).items():
            yield from peoples_words(each, name)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from peoples_words(each, key)
    elif isinstance(value, str) and key in _PEOPLES:
        yield value


class Echoes:
    """`sent` holds each mail as the outbox keeps it: its text, a form feed, and its HTML.

    `repeated` holds what people wrote and those mails only repeat. Work grows linearly with the
    reply and with the mails.
    """

    def __init__(
        self,
        sent: Iterable[str],
        pack: Pack | None,
        least: int = _LEAST_PROSE,
        repeated: Iterable[str] = (),
    ) -> None:
        theirs = [word for word, *_ in _words([_FURNITURE.sub(" ", text) for text in repeated])]
        self._theirs = {tuple(theirs[at : at + _SEED]) for at in range(len(theirs))}
        self._least = least
        self._order_words = _order_words(pack)
        self._ours: list[str] = []
        self._lines: list[list[str]] = []
        self._links: list[str] = []
        for mail in sent:
            self._links += _LINK.findall(mail.replace("&amp;", "&"))
            for lines in _versions(mail):
                self._ours += [*(word for line in lines for word in line), ""]
                self._lines += lines
        self._links.sort()
        self._starts: dict[tuple[str, ...], list[int]] = {}
        for at in range(len(self._ours) - _SEED + 1):
            self._starts.setdefault(tuple(self._ours[at : at + _SEED]), []).append(at)

    def _prose(self, word: str) -> float:
        return 0 if word in self._order_words or word.isdigit() else _weight(word)

    def _runs(self, words: list[str]) -> list[_Run]:
        prose = [0, *accumulate(map(self._prose, words))]
        repeated = zip(words, self._repeated(words), strict=True)
        framing = [0, *accumulate(0 if is_theirs else _weight(w) for w, is_theirs in repeated)]
        reached: dict[int, int] = {}
        runs, at = [], 0
        while at <= len(words) - _SEED:
            checkpoint()
            starts = self._starts.get(tuple(words[at : at + _SEED]), [])[:_MOST_STARTS]
            lengths = {start: self._run(words, at, start, reached) for start in starts}
            length = max(lengths.values(), default=0)
            end = at + length
            if prose[end] - prose[at] >= self._least and framing[end] - framing[at] >= _LEAST_FRAME:
                ends = [start + length for start in starts if lengths[start] == length]
                runs.append(_Run(at, at + length, ends))
                at += length - _SEED + 1
            else:
                # A quote may begin within this run, but with no more of it than an example.
                at += max(1, length - _LONGEST_EXAMPLE)
        return runs

    def _repeated(self, words: list[str]) -> list[bool]:
        found = [False] * len(words)
        for at in range(len(words) - _SEED + 1):
            if tuple(words[at : at + _SEED]) in self._theirs:
                found[at : at + _SEED] = [True] * _SEED
        return found

    def _echoed(self, placed: list[Word], lines: Sequence[str]) -> list[bool]:
        words = [word for word, *_ in placed]
        breaks = {at for at in range(1, len(words)) if placed[at][1] != placed[at - 1][1]}
        breaks |= {0, len(words)}
        echoed = [False] * len(words)
        # A command may repeat our example of it, but a quote would go on beyond its line.
        spans = [(run, placed[run.start][1], placed[run.end - 1][1]) for run in self._runs(words)]
        alone = {first for _, first, last in spans if first == last}
        commands = {number for number in alone if splitting.is_command(lines[number])}
        runs = [run for run, first, last in spans if first != last or first not in commands]
        for start, end, _ in runs:
            echoed[start:end] = [True] * (end - start)
        for above, below in pairwise(runs):
            checkpoint()
            if above.end <= below.start:
                for at in self._stranded(words, breaks, above, below):
                    echoed[at] = True
                for at in self._copied(words, breaks, above, below):
                    echoed[at] = False
        return echoed

    def _stranded(self, words: list[str], breaks: set[int], above: _Run, below: _Run) -> list[int]:
        """Lines of ours that the player has cut off from our prose by typing on both sides."""
        # A typed line may begin or end as ours does, so the gap is widened to whole lines.
        first = max(breaks.intersection(range(above.start, above.end + 1)), default=above.end)
        last = min(breaks.intersection(range(below.start, below.end + 1)), default=below.start)
        resumes = self._starts[tuple(words[below.start : below.start + _SEED])][:_MOST_STARTS]
        ends = [end - (above.end - first) for end in above.our_ends]
        gaps = [(to + last - below.start - at, at) for at in ends for to in resumes if to >= at]
        length, at = min(gaps, default=(0, 0))
        missing = self._ours[at : at + length] if length <= _LONGEST_EXAMPLE else []
        found: list[int] = []
        for start, end in pairwise(n for n in range(first, last + 1) if n in breaks):
            if words[start:end] == missing[len(found) : len(found) + end - start]:
                found += range(start, end)
        return found

    def _copied(self, words: list[str], breaks: set[int], above: _Run, below: _Run) -> range:
        """We wrote the example once. Where it stands twice within a quote, one is the player's."""
        for length in range(min(_LONGEST_EXAMPLE, above.end - above.start), 0, -1):
            first, end = above.end - length, below.start + length
            if (
                {first, above.end, below.start, end} <= breaks
                and words[first : above.end] == words[below.start : end]
                and sum(map(self._prose, words[first : above.end])) < _LEAST_PROSE
            ):
                return range(below.start, end)
        return range(0)

    def _run(self, words: list[str], at: int, start: int, reached: dict[int, int]) -> int:
        """`reached` keeps where the match at each offset ends, so no pair is compared twice."""
        length = max(_SEED, reached.get(at - start, 0) - at)
        while at + length < len(words) and words[at + length] == self._ours[start + length]:
            length += 1
        reached[at - start] = at + length
        return length

    def split(self, text: str) -> tuple[list[str], int | None]:
        """The lines with our words taken out, and the number of the first that had any."""
        kept = self._links_mended(text.split("\n"))
        lines = [_FURNITURE.sub(" ", line) for line in kept]
        words = _words(lines)
        echoed = self._echoed(words, lines)
        by_line: dict[int, list[tuple[Word, bool]]] = {}
        for word, is_echo in zip(words, echoed, strict=True):
            by_line.setdefault(word[1], []).append((word, is_echo))
        first = None
        for number, marked in by_line.items():
            ours = [word for word, is_echo in marked if is_echo]
            # An example that the player has edited in place stays whole.
            whole = len(ours) == len(marked)
            if whole or sum(self._prose(word) for word, *_ in ours) >= _LEAST_PROSE:
                before, after = lines[number][: ours[0][2]], lines[number][ours[-1][3] :]
                rest = [
                    part.strip(' .,:;"。，：；「」')
                    for part in (before, after)
                    if _WORD.search(part)
                ]
                kept[number] = "\n".join(rest)
                first = number if first is None else first
        if first is not None:
            kept = [line if _WORD.search(_FURNITURE.sub("", line)) else "" for line in kept]
        return kept, first

    def _links_mended(self, lines: list[str]) -> list[str]:
        """Without the ends of our links, where a client has broken them over lines."""
        mended, link = [], ""
        for line in lines:
            piece = re.split(r"[\s>)\]]", line.lstrip(), maxsplit=1)[0]
            if link and piece and self._begins_link(link + piece):
                line, link = line.lstrip()[len(piece) :], link + piece
            elif line.strip():
                link = ""
            if last := line.split()[-1:]:
                link = "".join(_LINK.findall(last[0])[-1:])
            mended.append(line)
        return mended

    def _begins_link(self, text: str) -> bool:
        at = bisect_left(self._links, text)
        return at < len(self._links) and self._links[at].startswith(text)

    @cached_property
    def _lines_by_pair(self) -> dict[tuple[str, str], dict[str, None]]:
        found: dict[tuple[str, str], dict[str, None]] = {}
        for line in self._lines:
            text = f" {' '.join(line)} "
            for pair in pairwise(line):
                found.setdefault(pair, {})[text] = None
        return found

    def _is_one_line(self, begun: str, rest: str) -> bool:
        checkpoint()
        lines = self._lines_by_pair.get((begun.rpartition(" ")[2], rest.partition(" ")[0]), {})
        whole = f" {begun} {rest} "
        return any(whole in line for line in islice(lines, _MOST_STARTS))

    def overflows(self, body: str) -> list[str]:
        """Ends of our lines that a client has wrapped out from behind their quote mark."""
        found, begun = [], ""
        for line in body.split("\n"):
            words = " ".join(map(_plain, _WORD.findall(line)))
            if _MARKED.match(line):
                begun = words
            elif begun and words and self._is_one_line(begun, words):
                found.append(line.strip())
                begun = f"{begun} {words}"
            else:
                begun = ""
        return found


def may_echo(letter: Letter, pack: Pack | None) -> bool:
    """Most replies are a line or two of orders, with too little prose to hold a quote."""
    if _COPIED_ORDERS.fullmatch(letter.text.strip()):
        return False
    known = _order_words(pack)
    words = (_plain(found[0]) for found in _WORD.finditer(letter.text))
    prose = (word for word in words if word not in known and not word.isdigit())
    if letter.unmarked or len(list(islice(prose, _LEAST_PROSE))) == _LEAST_PROSE:
        return True
    lines = pairwise(letter.body.split("\n"))
    return any(_MARKED.match(above) and line and not _MARKED.match(line) for above, line in lines)


def typed_text(letter: Letter, echoes: Echoes) -> str:
    """What the person typed above, between and below our words."""
    ours, lines = Counter(echoes.overflows(letter.body)), letter.text.split("\n")
    for at in reversed(range(len(lines))):
        if ours[line := lines[at].strip()]:
            lines[at], ours[line] = "", ours[line] - 1
    typed, _ = echoes.split("\n".join(lines))
    below, first = echoes.split(letter.unmarked)
    # An unmarked quote that does not begin with our words may be the player's own older mail.
    if first is not None and not any(map(is_certainly_order, below[:first])):
        typed += ["", *below[first:]]
    return re.sub(r"\n\s*\n", "\n\n", "\n".join(typed)).strip()
