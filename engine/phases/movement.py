"""In turn order, each faction may ship once, then move once (rule 6.1)."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress

from engine.decisions import conditionals
from engine.decisions.moving import first_march, split_moves
from engine.decisions.shipping import alternatives, landing, split_shipment
from engine.events import Kind
from engine.orders.errors import Illegal
from engine.orders.types import Order, Play, Slot
from engine.phases.market_cards import play_card
from engine.table import Sealed, Table
from engine.traits import Trait
from engine.view import View

_TURN = (Slot.SHIP, Slot.MOVE, Slot.CARDS)


def begin(table: Table) -> None:
    table.public.yet_to_act = list(table.public.turn_order)
    table.ask_in_turn(partial(_slots, table))


def _slots(table: Table, faction: str) -> list[Slot]:
    """From public facts alone: any card in the hand might be one that is played now."""
    holdings, storm = table.holdings[faction], table.public.storm
    has_cards = bool(table.secrets[faction].market_cards)
    can_pay = holdings.spice >= table.pack.prices.shipping or has_cards
    ships = holdings.reserves > 0 and (can_pay or table.setting.has(faction, Trait.DEPLOYS))
    moves = ships or any(table.board.reach(place, storm, 1) for place in holdings.forces)
    return list(_TURN) if table.ask_needlessly else list(compress(_TURN, (ships, moves, has_cards)))


def resolve(table: Table, sealed: Sealed) -> None:
    for faction, sheet in table.in_turn(sealed):
        view = table.view(faction)
        if conditionals.choices_in(sheet):
            sheet = conditionals.settle(sheet, partial(conditionals.seen, view))
        shipment, moves, cards = map(sheet.get, _TURN)
        ship(table, view, shipment or ())
        move(table, view, moves or ())
        for play in cards or ():
            if type(play) is Play:
                play_card(table, faction, play)
    table.ask_in_turn(partial(_slots, table))


def ship(table: Table, view: View, orders: Sequence[Order]) -> None:
    """A shipment that an earlier turn has blocked costs nothing and keeps its cards."""
    order, plays, free = split_shipment(view, orders)
    if not order or not order.count:
        return
    holdings = view.mine
    for each in alternatives(order) if order.otherwise else [order]:
        try:
            place, count, cost = landing(view, each, free)
        except Illegal as refusal:
            # Without its fallback, which may yet land.
            table.fail(view.me, replace(each, otherwise=None), refusal.reason)
            continue
        if not count:
            return
        for play in plays:
            play_card(table, view.me, play)
        holdings.spice -= cost
        holdings.reserves -= count
        holdings.forces[place] = holdings.forces.get(place, 0) + count
        kind = Kind.SHIPPED if each.to else Kind.DEPLOYED
        table.announce(kind, faction=view.me, count=count, to=place, cost=cost)
        return


def move(table: Table, view: View, orders: Sequence[Order]) -> None:
    """A move that needed a blocked shipment is cancelled, and keeps its cards too."""
    legs, extra = split_moves(view, orders)
    made = 0
    for leg in legs:
        try:
            march = first_march(view, view.mine.forces, leg)
        except Illegal as refusal:
            table.fail(view.me, refusal.order, refusal.reason)
            continue
        for play in [extra.pop(), *leg.cards] if made else leg.cards:
            play_card(table, view.me, play)
        march.apply(view.mine.forces)
        made += 1
        table.announce(Kind.MOVED, faction=view.me, taken=march.taken, to=march.to)
    for play in extra if made == len(legs) else ():
        play_card(table, view.me, play)
