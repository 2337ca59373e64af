"""Take, leave and resign a seat, and name who holds it."""

from sqlalchemy import select

from engine.messages import Message, Text
from pbem import people
from pbem.errors import Refusal
from pbem.games import history, notify
from pbem.games.match import Match
from pbem.mailqueue import alerts, tokens
from pbem.store.models import Invitation, Person, Seat, Status, Tenure

STAND_IN = "steady"
UNNAMED = Message("A player")


def take_seat(match: Match, seat: Seat, person: Person | None, bot: str | None = None) -> Tenure:
    """Seat a person or a bot. Whoever sat there loses every token and link at once."""
    work = match.work
    if match.tenure_of(person):
        raise Refusal("One person can hold only one seat in {game}.", game=match.game.name)
    vacate(match, seat)
    clear_vacancy(match, seat)
    tenure = Tenure(person=person, bot=bot, started_at=work.now)
    tenure.substitute = match.game.status == Status.RUNNING
    seat.tenures.append(tenure)
    work.db.flush()
    if match.game.status == Status.RUNNING:
        # Erasure finds this row by its `holder` and `faction` values.
        history.announce(
            match,
            Message(
                "{holder} now plays the {faction}.",
                holder=holder(match, seat),
                faction=match.name(seat),
            ),
        )
        if request := match.request(seat):
            request.orders, request.written, request.hold = {}, {}, None
            request.prompted_at = request.answered_at = request.correct_by = None
            request.ahead = False
        if person:
            notify.brief(match, tenure, "prompt" if request else "news")
    match.wake()
    return tenure


def vacate(match: Match, seat: Seat) -> None:
    if tenure := seat.tenure:
        tenure.ended_at = match.work.now
        tokens.revoke_all(match.work, tenure)
        alerts.clear(match.work, f"minded:{tenure.id}")
        for address in tenure.person.addresses if tenure.person else ():
            alerts.clear(match.work, f"paused:{address.id}:{match.game.id}")


def clear_vacancy(match: Match, seat: Seat) -> None:
    """Take it off the desk that the seat needs a player."""
    alerts.clear(match.work, f"left:{seat.id}")
    declined = (Invitation.seat_id == seat.id, Invitation.answer == "declined")
    for invitation_id in match.work.db.scalars(select(Invitation.id).where(*declined)).all():
        alerts.clear(match.work, f"declined:{invitation_id}")


def resign(match: Match, tenure: Tenure) -> None:
    if match.game.status != Status.RUNNING:
        raise Refusal(
            "{game} is not running, so there is nothing to resign from.", game=match.game.name
        )
    history.announce(
        match, Message("The player of the {faction} resigned.", faction=match.name(tenure.seat))
    )
    take_seat(match, tenure.seat, None, STAND_IN)


def holder(match: Match, seat: Seat) -> Text:
    """Who plays a seat, as the others may know it. It never shows an address."""
    tenure = seat.tenure
    if tenure is None:
        return Message("not seated yet")
    if tenure.person is None:
        return Message("A {bot} bot", bot=tenure.bot)
    hidden = match.terms.anonymous and not match.game.ended_at
    name: Text = UNNAMED if hidden else tenure.person.name or UNNAMED
    if tenure.minded_at and not match.game.ended_at:
        name = Message("{name}, minded by a bot", name=name)
    return (
        Message("{name} (the operator)", name=name)
        if people.is_operator(match.work, tenure.person)
        else name
    )


def roster_line(faction: Text, holder: Text) -> Message:
    return Message("{faction}: {holder}", faction=faction, holder=holder)


def roster(match: Match) -> list[Text]:
    return [roster_line(match.name(seat), holder(match, seat)) for seat in match.game.seats]
