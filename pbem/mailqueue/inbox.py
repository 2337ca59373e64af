"""Store incoming mail, and record how far each door has been read."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import bindparam, insert, or_, select

from pbem.addresses import plain
from pbem.mailparse import MAX_BYTES, mime
from pbem.mailqueue import tokens
from pbem.service import Job, Work
from pbem.store.models import Address, Door, Game, Inbound, Invitation, Seat, Tenure, Token
from pbem.store.racing import add_if_missing
from pbem.store.shapes import Bookmark

# Two machines' clocks may differ by so much. A time further ahead is from a clock that was wrong.
CLOCK_SKEW = timedelta(seconds=30)
_GLANCE_BYTES = 64 * 1024
# Built once: building these queries costs more than running them.
_STORE = insert(Inbound).returning(Inbound.id)
_GAME_OF_TOKEN = select(Token.game_id).where(Token.value == bindparam("value"))
_SEATS = select(Seat.id).where(Seat.game_id == bindparam("game"))
_CONCERNED = or_(
    Address.person_id.in_(select(Tenure.person_id).where(Tenure.seat_id.in_(_SEATS))),
    Address.person_id.in_(select(Invitation.person_id).where(Invitation.seat_id.in_(_SEATS))),
    Address.person_id == bindparam("moderator"),
    Address.person_id == bindparam("organiser"),
)
_BEARS_ON_GAME = or_(
    Inbound.game_id == bindparam("game"),
    select(Address.id).where(Address.email == Inbound.sender, _CONCERNED).exists(),
    Inbound.sender.is_(None),  # stored by an earlier release
)
_UNREAD_FOR_GAME = (
    select(Inbound.id)
    .where(Inbound.outcome.is_(None), Inbound.received_at <= bindparam("until"), _BEARS_ON_GAME)
    .order_by(Inbound.received_at)
    .limit(500)
)


def store(
    work: Work, door: str, raw: bytes, recipient: str = "", arrived: datetime | None = None
) -> None:
    """Store a mail and queue its reading. One that is too large is cut to just over the limit."""
    recipient = plain(recipient, 254).lower()
    sender, game_id = _glance(work, raw, recipient)
    row = {
        "door": door,
        "recipient": recipient,
        "raw": raw[: MAX_BYTES + 1],
        "received_at": min(arrived or work.now, work.now),
        "sender": sender,
        "game_id": game_id,
    }
    work.later(Job.READ, work.db.connection().execute(_STORE, row).scalar_one())


def _glance(work: Work, raw: bytes, recipient: str) -> tuple[str, int | None]:
    """A mail's sender, and the game of its first token, at a cost that no mail can raise."""
    head = raw[:_GLANCE_BYTES]
    found = tokens.IN_TEXT.search(f"{recipient} {head.decode('ascii', 'replace')}")
    game_id = found and work.db.scalar(_GAME_OF_TOKEN, {"value": found[1].lower()})
    fields = re.split(rb"\n\r?\n", head, maxsplit=1)[0]
    return plain(mime.parse(fields + b"\n\n")[0].headers.sender, 254), game_id


def unread(work: Work, until: datetime, most: int = 500) -> Sequence[int]:
    query = select(Inbound.id).where(Inbound.outcome.is_(None), Inbound.received_at <= until)
    return work.db.scalars(query.order_by(Inbound.received_at).limit(most)).all()


def unread_for(work: Work, game: Game, until: datetime) -> Sequence[int]:
    """The unread mail that can bear on a game: with one of its tokens, or from one of its people.

    A player's mail to another game counts, since a vacation is from all of them.
    """
    about = {
        "game": game.id,
        "moderator": game.moderator_id or 0,
        "organiser": game.campaign_moderator_id or 0,
        "until": until,
    }
    return work.db.scalars(_UNREAD_FOR_GAME, about).all()


def find_door(work: Work, name: str) -> Door | None:
    return work.db.scalar(select(Door).where(Door.name == name))


def _door(work: Work, name: str) -> Door:
    if door := find_door(work, name):
        return door
    add_if_missing(work.db, Door, name=name, bookmark={})
    return _door(work, name)


def mark_read(work: Work, name: str, until: datetime) -> None:
    """Record that everything that came to this door before `until` is stored."""
    door = _door(work, name)
    trusted = door.read_at if door.read_at and door.read_at <= work.now + CLOCK_SKEW else until
    door.read_at = max(trusted, until)


def bookmark(work: Work, name: str, key: str, place: Bookmark) -> None:
    door = _door(work, name)
    door.bookmark = {**door.bookmark, key: place}


def behind(work: Work, moment: datetime) -> list[str]:
    """The doors in use that have not been read since `moment`."""
    since = Door.read_at.between(moment, work.now + CLOCK_SKEW)
    read = set(work.db.scalars(select(Door.name).where(since)))
    return [name for name in work.settings.doors if name not in read]
