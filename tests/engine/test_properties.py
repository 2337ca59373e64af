"""What must hold in every game, tried on seeded random ones."""

import json
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import DocumentError, Game, OrderError, default_pack, read_orders
from engine.chance import seed_hash
from engine.decisions import decisions_for, order_sets
from engine.game import RULES_VERSION
from engine.orders.grammar import FORMS
from engine.orders.types import Pass, Slot
from engine.record import Record, digest, entries_of, verify
from engine.report import briefing
from engine.report.news import news
from tests.engine.support import (
    BOTS,
    bot_orders,
    mid_games,
    new_game,
    orders_in,
    seed_of,
    state_of,
    twin,
    waits,
)

PACK = default_pack()


@pytest.fixture(scope="module")
def games():
    return list(mid_games(24))


@pytest.fixture(scope="module")
def seats(games):
    return [(game, faction) for game in games for faction in game.requests]


def test_the_random_games_reach_every_decision(seats):
    assert {slot for game, faction in seats for slot in game.requests[faction]} == set(Slot)


def assert_conserved(game):
    state = state_of(game)
    for key, mine in state.public.holdings.items():
        assert mine.reserves + mine.tanks + sum(mine.forces.values()) == 20
        assert min(mine.reserves, mine.tanks, mine.spice) >= 0
        assert all(count > 0 for count in mine.forces.values())
        assert Counter(mine.dead_leaders) <= Counter(list(game.setting.factions[key].leaders))
        assert len(state.secrets[key].battle_cards) <= 4
        assert len(state.secrets[key].market_cards) <= 3
    for name, deck in state.decks.items():
        hands = [c for each in state.secrets.values() for c in getattr(each, f"{name}_cards", ())]
        assert Counter(deck.cards + deck.discards + hands) == Counter(PACK.decks[name])


@pytest.mark.parametrize("bot", [None, *BOTS])
def test_bots_play_legally_to_an_end_and_nothing_is_lost_or_made(bot):
    for number in range(100, 104 if bot == "search" else 180):
        game = new_game(number)
        for _ in waits(game, number, bot):
            assert game.wait < 400
            assert_conserved(game)
        assert_conserved(game)
        assert game.winners and 3 <= game.view(None).public.round <= 5


def recorded(number):
    game, dice = new_game(number), Random(number)
    entries, events = [], [digest(game.opening)]
    while game.requests:
        missed = [faction for faction in game.requests if dice.random() < 0.15]
        orders = {key: each for key, each in bot_orders(game, dice).items() if key not in missed}
        turn = game.resolve(orders, missed)
        assert all(
            str(line).endswith(".")
            for k in turn.sheets
            for line in news(game.setting, turn.events, k)
        )
        entries += entries_of(turn, missed)
        events.append(digest(turn.events))
    return game, Record(
        format=2,
        rules_version=RULES_VERSION,
        pack=PACK.source,
        options=game.setting.options,
        seed_hash=seed_hash(seed_of(number)),
        seed=seed_of(number).hex(),
        entries=entries,
        events=events,
        winners=list(game.winners),
    )


@pytest.mark.parametrize("number", range(16))
def test_the_record_replays_to_the_same_state(number):
    game, record = recorded(number)
    read = Record.model_validate_json(record.model_dump_json())
    assert verify(read).snapshot() == game.snapshot()


@pytest.mark.parametrize(
    ("key", "value"),
    [("seed", "0" * 64), ("seed", None), ("winners", []), ("events", [])],
)
def test_a_changed_record_is_refused(key, value):
    with pytest.raises(DocumentError, match=f"^{key}:"):
        verify(recorded(0)[1].model_copy(update={key: value}))


@pytest.mark.parametrize("number", range(8))
def test_a_game_saved_and_restored_at_every_wait_plays_the_same(number):
    game, restored, dice = new_game(number), new_game(number), Random(number)
    while game.requests:
        # A database may hand a JSON object's keys back in another order.
        saved = json.loads(json.dumps(restored.snapshot(), sort_keys=True))
        restored = Game.restore(PACK, game.setting.options, seed_of(number), saved)
        assert state_of(restored) == state_of(game)
        # The running game keeps its views from wait to wait; the restored one makes them anew.
        assert all(restored.view(seat) == game.view(seat) for seat in (None, *game.requests))
        orders = bot_orders(game, dice)
        assert restored.resolve(orders).events == game.resolve(orders).events


def test_examples_defaults_and_bots_orders_are_legal_and_survive_print_and_parse(seats):
    dice = Random(0)
    for game, faction in seats:
        view = game.view(faction)
        defaults = order_sets.flat(order_sets.complete(view, {}))
        for orders in (
            order_sets.example(view),
            defaults,
            *(BOTS[b](view, dice) for b in ("random", "steady")),
        ):
            for text in (order_sets.text_of(orders), "\n".join(order_sets.lines_of(orders))):
                reading = read_orders(game.setting, text)
                assert (reading.orders, reading.talk) == (orders, [])
            taken = order_sets.flat(order_sets.amend(view, {}, reading).sheet)
            assert {order for order in orders if order != Pass()} <= set(taken)


PROBES = [
    "keep Stilgar",
    "buy 3; revive 4",
    "play Ghola 2",
    "ship 3 to Carthag; move 3 from Carthag to Tabr",
    "play Truthtrance Fremen",
    "voice use poison",
    "buy 1; play Hajr if drawn; fight in Carthag",
    "ask first",
    "plan dial 1, leader Stilgar, weapon Lasgun; play Karama",
]


def answer(game, faction, text):
    try:
        return orders_in(game, faction, text)
    except OrderError as error:
        return error.line, error.message, error.suggestions


def told(game, seat):
    view = game.view(seat)
    public = [view, game.requests, briefing.conditions(view), briefing.standings(view)]
    if seat not in game.requests:
        return public
    parts = (briefing.task, briefing.questions, briefing.defaults, briefing.within_reach)
    return [
        *public,
        *(part(view) for part in (*parts, briefing.secrets, order_sets.example)),
        [decisions_for(view)[slot].choices(view) for slot in view.slots],
        [answer(game, seat, text) for text in PROBES],
    ]


def test_twins_tell_a_seat_the_same(games):
    for number, game in enumerate(games):
        for seat in (*game.requests, None):
            other = twin(game, seat, number)
            assert state_of(other) != state_of(game)
            assert told(other, seat) == told(game, seat)


def test_twins_ask_the_same_factions_next(games):
    """Up to the next roll or draw, and short of a battle, which rightly shows its secrets."""
    compared = 0
    for number, game in enumerate(games):
        phase = game.view(None).public.phase
        if phase in ("gain_cards", "revival", "movement"):
            one, other = twin(game, None, number), twin(game, None, number + 1000)
            for each in (one, other):
                each.resolve({})
            if one.view(None).public.round == game.view(None).public.round:
                assert one.requests == other.requests
                compared += 1
    assert compared > 50


WORDS = [
    *FORMS,
    *"to from else no use dial leader weapon defense traitor if drawn against in all free".split(),
    *", ; . 0 1 2 4 9 99 and poison cards Carthag Cielago Stilgar Paul Shield Fremen".split(),
    *("Old Gap", "Polar Sink", "\n", *PACK.market_cards),
]
TEXTS = st.one_of(
    st.text(max_size=40),
    st.builds(
        lambda line, at, words: " ".join([*line.split()[:at], *words, *line.split()[at + 1 :]]),
        st.sampled_from([*PROBES, *FORMS]),
        st.integers(0, 10),
        st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=5),
    ),
)


@settings(derandomize=True, max_examples=1500, deadline=None, database=None)
@given(text=TEXTS, pick=st.integers(0, 10_000))
def test_any_text_is_read_or_refused_with_something_to_send(seats, text, pick):
    game, faction = seats[pick % len(seats)]
    try:
        orders = orders_in(game, faction, text)
    except OrderError as error:
        assert error.message and error.suggestions
    else:
        assert orders_in(game, faction, order_sets.text_of(orders)) == orders
