"""One step of Krogstad's exponential Runge–Kutta method for u′ = Lu + g(u, t).

S. Krogstad, J. Comput. Phys. 203 (2005) 72. A propagator takes care of the linear part, so neither
its stiffness nor a point start limits the step. The order is four, falling to three on a stiff
problem such as ours.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._timestepping.implicit import Implicit

_PROBE = 0.25  # the fraction of the step at which its error is estimated


@dataclass(frozen=True, eq=False)
class Solution:
    """The solution over one step when g is the quadratic through the stages.

    `terms` holds u, then hg and its first two derivatives with respect to the fraction of the step,
    all at its start.
    """

    propagator: Implicit
    terms: Array
    end: Array
    error: Array

    def at(self, fraction: float) -> Array:
        """The solution after this fraction of the step."""
        return self.end if fraction == 1 else self.propagator.advance(self.terms, fraction)


def step(
    rate: Callable[[Array, float], Array], start: Array, propagator: Implicit, length: float
) -> Solution:
    """Advance u′ = rate(u, fraction of the step), whose stiff part the `propagator` holds.

    The error is estimated from the amount by which the continuous solution fails the equation at a
    time that no stage has seen. That also finds a jump in a coefficient.
    """
    terms = np.empty((4, start.size))

    def forcing(u: Array, fraction: float) -> Array:
        return length * rate(u, fraction) - propagator.times(u)

    def stage(count: int, fraction: float) -> Array:
        return forcing(propagator.advance(terms[:count], fraction), fraction)

    terms[0] = start
    terms[1] = first = forcing(start, 0.0)
    second = stage(2, 0.5) - first
    terms[2] = 4 * second
    third = stage(3, 0.5) - first
    terms[2] = 2 * third
    last = stage(3, 1.0) - first
    terms[3] = 4 * (last - second - third)
    terms[2] = last - terms[3] / 2
    defect = np.zeros((2, start.size))
    defect[1] = stage(4, _PROBE) - np.array([1, _PROBE, _PROBE**2 / 2]) @ terms[1:]
    end = propagator.advance(terms, 1.0)
    error = propagator.advance(defect, 1.0) + propagator.error(terms, end)
    return Solution(propagator, terms, end, error)
