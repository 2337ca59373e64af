"""Games, who sits where, what is awaited, and the log."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from engine import record
from engine.events import Event
from engine.messages import Message
from engine.state import Options
from pbem.store.models.base import Json, Row, Snapshot, Wording, pending
from pbem.store.models.people import Person
from pbem.store.shapes import (
    MotionTerms,
    Rank,
    StoredMessage,
    Terms,
)

# The `fault` of a game that goes on at another host.
MOVED = "moved"


class Status(StrEnum):
    INVITING = "inviting"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class StoredPack(Row):
    """A pack of components, stored so that a game keeps the one that it began with."""

    __tablename__ = "pack"

    digest: Mapped[str] = mapped_column(unique=True)
    source: Mapped[str]


class Game(Row):
    """A game. The sweep next looks at it at `due_at`, unless a `fault` has set it aside."""

    __tablename__ = "game"
    __table_args__ = (
        pending("ix_game_due", "due_at", "due_at IS NOT NULL"),
        pending("ix_game_set_aside", "fault", "fault IS NOT NULL"),
    )

    name: Mapped[str]
    status: Mapped[str] = mapped_column(index=True)
    pack_digest: Mapped[str] = mapped_column(ForeignKey("pack.digest"))
    options: Mapped[Options] = mapped_column(Json(Options))
    terms: Mapped[Terms] = mapped_column(Json(Terms))
    seed: Mapped[str]
    rules_version: Mapped[int]
    snapshot: Mapped[Snapshot | None]
    winners: Mapped[list[str]] = mapped_column(Json(list[str]), default=list)
    moderator_id: Mapped[int | None] = mapped_column(ForeignKey("person.id"), index=True)
    campaign_moderator_id: Mapped[int | None] = mapped_column(ForeignKey("person.id"), index=True)
    # Names the game in mail headers, where its number could be another host's game too.
    thread: Mapped[str]
    open_wait_id: Mapped[int | None]
    created_at: Mapped[datetime]
    expires_at: Mapped[datetime]
    ended_at: Mapped[datetime | None]
    due_at: Mapped[datetime | None]
    fault: Mapped[str | None]
    paused_at: Mapped[datetime | None]
    # Any player can end a pause that the players agreed, but not a moderator's.
    paused_by_moderator: Mapped[bool] = mapped_column(default=False)

    moderator: Mapped[Person | None] = relationship(foreign_keys=moderator_id)
    campaign_moderator: Mapped[Person | None] = relationship(foreign_keys=campaign_moderator_id)
    seats: Mapped[list["Seat"]] = relationship(back_populates="game", order_by="Seat.id")


class Seat(Row):
    __tablename__ = "seat"
    __table_args__ = (UniqueConstraint("game_id", "faction"),)

    game_id: Mapped[int] = mapped_column(ForeignKey("game.id"))
    faction: Mapped[str]

    game: Mapped[Game] = relationship(back_populates="seats")
    tenures: Mapped[list["Tenure"]] = relationship(
        back_populates="seat", order_by="Tenure.id", lazy="joined"
    )

    @property
    def tenure(self) -> "Tenure | None":
        return next((tenure for tenure in self.tenures if not tenure.ended_at), None)


class Tenure(Row):
    """One person's, or one bot's, time in a seat. `told` is the last log row mailed to them."""

    __tablename__ = "tenure"

    seat_id: Mapped[int] = mapped_column(ForeignKey("seat.id"), index=True)
    person_id: Mapped[int | None] = mapped_column(ForeignKey("person.id"), index=True)
    bot: Mapped[str | None]
    started_at: Mapped[datetime]
    ended_at: Mapped[datetime | None]
    told: Mapped[int] = mapped_column(default=0)
    substitute: Mapped[bool] = mapped_column(default=False)
    deadlines_met: Mapped[int] = mapped_column(default=0)
    deadlines_missed: Mapped[int] = mapped_column(default=0)
    misses_in_a_row: Mapped[int] = mapped_column(default=0)
    # While set, a bot plays for the person, who is not waited for.
    minded_at: Mapped[datetime | None]
    away_from: Mapped[datetime | None]
    away_until: Mapped[datetime | None]
    vacation_seconds: Mapped[int] = mapped_column(default=0)
    bank_seconds: Mapped[int] = mapped_column(default=0)
    intents_given: Mapped[int] = mapped_column(default=0)
    muted: Mapped[list[str]] = mapped_column(Json(list[str]), default=list)
    # For a bot that stands in: until then, whoever has the seat's link can take over.
    link_until: Mapped[datetime | None]

    seat: Mapped[Seat] = relationship(back_populates="tenures")
    person: Mapped[Person | None] = relationship()


class Invitation(Row):
    """An offer of a seat. `answer` is accepted, declined, expired or withdrawn.

    `invited_as` is the address that the host typed, and the only one that they are shown.
    """

    __tablename__ = "invitation"

    seat_id: Mapped[int] = mapped_column(ForeignKey("seat.id"), index=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("person.id"), index=True)
    expires_at: Mapped[datetime]
    answer: Mapped[str | None]
    invited_as: Mapped[str | None]

    seat: Mapped[Seat] = relationship()
    person: Mapped[Person] = relationship()


class Wait(Row):
    """A point where the game waits for orders, with one deadline for all who are asked."""

    __tablename__ = "wait"

    game_id: Mapped[int] = mapped_column(ForeignKey("game.id"), index=True)
    number: Mapped[int]
    opened_at: Mapped[datetime]
    deadline_at: Mapped[datetime | None]
    # Its clock has run since then, less pauses and outages; the cap on stretching counts from it.
    started_at: Mapped[datetime | None]
    # Its clock has stood still since then, because our mail is held up.
    held_at: Mapped[datetime | None]
    reminders: Mapped[int] = mapped_column(default=0)
    outages_counted: Mapped[int] = mapped_column(default=0)
    forced: Mapped[bool] = mapped_column(default=False)
    # The game as it stood, to roll back to; None once that can no longer be.
    snapshot: Mapped[Snapshot | None] = mapped_column(deferred=True)
    closed_at: Mapped[datetime | None]
    # The last log row before it, from which a latecomer is told what happened.
    after_log: Mapped[int]

    requests: Mapped[list["Request"]] = relationship(
        back_populates="wait", order_by="Request.id", lazy="joined"
    )


class Request(Row):
    """What one seat is asked in one wait, and its sealed orders.

    `orders` holds each slot's text, and `written` when that text was written and arrived.
    """

    __tablename__ = "request"
    __table_args__ = (UniqueConstraint("wait_id", "seat_id"),)

    wait_id: Mapped[int] = mapped_column(ForeignKey("wait.id"))
    seat_id: Mapped[int] = mapped_column(ForeignKey("seat.id"), index=True)
    orders: Mapped[dict[str, str]] = mapped_column(Json(dict[str, str]), default=dict)
    written: Mapped[dict[str, Rank]] = mapped_column(Json(dict[str, Rank]), default=dict)
    prompted_at: Mapped[datetime | None]
    answered_at: Mapped[datetime | None]
    # "wait" holds the wait open until its deadline; "go" waives the settling time.
    hold: Mapped[str | None]
    missed: Mapped[bool] = mapped_column(default=False)
    # An interpreted order keeps the wait open until then; until its receipt leaves, the deadline.
    correct_by: Mapped[datetime | None]
    ahead: Mapped[bool] = mapped_column(default=False)
    # The subject of its prompt, which the rest of that thread repeats.
    subject: Mapped[str | None]

    wait: Mapped[Wait] = relationship(back_populates="requests")
    seat: Mapped[Seat] = relationship()


class LogRow(Row):
    """Append-only: a step of the engine with its entries and events, or a `notice`.

    A notice is public, unless it is `for_tenure_id`. One with an `actor` is a moderator's act.
    """

    __tablename__ = "log"
    __table_args__ = (Index(None, "game_id", "id"),)

    game_id: Mapped[int] = mapped_column(ForeignKey("game.id"))
    at: Mapped[datetime]
    entries: Mapped[list[record.Entry] | None] = mapped_column(Json(list[record.Entry]))
    events: Mapped[list[Event] | None] = mapped_column(Json(list[Event]))
    notice: Mapped[str | None]
    message: Mapped[Message | None] = mapped_column(Json(StoredMessage))
    actor: Mapped[str | None]
    for_tenure_id: Mapped[int | None] = mapped_column(ForeignKey("tenure.id"))

    wording = Wording("notice")


class StoredIntent(Row):
    """An order ahead, or with no `round`, a standing order. `number` is what cancels it."""

    __tablename__ = "intent"

    tenure_id: Mapped[int] = mapped_column(ForeignKey("tenure.id"), index=True)
    number: Mapped[int]
    slot: Mapped[str]
    round: Mapped[int | None]
    text: Mapped[str]
    written: Mapped[Rank] = mapped_column(Json(Rank))


class Motion(Row):
    """Something that needs every player's consent. It lapses with the wait that it was made in."""

    __tablename__ = "motion"

    wait_id: Mapped[int] = mapped_column(ForeignKey("wait.id"), index=True)
    kind: Mapped[str]
    text: Mapped[str]
    message: Mapped[Message | None] = mapped_column(Json(StoredMessage))
    terms: Mapped[MotionTerms] = mapped_column(Json(MotionTerms))
    agreed: Mapped[list[int]] = mapped_column(Json(list[int]))
    outcome: Mapped[str | None]

    wording = Wording("text")


class Press(Row):
    """A message between players.

    `parties` holds the sender's faction and the addressees', or is empty for the whole table.
    """

    __tablename__ = "press"

    game_id: Mapped[int] = mapped_column(ForeignKey("game.id"), index=True)
    tenure_id: Mapped[int] = mapped_column(ForeignKey("tenure.id"))
    parties: Mapped[list[str]] = mapped_column(Json(list[str]))
    text: Mapped[str]
    at: Mapped[datetime]
    # None in press from an earlier release.
    round: Mapped[int | None]
    # The piece, in the same thread, that it is a reply to.
    answers_id: Mapped[int | None]

    tenure: Mapped[Tenure] = relationship()


class Substitute(Row):
    """A place on the waiting list of people who would take over a seat."""

    __tablename__ = "substitute"

    person_id: Mapped[int] = mapped_column(ForeignKey("person.id"), unique=True)

    person: Mapped[Person] = relationship()
