"""Train the network, and write its weights into the engine. It needs `pip install torch`.

    python -m tools.reader [--epochs 6] [--members 2] [--hold-out PREFIX ...]

Replies whose id begins with a prefix are left out, and scored after each epoch.
"""

import argparse
import gc
import time
from collections import Counter
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from engine.interpret.learned.network import ROLES, WEIGHTS, feature_name
from tools.reader.examples import (
    UNKNOWN_ROLE,
    Example,
    all_replies,
    as_postscripts,
    examples_of,
    with_other_remarks,
)

WIDTH, MEMORY, MIXED = 128, 128, 160
BATCH, RATE, DROPOUT, WORD_DROPOUT, LEAST_SEEN = 32, 4e-3, 0.15, 0.08, 6
Matrices = dict[str, np.ndarray]


class Numbered(NamedTuple):
    """An example in arrays. A row is one value of one field."""

    features: np.ndarray  # token, input
    roles: np.ndarray
    rows: np.ndarray  # field, is right, is exact
    has: np.ndarray  # row, output
    points: np.ndarray  # row, output, token


class Lesson(NamedTuple):
    inputs: list[str]
    outputs: list[str]
    taught: list[Numbered]
    held: list[Numbered]
    epochs: int


def numbered(example: Example, inputs: dict[str, int], outputs: dict[str, int]) -> Numbered:
    features = [(t, inputs[f]) for t, row in enumerate(example.inputs) for f in row if f in inputs]
    rows, has, points = [], [], []
    for number, (asked, right, exact) in enumerate(example.answered):
        first = len(rows)
        for at, named in enumerate(asked.features):
            has += [(first + at, outputs[feature_name(asked, f)]) for f in named]
            rows.append((number, at in right, at in exact))
        points += [(first + v, outputs[feature_name(asked, f)], t) for t, v, f in asked.pointers]
    arrays = (features, example.roles, rows, has, np.reshape(points, (-1, 3)))
    return Numbered(*(np.array(each, np.int32) for each in arrays))


def _joined(arrays: list[np.ndarray], shifts: list[tuple[int, ...]]) -> torch.Tensor:
    return torch.from_numpy(np.concatenate([a + s for a, s in zip(arrays, shifts, strict=True)]))


def _log_sum(scores: torch.Tensor, field: torch.Tensor, count: int) -> torch.Tensor:
    """The log of the summed odds of each field's rows."""
    top = torch.full((count,), -1e9).scatter_reduce(0, field, scores.detach(), "amax")
    return top + torch.zeros(count).index_add(0, field, (scores - top[field]).exp()).log()


class Model(nn.Module):
    """As `engine.interpret.learned.network.Network`, for many texts at once."""

    def __init__(self, inputs: list[str], outputs: int) -> None:
        super().__init__()
        self.is_word = torch.tensor([name.startswith("word") for name in inputs])
        self.embed = nn.EmbeddingBag(len(inputs), WIDTH, mode="sum")
        nn.init.normal_(self.embed.weight, std=0.12)
        self.lstms = nn.ModuleList(
            nn.LSTM(size, MEMORY, batch_first=True) for size in (WIDTH, WIDTH, *[2 * MEMORY] * 2)
        )
        self.mix, self.roles = nn.Linear(4 * MEMORY, MIXED), nn.Linear(MIXED, len(ROLES))
        self.score, self.drop = nn.Linear(MIXED, outputs), nn.Dropout(DROPOUT)

    def read(self, batch: list[Numbered], lengths: torch.Tensor) -> torch.Tensor:
        longest, places = int(lengths.max()), torch.arange(int(lengths.max()))
        shifts = [(n * longest, 0) for n in range(len(batch))]
        token, feature = _joined([each.features for each in batch], shifts).T
        if self.training:
            chance = torch.where(self.is_word[feature], WORD_DROPOUT, 0.03)
            kept = torch.rand(len(batch) * longest)[token] > chance
            kept &= torch.rand(len(token)) > 0.04
            token, feature = token[kept], feature[kept]
        starts = torch.searchsorted(token.contiguous(), torch.arange(len(batch) * longest))
        state = self.embed(feature.contiguous(), starts).view(len(batch), longest, WIDTH)
        # Each text is turned round within its own length, so that padding stays at the end.
        turned = torch.where(places < lengths[:, None], lengths[:, None] - 1 - places, places)
        back = (torch.arange(len(batch))[:, None], turned)
        with torch.autocast("cpu"):
            for forward, backward in (self.lstms[:2], self.lstms[2:]):
                state = self.drop(state)
                state = torch.cat([forward(state)[0], backward(state[back])[0][back]], 2)
            whole = state.masked_fill((places >= lengths[:, None])[..., None], -1).amax(1, True)
            return self.mix(self.drop(torch.cat([state, whole.expand_as(state)], 2))).relu().float()

    def forward(self, batch: list[Numbered]) -> tuple[torch.Tensor, int]:
        """The loss, and how many examples have every field right."""
        lengths = torch.tensor([len(each.roles) for each in batch])
        read = self.read(batch, lengths)
        firsts = np.cumsum([0, *(len(each.rows) for each in batch)])
        fields = np.cumsum([0, *(each.rows[-1, 0] + 1 for each in batch)])
        field, right, exact = _joined([e.rows for e in batch], [(f, 0, 0) for f in fields[:-1]]).T
        text = torch.arange(len(batch)).repeat_interleave(torch.tensor(np.diff(firsts)))
        row, output = _joined([e.has for e in batch], [(r, 0) for r in firsts[:-1]]).T
        points = _joined([e.points for e in batch], [(r, 0, 0) for r in firsts[:-1]]).T
        used, column = torch.cat([output, points[1]]).unique(return_inverse=True)
        at_token = functional.linear(read, self.score.weight[used], self.score.bias[used])
        at_token = at_token.transpose(1, 2).reshape(len(batch) * len(used), -1)
        line = text[torch.cat([row, points[0]])] * len(used) + column
        starts = torch.searchsorted(row.contiguous(), torch.arange(len(field)))
        scores = functional.embedding_bag(line[: len(row)], at_token, starts, mode="sum")
        pointed = at_token[line[len(row) :], points[2]]
        scores = scores.index_put((points[0], points[2]), pointed, accumulate=True)
        is_padding = torch.arange(read.shape[1]) >= lengths[text, None]
        scores = scores.masked_fill(is_padding, -1e4).logsumexp(1)
        every, of_right, of_exact = (
            _log_sum(scores[kept], field[kept], fields[-1])
            for kept in (field >= 0, right > 0, exact > 0)
        )
        roles = [torch.from_numpy(each.roles).long() for each in batch]
        wanted = nn.utils.rnn.pad_sequence(roles, True, UNKNOWN_ROLE)
        of_roles = functional.cross_entropy(
            self.roles(read).transpose(1, 2), wanted, reduction="sum"
        )
        loss = (every - 0.8 * of_right - 0.2 * of_exact).sum() + 0.08 * of_roles
        is_wrong = (of_right - every).exp() < 0.5
        wrong = np.add.reduceat(is_wrong.numpy(), fields[:-1])
        return loss / len(batch), int((wrong == 0).sum())

    def matrices(self) -> Matrices:
        """With each bias as a last column."""
        found = {"embed": self.embed.weight}
        for name in ("mix", "roles", "score"):
            layer = getattr(self, name)
            found[name] = torch.column_stack([layer.weight, layer.bias])
        for at, lstm in enumerate(self.lstms):
            name = f"{'backward' if at % 2 else 'forward'}{at // 2}"
            found[name] = torch.column_stack([lstm.weight_ih_l0, lstm.bias_ih_l0 + lstm.bias_hh_l0])
            found[f"{name}.loop"] = lstm.weight_hh_l0
        return {name: matrix.detach().numpy() for name, matrix in found.items()}


def save(members: list[Matrices], inputs: list[str], outputs: list[str], path: Path) -> None:
    """Row 0 of the inputs and outputs is all zeros, and stands for any that is unknown."""
    arrays = {"inputs": np.array(["", *inputs]), "outputs": np.array(["", *outputs])}
    for name in members[0]:
        rows = np.stack([member[name] for member in members])
        rows = np.hstack([rows[:, :1] * 0, rows]) if name in ("embed", "score") else rows
        steps = 15 if name == "embed" else 63  # fewer steps make a smaller file
        scale = np.abs(rows).max(axis=2, keepdims=True).clip(1e-6) / steps
        arrays |= {name: (rows / scale).round().astype(np.int8), f"{name}.scale": scale}
    np.savez_compressed(path, **arrays)


def batches(examples: list[Numbered], dice: Random) -> list[list[Numbered]]:
    """Texts of about the same length go together."""
    ordered = sorted(examples, key=lambda each: len(each.roles) + 6 * dice.random())
    cut = [ordered[at : at + BATCH] for at in range(0, len(ordered), BATCH)]
    return dice.sample(cut, len(cut))


def train(lesson: Lesson, seed: int) -> Matrices:
    inputs, outputs, examples, held, epochs = lesson
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    model = Model(inputs, len(outputs))
    dice, steps = Random(seed), epochs * -(-len(examples) // BATCH)
    optimizer = torch.optim.AdamW(model.parameters(), RATE, weight_decay=0.05, fused=True)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimizer, RATE, steps, pct_start=0.1)
    for epoch in range(epochs):
        began, right = time.time(), 0
        model.train()
        for batch in batches(examples, dice):
            loss, count = model(batch)
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(model.parameters(), 3)
            optimizer.step()
            rates.step()
            right += count
        model.eval()
        with torch.no_grad():
            held_right = sum(model(batch)[1] for batch in batches(held, dice))
        print(
            f"epoch {epoch + 1}: {right / len(examples):.1%} right, and {held_right} of"
            f" {len(held)} held out, in {time.time() - began:.0f} s",
            flush=True,
        )
    return model.matrices()


def _listed(reply) -> list[Example]:
    return list(examples_of(reply))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--members", type=int, default=2)
    parser.add_argument("--hold-out", nargs="*", default=[])
    parser.add_argument("--to", type=Path, default=WEIGHTS)
    asked, replies = parser.parse_args(), all_replies()
    held_out = tuple(asked.hold_out)
    own = [each for each in replies if not each.id.startswith(held_out)]
    replies += [*with_other_remarks(own), *as_postscripts(own)]
    gc.disable()  # it would spend most of the time on the examples, which hold no cycles
    with Pool() as pool:
        made = list(zip(replies, pool.map(_listed, replies, 200), strict=True))
    taught = [e for reply, each in made if not reply.id.startswith(held_out) for e in each]
    held = [e for reply, each in made if reply.id.startswith(held_out) for e in each]
    seen = Counter(feature for each in taught for row in each.inputs for feature in row)
    inputs = sorted(feature for feature in seen if seen[feature] >= LEAST_SEEN)
    outputs = sorted(
        {
            feature_name(field, name)
            for each in taught + held
            for field, *_ in each.answered
            for name in {f for row in field.features for f in row} | {p[2] for p in field.pointers}
        }
    )
    numbers = [{name: at for at, name in enumerate(names)} for names in (inputs, outputs)]
    print(f"{len(taught)} examples, {len(inputs)} inputs, {len(outputs)} outputs", flush=True)
    parts = ([numbered(example, *numbers) for example in part] for part in (taught, held))
    lesson = Lesson(inputs, outputs, *parts, asked.epochs)
    del made, taught, held
    with Pool() as pool:
        save(pool.map(partial(train, lesson), range(asked.members), 1), inputs, outputs, asked.to)


if __name__ == "__main__":
    main()
