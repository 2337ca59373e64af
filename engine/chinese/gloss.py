"""Put a Chinese reply into the English words that the interpreter knows, piece by piece.

It is no translation: words that could bear on an order get their English, and the others stay, to
be counted as talk. Only where Chinese puts the pieces in another order are they turned round.
"""

import re
from collections.abc import Container, Iterable
from functools import lru_cache

from engine.chinese import CODE, HAN, has_chinese
from engine.chinese.characters import folded
from engine.chinese.near_names import NearNames
from engine.chinese.vocabulary import IGNORED, NUMERALS, WORDS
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
_FIGURE = rf"[\d十{''.join(_DIGITS)}]"
# Idioms that have a gap in them, and plainer words for each. They are tried before the vocabulary.
_IDIOMS = [
    (re.compile(pattern), instead)
    for pattern, instead in (
        (r"^(?:从|发自)我的 ?[A-Za-z ]+(?:传送|发送)?$", ""),
        (rf"([{HAN}])(?<!{_FIGURE})一\1", r"\1"),  # 領一領
        (rf"第 ?({_FIGURE}+) ?[区格]", r" sector \1 "),
        (rf"[这呢](?= ?{_FIGURE}(?![轮回次场局张]))", "那批"),  # 這五個
        (rf"一[个只名张]([兵人牌卡]?)[都也]不(?!剩|留)([{HAN}])", r"不\2\1"),  # 一個兵都不押
        (r"(?:能|可以|有)(.{0,2})多少就?.{0,2}多少", r"\1最多"),  # 能拿多少拿多少
        (r"((?:帮我|请|麻烦).*?)(?:好|可以|行)吗\??", r"\1,"),  # a polite order, and no question
        (rf"(?<!{_FIGURE})分(?:出)?(?= ?{_FIGURE})", "派"),  # 分五隻出去
        (r"(?:本来|原本|原有)就?(?=有?的?免费)", ""),
    )
]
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
_OF = "\x01"  # marks where 的 stood, until the pieces are in order
_OR = "\x02"  # 還是 is "or" between two choices, and elsewhere a change of mind
_COUNT = r"(?:\d+|all|half|the rest|some)"
_END = r"(?= [,.;!]|$)"
_USES = "attack|fight|send|leads"  # what 打, 出 and 上 give
# Each is tried in turn, on the English pieces. Names stand in angle brackets.
_TURNS = [
    (re.compile(pattern), instead)
    for pattern, instead in (
        (r"(<[^<>]+>) \(? ?\1(?: \))?", r"\1"),
        (rf"(>|\d|forces|cards|sectors) {_OR} (?=<|\d|to <)", r"\1 or "),
        (_OR, "actually"),
        (r"(\d+) fight (\d+)(?! forces)", r"\1 against \2"),
        (r"\b(weapon|defense) play (?=<card\|)", r"\1 "),
        (r"(?<=>) (?=no play (?:weapon|defense|<card\|))", ", "),
        (r"\b(no (?:ship|deploy)) (?=<place\|[^>]+> \d+ [^,.]*<place\|)", r"\1, "),
        # In "Stilgar, don't revive", the name comes before what is refused.
        (
            rf"(<(?:leader|card|market)\|[^>]+>) no(?: (?:play|take|{_USES}))?{_END}",
            r", no play \1",
        ),
        (rf"(<leader\|[^>]+>) (?:no revive|(?:next round )?later){_END}", r", no revive \1"),
        (rf"\b(weapon|defense|leader|dial) no ask{_END}", r"not \1"),
        (r"(?<!no )\b(weapon|defense) no(?: play)? (?=weapon|defense|[,.;!])", r"no \1, "),
        (rf"\b(?:what )?cards no (?:play|take|{_USES}){_END}", "no cards"),
        (r"\bno (ship|deploy|move|buy|revive) (?=no )", r"no \1, "),
        (rf"\bleader (?:next round )?later{_END}", ", no leader"),
        (r"(^|[,.;] )(<place\|[^>]+>) and (?=\d)", r"\1\2 send "),
        (r"\bfree (?:forces )?(?:take )?max(?= [,.;] .*<place)", "deploy max"),
        (r"\bmove to to\b", "move to"),
        (r"\bmove to (?!<place)", "move "),
        # A rival and a number alone say what the rival has.
        (rf"(^|[,.;] )(<faction\|[^>]+>) (\d+(?: forces)?){_END}", r"\1\2 has \3"),
        # At the end of a clause, "him" is its object, and the clause is still the writer's.
        (rf"(?<=[{HAN}]) opponent{_END}", ""),
        (rf"(<card\|[^>]+> defense) (?:knife|gun|poison|projectile){_END}", r"\1"),
        (rf"\( (?:[{HAN}]+ )*junk card \)", ""),
        # An unknown thing that is used beside a card may be a card, and must be asked about.
        (rf"\bplay ([{HAN}]+) (?=(?:with|and) <card\|)", r"weapon \1, "),
        (r"\bcards cards\b", "cards"),
        (r"(?<=\d) forces forces\b", " forces"),
        (r"(?:attack|fight) (?=<(?:card|market)\|)", "play "),
        (r"\bsend (?=<(?:card|market)\|)", "play "),
        (r"\bfirst (?=<(?:place|faction)\|[^>]+>)(.*?)(?= [,.;]|$)", r"fight \1 first"),
        # "Carthag's 3" are 3 in Carthag.
        (
            rf"\b(?:(from) |in )?(<place\|[^>]+>(?: \d+)?) {_OF} "
            rf"({_COUNT}(?: forces)?|forces|garrison)",
            r"\3 \1 @\2",
        ),
        # Before a count that goes somewhere, a place is where the forces stand.
        (rf"(^|[,.;] )(<place\|[^>]+>) ({_COUNT}(?: forces)?)(?= to there)", r"\1\3 from \2"),
        (r"from @", "from "),
        (r" +@", " in "),
        (rf"(<faction\|[^>]+>) {_OF} (?=weapon|defense|leader|dial)", r"\1 their "),
        (rf" {_OF}", ""),
        (r"\bopponent (?=weapon|defense|leader|dial)", "their "),
        (r"\breserves all\b", "all reserves"),
        (r"\b(buy|revive|move|ship|deploy|send) (\S+) max\b", r"\1 \2 max"),
        (r"\bmore (buy|revive|ship|deploy|send|move|dial) (\d+)", r"\1 \2 more"),
        (r"\bfewer (buy|revive|ship|deploy|send|move|dial) (\d+)", r"\1 \2 fewer"),
        (r"\bno (play )?voice\b", "no voice"),
        (r"\b(?:play|fight) (?=voice\b|ask\b)", ""),
        (r"\bwith (<faction\|[^>]+>) (?:attack|fight|first)", r"fight \1"),
        (r"(?<=\d) (?:cards )?(?=<(?:market)\|)", " "),
        (r"<\w+\|([^>]+)>", r"\1"),
    )
]


@lru_cache(maxsize=64)
def _table(pack: Pack, phase: Phase) -> tuple[dict[str, str], re.Pattern[str]]:
    table = dict.fromkeys(IGNORED.split(), "") | {"的": _OF, "那": _OF, "还是": _OR}
    table |= {word: english for english, words in WORDS.items() for word in words.split()}
    table = {folded(word): english for word, english in table.items()}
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
    for idiom, instead in _IDIOMS:
        text = idiom.sub(instead, text)
    text = _near_names(view.pack).mended(text)
    text = pattern.sub(lambda found: f" {table[found[0].casefold()]} ", text)
    text = re.sub(f"[{HAN}]+", _unknown, _NUMBER.sub(_number, text))
    text = " ".join(re.sub(r"([,;:?!()])|\.(?= |$)", r" \g<0> ", text).split())
    for turn, instead in _TURNS:
        text = turn.sub(instead, text)
    return re.sub(r" (?=[,.;:?!])", "", " ".join(text.split()))
