"""Extract every text for readers, and keep the catalogues in step with them.

    python -m tools.messages [FILE]           write a gettext template, `messages.pot` by default
    python -m tools.messages --update CODE    add new texts to a catalogue, and drop dead ones
    python -m tools.messages --missing CODE   list what it has not translated, and fail if any

A catalogue is `pbem/i18n/locales/CODE.po`. `--update` starts one that does not exist.
"""

import argparse
import ast
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment
from jinja2.ext import extract_from_ast

from pbem.i18n import LOCALES, jinja

ROOT = Path(__file__).parents[1]
_PACKAGES = ("engine", "pbem", "workers")
_REFUSALS = ("Refusal", "TooOften")
# Only an operator reads the refusals of these. A Message there is for a player, and is extracted.
_FOR_OPERATORS = (
    "pbem/cli/",
    "pbem/demo/",
    "pbem/mail/doors/",
    "pbem/operations/",
    "pbem/settings/",
    "pbem/store/database.py",
    "pbem/transport/",
    "workers/",
)


class Call(NamedTuple):
    """A call of `Message`, or of `Refusal` for a reader."""

    path: str
    node: ast.Call
    is_refusal: bool

    @property
    def forms(self) -> list[str]:
        """Its literal template, and its plural if it has one."""
        texts = [each.value for each in self.node.args if isinstance(each, ast.Constant)]
        forms = [text for text in texts if isinstance(text, str)]
        if self.is_refusal and not self.node.keywords:
            # As `Refusal` does, since it never formats a string without values.
            return [text.replace("{", "{{").replace("}", "}}") for text in forms]
        return forms


def calls_in(source: str, path: str) -> Iterator[Call]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            if name == "Message" or (name in _REFUSALS and not path.startswith(_FOR_OPERATORS)):
                yield Call(path, node, name != "Message")


def calls() -> Iterator[Call]:
    for package in _PACKAGES:
        for path in sorted((ROOT / package).rglob("*.py")):
            yield from calls_in(path.read_text("utf-8"), path.relative_to(ROOT).as_posix())


def template_texts() -> Iterator[tuple[str, int, list[str]]]:
    """The path, line and forms of each `trans`, `_` and `ngettext` in the mails and pages."""
    environment = Environment(trim_blocks=True, lstrip_blocks=True)
    jinja.install(environment)
    for path in sorted((ROOT / "templates").rglob("*")):
        if path.suffix in (".j2", ".html", ".txt"):
            tree = environment.parse(path.read_text("utf-8"))
            for line, _, found in extract_from_ast(tree):
                texts = found if isinstance(found, tuple) else (found,)
                yield path.relative_to(ROOT).as_posix(), line, [text for text in texts if text]


def extract() -> Catalog:
    catalog = Catalog(project="pbem", header_comment="# The texts of pbem.", charset="utf-8")
    in_python = ((call.path, call.node.lineno, call.forms) for call in calls())
    for path, line, forms in (*in_python, *template_texts()):
        if any(forms):
            catalog.add(tuple(forms) if len(forms) > 1 else forms[0], locations=[(path, line)])
    return catalog


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def write(catalog: Catalog, path: Path) -> None:
    """Without line numbers or wrapping, so that the file changes only when a text does."""
    with path.open("wb") as file:
        write_po(file, catalog, width=0, include_lineno=False, ignore_obsolete=True)


def updated(path: Path) -> Catalog:
    """The catalogue at `path` with exactly the source's texts. New ones are empty."""
    catalog = read(path) if path.exists() else Catalog(path.stem, project="pbem", fuzzy=False)
    catalog.update(extract(), no_fuzzy_matching=True, update_creation_date=False)
    return catalog


def strings_of(text: str | Sequence[str] | None) -> list[str]:
    """An entry's id or translation as a list, whether or not it has plural forms."""
    return [text] if isinstance(text, str) else list(text or [""])


def missing(catalog: Catalog) -> list[Message]:
    """The entries that a reader would get in English."""
    return [each for each in catalog if each.id and (each.fuzzy or "" in strings_of(each.string))]


def _catalogue_path(code: str) -> Path:
    try:
        Locale.parse(code)
    except (ValueError, UnknownLocaleError):
        raise argparse.ArgumentTypeError(f'"{code}" is not a code like de or zh_TW') from None
    return LOCALES / f"{code}.po"


def main(*arguments: str) -> int:
    parser = argparse.ArgumentParser(
        "python -m tools.messages",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    job = parser.add_mutually_exclusive_group()
    job.add_argument("file", nargs="?", default="messages.pot", metavar="FILE")
    job.add_argument("--update", type=_catalogue_path, metavar="CODE")
    job.add_argument("--missing", type=_catalogue_path, metavar="CODE")
    asked = parser.parse_args(arguments)
    if asked.update:
        catalog = updated(asked.update)
        write(catalog, asked.update)
        print(f"{asked.update} has {len(catalog)} texts, {len(missing(catalog))} to translate.")
    elif asked.missing:
        entries = missing(updated(asked.missing))
        for entry in entries:
            print(f"{entry.locations[0][0]}: {strings_of(entry.id)[0]}")
        return 1 if entries else 0
    else:
        catalog = extract()
        with Path(asked.file).open("wb") as file:
            write_po(file, catalog, sort_by_file=True)
        print(f"Wrote {len(catalog)} texts to {asked.file}.")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
