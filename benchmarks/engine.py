"""Random play on one core, listing the legal choices included, beside two other engines.

    pip install diplomacy chess; python -m benchmarks.engine

The three take turns in short slices of CPU time, so that a busy machine slows all alike.
"""

import itertools
import time
from collections.abc import Callable
from random import Random

import chess
import diplomacy

from engine import Pace, default_pack
from engine.simulation import play

SLICES, SLICE_SECONDS = 5, 1.5
_numbers = itertools.count()


def dune_game() -> int:
    return play(default_pack(), ["random"] * 4, Pace.POSTAL, 1, next(_numbers)).decisions


def diplomacy_game() -> int:
    game, dice, made = diplomacy.Game(), Random(next(_numbers)), 0
    for _ in range(30):
        possible = game.get_all_possible_orders()
        for power in game.powers:
            places = [at for at in game.get_orderable_locations(power) if possible[at]]
            game.set_orders(power, [dice.choice(possible[at]) for at in places])
            made += len(places)
        game.process()
    return made


def chess_game() -> int:
    board, dice = chess.Board(), Random(next(_numbers))
    while not board.is_game_over():
        board.push(dice.choice(list(board.legal_moves)))
    return len(board.move_stack)


def main() -> None:
    engines: dict[str, Callable[[], int]] = {
        "pbem, decisions": dune_game,
        "diplomacy, orders": diplomacy_game,
        "python-chess, moves": chess_game,
    }
    totals = {name: [0.0, 0.0] for name in engines}
    for turn, (name, one_game) in itertools.product(range(SLICES + 1), engines.items()):
        began, made = time.process_time(), 0
        while time.process_time() - began < SLICE_SECONDS:
            made += one_game()
        if turn:  # the first slice fills caches
            totals[name][0] += made
            totals[name][1] += time.process_time() - began
    rates = {name: made / seconds for name, (made, seconds) in totals.items()}
    for name, rate in rates.items():
        print(f"{name} a second: {rate:,.0f} ({rate / rates['diplomacy, orders']:.1f} times)")


if __name__ == "__main__":
    main()
