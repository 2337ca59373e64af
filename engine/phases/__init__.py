"""One module a phase, reading like the rulebook.

`begin` does all that needs no decision and asks for what does. `resolve`
carries out the answers and may ask again. A phase ends when nothing is asked.
"""

from typing import Protocol

from engine.phases import (
    battle,
    collection,
    express_battles,
    express_turn,
    gain_cards,
    movement,
    revival,
    setup,
    spice_blow,
    storm,
)
from engine.state import Phase
from engine.table import Sealed, Table


class Begin(Protocol):
    def __call__(self, table: Table) -> None: ...


class Resolve(Protocol):
    def __call__(self, table: Table, sealed: Sealed) -> None: ...


BEGIN: dict[Phase, Begin] = {
    Phase.SETUP: setup.begin,
    Phase.STORM: storm.begin,
    Phase.SPICE_BLOW: spice_blow.begin,
    Phase.GAIN_CARDS: gain_cards.begin,
    Phase.REVIVAL: revival.begin,
    Phase.MOVEMENT: movement.begin,
    Phase.BATTLE: battle.begin,
    Phase.COLLECTION: collection.begin,
}
RESOLVE: dict[Phase, Resolve] = {
    Phase.SETUP: setup.resolve,
    Phase.STORM: storm.resolve,
    Phase.GAIN_CARDS: gain_cards.resolve,
    Phase.REVIVAL: revival.resolve,
    Phase.MOVEMENT: movement.resolve,
    Phase.BATTLE: battle.resolve,
}
# At express pace, the wait for gaining cards carries the round on as far as the battle plans.
EXPRESS_BEGIN = BEGIN | {Phase.GAIN_CARDS: express_turn.begin}
EXPRESS_RESOLVE = RESOLVE | {
    Phase.GAIN_CARDS: express_turn.resolve,
    Phase.BATTLE: express_battles.resolve,
}
_NEXT = dict(zip(Phase, list(Phase)[1:], strict=False))


def end_phase(table: Table) -> None:
    """Step to the next phase without beginning it."""
    public = table.public
    public.phase = _NEXT[public.phase]
    if public.phase in BEGIN or public.winners:
        return
    # The round's last phase has ended, and nobody has won.
    public.round += 1
    public.phase = Phase.STORM
    public.turn_order.append(public.turn_order.pop(0))  # rule 1.6
    table.state.shuffles.clear()
