"""Forces and leaders come back from the tanks."""

from collections.abc import Sequence

from engine.decisions.spending import revivable, revival_items, revival_purse
from engine.messages import Message
from engine.orders.types import Order, Play, Revive, Slot
from engine.phases.market_cards import play_card
from engine.table import Sealed, Table
from engine.view import View


def begin(table: Table) -> None:
    if not table.setting.pace.merged_waits:
        table.public.yet_to_act = list(table.public.turn_order)
        _ask_next(table)


def _ask_next(table: Table) -> None:
    needless = [Slot.REVIVE, Slot.CARDS] if table.ask_needlessly else []
    table.ask_in_turn(lambda faction: needless or slots_for(table.view(faction), may_draw=False))


def slots_for(view: View, may_draw: bool) -> list[Slot]:
    """From public facts alone: any card in the hand might be one that revives."""
    mine = view.mine
    if not (mine.tanks or mine.dead_leaders):
        return []
    if may_draw or view.hands[view.me].market:
        return [Slot.REVIVE, Slot.CARDS]
    purse = revival_purse(view)
    forces = mine.tanks and (view.pack.rules.free_revivals or purse >= view.pack.prices.revival)
    leaders = any(view.pack.strength[leader] <= purse for leader in mine.dead_leaders)
    return [Slot.REVIVE] if forces or leaders else []


def resolve(table: Table, sealed: Sealed) -> None:
    for faction, sheet in table.in_turn(sealed):
        if cards := sheet.get(Slot.CARDS):
            plays = [play for play in cards if type(play) is Play]
            # A card that is in hand already goes to the play that counts on it.
            for play in sorted(plays, key=lambda play: play.if_drawn):
                play_revival_card(table, faction, play)
        if orders := sheet.get(Slot.REVIVE):
            revive(table, faction, orders)
    if not table.setting.pace.merged_waits:
        _ask_next(table)


def play_revival_card(table: Table, faction: str, play: Play) -> None:
    if play.card not in table.secrets[faction].market_cards:
        table.fail(faction, play, Message("You did not draw it"))
        return
    play_card(table, faction, play)


def revive(table: Table, faction: str, orders: Sequence[Order]) -> None:
    """Priced now, with whatever spice the purchases have left or brought (rules 5.1, 5.2)."""
    if not (items := revival_items(orders)):
        return
    view, holdings = table.view(faction), table.holdings[faction]
    paid = wanted = revivable(view, items, 10**6, holdings.tanks, holdings.dead_leaders)
    if wanted[2] > holdings.spice:
        paid = revivable(view, items, holdings.spice, holdings.tanks, holdings.dead_leaders)
        table.fail(faction, Revive(tuple(items)), Message("You could not pay for all of it"))
    table.revive(faction, *paid)
