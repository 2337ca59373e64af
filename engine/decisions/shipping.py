"""Shipping from reserves, or deploying to the Polar Sink."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.decisions.base import Choices, Decision, Sheet, check_held
from engine.effects import Effect
from engine.messages import Message, Text, forces, listed, sentences
from engine.orders.errors import Illegal
from engine.orders.types import Order, Play, Ship, Slot, Spot
from engine.traits import Trait
from engine.view import View


class Closed(Illegal):
    """Two other factions hold the territory: the one thing that a rival's turn can change."""


class Landing(NamedTuple):
    place: str
    forces: int
    cost: int


def places_of(view: View, order: Order, spot: Spot) -> tuple[str, ...]:
    if places := view.board.parts[spot.territory].get(spot.sector):
        return places
    reason = Message(
        "{place} lies in no sector, not in {sector}", place=spot.territory, sector=spot.sector
    )
    if sectors := view.board.territories[spot.territory].sectors:
        reason = Message(
            "{place} lies in sector {sectors}, not in {sector}",
            place=spot.territory,
            sectors=listed(sectors),
            sector=spot.sector,
        )
    raise Illegal(order, reason, "6.7")


def safest(view: View, places: Sequence[str]) -> str:
    """The place that the storm will come to last (rule 6.7)."""
    if len(places) == 1:
        return places[0]
    return max(places, key=lambda place: view.board.storm_steps(place, view.public.storm))


def closed_territories(view: View) -> set[str]:
    """Those that two other factions hold (rule 6.3)."""
    territory_of = view.board.territory_of
    first_there: dict[str, str] = {}
    closed = set()
    for faction, holdings in view.public.holdings.items():
        if faction != view.me:
            for place in holdings.forces:
                if first_there.setdefault(territory_of[place], faction) != faction:
                    closed.add(territory_of[place])
    closed.discard(view.board.sink)
    return closed


def _is_closed(view: View, territory: str) -> bool:
    places, rivals = view.board.places[territory], 0
    for holdings in view.public.holdings.values():
        if not holdings.forces.keys().isdisjoint(places) and holdings is not view.mine:
            rivals += 1
    return rivals > 1 and territory != view.board.sink


def may_close(view: View, territory: str) -> bool:
    """Whether the sealed orders of those who act earlier could close a territory."""
    order = view.public.turn_order
    earlier = order[: order.index(view.me)] if view.setting.pace.simultaneous else []
    rivals = {*earlier, *view.occupants(territory)} - {view.me}
    return len(rivals) > 1 and territory != view.board.sink


def most_shipped(view: View, free: int = 0) -> int:
    if not view.has(Trait.SHIPS):
        return 0
    return min(view.mine.reserves, view.mine.spice // view.pack.prices.shipping + free)


def most_deployed(view: View, free: int = 0) -> int:
    if not view.has(Trait.DEPLOYS):
        return 0
    return min(view.mine.reserves, view.pack.rules.deploy_limit + free)


def landing(view: View, ship: Ship, free: int) -> Landing:
    """Where one shipment lands and what it costs, or `Illegal` (rules 6.2 to 6.4)."""
    mine, board, count = view.mine, view.board, ship.count
    if ship.to is None:
        most = most_deployed(view, free)
        if count and not view.has(Trait.DEPLOYS):
            shipped = Ship(min(count, most_shipped(view, free)), Spot(board.sink))
            raise Illegal(
                ship, Message("Your faction ships its forces, and cannot deploy"), "6.4", shipped
            )
        if not 0 <= count <= most:
            raise Illegal(
                ship,
                Message("You can deploy {forces} at most", forces=forces(most)),
                "6.4",
                Ship(most, None),
            )
        return Landing(board.sink, count, 0)
    if not view.has(Trait.SHIPS):
        reason = Message(
            "Your faction does not ship: it deploys, free, to the {place}", place=board.sink
        )
        raise Illegal(ship, reason, "6.4", Ship(min(count, most_deployed(view, free)), None))
    cost = (count - free) * view.pack.prices.shipping if count > free else 0
    if not 0 <= count <= mine.reserves or cost > mine.spice:
        reason = Message(
            "That costs {cost} spice, and you have {spice}", cost=cost, spice=mine.spice
        )
        if count > mine.reserves:
            reason = Message("You have {forces} in reserve", forces=forces(mine.reserves))
        raise Illegal(ship, reason, "6.2", Ship(most_shipped(view, free), ship.to))
    places = places_of(view, ship, ship.to)
    place = safest(view, places)
    # The storm is no steps from where it stands, so that is safest only if there is no other.
    if board.sector_of[place] == view.public.storm:
        reason = Message("{place} is under the storm, and nobody ships into it", place=str(ship.to))
        raise Illegal(ship, reason, "6.3", *_to_nearest_open(view, ship, places))
    if _is_closed(view, ship.to.territory):
        rivals = (faction for faction in view.occupants(ship.to.territory) if faction != view.me)
        holders = map(view.setting.name, rivals)
        reason = Message(
            "{place} is closed to shipping: the {factions} are there",
            place=ship.to.territory,
            factions=listed(holders),
        )
        raise Closed(ship, reason, "6.3", *_to_nearest_open(view, ship, places))
    return Landing(place, count, cost)


def _to_nearest_open(view: View, ship: Ship, places: Sequence[str]) -> list[Ship]:
    distances = view.board.distances(places[0], None)
    nearest = min(ShipForces.open_places(view), key=distances.__getitem__)
    return [Ship(ship.count, view.spot(nearest))]


def alternatives(ship: Ship) -> Iterator[Ship]:
    each: Ship | None = ship
    while each:
        yield each
        each = each.otherwise


def split_shipment(view: View, orders: Sequence[Order]) -> tuple[Ship | None, list[Play], int]:
    """The slot's shipment, its cards, and the forces that those cards carry free."""
    ship, plays, free = None, [], 0
    for order in orders:
        if type(order) is Ship:
            ship = ship or order
        elif type(order) is Play:
            plays.append(order)
            card = view.pack.market_cards[order.card]
            free += card.amount if card.effect is Effect.FREE_SHIPPING else 0
    return ship, plays, free


def landings(view: View, orders: Sequence[Order]) -> list[Landing]:
    """Each way that a shipment and its fallbacks could land as things stand, likeliest first."""
    ship, _, free = split_shipment(view, orders)
    if not (ship and ship.otherwise):
        return [landing(view, ship, free)] if ship else []
    found: list[Landing] = []
    refusals: list[Illegal] = []
    for each in alternatives(ship):
        try:
            found.append(landing(view, each, free))
        except Illegal as refusal:
            # A fallback that could never be used is a mistake, so report it.
            if found and view.setting.pace.simultaneous and not isinstance(refusal, Closed):
                raise
            refusals.append(refusal)
    if refusals and not found:
        raise refusals[0]
    return found


class ShipForces(Decision):
    slot, rule = Slot.SHIP, "6.1"
    title, nothing = Message("Ship"), Message("bring in no forces")

    @staticmethod
    def open_places(view: View) -> Sequence[str]:
        closed, territory_of = closed_territories(view), view.board.territory_of
        clear = view.board.clear_of(view.public.storm)
        return [place for place in clear if territory_of[place] not in closed] if closed else clear

    def question(self, view: View) -> Text:
        has = Message(
            "You have {spice} spice and {forces} in reserve.",
            spice=view.mine.spice,
            forces=forces(view.mine.reserves),
        )
        return sentences(has, self.offer(view))

    @staticmethod
    def offer(view: View) -> Text:
        price, sink = view.pack.prices.shipping, view.board.sink
        shipped, deployed = forces(most_shipped(view)), forces(most_deployed(view))
        if not view.has(Trait.DEPLOYS):
            return Message(
                "You may ship up to {shipped} to one territory, at {price} spice each.",
                shipped=shipped,
                price=price,
            )
        if not view.has(Trait.SHIPS):
            return Message(
                "You may deploy up to {deployed} to the {place}, free.",
                deployed=deployed,
                place=sink,
            )
        return Message(
            "You may ship up to {shipped} to one territory, at {price} spice each, or "
            "deploy up to {deployed} to the {place}, free.",
            shipped=shipped,
            price=price,
            deployed=deployed,
            place=sink,
        )

    def explanation(self, view: View) -> Text:
        closed = Message("A territory that two rivals hold is closed to shipping.")
        return closed if view.has(Trait.SHIPS) else ""

    def paragraphs(self, view: View, explained: bool = True) -> list[Text]:
        """With a word on `else`, which a form does not need."""
        fallback = Message('If rivals close a territory before you ship, "else" names another.')
        may_need = explained and view.has(Trait.SHIPS) and view.setting.pace.simultaneous
        return [sentences(self.asking(view, explained), fallback if may_need else "")]

    def choices(self, view: View) -> Choices:
        cards = view.pack.market_cards
        return {
            "most": most_shipped(view),
            "most_deployed": most_deployed(view),
            "price": view.pack.prices.shipping,
            "places": self.open_places(view) if view.has(Trait.SHIPS) else (),
            "cards": [[name, cards[name].amount] for name in view.cards_with(Effect.FREE_SHIPPING)],
        }

    def example(self, view: View) -> list[Order]:
        if count := min(4, most_shipped(view)):
            places = self.open_places(view)
            strongholds = [place for place in places if place in view.board.strongholds]
            # Start from a different one for each seat, or newcomers who copy would all collide.
            turn = view.public.turn_order.index(view.me)
            goals = strongholds[turn:] + strongholds[:turn] or [view.board.sink]
            to = min(goals, key=lambda place: len(view.occupants(place).keys() - {view.me}))
            fallback = Ship(count, Spot(view.board.sink)) if may_close(view, to) else None
            return [Ship(count, view.spot(to), fallback)]
        return [Ship(most_deployed(view), None)] if most_deployed(view) else []

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        ship, plays, free = split_shipment(view, orders)
        check_held(view, plays)
        if ship is None or (plays and not ship.count):
            reason = Message(
                "{card} goes with a shipment: send both in one reply", card=plays[0].card
            )
            raise Illegal(plays[0], reason, "4.4")
        if len(orders) > 1:
            self.only([order for order in orders if isinstance(order, Ship)])
        if ship.otherwise is None:
            landing(view, ship, free)
            return []
        landings(view, orders)
        try:
            landing(view, ship, free)
        except Illegal as refusal:
            first = replace(ship, otherwise=None)
            return [
                Message(
                    '"{line}" cannot be done as things stand. {detail}',
                    line=str(first),
                    detail=refusal.detail,
                )
            ]
        return []
