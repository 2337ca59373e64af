"""Who is in a campaign. The caller holds its lock, and a change counts from the next draw."""

import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from engine.wording import counted, listed
from pbem.addresses import plain
from pbem.campaigns import chronicle, importing, letters, reputation, scoring
from pbem.campaigns.series import Series
from pbem.errors import Refusal
from pbem.games import people
from pbem.games.limits import Limit
from pbem.store.models import Member, Membership, Person

MOST_MEMBERS = 200
_DAY = timedelta(days=1)
_INVITATIONS = Limit("invitations to campaigns", MOST_MEMBERS + 50, _DAY)
_INVITATIONS_TO_ONE = Limit("invitations to one address", 3, _DAY)
_COUNTED = (Membership.INVITED, Membership.PLAYING)


def _room(series: Series) -> int:
    return MOST_MEMBERS - sum(member.state in _COUNTED for member in series.campaign.members)


def _enrol(series: Series, person: Person, state: Membership) -> Member:
    members = series.campaign.members
    if (member := series.member_of(person)) is None:
        free = set(range(100, 1000 + len(members))) - {each.lot for each in members}
        member = Member(person=person, lot=secrets.choice(sorted(free)))
        members.append(member)
    member.state = state
    series.work.db.flush()
    return member


def invite(series: Series, guests: Sequence[importing.Listed], host: Person | None) -> str:
    """Invite all of them, or nobody. The operator at the command line is no `host`."""
    work = series.work
    series.check_not_ended()
    importing.refuse(
        [
            f"Line {line}: {mailbox.email} is the service's own address; take it out."
            for line, mailbox in guests
            if people.is_our_own(work, mailbox.email)
        ]
    )
    about = [chronicle.format_text(series), *scoring.explained(series.statutes)]
    invited = 0
    for line, mailbox in guests:
        person = people.register(work, mailbox)
        member = series.member_of(person)
        if member and member.state in _COUNTED:
            continue
        if _room(series) <= 0:
            importing.refuse([f"Line {line}: a campaign holds {MOST_MEMBERS} people; list fewer."])
        if host and not people.is_operator(work, host):
            _INVITATIONS.spend(work, host.id)
            _INVITATIONS_TO_ONE.spend(work, f"{host.id}:{person.id}")
        _enrol(series, person, Membership.INVITED).invited_as = mailbox.email
        letters.send(series, person, "campaign_invitation", name=series.campaign.name, about=about)
        invited += 1
    known = f" {len(guests) - invited} on the list had a place already." * (invited < len(guests))
    return f"Invited {counted(invited, 'person', 'people')}.{known}"


def join(series: Series, person: Person) -> str:
    campaign, member = series.campaign, series.member_of(person)
    series.check_not_ended()
    state = member.state if member else None
    if state == Membership.PLAYING:
        return f"You are in {campaign.name} already."
    if not series.is_moderator(person):
        if state == Membership.REMOVED or not (member or series.statutes.sign_up == "open"):
            raise Refusal(f"You need an invitation to campaign {campaign.id}. Ask its moderator.")
        least = series.statutes.terms.least_reliability
        reputation.require(series.work, person, least, campaign.name)
    if state != Membership.INVITED and _room(series) <= 0:
        raise Refusal(f"{campaign.name} is full. Try again when someone has left.")
    member = _enrol(series, person, Membership.PLAYING)
    return (
        f"You are in {campaign.name}, as {series.names()[member.id]}. You will get a mail when "
        "your game is drawn."
    )


def leave(series: Series, person: Person) -> str:
    member, name = series.member_of(person), series.campaign.name
    if member is None or member.state not in _COUNTED:
        raise Refusal(f"You are not in campaign {series.campaign.id}.")
    if member.state == Membership.INVITED:
        member.state = Membership.DECLINED
        return f"You have declined. You will hear no more of {name}."
    member.state = Membership.LEFT
    return f"You have left {name}, and keep your points.{_game_goes_on(series, member)}"


def _game_goes_on(series: Series, member: Member) -> str:
    entries = series.open_round.entries if series.open_round else []
    playing = any(each.member is member and not each.game.ended_at for each in entries)
    return " Your game of this round goes on, unless you resign from it." * playing


def remove(series: Series, typed: str) -> str:
    """By the address that was invited, by name, or by the number on the moderator's roster."""
    wanted = plain(typed, 254).lower()
    found = [
        member
        for number, member in enumerate(series.campaign.members, 1)
        if member.state in _COUNTED
        and wanted
        and wanted in (str(number), member.invited_as, known_as(series, member).lower())
    ]
    if len(found) != 1:
        raise Refusal(f'"{wanted}" is not one person on the roster; give their number on it.')
    member = found[0]
    if member.state == Membership.PLAYING:
        text = f"The moderator has taken you off the roster of {series.campaign.name}."
        letters.tell(series, member.person, text + _game_goes_on(series, member))
    said = f"{known_as(series, member)} is off the roster."
    member.state = Membership.REMOVED
    return said


def known_as(series: Series, member: Member) -> str:
    """For the moderator. Typing a stranger's address must not reveal their name."""
    agreed = member.state in (Membership.PLAYING, Membership.LEFT)
    if agreed and member.person.name and not series.statutes.terms.anonymous:
        return member.person.name
    unnamed = "A player" if series.statutes.terms.anonymous else f"Player {member.lot}"
    return member.invited_as or unnamed


class Place(NamedTuple):
    """One row of the moderator's roster."""

    number: int
    name: str
    address: str | None
    state: str
    counts: bool


def places(series: Series) -> list[Place]:
    found = []
    for number, member in enumerate(series.campaign.members, 1):
        name, counts = known_as(series, member), member.state in _COUNTED
        state = member.state + ", gets no mail" * (counts and not member.person.mailbox)
        address = None if member.invited_as == name else member.invited_as
        found.append(Place(number, name, address, state, counts))
    return found


def lines(series: Series) -> list[str]:
    return [
        f"{each.number}. {each.name}{f' <{each.address}>' if each.address else ''}: {each.state}"
        for each in places(series)
    ]


def choose_faction(series: Series, person: Person, typed: str) -> str:
    member, factions = series.member_of(person), series.pack.factions
    if member is None or member.state != Membership.PLAYING:
        raise Refusal(f"Join campaign {series.campaign.id} first.")
    if not series.statutes.first_choice:
        raise Refusal(f"In {series.campaign.name}, every faction comes from the draw.")
    wanted = plain(typed, 40).lower()
    if wanted == "none":
        member.first_choice = None
        return "You will play the factions that you draw."
    key = next((k for k, each in factions.items() if wanted in (k, each.name.lower())), None)
    if key is None:
        raise Refusal(f'"{wanted}" is not a faction; choose {listed([*factions, "none"], "or")}.')
    member.first_choice = key
    return f"Whenever you are last in the standings, you will play the {factions[key].name}."
