"""Connections, transactions and migrations, on SQLite and PostgreSQL."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from sqlalchemy import URL, Connection, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, InvalidatePoolError
from sqlalchemy.orm import Session

from pbem.errors import Refusal
from pbem.settings import Settings
from pbem.store.disk import Disk

if TYPE_CHECKING:
    from alembic.config import Config

# The newest migration. Knowing it here saves loading Alembic at every start.
REVISION = "0003"
# The first with RETURNING and DROP COLUMN.
_LEAST_SQLITE = (3, 35)
_MIGRATION_LOCK = 0x7062656D
# A connection that worked so lately is used without a ping.
_TRUSTED_SECONDS = 0.2


def read_url(typed: str) -> URL:
    try:
        url = make_url(typed)
    except (ArgumentError, ValueError):
        url = URL.create("unreadable")
    if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise Refusal(
            "PBEM_DATABASE_URL: use postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE."
        )
    return url


class Database:
    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.drivername == "sqlite"
        if self.is_sqlite and sqlite3.sqlite_version_info < _LEAST_SQLITE:
            found, least = (
                ".".join(map(str, each)) for each in (sqlite3.sqlite_version_info, _LEAST_SQLITE)
            )
            raise Refusal(
                f"This Python has SQLite {found}, and {least} or later is needed. Use a newer "
                "Python or system, or set PBEM_DATABASE_URL to a PostgreSQL database."
            )
        # Parameters stay out of error messages: they hold orders, tokens and seeds.
        options: dict[str, Any] = {"hide_parameters": True, "max_overflow": 20}
        if self.is_sqlite:
            options["connect_args"] = {"timeout": 60, "isolation_level": None}
        else:
            # A database made in the C locale would otherwise hand back bytes.
            options["connect_args"] = {"connect_timeout": 10, "client_encoding": "utf8"}
            options["pool_use_lifo"] = True
        try:
            self.engine = create_engine(url, **options)
        except ImportError:
            raise Refusal("PostgreSQL needs the server extra: pip install '.[server]'.") from None
        self.disk = Disk(self.engine)
        self._writer = self.engine.execution_options(writes=True)
        # SQLite's own wait for a lock sleeps and polls; threads queue here without the sleep.
        self._turn = threading.RLock() if self.is_sqlite else nullcontext()
        if self.is_sqlite:
            event.listen(self.engine, "connect", _set_up_sqlite)
            event.listen(self.engine, "begin", _begin_on_sqlite)
            self._glancer = self.engine
        else:
            event.listen(self.engine, "checkin", _note_rest)
            event.listen(self.engine, "checkout", self._ping_if_rested)
            self._glancer = self.engine.execution_options(isolation_level="AUTOCOMMIT")

    @classmethod
    def of(cls, settings: Settings) -> Self:
        if settings.database_url:
            return cls(read_url(settings.database_url.get_secret_value()))
        try:
            folder = settings.private_dir()
        except OSError as error:
            cause = f"cannot make the folder {settings.data_dir} ({error.strerror})"
            raise Refusal(f"PBEM_DATA_DIR: {cause}.") from None
        return cls(URL.create("sqlite", database=str(folder / "pbem.sqlite3")))

    @contextmanager
    def writing(self) -> Iterator[Session]:
        session = Session(self._writer, expire_on_commit=False, info={"disk": self.disk})
        with self._turn, session as db, db.begin():
            yield db

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with Session(self.engine, autoflush=False, info={"disk": self.disk}) as db:
            yield db

    @contextmanager
    def glancing(self) -> Iterator[Session]:
        """For queries alone. PostgreSQL gets no transaction: psycopg forgets every prepared
        statement at a rollback, and the server would plan them all again.
        """
        with Session(self._glancer, autoflush=False, info={"disk": self.disk}) as db:
            yield db

    def _ping_if_rested(self, connection: Any, record: Any, proxy: object) -> None:
        """Replace the connections after the server has restarted."""
        now = time.monotonic()
        if now - record.info.get("rests_since", now) > _TRUSTED_SECONDS:
            try:
                self.engine.dialect.do_ping(connection)
            except self.engine.dialect.loaded_dbapi.Error as error:
                raise InvalidatePoolError from error

    def revision(self) -> str | None:
        """The database's migration revision, or None if it is empty."""
        try:
            with self.engine.connect() as connection:
                if not inspect(connection).has_table("alembic_version"):
                    return None
                found = connection.scalar(text("SELECT version_num FROM alembic_version"))
                return None if found is None else str(found)
        except DBAPIError as error:
            cause = str(error.orig).splitlines()[0]
            fix = f"the file {self.engine.url.database}" if self.is_sqlite else "PBEM_DATABASE_URL"
            raise Refusal(f"The database does not answer ({cause}). Check {fix}.") from None

    def prepare(self) -> None:
        """Make the tables of an empty database. One with data is upgraded only on request."""
        found = self.revision()
        if found is None:
            self.upgrade()
        elif found < REVISION:
            raise Refusal(
                "The database is from an earlier release: back it up, then run `pbem db upgrade`."
            )
        elif found > REVISION:
            raise Refusal("The database is from a later release: install that release.")

    def upgrade(self) -> None:
        from alembic import command

        with self._writer.begin() as connection:
            if not self.is_sqlite:
                connection.execute(text(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"))
            command.upgrade(alembic_config(connection), "head")

    def close(self) -> None:
        self.engine.dispose()


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    return config


def _note_rest(connection: object, record: Any) -> None:
    if connection is not None:
        record.info["rests_since"] = time.monotonic()


def _set_up_sqlite(connection: Any, record: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA foreign_keys = ON")


def _begin_on_sqlite(connection: Connection) -> None:
    """SQLite ignores FOR UPDATE, so a writer takes the whole database's lock at once."""
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
