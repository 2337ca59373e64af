"""What needs a moderator, most pressing first, and the daily digest of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import ColumnElement, or_, select, true

from engine.messages import Message, Text, listed, sentences
from pbem import people
from pbem.clock import span_text
from pbem.errors import Refusal
from pbem.games import leagues
from pbem.games.match import Match
from pbem.lobby import substitutes
from pbem.mailqueue import alarms, alerts, outbox, tokens
from pbem.play import overview, press
from pbem.service import Work
from pbem.store.models import (
    LARGEST_ID,
    Alert,
    CoModerator,
    Game,
    Inbound,
    Invitation,
    Person,
    Purpose,
    Seat,
    Status,
    Tenure,
    Wait,
)
from pbem.timing import deadlines

_MOST = 50
_RECENT = timedelta(days=1)
_STUCK = timedelta(days=7)
# The outcomes of mail that was not used, and why. For None, the row's own `reason` says why.
_UNUSED = {
    "no_order": Message("it held no order"),
    "not_understood": Message("an order is unreadable"),
    "asked": Message("its meaning had to be asked"),
    "held": Message("the sender is not proven; the player is asked to approve"),
    "unreadable": None,
    "set_aside": None,
}
# Alerts about a seat or a wait, which need nobody once their game is over.
_PASSING = ("declined", "door", "left", "minded", "paused")
# Each topic's label, most pressing first. An alert's topic is its key up to the colon.
_URGENT_TOPICS = {
    "alarm": Message("Alarm"),
    "fault": Message("Fault"),
    "door": Message("Door"),
    "deferred": Message("Deferred"),
    "poison": Message("Poison"),
    "report": Message("Report"),
    "paused": Message("Paused"),
    "minded": Message("Minded"),
    "refused": Message("Refused"),
}
_TOPICS = _URGENT_TOPICS | {
    "campaign fault": Message("Campaign fault"),
    "compose": Message("Compose"),
    "declined": Message("Declined"),
    "expired": Message("Expired"),
    "late": Message("Late"),
    "left": Message("Left"),
    "missed": Message("Missed"),
    "offered": Message("Offered"),
    "stuck": Message("Stuck"),
    "unproven": Message("Unproven"),
    "unreadable": Message("Unreadable"),
}


@dataclass(frozen=True)
class Item:
    """One line of the desk. It holds public facts only, since a moderator may be a player."""

    topic: str
    game_id: int | None
    text: Text
    alert_id: int | None = None

    @property
    def label(self) -> Text:
        return _TOPICS.get(self.topic) or self.topic.capitalize()

    @property
    def line(self) -> Text:
        return sentences(
            Message("Game {number}.", number=self.game_id) if self.game_id else None, self.text
        )


def _moderated_by(work: Work, person: Person | None) -> ColumnElement[bool]:
    """A filter for the games that a person moderates. None is the operator at the command line."""
    if person is None or people.is_operator(work, person):
        return true()
    own = (Game.moderator_id == person.id, Game.campaign_moderator_id == person.id)
    return or_(*own, leagues.co_moderated_by(person))


def has_one(work: Work, person: Person) -> bool:
    """Whether a person has a desk: they are the operator, or moderate a running game."""
    query = select(Game.id).where(_moderated_by(work, person), Game.status == Status.RUNNING)
    return people.is_operator(work, person) or bool(work.db.scalar(query.limit(1)))


def games(work: Work, person: Person) -> list[Match]:
    """The newest running games that this person moderates."""
    query = select(Game).where(_moderated_by(work, person), Game.status == Status.RUNNING)
    newest = work.db.scalars(query.order_by(Game.id.desc()).limit(_MOST))
    return [Match(work, game) for game in newest]


def items(work: Work, person: Person | None) -> list[Item]:
    theirs = _moderated_by(work, person)
    troubles = [*_alarms(work, person), *_alerts(work, person)]
    troubles += [*_missed_deadlines(work, theirs), *_seats_on_offer(work, person, theirs)]
    return [*troubles, *_slow_games(work, theirs), *_unused_mail(work, person, theirs)]


def _alarms(work: Work, person: Person | None) -> list[Item]:
    """Every moderator sees why their games stand still. Only the operator sees a server's words."""
    is_operator = person is None or people.is_operator(work, person)
    return [
        Item("alarm", None, sentences(alarm.text, alarm.reason if is_operator else None))
        for alarm in alarms.standing(work)
        if person is None or has_one(work, person)
    ]


def _is_withheld(work: Work, person: Person | None, alert: Alert) -> bool:
    """A report quotes private press, which is not for a moderator who plays."""
    if not (alert.game_id and alert.key.startswith("report:")):
        return False
    operator = people.find_address(work, work.settings.operator or "")
    reader = person or (operator.person if operator else None)
    return reader is not None and not press.may_judge(Match.read(work, alert.game_id), reader)


def _alerts(work: Work, person: Person | None) -> list[Item]:
    query = (
        select(Alert).outerjoin(Game).where(Alert.cleared_at.is_(None), _moderated_by(work, person))
    )
    passing = or_(*(Alert.key.startswith(f"{topic}:") for topic in _PASSING))
    query = query.where(Game.ended_at.is_(None) | ~passing)
    newest = work.db.scalars(query.order_by(Alert.id.desc()).limit(_MOST)).all()
    found = [alert for alert in newest if not _is_withheld(work, person, alert)]
    listing = [Item(a.key.partition(":")[0], a.game_id, a.wording, a.id) for a in found]
    return sorted(listing, key=lambda item: (*_URGENT_TOPICS, item.topic).index(item.topic))


def _seated(work: Work, *wanted: ColumnElement[bool]) -> Sequence[Tenure]:
    """Those who hold a seat in a running game, and pass these filters, newest first."""
    running = (Game.status == Status.RUNNING, Tenure.ended_at.is_(None))
    query = select(Tenure).join(Seat).join(Game).where(*running, *wanted)
    return work.db.scalars(query.order_by(Tenure.id.desc()).limit(_MOST)).all()


def _missed_deadlines(work: Work, theirs: ColumnElement[bool]) -> list[Item]:
    """Players who missed their last deadline. Once a bot minds the seat, an alert says so."""
    missing = _seated(work, theirs, Tenure.misses_in_a_row > 0, Tenure.minded_at.is_(None))
    found = []
    for tenure in sorted(missing, key=lambda each: -each.misses_in_a_row):
        match = Match(work, tenure.seat.game)
        text = Message(
            "{game}: the player of the {faction} has missed the last deadline. After {most} in a "
            "row, a bot minds the seat.",
            "{game}: the player of the {faction} has missed {count} deadlines in a row. After "
            "{most}, a bot minds the seat.",
            game=match.game.name,
            faction=match.name(tenure.seat),
            count=tenure.misses_in_a_row,
            most=match.terms.misses,
        )
        found.append(Item("missed", match.game.id, text))
    return found


def _seats_on_offer(work: Work, person: Person | None, theirs: ColumnElement[bool]) -> list[Item]:
    """Seats that wait for a substitute, and for a week, those that nobody took."""
    unanswered = select(Invitation.seat_id).where(Invitation.answer.is_(None))
    stand_ins = _seated(work, theirs, Tenure.link_until.is_not(None) | Seat.id.in_(unanswered))
    zone, found = person.time_zone if person else "UTC", []
    for game in dict.fromkeys(tenure.seat.game for tenure in stand_ins):
        match = Match(work, game)
        for offer in substitutes.offers(match):
            if offer.until > work.now - _STUCK:
                topic = "expired" if offer.until < work.now else "offered"
                found.append(Item(topic, game.id, substitutes.describe(match, offer, zone)))
    return found


def _slow_games(work: Work, theirs: ColumnElement[bool]) -> list[Item]:
    slow = or_(Wait.reminders > 0, Wait.deadline_at < work.now, Wait.opened_at < work.now - _STUCK)
    query = select(Game).join(Wait, Wait.id == Game.open_wait_id).where(theirs, slow)
    found = []
    for game in work.db.scalars(query.where(Game.fault.is_(None)).order_by(Wait.id).limit(_MOST)):
        match = Match(work, game)
        assert match.wait
        waited = work.now - match.wait.opened_at
        if game.paused_at:
            text = Message(
                "{game} is paused, after {span}.", game=game.name, span=span_text(waited)
            )
        else:
            wait = match.wait
            waited = deadlines.waited(match, wait)
            is_late = wait.reminders or (wait.deadline_at and wait.deadline_at < work.now)
            if not is_late and waited <= _STUCK:  # it is old only by a pause
                continue
            factions = listed(map(match.name, overview.awaited(match)))
            text = Message(
                "{game} waits for {factions}, after {span}.",
                game=game.name,
                factions=factions,
                span=span_text(waited),
            )
        found.append(Item("stuck" if waited > _STUCK else "late", game.id, text))
    return found


def _unused_mail(work: Work, person: Person | None, theirs: ColumnElement[bool]) -> list[Item]:
    recent = (Inbound.received_at > work.now - _RECENT, Inbound.outcome.in_(_UNUSED))
    query = (
        select(Inbound, Game.name).join(Game).where(theirs, Game.status == Status.RUNNING, *recent)
    )
    found = []
    for mail, name in work.db.execute(query.order_by(Inbound.id.desc()).limit(_MOST)):
        reason = _UNUSED[mail.outcome or ""] or mail.reason
        text = Message(
            "{game}: mail {number} was not used ({reason}).",
            game=name,
            number=mail.id,
            reason=reason,
        )
        # A player may not open the mail, and gaps in the numbers would count rivals' press.
        if person and Match.read(work, mail.game_id or 0).tenure_of(person):
            text = Message("{game}: a mail was not used ({reason}).", game=name, reason=reason)
        found.append(Item("unreadable", mail.game_id, text))
    return found


def dismiss(work: Work, person: Person | None, alert_id: int) -> None:
    query = select(Alert).outerjoin(Game).where(Alert.id == alert_id, _moderated_by(work, person))
    alert = work.db.scalar(query) if 0 < alert_id <= LARGEST_ID else None
    if alert is None or _is_withheld(work, person, alert):
        raise Refusal("There is no item {number} on your desk.", number=alert_id)
    alert.cleared_at = work.now


def send_digests(work: Work) -> None:
    """Mail each moderator their desk, unless it is empty. An alert is included for a week."""
    running = Game.status == Status.RUNNING
    ids = (
        select(Game.moderator_id)
        .where(running)
        .union(select(Game.campaign_moderator_id).where(running), select(CoModerator.person_id))
    )
    moderators = {*work.db.scalars(select(Person).where(Person.id.in_(ids))), alerts.operator(work)}
    old = set(
        work.db.scalars(
            select(Alert.id).where(Alert.cleared_at.is_(None), Alert.created_at < work.now - _STUCK)
        )
    )
    for person in sorted(filter(None, moderators), key=lambda each: each.id):
        if found := [item for item in items(work, person) if item.alert_id not in old]:
            lines = [item.line for item in found]
            context = {"subject": Message("[Dune by mail] The moderator's desk"), "lines": lines}
            token = tokens.issue(work, Purpose.PERSONAL, person)
            outbox.queue(work, "digest", person, context, token=token)
