"""Queue mail in the same transaction as the change that it reports."""

import logging
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import func, select

from engine.messages import Message
from pbem.mailqueue import tokens
from pbem.service import Job, Work
from pbem.store.models import Game, Outbound, Person, Tenure, Token

log = logging.getLogger(__name__)
# A proper name, the same in every language: replies are recognised by it in their subjects.
SERVICE_NAME = "Dune by mail"
# The name in a subject, where it is translated.
SERVICE_TITLE = Message("Dune by mail")
# Answers to one person. The daily cap ends a loop that is too slow for the hourly one.
ANSWER_CAPS = ((timedelta(hours=1), 20), (timedelta(days=1), 60))
_ERRORS_A_WAIT = 3


@dataclass(frozen=True)
class Answering:
    """The mail that is being answered. An answer counts against the cap unless `earned`."""

    sender: str | None
    message_id: str = ""
    earned: bool = False


def queue(
    work: Work,
    kind: str,
    person: Person,
    context: dict[str, Any],
    *,
    game: Game | None = None,
    tenure: Tenure | None = None,
    token: Token | None = None,
    answering: Answering | None = None,
    delay: timedelta = timedelta(0),
) -> None:
    """`kind` names a template in `templates/mail`, or one of `briefings.KINDS`."""
    capped = answering is not None and not answering.earned
    left = _answers_left(work, person) if capped else None
    if left == 0:
        log.warning("person %d has had too many answers; this one is not sent", person.id)
        return
    work.db.add(
        Outbound(
            kind=kind,
            context=context | {"last_answer": True} if left == 1 else context,
            message_id=f"<{tokens.random_value()}@{work.settings.domain}>",
            person=person,
            recipient=answering.sender if answering else None,
            game=game,
            tenure=tenure,
            wait_id=game.open_wait_id if game else None,
            token=token,
            answers=answering.message_id if answering else None,
            capped=capped,
            created_at=work.now,
            due_at=work.now + delay,
        )
    )
    work.later(Job.SEND)


def has_room(work: Work, person: Person) -> bool:
    """Whether an answer that counts against the cap would be sent."""
    return _answers_left(work, person) > 0


def _answers_left(work: Work, person: Person) -> int:
    answers = select(func.count()).where(Outbound.person_id == person.id, Outbound.capped)
    left = (
        most - work.db.scalars(answers.where(Outbound.created_at > work.now - span)).one()
        for span, most in ANSWER_CAPS
    )
    return max(0, min(left))


def is_owed_an_error(work: Work, token: Token) -> bool:
    """Whether an error may pass the cap. A wait's first few do, or a bad order would seem taken."""
    passed = (Outbound.token_id == token.id, Outbound.kind == "receipt", ~Outbound.capped)
    return work.db.scalars(select(func.count()).where(*passed)).one() < _ERRORS_A_WAIT
