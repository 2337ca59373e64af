"""The forms of an express wait: the fields of each stage, asked on the position that it finds."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.decisions import conditionals, plan_sets, stages
from engine.decisions.before_battle import describe
from engine.decisions.express_plans import Case, cases, joined
from engine.decisions.planning import MakePlan
from engine.decisions.spending import sales
from engine.effects import timing_of
from engine.messages import Message, Text
from engine.orders.grammar import PART_NAMES
from engine.orders.types import (
    Ask,
    Branch,
    Buy,
    Fight,
    If,
    Order,
    Pass,
    Plan,
    Play,
    ShowFirst,
    Sight,
    Slot,
    Spot,
    Target,
    Voice,
)
from engine.state import Battle, Phase
from engine.traits import kind_text
from engine.view import View
from pbem.web.forms import battle as battle_fields
from pbem.web.forms.draft import KEPT, Draft


def turn(draft: Draft, ask: Callable[[Draft], None]) -> None:
    """`ask` adds the fields for `draft.view`, as at any other pace."""
    view, standing = draft.view, draft.standing
    draft.view = stages.spending_view(view)
    ask(draft)
    spent = dict(draft.sheet)
    hoped = _cards_hoped_for(draft)
    draft.view = stages.marching_view(view, spent, sales(view), drawn=hoped)
    draft.standing = {slot: _marked(orders, ()) for slot, orders in standing.items()}
    draft.sheet.pop(Slot.CARDS, None)
    ask(draft)
    draft.sheet |= {s: _marked(draft.sheet[s], hoped) for s in stages.MARCHING if s in draft.sheet}
    cards = [*spent.get(Slot.CARDS, ()), *_marked(draft.sheet.get(Slot.CARDS, ()), hoped)]
    plays = list(dict.fromkeys(o for o in cards if isinstance(o, If))) or cards
    draft.sheet[Slot.CARDS] = [o for o in plays if not isinstance(o, Pass)] or [Pass(Slot.CARDS)]
    draft.view, draft.standing = view, standing
    for slot in (slot for slot in (Slot.VOICE, Slot.ASK, Slot.FIGHT) if slot in view.slots):
        draft.begin(slot)
        draft.sheet[slot] = _kept(draft, slot) or _prepare(draft, slot) or [Pass(slot)]


def _cards_hoped_for(draft: Draft) -> list[str]:
    """With a purchase, one of each card for the turn that is not in hand, if the player wants."""
    view = draft.whole_view
    if not any(isinstance(order, Buy) for order in draft.sheet.get(Slot.BUY, ())):
        return []
    cards, hand = view.pack.market_cards, view.secrets.market_cards
    usable = [n for n in cards if timing_of(cards[n]).phase is Phase.MOVEMENT and n not in hand]
    plays = (o for orders in draft.standing.values() for o in orders if isinstance(o, Play))
    draft.fold(Message("Cards that you may draw"))
    label = Message("Show the fields for playing those in this turn")
    return usable if draft.tick("hope", label, any(play.card in usable for play in plays)) else []


def _marked(orders: Sequence[Order], hoped: Sequence[str]) -> list[Order]:
    """The orders with `if drawn` on the cards that are `hoped` for, and on no others."""
    return [replace(o, if_drawn=o.card in hoped) if isinstance(o, Play) else o for o in orders]


def _kept(draft: Draft, slot: Slot) -> Sequence[Order]:
    """What a mail has said more finely than the lists can is kept, until it is unticked."""
    stood = draft.standing.get(slot, ())
    is_aimed = any(isinstance(o, Voice | Ask) and o.target != Target() for o in stood)
    if not (is_aimed or stood[1:] or draft.stood(slot, If)):
        return ()
    label = Message("Keep: {line}", line="; ".join(map(str, stood)))
    return stood if draft.tick(f"{slot}{KEPT}", label, True) else ()


def _prepare(draft: Draft, slot: Slot) -> list[Order]:
    view = draft.view
    if slot is Slot.VOICE:
        stood = next(iter(draft.stood(slot, Voice)), None)
        offer = battle_fields.voices(view, Target())
        chosen: Order | None = draft.choose("voice0", Message("In any battle"), offer, stood)
    elif slot is Slot.ASK:
        asked = next(iter(draft.stood(slot, Ask)), None)
        chosen = draft.choose("ask0", Message("In any battle"), battle_fields.asks(Target()), asked)
    else:
        firsts: dict[Fight | None, Text] = {None: Message("Strongholds")}
        firsts |= {Fight(Target(key)): view.setting.name(key) for key in view.rivals}
        places = sorted(set(view.board.territories) - {view.board.sink})
        firsts |= {Fight(Target(None, Spot(name))): name for name in places}
        named = next(iter(draft.stood(slot, Fight)), None)
        chosen = draft.choose("fight0", Message("First"), firsts, named)
    return [chosen] if chosen else []


def plans(draft: Draft) -> None:
    view, orders = draft.view, list[Order]()
    for number, (battle, stood) in enumerate(plan_sets.by_battle(view, draft.standing[Slot.PLAN])):
        draft.view, draft.prefix = stages.battle_view(view, battle), f"b{number}_"
        draft.begin(Slot.PLAN, explained=not number)
        draft.sections[-1].title = describe(view, battle)
        if stages.will_see(view, battle):
            group = _foreseeing(draft, battle, stood)
        else:
            group = _with_fallback(draft, stood, may_be_spoilt=number > 0)
        orders += (plan_sets.aimed(o, plan_sets.shortest_target(view, battle)) for o in group)
    draft.view, draft.prefix, draft.sheet = view, "", {Slot.PLAN: orders}


def _plan(draft: Draft, stood: Sequence[Order]) -> list[Order]:
    """The fields of one plan for `draft.view`, set to `stood` if that is a plan."""
    is_plan = isinstance(stood[0], Plan)
    draft.standing = {Slot.PLAN: stood if is_plan else MakePlan().default(draft.view)}
    given = draft.given
    if given and f"{draft.prefix}dial" not in given:  # a tick has just brought these fields up
        draft.given = None
    orders = battle_fields.plan(draft)
    draft.given = given
    return orders


def _with_fallback(draft: Draft, stood: Sequence[Order], may_be_spoilt: bool) -> list[Order]:
    if isinstance(stood[0], If):
        label = Message("Keep: {line}", line="; ".join(map(str, stood)))
        if draft.tick(f"plan{KEPT}", label, True):
            return list(stood)
    plan, *cards = _plan(draft, stood)
    assert isinstance(plan, Plan)
    fallback = stood[0].otherwise if isinstance(stood[0], Plan) else None
    if may_be_spoilt or fallback:
        draft.fold(Message("If an earlier battle spoils this plan"))
        label = Message("Use a second plan, and do not ask me again")
        if draft.tick("else", label, fallback is not None):
            # Its market cards are those of the first plan.
            bare = replace(draft.view.secrets, market_cards=[])
            draft.view, draft.prefix = replace(draft.view, secrets=bare), f"{draft.prefix}else_"
            second = _plan(draft, [fallback or plan])[0]
            assert isinstance(second, Plan)
            plan = replace(plan, otherwise=second)
    return [plan, *cards]


def _foreseeing(draft: Draft, battle: Battle, stood: Sequence[Order]) -> list[Order]:
    view, prefix = draft.whole_view, draft.prefix
    label = Message("Show me first, and ask for my plan then. This costs everyone a wait.")
    if draft.tick("first", label, isinstance(stood[0], ShowFirst)):
        return [ShowFirst()]
    *named, other = cases(view, battle)
    draft.view = stages.seeing_view(view, battle, other.seen)
    stood_usually = _stood_for(draft.view, stood)
    usual, branches = tuple(_plan(draft, stood_usually)), []
    for number, case in enumerate(named):
        draft.view = stages.seeing_view(view, battle, case.seen)
        draft.prefix, stood_then = f"{prefix}c{number}_", _stood_for(draft.view, stood)
        draft.fold(_title(case, battle))
        orders, differs = usual, [*stood_then] != [*stood_usually]
        if draft.tick("own", Message("Use another plan then"), differs):
            orders = tuple(_plan(draft, stood_then if differs else usual))
        branches.append(Branch(case.condition, orders))
    return joined([*branches, Branch((), usual)])


def _stood_for(seeing: View, stood: Sequence[Order]) -> Sequence[Order]:
    if not isinstance(stood[0], If):
        return stood
    return [
        *(conditionals.chosen(stood[0], conditionals.seen(seeing, stood[0])) or stood[:1]),
        *stood[1:],
    ]


def _title(case: Case, battle: Battle) -> Message:
    part = PART_NAMES[battle.asked or ""]
    fact = case.condition[0].fact
    if fact.sight is Sight.DIAL:
        return Message("If their dial is {least} or more", least=fact.least)
    return Message("If their {part} is {seen}", part=part, seen=kind_text(fact.name or ""))
