"""The solution on two nested meshes, extrapolated to cells of no width.

Every error on one mesh is of second order, so four thirds of the fine solution less one third of
the coarse one is of a higher order (Richardson's extrapolation).
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.interpolate import CubicSpline

from pokerphysics._support.types import Array
from pokerphysics.solvers._finite_volume import assembly
from pokerphysics.solvers._finite_volume.cells import Cells
from pokerphysics.solvers._finite_volume.convolution import all_in_kernel
from pokerphysics.solvers._finite_volume.equation import bound_jumps
from pokerphysics.solvers._finite_volume.mesh import Mesh
from pokerphysics.solvers._finite_volume.resolution import Resolution
from pokerphysics.solvers._problem import ties
from pokerphysics.solvers._problem.grid import DiagonalGrid, Grid, Survey
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._problem.rules import Moment
from pokerphysics.solvers._problem.scales import Scales
from pokerphysics.solvers._problem.strength import constants

_LEAK = 2e-12  # the share of the chips that one step may lose at the far end of the sines
_DOUBLING_UP, _AT_THE_END = 0.45, 0.95  # the shares of a mesh from which players can reach its end


class CellGrid(Grid):
    """The players at the nodes of the `fine` cells, then those on cells twice as wide.

    Attributes
    ----------
    weights
        Those of the two `layers` in the extrapolation.
    """

    def __init__(self, problem: Problem, fine: Cells) -> None:
        self._problem, self.layers = problem, (fine, fine.coarsened())
        self._parts = slice(fine.mesh.size), slice(fine.mesh.size, None)
        self.weights = (2.0, -1.0) if ties.is_first_order(problem) else (4 / 3, -1 / 3)
        self.players, self.chips = self.to_modes(
            [
                weight * np.array([cells.stacks > 0, cells.stacks])
                for weight, cells in zip(self.weights, self.layers, strict=True)
            ]
        )

    def to_counts(self, modes: Array) -> list[Array]:
        """The players at each node of each mesh."""
        return [self._transform(modes[..., part]) for part in self._parts]

    def to_modes(self, counts: list[Array]) -> Array:
        """The inverse of `to_counts`."""
        return np.concatenate([self._transform(each) for each in counts], axis=-1)

    def deposit(self, stacks: Array, players: Array) -> Array:
        """The modes of each row of players with these stacks."""
        return self.to_modes([cells.deposit(stacks, players) for cells in self.layers])

    def at(self, blind: float) -> "CellGrid":
        """The grid when the blind is this."""
        fine = self.layers[0]
        return CellGrid(self._problem, fine.at(blind)) if fine.in_blinds else self

    @cached_property
    def entrant(self) -> Array:
        """The modes of one player with the starting stack."""
        return np.asarray(
            self.deposit(np.array([self._problem.rules.tournament.stack]), np.ones((1, 1)))[0]
        )

    def overflowed(self, modes: Array, chips: float) -> bool:
        """Whether a step to these modes took players to the far end."""
        return self._occupied(modes) > _AT_THE_END

    def norm(self, modes: Array) -> Array:
        """For each group, the root of the integral over x of (∫ₓ P)², on the fine mesh."""
        fine = self.layers[0]
        above = modes[:, fine.mesh.size - 1 : 0 : -1].cumsum(axis=1)
        return np.asarray(np.sqrt(above**2 @ fine.mesh.gaps[0, :0:-1] * fine.width))

    def survey(self, modes: Array) -> Survey:
        """The distribution on the nodes of the fine mesh."""
        (fine, coarse), counts = self.layers, self.to_counts(modes)
        if ties.lattice(self._problem):
            return Survey(fine.stacks, _above(counts[0]) - counts[0], None)
        own, other = map(_between, self.layers, counts)
        every_node = Mesh(coarse.mesh.size).interpolation(np.arange(fine.mesh.size) / 2)
        above = own + self.weights[1] * (every_node @ (other - own[:, ::2]).T).T
        # Stacks that double land on every other node. That ripples the counts, but not their sums.
        ends: Any = (1, np.zeros(len(modes))), "natural"
        return Survey(fine.stacks, above, -CubicSpline(fine.stacks, above, 1, ends)(fine.stacks, 1))

    def adapted(self, modes: Array, scales: Scales, now: Moment) -> tuple[Grid, Array]:
        """The same grid if it still suits the solution, or a new one, with the modes on it."""
        field = self._transform(modes[:, self._parts[0]])
        fine = Resolution(self._problem).next_cells(self.layers[0], field.sum(axis=0), scales, now)
        if fine is self.layers[0]:
            return self, modes
        grid, whole = type(self)(self._problem, fine), ties.lattice(self._problem) is not None
        counts = field, self._transform(modes[:, self._parts[1]])
        layers = zip(self.layers, counts, grid.layers, strict=True)
        return grid, grid.to_modes([old.moved(each, new, whole) for old, each, new in layers])

    def _occupied(self, modes: Array) -> float:
        """The share of the fine mesh that has players."""
        fine, counts = self.layers[0], self._transform(modes[:, self._parts[0]]).sum(axis=0)
        return Resolution(self._problem).occupied(fine, counts) / fine.extent

    def _transform(self, values: Array) -> Array:
        """Counts to modes, or modes to counts."""
        return values


class SineGrid(CellGrid, DiagonalGrid):
    """Even cells, whose modes are sines. Those are the eigenvectors of FiPy's diffusion matrix."""

    stages = 5  # more make a sweep dearer than they make a step longer

    def __init__(self, problem: Problem, fine: Cells) -> None:
        super().__init__(problem, fine)
        side, centre, _ = assembly.columns()[0]
        halves = [np.sin(np.pi / 2 / c.mesh.size * c.mesh.nodes) for c in self.layers]
        decays = [
            (4 * side * half**2 - (centre + 2 * side)) / cells.width**2
            for half, cells in zip(halves, self.layers, strict=True)
        ]
        self.decay, self._lengths = np.concatenate(decays), 1 / (fine.width * decays[0][1:])

    def kernel(self, modes: Array) -> Array:
        """K(P) for a field of one group."""
        return self.to_modes(list(map(all_in_kernel, self.to_counts(modes))))

    def duels(self, modes: Array, rates: Array) -> Array:
        """The change in modes[time, group], at rates[time, encounter] duels for each player."""
        if modes.shape[1] == 1:
            return super().duels(modes, rates)
        change = np.zeros((len(rates), *modes.shape[1:]))
        for row, moved, _ in self._between_groups(modes):
            change += rates[:, row, None, None] * self.to_modes(moved)
        return change

    def knockouts(self, modes: Array) -> Array:
        """The players [time, encounter, group] who go out at a rate of one duel for each player."""
        if modes.shape[1] == 1:
            return super().knockouts(modes)
        found = np.zeros((len(modes), len(self._problem.rules.encounters), modes.shape[1]))
        for row, _, out in self._between_groups(modes):
            found[:, row] = np.tensordot(self.weights, out, 1)
        return found

    def overflowed(self, modes: Array, chips: float) -> bool:
        """Whether a step to these modes, which should hold `chips`, lost some at the far end."""
        is_kept = abs(modes.dot(self.chips).sum() / chips - 1) <= _LEAK
        return not is_kept and self._occupied(modes) > _DOUBLING_UP

    def norm(self, modes: Array) -> Array:
        """For each group, the root of the integral over x of (∫ₓ P)², on the fine mesh."""
        return np.asarray(
            np.sqrt(np.square(modes[:, 1 : self._lengths.size + 1]).dot(self._lengths))
        )

    def _between_groups(self, modes: Array) -> list[tuple[int, list[Array], list[Array]]]:
        """Each encounter's row, and its change and knockouts on each mesh at a rate of one duel.

        Winning from a shorter stack of another group is not half of a convolution: no FFT serves.
        """
        rules, counts, found = self._problem.rules, self.to_counts(modes), []
        for row, rate in enumerate(constants(rules)[1]):
            if rate:
                each = [
                    bound_jumps(rules, row, cells.mesh, 1.0, None).forward(
                        players / rate, players / players.sum(axis=(1, 2), keepdims=True)
                    )
                    for cells, players in zip(self.layers, counts, strict=True)
                ]
                found.append((row, [moved for moved, _ in each], [out for _, out in each]))
        return found

    def _transform(self, values: Array) -> Array:
        """The orthonormal sine transform, which is its own inverse."""
        size = values.shape[-1]
        return np.asarray(np.fft.rfft(values, 2 * size).imag[..., :size] * -((2 / size) ** 0.5))


def start(problem: Problem, scales: Scales) -> tuple[Grid, Array]:
    """The first grid, and the starting stacks on it."""
    kind = SineGrid if problem.rules.is_diagonal else CellGrid
    grid = kind(problem, Resolution(problem).first_cells(scales))
    return grid, grid.deposit(problem.start.stacks, problem.start.counts)


def _above(counts: Array) -> Array:
    return counts[..., ::-1].cumsum(axis=-1)[..., ::-1]


def _between(cells: Cells, counts: Array) -> Array:
    """The players above each node, if those of a node are spread between its neighbours."""
    return np.asarray(_above(counts) - counts * cells.mesh.gaps[0] / (2 * cells.mesh.volumes))
