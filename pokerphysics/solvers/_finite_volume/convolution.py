"""The paper's all-in among equal players on an even mesh, in O(n log n): a fast path."""

import numpy as np

from pokerphysics import formulas
from pokerphysics._support.types import Array


class Convolution:
    """All-ins at this `rate` for each player, in the forward equation."""

    def __init__(self, rate: float) -> None:
        self._rate = rate

    def forward(self, counts: Array, field: Array) -> tuple[Array, Array]:
        """The change at each node, and the players who lose a whole stack."""
        change = all_in_kernel(counts) - counts
        change[0, -1] += chips_beyond(counts[0]) / (counts.size - 1)
        change[0, 0] = -change.sum()
        return self._rate * change, self._rate * formulas.knockout_share() * counts.sum(axis=1)

    def backward(self, values: Array, field: Array) -> Array:
        """One player's jumps are no convolution, so this is never bound for them."""
        raise NotImplementedError

    def short_variance(self, field: Array) -> float:
        """None to speak of: only the few shortest stacks make short jumps."""
        return 0.0


def all_in_kernel(counts: Array) -> Array:
    """K(P) of Sire (2007), Eq. 15: the players at each node just after a called all-in.

    `counts[..., i]` players hold i units of chips, and none hold 0. The number of nodes is even.
    The result leaves out those who are out, and those who land beyond the last node.
    """
    size, (doubling, winning, losing) = counts.shape[-1], formulas.kernel_weights()
    # Winning from a shorter stack is half of the convolution, and losing to one is the correlation.
    # One transform gives both, since the correlation's negative lags fall beyond the last node.
    spectrum = np.fft.rfft(counts, 2 * size)
    after = np.fft.irfft(spectrum * (winning / 2 * spectrum + losing * spectrum.conj()))
    up_to = counts.cumsum(axis=-1)
    players, lower = up_to[..., -1:], counts[..., : size // 2]
    after[..., :size:2] += doubling * lower * (2 * (players - up_to[..., : size // 2]) + lower)
    after[..., 0] = 0
    return np.asarray(after[..., :size] / players)


def chips_beyond(counts: Array) -> float:
    """The chips of the players whom `all_in_kernel` carries beyond the last node."""
    nodes, half = np.arange(counts.size), counts.size // 2
    chips, (doubling, winning, _) = nodes * counts, formulas.kernel_weights()
    # A stack i passes the end by winning from the i largest stacks of the mesh.
    summed = winning * chips[1:] @ counts[:0:-1].cumsum()
    longer = counts[: half - 1 : -1].cumsum()[::-1] - counts[half:] / 2
    return float((summed + 4 * doubling * chips[half:] @ longer) / counts.sum())
