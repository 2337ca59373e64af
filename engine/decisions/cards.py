"""Market cards that stand on their own, beside a revival or a move."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import assert_never

from engine.decisions.base import Choices, Decision, Sheet, check_held
from engine.effects import EFFECTS, PlayedOn, timing_of, what_it_does
from engine.messages import Message, Text, forces, listed
from engine.orders.errors import Illegal
from engine.orders.types import Buy, Order, Play, Slot
from engine.pack import MarketCard
from engine.state import Phase
from engine.view import View

# Orders are frozen, so listing the plays need not make them anew.
_play = lru_cache(maxsize=1024)(Play)


def describe(card: MarketCard) -> Message:
    return Message(
        "with {occasion}: {does}", occasion=timing_of(card).name, does=what_it_does(card)
    )


def plays_of(view: View, name: str) -> list[Play]:
    """Every way to play one card in this slot now."""
    card = view.pack.market_cards[name]
    row = EFFECTS[card.effect]
    if row.timing.slot is not PlayCards.slot:
        return []
    if (view.public.phase is Phase.MOVEMENT) != (row.timing.phase is Phase.MOVEMENT):
        return []
    targets: Sequence[int | str | None]
    match row.target:
        case PlayedOn.NOTHING:
            targets = [None]
        case PlayedOn.LEADER_OR_FORCES:
            targets = [*view.mine.dead_leaders, *range(min(card.amount, view.mine.tanks), 0, -1)]
        case PlayedOn.RIVAL:
            targets = view.rivals
        case PlayedOn.NUMBER:
            targets = range(card.amount + 1)
        case _:
            assert_never(row.target)
    return [_play(name, target) for target in targets]


def _buys(sheet: Sheet) -> bool:
    return any(isinstance(buy, Buy) and buy.count for buy in sheet.get(Slot.BUY, ()))


class PlayCards(Decision):
    slot, rule = Slot.CARDS, "4.4"
    title, nothing = Message("Cards"), Message("play no card")

    def playable(self, view: View) -> list[Play]:
        plays = []
        for name in dict.fromkeys(view.secrets.market_cards):
            plays += plays_of(view, name)
        return plays

    def question(self, view: View) -> Text:
        names = dict.fromkeys(play.card for play in self.playable(view))
        return Message("You may also play {cards}.", cards=listed(names)) if names else ""

    def choices(self, view: View) -> Choices:
        return {"plays": [{"card": play.card, "on": play.on} for play in self.playable(view)]}

    def example(self, view: View) -> list[Order]:
        # A revival card would compete with the revival's own example for the dead.
        return [*self.playable(view)[:1]] if view.public.phase is Phase.MOVEMENT else []

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        plays = [order for order in orders if isinstance(order, Play)]
        check_held(view, plays)
        tanks, named = view.mine.tanks, set()
        for play in plays:
            card = view.pack.market_cards[play.card]
            revives = EFFECTS[card.effect].target is PlayedOn.LEADER_OR_FORCES
            legal = plays_of(view, play.card)
            if play.if_drawn and not _buys(sheet) and play.card not in view.secrets.market_cards:
                raise Illegal(
                    play, Message("You buy no card in this wait, so none can be drawn"), "4.2"
                )
            if _play(play.card, play.on) not in legal:
                reason = Message(
                    "{card} is played {description}", card=play.card, description=describe(card)
                )
                if revives:
                    dead = [forces(view.mine.tanks), *view.mine.dead_leaders]
                    reason = Message(
                        "{card} is played {description}. You have {dead} in the tanks",
                        card=play.card,
                        description=describe(card),
                        dead=listed(dead),
                    )
                near = [replace(each, if_drawn=play.if_drawn) for each in legal[:4]]
                raise Illegal(play, reason, self.rule, *near)
            if revives:
                tanks -= play.on if isinstance(play.on, int) else 0
                if tanks < 0 or (isinstance(play.on, str) and play.on in named):
                    raise Illegal(
                        play, Message("Your earlier card already brings those back"), self.rule
                    )
                named.add(play.on)
        return []
