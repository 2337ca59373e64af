"""Read a Chinese answer to one of our questions as the English one."""

import re

from engine.chinese import has_chinese
from pbem.chinese.words import NUMBER, figures, fold, pattern

_YES = "是的?|對的?|好的?|嗯+|可以|行|沒錯|沒問題|正確|確定|就這樣|就是這樣|這樣就好|送出|ok"
_SOFT = "[啊呀吧喔哦啦了囉 ]*"
_POLITE = r"(?:[ ,。.!~]|謝謝你?|感謝|多謝|麻煩你?了)*"
_PICK = rf"(?:(?:{_YES})[ ,]*)?我?(?:要|選擇?|是)? ?(?:選項)?第? ?({NUMBER}) ?"
_NONE = "(?:以上)?(?:都不是|都不對|都不要|皆非)"
_WHOLE = {
    "yes": rf"(?:(?:{_YES}){_SOFT}[,。!]? ?){{1,4}}",
    "no": f"否|不|不要|不是|不對|不用|不行|不好|錯|算了|{_NONE}",
    "accept": "我?(?:接受(?:邀請)?|[要想]?(?:參加|加入))|算我一[個份]",
    "decline": "我?(?:婉拒|拒絕|不參加|不加入|不玩)",
    "approve": "核准|批准",
    "confirm": "我?確認",
    "resign": "退出遊戲",
    "delete": "刪除",
    "report": "我?要?(?:檢舉|舉報)(?:他|她|這則傳話|這則訊息)?",
    "mute": "靜音[他她]?",
    "unmute": "(?:取消|解除)靜音",
    "the last": "最後一?個",
}
_GLAD = "好|參加|加入|接受|可以|當然|沒問題|樂意|來吧|玩|算我|期待|是"
_ASIDE = "你好|(?:不過|但是?|可是)?我?(?:看不懂|不懂|不會|不太會)英文"
_EAGER = "沒問題|為什麼不|何不|有何不可|等不及|迫不及待|不見不散|不錯|不會錯過"
_DOUBT = "不|沒|無法|抱歉|婉拒|拒絕|忙|下次|改天|考慮|想想|也許|可能|再說|嗎|什麼|誰|怎麼|[?]"


def in_english(line: str) -> str:
    """An answer in English, with any further words as they were typed. Another line is left."""
    if len(line) > 400 or not (has_chinese(line) or "，" in line):
        return line
    typed = line.strip(' \u3000*「」"“”')
    plain = fold(typed)
    for english, chinese in _WHOLE.items():
        if pattern(f"請?(?:{chinese}){_SOFT}{_POLITE}").fullmatch(plain):
            return english
    # "四個" is a count of forces, and only "第四個" an option.
    pick = pattern(rf"{_PICK}(個|項|號)?(?:選項)?{_SOFT}(?:{_POLITE}$|[,;。] ?)").match(plain)
    if pick and (pick[2] != "个" or "第" in pick[0]):
        return f"{figures(pick[1])}, {typed[pick.end() :]}".removesuffix(", ")
    if none := pattern(f"{_NONE}[ ,。;]*").match(plain):
        return f"none of those, {typed[none.end() :]}"
    but = "(?P<but>但是?|不過|可是|只是)"
    if yes := pattern(rf"(?:{_YES}){_SOFT}(?:[,。!;] ?|(?=但|不過)){but}?[ ,]*").match(plain):
        return f"yes, {'but ' if yes['but'] else ''}{typed[yes.end() :]}"
    if named := pattern(r"(?:核准|批准)[ :]*(?=\S+@)").match(plain):
        return f"approve {typed[named.end() :]}"
    return line


def mood(text: str) -> str:
    """A reply to an invitation, with its Chinese as "yes" if it is glad, and "no" for any doubt."""
    plain = pattern(_EAGER).sub("可以", pattern(_ASIDE).sub("", fold(text[:2000])))
    word = "no" if pattern(_DOUBT).search(plain) else "yes" if pattern(_GLAD).search(plain) else ""
    return re.sub("[\u3400-\u9fff]+", f" {word or 'unclear'} ", text)
