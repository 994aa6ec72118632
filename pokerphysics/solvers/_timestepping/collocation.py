"""One step of Radau collocation for u′ = −(D(t) λ + r(t)) u + g(u, t), with λ diagonal.

The solution over the step is one polynomial of high degree. The linear part is solved exactly at
the nodes, and g by Picard's iteration. Each sweep evaluates g at all the nodes at once, which for
short vectors costs little more than at one. The error is estimated as in E. Hairer and G. Wanner,
Solving Ordinary Differential Equations II, §IV.8.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev, legendre
from scipy.linalg.lapack import dgeev, dgesv  # a third of NumPy's time, for 8 × 8

from pokerphysics._support.types import Array

_MOST_SWEEPS = 16  # three to six are usual; a step that needs more than these is too long
_UNDERFLOW = -200.0  # subnormal numbers are slow


class Radau:
    """The scheme of so many stages.

    Attributes
    ----------
    nodes
        The fractions of a step at which it has values: its start, then Radau's right-hand points.
    slopes, integrals
        The matrices from values at the nodes to their change per step, and to their integrals from
        the start.
    """

    def __init__(self, stages: int) -> None:
        points = np.concatenate([[-1], legendre.legroots([0] * (stages - 1) + [-1, 1])[:-1], [1]])
        self.nodes, self.degrees = (points + 1) / 2, np.arange(stages + 1)
        self.to_series = np.linalg.inv(chebyshev.chebvander(points, stages))
        self.slopes = (
            2 * chebyshev.chebvander(points, stages - 1) @ chebyshev.chebder(self.to_series)
        )
        self.integrals = np.pad(np.linalg.inv(self.slopes[1:, 1:]), (1, 0))
        self.highest = self.to_series[-1] / self.to_series[-1, 0] / 2
        self.identity = np.eye(stages)
        self.sources = np.column_stack([-self.slopes[1:, 0], self.identity])

    def at(self, values: Array, fraction: float) -> Array:
        """The polynomial through these values at the nodes, after this fraction of the step."""
        if fraction == 1:
            return np.asarray(values[-1])
        weights = np.cos(self.degrees * math.acos(2 * fraction - 1)).dot(self.to_series)
        return np.asarray(weights.dot(values))


radau = cache(Radau)


class Linear(NamedTuple):
    """D and r at the nodes, times the length of the step."""

    diffusion: Array
    damping: Array


class Solution(NamedTuple):
    """The values u at the nodes, their change per step, their error, and u at any fraction."""

    values: Array
    slopes: Array
    error: float
    at: Callable[[float], Array]


def step(
    scheme: Radau,
    equation: Callable[[Array], tuple[Linear, Array]],
    start: Array,
    decay: Array,
    size: Callable[[Array], float],
    settled: float,
    is_rough: bool = False,
) -> Solution:
    """Advance from `start`, where λ is `decay`.

    `equation` takes u at the nodes, or one row for them all, to the linear part, which may depend
    on u, and to g times the length of the step. The sweeps end when the `size` of what they would
    yet change is below `settled`. If they do not get there, that counts as error.

    No polynomial follows the decay of a start that `is_rough`, so that decay is added exactly.
    """
    values, solved_for, last = start[None], None, 0.0
    for sweep in range(_MOST_SWEEPS):
        linear, forcing = equation(values)
        if linear is not solved_for:
            solve, solved_for = (
                _solver(scheme, linear, 0 * start if is_rough else start, decay),
                linear,
            )
            free = _Free(scheme, linear, start, decay) if is_rough else None
        polynomial, before = solve(forcing), values[-1]
        values = polynomial if free is None else polynomial + free.values
        change = size(values[-1] - before)
        # What is left is a geometric series. But the first change is no guide to its ratio.
        left = change * change / (last - change) if sweep > 1 and change < last else change
        if left <= settled or (sweep > 2 and not change < last):
            break
        last = change
    slopes, stiffness = (
        scheme.slopes.dot(polynomial),
        linear.diffusion[0] * decay + linear.damping[0],
    )
    defect = forcing[0] - stiffness * polynomial[0] - slopes[0]
    # The square leaves out modes that die before the first node, as the ripples of a spike do.
    span = scheme.nodes[1] / 2  # in which the defect at the start builds up an error
    error = size(span * defect / (1 + span * stiffness) ** 2)
    error += _roughness(scheme, linear) * size(values[-1] - start)
    error += left if left > settled else 0.0
    error = error if math.isfinite(error + left) else math.inf
    if free is None:
        return Solution(values, slopes, error, lambda fraction: scheme.at(values, fraction))
    slopes -= (linear.diffusion[:, None] * decay + linear.damping[:, None]) * free.values
    return Solution(values, slopes, error, lambda each: scheme.at(polynomial, each) + free.at(each))


class _Free:
    """What the linear part alone makes of the start."""

    def __init__(self, scheme: Radau, linear: Linear, start: Array, decay: Array) -> None:
        self._scheme, self._start, self._decay = scheme, start, decay
        self._integrals = scheme.integrals.dot(np.transpose(linear))
        self.values = self._after(self._integrals)

    def at(self, fraction: float) -> Array:
        return self._after(np.maximum(self._scheme.at(self._integrals, fraction), 0))

    def _after(self, integrals: Array) -> Array:
        exponent = -integrals[..., :1] * self._decay - integrals[..., 1:]
        return np.asarray(self._start * np.exp(np.maximum(exponent, _UNDERFLOW)))


def _roughness(scheme: Radau, linear: Linear) -> float:
    """The share by which D or r is not a polynomial: the sign of a jump between two nodes."""
    return max(abs(float(scheme.highest.dot(each))) / (max(each.tolist()) or 1) for each in linear)


def _solver(scheme: Radau, linear: Linear, start: Array, decay: Array) -> Callable[[Array], Array]:
    """What takes g to u at the nodes. One small eigenproblem serves all modes."""
    matrix = scheme.slopes[1:, 1:] + scheme.identity * linear.damping[1:]
    inverse = dgesv(matrix, scheme.sources)[2]
    real, imaginary, _, vectors, _ = dgeev(inverse[:, 1:] * linear.diffusion[1:], compute_vl=False)
    # The two real columns that a pair of conjugate roots has are taken as one complex number. A
    # real root takes its one column twice, of which one counts.
    (kept,) = (imaginary >= 0).nonzero()
    columns = np.array([kept, kept + (imaginary[kept] > 0)]).T.ravel()
    into, back = dgesv(vectors, inverse)[2][columns].T, vectors[:, columns]
    back[:, 1::2] *= imaginary[kept] > 0
    gains = 1 / (1 + decay[:, None] * (real - 1j * imaginary)[kept])

    def solve(forcing: Array) -> Array:
        values = forcing.copy()
        values[0] = start
        parts = values.T.dot(into)
        parts.view(complex)[:] *= gains
        back.dot(parts.T, out=values[1:])
        return values

    return solve
