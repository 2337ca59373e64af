"""Say what a question is about from its words alone. On rare topics this beats the network."""

from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from engine.interpret.learned.network import Array, dequantized
from engine.interpret.learned.tokens import Token
from engine.interpret.tags import NAMES

WEIGHTS = Path(__file__).with_name("topics.npz")
_STEM = 5  # letters


def terms_of(tokens: list[Token]) -> set[str]:
    """Stems, pairs of stems, and the word lists' tags."""
    words = [
        word.strip("'’")[:_STEM]
        for piece in dict.fromkeys(token.piece for token in tokens)
        for word in ([piece.tag.name] if piece.tag in NAMES else piece.text.lower().split())
        if word[0].isalnum()
    ]
    sorts = (f for t in tokens for f in t.features if f.startswith(("tag:", "kind:", "effect:")))
    return {"", *words, *map(" ".join, pairwise(words)), *sorts}


@cache
def _model() -> tuple[dict[str, int], list[str], Array]:
    with np.load(WEIGHTS) as stored:
        terms = {term: at for at, term in enumerate(stored["terms"].tolist())}
        return terms, stored["topics"].tolist(), dequantized(stored, "weights")


def chances(tokens: list[Token]) -> dict[str, float]:
    terms, topics, weights = _model()
    scores = weights[sorted(terms[term] for term in terms_of(tokens) if term in terms)].sum(axis=0)
    odds = np.exp(scores - scores.max())
    return dict(zip(topics, map(float, odds / odds.sum()), strict=True))
