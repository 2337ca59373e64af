"""Write an English command or answer in Chinese, in a form that is read back the same."""

import re

from engine.chinese import CODE
from engine.pack import Pack
from engine.packs import names_in
from pbem.chinese.commands import CAMPAIGN_WORDS, SEAT_WORDS, SLOTS

# Said to someone whose mail is in English, so it is in no catalogue.
OFFER = "想改用中文嗎？回信寫「語言 中文」，之後的信件和網頁就會是繁體中文。"
_WHOLE = {
    "yes": "是",
    "no": "否",
    "accept": "接受",
    "decline": "婉拒",
    "approve": "核准",
    "confirm": "確認",
    "report": "檢舉",
    "help": "說明",
    "hint": "提示",
    "undo": "復原",
    "news": "戰況",
    "I'm back": "我回來了",
    "back": "我回來了",
    "name": "我叫",
    "press": "傳話",
    "wait": "等待",
    "go": "繼續",
    "vacation off": "結束休假",
    "pause": "暫停",
    "resume": "恢復",
    "offer draw": "和局",
    "concede": "認輸",
    "agree": "同意",
    "disagree": "反對",
    "games": "遊戲列表",
    "rematch": "再來一局",
    "substitute on": "加入候補",
    "substitute off": "退出候補",
    "campaigns": "聯賽",
    "rating": "積分",
    "one thread on": "單一討論串 開",
    "one thread off": "單一討論串 關",
    "time zone Paris": "時區 台北",
    "my name is Ann": "我叫 小明",
    "rules storm": "規則 暴風",
    "cancel all": "取消全部",
    "cancel buy": "取消購買",
    "reset": "重設",
    "resign": "退出遊戲",
    "unsubscribe": "取消訂閱",
    "desk": "待辦",
}
# What follows these is kept as it is.
_BEFORE_TEXT = {
    "status": "狀態",
    "rules": "規則",
    "cancel": "取消",
    "time zone": "時區",
    "my name is": "我叫",
    "add address": "新增信箱",
    "remove address": "移除信箱",
    "language": "語言",
}
_BEFORE_WORDS = {
    "mute": "靜音 ",
    "unmute": "取消靜音 ",
    "vacation": "休假 ",
    "extend": "延長 ",
    "concede to": "認輸給",
    "join": "加入 ",
    "new game": "新遊戲 ",
    "campaign": "聯賽 ",
}
_OPENING = re.compile(f"({'|'.join([*_BEFORE_TEXT, *_BEFORE_WORDS])})(?: (.+))?")
_UNITS = {"m": "分鐘", "h": "小時", "d": "天", "w": "週"}
_WORDS = {
    english: chinese.partition("|")[0]
    for english, chinese in (SLOTS | SEAT_WORDS | CAMPAIGN_WORDS).items()
}
# Single English words that fill a placeholder, by its name.
TERMS = {
    "slot": {slot: _WORDS[slot] for slot in SLOTS},
    "parts": {"weapon": "武器", "defense": "防禦", "leader": "將領", "dial": "轉盤"},
    "kinds": {"projectile": "投射武器", "poison": "毒藥武器", "lasgun": "雷射類武器"},
    "level": {"random": "隨機", "steady": "穩健", "search": "深思"},
}
TERMS |= {"items": TERMS["parts"] | TERMS["kinds"] | {"all": "所有人"}, "bot": TERMS["level"]}


def in_chinese(pack: Pack, line: str) -> str:
    """A line that is no command, or that has no Chinese form, is left as it is."""
    if line in _WHOLE:
        return _WHOLE[line]
    if press := re.fullmatch(r"press to ([^:]+)(?:: ?(.*))?", line, re.DOTALL):
        readers = "所有人" if press[1] == "all" else _names(pack, press[1])
        return f"傳話給{readers}：{press[2] or ''}"
    if (found := _OPENING.fullmatch(line)) is None:
        return line
    word, rest = found[1], found[2] or ""
    if word in _BEFORE_TEXT:
        return f"{_BEFORE_TEXT[word]} {rest}".strip()
    if word == "campaign":
        act = re.fullmatch(rf"(\d+ )?({'|'.join(CAMPAIGN_WORDS)})( \d+)?", rest)
        return f"聯賽 {act[1] or ''}{_WORDS[act[2]]}{act[3] or ''}" if act else line
    if word == "new game" and " with " in rest:
        name, _, seats = rest.rpartition(" with ")
        items = (re.sub(r"^\w+(?= |$)", _word, times(each)) for each in seats.split(", "))
        return f"新遊戲 {name} 玩家：{'、'.join(items)}"
    return (_BEFORE_WORDS[word] + _names(pack, times(rest).replace(" as ", " "))).strip()


def _word(found: re.Match[str]) -> str:
    return _WORDS.get(found[0], found[0])


def _names(pack: Pack, text: str) -> str:
    names = names_in(pack, CODE)
    return re.sub(r"\w+", lambda found: names.get(found[0], found.group(0, 0))[0], text)


def times(text: str) -> str:
    text = text.replace("3 to 10 January", "1月3日到1月10日")
    text = re.sub(r"(\d{4})-0?(\d+)-0?(\d+)", r"\1年\2月\3日", text).replace("日 to ", "日到")
    unit = r"(?<![\w.@])([\d.]+) ?([mhdw])(?:inutes?|ours?|ays?|eeks?)?(?= |$)"
    return re.sub(unit, lambda found: f"{found[1]} {_UNITS[found[2]]}", text)
