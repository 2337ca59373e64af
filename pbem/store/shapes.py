"""The type of each JSON column. The two snapshots are left to the engine."""

from datetime import datetime, timedelta
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator
from typing_extensions import TypedDict

from engine.messages import Message, from_json, to_json
from pbem.errors import Refusal

_WITH_MESSAGES = PlainValidator(from_json), PlainSerializer(to_json)
StoredMessage = Annotated[Message, *_WITH_MESSAGES]
StoredText = Annotated[Message | str, *_WITH_MESSAGES]
# What a mail's template is given: JSON values and Messages, by name.
TemplateValues = Annotated[dict[str, Any], *_WITH_MESSAGES]
# When an order was written, in whole seconds, and when it arrived. The greater is the newer.
Rank = tuple[int, float]
# The rounds that a campaign has drawn ahead: tables, each a member for each faction.
Pairings = list[list[dict[str, int]]]
_STRETCH = timedelta(days=14)


class Terms(BaseModel):
    """How a game is conducted, apart from the board game's rules. `games/options` explains each.

    None stands for a value that follows from `deadline`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    deadline: timedelta = timedelta(hours=24)
    short_deadline: timedelta | None = None
    remind: timedelta | None = None
    settle: timedelta = timedelta(0)
    correction: timedelta = timedelta(minutes=30)
    time_bank: timedelta = timedelta(0)
    grace: timedelta = timedelta(hours=12)
    waking: timedelta = timedelta(0)
    hour: int | None = None
    skip_weekends: bool = False
    time_zone: str = "UTC"
    vacation: timedelta = timedelta(days=14)
    longest_wait: timedelta | None = None
    player_pauses: bool = True
    misses: int = 3
    hints: bool = True
    press: Literal["full", "public", "none"] = "full"
    anonymous: bool = False
    moderator_reads_press: bool = False
    least_reliability: int = 0
    invitation: timedelta = timedelta(days=7)
    language: str | None = None

    def check(self) -> None:
        if timedelta(0) in (self.deadline, self.short_deadline, self.invitation):
            raise Refusal("A deadline, and the time to accept an invitation, must be more than 0.")
        if self.length(small=True) > self.deadline or self.longest < self.deadline:
            raise Refusal("The deadline must lie between the short deadline and the longest wait.")

    def length(self, small: bool) -> timedelta:
        return self.short_deadline if small and self.short_deadline else self.deadline

    def reminder(self, small: bool) -> timedelta | None:
        """How long before the deadline; by default a short one leaves no time for two mails."""
        length = self.length(small)
        if self.remind is None:
            return length / 4 if length >= timedelta(hours=2) else None
        return self.remind if timedelta(0) < self.remind < length else None

    @property
    def longest(self) -> timedelta:
        return self.deadline + _STRETCH if self.longest_wait is None else self.longest_wait


class MotionTerms(TypedDict, total=False):
    """What carrying out a motion needs; each kind uses some of these."""

    seconds: float
    wait: int
    text: str
    reason: str
    actor: StoredText
    # For a concession: the faction that wins.
    winner: str
    # For a replacement: the id of the tenure that would end.
    tenure: int
    # The wait stays open for the vote, until its deadline.
    holds_wait: bool


class Pause(NamedTuple):
    """A time for which a whole campaign stands still. With no `end`, it lasts until resumed.

    Its job notes when the games are `stopped`, and when its time is `made_up` to the round.
    """

    start: datetime
    end: datetime | None
    stopped: bool = False
    made_up: bool = False

    def is_over(self, now: datetime) -> bool:
        return self.end is not None and self.end <= now

    def is_on(self, now: datetime) -> bool:
        return self.start <= now and not self.is_over(now)


class Bye(NamedTuple):
    """A round that a member sits out, and what it earns."""

    member_id: int
    division: int
    twelfths: int


class DrawnTable(NamedTuple):
    """A member's id for each faction. One that is set `by_hand` is not broken up for newcomers.

    If only a swap made it so, it has those who were `swapped`, and can still change its size.
    """

    division: int
    seats: dict[str, int]
    by_hand: bool = False
    swapped: tuple[int, ...] = ()

    @property
    def is_fixed(self) -> bool:
        return self.by_hand and not self.swapped


class Draw(NamedTuple):
    """The tables of a campaign's next round, and the members who have a bye."""

    tables: list[DrawnTable]
    byes: list[int]


class HeldPress(NamedTuple):
    """Press that waits for its author's confirmation."""

    parties: list[str]
    text: str


class Bookmark(NamedTuple):
    """The last message that was read in an IMAP folder, and the folder's UIDVALIDITY then."""

    validity: int
    uid: int
