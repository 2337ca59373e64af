"""Read the orders of an express turn: spending, then marching, then what prepares for battle."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from engine.decisions import DECISIONS, order_sets, stages
from engine.decisions.base import Sheet
from engine.decisions.express_turn import hopeful_view
from engine.interpret.card_plays import faction_of
from engine.interpret.clauses import PARTS
from engine.interpret.express.cutting import cut, joined, placed
from engine.interpret.free_text import FreeText, clauses_in, read_free_text, whole_answer
from engine.interpret.meanings import Meaning, Meanings, is_legal
from engine.interpret.tagging import Placed
from engine.interpret.tags import BREAKS, Tag
from engine.orders.types import Ask, Fight, Pass, Play, Slot, Spot, Target, Voice
from engine.view import View


class Stage(Enum):
    SPENDING = auto()
    MARCHING = auto()
    PREPARING = auto()
    RANKING = auto()


_OF_SPENDING = (Tag.BUY, Tag.REVIVE, Tag.TANKS, Tag.TRAITOR)
_OF_MARCHING = (Tag.SHIP, Tag.MOVE, Tag.PLACE, Tag.STAY)
_OF_BATTLE = (Tag.VOICE, Tag.KIND, Tag.WEAPON, Tag.DEFENSE)


def _clause(row: Sequence[Placed], at: int) -> list[Tag]:
    start = next((n + 1 for n in range(at, -1, -1) if row[n].piece.tag in BREAKS), 0)
    end = next((n for n in range(at, len(row)) if row[n].piece.tag in BREAKS), len(row))
    return [each.piece.tag for each in row[start:end]]


def _stage_of(view: View, row: Sequence[Placed], at: int) -> Stage | None:
    piece = row[at].piece
    if piece.tag in BREAKS:
        return None
    tag, around = piece.tag, set(_clause(row, at))
    prepares = Slot.VOICE in view.slots or Slot.ASK in view.slots
    asks = Slot.ASK in view.slots and bool(around & {Tag.ASK, Tag.THEIR, Tag.WHAT})
    is_of_battle = prepares and (around & {*_OF_BATTLE} or (asks and around & {*PARTS}))
    if Tag.FIRST in around and Tag.ATTACK in around and Tag.AMOUNT not in around:
        return Stage.RANKING if tag in (Tag.PLACE, Tag.FACTION, Tag.ATTACK) else None
    if is_of_battle and (tag in (*_OF_BATTLE, *PARTS) or Tag.AMOUNT not in around):
        return Stage.PREPARING
    if tag is Tag.ASK and piece.text.lower().startswith("pres") and prepares:
        return Stage.PREPARING
    if tag is Tag.MARKET_CARD:
        return Stage.SPENDING if stages.revives(view, Play(piece.names[0])) else Stage.MARCHING
    is_pick = tag is Tag.LEADER and piece.names[0] in (
        *view.secrets.traitor_offer,
        *view.mine.dead_leaders,
    )
    is_plain = around.isdisjoint((*_OF_MARCHING, Tag.MARKET_CARD, Tag.PLAY))
    if (
        tag in _OF_SPENDING
        or is_pick
        or (tag is Tag.CARD and around.isdisjoint((Tag.MARKET_CARD, Tag.PLAY)))
    ):
        return Stage.SPENDING
    if tag is Tag.FREE and is_plain and Slot.REVIVE in view.slots:
        return Stage.SPENDING
    is_left_dead = tag is Tag.STAY and bool(around & {Tag.LEADER, Tag.TANKS})
    return Stage.MARCHING if tag in _OF_MARCHING and not is_left_dead else None


def read_turn(view: View, text: str, standing: Sheet) -> FreeText:
    texts, is_torn = cut(
        text, placed(stages.marching_view(view, standing), text), partial(_stage_of, view)
    )
    if not texts:
        return _without_topic(view, text, standing)
    parts, sheet = [], dict(standing)
    for stage in (stage for stage in Stage if stage in texts):
        part = _read_stage(view, stage, texts[stage], sheet)
        legal = [each for each in part.meanings.candidates if each and is_legal(view, sheet, each)]
        if texts.keys() - {stage}:
            legal = [_within(view, stage, each) for each in legal]
        part.meanings.candidates = legal or part.meanings.candidates[:1]
        sheet |= order_sets.sort(view, legal[0], sheet) if legal else {}
        parts.append(part)
    return joined(text, parts, is_torn)


def _within(view: View, stage: Stage, meaning: Meaning) -> Meaning:
    """Beside other orders, "nothing" is said of its own stage only."""
    slots = {Stage.SPENDING: (Slot.BUY,), Stage.MARCHING: stages.MARCHING}.get(stage, ())
    if meaning != (Pass(),):
        return meaning
    return tuple(Pass(slot) for slot in slots if slot in view.slots and DECISIONS[slot].nothing)


def _read_stage(view: View, stage: Stage, text: str, sheet: Sheet) -> FreeText:
    if stage is Stage.SPENDING:
        return read_free_text(stages.spending_view(view), text, stages.spending_sheet(view, sheet))
    if stage is Stage.MARCHING:
        # "All that I can afford" means what is sure, and a number may count on more.
        standing, sure = stages.marching_sheet(view, sheet), stages.marching_view(view, sheet)
        found = read_free_text(sure, text, standing)
        if any(is_legal(sure, standing, each) for each in found.meanings.candidates):
            return found
        return read_free_text(hopeful_view(view, sheet), text, standing)
    return _ranking(view, text) if stage is Stage.RANKING else _preparing(view, text)


def _target(view: View, text: str) -> Target:
    pieces = [piece for clause in clauses_in(view, text) for piece in clause.pieces]
    rivals = [faction_of(view, each) for each in pieces if each.tag is Tag.FACTION]
    places = [Spot(each.names[0]) for each in pieces if each.tag is Tag.PLACE]
    return Target(next(filter(None, rivals), None), next(iter(places), None))


def _ranking(view: View, text: str) -> FreeText:
    target = _target(stages.marching_view(view, {}), text)
    return FreeText(Meanings([(Fight(target),)] if target != Target() else [()]), [], False, False)


def _preparing(view: View, text: str) -> FreeText:
    """Where clauses name different rivals or places, each is an order for those battles alone."""
    ready = stages.preparing_view(view)
    clauses = [each for each in re.split(r"[,.;\n]|\b(?:and|but)\b", text) if each.strip()]
    targets = [_target(ready, each) for each in clauses]
    if len(set(targets) - {Target()}) < 2:
        return read_free_text(ready, text, {})
    parts = [read_free_text(ready, each, {}) for each in clauses]
    for part, target in zip(parts, targets, strict=True):
        part.meanings.candidates = [
            tuple(replace(o, target=target) if isinstance(o, Voice | Ask) else o for o in each)
            for each in part.meanings.candidates
        ]
    return joined(text, parts, False)


def _without_topic(view: View, text: str, standing: Sheet) -> FreeText:
    """ "Nothing from me", or "make that five", which could be for any stage."""
    whole = whole_answer(view, clauses_in(view, text), standing)
    if whole and read_free_text(stages.spending_view(view), text, {}).meanings.doubt is None:
        return FreeText(whole, [], False, False)
    parts = [_read_stage(view, stage, text, standing) for stage in (Stage.SPENDING, Stage.MARCHING)]
    found = Meanings([each for part in parts for each in part.meanings.candidates if each] or [()])
    found.doubt = next(filter(None, (part.meanings.doubt for part in parts)), None)
    return replace(min(parts, key=lambda part: len(part.talk)), meanings=found)
