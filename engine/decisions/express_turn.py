"""The decisions of an express turn. Each is checked on the position that its stage could find."""

from collections.abc import Sequence

from engine.decisions import stages
from engine.decisions.base import Choices, Decision, Sheet
from engine.decisions.before_battle import PickBattles, UsePrescience, UseVoice
from engine.decisions.cards import PlayCards
from engine.decisions.moving import MoveForces
from engine.decisions.shipping import (
    ShipForces,
    landings,
    most_deployed,
    most_shipped,
    split_shipment,
)
from engine.decisions.spending import BuyCards, ReviveForces, sales
from engine.messages import Message, Text, forces, listed, sentences
from engine.orders.errors import Illegal
from engine.orders.grammar import PART_NAMES
from engine.orders.types import Ask, Buy, Fight, Move, Order, Part, Pass, Play, Slot, Voice
from engine.traits import kind_text
from engine.view import View


def _example_view(view: View) -> View:
    """The position after the examples for buying and reviving."""
    asked = [each for each in (BuyCards(), ReviveForces()) if each.slot in view.slots]
    return stages.marching_view(view, {each.slot: each.example(view) for each in asked})


def hopeful_view(view: View, sheet: Sheet) -> View:
    """The best that the movement could find. What is then lacking falls away."""
    return stages.marching_view(view, sheet, sales(view), pays=False)


def _check_drawn(view: View, orders: Sequence[Order], sheet: Sheet) -> None:
    buys = any(isinstance(buy, Buy) and buy.count for buy in sheet.get(Slot.BUY, ()))
    for play in orders if not buys else ():
        if isinstance(play, Play) and play.if_drawn and play.card not in view.secrets.market_cards:
            reason = Message("You buy no card in this wait, so none can be drawn")
            raise Illegal(play, reason, "4.2")


class ReviveFirst(ReviveForces):
    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        return super().check(view, orders, stages.spending_sheet(view, sheet))


class ShipLater(ShipForces):
    def question(self, view: View) -> Text:
        more = Message("The others' purchases may pay for more.") if sales(view) else ""
        marching = stages.marching_view(view, {})
        reserves = forces(marching.mine.reserves)
        has = Message("You have {forces} in reserve.", forces=reserves)
        if marching.mine.reserves > view.mine.reserves:
            has = Message("With the free revivals you have {forces} in reserve.", forces=reserves)
        # The question on buying gives the spice, if it is asked.
        spice = Message("You have {spice} spice.", spice=view.mine.spice)
        return sentences("" if Slot.BUY in view.slots else spice, has, self.offer(marching), more)

    def explanation(self, view: View) -> Text:
        paying = Message(
            "Your spice pays for cards first, then for revival, and the shipment shrinks to what "
            'is left. For a card that you buy now, write "play Guild Bribe if drawn".'
        )
        return sentences(paying, super().explanation(view))

    def choices(self, view: View) -> Choices:
        return super().choices(hopeful_view(view, {}))

    def example(self, view: View) -> list[Order]:
        return super().example(_example_view(view))

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        _check_drawn(view, orders, sheet)
        hopeful, sure = hopeful_view(view, sheet), stages.marching_view(view, sheet)
        notes = super().check(hopeful, orders, sheet)
        held = [order for order in orders if not (isinstance(order, Play) and order.if_drawn)]
        ship, _, free = split_shipment(view, held)
        most = (most_shipped if ship and ship.to else most_deployed)(sure, free)
        if any(landing.forces > most for landing in landings(hopeful, orders)):
            short = Message(
                "After buying and reviving, you are sure to bring in only {count}. The rest fall "
                "away if you cannot pay for them.",
                count=most,
            )
            notes.append(short)
        return notes


class MoveLater(MoveForces):
    def example(self, view: View) -> list[Order]:
        """The usual one if it leads to spice or a stronghold, or else another that does."""
        prizes = {*view.board.strongholds, *view.public.spice} - view.mine.forces.keys()
        usual = super().example(view)
        if any(isinstance(move, Move) and str(move.to) in prizes for move in usual):
            return usual
        ways = [
            (sum(view.occupants(view.board.territory_of[to]).values()), -stack["forces"], start, to)
            for start, stack in self.choices(view)["from"].items()
            for to in prizes.intersection(stack["to"])
        ]
        if not ways:
            return usual
        *_, start, to = min(ways)
        return [Move(max(1, view.mine.forces[start] // 2), view.spot(start), view.spot(to))]

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        _check_drawn(view, orders, sheet)
        return super().check(hopeful_view(view, sheet), orders, sheet)


class PlayEitherStage(PlayCards):
    def playable(self, view: View) -> list[Play]:
        later = stages.marching_view(view, {})
        return [*super().playable(view), *super().playable(later)]

    def example(self, view: View) -> list[Order]:
        return PlayCards().example(stages.marching_view(view, {}))

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        reviving = [order for order in orders if stages.revives(view, order)]
        others = [order for order in orders if not stages.revives(view, order)]
        notes = PlayCards().check(view, reviving, sheet)
        return notes + PlayCards().check(hopeful_view(view, sheet), others, sheet)


def _check_targets(view: View, orders: Sequence[Order], rule: str) -> list[Text]:
    aimed = [order for order in orders if isinstance(order, Fight | Voice | Ask)]
    for at, order in enumerate(aimed):
        if order.target.opponent not in (None, *view.rivals):
            raise Illegal(order, Message("That faction is no rival of yours in this game"), rule)
        if any(earlier.target == order.target for earlier in aimed[:at]):
            reason = Message("You have one such order a battle; say which battle each is for")
            raise Illegal(order, reason, rule)
    return []


class RankBattles(PickBattles):
    nothing = Message("fight for strongholds first")

    def question(self, view: View) -> Text:
        return ""

    def explanation(self, view: View) -> Text:
        return Message(
            'If you get several battles, strongholds come first, unless you write "fight in" and '
            "a place."
        )

    def default(self, view: View) -> list[Order]:
        return [Pass(self.slot)]

    def example(self, view: View) -> list[Order]:
        return []

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        return _check_targets(view, orders, self.rule)


class VoiceAhead(UseVoice):
    def question(self, view: View) -> Text:
        return Message(
            'For any battle this round, the Voice forbids ("voice no") or demands ("voice use") '
            "one kind of weapon: {kinds}.",
            kinds=listed(map(kind_text, view.pack.weapon_kinds), "or"),
        )

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        return _check_targets(view, orders, self.rule)


class PrescienceAhead(UsePrescience):
    def question(self, view: View) -> Text:
        return Message(
            "For any battle this round, name the part of their plan to foresee: {parts}.",
            parts=listed((PART_NAMES[part] for part in Part), "or"),
        )

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        return _check_targets(view, orders, self.rule)


TURN_DECISIONS: tuple[Decision, ...] = (
    ReviveFirst(),
    ShipLater(),
    MoveLater(),
    PlayEitherStage(),
    RankBattles(),
    VoiceAhead(),
    PrescienceAhead(),
)
