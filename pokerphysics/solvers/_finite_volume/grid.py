"""The solution on two nested meshes, extrapolated to cells of no width.

Every error on one mesh is of second order, so four thirds of the fine solution less one third of
the coarse one is of a higher order (Richardson's extrapolation).
"""

import math
from functools import cached_property

import numpy as np
from scipy.linalg.lapack import dgtsv

from pokerphysics._support.types import Array
from pokerphysics.solvers._finite_volume.cells import Cells
from pokerphysics.solvers._finite_volume.mesh import from_each_up, halfway
from pokerphysics.solvers._finite_volume.resolution import Resolution
from pokerphysics.solvers._finite_volume.steps_in_sigma import across_steps
from pokerphysics.solvers._problem import ties
from pokerphysics.solvers._problem.grid import Grid, Survey
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._problem.rules import Moment
from pokerphysics.solvers._problem.scales import Scales

RICHARDSON = 4 / 3, -1 / 3  # the weights of the fine mesh and of the coarse one
_AT_THE_END = 0.95  # the share of a mesh beyond which players are at its end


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
        self.weights = _weights(problem, fine.width)
        self._weigh_modes()

    def to_counts(self, modes: Array) -> list[Array]:
        """The players at each node of each mesh."""
        return [self._counts(modes[..., part]) for part in self._parts]

    def to_modes(self, counts: list[Array]) -> Array:
        """The inverse of `to_counts`."""
        return np.concatenate(counts, axis=-1)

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

    def overflowed(self, modes: Array) -> bool:
        """Whether a step to these modes took players to the far end."""
        fine, counts = self.layers[0], self._counts(modes[:, self._parts[0]]).sum(axis=0)
        return Resolution(self._problem).occupied(fine, counts) > _AT_THE_END * fine.extent

    def squared_norm(self, modes: Array) -> Array:
        """For each group, the integral over x of (∫ₓ P)², on the fine mesh."""
        fine = self.layers[0]
        above = modes[:, fine.mesh.size - 1 : 0 : -1].cumsum(axis=1)
        return np.asarray((above * above).dot(fine.mesh.gaps[0, :0:-1]) * fine.width)

    def survey(self, modes: Array, time: float) -> Survey:
        """The distribution on the nodes of the fine mesh."""
        fine, counts = self.layers[0], self.to_counts(modes)
        if (lattice := ties.lattice(self._problem)) and fine.width <= lattice.unit:
            return Survey(fine.stacks, from_each_up(counts[0]) - counts[0], None)
        rules, mean = (
            self._problem.rules,
            modes.sum(axis=0) @ self.chips / (modes @ self.players).sum(),
        )
        if any(callable(part.variance) for part in rules.diffusions):
            now = rules.at(math.nextafter(time, 0), float(mean))
            if found := across_steps(rules, now, self.layers, counts, self.weights):
                return found
        own, other = map(_between, self.layers, counts)
        above = own + self.weights[1] * _at_every_node(other - own[:, ::2])
        # Stacks that double land on every other node. That ripples the counts, but not their sums.
        return Survey(fine.stacks, above, -_slopes(fine.stacks, above, rules.has_pots))

    def adapted(self, modes: Array, scales: Scales, now: Moment) -> tuple[Grid, Array]:
        """The same grid if it still suits the solution, or a new one, with the modes on it."""
        field = self._counts(modes[:, self._parts[0]])
        fine = Resolution(self._problem).next_cells(self.layers[0], field.sum(axis=0), scales, now)
        if fine is self.layers[0]:
            return self, modes
        grid, lattice = type(self)(self._problem, fine), ties.lattice(self._problem)
        counts = field, self._counts(modes[:, self._parts[1]])
        sources = list(zip(self.layers, counts, strict=True))
        if lattice and lattice.is_kept and fine.width != self.layers[0].width:
            # The weights change with the width, so both meshes start again from the best estimate.
            parts = [cells.moved(each, fine, True) for cells, each in sources]
            sources = [(fine, np.tensordot(self.weights, parts, 1))] * 2
        moves = zip(sources, grid.layers, strict=True)
        return grid, grid.to_modes([old.moved(n, new, bool(lattice)) for (old, n), new in moves])

    def _weigh_modes(self) -> None:
        """Set the players and the chips in each mode."""
        layers = zip(self.weights, self.layers, strict=True)
        moments = [cells.mesh.moments * [[w], [w * cells.width]] for w, cells in layers]
        self.players, self.chips = np.concatenate(moments, axis=1)

    def _counts(self, modes: Array) -> Array:
        """The players at the nodes of one mesh."""
        return modes


def _weights(problem: Problem, width: float) -> tuple[float, float]:
    """Without small pots the error is of first order, and vanishes on the stacks' own lattice."""
    if not ties.is_first_order(problem):
        return RICHARDSON
    lattice = ties.lattice(problem)
    exact = lattice.unit / width if lattice and lattice.is_kept else 0.0
    return 2 - exact, exact - 1


def _between(cells: Cells, counts: Array) -> Array:
    """The players above each node, if those of a node are spread between its neighbours."""
    return np.asarray(from_each_up(counts) - counts * cells.mesh.gaps[0] / (2 * cells.mesh.volumes))


def _at_every_node(values: Array) -> Array:
    """Rows of values on every other node, with cubics between. They vanish beyond the last."""
    before = values[:, :4] @ [[4], [-6], [4], [-1]]
    padded, result = np.hstack([before, values, 0 * values[:, :2]]), values.repeat(2, axis=1)
    result[:, 1::2] = halfway(padded)
    return result


def _slopes(x: Array, values: Array, is_flat_at_zero: bool) -> Array:
    """Those of the natural cubic spline through each row. `CubicSpline` takes ten times as long."""
    inverse = 1 / np.diff(x)
    pulls = 3 * np.diff(values) * inverse**2
    right, diagonal = np.zeros(values.shape), 2 * np.convolve(inverse, [1, 1])
    right[:, 1:] = pulls
    right[:, :-1] += pulls
    upper = inverse.copy()
    if is_flat_at_zero:
        upper[0] = right[:, 0] = 0
    return np.asarray(dgtsv(inverse, diagonal, upper, right.T)[3].T)
