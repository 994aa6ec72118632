"""A plain compiled lattice for groups of players and any rule between two, of second order.

Stacks are in blinds, which grow as exp(t / t₀), so every coefficient is constant in time.
"""

import numba
import numpy as np
from scipy.linalg import expm


@numba.njit(fastmath=True)
def _meet(first, second, rates, gains):
    """The changes to both groups when `first` starts encounters, with `gains` in steps."""
    n = first.size
    mine, theirs = np.zeros(2 * n + 2), np.zeros(2 * n + 2)
    for k in range(rates.shape[0]):
        for i in range(1, n):
            for j in range(1, n):
                pairs = rates[k, i, j] * first[i] * second[j]
                whole = int(np.floor(gains[k, i, j]))
                part = gains[k, i, j] - whole
                mine[i] -= pairs
                theirs[j] -= pairs
                mine[i + whole] += pairs * (1 - part)
                mine[i + whole + 1] += pairs * part
                theirs[j - whole] += pairs * (1 - part)
                theirs[max(j - whole - 1, 0)] += pairs * part
    return mine[:n], theirs[:n]


def solve(stack, growth_time, sigma, shares, encounters, times, h, reach, dt):
    """The share of the first field that is left in each group, at each of the times.

    An encounter is (who, against, rate(x, y), [(chance(x, y), gain(x, y)), ...]). A rate or a
    chance may step at a node, or between x < y and x > y: it is averaged over both sides.
    """
    n = round(reach / h)
    x = np.arange(n) * h
    a, b = np.meshgrid(np.maximum(x, h), np.maximum(x, h), indexing="ij")
    sides = [(a + e, b + f) for e, f in ((1e-9, 2e-9), (-1e-9, -2e-9))]
    tables = [
        (
            who,
            against,
            np.array([sum(rate(*s) * c(*s) for s in sides) / 2 + 0 * a for c, _ in outcomes]),
            np.array([gain(a, b) / h + 0 * a for _, gain in outcomes]),
        )
        for who, against, rate, outcomes in encounters
    ]
    up, down = np.eye(n, k=1), np.eye(n, k=-1)
    linear = sigma**2 / 2 * (up + down - 2 * np.eye(n)) / h**2
    step = (linear + (up - down) * x / (2 * h * growth_time))[1:, 1:] * dt
    phis = [expm(step)]
    for _ in range(2):
        phis.append(np.linalg.solve(step, phis[-1] - np.eye(n - 1)))
    phi0, phi1, phi2 = (np.pad(phi.T, (1, 0)) for phi in phis)

    def meetings(p):
        change = np.zeros_like(p)
        for who, against, rates, gains in tables:
            mine, theirs = _meet(p[who], p[against] / p.sum(), rates, gains)
            change[who] += mine
            change[against] += theirs
        return change

    p, found = np.outer(shares, np.eye(n)[round(stack / h)]), []
    for count in np.diff(np.rint(np.divide(times, dt)), prepend=0).astype(int):
        for _ in range(count):  # exponential Runge–Kutta steps of second order
            first = meetings(p)
            p = p @ phi0 + dt * first @ phi1
            p += dt * (meetings(p) - first) @ phi2
        found.append(p.sum(axis=1))
    return np.array(found)


def extrapolated(*model, h, reach, dt):
    """Richardson's value from this lattice and one twice as fine."""
    return (4 * solve(*model, h / 2, reach, dt / 2) - solve(*model, h, reach, dt)) / 3


def duel(who, against, rate, win=0.5):
    """Duels at this `rate` for each player; between two groups, both ways round."""
    outcomes = [
        (lambda x, y: win, np.minimum),
        (lambda x, y: 1 - win, lambda x, y: -np.minimum(x, y)),
    ]
    return who, against, lambda x, y: rate * (0.5 if who == against else 1.0), outcomes
