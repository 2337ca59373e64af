"""The queries that differ between databases, and two workers at one campaign."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from pbem.accounts import privacy
from pbem.campaigns import organising
from pbem.campaigns.advancing import advance_campaign
from pbem.people import find_address
from tests.campaigns.leagues import done, found, game_count, table
from tests.club import ANN, BOB

pytestmark = pytest.mark.distributed


def test_two_workers_close_a_round_once(make_club, postgres):
    club = make_club(database_url=postgres.new_database(postgres.with_tables))
    found(club, 8, "interval=0", "sign_up=open")
    done(club, "next", 1)
    with club.workers_stopped(), ThreadPoolExecutor() as workers:
        done(club, "close", 1)
        list(workers.map(advance_campaign, [club.service] * 2, [1, 1]))
    club.sweep()
    assert sum("AT THE TABLES" in mail.text for mail in club.inbox(ANN)) == 1
    assert (game_count(club), sum(points for _, _, points in table(club))) == (4, 22)
    with club.service.work() as work:
        bob = find_address(work, BOB).person
        assert len(organising.shown_to(work, bob)) == 1
        privacy.erase(work, bob)
    assert "Bob" not in done(club, "show", 1)
