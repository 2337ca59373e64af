"""Create and list campaigns, and check their options."""

from collections.abc import Mapping
from datetime import timedelta

from sqlalchemy import select

from engine import Options
from engine.messages import Message
from engine.pack import Pack
from engine.setting import Setting
from pbem import people
from pbem.addresses import plain
from pbem.campaigns import notify, pairing, reports
from pbem.campaigns.league import League
from pbem.campaigns.options import amended, read_campaign_options
from pbem.errors import Refusal
from pbem.games.packs import store_pack
from pbem.rate_limits import Limit
from pbem.service import Work
from pbem.store.models import (
    Campaign,
    CampaignMotion,
    CoModerator,
    Member,
    Membership,
    Person,
    Stage,
)

# It leaves room in a game's name for the season, round and table.
LONGEST_NAME = 45
MOST_SHOWN = 50
_CAMPAIGNS = Limit(Message("new campaigns"), 3, timedelta(days=1), key="new_campaigns")


def found(
    work: Work, name: str, moderator: Person | None, options: Mapping[str, str], pack: Pack
) -> League:
    name = plain(name, LONGEST_NAME + 1)
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refusal("A campaign needs a name of 1 to {most} characters.", most=LONGEST_NAME)
    campaign = Campaign(
        name=name,
        stage=Stage.GATHERING,
        options=checked(amended({}, options), pack),
        moderator=moderator,
        pack_digest=store_pack(work, pack),
        created_at=work.now,
    )
    work.db.add(campaign)
    work.db.flush()
    return League(work, campaign)


def host(work: Work, name: str, person: Person, options: Mapping[str, str], pack: Pack) -> League:
    """Create a campaign within a player's rate limit, and mail them the moderator's help."""
    with work.db.begin_nested():
        if not people.is_operator(work, person):
            _CAMPAIGNS.spend(work, person.id)
        league = found(work, name, person, options, pack)
    notify.welcome_moderator(league, person, *filter(None, [reports.length_warning(league)]))
    return league


def checked(options: dict[str, str], pack: Pack) -> dict[str, str]:
    """The options as they are, or a `Refusal` if they cannot make a game with this pack."""
    chosen, factions = read_campaign_options(options), list(pack.factions)
    table = tuple(factions[: pairing.table_size(factions)])
    try:
        Setting.of(pack, Options(table, chosen.pace, chosen.market_hand))
    except ValueError as error:
        raise Refusal("The games cannot be set up: {fault}.", fault=error.args[0]) from None
    return options


def shown_to(work: Work, person: Person) -> list[League]:
    """A person's own campaigns, and then the open ones; the newest first."""
    belongs = (Member.person_id == person.id, Member.state != Membership.REMOVED)
    joined = Campaign.id.in_(select(Member.campaign_id).where(*belongs))
    helped = select(CoModerator.campaign_id).where(CoModerator.person_id == person.id)
    own = joined | (Campaign.moderator_id == person.id) | Campaign.id.in_(helped)
    is_open = (Campaign.options["sign_up"].as_string() == "open") & (Campaign.stage != Stage.ENDED)
    newest = select(Campaign).order_by(Campaign.id.desc()).limit(MOST_SHOWN)
    campaigns = [*work.db.scalars(newest.where(own)), *work.db.scalars(newest.where(is_open))]
    return [League(work, campaign) for campaign in dict.fromkeys(campaigns)]


def with_proposals(work: Work, person: Person) -> list[League]:
    """The person's campaigns that have an open proposal."""
    waiting = select(CampaignMotion.campaign_id).where(CampaignMotion.outcome.is_(None))
    # The operator has a say in all, but is asked only where they belong.
    joined = select(Member.campaign_id).where(Member.person_id == person.id)
    helped = select(CoModerator.campaign_id).where(CoModerator.person_id == person.id)
    own = Campaign.id.in_(joined) | Campaign.id.in_(helped) | (Campaign.moderator_id == person.id)
    query = select(Campaign).where(Campaign.id.in_(waiting), own).order_by(Campaign.id)
    leagues = (League(work, each) for each in work.db.scalars(query.limit(MOST_SHOWN)))
    return [each for each in leagues if each.is_shown_to(person)]


def invited_to(work: Work, person: Person) -> list[Campaign]:
    """The campaigns whose invitation a person can still answer; the newest first."""
    invited = (Member.person_id == person.id, Member.state == Membership.INVITED)
    query = select(Campaign).join(Member).where(*invited, Campaign.stage != Stage.ENDED)
    return list(work.db.scalars(query.order_by(Campaign.id.desc()).limit(MOST_SHOWN)))
