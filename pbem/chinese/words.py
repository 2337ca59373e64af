"""Match Chinese in either script, and read its numbers, lengths of time, days and names."""

import calendar
import re
from functools import cache, lru_cache

from engine.chinese import CODE, has_chinese
from engine.chinese.characters import folded
from engine.chinese.vocabulary import NUMERALS
from engine.pack import Pack
from engine.packs import names_in

_DIGITS = {folded(numeral): value for numeral, value in NUMERALS.items()}
_DIGIT = f"[{''.join(_DIGITS)}]"
_NUMERAL = re.compile(f"({_DIGIT}?)十({_DIGIT}?)|{_DIGIT}+")
NUMBER = rf"(?:\d{{1,9}}|[{''.join(_DIGITS)}十]{{1,3}})"
WEEK = "(?:週|星期|禮拜)"
_UNITS = {"minutes": "分鐘|分", "hours": "小時|鐘頭", "days": "天", "weeks": WEEK}
LENGTH = rf"(?:(?:{NUMBER}(?:\.\d)?|半) ?個? ?(?:{'|'.join(_UNITS.values())})半? ?){{1,3}}"
_DATE = rf"(?:(?:\d{{4}} ?年 ?)?{NUMBER} ?月 ?{NUMBER} ?[日號]?|\d\d?/\d\d?|{NUMBER} ?[日號])"
DAY = rf"(?:{_DATE}|[這本下]?個?{WEEK}[一二三四五六日天]|今天|明天|後天)"
_TO = " ?(?:直到|到|至|[-~–—]) ?"
DAYS = (
    rf"(?:從? ?(?:{DAY}|{NUMBER}){_TO}{DAY}|(?:直到|到|至) ?{DAY}|{DAY}"
    rf"|(?:這個?|本)?週末|下個?{WEEK})"
)
EVERYONE = "所有人|所有玩家|大家|全部|全體|全桌|各位|每個人|其他人"
_NEAR_DAYS = {"今天": "today", "明天": "tomorrow", "后天": "day after tomorrow"}
_PLACES = {"台湾": "Asia/Taipei", "北京": "Asia/Shanghai", "中国": "Asia/Shanghai"}
_PLACES |= dict.fromkeys(("台中", "台南", "高雄", "新竹"), "Asia/Taipei") | {"日本": "Asia/Tokyo"}


@lru_cache(maxsize=8192)
def _fold_one(character: str) -> str:
    plain = folded(character)
    return plain if len(plain) == 1 else character


def fold(text: str) -> str:
    """As `folded`, but of the same length, so that a match shows where the typed words are."""
    return "".join(map(_fold_one, text))


@cache
def pattern(source: str) -> re.Pattern[str]:
    """A pattern in Traditional characters and ASCII signs, for text that `fold` has been over."""
    return re.compile(fold(source), re.IGNORECASE)


def figures(text: str) -> str:
    """The text folded, with its Chinese numerals as figures."""

    def figure(found: re.Match[str]) -> str:
        if "十" not in found[0]:
            return "".join(str(_DIGITS[each]) for each in found[0])
        return str(10 * _DIGITS.get(found[1], 1) + _DIGITS.get(found[2], 0))

    return _NUMERAL.sub(figure, fold(text))


def length(text: str) -> str:
    """ "三天" as "3 days". Any other text is left as it is."""
    # "兩三天" is two or three days, and not 23.
    is_vague = re.search(f"{_DIGIT}{{2}}", fold(text))
    if is_vague or not pattern(LENGTH).fullmatch(fold(text.strip())):
        return text
    read = figures(text)
    for english, chinese in _UNITS.items():
        read = pattern(rf"(\d+) ?個? ?(?:{chinese})半").sub(rf"\1.5 {english} ", read)
        read = pattern(rf" ?個? ?(?:{chinese})").sub(f" {english} ", read)
    return " ".join(read.replace("半", "0.5").split())


def days(text: str) -> str:
    """Days or a length in the English that `vacation` takes. Any other text is left as it is."""
    plain = fold(text).strip()
    if (span := length(text)) != text or not pattern(DAYS).fullmatch(plain):
        return span
    if not pattern(DAY).search(plain):
        return "this weekend" if "末" in plain else "next week"
    first, *rest = pattern(_TO).split(plain.removeprefix("从").strip(), maxsplit=1)
    last = rest[0] if rest else first
    if not first:
        return f"until {_day(last)}"
    # "1月3日到10日" and "下週一到週三" say the month and the week once.
    shared = re.match(".*月|下", first)
    if shared and not re.search("[月下/今明后]", last) and _is_later(first[shared.end() :], last):
        last = shared[0] + last
    return f"{_day(first)} to {_day(last)}"


def _is_later(first: str, last: str) -> bool:
    before, after = (re.search(r"\d+", figures(each)) for each in (first, last))
    return not (before and after) or int(before[0]) <= int(after[0])


def _day(text: str) -> str:
    if text in _NEAR_DAYS:
        return _NEAR_DAYS[text]
    numbers = [int(each) for each in re.findall(r"\d+", figures(text))]
    if pattern(WEEK).search(text):
        weekday = calendar.day_name[numbers[0] - 1 if numbers else 6].lower()
        return f"{weekday} next week" if text.startswith("下") else weekday
    match numbers:
        case [year, month, day]:
            return f"{year}-{month:02}-{day:02}"
        case [month, day] if 1 <= month <= 12:
            return f"{day} {calendar.month_name[month]}"
        case [day]:
            return str(day)
    return text


@lru_cache(maxsize=16)
def _english_names(pack: Pack) -> dict[str, str]:
    return {fold(form): name for name, forms in names_in(pack, CODE).items() for form in forms}


def english_name(pack: Pack, text: str) -> str:
    """The pack's own name for a Chinese one, also a double faction's. Other text is left."""
    names = [_english_names(pack).get(part.strip(), "") for part in fold(text).split("-")]
    return "-".join(names) if all(names) else text


def names_within(pack: Pack, text: str) -> list[str]:
    plain = fold(text)
    return [name for form, name in _english_names(pack).items() if form[1:] and form in plain]


@cache
def cities(locale: str = CODE) -> dict[str, str]:
    """Each time zone's city, by the zone."""
    from babel import Locale

    zones = Locale.parse(locale).time_zones
    return {zone: names["city"] for zone, names in zones.items() if "city" in names}


def zone(text: str) -> str:
    """The time zone of a place that is named in Chinese. Any other text is left as it is."""
    if not has_chinese(text):
        return text
    known = {fold(city): key for locale in ("zh_CN", CODE) for key, city in cities(locale).items()}
    return (known | _PLACES).get(fold(text).strip().removesuffix("时间"), text)
