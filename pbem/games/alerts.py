"""Telling a moderator what needs a person."""

import logging

from sqlalchemy import select, update

from pbem.addresses import Mailbox
from pbem.games import people
from pbem.mail.outgoing import outbox
from pbem.service import Work
from pbem.store.models import Alert, Game, Person

log = logging.getLogger(__name__)


def operator(work: Work) -> Person | None:
    email = work.settings.operator
    if not email or people.is_our_own(work, email):
        return None
    return people.register(work, Mailbox("", email))


def raise_alert(work: Work, game: Game | None, key: str, text: str, mail: bool = True) -> None:
    """Tell the game's moderator, or else the operator, once until the alert is cleared."""
    if work.db.scalar(select(Alert.id).where(Alert.key == key, Alert.cleared_at.is_(None))):
        return
    game_id = game.id if game else None
    work.db.add(Alert(key=key, game_id=game_id, text=text, created_at=work.now))
    log.warning("alert%s: %s", f" in game {game_id}" if game else "", text)
    if mail and (person := (game.moderator if game else None) or operator(work)):
        subject = f"[{game.name if game else 'Dune by mail'}] For the moderator"
        outbox.queue(
            work, "notice", person, {"subject": subject, "paragraphs": [text], "alert": key}
        )


def clear(work: Work, key: str) -> None:
    standing = (Alert.key == key, Alert.cleared_at.is_(None))
    work.db.execute(update(Alert).where(*standing).values(cleared_at=work.now))
