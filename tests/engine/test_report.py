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
from engine.state import Phase
from tests.engine.support import bot_orders, copy_of, game_at, mid_games, new_game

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
