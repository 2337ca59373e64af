"""Mail in and out, and the tokens that tie a reply to what it answers."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column, relationship

from engine.messages import Message
from pbem.store.models.base import Json, Row, Wording, pending
from pbem.store.models.games import Game, Invitation, Tenure, Wait
from pbem.store.models.people import Person
from pbem.store.shapes import (
    Bookmark,
    HeldPress,
    StoredMessage,
    TemplateValues,
)


class Purpose(StrEnum):
    PLAY = "play"
    INVITATION = "invitation"
    APPROVE_SENDER = "approve_sender"
    ADD_ADDRESS = "add_address"
    RESIGN = "resign"
    PRESS = "press"
    HELD_PRESS = "held_press"
    # For a mail about no one seat: it proves only who answers.
    PERSONAL = "personal"


class Token(Row):
    """The secret in a reply address. It tells who answers, and what they answer."""

    __tablename__ = "token"

    value: Mapped[str] = mapped_column(unique=True)
    purpose: Mapped[str]
    person_id: Mapped[int] = mapped_column(ForeignKey("person.id"), index=True)
    game_id: Mapped[int | None] = mapped_column(ForeignKey("game.id"))
    tenure_id: Mapped[int | None] = mapped_column(ForeignKey("tenure.id"))
    wait_id: Mapped[int | None] = mapped_column(ForeignKey("wait.id"))
    invitation_id: Mapped[int | None] = mapped_column(ForeignKey("invitation.id"))
    # For APPROVE_SENDER: the mail that is held.
    inbound_id: Mapped[int | None]
    # For ADD_ADDRESS: the address to add.
    email: Mapped[str | None]
    # For PRESS and HELD_PRESS: the press that a reply answers.
    press_id: Mapped[int | None]
    held_press: Mapped[HeldPress | None] = mapped_column(Json(HeldPress))
    # For PERSONAL: the campaign that the mail was about, if any.
    campaign_id: Mapped[int | None]
    created_at: Mapped[datetime]
    revoked_at: Mapped[datetime | None]

    person: Mapped[Person] = relationship()
    tenure: Mapped[Tenure | None] = relationship()
    wait: Mapped[Wait | None] = relationship()
    invitation: Mapped[Invitation | None] = relationship()

    __table_args__ = (Index(None, "tenure_id", "wait_id"),)


class Inbound(Row):
    """A received mail, stored before it is acknowledged. `reason` holds no order or token."""

    __tablename__ = "inbound"
    __table_args__ = (
        pending("ix_inbound_unread", "received_at", "outcome IS NULL"),
        pending("ix_inbound_set_aside", "outcome", "outcome = 'set_aside'"),
    )

    door: Mapped[str]
    recipient: Mapped[str]
    raw: Mapped[bytes | None] = mapped_column(deferred=True)
    received_at: Mapped[datetime] = mapped_column(index=True)
    approved: Mapped[bool] = mapped_column(default=False)
    # The same for every delivery of one mail, whatever the servers added on the way.
    fingerprint: Mapped[str | None] = mapped_column(unique=True)
    sender: Mapped[str | None]
    game_id: Mapped[int | None] = mapped_column(ForeignKey("game.id"), index=True)
    outcome: Mapped[str | None]
    reason: Mapped[str | None]


class Outbound(Row):
    """A mail to send. It is composed just before sending, and `sent_text` keeps the text."""

    __tablename__ = "outbox"
    __table_args__ = (
        pending("ix_outbox_due", "due_at", "due_at IS NOT NULL"),
        pending("ix_outbox_failed", "outcome", "outcome = 'failed'"),
        Index(None, "person_id", "created_at"),
    )

    kind: Mapped[str]
    context: Mapped[TemplateValues] = mapped_column(Json(TemplateValues))
    message_id: Mapped[str] = mapped_column(unique=True)
    person_id: Mapped[int] = mapped_column(ForeignKey("person.id"))
    # None until it is sent, unless it must go to one particular address.
    recipient: Mapped[str | None]
    game_id: Mapped[int | None] = mapped_column(ForeignKey("game.id"), index=True)
    tenure_id: Mapped[int | None] = mapped_column(ForeignKey("tenure.id"))
    wait_id: Mapped[int | None] = mapped_column(ForeignKey("wait.id"))
    token_id: Mapped[int | None] = mapped_column(ForeignKey("token.id"), index=True)
    # The Message-ID of the mail that it answers; empty for an answer to one that had none.
    answers: Mapped[str | None]
    capped: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime]
    due_at: Mapped[datetime | None]
    attempts: Mapped[int] = mapped_column(default=0)
    outcome: Mapped[str | None]
    reason: Mapped[str | None]
    sent_at: Mapped[datetime | None] = mapped_column(index=True)
    sent_text: Mapped[str | None] = mapped_column(deferred=True)
    # The id in the relay's 250 reply.
    relay_id: Mapped[str | None] = mapped_column(index=True)
    # Whether its last try failed by our fault, so that clocks wait for it. None until one fails.
    our_fault: Mapped[bool | None]
    bounces: Mapped[int] = mapped_column(default=0, server_default="0")

    person: Mapped[Person] = relationship()
    game: Mapped[Game | None] = relationship()
    tenure: Mapped[Tenure | None] = relationship()
    token: Mapped[Token | None] = relationship()


class Door(Row):
    """A mail door's progress: all mail that came to it before `read_at` has been stored."""

    __tablename__ = "door"

    name: Mapped[str] = mapped_column(unique=True)
    read_at: Mapped[datetime | None]
    bookmark: Mapped[dict[str, Bookmark]] = mapped_column(Json(dict[str, Bookmark]), default=dict)


class Alert(Row):
    """A problem for a moderator or the operator. `key` keeps it from being reported twice."""

    __tablename__ = "alert"

    key: Mapped[str] = mapped_column(index=True)
    game_id: Mapped[int | None] = mapped_column(ForeignKey("game.id"), index=True)
    text: Mapped[str]
    message: Mapped[Message | None] = mapped_column(Json(StoredMessage))
    created_at: Mapped[datetime]
    cleared_at: Mapped[datetime | None]

    wording = Wording("text")


class Outage(Row):
    """A time when players could not have been heard. Deadlines move out by its length."""

    __tablename__ = "outage"

    began_at: Mapped[datetime]
    ended_at: Mapped[datetime]


class Breakdown(Row):
    """Mail fails by our fault: at the "relay", or later by "bounces". `reason` is the newest."""

    __tablename__ = "breakdown"

    name: Mapped[str] = mapped_column(unique=True)
    reason: Mapped[str]
    failures: Mapped[int]
    alarm_at: Mapped[datetime]
    retry_at: Mapped[datetime | None]


class Chore(Row):
    """When a recurring job last ran: a daily job, or the sweep's check for outages."""

    __tablename__ = "chore"

    name: Mapped[str] = mapped_column(unique=True)
    done_at: Mapped[datetime]
