"""Read the players' pages of the manual, for mail and the site to quote."""

import re
from functools import cache
from pathlib import Path

PAGES = ("playing", "rules", "orders", "deadlines")


@cache
def page(name: str) -> str:
    """A page's Markdown, from beside this module in a wheel, or from `docs/` in a checkout."""
    packaged = Path(__file__).with_name("manual_pages") / f"{name}.md"
    source = packaged if packaged.exists() else Path(__file__).parents[1] / "docs" / f"{name}.md"
    return source.read_text("utf-8")


@cache
def rule_sections() -> dict[str, str]:
    """Each section of the rules, by its heading."""
    _, *parts = re.split(r"^## (.+)\n", page("rules"), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def rules_about(topic: str) -> list[str]:
    """The paragraphs on a topic, which is a word of a heading, a rule's number, or a name."""
    topic = topic.lower()
    topic = topic.removesuffix("s") if len(topic) > 4 else topic
    for heading, body in rule_sections().items():
        if topic in heading.lower():
            return paragraphs(body)
    everything = [text for body in rule_sections().values() for text in paragraphs(body)]
    numbered = [text for text in everything if text.startswith(f"{topic} ")]
    return numbered or [text for text in everything if topic in text.lower()][:8]


def paragraphs(markdown: str) -> list[str]:
    """Plain text: one paragraph for each paragraph, list item and table row."""
    markdown = re.sub(r"^\|.*\n\|[-| :]+\|$", "", markdown, flags=re.MULTILINE)
    markdown = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", markdown).replace("**", "")
    blocks = re.split(r"\n\s*\n|\n(?=[-|#])", markdown.replace("```", "").replace("`", '"'))
    texts = (" ".join(block.strip("-|# \n").split()).replace(" | ", ": ") for block in blocks)
    return [text for text in texts if text]
