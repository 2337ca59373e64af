"""What a text could mean as a turn: a shipment, moves, and the cards that go with them."""

from collections.abc import Sequence
from dataclasses import replace

from engine.decisions.base import Sheet
from engine.effects import Effect
from engine.interpret.card_plays import turn_cards
from engine.interpret.clauses import Clause
from engine.interpret.marching.fallbacks import recounted
from engine.interpret.marching.grouping import groupings
from engine.interpret.marching.routes import Routes
from engine.interpret.marching.steps import Steps
from engine.interpret.meanings import MOST_MEANINGS, Meaning, Meanings, is_legal, passes
from engine.interpret.tags import Tag
from engine.messages import Message
from engine.orders.types import Move, Order, Play, Ship, Slot
from engine.traits import Trait
from engine.view import View

# A grouping that costs this much more than the cheapest is not tried.
_WITHIN = 1.5
Path = tuple[Ship | Move, ...]


def turn_meanings(view: View, clauses: list[Clause], standing: Sheet) -> Meanings:
    """The meanings of the cheapest grouping that gives any legal one, or else of the cheapest."""
    cards = Meanings()
    card_sets = turn_cards(view, clauses, cards)
    ways = groupings(clauses, view.board.sink if view.has(Trait.DEPLOYS) else None)
    tried: list[tuple[Steps, Meanings]] = []
    for way in (way for way in ways if way.cost <= ways[0].cost + _WITHIN):
        turn = Steps(view, standing).read(way.drafts)
        found = Meanings([], turn.doubt)
        for plays in card_sets:
            _Turn(turn, plays, found).add_paths()
        tried.append((turn, found))
        is_sound = any(is_legal(view, standing, each) for each in found.candidates)
        is_whole = len(turn.steps) >= len(tried[0][0].steps) - 1 and (turn.steps or not tried[1:])
        if is_sound and is_whole and (found.doubt is None or (not tried[1:] and not turn.doubt)):
            tried.insert(0, tried.pop())
            break
    turn, found = tried[0]
    for clause in turn.used:
        clause.used = True
    found.doubt = cards.doubt or found.doubt
    for stood in (order for order in standing.get(Slot.SHIP, ()) if isinstance(order, Ship)):
        _amend_shipment(stood, clauses, found)
    return found


def _amend_shipment(stood: Ship, clauses: list[Clause], found: Meanings) -> None:
    """A new number keeps the second choice. "2 more" somewhere else is no replacement."""
    named = {name for clause in clauses for piece in clause.all(Tag.PLACE) for name in piece.names}
    second = stood.otherwise

    def amended(order: Order) -> Order:
        if not isinstance(order, Ship):
            return order
        if order.to != stood.to and any(c.used and c.has(Tag.MORE) for c in clauses):
            found.ask(Message("You have one shipment a turn. Shall this replace the earlier one?"))
        if order.to != stood.to or not (second and second.to) or second.to.territory in named:
            return order
        return replace(order, otherwise=recounted(second, stood.count, order.count))

    found.candidates = [tuple(map(amended, each)) for each in found.candidates]


class _Turn:
    def __init__(self, turn: Steps, plays: list[Play], found: Meanings) -> None:
        self.turn, self.view, self.found = turn, turn.view, found
        cards = turn.view.pack.market_cards
        self.plays = {e: [play for play in plays if cards[play.card].effect is e] for e in Effect}
        self.free = sum(cards[play.card].amount for play in self.plays[Effect.FREE_SHIPPING])

    def add_paths(self) -> None:
        """Every legal way to fill in the steps, or if there is none, the likeliest illegal one."""
        paths: list[Path] = [()]
        for step in self.turn.steps:
            tried: list[Path] = []
            for path, draft in ((path, draft) for path in paths for draft in step):
                routes = Routes(self.turn, draft, path, self.free)
                tried += [(*path, order) for order in routes.options()]
                self.found.doubt = self.found.doubt or routes.doubt
            legal = [path for path in tried[: 4 * MOST_MEANINGS] if self.legal_form(path, False)]
            paths = legal[:MOST_MEANINGS] or tried[:1] or paths
        self.found.candidates += [
            self.legal_form(p, True) or self.laid_out(p, 0, True) for p in paths
        ]
        if self.plays[Effect.EXTRA_MOVE] and sum(isinstance(o, Move) for o in paths[0]) == 1:
            self.found.ask(Message("You play a card for a second move, and give only one."))

    def legal_form(self, path: Path, whole: bool) -> Meaning | None:
        """The first legal way to lay a path out. Unless `whole`, more steps will follow it."""
        standing = self.turn.standing
        standing = standing if whole else {Slot.SHIP: standing.get(Slot.SHIP, ())}
        moves = sum(isinstance(order, Move) for order in path)
        for flown in range(max(1, moves) if self.plays[Effect.LONG_MOVE] else 1):
            if is_legal(self.view, standing, orders := self.laid_out(path, flown, whole)):
                return orders
        return None

    def laid_out(self, path: Path, flown: int, whole: bool) -> Meaning:
        """The orders in the rules' order, with a long move's card above move number `flown`."""
        plays = dict(self.plays)
        carried, extra = plays.pop(Effect.FREE_SHIPPING), plays.pop(Effect.EXTRA_MOVE)
        flights = plays.pop(Effect.LONG_MOVE)
        ships = self.steps_of(Slot.SHIP, Ship, path, whole and bool(carried))
        moves = self.steps_of(Slot.MOVE, Move, path, whole and bool(extra or flights))
        orders: list[Order] = [*(carried if ships or whole else ()), *ships]
        if moves or whole:
            for at, flight in enumerate(flights):
                moves.insert(flown + 2 * at, flight)
            orders += [*extra, *moves]
        for slot, given in ((Slot.SHIP, ships), (Slot.MOVE, moves)):
            orders += passes(self.view, slot) if slot in self.turn.passed and not given else []
        return (*orders, *(play for each in plays.values() for play in each if whole))

    def steps_of(
        self, slot: Slot, kind: type, path: Sequence[Order], has_card: bool
    ) -> list[Order]:
        """A card that is played alone joins the order that stands."""
        earlier = self.turn.standing.get(slot, ()) if has_card else ()
        return [o for o in path if isinstance(o, kind)] or [
            o for o in earlier if isinstance(o, kind)
        ]
