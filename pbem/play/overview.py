"""A game's public summary: its state, its seats and who is awaited."""

from typing import Any

from engine.chance import seed_hash
from engine.messages import Message, Text, listed
from engine.report.news import PHASE_NAMES
from pbem.games import invitations, results, seats
from pbem.games.match import Match
from pbem.store.models import Seat, Status
from pbem.store.models.games import MOVED
from pbem.timing import deadlines


def awaited(match: Match, reader: Seat | None = None) -> list[Seat]:
    """The seats to show as awaited.

    For the first quarter of a wait, these are all who were asked but the reader; then, those who
    have not answered. An answer that showed at once would reveal an order made ahead.
    """
    wait = match.wait
    if wait is None:
        return []
    early = match.work.now < wait.opened_at + deadlines.length(match) / 4
    shown = [
        request for request in deadlines.of_people(wait) if early and request.seat is not reader
    ]
    silent = deadlines.unanswered(wait)
    return [each.seat for each in wait.requests if each in silent or (silent and each in shown)]


def summary(match: Match, reader: Seat | None = None) -> dict[str, Any]:
    game, wait = match.game, match.wait
    public = match.view(None).public if game.snapshot else None
    offered = () if game.ended_at else invitations.open_invitations(match)
    invited = [each for each in offered if not wait or each.expires_at > match.work.now]
    deadline = deadlines.running_deadline(wait) if wait else None
    return {
        "id": game.id,
        "name": game.name,
        "status": game.status,
        "pace": match.options.pace.value,
        "round": public.round if public else None,
        "phase": public.phase.value if public else None,
        "seats": [
            {
                "faction": seat.faction,
                "holder": str(seats.holder(match, seat)),
                "invited": any(each.seat is seat for each in invited),
            }
            for seat in game.seats
        ],
        "awaited": [seat.faction for seat in awaited(match, reader)],
        "deadline": deadline.isoformat() if deadline else None,
        "winners": game.winners,
        "seed_hash": seed_hash(bytes.fromhex(game.seed)),
    }


def state_text(match: Match, reader: Seat | None = None) -> Text:
    game = match.game
    if game.fault:
        moved = game.fault == MOVED
        return Message("moved to another host") if moved else Message("set aside after a fault")
    if game.status == Status.INVITING:
        empty = (match.name(seat) for seat in game.seats if not seat.tenure)
        return Message("waiting for players: {factions}", factions=listed(empty))
    if game.paused_at:
        return Message("paused")
    if game.status == Status.RUNNING:
        public = match.view(None).public
        waiting = listed(
            map(match.name, awaited(match, reader)), empty=Message("the orders to settle")
        )
        return Message(
            "round {round}, {phase}; waiting for {awaited}",
            round=public.round,
            phase=PHASE_NAMES[public.phase],
            awaited=waiting,
        )
    if game.winners:
        return Message("won by {factions}", factions=listed(map(match.setting.name, game.winners)))
    return Message("drawn by agreement") if results.is_drawn(match) else Message("called off")
