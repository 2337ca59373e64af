"""Orders that lean on the words around them: fallbacks, pronouns, and parts said only once."""

import pytest

from engine import Pace
from engine.decisions import order_sets
from engine.interpret import Talk, interpret
from tests.engine.support import game_at

HAND = 'battle_cards = ["Crysknife", "Snooper", "Shield"]'
RIVALS = {"harkonnen": "forces = { Carthag = 8 }", "fremen": "forces = { Arrakeen = 3 }"}
BOTH = f"forces = {{ Carthag = 8, Arrakeen = 2 }}; {HAND}"


def read(view, typed, earlier=""):
    standing = order_sets.amend(view, {}, order_sets.read(view, earlier)).sheet if earlier else {}
    return "; ".join(interpret(view, typed, standing).interpreted)


@pytest.mark.parametrize(
    "typed",
    [
        "Try Arrakeen with 3, and if it's blocked put them in Tuek's instead.",
        "I will send 3 troops to Arrakeen, and in case it is blocked, to Tuek's.",
        "First choice is 3 to Arrakeen, otherwise 3 to Tuek's.",
        "drop 3 on arrakeen (backup: tueks)",
    ],
)
def test_a_second_choice_of_place_becomes_an_else(typed):
    view = game_at("movement", Pace.POSTAL, atreides="spice = 6", harkonnen="").view("atreides")
    assert read(view, typed) == "ship 3 to Arrakeen else ship 3 to Tuek's Sietch"


@pytest.mark.parametrize(
    ("typed", "earlier", "orders"),
    [
        ("NOT CHANI. bring her back pls, plus the 2 free dudes", "", "revive free, Chani"),
        ("u forgot chani, i want her alive too", "revive free", "revive free, Chani"),
        ("pay the 5 spice to revive chani", "revive free", "revive free, Chani"),
        ("and the 2 free guys too", "revive Chani", "revive free, Chani"),
        ("Just one card, keeping the rest of the budget for troops.", "", "buy 1"),
    ],
)
def test_forces_and_leaders_are_revived_apart(typed, earlier, orders):
    fremen = 'spice = 7; tanks = 5; dead_leaders = ["Chani"]'
    game = game_at("gain_cards", Pace.POSTAL, "round = 2", fremen=fremen, harkonnen="")
    assert read(game.view("fremen"), typed, earlier) == orders


@pytest.mark.parametrize(
    "typed",
    [
        "Bashar takes the first one with 0. Caid takes the second with zero. He gets the snooper.",
        "Carthag is Bashar with no guys. Arrakeen is Caid with zero and the snooper.",
        "I spend 0 in all the battles. Bashar against Harkonnen. Caid and snooper against Fremen.",
    ],
)
def test_each_of_several_battles_gets_its_plan(typed):
    view = game_at("battle", Pace.EXPRESS, **RIVALS, imperium=BOTH).view("imperium")
    assert read(view, typed) == (
        "plan in Carthag, dial 0, leader Bashar; "
        "plan in Arrakeen, dial 0, leader Caid, defense Snooper"
    )


def test_the_battle_that_comes_after_is_not_fought_first():
    view = game_at("battle", Pace.POSTAL, atreides=BOTH, **RIVALS).view("atreides")
    assert read(view, "Arrakeen is the priority, Carthag after.") == "fight Fremen in Arrakeen"


def test_a_question_with_a_condition_is_no_plan():
    view = game_at("battle", Pace.TABLE, **RIVALS, imperium=BOTH).view("imperium")
    assert isinstance(interpret(view, "Quick q: if I dial 3 and win, do I hold Carthag?"), Talk)
