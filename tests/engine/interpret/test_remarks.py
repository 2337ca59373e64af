"""Orders that lean on the words around them: fallbacks, pronouns, and parts said only once."""

import pytest

from engine import Pace
from engine.decisions import ahead, order_sets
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
        "Put 3 into Arrakeen, or Tuek's if Arrakeen turns out to be closed.",
        "Ship 3 to Arrakeen. If that should be closed by my turn, send them to Tuek's instead.",
        "First choice is to ship 3 to Arrakeen, or else, only if it is closed, 3 to Tuek's.",
        "3 to Arrakeen with Tuek's as my backup",
        "Dear Game Master,\n\n3 to Arrakeen. if arrakeen is blocked just put the 3 in tueks",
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
        "1) Bashar, 0 troops\n2) Caid, nobody spent, snooper",
        "Bashar meets the Harkonnen with nobody. Other battle: Caid, snooper, zero men.",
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


def seat(phase, pace=Pace.POSTAL, faction="fremen", **holdings):
    holdings = {"harkonnen": "", **holdings}
    return game_at(phase, pace, "round = 2", **holdings).view(faction)


@pytest.mark.parametrize(
    ("typed", "earlier", "orders"),
    [
        (
            "RIP chani lol. No shopping, just give me my two free ones back",
            "",
            "buy 0; revive free",
        ),
        (
            "no cards, free troops only. can you show me where everyone is?",
            "",
            "buy 0; revive free",
        ),
        ("No not 4! only the 2 that are free", "revive 4", "revive free"),
        ("TWO. bring back 2 troops", "", "revive 2"),
        ("Just the freebies, saving up for Chani.", "", "revive free"),
        ("bring back two more on top of that", "revive 3", "revive 5"),
        ("1 card + all 5 back", "", "buy 1; revive 5"),
        ("empty the tanks", "", "revive 5"),
    ],
)
def test_remarks_revive_nobody(typed, earlier, orders):
    view = seat("gain_cards", fremen='spice = 9; tanks = 5; dead_leaders = ["Chani"]')
    assert read(view, typed, earlier).replace("pass buy", "buy 0") == orders


@pytest.mark.parametrize(
    ("typed", "orders"),
    [
        (
            "Put 2 in Habbanya sietch, or Tueks if thats blocked.",
            "ship 2 to Habbanya Sietch else ship 2 to Tuek's Sietch",
        ),
        (
            "Drop 5 on Tsimpo and from there on to Hagga Basin. Arrakeen and Tabr stay put.",
            "ship 5 to Tsimpo; move 5 from Tsimpo to Hagga Basin",
        ),
        (
            "Hajr, so I get two moves: 1 from Tabr to Carthag and 2 from Arrakeen to Carthag",
            "play Hajr; move 1 from Sietch Tabr to Carthag; move 2 from Arrakeen to Carthag",
        ),
        (
            "空降六個兵去哈加盆地採香料，要是進不去就改去厄拉金。",
            "ship 6 to Hagga Basin else ship 6 to Arrakeen",
        ),
        (
            "派七個兵到迦太格，再從裡面分三個走去哈加盆地。",
            "ship 7 to Carthag; move 3 from Carthag to Hagga Basin",
        ),
        (
            "五個兵空投迦太格，被擋住的話就改投哈巴亞穴地。接著從迦太格調四個去青波。",
            "ship 5 to Carthag else ship 5 to Habbanya Sietch; move 4 from Carthag to Tsimpo",
        ),
        ("The storm may hit Old Gap. Arrakeen to Tsimpo x2", "move 2 from Arrakeen to Tsimpo"),
        ("從惡拉金移一個兵到老隘口，遷徙先不要打", "move 1 from Arrakeen to Old Gap"),
    ],
)
def test_a_turn_with_a_second_step_or_choice(typed, orders):
    mine = 'spice = 9; market_cards = ["Hajr"]; forces = { Arrakeen = 3, "Sietch Tabr" = 2 }'
    assert read(seat("movement", faction="atreides", atreides=mine), typed) == orders


@pytest.mark.parametrize(
    ("typed", "earlier"),
    [
        ("chani and the knife, nobody spent", ""),
        ("Chani leads with the knife. Don't spend my last guy", ""),
        ("荃妮帶晶刃匕，一個兵都不出", ""),
        ("oh good point, keep my guy alive then", "plan dial 1, leader Chani, weapon Crysknife"),
    ],
)
def test_ways_to_dial_nothing(typed, earlier):
    one = "forces = { Carthag = 1 }"
    view = seat("battle", fremen=f"{one}; {HAND}", harkonnen=one)
    assert read(view, typed, earlier) == "plan dial 0, leader Chani, weapon Crysknife"


def test_a_second_choice_is_added_to_the_shipment_that_stands():
    view = seat("movement", faction="atreides", atreides="spice = 6")
    assert read(view, "Tuek's is my backup if i cant land", "ship 3 to Arrakeen") == (
        "ship 3 to Arrakeen else ship 3 to Tuek's Sietch"
    )


def test_a_question_about_distance_moves_nobody():
    view = seat("movement", fremen='forces = { "Sietch Tabr" = 2 }')
    typed = "How far is it from Carthag to The Great Flat? Could I get there in one move?"
    assert isinstance(interpret(view, typed), Talk)


def test_a_place_named_in_both_languages_keeps_its_sector():
    view = seat("movement", faction="atreides", atreides="spice = 6")
    found = interpret(view, "運輸 2 個兵到老隘口 Old Gap（經度 10）")
    assert order_sets.text_of(found.reading.orders) == "ship 2 to Old Gap 10"


@pytest.mark.parametrize("card", ["Reinforcements: no", "援軍：不用"])
def test_a_card_that_a_list_declines_is_not_played(card):
    one = "forces = { Carthag = 3 }"
    view = seat("battle", fremen=f'{one}; market_cards = ["Reinforcements"]', harkonnen=one)
    assert read(view, f"Leader: Chani\nTroops: 2\n{card}") == "plan dial 2, leader Chani"


@pytest.mark.parametrize(
    ("typed", "orders"),
    [
        ("make it 4 in the shipment", "ship 4 to Carthag else ship 4 to Arrakeen"),
        ("Ship 4 to Carthag, and never mind about Arrakeen", "ship 4 to Carthag"),
    ],
)
def test_a_new_number_keeps_the_second_choice(typed, orders):
    view = seat("movement", faction="atreides", atreides="spice = 6")
    assert read(view, typed, "ship 3 to Carthag else ship 3 to Arrakeen") == orders


def test_a_further_shipment_and_a_lasting_order_are_asked_about():
    view = seat("movement", faction="atreides", atreides="spice = 6")
    standing = order_sets.amend(view, {}, order_sets.read(view, "ship 3 to Carthag")).sheet
    assert "one shipment" in str(interpret(view, "also put 2 more in Arrakeen", standing).why)
    view = seat("gain_cards", fremen="tanks = 3")
    found = interpret(view, "just the free ones, from now on")
    assert found.options == ["revive free; always: revive free", "revive free"]


def test_pass_cards_takes_back_a_ghola_and_is_no_order_ahead():
    fremen = 'spice = 7; tanks = 5; market_cards = ["Ghola"]'
    view = game_at("gain_cards", Pace.POSTAL, fremen=fremen, harkonnen="").view("fremen")
    now, later = ahead.split(view, order_sets.read(view, "pass cards"))
    assert not later and order_sets.text_of(now.orders) == "pass cards"
