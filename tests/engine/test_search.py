"""The search bot's choices, where the right one is plain."""

from collections import Counter
from random import Random

import pytest

from engine import Pace
from engine.bots import BOTS
from engine.bots.express import at_any_pace
from engine.bots.search import search_orders
from engine.bots.search.cases import decision_list
from engine.bots.search.odds import betrayal_chance
from engine.bots.search.options import Option, Step
from engine.decisions import order_sets
from engine.orders.types import If
from tests.engine.support import LINE_UPS, game_at, new_game, orders_in, send


def searched(game, faction, samples=8):
    """The bot's orders as the service gets them, which is as text."""
    return order_sets.text_of(search_orders(game.view(faction), Random(1), samples))


@pytest.mark.parametrize("number", range(len(LINE_UPS)))
def test_its_orders_read_back_the_same_through_a_whole_game(number):
    game, dice = new_game(number), Random(number)
    seat = game.view(None).public.turn_order[-1]
    bot = at_any_pace(lambda view, dice: search_orders(view, dice, samples=6))
    while game.requests:
        orders = {key: BOTS["steady"](game.view(key), dice) for key in game.requests}
        if seat in orders:
            view = game.view(seat)
            orders[seat] = bot(view, dice)
            read = orders_in(game, seat, order_sets.text_of(orders[seat]) or "pass")
            assert not orders[seat] or read == order_sets.flat(
                order_sets.sort(view, orders[seat], {})
            )
        game.resolve(orders)


def test_it_takes_two_strongholds_in_one_turn_to_win():
    game = game_at(
        "movement",
        Pace.TABLE,
        "round=3",
        atreides='spice=4; forces={"Tuek\'s Sietch"=2}',
        harkonnen="spice=0",
    )
    send(game, atreides=searched(game, "atreides"))
    while game.requests and game.view(None).public.round == 3:
        send(game)
    assert game.winners == ["atreides"]


def test_acting_last_and_unseen_it_gives_a_turn_for_each_case():
    game = game_at(
        "movement",
        Pace.POSTAL,
        harkonnen="spice=10",
        imperium="spice=10",
        atreides="spice=10",
    )
    orders = orders_in(game, "atreides", searched(game, "atreides", samples=24))
    assert all(isinstance(order, If) for order in orders)
    assert orders


def test_a_case_is_split_off_only_if_it_gains():
    carthag, arrakeen = (Option(Step(None, place, 4)) for place in ("Carthag", "Arrakeen"))
    seen = [Counter(Carthag=5)] * 3 + [Counter()] * 5
    chances = {carthag: [0.1] * 3 + [0.9] * 5, arrakeen: [0.5] * 8}
    (clause, then), last = decision_list(chances, seen)
    assert (str(clause), then) == ("5 or more anyone in Carthag", arrakeen)
    assert last == (None, carthag)
    assert decision_list(chances | {arrakeen: [0.1] * 8}, seen) == [(None, carthag)]


def test_it_dials_no_more_than_a_sure_win_needs():
    game = game_at(
        "battle",
        Pace.POSTAL,
        harkonnen='spice=5; forces={Carthag=12}; battle_cards=["Lasgun"]',
        fremen="spice=5; forces={Carthag=1}",
    )
    (plan,) = orders_in(game, "harkonnen", searched(game, "harkonnen"))
    assert (plan.dial, plan.weapon) == (0, "Lasgun")


def test_the_chances_of_each_traitor_add_up_to_the_number_held():
    view = new_game(0).view("atreides")
    own = view.setting.factions["fremen"].leaders
    others = [name for each in view.setting.factions.values() for name in each.leaders]
    kept = [betrayal_chance(view, "fremen", name) for name in others if name not in own]
    # The rest is the chance that the Fremen drew only their own leaders.
    assert sum(kept) == pytest.approx(1, abs=0.001)
    assert sum(betrayal_chance(view, "harkonnen", name) for name in others) == pytest.approx(4)
