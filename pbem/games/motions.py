"""Find a game's open motion, and close it so that everyone hears how the vote ended."""

from sqlalchemy import select

from engine.messages import Message, Text
from pbem.games import history
from pbem.games.match import Match
from pbem.games.moderators import Moderator
from pbem.mailqueue import alerts
from pbem.store.models import Motion, Person


def standing(match: Match) -> Motion | None:
    """The motion that is open now, if any."""
    open_now = (Motion.wait_id == match.game.open_wait_id, Motion.outcome.is_(None))
    return match.work.db.scalar(select(Motion).where(*open_now)) if match.wait else None


def holds_wait(match: Match) -> bool:
    """Whether the open wait must stay open for a vote, though every order is in."""
    motion = standing(match)
    return motion is not None and motion.terms.get("holds_wait", False)


def close(match: Match, motion: Motion, outcome: str, notice: Text) -> None:
    """Log how a vote ended, and mail the moderators. The caller sees that the players get mail."""
    motion.outcome = outcome
    history.announce(match, notice)
    for person in _moderators_to_tell(match, motion):
        alerts.tell_moderator(match.work, match.game, person, {"paragraphs": [notice]})


def lapse(match: Match, why: Text) -> Message | None:
    """Close the open motion undecided. Returns the notice of it, or None if none was open."""
    if (motion := standing(match)) is None:
        return None
    notice = Message("The proposal {proposal} has lapsed. {why}", proposal=motion.wording, why=why)
    close(match, motion, "withdrawn", notice)
    return notice


def _moderators_to_tell(match: Match, motion: Motion) -> list[Person]:
    """The nearest moderator and the one who proposed it. One who plays is told as a player."""
    game = match.game
    told = [game.moderator or game.campaign_moderator]
    if actor := motion.terms.get("actor"):
        others = (game.campaign_moderator, alerts.operator(match.work))
        told += [each for each in others if each and Moderator.of(match, each).title == actor]
    return [each for each in dict.fromkeys(told) if each and not match.tenure_of(each)]
