"""Games between bots, with no service around them."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from engine.bots import BOTS
from engine.events import Kind
from engine.game import Game
from engine.orders.types import Slot
from engine.pack import Pack
from engine.state import Options, Pace


@dataclass(frozen=True)
class Outcome:
    """A decision is one slot asked of one faction; playing a card beside one is not counted."""

    winners: dict[str, str]  # faction: bot
    decisions: int
    battles: int
    waits: int


def play(pack: Pack, bots: Sequence[str], pace: Pace, seed: int, number: int) -> Outcome:
    """Game `number` of a series, in which the bots rotate through the factions."""
    dice, keys = Random(f"{seed}:{number}"), list(pack.factions)
    playing = keys if len(bots) == len(keys) else dice.sample(keys, len(bots))
    seats = {key: bots[(index + number) % len(bots)] for index, key in enumerate(playing)}
    game = Game.start(pack, Options(tuple(seats), pace), dice.randbytes(32))
    decisions = battles = 0
    while requests := game.requests:
        orders = {}
        for faction, slots in requests.items():
            decisions += len(slots) - (len(slots) > 1 and Slot.CARDS in slots)
            orders[faction] = BOTS[seats[faction]](game.view(faction), dice)
        battles += [event.kind for event in game.resolve(orders).events].count(Kind.BATTLE_ENDED)
    return Outcome({key: seats[key] for key in game.winners}, decisions, battles, game.wait - 1)
