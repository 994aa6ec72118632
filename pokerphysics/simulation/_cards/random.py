"""Random numbers for compiled code: NumPy's SFC64 generator, with its state in four words.

Compiled code can neither reseed a `numpy.random.Generator` nor keep its state in registers, and
the fast engine needs both.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.jit import inline
from pokerphysics.simulation._cards.memory import record

Words: TypeAlias = NDArray[np.uint64]
Rng: TypeAlias = Any
RNG = record(a=np.uint64, b=np.uint64, c=np.uint64, counter=np.uint64)


def streams(seed: int, runs: range) -> NDArray[Rng]:
    """The first state of each run's generator: block number `run` of Philox, keyed by the seed.

    So a run's numbers depend on the seed and on its own number alone.
    """
    return np.random.Philox(seed, counter=runs.start).random_raw(4 * len(runs)).view(RNG)


@inline
def uniform(rng: Rng) -> float:
    """A number in [0, 1), from 53 random bits."""
    word, rng.a, rng.b, rng.c, rng.counter = step(rng.a, rng.b, rng.c, rng.counter)
    return float(np.int64(word >> np.uint64(11))) * 2.0**-53


@inline
def below(rng: Rng, count: int | np.int64) -> int:
    """One of 0, 1, …, count − 1."""
    return math.trunc(uniform(rng) * count)


@inline
def step(
    a: np.uint64, b: np.uint64, c: np.uint64, counter: np.uint64
) -> tuple[np.uint64, np.uint64, np.uint64, np.uint64, np.uint64]:
    """A random word, and the next state."""
    word = a + b + counter
    rotated = (c << np.uint64(24)) | (c >> np.uint64(40))
    return (
        word,
        b ^ (b >> np.uint64(11)),
        c + (c << np.uint64(3)),
        rotated + word,
        counter + np.uint64(1),
    )
