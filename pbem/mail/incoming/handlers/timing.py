"""Commands about time: proposing extensions and pauses, and vacations."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from engine.messages import Message
from pbem.accounts import paused_addresses
from pbem.clock import read_span, span_text, time_text
from pbem.commands import dates, table
from pbem.errors import Refusal
from pbem.games.match import Match
from pbem.mail.incoming.exchange import Exchange
from pbem.mail.incoming.handlers.registry import handles
from pbem.play import votes
from pbem.store.models import Tenure
from pbem.timing import absences, pauses

_DAY = timedelta(days=1)


@handles(table.EXTEND)
def extend(exchange: Exchange, typed: str) -> None:
    exchange.said.append(votes.propose_extension(*exchange.seated, read_span(typed)))


@handles(table.PAUSE)
def pause(exchange: Exchange, _: str) -> None:
    exchange.said.append(votes.propose_pause(*exchange.seated))


@handles(table.RESUME)
def resume(exchange: Exchange, _: str) -> None:
    pauses.resume(exchange.seated[0], by_moderator=False)


@handles(table.VACATION)
def vacation(exchange: Exchange, typed: str) -> None:
    """Start or end a vacation in all of the person's games, each within its own budget.

    Days that had to be worked out, and plain words, are confirmed first.
    """
    now, zone = exchange.work.now, ZoneInfo(exchange.person.time_zone)
    days = dates.read_days(typed, now.astimezone(zone).date())
    if days:
        start, end = (datetime.combine(day, time(), zone) for day in (days[0], days[1] + _DAY))
        start, line = max(start, now), f"{days[0]} to {days[1]}"
    else:
        start, line = now, typed
        end = now + (timedelta(0) if typed.lower() == "off" else read_span(typed))
    if exchange.said_plainly(table.VACATION, typed) or (line != typed and not exchange.confirmed):
        question = Message(
            "Shall I put you on vacation from {start} until {end}? It takes {span} from your "
            "vacation in each of your games.",
            start=time_text(start, zone.key),
            end=time_text(end, zone.key),
            span=span_text(end - start),
        )
        exchange.confirm(question, f"vacation {line}")
        return
    for match, tenure in _seats(exchange):
        try:
            exchange.said.append(absences.take_vacation(match, tenure, end - start, start))
        except Refusal as refusal:
            exchange.said.append(Message("No vacation was set. {why}", why=refusal.detail))


@handles(table.BACK)
def back(exchange: Exchange, _: str) -> None:
    exchange.said.append(Message("Welcome back."))
    for match, tenure in _seats(exchange):
        if absences.is_away(match, tenure):
            exchange.said.append(absences.take_vacation(match, tenure, timedelta(0)))
        if absences.welcome_back(match, tenure):
            exchange.said.append(Message("{game}: the seat is yours again.", game=match.game.name))
            exchange.wants_status = True


def _seats(exchange: Exchange) -> list[tuple[Match, Tenure]]:
    """The person's seats in running games, each game locked."""
    games = paused_addresses.live_games(exchange.work, exchange.person)
    matches = (Match.lock(exchange.work, game_id) for game_id in games)
    seats = [(m, tenure) for m in matches if m.wait and (tenure := m.tenure_of(exchange.person))]
    if not seats:
        raise Refusal("You are in no game that is running.")
    return seats
