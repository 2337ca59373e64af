"""What a game's end means beyond the game."""

from sqlalchemy import select

from pbem.campaigns import reputation
from pbem.games.match import Match
from pbem.service import Job
from pbem.store.models import Entry, Round, Status


def game_ended(match: Match) -> None:
    """It takes no campaign's lock. If the job is lost, the sweep finds the round played out."""
    if match.game.status == Status.FINISHED and match.game.winners:
        reputation.rate(match)
    campaign = select(Round.campaign_id).join(Entry).where(Entry.game_id == match.game.id)
    if campaign_id := match.work.db.scalar(campaign.limit(1)):
        match.work.later(Job.CAMPAIGN, campaign_id)
