"""Sign in by a mailed link, and sign out. Only a POST uses a link up."""

import re

from flask import Blueprint, redirect, render_template, request, session
from flask.typing import ResponseReturnValue

from engine.messages import Message
from pbem.accounts import profile
from pbem.errors import Refusal
from pbem.games.match import Match
from pbem.lobby import joining, substitutes
from pbem.service import Work
from pbem.web.context import go, service, status_of, tell, transaction

pages = Blueprint("signing_in", __name__)
_OWN_PATH = re.compile(r"(/[a-z0-9-]{1,64}){1,6}")
_EXPIRED = Message("This link has been used, or is too old. Ask for a new one.")


@pages.route("/sign-in", methods=["GET", "POST"])
def ask() -> ResponseReturnValue:
    wanted = request.values.get("next", "")
    leads_to = wanted if _OWN_PATH.fullmatch(wanted) else None
    if request.method != "POST":
        if "sent" in request.args:
            return render_template("sign_in_sent.html", signup=service().settings.signup)
        return render_template("sign_in.html", next=leads_to)
    try:
        with service().work() as work:
            typed, client = request.form.get("email", ""), request.remote_addr or ""
            profile.ask_to_sign_in(work, typed, client, leads_to, _is_invited(work, leads_to))
    except Refusal as refusal:
        page = render_template("sign_in.html", next=leads_to, refusal=refusal.detail)
        return page, status_of(refusal)
    return go("signing_in.ask", sent=1)


def _is_invited(work: Work, leads_to: str | None) -> bool:
    if stand_in := substitutes.from_link(work, (leads_to or "").removeprefix("/seat/")):
        return bool(substitutes.offer_behind(Match(work, stand_in.seat.game), stand_in))
    game = joining.from_join_link(work, (leads_to or "").removeprefix("/join/"))
    return bool(game and joining.open_seats(Match(work, game)))


@pages.route("/sign-in/<secret>", methods=["GET", "POST"])
def enter(secret: str) -> ResponseReturnValue:
    posted = request.method == "POST"
    with transaction(posted) as work:
        if (link := profile.sign_in_link(work, secret)) is None:
            return render_template("sign_in.html", refusal=_EXPIRED), 410
        if not posted:
            return render_template("sign_in_link.html", email=link.label)
        leads_to, fresh = link.leads_to, profile.sign_in(work, link)
        profile.sign_out(work, session.get("secret", ""))
    session.clear()
    session.permanent, session["secret"] = True, fresh
    return redirect(leads_to or "/", 303)


@pages.post("/sign-out")
def leave() -> ResponseReturnValue:
    with service().work() as work:
        profile.sign_out(work, session.get("secret", ""), "everywhere" in request.form)
    session.clear()
    tell(Message("You are signed out."))
    return go("home.front")
