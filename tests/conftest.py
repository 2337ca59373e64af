import os

import pytest

from pbem.demo.post_office import PostOffice
from tests import servers
from tests.club import Club
from tests.relays import MoodyRelay
from tests.scheduling import pytest_collection_modifyitems  # noqa: F401
from tests.shortcuts import shortcuts  # noqa: F401


@pytest.fixture(autouse=True)
def no_operator_settings(monkeypatch, tmp_path):
    """No test may find a real host's settings or data."""
    for name in [name for name in os.environ if name.startswith("PBEM_")]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def post_office():
    office = PostOffice()
    office.start()
    yield office
    office.stop()


@pytest.fixture
def make_club(tmp_path, post_office):
    clubs = []

    def make(**settings):
        post_office.empty()
        clubs.append(Club(tmp_path / f"club{len(clubs)}", post_office, **settings))
        return clubs[-1]

    yield make
    for club in clubs:
        club.close()


@pytest.fixture
def club(make_club):
    return make_club()


@pytest.fixture
def moody():
    with MoodyRelay() as relay:
        yield relay


@pytest.fixture
def make_moody_club(make_club, moody):
    def make(**settings):
        club = make_club(relay_port=moody.port, **settings)
        club.office = moody
        return club

    return make


@pytest.fixture(scope="session")
def postgres():
    with servers.Postgres() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def place(request):
    """The settings for a new database of each kind."""

    def settings():
        if request.param == "sqlite":
            return {}
        server = request.getfixturevalue("postgres")
        return {"database_url": server.new_database(server.with_tables)}

    return settings


@pytest.fixture
def redis():
    with servers.Redis() as server:
        yield server
