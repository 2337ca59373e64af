"""The background job that closes, starts and pauses rounds. It is safe to run twice, anywhere."""

import logging
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.exc import InterfaceError, OperationalError

from engine.messages import Message, sentences
from pbem.campaigns import acts, notify, pausing, results, seating
from pbem.campaigns.league import League
from pbem.errors import Refusal
from pbem.games.match import Match
from pbem.mailqueue import alerts
from pbem.play import endings
from pbem.service import Service, Work
from pbem.store.models import Campaign, Entry, Game, Round, Status

log = logging.getLogger(__name__)


def due(work: Work) -> Sequence[int]:
    """The ids of campaigns whose due time has come, or whose round's last game has ended."""
    running = select(Entry.id).join(Game).where(Entry.round_id == Round.id, Game.ended_at.is_(None))
    played_out = select(Round.campaign_id).where(Round.closed_at.is_(None), ~running.exists())
    sound = select(Campaign.id).where(Campaign.fault.is_(None))
    ready = sound.where(Campaign.due_at <= work.now).union(sound.where(Campaign.id.in_(played_out)))
    return work.db.scalars(ready).all()


def advance_campaign(service: Service, campaign_id: int) -> None:
    """A campaign that raises is set aside for the operator, so that it holds up no other."""
    try:
        # Each game in a transaction of its own: the campaign's lock never waits for a game's.
        with service.reading() as work:
            behind = [game.id for game in _games_behind(League.read(work, campaign_id))]
        for game_id in behind:
            with service.work() as work:
                match = Match.lock(work, game_id)
                _bring_into_step(League.read(work, campaign_id), match)
        with service.work() as work:
            _advance(League.lock(work, campaign_id))
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        log.exception("campaign %d is set aside", campaign_id)
        with service.work() as work:
            campaign = League.lock(work, campaign_id).campaign
            campaign.fault = type(error).__name__
            text = Message(
                "Campaign {number} raised {error}, and is set aside with nothing lost. "
                "The log has the trace; `pbem campaign retry {number}` tries it again.",
                number=campaign_id,
                error=campaign.fault,
            )
            alerts.raise_alert(work, None, f"campaign fault:{campaign_id}", text)


def retry(league: League) -> str:
    if not league.campaign.fault:
        raise Refusal(
            "{name} is not set aside, so there is nothing to retry.", name=league.campaign.name
        )
    league.campaign.fault = None
    alerts.clear(league.work, f"campaign fault:{league.campaign.id}")
    league.wake()
    return f"{league.campaign.name} is being tried again."


def _is_overdue(league: League) -> bool:
    return (ends_at := league.round_ends_at) is not None and ends_at <= league.work.now


def _games_behind(league: League) -> list[Game]:
    """The running games that have yet to follow the round's end, a pause or a handover."""
    campaign, overdue = league.campaign, _is_overdue(league)
    return [
        game
        for game in ([] if campaign.fault else league.running_games)
        if overdue
        or pausing.is_behind(league, game)
        or game.campaign_moderator_id != campaign.moderator_id
    ]


def _bring_into_step(league: League, match: Match) -> None:
    match.game.campaign_moderator_id = league.campaign.moderator_id
    if match.game not in league.running_games:
        return
    if _is_overdue(league):
        _end_overdue_game(match)
    else:
        pausing.follow(league, match)


def _end_overdue_game(match: Match) -> None:
    game = match.game
    if game.status == Status.RUNNING:
        endings.conclude(match, Message("the campaign's round is over."))
    elif game.status == Status.INVITING:
        game.status, game.ended_at, game.due_at = Status.CANCELLED, match.work.now, None


def _advance(league: League) -> None:
    campaign, current = league.campaign, league.open_round
    if campaign.fault:
        return
    pausing.make_up_time(league)
    if current and not league.running_games:
        results.close_round(league, current)
    if league.options.next_round == "moderator":
        league.plan_next_round()  # the last moderator without a stake may have gone
    starts_at = league.next_round_starts_at
    is_time = starts_at and starts_at <= league.work.now and not league.is_paused
    if is_time and not results.end_by_walkover(league):
        try:
            with league.work.db.begin_nested():
                seating.start_round(league)
        except Refusal as refusal:
            campaign.starts_at = None
            notify.tell_moderators(
                league,
                Message("The next round could not start"),
                sentences(refusal.detail, Message('Then reply "campaign next".')),
            )
    acts.drop_lapsed(league)
    _schedule(league)


def _schedule(league: League) -> None:
    campaign, now = league.campaign, league.work.now
    if _games_behind(league):  # an act has come in since the games were looked at
        campaign.due_at = now
        return
    pausing.note_progress(league)
    moments = [league.round_ends_at, *(motion.expires_at for motion in league.motions)]
    moments += [None if league.is_paused else league.next_round_starts_at]
    moments += [each.start if each.start > now else each.end for each in campaign.pauses]
    campaign.due_at = min(filter(None, moments), default=None)
