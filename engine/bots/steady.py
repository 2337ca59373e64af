"""A bot that plays by rules of thumb."""

from random import Random

from engine.bots.movement import march_orders
from engine.decisions import DECISIONS
from engine.decisions.before_battle import weapons_of_kind
from engine.decisions.opening import storm_toll
from engine.decisions.planning import armed, battle_of, free_leaders, held_as
from engine.decisions.spending import affordable
from engine.effects import Effect
from engine.orders.types import Buy, Order, Part, Plan, Play, Revive, Slot, Storm, Voice
from engine.state import Phase
from engine.traits import Use
from engine.view import View

_FOR_SHIPPING = 6


def steady_orders(view: View, dice: Random) -> list[Order]:
    """It leaves out each slot whose default it wants."""
    slots = view.slots
    if view.public.phase is Phase.MOVEMENT:
        return march_orders(view, dice) + spare_cards(view)
    if Slot.STORM in slots:
        return [Storm(_worst_storm(view, view.pack.longest_storm))]
    if view.public.phase is Phase.BATTLE:
        plan = plan_orders(view, dice) if Slot.PLAN in slots else []
        return plan + ([_voice(view)] if Slot.VOICE in slots else [])
    return _spending(view)


def _voice(view: View) -> Order:
    """Forbid the commonest weapon that no card in hand stops."""
    stopped = [view.pack.battle_cards[name].kind for name in held_as(view, Use.DEFENSE)]
    kinds = view.pack.weapon_kinds
    return Voice(False, max(kinds, key=lambda k: (k not in stopped, weapons_of_kind(view, k))))


def _worst_storm(view: View, most: int) -> int:
    def harm(sectors: int) -> int:
        theirs = sum(storm_toll(view, rival, sectors) for rival in view.rivals)
        return theirs - 3 * storm_toll(view, view.me, sectors)

    return max(range(most + 1), key=harm)


def spare_cards(view: View) -> list[Order]:
    """Spend the cards that would otherwise only fill the hand."""
    richest = max(view.rivals, key=lambda rival: view.public.holdings[rival].spice)
    plays: list[Order] = [Play(name, richest) for name in view.cards_with(Effect.SEE_HAND)[:1]]
    for name in view.cards_with(Effect.STEER_STORM)[:1]:
        plays.append(Play(name, _worst_storm(view, view.pack.market_cards[name].amount)))
    return plays


def _spending(view: View) -> list[Order]:
    pack, mine = view.pack, view.mine
    last_round = view.public.round == pack.rules.rounds
    spare = 0 if last_round else max(0, mine.spice - _FOR_SHIPPING)
    orders: list[Order] = []
    if Slot.REVIVE in view.slots:
        tanks = mine.tanks
        dead = sorted(mine.dead_leaders, key=lambda leader: -pack.strength[leader])
        for name in view.cards_with(Effect.FREE_REVIVAL)[:1]:
            extra = min(pack.market_cards[name].amount, tanks - pack.rules.free_revivals)
            if dead and pack.strength[dead[0]] >= extra:
                orders.append(Play(name, dead.pop(0)))
            elif extra > 1:
                orders.append(Play(name, extra))
                tanks -= extra
        count = min(tanks, pack.rules.free_revivals)
        while count < tanks and mine.reserves + count < 5 and spare >= pack.prices.revival:
            count, spare = count + 1, spare - pack.prices.revival
        leaders = [name for name in dead[:1] if dead[1:] and pack.strength[name] <= spare]
        spare -= sum(pack.strength[name] for name in leaders)
        orders.append(Revive((count, *leaders)))
    if Slot.BUY in view.slots:
        orders.insert(0, Buy(min(1, affordable(view, view.me, spare))))
    return orders


def plan_orders(view: View, dice: Random) -> list[Order]:
    """Dial a little over what the opponent is likely to total."""
    battle, strength = battle_of(view), view.pack.strength
    opponent = battle.opponent(view.me)
    mine, theirs = (view.forces_on(side, battle.ground) for side in (view.me, opponent))
    leaders, rivals = (
        sorted(free_leaders(view, side, battle.territory), key=lambda name: -strength[name])
        for side in (view.me, opponent)
    )
    # Always leading with the best would make the choice of a traitor too easy.
    leader = leaders[len(leaders) > 1 and dice.random() < 0.25] if leaders else None
    doomed = bool(leader) and _is_doomed(view, armed(view, battle, 0, leader))
    leader = leaders[-1] if doomed else leader
    cards = DECISIONS[Slot.PLAN].choices(view)["cards"]
    market = [view.pack.market_cards[name] for name in cards]
    bonus = sum(card.amount for card in market if card.effect is Effect.REINFORCE)
    their_dial = theirs - dice.choice((0, 1, 1))
    if battle.seer == view.me and isinstance(view.secrets.foreseen, int):
        their_dial = view.secrets.foreseen
    their_leader = strength[rivals[0]] if rivals else 0
    plan = armed(view, battle, 0, leader)
    weapon = view.pack.battle_cards.get(plan.weapon or "")
    if weapon and weapon.use is Use.WEAPON and battle.asked is not Part.DIAL:
        their_leader -= dice.choice((0, 0, their_leader // 2))
    needed = (
        their_dial + their_leader + 1 - bonus - (strength[leader] if leader and not doomed else 0)
    )
    dial = max(0, min(needed + dice.choice((0, 1, 2)), mine - 1))
    return [armed(view, battle, dial, leader), *map(Play, cards)]


def _is_doomed(view: View, plan: Plan) -> bool:
    """Whether prescience has shown a weapon that this plan's defense does not stop."""
    cards = view.pack.battle_cards
    weapon, defense = cards.get(str(view.secrets.foreseen)), cards.get(plan.defense or "")
    if weapon is None or weapon.use is not Use.WEAPON:
        return False
    return defense is None or defense.kind != weapon.kind
