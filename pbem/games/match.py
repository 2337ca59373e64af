"""A stored game together with its engine."""

from functools import cached_property

from sqlalchemy import select

import engine
from engine.pack import Pack
from engine.setting import Setting
from engine.view import View
from pbem.errors import Refusal
from pbem.games.terms import Terms
from pbem.service import Job, Work
from pbem.store.models import Game, Person, Request, Seat, StoredPack, Tenure, Wait

# A stored pack never changes, so its digest can stand for it for as long as we run.
_PACKS: dict[str, Pack] = {}
_LARGEST_ID = 2**31 - 1


class Match:
    def __init__(self, work: Work, game: Game) -> None:
        self.work = work
        self.game = game

    @classmethod
    def read(cls, work: Work, game_id: int) -> "Match":
        return cls._found(work, game_id, 0 < game_id <= _LARGEST_ID and work.db.get(Game, game_id))

    @classmethod
    def lock(cls, work: Work, game_id: int) -> "Match":
        """Become the game's one writer. Load its seats and requests only after this."""
        query = select(Game).where(Game.id == game_id).with_for_update(key_share=True)
        fresh = query.execution_options(populate_existing=True)
        return cls._found(work, game_id, 0 < game_id <= _LARGEST_ID and work.db.scalar(fresh))

    @classmethod
    def _found(cls, work: Work, game_id: int, game: Game | bool | None) -> "Match":
        if not isinstance(game, Game):
            raise Refusal(f"There is no game {game_id}.")
        return cls(work, game)

    @cached_property
    def pack(self) -> Pack:
        digest = self.game.pack_digest
        if digest not in _PACKS:
            query = select(StoredPack.source).where(StoredPack.digest == digest)
            _PACKS[digest] = engine.read_pack(self.work.db.scalars(query).one())
        return _PACKS[digest]

    @cached_property
    def terms(self) -> Terms:
        return Terms.model_validate(self.game.terms)

    @cached_property
    def options(self) -> engine.Options:
        stored = self.game.options
        return engine.Options(
            tuple(stored["factions"]),
            engine.Pace(stored["pace"]),
            stored["market_hand"],
            stored["doubled"],
            tuple((faction, spice) for faction, spice in stored["handicaps"]),
        )

    @cached_property
    def setting(self) -> Setting:
        return Setting.of(self.pack, self.options)

    @cached_property
    def engine(self) -> engine.Game:
        if self.game.snapshot is None:
            raise Refusal(f"{self.game.name} has not begun.")
        seed = bytes.fromhex(self.game.seed)
        return engine.Game.restore(self.pack, self.options, seed, self.game.snapshot)

    @property
    def wait(self) -> Wait | None:
        wait_id = self.game.open_wait_id
        return self.work.db.get(Wait, wait_id) if wait_id else None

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
        known = ", ".join(seat.faction for seat in self.game.seats)
        raise Refusal(f'{self.game.name} has no seat "{faction[:40]}"; its seats are {known}.')

    def name(self, seat: Seat) -> str:
        return self.setting.name(seat.faction)

    def view(self, seat: Seat | None) -> View:
        return self.engine.view(seat.faction if seat else None)

    def request(self, seat: Seat) -> Request | None:
        """What the open wait asks of a seat, if anything."""
        wait = self.wait
        return next((r for r in wait.requests if r.seat_id == seat.id), None) if wait else None

    def wake(self) -> None:
        """Have the game looked at as soon as this transaction commits."""
        self.game.due_at = self.work.now
        self.work.later(Job.ADVANCE, self.game.id)
