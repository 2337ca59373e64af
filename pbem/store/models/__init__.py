"""The tables."""

from pbem.store.models.accounts import Allowance, Credential, Grant, Listing
from pbem.store.models.base import Row
from pbem.store.models.games import (
    Game,
    Invitation,
    LogRow,
    Motion,
    Press,
    Request,
    Seat,
    Status,
    StoredIntent,
    StoredPack,
    Substitute,
    Tenure,
    Wait,
)
from pbem.store.models.mail import Alert, Chore, Door, Inbound, Outage, Outbound, Purpose, Token
from pbem.store.models.people import Address, Person

__all__ = [
    "Address",
    "Alert",
    "Allowance",
    "Chore",
    "Credential",
    "Door",
    "Game",
    "Grant",
    "Inbound",
    "Invitation",
    "Listing",
    "LogRow",
    "Motion",
    "Outage",
    "Outbound",
    "Person",
    "Press",
    "Purpose",
    "Request",
    "Row",
    "Seat",
    "Status",
    "StoredIntent",
    "StoredPack",
    "Substitute",
    "Tenure",
    "Token",
    "Wait",
]
