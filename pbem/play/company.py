"""Tell a player's messages to rivals from their orders, by what is known of their game."""

import re
from itertools import groupby

from engine.chinese import has_chinese
from engine.chinese.gloss import gloss
from engine.interpret import Orders, Question, Talk, asides, interpret
from engine.interpret.free_text import clauses_in
from engine.interpret.interpreter import LONGEST_WEIGHED
from engine.interpret.tags import Tag
from engine.orders.types import Slot
from engine.view import View
from pbem.commands.plain_press import SENTENCE_END, Company
from pbem.errors import Refusal
from pbem.games.match import Match
from pbem.play import press, references
from pbem.store.models import Tenure

_READER = re.compile(r"\b(?:him|her|every(?:one|body)|table|others|all three)\b", re.IGNORECASE)
_SURELY_PRESS = 0.85


def of(match: Match, tenure: Tenure) -> Company:
    def is_rival(name: str) -> bool:
        try:
            named = press.factions_named(match, name.lower().removeprefix("house "))
        except Refusal:
            return False
        # "Tell the Fremen to ship 3" is an order when the Fremen's own player writes it.
        return bool(named) and tenure.seat.faction not in named

    def find_messages(text: str) -> list[tuple[int, int]]:
        if len(text) > LONGEST_WEIGHED or has_chinese(text):
            return []
        named = references.with_factions(match, tenure.seat, text)
        if named == text and not (_READER.search(text) or any(n in text.lower() for n in rivals)):
            return []
        weighed = zip(asides.sentences_in(text), asides.weighed_sentences(view, named), strict=True)
        runs = groupby(weighed, lambda pair: pair[1].press > _SURELY_PRESS)
        messages = ([typed for typed, _ in run] for is_press, run in runs if is_press)
        return [(each[0].start(), each[-1].end()) for each in messages]

    view = match.view(tenure.seat)
    rivals = [view.setting.name(key).lower() for key in view.rivals]
    opponents = {view.setting.name(battle.opponent(view.me)) for battle in view.battles}
    opponent = opponents.pop() if len(opponents) == 1 else None
    return Company(is_rival, lambda text: commands_a_rival(view, text), find_messages, opponent)


def commands_a_rival(view: View, text: str) -> bool:
    """The Voice and prescience are the only orders that are spoken to a rival."""
    is_asked = Slot.VOICE in view.slots or Slot.ASK in view.slots
    return is_asked and any(re.match("voice |ask ", each) for each in _orders_in(view, text))


def _orders_in(view: View, text: str, even_unsure: bool = True) -> list[str]:
    """The orders, other than passes, that a text would give, or with `even_unsure` could give."""
    found, texts = interpret(view, text, {}), []
    if isinstance(found, Orders):
        texts = [str(order) for order in found.reading.orders]
    elif isinstance(found, Question) and even_unsure:
        texts = [line for option in found.options for line in option.splitlines()]
    return [each for each in texts if not each.startswith("pass")]


def may_give_away(match: Match, tenure: Tenure, message: str) -> bool:
    """Whether a message could give away its writer's orders or secrets, and so must be confirmed.

    Its first sentence may speak of the game, as long as it is no whole order.
    """
    view = match.view(tenure.seat)
    secrets = {*view.secrets.battle_cards, *view.secrets.market_cards, *view.secrets.traitors}
    clauses = clauses_in(view, gloss(view, message))
    if any(secrets.intersection(piece.names) for clause in clauses for piece in clause.pieces):
        return True
    _, *later = SENTENCE_END.split(message.strip())
    is_order = any(_orders_in(view, part, even_unsure=False) for part in _parts(message))
    rest = " ".join(later)
    is_counted = any(clause.has(Tag.AMOUNT) for clause in clauses_in(view, gloss(view, rest)))
    if is_order or _orders_in(view, rest, even_unsure=False):
        return True
    return is_counted and not isinstance(interpret(view, rest, {}), Talk)


def _parts(message: str) -> list[str]:
    """The message, and what follows each of its first breaks."""
    starts = [found.end() for found in re.finditer(r"[,:;，：；]| and ", message[:500])]
    return [message[start:] for start in (0, *starts[:8])]
