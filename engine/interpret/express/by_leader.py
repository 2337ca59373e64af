"""Cut the plans for several battles apart at their leaders, where the battles are barely named."""

import re
from collections.abc import Sequence
from itertools import permutations

from engine.decisions import stages
from engine.interpret.before_battle import battles_named
from engine.interpret.express.cutting import cut, placed
from engine.interpret.tagging import Placed
from engine.interpret.tags import Tag
from engine.view import View

_IN_LISTED_ORDER = re.compile(r"(?s)\bfirst\b.*\bsecond\b|^\W*1[.):].*\n\W*2[.):]", re.I | re.M)
_ORDINAL = re.compile(
    r"\b(?:(?:in|for) )?(?:the )?(?:first|second|third|fourth|other)\b(?: (?:battle|fight|one))?"
    r"|^\W*\d[.):]",
    re.I | re.M,
)
# What is said of some of the battles could not be shared out.
_OF_SOME = re.compile(
    r"\b(?:both|all|two|each)(?: of)?(?: the)? (?!the|my|of)\w+ (?:battle|fight)", re.I
)
_MOST_BATTLES = 5


def texts_by_leader(view: View, text: str) -> dict[str, str]:
    """Each battle's text. Empty unless each has a leader, and only one matching fits the names."""
    battles = stages.to_plan(view)
    own = {*view.setting.factions[view.me].leaders, *view.secrets.battle_cards}

    def leader_at(row: Sequence[Placed], at: int) -> str | None:
        piece = row[at].piece
        return piece.names[0] if piece.tag is Tag.LEADER and piece.names[0] in own else None

    if not 1 < len(battles) <= _MOST_BATTLES or _OF_SOME.search(text):
        return {}
    texts, is_torn = cut(text, placed(view, text), leader_at)
    if is_torn or len(texts) != len(battles):
        return {}
    rows = ([each.piece for each in placed(view, part)] for part in texts.values())
    named = [[p for p in row if p.tag in (Tag.PLACE, Tag.FACTION)] for row in rows]
    fitting = [battles_named(view, pieces) or battles for pieces in named]
    matchings = [
        order
        for order in permutations(battles)
        if all(battle in fits for battle, fits in zip(order, fitting, strict=True))
    ]
    if _IN_LISTED_ORDER.search(text) and tuple(battles) in matchings:
        matchings = [tuple(battles)]
    if len(matchings) != 1:
        return {}
    parts = (_ORDINAL.sub("", part) for part in texts.values())
    return {battle.key: part for battle, part in zip(matchings[0], parts, strict=True)}
