"""Export and erase what campaigns hold about a person."""

import re
from typing import Any

from markupsafe import escape
from sqlalchemy import CompoundSelect, delete, select, union

from engine.messages import Message
from pbem.addresses import read_mailbox
from pbem.campaigns import notify
from pbem.campaigns.league import League
from pbem.games import ratings
from pbem.service import Work
from pbem.store.models import (
    Adjustment,
    Campaign,
    CampaignLogRow,
    CampaignMotion,
    CoModerator,
    Entry,
    Member,
    Membership,
    Outbound,
    Person,
    Rating,
    Token,
)


def _memberships(work: Work, person: Person) -> list[Member]:
    theirs = select(Member).where(Member.person_id == person.id)
    return list(work.db.scalars(theirs.order_by(Member.campaign_id)))


def _helped(work: Work, person: Person) -> list[CoModerator]:
    return list(work.db.scalars(select(CoModerator).where(CoModerator.person_id == person.id)))


def data_of(work: Work, person: Person) -> dict[str, Any]:
    known = ratings.of(work, person)
    return {
        "rating": known.rating,
        "reliability": known.reliability,
        "campaigns": [
            {
                "name": work.db.get_one(Campaign, member.campaign_id).name,
                "state": member.state,
                "invited_as": member.invited_as,
                "listed_as": member.listed_as,
                "first_choice": member.first_choice,
                "division": member.division,
                "results": [
                    {"game": each.game_id, "place": each.place, "points": each.twelfths / 12}
                    for each in work.db.scalars(select(Entry).where(Entry.member_id == member.id))
                ],
                "adjustments": [
                    {"season": each.season, "points": each.twelfths / 12, "reason": each.reason}
                    for each in work.db.scalars(select(Adjustment).filter_by(member_id=member.id))
                ],
            }
            for member in _memberships(work, person)
        ],
        "co_moderator_of": [
            {"name": work.db.get_one(Campaign, each.campaign_id).name, "as": each.invited_as}
            for each in _helped(work, person)
        ],
    }


def erase(work: Work, person: Person) -> None:
    """Results stay, under a number, so that the others' standings do not change."""
    for number in _campaigns_that_know(work, person):
        league = League.lock(work, number)
        campaign, member = league.campaign, league.member_of(person)
        posts = [each for each in campaign.co_moderators if each.person is person]
        names = [person.name, *(person.former_names or ()), *(a.email for a in person.addresses)]
        names += [read_mailbox(each.invited_as).name for each in posts if each.invited_as]
        if member:
            names += [member.invited_as or "", member.listed_as or ""]
            member.state, member.first_choice = Membership.REMOVED, None
            member.invited_as = member.listed_as = None
        _erase_mentions(league, names, f"Player {member.lot}" if member else "(erased)")
        _erase_letters(league, person)
        campaign.co_moderators = [each for each in campaign.co_moderators if each not in posts]
        if campaign.moderator is person:
            _pass_on(league)
    work.db.execute(delete(Rating).where(Rating.person_id == person.id))


def _campaigns_that_know(work: Work, person: Person) -> list[int]:
    """A former moderator is known by the token of the mail that they were sent."""
    known: CompoundSelect[Any] = union(
        select(Member.campaign_id).where(Member.person_id == person.id),
        select(CoModerator.campaign_id).where(CoModerator.person_id == person.id),
        select(Campaign.id).where(Campaign.moderator_id == person.id),
        select(Token.campaign_id).where(Token.person_id == person.id),
    )
    query = select(Campaign.id).where(Campaign.id.in_(known)).order_by(Campaign.id)
    return list(work.db.scalars(query))


def _pass_on(league: League) -> None:
    """The first co-moderator, if there is one, becomes the moderator."""
    campaign = league.campaign
    campaign.moderator = campaign.co_moderators.pop(0).person if campaign.co_moderators else None
    if campaign.moderator:
        notify.welcome_moderator(league, campaign.moderator)
    league.wake()


def _erase_letters(league: League, person: Person) -> None:
    written = Outbound.context["letter_by"].as_integer() == person.id
    for mail in league.work.db.scalars(
        select(Outbound).where(Outbound.kind == "campaign_letter", written)
    ):
        mail.context, mail.sent_text = {}, None
        if mail.due_at:
            mail.due_at, mail.outcome = None, "dropped"


def _erase_mentions(league: League, names: list[str], instead: str) -> None:
    known_as = sorted(filter(None, names), key=len, reverse=True)
    if not known_as:
        return
    spellings = (re.escape(form) for each in known_as for form in (each, str(escape(each))))
    # A mail's lines may be broken within a name.
    either = "|".join(spellings).replace("\\ ", r"\s+")
    mention = re.compile(rf"(?<!\w)(?:{either})(?!\w)")

    def erased(value: Any) -> Any:
        if isinstance(value, Message):
            return Message(value.template, value.plural, **erased(value.values))
        if isinstance(value, dict):
            return {name: erased(each) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return [erased(each) for each in value]
        return mention.sub(instead, value) if isinstance(value, str) else value

    db, number = league.work.db, league.campaign.id
    for mail in db.scalars(
        select(Outbound).where(Outbound.context["campaign"].as_integer() == number)
    ):
        mail.sent_text = erased(mail.sent_text)
        mail.context = erased(mail.context)
    for row in db.scalars(select(CampaignLogRow).filter_by(campaign_id=number)):
        row.message = erased(row.message)
    for motion in db.scalars(select(CampaignMotion).filter_by(campaign_id=number)):
        motion.message, motion.argument = erased(motion.message), erased(motion.argument)
    for adjustment in league.campaign.adjustments:
        adjustment.reason = erased(adjustment.reason)
