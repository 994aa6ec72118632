"""The scaling equation on one grid, and Newton's method for it.

    f″ + X f′ + (2 − a) f + a K(f) = 0,    f(0) = 0,    f → (4m/a) exp(−mX)

Here X = x/x̂. The unknowns are the tail rate m and the values of u in f = ρ(X) exp(u − mX), with
ρ = 1 − exp(−X). That builds in the boundary condition and positivity, u levels off at large X, and
an absolute error in u is a relative error in f however far out in the tail.

The equation fixes its own normalisation, so ∫f = 1 is not imposed: closing with it would leave a
spurious X⁻² tail free. It serves as a check instead. The exact slope f′(0) is imposed as one
equation more than there are unknowns, since without it the amplitude is ill-determined near a = 0
and the scale near a = 4.
"""

import math
from dataclasses import dataclass

import numpy as np

from pokerphysics import formulas
from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.paper.chebyshev import Interpolation, MappedGrid

_MAX_STEPS = 60
_NEAR = 1e-4  # after a step this small, the derivative has changed by about as little
_ALIKE = 1.2  # a grid with up to this many times the points has the derivative to about 1%
_KEPT = 1e-2  # so a step with that derivative leaves about this share of itself


@dataclass(frozen=True)
class Profile:
    """The function f = ρ(X) exp(u − mX), with u given on a grid, and how it was reached."""

    grid: MappedGrid
    u: Array
    rate: float
    mass_and_mean: tuple[float, float] = (math.nan, math.nan)
    steps: int = 0
    residual: float = math.inf
    kernel_by_u: Array | None = None

    def log_density(self, x: Array) -> Array:
        """The logarithm of f at points x > 0."""
        return np.log(_ramp(x)) + self.grid.evaluate(self.u, x) - self.rate * x

    @property
    def mu(self) -> float:
        """The tail rate in units of the mean."""
        return self.rate * self.mass_and_mean[1]


class _Kernel:
    """a K(f) exp(mX − u) at the collocation points, with its derivatives in u and m.

    The three terms are those of a player who `doubled` up, who `won` a shorter stack and who
    `lost` to a shorter stack.
    """

    def __init__(self, a: float, grid: MappedGrid, rate: float) -> None:
        x, order = grid.x, grid.size // 2 + 8  # the fewest Gauss points that lose no digits
        ends = np.concatenate([x / 2, [_reach(rate)]])
        nodes, weights = grid.quadrature(ends, order)
        z, dz = nodes[:-1], weights[:-1]  # from 0 to X/2
        y, dy = nodes[-1], weights[-1]  # from 0 to ∞
        points = np.array([x[:, None] + y, z, x[:, None] - z])
        ramps = _ramp(points)
        doubled, won, lost = (a * float(each) for each in formulas.kernel_weights())
        self._y, self._dy = y, dy
        self._at_points = Interpolation(grid, points)
        both = grid.interpolation_matrix(np.concatenate([ends[:-1], y]))
        self._at_half, self._at_y = both[: grid.size], both[grid.size :]
        self._above_weights, self._ramp_y = ramps[0] * dy, ramps[0, 0]
        self._doubled_weights = doubled * _ramp(ends[:-1])
        self._won_weights = won * dz * ramps[1] * ramps[2]
        self._lost_weight = lost

    def __call__(self, u: Array, rate: float, by_u: Array | None) -> tuple[Array, Array, Array]:
        """The value and its derivatives. `by_u`, the costly one, is found unless it is given."""
        y, half = self._y, self._at_half
        u_sum, u_z, u_rest = self._at_points(u)
        own = u[:, None]
        above = self._above_weights * np.exp(u_sum - own - rate * y)  # f(X + Y) dY
        survival = above.sum(axis=1)
        doubled = self._doubled_weights * np.exp(half @ (2 * u + np.log(survival)) - u)
        won = self._won_weights * np.exp(u_z + u_rest - own)
        lost = above * (self._lost_weight * self._density(u, rate))
        value = doubled + (won + lost).sum(axis=1)

        share = above / survival[:, None]
        if by_u is None:
            by_half = doubled[:, None] * half
            by_u = self._at_points.row_sums(lost, won, won) + lost @ self._at_y
            by_u += by_half + by_half @ self._at_points.row_sums(share)
        return value, by_u, -doubled * (half @ (share @ y)) - 2 * (lost @ y)

    def mass_and_mean(self, u: Array, rate: float) -> tuple[float, float]:
        """∫f, and the mean of X."""
        masses = self._density(u, rate) * self._dy
        mass = float(masses.sum())
        return mass, float(masses @ self._y) / mass

    def _density(self, u: Array, rate: float) -> Array:
        return np.asarray(self._ramp_y * np.exp(self._at_y @ u - rate * self._y))


class ScalingEquation:
    """The collocation equations, divided by exp(u − mX), and the conditions that close them.

    `rate` is a rough value of m, which sets how far the integrals reach.
    """

    def __init__(self, intensity: float, grid: MappedGrid, rate: float) -> None:
        self._intensity, self._grid = intensity, grid
        diffusion, drift, growth, all_in = formulas.scaling_coefficients(intensity)
        self._kernel = _Kernel(all_in, grid, rate)
        # With v = u′ − m, the local terms are c₀ + c₁ v + c₂ (v² + v′).
        ramp, slope = _ramp(grid.x), np.exp(-grid.x)
        self._local = (
            slope * (drift * grid.x - diffusion) + growth * ramp,
            2 * diffusion * slope + drift * grid.x * ramp,
            diffusion * ramp,
        )
        self._derivative = d = grid.derivative
        self._curvature = self._local[2][:, None] * d @ d

    def solve(self, start: Profile, step_tolerance: float) -> Profile:
        """Take damped Gauss–Newton steps in (u, ln m) until one is below `step_tolerance`.

        Near the solution the kernel's derivative is kept from step to step, and from the last grid
        if that was nearly as fine. A step with a kept one must be smaller to be the last.
        """
        u, rate, by_u = start.u, start.rate, None
        if start.grid is not self._grid:
            finer = start.grid.interpolation_matrix(self._grid.x)
            u = finer @ u
            if start.kernel_by_u is not None and self._grid.size < _ALIKE * start.grid.size:
                by_u = finer @ start.kernel_by_u @ self._grid.interpolation_matrix(start.grid.x)
        for steps in range(start.steps + 1, start.steps + _MAX_STEPS + 1):
            is_kept = by_u is not None
            system, by_u = self._linearised(u, rate, by_u)
            gram = system.T @ system  # safe, as the condition number stays below 10,000
            step = np.linalg.solve(gram[:-1, :-1], gram[:-1, -1])
            size = float(np.abs(step).max())
            step /= max(size, 1)
            u, rate = u - step[:-1], rate * math.exp(-step[-1])
            if size < step_tolerance * (_KEPT if is_kept else 1):
                # What least squares leaves of the linear part, and the quadratic remainder.
                residual = float(np.linalg.norm(system[:, :-1] @ step - system[:, -1])) + size**2
                totals = self._kernel.mass_and_mean(u, rate)
                return Profile(self._grid, u, rate, totals, steps, residual, by_u)
            by_u = by_u if size < _NEAR and not is_kept else None
        raise ConvergenceError(
            f"Newton's method did not converge for intensity {self._intensity!r} on "
            f"{self._grid.size} points; try another tol or a slightly different intensity"
        )

    def _linearised(self, u: Array, rate: float, by_u: Array | None) -> tuple[Array, Array]:
        """The matrix [∂R/∂u, ∂R/∂ln m, R] of the residuals R, with rows scaled to unit size.

        With it comes the kernel's derivative in u, which is `by_u` if that is given.
        """
        a, d, (c0, c1, c2) = self._intensity, self._derivative, self._local
        u_slope = d @ (u - u[-1])
        v = u_slope - rate
        kernel, kernel_by_u, kernel_by_rate = self._kernel(u, rate, by_u)
        by_v = c1 + 2 * c2 * v

        system = np.zeros((u.size + 2, u.size + 2))
        interior, (level, tail, origin) = system[:-2], system[-3:]
        interior[:, :-2] = by_v[:, None] * d + self._curvature + kernel_by_u
        interior.flat[:: u.size + 3] -= kernel
        interior[:, -2] = rate * (kernel_by_rate - by_v)
        interior[:, -1] = c0 + c1 * v + c2 * (v * v + d @ u_slope) + kernel
        # A level far end replaces the last equation. The tail's amplitude is proportional to m.
        level[:-2], level[-2], level[-1] = d[-1], 0, u_slope[-1]
        tail[-3:] = 1, -1, u[-1] - math.log(formulas.tail_amplitude(a, rate))
        origin[0], origin[-1] = 1, u[0] - math.log(formulas.origin_slope(a))
        system /= np.abs(system[:, :-1]).max(axis=1, keepdims=True)
        return system, kernel_by_u


def _ramp(x: Array) -> Array:
    return -np.expm1(-x)


def _reach(rate: float) -> float:
    """The X beyond which f is below rounding, whether its bulk is exponential or Gaussian."""
    return max(39 / rate, 11)
