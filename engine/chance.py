"""Every roll and shuffle, as a function of the secret seed.

Each is keyed by purpose, round and number, so nothing depends on what was drawn
before, and a game that is taken back rolls the same.
"""

import hashlib
import struct
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")
SEED_BYTES = 32


def seed_hash(seed: bytes) -> str:
    """What players are sent at the start: the SHA-256 of the seed written in hex."""
    return hashlib.sha256(seed.hex().encode()).hexdigest()


def _numbers(seed: bytes, key: str, count: int) -> tuple[int, ...]:
    stream = hashlib.shake_256(f"{seed.hex()}:{key}".encode()).digest(8 * count)
    return struct.unpack(f">{count}Q", stream)


def roll(seed: bytes, key: str, faces: Sequence[T]) -> T:
    return faces[_numbers(seed, key, 1)[0] % len(faces)]


def shuffled(seed: bytes, key: str, cards: Sequence[T]) -> list[T]:
    """Give each card a 64-bit number, and sort by it."""
    numbers = _numbers(seed, key, len(cards))
    return [cards[index] for index in sorted(range(len(cards)), key=numbers.__getitem__)]
