"""Filling a database: with games that wait for their moves, or with many copies of one."""

from contextlib import closing
from datetime import timedelta

from sqlalchemy import Integer, select, text

from pbem.addresses import Mailbox
from pbem.demo.post_office import Delivered
from pbem.games import history
from pbem.lobby.creation import Entrant, Proposal, create_game
from pbem.mail.outgoing.composing import compose
from pbem.mail.outgoing.mime import to_bytes
from pbem.play import advancing
from pbem.service import Service
from pbem.store.models import Outbound, Row
from pbem.store.shapes import Terms
from pbem.timing import deadlines
from workers.demo import IsolatedSettings

_TERMS = Terms(deadline=timedelta(days=1), remind=timedelta(0))
_TABLES = (
    "person",
    "address",
    "game",
    "seat",
    "tenure",
    "wait",
    "request",
    "log",
    "token",
    "outbox",
)
_ALSO_IDS = ("open_wait_id", "after_log", "told")
_DISTINCT = ("email", "value", "message_id")
# Bulky, and never read by the sweep or by another game's turn.
_LEFT_OUT = (("outbox", "sent_text"), ("wait", "snapshot"))
_STRIDE = 100


def make_games(settings, with_prompts, numbers):
    """Each game's id, and its prompts if they are wanted."""
    with closing(Service(IsolatedSettings(**settings), lambda job, arguments: None)) as service:
        return [_game(service, number, with_prompts) for number in numbers]


def _game(service, number, with_prompts):
    entrants = [Entrant(Mailbox("", f"g{number}p{n}@players.test")) for n in range(4)]
    with service.work() as work:
        match = create_game(work, Proposal(f"Game {number}", entrants, _TERMS, agreed=True))
        advancing.advance(match)
        while match.view(None).public.phase != "movement":
            for request in match.wait.requests:
                request.answered_at = work.now
            advancing.close_wait(match, match.wait)
        mails = work.db.scalars(select(Outbound).where(Outbound.game_id == match.game.id)).all()
        current = [mail for mail in mails if mail.wait_id == match.game.open_wait_id]
        prompts = [_as_if_sent(work, mail) for mail in current if with_prompts]
        told = history.last_row(match)
        for mail in mails:
            mail.due_at, mail.outcome = None, "sent"
        for request in match.wait.requests:
            request.seat.tenure.told = told
            deadlines.start_clock(match, request, work.now + _TERMS.deadline)
        match.game.due_at = deadlines.next_look(match)
        return match.game.id, prompts


def _as_if_sent(work, mail):
    draft = compose(work, mail)
    mail.sent_text, draft.draw_map = f"{draft.subject}\n{draft.text}\f{draft.html}", None
    return Delivered(draft.recipient, to_bytes(draft, work.settings.address))


def copy_first_game(service, first, last):
    """The first game must have been made in an empty database, so that its ids are small."""
    own = {
        "person": "id <= 4",
        "address": "id <= 4",
        "game": "id = 1",
        "tenure": "id <= 4",
        "request": "seat_id <= 4",
    }
    with service.database.engine.begin() as db:
        db.execute(text("SET LOCAL session_replication_role = replica"))
        for name in _TABLES:
            columns = Row.metadata.tables[name].columns
            values = ", ".join(_copied(name, column) for column in columns)
            names = ", ".join(f'"{column.name}"' for column in columns)
            copies = f"generate_series({first}, {last}) k"
            source = f'FROM "{name}", {copies} WHERE {own.get(name, "game_id = 1")}'
            db.execute(text(f'INSERT INTO "{name}" ({names}) SELECT {values} {source}'))
    with service.database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as db:
        db.execute(text("VACUUM ANALYZE"))
        db.execute(text("CHECKPOINT"))


def _copied(table, column):
    name = f'"{column.name}"'
    is_id = column.primary_key or column.foreign_keys or column.name in _ALSO_IDS
    if is_id and isinstance(column.type, Integer):
        return f"{name} + 1000000 + k * {_STRIDE}"
    if (table, column.name) in _LEFT_OUT:
        return "NULL"
    return f"k || {name}" if column.name in _DISTINCT else name
