import pytest
from sqlalchemy import select

from pbem import people
from pbem.addresses import Mailbox
from pbem.errors import Refusal
from pbem.lobby import joining
from pbem.lobby.creation import Entrant, Proposal
from pbem.store.models import Game, Outbound
from tests.club import ANN, BOB, CAT, OPERATOR, flat

TWO = {
    "name": "Sietch Club",
    "faction1": "fremen",
    "faction2": "atreides",
    "player3": "",
    "player4": "",
}


@pytest.fixture
def host(club, visit):
    with club.service.work() as work:
        for email in (OPERATOR, ANN, BOB):
            people.register(work, Mailbox(email.partition("@")[0].title(), email)).text_only = True
    return visit(OPERATOR).get("/games/new")


def test_a_game_against_bots_begins_at_once_with_its_options(club, host):
    host.press("Create the game", name="Solo", player2="random", pace="table", deadline="3d")
    assert "Round 1" in host.text
    with club.match(1) as match:
        assert (match.options.pace, match.terms.deadline.days, len(match.game.seats)) == (
            "table",
            3,
            4,
        )


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ({"deadline": "soon"}, 'Time for each decision: "soon" is not a length of time'),
        ({"email2": "ann"}, "write it like ann@example.org"),
        ({"faction2": "fremen"}, "give each faction once"),
        ({"email2": OPERATOR}, "give each player once"),
        ({"pace": "fast"}, "Choose one of postal, express, table"),
        ({"faction2": "ix"}, "is not a faction"),
    ],
)
def test_a_faulty_proposal_is_explained_and_kept(club, host, typed, why):
    host.press("Create the game", **TWO | typed)
    assert host.status == 422 and why in host.text
    assert (host.value("name"), host.value("faction1")) == ("Sietch Club", "fremen")
    assert club.column(select(Game.id)) == []


def test_an_invitation_can_be_accepted_on_the_site(club, host, visit):
    host.press("Create the game", **TWO, email2=ANN)
    assert "invites you" in flat(club.last(ANN))
    assert f"Invited: {ANN}" in host.text
    assert "Round 1" in visit(ANN).press("Accept").text


def test_only_a_listed_game_can_be_joined_from_the_lobby(host, visit):
    host.press("Create the game", **TWO | {"name": "Private"})
    host.get("/games/new").press("Create the game", **TWO | {"name": "Public"}, listed="on")
    ann = visit(ANN).get("/lobby")
    assert "Public" in ann.text and "Private" not in ann.text
    assert "is private" in ann.post("/games/1/join").text
    late = visit(BOB).get("/games/2")
    assert "Round 1" in ann.get("/games/2").press("Play the Atreides").text
    assert "has begun" in late.press("Play the Atreides").text
    assert "You are watching" in visit().get("/games/2").text


def test_a_link_lets_a_newcomer_sign_up_and_sit_down(club, host, visit):
    link = host.press("Create the game", **TWO).value("link").removeprefix("https://dune.test")
    cat = visit().get(link).press("Mail me a link", email=CAT)
    cat.get(club.link(club.last(CAT), "/sign-in/")).press("Sign in")
    assert "Round 1" in cat.press("Play the Atreides").text
    visit().post("/sign-in", email="dan@players.test", next=link)
    assert club.inbox("dan@players.test") == []
    assert visit().get(link[:-1] + "x").status == 404


def test_the_host_alone_fills_seats_and_calls_off(club, host, visit):
    host.press(
        "Create the game", **TWO | {"player3": "person", "faction3": "imperium"}, listed="on"
    )
    ann = visit(ANN).get("/games/1").press("Play the Atreides")
    assert "Only the host" in ann.post("/games/1/seats", faction="imperium", player="steady").text
    assert "is taken" in host.post("/games/1/seats", faction="atreides", player="steady").text
    host.press("Set this seat", email=BOB)
    assert "you would be the Imperium" in flat(club.last(BOB))
    ann.get("/games/1").press("Leave")
    assert "The Atreides seat is open" in flat(club.last(OPERATOR))
    assert "Called off" in host.get("/games/1").press("Call it off").text
    assert "withdrawn" in flat(club.reply(BOB, "accept"))


def test_a_refused_game_leaves_nothing_in_a_transaction_that_goes_on(club, host):
    def invite(*emails):
        entrants = [Entrant(Mailbox("", email)) for email in emails]
        joining.host_game(work, people.find_address(work, ANN).person, Proposal("Mine", entrants))

    with club.workers_stopped(), club.service.work() as work:
        for _ in range(3):
            invite(ANN, BOB)
        with pytest.raises(Refusal, match="3 invitations to one address"):
            invite(ANN, CAT, BOB)
        for game in range(4):
            invite(*(f"p{game}{seat}@players.test" for seat in range(4)))
        with pytest.raises(Refusal, match="20 invitations in 24 hours"):
            invite("q1@players.test", "q2@players.test")
        assert people.find_address(work, CAT) is None
    assert len(club.column(select(Game.id))) == 7
    assert len(club.column(select(Outbound.id).where(Outbound.kind == "invitation"))) == 19
