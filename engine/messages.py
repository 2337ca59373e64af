"""Text for a reader: an English template and its values, put into words at the edge.

    Message("There is no game {number}.", number=12)
    Message("You lost {count} force.", "You lost {count} forces.", count=3)

The template is the gettext id, so it must be a literal and a whole sentence. A value is a
string, a number, a `Message`, a list of those, or a naive `datetime`. After a colon, a
placeholder may say how to write its value:

    {who:cap}  {title:lower}    with a capital first letter; in lower case
    {card:both}                 a name, and in another language its English beside it
    {names:and}                 a list, in one of the styles in `_LISTS`
    {at:EEEE d MMMM, HH:mm}     a time, by a CLDR pattern

This module reads no file. `pbem.i18n` passes in the languages other than English.
"""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain
from string import Formatter
from typing import Any, Literal

ListStyle = Literal["and", "or", "then", "comma", "semicolon", "sentences", "units"]
_STRFTIME = {"EEEE": "%A", "EEE": "%a", "MMMM": "%B", "MMM": "%b", "y": "%Y"}
_STRFTIME |= {"HH": "%H", "mm": "%M"}


class Language:
    """English, the language of the templates. A subclass translates them."""

    code = "en"

    def template(self, singular: str, plural: str | None, count: int) -> str:
        """The template to fill in for `count` things."""
        return singular if plural is None or count == 1 else plural

    def value(self, text: str, placeholder: str, style: str = "") -> str:
        """A plain value as this language writes it. Only names and orders can differ."""
        return text

    def joined(self, parts: Iterable[str]) -> str:
        """The runs of a template and its values as one text."""
        return "".join(parts)

    def time(self, moment: datetime, pattern: str) -> str:
        """A time written by a CLDR pattern, whose fields are `d` and those in `_STRFTIME`."""
        return re.sub(
            "E+|M+|HH|mm|y|d",
            lambda field: str(moment.day) if field[0] == "d" else f"{moment:{_STRFTIME[field[0]]}}",
            pattern,
        )


ENGLISH = Language()


class Message:
    """`str(message)` is English. With a `plural`, the value `count` picks the form."""

    __slots__ = ("plural", "template", "values")

    def __init__(self, template: str, plural: str | None = None, /, **values: Any) -> None:
        self.template, self.plural, self.values = template, plural, values

    def render(self, language: Language) -> str:
        template = language.template(self.template, self.plural, self.values.get("count", 1))
        return _fill(template, self.values, language)

    def __str__(self) -> str:
        return self.render(ENGLISH)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and to_json(self) == to_json(other)

    def __hash__(self) -> int:
        return hash(self.template)


# A `str` is shown as it is: a player's own words, a name, or a line of the order language.
Text = Message | str

_COMMA = Message("{first}, {second}")
# For each style of list, what joins its items, and what joins the last.
_LISTS: dict[str, tuple[Message, Message]] = {
    "and": (_COMMA, Message("{first} and {second}")),
    "or": (_COMMA, Message("{first} or {second}")),
    "then": (_COMMA, Message("{first} then {second}")),
    "comma": (_COMMA, _COMMA),
    "semicolon": (Message("{first}; {second}"),) * 2,
    "sentences": (Message("{first} {second}"),) * 2,
    "units": (Message("{first} {second}"),) * 2,
}
_NONE = Message("none")


def listed(items: Iterable[object], style: ListStyle = "and", empty: Text = _NONE) -> Text:
    """The items as one phrase, or `empty` if there are none."""
    values = [item if isinstance(item, Message) else str(item) for item in items]
    if len(values) < 2:
        return values[0] if values else empty
    return Message("{items:" + style + "}", items=values)


def sentences(*parts: Text | None) -> Text:
    """Whole sentences as one paragraph. Empty ones are left out."""
    return listed(filter(None, parts), "sentences", empty="")


def forces(count: int) -> Message:
    return Message("{count} force", "{count} forces", count=count)


def render(text: object, language: Language) -> str:
    return text.render(language) if isinstance(text, Message) else str(text)


@lru_cache(maxsize=4096)
def placeholders(template: str) -> tuple[tuple[str, str | None, str], ...]:
    """A template as runs of (literal text, placeholder or None, what follows its colon)."""
    return tuple((text, name, style or "") for text, name, style, _ in Formatter().parse(template))


def _fill(template: str, values: dict[str, Any], language: Language) -> str:
    parts = []
    for text, name, style in placeholders(template):
        parts.append(text)
        if name is not None:
            parts.append(_write(values[name], name, style, language))
    return language.joined(parts)


def _write(value: object, name: str, style: str, language: Language) -> str:
    if isinstance(value, datetime):
        return language.time(value, style)
    if isinstance(value, list | tuple):
        return _join(value, name, style or "and", language)
    text = language.value(value, name, style) if isinstance(value, str) else render(value, language)
    if style == "cap":
        return text[:1].upper() + text[1:]
    return text.lower() if style == "lower" else text


def _join(items: Sequence[object], name: str, style: str, language: Language) -> str:
    words = [_write(item, name, "", language) for item in items]
    joined = "".join(words[:1])
    for number, word in enumerate(words[1:], 2):
        joint = language.template(_LISTS[style][number == len(words)].template, None, 1)
        pair = {"first": joined, "second": word}
        runs = ((text, pair[side] if side else "") for text, side, _ in placeholders(joint))
        joined = language.joined(chain.from_iterable(runs))
    return joined


def to_json(value: Any) -> Any:
    """Plain JSON values for anything that holds Messages, at any depth."""
    if isinstance(value, Message):
        forms = [value.template] if value.plural is None else [value.template, value.plural]
        return {"$message": forms, "values": to_json(value.values)}
    if isinstance(value, datetime):
        return {"$time": value.isoformat()}
    if isinstance(value, dict):
        return {key: to_json(each) for key, each in value.items()}
    return [to_json(each) for each in value] if isinstance(value, list | tuple) else value


def from_json(value: Any) -> Any:
    """Undo `to_json`. Tuples come back as lists."""
    if isinstance(value, list):
        return [from_json(each) for each in value]
    if not isinstance(value, dict):
        return value
    if "$message" in value:
        return Message(*value["$message"], **from_json(value["values"]))
    if "$time" in value:
        return datetime.fromisoformat(value["$time"])
    return {key: from_json(each) for key, each in value.items()}
