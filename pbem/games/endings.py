"""The one place where a game ends."""

from sqlalchemy import update

from engine.record import Entry
from pbem.campaigns import hooks
from pbem.games import alerts, history
from pbem.games.match import Match
from pbem.mail.outgoing import outbox
from pbem.store.models import Status, Wait


def finish(match: Match, status: Status = Status.FINISHED) -> None:
    """With the engine's winners, or if `CANCELLED`, with none. Everyone is sent the seed."""
    work, game = match.work, match.game
    if wait := match.wait:
        wait.closed_at = wait.closed_at or work.now
    game.snapshot, game.winners = match.engine.snapshot(), list(match.engine.winners)
    game.status, game.ended_at = status, work.now
    game.open_wait_id = game.due_at = game.paused_at = None
    work.db.execute(update(Wait).where(Wait.game_id == game.id).values(snapshot=None))
    for tenure in match.players:
        alerts.clear(work, f"minded:{tenure.id}")
        outbox.brief(match, tenure, "news")
    hooks.game_ended(match)


def conclude(match: Match, reason: str) -> None:
    """Score a running game as it stands."""
    entry = Entry(wait=match.engine.wait, kind="end", text="", reason=reason)
    history.announce(match, f"The game was ended early, and scored as it stood: {reason}")
    history.record(match, [entry], match.engine.conclude().events)
    finish(match)


def stop_early(match: Match, actor: str, reason: str, scored: bool) -> str:
    """A moderator's act. Returns its line in the log."""
    if scored:
        notice = history.log_act(match, actor, "ended the game")
        conclude(match, reason)
    else:
        notice = history.log_act(match, actor, f"abandoned the game: {reason}")
        finish(match, Status.CANCELLED)
    return notice
