"""The backward equation −∂u/∂t = L*u for one player, against the field that the forward one gives.

L* is the sum of the transposes of the forward terms, on the same two nested meshes. Here they end
in a tail that reaches beyond all the chips, so that one solve serves every stack.
"""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.interpolate import CubicSpline

from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.types import Array
from pokerphysics.solvers._fokker_planck.cells import Cells, discretise
from pokerphysics.solvers._fokker_planck.finite_volume import EXTRAPOLATION, CellGrid, stiff_bands
from pokerphysics.solvers._fokker_planck.operators import Tridiagonal
from pokerphysics.solvers._fokker_planck.problem import Moment
from pokerphysics.solvers._fokker_planck.resolution import Resolution
from pokerphysics.solvers._fokker_planck.stepping import exponential
from pokerphysics.solvers._fokker_planck.stepping.control import StepController
from pokerphysics.solvers._fokker_planck.stepping.propagators import Implicit
from pokerphysics.solvers._fokker_planck.stepping.step import State, Step
from pokerphysics.solvers._fokker_planck.trajectory import Trajectory

_MAX_ATTEMPTS = 20_000
_BEYOND = 8  # the mesh reaches this many times all the chips, where no stack can feel its end
_NODES = np.array([0, 1 / 4, 3 / 4, 1])  # Chebyshev's, at which each forward step is recorded
_TO_POWERS = np.linalg.inv(np.vander(_NODES, increasing=True))
_OUTLIER = 0.02  # the weight of an error where the field has nobody, against one at its mean


@dataclass(frozen=True)
class _Meshes:
    """The two meshes of the backward equation for one width. Vectors hold one after the other."""

    fine: Cells

    @cached_property
    def layers(self) -> tuple[Cells, Cells]:
        return self.fine, self.fine.coarsened()

    def split(self, values: Array) -> list[Array]:
        return [values[: self.fine.mesh.size], values[self.fine.mesh.size :]]

    def at(self, values: Array, stacks: Array) -> Array:
        """The extrapolated function at these stacks."""
        layers = zip(EXTRAPOLATION, self.layers, self.split(values), strict=True)
        return np.asarray(sum(w * cells.shares(stacks).interpolate(u) for w, cells, u in layers))

    def spline(self, values: Array, at_zero: float) -> CubicSpline:
        """The same as `at`, but through the values rather than near them."""
        (fine, coarse), (own, other) = self.layers, self.split(values)
        extrapolated = np.dot(
            EXTRAPOLATION, [own, CubicSpline(coarse.centres, other)(fine.centres)]
        )
        return CubicSpline(np.append(0.0, fine.centres), np.append(at_zero, extrapolated))

    def refined(self, values: Array, other: "_Meshes") -> Array:
        layers = zip(self.layers, self.split(values), other.layers, strict=True)
        return np.concatenate([old.shares(new.centres).interpolate(u) for old, u, new in layers])


class Field:
    """The other players' stacks at any time, as a cubic in time over each forward step."""

    def __init__(self, course: Trajectory) -> None:
        self.problem, self.ends = course.problem, [end for _, end in course.steps]
        self.starts = [origin.time for origin, _ in course.steps]
        records = [_record(course.step(index)) for index in range(len(self.ends))]
        self._means = [_TO_POWERS @ [state.mean_stack for state in row] for row in records]
        self.meshes = self._meshes([row[-1] for row in records])
        self._counts = [
            _TO_POWERS @ np.array([_moved(state, meshes) for state in row])
            for row, meshes in zip(records, self.meshes, strict=True)
        ]

    def at(self, time: float, meshes: _Meshes) -> tuple[Moment, list[Array]]:
        """The equation at this time, and the players in the cells of both meshes."""
        index = self.index(time)
        start, end = self.starts[index], self.ends[index]
        powers = ((time - start) / (end - start)) ** np.arange(_NODES.size)
        now = self.problem.at(time, float(powers @ self._means[index]))
        return now, meshes.split(powers @ self._counts[index])

    def index(self, time: float) -> int:
        """The forward step that ends at this time or goes past it."""
        return min(bisect_left(self.ends, time), len(self.ends) - 1)

    def stop(self, time: float) -> float:
        """The latest time before this one at which the meshes change or a coefficient jumps."""
        last = index = self.index(time)
        breaks = self.problem.breaks
        jump = breaks[position - 1] if (position := bisect_left(breaks, time)) else -math.inf
        while index and self.meshes[index - 1] == self.meshes[last] and self.starts[index] > jump:
            index -= 1
        return self.starts[index]

    def _meshes(self, states: list[State]) -> list[_Meshes]:
        """The forward widths, on one mesh where it can serve, so that its tables are made once."""
        resolution, fines = Resolution(self.problem), [_grid(state).layers[0] for state in states]
        cores = [
            resolution.core(fine, _grid(state).to_counts(state.modes)[0])
            for fine, state in zip(fines, states, strict=True)
        ]
        chips = self.problem.chips_after(states[-1].entries)
        extent = max(_BEYOND * chips, *(fine.extent for fine in fines))
        narrowest = min(fine.width for fine in fines)
        mesh = resolution.graded(max(cores), extent / narrowest)
        by_width = {fine.width: _Meshes(Cells(mesh, fine.width)) for fine in fines}
        return [by_width[fine.width] for fine in fines]


@dataclass(frozen=True, eq=False)
class Player:
    """One player in a `field`, who wins a duel with `win_chance`, and takes up rebuys or not."""

    field: Field
    win_chance: float
    rebuys: bool

    def outlook(self, rewards: Mapping[float, float], wage: float = 0.0) -> CubicSpline:
        """The expected sum of the reward for being in at each time, and a `wage` for each deal.

        It is a function of the player's stack at the start.
        """
        field, times = self.field, sorted(rewards)
        control = StepController.of(field.problem)
        time = times[-1]
        index = field.index(time)
        meshes, length = field.meshes[index], (field.ends[index] - field.starts[index]) / 4
        values = np.zeros(sum(cells.mesh.size for cells in meshes.layers))
        for _ in range(_MAX_ATTEMPTS):
            if times and time == times[-1]:
                values = values + rewards[times.pop()]
            if time == field.problem.start:
                return meshes.spline(values, self._when_out(meshes, values, time))
            if (following := field.meshes[field.index(time)]) != meshes:
                out = self._when_out(meshes, values, time)
                meshes, values = following, out + meshes.refined(values - out, following)
            stop = max([field.stop(time), *times[-1:]])
            end = control.end(time, length, stop)
            after, error = self._step(meshes, values, time, end, wage)
            factor = control.factor(error)
            was_cut_short = end == stop and factor > 1
            length = max(factor * (time - end), length if was_cut_short else 0.0)
            if error <= control.allowed:
                time, values = end, after
        raise ConvergenceError(
            f"{_MAX_ATTEMPTS:,} backward steps reached only deal {time:g}; raise tol"
        )

    def _step(
        self, meshes: _Meshes, values: Array, time: float, end: float, wage: float
    ) -> tuple[Array, float]:
        """The values at the earlier deal `end`, and their error relative to the field's mean."""
        length = time - end
        inside = math.nextafter(end, math.inf), math.nextafter(time, 0)

        def rate(u: Array, fraction: float) -> Array:
            at = min(max(time - fraction * length, inside[0]), inside[1])
            return self._rate(meshes, u, *self.field.at(at, meshes)) + wage

        now, counts = self.field.at(time - length / 2, meshes)
        matrix = Tridiagonal(length * stiff_bands(meshes.layers, counts, now)).transposed()
        solution = exponential.step(rate, values, Implicit(matrix), length)
        error, after = meshes.split(solution.error)[0], meshes.split(solution.end)[0]
        shares = np.abs(counts[0]) / counts[0].sum()
        mean = shares @ np.abs(after)
        outliers = _OUTLIER * np.abs(error / np.maximum(np.abs(after), mean)).max()
        return solution.end, max(shares @ np.abs(error) / mean, outliers)

    def _rate(self, meshes: _Meshes, values: Array, now: Moment, counts: list[Array]) -> Array:
        changes = []
        # The terms take a player who is out to be worth nothing, so measure from what one is worth.
        out = self._when_out(meshes, values, now.time)
        for cells, field, u in zip(meshes.layers, counts, meshes.split(values - out), strict=True):
            operators = (discretise(term, cells, field, now) for term in now.moves)
            changes.append(sum(each.backward(u, self.win_chance) for each in operators if each))
        return np.concatenate(changes)

    def _when_out(self, meshes: _Meshes, values: Array, time: float) -> float:
        """What the player is worth on losing the last chip."""
        problem = self.field.problem
        chance = sum(problem.return_chances(time)) if self.rebuys else 0
        return chance and chance * float(meshes.at(values, np.array([problem.tournament.stack]))[0])


def _record(step: Step) -> list[State]:
    inner = [step.at(step.origin.time + node * step.length) for node in _NODES[1:-1]]
    return [step.origin, *inner, step.at(step.end)]


def _grid(state: State) -> CellGrid:
    assert isinstance(state.grid, CellGrid)
    return state.grid


def _moved(state: State, meshes: _Meshes) -> Array:
    grid = _grid(state)
    counts = grid.to_counts(state.modes)
    return np.concatenate(list(map(Cells.moved, grid.layers, counts, meshes.layers)))
