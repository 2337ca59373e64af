"""Every shipment or move that one draft could be, given where this seat's forces stand."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from engine.decisions import moving, shipping
from engine.interpret.marching.drafts import Draft, Mention
from engine.interpret.marching.steps import Steps, ends_of
from engine.interpret.tags import Amount, Piece, Tag
from engine.messages import Message, Text
from engine.orders.errors import Illegal
from engine.orders.types import Move, Ship, Slot, Spot
from engine.traits import Trait

HOW_MANY = Message("You did not say how many forces.")
_WHERE = Message("You did not say where the forces go.")


class Routes:
    """`path` holds the steps before this one, and `free` the forces that cards carry free."""

    def __init__(self, turn: Steps, step: Draft, path: Sequence[Ship | Move], free: int) -> None:
        self.turn, self.view, self.step, self.path, self.free = turn, turn.view, step, path, free
        self.doubt: Text | None = None
        self.held = self._forces_after_path()
        self.stacks = dict.fromkeys(map(self.view.board.territory_of.__getitem__, self.held), 0)
        for place, count in self.held.items():
            self.stacks[self.view.board.territory_of[place]] += count
        self.arrival = (path[-1].to or Spot(self.view.board.sink)) if path else None

    def _forces_after_path(self) -> dict[str, int]:
        view, held = self.view, dict(self.view.mine.forces)
        is_replaced = Slot.SHIP in self.turn.passed or any(isinstance(o, Ship) for o in self.path)
        for order in [*(() if is_replaced else self.turn.standing.get(Slot.SHIP, ())), *self.path]:
            with suppress(Illegal):
                if isinstance(order, Ship):
                    place = shipping.landing(view, order, view.mine.reserves).place
                    held[place] = held.get(place, 0) + order.count
                elif isinstance(order, Move):
                    moving.march(view, held, order, len(view.board.territories)).apply(held)
        return held

    def options(self) -> list[Ship | Move]:
        view, step, passed = self.view, self.step, self.turn.passed
        origins, goals = self._ends()
        has_shipped = any(isinstance(order, Ship) for order in self.path)
        follows = Tag.THEM in step.tags and bool(self.path)
        to_sink = all(view.board.sink in goal.piece.names for goal in goals or origins)
        if step.verb is Tag.SHIP and not (has_shipped and (origins or follows)):
            if not origins or (to_sink and not goals):
                return list(self._shipments(goals))
            self.doubt = Message("A shipment comes from your reserves. Do you mean a move?")
        is_move = step.verb or origins or follows or has_shipped or Slot.SHIP in passed
        if is_move or (goals and Tag.STACK in step.tags) or not (view.has(Trait.SHIPS) or to_sink):
            return list(self._moves(origins, goals))
        ships: list[Ship | Move] = list(self._shipments(goals))
        stays = bool(step.with_role(Tag.AT)) and not step.has_verb and Tag.ME not in step.tags
        if stays or step.price or Slot.MOVE in passed or not goals or not view.has(Trait.SHIPS):
            return ships
        doubt, moves = self.doubt, list(self._moves(origins, goals))
        self.doubt = self.doubt if moves else doubt
        return [*ships, *moves]

    def _ends(self) -> tuple[list[Mention], list[Mention]]:
        """The origin and the goal, with help from the position and from the talk before."""
        step, (origins, goals) = self.step, ends_of(self.step)
        is_stack = (
            goals and goals[0].role is Tag.AT and self.stacks.keys() & {*goals[0].piece.names}
        )
        if (
            is_stack
            and not origins
            and step.verb is Tag.MOVE
            and self.path
            and Tag.THERE not in step.tags
        ):
            origins, goals = goals, []  # "then march the three in Arsunt to meet them"
        if goals or (
            step.verb is not Tag.MOVE
            and self.view.has(Trait.DEPLOYS)
            and not self.path
            and not origins
        ):
            return origins, goals
        first = origins[0].piece.names if origins else ()
        is_not_held = first and not self.stacks.keys() & {*first}
        if is_not_held and (step.verb is not Tag.MOVE or step.tags & {Tag.FACTION, Tag.LEADER}):
            return [], origins  # "throw the Duke out of Tabr"
        if spoken := self._spoken(origins):
            points = (
                not step.unknown_words > 3 and step.tags & {Tag.OTHERS, Tag.THEIR, Tag.AT, Tag.TO}
            ) or (origins and Tag.THEM in step.tags)
            self.doubt = None if points else _WHERE
            return origins, [Mention(spoken, Tag.TO)]
        return origins, goals

    def _spoken(self, others: Sequence[Mention]) -> Piece | None:
        """The place that was last named, other than these."""
        taken = [mention.piece.names for mention in others]
        if not others and self.arrival and self.step.verb is Tag.MOVE and not self.step.places[1:]:
            taken += [p.names for p in self.step.spoken if p.names == (self.view.board.sink,)]
        if not others and self.arrival and Tag.THEM in self.step.tags:
            taken += [
                piece.names for piece in self.step.spoken if self.arrival.territory in piece.names
            ]
        return next((piece for piece in self.step.spoken[::-1] if piece.names not in taken), None)

    def _shipments(self, goals: list[Mention]) -> Iterator[Ship]:
        view, step = self.view, self.step
        spots: list[Spot | None] = [spot for goal in goals for spot in self._spots(goal, [])]
        if view.has(Trait.DEPLOYS):
            spots = [None if s and s.territory == view.board.sink else s for s in spots] or [None]
        elif not spots:
            self.doubt = _WHERE
        for spot in spots:
            most = (shipping.most_shipped if spot else shipping.most_deployed)(view, self.free)
            amounts = step.amounts or self._counted_by_sector(goals)
            if not amounts and step.price:
                paid = step.price.out_of(view.mine.spice)[-1] // view.pack.prices.shipping
                amounts = [Amount(min(paid + self.free, view.mine.reserves))]
            if (
                not amounts
                and Tag.RESERVE in step.tags
                and Tag.MY in step.tags
                and most == view.mine.reserves
            ):
                amounts = [Amount(most)]
            halved = view.mine.reserves if Tag.SPICE not in step.tags else most
            yield from (Ship(count, spot) for count in self._counts(amounts, most, halved))

    def _counts(self, amounts: list[Amount], most: int, halved: int) -> list[int]:
        if not amounts or any(amount.share is Tag.VAGUE for amount in amounts):
            self.doubt = self.doubt or (HOW_MANY if most > 1 else None)
            return list(range(1, max(1, most) + 1))
        shares = (each.out_of(halved if each.share is Tag.HALF else most) for each in amounts)
        return list(dict.fromkeys(count for counts in shares for count in counts))

    def _moves(self, origins: list[Mention], goals: list[Mention]) -> Iterator[Move]:
        step, left = self.step, self.turn.left
        amounts = step.amounts or self._counted_by_sector(origins)
        starts = [spot for origin in origins for spot in self._spots(origin, goals, leaves=True)]
        staying = left.amounts[0].number if left and not any(a.number for a in amounts) else None
        if left and not starts:
            starts = [s for m in left.places[:1] for s in self._spots(m, [], leaves=True)]
        goes_on = (
            step.clauses
            and step.clauses[0].opener.tag is Tag.THEN
            and Tag.AT in step.tags | {Tag.AT if step.words.lower().startswith("on") else None}
        )
        # "2 come in and go to Tabr": the same forces are the subject of both.
        opens = step.clauses and step.clauses[0].opener.tag is Tag.AND
        is_only = self.view.has(Trait.DEPLOYS) and Tag.FORCES not in step.tags
        goes_on = goes_on or (opens and is_only and self._all_arrived())
        if not amounts and self.arrival and [m.piece.tag for m in origins] == [Tag.THERE]:
            is_same = not step.tags & {Tag.FORCES, Tag.STACK} and not left
            amounts = [Amount(self.path[-1].count, Tag.ALL)] * is_same  # "and from there on to"
        if not amounts and self.arrival and not starts and (Tag.THEM in step.tags or goes_on):
            amounts, starts = [Amount(self.path[-1].count, Tag.ALL)], [self.arrival] * bool(goes_on)
        if (
            not amounts
            and (staying or step.tags & {Tag.STACK, Tag.THEM, Tag.FORCES})
            and (
                origins
                or step.tags & {Tag.MY, Tag.THEM, Tag.BEST, Tag.WORST}
                or staying
                or not step.unknown_words
            )
        ):
            amounts = [Amount(None, Tag.ALL)]
        ends = [spot for goal in goals for spot in self._spots(goal, origins)]
        moves = [
            (start, end)
            for start in starts or self._likely_origins(amounts)
            for end in ends
            if end.territory != start.territory or end.sector not in (None, start.sector)
        ]
        if not moves:
            self.doubt = (
                _WHERE if not ends or starts else Message("You have no forces to move there.")
            )
        for start, end in moves:
            there = self.held.get(str(start)) or self.stacks.get(start.territory, 0)
            for count in self._counts(amounts, there - (staying or 0), there):
                yield Move(count, start, end)

    def _all_arrived(self) -> bool:
        """Whether the stack where the last step ended holds only the forces of that step."""
        return bool(self.arrival) and self.stacks.get(str(self.arrival)) == self.path[-1].count

    def _likely_origins(self, amounts: list[Amount]) -> list[Spot]:
        """Any stack, unless the words point to one: "those 3", "my 4", "the big stack"."""
        tags, stacks, arrival = self.step.tags, self.stacks, self.arrival
        number = amounts[0].number if amounts else None
        is_definite = Tag.MY in tags and Tag.OF not in tags
        if arrival and stacks.get(arrival.territory, 0) >= (number or 1):
            is_whole = number in (self.path[-1].count, stacks[arrival.territory])
            if tags & {Tag.THEM, Tag.THERE} or (is_definite and is_whole):
                return [arrival]
        goes_on = self.step.clauses and self.step.clauses[0].opener.tag is Tag.THEN
        if arrival and goes_on and amounts and amounts[0].share is Tag.ALL:
            return [arrival]  # "deploy 5, then everyone marches to Tabr"
        if Tag.THEM in tags and (spoken := self._spoken([])) and stacks.keys() & {*spoken.names}:
            return [Spot(name) for name in spoken.names if name in stacks]
        if Tag.STACK in tags and tags & {Tag.BEST, Tag.WORST}:
            number, is_definite = (
                (max if Tag.BEST in tags else min)(stacks.values(), default=0),
                True,
            )
        exact = [name for name, count in stacks.items() if count == number and is_definite]
        return [Spot(name) for name in exact or stacks]

    def _spots(self, mention: Mention, others: list[Mention], leaves: bool = False) -> list[Spot]:
        """The spots that a mention could mean. One that forces leave must have some."""
        view, piece = self.view, mention.piece
        match piece.tag:
            case Tag.THERE if leaves and self.arrival:
                return [self.arrival]
            case Tag.THERE if spoken := self._spoken(others):
                piece = spoken
            case Tag.THERE if self.arrival:
                return [self.arrival]
            case Tag.THERE if not leaves:
                return []
            case Tag.FACTION:
                held = view.public.holdings.get(piece.names[0])
                names = (view.board.territory_of[place] for place in (held.forces if held else ()))
                return [Spot(name) for name in dict.fromkeys(names)]
            case Tag.SPICE:
                piles = view.public.spice.items()
                rich = [place for place, n in piles if piece.amount.number in (None, n)]
                if "join" in self.step.words.lower():
                    rich = [place for place in rich if place in self.held] or rich
                wholes = {p: view.board.territory_of[p] for p in rich}
                is_split = {
                    p: view.public.storm in view.board.territories[t].sectors
                    for p, t in wholes.items()
                }
                return [view.spot(p) if is_split[p] else Spot(wholes[p]) for p in rich]
            case Tag.STRONGHOLD:
                is_any = Tag.EMPTY not in self.step.tags
                return [Spot(n) for n in view.board.strongholds if is_any or not view.occupants(n)]
        return [
            spot for each in (piece, *mention.alternatives) for spot in self._named(each, leaves)
        ]

    def _named(self, piece: Piece, leaves: bool) -> Iterator[Spot]:
        board, names = self.view.board, piece.names
        if leaves:
            names = tuple(name for name in names if name in self.stacks) or names
            names = names[:1] if piece.is_whole and names[0] == piece.names[0] else names
        elif piece.is_whole:
            names = names[:1]
        elif Tag.EMPTY in self.step.tags:
            names = tuple(name for name in names if not self.view.occupants(name)) or names
        elif Tag.SPICE in self.step.tags:
            rich = {board.territory_of[place] for place in self.view.public.spice}
            names = tuple(name for name in names if name in rich) or names
        fitting = [name for name in names if piece.sector in board.territories[name].sectors]
        for name in fitting or names:
            is_needless = name in fitting and not board.territories[name].sectors[1:]
            yield Spot(name, None if is_needless else piece.sector)

    def _counted_by_sector(self, mentions: list[Mention]) -> list[Amount]:
        """With no other number, the 5 of "Tuek's 5 to Red Chasm" counts forces after all."""
        territories = self.view.board.territories
        for piece in (mention.piece for mention in mentions if mention.piece.tag is Tag.PLACE):
            if piece.figure and not territories[piece.names[0]].sectors[1:]:
                return [Amount(piece.figure)]
        return []
