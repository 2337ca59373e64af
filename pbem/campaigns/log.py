"""A campaign's log, which everyone in it can read."""

from sqlalchemy import select

from engine.messages import Message
from pbem.campaigns.league import League
from pbem.store.models import CampaignLogRow


def write(league: League, message: Message) -> Message:
    row = CampaignLogRow(campaign_id=league.campaign.id, at=league.work.now, message=message)
    league.work.db.add(row)
    return message


def rows(league: League, most: int | None = None) -> list[CampaignLogRow]:
    """The newest first."""
    query = select(CampaignLogRow).filter_by(campaign_id=league.campaign.id)
    return list(league.work.db.scalars(query.order_by(CampaignLogRow.id.desc()).limit(most)))
