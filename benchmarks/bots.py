"""Waits, strength and balance, from engine-only games.

python -m benchmarks.bots [waits] [steady] [search] [balance]
"""

import math
import os
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from random import Random

from engine import Pace, default_pack, read_pack
from engine.bots import BOTS, search
from engine.orders.types import Order, Slot
from engine.pack import Pack
from engine.simulation import Outcome, play
from engine.view import View
from pbem.cli.simulate import outcomes

CORES = os.cpu_count() or 1
SEEDS = (11, 12, 13, 14)
# The search bot was tuned on other seeds.
SEARCH_SEED = 21


def games(
    bots: str, count: int, pace: Pace = Pace.POSTAL, pack: Pack | None = None
) -> list[Outcome]:
    """From several seeds, so that the pack cannot be fitted to the luck of one."""
    each = (
        outcomes(pack or default_pack(), bots.split(), pace, seed, count // len(SEEDS), CORES)
        for seed in SEEDS
    )
    return list(chain.from_iterable(each))


def share(wins: int, count: int) -> str:
    """With Wilson's 95% interval."""
    z, p = 1.96, wins / count
    spread = z * math.sqrt(p * (1 - p) / count + z * z / (4 * count * count))
    low, high = (
        (p + z * z / (2 * count) + sign * spread) / (1 + z * z / count) for sign in (-1, 1)
    )
    return f"{p:.0%} ({low:.0%} to {high:.0%})"


def wins_by_faction(results: list[Outcome]) -> str:
    wins = Counter(faction for result in results for faction in result.winners)
    return ", ".join(f"{key} {share(wins[key], len(results))}" for key in default_pack().factions)


def waits() -> None:
    for pace in Pace:
        results = games("steady " * 4, 1000, pace)
        stops = sorted(result.waits for result in results)
        battles = statistics.median(result.battles for result in results)
        print(
            f"{pace}: median {statistics.median(stops)} waits, p90 {stops[899]}, {battles} battles"
        )
        print(f"  wins: {wins_by_faction(results)}")


def steady() -> None:
    wins = sum("steady" in r.winners.values() for r in games("steady random random random", 400))
    print(f"steady against three random, 400 games: {share(wins, 400)}")


def _timed_game(number: int) -> tuple[bool, list[tuple[Slot, float]]]:
    searched: list[tuple[Slot, float]] = []

    def timed(view: View, dice: Random) -> list[Order]:
        began, orders = time.process_time(), search.search_orders(view, dice)
        seconds = time.process_time() - began
        searched.extend((slot, seconds) for slot in (Slot.MOVE, Slot.PLAN) if slot in view.slots)
        return orders

    BOTS["search"] = timed
    result = play(default_pack(), ["search", *["steady"] * 3], Pace.POSTAL, SEARCH_SEED, number)
    return "search" in result.winners.values(), searched


def searching() -> None:
    with ProcessPoolExecutor(CORES) as pool:
        results = list(pool.map(_timed_game, range(400)))
    print(f"search against three steady, 400 games: {share(sum(won for won, _ in results), 400)}")
    for asked, name in ((Slot.MOVE, "turn"), (Slot.PLAN, "plan")):
        times = [seconds for _, each in results for slot, seconds in each if slot is asked]
        print(f"a {name} takes {statistics.mean(times):.2f} s of processor time")


def balance() -> None:
    source = default_pack().source
    rich = source.replace("spice = 1 ", "spice = 10 ")
    packs = {
        "the default pack": source,
        "Imperium with 10 spice": rich,
        "the same, not paid for cards": rich.replace(', "paid_for_cards"', ""),
        "the same, paid but with no Voice": rich.replace('"voice", ', ""),
    }
    for bot in ("steady", "random"):
        for name, text in packs.items():
            results = games(f"{bot} " * 4, 4000, pack=read_pack(text))
            print(f"{bot}, {name}: {wins_by_faction(results)}", flush=True)


if __name__ == "__main__":
    parts = {"waits": waits, "steady": steady, "search": searching, "balance": balance}
    for part in sys.argv[1:] or parts:
        parts[part]()
