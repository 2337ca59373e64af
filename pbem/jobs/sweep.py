"""Advance a game, and find all the work that is due."""

import logging
import random
from collections.abc import Callable, Sequence
from itertools import takewhile

from sqlalchemy import select
from sqlalchemy.exc import InterfaceError, OperationalError

from pbem.campaigns import advancing as campaigns
from pbem.chat import sending as chat
from pbem.games.match import Match
from pbem.jobs import clock_jumps, daily
from pbem.mail.incoming.process import read_mail
from pbem.mailqueue import alerts, inbox
from pbem.play import advancing
from pbem.service import Job, Service, Work
from pbem.store.models import Game, Outbound
from pbem.timing import outages

log = logging.getLogger(__name__)


def advance_game(service: Service, game_id: int) -> None:
    """Read the mail that came in time, then advance a game that is due.

    A game that raises is set aside for the operator, so that it holds up no other.
    """
    with service.glancing() as work:
        game = work.db.get(Game, game_id)
        if game is None or game.due_at is None or game.due_at > work.now:
            return
        waiting = inbox.unread_for(work, game, game.due_at)
    for inbound_id in waiting:
        read_mail(service, inbound_id)
    try:
        with service.work() as work:
            advancing.advance(Match.lock(work, game_id))
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        log.exception("game %d is set aside", game_id)
        with service.work() as work:
            game = Match.lock(work, game_id).game
            game.fault, game.due_at = type(error).__name__, None
            text = (
                f"Game {game_id} raised {game.fault}, and is set aside with nothing lost. The log "
                f"has the trace; `pbem game retry {game_id}` tries it again."
            )
            alerts.raise_alert(work, None, f"fault:{game_id}", text)


def sweep(service: Service) -> None:
    """Find all due work in the database and start it, so that a lost task does no harm."""
    clock_jumps.check(service)
    with service.work() as work:
        outages.pulse(work)
        daily_due = daily.due(work)
        campaigns_due = campaigns.due(work)
        chats_due = chat.due(work)
        unsent = work.db.scalar(select(Outbound.id).where(Outbound.due_at <= work.now).limit(1))
    if unsent:
        service.dispatch(Job.SEND)
    for campaign_id in campaigns_due:
        service.dispatch(Job.CAMPAIGN, campaign_id)
    if daily_due:
        service.dispatch(Job.CHORES)
    _catch_up(service, Job.ADVANCE, _due_games, advance_game)
    _catch_up(service, Job.READ, lambda work: inbox.unread(work, work.now), read_mail)
    if chats_due:
        service.dispatch(Job.CHAT)


def post_to_chats(service: Service) -> None:
    """However slow a provider is, it takes only one of a process's threads from the mail."""
    _catch_up(service, Job.CHAT, chat.due, chat.post_news)


def _due_games(work: Work) -> list[int]:
    games = list(work.db.scalars(select(Game.id).where(Game.due_at <= work.now)))
    # Other processes have the same list; in another order, they seldom meet on one game.
    random.shuffle(games)
    return games


def _catch_up(
    service: Service,
    job: Job,
    find: Callable[[Work], Sequence[int]],
    do: Callable[[Service, int], None],
) -> None:
    """Work off a backlog in one thread a process. As tasks, it would queue before fresh replies.

    Games and mail have a thread each, so that a mail that is slow to read holds up no other game.
    """
    if not service.catching_up[job].acquire(blocking=False):
        return
    try:
        with service.glancing() as work:
            ids = find(work)
        for each in takewhile(lambda _: not service.stopping.is_set(), ids):
            do(service, each)
    finally:
        service.catching_up[job].release()
