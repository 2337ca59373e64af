"""What SQLite cannot show: writers that really run side by side."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import select

from pbem.rate_limits import Limit, TooOften
from pbem.store.models import Press
from tests.club import ANN, BOB, seeded
from tests.web.visitors import Visitor

pytestmark = pytest.mark.distributed


@pytest.fixture
def club(make_club, postgres):
    return make_club(database_url=postgres.new_database(postgres.with_tables), signup="open")


def test_a_limit_holds_when_many_ask_at_once(club):
    def spend(_):
        try:
            with club.service.work() as work:
                Limit("things", 5, timedelta(hours=1), key="things").spend(work, "ann")
        except TooOften:
            return False
        return True

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(spend, range(32))) == 5


def test_from_signing_up_to_deleting_my_data(club):
    ann = Visitor(club).sign_in(ANN).get("/settings").press("Save", name="Ann", text_only="on")
    with seeded(1):  # another might open on the storm face, which asks one player alone
        ann.get("/games/new").press("Create the game", name="Far", email2=BOB, listed="on")
    bob = Visitor(club).sign_in(BOB).press("Accept")
    assert "Your orders are in" in ann.get("/games/1").press("Send orders").text
    assert ann.get("/settings/my-data.json").response.json["games"][0]["name"] == "Far"
    ann.get("/settings").press("Delete my data", sure="delete")
    assert "resigned" in bob.get("/games/1").text and "Ann" not in bob.text


def test_a_form_that_arrives_many_times_at_once_acts_once(club):
    club.begin()
    ann = Visitor(club).sign_in(ANN).get("/games/1")
    action, data = ann.filled("Send press", to_all="all", text="Hello")
    cookie = ann.client.get_cookie("__Host-pbem").value

    def send(_):
        client = Visitor(club).client
        client.set_cookie("__Host-pbem", cookie)
        return client.post(action, data=data).status_code

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(send, range(4))) == [303] * 4
    assert club.column(select(Press.text)) == ["Hello"]
