"""End a game. Every ending goes through `finish`."""

from sqlalchemy import select, update

from engine import record
from engine.messages import Message, Text
from pbem.games import history, invitations, motions, notify, ratings
from pbem.games.match import Match
from pbem.mailqueue import alerts
from pbem.service import Job
from pbem.store.models import Entry, Round, Status, Wait


def finish(match: Match, status: Status = Status.FINISHED) -> None:
    """End the game with the engine's winners, or none if `CANCELLED`, and mail out the seed."""
    work, game = match.work, match.game
    motions.lapse(match, Message("The game is over."))
    if wait := match.wait:
        wait.closed_at = wait.closed_at or work.now
    game.snapshot, game.winners = match.engine.snapshot(), list(match.engine.winners)
    game.status, game.ended_at = status, work.now
    game.open_wait_id = game.due_at = game.paused_at = None
    work.db.execute(update(Wait).where(Wait.game_id == game.id).values(snapshot=None))
    for seat in game.seats:
        invitations.withdraw(match, seat)
    for tenure in match.players:
        alerts.clear(work, f"minded:{tenure.id}")
        notify.brief(match, tenure, "news")
    _rate_and_tell_campaign(match)


def conclude(match: Match, reason: Text) -> None:
    """Score a running game as it stands. The record keeps the reason in English."""
    entry = record.Entry(wait=match.engine.wait, kind="end", text="", reason=str(reason))
    history.announce(
        match, Message("The game was ended early, and scored as it stood: {reason}", reason=reason)
    )
    history.record(match, [entry], match.engine.conclude().events)
    finish(match)


def end_by_agreement(match: Match, winner: str | None) -> None:
    """End a running game as conceded to `winner`, or with None, as a draw."""
    entry = record.Entry(
        wait=match.engine.wait, kind="concession" if winner else "draw", text=winner or ""
    )
    history.record(match, [entry], match.engine.end_by_agreement(winner).events)
    finish(match)


def stop_early(match: Match, actor: Text, reason: str, scored: bool) -> Text:
    """End or abandon a game for a moderator. Returns the line for the log."""
    if scored:
        notice = history.log_act(match, actor, Message("{actor} ended the game.", actor=actor))
        conclude(match, reason)
    else:
        notice = Message(
            "{actor} abandoned the game: {reason}", actor=actor, reason=history.with_stop(reason)
        )
        history.log_act(match, actor, notice)
        finish(match, Status.CANCELLED)
    return notice


def _rate_and_tell_campaign(match: Match) -> None:
    """Takes no campaign lock. If the job is lost, the sweep finds that the round is over."""
    if match.game.status == Status.FINISHED:
        ratings.rate(match)
    campaign = select(Round.campaign_id).join(Entry).where(Entry.game_id == match.game.id)
    if campaign_id := match.work.db.scalar(campaign.limit(1)):
        match.work.later(Job.CAMPAIGN, campaign_id)
