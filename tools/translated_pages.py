"""Record that a language's manual is up to date: `python -m tools.translated_pages zh_TW`."""

import argparse
import json
from hashlib import sha256
from pathlib import Path

from pbem import i18n, manual

DOCS = Path(__file__).parents[1] / "docs"


def _digests(docs: Path) -> dict[str, str]:
    english = {f"{name}.md": (docs / f"{name}.md").read_text("utf-8") for name in manual.PAGES}
    return {name: sha256(text.encode()).hexdigest()[:16] for name, text in english.items()}


def outdated(code: str, docs: Path = DOCS) -> list[str]:
    """The pages that the language lacks, or whose English has changed since they were recorded."""
    record = docs / code / "sources.json"
    recorded = json.loads(record.read_text("utf-8")) if record.exists() else {}
    return [
        name
        for name, digest in _digests(docs).items()
        if recorded.get(name) != digest or not (docs / code / name).exists()
    ]


def renew(code: str, docs: Path = DOCS) -> None:
    (docs / code).mkdir(exist_ok=True)
    (docs / code / "sources.json").write_text(json.dumps(_digests(docs), indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("code", choices=i18n.codes()[1:])
    renew(parser.parse_args().code)
