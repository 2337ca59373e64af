"""Routes for listing and creating games, and for taking seats before a game begins."""

from collections.abc import Callable

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from engine.messages import Message, Text
from pbem.addresses import Mailbox
from pbem.clock import time_text
from pbem.errors import Refusal
from pbem.games.match import Match
from pbem.games.terms import terms_of
from pbem.lobby import joining
from pbem.store.models import Person, Status
from pbem.web import new_game as game_form
from pbem.web.context import (
    anyone,
    find_game,
    go,
    me,
    service,
    status_of,
    tell,
    transaction,
    watch,
    zone,
)
from pbem.web.game_summary import card
from pbem.web.game_view import page_version

pages = Blueprint("lobby", __name__)


@pages.get("/lobby")
def open_games() -> str:
    with service().reading() as work:
        person = anyone(work)
        return render_template(
            "lobby.html",
            open=[card(match, person) for match in joining.open_games(work)],
            running=[card(match, person) for match in joining.listed_games(work, Status.RUNNING)],
        )


@pages.route("/games/new", methods=["GET", "POST"])
def new_game() -> ResponseReturnValue:
    posted = request.method == "POST"
    try:
        with transaction(posted) as work:
            host = me(work)
            if not posted:
                return render_template(
                    "new_game.html", options=game_form, typed=game_form.defaults()
                )
            proposal = game_form.read_proposal(request.form, Mailbox("", host.addresses[0].email))
            game_id = joining.host_game(work, host, proposal, "listed" in request.form).game.id
    except Refusal as refusal:
        page = render_template(
            "new_game.html", options=game_form, typed=request.form, refusal=refusal.detail
        )
        return page, status_of(refusal)
    return go("games.game", game_id=game_id)


def before_start(
    match: Match, person: Person | None, by_link: bool = False, **extra: object
) -> str:
    """The page of a game that has not begun: its seats and invitations."""
    is_host, is_listed = joining.is_host(match, person), joining.is_listed(match)
    may_join = (by_link or is_listed or is_host) and not match.tenure_of(person)
    return render_template(
        "before_start.html",
        game=card(match, person),
        version=None if by_link else page_version(match, person),
        free=[seat.faction for seat in joining.open_seats(match)],
        may_join=may_join,
        by_link=by_link,
        is_host=is_host,
        is_listed=is_listed,
        invited=joining.invited_addresses(match) if is_host else {},
        anonymous=match.terms.anonymous,
        terms=terms_of(match),
        join_link=joining.join_link(match) if is_host else None,
        expires=time_text(match.game.expires_at, zone(), match.work.now),
        players=game_form.PLAYERS,
        **extra,
    )


@pages.route("/join/<signed>", methods=["GET", "POST"])
def join_by_link(signed: str) -> ResponseReturnValue:
    with service().reading() as work:
        game = joining.from_join_link(work, signed) or abort(
            404, Message("Ask the host for a new link.")
        )
        match, person, game_id = Match(work, game), anyone(work), game.id
        if request.method != "POST":
            if match.tenure_of(person) or game.snapshot:
                return go("games.game", game_id=game_id)
            return before_start(match, person, by_link=True)
    faction = request.form.get("faction")
    return _change(
        game_id, lambda match, person: joining.join(match, person, faction, by_link=True)
    )


@pages.post("/games/<int:game_id>/join")
def join(game_id: int) -> ResponseReturnValue:
    faction = request.form.get("faction")
    return _change(game_id, lambda match, person: joining.join(match, person, faction))


@pages.post("/games/<int:game_id>/leave")
def leave(game_id: int) -> ResponseReturnValue:
    return _change(game_id, joining.leave, Message("You are not in this game."))


@pages.post("/games/<int:game_id>/call-off")
def call_off(game_id: int) -> ResponseReturnValue:
    return _change(game_id, joining.call_off)


@pages.post("/games/<int:game_id>/seats")
def offer_seat(game_id: int) -> ResponseReturnValue:
    def offer(match: Match, host: Person) -> None:
        form = request.form
        entrant = game_form.read_player(form.get("player", ""), form.get("email", ""))
        joining.offer_seat(match, host, form.get("faction", ""), entrant)

    return _change(game_id, offer)


def _change(
    game_id: int, change: Callable[[Match, Person], object], done: Text = ""
) -> ResponseReturnValue:
    try:
        with service().work() as work:
            person = me(work)
            change(find_game(work, game_id, lock=True), person)
    except Refusal as refusal:
        with service().reading() as work:
            match = watch(work, game_id)
            if match.game.snapshot:
                raise
            by_link = request.endpoint == "lobby.join_by_link"
            return before_start(match, me(work), by_link, refusal=refusal.detail), status_of(
                refusal
            )
    if done:
        tell(done)
    return go("games.game", game_id=game_id)
