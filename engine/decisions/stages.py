"""Cut an express wait into its stages, each seen as a game at postal pace would show it.

So the checks, bots, forms and interpreter of one decision serve every pace.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from engine.decisions.base import Sheet
from engine.decisions.spending import revivable, revival_items
from engine.effects import timing_of
from engine.orders.types import FREE, Buy, Order, Pass, Play, Slot
from engine.paces import PACES
from engine.state import Battle, Pace, Phase, Public, Secrets
from engine.view import View

SPENDING = (Slot.KEEP, Slot.BUY, Slot.REVIVE)
MARCHING = (Slot.SHIP, Slot.MOVE)
PREPARING = (Slot.FIGHT, Slot.VOICE, Slot.ASK)


def is_whole_turn(view: View) -> bool:
    """Whether the open wait asks for everything from buying to prescience."""
    return view.setting.pace.express and view.public.phase is Phase.GAIN_CARDS


def is_all_plans(view: View) -> bool:
    return view.setting.pace.express and view.public.phase is Phase.BATTLE


def _by_post(view: View, public: Public, secrets: Secrets | None = None) -> View:
    setting = replace(view.setting, pace=PACES[Pace.POSTAL])
    return replace(view, setting=setting, public=public, secrets=secrets or view.secrets)


def _asking(view: View, slots: Sequence[Slot]) -> dict[str, tuple[Slot, ...]]:
    """The requests for these slots, and beside any of them, for cards."""
    return {
        faction: tuple(slot for slot in asked if slot in (*slots, Slot.CARDS))
        for faction, asked in view.public.requests.items()
        if set(slots).intersection(asked) or (Slot.CARDS in asked and slots is MARCHING)
    }


def revives(view: View, order: Order) -> bool:
    """Whether an order plays a card in the revival."""
    cards = view.pack.market_cards
    return isinstance(order, Play) and timing_of(cards[order.card]).phase is Phase.REVIVAL


def spending_sheet(view: View, sheet: Sheet) -> dict[Slot, Sequence[Order]]:
    plays = [order for order in sheet.get(Slot.CARDS, ()) if revives(view, order)]
    return {s: sheet[s] for s in SPENDING if s in sheet} | ({Slot.CARDS: plays} if plays else {})


def marching_sheet(view: View, sheet: Sheet) -> dict[Slot, Sequence[Order]]:
    plays = [o for o in sheet.get(Slot.CARDS, ()) if not (revives(view, o) or isinstance(o, Pass))]
    return {s: sheet[s] for s in MARCHING if s in sheet} | ({Slot.CARDS: plays} if plays else {})


def spending_view(view: View) -> View:
    return _by_post(view, replace(view.public, requests=_asking(view, SPENDING)))


def marching_view(
    view: View, sheet: Sheet, income: int = 0, pays: bool = True, drawn: Iterable[str] = ()
) -> View:
    """The position after the sheet's purchases and revival, with `income` and `drawn` cards.

    Unless it `pays`, they have cost nothing.
    """
    mine, secrets = view.mine.copy(), view.secrets.copy()
    bought = sum(order.count for order in sheet.get(Slot.BUY, ()) if isinstance(order, Buy))
    mine.spice = max(0, mine.spice + income - pays * bought * view.pack.prices.market_card)
    for play in sheet.get(Slot.CARDS, ()):
        if isinstance(play, Play) and revives(view, play) and isinstance(play.on, int):
            count = min(play.on, mine.tanks) * (not (pays and play.if_drawn))
            mine.tanks, mine.reserves = mine.tanks - count, mine.reserves + count
    items = revival_items(sheet[Slot.REVIVE]) if Slot.REVIVE in sheet else [FREE]
    count, _, cost = revivable(view, items, mine.spice, mine.tanks, mine.dead_leaders)
    mine.tanks, mine.reserves = mine.tanks - count, mine.reserves + count
    mine.spice -= pays * cost
    secrets.market_cards += drawn
    public = replace(
        view.public,
        phase=Phase.MOVEMENT,
        holdings=view.public.holdings | {view.me: mine},
        requests=_asking(view, MARCHING),
    )
    return _by_post(view, public, secrets)


def preparing_view(view: View) -> View:
    """A battle with nobody in particular, for which the Voice and prescience are asked."""
    slots = tuple(slot for slot in view.slots if slot in (Slot.VOICE, Slot.ASK))
    battle = Battle(view.board.sink, (view.board.sink,), view.me, view.rivals[0])
    battle.undecided = [(view.me, slot) for slot in slots]
    public = replace(view.public, phase=Phase.BATTLE, battles=[battle], requests={view.me: slots})
    return _by_post(view, public)


def to_plan(view: View) -> list[Battle]:
    """The battles that this seat is asked to plan now, in the order in which they are fought."""
    return [battle for battle in view.battles if view.me not in battle.planned]


def will_see(view: View, battle: Battle) -> bool:
    """Whether prescience has yet to show this seat anything of a battle."""
    return battle.seer == view.me and not battle.begun


def battle_view(view: View, battle: Battle) -> View:
    """One battle, as if no other were to come. A seer who has seen nothing plans like anyone."""
    alone, opponent = battle.copy(), battle.opponent(view.me)
    if will_see(view, battle):
        alone.seer = alone.asked = None
    alone.begun, alone.planned = True, [opponent] * (alone.seer == view.me)
    asked = [view.me] if alone.seer else alone.sides
    public = replace(view.public, battles=[alone], requests=dict.fromkeys(asked, (Slot.PLAN,)))
    return _by_post(view, public)


def seeing_view(view: View, battle: Battle, seen: int | str | None) -> View:
    """The battle as it would be once prescience has shown `seen`."""
    shown = replace(view, secrets=replace(view.secrets, foreseen=seen))
    return battle_view(shown, replace(battle, begun=True))
