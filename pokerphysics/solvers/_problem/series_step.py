"""A step of the paper's terms on a grid whose modes make the diffusion diagonal."""

import math
from functools import cached_property

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._problem.grid import DiagonalGrid, Grid
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._problem.step import State, Step
from pokerphysics.solvers._problem.strength import constants
from pokerphysics.solvers._timestepping import collocation
from pokerphysics.solvers._timestepping.control import StepController

_SETTLED = 0.07  # the share of the allowed error that a step may leave to further sweeps
_IMPLICIT = 0.5  # the share of the duels' losses in the linear part: it saves a fifth of the sweeps


class SeriesStep(Step):
    """A step by collocation, which needs few calls to the rules.

    Its rates are per step, with a row for each node in time.
    """

    @staticmethod
    def controller(problem: Problem, grid: Grid) -> StepController:
        """Long steps. The error within one does not build up, as that at its end is far less."""
        assert isinstance(grid, DiagonalGrid)
        order = min(grid.stages, 6)
        return StepController(problem.step_error, order, rejected_order=2, first=10, after_stop=4)

    def __init__(self, problem: Problem, origin: State, end: float) -> None:
        super().__init__(problem, origin, end)
        assert isinstance(origin.grid, DiagonalGrid)
        self._grid, self._scheme = origin.grid, collocation.radau(origin.grid.stages)
        self._times = list(map(self._time, self._scheme.nodes.tolist()))
        self._is_open, groups = problem.rules.is_open(origin.time), len(origin.modes)
        self._is_rough = origin.diffusion_time == 0
        self._arrivals = np.zeros((len(self._times), len(problem.rules.entries), groups))
        self._read_rules([origin.mean_stack] * len(self._times))
        self._solution = collocation.step(
            self._scheme,
            self._equation,
            origin.modes.ravel(),
            self._grid.decay if groups == 1 else np.tile(self._grid.decay, groups),
            self._size,
            _SETTLED * problem.step_error,
            self._is_rough,
        )
        left = float(self._by_node(self._solution.values)[-1].dot(self._grid.players).sum())
        self.error = self._solution.error * max(origin.players / left, 1) if left > 0 else math.inf

    def _read_rules(self, means: list[float]) -> None:
        rules = self.problem.rules
        _, blinds, pots, duels = zip(*map(rules.at, self._times, means), strict=True)
        variances, rates = constants(rules)
        self._variances = np.square(blinds)[:, None] * pots * (self.length * variances)
        self._rates = np.multiply(duels, self.length * rates)
        # Splitting the losses keeps the chips only where every sweep has the same chips.
        is_split = not (self._is_open or self._is_rough)
        damping = _IMPLICIT * is_split * self._rates.sum(axis=1)
        self._linear = collocation.Linear(self._variances.sum(axis=1) / 2, damping)

    def _equation(self, values: Array) -> tuple[collocation.Linear, Array]:
        if len(values) == 1:
            self._change = self._grid.duels(values, self._rates)
        else:
            if self.problem.rules.follows_depth:
                self._read_rules(list(map(self._mean_stack, self._by_node(values))))
            self._change[1:] = self._grid.duels(values[1:], self._rates[1:])
        forcing = self._change + self._linear.damping[:, None] * values
        if self._is_open:
            self._arrivals = self._entering(self._by_node(values), self._by_node(self._change))
            self._by_node(forcing)[:] += self._arrivals.sum(axis=1)[..., None] * self._grid.entrant
        return self._linear, forcing

    def _entering(self, modes: Array, duels: Array) -> Array:
        """The arrivals by node, entry and group."""
        grid, (rates, chances) = self._grid, self.problem.rules.entering(self.origin.time)
        out = (self._linear.diffusion[:, None, None] * grid.decay * modes - duels).dot(grid.players)
        # An entrant's series ripples across zero. That share is out at once, and may rebuy.
        spilt, late = 1 - grid.entrant.dot(grid.players), self.length * rates
        out = (out + spilt * late.sum(axis=0)) / (1 - spilt * chances.sum(axis=0))
        return np.asarray(late + chances * out[:, None])

    def _after(self, fraction: float) -> tuple[Grid, Array, Array, float, float]:
        origin, totals = self.origin, self._scheme.at(self._totals, fraction)
        modes = self._solution.at(fraction).reshape(origin.modes.shape)
        flows = origin.flows + totals[2:].reshape(origin.flows.shape)
        return self._grid, modes, flows, float(totals[0]), float(totals[1])

    @cached_property
    def _totals(self) -> Array:
        """∫ σ²b² dt, ∫ r dt and the flows, from the start of the step to each node."""
        variance, rate = 2 * self._linear.diffusion[:, None], self._rates.sum(axis=1, keepdims=True)
        by_duels = -self._rates[..., None] * self._grid.knockouts(
            self._by_node(self._solution.values)
        )
        # Losers who land nearer zero than the grid resolves are as good as blinded out.
        change = self._by_node(self._solution.slopes).dot(self._grid.players)
        by_pots = (change - by_duels.sum(axis=1) - self._arrivals.sum(axis=1)) / variance
        flows = np.concatenate(
            [self._variances[..., None] * by_pots[:, None], by_duels, self._arrivals], 1
        )
        totals = np.concatenate([variance, rate, flows.reshape(len(flows), -1)], 1)
        return np.asarray(self._scheme.integrals.dot(totals))

    def _by_node(self, values: Array) -> Array:
        return values.reshape(-1, *self.origin.modes.shape)
