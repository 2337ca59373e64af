"""Mend a name that an input method or dictation has spoilt: by one character, or by sound."""

import re
from collections.abc import Container, Iterable, Mapping

from anyascii import anyascii

from engine.chinese import HAN

_SHORTEST = 3  # characters; a shorter name with one wrong could be anything


class NearNames:
    """A character that is among `words` keeps its own meaning, and is never taken for a slip."""

    def __init__(self, names: Mapping[str, Iterable[str]], words: Container[str]) -> None:
        self.words = words
        self.exact = {form: name for name, forms in names.items() for form in forms}
        self.gapped: dict[tuple[str, str], list[str]] = {}
        for form in (form for form in self.exact if len(form) >= _SHORTEST):
            for at in range(len(form)):
                self.gapped.setdefault((form[:at], form[at + 1 :]), []).append(form)
        self.by_sound = {anyascii(form): form for form in self.exact if len(form) >= _SHORTEST}
        self.sizes = sorted({len(a + b) + 1 for a, b in self.gapped}, reverse=True)

    def mended(self, text: str) -> str:
        return re.sub(f"[{HAN}]{{{_SHORTEST},}}", lambda run: self._mended_run(run[0]), text)

    def _mended_run(self, run: str) -> str:
        parts, at = [], 0
        while at < len(run):
            windows = [run[at : at + size] for size in (*self.sizes, 2) if at + size <= len(run)]
            exact = (window for window in windows if window in self.exact or window in self.words)
            near = (self._meant(window, run[at + 1 :]) for window in windows)
            parts.append(next(exact, None) or next(filter(None, near), run[at]))
            at += len(parts[-1])
        return "".join(parts)

    def _meant(self, window: str, ahead: str) -> str | None:
        """The only name that fits, unless a whole one begins at the next character."""
        if any(ahead[:size] in self.exact for size in (*self.sizes, 2)):
            return None
        if sounds_like := self.by_sound.get(anyascii(window)):
            return sounds_like
        forms = [
            form
            for at, character in enumerate(window)
            if character not in self.words
            for form in self.gapped.get((window[:at], window[at + 1 :]), ())
        ]
        return forms[0] if len({self.exact[form] for form in forms}) == 1 else None
