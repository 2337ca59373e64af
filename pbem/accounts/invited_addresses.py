"""Add to an account an address that is registered only because somebody invited it."""

from sqlalchemy import select, update

from pbem import people
from pbem.accounts import credentials
from pbem.campaigns.league import League
from pbem.games import invitations
from pbem.games.match import Match
from pbem.games.moderators import moderates
from pbem.lobby import joining, substitutes
from pbem.service import Work
from pbem.store.models import (
    Campaign,
    CoModerator,
    Game,
    Grant,
    Invitation,
    Member,
    Membership,
    Outbound,
    Person,
    Status,
    Tenure,
    Token,
)


def is_only_invited(work: Work, person: Person) -> bool:
    """Whether a person has one address, and has never played, hosted or joined anything."""
    joined = Member.state.in_((Membership.PLAYING, Membership.LEFT))
    traces = (
        select(Tenure.id).where(Tenure.person_id == person.id),
        select(Game.id).where(Game.moderator_id == person.id),
        select(Campaign.id).where(Campaign.moderator_id == person.id),
        select(CoModerator.id).where(CoModerator.person_id == person.id),
        select(Member.id).where(Member.person_id == person.id, joined),
    )
    return not (
        len(person.addresses) != 1
        or people.is_operator(work, person)
        or substitutes.is_listed(work, person)
        or credentials.held(work, Grant.API, person)
        or any(work.db.scalar(query.limit(1)) for query in traces)
    )


def take_over(work: Work, person: Person, email: str) -> None:
    """If the address was only invited, give it to `person`, with its invitations and its mail.

    The caller has proof that `person` reads it. An invitation to a game or a campaign that they
    are in already is declined.
    """
    address = people.find_inbox(work, email)
    if address is None or address.person is person:
        return
    guest = address.person
    places = select(Member.campaign_id).where(Member.person_id == guest.id)
    leagues = [League.lock(work, number) for number in sorted(work.db.scalars(places))]
    games = sorted(each.game.id for each in joining.games_of(work, guest))
    work.db.expire_all()
    matches = [Match.lock(work, number) for number in games]
    if not is_only_invited(work, guest):
        return
    for match in matches:
        invitation = joining.invitation_of(match, guest)
        if invitation and _takes_part(match, person):
            invitations.decline(match, invitation)
    for league in leagues:
        if (member := league.member_of(guest)) and league.member_of(person):
            member.state, member.invited_as = Membership.DECLINED, None
        elif member:
            member.person = person
    address.person, address.preferred = person, False
    guest.name, guest.former_names = "", None
    credentials.revoke_all(work, guest, *Grant)
    for table in (Invitation, Token, Outbound):
        work.db.execute(
            update(table).where(table.person_id == guest.id).values(person_id=person.id)
        )
    work.db.flush()
    work.db.expire_all()


def _takes_part(match: Match, person: Person) -> bool:
    if match.game.status == Status.INVITING:
        return bool(match.tenure_of(person) or joining.invitation_of(match, person))
    return substitutes.has_sat_in(match, person) or moderates(match, person)
