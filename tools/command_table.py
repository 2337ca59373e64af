"""Rewrite the table of commands in each playing.md: `python -m tools.command_table`."""

import re
from pathlib import Path

from pbem import i18n
from pbem.commands.table import COMMANDS

_DOCS = Path(__file__).parents[1] / "docs"
PAGES = {"en": _DOCS / "playing.md"} | {p.parent.name: p for p in _DOCS.glob("*/playing.md")}
# In any language, it is the first table on the page.
_ROWS = re.compile(r"(?<=\|---\|---\|\n)(?:\|.*\n)*")


def with_table(page: str, code: str) -> str:
    language, rows = i18n.language(code), ""
    for command in COMMANDS:
        lines = ", ".join(f"`{language.value(line, 'line')}`" for line in command.examples)
        rows += f"| {lines} | {command.help.render(language)} |\n"
    return _ROWS.sub(lambda _: rows, page, count=1)


if __name__ == "__main__":
    for code, path in PAGES.items():
        path.write_text(with_table(path.read_text("utf-8"), code), "utf-8")
