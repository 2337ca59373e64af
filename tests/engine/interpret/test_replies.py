"""The stored replies are read as well as they were. Fresh ones score lower: see the manual."""

import pytest

from engine import Pace
from engine.decisions import order_sets
from engine.interpret import Orders, Question, interpret
from tests.engine.interpret import replies
from tests.engine.support import game_at

# Labels that leave out a sector or that a reader could dispute, and faults that remain.
MISREAD = {"b-080", "b-120", "m-094", "o-034"}


def test_no_other_reply_is_misread_and_most_orders_are_understood():
    """A sample, to be quick. `benchmarks.own_words` judges them all."""
    verdicts = {reply: replies.verdict(reply) for reply in replies.stored()[::12]}
    assert {reply.id for reply, verdict in verdicts.items() if verdict == "misread"} <= MISREAD
    orders = [verdict for reply, verdict in verdicts.items() if reply.is_order]
    assert orders.count("right") >= 0.9 * len(orders)


@pytest.fixture
def battle():
    hand = 'battle_cards = ["Crysknife", "Snooper", "Baliset", "Kulon"]'
    forces = "forces = { Carthag = 8 }"
    return game_at("battle", Pace.TABLE, fremen=f"{forces}; {hand}", harkonnen=forces).view(
        "fremen"
    )


@pytest.mark.parametrize(
    ("typed", "cards"),
    [
        ("Stilgar, 3 troops, and keep a snooper for protection", "defense Snooper"),
        ("Stilgar, dial 3, snooper in case they poison him", "defense Snooper"),
        ("Stilgar and 3 men with both junk cards", "weapon Baliset, defense Kulon"),
    ],
)
def test_cards_that_are_named_loosely_are_played(battle, typed, cards):
    found = interpret(battle, typed)
    assert isinstance(found, Orders)
    assert found.interpreted == [f"plan dial 3, leader Stilgar, {cards}"]


def test_the_cards_of_an_earlier_battle_are_asked_for(battle):
    assert isinstance(interpret(battle, "Same cards as last time but Chani, dial 1"), Question)


def test_one_fewer_counts_from_the_dial_that_stands(battle):
    standing = order_sets.amend(battle, {}, order_sets.read(battle, "plan dial 4, leader Chani"))
    found = interpret(battle, "one fewer on the dial", standing.sheet)
    assert found.interpreted == ["plan dial 3, leader Chani"]


@pytest.mark.parametrize(
    ("typed", "plan"),
    [
        ("keep one alive then. rest the same", "dial 7, leader Chani, weapon Crysknife"),
        ("Stilgar with 4. everything else as before", "dial 4, leader Stilgar, weapon Crysknife"),
        ("you missed the snooper", "dial 8, leader Chani, weapon Crysknife, defense Snooper"),
        (
            "Jamis, 3, knife, and ditch the Kulon",
            "dial 3, leader Jamis, weapon Crysknife, defense Kulon",
        ),
    ],
)
def test_a_plan_that_stands_is_amended(battle, typed, plan):
    earlier = order_sets.read(battle, "plan dial 8, leader Chani, weapon Crysknife")
    found = interpret(battle, typed, order_sets.amend(battle, {}, earlier).sheet)
    assert found.interpreted == [f"plan {plan}"]


def test_as_before_with_nothing_before_is_asked_about(battle):
    assert isinstance(interpret(battle, "Stilgar with 4, the rest as before"), Question)


def test_move_all_beside_talk_stays_as_it_was_written():
    forces = "forces = { Carthag = 8 }"
    view = game_at("movement", Pace.POSTAL, fremen=forces, harkonnen="").view("fremen")
    found = interpret(view, "move all from Carthag to Arrakeen\n\nI really hate the storm")
    assert [str(order) for order in found.reading.orders] == ["move all from Carthag to Arrakeen"]
    assert not found.interpreted


@pytest.mark.parametrize(
    ("typed", "plan"),
    [
        (
            "chani w the knife, not spending any troops on this one",
            "0, leader Chani, weapon Crysknife",
        ),
        ("chani, dial nothing i need that one guy alive", "0, leader Chani"),
        (
            "My lasgun has gone, a pity. Chani shall lead, with the knife, at a cost of one force.",
            "1, leader Chani, weapon Crysknife",
        ),
        (
            "Chani will attack with five, and will keep a snooper by her.",
            "5, leader Chani, defense Snooper",
        ),
    ],
)
def test_a_plan_is_found_among_remarks(battle, typed, plan):
    assert interpret(battle, typed).interpreted == [f"plan dial {plan}"]


def test_prescience_and_the_voice_can_differ_for_each_rival():
    rivals = {"harkonnen": "forces = { Carthag = 8 }", "fremen": "forces = { Arrakeen = 3 }"}
    both = "forces = { Carthag = 8, Arrakeen = 2 }"
    seer = game_at("battle", Pace.POSTAL, **rivals, atreides=both).view("atreides")
    found = interpret(
        seer, "defence for the harkonnen fight, and for the fremen tell me his weapon"
    )
    assert [order.split(" in ")[0] for order in found.interpreted] == [
        "ask defense against Harkonnen",
        "ask weapon against Fremen",
    ]
    voice = game_at("battle", Pace.POSTAL, **rivals, imperium=both).view("imperium")
    typed = "Since I hold a snooper, it is projectile weapons that I must prohibit."
    assert interpret(voice, typed).interpreted == ["voice no projectile"]
