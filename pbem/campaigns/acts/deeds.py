"""What an act's function is given, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from engine.messages import Message, Text
from pbem import people
from pbem.campaigns.league import League
from pbem.store.models import Person

# How long moderators who play can pause and extend a season, in all, without approval.
DELAY_ALONE = timedelta(days=7)


class Misworded(Exception):
    """The text after an act's word does not fit its example."""


@dataclass(frozen=True)
class Call:
    """An act as it was asked for. A `person` of None is the operator at the command line.

    `files` holds the name and content of each attachment or upload. If it `is_approved`, `approver`
    is the moderator without a stake who did that, if one did.
    """

    league: League
    person: Person | None
    text: str = ""
    files: Sequence[tuple[str, bytes]] = ()
    approver: Person | None = None
    is_approved: bool = False
    by_mail: bool = False

    @property
    def actor(self) -> Person | None:
        """The operator may play too, so the command line acts as them if they are registered."""
        work = self.league.work
        address = None if self.person else people.find_address(work, work.settings.operator or "")
        return address.person if address else self.person

    @property
    def title(self) -> Text:
        return self.league.title_of(self.person)

    @property
    def zone(self) -> str:
        return self.person.time_zone if self.person else "UTC"

    def line(self, act: str) -> str:
        """An act for a hint, ready to copy."""
        return f"campaign {act}" if self.by_mail else act

    def expect_no_text(self) -> None:
        if self.text:
            raise Misworded


@dataclass(frozen=True)
class Deed:
    """An act that has been checked, and is done by calling `do`, which returns the answer.

    `what` is a phrase like "to close round 2 early", for the log and for a vote.
    `text` asks for the same again, whatever names or dates have changed meanwhile.
    A moderator with a stake needs approval for one that `is_contested`, and for more `delay`
    than the season allows them. One that `stops_games` concerns only those who are still playing.
    One that everyone hears of has that mail's subject in `tells_everyone`.
    If it gives an outsider a stake, `takes_stake` tells them why it needs approval.
    """

    what: Message
    do: Callable[[], Text]
    text: str = ""
    is_contested: bool = False
    delay: timedelta = timedelta(0)
    stops_games: bool = False
    tells_everyone: Message | None = None
    takes_stake: Text = ""
