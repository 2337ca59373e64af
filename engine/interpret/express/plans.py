"""Read the plans of an express battle wait: one for each battle, and for each thing foreseen."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.decisions import plan_sets, stages
from engine.decisions.base import Sheet
from engine.interpret.before_battle import battles_named
from engine.interpret.english import ENGLISH
from engine.interpret.express.by_leader import texts_by_leader
from engine.interpret.express.cutting import cut, joined, placed
from engine.interpret.free_text import FreeText, clauses_in, read_free_text, whole_answer
from engine.interpret.meanings import Meaning, Meanings, is_legal
from engine.interpret.tagging import Placed
from engine.interpret.tags import BREAKS, Piece, Tag
from engine.messages import Message
from engine.orders.types import (
    NONE,
    Branch,
    Clause,
    Fact,
    If,
    Order,
    Part,
    Plan,
    ShowFirst,
    Sight,
    Slot,
)
from engine.state import Battle
from engine.view import View

_SHOW_FIRST = re.compile(
    r"\b(?:show|see|look|peek|tell me|know)\b[^.!?\n]{0,40}\b(?:first|before (?:i|we))\b"
    r"|\bwait (?:and|to) see\b",
    re.IGNORECASE,
)
_OTHERWISE = re.compile(
    r"\b(?:otherwise|or else|(?:for )?(?:anything|everything) else(?! (?:the same|as|stays|is))"
    r"|(?<!thing )else|if not|failing that|in any other case)\b[ ,:]*",
    re.IGNORECASE,
)
_NTH_BATTLE = re.compile(
    r"\b(?:(?:in|for) )?the (first|second|third|fourth|last)(?: (?:one|battle|fight))?\b",
    re.IGNORECASE,
)
_OF_ALL = re.compile(
    r"[^.!?\n,]*\b(?:(?:in|for) (?:all|both|each|every)(?: of)?(?: the| my)? (?:battle|fight)s?"
    r"|in (?:all|both|each) of them|everywhere)\b[^.!?\n,]*",
    re.IGNORECASE,
)
_SAME_CARDS = re.compile(r"\b(?:the )?same (?:cards|gear|kit)\b", re.IGNORECASE)
_OLD_NUMBER = re.compile(r"\b(?:instead of|rather than|not) (\d\d?)\b", re.IGNORECASE)
_UNCLEAR_CASES = Message("I could not read a whole plan for each of your cases.")


class Case(NamedTuple):
    """With no `fact`, it is for when no other case holds."""

    fact: Fact | None
    text: str


def read_plans(view: View, text: str, standing: Sheet) -> FreeText:
    found = _read_by_battle(view, text, standing)
    if _sure(found) or not (texts := texts_by_leader(view, text)):
        return found
    texts = _with_shared_parts(view, text, texts)
    battles = [battle for battle in stages.to_plan(view) if battle.key in texts]
    again = joined(text, [_for_battle(view, b, texts[b.key], standing) for b in battles], False)
    plans = [order for order in _sure(again) or () if isinstance(order, Plan | If)]
    return again if len(plans) == len(battles) else found


def _read_by_battle(view: View, text: str, standing: Sheet) -> FreeText:
    battles = stages.to_plan(view)
    text = _with_battles_named(view, battles, text) if battles[1:] else text

    def battle_at(row: Sequence[Placed], at: int) -> str | None:
        if row[at].piece.tag not in (Tag.PLACE, Tag.FACTION):
            return None
        near = [
            p.piece for p in row[max(0, at - 3) : at + 4] if p.piece.tag in (Tag.PLACE, Tag.FACTION)
        ]
        named = battles_named(view, [row[at].piece])
        named = named if len(named) == 1 else battles_named(view, [row[at].piece, *near])
        return named[0].key if len(named) == 1 and named[0] in battles else None

    texts, is_torn = cut(text, placed(view, text), battle_at) if battles[1:] else ({}, False)
    if texts:
        texts = _with_shared_parts(view, text, texts)
        parts = [_for_battle(view, b, texts[b.key], standing) for b in battles if b.key in texts]
        return joined(text, parts, is_torn)
    clauses = clauses_in(view, text)
    if not any(c.has(Tag.AMOUNT) for c in clauses) and (
        whole := whole_answer(view, clauses, standing)
    ):
        return FreeText(whole, [], False, False)
    if battles[1:] and _SHOW_FIRST.search(text) and all(stages.will_see(view, b) for b in battles):
        return FreeText(Meanings([(ShowFirst(),)]), [], False, False)
    parts = [_for_battle(view, battle, text, standing) for battle in battles]
    found = Meanings([each for part in parts for each in part.meanings.candidates if each] or [()])
    found.doubt = parts[0].meanings.doubt
    if found and battles[1:]:
        found.doubt = Message("You have several battles. Say which one each plan is for.")
    return replace(parts[0], meanings=found)


def _with_battles_named(view: View, battles: Sequence[Battle], text: str) -> str:
    """The text with a battle's name in place of "the first one", as the prompt lists them."""

    def name(found: re.Match[str]) -> str:
        number = ENGLISH.ordinals[found[1].lower()]
        if number > len(battles):
            return found[0]
        return str(plan_sets.shortest_target(view, battles[number - (number > 0)]))

    return _NTH_BATTLE.sub(name, text) if len(_NTH_BATTLE.findall(text)) > 1 else text


def _with_shared_parts(view: View, text: str, texts: dict[str, str]) -> dict[str, str]:
    """Give each battle what is said of all, and "the same cards" those of the battle before."""
    shared = next((found[0] for found in _OF_ALL.finditer(text)), "")
    for_all = {each.piece.tag for each in placed(view, shared)} & {Tag.AMOUNT, Tag.BATTLE_CARD}
    found, cards = {}, ""
    for key, own in texts.items():
        own = _SAME_CARDS.sub(cards, own) if cards else own
        pieces = (each.piece for each in placed(view, own))
        cards = " and ".join(p.text for p in pieces if p.tag in (Tag.BATTLE_CARD, Tag.KIND))
        said = {each.piece.tag for each in placed(view, own)}
        is_whole = shared in own or said >= for_all
        found[key] = own if is_whole else f"{shared}. {own}"
    return found


def _for_battle(view: View, battle: Battle, text: str, standing: Sheet) -> FreeText:
    alone, target = stages.battle_view(view, battle), plan_sets.shortest_target(view, battle)
    given = plan_sets.by_battle(view, standing.get(Slot.PLAN, ()))
    stood = next((each.orders for each in given if each.battle is battle), ())
    base, cases = _cases(view, battle, text)
    if stages.will_see(view, battle) and not cases and _SHOW_FIRST.search(text):
        found = FreeText(Meanings([(ShowFirst(),)]), [], False, False)
    elif cases:
        found = _with_cases(alone, base, cases, stood)
    elif stood and isinstance(stood[0], If):
        found = _amend_cases(alone, text, stood[0])
    else:
        found = _read(alone, text, stood)
    found.meanings.candidates = [
        tuple(plan_sets.aimed(order, target) for order in each)
        for each in found.meanings.candidates
    ]
    return found


def _read(alone: View, text: str, stood: Sequence[Order]) -> FreeText:
    is_plan = bool(stood) and isinstance(stood[0], Plan)
    plain = [plan_sets.plain(order) if isinstance(order, Plan) else order for order in stood]
    found = read_free_text(alone, text, {Slot.PLAN: plain} if is_plan else {})
    legal = [each for each in found.meanings.candidates if each and is_legal(alone, {}, each)]
    found.meanings.candidates = legal or found.meanings.candidates[:1]
    return found


def _sure(found: FreeText) -> Meaning | None:
    meanings = found.meanings
    return (
        meanings.candidates[0] or None if not (meanings.candidates[1:] or meanings.doubt) else None
    )


def _amend_cases(alone: View, text: str, stood: If) -> FreeText:
    """A change that names no case is made to each, but "5 instead of 6" only where 6 stands."""
    each = [_read(alone, text, branch.orders) for branch in stood.branches]
    plans = [plan for found in each if (plan := _sure(found))]
    if len(plans) < len(each):
        return each[-1]
    if old := _OLD_NUMBER.search(text):
        plans = [
            plan
            if isinstance(first := b.orders[0], Plan) and first.dial == int(old[1])
            else b.orders
            for b, plan in zip(stood.branches, plans, strict=True)
        ]
    if len(set(plans)) == 1:
        return each[-1]
    branches = (Branch(b.condition, plan) for b, plan in zip(stood.branches, plans, strict=True))
    return replace(each[-1], meanings=Meanings([(If(tuple(branches)),)]))


def _with_cases(alone: View, base: str, cases: list[Case], stood: Sequence[Order]) -> FreeText:
    """Each case changes the plan that is given outside the cases, or failing that, the first."""
    common = _sure(_read(alone, base, stood)) if base.strip(" ,.;\n") else None
    model: Sequence[Order] = common or ()
    branches = []
    for fact, text in sorted(cases, key=lambda case: case.fact is None):
        plan = _sure(_read(alone, f"make it {text}" if model else f"{base}, {text}", model))
        if plan is None:
            found = Meanings()
            found.ask(_UNCLEAR_CASES)
            return FreeText(found, [], False, True)
        model = model or plan
        branches.append(Branch((Clause(fact),) if fact else (), plan))
    if not branches[0].condition:  # no case of prescience, so it is a fallback
        (first, *cards), (second, *_) = common or branches[0].orders, branches[0].orders
        assert isinstance(first, Plan) and isinstance(second, Plan)
        meaning = (replace(first, otherwise=second if common else None), *cards)
        return FreeText(Meanings([meaning], None if common else _UNCLEAR_CASES), [], False, True)
    branches += [Branch((), common)] if common and branches[-1].condition else []
    return FreeText(Meanings([(If(tuple(branches)),)]), [], False, True)


def _fact(view: View, battle: Battle, piece: Piece) -> Fact | None:
    """What a piece after "if" would be, as a thing that prescience shows."""
    if not (stages.will_see(view, battle) and battle.asked):
        return None
    is_card = battle.asked in (Part.WEAPON, Part.DEFENSE)
    if piece.tag in ((Tag.KIND, Tag.BATTLE_CARD) if is_card else (Tag.LEADER,)):
        card = view.pack.battle_cards.get(piece.names[0])
        return Fact(Sight(battle.asked), card.kind or NONE if card else piece.names[0])
    return (
        Fact(Sight(battle.asked), NONE) if is_card and piece.tag in (Tag.NONE, Tag.PASS) else None
    )


def _cases(view: View, battle: Battle, text: str) -> tuple[str, list[Case]]:
    """The text outside the cases, and each case, as in "snooper if poison, otherwise shield"."""
    row = placed(view, text)
    marks: list[tuple[int, int, Fact | None]] = [
        (found.start(), found.end(), None) for found in _OTHERWISE.finditer(text)
    ]
    for at, each in enumerate(row):
        if each.piece.tag is Tag.IF and each.piece.text.lower() == "if":
            for ahead, following in zip(
                row[at + 1 : at + 9], [*row[at + 2 : at + 10], None], strict=False
            ):
                if ahead.piece.tag in (*BREAKS, Tag.NOT):
                    break
                if fact := _fact(view, battle, ahead.piece):
                    is_named = following and following.piece.tag in (Tag.WEAPON, Tag.DEFENSE)
                    marks.append(
                        (each.start, following.end if following and is_named else ahead.end, fact)
                    )
                    break
    breaks = [each for each in row if each.piece.tag in BREAKS]
    base, cases, done = "", [], 0
    marks.sort(key=lambda mark: mark[0])
    for (start, end, fact), after in zip(marks, [*marks[1:], None], strict=False):
        opening = max([done, *(each.end for each in breaks if each.end <= start)])
        stops = (
            each.start for each in breaks if each.piece.tag is Tag.STOP and each.start > end + 1
        )
        close = min(after[0] if after else len(text), next(stops, len(text)))
        is_last_word = not text[
            end : min([close, *(b.start for b in breaks if b.start >= end)])
        ].strip()
        if fact and is_last_word and re.search(r"\w", text[opening:start]):
            base, done = f"{base} {text[done:opening]}", end
            cases.append(Case(fact, text[opening:start]))
        else:
            base, done = f"{base} {text[done:start]}", close
            cases.append(Case(fact, text[end:close].strip(" ,:")))
    return f"{base} {text[done:]}".strip(" ,"), cases
