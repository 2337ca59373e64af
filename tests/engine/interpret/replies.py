"""Replies in players' own words, with what each means, and how a reading of one is judged.

The texts are model-written from real prompts, without sight of the grammar or the code, and
model-labelled. `means` is in the strict language, or is ASK or TALK.
"""

import gzip
import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine import default_pack
from engine.adjudicate import Refused, adjudicate
from engine.position import read_position


class Reply(NamedTuple):
    id: str
    position: str
    faction: str
    typed: str
    means: str

    @property
    def is_order(self):
        return self.means not in ("ASK", "TALK")


@cache
def stored(name="replies"):
    """The English replies, or with "replies_zh", the Chinese."""
    data = json.loads(gzip.decompress(Path(__file__).with_name(f"{name}.json.gz").read_bytes()))
    return [Reply(id_, data["positions"][at], *rest) for id_, at, *rest in data["replies"]]


@cache
def _outcome(position, faction, text, as_typed=False):
    """What comes of a text, and how many of its lines are left. None if it is asked about."""
    written = read_position(default_pack(), position)
    written.orders[faction] = text
    try:
        ruling = adjudicate(written, as_typed)
    except Refused:
        return None, 0
    after = {
        key: {k: v for k, v in value.items() if k != "orders"} if isinstance(value, dict) else value
        for key, value in ruling.position.items()
    }
    return ([(event.kind, event.facts) for event in ruling.events], after), len(
        ruling.left[faction]
    )


def verdict(reply):
    """ "right", "asked" or "misread". Two texts mean the same if the same comes of them."""
    got, left = _outcome(reply.position, reply.faction, reply.typed, as_typed=True)
    idle, _ = _outcome(reply.position, reply.faction, "")
    is_talk = got == idle and left >= len([*filter(str.strip, reply.typed.splitlines())])
    if reply.means == "TALK":
        return "right" if got == idle else "asked" if got is None else "misread"
    if got is None or is_talk:
        return "asked" if reply.is_order else "right"
    wanted = _outcome(reply.position, reply.faction, reply.means)[0] if reply.is_order else None
    return "right" if got == wanted else "misread"
