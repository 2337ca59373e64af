"""Serve the players' manual as HTML, from the same Markdown that the mail quotes."""

import re
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from flask import Blueprint, abort, render_template
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from engine.messages import ENGLISH, Message
from pbem import i18n, manual

pages = Blueprint("manual", __name__)
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_RULE = re.compile(r"\*\*(\d+\.\d+)\*\*")
_TABS = {
    "playing": Message("Your first game"),
    "rules": Message("Rules"),
    "orders": Message("Orders"),
    "deadlines": Message("Deadlines"),
}


class Page(NamedTuple):
    title: str
    sections: dict[str, str]
    body: Markup
    language: str


@pages.get("/manual/<name>")
def read(name: str) -> str:
    if name not in manual.PAGES:
        abort(404, Message("The manual's pages are {pages:comma}.", pages=list(manual.PAGES)))
    tabs = {each: _TABS[each] for each in manual.PAGES}
    page = _page(name, manual.language_of(name, i18n.current().code))
    return render_template("manual.html", page=page, name=name, tabs=tabs)


def _slug(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


@cache
def _anchors(name: str, code: str) -> dict[str, str]:
    """Each heading's English anchor, by its own. So one link serves readers of any language."""
    own, english = (
        map(_slug, re.findall(r"^#+ (.+)", manual.page(name, each), re.MULTILINE))
        for each in (code, ENGLISH.code)
    )
    return dict(zip(own, english, strict=False))


def _anchor(name: str, code: str, slug: str) -> str:
    return _anchors(name, code).get(slug, slug)


@cache
def _page(name: str, code: str) -> Page:
    tokens, title = _MARKDOWN.parse(manual.page(name, code)), name.title()
    sections: dict[str, str] = {}
    for at, token in enumerate(tokens):
        # A column's alignment is an inline style, which the content policy forbids.
        token.attrs.pop("style", None)
        if token.type == "heading_open":
            words = tokens[at + 1].content
            token.attrs["id"] = anchor = _anchor(name, code, _slug(words))
            title = words if token.tag == "h1" else title
            sections |= {anchor: words} if token.tag == "h2" else {}
        elif token.type == "list_item_open" and at + 2 < len(tokens):
            if rule := _RULE.match(tokens[at + 2].content):
                token.attrs |= {"id": f"rule-{rule[1]}", "class": "rule"}
        elif token.children:
            token.children = _relinked(token.children, name, code)
    body = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    # A wide table scrolls, and a keyboard must be able to scroll it.
    body = body.replace("<table>", '<div class="scrolls" tabindex="0"><table>')
    return Page(title, sections, Markup(body.replace("</table>", "</table></div>")), code)


def _relinked(inline: list[Token], here: str, code: str) -> list[Token]:
    """A link to a document that the site does not have becomes plain text, and a picture goes."""
    kept, linked = [], True
    for token in inline:
        if token.type == "link_open":
            target, mark, anchor = str(token.attrs["href"]).partition("#")
            name = target.removesuffix(".md") or here
            linked = name in manual.PAGES or target.startswith("https://")
            if name in manual.PAGES:
                anchor = _anchor(name, code, unquote(anchor))
                token.attrs["href"] = f"/manual/{name}{mark}{anchor}"
        if token.type != "image" and (linked or not token.type.startswith("link_")):
            kept.append(token)
    return kept
