"""Any duel on any mesh, as a compiled sum over the pairs of cells. Importing this imports Numba.

When the rate depends on the shorter stack, or the stake is below 1, a player's gain from shorter
stacks is a convolution cut off at the player's own stack, which one FFT does not give.
"""

from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from pokerphysics._support.jit import jit
from pokerphysics._support.types import Array
from pokerphysics.model.terms import Duel
from pokerphysics.solvers._mesh import Indices, Mesh, Shares

WIN_CHANCE = float(sum(chance for chance, gain in Duel.outcomes if gain > 0))
_GROUP = 8  # to a stack in the tail, so many equal cells are as one


class Pairs:
    """Where duels for this `stake` take the players of each pair of cells.

    The methods take `rates`, the duels per deal of a pair whose shorter stack is in each cell, and
    `field`, each cell's share of the opponents. Two players of one cell are each the shorter half
    of the time.
    """

    def __init__(self, mesh: Mesh, stake: float) -> None:
        self._mesh, self._is_all_in = mesh, stake == 1
        x = mesh.centres
        self._wins, self._losses = mesh.shares(x + stake * x), mesh.shares(x - stake * x)
        # Sharing out blurs a stack more than a small stake moves it, so the loss is blurred alike.
        self._stays = _in_place(mesh) if self._is_all_in else mesh.shares(x)
        # On equal cells a stake shifts every longer stack alike, by three whole numbers of cells.
        shifts = Mesh(mesh.core + 3).shares(stake * x[: mesh.core] + 1.5)
        self._shifts, self._shift_weights = shifts.cells[0], shifts.weights.T.copy()
        self._landing = mesh.shares(np.arange(mesh.core + 0.5, 2 * mesh.core + 1))
        self._tail = _Tail(mesh, stake) if mesh.tail else None

    def forward(self, counts: Array, rates: Array | float) -> Array:
        """The change per deal in the players in each cell."""
        core, field = self._mesh.core, counts / counts.sum()
        shorter = rates * counts * _longer(field)
        change = self._wins.deposit(WIN_CHANCE * shorter)
        change += self._losses.deposit((1 - WIN_CHANCE) * shorter)

        meetings = rates * field
        moved = np.zeros(2 * core + 2)  # the cell below zero comes first
        _spread(counts[:core], meetings, self._shifts, self._shift_weights, WIN_CHANCE, moved)
        longer = np.append(counts[:core] * _shorter(meetings[:core]), np.zeros(self._mesh.tail))
        change -= self._stays.deposit(shorter + longer)
        change[:core] += moved[1 : core + 1]
        change[0] -= moved[0]
        if self._tail is None:
            change[-1] += moved[core + 1 :].sum()
        else:
            change += self._landing.deposit(moved[core + 1 :])
            change += self._tail.forward(counts[core:], meetings)
        if self._is_all_in:
            change += _ties(counts * meetings, self._mesh, WIN_CHANCE)
        return change

    def backward(
        self, values: Array, field: Array, rates: Array | float, win_chance: float
    ) -> Array:
        """The expected change per deal in `values`, for one player in each cell."""
        core = self._mesh.core
        after = win_chance * self._wins.interpolate(values)
        after += (1 - win_chance) * self._losses.interpolate(values)
        before = self._stays.interpolate(values)
        change = rates * _longer(field) * (after - before)

        meetings = rates * field
        beyond = self._landing.interpolate(values)
        extended = np.concatenate([-values[:1], values[:core], beyond])
        _gather(extended, meetings, self._shifts, self._shift_weights, win_chance, after[:core])
        change[:core] += after[:core] - before[:core] * _shorter(meetings[:core])
        if self._tail is not None:
            change[core:] += self._tail.backward(values, meetings, win_chance)
        if self._is_all_in:
            change += meetings * _tie_values(values, self._mesh, win_chance)
        return np.asarray(change)


@lru_cache(maxsize=8)
def pairs(mesh: Mesh, stake: float) -> Pairs:
    """The pairs of this mesh, tabulated once for every width."""
    return Pairs(mesh, stake)


class _Tail:
    """The duels in which the longer stack is in the mesh's tail, one matrix row a pair."""

    def __init__(self, mesh: Mesh, stake: float) -> None:
        self._core, groups = mesh.core, Mesh(mesh.core // _GROUP)
        self._groups = groups.shares(mesh.centres[: mesh.core] / _GROUP)
        own = mesh.centres[mesh.core :]
        x, y = np.meshgrid(own, np.append(_GROUP * groups.centres, own), indexing="ij")
        self._is_shorter = np.heaviside(x - y, 0.5)
        stakes = stake * np.minimum(x, y)
        self._wins = _matrix(mesh.shares((x + stakes).ravel()))
        self._losses = _matrix(mesh.shares((x - stakes).ravel()))
        self._stays = mesh.shares(own)  # here every stake is small against the width of a cell

    def forward(self, counts: Array, meetings: Array) -> Array:
        duels = counts[:, None] * (self._is_shorter * self._grouped(meetings))
        won, lost = duels.ravel() @ self._wins, duels.ravel() @ self._losses
        after = WIN_CHANCE * won + (1 - WIN_CHANCE) * lost
        return np.asarray(after - self._stays.deposit(duels.sum(axis=1)))

    def backward(self, values: Array, meetings: Array, win_chance: float) -> Array:
        after = win_chance * (self._wins @ values) + (1 - win_chance) * (self._losses @ values)
        gains = after.reshape(self._is_shorter.shape) - self._stays.interpolate(values)[:, None]
        return np.asarray((self._is_shorter * gains) @ self._grouped(meetings))

    def _grouped(self, meetings: Array) -> Array:
        return np.append(self._groups.deposit(meetings[: self._core]), meetings[self._core :])


def _in_place(mesh: Mesh) -> Shares:
    return Shares(np.arange(mesh.size)[None], np.ones((1, mesh.size)), mesh.size)


def _matrix(shares: Shares) -> csr_array:
    rows = shares.cells.shape[1]
    layout = shares.weights.T.ravel(), shares.cells.T.ravel(), 3 * np.arange(rows + 1)
    return csr_array(layout, shape=(rows, shares.size))


def _longer(field: Array) -> Array:
    return np.asarray(field[::-1].cumsum()[::-1] - field / 2)


def _shorter(field: Array) -> Array:
    return np.asarray(field.cumsum() - field / 2)


def _ties(duels: Array, mesh: Mesh, win_chance: float) -> Array:
    """Two stacks of one cell are not equal: the longer, if it loses, keeps half a width.

    The winner pays for that by moving down a cell. Ties beyond half of the core are left out.
    """
    half = mesh.core // 2
    kept = (1 - win_chance) / 2 * duels[:half]
    change = np.zeros(mesh.size)
    change[0 : 2 * half : 2], change[1 : 2 * half : 2] = kept / 2, -kept / 2
    change[0] += kept.sum()
    return change


def _tie_values(values: Array, mesh: Mesh, win_chance: float) -> Array:
    """The transpose of `_ties`."""
    half = mesh.core // 2
    step_down = values[0 : 2 * half : 2] - values[1 : 2 * half : 2]
    gains = ((1 - win_chance) * values[0] + win_chance * step_down / 2) / 2
    return np.concatenate([gains, np.zeros(mesh.size - half)])


@jit(fastmath=True)
def _spread(
    counts: Array, meetings: Array, shifts: Indices, weights: Array, win_chance: float, moved: Array
) -> None:
    """Add to `moved` where each cell's players land after duels with shorter stacks."""
    stakes = np.zeros((2, counts.size + 3))
    for cell in range(counts.size):
        _admit_half(stakes, shifts[cell], meetings[cell], weights[cell])
        reach = min(shifts[cell], cell) + 3
        wins, losses = moved[cell:], moved[cell + 3 - reach :]
        rising, falling = stakes[0], stakes[1, -reach:]
        winners, losers = win_chance * counts[cell], (1 - win_chance) * counts[cell]
        for k in range(reach):
            wins[k] += winners * rising[k]
        for k in range(reach):
            losses[k] += losers * falling[k]
        _admit_half(stakes, shifts[cell], meetings[cell], weights[cell])


@jit(fastmath=True)
def _gather(
    values: Array, meetings: Array, shifts: Indices, weights: Array, win_chance: float, after: Array
) -> None:
    """The transpose of `_spread`."""
    stakes = np.zeros((2, after.size + 3))
    for cell in range(after.size):
        _admit_half(stakes, shifts[cell], meetings[cell], weights[cell])
        reach = min(shifts[cell], cell) + 3
        wins, losses = values[cell:], values[cell + 3 - reach :]
        rising, falling = stakes[0], stakes[1, -reach:]
        won = lost = 0.0
        for k in range(reach):
            won += wins[k] * rising[k]
            lost += losses[k] * falling[k]
        after[cell] = win_chance * won + (1 - win_chance) * lost
        _admit_half(stakes, shifts[cell], meetings[cell], weights[cell])


@jit
def _admit_half(stakes: Array, shift: int, meetings: float, weights: Array) -> None:
    """Count half of a cell among the shorter opponents, by the shift that their stake makes.

    The second row is the first reversed, so that the loops over losses also run forwards.
    """
    for k in range(3):
        stakes[0, shift + k] += meetings * weights[k] / 2
        stakes[1, -1 - shift - k] = stakes[0, shift + k]
