"""Fill in the forms of a whole wait: one in general, and one for each battle."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from engine.decisions import order_sets
from engine.decisions.base import Sheet
from engine.decisions.before_battle import PickBattles
from engine.interpret.learned.answers import (
    NO,
    UNSAID,
    Answers,
    Value,
    battle_answers,
    battles_apart,
    general_answers,
)
from engine.interpret.learned.fields import Field, Fields
from engine.interpret.learned.form import Form, Incomplete
from engine.interpret.learned.tokens import Token, inputs
from engine.orders.errors import Illegal
from engine.orders.types import (
    ANY_BATTLE,
    Ahead,
    Ask,
    If,
    Move,
    Order,
    Pass,
    Plan,
    Play,
    Ship,
    Slot,
    Voice,
)
from engine.state import Battle
from engine.view import View

# What a whole text is. The last needs more than the forms have, such as a condition.
ORDERS, QUESTION, TALK, BEYOND = KINDS = ("orders", "question", "talk", "beyond")
_OF_THINGS = ("card", "play", "revive_leader")


class Page(NamedTuple):
    """One pass of the network over the text. With several battles, each has its own."""

    battle: Battle | None
    inputs: list[list[str]]
    fields: Fields


def answers_of(view: View, orders: Sequence[Order], battle: Battle | None) -> Answers:
    return battle_answers(view, orders, battle) if battle else general_answers(view, orders)


def given(answers: Answers, asked: Field) -> Value:
    """What some orders say on a field."""
    return answers.get((asked.name, asked.about), NO if asked.name in _OF_THINGS else UNSAID)


def pages_of(view: View, tokens: list[Token], standing: Sheet) -> list[Page]:
    """The general page comes first. With at most one battle, all have the same inputs."""
    stood, example = order_sets.flat(standing), order_sets.example(view)
    defaults = [] if Slot.PLAN in view.slots else order_sets.flat(order_sets.complete(view, {}))
    battles: list[Battle | None] = [None, *battles_apart(view)]
    earlier = [answers_of(view, stood, battle) for battle in battles]
    stands = [{part for key, value in each.items() for part in (key[1], value)} for each in earlier]
    pages: list[Page] = []
    for at, battle in enumerate(battles):
        if at and not battles[2:]:
            rows = pages[0].inputs
        else:
            rows = inputs(view, tokens, stands[at] if at else set().union(*stands), battle)
        known = (answers_of(view, orders, battle) for orders in (defaults, example))
        pages.append(Page(battle, rows, Fields(view, tokens, earlier[at], *known)))
    return pages


def kind_field(page: Page) -> Field:
    return page.fields.field("kind", "", KINDS, {})


def topic_field(topics: Sequence[str]) -> Field:
    """For a text that is a question to us."""
    return Field("topic", "", list(topics), [[topic] for topic in topics])


def filled(
    pages: Sequence[Page], standing: Sheet, choose: Callable[[Page, Field], Value]
) -> list[Order]:
    """The orders that change what stands, or if none does, all. Raises `Incomplete`."""
    view, changed, every = pages[0].fields.view, list[Order](), list[Order]()
    for page in pages:
        form = Form(page.fields, standing, partial(choose, page))
        orders = form.for_battle(page.battle) if page.battle else form.general()
        every += orders
        if page.battle is None:
            changed += _changes(view, orders, standing)
        elif (
            Slot.PLAN not in view.slots
            or answers_of(view, orders, page.battle) != page.fields.earlier
        ):
            changed += orders
    return list(_for_all_battles(changed or every, len(pages) - 1))


def is_same(view: View, standing: Sheet, one: Sequence[Order], other: Sequence[Order]) -> bool:
    """Whether two readings leave the same orders standing, defaults included."""
    try:
        return _effect(view, standing, one) == _effect(view, standing, other)
    except Illegal:
        return False


def _effect(view: View, standing: Sheet, orders: Sequence[Order]) -> list[object]:
    sheet = {**standing, **order_sets.sort(view, orders, standing)}
    whole = order_sets.flat(order_sets.complete(view, sheet))
    found: list[object] = [sorted(str(order) for order in whole if is_beyond(order))]
    for battle in (None, *battles_apart(view)):
        answers = answers_of(view, whole, battle)
        if ("fight", 0) in answers:
            fights = PickBattles().ordered(view, whole)
            answers |= {("fight", nth): each.key for nth, each in enumerate(fights)}
        said = {key: value for key, value in answers.items() if value not in (0, NO)}
        # A worthless card is the same as a weapon and as a defense.
        found.append({key: key[0] == "card" or value for key, value in said.items()})
    return found


def is_beyond(order: Order) -> bool:
    """Whether an order has a part for which there is no field."""
    match order:
        case If() | Ahead():
            return True
        case Plan():
            return order.otherwise is not None or not order.reveal_traitor
        case Move():
            return order.otherwise is not None
        case Ship():
            return order.otherwise is not None and order.otherwise.otherwise is not None
        case Play():
            return order.if_drawn
    return False


def _changes(view: View, orders: Sequence[Order], standing: Sheet) -> list[Order]:
    sheet = order_sets.sort(view, orders, {})
    same = [s for s in standing if _key(view, sheet.get(s, ())) == _key(view, standing[s])]
    is_dropped = Slot.CARDS in standing and Slot.CARDS not in (*sheet, *same)
    kept = [order for order in orders if order_sets.slot_of(view.pack, order) not in same]
    return kept + [Pass(Slot.CARDS)] * is_dropped


def _key(view: View, orders: Sequence[Order]) -> object:
    sectors = [each.to.sector for each in orders if isinstance(each, Ship | Move) and each.to]
    return general_answers(view, orders), sectors


def _for_all_battles(orders: Sequence[Order], battles: int) -> Iterator[Order]:
    """One line for the Voice or prescience, where every battle has the same."""
    aimed = [order for order in orders if isinstance(order, Voice | Ask)]
    loose = {replace(order, target=ANY_BATTLE) for order in aimed}
    passed = {order for order in orders if order in (Pass(Slot.VOICE), Pass(Slot.ASK))}
    if passed and aimed:
        raise Incomplete
    yield from (order for order in orders if order not in (*aimed, *passed))
    yield from passed or (loose if len(loose) == 1 and len(aimed) >= battles else aimed)
