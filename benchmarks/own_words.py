"""Score and time the interpreter, beside the strict reader.

Usage: python -m benchmarks.own_words
"""

import statistics
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from engine import OrderError
from engine.decisions import order_sets
from engine.decisions.base import Sheet
from engine.interpret import LONGEST_TEXT, interpret
from engine.view import View
from tests.engine.interpret import replies
from tools.reader import examples

SHAPES = {
    "orders": "ship 3 to Tabr and move 2 from Carthag to Arrakeen, ",
    "lines": "3 -> Carthag\n",
    "changes": "no wait make that 4 to Old Gap. ",
    "talk": "what a lovely day it is here, and the kids are asleep ",
    "names": "Carthag Tabr Stilgar Shield ",
}


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    with suppress(OrderError):
        work()
    return time.process_time() - start


def _case(reply: examples.Reply) -> tuple[View, str, Sheet]:
    view, standing = examples.situation(reply.situation)
    return view, reply.text, standing


if __name__ == "__main__":
    cases = [
        (examples.situation((r.position, r.faction))[0], r.typed) for r in replies.stored()[::3]
    ]
    interpret(*cases[0])
    for name, reader in (("strict", order_sets.read), ("interpreted", interpret)):
        times = sorted(1000 * seconds(partial(reader, *case)) for case in cases)
        slow = times[len(times) * 95 // 100]
        print(f"{name}: median {statistics.median(times):.1f} ms, 95% {slow:.1f} ms")
    chatty = [r for r in examples.all_replies()[::40] if r.means[0].islower() and "{" in r.marked]
    readings = (partial(interpret, *_case(reply)) for reply in chatty)
    times = sorted(1000 * seconds(each) for each in readings)
    slow = times[len(times) * 95 // 100]
    print(f"with remarks: median {statistics.median(times):.1f} ms, 95% {slow:.1f} ms")
    moving = next(view for view, _ in cases if view.public.phase == "movement" and view.slots)
    sizes = [LONGEST_TEXT // 8, LONGEST_TEXT // 4, LONGEST_TEXT // 2, LONGEST_TEXT]
    print(f"{'ms at characters':17}", *(f"{size:6}" for size in sizes))
    for name, unit in SHAPES.items():
        texts = (unit * (size // len(unit)) for size in sizes)
        print(
            f"{name:17}", *(f"{1000 * seconds(partial(interpret, moving, t)):6.0f}" for t in texts)
        )
    for name in ("replies", "replies_zh"):
        print(f"Stored {name}:", dict(Counter(map(replies.verdict, replies.stored(name)))))
