"""One small class a decision: what is asked, what is legal, and what silence means."""

from engine.decisions.base import Decision
from engine.decisions.before_battle import PickBattles, UsePrescience, UseVoice
from engine.decisions.cards import PlayCards
from engine.decisions.express_plans import MakeAllPlans
from engine.decisions.express_turn import TURN_DECISIONS
from engine.decisions.moving import MoveForces
from engine.decisions.opening import KeepTraitor, SteerStorm
from engine.decisions.planning import MakePlan
from engine.decisions.shipping import ShipForces
from engine.decisions.spending import BuyCards, ReviveForces
from engine.orders.types import Slot
from engine.view import View

DECISIONS: dict[Slot, Decision] = {
    decision.slot: decision
    for decision in (
        KeepTraitor(),
        SteerStorm(),
        BuyCards(),
        ReviveForces(),
        ShipForces(),
        MoveForces(),
        PlayCards(),
        PickBattles(),
        UseVoice(),
        UsePrescience(),
        MakePlan(),
    )
}
_EXPRESS = DECISIONS | {each.slot: each for each in (*TURN_DECISIONS, MakeAllPlans())}


def decisions_for(view: View) -> dict[Slot, Decision]:
    """The decisions as the game's pace asks them."""
    return _EXPRESS if view.setting.pace.express else DECISIONS
