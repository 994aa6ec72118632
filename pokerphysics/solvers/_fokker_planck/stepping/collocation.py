"""One step of Radau collocation for u′ = −(D(t) λ + r(t)) u + g(u, t), with λ diagonal.

The solution over the step is one polynomial of high degree. The linear part is solved exactly at
the nodes, and g by Picard's iteration. Each sweep evaluates g at all the nodes at once, which for a
short series costs little more than at one. The error is estimated as in E. Hairer and G. Wanner,
Solving Ordinary Differential Equations II, §IV.8.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev, legendre
from scipy.linalg.lapack import dgesv, zgeev, zgesv  # a third of NumPy's time, for 8 × 8

from pokerphysics._support.types import Array

STAGES = 8  # six take more steps at tight tolerances, and ten are no quicker
_MOST_SWEEPS = 16

_POINTS = np.concatenate([[-1], legendre.legroots([0] * (STAGES - 1) + [-1, 1])[:-1], [1]])
_TO_SERIES = np.linalg.inv(chebyshev.chebvander(_POINTS, STAGES))
_SLOPES = 2 * chebyshev.chebvander(_POINTS, STAGES - 1) @ chebyshev.chebder(_TO_SERIES)
_DEGREES = np.arange(STAGES + 1)

NODES = (_POINTS + 1) / 2
"""The fractions of a step at which it has values: its start, then Radau's right-hand points."""

_SPAN = NODES[1] / 2  # the part of a step in which the defect at its start builds up an error
_HIGHEST = _TO_SERIES[-1] / _TO_SERIES[-1, 0] / 2
_INTEGRAL = np.pad(np.linalg.inv(_SLOPES[1:, 1:]), (1, 0))


class Linear(NamedTuple):
    """D and r at the nodes, times the length of the step."""

    diffusion: Array
    damping: Array


class Solution(NamedTuple):
    """The values u at the nodes, their change per step, and the size of the error between them."""

    values: Array
    slopes: Array
    error: float


def step(
    equation: Callable[[Array], tuple[Linear, Array]],
    start: Array,
    decay: Array,
    size: Callable[[Array], float],
    settled: float,
) -> Solution:
    """Advance from `start`, where λ is `decay`.

    `equation` takes u at the nodes to the linear part, which may depend on u, and to g times the
    length of the step. The sweeps end when the `size` of what they would yet change is below
    `settled`. If they do not get there, that counts as error.
    """
    values, solved_for, last = start[None].repeat(STAGES + 1, axis=0), None, 0.0
    for sweep in range(_MOST_SWEEPS):
        linear, forcing = equation(values)
        if linear is not solved_for:
            solve, solved_for = _solver(linear, start, decay), linear
        stages = solve(forcing)
        change = size(stages[-1] - values[-1])
        values[1:] = stages
        # What is left is a geometric series. But the first change is no guide to its ratio.
        left = change * change / (last - change) if sweep > 1 and change < last else change
        if left <= settled or (sweep > 2 and not change < last):
            break
        last = change
    slopes, stiffness = _SLOPES.dot(values), linear.diffusion[0] * decay + linear.damping[0]
    defect = forcing[0] - stiffness * start - slopes[0]
    # The square leaves out modes that die before the first node, as the ripples of a spike do.
    error = size(_SPAN * defect / (1 + _SPAN * stiffness) ** 2)
    error += _roughness(linear) * size(values[-1] - start)
    error += left if left > settled else 0.0
    return Solution(values, slopes, error if math.isfinite(error + left) else math.inf)


def _roughness(linear: Linear) -> float:
    """The share by which D or r is not a polynomial: the sign of a jump between two nodes."""
    return max(abs(float(_HIGHEST.dot(each))) / (max(each.tolist()) or 1) for each in linear)


def _solver(linear: Linear, start: Array, decay: Array) -> Callable[[Array], Array]:
    """What takes g to u at the nodes after the first. One small eigenproblem serves all modes."""
    matrix = _SLOPES[1:, 1:] + np.diag(linear.damping[1:])
    inverse = dgesv(matrix, np.eye(STAGES))[2]
    roots, _, vectors, _ = zgeev(inverse * linear.diffusion[1:], compute_vl=False)
    into = zgesv(vectors, inverse)[2]
    first, gains = into.dot(-_SLOPES[1:, :1]) * start, 1 / (1 + roots[:, None] * decay)
    return lambda forcing: vectors.dot((first + into.dot(forcing[1:])) * gains).real


def integrals(rates: Array) -> Array:
    """From the start to each node, given the change per step at each."""
    return np.asarray(_INTEGRAL.dot(rates))


def at(values: Array, fraction: float) -> Array:
    """The polynomial through these values at the nodes, after this fraction of the step."""
    if fraction == 1:
        return np.asarray(values[-1])
    return np.asarray(np.cos(_DEGREES * math.acos(2 * fraction - 1)).dot(_TO_SERIES).dot(values))
