"""A game's record: pack, options, seed and orders. It replays to the same game."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, Final, Literal

from pydantic import Field

from engine.chance import seed_hash
from engine.decisions import order_sets
from engine.documents import DocumentError, Section, decode, validate
from engine.events import Event, Kind
from engine.format1 import Format1
from engine.game import RULES_VERSION, Game, Turn
from engine.messages import from_json, render
from engine.orders.errors import OrderError
from engine.orders.reader import read_orders
from engine.packs import read_pack
from engine.state import Options

RECORD_FORMAT: Final = 2
# The fact that holds an English sentence, in the events that have one beside their `message`.
_PROSE = {Kind.ORDER_FAILED: "reason", Kind.CORRECTED: "change"}


class Entry(Section):
    """One faction's orders in one wait, or a moderator's revision with its reason.

    A `default` stood in for a missed deadline. A rollback's text is the wait that it goes to,
    and a concession's is the faction that wins.
    """

    wait: int
    kind: Literal["order", "default", "correction", "rollback", "end", "draw", "concession"]
    faction: str = ""
    text: str
    reason: str = ""


class Record(Section):
    """`events` holds a digest of what followed each wait, from the opening on.

    While a game runs, its public record has no seed, entries or digests: each would
    give secrets away.
    """

    format: Literal[1, 2]
    rules_version: int
    name: str = ""
    pack: str
    options: Options
    seed_hash: str
    seed: str | None = Field(pattern="^[0-9a-f]{64}$")
    entries: list[Entry]
    events: list[str]
    winners: list[str]
    report: list[str] = Field(default_factory=list)


def read_record(content: bytes | str) -> Record:
    try:
        data = json.loads(decode(content))
    except (json.JSONDecodeError, RecursionError) as error:
        raise DocumentError([f"not a record from `pbem game export`: {error}"]) from None
    if (
        isinstance(data, dict)
        and isinstance(data.get("format"), int)
        and data["format"] > RECORD_FORMAT
    ):
        raise DocumentError(["format: it is from a later release; upgrade to read it"])
    return validate(Record, data)


def entries_of(turn: Turn, missed: Sequence[str] = ()) -> list[Entry]:
    return [
        Entry(
            wait=turn.wait,
            kind="default" if faction in missed else "order",
            faction=faction,
            text=order_sets.text_of(order_sets.flat(sheet)),
        )
        for faction, sheet in turn.sheets.items()
    ]


def digest(events: Sequence[Event], format: int = RECORD_FORMAT) -> str:
    """Hash one step's events. Rewording a message changes the hash in neither format."""
    plain = [[event.kind, _hashed_facts(event, format), event.audience] for event in events]
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()[:32]


def _hashed_facts(event: Event, format: int) -> dict[str, Any]:
    """Format 2 leaves sentences out. Format 1 has them in its frozen wording."""
    if event.kind not in _PROSE:
        return event.facts
    facts, key = dict(event.facts), _PROSE[event.kind]
    # An event that was stored before format 2 has only the sentence.
    text = facts.pop("message", facts.pop(key))
    return facts | {key: render(from_json(text), Format1())} if format == 1 else facts


def replay(game: Game, entries: Sequence[Entry]) -> Iterator[Turn]:
    """Play a fresh game through the entries, a wait at a time. Raises `DocumentError`."""
    snapshots = {}
    goes_back = any(entry.kind == "rollback" for entry in entries)
    steps = groupby(
        enumerate(entries), lambda each: each[1].wait if each[1].faction else -each[0] - 1
    )
    for batch in ([entry for _, entry in step] for _, step in steps):
        first = batch[0]
        snapshots[str(game.wait)] = game.snapshot() if goes_back else {}
        asked = sorted(game.requests) if first.kind in ("order", "default") else [""]
        known = first.kind != "rollback" or (
            first.text in snapshots and int(first.text) < game.wait
        )
        known &= first.kind != "concession" or first.text in game.setting.factions
        if not (
            game.requests
            and known
            and first.wait == game.wait
            and asked == sorted(e.faction for e in batch)
        ):
            raise DocumentError(
                [f"entries: those for wait {first.wait} are not what the game asks for"]
            )
        try:
            yield (
                game.roll_back(snapshots[first.text])
                if first.kind == "rollback"
                else _step(game, batch)
            )
        except OrderError as error:
            raise DocumentError([f'entries: wait {first.wait}: "{error.line}": {error}']) from None


def _step(game: Game, batch: list[Entry]) -> Turn:
    if batch[0].kind == "correction":
        return game.correct(batch[0].text)
    if batch[0].kind == "end":
        return game.conclude()
    if batch[0].kind in ("draw", "concession"):
        return game.end_by_agreement(batch[0].text if batch[0].kind == "concession" else None)
    orders = {entry.faction: read_orders(game.setting, entry.text).orders for entry in batch}
    return game.resolve(orders, [entry.faction for entry in batch if entry.kind == "default"])


def verify(record: Record) -> Game:
    """Replay a record, and raise `DocumentError` at the first thing that does not hold."""
    if record.seed is None:
        raise DocumentError(["seed: it stays secret while the game runs; export again at the end"])
    seed = bytes.fromhex(record.seed)
    if seed_hash(seed) != record.seed_hash:
        raise DocumentError([f"seed: its hash is {seed_hash(seed)}, not {record.seed_hash}"])
    try:
        game = Game.start(read_pack(record.pack), record.options, seed)
        steps = [game.opening, *(turn.events for turn in replay(game, record.entries))]
        digests = [digest(events, record.format) for events in steps]
        if digests != record.events:
            pairs = zip([*digests, "more"], [*record.events, "fewer"], strict=False)
            wait = next(number for number, (ours, theirs) in enumerate(pairs) if ours != theirs)
            raise DocumentError([f"events: wait {wait} replays to other events than were recorded"])
        if list(game.winners) != record.winners:
            raise DocumentError([f"winners: the replay gives {list(game.winners)}"])
    except ValueError as error:
        faults = list(error.faults) if isinstance(error, DocumentError) else [f"options: {error}"]
        raise DocumentError(faults + version_note(record)) from None
    return game


def version_note(record: Record) -> list[str]:
    if record.rules_version == RULES_VERSION:
        return []
    return [
        f"rules_version: the game began under version {record.rules_version}, "
        f"and this release replays it under version {RULES_VERSION}"
    ]
