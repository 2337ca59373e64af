"""What needs a moderator, most pressing first, and the daily digest of it."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import ColumnElement, or_, select, true

from engine.wording import listed
from pbem.clock import span_text
from pbem.errors import Refusal
from pbem.games import alerts, overview, people, tokens
from pbem.games.match import Match
from pbem.mail.outgoing import outbox
from pbem.service import Work
from pbem.store.models import Alert, Game, Inbound, Person, Purpose, Status, Wait

_MOST = 50
_RECENT = timedelta(days=1)
_STUCK = timedelta(days=7)
_UNREAD = ("unreadable", "no_order", "held", "set_aside")
# The kinds of alert, in the order in which they matter. Any other comes after them.
_URGENCY = ("fault", "door", "deferred", "poison", "report", "paused", "minded", "refused")


@dataclass(frozen=True)
class Item:
    """Public facts only: a moderator may be one of the players."""

    topic: str
    game_id: int | None
    text: str
    alert_id: int | None = None

    @property
    def line(self) -> str:
        return f"Game {self.game_id}. {self.text}" if self.game_id else self.text


def _theirs(work: Work, person: Person | None) -> ColumnElement[bool]:
    """None is the operator at the command line."""
    if person is None or people.is_operator(work, person):
        return true()
    return or_(Game.moderator_id == person.id, Game.campaign_moderator_id == person.id)


def items(work: Work, person: Person | None) -> list[Item]:
    theirs = _theirs(work, person)
    return [*_alerts(work, theirs), *_slow_games(work, theirs), *_unread_mail(work, theirs)]


def _alerts(work: Work, theirs: ColumnElement[bool]) -> list[Item]:
    query = select(Alert).outerjoin(Game).where(Alert.cleared_at.is_(None), theirs)
    found = work.db.scalars(query.order_by(Alert.id.desc()).limit(_MOST))
    listing = [Item(a.key.partition(":")[0], a.game_id, a.text, a.id) for a in found]
    return sorted(listing, key=lambda item: (*_URGENCY, item.topic).index(item.topic))


def _slow_games(work: Work, theirs: ColumnElement[bool]) -> list[Item]:
    slow = or_(Wait.reminders > 0, Wait.deadline_at < work.now, Wait.opened_at < work.now - _STUCK)
    query = select(Game).join(Wait, Wait.id == Game.open_wait_id).where(theirs, slow)
    found = []
    for game in work.db.scalars(query.where(Game.fault.is_(None)).order_by(Wait.id).limit(_MOST)):
        match = Match(work, game)
        assert match.wait
        waited = work.now - match.wait.opened_at
        who = (
            "is paused"
            if game.paused_at
            else f"waits for {listed(map(match.name, overview.awaited(match)))}"
        )
        topic = "stuck" if waited > _STUCK else "late"
        found.append(Item(topic, game.id, f"{game.name} {who}, after {span_text(waited)}."))
    return found


def _unread_mail(work: Work, theirs: ColumnElement[bool]) -> list[Item]:
    recent = (Inbound.received_at > work.now - _RECENT, Inbound.outcome.in_(_UNREAD))
    query = (
        select(Inbound, Game.name).join(Game).where(theirs, Game.status == Status.RUNNING, *recent)
    )
    return [
        Item("unreadable", mail.game_id, f"{name}: mail {mail.id} was not used ({mail.reason}).")
        for mail, name in work.db.execute(query.order_by(Inbound.id.desc()).limit(_MOST))
    ]


def dismiss(work: Work, person: Person | None, alert_id: int) -> None:
    query = select(Alert).outerjoin(Game).where(Alert.id == alert_id, _theirs(work, person))
    if (alert := work.db.scalar(query) if 0 < alert_id < 2**31 else None) is None:
        raise Refusal(f"There is no item {alert_id} on your desk.")
    alert.cleared_at = work.now


def send_digests(work: Work) -> None:
    """To each moderator whose desk has something on it. An alert is in it for a week."""
    running = Game.status == Status.RUNNING
    ids = (
        select(Game.moderator_id)
        .where(running)
        .union(select(Game.campaign_moderator_id).where(running))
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
            context = {"subject": "[Dune by mail] The moderator's desk", "lines": lines}
            token = tokens.issue(work, Purpose.PERSONAL, person)
            outbox.queue(work, "digest", person, context, token=token)
