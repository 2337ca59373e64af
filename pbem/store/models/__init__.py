"""The tables."""

from pbem.store.models.accounts import Allowance, Credential, Grant, Listing
from pbem.store.models.base import Row
from pbem.store.models.games import (
    Game,
    Invitation,
    LogRow,
    Request,
    Seat,
    Status,
    StoredPack,
    Tenure,
    Wait,
)
from pbem.store.models.mail import Alert, Door, Inbound, Outbound, Purpose, Token
from pbem.store.models.people import Address, Person

__all__ = [
    "Address",
    "Alert",
    "Allowance",
    "Credential",
    "Door",
    "Game",
    "Grant",
    "Inbound",
    "Invitation",
    "Listing",
    "LogRow",
    "Outbound",
    "Person",
    "Purpose",
    "Request",
    "Row",
    "Seat",
    "Status",
    "StoredPack",
    "Tenure",
    "Token",
    "Wait",
]
