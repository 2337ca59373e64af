"""The service on PostgreSQL and Redis, with a mail door and two workers as processes.

python -m benchmarks.service [replies] [turns] [deadlines] [scale] [--share 0.2]

With no part named, it runs the first three. It needs Linux.
"""

import argparse
import os
import smtplib
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

from sqlalchemy import update

from benchmarks.service.filling import copy_first_game
from benchmarks.service.rig import Rig, reply_to
from pbem.demo.post_office import LOOPBACK
from pbem.jobs.sweep import sweep
from pbem.store.models import Game, Wait

SENDERS = 4
# The games that each part uses. In `replies` and `turns`, the first sixth only warm the service up.
GAMES = {"replies": 240, "turns": 48, "deadlines": 1000}
PROBED_GAMES = 25


def post(port, replies):
    with smtplib.SMTP(LOOPBACK, port, "players.test") as door:
        for reply in replies:
            door.sendmail(*reply)


def rate(rig, port, replies):
    began = time.time()
    with ThreadPoolExecutor(SENDERS) as pool:
        list(pool.map(partial(post, port), (replies[n::SENDERS] for n in range(SENDERS))))
    return len(replies) / (max(arrival[0] for arrival in rig.collect(len(replies))) - began)


def p95(values):
    return statistics.quantiles(values, n=20)[-1]


def first_three(games):
    """Replies from three of each game's four, so that no wait closes."""
    return [reply_to(prompt) for prompts in games.values() for prompt in prompts[:3]]


def replies(rig, games):
    mails, used = first_three(games), 0
    warming, mails = mails[: len(games) // 2], mails[len(games) // 2 :]
    rate(rig, rig.bare_port, warming)
    rate(rig, rig.host.smtp_port, warming)
    size, runs = len(mails) // 3, []
    for batch in (mails[n * size : (n + 1) * size] for n in range(3)):
        theirs, before = rate(rig, rig.bare_port, batch), rig.processor_seconds()
        runs.append((theirs, rate(rig, rig.host.smtp_port, batch)))
        used += rig.processor_seconds() - before
    theirs, ours = (statistics.median(rates) for rates in zip(*runs, strict=True))
    print(
        f"replies a second: {ours:.0f}, bare pipeline {theirs:.0f}, ratio {ours / theirs:.2f}; "
        f"{1000 * used / (3 * size):.0f} ms of processor a reply"
    )


def turn(rig, prompts):
    """Seconds for a bare reply, from the last order to its last mail, and of processor for that."""
    *early, last = map(reply_to, prompts)
    post(rig.host.smtp_port, early)
    rig.collect(3)
    rig.settle()
    began = time.time()
    post(rig.bare_port, [last])
    bare = rig.collect(1)[0][0] - began
    before, began = rig.processor_seconds(), time.time()
    post(rig.host.smtp_port, [last])
    arrivals = rig.collect(2)
    time.sleep(0.2)
    arrivals += rig.settle()
    assert any(has_map for *_, has_map in arrivals)
    return bare, max(arrival[0] for arrival in arrivals) - began, rig.processor_seconds() - before


def turns(rig, games):
    measured = [turn(rig, prompts) for prompts in games.values()][len(games) // 6 :]
    bare, times, used = zip(*measured, strict=True)
    one = statistics.median(bare)
    print(
        f"last order to last prompt: {statistics.median(times):.2f} s median, "
        f"{p95(times):.2f} s p95, which is {p95(times) / one:.0f} bare replies of "
        f"{1000 * one:.1f} ms; {1000 * statistics.mean(used):.0f} ms of processor a turn"
    )


def scale(rig):
    rig.games(1)
    batches = rig.games(GAMES["turns"]), rig.games(GAMES["turns"])
    rig.start()
    copies = 0
    for total, games in zip((1000, 100_000), batches, strict=True):
        copy_first_game(rig.service, copies + 1, copies := total - rig.made)
        sweeps = []
        for _ in range(200):
            began = time.perf_counter()
            sweep(rig.service)
            sweeps.append(time.perf_counter() - began)
        print(f"{total:,} live games: sweep {1000 * statistics.median(sweeps):.1f} ms")
        turns(rig, games)


def deadlines(rig, due, others):
    probes, before = first_three(others), rig.processor_seconds()
    with rig.service.work() as work:
        began, moment = time.time() + 3, work.now + timedelta(seconds=3)
        work.db.execute(update(Wait).where(Wait.game_id.in_(due)).values(deadline_at=moment))
        work.db.execute(update(Game).where(Game.id.in_(due)).values(due_at=moment))
    told, receipts, maps, ended = 0, [], 0, began
    while told < 4 * len(due) and time.time() < began + 900:
        asked = time.time() if probes else None
        post(rig.host.smtp_port, probes[-1:])
        probes, until_next = probes[:-1], time.time() + 2
        while asked or time.time() < until_next:
            if not asked and rig.arrivals.empty():
                time.sleep(0.05)
                continue
            ((moment, _, is_answer, has_map),) = rig.collect(1)
            if is_answer:
                receipts, asked = [*receipts, moment - asked], None
            else:
                told, maps, ended = told + 1, maps + has_map, moment
    used = rig.processor_seconds() - before
    print(
        f"{len(due):,} deadlines at once: {told:,} mails, {maps:,} with a map, "
        f"in {ended - began:.0f} s; {1000 * used / len(due):.0f} ms of processor a game; "
        f"{len(receipts)} receipts meanwhile took {statistics.median(receipts):.2f} s median, "
        f"{p95(receipts):.2f} s p95"
    )


def run(rig, counts):
    games = {part: rig.games(count, part != "deadlines") for part, count in counts.items()}
    others = rig.games(PROBED_GAMES if "deadlines" in games else 0)
    rig.start()
    print(f"{rig.made:,} live games")
    if "replies" in games:
        replies(rig, games["replies"])
    if "turns" in games:
        turns(rig, games["turns"])
    if "deadlines" in games:
        deadlines(rig, list(games["deadlines"]), others)


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", default=list(GAMES))
    parser.add_argument("--share", type=float, default=1, help="of the games, for a shorter run")
    given = parser.parse_args()
    if unknown := set(given.parts) - {*GAMES, "scale"}:
        parser.error(f"there is no part {unknown.pop()}")
    print(f"load at the start: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    counts = {
        part: max(6, round(GAMES[part] * given.share)) for part in GAMES if part in given.parts
    }
    if counts:
        with Rig() as rig:
            run(rig, counts)
    if "scale" in given.parts:
        with Rig() as rig:
            scale(rig)


if __name__ == "__main__":
    main()
