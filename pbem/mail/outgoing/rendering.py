"""Render a mail's template twice: with the text macros, and with the HTML macros."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from pbem.chinese.examples import OFFER
from pbem.commands.table import help_lines
from pbem.i18n import jinja
from pbem.mail.outgoing.wrapping import tight, wrap


@cache
def _environment(html: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader("templates", "mail"),
        autoescape=html,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.install(environment)
    environment.filters |= {"wrap": wrap, "tight": tight}
    environment.globals |= {"help_lines": help_lines, "chinese_offer": OFFER}
    blocks = environment.get_template("blocks.html" if html else "blocks.txt")
    environment.globals["m"] = blocks.module
    return environment


def render_text(kind: str, context: dict[str, Any]) -> str:
    text = _environment(False).get_template(f"{kind}.j2").render(context)
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n"


def render_html(kind: str, context: dict[str, Any]) -> str:
    return _environment(True).get_template(f"{kind}.j2").render(context)
