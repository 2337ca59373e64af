"""Signing in and out, and a person's own settings."""

from datetime import timedelta

from engine.messages import ENGLISH, Message
from pbem import i18n, people
from pbem.accounts import credentials, invited_addresses, paused_addresses
from pbem.addresses import Mailbox, plain, read_address
from pbem.clock import read_zone, span_text
from pbem.errors import Refusal
from pbem.mailqueue import outbox, tokens
from pbem.rate_limits import Limit
from pbem.service import Work
from pbem.store.models import Credential, Grant, Person, Purpose

LONGEST_NAME = 60
MOST_API_TOKENS = 10
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
_LINKS_TO_ADDRESS = tuple(
    Limit(Message("sign-in links for one address"), most, span, key="sign_in_address")
    for most, span in ((3, timedelta(minutes=15)), (10, _DAY))
)
_LINKS_FROM_CLIENT = Limit(
    Message("sign-in links from one network address"), 30, _HOUR, key="sign_in_client"
)
_NEWCOMERS = Limit(Message("new players"), 200, _DAY, key="new_players")
_NEW_ADDRESSES = Limit(Message("new addresses"), 5, _DAY, key="new_addresses")


def ask_to_sign_in(
    work: Work, typed: str, client: str, leads_to: str | None = None, invited: bool = False
) -> None:
    """Mail a link. Whether the address is known changes nothing that the asker can see.

    `invited` lets a newcomer in where sign-up is not open.
    """
    email, settings = read_address(typed), work.settings
    if not settings.link("/"):
        raise Refusal("There is no link to send: the operator has not set PBEM_BASE_URL.")
    _LINKS_FROM_CLIENT.spend(work, client)
    for limit in _LINKS_TO_ADDRESS:
        limit.spend(work, people.inbox_of(email))
    if is_new := not people.find_inbox(work, email):
        welcome = invited or settings.signup == "open" or email == settings.operator
        if not welcome or people.is_our_own(work, email):
            return
        try:
            _NEWCOMERS.spend(work, "")
        except Refusal:
            return  # To say so would tell that the address is new.
    person = people.register(work, Mailbox("", email))
    if is_new and i18n.current() is not ENGLISH:
        person.language = i18n.current().code
    secret = credentials.issue(work, Grant.SIGN_IN, person, email, leads_to)
    context = {
        "subject": Message("Sign in to Dune by mail"),
        "to": email,
        "path": f"/sign-in/{secret}",
        "good_for": span_text(credentials.GOOD_FOR[Grant.SIGN_IN]),
    }
    outbox.queue(work, "sign_in", person, context, answering=outbox.Answering(None, earned=True))


def sign_in_link(work: Work, secret: str) -> Credential | None:
    """The sign-in link for a secret, if its address still belongs to the same person."""
    link = credentials.find(work, Grant.SIGN_IN, secret)
    address = people.find_inbox(work, link.label) if link else None
    return link if link and address and address.person is link.person else None


def sign_in(work: Work, link: Credential) -> str:
    """Use up a sign-in link. Returns the new session's secret."""
    if not credentials.revoke(work, link):
        raise Refusal("This link has been used. Ask for a new one.")
    return credentials.issue(work, Grant.SESSION, link.person)


def sign_out(work: Work, secret: str, everywhere: bool = False) -> None:
    session = credentials.find(work, Grant.SESSION, secret)
    if session and everywhere:
        credentials.revoke_all(work, session.person, Grant.SESSION, Grant.SIGN_IN)
    elif session:
        credentials.revoke(work, session)


def set_profile(person: Person, name: str, zone: str, text_only: bool) -> None:
    name = plain(name, LONGEST_NAME + 1)
    if len(name) > LONGEST_NAME:
        raise Refusal("That name is too long; use at most {most} characters.", most=LONGEST_NAME)
    person.time_zone, person.text_only = read_zone(zone), text_only
    people.rename(person, name)


def ask_to_add_address(work: Work, person: Person, typed: str) -> Message:
    """Ask an address to confirm, or if another account uses it, tell it how it can be freed.

    The answer is the same either way, so that nobody learns who is registered.
    """
    email = read_address(typed)
    if people.is_our_own(work, email):
        raise Refusal("{email} is the service's own address; give one of yours.", email=email)
    known = people.find_inbox(work, email)
    if known and known.person is person:
        return Message("{email} is one of your addresses already.", email=email)
    _NEW_ADDRESSES.spend(work, person.id)
    text = Message("A player of Dune by mail has asked to add this address to their own.")
    tail = Message("If that was not you, do nothing.")
    if known and (known.paused_at or not invited_addresses.is_only_invited(work, known.person)):
        how = Message(
            "It has an account of its own, so nothing was changed. To move it, sign in with it, "
            "and in Settings remove the address or delete that account. Then add it again."
        )
        if not known.paused_at:
            told = {"paragraphs": [text, how, tail], "to": known.email}
            outbox.queue(work, "notice", known.person, told, answering=outbox.Answering(None))
    else:
        token = tokens.issue(work, Purpose.ADD_ADDRESS, person, email=email)
        context = {"paragraphs": [text], "quoted": [], "word": "confirm", "tail": tail, "to": email}
        outbox.queue(
            work, "confirm", person, context, token=token, answering=outbox.Answering(None)
        )
    return Message(
        "{email} gets a mail that says how to add it, unless our mail to it is stopped.",
        email=email,
    )


def write_to(work: Work, person: Person, email: str) -> None:
    """Send this person's mail to one of their addresses, even if it was paused."""
    chosen = next((each for each in person.addresses if each.email == email), None)
    if chosen is None:
        raise Refusal("That is not one of your addresses; add it first.")
    for address in person.addresses:
        address.preferred = address is chosen
    paused_addresses.resume(work, chosen)


def make_api_token(work: Work, person: Person, label: str) -> str:
    if not (label := plain(label, LONGEST_NAME)):
        raise Refusal("Give the token a name, so that you can tell later what uses it.")
    if len(credentials.held(work, Grant.API, person)) >= MOST_API_TOKENS:
        raise Refusal("You have {most} tokens already; revoke one first.", most=MOST_API_TOKENS)
    return credentials.issue(work, Grant.API, person, label)


def revoke_api_token(work: Work, person: Person, number: int) -> None:
    for token in credentials.held(work, Grant.API, person):
        if token.id == number:
            credentials.revoke(work, token)
