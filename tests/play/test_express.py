"""Express pace through each of the service's doors."""

from click.testing import CliRunner

from pbem.games import export
from tests.campaigns import leagues
from tests.club import ANN, BOB, flat
from tests.web.visitors import Visitor, api_token
from workers.entry import cli

TWO_BATTLES = "ship 4 to Carthag; move 2 from Carthag to Arrakeen"


def to_two_battles(club):
    club.begin(pace="express")
    for who in (BOB, ANN):
        club.reply(who, TWO_BATTLES)
    assert "plan 2 battles" in club.last(ANN).text


def test_a_receipt_names_the_battle_of_each_plan(club):
    to_two_battles(club)
    receipt = flat(club.reply(ANN, "plan dial 1, leader Leto\nplan dial 0, leader Paul"))
    for place in ("Carthag", "Arrakeen"):
        assert f"Against the Harkonnen in {place} you play no weapon and no defense." in receipt


def test_the_seers_form_has_one_plan_until_a_case_is_given_its_own(club):
    to_two_battles(club)
    ann = Visitor(club).sign_in(ANN)
    usual = {"b0_dial": "0", "b0_c0_own": None, "b0_c1_own": None, "b0_c2_own": None}
    ann.get("/games/1").press("Preview", **usual).press("Send orders")
    first = club.sealed()["plan"]
    assert first.startswith("plan in ") and ", dial 0" in first.partition(";")[0]
    page = ann.get("/games/1").press("Preview", b0_c0_own="on")
    assert page.value("b0_c0_weapon") == page.value("b0_weapon") != ""
    page.press("Preview", b0_c0_dial="1").press("Replace my orders")
    case, _, otherwise = club.sealed()["plan"].partition("\n")[0].partition(" else ")
    assert case.startswith("if weapon is lasgun") and "dial 1" in case and "dial 0" in otherwise


def test_a_game_with_a_hint_the_api_and_orders_ahead_verifies(club, tmp_path):
    club.begin(pace="express")
    assert "ask weapon" in club.reply(ANN, "hint").text
    client = Visitor(club).client
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {api_token(club, ANN)}"
    choices = client.get("/api/v1/games/1/choices").json
    assert {"keep", "buy", "ship", "ask"} <= choices["slots"].keys()
    order = {"wait": choices["wait"], "text": "ship 2 to Carthag\nnext round: ship 1 to Carthag"}
    assert "ship 2 to Carthag" in client.post("/api/v1/games/1/orders", json=order).json["orders"]
    club.reply(BOB, "buy 0")
    assert "Round 2" in club.last(ANN).text and "Ship: ship 1 to Carthag" in club.last(ANN).text
    club.play_until(None)
    with club.match() as match:
        (tmp_path / "record.json").write_text(export.record_of(match, True).model_dump_json())
    assert (
        "won by"
        in CliRunner().invoke(cli, ["game", "verify", str(tmp_path / "record.json")]).output
    )


def test_a_league_plays_at_express_pace(club):
    leagues.found(club, 4, "pace=express")
    leagues.done(club, "next", 1)
    club.game_id = 1
    with club.match() as match:
        assert match.wait and match.setting.pace.express
