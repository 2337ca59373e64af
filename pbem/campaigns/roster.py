"""Invite, add and list members. The caller holds the lock; a change counts from the next draw."""

import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from engine.messages import Message, Text, listed, sentences
from pbem import people
from pbem.addresses import plain
from pbem.campaigns import importing, log, notify, reports, scoring
from pbem.campaigns.league import League, numbered
from pbem.errors import Refusal
from pbem.games import ratings
from pbem.lobby.joining import INVITATIONS_TO_ONE
from pbem.rate_limits import Limit
from pbem.store.models import Member, Membership, Person

MOST_MEMBERS = 200
_DAY = timedelta(days=1)
_INVITATIONS = Limit(
    Message("invitations to campaigns"), MOST_MEMBERS + 50, _DAY, key="campaign_invitations"
)
COUNTED = (Membership.INVITED, Membership.PLAYING)
_STATES: dict[str, Message] = {
    Membership.INVITED: Message("invited"),
    Membership.PLAYING: Message("playing"),
    Membership.DECLINED: Message("declined"),
    Membership.LEFT: Message("left"),
    Membership.REMOVED: Message("removed"),
}


def _room(league: League) -> int:
    return MOST_MEMBERS - sum(member.state in COUNTED for member in league.campaign.members)


def _enrol(league: League, person: Person, state: Membership) -> Member:
    members = league.campaign.members
    if (member := league.member_of(person)) is None:
        free = set(range(100, 1000 + len(members))) - {each.lot for each in members}
        member = Member(person=person, lot=secrets.choice(sorted(free)))
        members.append(member)
    member.state = state
    league.work.db.flush()
    return member


def count_invitation(league: League, host: Person | None, guest: Person) -> None:
    """Against the host's limits. `host` is None for the operator at the command line."""
    if host and not people.is_operator(league.work, host):
        _INVITATIONS.spend(league.work, host.id)
        INVITATIONS_TO_ONE.spend(league.work, f"{host.id}:{guest.id}")


def invite(
    league: League, guests: Sequence[importing.Listed], host: Person | None, again: bool
) -> Text:
    """Invite all of them, or nobody. Whoever has gone is passed over, unless `again`."""
    work = league.work
    league.check_not_ended()
    importing.refuse(
        [
            Message(
                "Line {number}: {email} is the service's own address; take it out.",
                number=line,
                email=mailbox.email,
            )
            for line, mailbox in guests
            if people.is_our_own(work, mailbox.email)
        ]
    )
    about = [reports.format_text(league), *scoring.explained(league.options)]
    invited, known, gone = 0, 0, []
    for line, mailbox in guests:
        person = people.register(work, mailbox)
        member = league.member_of(person)
        if member and member.state in COUNTED:
            member.listed_as, known = mailbox.name or member.listed_as, known + 1
            continue
        if member and not again:
            gone.append(mailbox.email)
            continue
        if _room(league) <= 0:
            full = Message(
                "Line {number}: a campaign holds {most} people; list fewer.",
                number=line,
                most=MOST_MEMBERS,
            )
            importing.refuse([full])
        count_invitation(league, host, person)
        member = _enrol(league, person, Membership.INVITED)
        member.invited_as, member.listed_as = mailbox.email, mailbox.name or member.listed_as
        notify.send(
            league,
            person,
            "campaign_invitation",
            None,
            Message("You are invited"),
            name=league.campaign.name,
            about=about,
        )
        invited += 1
    said = [Message("Invited {count} person.", "Invited {count} people.", count=invited)]
    if invited:
        log.write(
            league,
            Message(
                "{who} invited {count} person.",
                "{who} invited {count} people.",
                who=league.title_of(host),
                count=invited,
            ),
        )
    if known:
        said.append(Message("{number} on the list had a place already.", number=known))
    if gone:
        said.append(
            Message(
                "{number} on the list left, declined or were removed, and got no mail: {emails}. "
                "To ask one of them back, invite that address alone.",
                number=len(gone),
                emails=listed([*gone[:5], *["…"] * bool(gone[5:])], "comma"),
            )
        )
    # Without headings, nothing tells a first name from a last.
    if (named := [each.mailbox.name for each in guests if each.mailbox.name]) and not again:
        said.append(Message('Names were read like "{name}".', name=named[0]))
    if (nameless := sum(not each.mailbox.name for each in guests)) and not again:
        said.append(Message("{number} on the list had no name.", number=nameless))
    return sentences(*said)


def check_may_join(league: League, person: Person) -> None:
    campaign, member = league.campaign, league.member_of(person)
    league.check_not_ended()
    state = member.state if member else None
    if not league.is_moderator(person):
        if state == Membership.REMOVED or not (member or league.options.sign_up == "open"):
            raise Refusal(
                "You need an invitation to campaign {number}. Ask its moderator.",
                number=campaign.id,
            )
        least = league.options.terms.least_reliability
        ratings.require(league.work, person, least, campaign.name)
    if state != Membership.INVITED and _room(league) <= 0:
        raise Refusal("{name} is full. Try again when someone has left.", name=campaign.name)


def join(league: League, person: Person) -> Text:
    campaign = league.campaign
    league.check_not_ended()
    if league.member_of(person) in league.players:
        return Message("You are in {name} already.", name=campaign.name)
    check_may_join(league, person)
    member = _enrol(league, person, Membership.PLAYING)
    if member.listed_as and not person.name:
        people.rename(person, member.listed_as)
    welcome = Message(
        "You are in {name}, as {who}. You will get a mail when your game is drawn.",
        name=campaign.name,
        who=league.names()[member.id],
    )
    is_late = league.in_season and league.options.is_knockout and not league.has_played(member)
    return sentences(
        welcome,
        Message("This knockout has begun, so that is next season.") if is_late else None,
        reports.ASK_FOR_NAME if reports.lacks_name(league, member) else None,
    )


def leave(league: League, person: Person) -> Text:
    member, name = league.member_of(person), league.campaign.name
    if member is None or member.state not in COUNTED:
        raise Refusal("You are not in campaign {number}.", number=league.campaign.id)
    if member.state == Membership.INVITED:
        member.state = Membership.DECLINED
        return Message("You have declined. You will hear no more of {name}.", name=name)
    member.state = Membership.LEFT
    text = Message("You have left {name}, and keep your points.", name=name)
    return sentences(text, _game_goes_on(league, member))


def _game_goes_on(league: League, member: Member) -> Text:
    entries = league.open_round.entries if league.open_round else []
    playing = any(each.member is member and not each.game.ended_at for each in entries)
    return Message("Your game of this round goes on, unless you resign from it.") if playing else ""


def remove(league: League, member: Member) -> Text:
    if member.state == Membership.PLAYING:
        text = Message(
            "The moderator has taken you off the roster of {name}.", name=league.campaign.name
        )
        notify.tell(
            league,
            member.person,
            notify.ROSTER_TOPIC,
            sentences(text, _game_goes_on(league, member)),
        )
    said = Message("{name} is off the roster.", name=known_as(league, member))
    member.state = Membership.REMOVED
    return said


def known_as(league: League, member: Member) -> Text:
    """The name that the moderator sees. Inviting a stranger must not reveal their name."""
    agreed = member.state in (Membership.PLAYING, Membership.LEFT)
    if agreed and (name := league.name_of(member)):
        return name
    if member.listed_as:
        return member.listed_as
    unnamed = Message("A player") if league.options.terms.anonymous else numbered(member)
    return member.invited_as or unnamed


class Place(NamedTuple):
    """One row of the moderator's roster."""

    number: int
    name: Text
    address: str | None
    state: Message
    counts: bool


def places(league: League) -> list[Place]:
    found = []
    for number, member in enumerate(league.campaign.members, 1):
        name, counts = known_as(league, member), member.state in COUNTED
        state = _STATES[member.state]
        if counts and not member.person.mailbox:
            state = Message("{state}, gets no mail", state=state)
        address = None if member.invited_as == name else member.invited_as
        found.append(Place(number, name, address, state, counts))
    return found


def lines(league: League) -> list[Text]:
    return [
        Message(
            "{number}. {name} <{email}>: {state}",
            number=number,
            name=name,
            email=email,
            state=state,
        )
        if email
        else Message("{number}. {name}: {state}", number=number, name=name, state=state)
        for number, name, email, state, _ in places(league)
    ]


def choose_faction(league: League, person: Person, typed: str) -> Text:
    member, factions = league.member_of(person), league.pack.factions
    if member is None or member.state != Membership.PLAYING:
        raise Refusal("Join campaign {number} first.", number=league.campaign.id)
    if not league.options.first_choice:
        raise Refusal("In {name}, every faction comes from the draw.", name=league.campaign.name)
    wanted = plain(typed, 40).lower()
    if wanted == "none":
        member.first_choice = None
        return Message("You will play the factions that you draw.")
    key = next((k for k, each in factions.items() if wanted in (k, each.name.lower())), None)
    if key is None:
        raise Refusal(
            '"{text}" is not a faction; choose {keys:or}.', text=wanted, keys=[*factions, "none"]
        )
    member.first_choice = key
    return Message(
        "Whenever you are last in the standings, you will play the {faction}.",
        faction=factions[key].name,
    )
