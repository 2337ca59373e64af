"""Mail about a campaign. Its token names the campaign, so a reply need not."""

from typing import Any

from sqlalchemy import select

from pbem.campaigns.series import Series
from pbem.games import alerts, tokens
from pbem.mail.outgoing import outbox
from pbem.mail.outgoing.composing import SERVICE_NAME
from pbem.store.models import Person, Purpose, Token

_ABOUT = "campaign:"


def token_for(series: Series, person: Person) -> Token:
    about = f"{_ABOUT}{series.campaign.id}"
    live = (Token.person_id == person.id, Token.subject == about, Token.revoked_at.is_(None))
    found = series.work.db.scalar(select(Token).where(*live))
    return found or tokens.issue(series.work, Purpose.PERSONAL, person, subject=about)


def campaign_of(token: Token | None) -> int | None:
    if token and token.purpose == Purpose.PERSONAL and (token.subject or "").startswith(_ABOUT):
        return int(str(token.subject).removeprefix(_ABOUT))
    return None


def send(
    series: Series,
    person: Person,
    kind: str,
    answering: outbox.Answering | None = None,
    **context: Any,
) -> None:
    if person.addresses:
        campaign = series.campaign
        context |= {"subject": f"[{campaign.name}] {SERVICE_NAME}", "campaign": campaign.id}
        token = token_for(series, person)
        outbox.queue(series.work, kind, person, context, token=token, answering=answering)


def tell(series: Series, person: Person, *paragraphs: str) -> None:
    send(series, person, "notice", paragraphs=list(paragraphs))


def tell_moderator(series: Series, *paragraphs: str) -> None:
    if person := series.campaign.moderator or alerts.operator(series.work):
        tell(series, person, *paragraphs)


def welcome_moderator(series: Series, person: Person) -> None:
    text = (
        f"You are the moderator of {series.campaign.name}, which is campaign {series.campaign.id}."
    )
    send(series, person, "campaign_help", paragraphs=[text], moderator=True)
