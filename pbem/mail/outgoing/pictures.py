"""The map and the factions' colours, for the HTML part of a mail."""

from collections.abc import Callable
from contextvars import copy_context
from functools import cache, partial
from typing import Any

from pbem import i18n, maps
from pbem.games.map_arrows import last_moves
from pbem.games.match import Match


def map_context(match: Match) -> dict[str, Any]:
    view = match.view(None)
    return {"badges": {key: maps.badge(view, key) for key in view.public.turn_order}}


def map_painter(match: Match) -> Callable[[], bytes]:
    """A function that draws the map later, in the language that is current now.

    It draws the public view, so one picture serves all players who share a language.
    """
    painters: dict[object, Callable[[], bytes]] = match.work.db.info.setdefault("painters", {})
    key = match.game.id, match.game.open_wait_id, i18n.current()
    if key not in painters:
        position = match.view(None), last_moves(match)
        painters[key] = cache(partial(copy_context().run, maps.draw_png, *position))
    return painters[key]
