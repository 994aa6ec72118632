"""The paper's terms on even cells, in the modes of FiPy's diffusion matrix: a fast path."""

from functools import cached_property, lru_cache

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._finite_volume import assembly
from pokerphysics.solvers._finite_volume.cells import Cells
from pokerphysics.solvers._finite_volume.convolution import all_in_kernel
from pokerphysics.solvers._finite_volume.grid import CellGrid
from pokerphysics.solvers._finite_volume.jumps import roles
from pokerphysics.solvers._problem.grid import DiagonalGrid
from pokerphysics.solvers._problem.problem import Problem


class SineGrid(CellGrid, DiagonalGrid):
    """On each mesh the first mode is the chips, which no rule changes, and the others are sines.

    As on any mesh, the few players who pass the far end stay there with their chips. They are what
    the first mode holds beyond the sines.
    """

    stages = 5  # more make a sweep dearer than they make a step longer

    def __init__(self, problem: Problem, fine: Cells) -> None:
        super().__init__(problem, fine)
        decays = [_spectrum(cells.mesh.size)[0] / cells.width**2 for cells in self.layers]
        self.decay, self._lengths = np.concatenate(decays), np.zeros(self.players.size)
        self._lengths[1 : fine.mesh.size] = 1 / (fine.width * decays[0][1:])

    def to_modes(self, counts: list[Array]) -> Array:
        """The inverse of `to_counts`."""
        modes = self._changes(counts)
        for part, cells, each in zip(self._parts, self.layers, counts, strict=True):
            modes[..., part.start or 0] = each.dot(cells.mesh.nodes)
        return modes

    def kernel(self, modes: Array) -> Array:
        """K(P) for a field of one group."""
        after = self._changes([all_in_kernel(_sines(modes[..., part])) for part in self._parts])
        after[..., :: self._parts[0].stop] = modes[..., :: self._parts[0].stop]
        return after

    def duels(self, modes: Array, rates: Array) -> Array:
        """The change in modes[time, group], at rates[time, encounter] duels for each player."""
        if modes.shape[1] == 1:
            return super().duels(modes, rates)
        from pokerphysics.solvers._finite_volume.between_groups import all_ins  # one needs no Numba

        wins, losses = np.tensordot(rates, self._odds, (1, 1)).swapaxes(0, 1)
        counts = [_sines(modes[..., part]) for part in self._parts]
        found = [all_ins(n, wins @ _shares(n), losses @ _shares(n)) for n in counts]
        change = self._changes([moved for moved, _ in found])
        change[..., :: self._parts[0].stop] = np.stack([chips for _, chips in found], axis=-1)
        return change

    def knockouts(self, modes: Array) -> Array:
        """The players [time, encounter, group] who go out at a rate of one duel for each player."""
        if modes.shape[1] == 1:
            return super().knockouts(modes)
        from pokerphysics.solvers._finite_volume.between_groups import knockouts

        each = [
            knockouts(n[:, None], self._odds[1] @ _shares(n)[:, None])
            for n in self.to_counts(modes)
        ]
        return np.tensordot(self.weights, each, 1)

    def norm(self, modes: Array) -> Array:
        """For each group, the root of the integral over x of (∫ₓ P)², on the fine mesh."""
        return np.asarray(np.sqrt(np.square(modes).dot(self._lengths)))

    @cached_property
    def _odds(self) -> Array:
        """The wins, and the losses, of [encounter, group, opponent's group] in each duel."""
        rules = self._problem.rules
        factors = np.array([roles(e, rules.groups, rules.groups) for e in rules.encounters])
        as_starter, as_other = factors.transpose(1, 2, 0, 3, 4)
        return np.asarray((as_starter + as_other[::-1]) / 4)

    def _changes(self, counts: list[Array]) -> Array:
        """The sines alone, with no chips in the first modes."""
        return np.concatenate(list(map(_sines, counts)), axis=-1)

    def _totals(self) -> Array:
        totals = np.zeros((2, 3 * self.layers[1].mesh.size))
        for part, weight, cells in zip(self._parts, self.weights, self.layers, strict=True):
            totals[0, part] = weight * _spectrum(cells.mesh.size)[1]
            totals[1, part.start or 0] = weight * cells.width
        return totals

    def _counts(self, modes: Array) -> Array:
        counts, last = _sines(modes), modes.shape[-1] - 1
        counts[..., -1] += (modes[..., 0] - counts.dot(np.arange(last + 1.0))) / last
        return counts


def _shares(counts: Array) -> Array:
    return np.asarray(counts / counts.sum(axis=(-2, -1), keepdims=True))


def _sines(values: Array) -> Array:
    """The orthonormal sine transform, which is its own inverse. It leaves out the first value."""
    size = values.shape[-1]
    return np.asarray(np.fft.rfft(values, 2 * size).imag[..., :size] * -((2 / size) ** 0.5))


@lru_cache(maxsize=16)
def _spectrum(size: int) -> Array:
    """For each mode of a mesh of unit width: minus FiPy's eigenvalue, and the players in it."""
    (side, centre, _), nodes = assembly.columns()[0], np.arange(size)
    decay = 4 * side * np.sin(np.pi / 2 / size * nodes) ** 2 - (centre + 2 * side)
    players = _sines(1 - nodes / (size - 1))
    decay[0], players[0] = 0, 1 / (size - 1)
    return np.array([decay, players])
