"""From a density on panels to one on the whole half line."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.panels.density import FOOT, Density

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
    has_wall: bool = True

    def __call__(self, x: Array) -> Array:
        start, kappa, gamma = self._curve
        beyond = np.log(np.maximum(x / start, 1))
        if gamma:
            beyond = np.expm1(np.minimum(gamma * beyond, 600)) / gamma
        least, power = self._foot
        below = power * np.log(np.minimum(x, least) / least)
        return np.asarray(self._inside(np.clip(x, least, start)) - kappa * beyond + below)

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

    @cached_property
    def _foot(self) -> tuple[float, float]:
        """The stack below which the density is lost in its error, and the power that goes on."""
        panels = self.density.panels
        x = np.geomspace(1e-6 * panels.x[0], panels.x[(self.density.f * panels.x).argmax()], 2000)
        if not (lost := x[self._inside(x) < math.log(_TINY) / 2]).size:
            return _TINY, 0.0
        return 1.5 * lost[-1], max(-self.slope(1.5 * lost[-1]), 1)

    @property
    def at_zero(self) -> float:
        """The density at a stack of 0, which may be infinite."""
        if self.has_wall:
            return 0.0
        if self._singularity is None:
            return max(float(self.density.panels.evaluate(self.density.f, np.zeros(1))[0]), 0)
        _, value, slope, power = self._singularity
        return max(value - slope / power if power > 0 else -slope * math.inf, 0)

    @cached_property
    def _singularity(self) -> tuple[float, float, float, float] | None:
        """If the density is not smooth at 0, it is a + b x^α below a short stack x₀.

        This gives x₀, the density there and its slope against ln x, and α. They follow from the
        players below x₀, so the law keeps those.
        """
        panels, f = self.density.panels, self.density.f
        start = panels.edges[panels.edges.searchsorted(FOOT * self.density.mean) - 1]
        if self.has_wall or panels.edges[1] > start / 30:
            return None
        x = panels.edges[panels.edges.searchsorted([start, 8 * start])]
        values = panels.evaluate(f, x)
        excess = values - (panels.x < x[:, None]) @ (f * panels.weights) / x
        power = math.log(max(excess[1] / excess[0], _TINY)) / math.log(x[1] / x[0])
        power = power if -1 < power < 1 else 1.0
        return start, values[0], excess[0] * (1 + power), power

    def _inside(self, x: Array) -> Array:
        """At a wall, interpolating f/x makes f(0) exactly 0."""
        panels, power = self.density.panels, int(self.has_wall)
        ratio = panels.evaluate(self.density.f / panels.x**power, x)
        if self._singularity:
            start, value, slope, alpha = self._singularity
            near = value + slope * np.expm1(alpha * np.log(np.minimum(x / start, 1))) / alpha
            ratio = np.where(x < start, near, ratio)
        return np.asarray(np.log(np.maximum(ratio, _TINY)) + power * np.log(x))
