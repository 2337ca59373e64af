"""Moving a game on: begin it, remind, close its wait, and open the next."""

import hashlib
import logging
from datetime import datetime, timedelta
from random import Random

import engine
from engine.bots import BOTS
from engine.decisions import sheets
from engine.orders.types import Order
from engine.record import entries_of
from pbem.games import alerts, deadlines, history, invitations, orders
from pbem.games.match import Match
from pbem.mail import doors
from pbem.mail.outgoing import outbox
from pbem.store.models import Request, Seat, Status, Wait

log = logging.getLogger(__name__)
_DOOR_PATIENCE = timedelta(minutes=10)


def advance(match: Match) -> None:
    """Do whatever is due. The caller holds the game's lock; calling twice does no harm."""
    game = match.game
    if game.status == Status.INVITING:
        invitations.expire(match)
    if game.status == Status.INVITING and all(seat.tenure for seat in game.seats):
        begin(match)
    elif (wait := match.wait) and not game.fault:
        closing, reminding = deadlines.closes_at(match, wait), deadlines.reminds_at(match, wait)
        if closing and closing <= match.work.now:
            if _all_mail_is_read(match, wait, closing):
                close_wait(match, wait)
        elif reminding and reminding <= match.work.now:
            wait.reminders = 1
            for request in deadlines.unanswered(wait):
                assert request.seat.tenure
                outbox.brief(match, request.seat.tenure, "reminder")
    inviting = game.status == Status.INVITING
    game.due_at = invitations.next_expiry(match) if inviting else deadlines.next_look(match)
    if game.fault:
        game.due_at = None


def _all_mail_is_read(match: Match, wait: Wait, closing: datetime) -> bool:
    """An order counts from its arrival, so none may still lie unread or outside a door."""
    work = match.work
    if doors.unread(work, closing):
        return False
    behind = doors.behind(work, closing) if deadlines.unanswered(wait) else []
    if behind and work.now - closing > _DOOR_PATIENCE:
        text = (
            f"The deadline in {match.game.name} has passed, but the {behind[0]} door has not been "
            "read since. Nobody is defaulted until it is. Run `pbem doctor` to see why."
        )
        alerts.raise_alert(work, match.game, f"door:{wait.id}", text)
    return not behind


def begin(match: Match) -> None:
    game = match.game
    game.status = Status.RUNNING
    match.engine = engine.Game.start(match.pack, match.options, bytes.fromhex(game.seed))
    history.record(match, [], match.engine.opening)
    play_on(match, tell_all=True)


def close_wait(match: Match, wait: Wait) -> None:
    sealed: dict[str, list[Order]] = {}
    for request in deadlines.of_people(wait):
        request.missed = not request.answered_at
        sealed[request.seat.faction] = sheets.flat(orders.sealed_sheet(match, request))
    missed = [request.seat.faction for request in wait.requests if request.missed]
    wait.closed_at = match.work.now
    alerts.clear(match.work, f"door:{wait.id}")
    _resolve(match, sealed, missed)
    log.info("game %d: wait %d closed, %d missed", match.game.id, wait.number, len(missed))
    play_on(match, tell_all=bool(missed))


def _resolve(match: Match, sealed: dict[str, list[Order]], missed: list[str]) -> None:
    bots = {
        seat.faction: _bot_orders(match, seat, seat.tenure.bot)
        for seat in _asked(match)
        if seat.tenure and seat.tenure.bot
    }
    turn = match.engine.resolve(sealed | bots, missed)
    history.record(match, entries_of(turn, missed), turn.events)


def _bot_orders(match: Match, seat: Seat, bot: str) -> list[Order]:
    # A one-way hash gives dice that players cannot predict, and that tell nothing of the seed.
    key = f"{match.game.seed}:bot:{match.engine.wait}:{seat.faction}"
    return BOTS[bot](match.view(seat), Random(hashlib.sha256(key.encode()).digest()))


def _asked(match: Match) -> list[Seat]:
    return [seat for seat in match.game.seats if seat.faction in match.engine.requests]


def play_on(match: Match, tell_all: bool) -> None:
    """Play through the waits that only bots are asked in, then prompt, or end the game."""
    work, game = match.work, match.game
    while (asked := _asked(match)) and not any(t.seat in asked for t in match.players):
        _resolve(match, {}, [])
    game.snapshot, game.open_wait_id = match.engine.snapshot(), None
    if not asked:
        game.status, game.ended_at = Status.FINISHED, work.now
        game.winners = list(match.engine.winners)
    else:
        wait = Wait(
            game_id=game.id,
            number=match.engine.wait,
            opened_at=work.now,
            after_log=history.last_row(match),
            requests=[Request(seat=seat) for seat in asked],
        )
        work.db.add(wait)
        work.db.flush()
        game.open_wait_id = wait.id
    for tenure in match.players:
        if tenure.seat in asked:
            outbox.brief(match, tenure, "prompt")
        elif tell_all or not asked:
            outbox.brief(match, tenure, "news")
