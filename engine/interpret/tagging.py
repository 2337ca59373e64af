"""Cut a text into pieces, and tag each from the word list or the pack's names."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.budget import checkpoint
from engine.interpret.names import LONGEST_NAME, PART, WHOLE, Fit, name_index
from engine.interpret.tags import Amount, Piece, Tag, WordList
from engine.orders.types import Slot
from engine.orders.words import plain_letters, tidy
from engine.state import Phase
from engine.view import View

_TOKEN = re.compile(
    r"\d+:\d\d|\d+(?:st|nd|rd|th)\b|50%|\d+|w/o\b|w/|n/a\b|[^\W\d_]+(?:'[^\W\d_]+)*"
    r"|-+>+|=+>|>>|<-|\.{2,}|[^\s*_\"“”`~#']",
    re.IGNORECASE,
)
_NOISE = re.compile(
    r"https?://\S+|(?<!\S)[^\s@]+@[^\s@]+\.\w+|[:;]-?[()DP](?!\w)|\b\d\d?\s?(?:am|pm)\b(?!\d)"
    r"|\b\d\.\d\d?\b|\b\d\d:\d\d\b|\b[a-z0-9]{20,}\b"
)
_NUMBERED = re.compile(r"(?:^|(?<=[\s:]))\(?(?:[1-4a-e]|i+)\)\s|^(?:[a-e]\. |[1-4] \| (?!.*\|))")
_RUN_TOGETHER = re.compile(r"(?<=[A-Z][a-z]{2})(?=[A-Z])|(?<=[A-Z][a-z]{3})(?=[A-Z])")  # "HabErg"
_SHORTENED_BEFORE_NUMBER = re.compile(r"(?<=\b[A-Z][a-z]{2})\.(?= \d\d?\W*$)")  # "Rock Out. 14"
_SHORT_WITH = re.compile(r"(?<=[a-z] )w(?= (?:the |my )?shield\b)")  # and not the Shield Wall
_REPEATED_SIGN = re.compile(r"(\W)\1{3,}")
_TRAILS_OFF = re.compile(r"(?<=[a-z])\.{3} (?=[A-Z][a-z]+ [a-z])")  # and a new sentence begins
_ARROW = re.compile(r"^[-=]*>")
_SALUTATION = re.compile(r"(?:Dear|Hi|Hello|Hey)(?: [A-Za-z.]+){0,2}[,:]")
_LONGEST_PHRASE = 8
_CORRECTABLE: tuple[Tag, ...] = (
    Tag.SHIP,
    Tag.MOVE,
    Tag.REVIVE,
    Tag.BUY,
    Tag.FORCES,
    Tag.RESERVE,
    Tag.WEAPON,
)
_CORRECTABLE += (
    Tag.CARD,
    Tag.STORM,
    Tag.FIRST,
    Tag.TAKE,
    Tag.DEFENSE,
    Tag.LEAD,
    Tag.SECTOR,
    Tag.ASK,
    Tag.VOICE,
    Tag.ALL,
    Tag.KEEP,
)
_INITIAL = re.compile(r"(?<=\b[A-Z])(?=[A-Z][a-z]{2})")  # in "SMesa"
# One letter and a colon or a number: how postal players label the parts of their orders.
_LABELS = {
    Phase.MOVEMENT: {"s": Tag.SHIP, "sh": Tag.SHIP, "d": Tag.SHIP, "m": Tag.MOVE},
    Phase.BATTLE: {"l": Tag.LEAD, "w": Tag.WEAPON, "d": Tag.DIAL, "v": Tag.VOICE, "p": Tag.ASK},
    Phase.GAIN_CARDS: {"b": Tag.BUY, "r": Tag.REVIVE},
    Phase.REVIVAL: {"r": Tag.REVIVE},
}
# Where a word fits names of several sorts equally well, the phase says which is meant.
_IN_BATTLE = (Tag.BATTLE_CARD, Tag.KIND, Tag.FACTION, Tag.LEADER, Tag.MARKET_CARD, Tag.PLACE)
_ELSEWHERE = (Tag.FACTION, Tag.PLACE, Tag.MARKET_CARD, Tag.LEADER, Tag.BATTLE_CARD, Tag.KIND)


class _Entry(NamedTuple):
    tag: Tag
    past: bool = False
    number: int | None = None


class _Token(NamedTuple):
    word: str
    typed: str


@cache
def _phrases(word_list: WordList) -> dict[tuple[str, ...], _Entry]:
    found: dict[tuple[str, ...], _Entry] = {(",",): _Entry(Tag.COMMA)}
    for past, table in ((False, word_list.phrases), (True, word_list.past_verbs)):
        for tag, phrases in table.items():
            found |= {tuple(phrase.split()): _Entry(tag, past) for phrase in phrases.split(",")}
    numbers = word_list.numbers.items()
    return found | {tuple(word.split()): _Entry(Tag.AMOUNT, False, n) for word, n in numbers}


@cache
def _correctable(word_list: WordList) -> list[str]:
    """The words that are worth recognising through a slip of the thumb."""
    entries = _phrases(word_list).items()
    return [p[0] for p, e in entries if not p[1:] and e.tag in _CORRECTABLE and not e.past]


def tag_text(view: View, word_list: WordList, text: str) -> list[Piece]:
    """The pieces of every line, each line ending in a STOP."""
    tagger, pieces = _Tagger(view, word_list), []
    for number, line in enumerate(_without_frame(text.splitlines())):
        checkpoint()
        pieces += [*tagger.line(line, number), Piece(Tag.STOP, "\n", number)]
    return pieces


class Placed(NamedTuple):
    """A piece, and where in the text it begins and ends."""

    piece: Piece
    start: int
    end: int


def located(text: str, pieces: list[Piece]) -> list[Placed]:
    """Find the pieces of `tag_text` in their text."""
    lines = text.splitlines(keepends=True)
    ends = [sum(map(len, lines[: number + 1])) for number in range(len(lines))]
    found: list[Placed] = []
    at = 0
    for before, piece in zip([None, *pieces], pieces, strict=False):
        start = at
        # "I'll" gives two pieces of the same text.
        is_repeat = before and before.text == piece.text and not piece.text.isalnum()
        for number, word in enumerate(() if is_repeat else dict.fromkeys(piece.text.split())):
            if (index := text.find(word, at, ends[piece.line])) >= 0:
                start, at = start if number else index, index + len(word)
        at = ends[piece.line] if piece.text == "\n" else at
        found.append(Placed(piece, start, at))
    return found


def _without_frame(lines: list[str]) -> list[str]:
    """Empty the lines that quote us, a salutation, and a closing: "Love to all," and a name."""
    lines = ["" if line[:2] == "> " or line.endswith("(the default)") else line for line in lines]
    lines = ["" if _SALUTATION.fullmatch(line.strip()) else line for line in lines]
    filled = [at for at, line in enumerate(lines) if line.strip()]
    if filled[2:] and lines[filled[-2]].rstrip().endswith(","):
        closing = [lines[at].split() for at in filled[-2:]]
        is_brief = len(closing[0]) < 5 and len(closing[1]) < 4 and closing[1][0][0].isupper()
        if is_brief and not any(c.isdigit() for c in lines[filled[-2]] + lines[filled[-1]]):
            is_listed = any(lines[at].rstrip().endswith(",") for at in filled[1:-2])
            return lines if is_listed else lines[: filled[-2]]
    return lines


class _Tagger:
    def __init__(self, view: View, word_list: WordList) -> None:
        self.view, self.word_list = view, word_list
        self.phrases, self.index = _phrases(word_list), name_index(view.pack, word_list)
        self.order = _IN_BATTLE if view.public.phase is Phase.BATTLE else _ELSEWHERE
        secrets, own = view.secrets, view.setting.factions[view.me].leaders
        self.mine = {*own, *secrets.battle_cards, *secrets.market_cards, *secrets.traitor_offer}

    def tokens(self, line: str) -> Iterator[_Token]:
        line = _TRAILS_OFF.sub(". ", line)
        line = _REPEATED_SIGN.sub(r"\1\1\1", line)
        line = line if _ARROW.match(line.lstrip()) else tidy(line)
        line = _SHORTENED_BEFORE_NUMBER.sub(" ", line)
        line = _NUMBERED.sub("; ", _NOISE.sub(" ", re.sub("[’‘ʼ´]", "'", line)))
        line = _SHORT_WITH.sub("w/", line) if self.order is _IN_BATTLE else line
        for typed in _TOKEN.findall(_RUN_TOGETHER.sub(" ", _INITIAL.sub(" ", line))):
            lower = "->" if typed[-1] == ">" else "," if typed[:2] == ".." else typed.casefold()
            for word in self.word_list.spellings.get(lower, lower).split():
                yield _Token(plain_letters(word) if word[0].isalpha() else word, typed)

    def line(self, line: str, number: int) -> Iterator[Piece]:
        tokens, at = list(self.tokens(line)), 0
        while at < len(tokens):
            size, entry = self.phrase(tokens, at)
            length, name = self.name(tokens, at, entry is not None)
            # A longer match wins. At equal length only a sure name beats the word list.
            is_initials = (
                tokens[at].typed.isupper()
                and len(tokens[at].word) > 1
                and entry is not None
                and (
                    entry.tag is Tag.ME
                    or (entry.tag is Tag.WEAPON and self.order is not _IN_BATTLE)
                )
            )
            is_counted = any(t.word.isdecimal() or t.word == "->" for t in tokens[at + 1 : at + 2])
            is_initials |= tokens[at].typed in ("HE", "PM", "AM") and is_counted
            is_initials |= tokens[at].word == "cart" and self.view.public.phase is Phase.MOVEMENT
            if name and (length > size or (length == size and (is_initials or not name.weak))):
                piece = name
            else:
                length, piece = max(size, 1), self.word(tokens, at, entry)
                piece.figure = piece.figure if length == 1 else None
            piece.text = " ".join(token.typed for token in tokens[at : at + length])
            piece.line, at = number, at + length
            yield piece

    def phrase(self, tokens: list[_Token], at: int) -> tuple[int, _Entry | None]:
        words = tuple(token.word for token in tokens[at : at + _LONGEST_PHRASE])
        for size in range(len(words), 0, -1):
            if entry := self.phrases.get(words[:size]):
                return size, entry
        return 0, None

    def word(self, tokens: list[_Token], at: int, entry: _Entry | None) -> Piece:
        word, after = tokens[at].word, "".join(token.word for token in tokens[at + 1 : at + 2])
        if word.isdecimal():
            number = int(word) if len(word) < 3 else None
            return Piece(Tag.WORD if number is None else Tag.AMOUNT, "", 0, amount=Amount(number))
        label = _LABELS.get(self.view.public.phase, {}).get(word)
        if label is Tag.REVIVE and (
            Slot.REVIVE not in self.view.slots
            or (
                after == str(self.view.public.round)
                and [t.word for t in tokens[at + 2 : at + 3]] not in (["+"], [","])
            )
        ):
            label = None
        follows_number = at > 0 and tokens[at - 1].word.isdecimal() and word == "v"
        is_last = label is Tag.WEAPON and not after and at > 0
        if label and not follows_number and (after in (":", "=") or after.isdecimal() or is_last):
            is_defense = label is Tag.DIAL and not any(
                token.word.isdecimal() for token in tokens[at + 1 : at + 3]
            )
            return Piece(Tag.DEFENSE if is_defense else label, "", 0)
        entry = entry or self.corrected(word) or _Entry(Tag.FILLER if word == "x" else Tag.WORD)
        figure = self.word_list.sound_alikes.get(word)
        return Piece(entry.tag, "", 0, amount=Amount(entry.number), past=entry.past, figure=figure)

    def corrected(self, word: str) -> _Entry | None:
        """A keyword with two letters swapped, or in a long one, any one slip."""
        if len(word) < 4 or word in self.word_list.everyday:
            return None
        if word.endswith("in") and (f"{word}g",) in self.phrases:
            return self.phrases[f"{word}g",]
        known = _correctable(self.word_list)
        for meant, _, _ in process.extract(word, known, scorer=OSA.distance, score_cutoff=1):
            if sorted(meant) == sorted(word) or (len(meant) > 5 and meant[0] == word[0]):
                return self.phrases[meant,]
        return None

    def name(self, tokens: list[_Token], at: int, is_known: bool) -> tuple[int, Piece | None]:
        """The longest name that starts here, and how many tokens it takes."""
        first = tokens[at]
        if not first.word.isalpha() or first.word == "the":
            return 0, None
        words, ends = [first.word], [at + 1]
        for end in range(at + 1, min(len(tokens), at + 2 * LONGEST_NAME)):
            word = tokens[end].word
            if word.isalpha() and word != "the":
                words, ends = [*words, word], [*ends, end + 1]
            elif (word == "-" and len(tokens[min(end + 1, len(tokens) - 1)].word) < 3) or (
                word not in ("the", "-") and not (word == "." and len(words[-1]) < 4)
            ):
                break
        most = min(len(words), LONGEST_NAME) if self.index.may_begin(first.word) else 1
        for size in range(most, 0, -1):
            typed = tuple(words[:size])
            fits = self.index.fits(typed)
            # A keyword is part of a name only if it is spelt exactly so.
            if typed != ("cart",) and any(
                (word,) in self.phrases and len(word) > 1 and word not in self.word_list.everyday
                for word in typed
            ):
                is_word = size == 1
                is_scraps = (
                    size > 1
                    and not is_known
                    and first.typed[0].isupper()
                    and tokens[ends[size - 1] - 1].typed[0].isupper()
                    and len(typed[-1]) > 2
                )
                fits = [
                    f._replace(weak=f.weak or (is_word and f.how != WHOLE))
                    for f in fits
                    if f.how <= PART or is_scraps
                ]
            if typed[-1] in ("of", "in", "to") or (size > 1 and typed[0] in ("of", "in", "to")):
                fits = [fit for fit in fits if fit.how == WHOLE]
            if (
                size == 1
                and (first.typed.isupper() or not (fits or is_known))
                and all(f.weak for f in fits)
            ):
                fits = [
                    f
                    for f in self.index.by_initials(first.word)
                    if f.tag is not Tag.LEADER
                    or (not is_known and first.word in self.word_list.nicknames)
                    or (not is_known and first.typed.isupper() and f.meaning in self.mine)
                ] or fits
            if size == 1 and not fits and first.typed.istitle() and not is_known:
                fits = self.index.by_beginning(first.word)
            if (
                size > 1
                and (typed[-1],) in self.phrases
                and all(WHOLE < f.how <= PART for f in fits)
            ):
                fits = [fit for fit in fits if typed[-1] in fit.meaning.lower().split()]
            if fits:
                return ends[size - 1] - at, self.best(fits)
        if is_known and (not words[1:] or self.name(tokens, ends[1] - 1, False)[1]):
            return 0, None
        return self.name_by_sound(words, ends, at)

    def name_by_sound(self, words: list[str], ends: list[int], at: int) -> tuple[int, Piece | None]:
        """What dictation makes of a place, or of a name that this seat holds: "to eks", "cade"."""
        for size in range(min(len(words), 3), 0, -1):
            if (
                any((word,) in self.phrases for word in words[1:size])
                and size > 1
                and len(words[size - 1]) > 3
            ):
                continue
            typed = tuple(words[:size])
            if (typed[-1],) not in self.phrases or size > 2:
                fits = self.index.by_sound(typed)
                if fits := [
                    fit for fit in fits if fit.tag is Tag.PLACE or fit.meaning in self.mine
                ]:
                    return ends[size - 1] - at, self.best(fits)
        return 0, None

    def best(self, fits: list[Fit]) -> Piece:
        """Of the sort that fits best, every name that fits. A whole name shuts out the others."""

        def rank(fit: Fit) -> tuple[bool, bool, int, int]:
            is_useful = fit.meaning in self.mine or fit.tag in (Tag.PLACE, Tag.FACTION, Tag.KIND)
            return fit.how > PART, fit.weak and not is_useful, fit.how, self.order.index(fit.tag)

        top = min(fits, key=rank)
        same = [fit for fit in fits if fit.tag is top.tag and (fit.how > PART) == (top.how > PART)]
        same.sort(key=lambda fit: fit.how)
        names = tuple(dict.fromkeys(fit.meaning for fit in same))
        if top.how == WHOLE and top.tag is not Tag.PLACE:
            names = tuple(dict.fromkeys(fit.meaning for fit in same if fit.how == WHOLE))
        if top.tag is not Tag.PLACE:
            names = tuple(name for name in names if name in self.mine) or names
        return Piece(top.tag, "", 0, names, weak=top.weak, is_whole=top.how == WHOLE)
