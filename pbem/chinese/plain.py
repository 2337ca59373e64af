"""Find commands, messages to rivals and questions that are said in plain Chinese."""

import re
from collections.abc import Callable

from pbem.chinese import commands, words
from pbem.chinese.orderlike import is_certainly_order
from pbem.chinese.words import DAYS, EVERYONE, LENGTH, fold, pattern

_BEFORE = (
    "(?:請問|請|麻煩|不好意思|抱歉|對了|另外|還有|順便問?一?下?|那麼?|所以|現在|目前|你好|嗨"
    "|可不可以|能不能|可以|能|幫我| ){0,5}"
)
_AFTER = "(?:一下|好嗎|可以嗎|好不好|如何|謝謝|[了嗎呢啊呀吧喔哦啦耶囉 ]){0,4}"
_WE = "(?:我們|大家|我)?(?:要不要|可不可以|能不能|可以|想要?|要|提議|建議|就|乾脆|先|來){0,3}"
_ROUND = "(?:上|這|前)一?個?(?:輪|回合)"
_ROWS = (
    ("(?:輪到|換|該)(?:誰|我)|(?:還?在|還要)?等誰|誰還沒\\w{0,4}|(?:是)?誰的回合|誰領先|誰"
     "(?:快要?)?贏",
     "status"),
    ("(?:期限|截止時間)(?:是|到)?(?:什麼時候|何時|幾點)|什麼時候截止|我?還[有剩]多少時間",
     "status"),
    ("(?:給我看?|看看?|再寄一次|重寄)?(?:目前|現在)?的?(?:局勢|戰況|狀況|狀態|盤面|分數|比分|地圖"
     "|通知信)(?:是?怎麼?樣|是?多少)?|我?有?幾分",
     "status"),
    ("(?:給我看?|寄給我)一?份?(?:使用|操作|遊戲)?(?:說明|教學)書?|"
     "(?:教教?我|告訴我|這個?|這遊戲)?要?怎麼(?:玩|下指令|傳話|寫指令)|有(?:哪些|什麼)指令(?:可以用)?|我?需要"
     "(?:幫助|說明)|我看不懂",
     "help"),
    ("(?:給我|來)一?[個點些]?(?:提示|建議)|有(?:什麼|沒有)?(?:提示|建議)|我?(?:不知道)?(?:該"
     "|要|應該)怎麼(?:辦|做|走|下)|電腦會怎麼[做走下]",
     "hint"),
    (f"(?:{_ROUND}|剛剛|剛才|最近)?發生了?(?:什麼|啥|哪些)事?情?|我錯過了?什麼|{_ROUND}的?"
     f"(?:戰況|結果)(?:怎麼?樣)?",
     "news"),
    (r"(?:告訴我|給我看?|解釋|說明|我想看)?(?P<text>\w{2,5}?)的?規則(?:是什麼|是怎樣|怎麼說)?",
     "rules {text}"),
    ("我(?:已經|休假|度假|出差)?回來", "I'm back"),
    ("先?(?:不要|別)結算|等到期限再\\w{0,3}", "wait"),
    (rf"{_WE}(?:把?期限)?(?:延長|延後|延期|延|多給我?|再給我|需要多?)(?:期限)? ?"
     rf"(?P<length>{LENGTH})(?:的?時間)?",
     "extend {length}"),
    (f"{_WE}暫停(?:一下)?(?:遊戲)?", "pause"),
    (f"{_WE}恢復遊戲", "resume"),
    (f"{_WE}(?:算|當作?)?(?:和局|平手|和棋|握手言和)", "offer draw"),
    (rf"{_WE}認輸(?:給(?P<faction>\w{{2,8}}?))?", "concede to {faction}"),
    ("我?(?:同意|接受|贊成)(?:和局|延長|暫停|這個提議)", "agree"),
    ("我?(?:不同意|不接受|反對|拒絕)(?:和局|延長|暫停|這個提議)", "disagree"),
    (f"{_WE}再(?:來|玩)一[局場盤次]", "rematch"),
    ("我(?:想要?|要|得|必須)?(?:退出(?:這場|這個|這局)?(?:遊戲)?|不玩|棄權)", "resign"),
    ("(?:不要|別)再寄(?:信|郵件)(?:給我|來)?|我?要取消訂閱", "unsubscribe"),
    (r"(?:我叫做?|叫我|我的名字[是叫]) ?(?P<text>(?![他她你它我])(?!.*(?:不|別|去|帶|用|上"
     r"|出))\w{1,8}?)(?:就好|就可以)?",
     "my name is {text}"),
    (r"(?:我人?住?在|我?的?時區(?:是|改成|改為|設為)|[改請]?用)(?P<zone>\w{2,8}?)(?:時間)?",
     "time zone {zone}"),
    ("我?[想要]{0,2}(?:改用|改成|換成|切換[到成]|用|說)(?P<text>(?:繁體)?中文|英文)(?:寄信"
     "|寫信)?(?:給我)?",
     "language {text}"),
)  # fmt: skip
_AWAY = (
    "不在家?(?![\u3400-\u9fff])|不在(?=[到直喔哦了啦一二兩三四五六七八九十])"
    "|出國|出差|旅行|旅遊|[度休請放]假|住院|沒有?網路|(?:沒辦法|無法|不能|沒空)(?:回信|收信|上線|玩)"
)
_NOT_NOW = "[他她你]|如果|要是|上個?(?:週|星期|禮拜)|之前|昨天|剛|不會|沒有要"
_CLAUSE = re.compile(r"[^,，;；。!！?？]+[,，;；。!！?？]*")
_SENTENCE = re.compile(r"[^。!！?？]+[。!！?？]*")
_ENDS = " ,，;；。!！?？~～."
_OPENING = (
    r"(?:^|(?<=[,;。!?]))(?:請|麻煩|幫我|替我|另外|還有|順便|然後|也|再|我想|我要"
    r"|私下|偷偷|悄悄|公開|對了|可以|能| ){0,6}"
    r"(?:(?P<speaks>[跟和對向與])|告訴|轉告|通知|警告|提醒"
    r"|(?P<note>私訊給?|留言給|傳給|寫信給|給|@)) ?"
)
_LONGEST_READERS = 24
_LONGEST = 2000
_ASKS = "嗎|呢[?。]?$|[?]|怎麼|怎樣|如何|什麼|為何|多少|能不能|可不可以|會不會|是不是|是否"
# The English word that `commands.questions` knows a topic by.
TOPICS = {
    "traitor": "背叛|叛徒",
    "voice": "魅音",
    "prescience": "預知",
    "tie": "平手|同分",
    "dial": "轉盤",
    "revival": "再生|復活",
    "weapon": "武器|防禦|毒",
    "leader": "將領|領袖",
    "twice": "兩次|兩場|重複",
    "battle": "戰鬥|打仗|交戰",
    "lose": "(?<!運)輸|損失",
    "winning": "贏|獲勝|勝利|分數|計分|幾輪",
    "worm": "沙蟲",
    "storm": "暴風|風暴|沙暴",
    "collect": "收集|採集|[賺拿得].{0,3}香料",
    "market": "市場|買",
    "ship": "運輸|運兵|部署|空降|後備",
    "move": "移動|走幾|多遠",
    "spice": "香料",
    "stronghold": "據點",
}


def commands_in(line: str) -> tuple[list[str], str]:
    """The commands in a line, in English, and the line without the clauses that said them."""
    found, rest = [], []
    for sentence in _SENTENCE.findall(line[:_LONGEST]):
        clauses = _CLAUSE.findall(sentence)
        talk = [each for each in clauses if not is_certainly_order(each)]
        if away := _away("".join(talk)):
            found.append(away)
            about = pattern(f"{_AWAY}|{LENGTH}|{DAYS}")
            clauses = [c for c in clauses if c not in talk or not about.search(fold(c))]
        for clause in clauses:
            if command := _command(clause.strip(_ENDS)):
                found.append(command)
            else:
                rest.append(clause)
    return found, ("".join(rest) + line[_LONGEST:]).strip(" ,，") if found else line


def _command(clause: str) -> str | None:
    plain = fold(clause)
    for chinese, english in _ROWS if len(clause) < 40 else ():
        if said := pattern(f"{_BEFORE}(?:{chinese}){_AFTER}").fullmatch(plain):
            line = commands.filled(english, said, clause)
            # "我在迦太格" names no time zone.
            if "zone" not in said.groupdict() or "/" in line:
                return line
    return None


def _away(sentence: str) -> str | None:
    plain = fold(sentence).replace("不在,", "不在 ")
    if not pattern(_AWAY).search(plain) or pattern(_NOT_NOW).search(plain):
        return None
    days, span = pattern(DAYS).search(plain), pattern(LENGTH).search(plain)
    if days and pattern(" ?(?:才會?|就|再)?回[來國家]|以?之?前").match(plain, days.end()):
        return f"vacation {words.days('到' + days[0].lstrip('直到至'))}"
    when = days or span
    return f"vacation {words.days(when[0])}" if when else None


def message_in(line: str, is_rival: Callable[[str], bool]) -> tuple[int, str, str, bool] | None:
    """Where a message to rivals starts, its readers, its text, and whether it is called one."""
    plain = fold(line[:_LONGEST])
    for found in list(pattern(_OPENING).finditer(plain))[:8]:
        start = found.end()
        link = "[ :,]*" if not found["speaks"] else " ?(?:說|講)(?:一聲|一下)?[ :,]*"
        link = "(?:的話|的訊息)? ?: ?" if found["note"] == "给" else link
        for end in range(min(len(plain), start + _LONGEST_READERS), start + 1, -1):
            readers, linked = line[start:end], pattern(link).match(plain, end)
            if not linked or not re.fullmatch(r"\w(?:[\w 、-]*\w)?", readers):
                continue
            is_all = pattern(EVERYONE).fullmatch(plain, start, end)
            if is_all or is_rival(readers):
                text = line[linked.end() :]
                return found.start(), "all" if is_all else readers, text, bool(found["note"])
    return None


def questions_in(text: str) -> list[str]:
    lines = text[:_LONGEST].splitlines()
    sentences = (each for line in lines for each in _SENTENCE.findall(line))
    return [each for each in sentences if pattern(_ASKS).search(fold(each))]


def topics_in(text: str) -> list[str]:
    plain = fold(text)
    return [word for word, chinese in TOPICS.items() if pattern(chinese).search(plain)]
