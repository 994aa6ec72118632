"""The paper's law at any intensity: exact at the ends, else on a ladder of grids."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pokerphysics import formulas
from pokerphysics._support.errors import ConvergenceError
from pokerphysics.solvers._scaling import stored
from pokerphysics.solvers._scaling.law import ScalingLaw
from pokerphysics.solvers._scaling.paper.chebyshev import MappedGrid
from pokerphysics.solvers._scaling.paper.equation import Profile, ScalingEquation

_DEFAULT_TOLERANCE = 1e-12
_ROUNDING = 1e-13  # the relative error in μ that no grid removes
_WORST_ACCEPTED = 0.02  # without a tol
_LARGEST_GRID = 250
_RARE = 1e-7  # below this intensity the tail has more ripples than the largest grid can hold
_WIGNER_MEAN = math.sqrt(math.pi / 2)  # the mean of X exp(−X²/2)


def solve_paper(a: float, tol: float | None) -> ScalingLaw:
    """The law at the intensity `a`."""
    target = _DEFAULT_TOLERANCE if tol is None else tol
    if a == 0:
        return ScalingLaw(a, mu=math.inf, mean_over_xhat=_WIGNER_MEAN, _curve=stored.weibull(2))
    if a >= formulas.critical_intensity():
        return ScalingLaw(a, mu=1.0, mean_over_xhat=math.inf, _curve=stored.weibull(1))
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
        _curve=stored.series(profile),
    )


def _grid_sizes(rate: float, target: float) -> Iterator[int]:
    """A cheap grid to start on, one that should meet the target, and ever finer ones.

    The constants here and in `_grid` fit the least grids that reach 1e-12, for a = 0.02 to 3.9999.
    """
    # Rare all-ins put ripples in the tail. Near a = 4 it lies decades from the layer at zero.
    difficulty = max(1, 0.72 * math.exp(0.515 * rate), math.sqrt(max(-math.log(rate), 0) / 2.4))
    size = min((12 - 3.3 * math.log10(target)) * difficulty, _LARGEST_GRID / 1.3)
    yield round(min(24 * difficulty, 0.8 * size))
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
    """A smooth passage from the slope at the origin to the amplitude of the tail.

    Its constants are fitted to the solutions for a = 0.25 to 3.9, which it meets to a few percent.
    """
    rate *= 1.066 - 0.0017 * a**3
    near, far = math.log(formulas.origin_slope(a)), math.log(formulas.tail_amplitude(a, rate))
    pace = 0.71 + 0.12 * a + grid.x / max(4, far - near)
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
        _curve=stored.wigner_with_tail(rate, log_amplitude, _WIGNER_MEAN),
    )
