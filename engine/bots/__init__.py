"""Bots see a View and return legal orders. Their dice are their own, not the game's."""

from engine.bots.express import Bot, at_any_pace
from engine.bots.random import random_orders
from engine.bots.search import search_orders
from engine.bots.steady import steady_orders

BOTS: dict[str, Bot] = {
    "random": at_any_pace(random_orders),
    "steady": at_any_pace(steady_orders),
    "search": at_any_pace(search_orders),
}
