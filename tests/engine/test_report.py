"""News, briefings and hints in the reader's language."""

from random import Random

import pytest

from engine import Pace
from engine.bots.hints import hint
from engine.decisions import order_sets
from engine.events import Event, Kind
from engine.messages import Language, Message, from_json, render, to_json
from engine.report import briefing
from engine.report.news import news, sentence
from engine.report.score import could_win
from engine.report.story import story
from engine.state import Phase
from tests.engine.support import bot_orders, copy_of, game_at, mid_games, new_game, orders_in

SETTING = new_game(0).setting


class Bracketed(Language):
    def template(self, singular, plural, count):
        return f"<{super().template(singular, plural, count)}>"


@pytest.mark.parametrize("number", range(4))
def test_every_line_is_a_message_that_can_be_stored(number):
    game, dice = new_game(number), Random(number)
    while game.requests:
        lines = []
        for seat in game.requests:
            view = game.view(seat)
            lines += [briefing.task(view), *briefing.conditions(view), *briefing.within_reach(view)]
            lines += [line for standing in briefing.standings(view) for line in standing.lines()]
            lines += [why for _, why in hint(view, dice)]
        events = game.resolve(bot_orders(game, dice)).events
        lines += [
            line for seat in game.setting.factions for line in news(game.setting, events, seat)
        ]
        for line in lines:
            assert render(line, Bracketed()).startswith("<")
            assert str(from_json(to_json(line))) == str(line)


def test_a_correction_is_translated_unless_it_was_stored_without_a_message():
    old = {"change": "the storm is in sector 3"}
    new = old | {"message": to_json(Message("the storm is in sector {sector}", sector=3))}
    assert [
        sentence(SETTING, Event(Kind.CORRECTED, facts), None).render(Bracketed())
        for facts in (old, new)
    ] == [
        "<The position was corrected: the storm is in sector 3.>",
        "<The position was corrected: <the storm is in sector 3>.>",
    ]


@pytest.mark.parametrize("phase", Phase)
def test_a_rollback_names_its_phase(phase):
    event = Event(Kind.ROLLED_BACK, {"round": 2, "phase": phase.value})
    assert f"round 2, <{phase.replace('_', ' ')}>;" in sentence(SETTING, event, None).render(
        Bracketed()
    )


def test_an_example_works_whatever_the_rivals_order():
    dice, tried = Random(0), 0
    for game in mid_games(24):
        for seat in game.requests:
            other, example = copy_of(game), order_sets.example(game.view(seat))
            events = other.resolve(bot_orders(other, dice) | {seat: example}).events
            own = [e for e in events if e.audience == seat or e.facts.get("faction") == seat]
            failed = [e.facts["order"] for e in own if e.kind is Kind.ORDER_FAILED]
            has_landed = any(event.kind is Kind.SHIPPED for event in own)
            # A closed territory is reported, and then the example's fallback lands.
            assert all(order.startswith("ship") and has_landed for order in failed), failed
            tried += 1
    assert tried > 500


@pytest.mark.parametrize(
    ("phase", "number", "fremen", "warned"),
    [
        ("movement", 3, "{ Arrakeen = 2, Carthag = 2 }", True),
        ("movement", 2, "{ Arrakeen = 2, Carthag = 2 }", False),
        ("movement", 3, "{ Arrakeen = 2 }", False),
        ("battle", 3, "{ Arrakeen = 2, Carthag = 2 }", False),
        ("battle", 3, "{ Arrakeen = 2, Carthag = 2, 'Sietch Tabr' = 1 }", True),
    ],
)
def test_a_prompt_warns_of_a_win_within_reach(phase, number, fremen, warned):
    rival = "forces = { Carthag = 1 }; spice = 0"
    game = game_at(
        phase, Pace.POSTAL, f"round = {number}", fremen=f"forces = {fremen}", harkonnen=rival
    )
    assert ("fremen" in could_win(game.view("harkonnen"))) is warned


def told(*events):
    return [str(line) for part in story(SETTING, events, "fremen") for line in part.lines]


def test_a_blow_is_told_before_what_it_swept_away():
    there = {"place": "Old Gap 10", "cause": "spice blow"}
    assert told(
        Event(Kind.SPICE_BLEW, {"place": "Old Gap 10", "amount": 6}),
        Event(Kind.SPICE_LOST, there | {"amount": 4}),
        Event(Kind.FORCES_LOST, there | {"faction": "fremen", "count": 2}),
        Event(Kind.SPICE_BLEW, {"place": "The Great Flat", "amount": 10}),
    ) == [
        "Spice blew in Old Gap 10 (6 spice) and The Great Flat (10 spice).",
        "The blow first swept away the old 4 spice in Old Gap 10.",
        "The blow killed 2 of your forces in Old Gap 10.",
    ]


def test_news_tells_of_new_cards_and_a_seen_hand_but_leaves_the_voice_to_its_battle():
    assert told(
        Event(Kind.CARDS_DRAWN, {"cards": ["Stunner", "Shield"]}, "fremen"),
        Event(Kind.PLAYED, {"faction": "atreides", "card": "Truthtrance", "on": "fremen"}),
        Event(Kind.VOICED, {"faction": "imperium", "opponent": "fremen"}),
    ) == [
        "Atreides: played Truthtrance to see your battle cards.",
        "New battle cards: Stunner and Shield.",
    ]


def test_an_express_turn_counts_on_the_free_revivals():
    fremen = "forces = { Arrakeen = 8 }; tanks = 12; spice = 9"
    game = game_at("gain_cards", Pace.EXPRESS, "storm = 12", fremen=fremen, harkonnen="")
    view = game.view("fremen")
    asked = " ".join(map(str, briefing.questions(view)))
    assert "With the free revivals you have 2 forces in reserve." in asked
    assert "From Polar Sink (once you deploy): " in str(briefing.within_reach(view)[1])


def test_an_express_example_moves_to_something_worth_having():
    game = game_at(
        "gain_cards",
        Pace.EXPRESS,
        "storm = 12",
        fremen="forces = { Arrakeen = 8 }",
        harkonnen="forces = { Carthag = 5 }",
    )
    assert str(order_sets.example(game.view("fremen"))[-1]) == "move 4 from Arrakeen to Carthag"


def test_a_force_is_not_sent_to_its_own_territory():
    top, mine = "spice = { 'Old Gap 10' = 4 }", "forces = { 'Old Gap 11' = 1 }"
    game = game_at("movement", Pace.POSTAL, top, harkonnen=mine, fremen="")
    assert "Old Gap 10" not in str(briefing.within_reach(game.view("harkonnen"))[0])


@pytest.mark.parametrize(
    ("phase", "pace", "typed", "cost"),
    [
        ("gain_cards", Pace.POSTAL, "revive free", 0),
        ("gain_cards", Pace.POSTAL, "revive free, Baron Harkonnen", 6),
        ("gain_cards", Pace.POSTAL, "buy 2; revive 3", 6),
        ("gain_cards", Pace.EXPRESS, "buy 1; revive 3; ship 3 to Arrakeen", 7),
        ("movement", Pace.POSTAL, "ship 3 to Arrakeen", 3),
    ],
)
def test_what_orders_cost(phase, pace, typed, cost):
    mine = "spice = 10; tanks = 5; dead_leaders = ['Baron Harkonnen']"
    game = game_at(phase, pace, harkonnen=mine, fremen="")
    view = game.view("harkonnen")
    sheet = order_sets.sort(view, orders_in(game, "harkonnen", typed), {})
    said = f"That costs {cost} spice, and leaves you {10 - cost}." if cost else ""
    assert str(briefing.cost_text(view, sheet)) == said


def test_a_card_just_drawn_is_described():
    mine = "forces = { Carthag = 1 }; market_cards = ['Ghola']"
    game = game_at("battle", Pace.POSTAL, harkonnen=mine, fremen="forces = { Carthag = 1 }")
    view = game.view("harkonnen")
    assert "come back free" not in str(briefing.secrets(view, in_full=False))
    assert "come back free" in str(briefing.secrets(view, in_full=False, drawn={"Ghola"}))


def test_a_leader_who_fought_elsewhere_is_accounted_for():
    side = "forces = { Carthag = 1 }"
    view = game_at("battle", Pace.POSTAL, harkonnen=side, fremen=side).view("fremen")
    view.mine.fought_in["Stilgar"] = "Arrakeen"
    assert "Stilgar fought elsewhere this round" in str(briefing.questions(view))
