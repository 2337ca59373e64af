"""A game: who must decide what, what each seat sees, and the step to the next wait."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple, Self

from pydantic import TypeAdapter

from engine import corrections
from engine.chance import SEED_BYTES
from engine.decisions import order_sets
from engine.decisions.base import Sheet
from engine.events import Event, Kind
from engine.messages import Message, to_json
from engine.orders.errors import Illegal
from engine.orders.types import Order, Pass, Slot
from engine.pack import Pack
from engine.phases import BEGIN, EXPRESS_BEGIN, EXPRESS_RESOLVE, RESOLVE, end_phase
from engine.phases.collection import end_on_points
from engine.phases.setup import lay_out
from engine.setting import Setting
from engine.state import Options, Phase, State
from engine.table import Table
from engine.view import View

# Raise it when the same pack, seed and orders would give another game.
RULES_VERSION = 1
SNAPSHOT_VERSION = 1
# Defaults that would give a secret away if they were announced.
_SECRET_SLOTS = (Slot.KEEP, Slot.PLAN)


class Turn(NamedTuple):
    """One wait resolved: each faction's orders with defaults filled in, and what followed."""

    wait: int
    sheets: dict[str, Sheet]
    events: list[Event]


class Game:
    """Deterministic: the same pack, options, seed and orders give the same game."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.setting = table.setting
        self.opening: list[Event] = []

    @classmethod
    def start(cls, pack: Pack, options: Options, seed: bytes) -> Self:
        """Play to the first wait; `opening` holds the events on the way."""
        if len(seed) != SEED_BYTES:
            raise ValueError(f"a seed is {SEED_BYTES} bytes")
        setting = Setting.of(pack, options)
        game = cls(Table(setting, lay_out(setting, seed), seed))
        BEGIN[Phase.SETUP](game._table)
        game.opening = game._play_on()
        return game

    @classmethod
    def restore(cls, pack: Pack, options: Options, seed: bytes, snapshot: dict[str, Any]) -> Self:
        return cls(Table(Setting.of(pack, options), _state_of(snapshot), seed))

    def snapshot(self) -> dict[str, Any]:
        """The whole state, secrets included, as plain JSON values."""
        state = _states().dump_python(self._table.state, mode="json")
        return {"version": SNAPSHOT_VERSION, "state": state}

    @property
    def wait(self) -> int:
        """The number of the open wait, from 1."""
        return self._table.public.wait

    @property
    def requests(self) -> Mapping[str, tuple[Slot, ...]]:
        """Who must decide what. It depends on public facts alone, and is empty at the end."""
        return self._table.public.requests

    @property
    def winners(self) -> Sequence[str]:
        return self._table.public.winners

    def view(self, faction: str | None) -> View:
        """What one seat knows, or with None, what an onlooker does."""
        return self._table.view(faction)

    def resolve(self, orders: Mapping[str, Sequence[Order]], missed: Collection[str] = ()) -> Turn:
        """Carry out the open wait and play on to the next.

        An empty slot gets its default. A faction in `missed` is announced as having
        missed the deadline. On an `OrderError`, nothing has changed.
        """
        table, wait = self._table, self._table.public.wait
        if not table.public.requests:
            raise ValueError("the game is over")
        sealed = seal(table, orders)
        for faction in table.public.turn_order if missed else ():
            if faction in missed and faction in sealed:
                _announce_default(table, faction, sealed[faction])
        table.public.requests = {}
        (EXPRESS_RESOLVE if self.setting.pace.express else RESOLVE)[table.public.phase](
            table, sealed
        )
        return Turn(wait, sealed, self._play_on())

    def correct(self, text: str) -> Turn:
        """Set one figure, as in `Fremen spice 7`. The open wait is asked anew."""
        change = corrections.correct(self._table, text)
        self._table.announce(Kind.CORRECTED, change=str(change), message=to_json(change))
        return self._revised(self.wait)

    def roll_back(self, snapshot: dict[str, Any]) -> Turn:
        """Go back to an earlier snapshot of this game. The dice will fall as they did."""
        wait, state = self.wait, _state_of(snapshot)
        self._table = Table(self.setting, state, self._table.seed)
        self._table.announce(
            Kind.ROLLED_BACK, round=state.public.round, phase=state.public.phase.value
        )
        return self._revised(wait)

    def conclude(self) -> Turn:
        """End the game now, on points."""
        public = self._table.public
        public.requests, public.battles, public.phase = {}, [], Phase.OVER
        end_on_points(self._table)
        return self._revised(self.wait)

    def end_by_agreement(self, winner: str | None) -> Turn:
        """End the game now: conceded to `winner`, or with None, drawn, and won by nobody."""
        public = self._table.public
        if winner is not None and winner not in public.turn_order:
            raise ValueError(f'"{winner}" is no faction of this game')
        public.requests, public.battles, public.phase = {}, [], Phase.OVER
        public.winners = [winner] if winner else []
        self._table.announce(Kind.END_AGREED, winner=winner)
        return self._revised(self.wait)

    def _revised(self, wait: int) -> Turn:
        events, self._table.events = self._table.events, []
        return Turn(wait, {}, events)

    def _play_on(self) -> list[Event]:
        table, public = self._table, self._table.public
        begin = EXPRESS_BEGIN if self.setting.pace.express else BEGIN
        while not public.requests and public.phase in BEGIN:
            end_phase(table)
            if public.phase in BEGIN:
                begin[public.phase](table)
        public.wait += 1
        events, table.events = table.events, []
        return events


def seal(table: Table, orders: Mapping[str, Sequence[Order]]) -> dict[str, Sheet]:
    """Check and complete each awaited faction's orders."""
    requests = table.public.requests
    for faction in orders:
        if faction not in requests and orders[faction]:
            raise Illegal(
                orders[faction][0],
                Message("Nothing is asked of {faction} now", faction=faction),
                None,
            )
    sealed: dict[str, Sheet] = {}
    for faction in requests:
        view = table.view(faction)
        sheet = order_sets.sort(view, orders.get(faction, ()), {})
        order_sets.check(view, sheet)
        sealed[faction] = order_sets.complete(view, sheet)
    return sealed


def _announce_default(table: Table, faction: str, sheet: Sheet) -> None:
    def text(slots: Collection[Slot]) -> str:
        orders = (order for slot in slots for order in sheet[slot] if not isinstance(order, Pass))
        return order_sets.text_of(orders)

    secret = [slot for slot in sheet if slot in _SECRET_SLOTS]
    public = [slot for slot in sheet if slot not in secret]
    if table.setting.pace.express:  # the rest was ordered ahead, and may never come to be seen
        defaults = order_sets.complete(table.view(faction), {})
        public = [slot for slot in public if sheet[slot] == defaults.get(slot)]
    shown = text(public)
    table.announce(Kind.DEFAULTED, faction=faction, order=shown, secret=[*map(str, secret)])
    if secret:
        table.whisper(faction, Kind.DEFAULT_SEALED, order=text(secret))


def _state_of(snapshot: dict[str, Any]) -> State:
    if snapshot["version"] != SNAPSHOT_VERSION:
        raise ValueError("this game was saved by a later release: upgrade to open it")
    return _states().validate_python(snapshot["state"])


@cache
def _states() -> TypeAdapter[State]:
    return TypeAdapter(State)
