"""At express pace, one wait holds every order from buying to prescience.

They are carried out phase by phase, in the rules' order. Each `if` is settled as its phase comes.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from engine.decisions import conditionals, stages
from engine.decisions.base import Sheet
from engine.decisions.moving import split_moves
from engine.decisions.shipping import most_deployed, most_shipped, split_shipment
from engine.decisions.spending import most_cards
from engine.messages import Message
from engine.orders.types import Move, Order, Play, Ship, Slot
from engine.phases import express_battles, gain_cards, movement, revival, setup
from engine.phases.market_cards import play_card
from engine.state import Phase
from engine.table import Sealed, Table
from engine.traits import Trait
from engine.view import View


def begin(table: Table) -> None:
    gain_cards.fill_hands(table)
    setup.ask_for_traitors(table)
    for faction in table.public.turn_order:
        table.ask(faction, _slots(table.view(faction)))


def _slots(view: View) -> list[Slot]:
    """From public facts alone: a card in the hand, or one to be bought, might be any card."""
    mine, buys = view.mine, most_cards(view) > 0
    has_cards = buys or view.hands[view.me].market > 0
    sells = view.setting.card_seller == view.me
    can_pay = mine.spice >= view.pack.prices.shipping or has_cards or sells
    ships = bool(mine.reserves or mine.tanks) and (can_pay or view.has(Trait.DEPLOYS))
    may_fight = ships or bool(mine.forces)
    asked = {
        Slot.BUY: buys,
        Slot.REVIVE: Slot.REVIVE in revival.slots_for(view, may_draw=buys),
        Slot.SHIP: ships,
        Slot.MOVE: may_fight,
        Slot.CARDS: has_cards,
        Slot.FIGHT: may_fight and view.public.turn_order[-1] != view.me,  # rule 7.3
        Slot.VOICE: may_fight and view.has(Trait.VOICE),
        Slot.ASK: may_fight and view.has(Trait.PRESCIENCE),
    }
    return [slot for slot, needed in asked.items() if needed]


def _settled(table: Table, faction: str, sheet: Sheet, slots: Sequence[Slot]) -> Sheet:
    part = {slot: sheet[slot] for slot in slots if slot in sheet}
    return conditionals.settle(part, partial(conditionals.seen, table.view(faction)))


def resolve(table: Table, sealed: Sealed) -> None:
    turns = table.in_turn(sealed)
    if any(Slot.KEEP in sheet for sheet in sealed.values()):
        setup.resolve(table, {key: _settled(table, key, each, [Slot.KEEP]) for key, each in turns})
    for faction, sheet in turns:
        gain_cards.buy(
            table, faction, _settled(table, faction, sheet, [Slot.BUY]).get(Slot.BUY, ())
        )
    for faction, sheet in turns:
        due = _settled(table, faction, sheet, [Slot.REVIVE, Slot.CARDS])
        revival.resolve(table, {faction: stages.spending_sheet(table.view(faction), due)})
    table.public.phase = Phase.MOVEMENT
    for faction, sheet in turns:
        due = _settled(table, faction, sheet, [*stages.MARCHING, Slot.CARDS])
        _march(table, faction, stages.marching_sheet(table.view(faction), due))
    table.public.phase = Phase.BATTLE
    express_battles.find(table)
    prepared = {key: _settled(table, key, sheet, stages.PREPARING) for key, sheet in turns}
    express_battles.prepare(table, prepared)


def _march(table: Table, faction: str, sheet: Sheet) -> None:
    ordered = _without_undrawn(table, faction, sheet.get(Slot.SHIP, ()))
    shipment = _paid_for(table, faction, ordered)
    movement.ship(table, table.view(faction), shipment)
    view = table.view(faction)
    moves = _without_undrawn(table, faction, sheet.get(Slot.MOVE, ()))
    legs, extra = split_moves(view, moves)
    for leg in legs[1 + len(extra) :]:
        table.fail(faction, leg.move, Message("You did not draw the card for a second move"))
    kept: list[Order] = [*extra]
    for leg in legs[: 1 + len(extra)]:
        kept += [*leg.cards, leg.move]
    if shipment != ordered:
        kept = [_with_those_there(view, order) for order in kept]
    movement.move(table, view, kept)
    for play in _without_undrawn(table, faction, sheet.get(Slot.CARDS, ())):
        if isinstance(play, Play):
            play_card(table, faction, play)


def _without_undrawn(table: Table, faction: str, orders: Sequence[Order]) -> list[Order]:
    """A card that is in hand already goes to the play that counts on it."""
    hand, kept = list(table.secrets[faction].market_cards), list(orders)
    for play in sorted((o for o in orders if isinstance(o, Play)), key=lambda play: play.if_drawn):
        if play.card in hand:
            hand.remove(play.card)
        else:
            kept.remove(play)
            table.fail(faction, play, Message("You did not draw it"))
    return kept


def _paid_for(table: Table, faction: str, orders: list[Order]) -> list[Order]:
    """The shipment, cut to what the spice and reserves now cover."""
    view = table.view(faction)
    ship, _, free = split_shipment(view, orders)

    def cut(each: Ship) -> Ship:
        most = (most_shipped if each.to else most_deployed)(view, free)
        return Ship(min(each.count, most), each.to, each.otherwise and cut(each.otherwise))

    if ship is None:
        return orders
    if (paid := cut(ship)).count < ship.count:
        reason = Message("You could bring in only {count}", count=paid.count)
        table.fail(faction, replace(ship, otherwise=None), reason)
    return [paid if order is ship else order for order in orders]


def _with_those_there(view: View, order: Order) -> Order:
    """After a shipment was cut, a move that counted on all of it takes those that came."""
    if not isinstance(order, Move):
        return order
    there = view.forces_on(view.me, view.board.places[order.origin.territory])
    return replace(order, count=None) if 0 < there < (order.count or 0) else order
