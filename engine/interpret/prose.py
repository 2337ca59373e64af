"""Tell an order from prose that happens to hold a number or a name, such as a quoted rule.

The readers of each decision take what they can use. This asks how much of their sentences that
was: the less that says "order", the less else may stand beside it.
"""

import re
from collections.abc import Sequence

from engine.interpret.clauses import PARTS, Clause
from engine.interpret.tags import NAMES, TRAVEL, Tag
from engine.orders.types import Ask, Buy, Move, Order, Pass, Plan, Play, Revive, Ship, Storm, Voice

# The words that mark each kind of order, and the other pieces that it may be made of.
_MARKS: dict[type[Order], tuple[set[Tag], set[Tag]]] = {
    Buy: ({Tag.BUY, Tag.CARD}, {Tag.SPICE, Tag.PAY}),
    Revive: ({Tag.REVIVE, Tag.TANKS, Tag.FREE, Tag.LEADER}, {Tag.FORCES, Tag.SPICE, Tag.PAY}),
    Storm: ({Tag.STORM, Tag.SECTOR, *TRAVEL}, {Tag.PLACE}),
    Ship: ({*TRAVEL, Tag.TO, Tag.RESERVE}, {Tag.PLACE, Tag.FORCES}),
    Move: ({*TRAVEL, Tag.TO}, {Tag.PLACE, Tag.FORCES}),
    Ask: ({Tag.ASK, Tag.WHAT, Tag.THEIR}, {*PARTS, Tag.FACTION, Tag.PLACE}),
}
_OF_SOMETHING = {Tag.WORD, Tag.MEASURE, Tag.YOU, Tag.PAST, Tag.FORCES, Tag.SPICE, Tag.RESERVE}
_OF_SOMETHING |= {Tag.STORM, Tag.SECTOR, Tag.ATTACK, Tag.MOVE, Tag.SHIP, Tag.TANKS, *NAMES}
_ORDERING = (Tag.BUY, Tag.REVIVE, Tag.SHIP, Tag.MOVE, Tag.TO, Tag.DIAL, Tag.BATTLE_CARD)
_TELLS_THE_READER = re.compile(r"\W*(?:you (?:may|can|have|hold)|if you would)\b", re.IGNORECASE)
_MENTIONS = re.compile(
    r'\w.*["“][a-z].*["”]|["“][a-z].*["”].*\w'
    r"|^(?!.*\b(?:I|my)\b).*\bup to \d|^The .* each\b"
)
# A place or a leader with a note in brackets, as our own lists have them.
_LIST = re.compile(r"\(\d+ (?:yours|spice|forces?)\b[^)]*\)[;:]|\(\w+, \d+\),")
# A line of our report of the board, or of what a faction did.
_REPORT = re.compile(
    r"(?:Forces: \d+ in [A-Z]|Dead: |Spice(?::| blew) |Everyone orders|Nothing was changed"
    r"|[A-Z]\w+: (?:\d+ spice[,.]|\w+ed \d)).*\.$"
)
_MOST_SPARE_NUMBERS = 3


def is_prose(clauses: Sequence[Clause], lines: Sequence[str], orders: Sequence[Order]) -> bool:
    """`lines` are those that gave the orders, and `clauses` all those of their sentences."""
    kinds = {type(order) for order in orders}
    if kinds <= {Plan, Play} and _has(clauses, Tag.UNCHANGED, Tag.CORRECTION):
        return False
    if all(_TELLS_THE_READER.match(line) for line in lines) and Voice not in kinds:
        return True
    if all(line[-1] == ":" or _LIST.search(line) or _MENTIONS.search(line[:500]) for line in lines):
        return True
    if all(map(_REPORT.match, lines)):
        return True
    if sum(clause.tags == {Tag.LEADER, Tag.AMOUNT} for clause in clauses) > 2:
        return True
    numbers = sum(piece.amount.number is not None for c in clauses for piece in c.pieces)
    if numbers > _MOST_SPARE_NUMBERS + 2 * len(orders) and not _has(clauses, Tag.ME, *_ORDERING):
        return True
    if kinds == {Revive} and _has(clauses, Tag.PAST, Tag.UNREAL):
        return not _has(clauses, Tag.REVIVE, Tag.TANKS, Tag.FREE, Tag.TAKE, Tag.CORRECTION, Tag.PAY)
    if kinds == {Pass}:
        is_said = _has(clauses, Tag.NOT, Tag.NONE, Tag.PASS, Tag.ME, Tag.MY)
        allowed = 10 if is_said and not _has(clauses, Tag.YOU) else 1
        return _others(clauses, {Tag.FORCES, Tag.PLACE, *TRAVEL}) > allowed
    return all(kind in _MARKS and _is_unmarked(kind, clauses) for kind in kinds - {Pass})


def _has(clauses: Sequence[Clause], *tags: Tag) -> bool:
    return any(clause.has(*tags) for clause in clauses)


def _others(clauses: Sequence[Clause], parts: set[Tag]) -> int:
    """How many pieces speak of something else."""
    return sum(len(clause.all(*_OF_SOMETHING - parts)) for clause in clauses)


def _is_unmarked(kind: type[Order], clauses: Sequence[Clause]) -> bool:
    marks, parts = _MARKS[kind]
    if _has(clauses, *marks):
        return False
    if kind is Ask and _has(clauses, Tag.BATTLE_CARD, Tag.KIND, Tag.LEADER, Tag.WITH):
        return True
    if kind in (Buy, Revive) and _has(clauses, Tag.FACTION):
        return True
    # Where the number is all that is asked for, talk around it is no reason to doubt it.
    bearing = [c for c in clauses if kind in (Buy, Revive) or c.has(Tag.AMOUNT, *PARTS)]
    return _others(bearing, parts) > (3 if kind is Storm and not _has(bearing, Tag.FACTION) else 1)
