"""Finding and registering people."""

from sqlalchemy import bindparam, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import joinedload

from pbem import i18n
from pbem.addresses import Mailbox, read_address
from pbem.errors import Refusal
from pbem.service import Work
from pbem.store.models import Address, Person, Tenure

_BY_EMAIL = (
    select(Address)
    .where(Address.email == bindparam("email"))
    .options(joinedload(Address.person).joinedload(Person.addresses))
)
_GMAIL = ("gmail.com", "googlemail.com")


def find_address(work: Work, email: str) -> Address | None:
    return work.db.scalars(_BY_EMAIL, {"email": email}).unique().one_or_none()


def untagged(email: str) -> str:
    """The address without its +tag."""
    local, _, domain = email.partition("@")
    return f"{local.partition('+')[0]}@{domain}"


def inbox_of(email: str) -> str:
    """One spelling for all the addresses that are sure to reach one inbox.

    Gmail ignores dots and +tags. Another host may give each spelling to a different person.
    """
    local, _, domain = untagged(email).partition("@")
    return f"{local.replace('.', '')}@{_GMAIL[0]}" if domain in _GMAIL else email


def inboxes(person: Person | None) -> set[str]:
    return {inbox_of(address.email) for address in person.addresses} if person else set()


def find_inbox(work: Work, email: str) -> Address | None:
    """This address if it is registered, or else the oldest other spelling of its inbox."""
    if (exact := find_address(work, email)) or email.partition("@")[2] not in _GMAIL:
        return exact
    inbox = inbox_of(email)
    alike = func.replace(Address.email, ".", "").startswith(inbox.split("@")[0], autoescape=True)
    found = work.db.scalars(select(Address).where(alike).order_by(Address.id)).all()
    return next((address for address in found if inbox_of(address.email) == inbox), None)


def sent_from(person: Person, sender: str) -> Address | None:
    """The person's address whose replies come from `sender`: mail apps leave a +tag out.

    The reverse does not hold. Where "+" is an ordinary letter, anyone can get ann+x@ beside ann@.
    """
    inbox = inbox_of(sender)
    return next(
        (a for a in person.addresses if inbox in (inbox_of(a.email), untagged(a.email))), None
    )


def is_our_own(work: Work, email: str) -> bool:
    return untagged(email) == work.settings.address


def register(work: Work, mailbox: Mailbox) -> Person:
    """The person with this inbox, who is added if unknown. An existing name is kept."""
    # The operator is known by one exact address, so that one is always stored.
    find = find_address if mailbox.email == work.settings.operator else find_inbox
    if known := find(work, mailbox.email):
        return known.person
    # A name is shown to rivals, so it is never made from the address.
    person = Person(name=mailbox.name, created_at=work.now)
    try:
        with work.db.begin_nested():
            add_address(work, person, mailbox.email)
    except IntegrityError:
        # Another process has just registered them.
        return work.db.scalars(_BY_EMAIL, {"email": mailbox.email}).unique().one().person
    return person


def add_address(work: Work, person: Person, email: str) -> None:
    if is_our_own(work, email):
        raise Refusal(
            "{email} is the service's own address; a player needs another one.", email=email
        )
    known = find_address(work, email)
    owner = known or (None if email == work.settings.operator else find_inbox(work, email))
    if owner and owner.person is not person:
        raise Refusal("{email} cannot be added, because it is registered already.", email=email)
    if not known:
        person.addresses.append(Address(email=email))
        work.db.add(person)
        work.db.flush()


def rename(person: Person, name: str) -> None:
    """Change a name. The old one is kept, so that erasure can find it in stored mail."""
    if person.name and person.name != name:
        person.former_names = sorted({*(person.former_names or ()), person.name})
    person.name = name


def read_language(typed: str) -> str:
    if code := i18n.code_named(typed):
        return code
    names = [i18n.name_of(each) for each in i18n.codes()]
    raise Refusal("Name one of these languages: {names:or}.", names=names)


def suggest_language(work: Work, person: Person, code: str | None) -> None:
    """Give a newcomer a language. Whoever has one, or has played in English, keeps that."""
    if code and person.language is None:
        played = select(Tenure.id).where(Tenure.person_id == person.id).limit(1)
        person.language = None if work.db.scalar(played) else code


def is_operator(work: Work, person: Person) -> bool:
    return any(address.email == work.settings.operator for address in person.addresses)


def remove_address(person: Person, typed: str) -> None:
    email = read_address(typed)
    address = next((each for each in person.addresses if each.email == email), None)
    if address is None:
        raise Refusal("{email} is not one of your addresses.", email=email)
    if len(person.addresses) == 1:
        raise Refusal("It is your only address; add another one first.")
    person.addresses.remove(address)
