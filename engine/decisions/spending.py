"""Buying market cards and reviving, which share one purse."""

from collections.abc import Sequence

from engine.decisions.base import Choices, Decision, Sheet
from engine.messages import Message, Text, forces, listed, sentences
from engine.orders.errors import Illegal
from engine.orders.types import FREE, Buy, Order, Play, Revive, Slot
from engine.view import View


def affordable(view: View, faction: str, spice: int) -> int:
    room = view.setting.market_hand - view.hands[faction].market
    paid_for = spice // view.pack.prices.market_card
    most = room if room < paid_for else paid_for  # several times faster than `min`
    return most if most > 0 else 0


def income(view: View, buyers: Sequence[str]) -> int:
    """The most that sealed purchases may yet pay the seller of cards (rule 4.3)."""
    if not view.setting.pace.simultaneous:
        return 0
    cards = 0
    for buyer in buyers:
        cards += affordable(view, buyer, view.public.holdings[buyer].spice)
    return cards * view.pack.prices.market_card


def sales(view: View) -> int:
    """The most that rivals' purchases may yet pay this seat: nothing, unless it sells the cards."""
    return income(view, view.rivals) if view.me == view.setting.card_seller else 0


def most_cards(view: View) -> int:
    spice, order = view.mine.spice, view.public.turn_order
    if view.me == view.setting.card_seller:
        spice += income(view, order[: order.index(view.me)])
    return affordable(view, view.me, spice)


def revival_purse(view: View) -> int:
    return view.mine.spice + sales(view)


def revival_items(orders: Sequence[Order]) -> list[int | str]:
    items: list[int | str] = []
    for order in orders:
        if type(order) is Revive:
            items += order.items
    return items


def revivable(
    view: View, items: Sequence[int | str], spice: int, tanks: int, dead: Sequence[str]
) -> tuple[int, list[str], int]:
    """The forces and leaders that `spice` brings back, and their price (rules 5.1, 5.2).

    What cannot be paid falls away from the end. Free forces are never lost that way.
    """
    free, price = view.pack.rules.free_revivals, view.pack.prices.revival
    count, leaders, cost, short = 0, [], 0, False
    for item in items:
        if isinstance(item, int) or item == FREE:
            wanted = min(item if isinstance(item, int) else free, tanks)
            count = min(wanted, free + (0 if short else (spice - cost) // price))
            cost += max(0, count - free) * price
            short |= count < wanted
        elif item in dead:
            short |= cost + view.pack.strength[item] > spice
            if not short:
                leaders.append(item)
                cost += view.pack.strength[item]
    return count, leaders, cost


def market_cards(count: int) -> Message:
    return Message("{count} market card", "{count} market cards", count=count)


class BuyCards(Decision):
    slot, rule = Slot.BUY, "4.2"
    title, nothing = Message("Buy"), Message("buy no cards")

    def question(self, view: View) -> Text:
        return Message(
            "You have {spice} spice. Buy up to {cards}, at {price} spice each.",
            cards=market_cards(most_cards(view)),
            price=view.pack.prices.market_card,
            spice=view.mine.spice,
        )

    def explanation(self, view: View) -> Text:
        seller = view.setting.card_seller
        payee = view.setting.name(seller) if seller and seller != view.me else Message("bank")
        return Message("You buy them unseen, and pay the {payee}.", payee=payee)

    def choices(self, view: View) -> Choices:
        return {"most": most_cards(view), "price": view.pack.prices.market_card}

    def example(self, view: View) -> list[Order]:
        return [Buy(min(1, affordable(view, view.me, view.mine.spice)))]

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        buy, most = self.only(orders), most_cards(view)
        assert isinstance(buy, Buy)
        cost, held = buy.count * view.pack.prices.market_card, view.hands[view.me].market
        if not 0 <= buy.count <= most:
            reason = Message(
                "That costs {cost} spice, and you have {spice}", cost=cost, spice=view.mine.spice
            )
            if buy.count + held > (limit := view.setting.market_hand):
                reason = Message(
                    "You hold {cards}, and the limit is {limit}",
                    cards=market_cards(held),
                    limit=limit,
                )
            raise Illegal(buy, reason, self.rule, Buy(most))
        if cost > view.mine.spice:
            return [Message("You get only the cards that you can pay for when your turn comes.")]
        return []


class ReviveForces(Decision):
    slot, rule = Slot.REVIVE, "5.1"
    title, nothing = Message("Revive"), Message("revive nothing")

    def question(self, view: View) -> Text:
        mine, pack = view.mine, view.pack
        parts = []
        if mine.tanks:
            parts.append(
                Message(
                    "You have {forces} in the tanks. The first {free} come back free, others for "
                    "{price} spice each.",
                    forces=forces(mine.tanks),
                    free=pack.rules.free_revivals,
                    price=pack.prices.revival,
                )
            )
        if mine.dead_leaders:
            prices = (
                Message("{leader} for {price} spice", leader=leader, price=pack.strength[leader])
                for leader in mine.dead_leaders
            )
            parts.append(Message("You can revive {leaders}.", leaders=listed(prices)))
        return sentences(*parts)

    def choices(self, view: View) -> Choices:
        pack, purse = view.pack, revival_purse(view)
        free, price = pack.rules.free_revivals, pack.prices.revival
        dead = {leader: pack.strength[leader] for leader in view.mine.dead_leaders}
        return {
            "most": min(view.mine.tanks, free + purse // price),
            "free": free,
            "price": price,
            "spice": purse,
            "leaders": {leader: cost for leader, cost in dead.items() if cost <= purse},
        }

    def default(self, view: View) -> list[Order]:
        return [Revive((FREE,))] if view.mine.tanks else super().default(view)

    def example(self, view: View) -> list[Order]:
        if view.mine.tanks:
            return [Revive((min(view.mine.tanks, view.pack.rules.free_revivals),))]
        bought = min(1, affordable(view, view.me, view.mine.spice)) * (Slot.BUY in view.slots)
        left = view.mine.spice - bought * view.pack.prices.market_card
        paid = [name for name in view.mine.dead_leaders if view.pack.strength[name] <= left]
        return [Revive((leader,)) for leader in paid[:1]]

    def check(self, view: View, orders: Sequence[Order], sheet: Sheet) -> list[Text]:
        tanks, dead = view.mine.tanks, list(view.mine.dead_leaders)
        for play in sheet.get(Slot.CARDS, ()):
            if isinstance(play, Play) and not play.if_drawn:
                tanks -= play.on if isinstance(play.on, int) else 0
                dead = [leader for leader in dead if leader != play.on]
        tanks = max(0, tanks)
        self._check_items(view, orders, tanks, dead)
        items, purse = revival_items(orders), revival_purse(view)
        cost = revivable(view, items, 10**6, tanks, dead)[2]
        if cost > purse:
            count, leaders, _ = revivable(view, items, purse, tanks, dead)
            nearest = Revive((count, *leaders) if count or not leaders else tuple(leaders))
            reason = Message(
                "That costs {cost} spice, and you have {spice}", cost=cost, spice=view.mine.spice
            )
            rule = "5.2" if any(item in dead for item in items) else self.rule
            raise Illegal(orders[-1], reason, rule, nearest)
        if not cost:
            return []
        bought = sum(buy.count for buy in sheet.get(Slot.BUY, ()) if isinstance(buy, Buy))
        left = max(0, view.mine.spice - bought * view.pack.prices.market_card)
        if cost > left:
            return [
                Message(
                    "The revival costs {cost} spice, and you are sure of only {left} by then. What "
                    "you cannot pay for falls away from its end.",
                    cost=cost,
                    left=left,
                )
            ]
        return []

    def _check_items(
        self, view: View, orders: Sequence[Order], tanks: int, dead: Sequence[str]
    ) -> None:
        left, numbered = list(dead), False
        for order in orders:
            for item in revival_items([order]):
                if isinstance(item, int) or item == FREE:
                    if numbered:
                        raise Illegal(
                            order, Message("Give one number of forces to revive"), self.rule
                        )
                    numbered = True
                    if isinstance(item, int) and not 0 <= item <= tanks:
                        reason = Message(
                            "You have {forces} in the tanks to revive", forces=forces(tanks)
                        )
                        most = min(tanks, self.choices(view)["most"])
                        raise Illegal(order, reason, self.rule, Revive((most,)))
                elif item in left:
                    left.remove(item)
                else:
                    reason = Message("{leader} is not a leader of yours in the tanks", leader=item)
                    raise Illegal(order, reason, "5.2", *(Revive((name,)) for name in left))
