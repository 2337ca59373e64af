import pytest

from pbem.demo.post_office import LOOPBACK, free_port
from tests.web.visitors import Visitor, served


@pytest.fixture
def visit(club):
    """A new visitor, who signs in if they have an address."""
    return lambda email=None: Visitor(club).sign_in(email) if email else Visitor(club)


@pytest.fixture
def live_club(make_club):
    club = make_club(base_url=f"http://{LOOPBACK}:{free_port()}", signup="open")
    with served(club):
        yield club
