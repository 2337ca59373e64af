"""Random play on one core, listing the legal choices included, beside two other engines.

    pip install diplomacy chess; python -m benchmarks.engine

Within a run the three take many short turns, timed in processor time, so that a machine whose
speed varies slows all alike.
"""

import itertools
import statistics
import time
from collections import Counter
from collections.abc import Callable
from random import Random

import chess
import diplomacy

from engine import Pace, default_pack
from engine.simulation import play

RUNS, TURNS, TURN_SECONDS = 5, 10, 0.15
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


PBEM, CHESS = "pbem, decisions", "python-chess, moves"
ENGINES: dict[str, Callable[[], int]] = {
    PBEM: dune_game,
    CHESS: chess_game,
    "diplomacy, orders": diplomacy_game,
}


def run() -> dict[str, float]:
    """Each engine's rate. A turn is of whole games."""
    made, seconds = Counter[str](), dict.fromkeys(ENGINES, 0.0)
    for _, (name, one_game) in itertools.product(range(TURNS), ENGINES.items()):
        began = time.process_time()
        while time.process_time() - began < TURN_SECONDS:
            made[name] += one_game()
        seconds[name] += time.process_time() - began
    return {name: made[name] / seconds[name] for name in ENGINES}


def spread(values: list[float], style: str) -> str:
    return f"{statistics.median(values):{style}} ({min(values):{style}} to {max(values):{style}})"


def main() -> None:
    run()  # fills caches
    runs = [run() for _ in range(RUNS)]
    print(f"The median of {RUNS} runs, with the lowest and highest:")
    for name in ENGINES:
        print(f"{name} a second: {spread([rates[name] for rates in runs], ',.0f')}")
    print(f"pbem to python-chess: {spread([rates[PBEM] / rates[CHESS] for rates in runs], '.2f')}")


if __name__ == "__main__":
    main()
