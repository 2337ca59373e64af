"""Train the weights of `engine.interpret.learned.topics`, by logistic regression.

python -m tools.reader.topics
"""

from collections import Counter

import numpy as np

from engine.interpret.learned.tokens import tokens_of
from engine.interpret.learned.topics import WEIGHTS, terms_of
from tools.reader.examples import ABOUT, all_replies, situation

STEPS, RATE, PENALTY = 120, 0.08, 0.25


def fitted(has: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """By Adam. A row of `has` marks a question's terms, and one of `wanted` its topics."""
    weights = np.zeros((has.shape[1], wanted.shape[1]), np.float32)
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, STEPS + 1):
        odds = np.exp(has @ weights)
        slope = has.T @ (odds / odds.sum(axis=1, keepdims=True) - wanted) + PENALTY * weights
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        weights -= RATE * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 0.1)
    return weights


def main() -> None:
    questions = [reply for reply in all_replies() if reply.means.startswith(ABOUT)]
    rows = [terms_of(tokens_of(situation(q.situation)[0], q.text)) for q in questions]
    labels = [question.means.split()[1:] for question in questions]
    seen = Counter(term for row in rows for term in row)
    terms = sorted(term for term in seen if seen[term] > 1)
    topics = sorted({topic for each in labels for topic in each})
    has = np.array([[term in row for term in terms] for row in rows], np.float32)
    wanted = np.array([[(t in each) / len(each) for t in topics] for each in labels], np.float32)
    held = np.arange(len(rows)) % 10 == 0
    best = (has[held] @ fitted(has[~held], wanted[~held])).argmax(axis=1)
    print(f"{(wanted[held, best] > 0).sum()} of {held.sum()} right, when those are held out")
    weights = fitted(has, wanted)
    scale = np.abs(weights).max(axis=1, keepdims=True) / 15
    arrays = {"weights": (weights / scale).round().astype(np.int8), "weights.scale": scale}
    np.savez_compressed(WEIGHTS, terms=np.array(terms), topics=np.array(topics), **arrays)


if __name__ == "__main__":
    main()
