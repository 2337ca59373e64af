"""Express pace: one wait for the turn, and one for all of its battles."""

from random import Random
from statistics import median

import pytest

from engine import OrderError, Pace, default_pack, read_orders
from engine.decisions import ahead, order_sets
from engine.events import Kind
from engine.interpret import interpret
from engine.orders.types import Slot
from engine.simulation import play
from tests.engine.support import BOTS, game_at, orders_in, state_of

HAND = 'battle_cards = ["Crysknife", "Snooper", "Shield", "Chaumas"]'
LOSES = "plan in Arrakeen, dial 0, leader Jamis, weapon Crysknife"


def resolve(game, **texts):
    orders = {faction: orders_in(game, faction, text) for faction, text in texts.items()}
    return game.resolve(orders).events


def facts(events, kind, faction):
    return [e.facts for e in events if e.kind is kind and e.facts.get("faction") == faction]


def turn(top_card=None):
    game = game_at(
        "gain_cards",
        Pace.EXPRESS,
        atreides="spice = 8; tanks = 4; forces = { Carthag = 2 }",
        imperium="spice = 1; forces = { Arrakeen = 2 }",
    )
    deck = state_of(game).decks["market"].cards
    deck += [deck.pop(deck.index(top_card))] if top_card else []
    return game


def test_one_wait_carries_the_round_to_its_battle_plans_in_the_rules_order():
    game = turn()
    events = resolve(
        game,
        atreides="ask dial; buy 1; revive 2; ship 3 to Arrakeen",
        imperium="ship 3 to Carthag; voice use poison against Atreides in Carthag",
    )
    told = [event.kind for event in events if event.audience is None]
    assert told[:4] == [Kind.BOUGHT, Kind.REVIVED, Kind.SHIPPED, Kind.SHIPPED]
    assert [each["territory"] for each in facts(events, Kind.VOICED, "imperium")] == ["Carthag"]
    assert len(facts(events, Kind.ASKED, "atreides")) == 2
    assert dict(game.requests) == {"atreides": (Slot.PLAN,), "imperium": (Slot.PLAN,)}


def test_the_shipment_shrinks_to_the_spice_that_is_left_and_the_move_with_it():
    game, text = turn(), "buy 2; revive 3; ship 6 to Tabr; move 5 from Tabr to Rock Outcroppings"
    view = game.view("atreides")
    notes = order_sets.amend(view, {}, order_sets.read(view, text)).notes
    assert any("sure to bring in only 2" in str(note) for note in notes)
    events = resolve(game, atreides=text)
    assert facts(events, Kind.SHIPPED, "atreides")[0]["count"] == 2
    assert facts(events, Kind.MOVED, "atreides")[0]["taken"] == {"Sietch Tabr": 2}
    assert facts(events, Kind.ORDER_FAILED, "atreides")[0]["reason"].endswith("only 2")


@pytest.mark.parametrize(("drawn", "moves"), [("Hajr", 2), ("Karama", 1)])
@pytest.mark.parametrize(
    "text",
    [
        "play Hajr if drawn; move 1 from Carthag to Tsimpo; move 1 from Carthag to Arsunt",
        "if I hold Hajr: play Hajr; move 1 from Carthag to Tsimpo; move 1 from Carthag to Arsunt "
        "else move 1 from Carthag to Tsimpo",
    ],
)
def test_an_order_may_depend_on_a_card_just_drawn(drawn, moves, text):
    events = resolve(turn(drawn), atreides=f"buy 1\n{text}")
    assert len(facts(events, Kind.MOVED, "atreides")) == moves


def test_the_order_of_battles_is_given_before_they_are_known():
    game = turn()
    resolve(game, atreides="ship 1 to Arrakeen; fight in Carthag", imperium="ship 1 to Carthag")
    assert [battle.territory for battle in game.view(None).public.battles] == [
        "Carthag",
        "Arrakeen",
    ]


@pytest.fixture
def two():
    """The Fremen fight the Harkonnen in Arrakeen, and then the Atreides, who ask, in Carthag."""
    return game_at(
        "battle",
        Pace.EXPRESS,
        fremen=f"forces = {{ Arrakeen = 2, Carthag = 5 }}; {HAND}",
        harkonnen="forces = { Arrakeen = 9 }",
        atreides='forces = { Carthag = 5 }; battle_cards = ["Snooper", "Shield"]',
    )


def fight(game, carthag, atreides="plan dial 1, leader Leto"):
    baron = "plan dial 8, leader Baron"
    return resolve(game, fremen=f"{LOSES}\n{carthag}", harkonnen=baron, atreides=atreides)


def test_a_spoilt_plan_uses_its_else(two):
    first = "plan in Carthag, dial 2, leader Chani, weapon Crysknife"
    events = fight(two, f"{first} else plan dial 3, leader Chani, weapon Chaumas")
    assert facts(events, Kind.PLAN_SHOWN, "fremen")[1]["weapon"] == "Chaumas"
    assert facts(events, Kind.ORDER_FAILED, "fremen")[0]["order"] == first
    assert two.view(None).public.round == 3


def test_a_spoilt_plan_with_no_else_is_asked_again_and_the_seer_is_shown_nothing_yet(two):
    events = fight(two, "plan in Carthag, dial 2, leader Chani, weapon Crysknife")
    assert dict(two.requests) == {"fremen": (Slot.PLAN,)}
    assert not facts(events, Kind.FORESAW, "atreides") + facts(events, Kind.PLAN_SHOWN, "atreides")
    events = resolve(two, fremen="plan dial 4, leader Stilgar")
    assert facts(events, Kind.PLAN_SHOWN, "atreides")[0]["leader"] == "Duke Leto"


def test_the_seer_gets_the_plan_for_what_is_shown(two):
    cases = "if weapon is poison: plan dial 1, leader Leto, defense Snooper\n"
    cases += "else plan dial 2, leader Paul"
    events = fight(two, "plan in Carthag, dial 2, leader Chani, weapon Chaumas", cases)
    assert facts(events, Kind.PLAN_SHOWN, "atreides")[0]["defense"] == "Snooper"


def test_the_seer_may_be_shown_first_at_the_cost_of_a_wait(two):
    fight(two, "plan in Carthag, dial 2, leader Chani, weapon Chaumas", "ask first")
    assert dict(two.requests) == {"atreides": (Slot.PLAN,)}
    assert two.view("atreides").secrets.foreseen == "Chaumas"


def test_a_later_reply_replaces_only_the_plans_of_its_own_battles(two):
    view = two.view("fremen")
    first = order_sets.amend(view, {}, order_sets.read(view, LOSES))
    assert "no plan for Carthag" in str(first.notes[-1])
    second = order_sets.read(view, "plan against Atreides, dial 1, leader Chani")
    both = order_sets.flat(order_sets.amend(view, first.sheet, second).sheet)
    assert [*map(str, both)] == [LOSES, "plan in Carthag, dial 1, leader Chani"]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("plan dial 1, leader Chani", "Say which battle"),
        ("plan in Tabr, dial 1, leader Chani", "no such battle"),
        ("plan in Arrakeen, dial 3, leader Chani", "from 0 to 2"),
        ("ask first in Carthag", "nothing to show"),
        ("if weapon is poison: plan in Carthag, dial 1, leader Chani", "has not shown"),
        ("pass plan", "cannot pass"),
    ],
)
def test_a_plan_that_cannot_be_is_refused(two, text, why):
    with pytest.raises(OrderError, match=why):
        orders_in(two, "fremen", text)


def test_plans_ahead_answer_the_wait_only_if_each_battle_has_one(two):
    view = two.view("fremen")
    intents = [
        ahead.Intent(Slot.PLAN, 2, tuple(read_orders(two.setting, text).orders))
        for text in ("plan in Carthag, dial 1, leader Chani", "plan dial 0, leader Jamis")
    ]
    assert not ahead.answer(view, intents[:1]).whole
    assert ahead.answer(view, intents).whole


@pytest.mark.parametrize(
    ("typed", "orders"),
    [
        (
            "ill get a card. drop 4 on tabr. show me their leader",
            "buy 1; ship 4 to Sietch Tabr; ask leader",
        ),
        ("I won't buy or ship this round", "pass buy; pass ship"),
        ("two cards, then land as many as I can afford in Tabr", "buy 2; ship 4 to Sietch Tabr"),
    ],
)
def test_a_whole_turn_in_own_words(typed, orders):
    assert "; ".join(interpret(turn().view("atreides"), typed).interpreted) == orders


def test_plans_in_own_words(two):
    typed = "Arrakeen: Jamis, 0, knife. Chani with 2 against the Atreides"
    assert interpret(two.view("fremen"), typed).interpreted == [
        LOSES,
        "plan in Carthag, dial 2, leader Chani",
    ]
    typed = "Leto with 3, snooper if poison, otherwise shield"
    assert interpret(two.view("atreides"), typed).interpreted == [
        "if weapon is poison: plan dial 3, leader Duke Leto, defense Snooper "
        "else plan dial 3, leader Duke Leto, defense Shield"
    ]


def test_every_bot_answers_both_waits(two):
    for game in (turn(), two):
        for bot in BOTS.values():
            for faction in game.requests:
                text = order_sets.text_of(bot(game.view(faction), Random(0)))
                assert not text or orders_in(game, faction, text)


def test_a_game_takes_few_waits():
    games = [play(default_pack(), ["steady"] * 4, Pace.EXPRESS, 1, number) for number in range(9)]
    assert median(game.waits for game in games) <= 14
