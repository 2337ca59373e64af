"""Play a finished game again: the same people, bots and terms, with the factions drawn anew."""

from sqlalchemy import select

from engine.messages import Message
from pbem.errors import Refusal
from pbem.games import invitations, seats
from pbem.games.match import Match
from pbem.lobby import joining
from pbem.lobby.creation import Entrant, Proposal
from pbem.mailqueue import tokens
from pbem.store.models import Game, Status, Tenure


def ask(match: Match, tenure: Tenure) -> Message:
    """The first to ask hosts the rematch. For the others, asking accepts its invitation."""
    work, person = match.work, tenure.person
    assert person
    if not match.game.ended_at:
        raise Refusal("This game is not over yet.")
    # Its thread's name follows from this game's, and so a rematch is found again.
    thread = tokens.sign(work.settings, "rematch", 0, match.game.thread).rpartition("-")[2]
    open_or_running = Game.status.in_((Status.INVITING, Status.RUNNING))
    number = work.db.scalar(select(Game.id).where(open_or_running, Game.thread == thread))
    if number is None:
        again = _create(match, tenure, thread)
        return Message(
            "The rematch is game {number}. It begins when everyone has accepted.",
            number=again.game.id,
        )
    again = Match.lock(work, number)
    seat = (again.tenure_of(person) or joining.join(again, person)).seat
    return Message(
        "You are in the rematch, game {number}, as the {faction}.",
        number=number,
        faction=again.name(seat),
    )


def _create(match: Match, host: Tenure, thread: str) -> Match:
    """The seats are opened first and filled afterwards, so the host is shown nobody's address."""
    assert host.person
    options, sat = match.options, [seat.tenure for seat in match.game.seats if seat.tenure]
    proposal = Proposal(
        match.game.name,
        [Entrant(bot=each.bot) for each in sat],
        match.terms,
        options.pace,
        options.market_hand,
        options.doubled,
        match.pack,
    )
    again = joining.host_game(match.work, host.person, proposal)
    again.game.thread = thread
    for seat, earlier in zip(again.game.seats, sat, strict=True):
        if earlier is host:
            seats.take_seat(again, seat, host.person)
        elif earlier.person:
            invitations.invite(again, seat, earlier.person)
    return again
