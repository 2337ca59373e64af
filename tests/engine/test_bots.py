"""The search bot and hints: legal, and from a View alone."""

import pickle
from collections import Counter
from itertools import islice
from random import Random

import pytest

from engine.bots import BOTS as FULL_BOTS
from engine.bots.detached import Question, answer
from engine.bots.hints import hint
from engine.decisions import order_sets
from engine.orders.types import Slot
from tests.engine.support import BOTS, LINE_UPS, mid_games, new_game, orders_in, twin, waits


@pytest.mark.parametrize("number", range(len(LINE_UPS)))
def test_search_plays_legally_and_twins_give_it_the_same_orders(number):
    tried = Counter()
    seeds = range(number, 6 * len(LINE_UPS), len(LINE_UPS))
    for each in (game for seed in seeds for game in waits(new_game(seed), seed, "steady")):
        seat = Random(each.wait).choice(list(each.requests))
        # At express pace a shipment is not the first thing asked.
        slot = Slot.SHIP if Slot.SHIP in each.requests[seat] else each.requests[seat][0]
        kind = slot, each.view(seat).secrets.foreseen is None
        tried[kind] += 1
        if tried[kind] > 1:
            continue
        orders = BOTS["search"](each.view(seat), Random(1))
        assert orders == BOTS["search"](twin(each, seat, each.wait).view(seat), Random(1))
        order_sets.check(each.view(seat), order_sets.sort(each.view(seat), orders, {}))
    assert {Slot.SHIP, Slot.PLAN} <= {slot for slot, _ in tried}


def test_a_view_survives_the_way_to_another_process():
    for game in islice(mid_games(1), 20):
        for view in map(game.view, game.requests):
            question = pickle.loads(pickle.dumps(Question.of(view, "steady", b"dice")))
            assert answer(question) == order_sets.text_of(
                FULL_BOTS["steady"](view, Random(b"dice"))
            )


def test_a_hint_can_be_sent_as_it_is_and_knows_no_secret():
    for game in mid_games(2):
        for seat in game.requests:
            advice = hint(game.view(seat), Random(1))
            assert advice == hint(twin(game, seat).view(seat), Random(1))
            assert all(str(why).endswith(".") for _, why in advice)
            assert orders_in(game, seat, "\n".join(order for order, _ in advice))
