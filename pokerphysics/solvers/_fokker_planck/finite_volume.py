"""The finite-volume method: FiPy's terms on two nested meshes, extrapolated to cells of no width.

Every error on one mesh is of second order, so four thirds of the fine solution less one third of
the coarse one is of a higher order (Richardson's extrapolation).
"""

import math
from functools import cached_property

import numpy as np
from scipy.fftpack import dst  # the same transform as in scipy.fft, with a third of the overhead

from pokerphysics._support.types import Array
from pokerphysics.model.terms import Duel
from pokerphysics.solvers._fokker_planck.cells import Cells, discretise
from pokerphysics.solvers._fokker_planck.grid import Grid, Table
from pokerphysics.solvers._fokker_planck.operators import Tridiagonal
from pokerphysics.solvers._fokker_planck.problem import Moment, Problem, is_even_walk
from pokerphysics.solvers._fokker_planck.resolution import Resolution
from pokerphysics.solvers._fokker_planck.scales import Scales
from pokerphysics.solvers._fokker_planck.stepping.exponential import FRACTIONS
from pokerphysics.solvers._fokker_planck.stepping.propagators import Diagonal, Implicit, Propagator

EXTRAPOLATION = (4 / 3, -1 / 3)
"""The weights of the fine mesh and of the coarse one."""

_LEAK = 2e-12  # the share of the chips that one step may lose at the far end
# The shares of the mesh from which players can reach its end.
_DOUBLING_UP, _AT_THE_END = 0.45, 0.95


class CellGrid(Grid):
    """The players in the `fine` cells, then those in cells twice as wide.

    If the cells are equal and σ is the same for all stacks, the modes are the sine transforms of
    the two. Those diagonalise FiPy's diffusion matrix, so the stepper treats that term exactly.
    """

    def __init__(self, problem: Problem, fine: Cells) -> None:
        self._problem, self.layers = problem, (fine, fine.coarsened())
        self._parts = slice(fine.mesh.size), slice(fine.mesh.size, None)
        self._is_sine = not fine.mesh.tail and all(
            is_even_walk(term) or isinstance(term, Duel) for term in problem.opening.moves
        )
        weighted = list(zip(EXTRAPOLATION, self.layers, strict=True))
        super().__init__(
            players=self.to_modes([np.full(c.mesh.size, weight) for weight, c in weighted]),
            chips=self.to_modes([weight * c.centres for weight, c in weighted]),
        )
        if self._is_sine:
            halves = [np.sin(c.centres * (np.pi / 2 / c.extent)) / c.width for c in self.layers]
            self.decay = 4 * np.concatenate(halves) ** 2

    def to_counts(self, modes: Array) -> list[Array]:
        """The players in each cell of each mesh."""
        return [self._transform(modes[part]) for part in self._parts]

    def to_modes(self, counts: list[Array]) -> Array:
        """The inverse of `to_counts`."""
        return np.concatenate([self._transform(each) for each in counts])

    def deposit(self, stacks: Array, players: Array) -> Array:
        """The modes of so many players with each of these stacks."""
        return self.to_modes([cells.shares(stacks).deposit(players) for cells in self.layers])

    @cached_property
    def entrant(self) -> Array:
        """The modes of one player with the starting stack."""
        return self.deposit(np.array([self._problem.tournament.stack]), np.ones(1))

    def rate(self, modes: Array, now: Moment) -> tuple[Array, list[float]]:
        """The sum of the moving terms in ∂P/∂t, and the integral of each over the stacks."""
        changes, flows = [], [0.0] * len(now.moves)
        layers = zip(EXTRAPOLATION, self.layers, self.to_counts(modes), strict=True)
        for weight, cells, counts in layers:
            total = np.zeros(counts.size)
            for index, term in enumerate(now.moves):
                if (operator := discretise(term, cells, counts, now)) is not None:
                    change = operator.forward(counts)
                    total += change
                    flows[index] += weight * change.sum()
            changes.append(total)
        return self.to_modes(changes), flows

    def propagator(
        self, state: Array, now: Moment, diffusivity: float, length: float
    ) -> Propagator:
        """The stiff part of a step of this `length` from `state`, which begins with the modes."""
        if self._is_sine:
            exponent = np.zeros(state.size)
            exponent[: self.decay.size] = -length * diffusivity * self.decay
            return Diagonal(exponent, FRACTIONS)
        rest = (0, state.size - self._chips.size)
        counts = self.to_counts(state[: self._chips.size])
        matrix = Tridiagonal(length * np.pad(stiff_bands(self.layers, counts, now), ((0, 0), rest)))
        if self._problem.has_extra_term:
            return Implicit(matrix)
        return Implicit(matrix, np.pad(self._chips, rest), np.pad(np.concatenate(counts), rest))

    def overflowed(self, before: Array, after: Array, entered: float) -> bool:
        """Whether a step in which `entered` chips came in carried players to the far end."""
        is_watched = not self._problem.has_extra_term  # such a term need not keep the chips
        if is_watched and abs(self.chips(after) / (self.chips(before) + entered) - 1) <= _LEAK:
            return False
        fine = self.layers[0]
        occupied = Resolution(self._problem).occupied(fine, self.to_counts(after)[0])
        return occupied > fine.extent * (_DOUBLING_UP if is_watched else _AT_THE_END)

    def norm(self, modes: Array) -> float:
        """The root of the integral over x of (∫ₓ P)², on the fine mesh."""
        fine, part = self.layers[0], self._parts[0]
        if self._is_sine:
            return math.sqrt(modes[part] @ (modes[part] / self.decay[part]) / fine.width)
        return math.sqrt(fine.width * fine.mesh.widths @ _above(modes[part]) ** 2)

    def table(self, modes: Array) -> Table:
        """The distribution on the faces of the fine mesh."""
        fine, coarse = map(_table, self.layers, self.to_counts(modes))
        above, density = (
            own + _at_every_face((own[::2] - other) / 3, parity)
            for own, other, parity in zip(fine[1:], coarse[1:], (1, -1), strict=True)
        )
        return Table(fine.stacks, above, density)

    def adapted(self, modes: Array, scales: Scales, now: Moment) -> tuple[Grid, Array]:
        """The same grid if it still suits the solution, or a new one, with the modes on it."""
        counts = self.to_counts(modes)
        fine = Resolution(self._problem).next_cells(self.layers[0], counts[0], scales, now)
        if fine == self.layers[0]:
            return self, modes
        grid = CellGrid(self._problem, fine)
        return grid, grid.to_modes(list(map(Cells.moved, self.layers, counts, grid.layers)))

    def _transform(self, values: Array) -> Array:
        """Cells to modes, or modes to cells: the transform is its own inverse."""
        return np.asarray(dst(values, type=4, norm="ortho")) if self._is_sine else values


def start(problem: Problem, scales: Scales) -> tuple[Grid, Array]:
    """The first grid, and the starting stacks on it."""
    grid = CellGrid(problem, Resolution(problem).first_cells(scales))
    return grid, grid.deposit(problem.stacks, problem.counts)


def stiff_bands(layers: tuple[Cells, Cells], counts: list[Array], now: Moment) -> Array:
    """The bands of all the local terms, on one mesh after the other."""
    blocks = []
    for cells, field in zip(layers, counts, strict=True):
        operators = [discretise(term, cells, field, now) for term in now.moves]
        blocks.append(sum(each.bands for each in operators if isinstance(each, Tridiagonal)))
    return np.hstack(blocks)


def _above(counts: Array) -> Array:
    return counts[::-1].cumsum()[::-1]


def _table(cells: Cells, counts: Array) -> Table:
    density = counts / (cells.mesh.widths * cells.width)
    on_faces = np.append(0.0, (density[:-1] + density[1:]) / 2)
    return Table(cells.mesh.faces[:-1] * cells.width, _above(counts), on_faces)


def _at_every_face(values: Array, parity: int) -> Array:
    """Values on every other face, with cubics between. They are even or odd about zero."""
    padded = np.concatenate([parity * values[1:2], values, [0.0, 0.0]])
    between = np.convolve(padded, np.array([-1, 9, 9, -1]) / 16, "valid")
    return np.column_stack([values, between]).ravel()
