"""Form fields for shipping or deploying, with a fallback."""

from dataclasses import replace

from engine.decisions.shipping import (
    ShipForces,
    landing,
    most_deployed,
    most_shipped,
    places_of,
    safest,
)
from engine.messages import Message, Text
from engine.orders.types import Order, Play, Ship, Slot
from pbem.maps import Arrow
from pbem.web.forms.draft import Draft, numbers
from pbem.web.forms.places import choose_place

_DEPLOY = "deploy"


def ship(draft: Draft) -> list[Order]:
    view = draft.view
    cards = dict(held := ShipForces().choices(view)["cards"])
    plays = draft.play("ship", [name for name, _ in held], draft.stood(Slot.SHIP, Play))
    free = sum(cards[play.card] for play in plays)
    stood = next(iter(draft.stood(Slot.SHIP, Ship)), None)
    if most_shipped(view, free):
        draft.marks.taps = {place: {"ship_to": place} for place in ShipForces.open_places(view)}
        draft.marks.hint = Message("Tap a place to ship there.")
    order = _shipment(draft, "ship", stood, free)
    if order is None:
        return []
    place, count, cost = landing(view, order, free)
    draft.tally(Message("Cost: {cost} of your {count} spice.", cost=cost, count=view.mine.spice))
    draft.marks.arrows.append(Arrow(view.me, None, place, count))
    if view.setting.pace.simultaneous and place != view.board.sink:
        draft.fold(Message("If rivals close that territory first"))
        fallback = _shipment(draft, "ship_else", stood.otherwise if stood else None, free)
        order = replace(order, otherwise=fallback)
    return [*plays, order]


def _shipment(draft: Draft, name: str, stood: Ship | None, free: int) -> Ship | None:
    view = draft.view
    shipped, deployed = most_shipped(view, free), most_deployed(view, free)
    if not shipped and not deployed:
        return None
    to: str | None = _DEPLOY
    if shipped:
        first: dict[str | None, Text] = {None: Message("Nowhere")}
        if deployed:
            first[_DEPLOY] = Message("Deploy to the {place}, free", place=view.board.sink)
        places = ShipForces.open_places(view)
        to = choose_place(
            draft, f"{name}_to", Message("Ship to"), places, _goal(draft, stood), first
        )
    most = deployed if to == _DEPLOY else shipped if to else max(shipped, deployed)
    label = (
        Message("Forces to ship")
        if shipped
        else Message("Forces to deploy to the {place}", place=view.board.sink)
    )
    counts: dict[int | None, Text] = {None: Message("None")}
    counts.update(numbers(1, most).items())
    count = draft.choose(f"{name}_count", label, counts, stood and min(stood.count, most))
    if to and count:
        return Ship(count, None if to == _DEPLOY else view.spot(to))
    if count:
        draft.missing.append(Message("Choose where to ship to."))
    elif to and shipped:
        draft.missing.append(Message("Choose how many forces to ship."))
        draft.marks.hint = Message("Now choose below how many forces to ship.")
        draft.marks.selected = [view.board.sink if to == _DEPLOY else to]
    return None


def _goal(draft: Draft, stood: Ship | None) -> str | None:
    if stood is None:
        return None
    return safest(draft.view, places_of(draft.view, stood, stood.to)) if stood.to else _DEPLOY
