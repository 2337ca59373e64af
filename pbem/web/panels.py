"""Data for the game page's panels: orders ahead, time, votes, press and moderators' acts."""

import hashlib
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from engine import OrderError, read_orders
from engine.decisions import ahead
from engine.messages import Text
from engine.view import View
from pbem.clock import span_text, time_text
from pbem.games import motions
from pbem.games.match import Match
from pbem.play import orders_ahead, press, votes
from pbem.store.models import LogRow, Press, Tenure
from pbem.timing import absences, vacations

_SUGGESTED = ("always revive free", "always buy 0", "always ask weapon", "always voice no poison")


class PressMessage(NamedTuple):
    handle: str
    faction: str
    time: Text
    text: str
    round: int | None
    in_answer: Text | None


class Thread(NamedTuple):
    """`others` is empty for public press."""

    title: Text
    others: list[str]
    pieces: list[PressMessage]


def ahead_panel(match: Match, tenure: Tenure) -> dict[str, Any]:
    view, kept = match.view(tenure.seat), orders_ahead.listing(match, tenure)
    given = [text for _, text in kept]
    common = [text for text in _SUGGESTED if text not in given and _is_possible(view, text)]
    return {"kept": kept, "common": common}


def _is_possible(view: View, text: str) -> bool:
    try:
        ahead.split(view, read_orders(view.setting, text))
    except OrderError:
        return False
    return True


def time(match: Match, tenure: Tenure, zone: str) -> dict[str, Any]:
    bank = match.terms.time_bank - timedelta(seconds=tenure.bank_seconds)
    until = tenure.away_until if absences.is_away(match, tenure) else None
    return {
        "bank": span_text(bank) if match.terms.time_bank else None,
        "vacation": span_text(left) if (left := vacations.left(match, tenure)) else None,
        "away_until": time_text(until, zone, match.work.now) if until else None,
        "minded": bool(tenure.minded_at),
    }


def motion(match: Match, tenure: Tenure | None) -> dict[str, Any] | None:
    if (standing := motions.standing(match)) is None:
        return None
    may_vote = tenure is not None and tenure.id not in standing.agreed
    return {
        "id": standing.id,
        "text": standing.wording,
        "consequence": votes.consequence(standing.terms),
        "may_vote": may_vote,
    }


def handle(match: Match, piece: Press) -> str:
    """An opaque id for a press message: gaps in row ids would count rivals' private press."""
    return hashlib.sha256(f"{match.game.seed}:press:{piece.id}".encode()).hexdigest()[:16]


def piece_with(match: Match, tenure: Tenure, wanted: str | None) -> Press | None:
    """The piece with this handle, if the player may read it."""
    pieces = (piece for thread in press.threads(match, tenure).values() for piece in thread)
    return next((piece for piece in pieces if handle(match, piece) == wanted), None)


def threads(match: Match, tenure: Tenure | None, zone: str) -> list[Thread]:
    """The press that the reader may see, by thread, with the newest first."""
    found, me = press.threads(match, tenure), tenure.seat.faction if tenure else None
    shown = []
    for parties in sorted(found, key=lambda each: -found[each][-1].id):
        others = [faction for faction in parties if faction != me]
        pieces = [
            PressMessage(
                handle(match, each),
                each.tenure.seat.faction,
                time_text(each.at, zone, match.work.now),
                each.text,
                each.round,
                press.in_answer(match, tenure, each),
            )
            for each in found[parties]
        ]
        shown.append(Thread(press.title(match, others), others, pieces))
    return shown


def audit(match: Match, rows: Sequence[LogRow], zone: str) -> list[tuple[Text, list[Text]]]:
    """The moderators' acts, newest first."""
    now = match.work.now
    return [(time_text(row.at, zone, now), [row.wording]) for row in reversed(rows) if row.actor]
