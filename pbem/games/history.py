"""Write a game's append-only log, and read what one seat may see of it."""

from collections.abc import Sequence
from itertools import groupby

from sqlalchemy import and_, func, select

from engine.events import Event, Kind
from engine.messages import Message, Text
from engine.record import Entry
from engine.report.news import news
from engine.report.story import Passage, story
from pbem.games.match import Match
from pbem.store.models import LogRow, Request, Seat, Tenure, Wait


def record(match: Match, entries: Sequence[Entry], events: Sequence[Event]) -> None:
    match.work.db.add(
        LogRow(
            game_id=match.game.id,
            at=match.work.now,
            entries=list(entries),
            events=list(events),
        )
    )


def announce(match: Match, notice: Text) -> None:
    """Put a public notice in the log; each player reads it in their next mail."""
    match.work.db.add(LogRow(game_id=match.game.id, at=match.work.now, wording=notice))


def confide(match: Match, tenure: Tenure, notice: Text) -> None:
    """Put a notice in the log that only this player can read."""
    row = LogRow(game_id=match.game.id, at=match.work.now, wording=notice, for_tenure_id=tenure.id)
    match.work.db.add(row)


def log_act(match: Match, actor: Text, notice: Message) -> Message:
    """Log a moderator's act for everyone to read. `notice` is a sentence that names `actor`."""
    match.work.db.add(
        LogRow(game_id=match.game.id, at=match.work.now, wording=notice, actor=str(actor))
    )
    return notice


def with_stop(typed: str) -> str:
    """A person's words, with a full stop added if they need one to end a sentence."""
    return typed if typed.endswith((".", "!", "?", '"')) else typed + "."


def last_row(match: Match) -> int:
    query = select(func.max(LogRow.id)).where(LogRow.game_id == match.game.id)
    return match.work.db.scalar(query) or 0


def rows(match: Match, after: int = 0) -> Sequence[LogRow]:
    query = select(LogRow).where(LogRow.game_id == match.game.id, LogRow.id > after)
    return match.work.db.scalars(query.order_by(LogRow.id)).all()


def events_of(row: LogRow) -> list[Event]:
    return row.events or []


def told(match: Match, row: LogRow, seat: Seat | None) -> list[Text]:
    """A row's sentences for one seat, or with None, for an onlooker."""
    if row.notice:
        reader = seat.tenure.id if seat and seat.tenure else None
        return [row.wording] if row.for_tenure_id in (None, reader) else []
    return news(match.setting, events_of(row), seat.faction if seat else None)


def row_before_last_decision(match: Match, seat: Seat | None) -> int:
    """The log row after which the seat's last decision was carried out, or 0 before its first.

    A missed deadline or an order ahead is no decision: its player may have seen nothing.
    For an onlooker, the last wait to close counts.
    """
    query = select(func.max(Wait.after_log)).where(
        Wait.game_id == match.game.id, Wait.closed_at.is_not(None)
    )
    if seat:
        decided = (Request.seat_id == seat.id, Request.answered_at.is_not(None), ~Request.ahead)
        query = query.where(Wait.requests.any(and_(*decided)))
    return match.work.db.scalar(query) or 0


def row_before_round(match: Match, number: int) -> int:
    """The log row after which that round began, or 0 if it never did."""
    began = (
        row.id - 1
        for row in reversed(rows(match))
        for event in events_of(row)
        if event.kind is Kind.ROUND_BEGAN and event.facts["round"] == number
    )
    return next(began, 0)


def passages(match: Match, rows: Sequence[LogRow], seat: Seat | None) -> list[Passage]:
    """The rows as a brief story for one seat, or with None, for an onlooker."""
    found: list[Passage] = []
    for is_notice, run in groupby(rows, lambda row: bool(row.notice)):
        if not is_notice:
            events = (event for row in run for event in events_of(row))
            found += story(match.setting, events, seat.faction if seat else None)
        elif lines := [line for row in run for line in told(match, row, seat)]:
            found.append(Passage(lines))
    return found
