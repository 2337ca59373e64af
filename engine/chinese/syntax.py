"""The strict order language in Chinese. Whatever `in_chinese` writes, `from_chinese` reads."""

import re
from functools import lru_cache

from engine.chinese import CODE, has_chinese
from engine.chinese.characters import folded
from engine.pack import Pack
from engine.packs import names_in

_NAME = r"[^\sA-Za-z,;:]+"
_SPOT = rf"{_NAME}(?: \d+)?"
_ORDER = re.compile(
    r"(?:\d+\. )?(?:keep|storm|buy|revive|ship|deploy|move|fight|voice|ask|plan|play|pass|if|else"
    r"|always|next round|round \d+)\b"
)
# Whole phrases that Chinese puts in another order, once their names are Chinese.
_PHRASES = [
    (re.compile(english), chinese)
    for english, chinese in (
        (rf"\b(fight|against) ({_NAME}) in ({_SPOT})", r"\1 in \3 against \2"),
        (r"against in ", "in "),
        (rf"\bfight in ({_SPOT}) against ({_NAME})", r"先打\2（在\1）"),
        (rf"\bfight (?:in )?({_SPOT})", r"先打\1"),
        (
            r"\b(plan|ask first|ask \w+|voice \w+ \w+) "
            rf"((?:in {_SPOT} ?)?(?:against {_NAME})?)(?<=\S)(?<! ),?",
            r"\1（\2）",
        ),
        (rf"\bplay ({_NAME}) ({_NAME})", r"play \1（對象：\2）"),
        (r"\bvoice (no|use) (poison|projectile|lasgun)", r"voice \1 \2 weapon"),
        (r"\bplan(（[^）]*）)? ", r"計畫\1："),
        (rf"\bmove (\d+|all) from ({_SPOT}) to ", r"從\2移動 \1 個兵到"),
        (r" all 個兵", "全部"),
        (r"\bship (\d+) to ", r"運輸 \1 個兵到"),
        (r"\bdeploy (\d+)", r"部署 \1 個兵"),
        (r"\bbuy (\d+)", r"購買 \1 張"),
        (r"\bstorm (\d+)", r"暴風走 \1 格"),
        (r"\brevive (\d+)(?: forces)?", r"再生 \1 個兵"),
        (r"\bround (\d+):", r"第 \1 輪："),
        (r"(\d+) or more", r"至少 \1"),
    )
]
# The rest goes word for word, either way.
_WORDS = {
    "pass move": "不移動",
    "pass ship": "不運輸",
    "pass buy": "不購買",
    "pass revive": "不再生",
    "pass cards": "不出牌",
    "pass voice": "不用魅音",
    "pass ask": "不用預知",
    "pass fight": "不指定順序",
    "pass": "跳過",
    "keep": "保留",
    "revive": "再生",
    "free": "免費兵力",
    "forces": "個兵",
    "voice no": "魅音：不能使用",
    "voice use": "魅音：必須使用",
    "ask first": "先看預知",
    "ask": "預知",
    "play": "打出",
    "if drawn": "（若抽到）",
    "no traitor": "不揭露背叛者",
    "dial": "轉盤",
    "leader": "將領",
    "weapon": "武器",
    "defense": "防禦",
    "poison": "毒藥",
    "projectile": "投射",
    "lasgun": "雷射類",
    "if": "如果",
    "else": "否則",
    "always": "每次",
    "next round": "下一輪",
    "against": "對",
    "in": "在",
    "and": "且",
    "is not": "不是",
    "is": "是",
    "not": "不",
    "no": "沒有",
    "none": "無",
    "nobody": "沒有人",
    "anyone": "有對手",
    "less than": "少於",
    "I have": "我有",
    "I hold": "我持有",
    "I don't hold": "我沒持有",
    "spice": "香料",
    "storm": "暴風",
    "sector": "經度",
    "battle": "戰鬥",
}
_READ_ONLY = {
    "先打": "fight",
    "計畫": "plan",
    "移動": "move",
    "運輸": "ship",
    "部署": "deploy",
    "購買": "buy",
    "暴風走": "storm",
    "對象：": "",
    "從": "from",
    "到": "to",
    "全部": "all",
    "至少": "at least",
    "個兵": "",
    "張": "",
    "格": "",
}
_PUNCTUATION = {", ": "，", "; ": "；", ": ": "："}
_ROUND = re.compile(r"第 ?(\d+) ?轮")
_FROM_FIRST = re.compile(r"from ([^;:]+?) move (\d+|all) ")


def _any_of(phrases: dict[str, str], edge: str = "") -> re.Pattern[str]:
    longest_first = sorted(map(re.escape, phrases), key=len, reverse=True)
    return re.compile(f"{edge}(?:{'|'.join(longest_first) or '(?!)'}){edge}")


_ENGLISH = _any_of(_WORDS, r"\b")


@lru_cache(maxsize=16)
def _names(pack: Pack) -> tuple[dict[str, str], re.Pattern[str]]:
    shown = {name: forms[0] for name, forms in names_in(pack, CODE).items()}
    return shown, _any_of(shown, r"\b")


@lru_cache(maxsize=16)
def _reading(pack: Pack) -> tuple[dict[str, str], re.Pattern[str]]:
    words = {chinese.strip("（）"): english for english, chinese in _WORDS.items()} | _READ_ONLY
    words |= {chinese: english for english, chinese in _names(pack)[0].items()}
    table = {folded(chinese): english for chinese, english in words.items()}
    return table, _any_of(table)


def in_chinese(pack: Pack, text: str) -> str:
    """Strict orders in Chinese. A line that is not wholly that is left as it is."""
    return "\n".join(_line_in_chinese(pack, line) for line in text.split("\n"))


def _line_in_chinese(pack: Pack, line: str) -> str:
    if not _ORDER.match(line) or has_chinese(line):
        return line
    shown, pattern = _names(pack)
    text = pattern.sub(lambda found: shown[found[0]], line)
    for english, chinese in _PHRASES:
        text = english.sub(chinese, text)
    text = _ENGLISH.sub(lambda found: _WORDS[found[0]], text.replace("：", "： "))
    if re.search("[A-Za-z]", text):
        return line
    text = re.sub(r"[,;:] ", lambda found: _PUNCTUATION[found[0]], text).replace(" 否則", "，否則")
    text = re.sub(r"(?<=[\d）])(?=[^\W\d])", " ", re.sub(r"(?<=[^\d.]) (?=\D)", "", text))
    return text.replace("） ", "）").replace("： ", "：").replace("）（", "，")


def from_chinese(pack: Pack, line: str) -> str | None:
    """A line of the strict language in English, or None if it has any other Chinese in it."""
    table, pattern = _reading(pack)
    text = _ROUND.sub(r"round \1", folded(line).replace("、", ","))
    text = pattern.sub(lambda found: f" {table[found[0]]} ", text)
    if has_chinese(text):
        return None
    text = " ".join(re.sub(r"[()。]", " ", text).split())
    text = re.sub(rf"({_names(pack)[1].pattern}) \1\b", r"\1", text)  # named in both languages
    text = re.sub(r" (?=[,;:])|(?<=plan) ?:|,(?= else)", "", text)
    text = re.sub(r"(plan (?:in|against) [^:;]+):", r"\1,", text)
    return _FROM_FIRST.sub(r"move \2 from \1 ", text)
