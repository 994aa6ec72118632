"""Distributions of unit mean on X > 0, each described by its density and its cumulative hazard.

The cumulative hazard H = −ln(1 − F) gives both F and 1 − F to full relative accuracy.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.polynomial import Chebyshev

from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.paper.chebyshev import gauss_rule

_LEANING = 1e-2  # by which two continuations of a tail may differ in a moment


@dataclass(frozen=True)
class Weibull:
    """H = (X/λ)ᵏ. The power k = 1 is the exponential, and k = 2 is Wigner's law."""

    power: int

    @property
    def _scale(self) -> float:
        return 1 / math.gamma(1 + 1 / self.power)

    @property
    def mode(self) -> float:
        return self._scale * math.pow(1 - 1 / self.power, 1 / self.power)

    @property
    def density_at_zero(self) -> float:
        return float(self.power == 1)

    def log_density(self, x: Array) -> Array:
        k, scale = self.power, self._scale
        log_rate: Array = math.log(k / scale) + (k - 1) * np.log(x / scale)
        return log_rate - self.hazard(x)

    def hazard(self, x: Array) -> Array:
        return (x / self._scale) ** self.power

    def inverse_hazard(self, hazard: Array) -> Array:
        return self._scale * np.power(hazard, 1 / self.power)

    def moment(self, order: float) -> float:
        return math.pow(self._scale, order) * math.gamma(1 + order / self.power)


@dataclass(frozen=True)
class Tabulated:
    """A density known pointwise, with the given `mass` and `mean` before it is normalised.

    On first use ln H is tabulated against ln X. That curve is nearly straight, so cubic Hermite
    interpolation evaluates it and its inverse to about 1e-13 without iteration.
    """

    raw_log_density: Callable[[Array], Array]
    mass: float
    mean: float
    end: float = 3000.0  # of the table, in mean stacks; the hazard rate is constant beyond it
    density_at_zero: float = 0.0

    def log_density(self, x: Array) -> Array:
        return self.raw_log_density(x * self.mean) + math.log(self.mean / self.mass)

    def hazard(self, x: Array) -> Array:
        log_x, log_hazard, slope = self._table
        inside = np.exp(hermite(np.log(np.minimum(x, self.end)), log_x, log_hazard, slope))
        result: Array = inside * (1 + slope[-1] * np.maximum(x / self.end - 1, 0))
        return result

    def inverse_hazard(self, hazard: Array) -> Array:
        log_x, log_hazard, slope = self._table
        return np.exp(hermite(np.log(hazard), log_hazard, log_x, 1 / slope))

    def moment(self, order: float) -> float:
        _, x, log_mass = self._panels
        return float(np.exp(log_mass + order * np.log(x)).sum())

    @cached_property
    def mode(self) -> float:
        x = np.geomspace(0.1 / self.mean, 2, 200)
        peak = x[np.argmax(self.log_density(x))]
        slope = Chebyshev.interpolate(self.log_density, 30, domain=[peak / 2, peak * 2]).deriv()
        left, right = peak / 2, peak * 2
        while left < (middle := (left + right) / 2) < right:
            left, right = (middle, right) if slope(middle) > 0 else (left, middle)
        return float(middle)

    def _log_knots(self) -> Array:
        ends = np.arcsinh(np.log([1e-14 / self.mean, self.end]) / 3)
        return 3 * np.sinh(np.linspace(ends[0], ends[1], 8000))

    @cached_property
    def _panels(self) -> tuple[Array, Array, Array]:
        """The knots in ln X, Gauss points between them, and the log of the mass at each point."""
        log_knots = self._log_knots()
        edges = np.concatenate([[0], np.exp(log_knots)])
        points, weights = gauss_rule(6)
        half = np.diff(edges)[:, None] / 2
        x = edges[:-1, None] + half * (points + 1)
        log_mass = self.log_density(x) + np.log(half * weights)
        # Below the first knot the density is a power of X, which may be infinite at 0.
        first, second = self.log_density(edges[1:3]) + log_knots[:2]
        log_mass[0] = first + np.log(weights / 2 * (log_knots[1] - log_knots[0]) / (second - first))
        return log_knots, x, log_mass

    @cached_property
    def _table(self) -> tuple[Array, Array, Array]:
        """At each knot: ln X, ln H and d ln H / d ln X."""
        log_x, _, log_mass = self._panels
        log_density = self.log_density(np.exp(log_x))
        rate = -np.diff(log_density[-2:]) / np.diff(np.exp(log_x[-2:]))
        panel = np.logaddexp.reduce(log_mass, axis=1)
        beyond = np.concatenate([panel[1:], log_density[-1] - np.log(rate)])
        log_below = np.logaddexp.accumulate(panel)
        log_above = np.logaddexp.accumulate(beyond[::-1])[::-1] - log_below[-1]
        log_below -= log_below[-1]
        # H = −ln(1 − F) is F times a factor near 1, which keeps its logarithm where F underflows.
        below = np.exp(log_below).clip(np.finfo(float).tiny, 0.6)
        factor = np.where(below < 0.5, -np.log1p(-below) / below, -log_above)
        log_hazard = np.log(factor) + np.where(below < 0.5, log_below, 0)
        return log_x, log_hazard, np.exp(log_x + log_density + np.exp(log_hazard) - log_hazard)


@dataclass(frozen=True, eq=False)
class Piecewise(Tabulated):
    """A density that is smooth only between `edges`, and may end like X^−`power`.

    Its far tail is a continuation, and `check` is the raw log density with another one.
    """

    edges: Array = field(default_factory=lambda: np.zeros(1))
    power: float = math.inf
    check: Callable[[Array], Array] | None = None

    def moment(self, order: float) -> float:
        if order >= self.power - 1:
            return math.inf
        at_end = self.log_density(np.array([self.end]))[0] + (order + 1) * math.log(self.end)
        _, x, log_mass = self._panels
        logs = log_mass + order * np.log(x)
        other = logs + self._doubt
        if abs(np.logaddexp.reduce(other, None) - np.logaddexp.reduce(logs, None)) > _LEANING:
            raise ConvergenceError(
                f"the moment of order {order:g} rests on stacks so rare that the solver does not "
                "follow them; ask for a lower order"
            )
        with np.errstate(over="ignore"):
            return super().moment(order) + math.exp(min(at_end, 700)) / (self.power - 1 - order)

    @cached_property
    def _doubt(self) -> Array:
        x = self._panels[1] * self.mean
        return (self.check or self.raw_log_density)(x) - self.raw_log_density(x)

    @cached_property
    def mode(self) -> float:
        x = np.exp(self._log_knots())
        for _ in range(4):
            peak = int(self.log_density(x).argmax())
            x = np.linspace(x[max(peak - 1, 0)], x[min(peak + 1, x.size - 1)], 101)
        at_zero = self.density_at_zero >= (1 - 1e-9) * np.exp(self.log_density(x)).max()
        return 0.0 if at_zero else float(x[50])

    def _log_knots(self) -> Array:
        knots, edges = super()._log_knots(), np.log(self.edges[1:])
        sides = edges[(edges > knots[0]) & (edges < knots[-1]), None] + [-1e-9, 1e-9]
        return np.union1d(knots, sides)


def hermite(x: Array, knots: Array, values: Array, slopes: Array) -> Array:
    """Cubic Hermite interpolation, linear outside the knots.

    SciPy has this too, but importing its interpolators takes a hundred times as long as a solve.
    """
    inside = np.clip(x, knots[0], knots[-1])
    i = np.minimum(np.searchsorted(knots, inside, side="right") - 1, knots.size - 2)
    width, rise = knots[i + 1] - knots[i], values[i + 1] - values[i]
    t = (inside - knots[i]) / width
    bulge = (1 - t) * (width * slopes[i] - rise) - t * (width * slopes[i + 1] - rise)
    outside = (x - inside) * np.where(x < inside, slopes[0], slopes[-1])
    result: Array = values[i] + t * (rise + (1 - t) * bulge) + outside
    return result
