"""A field is one question that the network answers, with the features of each possible value.

A value's score at a token is the sum of its features' scores there. So the network can learn
that "the lot" picks the value with the feature `most`, and that "4" picks the one that it spells.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from engine.interpret.learned.answers import NO, UNSAID, Answers, Value
from engine.interpret.learned.tokens import Token
from engine.interpret.tags import Tag
from engine.state import Battle
from engine.view import View


@dataclass
class Field:
    """`pointers` holds the features that a value has at one token: token, value, feature.

    Values that are `alike` have the same effect, as the default has said and unsaid.
    """

    name: str
    about: Value
    values: list[Value]
    features: list[list[str]]
    pointers: list[tuple[int, int, str]] = field(default_factory=list)
    alike: Collection[Value] = ()

    def same_as(self, value: Value) -> list[int]:
        same = self.alike if value in self.alike else (value,)
        return [at for at, each in enumerate(self.values) if each in same]


def _worked_out(of: Callable[[int], int], token: Token) -> list[int]:
    return [] if token.number is None else [of(token.number)]


def _if_named(name: str | None, value: Value, token: Token) -> list[Value]:
    return [value] * (name in token.piece.names)


@dataclass
class Fields:
    """Makes the fields of one text. `earlier` answers stand, and `example` is the prompt's."""

    view: View
    tokens: list[Token]
    earlier: Answers
    defaults: Answers
    example: Answers

    def field(
        self,
        name: str,
        about: Value,
        values: Iterable[Value],
        marks: Mapping[str, Collection[object]],
        is_named: bool = True,
    ) -> Field:
        """A value has each of the `marks` that lists it, and if it `is_named`, its own name."""
        key, listed = (name, about), list(values)
        stood = self.earlier.get(key)
        marks = {"stood": [stood], "example": [self.example.get(key)], **marks}
        features = [
            [str(value) if is_named or value in (UNSAID, NO) else "any"]
            + [mark for mark, marked in marks.items() if value in marked]
            for value in listed
        ]
        unsaid = self.defaults.get(key) if stood is None else stood
        alike = [UNSAID] if unsaid is None else [UNSAID, unsaid]
        return Field(name, about, listed, features, alike=alike)

    def point(self, to: Field, feature: str, at: Callable[[Token], Iterable[object]]) -> None:
        """Give the feature to the values that each token stands for."""
        index: dict[object, int] = {value: n for n, value in enumerate(to.values)}
        to.pointers += [
            (place, index[value], feature)
            for place, token in enumerate(self.tokens)
            if token.number is not None or token.piece.names
            for value in at(token)
            if value in index
        ]

    def number(
        self, name: str, about: Value, most: int, others: Iterable[Value] = (), **known: int
    ) -> Field:
        """`most` is what "all" comes to. The `known` numbers can be referred to, as by "them"."""
        view, stood = self.view, self.earlier.get((name, about))
        rules, price = view.pack.rules, view.pack.prices.revival
        everyone = max(view.setting.factions[view.me].forces, view.board.sectors)
        known = {"most": most, **known, **({"stood": stood} if isinstance(stood, int) else {})}
        marks: dict[str, Collection[object]] = {str(n): [n] for n in range(4)}
        for mark, n in known.items():
            marks |= {mark: [n], f"{mark}-1": [n - 1], f"{mark}/2": [n // 2, (n + 1) // 2]}
        marks |= {f"{mark}+1": [known[mark] + 1] for mark in known.keys() & {"stood"}}
        marks |= {"other": list(others)}
        made = self.field(name, about, [UNSAID, *others, *range(everyone + 1)], marks, False)
        sums: dict[str, Callable[[int], int]] = {"n": lambda n: n, "most-n": lambda n: most - n}
        if isinstance(stood, int):
            sums |= {"stood+n": lambda n: stood + n, "stood-n": lambda n: stood - n}
        if name == "revive":
            sums["free+n"] = lambda n: rules.free_revivals + n
            sums["free+paid"] = lambda n: rules.free_revivals + n // price
        elif name == "buy":
            sums["paid"] = lambda n: n // view.pack.prices.market_card
        elif name in ("storm", "play_on"):
            sums["sector"] = lambda n: (n - view.public.storm) % view.board.sectors
        elif "shipped" in known:
            sums["shipped-n"] = lambda n: known["shipped"] - n
        for feature, of in sums.items():
            self.point(made, feature, partial(_worked_out, of))
        self.point(made, "named", lambda token: token.piece.names)
        return made

    def place(
        self, name: str, about: Value, stacks: Mapping[str, int], **known: Collection[str]
    ) -> Field:
        """`stacks` are this seat's forces by territory. The `known` places can be referred to."""
        view, board = self.view, self.view.board
        piles = {board.territory_of[place]: n for place, n in view.public.spice.items()}
        rivals = {
            key: {board.territory_of[place] for place in view.public.holdings[key].forces}
            for key in view.rivals
        }
        marks = {
            "stronghold": board.strongholds,
            "sink": [board.sink],
            "spice": piles,
            "richest": [place for place in piles if piles[place] == max(piles.values())],
            "stack": stacks,
            "biggest": [place for place in stacks if stacks[place] == max(stacks.values())],
            "rivals": set[str]().union(*rivals.values()),
            **known,
        }
        made = self.field(name, about, [UNSAID, NO, *board.territories], marks, False)
        self.point(made, "named", lambda token: token.piece.names)
        self.point(made, "whole", lambda token: token.piece.names[: token.piece.is_whole])
        self.point(made, "theirs", lambda t: [p for n in t.piece.names for p in rivals.get(n, ())])
        self.point(made, "pile", lambda token: [p for p in piles if piles[p] == token.number])
        self.point(made, "count", lambda token: [p for p in stacks if stacks[p] == token.number])
        return made

    def leader(self, name: str, leaders: Sequence[str], usable: Collection[str]) -> Field:
        strength = {each: self.view.pack.strength.get(each, 0) for each in usable}
        marks: dict[str, Collection[object]] = {
            "usable": usable,
            "best": [each for each in usable if strength[each] == max(strength.values())],
            "worst": [each for each in usable if strength[each] == min(strength.values())],
            "own": self.view.setting.factions[self.view.me].leaders,
        }
        made = self.field(name, "", [UNSAID, NO, *leaders], marks)
        self.point(made, "named", lambda token: token.piece.names)
        self.point(made, "strength", lambda t: [k for k in usable if strength[k] == t.number])
        return made

    def thing(self, name: str, about: str, uses: Sequence[str], sorts: Iterable[str]) -> Field:
        """Whether a card or a leader is used, and as what. `sorts` say what kind of thing it is."""
        key, values, cards = (name, about), [NO, *uses], self.view.pack.battle_cards
        stood = self.earlier.get(key, NO) if self.earlier else None
        example = self.example.get(key, NO)
        made = self.field(name, about, values, {"stood": [stood], "example": [example]})
        kind = cards[about].kind if about in cards else None
        for value, features in zip(values, made.features, strict=True):
            features += [f"{value} {sort}" for sort in (about, *sorts)]
            for mark, word in (("named", about), ("kind", kind)):
                self.point(made, f"{value} {mark}", partial(_if_named, word, value))
        made.alike = uses
        return made

    def battle(self, nth: int, battles: Sequence[Battle], taken: Collection[Value]) -> Field:
        view = self.view
        mine = {b.key: view.forces_on(view.me, b.ground) for b in battles}
        theirs = {b.key: view.forces_on(b.opponent(view.me), b.ground) for b in battles}
        marks: dict[str, Collection[object]] = {
            "first": [battles[0].key],
            "last": [battles[-1].key],
            "stronghold": [b.key for b in battles if b.territory in view.board.strongholds],
            "biggest": [key for key in theirs if theirs[key] == max(theirs.values())],
            "smallest": [key for key in theirs if theirs[key] == min(theirs.values())],
        }
        left = [battle for battle in battles if battle.key not in taken]
        made = self.field("fight", nth, [UNSAID, *(b.key for b in left)], marks, False)
        self.point(made, "place", lambda t: [b.key for b in left if b.territory in t.piece.names])
        self.point(
            made, "rival", lambda t: [b.key for b in left if b.opponent(view.me) in t.piece.names]
        )
        self.point(made, "mine", lambda token: [key for key in mine if mine[key] == token.number])
        self.point(made, "theirs", lambda t: [key for key in theirs if theirs[key] == t.number])
        # "Bob in Tabr": a name, with the other half of its battle close by.
        for at, token in enumerate(self.tokens):
            if token.piece.tag in (Tag.PLACE, Tag.FACTION):
                near = {
                    n for each in self.tokens[max(0, at - 4) : at + 5] for n in each.piece.names
                }
                made.pointers += [
                    (at, n + 1, "both")
                    for n, b in enumerate(left)
                    if {b.territory, b.opponent(view.me)} <= near
                ]
        return made
