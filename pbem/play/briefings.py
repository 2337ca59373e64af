"""Build the template context of a briefing: the mail that tells a player where the game stands.

The position comes from the player's View alone.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from typing import Any

from engine.chance import seed_hash
from engine.decisions import DECISIONS, order_sets
from engine.events import Kind
from engine.messages import Message, Text, listed
from engine.orders.types import Slot
from engine.report import briefing
from engine.report.news import the_faction
from engine.report.score import score_text, warning
from engine.view import View, strongholds_held
from pbem.clock import due_text, time_text
from pbem.games import history, invitations, ratings, results, seats
from pbem.games.match import Match
from pbem.games.terms import operator_notice, terms_of
from pbem.play import orders, orders_ahead
from pbem.play.practice import known_slots
from pbem.store.models import Invitation, LogRow, Request, Seat, Status, Tenure
from pbem.timing import absences, deadlines

# A prompt or a reminder is about one wait, and is dropped if that has passed. News and
# status are about whatever is open when they are sent.
KINDS = ("prompt", "reminder", "news", "status")
_ON_THE_BOARD = {Slot.STORM, Slot.SHIP, Slot.MOVE}


@dataclass(frozen=True)
class Told:
    """The last log row, deadlines and subject that a mail states; recorded once it has left."""

    log_row: int
    request_id: int | None = None
    deadline: datetime | None = None
    correct_by: datetime | None = None
    subject: str | None = None


def asked(match: Match, request: Request, zone: str) -> dict[str, Any]:
    """Template values for the open decision, shared by prompts, receipts, errors and forms."""
    view = match.view(request.seat)
    sheet, example = orders.sealed_sheet(match, request), order_sets.example(view)
    return {
        "round": view.public.round,
        "task": briefing.task(view),
        "due": due(match, request, zone),
        "ahead": briefing.sheet_lines(view, sheet) if sheet and not request.answered_at else None,
        "example": order_sets.lines_of(example),
        "example_is_default": not sheet
        and example == order_sets.flat(order_sets.complete(view, {})),
        "several": len(set(view.slots) - {Slot.CARDS}) > 1,
        "can_pass": all(DECISIONS[slot].nothing for slot in view.slots),
        "default": briefing.defaults(view, sheet if not request.answered_at else {}),
        "standing": briefing.sheet_lines(view, sheet) if request.answered_at else None,
    }


def due(match: Match, request: Request, zone: str) -> Text:
    """When orders are due, as a mail or page made now may state it."""
    now, deadline = match.work.now, deadlines.stated_deadline(match, request)
    if match.game.paused_at:
        return Message("some time after the pause ends")
    when = due_text(deadline, zone, now)
    if grace := deadlines.grace(match, request):
        until = time_text(deadline + grace, zone, now)
        return Message("{due}; your time bank covers you until {time}", due=when, time=until)
    return when


def welcome(match: Match, seat: Seat) -> dict[str, Any]:
    traits = match.setting.factions[seat.faction].traits
    return {
        "rules": match.pack.rules,
        "abilities": listed(
            (text for t, text in briefing.ABILITIES.items() if t in traits), empty=""
        ),
        "terms": terms_of(match),
        "operator": list(operator_notice(match)),
        "roster": seats.roster(match),
        "seed_hash": seed_hash(bytes.fromhex(match.game.seed)),
    }


def invitation_context(match: Match, invitation: Invitation) -> dict[str, Any]:
    return {
        "faction": match.name(invitation.seat),
        "seats": len(match.game.seats),
        "host": match.game.moderator.name
        if match.game.moderator and not match.terms.anonymous
        else "",
        "expires": time_text(invitation.expires_at, invitation.person.time_zone, match.work.now),
        "welcome": welcome(match, invitation.seat),
    }


def position(
    view: View, is_full: bool, is_asked: bool, known: Collection[str], drawn: Collection[str] = ()
) -> dict[str, Any]:
    """Unless `is_full`, only the parts that bear on what is asked, or on cards just `drawn`."""
    shows_board = is_full or (is_asked and not _ON_THE_BOARD.isdisjoint(view.slots))
    return {
        "me": view.me,
        "score": score_text(view),
        "warning": warning(view),
        "conditions": briefing.conditions(view) if shows_board else None,
        "standings": briefing.standings(view),
        "secrets": briefing.secrets(view, is_full, drawn) if is_full or is_asked or drawn else None,
        "questions": briefing.questions(view, known),
        "reach": briefing.within_reach(view) if is_asked else None,
    }


def reminder_context(match: Match, request: Request, zone: str) -> tuple[dict[str, Any], Told]:
    told = Told(0, request.id, deadlines.stated_deadline(match, request))
    return {"asked": asked(match, request, zone)}, told


def briefing_context(
    match: Match, tenure: Tenure, kind: str, since: int | None
) -> tuple[dict[str, Any], Told]:
    """The news starts after the player's last mail, or after log row `since` if earlier."""
    assert tenure.person
    game, seat, request = match.game, tenure.seat, match.request(tenure.seat)
    if request and request.answered_at and kind == "news":
        request = None
    view, is_first, is_running = match.view(seat), not tenure.told, game.status == Status.RUNNING
    others = [key for key in view.public.requests if key != view.me] or [view.me]
    known = known_slots(match.work, tenure.person, game.open_wait_id)
    rows = history.rows(match, tenure.told if since is None else min(since, tenure.told))
    drawn = _market_cards_drawn(view, rows) if is_running else ()
    context = position(view, kind == "status" or is_first, bool(request), known, drawn) | {
        "news": history.passages(match, rows, seat),
        "asked": asked(match, request, tenure.person.time_zone) if request else None,
        "practised": bool(known),
        "awaited": listed(the_faction(match.setting, key) for key in others),
        "welcome": welcome(match, seat) if is_first else None,
        "was_invited": is_first and invitations.has_accepted(match, tenure),
        "intents": orders_ahead.listing(match, tenure) if is_running else [],
        "absence": _absence(match, tenure) if is_running else None,
        "ending": None if is_running else _ending(match, tenure),
    }
    last = max([tenure.told, *(row.id for row in rows)])
    if request is None:
        return context, Told(last)
    return context, Told(last, request.id, deadlines.stated_deadline(match, request))


def _market_cards_drawn(view: View, rows: Sequence[LogRow]) -> set[str]:
    """Those that the seat drew in these rows, and still holds."""
    events = (event for row in rows for event in history.events_of(row))
    draws = (e.facts["cards"] for e in events if e.kind is Kind.CARDS_DRAWN and e.seen_by(view.me))
    return set(view.secrets.market_cards).intersection(chain(*draws))


def _absence(match: Match, tenure: Tenure) -> Text | None:
    if tenure.minded_at or not tenure.misses_in_a_row:
        return absences.MINDED if tenure.minded_at else None
    return Message(
        "You missed your last deadline. If you miss the next too, a bot minds your seat.",
        "You missed your last deadline. After {count} more in a row, a bot minds your seat.",
        count=max(1, match.terms.misses - tenure.misses_in_a_row),
    )


def _victory(match: Match) -> Text:
    """Who won and how, since the score beneath may be led by another."""
    winners, view = match.game.winners, match.view(None)
    factions = listed(map(match.setting.name, winners))
    events = [event for row in history.rows(match) for event in history.events_of(row)]
    end = next((e for e in reversed(events) if e.kind in (Kind.GAME_ENDED, Kind.END_AGREED)), None)
    if end is None or end.kind is Kind.END_AGREED:
        return Message("Victory goes to the {factions}, by concession.", factions=factions)
    if end.facts["scores"] is not None:
        return Message("Victory goes to the {factions}, on points.", factions=factions)
    held = strongholds_held(view.board, view.public)
    return Message(
        "Victory goes to the {factions}, for holding {count} strongholds.",
        factions=factions,
        count=max(len(held[key]) for key in winners),
    )


def _ending(match: Match, tenure: Tenure) -> dict[str, Any]:
    game = match.game
    held = {match.name(seat): match.view(seat).secrets.traitors for seat in game.seats}
    return {
        "victory": _victory(match) if game.winners else "",
        "drawn": results.is_drawn(match),
        "won": tenure.seat.faction in game.winners,
        "traitors": [
            Message("{faction}: {leaders}", faction=name, leaders=listed(each))
            for name, each in held.items()
            if each
        ],
        "rating": ratings.change_text(match, tenure),
        "seed": game.seed,
        "seed_hash": seed_hash(bytes.fromhex(game.seed)),
    }
