"""Host a game, fill its seats, and join or leave one before it begins.

Whatever takes a `Match` and changes it expects the caller to hold its lock. After a
`Refusal` nothing has changed, so the caller's transaction may go on.
"""

import hmac
import secrets
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import select

from engine.messages import Message
from pbem import people
from pbem.errors import Refusal
from pbem.games import invitations, notify, ratings, seats
from pbem.games.match import Match
from pbem.lobby import substitutes
from pbem.lobby.creation import Entrant, Proposal, create_game
from pbem.mailqueue import alerts, outbox, tokens
from pbem.rate_limits import Limit
from pbem.service import Work
from pbem.store.models import Game, Invitation, Listing, Person, Seat, Status, Tenure, Token

MOST_SHOWN = 50
_DAY = timedelta(days=1)
_GAMES = Limit(Message("new games"), 10, _DAY, key="new_games")
_INVITATIONS = Limit(Message("invitations"), 20, _DAY, key="invitations")
# Games and campaigns share this count.
INVITATIONS_TO_ONE = Limit(Message("invitations to one address"), 3, _DAY, key="invitations_to_one")
_JOININGS = Limit(Message("games joined"), 20, _DAY, key="games_joined")


def listed_games(work: Work, status: Status) -> list[Match]:
    query = select(Game).join(Listing).where(Game.status == status).order_by(Game.id.desc())
    return [Match(work, game) for game in work.db.scalars(query.limit(MOST_SHOWN))]


def open_games(work: Work) -> list[Match]:
    """The listed games that have a seat free, newest first."""
    return [match for match in listed_games(work, Status.INVITING) if open_seats(match)]


def is_listed(match: Match) -> bool:
    return bool(match.work.db.scalar(select(Listing.id).where(Listing.game_id == match.game.id)))


def open_seats(match: Match) -> list[Seat]:
    """The seats that nobody holds, and nobody is invited to."""
    if match.game.status != Status.INVITING:
        return []
    promised = [invitation.seat for invitation in invitations.open_invitations(match)]
    return [seat for seat in match.game.seats if not seat.tenure and seat not in promised]


def host_game(work: Work, host: Person, proposal: Proposal, public: bool = False) -> Match:
    """Create a game within the host's limits. A `public` one is listed."""
    with work.db.begin_nested():
        _GAMES.spend(work, host.id)
        coming: list[Person] = []
        for entrant in proposal.entrants:
            if entrant.mailbox:
                coming.append(_guest(work, host, entrant, coming))
        match = create_game(work, proposal, host)
        if public:
            work.db.add(Listing(game_id=match.game.id))
    return match


def _guest(work: Work, host: Person, entrant: Entrant, coming: Sequence[Person | None]) -> Person:
    assert entrant.mailbox
    person = people.register(work, entrant.mailbox)
    # Only the address that was typed is named: the person may have others.
    if _shares_inbox(person, coming):
        raise Refusal(
            "{email} is in this game already; give each player once.", email=entrant.mailbox.email
        )
    if person is not host:
        _INVITATIONS.spend(work, host.id)
        INVITATIONS_TO_ONE.spend(work, f"{host.id}:{person.id}")
    return person


def _shares_inbox(person: Person, others: Sequence[Person | None]) -> bool:
    """An earlier release registered each spelling of a Gmail address as a person of its own."""
    return any(people.inboxes(person) & people.inboxes(other) for other in others)


def _seated_or_invited(match: Match) -> list[Person | None]:
    invited = (each.person for each in invitations.open_invitations(match))
    return [*(each.person for each in match.players), *invited]


def is_host(match: Match, person: Person | None) -> bool:
    return person is not None and match.game.moderator_id == person.id


def _check_not_begun(match: Match) -> None:
    game = match.game
    if game.status == Status.CANCELLED:
        raise Refusal(
            "{game} has been called off. Pick another game, or start your own.", game=game.name
        )
    if game.status != Status.INVITING:
        raise Refusal("{game} has begun. Pick another game, or start your own.", game=game.name)


def _check_host(match: Match, person: Person) -> None:
    if not is_host(match, person):
        raise Refusal("Only the host of {game} can do that.", game=match.game.name)
    _check_not_begun(match)


def offer_seat(match: Match, host: Person, faction: str, entrant: Entrant) -> None:
    """Invite a person to a seat that no person holds, give it to a bot, or open it."""
    _check_host(match, host)
    seat = match.seat(faction)
    if seat.tenure and seat.tenure.person:
        raise Refusal(
            "The {faction} seat is taken; only its player can give it up.", faction=match.name(seat)
        )
    with match.work.db.begin_nested():
        invitations.withdraw(match, seat)
        seats.vacate(match, seat)
        if entrant.mailbox:
            guest = _guest(match.work, host, entrant, _seated_or_invited(match))
            invitations.invite(match, seat, guest, entrant.mailbox.email)
        elif entrant.bot:
            seats.take_seat(match, seat, None, entrant.bot)


def call_off(match: Match, host: Person) -> None:
    _check_host(match, host)
    game = match.game
    _tell_guests(match, Message("The host has called off {game}.", game=game.name))
    for seat in game.seats:
        invitations.withdraw(match, seat)
    game.status, game.ended_at, game.due_at = Status.CANCELLED, match.work.now, None


def _tell_guests(match: Match, text: Message) -> None:
    """Tell everyone who is seated or invited, but the host."""
    for tenure in match.players:
        if not is_host(match, tenure.person):
            notify.tell(match, tenure, [text])
    for invitation in invitations.open_invitations(match):
        if not is_host(match, invitation.person):
            # With the invitation's own token, a reply is an answer to it.
            token = match.work.db.scalar(select(Token).where(Token.invitation_id == invitation.id))
            context = {"paragraphs": [text]}
            outbox.queue(
                match.work, "notice", invitation.person, context, game=match.game, token=token
            )


def invited_addresses(match: Match) -> dict[str, str]:
    """For the host: the address that each faction's unanswered invitation went to.

    In an anonymous game the accepted ones stay too, and no address may be shown by its faction.
    """
    query = select(Invitation).join(Seat).where(Seat.game_id == match.game.id)
    answers = (None, "accepted") if match.terms.anonymous else (None,)
    return {
        each.seat.faction: each.invited_as
        for each in match.work.db.scalars(query)
        if each.invited_as and each.answer in answers
    }


def invitation_of(match: Match, person: Person | None) -> Invitation | None:
    return next((i for i in invitations.open_invitations(match) if i.person is person), None)


def join(match: Match, person: Person, faction: str | None = None, by_link: bool = False) -> Tenure:
    """Take the seat that one is invited to, or else an open one: by lot with no `faction`."""
    if invitation := invitation_of(match, person):
        substitutes.accept(match, invitation, match.work.now)
        assert invitation.seat.tenure
        return invitation.seat.tenure
    if not (by_link or is_listed(match) or is_host(match, person)):
        raise Refusal(
            "Game {number} is private. Ask its host for an invitation.", number=match.game.id
        )
    _check_not_begun(match)
    if _shares_inbox(person, _seated_or_invited(match)):
        raise Refusal("You have a seat in {game} already.", game=match.game.name)
    if not (free := open_seats(match)):
        raise Refusal("{game} is full. Pick another game, or start your own.", game=match.game.name)
    seat = match.seat(faction) if faction else secrets.choice(free)
    if seat not in free:
        raise Refusal(
            "The {faction} seat is taken; you can have the {factions:or}.",
            faction=match.name(seat),
            factions=[match.name(each) for each in free],
        )
    ratings.require(match.work, person, match.terms.least_reliability, match.game.name)
    _JOININGS.spend(match.work, person.id)
    return seats.take_seat(match, seat, person)


def leave(match: Match, person: Person) -> None:
    """Decline an invitation, or give up a seat before the game begins."""
    if invitation := invitation_of(match, person):
        invitations.decline(match, invitation)
        return
    _check_not_begun(match)
    if (tenure := match.tenure_of(person)) is None:
        raise Refusal("You have no seat in {game}.", game=match.game.name)
    # Or a later "decline" or "accept" in reply to it would speak of a seat that is gone.
    accepted = (Invitation.seat_id == tenure.seat_id, Invitation.answer == "accepted")
    for invitation in match.work.db.scalars(select(Invitation).where(*accepted)):
        invitation.answer = "declined"
    seats.vacate(match, tenure.seat)
    if is_host(match, person):
        text = Message(
            "The host has given up their seat in {game}. The {faction} seat is open, and the game "
            "begins when every seat is taken.",
            game=match.game.name,
            faction=match.name(tenure.seat),
        )
        _tell_guests(match, text)
    else:
        text = Message(
            "A player has left {game}. The {faction} seat is open.",
            game=match.game.name,
            faction=match.name(tenure.seat),
        )
        alerts.raise_alert(match.work, match.game, f"left:{tenure.seat_id}", text)


def join_link(match: Match) -> str | None:
    """A signed link with which anyone may sign up and take an open seat."""
    return match.work.settings.link(f"/join/{_signed(match.work, match.game)}")


def _signed(work: Work, game: Game) -> str:
    return tokens.sign(work.settings, "join", game.id, game.thread)


def from_join_link(work: Work, signed: str) -> Game | None:
    number = tokens.signed_number(signed)
    game = work.db.get(Game, number) if number else None
    return game if game and hmac.compare_digest(signed, _signed(work, game)) else None


def games_of(work: Work, person: Person) -> list[Match]:
    """The games that a person sits in, hosts or is invited to: all live, and the last to end."""
    seated = select(Seat.game_id).join(Tenure).where(Tenure.person_id == person.id)
    invited = select(Seat.game_id).join(Invitation).where(Invitation.person_id == person.id)
    theirs = seated.where(Tenure.ended_at.is_(None)).union(
        invited.where(Invitation.answer.is_(None)),
        select(Game.id).where(Game.moderator_id == person.id),
    )
    query = select(Game).where(Game.id.in_(theirs))
    live = query.where(Game.ended_at.is_(None)).order_by(Game.id)
    ended = query.where(Game.ended_at.is_not(None)).order_by(Game.ended_at.desc())
    games = [*work.db.scalars(live), *work.db.scalars(ended.limit(MOST_SHOWN))]
    return [Match(work, game) for game in games]
