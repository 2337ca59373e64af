"""A bot that samples what is hidden, and picks what gives it the best chance to win the game."""

from random import Random

from engine.bots.search.plan import search_plan
from engine.bots.search.turn import search_turn
from engine.bots.steady import spare_cards, steady_orders
from engine.decisions.planning import held_as
from engine.orders.types import Ask, Keep, Order, Part, Plan, Play, Slot
from engine.state import Phase
from engine.traits import Use
from engine.view import View

SAMPLES = 40


def search_orders(view: View, dice: Random, samples: int = SAMPLES) -> list[Order]:
    """Searches turns and battle plans. Most small decisions go by the steady bot's rules."""
    if view.public.phase is Phase.MOVEMENT:
        return search_turn(view, dice, samples) + spare_cards(view)
    orders = steady_orders(view, dice)
    if Slot.PLAN in view.slots:
        others = [order for order in orders if not isinstance(order, Plan | Play)]
        orders = search_plan(view, dice, 2 * samples) + others
    if Slot.KEEP in view.slots:
        orders.append(_traitor(view))
    if Slot.ASK in view.slots:
        orders.append(_question(view))
    return orders


def _traitor(view: View) -> Keep:
    """The rival leader who stands highest in its own faction, and so will lead most often."""
    rank = {
        name: (key == view.me, place, -faction.leaders[name])
        for key, faction in view.setting.factions.items()
        for place, name in enumerate(sorted(faction.leaders, key=lambda n: -faction.leaders[n]))
    }
    return Keep(min(view.secrets.traitor_offer, key=rank.__getitem__))


def _question(view: View) -> Ask:
    """Ask for the weapon, unless the hand has a choice of weapons and none of defenses."""
    cards = view.pack.battle_cards
    weapons, defenses = (
        {cards[name].kind for name in held_as(view, use)} for use in (Use.WEAPON, Use.DEFENSE)
    )
    stoppable = {card.kind for card in cards.values() if card.use is Use.DEFENSE}
    has_choice = len(weapons) > 1 and weapons <= stoppable
    return Ask(Part.DEFENSE if has_choice and len(defenses) < 2 else Part.WEAPON)
