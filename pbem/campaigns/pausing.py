"""Carry a campaign's pauses over to its games' clocks, its round's end and its next round."""

from engine.messages import Message
from pbem.campaigns import reports
from pbem.campaigns.league import League
from pbem.games import history, notify
from pbem.games.match import Match
from pbem.service import Job
from pbem.store.models import Game
from pbem.store.shapes import Pause
from pbem.timing import deadlines, pauses


def current(league: League) -> Pause | None:
    return next((each for each in league.campaign.pauses if each.is_on(league.work.now)), None)


def _to_stop_for(league: League) -> Pause | None:
    """Also one that is over, if the job has missed it altogether."""
    begun = (each for each in league.campaign.pauses if each.start <= league.work.now)
    return next((each for each in begun if not each.stopped), current(league))


def is_behind(league: League, game: Game) -> bool:
    """Whether a game has yet to stop, or to go on. A moderator's own pause of it stays."""
    if _to_stop_for(league):
        return not game.paused_at
    ends = [each.end for each in league.campaign.pauses if each.end and each.end <= league.work.now]
    stopped = None if game.paused_by_moderator else game.paused_at
    return bool(stopped and ends and stopped <= max(ends))


def follow(league: League, match: Match) -> None:
    game = match.game
    if not is_behind(league, game):
        return
    if pause := _to_stop_for(league):
        # From the pause's start, so that a late job costs nobody time.
        game.paused_at = pause.start
        when = reports.pause_text(pause, league.work.now, match.terms.time_zone)
        notice = Message(
            "The whole campaign is paused {when}, and this game's clock with it. "
            "You can still send orders.",
            when=when,
        )
        history.announce(match, notice)
        if league.is_paused:
            notify.tell_all(match, notice)
        if match.wait:
            deadlines.reconsider(match)
    elif match.wait:
        pauses.resume(match, by_moderator=True)
    else:
        game.paused_at = None


def make_up_time(league: League) -> None:
    """Move the round's end, or the next one's start, out by each pause that is over."""
    campaign, now = league.campaign, league.work.now
    planned = campaign.pauses
    if not (over := [each for each in planned if each.is_over(now) and not each.made_up]):
        return
    # One that passed within an open-ended pause is made up with that.
    campaign.pauses = [each for each in over if not any(_holds(other, each) for other in planned)]
    if (playing := league.open_round) and (ends_at := league.round_ends_at):
        playing.ends_at = ends_at
    campaign.starts_at = league.next_round_starts_at
    campaign.pauses = [each._replace(made_up=each.is_over(now)) for each in planned]


def _holds(outer: Pause, inner: Pause) -> bool:
    return outer.end is None and outer.start <= inner.start


def note_progress(league: League) -> None:
    """Once no game is behind, mark new pauses as stopped, or else drop those that are over."""
    campaign, now = league.campaign, league.work.now
    if any(each.start <= now and not each.stopped for each in campaign.pauses):
        campaign.pauses = [each._replace(stopped=each.start <= now) for each in campaign.pauses]
        if not league.is_paused:
            league.work.later(Job.CAMPAIGN, campaign.id)
    else:
        campaign.pauses = [each for each in campaign.pauses if not each.is_over(now)]
