"""The backward equation −∂u/∂t = L*u for one player, against the field that the forward one gives.

L* is the transpose of the forward terms, on the same two nested meshes. Here they end in a tail
that reaches beyond all the chips, so that one solve serves every stack.
"""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.interpolate import CubicSpline

from pokerphysics._support.threads import one_blas_thread
from pokerphysics._support.types import Array, Progress
from pokerphysics.model.groups import Group
from pokerphysics.solvers._finite_volume.cells import Cells
from pokerphysics.solvers._finite_volume.equation import Equation
from pokerphysics.solvers._finite_volume.grid import CellGrid
from pokerphysics.solvers._finite_volume.mesh import Mesh
from pokerphysics.solvers._finite_volume.resolution import Resolution
from pokerphysics.solvers._forward.trajectory import Trajectory
from pokerphysics.solvers._problem import ties
from pokerphysics.solvers._problem.rules import Moment
from pokerphysics.solvers._problem.step import State
from pokerphysics.solvers._timestepping import exponential, tridiagonal
from pokerphysics.solvers._timestepping.control import StepController
from pokerphysics.solvers._timestepping.implicit import Implicit
from pokerphysics.solvers._timestepping.march import march

_BEYOND = 8  # the mesh reaches this many times all the chips, where no stack can feel its end
_OUTLIER = 0.02  # the weight of an error where the field has nobody, against one at its mean


class Opponents:
    """The field at any time of a forward solution, on the meshes of the backward equation."""

    def __init__(self, course: Trajectory) -> None:
        self.problem, self._course = course.problem, course
        self._starts = [origin.time for origin, _ in course.steps]
        self._step, self._whole = course.step(0), ties.lattice(course.problem) is not None
        fines = [_grid(origin).layers[0] for origin, _ in course.steps]
        extent = max(_BEYOND * self.problem.chips_after(course.last.entries), fines[-1].extent)
        reach, resolution = extent / min(fine.width for fine in fines), Resolution(self.problem)
        # Steps on one forward mesh share one backward mesh, which suits the last of them.
        lasts = [*(origin for origin, _ in course.steps[1:]), course.last]
        meshes: dict[object, Mesh] = {}
        self._keys = [
            (fine.mesh, fine.in_blinds or fine.width, not fine.in_blinds) for fine in fines
        ]
        for key, fine, state in reversed(list(zip(self._keys, fines, lasts, strict=True))):
            if key not in meshes:
                grid = _grid(state)
                bulk = resolution.bulk(grid.layers[0], grid.to_counts(state.modes.sum(axis=0))[0])
                meshes[key] = resolution.reaching(fine, bulk, reach)
        self._cells = [
            replace(fine, mesh=meshes[key]) for key, fine in zip(self._keys, fines, strict=True)
        ]

    def grid(self, time: float, blind: float) -> CellGrid:
        """The backward meshes just before this deal, as they lie at this blind."""
        return CellGrid(self.problem, self._cells[self._index(time)].at(blind))

    def at(self, time: float) -> tuple[Moment, list[Cells], list[Array]]:
        """The equation just before this deal, the two meshes, and the players on each."""
        if not self._step.origin.time < time <= self._step.end:
            self._step = self._course.step(self._index(time))
        state = self._step.at(min(time, self._step.end))  # a finer solve may finish a little sooner
        now, grid = self.problem.rules.at(time, state.mean_stack), _grid(state)
        fine = self._cells[self._index(time)].at(now.blind)
        layers = [fine, fine.coarsened()]
        moves = zip(grid.layers, grid.to_counts(state.modes), layers, strict=True)
        return now, layers, [old.moved(counts, new, self._whole) for old, counts, new in moves]

    def stop(self, time: float) -> float:
        """The latest deal before this one at which the meshes change or a coefficient may jump."""
        rules, index = self.problem.rules, self._index(time)
        while index and not rules.has_functions_of_time:
            if self._keys[index - 1] != self._keys[index] or self._starts[index] in rules.breaks:
                break
            index -= 1
        return self._starts[index]

    def step_length(self, time: float) -> float:
        """That of the forward step at this deal."""
        origin, end = self._course.steps[self._index(time)]
        return end - origin.time

    def _index(self, time: float) -> int:
        return max(bisect_left(self._starts, time) - 1, 0)


@dataclass(frozen=True, eq=False)
class Player:
    """One player of a `group`, who takes up its rebuys or not, among the `opponents`."""

    opponents: Opponents
    group: Group
    rebuys: bool

    @one_blas_thread()
    def outlook(
        self,
        start: float,
        rewards: Mapping[float, float],
        wage: float = 0.0,
        progress: Progress | None = None,
    ) -> CubicSpline:
        """The expected sum of the reward for being in at each time, and a `wage` for each deal.

        It is a function of the player's stack at the deal `start`.
        """
        stepper, last = _Stepper(self, rewards, wage), max(rewards)
        for step in march(stepper, start, self.opponents.step_length(last) / 8):
            if progress is not None:
                progress((last - step.end) / (last - start))
        return stepper.spline()


@dataclass(eq=False)
class _Step:
    end: float
    length: float
    error: float
    values: Array


class _Stepper:
    """The values at the nodes of both meshes, one after the other. Those at zero stay 0."""

    attempts, remedy = 20_000, "lower the highest rates"

    def __init__(self, player: Player, rewards: Mapping[float, float], wage: float) -> None:
        self._player, self._opponents, self._wage = player, player.opponents, wage
        self._rules, self._rewards = player.opponents.problem.rules, dict(sorted(rewards.items()))
        self.control, self.time = StepController(player.opponents.problem.step_error), max(rewards)
        self._grid = self._grid_at(self.time)
        self._values = np.zeros(self._grid.players.size)
        self._collect()

    def limits(self, length: float, until: float) -> tuple[float, float]:
        grid, out = self._grid_at(self.time), self._when_out(self._grid, self._values, self.time)
        if grid.layers[0] != self._grid.layers[0]:
            layers = zip(
                self._grid.layers, self._grid.to_counts(self._values), grid.layers, strict=True
            )
            moved = [_at(old, np.append(out, u[1:]), new.stacks) for old, u, new in layers]
            self._grid, self._values = grid, grid.to_modes(moved) * (grid.players != 0)
        return length, max([until, self._opponents.stop(self.time), *list(self._rewards)[-1:]])

    def attempt(self, end: float) -> _Step:
        time, length, group = self.time, self.time - end, self._player.group
        first, last = math.nextafter(end, math.inf), math.nextafter(time, 0)
        is_in, fields = self._grid.players != 0, {}

        def field(fraction: float) -> tuple[Moment, list[Equation], list[Array]]:
            if fraction not in fields:
                now, layers, counts = self._opponents.at(
                    min(max(time - fraction * length, first), last)
                )
                fields[fraction] = (
                    now,
                    [Equation(self._rules, c, now, group) for c in layers],
                    counts,
                )
            return fields[fraction]

        def rate(values: Array, fraction: float) -> Array:
            now, equations, counts = field(fraction)
            # The terms take a player who is out to be worth nothing, so measure from what one is.
            gains = values - self._when_out(self._grid, values, now.time) * is_in
            changes = map(Equation.backward, equations, self._grid.to_counts(gains), counts)
            return np.asarray(np.concatenate(list(changes)) + self._wage * is_in)

        _, equations, counts = field(0.5)
        bands = np.concatenate(list(map(Equation.stiff_bands, equations, counts)), axis=2)[:, 0]
        stiff = Implicit(length * tridiagonal.transposed(bands))
        solution = exponential.step(rate, self._values, stiff, length)
        error, after = (np.abs(self._grid.to_counts(u)[0]) for u in (solution.error, solution.end))
        shares = np.abs(counts[0].sum(axis=0)) / counts[0].sum()
        mean = shares @ after
        outliers = _OUTLIER * (error / np.maximum(after, mean)).max()
        return _Step(end, length, max(shares @ error / mean, outliers), solution.end)

    def accept(self, step: _Step) -> None:
        self.time, self._values = step.end, step.values
        self._grid = self._grid.at(self._rules.tournament.blind_at(self.time))
        self._collect()

    def spline(self) -> CubicSpline:
        """The extrapolated values as a function of the stack."""
        grid, out = self._grid, self._when_out(self._grid, self._values, self.time)
        (fine, coarse), (own, other) = grid.layers, grid.to_counts(self._values.copy())
        own[0] = other[0] = out
        first = int(
            not self._rules.has_pots
        )  # without small pots a tiny stack is worth more than none
        between = CubicSpline(coarse.stacks[first:], other[first:])(fine.stacks)
        return CubicSpline(fine.stacks[first:], np.dot(grid.weights, [own, between])[first:])

    def _collect(self) -> None:
        self._values = self._values + self._rewards.pop(self.time, 0.0) * (self._grid.players != 0)

    def _grid_at(self, time: float) -> CellGrid:
        blind = self._rules.tournament.blind_at(time) if self._rules.growth else 1.0
        return self._opponents.grid(time, blind)

    def _when_out(self, grid: CellGrid, values: Array, time: float) -> float:
        """What the player is worth on losing the last chip."""
        rules = self._rules
        if not (self._player.rebuys and rules.is_open(time)):
            return 0.0
        column = rules.index_of(self._player.group)
        chance = rules.entering(time)[1][:, column].sum()
        entrant = grid.at(rules.tournament.blind_at(time)).entrant * grid.players
        return float(chance * (entrant @ values) / (1 - chance * (1 - entrant.sum())))


def _at(cells: Cells, values: Array, stacks: Array) -> Array:
    """A function of the nodes at other stacks. Beyond the last node it keeps its last value."""
    within = np.minimum(stacks, cells.extent) / cells.width
    return np.asarray(cells.mesh.interpolation(within) @ values)


def _grid(state: State) -> CellGrid:
    assert isinstance(state.grid, CellGrid)
    return state.grid
