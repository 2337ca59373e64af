"""Read a line that is a command in Chinese as the English command. Names stay as typed."""

import re
from collections.abc import Callable
from functools import lru_cache

from engine import default_pack
from engine.chinese import has_chinese
from engine.chinese.syntax import from_chinese
from pbem.chinese import words
from pbem.chinese.words import DAYS, LENGTH, NUMBER, fold, pattern

PRESS = r"(?:傳話|傳訊息?) ?給 ?:?"
_GAP = "[ :]*"
_SET_OFF = "[ :]+"
_GAME = rf"(?:遊戲)? ?[第#]? ?(?P<number>{NUMBER}) ?[號局場]?(?:遊戲)?"
_NAME = r"[^\s,.。!?:;]{1,20}(?: [a-z]+)?"
_ADDRESS = r"(?P<text>[!-~]+(?: ?<mailto:[^>]*>?)?)"
_LEAGUE = rf"聯賽{_GAP}(?P<number>{NUMBER})?{_GAP}"
_OFF = "關閉?|關掉|off"
_LONGEST = 4000
SLOTS = {
    "all": "全部|所有",
    "always": "常駐|每次",
    "ahead": "預先",
    "keep": "保留",
    "storm": "暴風",
    "buy": "購買|買牌|買卡",
    "revive": "再生|復活",
    "ship": "運輸|部署",
    "move": "移動",
    "cards": "出牌|市場卡",
    "fight": "先打|戰鬥順序",
    "voice": "魅音",
    "ask": "預知",
    "plan": "計畫|戰鬥計畫|計劃",
}
CAMPAIGN_WORDS = {
    "join": "加入|參加",
    "leave": "退出|離開",
    "standings": "排名|積分榜",
    "help": "說明|幫助",
    "list": "列表",
    "tables": "分桌|桌次",
    "roster": "名單",
    "log": "紀錄|記錄",
    "approve": "核准|批准",
    "reject": "駁回|反對",
}
# The parts of `new game`, but for addresses and the options that stay English.
SEAT_WORDS = {
    "bot": "電腦|機器人",
    "open": "空位",
    "deadline": "期限",
    "language": "語言",
    "pace": "節奏",
    "express": "快速",
    "postal": "通信",
    "table": "桌面",
}
_CANCELLED = (
    rf"(?:(?:{'|'.join(SLOTS.values())}|第? ?{NUMBER} ?[號條項]?)的?(?:指令)?[ ,、和與跟]*){{1,9}}"
)

# The first row that fits a whole line gives its English. A group's name says how it is read.
_ROWS = (
    (rf"(?:狀態|狀況){_GAP}(?:{_GAME})?", "status {number}"),
    ("說明|幫助|求助", "help"),
    (rf"規則(?:{_SET_OFF}(?P<text>{_NAME}|[\d.]+))?", "rules {text}"),
    (r"規則(?P<text>[\d.]+|(?![我你是很太真好有不也都說怎])\w{1,5}(?<![嗎呢了啊]))",
     "rules {text}"),
    ("提示", "hint"),
    ("(?:取消|撤回)(?:我的)?(?:指令|命令)?", "cancel"),
    ("取消訂閱|退訂", "unsubscribe"),
    (rf"(?:取消|解除)靜音{_GAP}(?P<text>{_NAME})", "unmute {text}"),
    ("(?:結束|取消|停止)休假|休假 ?(?:結束|取消|off)", "vacation off"),
    ("(?:退出|取消)候補", "substitute off"),
    ("加入候補", "substitute on"),
    (rf"取消{_GAP}(?P<slots>{_CANCELLED})", "cancel {slots}"),
    (rf"取消{_GAP}(?P<order>每次.{{1,40}})", "cancel {order}"),
    ("復原|撤銷|還原|當我沒說|剛剛的不算|剛才的不算", "undo"),
    ("近況|戰況|新聞", "news"),
    ("我回來了", "I'm back"),
    ("等待", "wait"),
    ("繼續", "go"),
    (rf"靜音{_GAP}(?P<text>{_NAME})", "mute {text}"),
    (rf"[休請]假{_GAP}(?P<days>{LENGTH}|{DAYS}|\d.{{0,30}})?", "vacation {days}"),
    (rf"延長(?:期限)?{_GAP}(?P<length>{LENGTH}|{NUMBER}.{{0,6}})?", "extend {length}"),
    ("暫停", "pause"),
    ("恢復", "resume"),
    ("(?:提議|提出)?(?:和局|和棋)", "offer draw"),
    (rf"認輸(?: ?給{_GAP}(?P<faction>{_NAME}))?", "concede to {faction}"),
    ("我?(?:同意|贊成)", "agree"),
    ("我?(?:反對|不同意)", "disagree"),
    ("遊戲(?:列表|清單)", "games"),
    (rf"加入{_GAP}{_GAME}[ ,]*(?:當|扮演|選|as )? ?(?P<faction>{_NAME})?",
     "join {number} as {faction}"),
    (rf"新遊戲{_GAP}(?P<text>.+?)[ ,]*(?:玩家{_SET_OFF}| with )(?P<seats>.+)",
     "new game {text} with {seats}"),
    (rf"新遊戲{_SET_OFF}(?P<text>.+)", "new game {text}"),
    ("再來一[局場盤]", "rematch"),
    ("聯賽", "campaigns"),
    (rf"{_LEAGUE}(?P<act>{'|'.join(CAMPAIGN_WORDS.values())})? ?(?P<count>{NUMBER})?",
     "campaign {number} {act} {count}"),
    (rf"{_LEAGUE}(?:勢力|faction){_GAP}(?P<faction>{_NAME})",
     "campaign {number} faction {faction}"),
    (rf"{_LEAGUE}留言{_GAP}(?P<text>.*)", "campaign {number} write {text}"),
    (rf"{_LEAGUE}(?P<text>[a-z].*)", "campaign {number} {text}"),
    ("(?:我的)?(?:個人)?(?:積分|評分)", "rating"),
    (rf"時區{_GAP}(?P<zone>(?![我你是很不好有])[\w/+-]{{2,30}}(?: [a-z]+)?)", "time zone {zone}"),
    (rf"單一討論串{_GAP}(?:開啟?|打開|on)", "one thread on"),
    (rf"單一討論串{_GAP}(?:{_OFF})", "one thread off"),
    # Without a space, "我叫他不要用毒" is no name: see `plain`.
    (r"我(?:叫做?|的名字[是叫])(?:[ :]+|(?=[a-z]))(?P<text>[^,。!?]{1,60})", "my name is {text}"),
    (rf"(?:新增|加入|添加)(?:信箱|郵箱){_GAP}{_ADDRESS}", "add address {text}"),
    (rf"(?:移除|刪除)(?:信箱|郵箱){_GAP}{_ADDRESS}", "remove address {text}"),
    ("重設|重置", "reset"),
    ("退出遊戲", "resign"),
    ("待辦", "desk"),
    (rf"語言(?:{_SET_OFF}(?P<text>{_NAME}))?", "language {text}"),
    (r"語言(?P<text>[a-z_-]+|\w{0,3}[文語])", "language {text}"),
)  # fmt: skip
CHARACTERS = "".join(filter(has_chinese, "".join(chinese for chinese, _ in _ROWS)))


def _word(table: dict[str, str], typed: str) -> str:
    fitting = (word for word, chinese in table.items() if pattern(chinese).fullmatch(fold(typed)))
    return next(fitting, typed)


def _slots(typed: str) -> str:
    found = pattern(rf"{'|'.join(SLOTS.values())}|\d+").findall(words.figures(typed))
    named = [_word(SLOTS, each) for each in found]
    return (", " if {"all", "always"}.isdisjoint(named) else " ").join(named)


def _seats(typed: str) -> str:
    items = []
    for item in re.split("[、,，;；]", typed):
        faction, equals, item = item.strip().rpartition("=")
        if option := pattern(rf"({'|'.join(SEAT_WORDS.values())}){_GAP}([^@]*)").fullmatch(
            fold(item)
        ):
            value = _word(SEAT_WORDS, words.length(item[option.start(2) :]))
            word = _word(SEAT_WORDS, option[1])
            item = f"{word}{':' if word == 'bot' else ' '}{value}".strip(": ")
        items.append(f"{_faction(faction)}{equals}{item}")
    return ", ".join(items)


def _faction(typed: str) -> str:
    return words.english_name(default_pack(), typed)


_READERS: dict[str, Callable[[str], str]] = {
    "text": str,
    "number": words.figures,
    "count": words.figures,
    "length": words.length,
    "days": words.days,
    "zone": words.zone,
    "faction": _faction,
    "slots": _slots,
    "seats": _seats,
    "act": lambda typed: _word(CAMPAIGN_WORDS, typed),
    "order": lambda typed: from_chinese(default_pack(), typed) or f"always {typed}",
}


def filled(english: str, found: re.Match[str], typed: str) -> str:
    """An English line with the arguments that `found` marks in the typed one."""
    values = dict.fromkeys(_READERS, "")
    for name, value in found.groupdict().items():
        values[name] = _READERS[name](typed[found.start(name) : found.end(name)]) if value else ""
    line = " ".join(english.format(**values).split())
    return line if values["text"] else re.sub(" (?:to|as)$", "", line)


def in_english(line: str) -> str | None:
    """None if the line is not a command in Chinese. Press is not read here."""
    return _in_english(line) if len(line) < _LONGEST and has_chinese(line) else None


@lru_cache(maxsize=256)
def _in_english(line: str) -> str | None:
    typed = line.strip(' \u3000*_「」『』"“”。.!！?？~～')
    plain = fold(typed)
    for chinese, english in _ROWS:
        if found := pattern(f"請? ?(?:{chinese})").fullmatch(plain):
            return filled(english, found, typed)
    return None
