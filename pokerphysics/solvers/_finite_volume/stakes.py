"""A duel for fixed shares of the shorter stack, summed with no table: a fast path for deep stacks.

Against a shorter stack the jump does not depend on the player's own. So on equal gaps it is a
convolution cut off at that stack, which one FFT does not give. Importing this imports Numba.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pokerphysics._support.jit import jit
from pokerphysics._support.types import Array, Indices
from pokerphysics.solvers._finite_volume.mesh import Mesh

_FEW = 64  # against a long stack in the tail, the core's players are gathered on this many nodes


class Stakes:
    """An encounter with these `outcomes`, from `stakes`, on a mesh with no wall.

    `rates` are those of a pair whose shorter stack is at each node, and `factors` come from
    `roles`. The arrays of players may have more axes in front.
    """

    def __init__(
        self,
        outcomes: Sequence[tuple[float, float]],
        mesh: Mesh,
        rates: Array | float,
        factors: Array,
    ) -> None:
        self._rates, mixes = rates, dict[float, Array]()
        for (chance, share), as_starter, as_other in zip(outcomes, *factors, strict=True):
            mixes[share] = mixes.get(share, 0) + chance * as_starter
            mixes[-share] = mixes.get(-share, 0) + chance * as_other
        self._moves = [(share, mix, _landings(mesh, share)) for share, mix in mixes.items()]

    def forward(self, counts: Array, field: Array) -> tuple[Array, Array]:
        """The change at each node, and the players of each group who lose a whole stack."""
        rows = counts.reshape(-1, counts.shape[-1])
        change, knockouts = np.zeros(rows.shape), np.zeros(len(rows))
        for share, mix, landings in self._moves:
            opponents = (mix @ field).reshape(rows.shape)
            meetings = self._rates * opponents
            shorter = self._rates * rows * _beyond(opponents)
            change += landings.forward(shorter, rows, meetings) - shorter - rows * _below(meetings)
            if share == -1:
                knockouts += shorter.sum(axis=1)
        return change.reshape(counts.shape), knockouts.reshape(counts.shape[:-1])

    def backward(self, values: Array, field: Array) -> Array:
        """The expected change in a function of the stack, for one player of each group."""
        change = np.zeros(())
        for _, mix, landings in self._moves:
            opponents = mix @ field
            meetings, as_shorter = self._rates * opponents, self._rates * _beyond(opponents)
            after = landings.backward(values, as_shorter, meetings)
            change = change + after - values * (as_shorter + _below(meetings))
        return change

    def short_variance(self, field: Array) -> float:
        """None to speak of: only the few shortest stacks make short jumps."""
        return 0.0


class _Landings:
    """Where a gain of this share of the shorter stack takes each player."""

    def __init__(self, mesh: Mesh, share: float) -> None:
        core, nodes = mesh.core, mesh.nodes
        self._core, every = core, np.arange(mesh.size)
        self._as_shorter = mesh.matrix(*mesh.landings(every, share * nodes))
        # The longer stacks of the core move along a line of whole numbers, from −1 to 2·core + 1.
        self._shifts, self._weights = Mesh(2 * core + 4).landings(
            np.full(core, core + 1), share * nodes[:core]
        )
        self._line = mesh.interpolation(np.arange(-1.0, 2 * core + 2))
        self._to_shorter, self._from_line = self._as_shorter.T, self._line.T
        self._has_tail = mesh.tail > 0
        if self._has_tail:
            spacing = (core - 1) / (_FEW - 1)
            self._few = Mesh(_FEW).interpolation(nodes[:core] / spacing).T
            x, y = nodes[core:, None], np.append(spacing * np.arange(_FEW), nodes[core:])
            self._is_longer = np.heaviside(x - y, 0.5)
            self._in_tail = mesh.matrix(
                *mesh.landings(every[core:].repeat(y.size), share * np.minimum(x, y).ravel())
            )
            self._from_tail = self._in_tail.T

    def forward(self, shorter: Array, counts: Array, meetings: Array) -> Array:
        """The arrivals at each node: of the `shorter`, and of `counts` who meet shorter stacks."""
        line = np.zeros((len(counts), 2 * self._core + 3))
        _spread(counts, meetings, self._shifts, self._weights, line)
        arrivals = self._to_shorter @ shorter.T + self._from_line @ line.T
        if self._has_tail:
            pairs = counts[:, self._core :, None] * self._tail_meetings(meetings)
            arrivals += self._from_tail @ pairs.reshape(len(counts), -1).T
        return np.asarray(arrivals.T)

    def backward(self, values: Array, as_shorter: Array, meetings: Array) -> Array:
        """The transpose of `forward`."""
        after = as_shorter * (self._as_shorter @ values)
        _gather(self._line @ values, meetings, self._shifts, self._weights, after)
        if self._has_tail:
            landed = (self._in_tail @ values).reshape(self._is_longer.shape)
            after[:, self._core :] += (self._tail_meetings(meetings) * landed).sum(axis=2)
        return np.asarray(after)

    def _tail_meetings(self, meetings: Array) -> Array:
        core = self._core
        grouped = np.hstack([(self._few @ meetings[:, :core].T).T, meetings[:, core:]])
        return np.asarray(grouped[:, None] * self._is_longer)


_landings = lru_cache(maxsize=16)(_Landings)


def _below(shares: Array) -> Array:
    """The sum over the shorter stacks. Of two players at one node, each is so half of the time."""
    return np.asarray(shares.cumsum(axis=-1) - shares / 2)


def _beyond(shares: Array) -> Array:
    return _below(shares[..., ::-1])[..., ::-1]


@jit(fastmath=True)
def _spread(counts: Array, meetings: Array, shifts: Indices, weights: Array, line: Array) -> None:
    """Add to the `line` where the players at each node land after meeting shorter stacks."""
    core = shifts.size
    for row in range(counts.shape[0]):
        by_shift = np.zeros(2 * core + 4)
        for node in range(1, core):
            low, high = min(shifts[0], shifts[node]), max(shifts[0], shifts[node]) + 4
            for k in range(4):
                by_shift[shifts[node] + k] += meetings[row, node] / 2 * weights[node, k]
            rates, targets = by_shift[low:high], line[row, node + low - core :]
            players = counts[row, node]
            for k in range(high - low):
                targets[k] += players * rates[k]
            for k in range(4):
                by_shift[shifts[node] + k] += meetings[row, node] / 2 * weights[node, k]


@jit(fastmath=True)
def _gather(line: Array, meetings: Array, shifts: Indices, weights: Array, after: Array) -> None:
    """The transpose of `_spread`."""
    core = shifts.size
    for row in range(after.shape[0]):
        by_shift = np.zeros(2 * core + 4)
        for node in range(1, core):
            low, high = min(shifts[0], shifts[node]), max(shifts[0], shifts[node]) + 4
            for k in range(4):
                by_shift[shifts[node] + k] += meetings[row, node] / 2 * weights[node, k]
            rates, targets = by_shift[low:high], line[node + low - core :]
            total = 0.0
            for k in range(high - low):
                total += targets[k] * rates[k]
            after[row, node] += total
            for k in range(4):
                by_shift[shifts[node] + k] += meetings[row, node] / 2 * weights[node, k]
