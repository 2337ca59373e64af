"""Collect the rows that make up one game, to move it to another host.

Every table must be named here, in `MOVED_WITH_GAME`, `SHARED` or `LEFT_BEHIND`.
"""

from typing import Any

from sqlalchemy import JSON, Column, MetaData, Table, select
from sqlalchemy.orm import Session

from pbem.store.models import Row
from pbem.store.models.base import Json

# A game's rows, by the name of their table.
GameRows = dict[str, list[dict[str, Any]]]


def _with_raw_json() -> dict[str, Table]:
    """A copy of the tables whose JSON columns give and take what is stored, unchecked."""
    raw = MetaData()
    for table in Row.metadata.sorted_tables:
        for column in table.to_metadata(raw).columns:
            if isinstance(column.type, Json):
                column.type = JSON(none_as_null=True)
    return dict(raw.tables)


TABLES = _with_raw_json()

# Each table, after its owner, with the column by which a row belongs to the game.
MOVED_WITH_GAME = {
    "seat": "game_id",
    "tenure": "seat_id",
    "invitation": "seat_id",
    "wait": "game_id",
    "request": "wait_id",
    "motion": "wait_id",
    "log": "game_id",
    "intent": "tenure_id",
    "press": "game_id",
    "listing": "game_id",
    "token": "game_id",
    "inbound": "game_id",
    "outbox": "game_id",
}
# Other games use these too, so the new host may have them already.
SHARED = ("pack", "person", "address")
_CAMPAIGN_TABLES = (
    *("campaign", "member", "round", "entry"),
    *("adjustment", "campaign_log", "campaign_motion", "co_moderator"),
)
LEFT_BEHIND = {
    "alert": "it names rows by the old host's ids",
    "allowance": "a host's own rate limits",
    "breakdown": "a host's own relay",
    "chat_hook": "a webhook's address is a secret, and stays out of files",
    "chore": "a host's own daily jobs",
    "credential": "a session or API token is for one site",
    "door": "a host's own mailbox",
    "handover": "it holds what a form did, for the page that follows",
    "outage": "a host's own downtime",
    "rating": "a host rates the games that end there",
    **dict.fromkeys(_CAMPAIGN_TABLES, "a campaign moves only by backup"),
    "substitute": "a host's own waiting list",
}
# Columns that hold a row's id without a foreign key, and the table of that row.
UNDECLARED_REFERENCES = {
    ("game", "open_wait_id"): "wait",
    ("tenure", "told"): "log",
    ("wait", "after_log"): "log",
    ("press", "answers_id"): "press",
    ("token", "inbound_id"): "inbound",
    ("token", "press_id"): "press",
    ("token", "campaign_id"): "campaign",
}


def referenced_table(column: Column[Any]) -> str | None:
    """The table whose ids this column holds, if it is such a foreign key."""
    return next((k.column.table.name for k in column.foreign_keys if k.column.name == "id"), None)


def collect_rows(db: Session, game_id: int) -> GameRows:
    """Read one game's rows. A reference to a row that is left behind becomes None."""
    game_rows = {"game": _rows(db, TABLES["game"], "id", {game_id})}
    for name, key in MOVED_WITH_GAME.items():
        owners = game_rows[referenced_table(TABLES[name].columns[key]) or ""]
        game_rows[name] = _rows(db, TABLES[name], key, {row["id"] for row in owners})
    people = {
        row[column.name]
        for name, rows in game_rows.items()
        for column in TABLES[name].columns
        if referenced_table(column) == "person"
        for row in rows
    }
    game_rows["person"] = _rows(db, TABLES["person"], "id", people)
    game_rows["address"] = _rows(db, TABLES["address"], "person_id", people)
    game_rows["pack"] = _rows(db, TABLES["pack"], "digest", {game_rows["game"][0]["pack_digest"]})
    for name, rows in game_rows.items():
        for column in TABLES[name].columns:
            if other := referenced_table(column):
                included = {row["id"] for row in game_rows.get(other, ())}
                for row in rows:
                    if row[column.name] not in included:
                        row[column.name] = None
    return game_rows


def _rows(db: Session, table: Table, key: str, values: set[Any]) -> list[dict[str, Any]]:
    query = select(table).where(table.columns[key].in_(values - {None})).order_by(table.c.id)
    return [dict(row) for row in db.execute(query).mappings()]
