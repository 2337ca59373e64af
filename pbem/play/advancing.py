"""Moving a game on: begin it, remind, close its wait, and open the next."""

import logging
from collections.abc import Mapping
from datetime import datetime, timedelta

import engine
from engine.decisions import ahead, order_sets
from engine.decisions.base import Sheet
from engine.events import Kind
from engine.messages import Message
from engine.record import entries_of
from engine.state import Phase
from pbem.games import history, invitations, leagues, motions, notify
from pbem.games.match import Match
from pbem.mailqueue import alerts, inbox
from pbem.play import bots, endings, orders, orders_ahead, votes
from pbem.service import Job
from pbem.store.models import Request, Seat, Status, Tenure, Wait
from pbem.timing import absences, deadlines, holds, outages, vacations

log = logging.getLogger(__name__)
_DOOR_ALERT_AFTER = timedelta(minutes=10)


def advance(match: Match) -> None:
    """Do whatever is due. The caller holds the game's lock; calling twice does no harm."""
    game = match.game
    if not game.fault:
        votes.recount(match)
    put_off = _expire_invitations(match) if game.status == Status.INVITING else None
    if game.status == Status.INVITING and all(seat.tenure for seat in game.seats):
        begin(match)
    elif (wait := match.wait) and not game.fault:
        _remind_or_close(match, wait)
    if game.status == Status.INVITING:
        game.due_at = put_off or invitations.next_expiry(match)
    else:
        game.due_at = deadlines.next_look(match)
    if game.fault:
        game.due_at = None


def _expire_invitations(match: Match) -> datetime | None:
    """End the invitations that have run out, or return when to look again.

    Like a deadline, their time does not run in an outage, and ends only once the mail is read.
    """
    work, game = match.work, match.game
    heard = outages.heard_until(work)
    holds.keep_invitations(match)
    ends = [game.expires_at, *(each.expires_at for each in invitations.open_invitations(match))]
    if not (past := [end for end in ends if end <= work.now]):
        return None
    end = max(outages.put_off(work, each, match.terms.invitation) for each in past)
    if end > work.now or not heard or heard < end or inbox.unread_for(work, game, end):
        return end
    invitations.expire(match)
    return None


def _remind_or_close(match: Match, wait: Wait) -> None:
    now = match.work.now
    # Read this first: if it is past the deadline, any outage before then is recorded.
    heard = outages.heard_until(match.work)
    holds.review(match)
    absences.make_up_for_outages(match, wait)
    closing, reminding = deadlines.closes_at(match, wait), deadlines.reminds_at(match, wait)
    if closing and closing <= now:
        if deadlines.unanswered(wait) and not wait.forced and leagues.has_pause_pending(match):
            return
        if _all_mail_is_read(match, wait, now if wait.forced else closing, heard):
            close_wait(match, wait)
        return
    if reminding and reminding <= now:
        in_grace = wait.deadline_at is not None and wait.deadline_at <= now
        wait.reminders = 2 if in_grace else 1
        for request in deadlines.unanswered(wait):
            if request.seat.tenure and (not in_grace or deadlines.grace(match, request)):
                notify.brief(match, request.seat.tenure, "reminder")
    if deadlines.thinking(wait):
        match.work.later(Job.THINK, match.game.id)


def _all_mail_is_read(match: Match, wait: Wait, closing: datetime, heard: datetime | None) -> bool:
    """Whether all mail that arrived by `closing` is read. An order counts from its arrival."""
    work = match.work
    if inbox.unread_for(work, match.game, closing):
        return False
    if wait.forced or not deadlines.unanswered(wait) or (heard and heard >= closing):
        return True
    behind = inbox.behind(work, closing)
    if behind and work.now - closing > _DOOR_ALERT_AFTER:
        text = Message(
            "The deadline in {game} has passed, but the {door} door has not been read since. "
            "Nobody is defaulted until it is. Run `pbem doctor` to see why.",
            game=match.game.name,
            door=behind[0],
        )
        alerts.raise_alert(work, match.game, f"door:{wait.id}", text)
    return False


def begin(match: Match) -> None:
    game = match.game
    game.status = Status.RUNNING
    match.engine = engine.Game.start(match.pack, match.options, bytes.fromhex(game.seed))
    history.record(match, [], match.engine.opening)
    for tenure in match.players:
        vacations.carry_over(match, tenure)
    play_on(match, tell_all=True)


def close_wait(match: Match, wait: Wait) -> None:
    holds.release(match, wait)  # or the time bank would pay for it
    silent = deadlines.unanswered(wait)
    missed = [each for each in silent if each.seat.tenure and not each.seat.tenure.minded_at]
    sheets = {
        request.seat.faction: orders.sealed_sheet(match, request)
        for request in wait.requests
        if request.answered_at or request in missed
    }
    for request in deadlines.of_people(wait):
        request.missed = request in missed
        if request.answered_at or request.missed:
            absences.settle_account(match, request)
    lapsed = motions.lapse(match, Message("Not everyone agreed before the game moved on."))
    wait.closed_at = match.work.now
    alerts.clear(match.work, f"door:{wait.id}")
    _resolve(match, sheets, [request.seat.faction for request in missed])
    log.info("game %d: wait %d closed, %d missed", match.game.id, wait.number, len(missed))
    play_on(match, tell_all=bool(missed or lapsed))


def _resolve(match: Match, sheets: Mapping[str, Sheet], missed: list[str]) -> None:
    """Resolve the wait with these orders. A bot plays every seat that has none."""
    sealed = {
        seat.faction: order_sets.flat(sheets[seat.faction])
        if seat.faction in sheets
        else bots.quick_orders(match, seat)
        for seat in _asked(match)
    }
    turn = match.engine.resolve(sealed, missed)
    history.record(match, entries_of(turn, missed), turn.events)


def _asked(match: Match) -> list[Seat]:
    return [seat for seat in match.game.seats if seat.faction in match.engine.requests]


def play_on(match: Match, tell_all: bool, afresh: bool = False) -> None:
    """Play on for as long as nobody need be waited for, then prompt, or end the game.

    `afresh` stops at once and uses no standing order, so that players see a revised position.
    """
    while asked := _asked(match):
        answers = {
            seat.faction: ahead.Answer() if afresh else orders_ahead.use(match, seat.tenure)
            for seat in asked
            if seat.tenure and deadlines.is_waited_for(seat)
        }
        if any(not answer.whole for answer in answers.values()) or any(
            map(deadlines.thinks, asked)
        ):
            _open_wait(match, asked, answers, tell_all)
            return
        _resolve(match, {faction: answer.sheet for faction, answer in answers.items()}, [])
        afresh = False
    endings.finish(match)


def _open_wait(
    match: Match, asked: list[Seat], answers: Mapping[str, ahead.Answer], tell_all: bool
) -> None:
    work, game = match.work, match.game
    game.snapshot = match.engine.snapshot()
    wait = Wait(
        game_id=game.id,
        number=match.engine.wait,
        opened_at=work.now,
        after_log=history.last_row(match),
        outages_counted=outages.last_id(work),
        snapshot=game.snapshot,
        requests=[Request(seat=seat) for seat in asked],
    )
    for request in wait.requests:
        if answer := answers.get(request.seat.faction):
            orders.seal(request, answer.sheet)
            request.ahead = answer.whole
            request.prompted_at = request.answered_at = work.now if answer.whole else None
    work.db.add(wait)
    work.db.flush()
    game.open_wait_id = wait.id
    awaited = [request.seat for request in deadlines.unanswered(wait)]
    # Or each player's queries would store the mail of the one before, which is slow.
    with work.db.no_autoflush:
        for tenure in match.players:
            if tenure.seat in awaited:
                notify.brief(match, tenure, "prompt")
            elif tell_all and not tenure.minded_at:
                notify.brief(match, tenure, "news")
            elif not tenure.minded_at and (number := _round_of_untold_battles(match, tenure)):
                notify.brief(match, tenure, "news", battles=number)
    if deadlines.thinking(wait):
        work.later(Job.THINK, game.id)
    deadlines.reconsider(match)


def _round_of_untold_battles(match: Match, tenure: Tenure) -> int | None:
    """A player hears of their own battle at once, and of the others' when the last is fought."""
    public = match.view(None).public
    number, found = public.round, None
    for row in reversed(history.rows(match, tenure.told)):
        for event in reversed(history.events_of(row)):
            number -= event.kind is Kind.ROUND_BEGAN
            is_over = number < public.round or public.phase is not Phase.BATTLE
            if event.kind is Kind.PLAN_SHOWN and (
                is_over or event.facts["faction"] == tenure.seat.faction
            ):
                found = found or number
    return found
