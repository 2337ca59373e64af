"""Read the players' pages of the manual, for mail and the site to quote.

A translation has the headings of its English page, and in the rules also its paragraphs. So a
place that is found in one language can be shown in another.
"""

import re
from functools import cache
from pathlib import Path

from engine.chinese import has_chinese
from engine.chinese.characters import folded
from engine.messages import ENGLISH
from pbem import i18n

PAGES = ("playing", "rules", "orders", "deadlines")
_PACKAGED = Path(__file__).with_name("manual_pages")
# Beside this module in a wheel, and `docs/` in a checkout.
_FOLDER = _PACKAGED if _PACKAGED.exists() else Path(__file__).parents[1] / "docs"
_MOST_MENTIONS = 8
# The number of a section of the rules, and of a paragraph in it.
_Place = tuple[int, int]


def language_of(name: str, code: str | None) -> str:
    """The language in which a reader gets a page: theirs if it is translated, or else English."""
    is_translated = code in i18n.codes() and (_FOLDER / f"{code}/{name}.md").exists()
    return code if code and is_translated else ENGLISH.code


@cache
def page(name: str, code: str | None = None) -> str:
    """A page's Markdown, for a reader of that language."""
    code = language_of(name, code)
    folder = _FOLDER if code == ENGLISH.code else _FOLDER / code
    return (folder / f"{name}.md").read_text("utf-8")


@cache
def rule_sections(code: str | None = None) -> dict[str, str]:
    """Each section of the rules, by its heading."""
    _, *parts = re.split(r"^## (.+)\n", page("rules", code), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


@cache
def _rule_paragraphs(code: str | None) -> dict[_Place, str]:
    return {
        (section, at): text
        for section, body in enumerate(rule_sections(code).values())
        for at, text in enumerate(paragraphs(body))
    }


def rules_about(topic: str, code: str | None = None) -> list[str]:
    """The paragraphs on a topic, which is a word of a heading, a rule's number, or a name.

    The topic may be in any language. The paragraphs are for a reader of `code`.
    """
    found = (_places_about(topic, each) for each in i18n.codes())
    places = next(filter(None, found), None) or []
    return [text for place, text in _rule_paragraphs(code).items() if place in places]


def _places_about(topic: str, code: str) -> list[_Place]:
    topic = folded(topic).lower()
    topic = topic.removesuffix("s") if len(topic) > 4 else topic
    mention = re.compile(f"(?<![a-z]){re.escape(topic)}")
    texts = {place: folded(text).lower() for place, text in _rule_paragraphs(code).items()}
    headings = [folded(heading).lower() for heading in rule_sections(code)]
    for section, heading in enumerate(headings):
        if mention.search(heading):
            return [place for place in texts if place[0] == section]
    numbered = [place for place, text in texts.items() if text.startswith(f"{topic} ")]
    return numbered or [place for place in texts if mention.search(texts[place])][:_MOST_MENTIONS]


def paragraphs(markdown: str) -> list[str]:
    """Plain text: one paragraph for each paragraph, list item and table row."""
    quoted, colon = (r"「\1」", "：") if has_chinese(markdown) else (r'"\1"', ": ")
    markdown = re.sub(r"^\|.*\n\|[-| :]+\|$", "", markdown, flags=re.MULTILINE)
    markdown = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", markdown).replace("**", "")
    markdown = re.sub("`([^`]*)`", quoted, markdown.replace("```", ""))
    blocks = re.split(r"\n\s*\n|\n(?=[-|#])", markdown)
    texts = (" ".join(block.strip("-|# \n").split()).replace(" | ", colon) for block in blocks)
    return [text for text in texts if text]
