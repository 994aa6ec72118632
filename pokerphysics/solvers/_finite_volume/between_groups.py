"""The paper's all-in between groups that differ in skill, on an even mesh: a fast path.

Losing to a shorter stack is a correlation. But winning from one is not half of a convolution unless
both have one density, so that part is a compiled sum. Importing this imports Numba.
"""

import numpy as np

from pokerphysics._support.jit import jit
from pokerphysics._support.types import Array
from pokerphysics.solvers._finite_volume.mesh import from_each_up


def all_ins(counts: Array, beaten: Array, winners: Array) -> tuple[Array, Array]:
    """The change at each node, and in the chips, of each row of `counts`.

    Each of its players wins at the rates `beaten` against the stack at each node, and loses at the
    rates `winners`. The change leaves out those who land beyond the last node.
    """
    size, half = counts.shape[-1], counts.shape[-1] // 2
    lags = np.fft.irfft(np.fft.rfft(counts, 2 * size) * np.fft.rfft(winners, 2 * size).conj())
    own, wins, losses = (from_each_up(each) for each in (counts, beaten, winners))
    change = lags[..., :size] - counts * (wins + losses)[..., :1]
    change[..., 0] = 0
    change[..., ::2] += counts[..., :half] * wins[..., :half]
    reverse = np.ascontiguousarray(np.broadcast_to(counts[..., ::-1], change.shape))
    _add_wins(reverse.reshape(-1, size), beaten.reshape(-1, size), change.reshape(-1, size))
    return change, (own * (wins - losses))[..., 1:].sum(axis=-1)


def knockouts(counts: Array, winners: Array) -> Array:
    """The players of each row who lose to a longer stack. At one node, half of the pairs do."""
    return np.asarray((counts * (from_each_up(winners) - winners / 2)).sum(axis=-1))


@jit(fastmath=True)
def _add_wins(reverse: Array, beaten: Array, change: Array) -> None:
    """Add the players who reach each node by beating a shorter stack. `reverse` is their counts."""
    rows, size = change.shape
    for row in range(rows):
        for node in range(size):
            players, rates, total = reverse[row, size - 1 - node :], beaten[row], 0.0
            for shorter in range((node + 1) // 2):
                total += players[shorter] * rates[shorter]
            change[row, node] += total
