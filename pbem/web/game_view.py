"""Build the game page's map and order form, from the View of one seat or of a spectator."""

from typing import Any
from urllib.parse import urlencode

from markupsafe import Markup

from engine import OrderError
from engine.decisions import order_sets
from engine.decisions.base import Sheet
from engine.messages import Message
from engine.report import briefing
from engine.view import View
from pbem import maps
from pbem.games import motions
from pbem.games.map_arrows import last_moves
from pbem.games.match import Match
from pbem.play import bots, briefings, orders, overview, press
from pbem.store.models import Person, Request
from pbem.timing import deadlines
from pbem.web import forms, game_summary
from pbem.web.forms.draft import Draft, Marks
from pbem.web.ordering import Outcome


def page_version(match: Match, person: Person | None) -> str:
    """A string that changes when the page is out of date. It holds only what that page shows."""
    game, tenure, motion = match.game, match.tenure_of(person), motions.standing(match)
    seated = [seat.tenure.id if seat.tenure else 0 for seat in game.seats]
    awaited = [seat.id for seat in overview.awaited(match, tenure.seat if tenure else None)]
    messages = sum(map(len, press.threads(match, tenure).values()))
    talk = f"{bool(game.paused_at)} {motion.id if motion else 0} {messages}"
    return f"{game.status} {game.open_wait_id}|{seated} {awaited} {talk}"


def position(view: View) -> dict[str, Any]:
    return {
        "setting": view.setting,
        "conditions": briefing.conditions(view),
        "standings": briefing.standings(view),
    }


def table(match: Match, person: Person | None, outcome: Outcome, here: str) -> dict[str, Any]:
    """The template context for the map and order form, which link back to the path `here`."""
    tenure = match.tenure_of(person)
    view = match.view(tenure.seat if tenure else None)
    request = match.request(tenure.seat) if tenure else None
    context = position(view) | {
        "game": game_summary.card(match, person),
        "me": view.me,
        "secrets": briefing.secrets(view) if tenure else None,
        "outcome": outcome,
        "here": here,
    }
    marks, links = Marks(), None
    if request and person:
        sealed = orders.sealed_sheet(match, request)
        draft = forms.fill(view, sealed, outcome.given)
        context |= _decision(match, request, sealed, draft, person.time_zone)
        if outcome.wants_hint and match.terms.hints:
            context["advice"] = bots.hint(match, request.seat)
        marks, links = draft.marks, _tap_links(draft, request.wait_id, here)
        context["meanings"] = [
            (label, _link(draft, request.wait_id, here, changes))
            for label, changes in marks.meanings
        ]
    arrows = marks.arrows or last_moves(match)
    drawn = maps.draw_svg(view, arrows, links=links, marked=marks.marked, selected=marks.selected)
    return context | {"map": Markup(drawn), "taps": bool(links), "hint": marks.hint}


def _decision(
    match: Match, request: Request, sealed: Sheet, draft: Draft, zone: str
) -> dict[str, Any]:
    view = draft.view
    try:
        notes = order_sets.amend(view, {}, order_sets.read(view, draft.text)).notes
    except OrderError as error:
        notes = [error.detail]
    if draft.adjusted:
        notes.append(
            Message("A choice of yours no longer fitted, and was reset. Check the lines above.")
        )
    return {
        "asked": briefings.asked(match, request, zone),
        "due": game_summary.due(deadlines.stated_deadline(match, request), zone, match.work.now),
        "wait": request.wait_id,
        "hold": request.hold,
        "settles": bool(match.terms.settle),
        "hints": match.terms.hints,
        "draft": draft,
        "notes": draft.missing + notes,
        "sealed": "\n".join(map(str, order_sets.flat(sealed))),
    }


def _tap_links(draft: Draft, wait_id: int, here: str) -> dict[str, str]:
    taps = draft.marks.taps
    return {place: _link(draft, wait_id, here, changes) for place, changes in taps.items()}


def _link(draft: Draft, wait_id: int, here: str, changes: dict[str, str]) -> str:
    """The address of the draft with these answers changed."""
    answers = {"wait": str(wait_id), **draft.answers, **changes}
    return f"{here}?{urlencode({name: value for name, value in answers.items() if value})}#map"
