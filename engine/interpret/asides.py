"""Find what a reply holds beside its orders: questions to us, and messages to rivals."""

import re
from typing import NamedTuple

from engine.interpret.learned import network, sheets, topics
from engine.interpret.learned.reader import Reader
from engine.view import View

_SENTENCE = re.compile(r"[^\n.!?]*\w(?:[^\n.!?]|\.(?=\w))*[.!?\"”)]*")
_LIKELY_TOPIC = 0.22


class Sentence(NamedTuple):
    """The chances are the mean over its words."""

    start: int
    end: int
    asking: float
    press: float


def sentences_in(text: str) -> list[re.Match[str]]:
    return list(_SENTENCE.finditer(text))


def weighed_sentences(view: View, text: str) -> list[Sentence]:
    """One for each of `sentences_in`. A question may be just the end of its sentence."""
    reader, found = Reader(view, text, {}), []
    words = [
        (token.start, chances)
        for token, chances in zip(reader.tokens, reader.roles, strict=True)
        if token.piece.text[:1].isalnum()
    ]
    for each in sentences_in(text):
        own = [chances for start, chances in words if each.start() <= start < each.end()]
        asking = _mean([chances[network.ASKING] for chances in own[-4:]])
        found.append(Sentence(*each.span(), asking, _mean([c[network.PRESS] for c in own])))
    return found


def _mean(chances: list[float]) -> float:
    return float(sum(chances)) / max(1, len(chances))


def topics_of(view: View, question: str) -> dict[str, float]:
    """What a question may be about, with the chances: rules' numbers, and words such as "board"."""
    reader = Reader(view, question, {})
    known, by_words = network.network().values_of("topic"), topics.chances(reader.tokens)
    by_network = zip(known, reader.chances(sheets.topic_field(known)), strict=True)
    ranked = sorted((((2 * by_words[t] + chance) / 3, t) for t, chance in by_network), reverse=True)
    return {topic: chance for chance, topic in ranked[:2] if chance >= _LIKELY_TOPIC}
