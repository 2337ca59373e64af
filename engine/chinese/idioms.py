"""Put plainer words in place of the idioms that have a gap in them, and so fit no word list."""

import re

from engine.chinese import HAN
from engine.chinese.characters import folded
from engine.chinese.vocabulary import NUMERALS

_FIGURE = rf"[\d十{folded(''.join(NUMERALS))}]"
# Each is tried in turn, on Simplified characters.
_IDIOMS = [
    (re.compile(pattern), instead)
    for pattern, instead in (
        (r"^(?:从|发自)我的 ?[A-Za-z ]+(?:传送|发送)?$", ""),
        (rf"([{HAN}])(?<!{_FIGURE})一\1", r"\1"),  # 領一領
        (rf"第 ?({_FIGURE}+) ?[区格]", r" sector \1 "),
        (rf"({_FIGURE}+) ?号(?:扇区|区|格)", r" sector \1 "),
        (rf"[这呢](?= ?{_FIGURE}(?![轮回次场局张仗战]))", "那批"),  # 這五個
        # 一個兵都不押 counts none.
        (r"一兵一卒", "一个兵"),
        (
            r"一[个只名张]([兵人牌卡]?)[都也]不[必用要]?(投入|[押出派投转花买运带打用走动])",
            r"不\2\1",
        ),
        (r"(?:能|可以|有)(.{0,2})多少就?.{0,2}多少", r"\1最多"),  # 能拿多少拿多少
        (r"((?:帮我|请|麻烦).*?)(?:好|可以|行)吗\??", r"\1,"),  # a polite order, and no question
        (
            r"(?:如果|要是|若|万一)?(?:那里|那边)?(?:[进下运过去]不[去了]|不能[进去运]|被?(?:挡住?|封锁?|占满)"
            r"|满|不行)了?(?:的话,? ?就?|,? ?就)改?(?:成)?|(?:不然|否则)就?改(?:成)?",
            " otherwise ",
        ),
        (
            rf"从?(?:里面|其中)再?[分抽派调]?出?({_FIGURE}+)[个只名]?兵?",
            r" \1 of them ",
        ),
        (rf"(?<!{_FIGURE})分出?(?= ?{_FIGURE})", "派"),  # 分五隻出去
        (r"([^,.;?!]+)对吧\??", r"听说\1."),  # the writer thinks aloud
        (
            r"(?:如果|要是|若|万一)([^,.]{2,6}?)(?:被?占满|被?挡住?|被?封锁?|进不去)了?(?:的话)?"
            rf",? ?那?({_FIGURE}+[个只名])?就?改?",
            r" if \1 blocked, \2",
        ),
        (r"(?<=\w)[\U0001F300-\U0001FAFF]+ ?(?=\w)", ". "),  # an emoji ends a sentence
        (r"^有(?=[^,]{1,5}就)", "如果有"),
        (r"([^,.;?!]+)也说不定", r"听说\1."),
        (r"一步[都也]不(?:许|准|要)?(?:离开|动|走)", "不动"),
        (r"哪一?[位个名](?:将领|将军|领袖|将)", "哪个将"),
        (rf"(?<=[{HAN}]{{3}}) (?=[{HAN}])", ", "),  # on a phone, a space stands for a comma
        (rf"(?:本来|原本|原有)就?(?=有?的?免费|那|的?{_FIGURE})", ""),
    )
]


def without_idioms(text: str) -> str:
    for idiom, instead in _IDIOMS:
        text = idiom.sub(instead, text)
    return text
