"""Summarise a game for the lists of games and for the top of its page."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from engine.messages import Message, Text
from engine.report import briefing
from engine.setting import Setting
from pbem.clock import left_text, span_text, time_text
from pbem.games import invitations, moderators, seats
from pbem.games.match import Match
from pbem.lobby import substitutes
from pbem.play import overview, votes
from pbem.store.models import Person, Status
from pbem.timing import deadlines


class Due(NamedTuple):
    time: Text
    left: Text
    seconds: int


class SeatSummary(NamedTuple):
    faction: str
    name: str
    holder: Text
    is_mine: bool
    has_person: bool
    awaited: bool


@dataclass(frozen=True)
class GameSummary:
    """`task` is what the reader has yet to do; `offer` is the faction they are invited to play.

    `vote` is the proposal that waits for their answer.
    """

    id: int
    name: str
    status: str
    state: Text
    setting: Setting
    pace: Text
    chairs: list[SeatSummary]
    due: Due | None
    task: Text | None
    offer: str | None
    vote: Text | None
    paused: bool
    paused_by_moderator: bool


def due(moment: datetime, zone: str, now: datetime) -> Due:
    return Due(
        time_text(moment, zone, now), left_text(moment, now), round((moment - now).total_seconds())
    )


def card(match: Match, person: Person | None) -> GameSummary:
    """Summarise a game as `person` may see it."""
    game, tenure = match.game, match.tenure_of(person)
    mine = tenure.seat if tenure else None
    awaited = overview.awaited(match, mine)
    on_offer = substitutes.open_offers(match)
    invited = [each.invitation for each in on_offer if each.invitation]
    invited += invitations.open_invitations(match) if game.status == Status.INVITING else ()
    offer = next((each for each in invited if each.person is person), None)
    paused = bool(game.paused_at and match.wait)
    deadline = deadlines.running_deadline(match.wait) if match.wait and not paused else None
    chairs = []
    for seat in game.seats:
        vacancy = (
            Message("Invited")
            if any(each.seat is seat for each in invited)
            else Message("Open seat")
        )
        holder = seats.holder(match, seat) if seat.tenure else vacancy
        if any(each.seat is seat for each in on_offer):
            holder = Message("{holder}, until a substitute takes over", holder=holder)
        chairs.append(
            SeatSummary(
                seat.faction,
                match.name(seat),
                holder,
                is_mine=tenure is not None and tenure.seat is seat,
                has_person=bool(seat.tenure and seat.tenure.person_id),
                awaited=seat in awaited,
            )
        )
    full = game.status == Status.INVITING and all(seat.tenure for seat in game.seats)
    state = Message("about to begin") if full else overview.state_text(match, mine)
    return GameSummary(
        game.id,
        game.name,
        game.status,
        Message("{state:cap}", state=state),
        match.setting,
        Message(
            "{pace:cap} pace, {span} a decision.",
            pace=match.setting.pace.name,
            span=span_text(match.terms.deadline),
        ),
        chairs,
        due(deadline, person.time_zone if person else "UTC", match.work.now) if deadline else None,
        briefing.task(match.view(tenure.seat)) if tenure and tenure.seat in awaited else None,
        match.name(offer.seat) if offer else None,
        motion.wording if tenure and (motion := votes.awaits(match, tenure)) else None,
        paused,
        paused and moderators.holds_pause(match),
    )
