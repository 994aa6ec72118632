"""SciPy's Brent method, started from a narrow bracket, because each evaluation is a whole solve."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.optimize import brentq


def root_near(
    rising: Callable[[float], float],
    guess: float,
    slope: float,
    bounds: tuple[float, float],
    tolerance: float,
) -> float:
    """A point at which `rising` was evaluated: its root, or else the bound that is closer to it.

    `slope` is a rough derivative. It places the bracket, and says which values are as good as 0.
    """

    @cache
    def residual(x: float) -> float:
        value = rising(x)
        return value if abs(value) > slope * tolerance else 0.0

    near, step = guess, -residual(guess) / slope
    for far in np.clip([guess + step, guess + 3 * step, bounds[step > 0]], *bounds).tolist():
        if residual(near) * residual(far) <= 0:
            return float(brentq(residual, near, far, xtol=tolerance))
        near = far
    return near
