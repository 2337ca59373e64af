"""Send, accept, decline and expire invitations to a seat."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import select

from engine.messages import Message, Text, sentences
from pbem import people
from pbem.errors import Refusal
from pbem.games import notify, ratings, seats
from pbem.games.match import Match
from pbem.mailqueue import alerts, outbox, tokens
from pbem.store.models import Invitation, Person, Purpose, Seat, Status, Tenure


def open_invitations(match: Match) -> Sequence[Invitation]:
    query = select(Invitation).join(Seat).where(Seat.game_id == match.game.id)
    return match.work.db.scalars(query.where(Invitation.answer.is_(None))).all()


def invite(match: Match, seat: Seat, person: Person, typed: str | None = None) -> None:
    """Offer a seat. An earlier offer of it is withdrawn. `typed` is the address as it was given."""
    work, game = match.work, match.game
    withdraw(match, seat)
    if match.tenure_of(person) or any(each.person is person for each in open_invitations(match)):
        raise Refusal("One person is in this game twice; give each player once.")
    seats.clear_vacancy(match, seat)
    people.suggest_language(work, person, match.terms.language)
    invitation = Invitation(seat=seat, person=person, expires_at=work.now + match.terms.invitation)
    invitation.invited_as = typed
    work.db.add(invitation)
    game.expires_at = max(game.expires_at, invitation.expires_at)
    token = tokens.issue(work, Purpose.INVITATION, person, game_id=game.id, invitation=invitation)
    outbox.queue(work, "invitation", person, {}, game=game, token=token)
    match.wake()


def withdraw(match: Match, seat: Seat) -> None:
    for invitation in open_invitations(match):
        if invitation.seat is seat:
            invitation.answer = "withdrawn"


def accept(match: Match, invitation: Invitation) -> None:
    if invitation.answer == "accepted":
        return
    if invitation.answer or match.game.status not in (Status.INVITING, Status.RUNNING):
        raise Refusal(_why_closed(invitation))
    least = match.terms.least_reliability
    ratings.require(match.work, invitation.person, least, match.game.name)
    invitation.answer = "accepted"
    seats.take_seat(match, invitation.seat, invitation.person)


def decline(match: Match, invitation: Invitation) -> None:
    """Decline an invitation. An accepted one can be declined until the game begins."""
    seat = invitation.seat
    if invitation.answer == "accepted" and match.game.status == Status.RUNNING:
        raise Refusal('The game has begun. To leave it, reply "resign" to one of its mails.')
    if invitation.answer not in (None, "accepted"):
        raise Refusal(_why_closed(invitation))
    if seat.tenure and seat.tenure.person is invitation.person:
        seats.vacate(match, seat)
    invitation.answer = "declined"
    text = Message(
        "The invitation to play the {faction} was declined. The seat needs a player.",
        faction=match.name(seat),
    )
    alerts.raise_alert(match.work, match.game, f"declined:{invitation.id}", text)


def _why_closed(invitation: Invitation) -> Text:
    why = {
        "expired": Message("This invitation has expired."),
        "declined": Message("This invitation was declined."),
        "withdrawn": Message("This invitation was withdrawn."),
        "accepted": Message("This invitation was accepted."),
        None: Message("This invitation has lapsed."),
    }
    return sentences(why[invitation.answer], Message("Ask the host for a new one."))


def next_expiry(match: Match) -> datetime:
    return min([match.game.expires_at, *(each.expires_at for each in open_invitations(match))])


def expire(match: Match) -> None:
    """End the invitations that have run out, and with them a game that never filled."""
    work, game = match.work, match.game
    lapsed = [each for each in open_invitations(match) if each.expires_at <= work.now]
    for invitation in lapsed:
        invitation.answer = "expired"
    empty = [match.name(seat) for seat in game.seats if not seat.tenure]
    if game.status == Status.INVITING and empty and game.expires_at <= work.now:
        game.status, game.ended_at = Status.CANCELLED, work.now
        text = Message(
            "{game} is called off: nobody took the {factions:or} seat in time.",
            game=game.name,
            factions=empty,
        )
        for tenure in match.players:
            notify.tell(match, tenure, [text])
        alerts.raise_alert(work, game, f"expired:{game.id}", text)


def has_accepted(match: Match, tenure: Tenure) -> bool:
    """Whether a player came by an invitation, and so has read the terms."""
    theirs = (Invitation.seat_id == tenure.seat_id, Invitation.person_id == tenure.person_id)
    query = select(Invitation.id).where(*theirs, Invitation.answer == "accepted")
    return match.work.db.scalar(query.limit(1)) is not None
