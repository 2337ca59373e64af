"""A language that is read from a gettext `.po` file, with Babel's plurals and dates."""

import re
from collections.abc import Iterable
from datetime import datetime
from gettext import c2py
from pathlib import Path

from babel.dates import format_datetime
from babel.messages.pofile import read_po

from engine.messages import Language
from pbem.i18n.values import value_text

_HAN_BESIDE_LATIN = re.compile(r"[\u4e00-\u9fff][A-Za-z0-9+-]|[A-Za-z0-9][\u4e00-\u9fff]")


class Catalogue(Language):
    """A template with no translation, or with one marked fuzzy, stays English."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            catalog = read_po(file)
        self.code, self._locale = path.stem, catalog.locale
        self._form_for = c2py(catalog.plural_expr)
        self._forms: dict[str, tuple[str, ...]] = {}
        for entry in catalog:
            singular = entry.id if isinstance(entry.id, str) else entry.id[0]
            forms = (entry.string,) if isinstance(entry.string, str) else tuple(entry.string or ())
            if singular and forms and all(forms) and not entry.fuzzy:
                self._forms[singular] = forms

    def template(self, singular: str, plural: str | None, count: int) -> str:
        forms = self._forms.get(singular)
        if forms is None:
            return super().template(singular, plural, count)
        return forms[min(self._form_for(count), len(forms) - 1) if plural else 0]

    def value(self, text: str, placeholder: str, style: str = "") -> str:
        return value_text(text, placeholder, style, self.code)

    def joined(self, parts: Iterable[str]) -> str:
        """With a space where Chinese meets a Latin letter or a figure.

        A template cannot say where: the same placeholder may hold "Ann" or a Chinese word.
        """
        text = ""
        for part in parts:
            text += f" {part}" if _HAN_BESIDE_LATIN.fullmatch(text[-1:] + part[:1]) else part
        return text

    def time(self, moment: datetime, pattern: str) -> str:
        return format_datetime(moment, pattern, locale=self._locale)
