"""Read a text with the network, and say how likely the reading is."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from engine.budget import checkpoint
from engine.decisions.base import Sheet
from engine.interpret.learned import sheets
from engine.interpret.learned.answers import Value
from engine.interpret.learned.fields import Field
from engine.interpret.learned.form import Incomplete
from engine.interpret.learned.network import ORDER, Array, network
from engine.interpret.learned.sheets import Page
from engine.interpret.learned.tokens import Token, tokens_of
from engine.orders.errors import Illegal
from engine.orders.types import Order
from engine.view import View


class Guess(NamedTuple):
    """`chance` is that of these orders, given that the text is an order at all."""

    orders: list[Order]
    chance: float


class Reader:
    def __init__(self, view: View, text: str, standing: Sheet) -> None:
        self.view, self.text, self.standing = view, text, standing
        self.tokens = tokens_of(view, text)
        self.pages = sheets.pages_of(view, self.tokens, standing)
        self._read: dict[int, Array] = {}

    def _read_for(self, page: Page) -> Array:
        if id(page.inputs) not in self._read:
            checkpoint()
            self._read[id(page.inputs)] = network().read(page.inputs)
        return self._read[id(page.inputs)]

    @cached_property
    def kinds(self) -> dict[str, float]:
        """The chance of each of `sheets.KINDS`."""
        return dict(zip(sheets.KINDS, self.chances(sheets.kind_field(self.pages[0])), strict=True))

    def chances(self, asked: Field, page: Page | None = None) -> list[float]:
        return network().chances(self._read_for(page or self.pages[0]), asked)

    @cached_property
    def roles(self) -> Array:
        return network().roles(self._read_for(self.pages[0]))

    def guess(self, like: Sequence[Order] | None = None) -> Guess:
        """The likeliest orders, or the chance of orders `like` those. It may be none, and 0."""
        chance = 1.0

        def choose(page: Page, asked: Field) -> Value:
            nonlocal chance
            chances = self.chances(asked, page)
            if like is None:
                value = self._best(asked, chances)
            else:
                value = sheets.given(sheets.answers_of(self.view, like, page.battle), asked)
            chance *= sum(chances[at] for at in asked.same_as(value))
            return value

        try:
            orders = sheets.filled(self.pages, self.standing, choose)
        except (Incomplete, Illegal):
            return Guess([], 0)
        return Guess(orders, chance)

    @staticmethod
    def _best(asked: Field, chances: list[float]) -> Value:
        """Values with the same effect count together."""
        alike = sum(
            c for c, value in zip(chances, asked.values, strict=True) if value in asked.alike
        )
        ranks = [
            (alike if value in asked.alike else chance, chance)
            for chance, value in zip(chances, asked.values, strict=True)
        ]
        return asked.values[ranks.index(max(ranks))]

    @cached_property
    def ordering(self) -> list[Token]:
        """The tokens that more likely than not bear on an order."""
        pairs = zip(self.tokens, self.roles, strict=True)
        return [
            token for token, chances in pairs if chances[ORDER] > 0.5 and token.end > token.start
        ]
