"""Whether a Chinese line has the shape of an order or of talk. See `commands.orderlike`."""

from pbem.chinese.commands import PRESS
from pbem.chinese.words import NUMBER, fold, pattern

# Those of the strict language, which a copied example consists of.
ORDER_CHARACTERS = (
    "不移動運輸購買再生出牌用魅音預知指定順序跳過保留免費兵力個能使必須先看打若抽到揭露背叛者轉盤"
    "將領武器防禦毒藥投射雷類如果否則每次下一輪對在且是沒有無人手少於我持香料暴風經度戰鬥計畫部署"
    "走象從全至張格第"
)
_COUNT = rf"(?:{NUMBER}(?![\d:/年月日號點下些起定直樣]|\.\d)|全部|免費)"
_CERTAIN = (
    rf"(?:運輸|運送|運|派|空降|移動|移|部署|再生|復活|購買|買|轉盤|暴風走?)[ :]*{_COUNT}"
    rf"|計[畫劃](?:\(.{{1,30}}\))? ?: ?(?:轉盤|將領)|魅音.{{0,30}}(?:不能|必須)使用|{PRESS}"
    r"|預知(?:\(.{1,30}\))? ?(?:武器|防禦|將領|轉盤)"
    r"|^\W*(?:跳過|不(?:移動|運輸|購買|再生|出牌|用魅音|用預知|指定順序))\W*$"
)
_POSSIBLE = (
    r"[\W\d]{0,8}(?:保留|留|先打|打出|再生|將領|武器|防禦|每次|下一輪|如果|否則|先看預知).{1,60}"
)


def is_certainly_order(line: str) -> bool:
    return pattern(_CERTAIN).search(fold(line)) is not None


def may_be_order(line: str) -> bool:
    return pattern(_POSSIBLE).fullmatch(fold(line)) is not None


def is_talk(line: str) -> bool:
    return pattern("我(?!的)|[嗎呢吧]\\W*$").search(fold(line)) is not None
