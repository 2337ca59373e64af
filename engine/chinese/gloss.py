"""Put a Chinese reply into the English words that the interpreter knows, piece by piece.

It is no translation: words that could bear on an order get their English, and the others stay, to
be counted as talk. Only where Chinese puts the pieces in another order are they turned round.
"""

import re
from collections.abc import Container, Iterable
from functools import lru_cache

from engine.chinese import CODE, HAN, has_chinese
from engine.chinese.characters import folded
from engine.chinese.idioms import without_idioms
from engine.chinese.near_names import NearNames
from engine.chinese.vocabulary import IGNORED, NUMERALS, WORDS
from engine.chinese.word_order import EACH, OF, OR, in_english_order
from engine.pack import Pack
from engine.packs import names_in
from engine.state import Phase
from engine.view import View

_DIGITS = {folded(numeral): value for numeral, value in NUMERALS.items()}
_NUMBER = re.compile(f"([{''.join(_DIGITS)}]?)十([{''.join(_DIGITS)}]?)|[{''.join(_DIGITS)}]")
_PUNCTUATION = str.maketrans(
    {"。": ". ", "、": ", ", "～": " ", "~": " ", "「": " ", "」": " ", "『": " ", "』": " "}
    | {"【": " ", "】": ": ", "·": "", "・": "", "‧": "", "《": " ", "》": " "}
)
_LIST_MARK = re.compile(r"^\W*(?:\d|[一二三四])[、.)] ?(?=\D)|^[.·•]+")
_CIRCLED = re.compile("[①-⑳❶-❿]")
# Before an unknown character, 一 is a part of a word, or counts something else.
_ARTICLE = re.compile(rf"(?<!十)一(?=[{HAN}])(?![十{''.join(_DIGITS)}])")
_LONGEST_WORD = 2  # characters; a longer run of unknown ones counts as several words
# Words whose sense depends on what is asked.
_IN_BATTLE = {
    "出": "send",
    "打": "fight",
    "押": "dial",
    "上": "leads",
    "拿": "with",
    "放": "play",
    "投": "dial",
}
_ELSEWHERE = {"出": "send", "打": "attack"}
_IN_MOVEMENT = dict.fromkeys(("上场", "出场", "进场", "登场"), "ship")
_IN_SPENDING = {"来": "take", "要": "take", "张": "cards", "花": "pay"}
_IN_STORM = {"转": "move", "吹": "move", "推": "move", "刮": "move", "停": "stay"}
_IN_STORM |= dict.fromkeys(("停在", "停到"), "stop at")


@lru_cache(maxsize=64)
def _table(pack: Pack, phase: Phase) -> tuple[dict[str, str], re.Pattern[str]]:
    table = dict.fromkeys(IGNORED.split(), "") | {"的": OF, "那": OF, "还是": OR}
    table |= {word: english for english, words in WORDS.items() for word in words.split()}
    table = {folded(word): english for word, english in table.items()}
    table |= dict.fromkeys("个只名", EACH)
    table |= _IN_BATTLE if phase is Phase.BATTLE else _ELSEWHERE
    table |= _IN_SPENDING if phase in (Phase.GAIN_CARDS, Phase.REVIVAL) else {}
    table |= _IN_MOVEMENT if phase is Phase.MOVEMENT else {}
    table |= _IN_STORM if phase is Phase.STORM else {}
    for name, forms in names_in(pack, CODE).items():
        table |= dict.fromkeys([*map(folded, forms)], _marked(pack, name))
    for name in pack.named_things:
        table[name.casefold()] = _marked(pack, name)
    latin = rf"(?<![a-z])(?:{_longest_first(w for w in table if w.isascii())})(?![a-z])"
    chinese = _longest_first(word for word in table if not word.isascii())
    return table, re.compile(f"{latin}|{chinese}", re.IGNORECASE)


@lru_cache(maxsize=16)
def _near_names(pack: Pack) -> NearNames:
    names = {name: [*map(folded, forms)] for name, forms in names_in(pack, CODE).items()}
    return NearNames(names, {*_table(pack, Phase.MOVEMENT)[0], *_DIGITS, "十"})


def _longest_first(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def _marked(pack: Pack, name: str) -> str:
    sorts: dict[str, Container[str]] = {
        "place": pack.board.territories,
        "market": pack.market_cards,
        "leader": pack.strength,
        "card": pack.battle_cards,
    }
    return f"<{next((sort for sort in sorts if name in sorts[sort]), 'faction')}|{name}>"


def _number(found: re.Match[str]) -> str:
    if "十" not in found[0]:
        return f" {_DIGITS[found[0]]} "
    return f" {10 * _DIGITS.get(found[1], 1) + _DIGITS.get(found[2], 0)} "


def _unknown(found: re.Match[str]) -> str:
    run = found[0]
    return f" {' '.join(run[at : at + _LONGEST_WORD] for at in range(0, len(run), _LONGEST_WORD))} "


def gloss(view: View, line: str) -> str:
    """One line, in the interpreter's words."""
    if not has_chinese(line):
        return line
    table, pattern = _table(view.pack, view.public.phase)
    text = folded(_CIRCLED.sub("; ", line))
    text = _LIST_MARK.sub("", text).translate(_PUNCTUATION).replace("<", " ")
    text = _near_names(view.pack).mended(without_idioms(text))
    text = pattern.sub(lambda found: f" {table[found[0].casefold()]} ", text)
    text = re.sub(f"[{HAN}]+", _unknown, _NUMBER.sub(_number, _ARTICLE.sub("", text)))
    text = " ".join(re.sub(r"([,;:?!()])|\.(?= |$)", r" \g<0> ", text).split())
    text = in_english_order(text)
    return re.sub(r" (?=[,.;:?!])", "", " ".join(text.split()))
