"""Making a database large, by copying one live game's rows many times."""

from sqlalchemy import Integer, text

from pbem.store.models import Row

_TABLES = (
    "person",
    "address",
    "game",
    "seat",
    "tenure",
    "wait",
    "request",
    "log",
    "token",
    "outbox",
)
_ALSO_IDS = ("open_wait_id", "after_log", "told")
_DISTINCT = ("email", "value", "message_id")
# Bulky, and never read by the sweep or by another game's turn.
_LEFT_OUT = (("outbox", "sent_text"), ("wait", "snapshot"))
_STRIDE = 100


def copy_first_game(service, first, last):
    """The first game must have been made in an empty database, so that its ids are small."""
    own = {
        "person": "id <= 4",
        "address": "id <= 4",
        "game": "id = 1",
        "tenure": "id <= 4",
        "request": "seat_id <= 4",
    }
    with service.database.engine.begin() as db:
        db.execute(text("SET LOCAL session_replication_role = replica"))
        for name in _TABLES:
            columns = Row.metadata.tables[name].columns
            values = ", ".join(_copied(name, column) for column in columns)
            names = ", ".join(f'"{column.name}"' for column in columns)
            copies = f"generate_series({first}, {last}) k"
            source = f'FROM "{name}", {copies} WHERE {own.get(name, "game_id = 1")}'
            db.execute(text(f'INSERT INTO "{name}" ({names}) SELECT {values} {source}'))
    with service.database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
        db.execute(text("VACUUM ANALYZE"))
        db.execute(text("CHECKPOINT"))


def _copied(table, column):
    name = f'"{column.name}"'
    is_id = column.primary_key or column.foreign_keys or column.name in _ALSO_IDS
    if is_id and isinstance(column.type, Integer):
        return f"{name} + 1000000 + k * {_STRIDE}"
    if (table, column.name) in _LEFT_OUT:
        return "NULL"
    return f"k || {name}" if column.name in _DISTINCT else name
