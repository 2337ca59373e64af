import pytest

from tests.servers import Dovecot


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as server:
        yield server
