"""Commands that propose to end the game, and that answer any proposal."""

from engine.messages import Message, sentences
from pbem.commands import table
from pbem.errors import Refusal
from pbem.games import motions
from pbem.mail.incoming import offers
from pbem.mail.incoming.exchange import Exchange
from pbem.mail.incoming.handlers.registry import handles
from pbem.play import press, votes
from pbem.store.models import Seat


@handles(table.DRAW)
def draw(exchange: Exchange, typed: str) -> None:
    if exchange.said_plainly(table.DRAW, typed):
        question = Message("Shall I propose to everyone that the game ends in a draw?")
        exchange.confirm(question, table.DRAW.name)
    else:
        exchange.said.append(votes.propose_ending(*exchange.seated, None))


@handles(table.CONCEDE)
def concede(exchange: Exchange, typed: str) -> None:
    match, tenure = exchange.seated
    winner = _winner_named(exchange, typed)
    if typed and not exchange.said_plainly(table.CONCEDE, typed):
        exchange.said.append(votes.propose_ending(match, tenure, winner))
        return
    name = match.name(winner)
    question = Message("Shall I propose to everyone that the {faction} win now?", faction=name)
    exchange.confirm(question, f"concede to {name}")


def _winner_named(exchange: Exchange, typed: str) -> Seat:
    """The faction or player that is named. In a game of two, no name means the rival."""
    match, tenure = exchange.seated
    rivals = [seat for seat in match.game.seats if seat is not tenure.seat]
    try:
        named = [*map(match.seat, press.factions_named(match, typed))] if typed else rivals
    except Refusal:
        named = []
    if len(named) != 1:
        lines = [Message('"{line}"', line=f"concede to {match.name(seat)}") for seat in rivals]
        which = Message("Name the faction that would win: {lines:or}.", lines=lines)
        leave = Message('To leave a game that the others play on, write "resign".')
        raise Refusal(sentences(which, leave))
    return named[0]


@handles(table.AGREE)
def agree(exchange: Exchange, _: str) -> None:
    _vote(exchange, agrees=True)


@handles(table.DISAGREE)
def disagree(exchange: Exchange, _: str) -> None:
    _vote(exchange, agrees=False)


def _vote(exchange: Exchange, agrees: bool) -> None:
    """A late answer to one proposal must not count for a newer one."""
    match, tenure = exchange.seated
    if exchange.token is None or exchange.token.wait_id != match.game.open_wait_id:
        raise Refusal("The game has moved on since that mail, and any proposal in it has lapsed.")
    motion, asked = motions.standing(match), offers.mail_answered(exchange)
    if motion and asked and asked.kind == "motion" and asked.context.get("text") != motion.wording:
        raise Refusal(
            'That vote is over. Now there is a proposal {proposal}: answer this mail with "agree" '
            'or "disagree".',
            proposal=motion.wording,
        )
    exchange.said.append(votes.vote(match, tenure, agrees))
