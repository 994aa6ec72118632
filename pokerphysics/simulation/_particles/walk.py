"""A step of the walk dx = σ(x) dW that is right across any change in σ.

Euler's step reads σ at the start alone, and has a bias like √dt where σ jumps. But whatever σ is,
the walk leaves the interval x ± a at either end with equal chances, after a mean time of

    (G(x + a) + G(x − a)) / 2 − G(x),  where G″ = 2/σ² is the speed measure.

So a step tosses a coin, and takes the reach a for which that is the time to be spent. Spending
Z² dt, with Z normal, gives the Gaussian step wherever σ is even, and a bias like dt elsewhere.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from pokerphysics._support.types import Array

_CELL = 1e-3  # the width of a cell of the table of G, as a share of its stack
_MAX_CELLS = 20_000
_BELOW = 1e-2  # the table starts at this share of the shortest stack
_STILL = 1e-6  # a lower share of the usual variance counts as this, which keeps G's digits
_CLOSE = 0.03  # a reach whose time is this near to the time to be spent is only rescaled
_BISECTIONS = 12


class Walk:
    """The walk with this `variance` of the stack, for stacks such as `x`, which are in blinds."""

    def __init__(self, variance: Callable[[Array], Array], x: Array, usual: float) -> None:
        self._variance = variance
        self._low, span = _BELOW * x.min(), math.log(2 / _BELOW * x.max() / x.min())
        cells = min(math.ceil(span / _CELL), _MAX_CELLS)
        self._spacing = span / cells
        edges = np.r_[0, self._low * np.exp(self._spacing * np.arange(cells + 1))]
        middles, widths = (edges[:-1] + edges[1:]) / 2, np.diff(edges)
        least = _STILL * usual * np.minimum(middles / x.mean(), 1) ** 2
        # G and −G′ at the top of each cell, summed from above since G″ may be vast near 0.
        self._tops, self._half_curvature = edges[1:], 1 / np.maximum(variance(middles), least)
        self._slopes = _sums_above(2 * self._half_curvature * widths)
        self._values = _sums_above((self._slopes + self._half_curvature * widths) * widths)

    def reaches(self, x: Array, times: Array, rng: Generator) -> tuple[Array, Array]:
        """The reach that takes these `times` on average, and the time left if that is all of x."""
        reach = np.minimum(np.sqrt(self._variance(x) * times), x)
        spare = np.zeros(x.size)
        i = np.flatnonzero(reach > _CELL * x)  # a shorter reach sees no change in the table
        x, times, guess = x[i], times[i], reach[i]
        twice_g = 2 * self._g(x)
        taken = self._time(x, guess, twice_g)
        reach[i] = np.minimum(guess * np.sqrt(times / taken), x)
        far = np.flatnonzero(abs(taken - times) > _CLOSE * times)
        found = self._search(x[far], times[far], twice_g[far], guess[far], taken[far], rng)
        reach[i[far]], spare[i[far]] = found
        return reach, spare

    def moved(self, x: Array, reach: Array, spare: Array, rng: Generator) -> Array:
        """The stacks after the coin. One that has doubled goes on for its `spare` time."""
        x = x + np.copysign(reach, rng.random(x.size) - 0.5)
        i = np.flatnonzero((spare > 0) & (x > 0) & (2 * x < self._tops[-1]))
        if i.size:
            x[i] = self.moved(x[i], *self.reaches(x[i], spare[i], rng), rng)
        return x

    def _search(
        self, x: Array, times: Array, twice_g: Array, guess: Array, taken: Array, rng: Generator
    ) -> tuple[Array, Array]:
        """Bracket each reach, and draw one of the two ends so that the mean time is exact."""
        other = np.minimum(guess * times / taken, x)  # past the root, as time is convex in reach
        ends = np.sort([guess, other], axis=0)
        spent = np.sort([taken, self._time(x, other, twice_g)], axis=0)
        i = np.flatnonzero(spent[1] > times)
        for _ in range(_BISECTIONS):
            i = i[spent[1, i] > 2 * spent[0, i]]
            if not i.size:
                break
            middle = np.sqrt(ends[0, i] * ends[1, i])
            time = self._time(x[i], middle, twice_g[i])
            side = (time > times[i]).astype(np.intp)
            ends[side, i], spent[side, i] = middle, time
        is_upper = rng.random(x.size) * (spent[1] - spent[0]) <= times - spent[0]
        return np.where(is_upper, ends[1], ends[0]), (times - spent[1]) * (ends[1] == x)

    def _time(self, x: Array, reach: Array, twice_g: Array) -> Array:
        time = (self._g(x + reach) + self._g(x - reach) - twice_g) / 2
        return np.asarray(np.maximum(time, math.ulp(1.0) * twice_g))  # no less than its rounding

    def _g(self, x: Array) -> Array:
        above = np.log(np.maximum(x / self._low, 1.0)) / self._spacing
        cell = np.minimum(np.ceil(above).astype(np.intp), self._tops.size - 1)
        gap = self._tops[cell] - x
        rise = gap * (self._slopes[cell] + gap * self._half_curvature[cell])
        return np.asarray(self._values[cell] + rise)


def _sums_above(values: Array) -> Array:
    """For each place, the sum of the later values."""
    return np.append(values[:0:-1].cumsum()[::-1], 0.0)
