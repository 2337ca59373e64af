"""The whole game state, secrets included, with the operations that the phases share."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from engine import chance
from engine.events import Event, Kind
from engine.messages import Text, to_json
from engine.orders.types import Order, Slot
from engine.setting import Setting
from engine.state import Secrets, State
from engine.traits import Trait
from engine.view import HandSizes, View

# Each faction's checked orders for one wait, by slot. A slot that is left out is a pass.
Sealed = Mapping[str, Mapping[Slot, Sequence[Order]]]
# Calling a NamedTuple's class runs Python code. These two, which are made most, avoid that.
_event = partial(tuple.__new__, Event)
_hand_sizes = cache(HandSizes)


class Table:
    def __init__(self, setting: Setting, state: State, seed: bytes) -> None:
        self.setting = setting
        self.pack = setting.pack
        self.board = setting.pack.board
        self.state = state
        self.public = state.public
        self.holdings = state.public.holdings
        self.secrets = state.secrets
        self.seed = seed
        self.events: list[Event] = []
        # A seat's view is made once. All share the hand sizes and top discards, which stay true
        # as long as cards move only by `draw`, `deal`, `discard` and `put_on_pile`.
        self._views: dict[str | None, View] = {}
        self._hands: dict[str, HandSizes] = {}
        for faction in self.secrets:
            self._count_hand(faction)
        self._top_discards = {name: d.discards[-1] for name, d in state.decks.items() if d.discards}
        # A position to adjudicate may fix the roll, and has all of its orders checked.
        self.fixed_roll: int | str | None = None
        self.ask_needlessly = False

    def view(self, faction: str | None) -> View:
        view = self._views.get(faction)
        if view is None:
            secrets = self.secrets[faction] if faction else Secrets()
            view = self._views[faction] = View(
                self.setting, self.public, self._hands, self._top_discards, faction or "", secrets
            )
        return view

    def _count_hand(self, faction: str) -> None:
        held = self.secrets[faction]
        self._hands[faction] = _hand_sizes(len(held.battle_cards), len(held.market_cards))

    def announce(self, kind: Kind, /, **facts: Any) -> None:
        self.events.append(_event((kind, facts, None)))

    def whisper(self, faction: str, kind: Kind, /, **facts: Any) -> None:
        self.events.append(_event((kind, {"faction": faction, **facts}, faction)))

    def ask(self, faction: str, slots: Sequence[Slot]) -> None:
        if slots:
            requests = self.public.requests
            requests[faction] = requests.get(faction, ()) + tuple(slots)

    def ask_in_turn(self, slots_for: Callable[[str], list[Slot]]) -> None:
        """Ask those yet to act: all at once if the pace is simultaneous, else the next one."""
        waiting = self.public.yet_to_act
        while waiting and (self.setting.pace.simultaneous or not self.public.requests):
            faction = waiting.pop(0)
            self.ask(faction, slots_for(faction))

    def in_turn(self, sealed: Sealed) -> list[tuple[str, Mapping[Slot, Sequence[Order]]]]:
        return [(key, sealed[key]) for key in self.public.turn_order if key in sealed]

    def shuffled(self, purpose: str, cards: Sequence[str]) -> list[str]:
        number = self.state.shuffles[purpose] = self.state.shuffles.get(purpose, 0) + 1
        return chance.shuffled(self.seed, f"{purpose}:{self.public.round}:{number}", cards)

    def draw(self, name: str) -> str:
        """An empty deck is remade by shuffling its discards (rule 1.3)."""
        deck = self.state.decks[name]
        if not deck.cards:
            deck.cards, deck.discards = self.shuffled(name, deck.discards), []
            self._top_discards.pop(name, None)
        return deck.cards.pop()

    def deal(self, deck: str, faction: str, count: int) -> None:
        """Draw cards into a hand, and tell its owner which."""
        secrets, drawn = self.secrets[faction], [self.draw(deck) for _ in range(count)]
        (secrets.battle_cards if deck == "battle" else secrets.market_cards).extend(drawn)
        self._count_hand(faction)
        self.whisper(faction, Kind.CARDS_DRAWN, cards=drawn)

    def discard(self, deck: str, faction: str, card: str) -> None:
        secrets = self.secrets[faction]
        (secrets.battle_cards if deck == "battle" else secrets.market_cards).remove(card)
        self._count_hand(faction)
        self.put_on_pile(deck, card)

    def put_on_pile(self, deck: str, card: str) -> None:
        self.state.decks[deck].discards.append(card)
        self._top_discards[deck] = card

    def revive(self, faction: str, count: int, leaders: list[str], cost: int) -> None:
        """Bring forces and leaders back from the tanks, and charge `cost`."""
        holdings = self.holdings[faction]
        holdings.spice -= cost
        holdings.tanks -= count
        holdings.reserves += count
        for leader in leaders:
            holdings.dead_leaders.remove(leader)
        if count or leaders:
            self.announce(Kind.REVIVED, faction=faction, count=count, leaders=leaders, cost=cost)

    def fail(self, faction: str, order: Order, reason: Text) -> None:
        """Tell a faction, and nobody else, why its sealed order was not carried out."""
        self.whisper(
            faction,
            Kind.ORDER_FAILED,
            order=str(order),
            reason=str(reason),
            message=to_json(reason),
        )

    def forces_on(self, faction: str, places: tuple[str, ...]) -> int:
        return self.holdings[faction].forces_on(places)

    def lay_waste(self, place: str, cause: str, spared: Trait | None = None) -> None:
        """A place's spice goes to the bank, and its forces to the tanks."""
        if amount := self.public.spice.pop(place, 0):
            self.announce(Kind.SPICE_LOST, amount=amount, place=place, cause=cause)
        for faction in self.public.turn_order:
            holdings = self.holdings[faction]
            if place in holdings.forces and not (spared and self.setting.has(faction, spared)):
                count = holdings.forces.pop(place)
                holdings.tanks += count
                self.announce(
                    Kind.FORCES_LOST, faction=faction, count=count, place=place, cause=cause
                )
