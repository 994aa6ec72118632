"""The spectral method: a Galerkin series of Laguerre functions whose unit follows the stacks."""

import math
from functools import cached_property

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._problem.grid import DiagonalGrid, Grid, Survey
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._problem.rules import Moment
from pokerphysics.solvers._problem.scales import Scales
from pokerphysics.solvers._spectral.laguerre import basis, passband, stretch

_SIZES = (64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048)
_HEADROOM = 1.6  # a new grid reaches this much further than it must, so that it lasts some steps
_MARGIN = 1.1  # a grid is kept while it reaches this much further
_LOOSE = 2e-4  # above this tolerance six stages are the quickest in a step, and below it eight
_RUNGS = 8  # units lie on a ladder with so many rungs to a doubling, so that few stretches occur
_EARLY = 0.05  # until the mean stack has changed by this fraction, the tail is known beforehand
_FINEST = 300  # the highest wavenumber, per mean stack; more would take over 1,000 terms
_SLACK = 1.2  # a grid is kept until it is short of terms by this factor


class LaguerreGrid(DiagonalGrid):
    """Series of `size` Laguerre functions of x / `unit` that vanish at zero, for one group."""

    def __init__(self, problem: Problem, size: int, unit: float) -> None:
        self._problem, self._basis, self.unit = problem, basis(size), unit
        self.stages = 6 if problem.tolerance > _LOOSE else 8
        self.decay = self._basis.decay / unit**2
        self.players, self.chips = self._basis.players, self._basis.chips * unit
        self.lengths = 1 / (self.decay * unit)

    def kernel(self, modes: Array) -> Array:
        """K(P)."""
        return np.asarray(self._basis.kernel(modes) / modes.dot(self.players)[:, None])

    def balanced(self, modes: Array, chips: float) -> Array:
        """The modes, scaled to make up for the chips in the tail that the series cuts off."""
        return modes * (chips / float(modes[0].dot(self.chips)))

    def survey(self, modes: Array, time: float) -> Survey:
        """The distribution in physical space."""
        series, own = self._basis.to_series(modes), self._basis
        density = series @ own.values.T / self.unit
        return Survey(self.unit * own.nodes, series @ own.integrals.T, density)

    def adapted(self, modes: Array, scales: Scales, now: Moment) -> tuple[Grid, Array]:
        """The same grid if it still suits the solution, or a new one, with the modes on it."""
        size, extent = self._basis.size, self._extent(modes[0], scales)
        best, unit = _choose(self._problem, scales, _HEADROOM * extent)
        reaches = _MARGIN * extent <= 4 * passband(size) * self.unit
        # Cutting off a spike that is still blurred would undo its sharpening.
        is_blurred = _is_early(self._problem, scales) and (
            scales.spread * _spike_wavenumber(self._problem, scales) < 3
        )
        is_apt = reaches and (size <= best or is_blurred)
        if is_apt and _terms(self._problem, scales, self.unit) <= _SLACK * passband(size):
            return self, modes
        rungs = math.ceil(_RUNGS * math.log2(unit / self.unit))
        grid = LaguerreGrid(self._problem, best, self.unit * 2 ** (rungs / _RUNGS))
        return grid, self.moved(modes, grid)

    def moved(self, modes: Array, other: "LaguerreGrid") -> Array:
        """The same distribution on another grid."""
        factor = round(other.unit / self.unit, 14)  # so that the same rungs find the same table
        return stretch(self._basis.size, other._basis.size, factor)(modes)

    def starting_modes(self) -> Array:
        """The problem's starting stacks."""
        x = self._problem.start.stacks / self.unit
        series = self._basis.points(x, self._problem.start.counts[0])[None]
        return self._basis.to_modes(
            series * self._basis.sharpening(x[0]) if x.size == 1 else series
        )

    @cached_property
    def entrant(self) -> Array:
        """The modes of one player with the starting stack."""
        x = np.array([self._problem.rules.tournament.stack / self.unit])
        return self._basis.to_modes(self._basis.points(x, np.ones(1)))

    def _extent(self, modes: Array, scales: Scales) -> float:
        """The stack beyond which a negligible part of the chips will lie after the next step."""
        negligible = self._problem.negligible(float(modes.dot(self.players)))
        # A blurred spike sends out ripples, which must not pass for a tail.
        if _is_early(self._problem, scales):
            return scales.reach(scales.diffused(negligible), negligible)
        x = self.unit * self._basis.nodes
        above = self._basis.integrals.dot(self._basis.to_series(modes))
        last = (np.abs(above) * (1 + x / scales.mean) > negligible * above[0]).nonzero()[0][-1]
        return scales.reach(min(float(x[last]), scales.bound(negligible)), negligible)


def start(problem: Problem, scales: Scales) -> tuple[Grid, Array]:
    """The first grid, and the starting stacks on it."""
    grid = LaguerreGrid(problem, *_choose(problem, scales, 2 * scales.least_extent))
    return grid, grid.starting_modes()


def _is_early(problem: Problem, scales: Scales) -> bool:
    return problem.start.stacks.size == 1 and abs(scales.rise - 1) < _EARLY


def _choose(problem: Problem, scales: Scales, extent: float) -> tuple[int, float]:
    """The least size that resolves the solution up to `extent`, and its unit."""
    for size in _SIZES:
        unit = extent / (4 * passband(size))
        if _terms(problem, scales, unit) <= passband(size):
            return size, unit
    raise scales.too_fine(f"{_SIZES[-1]:,} spectral terms")


def _terms(problem: Problem, scales: Scales, unit: float) -> float:
    """The number of terms that resolve the finest features of the solution in this unit.

    The powers of the tolerance come from the orders of the errors. The factors were measured.
    """
    tolerance = problem.tolerance

    def to_resolve(wavenumber: float, x: float) -> float:
        # However smooth the solution, the cut-off must lie well beyond the terms that reach x.
        return x / (4 * unit) + max(x * unit * wavenumber**2, 2.5 * math.log(1 / tolerance))

    spikes = to_resolve(
        _spike_wavenumber(problem, scales), float(problem.start.stacks[-1]) + 2 * scales.spread
    )
    entrants = 0.0
    if scales.entry < math.inf:
        stack = problem.rules.tournament.stack
        width = min(scales.entry, scales.layer, stack)
        entrants = to_resolve(0.4 * tolerance**-0.25 / math.sqrt(scales.entry * width), stack)
    layer = min(scales.layer, scales.mean)
    boundary = unit / layer * math.log(1 + layer / (scales.mean * tolerance))
    return max(spikes, entrants, boundary)


def _spike_wavenumber(problem: Problem, scales: Scales) -> float:
    """The wavenumber up to which the spikes of the starting stacks matter."""
    tolerance = problem.tolerance
    shortest = min(scales.layer, 0.8 * scales.first_spread, scales.mean / 4)
    # The all-ins among equal stacks in the time that they take to spread over that length.
    weight = scales.ties * (shortest / scales.layer) ** 2 / tolerance
    is_sharpened = problem.start.stacks.size == 1
    for_players = ((weight / 2) ** (1 / 5) if is_sharpened else (weight / 20) ** (1 / 3)) / shortest
    deviations = math.sqrt(2 * math.log(1 / tolerance))
    finest = min(math.sqrt(scales.ties / tolerance), _FINEST) / scales.mean
    for_density = min(deviations / scales.first_spread, finest)
    still_present = deviations / scales.spread if scales.spread else math.inf
    return min(max(for_players, for_density), still_present)
