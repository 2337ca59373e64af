"""Missed deadlines, outages, and bots that play for absent players."""

from datetime import timedelta

from engine.messages import Message, Text, sentences
from pbem.clock import time_text
from pbem.games import history, notify
from pbem.games.match import Match
from pbem.mailqueue import alerts
from pbem.store.models import Request, Status, Tenure, Wait
from pbem.timing import deadlines

MINDED = Message("A bot is minding your seat, and decides for you. Send any order to take it back.")


def settle_account(match: Match, request: Request) -> None:
    """As a wait closes, charge the time bank and count the deadline as met or missed."""
    tenure, deadline = request.seat.tenure, request.wait.deadline_at
    assert tenure
    late = (request.answered_at or match.work.now) - deadline if deadline else timedelta(0)
    drawn = min(max(late, timedelta(0)), deadlines.grace(match, request))
    tenure.bank_seconds += round(drawn.total_seconds())
    if request.answered_at:
        tenure.deadlines_met, tenure.misses_in_a_row = tenure.deadlines_met + 1, 0
    # No miss is counted if a moderator forced the wait, or the cap cut a vacation short.
    elif not request.wait.forced and not is_away(match, tenure):
        tenure.deadlines_missed += 1
        tenure.misses_in_a_row += 1
        if tenure.misses_in_a_row >= match.terms.misses:
            why = Message(
                "The player of the {faction} has missed too many deadlines in a row.",
                faction=match.name(tenure.seat),
            )
            mind(match, tenure, why)


def mind(match: Match, tenure: Tenure, why: Text, tell: bool = True) -> None:
    """Let a bot play the seat. `why` is for the moderator; without `tell`, nobody gets a mail."""
    if tenure.minded_at or match.game.status != Status.RUNNING:
        return
    tenure.minded_at, faction = match.work.now, match.name(tenure.seat)
    history.announce(
        match, Message("A bot minds the {faction} until their player is back.", faction=faction)
    )
    text = sentences(why, Message("A bot minds the seat until they are back or replaced."))
    alerts.raise_alert(match.work, match.game, f"minded:{tenure.id}", text, tell)
    if tell:
        notify.tell(
            match, tenure, [Message("You have missed too many deadlines in a row."), MINDED]
        )
    deadlines.reconsider(match)


def welcome_back(match: Match, tenure: Tenure) -> bool:
    """Take a seat back from the bot that minds it. False if none did."""
    if not tenure.minded_at or match.game.status != Status.RUNNING:
        return False
    tenure.minded_at, tenure.misses_in_a_row = None, 0
    history.announce(
        match, Message("The player of the {faction} is back.", faction=match.name(tenure.seat))
    )
    alerts.clear(match.work, f"minded:{tenure.id}")
    if (request := match.request(tenure.seat)) and not request.prompted_at:
        deadlines.start_clock(match, request, deadlines.stated_deadline(match, request))
    deadlines.reconsider(match)
    return True


def is_away(match: Match, tenure: Tenure) -> bool:
    now = match.work.now
    return tenure.away_until is not None and (tenure.away_from or now) <= now < tenure.away_until


def make_up_for_outages(match: Match, wait: Wait) -> None:
    if deadlines.count_outages(match, wait) and deadlines.unanswered(wait):
        tell_of_deadline(match, Message("The service was out of reach for a while."))


def tell_of_deadline(match: Match, why: Text, but: Tenure | None = None) -> None:
    wait = match.wait
    for tenure in match.players:
        if tenure is not but and tenure.person and wait and wait.deadline_at:
            due = time_text(wait.deadline_at, tenure.person.time_zone, match.work.now)
            notify.tell(
                match, tenure, [sentences(why, Message("The deadline is now {due}.", due=due))]
            )
