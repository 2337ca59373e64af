"""Samples of what the rivals will do in this round's movement."""

from collections import Counter
from functools import reduce
from operator import neg
from random import Random
from typing import NamedTuple

from engine.bots.movement import march_orders
from engine.bots.search.forecast import Forecast, Sides
from engine.bots.search.valuation import Ground, Outcomes, Standing, added, both
from engine.decisions import order_sets
from engine.decisions.shipping import closed_territories
from engine.orders.types import Slot
from engine.phases import movement
from engine.table import Table
from engine.view import View


class World(NamedTuple):
    """One sample of the rivals' turns, and of the battles that they fight among themselves."""

    forecast: Forecast
    # Whom this seat would meet on each ground.
    rivals: dict[Ground, Sides]
    # When this seat's turn comes: the rivals in each territory, and where it may not ship.
    seen: Counter[str]
    closed: set[str]
    # How the round ends if this seat is nowhere, and what to add to take one ground out of that.
    standing: Standing
    without: dict[Ground, Standing]

    def outcomes(self, forces: dict[Ground, int], expense: Standing) -> Outcomes:
        """How the round may end if this seat's forces stand so after its turn."""
        forecast, me = self.forecast, self.forecast.view.me
        sure, unsure = [self.standing, expense], []
        for ground, count in forces.items():
            if ground in self.rivals:
                sides = forecast.joined(self.rivals[ground], me, count)
                sure.append(self.without[ground])
                unsure.append(forecast.outcomes(ground, sides))
            else:
                sure.append(forecast.value.stack(me, ground, count))
        return reduce(both, unsure, [(1.0, tuple(map(sum, zip(*sure, strict=True))))])


def play_rivals(forecast: Forecast, table: Table, dice: Random) -> World:
    """Those who are still to act do as the steady bot would, not knowing this seat's turn."""
    public, me, value = table.public, forecast.view.me, forecast.value
    for faction in public.yet_to_act:
        table.ask(faction, (Slot.SHIP, Slot.MOVE))
    views = [table.view(faction) for faction in public.turn_order if faction in public.requests]
    turns = [march_orders(view, dice) if view.me != me else [] for view in views]
    seen, closed = Counter[str](), set[str]()
    # Later shipments that this seat would shut out, by being the second faction there.
    thirds: list[tuple[str, str]] = []
    for view, orders in zip(views, turns, strict=True):
        if view.me == me:
            seen, closed = _rivals_by_territory(view), closed_territories(view)
        sheet, before = order_sets.sort(view, orders, {}), set(view.mine.forces)
        movement.ship(table, view, sheet.get(Slot.SHIP, ()))
        if value.at[view.me] > value.at[me]:
            for place in view.mine.forces.keys() - before - {view.board.sink}:
                if view.occupants(view.board.territory_of[place]).keys() - {view.me, me}:
                    thirds.append((place, view.me))
        movement.move(table, view, sheet.get(Slot.MOVE, ()))
    public.holdings[me].forces.clear()
    rivals = forecast.sides(public)
    ends = {g: _draw(forecast.outcomes(g, sides), dice) for g, sides in rivals.items()}
    for place, third in thirds:
        if (ground := value.ground(place)) in rivals:
            rivals[ground] = tuple(side for side in rivals[ground] if side[0] != third)
    standing = reduce(added, ends.values(), value.off_board(public, table.view(me).hands))
    without = {ground: tuple(map(neg, end)) for ground, end in ends.items()}
    return World(forecast, rivals, seen, closed, standing, without)


def _rivals_by_territory(view: View) -> Counter[str]:
    counts = Counter[str]()
    for rival in view.rivals:
        for place, count in view.public.holdings[rival].forces.items():
            counts[view.board.territory_of[place]] += count
    return counts


def _draw(outcomes: Outcomes, dice: Random) -> Standing:
    if len(outcomes) == 1:
        return outcomes[0][1]
    return dice.choices(outcomes, [chance for chance, _ in outcomes])[0][1]
