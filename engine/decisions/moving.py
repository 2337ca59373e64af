"""Moving forces over the board."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.decisions.base import Choices, Decision, Sheet, check_held
from engine.decisions.shipping import ShipForces, landings, places_of
from engine.effects import Effect
from engine.messages import Message, Text, forces, sentences
from engine.orders.errors import Illegal
from engine.orders.types import Move, Order, Play, Slot, Spot
from engine.traits import Terrain
from engine.view import View


class March(NamedTuple):
    """`taken` holds the forces that leave each sector of one territory."""

    taken: dict[str, int]
    to: str

    def apply(self, held: dict[str, int]) -> None:
        arriving = 0
        for place, count in self.taken.items():
            arriving += count
            held[place] -= count
            if not held[place]:
                del held[place]
        held[self.to] = held.get(self.to, 0) + arriving


class Leg(NamedTuple):
    """A move, its range, and the cards that give it that range."""

    move: Move
    steps: int
    cards: list[Play]


def take_exposed(view: View, held: Mapping[str, int], count: int) -> dict[str, int]:
    """Pick forces from several sectors: first those that the storm will come to first."""
    taken, places = {}, list(held)
    if len(places) > 1:
        places.sort(key=lambda place: view.board.storm_steps(place, view.public.storm))
    for place in places:
        if count:
            taken[place] = min(count, held[place])
            count -= taken[place]
    return taken


def march(view: View, held: Mapping[str, int], move: Move, steps: int) -> March:
    """Who goes where in one move, or `Illegal` (rules 2.5, 6.6, 6.7)."""
    board, storm = view.board, view.public.storm
    named, goals = places_of(view, move, move.origin), places_of(view, move, move.to)
    if len(named) == len(goals) == 1:  # most moves, with nothing to choose
        origin, goal, count = named[0], goals[0], move.count or 0
        near = board.distances(origin, storm).get(goal, steps + 1) <= steps
        if near and goal != origin and 0 < count <= held.get(origin, 0):
            return March({origin: count}, goal)
    origins = [place for place in named if place in held]
    able = {
        goal: {p: held[p] for p in origins if goal in board.reach(p, storm, steps)}
        for goal in goals
    }
    arriving = {goal: sum(able[goal].values()) for goal in goals}
    most = max(arriving.values())
    count = most if move.count is None else move.count
    if not 0 < count <= most:
        raise _why_not(view, held, move, steps, origins, most)
    to = max((g for g in goals if arriving[g] >= count), key=lambda g: board.storm_steps(g, storm))
    return March(take_exposed(view, able[to], count), to)


def _why_not(
    view: View, held: Mapping[str, int], move: Move, steps: int, origins: list[str], most: int
) -> Illegal:
    board, storm = view.board, view.public.storm
    plain = replace(move, otherwise=None)
    there = sum(held[place] for place in origins)
    if not origins:
        others = [replace(plain, count=None, origin=view.spot(place)) for place in held]
        return Illegal(
            move, Message("You have no forces in {origin}", origin=str(move.origin)), "6.6", *others
        )
    if most:
        reason = Message(
            "You have {forces} in {origin}", forces=forces(there), origin=str(move.origin)
        )
        if move.count == 0:
            reason = Message('A move takes at least one force; to stay, write "pass move"')
        elif most < there:
            reason = Message(
                "You have {forces} in {origin}, and only {most} can get to {place}",
                forces=forces(there),
                origin=str(move.origin),
                most=most,
                place=str(move.to),
            )
        return Illegal(move, reason, "6.6", replace(plain, count=most))
    goals = board.places[move.to.territory] if move.to.sector is None else [str(move.to)]
    goals = [goal if goal in board.sector_of else move.to.territory for goal in goals]
    free = [place for place in origins if board.sector_of[place] != storm]
    if not free:
        return Illegal(
            move,
            Message("Your forces in {origin} are under the storm", origin=str(move.origin)),
            "2.5",
        )
    beyond = board.distances(goals[0], None)
    beside = board.neighbours[goals[0]]
    closest = sorted(board.reach(free[0], storm, steps), key=lambda p: (beyond[p], p not in beside))
    count = min(move.count or held[free[0]], held[free[0]])
    nearest = [replace(plain, count=count, to=view.spot(place)) for place in closest[:1]]
    direct = min(board.distances(p, None)[goal] for p in free for goal in goals)
    if set(goals) <= set(origins):
        return Illegal(
            move, Message("Those forces are in {place} already", place=str(move.to)), "6.6"
        )
    if all(board.sector_of[goal] == storm for goal in goals):
        return Illegal(
            move, Message("{place} is under the storm", place=str(move.to)), "2.5", *nearest
        )
    if direct <= steps:
        reason = Message(
            "The storm in sector {sector} blocks the way, and the way round it is too long",
            sector=storm,
        )
        return Illegal(move, reason, "2.5", *nearest)
    far = Message("{count} territory", "{count} territories", count=direct)
    reason = Message(
        "{place} is {distance} from {origin}, and forces move {steps}",
        place=str(move.to),
        distance=far,
        origin=str(move.origin),
        steps=steps,
    )
    return Illegal(move, reason, "6.6", *nearest)


def alternatives(move: Move) -> Iterator[Move]:
    each: Move | None = move
    while each:
        yield each
        each = each.otherwise


def first_march(view: View, held: Mapping[str, int], leg: Leg) -> March:
    """The move, or the first of its fallbacks that can be made."""
    if not leg.move.otherwise:
        return march(view, held, leg.move, leg.steps)
    refusals = []
    for move in alternatives(leg.move):
        try:
            return march(view, held, move, leg.steps)
        except Illegal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def split_moves(view: View, orders: Sequence[Order]) -> tuple[list[Leg], list[Play]]:
    """The slot's moves in written order, and the cards that allow more than one."""
    legs: list[Leg] = []
    extra: list[Play] = []
    waiting: list[Play] = []
    cards = view.pack.market_cards
    for order in orders:
        if type(order) is Move:
            steps = view.pack.rules.move_range
            for play in waiting:
                if cards[play.card].effect is Effect.LONG_MOVE:
                    steps = max(steps, cards[play.card].amount)
            legs.append(Leg(order, steps, waiting))
            waiting = []
        elif type(order) is Play:
            (extra if cards[order.card].effect is Effect.EXTRA_MOVE else waiting).append(order)
    if idle := waiting or ([] if legs else extra):
        reason = Message(
            "{card} needs a move on a line below it: send both in one reply", card=idle[0].card
        )
        raise Illegal(idle[0], reason, "4.4")
    return legs, extra


class MoveForces(Decision):
    slot, rule = Slot.MOVE, "6.1"
    title, nothing = Message("Move"), Message("stay where you are")

    def question(self, view: View) -> Text:
        steps = view.pack.rules.move_range
        return Message("You may make one move of up to {steps} territories.", steps=steps)

    def explanation(self, view: View) -> Text:
        return sentences(
            Message("It starts from one territory, and may take forces that have just arrived."),
            Message(
                "A force that ends the round on spice collects {amount}.",
                amount=view.pack.rules.spice_per_force,
            ),
            Message("A number after a territory's name is its sector, which the storm may hit."),
        )

    def choices(self, view: View) -> Choices:
        board, storm, steps = view.board, view.public.storm, view.pack.rules.move_range
        stacks, long_cards, extra_cards = {}, [], []
        for place, count in view.mine.forces.items():
            if reach := board.reach(place, storm, steps):
                stacks[place] = {"forces": count, "to": reach}
        for name in view.secrets.market_cards:
            card = view.pack.market_cards[name]
            if card.effect is Effect.LONG_MOVE:
                long_cards.append([name, card.amount])
            elif card.effect is Effect.EXTRA_MOVE:
                extra_cards.append(name)
        return {"from": stacks, "long_cards": long_cards, "extra_cards": extra_cards}

    def example(self, view: View) -> list[Order]:
        board = view.board
        stacks = self.choices(view)["from"]
        if not stacks:
            return []
        origin = max(stacks, key=lambda p: (p not in board.strongholds, stacks[p]["forces"]))
        to = max(
            stacks[origin]["to"],
            key=lambda place: (
                not view.occupants(board.territory_of[place]),
                place in board.strongholds,
                view.public.spice.get(place, 0),
                board.terrain(place) is not Terrain.SAND,
            ),
        )
        return [Move(max(1, stacks[origin]["forces"] // 2), view.spot(origin), view.spot(to))]

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        check_held(view, orders)
        legs, extra = split_moves(view, orders)
        if len(legs) > 1 + len(extra):
            reason = Message("You move once a turn, unless a card gives you another move")
            raise Illegal(legs[1 + len(extra)].move, reason, self.rule)
        starts = []
        for place, count, _ in landings(view, sheet.get(ShipForces.slot, ())):
            held = view.mine.forces.copy()
            if count:
                held[place] = held.get(place, 0) + count
            starts.append(held)
        starts.append(view.mine.forces.copy())
        notes = []
        for leg in legs:
            made = first_march(view, starts[0], leg)
            if leg.move.otherwise and view.setting.pace.simultaneous:
                _check_fallbacks(view, starts, leg)
            made.apply(starts[0])
            notes += sector_note(view, made.to, leg.move.to)
        if len(legs) <= len(extra):
            notes.append(
                Message("{card} is spent although you do not use its move.", card=extra[-1].card)
            )
        return notes


def _check_fallbacks(view: View, starts: list[dict[str, int]], leg: Leg) -> None:
    """Raise `Illegal` for a fallback that no outcome of the shipment makes possible."""
    for move in list(alternatives(leg.move))[1:]:
        refusals = []
        for held in starts:
            try:
                march(view, held, move, leg.steps)
            except Illegal as refusal:
                refusals.append(refusal)
        if len(refusals) == len(starts):
            raise refusals[0]


def sector_note(view: View, place: str, named: Spot) -> list[Text]:
    """Tell a player who named no sector which one the forces will stop in."""
    if named.sector is not None or place == named.territory:
        return []
    sites = view.public.spice.keys() & view.board.ground(place, view.public.storm)
    if sites - {place}:
        collecting = Message(
            "The forces stop in {place}. They collect from the whole territory, so the spice in "
            "{site} too.",
            place=place,
            site=min(sites - {place}),
        )
        return [collecting]
    return [Message("The forces stop in {place}.", place=place)]
