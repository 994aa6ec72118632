"""A step of the finite-volume method."""

import math

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._fokker_planck.finite_volume import CellGrid
from pokerphysics.solvers._fokker_planck.problem import Problem
from pokerphysics.solvers._fokker_planck.scales import strength
from pokerphysics.solvers._fokker_planck.stepping import exponential
from pokerphysics.solvers._fokker_planck.stepping.control import StepController
from pokerphysics.solvers._fokker_planck.stepping.step import State, Step


class CellStep(Step):
    """An exponential Runge–Kutta step, which needs few evaluations of the terms."""

    controller = staticmethod(StepController.of)

    def __init__(self, problem: Problem, origin: State, end: float) -> None:
        super().__init__(problem, origin, end)
        # The stepper sees one vector. Its flows start from zero, to keep their digits.
        assert isinstance(origin.grid, CellGrid)
        self._grid, size = origin.grid, origin.modes.size
        self._modes, self._flows = slice(size), slice(size, None)
        values = np.concatenate((origin.modes, np.zeros(origin.flows.size)))
        middle = problem.at(origin.time + self.length / 2, origin.mean_stack)
        self._strength = strength(middle, origin.mean_stack)
        propagator = self._grid.propagator(values, middle, self._strength.diffusivity, self.length)
        self._solution = exponential.step(self._rate, values, propagator, self.length)

    def _after(self, fraction: float) -> tuple[Array, Array, float, float]:
        values, elapsed = self._solution.at(fraction), fraction * self.length
        modes, flows = values[self._modes], self.origin.flows + values[self._flows]
        return (
            modes,
            flows,
            2 * self._strength.diffusivity * elapsed,
            self._strength.duels * elapsed,
        )

    def error(self, samples: int = 0) -> float:
        """The local error in the flows and the players above any stack, relative to the field.

        With `samples`, the equation is also looked at so many times for what the stages missed.
        """
        grid, error = self._grid, self._solution.error
        if samples:
            error = error + exponential.unseen(self._rate, self._solution, self.length, samples)
        players = min(self.origin.players, grid.players(self._solution.end[self._modes]))
        if not (players > 0 and np.isfinite(error).all()):
            return math.inf
        flows = max(map(abs, error[self._flows][1:].tolist()))  # the first is found from the others
        return float(max(self._size(error[self._modes]), flows) / players)

    def _rate(self, values: Array, fraction: float) -> Array:
        grid, modes = self._grid, values[self._modes]
        mean = self._mean_stack(modes) if self.problem.follows_depth else self.origin.mean_stack
        now = self.problem.at(self._time(fraction), mean)
        change, flows = grid.rate(modes, now)
        if now.entries:
            brought = max(flows[-1], 0.0) if self.problem.has_extra_term else 0.0
            arrivals = now.arrivals(brought - sum(flows))
            change += sum(arrivals) * grid.entrant if any(arrivals) else 0.0
            flows += arrivals
        return np.concatenate((change, flows))
