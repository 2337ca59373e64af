"""Campaigns, their rounds and results, and people's ratings."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from engine.messages import Message
from pbem.store.models.base import Json, Row, pending
from pbem.store.models.games import Game
from pbem.store.models.people import Person
from pbem.store.shapes import Bye, Draw, Pairings, Pause, StoredMessage


class Stage(StrEnum):
    GATHERING = "gathering"
    PLAYING = "playing"
    BETWEEN_ROUNDS = "between rounds"
    BETWEEN_SEASONS = "between seasons"
    ENDED = "ended"


class Membership(StrEnum):
    INVITED = "invited"
    PLAYING = "playing"
    DECLINED = "declined"
    LEFT = "left"
    REMOVED = "removed"


class Campaign(Row):
    """A league. The sweep next looks at it at `due_at`, unless a `fault` has set it aside.

    `plan` holds the tables of the season's remaining rounds, and `draw` the next round's once a
    moderator has changed it. `apart` holds pairs of members who are not to meet.
    """

    __tablename__ = "campaign"
    __table_args__ = (pending("ix_campaign_due", "due_at", "due_at IS NOT NULL"),)

    name: Mapped[str]
    stage: Mapped[str] = mapped_column(index=True)
    season: Mapped[int] = mapped_column(default=1)
    moderator_id: Mapped[int | None] = mapped_column(ForeignKey("person.id"), index=True)
    pack_digest: Mapped[str] = mapped_column(ForeignKey("pack.digest"))
    options: Mapped[dict[str, str]] = mapped_column(Json(dict[str, str]))
    plan: Mapped[Pairings] = mapped_column(Json(Pairings), default=list)
    created_at: Mapped[datetime]
    due_at: Mapped[datetime | None]
    fault: Mapped[str | None]
    # When the next round starts by itself.
    starts_at: Mapped[datetime | None]
    # In order. One is dropped when it is over and its games have gone on.
    pauses: Mapped[list[Pause]] = mapped_column(Json(list[Pause]), default=list)
    # How long moderators who play have paused or extended this season without approval.
    delay_seconds: Mapped[int] = mapped_column(default=0)
    apart: Mapped[list[tuple[int, int]]] = mapped_column(Json(list[tuple[int, int]]), default=list)
    draw: Mapped[Draw | None] = mapped_column(Json(Draw))

    moderator: Mapped[Person | None] = relationship()
    co_moderators: Mapped[list["CoModerator"]] = relationship(
        order_by="CoModerator.id", cascade="all, delete-orphan"
    )
    adjustments: Mapped[list["Adjustment"]] = relationship(order_by="Adjustment.id")
    members: Mapped[list["Member"]] = relationship(order_by="Member.id")
    rounds: Mapped[list["Round"]] = relationship(order_by="Round.id")


class CoModerator(Row):
    """`invited_as` is the address that was typed to appoint them, if one was."""

    __tablename__ = "co_moderator"
    __table_args__ = (UniqueConstraint("campaign_id", "person_id"),)

    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaign.id"))
    person_id: Mapped[int] = mapped_column(ForeignKey("person.id"), index=True)
    invited_as: Mapped[str | None]

    person: Mapped[Person] = relationship()


class Member(Row):
    """A person in a campaign.

    `lot` is a random number: it stands for a name that is not shown, and breaks the last tie.

    `invited_as` is the address that the moderator typed, and the only one that they are shown.
    `listed_as` is the name beside it, which serves until the person has one of their own.
    """

    __tablename__ = "member"
    __table_args__ = (UniqueConstraint("campaign_id", "person_id"),)

    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaign.id"))
    person_id: Mapped[int] = mapped_column(ForeignKey("person.id"), index=True)
    state: Mapped[str]
    lot: Mapped[int]
    invited_as: Mapped[str | None]
    first_choice: Mapped[str | None]
    listed_as: Mapped[str | None]
    # For the next draw; 1 is the top. None until the member is placed.
    division: Mapped[int | None]

    person: Mapped[Person] = relationship(lazy="joined")


class Round(Row):
    __tablename__ = "round"
    __table_args__ = (UniqueConstraint("campaign_id", "season", "number"),)

    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaign.id"))
    season: Mapped[int]
    number: Mapped[int]
    final: Mapped[bool]
    # As they were, so that a later season's cannot change who won this one.
    tie_breaks: Mapped[list[str]] = mapped_column(Json(list[str]))
    ends_at: Mapped[datetime]
    closed_at: Mapped[datetime | None]
    byes: Mapped[list[Bye]] = mapped_column(Json(list[Bye]), default=list)
    # In a knockout, how many go through from each table. None in a league.
    through: Mapped[int | None]

    entries: Mapped[list["Entry"]] = relationship(order_by="Entry.id")


class Entry(Row):
    """A member's seat in one round, and once that has closed, what came of it.

    It has no `place` if the member gave the seat up, or the game was abandoned.
    """

    __tablename__ = "entry"
    __table_args__ = (UniqueConstraint("round_id", "member_id"),)

    round_id: Mapped[int] = mapped_column(ForeignKey("round.id"))
    member_id: Mapped[int] = mapped_column(ForeignKey("member.id"), index=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("game.id"), index=True)
    faction: Mapped[str]
    substitute: Mapped[bool] = mapped_column(default=False)
    place: Mapped[int | None]
    won: Mapped[bool] = mapped_column(default=False)
    score: Mapped[int] = mapped_column(default=0)
    strongholds: Mapped[int] = mapped_column(default=0)
    # Points in twelfths, so that two, three or four who tie share theirs exactly.
    twelfths: Mapped[int] = mapped_column(default=0)
    division: Mapped[int] = mapped_column(default=1)
    goes_through: Mapped[bool] = mapped_column(default=False)

    member: Mapped[Member] = relationship()
    game: Mapped[Game] = relationship()


class Adjustment(Row):
    """A bonus or penalty. `judge_id` is the moderator without a stake who gave or approved it."""

    __tablename__ = "adjustment"

    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaign.id"), index=True)
    member_id: Mapped[int] = mapped_column(ForeignKey("member.id"))
    season: Mapped[int]
    twelfths: Mapped[int]
    reason: Mapped[str]
    judge_id: Mapped[int | None] = mapped_column(ForeignKey("person.id"))


class CampaignLogRow(Row):
    """A line of the log that everyone in the campaign can read."""

    __tablename__ = "campaign_log"

    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaign.id"), index=True)
    at: Mapped[datetime]
    message: Mapped[Message] = mapped_column(Json(StoredMessage))


class CampaignMotion(Row):
    """An act of a moderator who plays, which waits for approval.

    `word` and `argument` are the act, and `occasion` what it was meant for. `voters`, `agreed`
    and `refused` hold people's ids. A row with the `number` 0 is an act that needed no approval,
    because its author had no stake: see `games.rulings`.
    """

    __tablename__ = "campaign_motion"

    campaign_id: Mapped[int] = mapped_column(ForeignKey("campaign.id"), index=True)
    number: Mapped[int]
    person_id: Mapped[int] = mapped_column(ForeignKey("person.id"))
    word: Mapped[str]
    argument: Mapped[str]
    occasion: Mapped[str]
    message: Mapped[Message] = mapped_column(Json(StoredMessage))
    voters: Mapped[list[int]] = mapped_column(Json(list[int]))
    agreed: Mapped[list[int]] = mapped_column(Json(list[int]), default=list)
    refused: Mapped[list[int]] = mapped_column(Json(list[int]), default=list)
    expires_at: Mapped[datetime]
    outcome: Mapped[str | None]

    person: Mapped[Person] = relationship()


class Rating(Row):
    """What one game did to a person's rating. A rating is the sum of these."""

    __tablename__ = "rating"
    __table_args__ = (UniqueConstraint("person_id", "game_id"),)

    person_id: Mapped[int] = mapped_column(ForeignKey("person.id"))
    game_id: Mapped[int] = mapped_column(ForeignKey("game.id"), index=True)
    mu_gain: Mapped[float]
    sigma_after: Mapped[float]
