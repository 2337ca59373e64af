"""A game that agrees with one seat's View, with the rivals' hands dealt by chance."""

from collections import Counter
from dataclasses import replace
from random import Random

from engine.bots.steady import plan_orders
from engine.decisions.planning import battle_of
from engine.orders.types import Plan, Play
from engine.state import Deck, Secrets, State
from engine.table import Table
from engine.view import View


def imagine(view: View, dice: Random) -> Table:
    """It is good until the end of the round, and has no traitors but this seat's."""
    secrets = {key: Secrets() for key in view.rivals} | {view.me: view.secrets.copy()}
    foreseen = view.secrets.foreseen
    for rival, cards in view.secrets.hands_seen.items():
        # A hand that has shrunk has lost cards in a battle, and nothing shows which.
        if len(cards) == view.hands[rival].battle:
            secrets[rival].battle_cards += cards
    for battle in view.battles:
        if isinstance(foreseen, str) and foreseen in view.pack.battle_cards and battle.planned:
            hand = secrets[battle.opponent(view.me)].battle_cards
            hand += [] if hand else [foreseen]
    decks = {name: _deal(view, name, secrets, dice) for name in ("battle", "market")}
    return Table(view.setting, State(view.public.copy(), secrets, decks), bytes(32))


def _deal(view: View, name: str, secrets: dict[str, Secrets], dice: Random) -> Deck:
    hands = {key: getattr(each, f"{name}_cards") for key, each in secrets.items()}
    discards = [view.top_discards[name]] if name in view.top_discards else []
    unseen = Counter(view.pack.decks[name])
    unseen.subtract([*discards, *(card for hand in hands.values() for card in hand)])
    cards = list(unseen.elements())
    dice.shuffle(cards)
    for rival in view.rivals:
        size = getattr(view.hands[rival], name)
        hands[rival] += [cards.pop() for _ in range(size - len(hands[rival]))]
    return Deck(cards, discards)


def imagine_plan(
    table: Table, view: View, shown: int | str | None, dice: Random
) -> tuple[Plan, tuple[Play, ...]]:
    """What the steady bot would plan against this seat. With prescience, it has seen `shown`."""
    battle = battle_of(view).copy()
    opponent, table.public.battles = battle.opponent(view.me), [battle]
    if battle.seer == opponent:
        battle.planned, table.secrets[opponent].foreseen = [view.me], shown
    plan, *cards = plan_orders(table.view(opponent), dice)
    assert isinstance(plan, Plan)
    if battle.seer == view.me and battle.asked:
        plan = replace(plan, **{battle.asked.value: view.secrets.foreseen})  # type: ignore[arg-type]
    return plan, tuple(card for card in cards if isinstance(card, Play))
