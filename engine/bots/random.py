"""A bot that picks among the legal choices by chance."""

from random import Random
from typing import Any

from engine.decisions import DECISIONS
from engine.decisions.base import Choices
from engine.decisions.before_battle import battles_for, target_of
from engine.orders.types import (
    PASSES,
    Ask,
    Buy,
    Fight,
    Keep,
    Move,
    Order,
    Part,
    Plan,
    Play,
    Revive,
    Ship,
    Slot,
    Storm,
    Voice,
)
from engine.view import View


def random_orders(view: View, dice: Random) -> list[Order]:
    orders: list[Order] = []
    for slot in view.slots:
        # A card that revives would compete with the revival for the same dead.
        if not (orders and type(orders[-1]) is Revive and slot is Slot.CARDS):
            orders += _PICKS[slot](view, DECISIONS[slot].choices(view), dice) or [PASSES[slot]]
    return orders


def _any(dice: Random, options: Any) -> Any:
    return options[int(dice.random() * len(options))]


def _up_to(dice: Random, most: int) -> int:
    return int(dice.random() * (most + 1))


def _revive(view: View, choices: Choices, dice: Random) -> list[Order]:
    if view.secrets.market_cards and dice.random() < 0.3:
        return []
    if choices["leaders"] and dice.random() < 0.5:
        return [Revive((_any(dice, list(choices["leaders"])),))]
    return [Revive((_up_to(dice, choices["most"]),))]


def _ship(view: View, choices: Choices, dice: Random) -> list[Order]:
    deploys = choices["most_deployed"] and (not choices["most"] or dice.random() < 0.5)
    count = _up_to(dice, choices["most_deployed" if deploys else "most"])
    if not count:
        return []
    cards = [Play(name) for name, _ in choices["cards"] if dice.random() < 0.5]
    return [*cards, Ship(count, None if deploys else view.spot(_any(dice, choices["places"])))]


def _move(view: View, choices: Choices, dice: Random) -> list[Order]:
    stacks = choices["from"]
    origins = list(stacks)
    orders: list[Order] = []
    extra, long = choices["extra_cards"], choices["long_cards"]
    while origins and dice.random() < 0.9:
        if orders:
            if not extra:
                break
            orders.append(Play(extra.pop()))
        origin = origins.pop(_up_to(dice, len(origins) - 1))
        reach = stacks[origin]["to"]
        if long and dice.random() < 0.5:
            card, steps = long.pop()
            orders.append(Play(card))
            reach = view.board.reach(origin, view.public.storm, steps)
        count = 1 + _up_to(dice, stacks[origin]["forces"] - 1)
        orders.append(Move(count, view.spot(origin), view.spot(_any(dice, reach))))
    return orders


def _cards(view: View, choices: Choices, dice: Random) -> list[Order]:
    return [Play(**_any(dice, choices["plays"]))] if choices["plays"] else []


def _plan(view: View, choices: Choices, dice: Random) -> list[Order]:
    leader, weapon, defense = _any(dice, choices["leaders"]), None, None
    if leader:
        weapon = _any(dice, choices["weapons"])
        defense = _any(dice, [card for card in choices["defenses"] if card != weapon or not card])
    plan = Plan(_up_to(dice, choices["most"]), leader, weapon, defense, dice.random() < 0.9)
    return [plan, *(Play(card) for card in choices["cards"] if dice.random() < 0.5)]


_PICKS: dict[Slot, Any] = {
    Slot.KEEP: lambda view, choices, dice: [Keep(_any(dice, choices["leaders"]))],
    Slot.STORM: lambda view, choices, dice: [Storm(_up_to(dice, choices["most"]))],
    Slot.BUY: lambda view, choices, dice: [Buy(_up_to(dice, choices["most"]))],
    Slot.REVIVE: _revive,
    Slot.SHIP: _ship,
    Slot.MOVE: _move,
    Slot.CARDS: _cards,
    Slot.FIGHT: lambda view, choices, dice: [
        Fight(target_of(view, _any(dice, battles_for(view, Slot.FIGHT))))
    ],
    Slot.VOICE: lambda view, choices, dice: [
        Voice(dice.random() < 0.5, _any(dice, choices["kinds"]))
    ],
    Slot.ASK: lambda view, choices, dice: [Ask(Part(_any(dice, choices["parts"])))],
    Slot.PLAN: _plan,
}
