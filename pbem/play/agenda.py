"""One overview of a person's running games, the most urgent first."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from engine.messages import Message, Text
from engine.report import briefing
from engine.report.score import score_text
from pbem.games.match import Match
from pbem.play import briefings, overview, votes
from pbem.store.models import Person, Request, Tenure
from pbem.timing import deadlines

_NEVER = datetime.max.replace(tzinfo=UTC)


def context(seated: Sequence[tuple[Match, Tenure]], person: Person) -> dict[str, Any]:
    """The values for the template `overview.j2`."""
    ordered = sorted(seated, key=lambda each: _urgency(*each))
    return {
        "turns": sum(_unanswered(*each) is not None for each in seated),
        "games": [_entry(match, tenure, person.time_zone) for match, tenure in ordered],
    }


def _unanswered(match: Match, tenure: Tenure) -> Request | None:
    request = match.request(tenure.seat)
    return request if request and not request.answered_at else None


def _urgency(match: Match, tenure: Tenure) -> tuple[datetime, bool, bool]:
    request = _unanswered(match, tenure)
    is_running = request is not None and not match.game.paused_at
    due = deadlines.stated_deadline(match, request) if request and is_running else _NEVER
    return due, request is None, not votes.awaits(match, tenure)


def _entry(match: Match, tenure: Tenure, zone: str) -> tuple[int, Text, list[Text]]:
    game, view = match.game, match.view(tenure.seat)
    title = Message(
        "Game {number}: {game}, {faction}",
        number=game.id,
        game=game.name,
        faction=match.name(tenure.seat),
    )
    lines: list[Text] = [Message("{state:cap}.", state=overview.state_text(match, tenure.seat))]
    if request := _unanswered(match, tenure):
        due = briefings.due(match, request, zone)
        lines = [Message("Your turn: {task}, due {due}.", task=briefing.task(view), due=due)]
    if motion := votes.awaits(match, tenure):
        lines.append(Message("Your vote is needed: do you agree {text}?", text=motion.wording))
    return game.id, title, [*lines, score_text(view)]
