"""The universal stack distribution, for any all-in intensity."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from pokerphysics import formulas
from pokerphysics._support import checks
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.chebyshev import MappedGrid
from pokerphysics.solvers._scaling.equation import Profile, ScalingEquation
from pokerphysics.solvers._scaling.law import ScalingLaw
from pokerphysics.solvers._scaling.shapes import Tabulated, Weibull

if TYPE_CHECKING:
    from pokerphysics.model.tournament import Tournament

_PAPER = float(formulas.paper_intensity())
_DEFAULT_TOLERANCE = 1e-12
_ROUNDING = 1e-13  # the relative error in μ that no grid removes
_WORST_ACCEPTED = 0.02  # without a tol
_LARGEST_GRID = 250
_RARE = 1e-7  # below this intensity the tail has more ripples than the largest grid can hold
_WIGNER_MEAN = math.sqrt(math.pi / 2)  # the mean of X exp(−X²/2)


def solve_scaling(
    intensity: float = _PAPER, *, tournament: "Tournament | None" = None, tol: float | None = None
) -> ScalingLaw:
    """Solve f″ + X f′ + (2 − a) f + a K(f) = 0 for the distribution of stacks.

    This is Eq. 18 of Sire (2007), corrected and extended to any intensity a, with K the all-in
    kernel of Eq. 15. Newton's method runs on ever finer Chebyshev grids until two agree. The
    result is rescaled so that X is the stack divided by the mean stack.

    Parameters
    ----------
    intensity
        Called all-ins per player per deal, times the blinds' growth time t₀. The paper has 2.
        0 gives Wigner's law, and 4 or more the exponential.
    tournament
        In place of `intensity`, a tournament with `ExponentialBlinds` and any terms. If what lasts
        of them is not the paper's model, its own equation is solved, on adaptive panels.
    tol
        The largest ``error_estimate`` allowed. None aims for 1e-12, or 1e-6 if the model is not
        the paper's, and accepts the best that can be had.

    Raises
    ------
    InputError
        If an argument is out of its range, or the tournament has no scaling law.
    ConvergenceError
        If `tol` is given and cannot be reached, or no steady law is found.

    Examples
    --------
    >>> round(solve_scaling().mu, 9)
    1.562156269
    """
    a = checks.number("intensity", intensity, at_least=0)
    tol = None if tol is None else checks.number("tol", tol, above=0)
    if tournament is None:
        return _solve_paper(a, tol)
    if a != _PAPER:
        raise InputError("a tournament has its own intensity; give one or the other")
    # Imported here, so that the paper's case loads no more than it needs.
    from pokerphysics.solvers._scaling.general import solve_model
    from pokerphysics.solvers._scaling.model import LateModel

    model = LateModel.of(tournament)
    if not model.is_the_papers:
        return solve_model(model, tol)
    xhat, a = model.constants(model.first_depth)
    law = _solve_paper(a, tol)
    return replace(law, depth=law.mean_over_xhat * xhat)


def _solve_paper(a: float, tol: float | None) -> ScalingLaw:
    target = _DEFAULT_TOLERANCE if tol is None else tol
    if a == 0:
        return ScalingLaw(a, mu=math.inf, mean_over_xhat=_WIGNER_MEAN, _shape=Weibull(2))
    if a >= formulas.critical_intensity():
        return ScalingLaw(a, mu=1.0, mean_over_xhat=math.inf, _shape=Weibull(1))
    law = _expand(a) if a < _RARE else _refine(a, target)
    if a >= _RARE and law.error_estimate > target > _DEFAULT_TOLERANCE:
        law = _refine(a, _DEFAULT_TOLERANCE)  # its last two grids are closer, and so agree better
    if not law.error_estimate <= (_WORST_ACCEPTED if tol is None else target):
        raise ConvergenceError(
            f"at intensity {a:g} the error in μ cannot be brought below "
            f"{law.error_estimate:.1e}; ask for a larger tol"
        )
    return replace(law, mu_error=law.error_estimate)


def _refine(a: float, target: float) -> ScalingLaw:
    """Solve on a ladder of grids. The change between the last two bounds the error of the last."""
    rough_rate = formulas.origin_slope(a) * math.sqrt(2 * math.log1p(2.5 / a))
    target = min(max(target, _ROUNDING), 1e-3)
    first, *sizes = _grid_sizes(rough_rate, target)
    grid = _grid(first, rough_rate)
    profile = ScalingEquation(a, grid, rough_rate).solve(
        _first_guess(a, grid, rough_rate), 0.05 / max(1, rough_rate) ** 2
    )
    last_step = math.sqrt(target) / 3  # it leaves an error of up to five times its square
    for size in sizes:
        coarse, grid = profile, _grid(size, rough_rate)
        profile = ScalingEquation(a, grid, coarse.rate).solve(coarse, last_step)
        # Two values of μ can agree by chance, but not while the coarser one's mass is wrong.
        change = abs(profile.mu - coarse.mu) + sum(
            abs(each.mass_and_mean[0] - 1) for each in (coarse, profile)
        )
        rounding = _ROUNDING * profile.mu
        if 2 * change <= max(target - rounding, rounding):
            break
    return ScalingLaw(
        a,
        mu=profile.mu,
        mean_over_xhat=profile.mass_and_mean[1],
        error_estimate=2 * change + rounding,
        residual=profile.residual,
        iterations=profile.steps,
        _shape=Tabulated(profile.log_density, *profile.mass_and_mean),
    )


def _grid_sizes(rate: float, target: float) -> Iterator[int]:
    """A cheap grid to start on, one that should meet the target, and ever finer ones.

    The constants here and in `_grid` fit the least grids that reach 1e-12, for a = 0.02 to 3.9999.
    """
    # Rare all-ins put ripples in the tail. Near a = 4 it lies decades from the layer at zero.
    difficulty = max(1, 0.72 * math.exp(0.515 * rate), math.sqrt(max(-math.log(rate), 0) / 2.4))
    size = min((12 - 3.3 * math.log10(target)) * difficulty, _LARGEST_GRID / 1.3)
    yield round(min(20 * difficulty, 0.8 * size))
    while size < _LARGEST_GRID / 1.15:
        yield round(size)
        # Each grid must be several times as good as the last, and near a = 4 that takes more.
        size += max(6, size * (0.3 if rate < 0.05 else 0.125))
    yield _LARGEST_GRID


def _grid(size: int, rate: float) -> MappedGrid:
    """A grid that lengthens with its size, so that refining it also tests its length."""
    length = size**2 / 9 * max(min(rate**-1.05, rate**-2.5), 0.18)
    return MappedGrid(size, length, core=5 + 30 * rate**1.2, bend=13.5 * min(rate, 1) ** 0.62)


def _first_guess(a: float, grid: MappedGrid, rate: float) -> Profile:
    """A smooth passage from the slope at the origin to the amplitude of the tail."""
    near, far = math.log(formulas.origin_slope(a)), math.log(formulas.tail_amplitude(a, rate))
    pace = max(rate / max(far - near, 1), 0.7)
    return Profile(grid, far + (near - far) * np.exp(-pace * grid.x), rate)


def _expand(a: float) -> ScalingLaw:
    """The leading order as a → 0: Wigner's law, with an exponential tail far out.

    The moment generating function obeys s F′ ≈ (s² + 1) F + a F²/4, and blows up at the s = m
    for which (a/4) √(2π) ∫₀ᵐ exp(s²/2) ds = 1. The doubled-up term that this leaves out lowers m by
    about 0.23/m², as measured where both methods work.
    """
    rate = 5.0
    for _ in range(20):
        integral = math.sqrt(2 * math.pi) * (1 + rate**-2) / rate  # times exp(m²/2)
        rate = math.sqrt(2 * (math.log(4 / integral) - math.log(a)))
    log_amplitude = math.log(formulas.tail_amplitude(1.0, rate)) - math.log(a)
    error = _WIGNER_MEAN * 0.5 / rate**2
    return ScalingLaw(
        a,
        mu=rate * _WIGNER_MEAN,
        mean_over_xhat=_WIGNER_MEAN,
        error_estimate=error,
        residual=a,
        _shape=Tabulated(partial(_wigner_with_tail, rate, log_amplitude), 1.0, _WIGNER_MEAN),
    )


def _wigner_with_tail(rate: float, log_amplitude: float, x: Array) -> Array:
    """The log of X exp(−X²/2), plus a tail that rises like exp(−X²/4) up to X = 2m."""
    onset = np.log(-np.expm1(-x)) - np.maximum(2 * rate - x, 0) ** 2 / 4
    result: Array = np.logaddexp(np.log(x) - x**2 / 2, log_amplitude - rate * x + onset)
    return result
