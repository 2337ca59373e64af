"""Corrections, rollbacks and early ends: the game goes on, and its record replays."""

from random import Random

import pytest

from engine import DocumentError, OrderError
from engine.record import Entry, entries_of, replay
from tests.engine.support import bot_orders, new_game, state_of


def total(game, faction):
    holdings = state_of(game).public.holdings[faction]
    return holdings.reserves + holdings.tanks + sum(holdings.forces.values())


@pytest.mark.parametrize("number", range(40))
def test_a_much_revised_game_plays_on_and_replays(number):
    game, dice = new_game(number), Random(number)
    entries, events, snapshots = [], [], {}
    for step in range(60):
        if not game.requests:
            break
        snapshots[wait := game.wait] = game.snapshot()
        faction, roll = dice.choice(list(game.requests)), dice.random()
        earlier = [each for each in snapshots if each < wait]
        if step == 59:
            turn, made = game.conclude(), [Entry(wait=wait, kind="end", text="")]
        elif roll < 0.1 and earlier:
            turn = game.roll_back(snapshots[target := dice.choice(earlier)])
            made = [Entry(wait=wait, kind="rollback", text=str(target))]
        elif roll < 0.5:
            figure = dice.choice(["spice {}", "tanks {}", "{} in Carthag", "{} in Arrakeen"])
            text, forces = (
                f"{faction} {figure.format(dice.choice([0, 2, 18]))}",
                total(game, faction),
            )
            try:
                turn, made = game.correct(text), [Entry(wait=wait, kind="correction", text=text)]
            except OrderError:
                assert game.snapshot() == snapshots[wait]
                continue
            assert total(game, faction) == forces
        else:
            made = entries_of(turn := game.resolve(bot_orders(game, dice)))
        entries += made
        events.append(turn.events)
    again = new_game(number)
    assert [turn.events for turn in replay(again, entries)] == events
    assert again.snapshot() == game.snapshot()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "7",
        "spice 3",
        "Guild spice 3",
        "{} spice 1000",
        "{} 1 in Nowhere",
        "{} 2 in",
        "{} spice -1",
    ],
)
def test_a_correction_that_makes_no_sense_changes_nothing(text):
    game = new_game(1)
    before = game.snapshot()
    with pytest.raises(OrderError):
        game.correct(text.format(game.setting.options.factions[0]))
    assert game.snapshot() == before


def test_a_record_cannot_roll_forward():
    game = new_game(1)
    entries = [e for _ in range(2) for e in entries_of(game.resolve(bot_orders(game, Random(1))))]
    entries += [Entry(wait=3, kind="rollback", text="1"), Entry(wait=1, kind="rollback", text="2")]
    with pytest.raises(DocumentError, match="wait 1"):
        list(replay(new_game(1), entries))
