"""Hints: the orders that the steady bot would give, each with a reason for a new player."""

from random import Random

from engine.bots.express import at_any_pace
from engine.bots.steady import steady_orders
from engine.decisions import order_sets, stages
from engine.decisions.before_battle import fits
from engine.decisions.planning import battle_of
from engine.messages import Message, Text, forces, sentences
from engine.orders import types as orders
from engine.report.news import troops
from engine.traits import Terrain
from engine.view import View


def hint(view: View, dice: Random) -> list[tuple[str, Text]]:
    """Each order with its reason. The bot sees only the player's View."""
    sheet = order_sets.complete(
        view, order_sets.sort(view, at_any_pace(steady_orders)(view, dice), {})
    )
    chosen = [order for order in order_sets.flat(sheet) if not isinstance(order, orders.Pass)]
    nothing = ("pass", Message("Nothing within your means and reach is worth its cost now."))
    return [(str(order), _why(view, order)) for order in chosen] or [nothing]


def _why(view: View, order: orders.Order) -> Text:
    match order:
        case orders.Keep(leader) if leader in view.setting.factions[view.me].leaders:
            return Message("You drew only your own leaders, so make the strongest safe.")
        case orders.Keep():
            return Message(
                "The strongest rival leader on offer is the likeliest to be played against you."
            )
        case orders.Storm():
            return Message("That costs your rivals the most forces, for the fewest of yours.")
        case orders.Buy(0):
            return Message(
                "Your spice is worth more for shipping, and it counts in the final score."
            )
        case orders.Buy():
            return Message("You can afford a card and still pay for a shipment.")
        case orders.Revive():
            return Message(
                "Free forces are always worth taking; pay only when you are running short."
            )
        case orders.Ship(_, None):
            return Message("Deploying is free, and forces in the Polar Sink are safe and central.")
        case orders.Ship(_, to) | orders.Move(_, _, to) if to:
            return _why_there(view, to.territory)
        case orders.Fight():
            return Message("Fight for a stronghold first, while all your leaders are free.")
        case orders.Voice():
            return Message("That is the commonest weapon that you have no defense against.")
        case orders.Ask():
            return Message("Knowing the weapon lets you pick the defense that saves your leader.")
        case orders.If():
            return Message("Each case meets what prescience shows with the best that you hold.")
        case orders.Plan(dial, leader):
            fitting = (b for b in stages.to_plan(view) if fits(view, order.target, b))
            battle = next(fitting) if stages.is_all_plans(view) else battle_of(view)
            total = dial + (view.pack.strength[leader] if leader else 0)
            left = forces(view.forces_on(view.me, battle.ground) - dial)
            return Message(
                "That totals {total} if your leader lives, and a win leaves you {forces} there.",
                total=total,
                forces=left,
            )
    return Message("The card helps now, and playing it frees room in your hand.")


def _why_there(view: View, territory: str) -> Text:
    places = view.board.places[territory]
    spice = sum(view.public.spice.get(place, 0) for place in places)
    why = Message(
        "{place} is safe from the storm, and close to much of the board.", place=territory
    )
    if view.board.terrain(places[0]) is Terrain.STRONGHOLD:
        why = Message("{place} is a stronghold, and strongholds win the game.", place=territory)
    elif spice:
        why = Message("{place} has {amount} spice to collect.", place=territory, amount=spice)
    there = view.occupants(territory).items()
    if rivals := [troops(view.setting, n, f) for f, n in there if f != view.me]:
        return sentences(
            why, Message("It is worth a battle with the {forces:and} there.", forces=rivals)
        )
    return why
