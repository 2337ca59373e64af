"""The map and the factions' colours, for the HTML part of a mail."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pbem import atlas
from pbem.games.match import Match
from pbem.games.moves import last_moves


def map_context(match: Match) -> dict[str, Any]:
    view = match.view(None)
    return {"badges": {key: atlas.badge(view, key) for key in view.public.turn_order}}


def map_painter(match: Match) -> Callable[[], bytes]:
    """Of the public view, so that one picture serves every player."""
    return partial(atlas.draw_png, match.view(None), last_moves(match))
