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
_INSTANT = 1e-50  # a fraction of a step in which nothing changes, and whose powers would overflow


@dataclass(frozen=True, eq=False)
class Solution:
    """The solution over one step when g is the quadratic through the stages.

    It is the `start` and a change from it. `terms` holds the forcing of that change, and its first
    two derivatives with respect to the fraction of the step.
    """

    propagator: Implicit
    start: Array
    terms: Array
    end: Array
    error: Array

    def at(self, fraction: float) -> Array:
        """The solution after this fraction of the step."""
        if fraction == 1:
            return self.end
        if fraction < _INSTANT:
            return self.start
        return self.start + self.propagator.advance(self.terms, fraction)


def step(
    rate: Callable[[Array, float], Array], start: Array, propagator: Implicit, length: float
) -> Solution:
    """Advance u′ = rate(u, fraction of the step), whose stiff part the `propagator` holds.

    The error is estimated from the amount by which the continuous solution fails the equation at a
    time that no stage has seen. That also finds a jump in a coefficient.
    """
    terms = np.empty((3, start.size))

    def stage(count: int, fraction: float) -> Array:
        change = propagator.advance(terms[:count], fraction)
        forcing = length * rate(start + change, fraction) - propagator.times(change)
        return np.asarray(forcing - terms[0])

    terms[0] = length * rate(start, 0.0)
    second = stage(1, 0.5)
    terms[1] = 4 * second
    third = stage(2, 0.5)
    terms[1] = 2 * third
    last = stage(2, 1.0)
    terms[2] = 4 * (last - second - third)
    terms[1] = last - terms[2] / 2
    defect = stage(3, _PROBE) - _PROBE * (terms[1] + _PROBE / 2 * terms[2])
    change = propagator.advance(terms, 1.0)
    error = propagator.advance(defect[None], 1.0) + propagator.error(terms, change)
    return Solution(propagator, start, terms, start + change, error)
