"""A person's rating, from the games that they finished, and their reliability."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from openskill.models import PlackettLuce
from sqlalchemy import delete, func, select

from engine.messages import Message, Text, sentences
from pbem.errors import Refusal
from pbem.games.match import Match
from pbem.games.results import finishes
from pbem.service import Work
from pbem.store.models import LogRow, Person, Rating, Tenure

_MODEL = PlackettLuce()
_LAST_PLACE = 99


class Reputation(NamedTuple):
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    games: int = 0
    met: int = 0
    missed: int = 0

    @property
    def rating(self) -> int:
        """The estimate of skill, on a scale where a newcomer has 1000."""
        return round(40 * self.mu)

    @property
    def reliability(self) -> int | None:
        """The percentage of deadlines met, rounded down; None before the first."""
        return 100 * self.met // (self.met + self.missed) if self.met or self.missed else None

    @property
    def text(self) -> Text:
        rating = Message(
            "Your rating is {rating}, after {count} rated game.",
            "Your rating is {rating}, after {count} rated games.",
            rating=self.rating,
            count=self.games,
        )
        if self.reliability is None:
            return sentences(rating, Message("You have had no deadline yet."))
        reliability = Message(
            "Your reliability is {percent}%: {met} of {count} deadline met.",
            "Your reliability is {percent}%: {met} of {count} deadlines met.",
            percent=self.reliability,
            met=self.met,
            count=self.met + self.missed,
        )
        return sentences(rating, reliability)


def of_people(work: Work, person_ids: Collection[int]) -> dict[int, Reputation]:
    found = dict.fromkeys(person_ids, Reputation())
    steps = select(Rating).where(Rating.person_id.in_(found)).order_by(Rating.id)
    for step in work.db.scalars(steps):
        was = found[step.person_id]
        found[step.person_id] = Reputation(was.mu + step.mu_gain, step.sigma_after, was.games + 1)
    sums = func.sum(Tenure.deadlines_met), func.sum(Tenure.deadlines_missed)
    deadlines = select(Tenure.person_id, *sums).where(Tenure.person_id.in_(found))
    for person_id, met, missed in work.db.execute(deadlines.group_by(Tenure.person_id)):
        assert person_id
        found[person_id] = found[person_id]._replace(met=met, missed=missed)
    return found


def of(work: Work, person: Person) -> Reputation:
    return of_people(work, [person.id])[person.id]


def change_text(match: Match, tenure: Tenure) -> Text:
    """How a finished game has moved a player's rating."""
    theirs = select(Rating).where(Rating.person_id == tenure.person_id).order_by(Rating.id)
    before = Reputation()
    for step in match.work.db.scalars(theirs):
        after = before._replace(mu=before.mu + step.mu_gain)
        if step.game_id == match.game.id:
            return Message(
                "Your rating goes from {before} to {after}.",
                before=before.rating,
                after=after.rating,
            )
        before = after
    return Message("This game leaves your rating at {rating}.", rating=before.rating)


def require(work: Work, person: Person, least: int, name: str) -> None:
    """Refuse a person whose reliability is below `least`. A newcomer has none yet, and passes."""
    reliability = of(work, person).reliability if least else None
    if reliability is not None and reliability < least:
        raise Refusal(
            "{name} asks for a reliability of {least}%, and yours is {reliability}%. Meeting "
            "deadlines in other games raises it.",
            name=name,
            least=least,
            reliability=reliability,
        )


def rate(match: Match) -> None:
    """Rate the people of a finished game against each other. Calling twice does no harm.

    Whoever gave up a seat comes last. A substitute can gain, but not lose.
    """
    db = match.work.db
    db.execute(delete(Rating).where(Rating.game_id == match.game.id))
    finishers, leavers = _places(match)
    places = dict.fromkeys(leavers, _LAST_PLACE) | finishers
    before = of_people(match.work, places)
    substitutes = {tenure.person_id for tenure in match.players if tenure.substitute}
    substitutes -= set(leavers)  # or leaving and coming back would be a way never to lose
    for person_id in places:
        # A substitute gains nothing for finishing ahead of those who left.
        field = finishers if person_id in substitutes else places
        if len(field) < 2:
            continue
        teams = [[_MODEL.rating(before[each].mu, before[each].sigma)] for each in field]
        rated = _MODEL.rate(teams, ranks=[float(place) for place in field.values()])
        (after,) = rated[list(field).index(person_id)]
        gain = after.mu - before[person_id].mu
        if gain > 0 or person_id not in substitutes:
            about = {"person_id": person_id, "game_id": match.game.id}
            db.add(Rating(**about, mu_gain=gain, sigma_after=after.sigma))


def _places(match: Match) -> tuple[dict[int, int], list[int]]:
    """The place of each person who finished, and who began the game but did not."""
    began, finish = _began_at(match), finishes(match)
    tenures = [tenure for seat in match.game.seats for tenure in seat.tenures]
    return (
        {t.person_id: finish[t.seat.faction].place for t in match.players if t.person_id},
        [
            t.person_id
            for t in tenures
            if t.person_id and t.ended_at and t.ended_at > began and not t.substitute
        ],
    )


def _began_at(match: Match) -> datetime:
    played = (LogRow.game_id == match.game.id, LogRow.events.is_not(None))
    return match.work.db.scalars(
        select(LogRow.at).where(*played).order_by(LogRow.id).limit(1)
    ).one()
