"""Make a Jinja environment write in the current language.

`{% trans %}`, `_()` and `ngettext()` look their text up, and `{{ message }}`, `| join` and
`| t` render a Message. `~` and the other filters would turn one into English.
`| local` translates a plain name or a line of orders.
"""

import re
from collections.abc import Iterable
from typing import Any

from jinja2 import Environment, pass_context, pass_eval_context
from jinja2.filters import sync_do_join
from jinja2.nodes import EvalContext
from jinja2.runtime import Context
from markupsafe import Markup

from engine import chinese
from engine.messages import Message, listed
from pbem import i18n
from pbem.chinese import examples

_PLACEHOLDER = re.compile(r"(?<!%)(%\(\w+\)s)")


def install(environment: Environment) -> None:
    environment.add_extension("jinja2.ext.i18n")
    environment.newstyle_gettext = True  # type: ignore[attr-defined]
    environment.policies["ext.i18n.trimmed"] = True
    environment.finalize = _shown
    environment.filters |= {"t": _shown, "local": _local, "join": _join, "listed": _listed}
    environment.filters["local_span"] = _local_span
    environment.globals |= {
        "gettext": _gettext,
        "ngettext": _ngettext,
        "language": _language_tag,
        "colon": _colon,
        "slot_label": _slot_label,
    }


def close_up(runs: Iterable[str]) -> str:
    """Join a page's runs, without the space that a template puts after a full-width stop."""
    if i18n.current().code != chinese.CODE:
        return "".join(runs)
    kept = [""]
    for run in runs:
        if text := run.lstrip(" \n") if kept[-1].endswith(("。", "？", "！")) else run:
            kept.append(text)
    return "".join(kept)


def _local_span(value: str) -> str:
    """A field's value, with a length of time such as `24h` as the reader would type it."""
    is_span = re.fullmatch(r"\d+[mhd]", value)
    return examples.times(value) if is_span and i18n.current().code == chinese.CODE else value


def _shown(value: Any) -> Any:
    return i18n.render(value) if isinstance(value, Message) else value


def _local(value: Any, placeholder: str = "") -> Any:
    """As `_shown`, and a name or an order is translated too. Never for a person's own words."""
    return i18n.current().value(value, placeholder) if type(value) is str else _shown(value)


def _language_tag() -> str:
    return i18n.current().code.replace("_", "-")


def _colon() -> str:
    """What stands between a label and its value."""
    return "：" if i18n.current().code == chinese.CODE else ": "


def _slot_label(title: Any, orders: Any) -> str:
    """A title and a colon, unless the orders begin with that very word, as Chinese ones may."""
    shown = str(_shown(title))
    return "" if str(_local(orders)).startswith(shown) else shown + _colon()


def _listed(items: Iterable[object], *style: Any, **empty: Any) -> str:
    return str(_local(listed(items, *style, **empty)))


@pass_eval_context
def _join(context: EvalContext, items: Iterable[Any], between: str = "") -> str:
    joined = sync_do_join(context, map(_shown, items), _shown(between))
    # A full-width stop has its own space.
    return type(joined)(joined.replace("。 ", "。")) if between == " " else joined


@pass_context
def _gettext(context: Context, text: str, /, **values: Any) -> str:
    return _filled(context, i18n.current().template(text, None, 1), values)


@pass_context
def _ngettext(context: Context, singular: str, plural: str, num: int, /, **values: Any) -> str:
    return _filled(context, i18n.current().template(singular, plural, num), {"num": num, **values})


def _filled(context: Context, template: str, values: dict[str, Any]) -> str:
    """In HTML, the template is trusted and its values are escaped."""
    trusted = Markup if context.eval_ctx.autoescape else str
    shown = {name: _local(value, name) for name, value in values.items()}
    runs = (str(trusted(run) % shown) for run in _PLACEHOLDER.split(template))
    return trusted(i18n.current().joined(runs))
