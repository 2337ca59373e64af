"""Votes on what needs every player's consent, such as an extension or a rollback."""

from datetime import timedelta
from enum import StrEnum
from typing import assert_never

from sqlalchemy import select

from engine.messages import Message, Text
from pbem.clock import span_text
from pbem.errors import Refusal
from pbem.games import history, notify
from pbem.games.match import Match
from pbem.play import endings, revisions
from pbem.store.models import Motion, Tenure
from pbem.store.shapes import MotionTerms
from pbem.timing import pauses


class MotionKind(StrEnum):
    """What can be put to the vote. The values are stored in `Motion.kind`."""

    EXTEND = "extend"
    PAUSE = "pause"
    ROLLBACK = "rollback"
    CORRECT = "correct"
    END = "end"
    ABANDON = "abandon"

    @property
    def changes_result(self) -> bool:
        return self not in (MotionKind.EXTEND, MotionKind.PAUSE)


def standing(match: Match) -> Motion | None:
    """The motion that is open now, if any."""
    open_now = (Motion.wait_id == match.game.open_wait_id, Motion.outcome.is_(None))
    return match.work.db.scalar(select(Motion).where(*open_now)) if match.wait else None


def voters(match: Match, kind: MotionKind) -> list[Tenure]:
    """Who must agree. An absent player need not, unless one player would change the result."""
    present = [tenure for tenure in match.players if not tenure.minded_at]
    return match.players if kind.changes_result and len(present) < 2 else present


def propose_extension(match: Match, mover: Tenure, span: timedelta) -> Text:
    pauses.check_extension(match, span, capped=True)
    text = Message("to extend this wait by {span}", span=span_text(span))
    return propose(match, mover, MotionKind.EXTEND, text, {"seconds": span.total_seconds()})


def propose_pause(match: Match, mover: Tenure) -> Text:
    if not match.terms.player_pauses:
        raise Refusal("In this game, players cannot pause. Take a vacation, or ask the moderator.")
    if match.game.paused_at:
        raise Refusal("The game is paused already.")
    return propose(match, mover, MotionKind.PAUSE, Message("to pause the game"), {})


def propose(
    match: Match,
    mover: Tenure | None,
    kind: MotionKind,
    text: Text,
    terms: MotionTerms,
    by: Text = "",
) -> Text:
    """Open a vote. Proposing the open motion again counts as agreeing to it.

    `text` is a phrase like "to pause the game". `by` is a moderator's title; their motion replaces
    any that is open.
    """
    wait, earlier = pauses.open_wait(match), standing(match)
    if earlier and mover and (earlier.kind, earlier.terms) == (kind, terms):
        return vote(match, mover, agrees=True)
    if earlier and not by:
        raise Refusal(
            'There is a proposal {proposal}. First reply "agree" or "disagree".',
            proposal=earlier.wording,
        )
    if earlier:
        earlier.outcome = "withdrawn"
    motion = Motion(wait_id=wait.id, kind=kind, wording=text, terms=terms, agreed=[])
    match.work.db.add(motion)
    who = by or (
        Message("The player of the {faction}", faction=match.name(mover.seat)) if mover else ""
    )
    history.announce(match, Message("{who} proposed {proposal}.", who=who, proposal=text))
    for tenure in voters(match, kind):
        if tenure is not mover:
            notify.to_player(
                match,
                tenure,
                "motion",
                {"who": who, "text": text, "options": ["agree"], "on_no": "disagree"},
            )
    return _count_votes(match, motion, mover)


def vote(match: Match, tenure: Tenure, agrees: bool) -> Text:
    motion = standing(match)
    if motion is None:
        raise Refusal("Nothing is proposed now.")
    if agrees:
        return _count_votes(match, motion, tenure)
    motion.outcome = "refused"
    notice = Message("The proposal {proposal} was turned down.", proposal=motion.wording)
    history.announce(match, notice)
    notify.tell_all(match, notice, but=tenure)
    return notice


def awaits(match: Match, tenure: Tenure) -> Motion | None:
    """The open motion, if it still needs this player's answer."""
    motion = standing(match)
    needed = motion and tenure in voters(match, MotionKind(motion.kind))
    return motion if motion and needed and tenure.id not in motion.agreed else None


def recount(match: Match) -> None:
    """Carry the open motion if all who had yet to agree have left the game.

    One that can no longer be carried out is withdrawn, so that it blocks no other.
    """
    motion = standing(match)
    left = voters(match, MotionKind(motion.kind)) if motion else []
    if motion is None or not left or any(tenure.id not in motion.agreed for tenure in left):
        return
    try:
        _count_votes(match, motion, None)
    except Refusal as refusal:
        motion.outcome = "withdrawn"
        notice = Message(
            "The proposal {proposal} has lapsed. {why}", proposal=motion.wording, why=refusal.detail
        )
        history.announce(match, notice)
        notify.tell_all(match, notice)


def _count_votes(match: Match, motion: Motion, agreeing: Tenure | None) -> Text:
    motion.agreed = [*motion.agreed, agreeing.id] if agreeing else motion.agreed
    kind = MotionKind(motion.kind)
    if any(tenure.id not in motion.agreed for tenure in voters(match, kind)):
        return Message(
            "The proposal {proposal} is carried when every player has agreed.",
            proposal=motion.wording,
        )
    _carry_out(match, kind, motion.terms)
    motion.outcome = "carried"
    history.announce(
        match, notice := Message("Everyone agreed {proposal}.", proposal=motion.wording)
    )
    return notice


def _carry_out(match: Match, kind: MotionKind, terms: MotionTerms) -> None:
    match kind:
        case MotionKind.EXTEND:
            pauses.extend(match, timedelta(seconds=terms["seconds"]), capped=True)
        case MotionKind.PAUSE:
            pauses.pause(match, by_moderator=False)
        case MotionKind.ROLLBACK:
            revisions.roll_back(match, terms["wait"], terms["reason"], terms["actor"])
        case MotionKind.CORRECT:
            revisions.correct(match, terms["text"], terms["reason"], terms["actor"])
        case MotionKind.END | MotionKind.ABANDON:
            endings.stop_early(match, terms["actor"], terms["reason"], kind == MotionKind.END)
        case _:
            assert_never(kind)
