"""What happened, and who may know it."""

from enum import StrEnum, auto
from typing import Any, NamedTuple


class Kind(StrEnum):
    SEATED = auto()
    ROUND_BEGAN = auto()
    TRAITORS_KEPT = auto()
    STORM_MOVED = auto()
    FORCES_LOST = auto()
    SPICE_LOST = auto()
    WORM_RETURNED = auto()
    WORM_ROSE = auto()
    SPICE_BLEW = auto()
    CARDS_DRAWN = auto()
    BOUGHT = auto()
    REVIVED = auto()
    PLAYED = auto()
    HAND_SEEN = auto()
    SHIPPED = auto()
    DEPLOYED = auto()
    MOVED = auto()
    ORDER_FAILED = auto()
    BATTLE_BEGAN = auto()
    VOICED = auto()
    ASKED = auto()
    FORESAW = auto()
    PLAN_SHOWN = auto()
    CARD_CANCELLED = auto()
    TRAITOR_REVEALED = auto()
    LEADER_KILLED = auto()
    BATTLE_ENDED = auto()
    FORCES_SAVED = auto()
    COLLECTED = auto()
    TOPPED_UP = auto()
    DEFAULTED = auto()
    DEFAULT_SEALED = auto()
    GAME_ENDED = auto()
    END_AGREED = auto()
    CORRECTED = auto()
    ROLLED_BACK = auto()


class Event(NamedTuple):
    """`facts` are plain JSON values. With an `audience`, that faction alone may see it."""

    kind: Kind
    facts: dict[str, Any]
    audience: str | None = None

    def seen_by(self, faction: str | None) -> bool:
        return self.audience is None or self.audience == faction
