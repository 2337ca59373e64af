"""What the players hold at the end of a run: their mail, their orders, and each game's export."""

import re
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import cached_property

from pbem.demo.post_office import Delivered


def flat(text):
    return " ".join(text.split())


@dataclass(frozen=True)
class Mail:
    """`wait` is its reply address, which is all that a player knows a wait by."""

    message_id: str
    wait: str
    subject: str
    date: float
    # For an answer to a mail, that mail's Message-ID; to a form, empty; for any other mail, None.
    answers: str | None
    text: str

    @classmethod
    def of(cls, mail: Delivered):
        parent = mail.header("In-Reply-To")
        answers = parent if parent.endswith("@players.test>") else ""
        return cls(
            mail.header("Message-ID"),
            mail.header("Reply-To"),
            mail.header("Subject"),
            parsedate_to_datetime(mail.header("Date")).timestamp(),
            answers if mail.header("Auto-Submitted") == "auto-replied" else None,
            flat(mail.text),
        )

    @property
    def briefs(self):
        return "YOUR SECRETS" in self.text

    @property
    def asks(self):
        return "WHAT TO DECIDE" in self.text

    @property
    def ends(self):
        return "CHECK THE DICE" in self.text

    @property
    def takes(self):
        return bool(re.match(r"Your orders for round \d+ are in\.", self.text))

    @property
    def refuses(self):
        """With a reason."""
        leads = (
            r"Nothing was changed\. This (came after the deadline|mail was written before)",
            r"Nothing was changed: I (?:could not use this line|read this order, but cannot carry "
            r"it out)\. .* Here is why\. \w",
            r"No order was taken from your reply: \w",
        )
        return any(re.match(lead, self.text) for lead in leads)

    @cached_property
    def keys(self):
        """Its reply codes and signed links, each of which acts in its reader's name."""
        found = re.findall(r"[+#]([a-z2-7]{20})\b|/(\d+-[0-9a-f]{24})", f"{self.wait} {self.text}")
        return {code or link for code, link in found}


@dataclass
class Order:
    """One by form has no `message_id`."""

    wait: str
    text: str
    message_id: str = ""
    acknowledged_at: float | None = None
    # For an order that was held back until its deadline, that instant.
    deadline: float | None = None
    # What the site said to a form that it did not take.
    refusal: str | None = None


@dataclass
class Seat:
    """`orders` are as they were written, and `mails` as they arrived, repeats and all."""

    address: str
    faction: str
    mails: list[Mail] = field(default_factory=list)
    orders: list[Order] = field(default_factory=list)
    # Their address was paused, or a bot took their seat.
    is_shut_out: bool = False

    def answers_to(self, order):
        wait = None if order.message_id else order.wait
        return [m for m in self.mails if m.answers == order.message_id and wait in (None, m.wait)]

    def was_taken(self, order):
        return any(mail.takes for mail in self.answers_to(order))


@dataclass
class Table:
    game_id: int
    seats: list[Seat]
    # How long a prompt gives its reader, in seconds.
    length: float
    export: str = ""
    # When each wait closed, by its number.
    closed_at: dict[int, float] = field(default_factory=dict)
