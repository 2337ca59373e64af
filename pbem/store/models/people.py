"""People and their addresses."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from pbem.store.models.base import Json, Row


class Person(Row):
    __tablename__ = "person"

    name: Mapped[str]
    former_names: Mapped[list[str] | None] = mapped_column(Json(list[str]))
    time_zone: Mapped[str] = mapped_column(default="UTC")
    language: Mapped[str | None]
    text_only: Mapped[bool] = mapped_column(default=False)
    # All of a game's mail has one subject, and not one for each wait.
    one_thread: Mapped[bool | None]
    created_at: Mapped[datetime]
    # Their vacation, for games that begin while it lasts. Each running game keeps its own.
    away_from: Mapped[datetime | None]
    away_until: Mapped[datetime | None]

    addresses: Mapped[list["Address"]] = relationship(
        back_populates="person", order_by="Address.id", cascade="all, delete-orphan"
    )

    def is_away(self, now: datetime) -> bool:
        return bool(self.away_from and self.away_until and self.away_from <= now < self.away_until)

    @property
    def mailbox(self) -> "Address | None":
        """Where mail goes: the preferred address, or else the oldest, that is not paused."""
        working = [address for address in self.addresses if not address.paused_at]
        return max(working, key=lambda address: bool(address.preferred), default=None)


class Address(Row):
    """A person's mail address. A paused one gets no mail until its owner writes from it."""

    __tablename__ = "address"

    person_id: Mapped[int] = mapped_column(ForeignKey("person.id"), index=True)
    email: Mapped[str] = mapped_column(unique=True)
    preferred: Mapped[bool] = mapped_column(default=False)
    paused_at: Mapped[datetime | None]
    pause_reason: Mapped[str | None]

    person: Mapped[Person] = relationship(back_populates="addresses", lazy="joined")
