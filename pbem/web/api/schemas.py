"""What the API takes and gives. These are the OpenAPI document too."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from engine.orders.types import Slot
from engine.state import Public, Secrets


class SeatSummary(BaseModel):
    faction: str
    holder: str
    invited: bool


class Game(BaseModel):
    id: int
    name: str
    status: str = Field(description="inviting, running, finished or cancelled")
    pace: str
    round: int | None
    phase: str | None
    seats: list[SeatSummary]
    me: str | None = Field(description="Your faction, if you have a seat")
    awaited: list[str] = Field(description="The factions that may not have answered yet")
    deadline: str | None
    winners: list[str]
    seed_hash: str


class Games(BaseModel):
    games: list[Game]


class Hand(BaseModel):
    battle: int
    market: int


class View(BaseModel):
    me: str | None
    public: Public
    hands: dict[str, Hand] = Field(description="How many cards each faction holds")
    top_discards: dict[str, str]
    secrets: Secrets | None = Field(description="Yours; null for a spectator")


class Mine(BaseModel):
    task: str
    questions: list[str]
    example: str = Field(description="A legal answer, ready to submit")
    default: str = Field(description="What silence means")
    orders: str | None = Field(description="What you have submitted, by any door")


class OrderAhead(BaseModel):
    number: int
    text: str


class Requests(BaseModel):
    wait: int | None = Field(description="Send it back with your orders; null when none is open")
    deadline: str | None
    asked: dict[str, list[Slot]]
    mine: Mine | None
    ahead: list[OrderAhead] = Field(description="Your orders ahead and standing orders")


class Choices(BaseModel):
    wait: int | None
    slots: dict[str, dict[str, Any]] = Field(description="The legal answers in each of your slots")


class Orders(BaseModel):
    model_config = ConfigDict(strict=True)

    wait: int = Field(description="From /requests")
    text: str = Field(max_length=20_000, description="As in a mail", examples=["pass"])


class Receipt(BaseModel):
    orders: str = Field(description="All that now stands, as it was read")
    ahead: list[OrderAhead]
    notes: list[str]


class After(BaseModel):
    after: int = Field(0, ge=0, le=2**31 - 1, description="The last entry that you have")


class LogEntry(BaseModel):
    id: int = Field(description="Counts the entries that you can read, from 1")
    at: str
    lines: list[str]


class Log(BaseModel):
    entries: list[LogEntry]
