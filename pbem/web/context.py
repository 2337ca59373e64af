"""Helpers for request handlers: the service, the signed-in person, the game, redirects."""

from contextlib import AbstractContextManager
from textwrap import shorten
from typing import NamedTuple

from flask import abort, current_app, flash, g, redirect, request, url_for
from werkzeug.wrappers import Response

from engine.messages import Text
from pbem import i18n
from pbem.errors import Refusal
from pbem.games.match import Match
from pbem.i18n.values import PACK
from pbem.lobby import joining
from pbem.rate_limits import TooOften
from pbem.service import Service, Work
from pbem.store.models import Person


class Reader(NamedTuple):
    """The signed-in person."""

    id: int
    name: str
    zone: str
    has_desk: bool


def service() -> Service:
    found: Service = current_app.extensions["pbem"]
    return found


def transaction(writes: bool) -> AbstractContextManager[Work]:
    return service().work() if writes else service().reading()


def reader() -> Reader | None:
    found: Reader | None = g.get("reader")
    return found


def zone() -> str:
    return found.zone if (found := reader()) else "UTC"


def anyone(work: Work) -> Person | None:
    return work.db.get(Person, found.id) if (found := reader()) else None


def me(work: Work) -> Person:
    """The signed-in person. Anyone else is redirected to sign in, and then back here."""
    back = request.path if request.method == "GET" else None
    return anyone(work) or abort(go("signing_in.ask", next=back))


def find_game(work: Work, game_id: int, lock: bool = False) -> Match:
    try:
        match = Match.lock(work, game_id) if lock else Match.read(work, game_id)
    except Refusal as refusal:
        abort(404, refusal.detail)
    PACK.set(match.pack)
    return match


def watch(work: Work, game_id: int) -> Match:
    """A game to show. Someone who is not signed in may see only listed games."""
    match = find_game(work, game_id)
    if not reader() and not joining.is_listed(match):
        me(work)
    return match


def go(endpoint: str, **values: str | int | None) -> Response:
    return redirect(url_for(endpoint, **values), 303)  # type: ignore[arg-type]


def tell(done: Text) -> None:
    """Flash text on the next page, shortened: a browser drops a cookie that is too long."""
    flash(shorten(i18n.render(done), 500, placeholder=" …"))


def status_of(refusal: Exception) -> int:
    return 429 if isinstance(refusal, TooOften) else 422
