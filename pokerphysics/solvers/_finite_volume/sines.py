"""The paper's terms on even cells, in the modes of FiPy's diffusion matrix: a fast path."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.fftpack import dct, dst  # as in scipy.fft, whose checks take as long as these transforms

from pokerphysics import formulas
from pokerphysics._support.types import Array, Indices
from pokerphysics.model.primitives import roles
from pokerphysics.solvers._finite_volume import assembly
from pokerphysics.solvers._finite_volume.grid import RICHARDSON, CellGrid
from pokerphysics.solvers._problem.grid import DiagonalGrid

_DOUBLING, _WINNING, _LOSING = formulas.kernel_weights()
_MIRRORED = 2  # sines reflect a winner who passes the far end, so the end counts those chips twice


class SineGrid(DiagonalGrid, CellGrid):
    """On each mesh the first mode is the chips, which no rule changes, and the others are sines.

    As on any mesh, the few players who pass the far end stay there with their chips. They are what
    the first mode holds beyond the sines.
    """

    stages = 5  # more make a sweep dearer than they make a step longer

    def _weigh_modes(self) -> None:
        width, unit = self.layers[0].width, _unit_modes(self.layers[0].mesh.size)
        self.decay, self.lengths = unit.decay / width**2, unit.lengths * width
        self.players, self.chips, self._at_end = unit.players, unit.chips * width, unit.at_end

    def overflowed(self, modes: Array) -> bool:
        """Whether a step to these modes took players to the far end."""
        field = modes.sum(axis=0)
        empty = self._problem.negligible(max(float(field.dot(self.players)), 1))
        return bool(abs(field.dot(self._at_end)) > _MIRRORED * empty * field[0])

    def to_modes(self, counts: list[Array]) -> Array:
        """The inverse of `to_counts`."""
        modes = self._changes(counts)
        for part, cells, each in zip(self._parts, self.layers, counts, strict=True):
            modes[..., part.start or 0] = each.dot(cells.mesh.nodes)
        return modes

    def kernel(self, modes: Array) -> Array:
        """K(P) for a field of one group."""
        size = self._parts[0].stop
        index, signs = _on_fine_nodes(size)
        sines = (modes.take(index, axis=1) * signs).reshape(-1, size + 1)
        after = _kernel(sines).reshape(len(modes), -1)[:, : modes.shape[1]]
        after[:, ::size] = modes[:, ::size]
        return after

    def duels(self, modes: Array, rates: Array) -> Array:
        """The change in a row of modes for each time, at rates[time, encounter] for each player."""
        if modes.shape[1] == self.decay.size:  # one group
            return super().duels(modes, rates)
        from pokerphysics.solvers._finite_volume.between_groups import all_ins  # one needs no Numba

        wins, losses = np.tensordot(rates, self._odds, (1, 1)).swapaxes(0, 1)
        modes = modes.reshape(len(modes), -1, self.decay.size)
        counts = [_sines(modes[..., part]) for part in self._parts]
        found = [all_ins(n, wins @ _shares(n), losses @ _shares(n)) for n in counts]
        change = self._changes([moved for moved, _ in found])
        change[..., :: self._parts[0].stop] = np.stack([chips for _, chips in found], axis=-1)
        return change.reshape(len(change), -1)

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

    def _counts(self, modes: Array) -> Array:
        counts, last = _sines(modes), modes.shape[-1] - 1
        counts[..., -1] += (modes[..., 0] - counts.dot(np.arange(last + 1.0))) / last
        return counts


def _shares(counts: Array) -> Array:
    return np.asarray(counts / counts.sum(axis=(-2, -1), keepdims=True))


def _sines(values: Array) -> Array:
    """The orthonormal sine transform, which is its own inverse. It leaves out the first value."""
    result = np.zeros(values.shape)
    np.divide(dst(values[..., 1:], 1), (2 * values.shape[-1]) ** 0.5, out=result[..., 1:])
    return result


def _kernel(sines: Array) -> Array:
    """`all_in_kernel` from rows of sines to rows of sines. The first and last given are 0.

    With the cosine transform, the sines make up the Fourier transform. The convolution is then a
    product, and only the correlation and doubling up need the nodes.
    """
    size, counts = sines.shape[1] - 1, np.zeros(sines.shape)
    counts[:, 1:-1] = dst(sines[:, 1:-1], 1)
    cosines = dct(counts, 1) * (0.5 / size)
    after = dct(cosines * cosines + sines * sines, 1, overwrite_x=True)
    players, lower = size * cosines[:, :1], counts[:, : size // 2]
    longer = players - lower.cumsum(axis=1)
    after[:, :-1:2] += (longer + longer + lower) * lower * (2 * _DOUBLING / _LOSING / size)
    result = cosines[:, :-1] * sines[:, :-1] * (4 * size * _WINNING / _LOSING)
    result[:, 1:] += dst(after[:, 1:-1], 1)
    result *= _LOSING / 4 / players
    return np.asarray(result)


@lru_cache(maxsize=16)
def _on_fine_nodes(size: int) -> tuple[Indices, Array]:
    """Which modes, with which signs, are the sines of each mesh as a function on the fine one.

    The coarse mesh leaves every other node empty. So one transform serves both.
    """
    k = np.arange(size + 1)
    mirrored, is_inner = np.minimum(k, size - k) % (size // 2), k % size > 0
    signs = np.append(is_inner, is_inner * np.sign(size / 2 - k))
    return np.append(k % size, size + mirrored), signs


class _Modes(NamedTuple):
    """As in a `DiagonalGrid`. `at_end` gives the chips at the far end of the fine mesh."""

    decay: Array
    lengths: Array
    players: Array
    chips: Array
    at_end: Array


@lru_cache(maxsize=16)
def _unit_modes(size: int) -> _Modes:
    """Those of a fine mesh of so many nodes one chip apart, and of its coarse one."""
    (side, centre, _), found = assembly.columns()[0], _Modes(*np.zeros((5, 3 * size // 2)))
    for first, width, weight in zip((0, size), (1, 2), RICHARDSON, strict=True):
        nodes = np.arange(count := size // width)
        eigenvalues = centre + 2 * side - 4 * side * np.sin(np.pi / 2 / count * nodes) ** 2
        found.decay[first + 1 : first + count] = -eigenvalues[1:] / width**2
        found.players[first : first + count] = weight * _sines(1 - nodes / (count - 1))
        found.players[first], found.chips[first] = weight / (count - 1), weight * width
    found.lengths[1:size] = 1 / found.decay[1:size]
    found.at_end[:size] = np.append(1, -_sines(np.arange(float(size)))[1:])
    return found
