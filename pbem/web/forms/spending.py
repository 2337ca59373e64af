"""Form fields for buying, reviving, and market cards that are played on their own."""

from dataclasses import replace

from engine.decisions import DECISIONS
from engine.decisions.cards import plays_of
from engine.effects import EFFECTS, PlayedOn, what_it_does
from engine.messages import Message, Text, forces
from engine.orders.types import FREE, Buy, Order, Play, Revive, Slot
from engine.state import Phase
from engine.view import View
from pbem.web.forms.draft import Draft, numbers


def buy(draft: Draft) -> list[Order]:
    choices = DECISIONS[Slot.BUY].choices(draft.view)
    stood = sum(order.count for order in draft.stood(Slot.BUY, Buy))
    count = draft.choose(
        "buy", Message("Market cards"), numbers(0, choices["most"]), stood, "chips"
    )
    cost, spice = count * choices["price"], draft.view.mine.spice
    draft.tally(Message("Cost: {cost} of your {count} spice.", cost=cost, count=spice))
    return [Buy(count)] if count else []


def cards(draft: Draft) -> list[Order]:
    view, stood = draft.view, draft.stood(Slot.CARDS, Play)
    hand = [(name, False) for name in view.secrets.market_cards]
    buys = any(isinstance(order, Buy) for order in draft.sheet.get(Slot.BUY, ()))
    if buys and view.public.phase is not Phase.MOVEMENT:
        hand += [(name, True) for name in view.pack.market_cards if _revives(view, name)]
    plays: list[Play] = []
    for number, (name, if_drawn) in enumerate(hand):
        legal = [replace(play, if_drawn=if_drawn) for play in plays_of(view, name)]
        offer: dict[Play | None, Text] = {None: Message("Do not play it")}
        offer |= {play: _target(view, play) for play in legal if _is_left(view, play, plays)}
        if len(offer) == 1:
            continue
        before = next((play for play in stood if play in offer), None)
        stood = [play for play in stood if play is not before]
        does = what_it_does(view.pack.market_cards[name])
        label = (
            Message("{card}, if you draw one: {does}", card=name, does=does)
            if if_drawn or name not in draft.whole_view.secrets.market_cards
            else Message("{card}: {does}", card=name, does=does)
        )
        if play := draft.choose(f"card{number}", label, offer, before):
            plays.append(play)
    return [*plays]


def _revives(view: View, card: str) -> bool:
    return EFFECTS[view.pack.market_cards[card].effect].target is PlayedOn.LEADER_OR_FORCES


def _is_left(view: View, play: Play, earlier: list[Play]) -> bool:
    """Two cards cannot bring back the same dead."""
    if not _revives(view, play.card):
        return True
    if isinstance(play.on, int):
        return sum(p.on for p in [play, *earlier] if isinstance(p.on, int)) <= view.mine.tanks
    return all(each.on != play.on for each in earlier)


def _target(view: View, play: Play) -> Text:
    if isinstance(play.on, int):
        return forces(play.on) if _revives(view, play.card) else str(play.on)
    return (
        view.setting.name(play.on)
        if play.on in view.rivals and play.on
        else play.on or Message("Play it")
    )


def revive(draft: Draft) -> list[Order]:
    view = draft.view
    choices = DECISIONS[Slot.REVIVE].choices(view)
    played = draft.sheet.get(Slot.CARDS, ())
    back = [play.on for play in played if isinstance(play, Play) and not play.if_drawn]
    most = min(choices["most"], view.mine.tanks - sum(on for on in back if isinstance(on, int)))
    stood = [item for order in draft.stood(Slot.REVIVE, Revive) for item in order.items]
    before = sum(item for item in stood if isinstance(item, int))
    before = min(most, choices["free"] if FREE in stood else before)
    count = (
        draft.choose("revive", Message("Forces"), numbers(0, most), before, "chips") if most else 0
    )
    cost = max(0, count - choices["free"]) * choices["price"]
    items: list[int | str] = [count] if count else []
    for number, (leader, price) in enumerate(choices["leaders"].items()):
        if leader not in back and cost + price <= choices["spice"]:
            label = Message("{leader}, for {count} spice", leader=leader, count=price)
            if draft.tick(f"revive_leader{number}", label, leader in stood):
                items.append(leader)
                cost += price
    draft.tally(Message("Cost: {count} spice.", count=cost))
    return [Revive(tuple(items))] if items else []
