import io

from engine import default_pack
from tests.campaigns.leagues import MODERATOR, done, finish_in_order, found, league_of, say
from tests.club import ANN, BOB, CAT
from tests.web.visitors import Visitor


def test_a_campaign_from_its_form_to_its_standings(club):
    club.invite()
    ann = Visitor(club).sign_in(ANN).get("/campaigns/new")
    assert (
        "Points by place: Give 4" in ann.press("Create the campaign", name="Cup", points="1").text
    )
    pack = default_pack().source.replace('name = "Arrakis"', 'name = "Ours"')
    ann.press(
        "Create the campaign", points="4 2 1 0", pack=(io.BytesIO(pack.encode()), "ours.toml")
    )
    with league_of(club) as league:
        assert league.pack.name == "Ours"
    assert "Line 2" in ann.press("Invite them", people=f"{BOB}\nnobody").text
    sheet = io.BytesIO(f"Name;Email\r\nBob;{BOB}\r\n".encode("utf-16"))
    assert (
        "Invited 1 person" in ann.press("Invite them", people="", file=(sheet, "roster.csv")).text
    )
    bob = Visitor(club).sign_in(BOB).get("/campaigns/1").press("Accept")
    ann.get("/campaigns/1").press("Join")
    ann.get("/campaigns/1/manage")
    assert "options are saved" in ann.press("Save the options", interval="5d").text
    ann.press("Start the round")
    finish_in_order(club, "Bob", "Ann")
    assert "1 Bob (you) Rated 11" in bob.get("/campaigns/1").text
    assert len(bob.html.css(".race > svg polyline")) == 2
    assert not bob.html.css("[style], style")
    assert "@" not in bob.text
    assert "1,Bob,4,1,1" in bob.client.get("/campaigns/1/standings.csv").text
    assert bob.get("/campaigns/1/manage").status == 403
    assert "Only the moderator" in bob.post("/campaigns/1", act="end").text
    assert bob.get("/campaigns/1?season=2").status == 404


def test_names_stay_text(club):
    found(club, 2)
    say(club, ANN, "my name is <b id=x>Ann</b> Lee")
    done(club, "next", 1)
    done(club, "close", 1)
    visitor = Visitor(club).sign_in(MODERATOR)
    for path in ("/campaigns/1", "/campaigns/1/manage"):
        assert "<b id=x>Ann" in visitor.get(path).text
        assert not visitor.html.css("#x")


def test_an_anonymous_campaign_shows_no_name_or_rating(club):
    found(club, 3, "anonymous=yes")
    done(club, "next", 1)
    done(club, "close", 1)
    text = Visitor(club).sign_in(CAT).get("/campaigns/1").text
    assert "(you)" in text
    assert not any(word in text for word in ("Ann", "Bob", "Rated"))
