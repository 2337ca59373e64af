"""Bots see a View and return legal orders. Their dice are their own, not the game's."""

from collections.abc import Callable
from random import Random

from engine.bots.random import random_orders
from engine.bots.search import search_orders
from engine.bots.steady import steady_orders
from engine.orders.types import Order
from engine.view import View

Bot = Callable[[View, Random], list[Order]]
BOTS: dict[str, Bot] = {"random": random_orders, "steady": steady_orders, "search": search_orders}
