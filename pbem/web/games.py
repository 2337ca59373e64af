"""Routes for a game's page, its replay and its record, and for resigning."""

from flask import Blueprint, Response, abort, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from engine.messages import Message, sentences
from engine.report import briefing
from pbem import i18n, maps
from pbem.clock import time_text
from pbem.errors import Refusal
from pbem.games import export, history, moderators, replay, seats
from pbem.games.match import Match
from pbem.store.models import Person
from pbem.web import game_view, ordering, panels
from pbem.web.context import anyone, find_game, go, me, service, tell, transaction, watch, zone
from pbem.web.lobby import before_start

pages = Blueprint("games", __name__, url_prefix="/games/<int:game_id>")
NO_SEAT = Message("You have no seat in this game, so you can only watch it.")


@pages.route("", methods=["GET", "POST"])
def game(game_id: int) -> ResponseReturnValue:
    posted, writes = request.method == "POST", ordering.writes()
    with transaction(writes) as work:
        person = me(work) if posted else anyone(work)
        match = find_game(work, game_id, lock=True) if writes else watch(work, game_id)
        tenure = match.tenure_of(person)
        if posted and not tenure:
            abort(403, NO_SEAT)
        if not match.game.snapshot:
            return before_start(match, person)
        outcome = ordering.Outcome()
        if tenure:
            outcome = ordering.hear(match, tenure, request.values.get("wait", type=int))
        if not outcome.done:
            return ordering.preview_by_get(outcome) or (
                page(match, person, outcome),
                outcome.status,
            )
    flash(i18n.render(sentences(*outcome.done)))
    return go("games.game", game_id=game_id)


def page(match: Match, person: Person | None, outcome: ordering.Outcome) -> str:
    tenure, rows = match.tenure_of(person), history.rows(match)
    seat = tenure.seat if tenure else None
    log = [
        (time_text(row.at, zone(), match.work.now), lines)
        for row in reversed(rows)
        if (lines := history.told(match, row, seat))
    ]
    seen = history.row_before_last_decision(match, seat)
    latest = history.passages(match, [row for row in rows if row.id > seen], seat)
    context = game_view.table(match, person, outcome, url_for("games.game", game_id=match.game.id))
    won = tenure is not None and tenure.seat.faction in match.game.winners
    if tenure and match.wait:
        context["ahead"] = panels.ahead_panel(match, tenure)
        context["time"] = panels.time(match, tenure, zone())
    has_rivals = tenure is not None and len(match.players) > 1
    return render_template(
        "game.html",
        log=log,
        latest=latest,
        audit=panels.audit(match, rows, zone()),
        won=won,
        version=game_view.page_version(match, person),
        open_wait=match.game.open_wait_id,
        terms=match.terms,
        motion=panels.motion(match, tenure),
        threads=panels.threads(match, tenure, zone()),
        may_write=has_rivals and match.terms.press != "none",
        muted=tenure.muted if tenure else [],
        moderates=moderators.moderates(match, person),
        **context,
    )


@pages.get("/pulse")
def version(game_id: int) -> Response:
    """site.js polls this to learn that the page is out of date."""
    with service().reading() as work:
        return Response(
            game_view.page_version(watch(work, game_id), anyone(work)), mimetype="text/plain"
        )


@pages.get("/replay")
def replay_step(game_id: int) -> str:
    with service().reading() as work:
        match = watch(work, game_id)
        tenure = match.tenure_of(anyone(work))
        views = {"public": Message("Public view")}
        views |= {"mine": Message("My view")} if tenure else {}
        views |= {} if export.is_secret(match) else {"all": Message("All secrets")}
        seeing = request.args.get("as") or list(views)[-1]
        if seeing not in views:
            abort(
                403, Message("You can see your own secrets, and everyone's once the game is over.")
            )
        seat = tenure.seat if tenure and seeing == "mine" else None
        step = replay.step(match, request.args.get("step", 0, type=int), seat, seeing == "all")
        return render_template(
            "replay.html",
            game=match.game,
            step=step,
            views=views,
            seeing=seeing,
            map=Markup(maps.draw_svg(step.view, step.arrows)),
            hands=[(view.me, briefing.secrets(view)) for view in step.hands],
            **game_view.position(step.view),
        )


@pages.get("/record.json")
def record(game_id: int) -> Response:
    with service().reading() as work:
        match = watch(work, game_id)
        text = export.record_of(match, whole=not export.is_secret(match)).model_dump_json(indent=1)
    saved = {"Content-Disposition": f"attachment; filename=game-{game_id}.json"}
    return Response(text, mimetype="application/json", headers=saved)


@pages.post("/resign")
def resign(game_id: int) -> ResponseReturnValue:
    with service().work() as work:
        person, match = me(work), find_game(work, game_id, lock=True)
        tenure = match.tenure_of(person) or abort(403, NO_SEAT)
        if "sure" not in request.form:
            raise Refusal("You play on. To resign, tick the box that says you are sure.")
        seats.resign(match, tenure)
    tell(Message("You have resigned, and a bot has taken your seat."))
    return go("games.game", game_id=game_id)
