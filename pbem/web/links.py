"""The pages behind the signed links in mail: the order form, and unsubscribing."""

from typing import Any

from flask import Blueprint, abort, render_template, request

from engine import OrderError
from engine.decisions import sheets
from pbem.errors import Refusal
from pbem.games import orders, reachability, tokens
from pbem.games.match import Match
from pbem.games.submitting import submit_text
from pbem.mail.outgoing import briefings
from pbem.mail.outgoing.composing import from_unsubscribe_link
from pbem.web.context import service

pages = Blueprint("links", __name__)
_DEAD = "This link is not in use. Open the one in your newest mail."


@pages.route("/orders/<signed>", methods=["GET", "POST"])
def order_form(signed: str) -> tuple[str, int]:
    posted = request.method == "POST"
    with service().work() if posted else service().reading() as work:
        token = tokens.from_form_link(work, signed) or abort(404, _DEAD)
        match = (Match.lock if posted else Match.read)(work, token.game_id or 0)
        work.db.refresh(token)
        tenure = token.tenure
        if tenure is None or token.revoked_at:
            abort(404, _DEAD)
        asked = match.request(tenure.seat)
        if asked is None or asked.wait_id != token.wait_id:
            abort(410, "This decision is over. Open the link in your newest mail.")
        text = "\n".join(map(str, sheets.flat(orders.sealed_sheet(match, asked))))
        outcome: dict[str, Any] = {}
        if posted:
            text = request.form.get("orders", "")
            try:
                outcome["notes"] = submit_text(match, tenure, token.wait_id, text, afresh=True)
            except OrderError as error:
                outcome["error"] = error
            except Refusal as refusal:
                outcome["refusal"] = refusal
        page = render_template(
            "order_form.html",
            game=match.game.name,
            faction=match.name(tenure.seat),
            asked=briefings.asked(match, asked, token.person.time_zone),
            text=text,
            **briefings.position(match.view(tenure.seat)),
            **outcome,
        )
        return page, 422 if posted and "notes" not in outcome else 200


@pages.route("/unsubscribe/<signed>", methods=["GET", "POST"])
def unsubscribe(signed: str) -> str:
    """The one-click POST of RFC 8058 has no cookies, and must not be redirected."""
    posted = request.method == "POST"
    with service().work() if posted else service().reading() as work:
        address = from_unsubscribe_link(work, signed) or abort(404, _DEAD)
        if posted:
            reachability.unsubscribe(work, address.person)
    return render_template("unsubscribe.html", done=posted)
