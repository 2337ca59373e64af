"""What a player does besides deciding: orders ahead, time, votes and press."""

from collections.abc import Callable

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from engine import OrderError
from engine.decisions import order_sets
from engine.decisions.ahead import split
from engine.messages import Message, Text, sentences
from engine.orders.types import Ahead, When
from pbem import i18n
from pbem.clock import read_span
from pbem.commands import deals, splitting
from pbem.errors import Refusal
from pbem.games import motions
from pbem.games.match import Match
from pbem.play import company, orders_ahead, press, votes
from pbem.play.submit import submit_text
from pbem.store.models import Tenure
from pbem.timing import absences, pauses, vacations
from pbem.web import games, panels
from pbem.web.context import find_game, go, me, service, status_of, tell
from pbem.web.ordering import Outcome, confirmation

pages = Blueprint("playing", __name__, url_prefix="/games/<int:game_id>")


class _ReadsAsOrder(Exception):
    pass


class _AskedNow(Exception):
    """Its argument is the text, with the orders for the open decision put off by a round."""


def _change(
    game_id: int, part: str, change: Callable[[Match, Tenure], Text]
) -> ResponseReturnValue:
    """After a refusal, `part` of the game's page is open and holds what was typed."""
    try:
        with service().work() as work:
            person, match = me(work), find_game(work, game_id, lock=True)
            done = change(match, match.tenure_of(person) or abort(403, games.NO_SEAT))
    except OrderError as error:
        outcome = Outcome(part=part, error=error, status=422)
    except _ReadsAsOrder:
        outcome = Outcome(part=part, held=True, status=409)
    except _AskedNow as asked:
        outcome = Outcome(part=part, postponed=asked.args[0], status=409)
    except Refusal as refusal:
        outcome = Outcome(part=part, refusal=refusal.detail, status=status_of(refusal))
    else:
        tell(done)
        return go("games.game", game_id=game_id)
    with service().reading() as work:
        match = find_game(work, game_id)
        if not match.game.snapshot:
            abort(409, i18n.render(Message("{game} has not begun.", game=match.game.name)))
        return games.page(match, me(work), outcome), outcome.status


@pages.post("/ahead")
def ahead(game_id: int) -> ResponseReturnValue:
    def change(match: Match, tenure: Tenure) -> Text:
        form = request.form
        if "cancel" in form:
            return _cancel(match, tenure, form["cancel"])
        wait_id, text = form.get("wait", type=int), form.get("text", "")
        if wait_id == match.game.open_wait_id:
            _check_is_for_later(match, tenure, text)
        receipt = submit_text(match, tenure, wait_id, text)
        noted = Message("Noted. A receipt is on its way.")
        return sentences(*confirmation(match, tenure, receipt, noted))

    return _change(game_id, "ahead", change)


def _cancel(match: Match, tenure: Tenure, number: str) -> Text:
    """A standing order may have answered the open decision already, and that answer stays."""
    slots = {row.slot for row in orders_ahead.kept(match, tenure) if str(row.number) == number}
    cancelled, asked = orders_ahead.withdraw(match, tenure, number), match.request(tenure.seat)
    stays = [
        Message('For the open decision, "{line}" still stands. The form changes that.', line=line)
        for slot, line in (asked.orders.items() if asked else ())
        if slot in slots
    ]
    return sentences(cancelled, *stays)


def _check_is_for_later(match: Match, tenure: Tenure, text: str) -> None:
    """An order for the open decision could close it, with defaults for all that it leaves out."""
    if match.request(tenure.seat) is None:
        return
    view = match.view(tenure.seat)
    reading = order_sets.read(view, splitting.take_apart(text).rest)
    if for_now := [each.order for each in split(view, reading)[0].written]:
        orders = [
            Ahead(When.NEXT_ROUND, (order,)) if order in for_now else order
            for order, _ in reading.written
        ]
        raise _AskedNow("\n".join(map(str, orders)))


@pages.post("/time")
def time(game_id: int) -> ResponseReturnValue:
    def change(game: Match, tenure: Tenure) -> Text:
        span = request.form.get("span", "")
        match request.form.get("action"):
            case "vacation":
                return vacations.take(game, tenure, read_span(span))
            case "extend":
                return votes.propose_extension(game, tenure, read_span(span))
            case "pause":
                return votes.propose_pause(game, tenure)
            case "resume":
                pauses.resume(game, by_moderator=False)
                return Message("The game goes on.")
            case "back":
                absences.welcome_back(game, tenure)
                return Message("The seat is yours.")
            case _:
                raise Refusal("Use one of the buttons on the game's page.")

    return _change(game_id, "time", change)


@pages.post("/ending")
def ending(game_id: int) -> ResponseReturnValue:
    def change(match: Match, tenure: Tenure) -> Text:
        form = request.form
        if form.get("wait", type=int) != match.game.open_wait_id:
            raise Refusal("The game has moved on since that page was made.")
        if "sure" not in form:
            raise Refusal("To propose an end, tick the box that says you are sure.")
        winner = match.seat(form["winner"]) if form.get("winner") else None
        return votes.propose_ending(match, tenure, winner)

    return _change(game_id, "ending", change)


@pages.post("/vote")
def vote(game_id: int) -> ResponseReturnValue:
    def change(match: Match, tenure: Tenure) -> Text:
        standing = motions.standing(match)
        if standing and standing.id != request.form.get("motion", type=int):
            raise Refusal("Another proposal has taken its place. Read it, and answer again.")
        return votes.vote(match, tenure, request.form.get("answer") == "agree")

    return _change(game_id, "", change)


@pages.post("/press")
def write(game_id: int) -> ResponseReturnValue:
    def change(match: Match, tenure: Tenure) -> Text:
        form = request.form
        named = [value for name, value in form.items() if name.startswith("to_")]
        if not named:
            raise Refusal("Tick who the press is for.")
        factions = [] if "all" in named else [match.seat(each).faction for each in named]
        parties = press.parties_to(match, tenure, factions)
        text = press.check(match, tenure, parties, form.get("text", ""))
        if "sure" not in form and press.reads_as_order(match, tenure, text):
            raise _ReadsAsOrder
        is_deal = deals.offers_spice(text, company.of(match, tenure).is_rival)
        answered = panels.piece_with(match, tenure, form.get("answers"))
        sent = press.send(match, tenure, parties, text, answered)
        return sentences(sent, deals.NO_DEALS) if is_deal else sent

    return _change(game_id, "press", change)


@pages.post("/press/mute")
def mute(game_id: int) -> ResponseReturnValue:
    def change(match: Match, tenure: Tenure) -> Text:
        seat, muted = match.seat(request.form.get("faction", "")), "undo" not in request.form
        press.mute(match, tenure, seat.faction, muted)
        if muted:
            return Message("The {faction} are muted.", faction=match.name(seat))
        return Message("The {faction} are no longer muted.", faction=match.name(seat))

    return _change(game_id, "", change)


@pages.post("/press/report")
def report(game_id: int) -> ResponseReturnValue:
    def change(match: Match, tenure: Tenure) -> Text:
        if piece := panels.piece_with(match, tenure, request.form.get("piece")):
            return press.report(match, tenure, piece)
        raise Refusal("You have had no such press.")

    return _change(game_id, "", change)
