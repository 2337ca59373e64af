"""`League`: a stored campaign with its options and pack."""

from collections import Counter
from datetime import datetime
from functools import cached_property

from sqlalchemy import select

from engine.messages import Message, Text
from engine.pack import Pack
from pbem import people
from pbem.campaigns.options import LONGEST_HOLD, CampaignOptions, read_campaign_options
from pbem.errors import Refusal
from pbem.games import leagues
from pbem.games.packs import stored_pack
from pbem.service import Job, Work
from pbem.store.models import (
    LARGEST_ID,
    Campaign,
    CampaignMotion,
    Game,
    Member,
    Membership,
    Person,
    Round,
    Stage,
)


def numbered(member: Member) -> Message:
    return Message("Player {number}", number=member.lot)


class League:
    def __init__(self, work: Work, campaign: Campaign) -> None:
        self.work = work
        self.campaign = campaign

    @classmethod
    def read(cls, work: Work, campaign_id: int) -> "League":
        found = work.db.get(Campaign, campaign_id) if 0 < campaign_id <= LARGEST_ID else None
        return cls._found(work, campaign_id, found)

    @classmethod
    def lock(cls, work: Work, campaign_id: int) -> "League":
        """Become the campaign's one writer. Whoever holds this lock must not wait for a game's."""
        query = select(Campaign).where(Campaign.id == campaign_id).with_for_update(key_share=True)
        fresh = query.execution_options(populate_existing=True)
        return cls._found(
            work, campaign_id, 0 < campaign_id <= LARGEST_ID and work.db.scalar(fresh)
        )

    @classmethod
    def _found(cls, work: Work, campaign_id: int, campaign: Campaign | bool | None) -> "League":
        if not isinstance(campaign, Campaign):
            raise Refusal("There is no campaign {number}.", number=campaign_id)
        return cls(work, campaign)

    @cached_property
    def pack(self) -> Pack:
        return stored_pack(self.work, self.campaign.pack_digest)

    @cached_property
    def options(self) -> CampaignOptions:
        return read_campaign_options(self.campaign.options)

    @property
    def players(self) -> list[Member]:
        return [each for each in self.campaign.members if each.state == Membership.PLAYING]

    def member_of(self, person: Person | None) -> Member | None:
        return next((m for m in self.campaign.members if person and m.person_id == person.id), None)

    def season(self, asked: int | None) -> int:
        latest = self.campaign.season
        if asked is not None and not 1 <= asked <= latest:
            raise Refusal(
                "There is no season {asked}; the latest is season {latest}.",
                asked=asked,
                latest=latest,
            )
        return asked or latest

    def rounds(self, season: int | None = None) -> list[Round]:
        wanted = season or self.campaign.season
        return [each for each in self.campaign.rounds if each.season == wanted]

    @property
    def open_round(self) -> Round | None:
        return next((each for each in self.campaign.rounds if not each.closed_at), None)

    @property
    def running_games(self) -> list[Game]:
        entries = self.open_round.entries if self.open_round else []
        return list(dict.fromkeys(each.game for each in entries if not each.game.ended_at))

    @property
    def in_season(self) -> bool:
        return self.campaign.stage in (Stage.PLAYING, Stage.BETWEEN_ROUNDS)

    @property
    def motions(self) -> list[CampaignMotion]:
        """Those that wait for approval, the oldest first."""
        waiting = (CampaignMotion.campaign_id == self.campaign.id, CampaignMotion.outcome.is_(None))
        query = select(CampaignMotion).where(*waiting).order_by(CampaignMotion.id)
        return list(self.work.db.scalars(query))

    @property
    def is_paused(self) -> bool:
        return leagues.is_paused(self.campaign, self.work.now)

    def after_pauses(self, moment: datetime, since: datetime) -> datetime | None:
        """Where `moment` falls if the clock, running from `since`, stops for every pause.

        None if a pause before it has no end yet.
        """
        for start, end, _, made_up in self.campaign.pauses:
            if start < moment and not made_up:
                if end is None:
                    return None
                moment += max(end, since) - max(start, since)
        return moment

    @property
    def round_ends_at(self) -> datetime | None:
        if (current := self.open_round) is None:
            return None
        return self.after_pauses(current.ends_at, current.entries[0].game.created_at)

    @property
    def next_round_starts_at(self) -> datetime | None:
        starts_at, rounds = self.campaign.starts_at, self.campaign.rounds
        return starts_at and self.after_pauses(starts_at, rounds[-1].closed_at or starts_at)

    def plan_next_round(self) -> None:
        """Set when the season's next round starts by itself, if it does and has no time yet."""
        if self.campaign.stage != Stage.BETWEEN_ROUNDS or self.campaign.starts_at:
            return
        if self.options.next_round == "automatic":
            self.campaign.starts_at = self.work.now + self.options.interval
        elif self.moderators and all(map(self.has_stake, self.moderators)):
            self.campaign.starts_at = self.work.now + LONGEST_HOLD

    @property
    def awaits_moderator(self) -> bool:
        """Whether the next round is a moderator's to start, whenever they like."""
        return self.options.next_round == "moderator" or not self.campaign.starts_at

    @property
    def moderators(self) -> list[Person]:
        return leagues.moderators_of(self.campaign)

    def is_moderator(self, person: Person | None) -> bool:
        if person is None:
            return False
        return person in self.moderators or people.is_operator(self.work, person)

    def has_stake(self, person: Person | None) -> bool:
        return leagues.has_stake(self.campaign, person)

    def has_played(self, member: Member) -> bool:
        """Whether the member has had a seat or a bye this season."""
        return member.id in leagues.drawn_this_season(self.campaign)

    def title_of(self, person: Person | None) -> Text:
        """What the league calls a moderator, at the start of a sentence. None is the operator."""
        if person is None or person not in self.moderators:
            return Message("The operator")
        if person.name and not self.options.terms.anonymous:
            return person.name
        is_main = person is self.campaign.moderator
        return Message("The moderator") if is_main else Message("A co-moderator")

    def is_shown_to(self, person: Person) -> bool:
        member = self.member_of(person)
        belongs = member is not None and member.state != Membership.REMOVED
        return belongs or self.options.sign_up == "open" or self.is_moderator(person)

    def check_not_ended(self) -> None:
        if self.campaign.stage == Stage.ENDED:
            raise Refusal(
                "{name} has ended. Join another campaign, or start one.", name=self.campaign.name
            )

    def check_not_paused(self) -> None:
        if self.is_paused:
            raise Refusal("{name} is paused; resume it first.", name=self.campaign.name)

    def name_of(self, member: Member) -> str:
        """Empty if there is none to show. Inviting a stranger must not reveal their own name."""
        if self.options.terms.anonymous:
            return ""
        agreed = member.state not in (Membership.INVITED, Membership.DECLINED)
        return (member.person.name if agreed else "") or member.listed_as or ""

    def names(self) -> dict[int, Text]:
        """The name shown for each member, by id. None is an address, and no two are alike."""
        own = {member: self.name_of(member) for member in self.campaign.members}
        taken = Counter(own.values())
        names: dict[int, Text] = {}
        for member, name in own.items():
            if name:
                names[member.id] = name if taken[name] == 1 else f"{name} {member.lot}"
            else:
                names[member.id] = numbered(member)
        return names

    def wake(self) -> None:
        """Have the campaign looked at as soon as this transaction commits."""
        self.campaign.due_at = self.work.now
        self.work.later(Job.CAMPAIGN, self.campaign.id)
