"""`pbem simulate`."""

import json
import math
import os
import statistics
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any

import click

from engine import Pace, read_pack
from engine.bots import BOTS
from engine.pack import Pack
from engine.simulation import Outcome, play
from engine.state import MOST_PLAYERS
from pbem.cli.files import json_option, pack_option


def _play(source: str, bots: list[str], pace: Pace, seed: int, number: int) -> Outcome:
    return play(read_pack(source), bots, pace, seed, number)


def outcomes(
    pack: Pack, bots: list[str], pace: Pace, seed: int, games: int, jobs: int
) -> Iterator[Outcome]:
    """The same for any number of `jobs`."""
    one = partial(_play, pack.source, bots, pace, seed)
    if jobs == 1:
        yield from map(one, range(games))
        return
    chunk = 1 if "search" in bots else max(1, min(50, games // (4 * jobs)))
    with ProcessPoolExecutor(min(jobs, games)) as pool:
        yield from pool.map(one, range(games), chunksize=chunk)


def summary(pack: Pack, bots: list[str], results: list[Outcome], seconds: float) -> dict[str, Any]:
    """A shared win counts for each winner."""
    waits = sorted(result.waits for result in results)
    by_faction = Counter(faction for result in results for faction in result.winners)
    by_bot = Counter(bot for result in results for bot in set(result.winners.values()))
    return {
        "games": len(results),
        "seconds": round(seconds, 3),
        "decisions": sum(result.decisions for result in results),
        "battles_median": statistics.median(result.battles for result in results),
        "waits_median": statistics.median(waits),
        "waits_p90": waits[math.ceil(0.9 * len(waits)) - 1],
        "wins_by_faction": {faction: by_faction[faction] for faction in pack.factions},
        "wins_by_bot": {bot: by_bot[bot] for bot in bots},
    }


@click.command(context_settings={"show_default": True})
@click.option("--games", type=click.IntRange(1), default=100)
@click.option("--bots", default="steady,steady,steady,steady", help=f"2 to 4 of {', '.join(BOTS)}.")
@click.option("--pace", type=click.Choice([pace.value for pace in Pace]), default="postal")
@click.option("--seed", type=int, default=1)
@click.option("--jobs", type=click.IntRange(1), help="How many cores to use.  [default: all]")
@pack_option
@json_option
def simulate(
    games: int, bots: str, pace: str, seed: int, jobs: int | None, pack: Pack, as_json: bool
) -> None:
    """Play games between bots, which rotate through the factions, and sum them up."""
    names = [name.strip().lower() for name in bots.split(",")]
    most = min(MOST_PLAYERS, len(pack.factions))
    if not 2 <= len(names) <= most or not set(names) <= set(BOTS):
        cause = f"give 2 to {most} of {', '.join(BOTS)}, with commas between"
        unknown = "".join(f'"{name}" is no bot; ' for name in names if name not in BOTS)
        raise click.BadParameter(unknown + cause, param_hint="--bots")
    began = time.perf_counter()
    played = outcomes(pack, names, Pace(pace), seed, games, jobs or os.cpu_count() or 1)
    with click.progressbar(played, games, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        figures = summary(pack, names, list(bar), time.perf_counter() - began)
    if as_json:
        click.echo(json.dumps(figures))
        return
    for key, value in figures.items():
        if isinstance(value, dict):
            value = ", ".join(f"{name} {wins} ({wins / games:.0%})" for name, wins in value.items())
        click.echo(f"{key.replace('_', ' ')}: {value}")
