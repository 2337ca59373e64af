import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import select, text

from engine import default_pack
from pbem import people
from pbem.addresses import Mailbox
from pbem.errors import Refusal
from pbem.games.match import Match
from pbem.games.packs import store_pack
from pbem.mailqueue import inbox
from pbem.service import Service
from pbem.store.database import REVISION, Database, alembic_config, read_url
from pbem.store.models import Chore, Door, Game, Person, Row, StoredPack
from pbem.timing import outages
from tests.club import ANN
from tests.servers import Host, until


@pytest.fixture
def database(url):
    with closing(Database(read_url(url))) as database:
        database.prepare()
        yield database


def test_the_migrations_make_the_models_and_end_at_the_stated_revision(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Row.metadata) == []
        assert ScriptDirectory.from_config(alembic_config(connection)).get_heads() == [REVISION]
    assert database.revision() == REVISION


@pytest.mark.parametrize(("found", "advice"), [("0000", "db upgrade"), ("9999", "later release")])
def test_another_releases_database_is_left_alone(database, found, advice):
    with database.writing() as db:
        db.execute(text("UPDATE alembic_version SET version_num = :found"), {"found": found})
    with pytest.raises(Refusal, match=advice):
        database.prepare()
    assert database.revision() == found


def test_processes_that_start_together_share_one_new_database(url, tmp_path):
    with Host(tmp_path / "host", database_url=url) as host:
        processes = [host.start("db", "upgrade", ready=None) for _ in range(2)]
        assert [process.wait(120) for process in processes] == [0, 0], host.log


def test_writers_of_one_game_lose_no_update(url, make_club):
    club = make_club(database_url=url)
    game_id = club.invite(name="x")

    def write(mark):
        # A service each, as in separate processes: only the database's own lock holds them.
        with closing(Service(club.settings, lambda *job: None)) as service:
            for _ in range(25):
                with service.work() as work:
                    Match.lock(work, game_id).game.name += mark

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, "abcd"))
    assert sorted(club.column(select(Game.name))[0]) == sorted("abcd" * 25 + "x")


def test_a_failed_transaction_keeps_nothing_and_queues_nothing(url, make_club):
    club = make_club(database_url=url)
    game_id, queued = club.invite(name="Kept"), []
    club.service.dispatcher = lambda *job: queued.append(job)
    with pytest.raises(ZeroDivisionError), club.locked(game_id) as match:
        match.game.name = "Lost"
        match.wake()
        match.work.db.flush()
        raise ZeroDivisionError
    assert (club.column(select(Game.name)), queued) == (["Kept"], [])


@pytest.mark.parametrize("typed", ["mysql://u:secret@h/d", "sqlite://", "secret", "postgres://h:x"])
def test_a_bad_url_is_named_and_not_shown(typed):
    with pytest.raises(Refusal, match="PBEM_DATABASE_URL") as refused:
        read_url(typed)
    assert "secret" not in str(refused.value)


@pytest.mark.parametrize(
    ("make", "model"),
    [
        (lambda work: inbox.mark_read(work, "lmtp", work.now), Door),
        (outages.pulse, Chore),
        (lambda work: store_pack(work, default_pack()), StoredPack),
        (lambda work: people.register(work, Mailbox("", ANN)), Person),
    ],
    ids=["door", "pulse", "pack", "person"],
)
def test_two_processes_may_make_the_same_row(postgres, make_club, make, model):
    club = make_club(database_url=postgres.new_database(), smtp_listen="off")
    blocked = text("SELECT count(*) FROM pg_locks WHERE NOT granted")

    def second():
        with club.service.work() as work:
            make(work)

    with ThreadPoolExecutor(1) as pool:
        with club.service.work() as work:
            make(work)
            work.db.flush()
            racing = pool.submit(second)
            until(lambda: work.db.scalar(blocked), what="the second writer to wait")
        racing.result()
    assert len(club.column(select(model.id))) == 1


def test_an_sqlite_that_is_too_old_is_refused_with_the_cause_and_the_fix(monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    with pytest.raises(Refusal, match=r"SQLite 3\.34\.1, and 3\.35 or later .* PBEM_DATABASE_URL"):
        Database(read_url("sqlite:///old.sqlite3"))
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 35, 0))
    Database(read_url("sqlite:///old.sqlite3")).close()


def test_a_connection_that_the_server_ended_is_replaced_unnoticed(postgres):
    url, own = read_url(postgres.new_database()), text("SELECT pg_backend_pid()")
    with closing(Database(url)) as database, closing(Database(url)) as other:
        with database.glancing() as db:
            first = db.scalar(own)
        with other.writing() as db:
            assert db.scalar(text(f"SELECT pg_terminate_backend({first}, 5000)"))
        time.sleep(0.25)  # a connection is trusted for a moment
        with database.writing() as db:
            assert db.scalar(own) != first


def test_a_connection_has_transactions_again_after_a_glance(url):
    with closing(Database(read_url(url))) as database:
        with database.writing() as db:
            db.execute(text("CREATE TABLE kept (id INTEGER)"))
        with database.glancing() as db:
            assert db.scalar(text("SELECT count(*) FROM kept")) == 0
        with database.reading() as db:
            db.execute(text("INSERT INTO kept VALUES (1)"))
        with database.glancing() as db:
            assert db.scalar(text("SELECT count(*) FROM kept")) == 0
