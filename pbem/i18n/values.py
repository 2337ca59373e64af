"""Put a pack's names, and lines of the order language, into the reader's language."""

import re
from contextvars import ContextVar
from functools import lru_cache

from engine import chinese, default_pack
from engine.chinese.syntax import in_chinese
from engine.pack import Pack
from engine.packs import names_in
from pbem.chinese import examples, words

# The pack of the game that the mail or page is about.
PACK: ContextVar[Pack | None] = ContextVar("pack", default=None)
# Placeholders for what a person wrote or is called, which is never translated.
_OWN_WORDS = frozenset(("text", "reason", "name", "game", "holder", "email", "campaign", "pack"))
_ORDERS = {chinese.CODE: in_chinese}
_COMMANDS = {chinese.CODE: examples.in_chinese}
# After the number, where it is still read rightly if a player copies the place into an order.
_SECTOR = {chinese.CODE: " 號經度"}
# Placeholders for a line to type. In any other, "go" or "no" may be a name.
_LINES = frozenset(("", "line", "examples", "no"))


@lru_cache(maxsize=64)
def _names(pack: Pack, code: str) -> tuple[dict[str, str], re.Pattern[str]]:
    shown = {name: forms[0] for name, forms in names_in(pack, code).items()}
    longest_first = "|".join(map(re.escape, sorted(shown, key=len, reverse=True))) or "(?!)"
    return shown, re.compile(rf"\b({longest_first})\b( \d+)?")


def name_text(text: str, code: str, both: bool = False) -> str:
    """A text of nothing but names and figures, translated. Any other is left as it is.

    A place keeps its English beside it, since the map is lettered in English.
    """
    pack = PACK.get() or default_pack()
    shown, pattern = _names(pack, code)
    if re.search(r"[^\W\d]", pattern.sub("", text)):
        return text

    def local(found: re.Match[str]) -> str:
        name, number = found[1], found[2] or ""
        is_place = name in pack.board.territories
        if is_place and number:  # a bare number would read as a quantity
            number += _SECTOR.get(code, "")
        return (f"{shown[name]} {name}" if both or is_place else shown[name]) + number

    return pattern.sub(local, text)


def order_text(text: str, code: str) -> str:
    """Strict orders as a reader of that language would write them. Other lines stay."""
    write = _ORDERS.get(code)
    return write(PACK.get() or default_pack(), text) if write else text


def zone_text(zone: str, code: str) -> str:
    """A time zone's name, and in Chinese its city too."""
    city = words.cities().get(zone, "") if code == chinese.CODE else ""
    return f"{zone.replace('_', ' ')} {city}".strip()


def value_text(text: str, placeholder: str, style: str, code: str) -> str:
    if placeholder in _OWN_WORDS:
        return text
    if code == chinese.CODE and text in examples.TERMS.get(placeholder, ()):
        return examples.TERMS[placeholder][text]
    bare = text.strip('"')
    if (order := order_text(bare, code)) != bare:
        return order if bare == text else f"「{order}」"
    if placeholder in _LINES and code in _COMMANDS:
        command = _COMMANDS[code](PACK.get() or default_pack(), bare)
        if bare != text or command != bare:
            return command if bare == text else f"「{command}」"
    return name_text(text, code, style == "both")
