"""Put Messages and templates into a reader's language.

A language is a gettext catalogue, `locales/CODE.po`. English needs none.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

from engine import messages
from engine.messages import ENGLISH, Language

LOCALES = Path(__file__).with_name("locales")
# What people call each language, its own name first. Any other is known by its code.
_NAMES = {
    "en": ("English", "英文", "英語", "英语"),
    "zh_TW": (
        *("繁體中文", "中文", "繁中", "繁體", "正體中文", "繁体中文", "國語", "華語", "汉语"),
        *("Chinese", "Traditional Chinese", "Mandarin"),
    ),
}
_CURRENT: ContextVar[Language] = ContextVar("language", default=ENGLISH)


def codes() -> list[str]:
    """The languages that a reader can have, English first."""
    return [ENGLISH.code, *sorted(path.stem for path in LOCALES.glob("*.po"))]


def name_of(code: str) -> str:
    """A language's name in that language."""
    return _NAMES.get(code, (code,))[0]


def code_named(typed: str) -> str | None:
    """The language that a name, or a tag such as `zh-Hant-HK`, stands for."""
    typed = typed.strip().lower().replace("-", "_")
    for code in codes():
        if typed in (code.lower(), *map(str.lower, _NAMES.get(code, ()))):
            return code
    return next((c for c in codes() if c.partition("_")[0] == typed.partition("_")[0]), None)


@cache
def language(code: str | None) -> Language:
    """The language with this code, or English if there is no such catalogue."""
    if code not in codes()[1:]:
        return ENGLISH
    # Babel is slow to import, and a host whose players all read English never needs it.
    from pbem.i18n.catalogue import Catalogue

    return Catalogue(LOCALES / f"{code}.po")


def current() -> Language:
    """The language of the mail or page that is being made."""
    return _CURRENT.get()


def use(code: str | None) -> None:
    """Set the current language for this thread, until it is set again."""
    _CURRENT.set(language(code))


@contextmanager
def using(code: str | None) -> Iterator[None]:
    before = _CURRENT.set(language(code))
    try:
        yield
    finally:
        _CURRENT.reset(before)


def render(text: object, code: str | None = None) -> str:
    """A Message in the language `code`, or else in the current one. Anything else, as a `str`."""
    return messages.render(text, language(code) if code else current())
