"""Who takes over a seat in mid-game: someone on the waiting list, invited, or with a link."""

import hmac
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import delete, select

from engine.messages import Message, Text
from engine.report import briefing
from engine.report.score import score_text
from pbem import people
from pbem.clock import time_text
from pbem.errors import Refusal
from pbem.games import invitations, ratings, seats
from pbem.games.match import Match
from pbem.games.moderators import moderates
from pbem.mailqueue import tokens
from pbem.play import briefings
from pbem.service import Work
from pbem.store.models import Invitation, Person, Seat, Status, Substitute, Tenure
from pbem.store.racing import add_if_missing
from pbem.timing import outages, vacations


class Offer(NamedTuple):
    """A seat that a bot holds for a substitute. With no `invitation`, it is offered by link."""

    seat: Seat
    until: datetime
    invitation: Invitation | None


def is_listed(work: Work, person: Person) -> bool:
    return bool(work.db.scalar(select(Substitute.id).where(Substitute.person_id == person.id)))


def enlist(work: Work, person: Person) -> None:
    add_if_missing(work.db, Substitute, person_id=person.id)


def strike(work: Work, person: Person) -> None:
    work.db.execute(delete(Substitute).where(Substitute.person_id == person.id))


def has_sat_in(match: Match, person: Person) -> bool:
    """Whether the person ever held a seat in the game, and so knows its secrets."""
    return any(t.person_id == person.id for seat in match.game.seats for t in seat.tenures)


def next_for(match: Match) -> Person | None:
    """The first on the list who is at hand, and has neither played nor moderated this game."""
    for waiting in match.work.db.scalars(select(Substitute).order_by(Substitute.id).limit(200)):
        person = waiting.person
        at_hand = person.mailbox and not person.is_away(match.work.now)
        if at_hand and not moderates(match, person) and not has_sat_in(match, person):
            return person
    return None


def check(match: Match, seat: Seat, person: Person) -> None:
    """Refuse someone who knows secrets of the game that are not this seat's."""
    elsewhere = (t for other in match.game.seats if other is not seat for t in other.tenures)
    if any(people.inboxes(person) & people.inboxes(tenure.person) for tenure in elsewhere):
        raise Refusal("Nobody who has played another seat of this game can take over a seat.")
    if moderates(match, person):
        raise Refusal("A moderator may have seen secrets, so cannot take over a seat.")


def take_over(match: Match, seat: Seat, person: Person) -> Tenure:
    tenure = seats.take_seat(match, seat, person)
    vacations.carry_over(match, tenure)
    return tenure


def accept(match: Match, invitation: Invitation, arrived: datetime) -> None:
    """Accept any invitation. One to a running game ends by itself, with no job to mark it."""
    if match.game.status != Status.RUNNING or invitation.answer:
        invitations.accept(match, invitation)
        return
    if arrived > _end_of(match, invitation.expires_at):
        raise Refusal("This invitation has expired. Ask the moderator for a new one.")
    check(match, invitation.seat, invitation.person)
    invitations.accept(match, invitation)
    assert invitation.seat.tenure
    vacations.carry_over(match, invitation.seat.tenure)


def _end_of(match: Match, offered_until: datetime) -> datetime:
    """Like a deadline, the time to take a seat does not run in an outage."""
    return outages.put_off(match.work, offered_until, match.terms.invitation)


def offers(match: Match) -> list[Offer]:
    """The offers of a running game's seats that nobody has answered, expired ones included."""
    bots = (seat.tenure for seat in match.game.seats if match.game.status == Status.RUNNING)
    if not (stand_ins := [each for each in bots if each and each.bot and each.substitute]):
        return []
    invited = invitations.open_invitations(match)
    return [
        *(Offer(each.seat, _end_of(match, each.expires_at), each) for each in invited),
        *(Offer(t.seat, _end_of(match, t.link_until), None) for t in stand_ins if t.link_until),
    ]


def open_offers(match: Match) -> list[Offer]:
    return [offer for offer in offers(match) if offer.until >= match.work.now]


def describe(match: Match, offer: Offer, zone: str) -> Text:
    """An offer, for the moderator. An anonymous game keeps the address from its faction."""
    facts = {
        "faction": match.name(offer.seat),
        "time": time_text(offer.until, zone, match.work.now),
    }
    if offer.until < match.work.now:
        return Message("Nobody took the {faction} seat by {time}. A bot plays on.", **facts)
    if offer.invitation is None:
        return Message("Whoever has its link can take the {faction} seat until {time}.", **facts)
    if offer.invitation.invited_as and not match.terms.anonymous:
        email = offer.invitation.invited_as
        return Message(
            "{email} is invited to the {faction} seat until {time}.", email=email, **facts
        )
    return Message("A substitute is invited to the {faction} seat until {time}.", **facts)


def offer_by_link(match: Match, stand_in: Tenure) -> str:
    """Let whoever has the link that is returned take over from this bot."""
    if (url := link(match, stand_in)) is None:
        raise Refusal("This service has no site, so it cannot make a link. Invite an address.")
    stand_in.link_until = match.work.now + match.terms.invitation
    return url


def link(match: Match, stand_in: Tenure) -> str | None:
    """It names the bot's tenure, so it ends as soon as anyone else has the seat."""
    return match.work.settings.link(f"/seat/{_signed(match.work, stand_in)}")


def _signed(work: Work, stand_in: Tenure) -> str:
    return tokens.sign(work.settings, "seat", stand_in.id, stand_in.seat.game.thread)


def from_link(work: Work, signed: str) -> Tenure | None:
    """The stand-in that a genuine link names, whether or not the seat can still be taken."""
    number = tokens.signed_number(signed)
    tenure = work.db.get(Tenure, number) if number else None
    return tenure if tenure and hmac.compare_digest(signed, _signed(work, tenure)) else None


def offer_behind(match: Match, stand_in: Tenure) -> Offer | None:
    by_link = (offer for offer in open_offers(match) if offer.invitation is None)
    return next((offer for offer in by_link if offer.seat.tenure is stand_in), None)


def take_over_by_link(match: Match, offer: Offer, person: Person) -> None:
    check(match, offer.seat, person)
    ratings.require(match.work, person, match.terms.least_reliability, match.game.name)
    take_over(match, offer.seat, person)


def prospect(match: Match, seat: Seat, until: datetime, zone: str) -> dict[str, Any]:
    """Template values for someone who is offered a seat: the public position, and the terms."""
    view = match.view(None)
    return {
        "faction": match.name(seat),
        "round": view.public.round,
        "rounds": match.pack.rules.rounds,
        "score": score_text(view),
        "conditions": briefing.conditions(view),
        "standings": briefing.standings(view),
        "expires": time_text(until, zone, match.work.now),
        "welcome": briefings.welcome(match, seat),
    }
