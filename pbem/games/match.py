"""A stored game together with its engine."""

from collections.abc import Collection
from functools import cached_property

from sqlalchemy import bindparam, select
from sqlalchemy.orm import defer
from sqlalchemy.orm.attributes import set_committed_value

import engine
from engine.pack import Pack
from engine.setting import Setting
from engine.view import View
from pbem.errors import Refusal
from pbem.games.packs import stored_pack
from pbem.service import Job, Work
from pbem.store.models import (
    LARGEST_ID,
    Game,
    Person,
    Request,
    Seat,
    Tenure,
    Token,
    Wait,
)
from pbem.store.shapes import Terms

_LOCKING = select(Game).with_for_update(key_share=True).execution_options(populate_existing=True)
_GAME_OF_ID = _LOCKING.where(Game.id == bindparam("id"))
_GAME_OF_TOKEN = _LOCKING.where(
    Game.id == select(Token.game_id).where(Token.value == bindparam("value")).scalar_subquery()
)
_SEATS = select(Seat).where(Seat.game_id.in_(bindparam("ids"))).order_by(Seat.id)
_WAITS = select(Wait).where(Wait.id.in_(bindparam("ids"))).options(defer(Wait.snapshot))


def preload(work: Work, games: Collection[Game]) -> None:
    """Fetch the seats and open waits of all these games in two queries."""
    if games:
        seats = work.db.scalars(_SEATS, {"ids": [game.id for game in games]}).unique().all()
        for game in games:
            set_committed_value(game, "seats", [seat for seat in seats if seat.game_id == game.id])
    if ids := [game.open_wait_id for game in games if game.open_wait_id]:
        # The session forgets a row that nobody holds.
        work.db.info["waits"] = work.db.scalars(_WAITS, {"ids": ids}).unique().all()


class Match:
    def __init__(self, work: Work, game: Game) -> None:
        self.work = work
        self.game = game
        self._wait: Wait | None = None

    @classmethod
    def read(cls, work: Work, game_id: int) -> "Match":
        return cls._found(work, game_id, 0 < game_id <= LARGEST_ID and work.db.get(Game, game_id))

    @classmethod
    def lock(cls, work: Work, game_id: int) -> "Match":
        """Lock the game's row for writing. Load its seats and requests only after this."""
        game = 0 < game_id <= LARGEST_ID and work.db.scalar(_GAME_OF_ID, {"id": game_id})
        return cls._found(work, game_id, game)

    @classmethod
    def lock_by_token(cls, work: Work, value: str) -> "Match | None":
        game = work.db.scalar(_GAME_OF_TOKEN, {"value": value.lower()})
        preload(work, [game] if game else [])
        return cls(work, game) if game else None

    @classmethod
    def _found(cls, work: Work, game_id: int, game: Game | bool | None) -> "Match":
        if not isinstance(game, Game):
            raise Refusal("There is no game {number}.", number=game_id)
        return cls(work, game)

    @cached_property
    def pack(self) -> Pack:
        return stored_pack(self.work, self.game.pack_digest)

    @property
    def terms(self) -> Terms:
        return self.game.terms

    @property
    def options(self) -> engine.Options:
        return self.game.options

    @cached_property
    def setting(self) -> Setting:
        return Setting.of(self.pack, self.options)

    @cached_property
    def engine(self) -> engine.Game:
        if self.game.snapshot is None:
            raise Refusal("{name} has not begun.", name=self.game.name)
        seed = bytes.fromhex(self.game.seed)
        return engine.Game.restore(self.pack, self.options, seed, self.game.snapshot)

    @property
    def wait(self) -> Wait | None:
        wait_id = self.game.open_wait_id
        # The session forgets a row that nobody holds, and would fetch it at every look.
        if wait_id and self.game.seats and not (self._wait and self._wait.id == wait_id):
            self._wait = self.work.db.get(Wait, wait_id)
        return self._wait if wait_id else None

    @property
    def players(self) -> list[Tenure]:
        """The tenures that people hold now."""
        return [seat.tenure for seat in self.game.seats if seat.tenure and seat.tenure.person_id]

    def tenure_of(self, person: Person | None) -> Tenure | None:
        return next((t for t in self.players if person and t.person_id == person.id), None)

    def seat(self, faction: str) -> Seat:
        for seat in self.game.seats:
            if faction.lower() in (seat.faction, self.name(seat).lower()):
                return seat
        known = [seat.faction for seat in self.game.seats]
        raise Refusal(
            '{name} has no seat "{text}"; its seats are {known:comma}.',
            name=self.game.name,
            text=faction[:40],
            known=known,
        )

    def name(self, seat: Seat) -> str:
        return self.setting.name(seat.faction)

    def view(self, seat: Seat | None) -> View:
        return self.engine.view(seat.faction if seat else None)

    def request(self, seat: Seat) -> Request | None:
        """What the open wait asks of a seat, if anything."""
        wait = self.wait
        return next((r for r in wait.requests if r.seat_id == seat.id), None) if wait else None

    def wake(self) -> None:
        """Queue a job to advance the game as soon as this transaction commits."""
        self.game.due_at = self.work.now
        self.work.later(Job.ADVANCE, self.game.id)
