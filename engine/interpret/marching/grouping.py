"""Find the likeliest ways to cut a text into shipments and moves.

Every cut has a cost, and so has every run of pieces between cuts, as an order or as chatter.
The cheapest groupings are offered in turn, and the rules then choose among them.
"""

from collections.abc import Iterator
from heapq import nsmallest
from typing import NamedTuple

from engine.interpret.clauses import Clause
from engine.interpret.marching.drafts import VERBS, Draft, Placed, draft_of, split_off_refusals
from engine.interpret.tags import Piece, Tag

_KEPT = 6
_LONGEST_RUN = 9  # places to cut
# What it costs to keep an order together across each kind of break.
_TO_SPAN = {
    Tag.COLON: 0.1,
    Tag.COMMA: 0.6,
    Tag.AND: 1.0,
    Tag.BUT: 1.2,
    Tag.THEN: 1.4,
    Tag.STOP: 1.5,
}
_BEGINS = (*VERBS, Tag.AMOUNT, Tag.FROM, Tag.PLACE, Tag.THEM)
_BEARS = (*_BEGINS, Tag.RESERVE, Tag.THERE, Tag.TO, Tag.SPICE)


class Grouping(NamedTuple):
    cost: float
    drafts: tuple[Draft, ...]


def groupings(clauses: list[Clause], sink: str | None) -> list[Grouping]:
    """The cheapest first. `sink` is where this faction deploys to, if it does."""
    found = [Grouping(0, ())]
    for run, spoken, stops in _stretches(clauses):
        ways = _refusals(run, spoken, stops) if stops else _cuts(run, spoken, sink)
        found = _cheapest(
            Grouping(a.cost + b.cost, a.drafts + b.drafts) for a in found for b in ways
        )
    return found


def _cheapest(ways: Iterator[Grouping]) -> list[Grouping]:
    return nsmallest(_KEPT, ways, key=lambda way: way.cost)


def _stretches(
    clauses: list[Clause],
) -> Iterator[tuple[list[Placed], tuple[Piece, ...], Tag | None]]:
    """Runs of pieces that no order can reach beyond: a refusal or a change of mind ends one."""
    run: list[Placed] = []
    spoken: tuple[Piece, ...] = ()
    before = spoken
    for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
        if run and (clause.has(Tag.CORRECTION) or clause.corrects != run[-1][1].corrects):
            yield run, before, None
            run = []
        for pieces, stops in split_off_refusals(clause, following) if clause.is_meant else ():
            placed = [(piece, clause) for piece in pieces]
            if stops:
                yield run, before, None
                yield placed, spoken, stops
                run = []
            elif any(piece.tag in _BEARS for piece in pieces):
                before = before if run else spoken
                run += placed
        if (
            not clause.is_meant
            and clause.has(Tag.PLACE)
            and run
            and run[-1][1].sentence != clause.sentence
        ):
            yield run, before, None
            run = []
        spoken = (*spoken, *clause.all(Tag.PLACE))[-3:]
    yield run, before, None


def _refusals(run: list[Placed], spoken: tuple[Piece, ...], stops: Tag) -> list[Grouping]:
    """ "I won't ship or move" is two."""
    cuts = [
        at for at in range(1, len(run)) if run[at - 1][0].tag is Tag.OR and run[at][0].tag in VERBS
    ]
    parts = (run[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True))
    return [Grouping(0, tuple(draft_of(part, spoken, stops) for part in parts))]


def _cuts(run: list[Placed], spoken: tuple[Piece, ...], sink: str | None) -> list[Grouping]:
    points = [0, *(at for at in range(1, len(run)) if _may_cut(run, at)), len(run)]
    best = {0: [Grouping(0, ())]}
    for number, end in enumerate(points[1:] if run else (), 1):
        ways = []
        for start in points[max(0, number - _LONGEST_RUN) : number]:
            named = (
                piece for piece, _ in run[max(0, start - 12) : start] if piece.tag is Tag.PLACE
            )
            draft = draft_of(run[start:end], (*spoken, *named)[-3:])
            cost = _cost_of_cut(run, start) + min(
                _as_order(draft, run[start:end], sink), _as_chatter(draft, run[start:end])
            )
            ways += [Grouping(way.cost + cost, (*way.drafts, draft)) for way in best[start]]
        best[end] = _cheapest(iter(ways))
    return best[len(run)]


def _may_cut(run: list[Placed], at: int) -> bool:
    (before, above), (piece, clause) = run[at - 1], run[at]
    is_bound = before.tag in (Tag.TO, Tag.FROM, Tag.OF, Tag.OR, Tag.VIA) and piece.tag not in VERBS
    return clause is not above or (piece.tag in _BEGINS and not is_bound)


def _cost_of_cut(run: list[Placed], at: int) -> float:
    if not at or run[at][1] is not run[at - 1][1]:
        return 0
    piece, before = run[at][0], run[at - 1][0]
    if piece.tag in VERBS:
        return 0.4 if piece.tag in (Tag.SHIP, Tag.MOVE) else 0.7
    return 2.5 if before.tag in VERBS else 1.0 if piece.tag is not Tag.PLACE else 1.5


def _as_order(draft: Draft, run: list[Placed], sink: str | None) -> float:
    tags = [piece.tag for piece, _ in run]
    cost = 0.0
    for above, clause in zip(draft.clauses, draft.clauses[1:], strict=False):
        is_heading = len(above.pieces) == 1 and not above.has(Tag.AMOUNT, Tag.PLACE)
        is_label = len(clause.pieces) == 1 and clause.has(Tag.FROM, Tag.TO, Tag.FORCES)
        is_verb_of_it = (
            clause.pieces[0].tag in VERBS
            and not above.has(*VERBS)
            and not clause.has(Tag.AMOUNT)
            and clause.sentence == above.sentence
        )
        cost += (
            0.1
            if is_heading or is_label
            else 0.4
            if is_verb_of_it
            else _TO_SPAN.get(clause.opener.tag, 0.3)
        )
        cost += (
            0.5
            * (clause.sentence != above.sentence)
            * min(above.unknown_words + clause.unknown_words, 4)
        )
    numbers = [p.amount for p, _ in run if p.tag is Tag.AMOUNT and p.amount.number is not None]
    if Tag.OR not in tags:
        cost += 4 * max(0, len(set(numbers)) - 1) + 1.2 * (len(numbers) - len(set(numbers)))
    cost += 0.6 * max(0, tags.count(Tag.AMOUNT) - max(1, len(numbers)))
    cost += 4 * (Tag.SHIP in tags and Tag.MOVE in tags) + 0.4 * max(
        0, sum(t in VERBS for t in tags) - 1
    )
    places, origins, goals = draft.places, draft.with_role(Tag.FROM), draft.with_role(Tag.TO)
    is_route = (
        all(m.role in (None, Tag.TO) for m in places[1:])
        and len(draft.clauses) == 1
        and tags.count(Tag.AMOUNT) < 2
    )
    cost += 3 * max(0, len(origins) - 1)
    cost += (0.3 if is_route and places and places[0].role is not Tag.TO else 3) * max(
        0, len(goals) - 1, len(places) - 2
    )
    deploys = sink is not None and all(sink in m.piece.names for m in places) and not origins
    if draft.verb is Tag.SHIP:
        cost += 2.5 * (
            bool(places[1:] or origins) or (sink is not None and not deploys and bool(places))
        )
        cost += 2 * (
            Tag.THEM in tags and bool(numbers) and tags.index(Tag.THEM) > tags.index(Tag.AMOUNT) + 2
        )
    if not (draft.amounts or draft.price):
        cost += 0.6 if draft.tags & {Tag.STACK, Tag.THEM, Tag.FORCES} else 2
    if not (deploys and draft.verb is not Tag.MOVE):
        is_pointed = draft.tags & {Tag.THEM, Tag.THEIR, Tag.OTHERS} and draft.has_verb
        has_only_origin = len(places) == 1 == len(draft.mentions) and (
            origins or (places[0].leads and places[0].role is Tag.AT)
        )
        cost += (
            (1.2 if is_pointed else 2.5)
            * (not draft.mentions or bool(has_only_origin and draft.verb is not Tag.SHIP))
            * (0.5 if has_only_origin and not draft.has_verb else 1)
        )
    return cost + 0.3


def _as_chatter(draft: Draft, run: list[Placed]) -> float:
    """Leaving a piece out costs the more, the more it looks like a part of an order."""
    weights = {
        Tag.SHIP: 1.6,
        Tag.MOVE: 1.6,
        Tag.SEND: 0.5,
        Tag.ATTACK: 0.5,
        Tag.TAKE: 0.2,
        Tag.THEM: 0.3,
        Tag.RESERVE: 1.0,
    }
    cost = sum(weights.get(piece.tag, 0) for piece, _ in run)
    cost += sum(2.2 if amount.number is not None else 1.0 for amount in draft.amounts)
    cost += sum(2.0 if m.role in (Tag.TO, Tag.FROM) else 1.4 for m in draft.places)
    cost += 1.5 * bool(draft.price and not draft.amounts)
    is_whole_clause = len(run) == sum(len(clause.pieces) for clause in draft.clauses)
    return cost * (max(0.4, 1 - 0.15 * draft.unknown_words) if is_whole_clause else 1.2)
