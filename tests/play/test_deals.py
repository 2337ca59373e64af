"""Whoever tries to give a rival spice is told that there are no deals, and loses no order."""

import pytest

from pbem.commands import splitting
from pbem.commands.plain_press import Company
from tests.club import ANN, BOB, flat
from tests.play.test_press import texts, write
from tests.web.visitors import Visitor

TOLD = "This edition has no deals in spice"
RIVALS = Company(lambda name: name.lower() in ("fremen", "emperor", "bob"), lambda text: False)


@pytest.mark.parametrize(
    ("typed", "is_deal", "rest"),
    [
        ("send 3 spice to Fremen", True, ""),
        ("Can I give Bob some spice?", True, ""),
        ("pay the Fremen 2", True, ""),
        ("I'd like to bribe the Emperor.", True, ""),
        ("give Fremen 2 spice and ship 3 to Carthag", True, "ship 3 to Carthag"),
        ("buy 1, then transfer two spice to the Fremen", True, "buy 1"),
        ("I'll pay you 2 spice if you stay out of Carthag", True, None),
        ("ship 3 to Carthag to pay the Fremen 2", True, None),
        ("pay the Emperor 2 spice for a card", False, None),
        ("pay 4 spice to revive 2", False, None),
        ("play Guild Bribe; ship 5 to Carthag", False, None),
        ("send 3 to the Fremen", False, None),
        ("give me 2 spice", False, None),
    ],
)
def test_only_a_clause_that_is_a_deal_and_no_more_is_taken_out(typed, is_deal, rest):
    found = splitting.take_apart(typed, RIVALS)
    assert (found.offers_spice, found.rest) == (is_deal, typed if rest is None else rest)


def test_a_deal_by_mail_or_on_the_site_is_no_order_and_costs_none(club):
    club.begin_at("ship")
    assert TOLD in flat(write(club, ANN, "send 3 spice to Harkonnen")[ANN])
    assert club.sealed() == {}
    assert TOLD in flat(write(club, ANN, "Give Bob 2 spice.\nship 3 to Carthag")[ANN])
    assert club.sealed()["ship"].startswith("ship 3 to Carthag")
    got = write(club, ANN, "press to Harkonnen: I'll give you 2 spice for peace")
    assert TOLD in flat(got[ANN])
    assert BOB in got
    assert texts(club) == ["I'll give you 2 spice for peace"]
    ann = Visitor(club).sign_in(ANN).get("/games/1")
    for typed in ("pay Bob 2", "pay Bob 2 and drop two on Carthag", "pay Bob 2\nship 1 to Carthag"):
        assert TOLD in ann.get("/games/1").press("Send this text", orders=typed).text
    assert club.sealed()["ship"].startswith("ship 1 to Carthag")
