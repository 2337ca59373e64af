"""Commands about time: proposing extensions and pauses, and vacations."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from engine.messages import Message
from pbem.accounts import time_away
from pbem.clock import read_span, span_text, time_text
from pbem.commands import dates, table
from pbem.mail.incoming.exchange import Exchange
from pbem.mail.incoming.handlers.registry import handles
from pbem.play import votes
from pbem.timing import absences, pauses, vacations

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
            start=time_text(start, zone.key, now),
            end=time_text(end, zone.key, now),
            span=span_text(end - start),
        )
        exchange.confirm(question, f"vacation {line}")
        return
    exchange.said += time_away.take(exchange.work, exchange.person, start, end)


@handles(table.BACK)
def back(exchange: Exchange, _: str) -> None:
    work, person = exchange.work, exchange.person
    exchange.said.append(Message("Welcome back."))
    if person.is_away(work.now):
        person.away_from = person.away_until = None
    for match, tenure in time_away.seats_of(work, person):
        if absences.is_away(match, tenure):
            exchange.said.append(vacations.take(match, tenure, timedelta(0)))
        if absences.welcome_back(match, tenure):
            exchange.said.append(Message("{game}: the seat is yours again.", game=match.game.name))
            exchange.wants_status = True
