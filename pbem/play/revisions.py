"""Rolling a game back, and correcting its position. The record keeps both, and still verifies."""

from copy import copy

from sqlalchemy import select, update

import engine
from engine.events import Kind
from engine.messages import Message, Text, from_json, listed
from engine.record import Entry
from engine.report.news import PHASE_NAMES
from engine.state import Phase
from pbem.errors import Refusal
from pbem.games import history, motions
from pbem.games.match import Match
from pbem.play import advancing, revised_orders
from pbem.store.models import Outbound, Token, Wait
from pbem.timing import pauses

# Public events that reveal a secret. Every private event does too.
_REVEALING = (Kind.PLAN_SHOWN, Kind.PLAYED, Kind.STORM_MOVED, Kind.SPICE_BLEW)


def earlier_waits(match: Match) -> list[Wait]:
    """The waits that the game can go back to, one for each number."""
    current = pauses.open_wait(match).number
    kept = (Wait.game_id == match.game.id, Wait.snapshot.is_not(None), Wait.number < current)
    waits = match.work.db.scalars(select(Wait).where(*kept).order_by(Wait.id)).unique()
    return list({wait.number: wait for wait in waits}.values())


def describe(match: Match, wait: Wait) -> Text:
    assert wait.snapshot
    public = wait.snapshot["state"]["public"]
    return Message(
        "decision {number} (round {round}, {phase})",
        number=wait.number,
        round=public["round"],
        phase=PHASE_NAMES[Phase(public["phase"])],
    )


def find_wait(match: Match, number: int) -> Wait:
    waits = earlier_waits(match)
    for wait in waits:
        if wait.number == number:
            return wait
    known = listed((describe(match, wait) for wait in waits[-8:]), "semicolon", Message("none yet"))
    raise Refusal(
        "The game cannot go back to decision {number}. It can go to: {known}.",
        number=number,
        known=known,
    )


def reveals_secrets(match: Match, wait: Wait) -> bool:
    events = (e for row in history.rows(match, wait.after_log) for e in history.events_of(row))
    return any(event.audience or event.kind in _REVEALING for event in events)


def roll_back(match: Match, number: int, reason: str, actor: Text) -> None:
    work, wait = match.work, find_wait(match, number)
    assert wait.snapshot
    notice = Message(
        "{actor} rolled the game back to {decision}: {reason}",
        actor=actor,
        decision=describe(match, wait),
        reason=history.with_stop(reason),
    )
    history.log_act(match, actor, notice)
    entry = Entry(wait=match.engine.wait, kind="rollback", text=str(number), reason=reason)
    sealed = revised_orders.in_open_wait(match)
    played = [each for each in earlier_waits(match) if each.number >= number]
    history.record(match, [entry], match.engine.roll_back(wait.snapshot).events)
    revised_orders.keep_after_rollback(match, sealed, played)
    undone = (Wait.game_id == match.game.id, Wait.number > number)
    work.db.execute(update(Wait).where(*undone).values(snapshot=None))
    _prompt_again(match, wait.id)


def check_correction(match: Match, text: str) -> Text:
    """Describe what a correction would change, without applying it."""
    pauses.open_wait(match)
    trial = copy(match)
    vars(trial).pop("engine", None)
    try:
        change: Text = from_json(trial.engine.correct(text).events[0].facts["message"])
    except engine.OrderError as error:
        raise Refusal(error.detail) from None
    return change


def correct(match: Match, text: str, reason: str, actor: Text) -> None:
    notice = Message(
        "{actor} corrected {change}: {reason}",
        actor=actor,
        change=check_correction(match, text),
        reason=history.with_stop(reason),
    )
    history.log_act(match, actor, notice)
    entry = Entry(wait=match.engine.wait, kind="correction", text=text, reason=reason)
    sealed = revised_orders.in_open_wait(match)
    history.record(match, [entry], match.engine.correct(text).events)
    # A replay goes back to the corrected position, so the one before it must not be offered.
    uncorrected = (Wait.game_id == match.game.id, Wait.number == entry.wait)
    match.work.db.execute(update(Wait).where(*uncorrected).values(snapshot=None))
    _prompt_again(match, pauses.open_wait(match).id)
    revised_orders.keep_after_correction(match, sealed)


def _prompt_again(match: Match, since_wait_id: int) -> None:
    """Void the tokens and unsent mail from that wait on, and prompt everyone again."""
    work, game_id = match.work, match.game.id
    motions.lapse(match, Message("The position has changed."))
    pauses.open_wait(match).closed_at = work.now
    tokens = (Token.game_id == game_id, Token.wait_id >= since_wait_id, Token.revoked_at.is_(None))
    work.db.execute(update(Token).where(*tokens).values(revoked_at=work.now))
    unsent = (Outbound.game_id == game_id, Outbound.due_at.is_not(None), Outbound.kind != "press")
    void = {"due_at": None, "outcome": "dropped", "reason": "the position was revised"}
    seated = Outbound.tenure_id.in_([tenure.id for tenure in match.players])
    work.db.execute(update(Outbound).where(*unsent, seated).values(void))
    advancing.play_on(match, tell_all=True, afresh=True)
