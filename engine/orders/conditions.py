"""The conditions that can follow `if`, from words to typed clauses."""

import re
from dataclasses import replace

from engine.messages import Message
from engine.orders.grammar import PARTS, Grammar, Unreadable
from engine.orders.names import Words
from engine.orders.types import ANYONE, NONE, Clause, Fact, Part, Sight
from engine.orders.words import number, words_of

FORMS = Message(
    '"Harkonnen in Carthag", "3 or more Fremen in Old Gap", "nobody in Arrakeen", "spice in Old '
    'Gap", "storm in Carthag", "I have 6 or more spice", "I hold Ghola", "battle in Carthag", '
    '"weapon is poison" or "dial is 4 or more"'
)
_NOISE = ("is", "are", "there", "theres", "has", "have", "their", "still", "a", "any", ",")
_NOT = ("no", "not", "isnt", "arent", "dont")
# Each comparison, as what to add to the number and whether it is then negated.
_COMPARISONS = {
    ("or", "more"): (0, False),
    ("at", "least"): (0, False),
    ("more", "than"): (1, False),
    ("over",): (1, False),
    ("or", "less"): (1, True),
    ("or", "fewer"): (1, True),
    ("at", "most"): (1, True),
    ("less", "than"): (0, True),
    ("fewer", "than"): (0, True),
    ("under",): (0, True),
}


def read_condition(grammar: Grammar, text: str) -> tuple[Clause, ...]:
    """Raises `Unreadable` or `UnclearName`."""
    clauses: list[list[str]] = [[]]
    for word in words_of(re.sub(r"(?<=\d)\+", " or more", text)):
        if word == "and":
            clauses.append([])
        elif word not in _NOISE:
            clauses[-1].append(word)
    return tuple(_clause(grammar, tuple(words)) for words in clauses)


def _clause(grammar: Grammar, words: Words) -> Clause:
    nots = sum(word in _NOT for word in words)
    words, least, negated = _comparison(tuple(word for word in words if word not in _NOT))
    if "or" in words:
        raise Unreadable(Message('For "or", give the second case its own "else if".'))
    counted = words[1:2] if words[:1] in (("i",), (Part.DIAL,)) else words[:1]
    if least is None and counted and (count := number(counted[0])) is not None:
        raise Unreadable(Message('Say "{count} or more" or "{count} or less".', count=count))
    if words[-1:] == ("empty",):
        words = ("nobody", "in", *words[:-1])
    if words[:1] == ("nobody",):
        words, nots = (ANYONE, *words[1:]), nots + 1
    if nots and len(words) == 1 and words[0] in PARTS[:3]:
        words, nots = (words[0], NONE), nots - 1
    fact = _fact(grammar, words)
    counts = fact.sight in (Sight.FORCES, Sight.SPICE, Sight.PURSE, Sight.DIAL)
    if nots > 1 or (least is None and fact.sight in (Sight.PURSE, Sight.DIAL)):
        raise Unreadable
    if least is not None and not counts:
        raise Unreadable
    return Clause(fact if least is None else replace(fact, least=least), negated != bool(nots))


def _comparison(words: Words) -> tuple[Words, int | None, bool]:
    for phrase, (offset, negated) in _COMPARISONS.items():
        for at in range(len(words)):
            figure = at - 1 if phrase[0] == "or" else at + len(phrase)
            if words[at : at + len(phrase)] == phrase and 0 <= figure < len(words):
                count = number(words[figure])
                if count is not None:
                    start, end = min(at, figure), max(at + len(phrase), figure + 1)
                    return words[:start] + words[end:], count + offset, negated
    return words, None, False


def _fact(grammar: Grammar, words: Words) -> Fact:
    names = grammar.names
    first, rest = (words[0], words[1:]) if words else ("", ())
    if first == "i" and rest == ("spice",):
        return Fact(Sight.PURSE)
    if first == "i":
        card = rest[1:] if rest[:1] == ("hold",) else rest
        deck = names.battle_cards if names.battle_cards.fitting(card) else names.market_cards
        return Fact(Sight.CARD, grammar.name(deck, card))
    if first in ("battle", "against"):
        target = grammar.target(rest)
        return Fact(Sight.BATTLE, target.opponent, target.spot)
    if first == Part.DIAL and not rest:
        return Fact(Sight.DIAL)
    if first in PARTS[:3]:
        if rest == (NONE,):
            return Fact(Sight(first), NONE)
        known = names.kinds if names.kinds.fitting(rest) else names.battle_cards
        return Fact(
            Sight(first), grammar.name(names.leaders if first == Part.LEADER else known, rest)
        )
    at = next((i for i, word in enumerate(words) if word in ("in", "at", "on")), 0)
    who, where = words[:at], words[at + 1 :]
    if not who or not where or number(who[0]) is not None:
        raise Unreadable
    if who == ("storm",) and len(where) == 1 and (sector := number(where[0])):
        return Fact(Sight.STORM, least=sector)
    if who in (("storm",), ("spice",)):
        return Fact(Sight(first), None, grammar.spot(where))
    anyone = who in ((ANYONE,), ("anybody",), ("someone",), ("rival",), ("rivals",))
    faction = ANYONE if anyone else grammar.name(names.factions, who)
    return Fact(Sight.FORCES, faction, grammar.spot(where))
