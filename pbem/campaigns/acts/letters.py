"""Acts that carry a person's words: to the league, to its moderators, and back to one player."""

import re
from datetime import timedelta

from engine.messages import Message, Text
from pbem.addresses import plain
from pbem.campaigns import log, notify
from pbem.campaigns.acts import naming
from pbem.campaigns.acts.deeds import Call, Misworded
from pbem.errors import Refusal
from pbem.mailqueue import tokens
from pbem.rate_limits import Limit
from pbem.store.models import Membership, Person

LONGEST = 4000
_DAY = timedelta(days=1)
_ANNOUNCEMENTS = Limit(Message("announcements"), 10, _DAY, key="campaign_announcements")
_LETTERS = Limit(Message("messages to moderators"), 10, _DAY, key="campaign_letters")


def _lines(text: str) -> list[str]:
    """Without reply codes and links, which would let a reader act as the writer."""
    if len(text) > LONGEST:
        raise Refusal("The text has more than {most} characters; shorten it.", most=LONGEST)
    tidy = "\n".join(plain(tokens.scrubbed(line), LONGEST) for line in text.splitlines())
    if not tidy.strip():
        raise Misworded
    return re.sub(r"\n{3,}", "\n\n", tidy.strip()).split("\n")


def _send(
    call: Call, person: Person, topic: Text, lead: Text, lines: list[str], reply: str
) -> None:
    """`letter_by` lets the writer's erasure find it."""
    by = call.actor.id if call.actor else None
    context = {"lead": lead, "lines": lines, "reply": reply, "letter_by": by}
    notify.send(call.league, person, "campaign_letter", None, topic, **context)


def announce(call: Call) -> Text:
    league, lines = call.league, _lines(call.text)
    if call.person:
        _ANNOUNCEMENTS.spend(league.work, league.campaign.id)
    text = " ".join(filter(None, lines))
    log.write(league, Message('{who} wrote to everyone: "{text}"', who=call.title, text=text))
    lead = Message("{who} writes to everyone in {name}", who=call.title, name=league.campaign.name)
    readers = [each for each in notify.everyone(league) if each is not call.person]
    for person in readers:
        _send(call, person, Message("An announcement"), lead, lines, "campaign write")
    return Message(
        "It is in the log, and mailed to {count} person.",
        "It is in the log, and mailed to {count} people.",
        count=len(readers),
    )


def write(call: Call) -> Text:
    """Private, so it is not logged."""
    league, lines = call.league, _lines(call.text)
    member = league.member_of(call.actor)
    if member is None or member.state in (Membership.DECLINED, Membership.REMOVED):
        raise Refusal("Join campaign {number} first.", number=league.campaign.id)
    if not (readers := [each for each in notify.moderators(league) if each is not member.person]):
        raise Refusal("{name} has no other moderator to write to.", name=league.campaign.name)
    _LETTERS.spend(league.work, member.person_id)
    lead = Message("{who} writes to the moderators", who=league.names()[member.id])
    for person in readers:
        _send(
            call,
            person,
            Message("A message from a player"),
            lead,
            lines,
            f"campaign tell {naming.reference(member)}:",
        )
    return Message("Your message has gone to the moderators. Neither side sees an address.")


def tell(call: Call) -> Text:
    """Private, so it is not logged."""
    league, (who, colon, text) = call.league, call.text.partition(":")
    if not colon:
        raise Misworded
    gone = (Membership.DECLINED, Membership.REMOVED)
    member = naming.find(league, who, [m for m in league.campaign.members if m.state not in gone])
    lead = Message("{who} writes to you", who=call.title)
    _send(
        call,
        member.person,
        Message("A message from a moderator"),
        lead,
        _lines(text),
        "campaign write",
    )
    return Message("Your message has gone to {name}.", name=league.names()[member.id])
