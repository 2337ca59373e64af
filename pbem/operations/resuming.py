"""After a restore, tell every player where their game stands, and start its clock afresh."""

from datetime import datetime

from sqlalchemy import select

from engine.messages import Message, Text
from pbem.clock import time_text
from pbem.games import invitations, notify
from pbem.games.match import Match
from pbem.mailqueue import outbox, tokens
from pbem.service import Work
from pbem.store.models import Game, Person, Purpose, Status, Wait
from pbem.store.models.games import MOVED
from pbem.timing import deadlines, outages


def resume_games(work: Work, made_at: datetime) -> None:
    """The mail is only queued: it leaves, and the clocks start, once the service runs."""
    outages.start_afresh(work)
    live = select(Game.id).where(
        Game.status.in_((Status.INVITING, Status.RUNNING)), Game.fault.is_distinct_from(MOVED)
    )
    for game_id in work.db.scalars(live.order_by(Game.id)).all():
        match = Match.lock(work, game_id)
        _invite_again(match)
        if wait := match.wait:
            _restart_clock(match, wait)
        for tenure in match.players:
            assert tenure.person
            paragraphs = [_restored(tenure.person, made_at, match.work.now)]
            notify.to_player(
                match, tenure, "status" if wait else "notice", {"paragraphs": paragraphs}
            )
        if not match.game.fault:
            match.wake()


def _restored(person: Person, made_at: datetime, now: datetime) -> Text:
    return Message(
        "The service was restored from a backup of {time}. Orders and press that were sent after "
        "that may be lost. Answer this mail, and not an earlier one. "
        'If you sent "reset" after that time, send it again: your old reply addresses and links '
        "work once more.",
        time=time_text(made_at, person.time_zone, now),
    )


def _restart_clock(match: Match, wait: Wait) -> None:
    now = match.work.now
    wait.started_at, wait.held_at, wait.reminders, wait.forced = now, None, 0, False
    wait.outages_counted = outages.last_id(match.work)
    wait.deadline_at = deadlines.deadline_from(match, wait, now)
    for request in deadlines.unanswered(wait):
        request.prompted_at = None
    deadlines.reconsider(match)


def _invite_again(match: Match) -> None:
    """An answer that came after the backup is lost, so whoever had not answered is asked again."""
    work, game, until = match.work, match.game, match.work.now + match.terms.invitation
    if game.status == Status.INVITING:
        game.expires_at = max(game.expires_at, until)
    for invitation in invitations.open_invitations(match):
        person, invitation.expires_at = invitation.person, max(invitation.expires_at, until)
        token = tokens.issue(
            work, Purpose.INVITATION, person, game_id=game.id, invitation=invitation
        )
        outbox.queue(work, "invitation", person, {}, game=game, token=token)
