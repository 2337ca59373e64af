"""An order form while it is being filled in.

Each question is asked with only the answers that are legal after the earlier ones, and
is answered at once from what the browser sent. So one pass makes both form and orders.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from engine.decisions import decisions_for, order_sets
from engine.decisions.base import Sheet
from engine.effects import what_it_does
from engine.messages import Message, Text
from engine.orders.types import Order, Pass, Play, Slot
from engine.view import View
from pbem.maps import Arrow

KEPT = "_kept"  # ends the name of a Keep box
T = TypeVar("T")
Style = Literal["select", "chips", "list", "tick"]
# What a tap sends where it could mean two things. It is no field, so it lasts for one page.
TAPPED = "tapped"


class Option(NamedTuple):
    value: str
    label: Text
    group: Text


class Field(NamedTuple):
    name: str
    label: Text
    style: Style
    options: list[Option]
    value: str


@dataclass
class Section:
    """A `folded` one is for what few players need. A `remark` says why it has no fields."""

    title: Text
    question: Text = ""
    rule: str | None = None
    folded: bool = False
    fields: list[Field] = field(default_factory=list)
    tally: Text = ""
    remark: Text = ""
    warnings: list[Text] = field(default_factory=list)


@dataclass
class Marks:
    """The draft on the map. `taps` gives each place the answers that a tap on it changes.

    `meanings` does the same for each thing that the last tap could have meant.
    """

    taps: dict[str, dict[str, str]] = field(default_factory=dict)
    marked: Sequence[str] = ()
    selected: Sequence[str] = ()
    arrows: list[Arrow] = field(default_factory=list)
    hint: Text = ""
    meanings: list[tuple[Text, dict[str, str]]] = field(default_factory=list)


class Draft:
    """With nothing `given`, the form shows the standing orders, or else the defaults."""

    def __init__(self, view: View, standing: Sheet, given: Mapping[str, str] | None) -> None:
        self.view, self.given = view, given
        # At express pace, `view` is that of one stage, and `prefix` tells its fields apart.
        self.whole_view, self.prefix = view, ""
        self.standing = order_sets.complete(view, standing)
        self.sections: list[Section] = []
        self.sheet: dict[Slot, Sequence[Order]] = {}
        self.marks = Marks()
        self.missing: list[Text] = []

    def begin(self, slot: Slot, explained: bool = True) -> None:
        decision = decisions_for(self.view)[slot]
        question = decision.asking(self.view, explained)
        self.sections.append(Section(decision.title, question, decision.rule))

    def fold(self, title: Text) -> None:
        self.sections.append(Section(title, folded=True))

    def tally(self, text: Text) -> None:
        self.sections[-1].tally = text

    def stood(self, slot: Slot, kind: type[T]) -> list[T]:
        """The orders of this kind that the slot already holds, or else its defaults."""
        return [order for order in self.standing.get(slot, ()) if isinstance(order, kind)]

    def choose(
        self,
        name: str,
        label: Text,
        options: Mapping[T, Text],
        stood: object,
        style: Style = "select",
        group: Callable[[T], Text] = lambda _: "",
    ) -> T:
        """Add a field, and return its answer: the one sent, or `stood` if no form was sent.

        An answer that is not in `options` becomes the empty option, or else the first.
        """
        name = self.prefix + name
        offered = {_value(option): option for option in options}
        value = _value(stood) if self.given is None else self.given.get(name, "")
        value = value if value in offered else "" if "" in offered else next(iter(offered))
        shown = [Option(key, options[each], group(each)) for key, each in offered.items()]
        self.sections[-1].fields.append(Field(name, label, style, shown, value))
        return offered[value]

    def tick(self, name: str, label: Text, stood: bool) -> bool:
        return bool(self.choose(name, label, {None: "", "on": ""}, "on" if stood else None, "tick"))

    def play(self, name: str, cards: Sequence[str], stood: Sequence[Play]) -> list[Play]:
        """Add a checkbox for each card, and return the plays that are ticked."""
        left, plays = Counter(play.card for play in stood), []
        for number, card in enumerate(cards):
            does = what_it_does(self.view.pack.market_cards[card])
            label = Message("Play {card}: {does}", card=card, does=does)
            if card not in self.whole_view.secrets.market_cards:
                label = Message("{card}, if you draw one: {does}", card=card, does=does)
            if self.tick(f"{name}_card{number}", label, left[card] > 0):
                plays.append(Play(card))
            left[card] -= 1
        return plays

    @property
    def fields(self) -> list[Field]:
        return [each for section in self.sections for each in section.fields]

    @property
    def answers(self) -> dict[str, str]:
        return {each.name: each.value for each in self.fields if each.value}

    @property
    def adjusted(self) -> bool:
        """Whether something that was sent had to be dropped: such a draft is not what was meant."""
        answers = self.answers | {TAPPED: (self.given or {}).get(TAPPED, "")}
        # A move's Keep box goes when the shipment's is unticked, which is what the player meant.
        return any(
            value and answers.get(name) != value and not name.endswith(KEPT)
            for name, value in (self.given or {}).items()
        )

    @property
    def text(self) -> str:
        """The orders, as one would write them in a mail."""
        unsaid = (Pass(Slot.CARDS), *[Pass(Slot.FIGHT)] * self.whole_view.setting.pace.express)
        orders = [order for order in order_sets.flat(self.sheet) if order not in unsaid]
        idle = all(isinstance(order, Pass) for order in orders)
        return "pass" if idle else "\n".join(order_sets.lines_of(orders))


def _value(option: object) -> str:
    return "" if option is None else str(option)


def numbers(least: int, most: int) -> dict[int, Text]:
    return {number: str(number) for number in range(least, most + 1)}
