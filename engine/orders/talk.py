"""Telling talk from a broken order, for words that did not parse.

Taking a broken order for talk would lose it unnoticed, so doubt counts against talk.
"""

from rapidfuzz.distance import OSA

from engine.orders.grammar import FORMS, PARTS, Grammar, Statement, Unreadable, verb_of
from engine.orders.names import UnclearName, Vocabulary, Words
from engine.orders.words import number

# What follows a verb in everyday phrases: "play nice", "keep going", "ship it".
_EVERYDAY = frozenset(
    "on it up off away ahead along fast quickly soon now nice fair well safe calm hard "
    "going smiling trying fighting playing coming incoming warning again me b ahoy".split()
)
_CONDITIONS = ("if", "unless", "when", "always", "else", "or")
_VERBS = tuple(verb for verb in FORMS if verb != "pass")


def try_parse(names: Vocabulary, words: Words) -> Statement | None:
    try:
        return Grammar(names).parse(words)
    except (Unreadable, UnclearName):
        return None


def attempts_order(names: Vocabulary, words: Words) -> bool:
    """Whether words that begin with a verb of the language go on like an order."""
    verb = verb_of(words)
    rest = words[1:]
    clause = rest[: rest.index(",")] if "," in rest else rest
    if verb == "pass":
        return clause in ((), ("?",))
    if len(rest) <= 1:
        return not _EVERYDAY.intersection(rest)
    if not clause or clause[0] in ("all", "free", "-") or clause[0][0].isdigit():
        return True
    if number(clause[0]) is not None:
        return True
    match verb:
        case "ship" | "deploy" | "move":
            after = [words[i + 1] for i, word in enumerate(words[:-1]) if word in ("to", "from")]
            return names.territories.hinted_at(after) or bool(names.territories.fitting(clause[:2]))
        case "keep" | "revive":
            return names.leaders.hinted_at(clause[:3])
        case "play":
            cards = (names.market_cards, names.battle_cards, names.leaders)
            return any(each.hinted_at(clause[:2]) for each in cards)
        case "fight":
            return names.factions.hinted_at(clause[:2]) or names.territories.hinted_at(clause[:2])
        case "voice":
            return clause[0] in ("no", "use") or names.kinds.hinted_at(clause[:3])
        case "ask":
            return any(word in PARTS for word in clause[:3])
        case "plan":
            named = names.leaders.hinted_at(clause[:2]) or names.battle_cards.hinted_at(clause[:2])
            return named or any(word in PARTS for word in rest)
    return False


def hidden_order(names: Vocabulary, words: Words) -> list[Statement] | None:
    """The orders that words with no verb in front might mean; None if they are talk."""
    if not words:
        return None
    first, rest = words[0], words[1:]
    slips = [verb for verb in (*_VERBS, *PARTS) if rest and OSA.distance(first, verb) == 1]
    readings = [(verb, *rest) for verb in slips]
    for verb in ("ship", "move"):
        readings += [(verb, *rest), (verb, *words)]
    reach = 30 if first in _CONDITIONS else 5
    readings += [words[i:] for i, word in enumerate(words[:reach]) if i and word in _VERBS]
    found = [
        statement
        for reading in readings
        if any(word.isalnum() and word not in ("no", "none", "nothing") for word in reading[1:])
        and reading[1:] not in (("0",), ("pass",), ("nobody",))
        and (statement := try_parse(names, reading))
    ]
    if found:
        return found
    if first in ("to", "from") and names.territories.fitting(rest[:2]):
        return []
    if first in _CONDITIONS:
        orders = (words[i:] for i, word in enumerate(words[:reach]) if word in _VERBS)
        return [] if any(order[1:] and attempts_order(names, order) for order in orders) else None
    return [] if any(rest[1:] and attempts_order(names, (v, *rest)) for v in slips) else None
