"""What a prompt tells a player who is about to decide."""

import re

import pytest

from engine import OrderError, Pace
from engine.decisions.opening import SteerStorm, storm_toll
from engine.report import briefing
from engine.report.story import story
from tests.engine.support import game_at, orders_in


def asked(game, faction, known=()):
    return " ".join(map(str, briefing.questions(game.view(faction), known)))


@pytest.fixture
def turn():
    return game_at(
        "gain_cards", Pace.EXPRESS, atreides="spice = 8; tanks = 2", imperium="spice = 1"
    )


@pytest.fixture
def crowd():
    return game_at(
        "battle",
        Pace.EXPRESS,
        atreides="forces = { Carthag = 5 }",
        fremen="forces = { Carthag = 3 }",
        harkonnen="forces = { Carthag = 2 }",
    )


@pytest.mark.parametrize("words", ['"else" names', "two rivals hold", "on spice collects 2"])
def test_how_to_text_fades(turn, words):
    assert words in asked(turn, "atreides")
    assert words not in asked(turn, "atreides", ("ship", "move"))


def test_only_the_seller_of_cards_may_count_on_their_sale(turn):
    assert "may pay for more" in asked(turn, "imperium")
    assert orders_in(turn, "imperium", "ship 3 to Carthag")
    game = game_at("gain_cards", Pace.EXPRESS, atreides="spice = 3", imperium="spice = 8")
    assert "may pay for more" not in asked(game, "atreides")
    with pytest.raises(OrderError, match="costs 5 spice, and you have 3"):
        orders_in(game, "atreides", "ship 5 to Carthag")


def test_a_battle_defines_the_dial_and_names_a_third_faction(crowd):
    text = asked(crowd, "fremen")
    assert "The dial is how many of your forces" in text
    assert "The Harkonnen also wait to fight there, with 2 forces." in text


def test_the_sample_of_a_plan_that_depends_on_prescience_is_legal(crowd):
    sample = re.search(r'like this: "(if weapon is .*?)"', asked(crowd, "atreides"))[1]
    assert sample in map(str, orders_in(crowd, "atreides", sample))


def test_the_storm_names_the_forces_in_its_path():
    held = "forces = { 'The Minor Erg 5' = 3, Carthag = 2 }"
    view = game_at("movement", Pace.POSTAL, atreides=held, fremen="").view("atreides")
    assert [storm_toll(view, "atreides", steps) for steps in (3, 4)] == [0, 3]
    text = str(SteerStorm().question(view))
    assert text.endswith("It would take your 3 in The Minor Erg 5 (on 4 or more).")


def test_the_news_has_one_line_for_a_factions_turn(turn):
    texts = {"atreides": "buy 1; revive 2; ship 3 to Carthag", "imperium": "ship 1 to Arrakeen"}
    events = turn.resolve({key: orders_in(turn, key, text) for key, text in texts.items()}).events
    assert list(map(str, story(turn.setting, events, "imperium")[0].lines[:2])) == [
        "Atreides: bought 1 card, revived 2 forces, shipped 3 to Carthag.",
        "You: shipped 1 to Arrakeen.",
    ]
