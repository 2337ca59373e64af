"""Run the trained network: embeddings, two layers of two-way LSTM, and a score for each feature."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from engine.interpret.learned.fields import Field

WEIGHTS = Path(__file__).with_name("weights.npz")
_WAYS = ("forward", "backward")
Array = NDArray[np.float32]
# What a token is a part of.
ORDER, REMARK, ASKING, PRESS = ROLES = range(4)


def feature_name(asked: Field, feature: str) -> str:
    """The first move, or the first battle, is told from the others."""
    return f"{asked.name}{'+' * (asked.about in (1, 2, 3))} {feature}"


def dequantized(stored: Mapping[str, Array], name: str) -> Array:
    """Each row of a matrix is kept as bytes, with a scale."""
    return stored[name] * stored[f"{name}.scale"]


class Network:
    """Several members, trained apart. Their chances are averaged, so one alone cannot be sure."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            self.inputs = {name: at for at, name in enumerate(stored["inputs"].tolist())}
            self.outputs = {name: at for at, name in enumerate(stored["outputs"].tolist())}
            names = (name for name in stored.files if f"{name}.scale" in stored.files)
            self.weights = {name: dequantized(stored, name) for name in names}
        self._loops = [
            np.concatenate([self.weights.pop(f"{way}{layer}.loop") for way in _WAYS])
            .swapaxes(1, 2)
            .copy()
            for layer in range(2)
        ]

    def values_of(self, field: str) -> list[str]:
        """Those that were seen in training, for a field whose values are their own features."""
        return [name.partition(" ")[2] for name in self.outputs if name.startswith(f"{field} ")]

    def read(self, rows: list[list[str]]) -> Array:
        """What each member makes of each token, in the light of all the others."""
        known = [[self.inputs.get(feature, 0) for feature in row] for row in rows]
        starts = np.cumsum([0, *map(len, known[:-1])])
        state = np.add.reduceat(self.weights["embed"][:, np.concatenate(known)], starts, axis=1)
        for layer in range(2):
            state = self._both_ways(state, layer)
        whole = np.broadcast_to(state.max(axis=1, keepdims=True), state.shape)
        return np.maximum(_linear(self.weights["mix"], np.concatenate([state, whole], 2)), 0)

    def _both_ways(self, values: Array, layer: int) -> Array:
        """Every member's forward and backward LSTM, stepped together."""
        ways = zip(_WAYS, (values, values[:, ::-1].copy()), strict=True)
        given = np.concatenate([_linear(self.weights[f"{way}{layer}"], v) for way, v in ways])
        loops, members = self._loops[layer], len(values)
        size = loops.shape[1]
        state = memory = np.zeros((2 * members, 1, size), np.float32)
        states = np.empty((2 * members, values.shape[1], size), np.float32)
        for at in range(values.shape[1]):
            sums = given[:, at : at + 1] + state @ loops
            gates = 0.5 + 0.5 * np.tanh(0.5 * sums)
            memory = gates[..., size : 2 * size] * memory
            memory += gates[..., :size] * np.tanh(sums[..., 2 * size : 3 * size])
            states[:, at : at + 1] = state = gates[..., 3 * size :] * np.tanh(memory)
        return np.concatenate([states[:members], states[members:, ::-1]], 2)

    def roles(self, read: Array) -> Array:
        """For each token, the chance of each of `ROLES`."""
        scores = _linear(self.weights["roles"], read)
        return _mean_chances(np.exp(scores - scores.max(axis=2, keepdims=True)))

    def chances(self, read: Array, asked: Field) -> list[float]:
        """The chance of each value of a field."""
        names = {f for each in asked.features for f in each} | {f for *_, f in asked.pointers}
        column = {name: at for at, name in enumerate(sorted(names))}
        used = [self.outputs.get(feature_name(asked, feature), 0) for feature in column]
        at_token = _linear(self.weights["score"][:, used], read)
        has = np.zeros((len(column), len(asked.values)), np.float32)
        pairs = [(column[f], value) for value, each in enumerate(asked.features) for f in each]
        has[*zip(*pairs, strict=True)] = 1
        scores = at_token @ has
        for token, value, feature in asked.pointers:
            scores[:, token, value] += at_token[:, token, column[feature]]
        odds = np.exp(scores - scores.max(axis=(1, 2), keepdims=True)).sum(axis=1)
        return [*map(float, _mean_chances(odds))]


def _linear(weights: Array, values: Array) -> Array:
    """The last column of the weights is the bias."""
    return values @ weights[..., :-1].swapaxes(1, 2) + weights[:, None, :, -1]


def _mean_chances(odds: Array) -> Array:
    mean: Array = (odds / odds.sum(axis=-1, keepdims=True)).mean(axis=0)
    return mean


@cache
def network() -> Network:
    # The sums are small. More threads only spin, and made a busy machine five times slower.
    threadpool_limits(1, "blas")
    return Network(WEIGHTS)
