"""Acts on who runs a campaign: appoint or dismiss a co-moderator, and hand over."""

from typing import NamedTuple

from engine.messages import Message, Text, sentences
from pbem import people
from pbem.addresses import Mailbox, read_mailbox
from pbem.campaigns import notify, roster
from pbem.campaigns.acts import naming
from pbem.campaigns.acts.deeds import Call, Deed, Misworded
from pbem.campaigns.league import League
from pbem.errors import Refusal
from pbem.store.models import CoModerator, Person

_MOST = 10


class Named(NamedTuple):
    """Somebody whom a moderator has named. `person` is None if their address is not registered.

    `shown` is for the log. It is only what was typed or what the league knows already, so that
    naming a stranger's address does not reveal their name.
    """

    person: Person | None
    shown: Text
    text: str
    mailbox: Mailbox | None = None


def _by_address(league: League, typed: str) -> Named:
    if "<" not in typed and " " in typed:
        typed = "{} <{}>".format(*typed.rsplit(" ", 1))
    mailbox = read_mailbox(typed)
    if people.is_our_own(league.work, mailbox.email):
        raise Refusal("{email} is the service's own address; give another.", email=mailbox.email)
    known = people.find_inbox(league.work, mailbox.email)
    name = "" if "@" in mailbox.name else mailbox.name
    text = f"{name} <{mailbox.email}>" if name else mailbox.email
    shown = name or Message("someone named only by address")
    return Named(known.person if known else None, shown, text, Mailbox(name, mailbox.email))


def co_moderators(league: League) -> list[Named]:
    names, found = league.names(), []
    for post in league.campaign.co_moderators:
        if post.invited_as:
            found.append(_by_address(league, post.invited_as)._replace(person=post.person))
        elif member := league.member_of(post.person):
            found.append(Named(post.person, names[member.id], naming.reference(member)))
    return found


def label(named: Named) -> Text:
    """For the moderators, who may see an address that one of them typed."""
    return named.text if named.mailbox else named.shown


def _is_called(league: League, main: Person, typed: str) -> bool:
    """The main moderator need not be on the roster. A player of the same name comes first."""
    name = "" if league.options.terms.anonymous else main.name.lower()
    names = [each.lower() for each in map(league.name_of, league.players)]
    is_players = any(typed.lower() in (each, *each.split()[:1]) for each in names)
    return typed.lower() in (name, *name.split()[:1]) and not is_players


def _find(call: Call) -> Named:
    """A co-moderator, an address, or a player."""
    league, typed = call.league, call.text.removeprefix("to ").strip()
    if not typed:
        raise Misworded
    addressed = _by_address(league, typed) if "@" in typed else None
    person = addressed.person if addressed else call.actor if typed.lower() == "me" else None
    posts = [
        each
        for each in co_moderators(league)
        if each.person is person or typed.lower() in (str(each.shown).lower(), each.text.lower())
    ]
    if len(posts) == 1:
        return posts[0]
    if (main := league.campaign.moderator) and (person is main or _is_called(league, main, typed)):
        return Named(main, league.title_of(main), typed)
    member = league.member_of(person)
    if addressed and (league.options.terms.anonymous or member not in league.players):
        return addressed
    member = member or naming.find(league, typed, league.players)
    return Named(member.person, league.names()[member.id], naming.reference(member))


def _is_in_charge(call: Call) -> bool:
    person = call.person
    return person in (None, call.league.campaign.moderator) or _is_operator(call)


def _is_operator(call: Call) -> bool:
    return call.person is None or people.is_operator(call.league.work, call.person)


def _check_in_charge(call: Call) -> None:
    if not _is_in_charge(call):
        raise Refusal("A co-moderator cannot change who runs the campaign; ask its moderator.")


def _makes_a_judge(league: League, named: Named) -> bool:
    """One without a stake can approve a player's acts, so a player cannot choose them alone."""
    is_new = named.person not in league.moderators
    return bool(league.campaign.rounds) and is_new and not league.has_stake(named.person)


def _register(call: Call, named: Named) -> Person:
    if named.mailbox is None:
        assert named.person
        return named.person
    person = people.register(call.league.work, named.mailbox)
    roster.count_invitation(call.league, call.person, person)
    return person


def _drop_post(league: League, person: Person | None) -> None:
    posts = league.campaign.co_moderators
    league.campaign.co_moderators = [each for each in posts if each.person is not person]


def appoint(call: Call) -> Deed:
    league, named = call.league, _find(call)
    _check_in_charge(call)
    if named.person in league.moderators:
        raise Refusal("That person moderates {name} already.", name=league.campaign.name)
    if len(league.campaign.co_moderators) >= _MOST:
        raise Refusal("A campaign can have {most} co-moderators; dismiss one first.", most=_MOST)

    def do() -> Text:
        person = _register(call, named)
        post = CoModerator(person=person, invited_as=named.text if named.mailbox else None)
        league.campaign.co_moderators.append(post)
        notify.welcome_moderator(league, person)
        return Message("The campaign has a new co-moderator, who has been told.")

    what = Message("to make {name} a co-moderator", name=named.shown)
    return Deed(what, do, named.text, is_contested=_makes_a_judge(league, named))


def dismiss(call: Call) -> Deed:
    league, named = call.league, _find(call)
    person = named.person
    if person and person is league.campaign.moderator:
        raise Refusal(
            'The main moderator cannot be dismissed. They can step down with "{line}" and a name.',
            line=call.line("handover"),
        )
    if person is None or all(each.person is not person for each in league.campaign.co_moderators):
        raise Refusal("That person is not a co-moderator of {name}.", name=league.campaign.name)
    if person is not call.actor:
        _check_in_charge(call)

    def do() -> Text:
        _drop_post(league, person)
        text = Message("You are no longer a co-moderator of {name}.", name=league.campaign.name)
        if person is call.person:
            return text
        notify.tell(league, person, notify.STAFF_TOPIC, text)
        return Message("The co-moderator is dismissed, and has been told.")

    what = Message("to dismiss {name} as a co-moderator", name=named.shown)
    is_judge = league.in_season and not league.has_stake(person)
    return Deed(what, do, named.text, is_contested=is_judge)


def _farewell(league: League, former: Person) -> Text:
    lost = Message(
        "You can no longer manage it or its games, unless the new moderator appoints you."
    )
    unseen = Message("As you are not on its roster, you can no longer see it either.")
    return sentences(
        Message("You are no longer the moderator of {name}.", name=league.campaign.name),
        None if league.is_moderator(former) else lost,
        None if league.is_shown_to(former) else unseen,
    )


def hand_over(call: Call) -> Deed:
    """It cannot be taken back, so only the operator can hand over to an untried address."""
    league, named = call.league, _find(call)
    _check_in_charge(call)
    if named.person and named.person is league.campaign.moderator:
        raise Refusal("That person moderates {name} already.", name=league.campaign.name)
    is_known = named.person in league.moderators or league.member_of(named.person) in league.players
    if not is_known and not _is_operator(call):
        raise Refusal(
            "Hand over to a player or a co-moderator. For anyone else, first use "
            '"{line}" with their address.',
            line=call.line("appoint"),
        )

    def do() -> Text:
        person = _register(call, named)
        _drop_post(league, person)
        former, league.campaign.moderator = league.campaign.moderator, person
        farewell = _farewell(league, former) if former else ""
        is_present = former is call.person and not call.is_approved
        if former and not is_present:
            notify.tell(league, former, notify.STAFF_TOPIC, farewell)
        notify.welcome_moderator(league, person)
        done = Message("{name} is handed over, with its games.", name=league.campaign.name)
        return sentences(done, farewell if is_present else "")

    what = Message("to hand the campaign over to {name}", name=named.shown)
    contested = _makes_a_judge(league, named)
    return Deed(what, do, named.text, is_contested=contested, tells_everyone=notify.STAFF_TOPIC)
