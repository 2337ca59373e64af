"""Handing a seat over in mid-game, by invitation and by link."""

import re

import pytest
from sqlalchemy import select

from pbem.play import overview
from pbem.store.models import Person
from tests.club import ANN, BOB, CAT, DAN, flat
from tests.moderation.test_acts import EVE, audit, by_command, by_mail, say
from tests.moderation.test_desk import listed
from tests.play.test_press import MODERATED
from tests.web.visitors import Visitor


def holder(club):
    with club.match() as match:
        person = match.seat("harkonnen").tenure.person
        return person and person.addresses[0].email


def by_site(club, act):
    page = Visitor(club).sign_in(DAN).get("/games/1/moderate")
    return page.press("Replace", faction="harkonnen", player="link").value("link")


def link(club, do=by_mail):
    return re.search(r"/seat/[\w-]+", do(club, "replace Harkonnen with link"))[0]


@pytest.mark.parametrize("do", [by_mail, by_command, by_site])
def test_a_link_hands_the_seat_to_one_person_even_where_sign_up_is_closed(make_club, do):
    club = make_club(signup="invited")
    club.begin(proposal=MODERATED)
    path = link(club, do)
    assert audit(club)[-1].endswith("offered the Harkonnen seat by a link.")
    assert path not in Visitor(club).sign_in(ANN).get("/games/1").html.html
    eve = Visitor(club).get(path)
    assert all(words in eve.text for words in ("round 1 of 5", "14 days of vacation"))
    eve.press("Mail me a link", email=EVE)
    eve.get(club.link(club.last(EVE), "/sign-in/")).press("Sign in")
    assert holder(club) is None
    assert "The seat is yours" in eve.press("Take the seat").text
    assert (holder(club), listed(club)) == (EVE, [])
    assert "YOUR SECRETS" in club.last(EVE).text
    assert Visitor(club).get(path).status == 410
    Visitor(club).post("/sign-in", email=CAT, next=path)
    assert len(club.column(select(Person.id).where(Person.addresses.any(email=CAT)))) == 0


def test_a_link_is_not_for_those_who_know_secrets_and_it_ends(club):
    club.begin(proposal=MODERATED, deadline="P30D")
    old, path = link(club), link(club)
    for who, why in ((ANN, "played another seat"), (DAN, "may have seen secrets")):
        assert why in Visitor(club).sign_in(who).get(path).press("Take the seat").text
    say(club, EVE, "help")
    eve = Visitor(club).sign_in(EVE)
    assert (eve.post(old).status, eve.post(path[:-1] + "x").status) == (410, 404)
    club.later(days=8)
    assert (eve.post(path).status, holder(club)) == (410, None)


def test_an_invitation_tells_the_position_and_shows_on_the_pages(club):
    club.begin_at("ship", proposal=MODERATED)
    by_mail(club, f"replace Harkonnen with {EVE}")
    told = flat(club.last(EVE))
    assert all(words in told for words in ("take over the Harkonnen", "round 1 of 5", "Carthag"))
    assert "14 days of vacation" in told
    assert "YOUR SECRETS" not in told
    with club.match() as match:
        assert [seat["invited"] for seat in overview.summary(match)["seats"]] == [False, True]
    dan = Visitor(club).sign_in(DAN)
    for path in ("/desk", "/games/1/moderate"):
        assert f"{EVE} is invited to the Harkonnen seat until" in dan.get(path).text
    seen = Visitor(club).sign_in(ANN).get("/games/1").text
    assert ("until a substitute takes over" in seen, EVE in seen) == (True, False)
    Visitor(club).sign_in(EVE).get("/").press("Accept")
    assert holder(club) == EVE


def test_an_expired_invitation_cannot_be_accepted(club):
    club.begin(proposal=MODERATED, deadline="P30D")
    by_mail(club, f"replace Harkonnen with {EVE}")
    invitation, eve = club.last(EVE), Visitor(club).sign_in(EVE).get("/")
    club.later(days=8)
    assert "has expired" in flat(club.reply(EVE, "accept", invitation))
    assert "has expired" in eve.press("Accept").text
    assert "You are invited" not in eve.get("/").text
    assert holder(club) is None
    assert "Nobody took the Harkonnen seat" in str(listed(club)[0].text)


@pytest.mark.parametrize(
    "act", ["replace Harkonnen with bot", f"replace Harkonnen with {BOB}", "abandon because x"]
)
def test_the_desk_stops_asking_for_a_player(club, act):
    club.begin(proposal=MODERATED)
    by_mail(club, f"replace Harkonnen with {EVE}")
    club.reply(EVE, "decline")
    assert [item.topic for item in listed(club)] == ["declined"]
    by_mail(club, act)
    assert "declined" not in [item.topic for item in listed(club)]
