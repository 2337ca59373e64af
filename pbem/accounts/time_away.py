"""A person's vacation: in each of their running games, and in any that begins while it lasts."""

from datetime import datetime

from engine.messages import Message, Text
from pbem.accounts import paused_addresses
from pbem.clock import time_text
from pbem.errors import Refusal
from pbem.games.match import Match
from pbem.service import Work
from pbem.store.models import Person, Tenure
from pbem.timing import vacations


def seats_of(work: Work, person: Person) -> list[tuple[Match, Tenure]]:
    """The person's seats in running games, each game locked."""
    matches = (Match.lock(work, each) for each in paused_addresses.live_games(work, person))
    return [(m, tenure) for m in matches if m.wait and (tenure := m.tenure_of(person))]


def take(work: Work, person: Person, start: datetime, end: datetime) -> list[Text]:
    """Be away from `start` until `end`, in place of any other vacation. No time at all ends it.

    A game with too little budget refuses it. If every running game does, nothing has changed.
    """
    said: list[Text] = []
    seats, refused = seats_of(work, person), 0
    for match, tenure in seats:
        try:
            said.append(vacations.take(match, tenure, end - start, start))
        except Refusal as refusal:
            said.append(Message("No vacation was set. {why}", why=refusal.detail))
            refused += 1
    if seats and refused == len(seats):
        return said
    person.away_from, person.away_until = (start, end) if start < end else (None, None)
    if plan := planned(work, person):
        return [*said, plan]
    return said or [Message("Your vacation is over.")]


def planned(work: Work, person: Person) -> Text | None:
    """The vacation that is under way or to come, in words."""
    if not (person.away_from and person.away_until and person.away_until > work.now):
        return None
    return Message(
        "You are away from {start} until {end}. A game that begins meanwhile waits for you, as "
        "far as its vacation budget goes.",
        start=time_text(person.away_from, person.time_zone, work.now),
        end=time_text(person.away_until, person.time_zone, work.now),
    )
