"""Votes on what needs every player's consent, such as an extension, a draw or a rollback."""

from datetime import timedelta
from enum import StrEnum
from typing import assert_never

from sqlalchemy import select

from engine.messages import Message, Text, sentences
from engine.view import scores
from pbem.clock import span_text
from pbem.errors import Refusal
from pbem.games import history, motions, notify
from pbem.games.match import Match
from pbem.games.moderators import Moderator
from pbem.play import endings, revisions
from pbem.rate_limits import Limit
from pbem.store.models import Motion, Seat, Tenure, Wait
from pbem.store.shapes import MotionTerms
from pbem.timing import deadlines, pauses

# Each one is mailed to the whole table.
_ENDINGS_A_DAY = Limit(Message("proposals to end one game"), 5, timedelta(days=1), key="endings")


class MotionKind(StrEnum):
    """What can be put to the vote. The values are stored in `Motion.kind`."""

    EXTEND = "extend"
    PAUSE = "pause"
    ROLLBACK = "rollback"
    CORRECT = "correct"
    END = "end"
    ABANDON = "abandon"
    DRAW = "draw"
    CONCEDE = "concede"
    REPLACE = "replace"

    @property
    def changes_result(self) -> bool:
        return self not in (MotionKind.EXTEND, MotionKind.PAUSE)


def voters(match: Match, kind: MotionKind) -> list[Tenure]:
    """Who must agree. An absent player need not, unless one player would change the result.

    A draw or a concession needs the absent too.
    """
    present = [tenure for tenure in match.players if not tenure.minded_at]
    if kind in (MotionKind.DRAW, MotionKind.CONCEDE) or (kind.changes_result and len(present) < 2):
        return match.players
    return present


def propose_extension(
    match: Match, mover: Tenure | None, span: timedelta, by: Moderator | None = None
) -> Text:
    pauses.check_extension(match, span, capped=True)
    text = Message("to extend this wait by {span}", span=span_text(span))
    return propose(match, mover, MotionKind.EXTEND, text, {"seconds": span.total_seconds()}, by)


def propose_pause(match: Match, mover: Tenure | None, by: Moderator | None = None) -> Text:
    if not match.terms.player_pauses:
        raise Refusal("In this game, players cannot pause. Take a vacation, or ask the moderator.")
    if match.game.paused_at:
        raise Refusal("The game is paused already.")
    return propose(match, mover, MotionKind.PAUSE, Message("to pause the game"), {}, by)


def propose_ending(match: Match, mover: Tenure, winner: Seat | None) -> Text:
    """Propose to concede to `winner`, or with None, a draw."""
    pauses.open_wait(match)
    _check_ending(match, winner)
    terms: MotionTerms = {"holds_wait": True}
    kind, text = MotionKind.DRAW, Message("to end the game in a draw")
    if winner:
        terms["winner"], kind = winner.faction, MotionKind.CONCEDE
        text = Message("to concede the game to the {faction}", faction=match.name(winner))
    if motions.standing(match) is None:
        _ENDINGS_A_DAY.spend(match.work, mover.id)
    return propose(match, mover, kind, text, terms)


def consequence(terms: MotionTerms) -> Text | None:
    """How a draw or a concession would count. None for any other motion."""
    if "winner" in terms:
        return Message(
            "The game would end at once. For ratings and leagues it is a win for that faction, "
            "and the others are placed by their score now."
        )
    if "holds_wait" in terms:
        return Message(
            "The game would end at once. For ratings and leagues everyone shares first place, "
            "and nobody has a win."
        )
    return None


def _check_ending(match: Match, winner: Seat | None) -> None:
    """Bots have no vote, so the players may neither take a bot's lead nor a win from bots alone."""
    played = [tenure.seat for tenure in match.players]
    if winner and played == [winner]:
        raise Refusal("Your rivals are all bots, and bots do not concede.")
    score = scores(match.pack, match.view(None).public)
    leaders = [seat for seat in match.game.seats if score[seat.faction] == max(score.values())]
    if winner not in leaders and not set(leaders) & set(played):
        raise Refusal(
            "A bot leads on score, as the {faction}, and does not agree. You can concede to it, "
            "or play on.",
            faction=match.name(leaders[0]),
        )


def propose(
    match: Match,
    mover: Tenure | None,
    kind: MotionKind,
    text: Text,
    terms: MotionTerms,
    by: Moderator | None = None,
) -> Text:
    """Open a vote. Proposing the open motion again counts as agreeing to it.

    `text` is a phrase like "to pause the game". A motion `by` a moderator replaces one that is
    open, unless that is the players' own and the moderator has a stake but no seat.
    """
    wait, earlier = pauses.open_wait(match), motions.standing(match)
    if earlier and mover and (earlier.kind, earlier.terms) == (kind, terms):
        return vote(match, mover, agrees=True)
    if earlier and not by:
        raise Refusal(
            'There is a proposal {proposal}. First reply "agree" or "disagree".',
            proposal=earlier.wording,
        )
    if earlier and by and by.has_stake and not mover and "actor" not in earlier.terms:
        raise Refusal(
            "The players are voting on the proposal {proposal}. Try again after that.",
            proposal=earlier.wording,
        )
    if earlier:
        _lapse(match, Message("Another has taken its place."))
    motion = Motion(wait_id=wait.id, kind=kind, wording=text, terms=terms, agreed=[])
    match.work.db.add(motion)
    who: Text = by.title if by else ""
    if mover and not by:
        who = Message("The player of the {faction}", faction=match.name(mover.seat))
    history.announce(match, Message("{who} proposed {proposal}.", who=who, proposal=text))
    context = {"who": who, "text": text, "options": ["agree"], "on_no": "disagree"}
    for tenure in voters(match, kind):
        if tenure is not mover:
            notify.to_player(match, tenure, "motion", context | {"consequence": consequence(terms)})
    deadlines.reconsider(match)
    return sentences(
        _count_votes(match, motion, mover), None if motion.outcome else consequence(terms)
    )


def vote(match: Match, tenure: Tenure, agrees: bool) -> Text:
    motion = motions.standing(match)
    if motion is None:
        raise Refusal("Nothing is proposed now.")
    if agrees:
        return _count_votes(match, motion, tenure)
    notice = Message("The proposal {proposal} was turned down.", proposal=motion.wording)
    motions.close(match, motion, "refused", notice)
    notify.tell_all(match, notice, but=tenure)
    deadlines.reconsider(match)
    return notice


def awaits(match: Match, tenure: Tenure) -> Motion | None:
    """The open motion, if it still needs this player's answer."""
    motion = motions.standing(match)
    needed = motion and tenure in voters(match, MotionKind(motion.kind))
    return motion if motion and needed and tenure.id not in motion.agreed else None


def was_carried(match: Match, kind: MotionKind, terms: MotionTerms) -> bool:
    """Whether the players have agreed to this motion, in any wait of the game."""
    ours = (Wait.game_id == match.game.id, Motion.kind == kind, Motion.outcome == "carried")
    query = select(Motion).join(Wait, Wait.id == Motion.wait_id).where(*ours)
    return any(each.terms == terms for each in match.work.db.scalars(query))


def recount(match: Match) -> None:
    """Carry the open motion if all who had yet to agree have left the game."""
    motion = motions.standing(match)
    left = voters(match, MotionKind(motion.kind)) if motion else []
    if motion and left and all(tenure.id in motion.agreed for tenure in left):
        _count_votes(match, motion, None)


def _count_votes(match: Match, motion: Motion, agreeing: Tenure | None) -> Text:
    """A motion that everyone agrees to and that can no longer be carried out lapses."""
    motion.agreed = [*motion.agreed, agreeing.id] if agreeing else motion.agreed
    kind = MotionKind(motion.kind)
    if any(tenure.id not in motion.agreed for tenure in voters(match, kind)):
        return Message(
            "The proposal {proposal} is carried when every player has agreed.",
            proposal=motion.wording,
        )
    notice = Message("Everyone agreed {proposal}.", proposal=motion.wording)
    try:
        with match.work.db.begin_nested():
            motions.close(match, motion, "carried", notice)
            _carry_out(match, kind, motion.terms)
    except Refusal as refusal:
        return _lapse(match, refusal.detail, but=agreeing)
    return notice


def _lapse(match: Match, why: Text, but: Tenure | None = None) -> Text:
    notice = motions.lapse(match, why)
    assert notice
    notify.tell_all(match, notice, but)
    deadlines.reconsider(match)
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
        case MotionKind.DRAW | MotionKind.CONCEDE:
            winner = terms.get("winner")
            _check_ending(match, match.seat(winner) if winner else None)
            endings.end_by_agreement(match, winner)
        case MotionKind.REPLACE:  # the moderator acts on the consent, and can then be refused
            notice = Message(
                "Everyone agreed to a replacement. {actor} now has to repeat that act.",
                actor=terms["actor"],
            )
            notify.tell_all(match, notice)
        case _:
            assert_never(kind)
