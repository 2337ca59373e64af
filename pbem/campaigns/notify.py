"""Queue mail about a campaign. Its token names the campaign, so a reply need not."""

from typing import Any

from sqlalchemy import select

from engine.messages import Message, Text
from pbem.campaigns.league import League
from pbem.games.match import Match
from pbem.mailqueue import alerts, outbox, tokens
from pbem.mailqueue.outbox import SERVICE_TITLE
from pbem.store.models import Person, Purpose, Token

ROSTER_TOPIC = Message("Your place on the roster")
STAFF_TOPIC = Message("A change of moderators")


def token_for(league: League, person: Person) -> Token:
    number = league.campaign.id
    live = (Token.person_id == person.id, Token.campaign_id == number, Token.revoked_at.is_(None))
    found = league.work.db.scalar(select(Token).where(*live))
    return found or tokens.issue(league.work, Purpose.PERSONAL, person, campaign_id=number)


def send(
    league: League,
    person: Person,
    kind: str,
    answering: outbox.Answering | None = None,
    topic: Text = SERVICE_TITLE,
    **context: Any,
) -> None:
    """`topic` is the subject, after the campaign's name."""
    if person.addresses:
        campaign = league.campaign
        subject = Message("[{name}] {topic}", name=campaign.name, topic=topic)
        context |= {"subject": subject, "campaign": campaign.id}
        token = token_for(league, person)
        outbox.queue(league.work, kind, person, context, token=token, answering=answering)


def tell(league: League, person: Person, topic: Text, *paragraphs: Text) -> None:
    send(league, person, "notice", None, topic, paragraphs=list(paragraphs))


def moderators(league: League) -> list[Person]:
    """Who gets the moderators' mail: the operator, if the campaign has none."""
    return league.moderators or list(filter(None, [alerts.operator(league.work)]))


def tell_moderators(league: League, topic: Text, *paragraphs: Text) -> None:
    for person in moderators(league):
        tell(league, person, topic, *paragraphs)


def everyone(league: League) -> list[Person]:
    """The roster, whoever else sits at a running table, and the moderators."""
    seated = (t.person for game in league.running_games for t in Match(league.work, game).players)
    playing = (member.person for member in league.players)
    return list(dict.fromkeys(filter(None, [*playing, *seated, *league.moderators])))


def tell_everyone(
    league: League, topic: Text, *paragraphs: Text, but: Person | None = None
) -> None:
    for person in everyone(league):
        if person is not but:
            tell(league, person, topic, *paragraphs)


def welcome_moderator(league: League, person: Person, *more: Text) -> None:
    name, number = league.campaign.name, league.campaign.id
    if person is league.campaign.moderator:
        text = Message(
            "You are the moderator of {name}, which is campaign {number}.", name=name, number=number
        )
    else:
        text = Message(
            "You are a co-moderator of {name}, which is campaign {number}. "
            'To step down, reply "campaign dismiss me".',
            name=name,
            number=number,
        )
    steps = Message(
        'To invite players, reply "campaign invite" with their addresses on the lines below. To '
        'start a round, reply "campaign next". For all else, reply "campaign help".'
    )
    topic, said = Message("You moderate this campaign"), [steps, *more]
    send(league, person, "campaign_list", None, topic, lead=text, paragraphs=said, sections=[])
