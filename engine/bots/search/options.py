"""The shipments and moves that the search bot chooses among."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from engine.bots.search.valuation import Ground, Standing, Valuation
from engine.decisions.shipping import closed_territories, most_deployed, most_shipped
from engine.effects import Effect
from engine.orders.types import Move, Order, Play, Ship, Slot
from engine.view import View

_SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 13)
# What so many forces are worth in a place.
Worth = Callable[[str, int], float]


class Step(NamedTuple):
    """A move, or with no `origin`, a shipment. `cards` are played for it."""

    origin: str | None
    to: str
    forces: int
    cards: tuple[str, ...] = ()
    cost: int = 0


class Option(NamedTuple):
    shipment: Step | None
    moves: tuple[Step, ...] = ()

    def territory(self, view: View) -> str | None:
        return view.board.territory_of[self.shipment.to] if self.shipment else None

    def blocked(self) -> "Option":
        return Option(None, self.moves)

    def forces(self, view: View) -> dict[str, int]:
        """Where they stand after it. A move for which there are too few is not made."""
        held = dict(view.mine.forces)
        for step in filter(None, (self.shipment, *self.moves)):
            if step.origin:
                if held.get(step.origin, 0) < step.forces:
                    continue
                held[step.origin] -= step.forces
            held[step.to] = held.get(step.to, 0) + step.forces
        return held

    def expense(self, value: Valuation) -> Standing:
        steps, weights = list(filter(None, (self.shipment, *self.moves))), value.weights
        other = -weights.card * sum(len(step.cards) for step in steps)
        other -= weights.reserve * (self.shipment.forces if self.shipment else 0)
        return value.gain(value.view.me, -sum(step.cost for step in steps), 0, other)

    def result(self, value: Valuation) -> tuple[dict[Ground, int], Standing]:
        return value.by_ground(self.forces(value.view)), self.expense(value)

    def orders(self, view: View) -> list[Order]:
        orders: list[Order] = []
        for step in filter(None, (self.shipment, *self.moves)):
            orders += map(Play, step.cards)
            if step.origin:
                orders.append(Move(step.forces, view.spot(step.origin), view.spot(step.to)))
            else:
                deploys = step.to == view.board.sink
                orders.append(Ship(step.forces, None if deploys else view.spot(step.to)))
        return orders


def _sizes(most: int) -> list[int]:
    return [size for size in _SIZES if size < most] + [most] * (most > 0)


def best_options(
    value: Valuation, worth: Worth, price: Callable[[Standing], float], count: int
) -> list[Option]:
    """The best by `worth`, with at most three that differ only in their numbers."""
    view = value.view
    board, storm = view.board, view.public.storm
    strongholds = [board.places[name][0] for name in board.strongholds]
    # For each place worth going to, the sectors that would do, the safest first.
    goals = [
        sorted(value.ground(place), key=lambda each: -board.storm_steps(each, storm))
        for place in (*strongholds, *sorted(view.public.spice), board.sink)
        if board.sector_of[place] != storm
    ]
    card = price(value.gain(view.me, other=-value.weights.card))

    @cache
    def best_step(route: Step, stack: int, there: int) -> tuple[float, Step]:
        origin, to = route.origin or "", route.to
        gain, forces = max(
            (worth(origin, stack - n) + worth(to, there + n), n)
            for n in {*_sizes(stack), *range(max(1, stack - 3), stack)}
        )
        gain += card * len(route.cards) - worth(origin, stack) - worth(to, there)
        return gain, route._replace(forces=forces)

    @cache
    def routes(origin: str, long: str | None) -> list[Step]:
        return list(_routes(view, origin, goals, long))

    def moves(option: Option, long: str | None) -> list[tuple[float, Step]]:
        held = option.forces(view)
        return [
            best_step(route, stack, held.get(route.to, 0))
            for origin, stack in held.items()
            if stack and Slot.MOVE in view.slots
            for route in routes(origin, long)
        ]

    long = next(iter(view.cards_with(Effect.LONG_MOVE)), None)
    scored: list[tuple[float, Option]] = []
    for shipment in [None, *_shipments(view, [places[0] for places in goals])]:
        option, gain = Option(shipment), 0.0
        if shipment:
            there = view.mine.forces.get(shipment.to, 0)
            gain = worth(shipment.to, there + shipment.forces) - worth(shipment.to, there)
            gain += price(option.expense(value))
        scored.append((gain, option))
        scored += [(gain + more, Option(shipment, (move,))) for more, move in moves(option, long)]
    scored = _varied(scored, count)
    for extra in view.cards_with(Effect.EXTRA_MOVE)[:1]:
        for gain, option in [each for each in scored if each[1].moves]:
            for more, move in moves(option, None if option.moves[0].cards else long):
                again = move._replace(cards=(extra, *move.cards))
                scored.append((gain + more + card, Option(option.shipment, (*option.moves, again))))
    return [option for _, option in _varied(scored, count)]


def _shipments(view: View, goals: list[str]) -> Iterator[Step]:
    if Slot.SHIP not in view.slots:
        return
    board, closed = view.board, closed_territories(view)
    open_goals = [to for to in goals if to != board.sink and board.territory_of[to] not in closed]
    for cards in dict.fromkeys([(), tuple(view.cards_with(Effect.FREE_SHIPPING)[:1])]):
        free = sum(view.pack.market_cards[name].amount for name in cards)
        if deployed := most_deployed(view, free):
            yield Step(None, board.sink, deployed, cards)
        most = most_shipped(view, free)
        for forces in _sizes(most):
            if forces >= min(free, most):
                cost = max(0, forces - free) * view.pack.prices.shipping
                yield from (Step(None, to, forces, cards, cost) for to in open_goals)


def _routes(view: View, origin: str, goals: list[list[str]], long: str | None) -> Iterator[Step]:
    distances = view.board.distances(origin, view.public.storm)
    ranges: list[tuple[int, tuple[str, ...]]] = [(view.pack.rules.move_range, ())]
    if long:
        ranges.append((view.pack.market_cards[long].amount, (long,)))
    for places in goals:
        ways = (
            Step(origin, to, 0, cards)
            for steps, cards in ranges
            for to in places
            if 0 < distances.get(to, 0) <= steps
        )
        yield from filter(None, [next(ways, None)])


def _varied(scored: list[tuple[float, Option]], count: int) -> list[tuple[float, Option]]:
    kept: list[tuple[float, Option]] = []
    alike: dict[object, int] = {}
    for gain, option in sorted(scored, key=lambda each: -each[0]):
        kind = tuple(step and step[:2] for step in (option.shipment, *option.moves))
        alike[kind] = alike.get(kind, 0) + 1
        if alike[kind] <= 3:
            kept.append((gain, option))
            if len(kept) == count:
                break
    return kept
