"""The traitor to keep, and how far the storm goes on the storm face."""

from collections.abc import Sequence

from engine.decisions.base import Choices, Decision, Sheet
from engine.messages import Message, Text, listed, sentences
from engine.orders.errors import Illegal
from engine.orders.types import Keep, Order, Slot, Storm
from engine.traits import Trait
from engine.view import View


class KeepTraitor(Decision):
    slot, rule = Slot.KEEP, "1.2"
    title, nothing = Message("Traitor"), None

    def question(self, view: View) -> Text:
        setting = view.setting
        offer = [
            Message("{leader} (yours, {strength})", leader=leader, strength=each.leaders[leader])
            if key == view.me
            else Message(
                "{leader} ({faction}, {strength})",
                leader=leader,
                faction=each.name,
                strength=each.leaders[leader],
            )
            for leader in view.secrets.traitor_offer
            for key, each in setting.factions.items()
            if leader in each.leaders
        ]
        return Message("Keep one traitor: {leaders}.", leaders=listed(offer, "or"))

    def explanation(self, view: View) -> Text:
        return Message(
            "If a rival plays that leader against you, you win the battle at once. Keeping your "
            "own makes that leader safe."
        )

    def choices(self, view: View) -> Choices:
        return {"leaders": view.secrets.traitor_offer}

    def default(self, view: View) -> list[Order]:
        own, strength = view.setting.factions[view.me].leaders, view.pack.strength
        return [Keep(max(view.secrets.traitor_offer, key=lambda n: (n not in own, strength[n])))]

    def example(self, view: View) -> list[Order]:
        return self.default(view)

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        keep, offer = self.only(orders), view.secrets.traitor_offer
        assert isinstance(keep, Keep)
        if keep.leader not in offer:
            reason = Message("{leader} is not among the traitors that you drew", leader=keep.leader)
            raise Illegal(keep, reason, self.rule, *map(Keep, offer))
        return []


class SteerStorm(Decision):
    slot, rule = Slot.STORM, "2.2"
    title, nothing = Message("Storm"), None

    def question(self, view: View) -> Text:
        rolled = Message(
            "You rolled the storm face. Move the storm 0 to {most} sectors on from sector "
            "{sector}.",
            most=view.pack.longest_storm,
            sector=view.public.storm,
        )
        return sentences(rolled, _in_the_path(view))

    def explanation(self, view: View) -> Text:
        return Message(
            "It sweeps the sand in each sector that it enters, or on 0 in the one where it stands."
        )

    def choices(self, view: View) -> Choices:
        return {"most": view.pack.longest_storm}

    def default(self, view: View) -> list[Order]:
        moves = range(view.pack.longest_storm + 1)
        return [Storm(min(moves, key=lambda sectors: storm_toll(view, view.me, sectors)))]

    def example(self, view: View) -> list[Order]:
        return self.default(view)

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        storm, most = self.only(orders), view.pack.longest_storm
        assert isinstance(storm, Storm)
        if not 0 <= storm.sectors <= most:
            raise Illegal(
                storm,
                Message("The storm moves 0 to {most} sectors", most=most),
                self.rule,
                Storm(most),
            )
        return []


def _in_the_path(view: View) -> Text:
    """This seat's stacks that a storm could take, each with the lengths that would."""
    if view.has(Trait.SURVIVES_STORM):
        return ""
    board, storm, held = view.board, view.public.storm, view.mine.forces
    stacks = [
        Message(
            "{count} in {place} (on {steps} or more)", count=held[place], place=place, steps=steps
        )
        if steps
        else Message("{count} in {place} (on 0)", count=held[place], place=place)
        for steps in range(view.pack.longest_storm + 1)
        for place in board.sand_in(board.swept(storm, steps)[-1])
        if place in held
    ]
    if not stacks:
        return Message("It can take none of your forces.")
    return Message("It would take your {stacks:and}.", stacks=stacks)


def storm_toll(view: View, faction: str, sectors: int) -> int:
    """The forces that a faction would lose to a storm of that length."""
    if view.setting.has(faction, Trait.SURVIVES_STORM):
        return 0
    held = view.public.holdings[faction].forces
    swept = view.board.swept(view.public.storm, sectors)
    return sum(held.get(place, 0) for sector in swept for place in view.board.sand_in(sector))
