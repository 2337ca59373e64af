"""Work that a service does once, done once for all the services that the tests start."""

import gc

import pytest
import sqlalchemy
from flask import Flask
from jinja2 import BytecodeCache

from pbem.store import database


class _CompiledPages(BytecodeCache):
    def __init__(self):
        self.code = {}

    def load_bytecode(self, bucket):
        bucket.code = self.code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket):
        self.code[bucket.key, bucket.checksum] = bucket.code


def _sharing_compiled_sql():
    """A `create_engine`. SQLAlchemy keeps compiled SQL in the engine, under its dialect."""
    first = sqlalchemy.create_engine("sqlite://", query_cache_size=5000)
    first.connect().close()
    first.dispose()

    def create_engine(url, **options):
        engine = sqlalchemy.create_engine(url, **options)
        if engine.name == "sqlite":
            engine.dialect, engine._compiled_cache = first.dialect, first._compiled_cache
            sqlalchemy.event.listen(engine, "connect", _never_wait_for_the_disk)
        return engine

    return create_engine


def _never_wait_for_the_disk(connection, record):
    connection.execute("PRAGMA synchronous = OFF")


@pytest.fixture(scope="session", autouse=True)
def shortcuts():
    """A `pbem` that is started as a process takes none of them."""
    # All that the tests import stays, so the collector need not walk it again and again.
    gc.freeze()
    gc.set_threshold(20_000)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "create_engine", _sharing_compiled_sql())
        patch.setattr(Flask, "jinja_options", {"bytecode_cache": _CompiledPages()})
        yield
