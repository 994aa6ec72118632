"""A step of the spectral method."""

import math
from functools import cached_property

import numpy as np

from pokerphysics import formulas
from pokerphysics._support.types import Array
from pokerphysics.solvers._fokker_planck.problem import Problem
from pokerphysics.solvers._fokker_planck.spectral import LaguerreGrid
from pokerphysics.solvers._fokker_planck.stepping import collocation
from pokerphysics.solvers._fokker_planck.stepping.control import StepController
from pokerphysics.solvers._fokker_planck.stepping.step import State, Step

_SETTLED = 0.05  # the share of the tolerance that a step may leave to further sweeps
_KNOCKED_OUT = formulas.knockout_share()
_NODES = collocation.NODES.tolist()
_IMPLICIT = 0.5  # the share of the duels' losses in the linear part: it saves a fifth of the sweeps


class SeriesStep(Step):
    """A step by collocation, which needs few calls to the terms.

    They must have numbers for coefficients. Its rates are per step, with a row for each node.
    """

    @staticmethod
    def controller(problem: Problem) -> StepController:
        """Long steps. The error within one does not build up, as that at its end is far less."""
        allowed = StepController.of(problem).allowed
        return StepController(allowed, order=6, rejected_order=2, first=10.0, after_jump=4.0)

    def __init__(self, problem: Problem, origin: State, end: float) -> None:
        super().__init__(problem, origin, end)
        assert isinstance(origin.grid, LaguerreGrid)
        self._grid, self._times = origin.grid, list(map(self._time, _NODES))
        times, moves = self._times, problem.opening.moves
        self._blinds = np.array([[problem.tournament.blind_at(time)] for time in times])
        self._arrivals = np.empty((len(times), 0))
        if entries := problem.opening.entries:
            late = [[term.arrivals(time, 0.0) for term in entries] for time in times]
            self._late = self.length * np.array(late)
            self._chances = np.array([problem.return_chances(time) for time in times])
        rows = np.ones_like(self._blinds)
        self._sigmas = rows * [getattr(term, "sigma", 0.0) for term in moves]
        self._rates = rows * [self.length * getattr(term, "rate", 0.0) for term in moves]
        self._add_up_terms()
        settled = _SETTLED * problem.tolerance * origin.players
        self._solution = collocation.step(
            self._equation, origin.modes, self._grid.decay, self._size, settled
        )

    def error(self, samples: int = 0) -> float:
        """The largest error in the step in the players above any stack, relative to the field."""
        players = min(self.origin.players, self._grid.players(self._solution.values[-1]))
        return self._solution.error / players if players > 0 else math.inf

    def _follow_depth(self, modes: Array) -> None:
        """Read the tournament's own σ and all-in rate, which are the first two terms."""
        tournament = self.problem.tournament
        for node, time in enumerate(self._times):
            depth = self._mean_stack(modes[node]) / float(self._blinds[node, 0])
            self._sigmas[node, 0] = tournament.sigma_at(time, depth)
            self._rates[node, 1] = self.length * tournament.all_in_rate_at(time, depth)
        self._add_up_terms()

    def _add_up_terms(self) -> None:
        self._variances = self.length * np.square(self._blinds * self._sigmas)
        self._rate = _total(self._rates)
        self._linear = collocation.Linear(
            self._variances.sum(axis=1) / 2, _IMPLICIT * self._rate[:, 0]
        )

    def _equation(self, modes: Array) -> tuple[collocation.Linear, Array]:
        if self.problem.follows_depth:
            self._follow_depth(modes)
        forcing = self._rate * (self._grid.kernel(modes) - (1 - _IMPLICIT) * modes)
        if self.problem.opening.entries:
            self._arrivals = self._late + self._chances * self._eliminations(modes, forcing)
            forcing += _total(self._arrivals) * self._grid.entrant
        return self._linear, forcing

    def _eliminations(self, modes: Array, forcing: Array) -> Array:
        grid, (diffusion, damping) = self._grid, self._linear
        out = grid.fields((diffusion[:, None] * grid.decay + damping[:, None]) * modes - forcing)
        # An entrant's series ripples across zero. That share is out at once, and may rebuy.
        spilt = 1 - grid.players(grid.entrant)
        return (out + spilt * _total(self._late)) / (1 - spilt * _total(self._chances))

    def _after(self, fraction: float) -> tuple[Array, Array, float, float]:
        totals = collocation.at(self._totals, fraction)
        modes = collocation.at(self._solution.values, fraction)
        return modes, self.origin.flows + totals[2:], float(totals[0]), float(totals[1])

    @cached_property
    def _totals(self) -> Array:
        """∫ σ²b² dt, ∫ r dt and the flows, from the start of the step to each node."""
        players, change = map(self._grid.fields, self._solution[:2])
        variance, by_duel = 2 * self._linear.diffusion[:, None], -_KNOCKED_OUT * players
        # Losers who land nearer zero than the series resolves are as good as blinded out.
        by_pots = change - self._rate * by_duel - _total(self._arrivals)
        flows = self._rates * by_duel + self._variances * (by_pots / variance)
        return collocation.integrals(np.hstack([variance, self._rate, flows, self._arrivals]))


def _total(rates: Array) -> Array:
    """The sum over the terms, as a column."""
    return np.asarray(rates.sum(axis=1, keepdims=True))
