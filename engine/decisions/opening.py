"""The traitor to keep, and how far the storm goes on the storm face."""

from collections.abc import Sequence

from engine.decisions.base import Choices, Decision, Sheet
from engine.orders.errors import Illegal
from engine.orders.types import Keep, Order, Slot, Storm
from engine.traits import Trait
from engine.view import View
from engine.wording import listed


class KeepTraitor(Decision):
    slot, title, nothing, rule = Slot.KEEP, "Traitor", None, "1.2"

    def question(self, view: View) -> str:
        setting = view.setting
        offer = [
            f"{leader} ({'yours' if key == view.me else each.name}, {each.leaders[leader]})"
            for leader in view.secrets.traitor_offer
            for key, each in setting.factions.items()
            if leader in each.leaders
        ]
        return (
            f"Keep one traitor: {listed(offer, 'or')}. If a rival plays that leader against "
            "you, you win the battle at once. Keeping your own makes that leader safe."
        )

    def choices(self, view: View) -> Choices:
        return {"leaders": view.secrets.traitor_offer}

    def default(self, view: View) -> list[Order]:
        own, strength = view.setting.factions[view.me].leaders, view.pack.strength
        return [Keep(max(view.secrets.traitor_offer, key=lambda n: (n not in own, strength[n])))]

    def example(self, view: View) -> list[Order]:
        return self.default(view)

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[str]:
        keep, offer = self.only(orders), view.secrets.traitor_offer
        assert isinstance(keep, Keep)
        if keep.leader not in offer:
            reason = f"{keep.leader} is not among the traitors that you drew"
            raise Illegal(keep, reason, self.rule, *map(Keep, offer))
        return []


class SteerStorm(Decision):
    slot, title, nothing, rule = Slot.STORM, "Storm", None, "2.2"

    def question(self, view: View) -> str:
        return (
            f"You rolled the storm face. Move the storm 0 to {view.pack.longest_storm} sectors "
            f"on from sector {view.public.storm}. It sweeps the sand in each sector that it "
            "enters, or on 0 in the one where it stands."
        )

    def choices(self, view: View) -> Choices:
        return {"most": view.pack.longest_storm}

    def default(self, view: View) -> list[Order]:
        moves = range(view.pack.longest_storm + 1)
        return [Storm(min(moves, key=lambda sectors: storm_toll(view, view.me, sectors)))]

    def example(self, view: View) -> list[Order]:
        return self.default(view)

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[str]:
        storm, most = self.only(orders), view.pack.longest_storm
        assert isinstance(storm, Storm)
        if not 0 <= storm.sectors <= most:
            raise Illegal(storm, f"The storm moves 0 to {most} sectors", self.rule, Storm(most))
        return []


def storm_toll(view: View, faction: str, sectors: int) -> int:
    """The forces that a faction would lose to a storm of that length."""
    if view.setting.has(faction, Trait.SURVIVES_STORM):
        return 0
    held = view.public.holdings[faction].forces
    swept = view.board.swept(view.public.storm, sectors)
    return sum(held.get(place, 0) for sector in swept for place in view.board.sand_in(sector))
