"""The survivors of a field with small pots alone, from one backward solve on a fine mesh."""

from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.integrate import solve_ivp


def survival(stack, growth_time, variance, deals, steps=(), changes=(), nodes=5000):
    """The chance of lasting so many deals when dx = −x dt/t₀ + σ dW, with x in blinds.

    `variance(x, time)` is constant in time between the `changes`. Each of the stacks in `steps`
    becomes a node, so that the variance is smooth between any two.
    """
    x = 0.05 * np.sinh(np.linspace(0, np.arcsinh(2e4 / 0.05), nodes))
    x = np.union1d(x, np.linspace(0, 4 * stack, nodes // 2) + 1e-3)
    for step in (stack, *steps):
        x[np.abs(x - step).argmin()] = step
    gaps, middles = np.diff(x), (x[:-1] + x[1:]) / 2
    u = np.ones(x.size - 1)
    for late, early in pairwise(
        sorted({0, deals, *(t for t in changes if t < deals)}, reverse=True)
    ):
        # Finite volumes for u′/D = u″ − (x/t₀D) u′, with Scharfetter and Gummel's fluxes.
        diffusivity = variance(middles, (late + early) / 2) / 2
        peclet = np.clip(middles * gaps / growth_time / diffusivity, 1e-12, 500)
        down, up = peclet / -np.expm1(-peclet) / gaps, peclet / np.expm1(peclet) / gaps
        halves = gaps / 2 / diffusivity
        mass, up = halves + np.append(halves[1:], 0), np.append(up[1:], 0)
        bands = [(down / mass)[1:], -(down + up) / mass, (up / mass)[:-1]]
        matrix = sparse.diags_array(bands, offsets=[-1, 0, 1], format="csc")
        options = {"method": "BDF", "jac": matrix, "rtol": 1e-8, "atol": 1e-9}
        span = late - early
        u = solve_ivp(lambda _, v, a=matrix: a @ v, (0, span), u, t_eval=[span], **options).y[:, 0]
    return float(u[x[1:] == stack][0])
