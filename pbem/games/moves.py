"""The last moves, as arrows for the map."""

from collections.abc import Iterable

from sqlalchemy import select

from engine.events import Event, Kind
from pbem.atlas import Arrow
from pbem.games import history
from pbem.games.match import Match
from pbem.store.models import LogRow

# Enough to reach back to the movement phase from all but the longest run of battles.
_STEPS_BACK = 16


def arrows(events: Iterable[Event]) -> list[Arrow]:
    """Those of the latest round in which anything moved."""
    found: list[Arrow] = []
    stale = False
    for kind, facts, _ in events:
        stale |= kind is Kind.ROUND_BEGAN
        if kind in (Kind.MOVED, Kind.SHIPPED, Kind.DEPLOYED):
            found, stale = [] if stale else found, False
            taken = facts["taken"] if kind is Kind.MOVED else {None: facts["count"]}
            found += [Arrow(facts["faction"], at, facts["to"], n) for at, n in taken.items()]
    return found


def last_moves(match: Match) -> list[Arrow]:
    query = select(LogRow).where(LogRow.game_id == match.game.id)
    rows = match.work.db.scalars(query.order_by(LogRow.id.desc()).limit(_STEPS_BACK)).all()
    return arrows(event for row in reversed(rows) for event in history.events_of(row))
