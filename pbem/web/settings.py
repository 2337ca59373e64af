"""Routes for a person's settings, addresses, vacation, API tokens and data."""

import json
from collections.abc import Callable

from flask import Blueprint, Response, render_template, request, session
from flask.typing import ResponseReturnValue

from engine.messages import Message, Text, sentences
from pbem import i18n, people
from pbem.accounts import calendar_feed, credentials, privacy, profile, time_away
from pbem.chinese import answers as chinese
from pbem.clock import read_span, time_text, time_zones
from pbem.errors import Refusal
from pbem.i18n.values import zone_text
from pbem.lobby import substitutes
from pbem.service import Work
from pbem.store.models import Grant, Person
from pbem.web import handover
from pbem.web.context import go, me, service, status_of, tell

pages = Blueprint("settings", __name__, url_prefix="/settings")


@pages.get("")
def show(**extra: object) -> str:
    with service().reading() as work:
        person = me(work)
        tokens = [
            (token.id, token.label, time_text(token.created_at, person.time_zone, work.now))
            for token in credentials.held(work, Grant.API, person)
        ]
        zones = {zone: zone_text(zone, i18n.current().code) for zone in time_zones()}
        extra["languages"] = {code: i18n.name_of(code) for code in i18n.codes()}
        extra["own_language"] = i18n.current().code
        extra["calendar"] = calendar_feed.link(work, person)
        extra["secret"] = handover.read(work, session.pop("new_token", None))
        extra["away"] = time_away.planned(work, person)
        extra["waiting"] = substitutes.is_listed(work, person)
        return render_template("settings.html", person=person, tokens=tokens, zones=zones, **extra)


def _change(change: Callable[[Work, Person], Text]) -> ResponseReturnValue:
    try:
        with service().work() as work:
            done = change(work, me(work))
    except Refusal as refusal:
        return show(refusal=refusal.detail), status_of(refusal)
    tell(done)
    return go("settings.show")


@pages.post("/profile")
def save_profile() -> ResponseReturnValue:
    def save(work: Work, person: Person) -> Text:
        name, zone = request.form.get("name", ""), request.form.get("zone", "")
        profile.set_profile(person, name, zone, "text_only" in request.form)
        person.one_thread = "one_thread" in request.form
        if "language" in request.form:
            person.language = people.read_language(request.form["language"])
            i18n.use(person.language)
        return Message("Your settings are saved.")

    return _change(save)


@pages.post("/addresses")
def addresses() -> ResponseReturnValue:
    def change(work: Work, person: Person) -> Text:
        if email := request.form.get("remove"):
            people.remove_address(person, email)
            return Message("That address is removed.")
        if email := request.form.get("use"):
            profile.write_to(work, person, email)
            return Message("Your mail now goes to {email}.", email=email)
        return profile.ask_to_add_address(work, person, request.form.get("email", ""))

    return _change(change)


@pages.post("/vacation")
def vacation() -> ResponseReturnValue:
    def change(work: Work, person: Person) -> Text:
        end = work.now + read_span(request.form.get("span", ""))
        return sentences(*time_away.take(work, person, work.now, end))

    return _change(change)


@pages.post("/waiting-list")
def waiting_list() -> ResponseReturnValue:
    def change(work: Work, person: Person) -> Text:
        if "leave" in request.form:
            substitutes.strike(work, person)
            return Message("You are off the waiting list.")
        substitutes.enlist(work, person)
        return Message("You are on the waiting list.")

    return _change(change)


@pages.post("/tokens")
def make_token() -> ResponseReturnValue:
    """The next page shows the secret, once. The cookie holds only a ticket for it."""
    try:
        with service().work() as work:
            secret = profile.make_api_token(work, me(work), request.form.get("label", ""))
            session["new_token"] = handover.leave(work, secret)
    except Refusal as refusal:
        return show(refusal=refusal.detail), status_of(refusal)
    return go("settings.show")


@pages.post("/tokens/revoke")
def revoke_token() -> ResponseReturnValue:
    def revoke(work: Work, person: Person) -> Text:
        profile.revoke_api_token(work, person, request.form.get("token", 0, type=int))
        return Message("That token no longer works.")

    return _change(revoke)


@pages.get("/my-data.json")
def my_data() -> Response:
    with service().reading() as work:
        text = json.dumps(privacy.data_of(work, me(work)), indent=1)
    saved = {"Content-Disposition": "attachment; filename=my-data.json"}
    return Response(text, mimetype="application/json", headers=saved)


@pages.post("/delete")
def delete() -> ResponseReturnValue:
    with service().work() as work:
        person, sure = (
            me(work),
            chinese.in_english(request.form.get("sure", "")).strip().lower() == "delete",
        )
        if sure:
            privacy.erase(work, person)
    if not sure:
        refusal = Message('Nothing was deleted. To go ahead, type the word "delete".')
        return show(refusal=refusal), 422
    session.clear()
    tell(Message("Your data is deleted."))
    return go("home.front")
