"""Market cards that stand on their own, beside a revival or a move."""

from collections.abc import Sequence
from dataclasses import replace

from engine.decisions.base import Choices, Decision, Sheet, check_held
from engine.orders.errors import Illegal
from engine.orders.types import Buy, Order, Play, Slot
from engine.pack import MarketCard
from engine.state import Phase
from engine.traits import Effect
from engine.view import View
from engine.wording import forces, listed

# The slot that a card is played in, and what it is played with.
SLOT_OF = {
    Effect.FREE_REVIVAL: (Slot.CARDS, "revival"),
    Effect.FREE_SHIPPING: (Slot.SHIP, "a shipment"),
    Effect.LONG_MOVE: (Slot.MOVE, "a move"),
    Effect.EXTRA_MOVE: (Slot.MOVE, "a move"),
    Effect.RICH_HARVEST: (Slot.CARDS, "movement"),
    Effect.SEE_HAND: (Slot.CARDS, "movement"),
    Effect.STEER_STORM: (Slot.CARDS, "movement"),
    Effect.REINFORCE: (Slot.PLAN, "a battle plan"),
    Effect.SAVE_FORCES: (Slot.PLAN, "a battle plan"),
    Effect.OVERRULE: (Slot.PLAN, "a battle plan"),
}
_DOES = {
    Effect.FREE_REVIVAL: "name one leader, or up to {0} forces, to come back free",
    Effect.FREE_SHIPPING: "{0} of the forces ship free, or {0} more deploy",
    Effect.LONG_MOVE: "the move on the next line may go {0} territories",
    Effect.EXTRA_MOVE: "one more move",
    Effect.RICH_HARVEST: "each force collects up to {0} spice this round",
    Effect.SEE_HAND: "name a faction, and see its battle cards",
    Effect.STEER_STORM: "name how far, 0 to {0}, the next storm moves",
    Effect.REINFORCE: "{0} more on your total",
    Effect.SAVE_FORCES: "up to {0} of the forces that you lose go to reserves",
    Effect.OVERRULE: "you win a tie, and cancel market cards that resolve after it",
}


def describe(card: MarketCard) -> str:
    return f"with {SLOT_OF[card.effect][1]}: {_DOES[card.effect].format(card.amount)}"


def plays_of(view: View, name: str) -> list[Play]:
    """Every way to play one card in this slot now."""
    card = view.pack.market_cards[name]
    targets: Sequence[int | str | None] = ()
    if view.public.phase is not Phase.MOVEMENT:
        if card.effect is Effect.FREE_REVIVAL:
            most = min(card.amount, view.mine.tanks)
            targets = [*view.mine.dead_leaders, *range(most, 0, -1)]
    elif card.effect is Effect.RICH_HARVEST:
        targets = [None]
    elif card.effect is Effect.SEE_HAND:
        targets = view.rivals
    elif card.effect is Effect.STEER_STORM:
        targets = range(card.amount + 1)
    return [Play(name, target) for target in targets]


class PlayCards(Decision):
    slot, title, nothing, rule = Slot.CARDS, "Cards", "play no card", "4.4"

    def playable(self, view: View) -> list[Play]:
        hand = dict.fromkeys(view.secrets.market_cards)
        return [play for name in hand for play in plays_of(view, name)]

    def question(self, view: View) -> str:
        names = dict.fromkeys(play.card for play in self.playable(view))
        return f"You may also play {listed(names)}." if names else ""

    def choices(self, view: View) -> Choices:
        return {"plays": [{"card": play.card, "on": play.on} for play in self.playable(view)]}

    def example(self, view: View) -> list[Order]:
        # A revival card would compete with the revival's own example for the dead.
        return [*self.playable(view)[:1]] if view.public.phase is Phase.MOVEMENT else []

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[str]:
        plays = [order for order in orders if isinstance(order, Play)]
        check_held(view, plays)
        tanks, named = view.mine.tanks, set()
        buys = any(isinstance(buy, Buy) and buy.count for buy in sheet.get(Slot.BUY, ()))
        for play in plays:
            card = view.pack.market_cards[play.card]
            legal = plays_of(view, play.card)
            if play.if_drawn and not buys and play.card not in view.secrets.market_cards:
                raise Illegal(play, "You buy no card in this wait, so none can be drawn", "4.2")
            if replace(play, if_drawn=False) not in legal:
                reason = f"{play.card} is played {describe(card)}"
                if card.effect is Effect.FREE_REVIVAL:
                    dead = [forces(view.mine.tanks), *view.mine.dead_leaders]
                    reason += f". You have {listed(dead)} in the tanks"
                near = [replace(each, if_drawn=play.if_drawn) for each in legal[:4]]
                raise Illegal(play, reason, self.rule, *near)
            if card.effect is Effect.FREE_REVIVAL:
                tanks -= play.on if isinstance(play.on, int) else 0
                if tanks < 0 or (isinstance(play.on, str) and play.on in named):
                    raise Illegal(play, "Your earlier card already brings those back", self.rule)
                named.add(play.on)
        return []
