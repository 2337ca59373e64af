"""The game itself: deterministic, with no clock and no I/O but reading its own pack.

The names in `__all__` are the public interface; `docs/architecture.md` shows them in use.
"""

from engine.documents import DocumentError
from engine.game import Game
from engine.orders.errors import OrderError
from engine.orders.reader import read_orders
from engine.packs import default_pack, read_pack
from engine.state import Options, Pace

__all__ = [
    "DocumentError",
    "Game",
    "Options",
    "OrderError",
    "Pace",
    "default_pack",
    "read_orders",
    "read_pack",
]
