"""What a campaign's moderator has decided alone, for want of a stake. It counts if they join."""

import json
from typing import NamedTuple

from sqlalchemy import select

from engine.messages import Message
from pbem.mailqueue import alerts
from pbem.service import Work
from pbem.store.models import Campaign, CampaignMotion, Person, Stage

_OUTCOME = "unasked"


class Scope(NamedTuple):
    """The season that a ruling bears on, and how many rounds had been `drawn` when it was made.

    `thing` names what it put in place, if that can be taken away again. One that is not
    `contested` only uses up `delay` seconds of what a moderator who plays is allowed.
    """

    season: int
    drawn: int
    thing: str
    contested: bool
    delay: int


class Ruling(NamedTuple):
    row: CampaignMotion
    scope: Scope


def season_at_stake(campaign: Campaign) -> int:
    return campaign.season + (campaign.stage == Stage.BETWEEN_SEASONS)


def scope_now(campaign: Campaign) -> Scope:
    return Scope(season_at_stake(campaign), len(campaign.rounds), "", contested=True, delay=0)


def author(work: Work, person: Person | None) -> Person | None:
    """None is the operator at the command line, who may have no account yet and join later."""
    return person or alerts.operator(work)


def note(
    work: Work, campaign: Campaign, person: Person, word: str, what: Message, scope: Scope
) -> None:
    work.db.add(
        CampaignMotion(
            campaign_id=campaign.id,
            number=0,
            person=person,
            word=word,
            argument="",
            occasion=json.dumps(scope),
            message=what,
            voters=[],
            expires_at=work.now,
            outcome=_OUTCOME,
        )
    )


def of(work: Work, campaign: Campaign) -> list[Ruling]:
    """Everyone's, the oldest first."""
    query = select(CampaignMotion).filter_by(campaign_id=campaign.id, outcome=_OUTCOME)
    rows = work.db.scalars(query.order_by(CampaignMotion.id))
    return [Ruling(row, Scope(*json.loads(row.occasion))) for row in rows]
