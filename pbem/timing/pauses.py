"""Pause and resume a game, and extend its deadline."""

from datetime import timedelta

from engine.messages import Message, sentences
from pbem.clock import span_text
from pbem.errors import Refusal
from pbem.games import leagues, moderators, notify
from pbem.games.match import Match
from pbem.store.models import Wait
from pbem.store.models.games import MOVED
from pbem.timing import absences, deadlines


def open_wait(match: Match) -> Wait:
    if (wait := match.wait) is None:
        raise Refusal("{game} is not running.", game=match.game.name)
    if match.game.fault == MOVED:  # to end it here would publish the seed of a live game
        raise Refusal("{game} has moved to another host, and goes on there.", game=match.game.name)
    return wait


def pause(match: Match, by_moderator: bool) -> None:
    """Pause the game. Orders are still taken, but nothing resolves."""
    game = match.game
    open_wait(match)
    if game.paused_at and (game.paused_by_moderator or not by_moderator):
        raise Refusal("The game is paused already.")
    game.paused_at, game.paused_by_moderator = game.paused_at or match.work.now, by_moderator
    if by_moderator:
        notice = Message("The game is paused until the moderator resumes it.")
    else:
        notice = Message('The game is paused until any player replies "resume".')
    notify.tell_all(match, sentences(notice, Message("You can still send orders.")))
    deadlines.reconsider(match)


def resume(match: Match, by_moderator: bool) -> None:
    game, wait = match.game, open_wait(match)
    if not game.paused_at:
        raise Refusal("The game is not paused.")
    if leagues.is_paused_with_league(match):
        raise Refusal("The whole campaign is paused, and this game goes on when it does.")
    if not by_moderator and moderators.holds_pause(match):
        raise Refusal("The moderator paused the game, and only the moderator can resume it.")
    stopped = max(game.paused_at, wait.started_at or game.paused_at)
    deadlines.move_out(match, wait, match.work.now - stopped)
    game.paused_at, game.paused_by_moderator = None, False
    absences.tell_of_deadline(match, Message("The game goes on."))
    deadlines.reconsider(match)


def check_extension(match: Match, span: timedelta, capped: bool) -> Wait:
    wait = open_wait(match)
    if wait.deadline_at is None:
        raise Refusal("The deadline has not begun to run yet.")
    room = deadlines.latest(match, wait) - wait.deadline_at
    if not span or (capped and span > room):
        raise Refusal(
            "This wait can be extended by up to {span}; give a time in that.", span=span_text(room)
        )
    return wait


def extend(match: Match, span: timedelta, capped: bool) -> None:
    """The players' own extensions count against the longest wait; a moderator's do not."""
    wait = check_extension(match, span, capped)
    started_at = wait.started_at
    deadlines.move_out(match, wait, span)
    wait.started_at = started_at if capped else wait.started_at
    absences.tell_of_deadline(
        match, Message("The wait is extended by {span}.", span=span_text(span))
    )
    deadlines.reconsider(match)
