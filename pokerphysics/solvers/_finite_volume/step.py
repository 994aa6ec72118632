"""A step of any rules on finite volumes."""

import math

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._finite_volume import extra_term
from pokerphysics.solvers._finite_volume.equation import Equation
from pokerphysics.solvers._finite_volume.grid import CellGrid
from pokerphysics.solvers._problem.grid import Grid
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._problem.rules import Moment
from pokerphysics.solvers._problem.step import State, Step
from pokerphysics.solvers._problem.strength import strength
from pokerphysics.solvers._timestepping import exponential
from pokerphysics.solvers._timestepping.control import StepController
from pokerphysics.solvers._timestepping.implicit import Implicit


class CellStep(Step):
    """An exponential Runge–Kutta step, in which the local terms are implicit.

    The integrator sees one vector: the counts, then the flows since the start of the step. Where
    the cells grow with the blind, the counts are multiplied by that growth. The chips are then a
    fixed sum of the vector, which the integrator keeps, and the late field is at rest.
    """

    @staticmethod
    def controller(problem: Problem, grid: Grid) -> StepController:
        """The choice of such steps that gives the problem's tolerance."""
        return StepController(problem.step_error)

    def __init__(self, problem: Problem, origin: State, end: float) -> None:
        super().__init__(problem, origin, end)
        assert isinstance(origin.grid, CellGrid)
        self._grid, rules = origin.grid, problem.rules
        self._growth = rules.growth if origin.grid.layers[0].in_blinds else 0.0
        middle = rules.at(origin.time + self.length / 2, origin.mean_stack)
        self._strength = strength(rules, middle, origin.mean_stack)
        self._equations = [Equation(rules, cells, middle) for cells in origin.grid.layers]
        values = np.append(origin.modes, np.zeros(origin.flows.size))
        self._solution = exponential.step(self._rate, values, self._stiff(middle), self.length)
        self.error = self._error()
        del self._equations  # a step may be kept, but their tables are large

    def _stiff(self, now: Moment) -> Implicit:
        grid, rules, modes = self._grid, self.problem.rules, self.origin.modes
        blocks = []
        for equation, counts in zip(self._equations, grid.to_counts(modes), strict=True):
            blocks.append(equation.stiff_bands(counts))
            if rules.extra_term:
                blocks[-1] += extra_term.evaluate(rules, equation.cells, counts, now).stiff_bands
        bands = np.zeros((3, modes.size + self.origin.flows.size))
        bands[:, : modes.size] = np.concatenate(blocks, axis=2).reshape(3, -1)
        bands[1, : modes.size] += self._growth
        if rules.extra_term or not any(part.velocity for part in rules.diffusions):
            return Implicit(self.length * bands)
        # A drift keeps the chips only because the field's mean velocity adjusts.
        chips, state = np.zeros((2, bands.shape[1]))
        chips[: modes.size], state[: modes.size] = np.tile(grid.chips, len(modes)), modes.ravel()
        return Implicit(self.length * bands, chips, state)

    def _rate(self, values: Array, fraction: float) -> Array:
        grid, rules, modes = self._grid, self.problem.rules, self._split(values)[0]
        grown = math.exp(self._growth * fraction * self.length)
        mean = self._mean_stack(modes, grown) if rules.follows_depth else self.origin.mean_stack
        now = rules.at(self._time(fraction), mean)
        rate = self._growth * values
        change, flows = self._split(rate)
        flows[:], brought = 0, 0.0
        layers = zip(
            grid.weights,
            self._equations,
            grid.to_counts(modes),
            grid.to_counts(change),
            strict=True,
        )
        for weight, equation, counts, total in layers:
            moved, lost = equation.at(now).forward(counts)
            total += moved
            flows[: len(lost)] += weight / grown * lost
            if rules.extra_term:
                extra = extra_term.evaluate(rules, equation.cells, counts, now)
                total += extra.change
                flows[len(lost)] += weight * extra.source
                flows[0] += weight * (extra.change.sum() - extra.source)
                brought = max(flows[len(lost), 0], 0.0)
        if rules.is_open(now.time):
            rates, chances = rules.entering(now.time)
            flows[rules.arrivals] = arrivals = rates + chances * (brought - flows.sum(axis=0))
            change += grown * arrivals.sum(axis=0)[:, None] * grid.at(now.blind).entrant
        return rate

    def _error(self) -> float:
        (modes, flows), end = self._split(self._solution.error), self._split(self._solution.end)[0]
        left = float(end.dot(self._grid.players).sum())
        if not (left > 0 and np.isfinite(self._solution.error).all()):
            return math.inf
        counted = np.abs(flows[self.problem.rules.walks.stop :])  # the others are found from them
        error = max(self._size(modes), float((counted / self._sizes).max()))
        return error * max(self.origin.players / left, 1)

    def _after(self, fraction: float) -> tuple[Grid, Array, Array, float, float]:
        origin, elapsed = self.origin, fraction * self.length
        (modes, flows), grid = self._split(self._solution.at(fraction)), self._grid
        if self._growth:
            grid = grid.at(self.problem.rules.tournament.blind_at(origin.time + elapsed))
            modes = modes * (self._grid.layers[0].width / grid.layers[0].width)
        diffusivity, duels, _ = self._strength
        return grid, modes, origin.flows + flows, 2 * diffusivity * elapsed, duels * elapsed

    def _split(self, values: Array) -> tuple[Array, Array]:
        """Views of the counts and of the flows."""
        modes, flows = self.origin.modes, self.origin.flows
        return values[: modes.size].reshape(modes.shape), values[modes.size :].reshape(flows.shape)
