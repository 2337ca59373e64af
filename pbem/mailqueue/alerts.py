"""Alerts: troubles that are mailed to a moderator and stay on the desk until cleared."""

import logging
from typing import Any

from sqlalchemy import select, update

from engine.messages import Message, Text
from pbem import people
from pbem.addresses import Mailbox
from pbem.mailqueue import outbox, tokens
from pbem.service import Work
from pbem.store.models import Alert, Game, Person, Purpose

log = logging.getLogger(__name__)


def operator(work: Work) -> Person | None:
    email = work.settings.operator
    if not email or people.is_our_own(work, email):
        return None
    return people.register(work, Mailbox("", email))


def raise_alert(
    work: Work, game: Game | None, key: str, text: Text, mail: bool = True, to: Person | None = None
) -> None:
    """Tell `to`, the game's moderator, or else the operator, once until the alert is cleared."""
    if work.db.scalar(select(Alert.id).where(Alert.key == key, Alert.cleared_at.is_(None))):
        return
    game_id = game.id if game else None
    work.db.add(Alert(key=key, game_id=game_id, wording=text, created_at=work.now))
    logged = "press is reported" if key.startswith("report:") else text
    log.warning("alert%s: %s", f" in game {game_id}" if game else "", logged)
    if mail and (
        person := to or (game and (game.moderator or game.campaign_moderator)) or operator(work)
    ):
        tell_moderator(work, game, person, {"paragraphs": [text], "alert": key})


def tell_moderator(work: Work, game: Game | None, person: Person, context: dict[str, Any]) -> None:
    """Mail a notice that can be answered with a moderator's act."""
    about = game.name if game else outbox.SERVICE_TITLE
    subject = Message("[{game}] For the moderator", game=about)
    token = tokens.issue(work, Purpose.PERSONAL, person, game_id=game.id if game else None)
    outbox.queue(work, "notice", person, {"subject": subject, **context}, token=token)


def clear(work: Work, key: str) -> None:
    standing = (Alert.key == key, Alert.cleared_at.is_(None))
    work.db.execute(update(Alert).where(*standing).values(cleared_at=work.now))
