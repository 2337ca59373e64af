"""Export and erase a person's data."""

import re
from collections.abc import Callable, Collection, Sequence
from copy import copy
from functools import partial
from typing import Any

from markupsafe import escape
from sqlalchemy import String, cast, delete, or_, select, update

from engine.messages import Message, Text
from pbem import i18n, people
from pbem.accounts import calendar_feed, credentials, quoted_copies
from pbem.campaigns import privacy as campaigns
from pbem.chat import hooks
from pbem.games import history, invitations, seats
from pbem.games.match import Match
from pbem.lobby import joining, substitutes
from pbem.play import orders_ahead
from pbem.service import Work
from pbem.store.models import (
    Address,
    Alert,
    Game,
    Grant,
    Inbound,
    Invitation,
    LogRow,
    Member,
    Outbound,
    Person,
    Press,
    Purpose,
    Status,
    StoredIntent,
    Tenure,
    Token,
)

_NO_ADDRESS = Message("an erased address")
_NO_PRESS = Message("This press was erased with its author's account.")
# The keys under which a Message or a mail's context holds a person's name.
_NAME_KEYS = ("name", "holder", "host")
# Rows from before there were Messages can be found only by their English. Never reword these.
_OLD_TAKEOVER, _OLD_REPORT = " now plays the %s.", "report this"


def _tenures(work: Work, person: Person) -> Sequence[Tenure]:
    return work.db.scalars(select(Tenure).where(Tenure.person_id == person.id)).all()


def _names(person: Person) -> list[str]:
    """Every name that they have had. The longest comes first, since it may contain another."""
    return sorted({person.name, *(person.former_names or ())} - {""}, key=len, reverse=True)


def _other_spellings(work: Work, person: Person) -> set[str]:
    """The unregistered spellings of their addresses that they have written from."""
    read = Inbound.outcome.not_in(("held", "unknown_sender", "wrong_token", "forged"))
    unregistered = select(Inbound.sender).where(read, Inbound.sender.not_in(select(Address.email)))
    senders = work.db.scalars(unregistered.distinct())
    return {sender for sender in senders if sender and people.sent_from(person, sender)}


def data_of(work: Work, person: Person) -> dict[str, Any]:
    emails = [address.email for address in person.addresses]
    received = select(Inbound.received_at, Inbound.raw).where(Inbound.sender.in_(emails))
    # A sign-in link that is still good must not travel on in a file.
    sent = select(Outbound.sent_at, Outbound.sent_text).where(
        Outbound.person_id == person.id,
        Outbound.kind != "sign_in",
        # This went to an address that may be a stranger's, and its code would confirm it.
        ~Outbound.token.has(Token.purpose == Purpose.ADD_ADDRESS),
    )
    return {
        "name": person.name,
        "former_names": person.former_names or [],
        "time_zone": person.time_zone,
        "text_only": person.text_only,
        "one_thread": bool(person.one_thread),
        "registered": person.created_at.isoformat(),
        "addresses": [{"email": a.email, "paused": a.pause_reason} for a in person.addresses],
        "api_tokens": [token.label for token in credentials.held(work, Grant.API, person)],
        "calendar_feed": calendar_feed.is_on(work, person),
        "chat_webhooks": hooks.data_of(work, person),
        "vacation": [at.isoformat() for at in (person.away_from, person.away_until) if at],
        "waiting_list": substitutes.is_listed(work, person),
        "games": [_seat_data(work, tenure) for tenure in _tenures(work, person)],
        **campaigns.data_of(work, person),
        "mail_from_you": [
            {"at": at.isoformat(), "raw": raw.decode(errors="replace")}
            for at, raw in work.db.execute(received.order_by(Inbound.id))
            if raw
        ],
        "mail_to_you": [
            {"at": at.isoformat(), "text": text.partition("\f")[0]}
            for at, text in work.db.execute(sent.order_by(Outbound.id))
            if at and text
        ],
    }


def _seat_data(work: Work, tenure: Tenure) -> dict[str, Any]:
    """A person's data in one seat, without the orders given after they left it."""
    match, faction, left = Match(work, tenure.seat.game), tenure.seat.faction, tenure.ended_at
    rows = history.rows(match)
    written = work.db.scalars(select(Press).where(Press.tenure_id == tenure.id).order_by(Press.id))
    return {
        "id": match.game.id,
        "name": match.game.name,
        "faction": faction,
        "joined": tenure.started_at.isoformat(),
        "left": left and left.isoformat(),
        "press": [{"at": p.at.isoformat(), "parties": p.parties, "text": p.text} for p in written],
        "muted": tenure.muted,
        "orders_ahead": [text for _, text in orders_ahead.listing(match, tenure)],
        "private_notices": [row.notice for row in rows if row.for_tenure_id == tenure.id],
        "orders": [
            entry.model_dump()
            for row in rows
            if tenure.started_at <= row.at and (left is None or row.at < left)
            for entry in row.entries or ()
            if entry.faction == faction
        ],
    }


def erase(work: Work, person: Person) -> None:
    """Erase a person. Bots take their seats. Orders stay, unnamed, so that each game verifies."""
    live = [each.game.id for each in joining.games_of(work, person) if not each.game.ended_at]
    work.db.expire_all()
    for game_id in sorted(live):
        _leave(Match.lock(work, game_id), person)
    campaigns.erase(work, person)
    hooks.erase(work, person)
    emails = _every_address(work, person)
    _erase_mail(work, person, emails)
    _erase_quotes(work, person, emails)
    _erase_name(work, person)
    _erase_seats(work, person)
    substitutes.strike(work, person)
    _erase_mentions(work, emails)
    work.db.execute(update(Game).where(Game.moderator_id == person.id).values(moderator_id=None))
    invited = update(Invitation).where(Invitation.person_id == person.id)
    work.db.execute(invited.values(invited_as=None))
    revoked = update(Token).values(revoked_at=work.now, email=None, held_press=None)
    work.db.execute(revoked.where(Token.person_id == person.id))
    credentials.revoke_all(work, person, *Grant)
    person.name, person.former_names, person.time_zone = "", None, "UTC"
    person.away_from = person.away_until = None
    person.addresses.clear()


def _leave(match: Match, person: Person) -> None:
    tenure = match.tenure_of(person)
    if match.game.status == Status.INVITING and joining.is_host(match, person):
        joining.call_off(match, person)  # Nobody else could fill it, or call it off.
    elif invitation := joining.invitation_of(match, person):
        invitations.decline(match, invitation)
    elif tenure and match.game.status == Status.RUNNING:
        seats.resign(match, tenure)
    elif tenure and match.game.status == Status.INVITING:
        joining.leave(match, person)


def _every_address(work: Work, person: Person) -> set[str]:
    """A person's addresses, with those removed earlier unless another person has them now."""
    used = select(Outbound.recipient).where(Outbound.person_id == person.id).distinct()
    former = {e for e in work.db.scalars(used) if e and not people.find_address(work, e)}
    return former | _other_spellings(work, person) | {address.email for address in person.addresses}


def _erase_mail(work: Work, person: Person, emails: Collection[str]) -> None:
    theirs = update(Outbound).where(Outbound.person_id == person.id)
    work.db.execute(
        theirs.where(Outbound.due_at.is_not(None)).values(due_at=None, outcome="dropped")
    )
    work.db.execute(theirs.values(context={}, recipient=None, sent_text=None, reason=None))
    # A bounce comes from a stranger, and quotes our mail to them.
    strangers = select(Inbound.id, Inbound.raw).where(
        Inbound.raw.is_not(None),
        Inbound.outcome != "held",  # Nor an unread one: either may be another player's order.
        Inbound.sender.not_in(select(Address.email)),
    )
    quoting = [
        number
        for number, raw in work.db.execute(strangers.execution_options(yield_per=50))
        if raw and any(_address_pattern(email).search(raw.decode("latin-1")) for email in emails)
    ]
    held = select(Token.inbound_id).where(Token.person_id == person.id)
    received = update(Inbound).where(
        or_(Inbound.sender.in_(emails), Inbound.id.in_(quoting), Inbound.id.in_(held))
    )
    work.db.execute(received.values(raw=None, sender=None, reason=None, outcome="erased"))


def _erase_quotes(work: Work, person: Person, emails: Collection[str]) -> None:
    """Erase the mail from others that quotes their press, a name of theirs or an address."""
    tenures = _tenures(work, person)
    games = set(work.db.scalars(select(Game.id).where(Game.moderator_id == person.id)))
    games |= {tenure.seat.game_id for tenure in tenures}
    leagues = select(Member.campaign_id).where(Member.person_id == person.id)
    told = select(Token.person_id).where(
        or_(Token.game_id.in_(games), Token.campaign_id.in_(leagues))
    )
    senders = work.db.scalars(select(Address.email).where(Address.person_id.in_(told))).all()
    written = Press.tenure_id.in_([tenure.id for tenure in tenures])
    codes = select(Token.value).where(Token.press_id.in_(select(Press.id).where(written)))
    patterns = [*map(_name_pattern, _names(person)), *map(_address_pattern, emails)]
    if either := "|".join(work.db.scalars(codes)):
        patterns.append(re.compile(either, re.IGNORECASE))
    press = work.db.scalars(select(Press.text).where(written)).all()
    quoted_copies.erase(work, games, senders, quoted_copies.Traces(patterns, press))


def _erase_name(work: Work, person: Person) -> None:
    """Erase their names from the log, from alerts, and from our copies of the mail to others."""
    names = _names(person)
    hosted = set(work.db.scalars(select(Game.id).where(Game.moderator_id == person.id)))
    games, changes = set(hosted), list[tuple[Text, Text]]()
    for tenure in _tenures(work, person):
        match = Match(work, tenure.seat.game)
        faction = match.name(tenure.seat)
        games.add(match.game.id)
        for row in history.rows(match):
            if row.at == tenure.started_at and (unnamed := _unnamed_takeover(row, faction)):
                changes.append((row.wording, unnamed))
                row.wording = unnamed
        line = partial(seats.roster_line, faction)
        changes += [(line(name), line(seats.UNNAMED)) for name in names]

    def erased(key: str, value: str) -> Text:
        return seats.UNNAMED if key in _NAME_KEYS and value in names else value

    for alert in work.db.scalars(select(Alert).where(Alert.game_id.in_(games))):
        if (unnamed := _scrubbed(alert.wording, erased)) != alert.wording:
            changes.append((alert.wording, unnamed))
            alert.wording = unnamed
    # A sent mail is only text, in whichever language its reader had then.
    phrases = {
        i18n.render(old, code): i18n.render(new, code)
        for old, new in changes
        for code in i18n.codes()
    }
    # The mail of an alert names its game only in its token, and a digest names none.
    about = Outbound.game_id.in_(games), Outbound.token.has(Token.game_id.in_(games))
    for mail in work.db.scalars(select(Outbound).where(or_(*about, Outbound.kind == "digest"))):
        mail.context = _scrubbed(mail.context, erased)
        if text := mail.sent_text:
            for old, new in phrases.items():
                text = _name_pattern(old).sub(new.replace("\\", r"\\"), text)
            for name in names if mail.kind == "invitation" and mail.game_id in hosted else ():
                text = _name_pattern(name).sub(str(seats.UNNAMED), text)
            mail.sent_text = text


def _unnamed_takeover(row: LogRow, faction: str) -> Text | None:
    """If the row says who took over this seat, the same without their name, old or new."""
    if row.message is None:
        ending = _OLD_TAKEOVER % faction
        return f"{seats.UNNAMED}{ending}" if (row.notice or "").endswith(ending) else None
    values = row.message.values
    if "holder" not in values or values.get("faction") != faction:
        return None
    return _with_values(row.message, values | {"holder": seats.UNNAMED})


def _erase_seats(work: Work, person: Person) -> None:
    """Erase their press, orders ahead and private notices. Log and press rows stay, emptied."""
    for tenure in _tenures(work, person):
        tenure.muted = []
        work.db.execute(delete(StoredIntent).where(StoredIntent.tenure_id == tenure.id))
        work.db.execute(
            update(LogRow)
            .where(LogRow.for_tenure_id == tenure.id)
            .values(notice=None, message=None)
        )
        for press in work.db.scalars(select(Press).where(Press.tenure_id == tenure.id)).all():
            _erase_press(work, press)


def _erase_press(work: Work, press: Press) -> None:
    """Erase a piece of press, and our copies of the mail that relayed or reported it."""
    press.text = str(_NO_PRESS)
    about = (Token.game_id == press.game_id, Token.purpose == Purpose.PRESS)
    replies = select(Token.id).where(*about, Token.press_id == press.id)
    relayed = (Outbound.kind == "press", Outbound.token_id.in_(replies))
    copies = list(work.db.scalars(select(Outbound).where(*relayed)))
    # With our copy gone, a quote of it in a reply could not be told from new press.
    work.db.execute(update(Token).where(Token.id.in_(replies)).values(revoked_at=work.now))
    for alert in work.db.scalars(select(Alert).where(Alert.key == f"report:{press.id}")).all():
        stored = cast(Outbound.context, String)
        reports = or_(stored.contains('"reported"'), stored.contains(_OLD_REPORT))
        for mail in work.db.scalars(select(Outbound).where(reports)):
            said = [*mail.context.get("paragraphs", ()), *mail.context.get("lines", ())]
            if any(alert.text in str(text) for text in said):
                copies.append(mail)
        alert.wording, alert.cleared_at = _NO_PRESS, work.now
    _erase_excerpts(work, press)
    for mail in copies:
        mail.context, mail.sent_text = {}, None
        if mail.due_at:
            mail.due_at, mail.outcome = None, "dropped"


def _erase_excerpts(work: Work, press: Press) -> None:
    """Erase the words from the mail that relayed the answers to them. Unsent mail still goes."""
    answers = select(Press.id).where(Press.game_id == press.game_id, Press.answers_id == press.id)
    relayed = Outbound.kind == "press", Outbound.token.has(Token.press_id.in_(answers))
    for mail in work.db.scalars(select(Outbound).where(*relayed)):
        mail.context = mail.context | {"in_answer": None}
        if mail.sent_text and mail.token:
            mail.sent_text, mail.token.revoked_at = None, work.now


def _erase_mentions(work: Work, emails: Collection[str]) -> None:
    """Erase addresses from alerts and from mail to others."""
    for email in emails:
        erased = partial(_without_address, email)
        for alert in work.db.scalars(select(Alert).where(Alert.text.contains(email))):
            alert.wording = _scrubbed(alert.wording, erased)
        stored = cast(Outbound.context, String)
        naming = or_(Outbound.sent_text.contains(email), stored.contains(email))
        for mail in work.db.scalars(select(Outbound).where(naming)):
            mail.sent_text = mail.sent_text and _address_pattern(email).sub(
                str(_NO_ADDRESS), mail.sent_text
            )
            mail.context = _scrubbed(mail.context, erased)


def _without_address(email: str, key: str, value: str) -> Text:
    if key == "to":  # where another person's mail must go
        return value
    return _NO_ADDRESS if value == email else _address_pattern(email).sub(str(_NO_ADDRESS), value)


def _address_pattern(email: str) -> re.Pattern[str]:
    """Matches the whole address only: not ann@ within joann@."""
    return re.compile(rf"(?<![\w.+-]){re.escape(email)}(?!\.?[\w-])", re.IGNORECASE)


def _name_pattern(name: str) -> re.Pattern[str]:
    """A name as whole words, also escaped for HTML or broken across lines."""
    forms = "|".join(re.escape(form) for form in (name, str(escape(name)))).replace("\\ ", r"\s+")
    return re.compile(rf"(?<!\w)(?:{forms})(?!\w)", re.ASCII)


def _scrubbed(value: Any, erased: Callable[[str, str], Text], key: str = "") -> Any:
    """A copy with `erased(key, string)` for every string, in Messages and at any depth."""
    if isinstance(value, Message):
        return _with_values(value, _scrubbed(value.values, erased))
    if isinstance(value, dict):
        return {name: _scrubbed(each, erased, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_scrubbed(each, erased, key) for each in value]
    return erased(key, value) if isinstance(value, str) else value


def _with_values(message: Message, values: dict[str, Any]) -> Message:
    changed = copy(message)
    changed.values = values
    return changed
