"""Give the interpreter a Chinese reply in its own words, and give the writer's words back."""

from typing import NamedTuple

from engine.chinese import has_chinese
from engine.chinese.gloss import gloss
from engine.chinese.syntax import from_chinese
from engine.view import View


class Glossed(NamedTuple):
    """`typed` holds the writer's line for each of `lines`. It `is_strict` if none was glossed."""

    lines: list[str]
    typed: list[str]
    is_strict: bool

    def as_typed(self, words: str) -> str:
        """The writer's own lines that some of the English comes from."""
        found = []
        for part in filter(None, map(str.strip, words.splitlines())):
            needed = set(part.replace(",", " ").split())
            shared = [len(needed & set(line.replace(",", " ").split())) for line in self.lines]
            found.append(self.typed[shared.index(max(shared))].strip())
        return "\n".join(dict.fromkeys(found))


def glossed(view: View, text: str) -> Glossed:
    typed = text.splitlines()
    strict = [from_chinese(view.pack, line) if has_chinese(line) else line for line in typed]
    lines = [
        gloss(view, line) if read is None else read
        for line, read in zip(typed, strict, strict=True)
    ]
    return Glossed(lines, typed, None not in strict)
