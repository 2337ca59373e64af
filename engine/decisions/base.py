"""The base class of decisions. Each works from a View alone."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from engine.messages import Message, Text, listed, sentences
from engine.orders.errors import Illegal
from engine.orders.types import PASSES, Order, Play, Slot
from engine.view import View

# One faction's orders for one wait, by slot.
Sheet = Mapping[Slot, Sequence[Order]]
Choices = dict[str, Any]


class Decision(ABC):
    slot: ClassVar[Slot]
    title: ClassVar[Text]
    # What a pass means here; None where the rules demand a choice.
    nothing: ClassVar[Text | None]
    rule: ClassVar[str]

    @abstractmethod
    def question(self, view: View) -> Text:
        """What is asked, with the figures that the answer depends on."""

    def explanation(self, view: View) -> Text:
        """How the decision works, for a player who has not made it before."""
        return ""

    def asking(self, view: View, explained: bool = True) -> Text:
        return sentences(self.question(view), self.explanation(view) if explained else "")

    def paragraphs(self, view: View, explained: bool = True) -> list[Text]:
        return [self.asking(view, explained)]

    @abstractmethod
    def choices(self, view: View) -> Choices:
        """The legal answers, as plain JSON values."""

    @abstractmethod
    def example(self, view: View) -> list[Order]:
        """Legal on its own, and beside the other slots' examples."""

    @abstractmethod
    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        """Raise `Illegal`, or return what the player should know about legal orders."""

    def default(self, view: View) -> list[Order]:
        """What a player who says nothing gets."""
        return [PASSES[self.slot]]

    def only(self, orders: Sequence[Order]) -> Order:
        if len(orders) > 1:
            reason = Message(
                "There is one {word} order to give, and this is a second", word=self.slot
            )
            raise Illegal(orders[1], reason, self.rule, orders[0], orders[1])
        return orders[0]


def check_held(view: View, orders: Sequence[Order]) -> None:
    """Raise `Illegal` if the orders play a card that is not in hand."""
    plays = []
    for order in orders:
        if type(order) is Play:
            plays.append(order)
    if not plays:
        return
    held = view.secrets.market_cards
    played = [play.card for play in plays if not play.if_drawn]
    for play in reversed(plays):
        if played.count(play.card) > held.count(play.card):
            reason = Message(
                "You hold no {card}; your market cards: {cards}", card=play.card, cards=listed(held)
            )
            if held.count(play.card) == 1:
                reason = Message(
                    "You hold only one {card}; your market cards: {cards}",
                    card=play.card,
                    cards=listed(held),
                )
            elif play.card in held:
                reason = Message(
                    "You hold no more {card}; your market cards: {cards}",
                    card=play.card,
                    cards=listed(held),
                )
            raise Illegal(play, reason, "4.4")
