"""From a density on panels to one on the whole half line, and the rate of an exponential tail."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.mesh import Density

_UNDERFLOW = 800  # how far ln f falls before nothing is left of f
_TINY = 1e-300


@dataclass(frozen=True, eq=False)
class Continued:
    """The logarithm of a density: from its panels up to the edge x₁ = `last`, then a curve.

    The curve is −κ((x/x₁)^γ − 1)/γ, which is a power law at γ = 0, exponential at 1 and Gaussian
    at 2. It has the density's slope and curvature at x₁, unless the kind of tail is known.
    """

    density: Density
    last: float
    rate: float = math.inf

    def __call__(self, x: Array) -> Array:
        start, kappa, gamma = self._curve
        beyond = np.log(np.maximum(x / start, 1))
        if gamma:
            beyond = np.expm1(np.minimum(gamma * beyond, 600)) / gamma
        return np.asarray(self._inside(np.minimum(x, start)) - kappa * beyond)

    @property
    def end(self) -> float:
        """The stack at which the density underflows, or 10¹⁰⁰ times its last panel's."""
        start, kappa, gamma = self._curve
        reach = math.log1p(_UNDERFLOW * gamma / kappa) / gamma if gamma else _UNDERFLOW / kappa
        return start * math.exp(min(reach, math.log(1e100)))

    def slope(self, x: float) -> float:
        """−d ln f / d ln x, just below x."""
        return float(np.diff(self._inside(x * np.exp([0, -1e-3])))[0] / 1e-3)

    @cached_property
    def _curve(self) -> tuple[float, float, float]:
        """x₁, κ and γ."""
        start, power = self.last, self.density.power
        if power < math.inf:
            return start, power, 0.0
        if 0 < self.rate < math.inf:
            return start, self.rate * start, 1.0
        kappa = self.slope(start)
        gamma = math.log(kappa / max(self.slope(0.9 * start), _TINY)) / math.log(1 / 0.9)
        return start, kappa, min(max(gamma, 1.0), 4) if self.rate else min(max(gamma, 0.01), 1)

    def _inside(self, x: Array) -> Array:
        """Interpolating f/x makes f(0) exactly 0."""
        panels = self.density.panels
        ratio = panels.evaluate(self.density.f / panels.x, x)
        return np.asarray(np.log(np.maximum(ratio, _TINY)) + np.log(x))


def exponential_rate(density: Density, end: float, prefactor: float) -> tuple[float, float]:
    """The m in f ∝ x^`prefactor` exp(−mx), and its error, from the panels up to `end`.

    The players above each edge, which the method gets to a far higher order than f itself, are
    fitted by ever more terms of an expansion in 1/x. The fit taken is that which changes least
    when it gains a term, and when the prefactor is set free too.
    """
    edges = density.panels.edges
    t = edges[(edges > end / 4) & (edges <= end)] / end
    above, log = density.panels.integral_above(t * end) @ density.f, np.log(t)
    values = np.log(np.maximum(above, _TINY)) - prefactor * log
    terms = [-t, t**0, 1 / t, log / t, t**-2, log / t**2]
    fixed, free = (
        np.array(
            [np.linalg.lstsq(np.transpose(terms[:n] + more), values)[0][0] for n in range(2, 7)]
        )
        for more in ([], [log])
    )
    changes = np.maximum(np.abs(np.diff(fixed)), np.abs(fixed[:-1] - free[1:]))
    return float(fixed[changes.argmin()] / end), float(2 * changes.min() / end)
