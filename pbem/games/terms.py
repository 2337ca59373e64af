"""How a game is conducted: everything about it that is not a rule of the board game."""

from datetime import timedelta

from pydantic import BaseModel, ConfigDict

from pbem.errors import Refusal


class Terms(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    deadline: timedelta = timedelta(hours=24)
    settle: timedelta = timedelta(0)
    invitation: timedelta = timedelta(days=7)

    def check(self) -> None:
        if not self.deadline or not self.invitation:
            raise Refusal("A deadline, and the time to accept an invitation, must be more than 0.")

    @property
    def reminder(self) -> timedelta | None:
        """How long before the deadline; a short one leaves no time for two mails."""
        return self.deadline / 4 if self.deadline >= timedelta(hours=2) else None
