"""Routes to set and remove a game's Discord or Slack webhook. No page shows its address."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from engine.messages import Message, Text
from pbem.chat import hooks
from pbem.clock import time_text
from pbem.errors import Refusal
from pbem.games.match import Match
from pbem.service import Work
from pbem.store.models import Person
from pbem.web.context import find_game, go, me, service, status_of, tell, zone

pages = Blueprint("chat", __name__, url_prefix="/games/<int:game_id>/chat")


def _own_game(work: Work, game_id: int, lock: bool = False) -> tuple[Match, Person]:
    person, match = me(work), find_game(work, game_id, lock)
    if not hooks.may_change(match, person):
        abort(403, Message("Only this game's players and moderators can change where it posts."))
    return match, person


@pages.get("")
def show(game_id: int, refusal: Text | None = None) -> str:
    with service().reading() as work:
        match, _ = _own_game(work, game_id)
        hook = hooks.find(match)
        posted = time_text(hook.posted_at, zone(), work.now) if hook and hook.posted_at else None
        return render_template(
            "feeds/chat.html", game=match.game, hook=hook, posted=posted, refusal=refusal
        )


@pages.post("")
def change(game_id: int) -> ResponseReturnValue:
    try:
        with service().work() as work:
            match, person = _own_game(work, game_id, lock=True)
            if "remove" in request.form:
                hooks.disconnect(match)
                done = Message("The webhook is removed.")
            else:
                hooks.connect(match, person, request.form.get("url", ""))
                done = Message("The webhook is saved. Look for a first post in the channel.")
    except Refusal as refusal:
        return show(game_id, refusal.detail), status_of(refusal)
    tell(done)
    return go("chat.show", game_id=game_id)
