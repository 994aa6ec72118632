"""Polynomials that are pieced together from panels of any widths.

A function is held by its values at the Gauss points of each panel. It may jump between panels, and
is 0 beyond the last.
"""

import math
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from pokerphysics._support.types import Array, Indices, Mask


class _Rule(NamedTuple):
    """Gauss's rule on [−1, 1], and the matrix from values there to Legendre coefficients."""

    points: Array
    weights: Array
    to_series: Array


@cache
def _rule(order: int) -> _Rule:
    points, weights = legendre.leggauss(order)
    to_series = np.linalg.inv(legendre.legvander(points, order - 1))
    return _Rule(points, weights, np.asarray(to_series))


@dataclass(frozen=True, eq=False)
class Panels:
    """The panels between `edges`, which rise from 0, with `order` points in each.

    From the stack `swept` on, sinking is far faster than diffusion, and no error is let diffuse up
    into a panel. Otherwise errors fall only about thirtyfold a panel, and can swamp a steep tail.
    """

    edges: Array
    order: int
    swept: float = math.inf

    @cached_property
    def x(self) -> Array:
        """The points, ascending."""
        return self.quadrature(self.edges[:-1], self.edges[1:])[0].ravel()

    @cached_property
    def weights(self) -> Array:
        """The weights of ∫ dx."""
        return self.quadrature(self.edges[:-1], self.edges[1:])[1].ravel()

    def derivative(self, ignored: Mask | bool = False, moved: Mask | bool = False) -> Array:
        """The matrix of d/dx for a function that is 0 at x = 0.

        As in the discontinuous Galerkin method, a jump counts in the panel to its right, unless
        that panel is `ignored`. If it is `moved`, the jump counts in the panel to the left instead.
        """
        points, weights, to_series = _rule(self.order)
        within = legendre.legval(points, legendre.legder(to_series)).T * weights[:, None]
        left, right = legendre.legval([-1, 1], to_series).T
        count = self.edges.size - 1
        # Row k of each gives the value just above, or just below, the left edge of panel k.
        above, below = np.kron(np.eye(count), left), np.kron(np.eye(count, k=-1), right)
        receivers = np.where(moved, below.T, above.T) * np.logical_not(ignored)
        weak = np.kron(np.eye(count), within) + receivers @ (above - below)
        return np.asarray(weak / self.weights[:, None])

    def quadrature(self, lower: Array, upper: Array) -> tuple[Array, Array]:
        """Gauss points and weights for each interval, along a new last axis."""
        half, rule = (upper - lower)[:, None] / 2, _rule(self.order)
        return lower[:, None] + half * (rule.points + 1), half * rule.weights

    def series(self, values: Array) -> Array:
        """The Legendre coefficients of a function, a row for each panel."""
        return values.reshape(-1, self.order) @ _rule(self.order).to_series.T

    def evaluate(self, values: Array, x: Array) -> Array:
        """The function at points of any shape."""
        panel = self.panel_of(x)
        return np.asarray(np.vecdot(self.basis(x, panel), self.series(values)[panel]))

    def interpolation(self, x: Array) -> Array:
        """The matrix that takes a function to its values at the points `x`."""
        panel = self.panel_of(x)
        return self.matrix(np.arange(x.size), panel, self.basis(x, panel), x.size)

    def integral_above(self, x: Array) -> Array:
        """The matrix that takes a function to its integrals from each of `x` upwards."""
        panel = self.panel_of(x)
        end = self.edges[panel + 1]
        y, dy = self.quadrature(np.minimum(x, end), end)
        part = np.einsum("iq,iqk->ik", dy, self.basis(y, panel[:, None]))
        whole: Array = self.weights * (self.x > end[:, None])
        return whole + self.matrix(np.arange(x.size), panel, part, x.size)

    def panel_of(self, x: Array) -> Indices:
        """The panel of each point, or the nearest one."""
        return np.searchsorted(self.edges[1:-1], x)

    def basis(self, x: Array, panel: Indices) -> Array:
        """The Legendre polynomials of each point's panel at that point, along a new last axis."""
        left, right = self.edges[panel], self.edges[panel + 1]
        unit = np.clip((2 * x - left - right) / (right - left), -1.5, 1)
        polynomials = legendre.legvander(unit, self.order - 1).reshape(*x.shape, self.order)
        polynomials[x > self.edges[-1]] = 0
        return np.asarray(polynomials)

    def matrix(self, row: Indices, panel: Indices, entries: Array, rows: int) -> Array:
        """Sum `entries`, each acting on the Legendre series of a panel, into a matrix on values."""
        index = (row * self.x.size + panel * self.order)[:, None] + np.arange(self.order)
        total = np.bincount(index.ravel(), entries.ravel(), rows * self.x.size)
        return self.on_values(np.asarray(total, float).reshape(rows, -1))

    def on_values(self, matrix: Array) -> Array:
        """A matrix that acts on the panels' Legendre series, as one that acts on values."""
        return (matrix.reshape(-1, self.order) @ _rule(self.order).to_series).reshape(matrix.shape)

    def from_moments(self, moments: Array) -> Array:
        """For each column, the function with these integrals against the Legendre polynomials."""
        return np.asarray((self.on_values(moments.T) / self.weights).T)
