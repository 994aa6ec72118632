"""The survivors of a field with small pots alone, from one backward solve on a fine mesh."""

from itertools import pairwise

import numpy as np
from scipy.linalg import solve_banded

# A Radau step multiplies by (1 + z/3) / (1 − 2z/3 + z²/6), which is Re(residue / (pole − z)).
POLE, RESIDUE = 2 + 2**0.5 * 1j, -2 + 5 * 2**0.5 * 1j


def survival(stack, growth_time, variance, deals, steps=(), changes=(), level=0):
    """The chance of lasting so many deals when dx = −x dt/t₀ + σ dW, with x in blinds.

    `variance(x, time)` is constant in time between the `changes`. Each of the stacks in `steps`
    becomes a node, so that the variance is smooth between any two. Each `level` halves the gaps
    and the steps in time.
    """
    nodes, count = 2000 << level, 40 << level
    x = 0.05 * np.sinh(np.linspace(0, np.arcsinh(2e4 / 0.05), nodes))
    x = np.union1d(x, np.linspace(0, 4 * stack, nodes // 2) + 1e-3)
    for step in (stack, *steps):
        x[np.abs(x - step).argmin()] = step
    gaps, middles = np.diff(x), (x[:-1] + x[1:]) / 2
    u = np.ones(x.size - 1)
    for late, early in pairwise(
        sorted({0, deals, *(t for t in changes if t < deals)}, reverse=True)
    ):
        # Finite volumes for u′/D = u″ − (x/t₀D) u′, with central differences.
        diffusivity = variance(middles, (late + early) / 2) / 2
        drift = middles / growth_time / diffusivity / 2
        down, up = 1 / gaps + drift, 1 / gaps - drift
        halves = gaps / 2 / diffusivity
        mass, up = halves + np.append(halves[1:], 0), np.append(up[1:], 0)
        bands = np.array([np.roll(up / mass, 1), -(down + up) / mass, np.roll(down / mass, -1)])
        matrix = [[0], [POLE], [0]] - (late - early) / count * bands
        for _ in range(count):
            u = (RESIDUE * solve_banded((1, 1), matrix, u, check_finite=False)).real
    return float(u[x[1:] == stack][0])
