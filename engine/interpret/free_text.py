"""From free text to every reading of it that the open decision allows."""

from dataclasses import dataclass

from engine.decisions import decisions_for, order_sets
from engine.decisions.base import Sheet
from engine.interpret.audit import unaccounted
from engine.interpret.battle import battle_meanings
from engine.interpret.clauses import PARTS, VERBS, Clause, Mood, clauses_of
from engine.interpret.english import ENGLISH
from engine.interpret.linking import link
from engine.interpret.marching.fallbacks import find_fallback, mentions_fallback
from engine.interpret.marching.movement import turn_meanings
from engine.interpret.meanings import Meanings, is_legal, left_over
from engine.interpret.prose import is_prose
from engine.interpret.spending import spending_meanings
from engine.interpret.storm import storm_meanings
from engine.interpret.tagging import tag_text
from engine.interpret.tags import NAMES, Tag
from engine.messages import Message
from engine.orders.types import Move, Order, Pass, Ship
from engine.state import Phase
from engine.traits import Trait
from engine.view import View

_SMALL_TALK = {Tag.WORD, Tag.SIGN_OFF, Tag.REQUEST, Tag.ME, Tag.STATE, Tag.YOU, Tag.FOR}
_MOST_CLAUSES = 40  # that hold a number or a name; the ways to group them grow fast
MENTION = Message("I am not sure that you mean this as an order.")
_UNSURE = Message("You sound unsure, so I have not taken this as an order.")


@dataclass(frozen=True)
class FreeText:
    """`talk` holds the lines that gave nothing to any reading.

    It `has_order` if a clause is shaped like one, whether or not for the open decision.
    """

    meanings: Meanings
    talk: list[str]
    talk_is_close: bool
    has_order: bool


def clauses_in(view: View, text: str) -> list[Clause]:
    return clauses_of(view, link(view, tag_text(view, ENGLISH, text)))


def is_small_talk(view: View, text: str) -> bool:
    """Whether nothing in a text could add to, change or take back an order beside it."""
    return not text or all(clause.tags <= _SMALL_TALK for clause in clauses_in(view, text))


def has_pieces(view: View, text: str) -> bool:
    """Whether a text has a number, a name or a part of a plan."""
    return any(clause.has(Tag.AMOUNT, *NAMES, *PARTS) for clause in clauses_in(view, text))


def is_unknown(view: View, word: str) -> bool:
    """Whether a word means nothing in an order, unlike "Max", "Will" or "Paul"."""
    return all(p.weak or p.tag in (Tag.WORD, Tag.STOP) for p in tag_text(view, ENGLISH, word))


def read_free_text(view: View, text: str, standing: Sheet) -> FreeText:
    fallback = find_fallback(view, text) if view.public.phase is Phase.MOVEMENT else None
    if fallback:
        free = read_free_text(view, fallback.text_without, standing)
        fallback.add_to(free.meanings, standing)
        return free
    free = _read(view, text, standing, clauses := clauses_in(view, text))
    if view.public.phase is Phase.MOVEMENT and free.meanings and (words := mentions_fallback(text)):
        free.meanings.ask(left_over(words))
    if any(clause.mood is Mood.WONDER and clause.used for clause in clauses):
        found = free.meanings
        if found.doubt is not _UNSURE or not any(
            is_legal(view, standing, c) for c in found.candidates
        ):
            clauses = clauses_in(view, text)
            for clause in clauses:
                clause.mood = Mood.QUESTION if clause.mood is Mood.WONDER else clause.mood
            return _read(view, text, standing, clauses)
    return free


def _read(view: View, text: str, standing: Sheet, clauses: list[Clause]) -> FreeText:
    lines = [{piece.line for piece in clause.pieces} for clause in clauses]
    is_close = [
        clause.has(Tag.AMOUNT, Tag.PLACE, Tag.BATTLE_CARD, Tag.MARKET_CARD) for clause in clauses
    ]
    if sum(c.is_meant and c.has(Tag.AMOUNT, *NAMES) for c in clauses) > _MOST_CLAUSES:
        found = Meanings()
        found.ask(Message("That is more than one turn's orders. Please send just those for now."))
        return FreeText(found, [], True, True)
    found = _meanings(view, clauses, standing)
    is_idle = all(isinstance(order, Pass) for each in found.candidates for order in each)
    sources = [clause for clause in clauses if clause.used]
    if (
        is_idle
        and any(found.candidates)
        and all(c.unknown_words > 1 or c.mood is not Mood.ORDER for c in sources)
    ):
        found = Meanings()  # a "no" or a "hold" in a chat
    if not found:
        found = whole_answer(view, clauses, standing)
    _add_orders_ahead(view, text, found)
    is_doubted = any(
        clause.has(Tag.UNSURE)
        or (_leans_on_earlier_orders(clause) and not standing)
        or (clause.mood in (Mood.DOUBT, Mood.WONDER) and clause.used)
        for clause in clauses
    )
    first_used = next((at for at, clause in enumerate(clauses) if clause.used), len(clauses))
    has_correction = any(clause.corrects and clause.used for clause in clauses)
    for clause in clauses[first_used:]:
        is_applied = has_correction and not clause.has(Tag.COMPEL, Tag.FORBID)
        if (
            clause.corrects
            and clause.is_meant
            and not (clause.used or is_applied)
            and _changes_something(clause)
        ):
            found.ask(Message("You seem to change your mind, and I cannot tell to what."))
    if found and is_doubted:
        found.doubt = found.doubt or _UNSURE
    legal = [
        each for each in dict.fromkeys(found.candidates) if each and is_legal(view, standing, each)
    ]
    fresh = clauses_in(view, text) if len(legal) == 1 else []
    if fresh and (spare := unaccounted(view, fresh, legal[0])):
        found.ask(left_over(spare.words))
    used = {
        n for clause, numbers in zip(clauses, lines, strict=True) if clause.used for n in numbers
    }
    given = [line.strip() for n, line in enumerate(text.splitlines()) if n in used]
    sentences = {clause.sentence for clause in clauses if clause.used}
    around = [clause for clause in fresh if clause.sentence in sentences]
    if len(legal) == 1 and given and is_prose(around, given, legal[0]):
        found.ask(MENTION)
    return FreeText(
        found,
        [
            line.strip()
            for n, line in enumerate(text.splitlines())
            if line.strip() and not (found and n in used)
        ],
        any(close and not clause.used for clause, close in zip(clauses, is_close, strict=True)),
        any(
            c.mood is Mood.ORDER
            and c.pieces
            and c.pieces[0].tag in VERBS
            and c.has(Tag.AMOUNT, *NAMES)
            and c.unknown_words < 2
            for c in clauses
        ),
    )


def _leans_on_earlier_orders(clause: Clause) -> bool:
    return clause.has(Tag.UNCHANGED) and not clause.has(Tag.BATTLE_CARD, Tag.KIND, Tag.PAST)


def _changes_something(clause: Clause) -> bool:
    return clause.has(Tag.COMPEL, Tag.FORBID, Tag.CANCEL) or (
        clause.has(Tag.AMOUNT, *NAMES)
        and clause.unknown_words < 2
        and not clause.has(Tag.FACTION)
        and not (clause.has(Tag.LEADER) and clause.pieces[0].text.lower() == "sorry")
    )


def _meanings(view: View, clauses: list[Clause], standing: Sheet) -> Meanings:
    if not view.slots:
        return Meanings()
    match view.public.phase:
        case Phase.STORM:
            return storm_meanings(view, clauses)
        case Phase.MOVEMENT:
            return turn_meanings(view, clauses, standing)
        case Phase.BATTLE:
            return battle_meanings(view, clauses, standing)
    return spending_meanings(view, clauses, standing)


def whole_answer(view: View, clauses: list[Clause], standing: Sheet) -> Meanings:
    """ "Nothing from me", "go with the default", "scratch that"."""
    found = Meanings()
    for clause in clauses if view.slots else ():
        approves = clause.has(Tag.EXAMPLE, Tag.DEFAULT) and clause.has(Tag.YES) and not clauses[2:]
        is_meant = clause.is_meant or (approves and clause.mood is not Mood.QUESTION)
        if not is_meant or clause.unknown_words > 2 or clause.has(*NAMES):
            continue
        if clause.has(Tag.EXAMPLE, Tag.DEFAULT) and clause.has(Tag.EXCEPT, Tag.AMOUNT):
            continue
        orders: list[Order] = []
        if clause.has(Tag.DEFAULT) and not clause.has(Tag.NOT):
            orders = [
                order for slot in view.slots for order in decisions_for(view)[slot].default(view)
            ]
        elif clause.has(Tag.EXAMPLE) and not clause.has(Tag.NOT):
            orders = order_sets.example(view)
        elif (clause.has(Tag.PASS) and clause.unknown_words < 2 and not clause.has(Tag.NOT)) or (
            len(clauses) == 1 and clause.tags - {Tag.NOW, Tag.ME, Tag.SIGN_OFF} == {Tag.NONE}
        ):
            orders = [Pass()]
        if orders:
            found.candidates, clause.used = [tuple(orders)], True
    return found


def _add_orders_ahead(view: View, text: str, found: Meanings) -> None:
    """A whole shipment or move before its time is offered as an order ahead, and never assumed."""
    if view.public.phase not in (Phase.SETUP, Phase.GAIN_CARDS, Phase.REVIVAL):
        return
    clauses = clauses_in(view, text)
    if not any(clause.is_meant and clause.has(Tag.SHIP, Tag.MOVE) for clause in clauses):
        return
    wanted = {clause.sentence for clause in clauses if clause.has(Tag.SHIP, Tag.MOVE)}
    of_now = (Tag.BUY, Tag.REVIVE, Tag.CARD, Tag.STORM, Tag.SECTOR, Tag.TANKS, Tag.FREE)
    later = [c for c in clauses if c.sentence in wanted and not c.has(*of_now)]
    turn = turn_meanings(view, later, {})
    legal = [each for each in turn.candidates if each and is_legal(view, {}, each)]
    is_named = any(clause.has(Tag.PLACE) for clause in later) or view.has(Trait.DEPLOYS)
    steps = [order for each in legal for order in each if isinstance(order, Ship | Move)]
    if steps and is_named and not turn.doubt:
        found.add([*legal, *[()] * bool(found)])
        found.ask(Message("Shipping and moving come later. Shall I keep that order until then?"))
