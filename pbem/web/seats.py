"""The page behind the link with which a substitute takes over a seat."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from engine.messages import Message
from pbem.lobby import substitutes
from pbem.web.context import anyone, find_game, go, me, tell, transaction, zone
from pbem.web.game_summary import card

pages = Blueprint("seats", __name__)
_ENDED = Message("This link has been used, or has expired. Ask the moderator for a new one.")


@pages.route("/seat/<signed>", methods=["GET", "POST"])
def by_link(signed: str) -> ResponseReturnValue:
    posted = request.method == "POST"
    with transaction(posted) as work:
        stand_in = substitutes.from_link(work, signed) or abort(404, _ENDED)
        game_id = stand_in.seat.game_id
        work.db.expire_all()  # what was read before the lock may be out of date
        match, person = find_game(work, game_id, lock=posted), anyone(work)
        if (own := match.tenure_of(person)) and own.seat is stand_in.seat:
            return go("games.game", game_id=game_id)
        offer = substitutes.offer_behind(match, stand_in) or abort(410, _ENDED)
        if not posted:
            context = substitutes.prospect(match, offer.seat, offer.until, zone())
            return render_template(
                "take_seat.html", game=card(match, person), setting=match.setting, **context
            )
        substitutes.take_over_by_link(match, offer, me(work))
    tell(Message("The seat is yours. A mail with the story so far is on its way."))
    return go("games.game", game_id=game_id)
