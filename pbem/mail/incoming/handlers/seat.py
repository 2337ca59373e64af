"""Commands about the sender's seat in a game."""

from engine.messages import Message
from pbem.commands import table
from pbem.errors import Refusal
from pbem.games import history, notify
from pbem.games.match import Match
from pbem.lobby import rematches
from pbem.mail.incoming import confirmations
from pbem.mail.incoming.exchange import Exchange
from pbem.mail.incoming.handlers.registry import handles
from pbem.mailqueue import tokens
from pbem.play import bots, orders_ahead
from pbem.store.models import Status


@handles(table.STATUS)
def status(exchange: Exchange, number: str) -> None:
    if not number:
        exchange.wants_status = True
        return
    match = Match.read(exchange.work, int(number))
    tenure = match.tenure_of(exchange.person)
    if tenure is None or match.game.snapshot is None:
        raise Refusal("You have no seat in a game {number} that has begun.", number=number)
    notify.brief(match, tenure, "status", exchange.answering())


@handles(table.REMATCH)
def rematch(exchange: Exchange, _: str) -> None:
    exchange.said.append(rematches.ask(*exchange.seated))


@handles(table.RESET)
def reset(exchange: Exchange, _: str) -> None:
    tokens.revoke_all(exchange.work, exchange.seated[1])
    exchange.said.append(
        Message("Your old reply addresses and links are dead. Answer this mail from now on.")
    )


@handles(table.RESIGN)
def resign(exchange: Exchange, _: str) -> None:
    if exchange.seated[0].game.status != Status.RUNNING:
        raise Refusal("The game is over.")
    confirmations.ask_to_resign(exchange)


@handles(table.HINT)
def hint(exchange: Exchange, _: str) -> None:
    match, tenure = exchange.seated
    exchange.answer("hint", advice=bots.hint(match, tenure.seat), paragraphs=[])


@handles(table.CANCEL_AHEAD)
def cancel_ahead(exchange: Exchange, which: str) -> None:
    exchange.said.append(orders_ahead.withdraw(*exchange.seated, which))


@handles(table.NEWS)
def news(exchange: Exchange, _: str) -> None:
    match = exchange.seated[0]
    last_round = match.view(None).public.round - 1
    since = history.row_before_round(match, last_round)
    exchange.answer("status", paragraphs=[], since=since, recap=True)
