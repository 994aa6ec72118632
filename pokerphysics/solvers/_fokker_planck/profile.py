"""The distribution of stacks at one time, as functions of the stack."""

import math
from functools import cached_property

import numpy as np
from scipy.interpolate import CubicSpline, PPoly
from scipy.optimize import isotonic_regression

from pokerphysics._support.types import Array
from pokerphysics.solvers._fokker_planck.grid import Table

_GAUSS = (1 + np.array([-1, 1]) / math.sqrt(3)) / 2


class SmoothProfile:
    """Interpolates a grid's table, and continues it exponentially below the share `floor`.

    The far tail decides the leader of a large field, but a grid holds only noise there.
    """

    def __init__(self, table: Table, floor: float) -> None:
        x, players = table.stacks, table.above[0]
        # The closest falling curve: where a spike is blurred the table ripples.
        above = isotonic_regression(table.above, weights=np.gradient(x), increasing=False).x
        above = np.minimum(above / players, 1.0)
        floor = max(floor, -3 * above[-1])
        above = np.maximum(above, floor / 10)
        kept = slice(np.count_nonzero(above > floor) + 1)
        self._x, self._above = x[kept], above[kept]
        self._density = np.maximum(table.density[kept] / players, 0.0)
        self._tail_length = _tail_length(x, above, self._x.size - 1)

    @cached_property
    def _survival(self) -> PPoly:
        # Slopes within three times the secants keep each cubic monotone (Fritsch and Carlson).
        widths = np.diff(self._x)
        secants = -np.diff(self._above) / widths
        limit = 3 * np.minimum(np.append(secants, np.inf), np.append(np.inf, secants))
        slopes = np.minimum(self._density, limit)
        bend = (2 * secants - slopes[:-1] - slopes[1:]) / widths
        cubics = [
            bend / widths,
            (slopes[:-1] - secants) / widths - bend,
            -slopes[:-1],
            self._above[:-1],
        ]
        # CubicHermiteSpline builds the same, but checking its input would be most of a forecast.
        return PPoly.construct_fast(np.array(cubics), self._x)

    def _tail(self, x: Array) -> Array:
        return np.asarray(
            self._above[-1] * np.exp(np.minimum(self._x[-1] - x, 0) / self._tail_length)
        )

    def pdf(self, x: Array) -> Array:
        """The share of the players per chip."""
        body = CubicSpline(self._x, self._density)(np.clip(x, 0, self._x[-1]))
        tail = self._tail(x) / self._tail_length
        return np.where(x > self._x[-1], tail, np.maximum(body, 0) * (x > 0))

    def cdf(self, x: Array) -> Array:
        """The share of the players with at most x chips."""
        body = self._survival(np.clip(x, 0, self._x[-1]))
        return np.where(x > 0, 1 - np.where(x > self._x[-1], self._tail(x), body), 0.0)

    def quantile(self, share: Array) -> Array:
        """The stack that this share of the players does not exceed."""
        above = 1 - share
        right = np.clip(np.searchsorted(-self._above, -above), 1, self._x.size - 1)
        x = np.interp(-above, -self._above, self._x)
        for _ in range(3):
            slope = np.minimum(self._survival(x, 1), -1e-200)
            x = np.clip(x - (self._survival(x) - above) / slope, self._x[right - 1], self._x[right])
        with np.errstate(divide="ignore"):
            tail = self._x[-1] + self._tail_length * np.log(self._above[-1] / above)
        return np.where(above < self._above[-1], tail, x * (share > 0))

    def leader(self, players: float) -> float:
        """The expected largest of this many independent stacks, ∫ (1 − Fᴺ) dx."""
        widths = np.diff(self._x)
        body = self._survival(self._x[:-1] + np.multiply.outer(_GAUSS, widths)).mean(axis=0)
        steps = (np.arange(200) + 0.5) / 5
        above = np.concatenate([body, self._above[-1] * np.exp(-steps)])
        widths = np.concatenate([widths, np.full(steps.size, self._tail_length / 5)])
        return float(-np.expm1(players * np.log1p(-np.clip(above, 0, 1 - 1e-16))) @ widths)


class PointProfile:
    """The starting stacks themselves: `counts[i]` players with `stacks[i]` chips."""

    def __init__(self, stacks: Array, counts: Array) -> None:
        self._stacks, self._shares = stacks, np.append(0.0, counts.cumsum() / counts.sum())

    def pdf(self, x: Array) -> Array:
        """Infinite at each starting stack, and zero elsewhere."""
        return np.where(np.isin(x, self._stacks), np.inf, 0.0)

    def cdf(self, x: Array) -> Array:
        """The share of the players with at most x chips."""
        return np.asarray(self._shares[np.searchsorted(self._stacks, x, "right")])

    def quantile(self, share: Array) -> Array:
        """The stack that this share of the players does not exceed."""
        return np.asarray(self._stacks[np.searchsorted(self._shares[1:], share)])

    def leader(self, players: float) -> float:
        """The largest stack."""
        return float(self._stacks[-1])


def _tail_length(x: Array, above: Array, last: int) -> float:
    """The length over which the share above a stack falls by a factor e, just before `last`."""
    first = max(int(np.count_nonzero(above > 10 * above[last])) - 1, 0)
    return float((x[last] - x[first]) / max(math.log(above[first] / above[last]), 1.0))
