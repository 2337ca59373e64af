"""Build the template context of a briefing: the mail that tells a player where the game stands.

The position comes from the player's View alone.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from engine.chance import seed_hash
from engine.decisions import DECISIONS, order_sets
from engine.messages import Message, Text, listed
from engine.orders.types import Slot
from engine.report import briefing
from engine.report.news import the_faction
from engine.view import View
from pbem import people
from pbem.clock import due_text, span_text, time_text
from pbem.games import history, results, seats
from pbem.games.match import Match
from pbem.play import orders, orders_ahead
from pbem.store.models import Invitation, Request, Seat, Status, Tenure
from pbem.timing import absences, deadlines

# A prompt or a reminder is about one wait, and is dropped if that has passed. News and
# status are about whatever is open when they are sent.
KINDS = ("prompt", "reminder", "news", "status")


@dataclass(frozen=True)
class Told:
    """The last log row and the deadlines that a mail states; recorded once the relay takes it."""

    log_row: int
    request_id: int | None = None
    deadline: datetime | None = None
    correct_by: datetime | None = None


def asked(match: Match, request: Request, zone: str) -> dict[str, Any]:
    """Template values for the open decision, shared by prompts, receipts, errors and forms."""
    view = match.view(request.seat)
    sheet = orders.sealed_sheet(match, request)
    return {
        "round": view.public.round,
        "task": briefing.task(view),
        "due": due(match, request, zone),
        "ahead": briefing.sheet_lines(view, sheet) if sheet and not request.answered_at else None,
        "example": [str(order) for order in order_sets.example(view)],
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
        until = time_text(deadline + grace, zone)
        return Message("{due}; your time bank covers you until {time}", due=when, time=until)
    return when


def welcome(match: Match, seat: Seat) -> dict[str, Any]:
    traits = match.setting.factions[seat.faction].traits
    operator = [
        t.seat for t in match.players if t.person and people.is_operator(match.work, t.person)
    ]
    return {
        "rules": match.pack.rules,
        "postal": match.setting.pace.simultaneous,
        "abilities": listed(
            (text for t, text in briefing.ABILITIES.items() if t in traits), empty=""
        ),
        "deadline": span_text(match.terms.deadline),
        "terms": match.terms,
        "roster": seats.roster(match),
        "operator_plays": match.name(operator[0]) if operator else None,
        "seed_hash": seed_hash(bytes.fromhex(match.game.seed)),
    }


def invitation_context(match: Match, invitation: Invitation) -> dict[str, Any]:
    return {
        "faction": match.name(invitation.seat),
        "seats": len(match.game.seats),
        "host": match.game.moderator.name
        if match.game.moderator and not match.terms.anonymous
        else "",
        "expires": time_text(invitation.expires_at, invitation.person.time_zone),
        "welcome": welcome(match, invitation.seat),
    }


def position(view: View) -> dict[str, Any]:
    return {
        "me": view.me,
        "conditions": briefing.conditions(view),
        "standings": briefing.standings(view),
        "secrets": briefing.secrets(view),
        "questions": briefing.questions(view),
        "reach": briefing.within_reach(view),
    }


def briefing_context(
    match: Match, tenure: Tenure, since: int | None
) -> tuple[dict[str, Any], Told]:
    """The news starts after the player's last mail, or after log row `since` if earlier."""
    assert tenure.person
    game, seat, request = match.game, tenure.seat, match.request(tenure.seat)
    view = match.view(seat)
    rows = history.rows(match, tenure.told if since is None else min(since, tenure.told))
    context = position(view) | {
        "news": [lines for row in rows if (lines := history.told(match, row, seat))],
        "asked": asked(match, request, tenure.person.time_zone) if request else None,
        "awaited": listed(the_faction(match.setting, key) for key in view.public.requests),
        "welcome": None if tenure.told else welcome(match, seat),
        "intents": orders_ahead.listing(match, tenure),
        "minded": absences.MINDED if tenure.minded_at and not game.ended_at else None,
        "ending": None,
    }
    if game.status != Status.RUNNING:
        context["ending"] = {
            "winners": listed((match.setting.name(key) for key in game.winners), empty=""),
            "drawn": results.is_drawn(match),
            "won": seat.faction in game.winners,
            "seed": game.seed,
            "seed_hash": seed_hash(bytes.fromhex(game.seed)),
        }
    last = max([tenure.told, *(row.id for row in rows)])
    if request is None:
        return context, Told(last)
    return context, Told(last, request.id, deadlines.stated_deadline(match, request))
