"""Battle cards are drawn and market cards bought. By post, revival shares the wait."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from engine.decisions.spending import affordable, most_cards
from engine.events import Kind
from engine.messages import Message
from engine.orders.types import Buy, Order, Slot
from engine.phases import revival, setup
from engine.table import Sealed, Table


def fill_hands(table: Table) -> None:
    """Everyone draws battle cards up to a full hand (rule 4.1)."""
    for faction in table.public.turn_order:
        hand = table.secrets[faction].battle_cards
        if (missing := table.pack.rules.battle_hand - len(hand)) > 0:
            table.deal("battle", faction, missing)


def begin(table: Table) -> None:
    fill_hands(table)
    setup.ask_for_traitors(table)
    table.public.yet_to_act = list(table.public.turn_order)
    table.ask_in_turn(partial(_slots, table))


def _slots(table: Table, faction: str) -> list[Slot]:
    view = table.view(faction)
    can_buy = most_cards(view) > 0
    slots = [Slot.BUY] if can_buy or table.ask_needlessly else []
    if table.setting.pace.merged_waits:
        slots += revival.slots_for(view, may_draw=can_buy)
    return slots


def resolve(table: Table, sealed: Sealed) -> None:
    if Slot.KEEP in chain(*sealed.values()):
        setup.resolve(table, sealed)
    for faction, sheet in table.in_turn(sealed):  # rule 4.3
        buy(table, faction, sheet.get(Slot.BUY, ()))
    if table.setting.pace.merged_waits:
        revival.resolve(table, sealed)
    table.ask_in_turn(partial(_slots, table))


def buy(table: Table, faction: str, orders: Sequence[Order]) -> None:
    """The number is declared and paid before any is drawn (rules 4.2, 4.3)."""
    holdings, seller = table.holdings[faction], table.setting.card_seller
    for order in orders:
        if type(order) is not Buy or not order.count:
            continue
        count = min(order.count, affordable(table.view(faction), faction, holdings.spice))
        if count < order.count:
            table.fail(faction, order, Message("You could pay for only {count}", count=count))
        if count:
            cost = count * table.pack.prices.market_card
            holdings.spice -= cost
            payee = seller if seller != faction else None
            if payee:
                table.holdings[payee].spice += cost
            table.announce(Kind.BOUGHT, faction=faction, count=count, cost=cost, payee=payee)
            table.deal("market", faction, count)
