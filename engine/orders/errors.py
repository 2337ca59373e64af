"""Why an order cannot be used."""

from collections.abc import Iterable
from enum import StrEnum

from engine.orders.types import Order


class Fault(StrEnum):
    UNREADABLE = "unreadable"
    AMBIGUOUS = "ambiguous"
    ILLEGAL = "illegal"


class OrderError(ValueError):
    """`line` is what the player wrote, and each of `suggestions` is a line ready to send."""

    def __init__(
        self,
        fault: Fault,
        line: str,
        message: str,
        suggestions: Iterable[str] = (),
        rule: str | None = None,
    ) -> None:
        super().__init__(message)
        self.fault = fault
        self.line = line
        self.message = message
        self.suggestions = tuple(dict.fromkeys(suggestions))
        self.rule = rule


class Illegal(OrderError):
    """An order that was understood, and that a rule forbids."""

    def __init__(self, order: Order, reason: str, rule: str | None, *nearest: Order) -> None:
        message = f"{reason} (rule {rule})." if rule else f"{reason}."
        super().__init__(Fault.ILLEGAL, str(order), message, map(str, nearest), rule)
        self.order = order
        self.reason = reason
        self.nearest = nearest
