"""The trained network: what its forms can hold, and what it adds to the word lists."""

from random import Random

import pytest

from engine import Pace
from engine.decisions import order_sets
from engine.interpret import Orders, asides, interpret
from engine.interpret.learned import sheets
from engine.interpret.learned.reader import Reader
from engine.interpret.meanings import is_legal
from tests.engine.interpret.test_remarks import read
from tests.engine.support import bot_orders, game_at, mid_games
from tools.reader import examples

HAND = 'battle_cards = ["Crysknife", "Chaumas", "Snooper", "Shield"]'


@pytest.fixture
def battle():
    forces = "forces = { Carthag = 6 }"
    game = game_at("battle", Pace.POSTAL, fremen=f"{forces}; {HAND}", harkonnen=forces)
    return game.view("fremen")


@pytest.fixture
def turn():
    atreides = "spice = 8; forces = { Arrakeen = 4 }"
    return game_at("movement", Pace.POSTAL, atreides=atreides, harkonnen="").view("atreides")


def test_the_forms_give_back_the_orders_that_they_are_filled_in_from():
    dice, tried, held = Random(4), 0, 0
    for game in mid_games(8):
        for seat, orders in bot_orders(game, dice).items():
            view = game.view(seat)
            if not any(map(sheets.is_beyond, orders)):
                made = Reader(view, "", {}).guess(like=orders).orders
                tried += 1
                held += sheets.is_same(view, {}, made, orders)
    assert tried > 200 and held > 0.95 * tried


def test_the_weights_fit_the_features_that_the_code_gives():
    """A sample of what it was trained on. If this fails, train it again."""
    right = []
    for reply in examples.all_replies()[::150]:
        view, standing = examples.situation(reply.situation)
        if reply.means[0].islower() and view.slots and not standing:
            meant = order_sets.read(view, reply.means).orders
            if is_legal(view, {}, meant):
                guess = Reader(view, reply.text, {}).guess()
                right.append(sheets.is_same(view, {}, guess.orders, meant))
    assert len(right) > 80 and sum(right) > 0.9 * len(right)


@pytest.mark.parametrize(
    ("typed", "plan"),
    [
        (
            "Chani commands, with the knife in one hand and the shield in the other. I sacrifice "
            "3 soldiers. He can make 7 at the most, so it should be enough :)",
            "dial 3, leader Chani, weapon Crysknife, defense Shield",
        ),
        ("stil again with shield, dont spend anybody", "dial 0, leader Stilgar, defense Shield"),
        (
            "Jamis, 2 men, my poison and a snooper. Please play the Baron, Harkonnen, I'm begging",
            "dial 2, leader Jamis, weapon Chaumas, defense Snooper",
        ),
    ],
)
def test_a_plan_is_read_through_its_remarks(battle, typed, plan):
    assert read(battle, typed) == f"plan {plan}"


@pytest.mark.parametrize(
    ("typed", "orders"),
    [
        (
            "All 8 spice goes on shipping 8 into Carthag, then peel 3 off to sit in Tabr.",
            "ship 8 to Carthag; move 3 from Carthag to Sietch Tabr",
        ),
        (
            "Put three men down in Carthag. Should the others have closed it before my turn "
            "comes, then send them to Habbanya Sietch instead.",
            "ship 3 to Carthag else ship 3 to Habbanya Sietch",
        ),
    ],
)
def test_a_turn_is_read_in_words_that_no_list_has(turn, typed, orders):
    assert read(turn, typed) == orders


@pytest.mark.parametrize(
    "typed",
    [
        "Chani goes out with the Lasgun and my shield, and two of the lads are for the chop",
        "Chani and the knife, I suppose. No idea how many men, what a nightmare this is",
    ],
)
def test_what_is_missing_is_not_made_up(battle, typed):
    assert not isinstance(interpret(battle, typed), Orders)


def test_a_strict_order_is_never_overruled(turn):
    found = interpret(turn, "ship 3 to Carthag\n\nI had 4 in Tabr once, and miss them dearly.")
    assert isinstance(found, Orders) and not found.interpreted
    assert order_sets.text_of(found.reading.orders) == "ship 3 to Carthag"


def test_questions_and_messages_are_told_from_orders(turn):
    text = "Four to Carthag. I wonder whether the storm can reach it. Give Harkonnen my sympathies."
    order, question, message = asides.weighed_sentences(turn, text)
    assert max(order.asking, order.press) < 0.5 < min(question.asking, message.press)
