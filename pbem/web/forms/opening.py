"""The traitor to keep, and the storm face."""

from engine.decisions import DECISIONS
from engine.decisions.opening import storm_toll
from engine.orders.types import Keep, Order, Slot, Storm
from engine.view import View
from engine.wording import listed
from pbem.web.forms.draft import Draft


def keep(draft: Draft) -> list[Order]:
    view = draft.view
    whose = {
        leader: "yours" if key == view.me else faction.name
        for key, faction in view.setting.factions.items()
        for leader in faction.leaders
    }
    offer = {
        leader: f"{leader} ({whose[leader]}, strength {view.pack.strength[leader]})"
        for leader in DECISIONS[Slot.KEEP].choices(view)["leaders"]
    }
    stood = draft.stood(Slot.KEEP, Keep)[0].leader
    return [Keep(draft.choose("keep", "Keep", offer, stood, "list"))]


def storm(draft: Draft) -> list[Order]:
    view = draft.view
    most = DECISIONS[Slot.STORM].choices(view)["most"]
    ways = {sectors: _toll(view, sectors) for sectors in range(most + 1)}
    stood = draft.stood(Slot.STORM, Storm)[0].sectors
    return [Storm(draft.choose("storm", "Sectors to move", ways, stood, "list"))]


def _toll(view: View, sectors: int) -> str:
    lost = [
        f"{toll} {'of yours' if faction == view.me else view.setting.name(faction)}"
        for faction in view.public.turn_order
        if (toll := storm_toll(view, faction, sectors))
    ]
    to = view.board.sector_after(view.public.storm, sectors)
    return f"{sectors}, to sector {to}: takes {listed(lost, empty='no forces')}"
