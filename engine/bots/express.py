"""Let a bot that knows one decision at a time answer an express wait, a stage after another."""

from collections.abc import Callable
from random import Random

from engine.decisions import order_sets, stages
from engine.decisions.express_plans import plans_by
from engine.decisions.spending import affordable
from engine.orders.types import Order, Pass, Slot
from engine.view import View

Bot = Callable[[View, Random], list[Order]]
# The spice that a rival is expected to keep for shipping, before it buys a card.
_KEPT = 6


def at_any_pace(bot: Bot) -> Bot:
    def orders(view: View, dice: Random) -> list[Order]:
        if not view.setting.pace.express:
            return bot(view, dice)
        if stages.is_all_plans(view):
            return plans_by(view, lambda alone: bot(alone, dice), stages.to_plan(view))
        return _whole_turn(bot, view, dice) if stages.is_whole_turn(view) else bot(view, dice)

    return orders


def _whole_turn(bot: Bot, view: View, dice: Random) -> list[Order]:
    spending = stages.spending_view(view)
    orders = bot(spending, dice) if spending.slots else []
    sheet = order_sets.sort(view, orders, {})
    for stage in (stages.marching_view(view, sheet, _income(view)), stages.preparing_view(view)):
        orders += bot(stage, dice) if stage.slots else []
    return [order for order in orders if order != Pass(Slot.CARDS)]


def _income(view: View) -> int:
    """What the seller of cards may expect from this round's sales."""
    if view.me != view.setting.card_seller or view.public.round == view.pack.rules.rounds:
        return 0
    spare = {rival: view.public.holdings[rival].spice - _KEPT for rival in view.rivals}
    sold = sum(min(1, affordable(view, rival, spice)) for rival, spice in spare.items())
    return sold * view.pack.prices.market_card
