"""Decode a mail's bytes to text, even when its charset label is wrong or missing."""

import codecs
import re
from encodings import normalize_encoding
from encodings.aliases import aliases
from functools import cache

from engine import default_pack
from engine.chinese import CODE
from engine.packs import names_in
from pbem.chinese.commands import CHARACTERS
from pbem.chinese.orderlike import ORDER_CHARACTERS
from pbem.chinese.words import fold

# Clients write the vendor's superset and label it with the standard's name.
_READ_AS = {
    "latin_1": "cp1252",
    "iso8859_1": "cp1252",
    "iso8859_9": "cp1254",
    "iso_8859_8_i": "cp1255",
    "iso_8859_6_i": "iso8859_6",
    "windows_874": "cp874",
    "tis_620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "x_gbk": "gb18030",
    "big5": "cp950",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "x_sjis": "cp932",
    "windows_31j": "cp932",
    "x_euc_jp": "euc_jp",
    "iso2022_jp": "iso2022_jp_ext",
    "cp50220": "iso2022_jp_ext",
    "x_mac_roman": "mac_roman",
    "x_mac_cyrillic": "mac_cyrillic",
}
# Python's other codecs (punycode, unicode_escape, EBCDIC) are no mail charsets, and some are slow.
_MAIL_CODEC = re.compile(
    r"utf_7|iso8859_\d+|iso2022_\w+|cp(125\d|437|85\d|866|874|932|949|950)|koi8_[ru]"
    r"|euc_jp|gb18030|big5hkscs|hz|mac_(roman|cyrillic)"
)
# A wrong guess turns a language's commonest letters into rare ones.
_COMMON_LETTERS = {
    "cp1251": "оеаинтсрвлі",
    "koi8_r": "оеаинтсрвлі",
    "cp932": "のにはをたがでてとしいますん",
    "euc_jp": "のにはをたがでてとしいますん",
    "gb18030": "的一是不了在人有我你好这件发谢，。：",
    "cp950": "的一是不了在人有我你好這件發謝，。：",
    "cp949": "이다는의에을니하세요사합습",
}
_CHINESE = ("cp950", "gb18030")
# Almost any bytes are valid in these, so a wrong label does not show by itself.
_OFTEN_WRONG = (*_CHINESE, "cp1252")
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf_8_sig",
    codecs.BOM_UTF16_LE: "utf_16",
    codecs.BOM_UTF16_BE: "utf_16",
}
_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")
_SAMPLE = 4096
_HIGH_RUN = re.compile(rb"[\xa1-\xff]{4}")
_IN_WORD = re.compile(rb"[A-Za-z]{2}[\x80-\xff]|[\x80-\xff][a-z]{2}")


def decode(data: bytes, label: str = "") -> str:
    """The text of some bytes, without control characters or lone surrogates. Never raises."""
    return _UNSTORABLE.sub("", data.decode(_choose(data, label), "replace"))


def _choose(data: bytes, label: str) -> str:
    for mark, codec in _BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return codec
    name = normalize_encoding(label[:40].lower())
    name = aliases.get(name, name)
    name = _READ_AS.get(name, name)
    if name.startswith("utf_16") and b"\0" in data:
        return "utf_16_be" if data[::2].count(0) > data[1::2].count(0) else "utf_16_le"
    labelled = _MAIL_CODEC.fullmatch(name) is not None and _fits(data, name)
    if data.isascii():
        if labelled and name.startswith(("iso2022", "utf_7", "hz")):
            return name
        return "iso2022_jp_ext" if b"\x1b$B" in data else "ascii"
    # Text in another charset is hardly ever valid UTF-8 by chance, but a word or two in GB is.
    sample = data[:_SAMPLE]
    if _fits(data, "utf_8"):
        is_chance = _HIGH_RUN.search(sample) and _often_typed(sample, "gb18030") == 1
        return "gb18030" if is_chance else "utf_8"
    # A Western letter and the ASCII one after it can be a Chinese character by chance.
    is_western = name not in _CHINESE and _IN_WORD.search(sample) and not _HIGH_RUN.search(sample)
    if (not labelled or name in _OFTEN_WRONG) and not is_western:
        shares = {codec: _often_typed(sample, codec) for codec in _CHINESE}
        best = max(_CHINESE, key=lambda codec: (shares[codec], codec == name))
        if shares[best] >= 0.3:
            return best
    return name if labelled else _guess(sample)


@cache
def _our_characters() -> frozenset[str]:
    names = (form for forms in names_in(default_pack(), CODE).values() for form in forms)
    ours = (ORDER_CHARACTERS, CHARACTERS, _COMMON_LETTERS["cp950"], "接受婉拒確認核准", *names)
    return frozenset(fold("".join(ours)))


def _often_typed(sample: bytes, codec: str) -> float:
    """The share of the text, but for ASCII, that is in the characters of Chinese replies."""
    foreign = [letter for letter in sample.decode(codec, "replace") if letter > "\x7f"]
    return sum(letter in _our_characters() for letter in fold("".join(foreign))) / len(
        foreign or " "
    )


def _fits(data: bytes, codec: str) -> bool:
    """Whether the bytes are in this charset, allowing for a little damage."""
    try:
        text = data.decode(codec, "replace")
    except (LookupError, RuntimeError):  # the ISO 2022 codecs raise the latter on odd escapes
        return False
    foreign = len(text) - len(text.encode("ascii", "ignore"))
    return text.count("\ufffd") * 5 <= foreign


def _guess(sample: bytes) -> str:
    def share(codec: str) -> float:
        foreign = [letter for letter in sample.decode(codec, "replace") if letter > "\x7f"]
        return sum(letter in _COMMON_LETTERS[codec] for letter in foreign) / (len(foreign) + 1)

    # Western text has its accented letters singly; other scripts come in runs.
    if not re.search(rb"[\x80-\x9f\xa1-\xff]{4}", sample):
        return "cp1252"
    best = max(_COMMON_LETTERS, key=share)
    return best if share(best) > 0.15 else "cp1252"
