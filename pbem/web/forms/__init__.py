"""Build the order form. It only writes order text, which the engine checks like any other."""

from collections.abc import Callable, Mapping, Sequence

from engine.decisions import order_sets, stages
from engine.decisions.base import Sheet
from engine.messages import Message
from engine.orders.types import If, Move, Order, Pass, Slot
from engine.view import View
from pbem.web.forms import battle, express, moving, opening, shipping, spending
from pbem.web.forms.draft import KEPT, Draft

# In the order of asking: a Ghola changes what is left to revive.
_ASKERS: dict[Slot, Callable[[Draft], Sequence[Order]]] = {
    Slot.KEEP: opening.keep,
    Slot.STORM: opening.storm,
    Slot.BUY: spending.buy,
    Slot.SHIP: shipping.ship,
    Slot.MOVE: moving.move,
    Slot.CARDS: spending.cards,
    Slot.REVIVE: spending.revive,
    Slot.FIGHT: battle.fight,
    Slot.VOICE: battle.voice,
    Slot.ASK: battle.ask,
    Slot.PLAN: battle.plan,
}


def _as_written(draft: Draft, slot: Slot) -> Sequence[Order]:
    """Keep a slot that holds an `if`, which no list can show, until the player unticks it.
    Keep a move after such a shipment too: the lists cannot know where its forces will be."""
    follows = draft.stood(slot, Move) and If in map(type, draft.sheet.get(Slot.SHIP, ()))
    if not (draft.stood(slot, If) or follows):
        return ()
    stood = draft.standing[slot]
    label = Message("Keep: {line}", line=order_sets.text_of(stood))
    return stood if draft.tick(f"{slot}{KEPT}", label, True) else ()


def fill(view: View, standing: Sheet, given: Mapping[str, str] | None) -> Draft:
    draft = Draft(view, standing, given)
    if stages.is_whole_turn(view):
        express.turn(draft, _ask)
    elif stages.is_all_plans(view):
        express.plans(draft)
    else:
        _ask(draft)
    draft.sections = [each for each in draft.sections if each.fields or each.remark]
    return draft


def _ask(draft: Draft) -> None:
    view = draft.view
    # A card that is bought in this wait can be played in it, though none is asked for.
    asked = {*view.slots, *{Slot.CARDS}.intersection(order_sets.open_slots(view))}
    for slot, asker in _ASKERS.items():
        if slot in asked:
            draft.begin(slot)
            draft.sheet[slot] = _as_written(draft, slot) or asker(draft) or [Pass(slot)]
