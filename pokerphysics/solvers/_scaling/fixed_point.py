"""The plain fixed-point iteration for the scaling equation, as a check on `solve_scaling`.

It shares nothing with the Newton solver but the coefficients: second-order finite differences on
an even grid, the trapezoidal rule, and FFTs for the two convolutions.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.linalg import solve_banded
from scipy.signal import fftconvolve
from scipy.special import lambertw

from pokerphysics import formulas
from pokerphysics._support import checks
from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics._support.types import Array

_PROBE = 0.8  # the tail is read at this fraction of the length, clear of the far boundary
_MAX_ITERATIONS = 2000


@dataclass(frozen=True, eq=False)
class FixedPointSolution(Tabular):
    """The density `pdf` at points `x` in mean stacks, its tail rate, and the iterations taken."""

    x: Array = field(repr=False)
    pdf: Array = field(repr=False)
    mu: float
    iterations: int

    def _table(self) -> ResultTable:
        columns = {"X": Column(self.x, "mean stacks"), "pdf": Column(self.pdf)}
        return ResultTable.of(self, columns, "mu", "iterations")


def iterate_scaling(
    intensity: float = 2.0, *, points: int = 16_000, tol: float = 1e-7
) -> FixedPointSolution:
    """Repeat f ← −a (d²/dX² + X d/dX + 2 − a)⁻¹ K(f), normalising f each time.

    Parameters
    ----------
    intensity
        The all-in intensity a, from 1 to 3. Outside that range the tail does not fit the grid.
    points
        The number of grid intervals. The error in μ falls with its square.
    tol
        Stop when no value of f changes by more than this share of itself.
    """
    a = checks.number("intensity", intensity, at_least=1, at_most=3)
    size = checks.integer("points", points, at_least=1000, at_most=1_000_000)
    tol = checks.number("tol", tol, above=0)
    length = max(80, 40 / formulas.origin_slope(a))  # in units of x̂: some fifty decay lengths
    x = np.linspace(0, length, size + 1)
    operator, probe = _operator(a, x), round(_PROBE * size)
    rate = 1 / a
    f = rate * np.exp(-rate * x) * np.tanh(x)
    for iteration in range(1, _MAX_ITERATIONS + 1):
        source = -formulas.scaling_coefficients(a)[3] * _kernel(f, x, rate)
        previous, f = f, np.pad(solve_banded((1, 1), operator, source[1:-1]), 1)
        f /= np.trapezoid(f, x)
        # f = c m exp(−mX) in the tail, solved for m.
        scaled = -f[probe] * x[probe] / formulas.tail_amplitude(a, 1.0)
        rate = float(-lambertw(scaled, -1).real / x[probe])
        if np.abs(f[1:probe] / previous[1:probe] - 1).max() < tol:
            mean = float(np.trapezoid(x * f, x))
            return FixedPointSolution(x / mean, f * mean, rate * mean, iteration)
    raise ConvergenceError(
        f"the fixed-point iteration did not settle in {_MAX_ITERATIONS} steps; use a larger tol"
    )


def _operator(a: float, x: Array) -> Array:
    """The three bands of the linear part, at the interior points."""
    diffusion, drift, growth, _ = formulas.scaling_coefficients(a)
    h = x[1]
    side, skew = diffusion / h**2, drift * x / (2 * h)
    return np.array([side + skew[:-2], np.full(x.size - 2, growth - 2 * side), side - skew[2:]])


def _kernel(f: Array, x: Array, rate: float) -> Array:
    """K(f). The FFTs see f exp(mX), or their rounding would swamp the tail."""
    h, tilt = x[1], np.exp(rate * x)
    above = cumulative_trapezoid(f[::-1], dx=h, initial=0)[::-1]
    doubled = np.interp(x / 2, x, f * above * tilt**2)
    won = fftconvolve(f * tilt, f * tilt)[: x.size] * h / 2
    lost = fftconvolve(f * tilt, (f / tilt)[::-1])[x.size - 1 :] * h
    result: Array = np.array(formulas.kernel_weights(), float) @ [doubled, won, lost] / tilt
    return result
