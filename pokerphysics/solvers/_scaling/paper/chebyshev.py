"""Chebyshev collocation on a long interval, with the points gathered near the origin."""

import math
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np
from numpy.polynomial import chebyshev, legendre

from pokerphysics._support.types import Array

gauss_rule = cache(legendre.leggauss)
_by_size = lru_cache(maxsize=32)  # for n × n tables


@dataclass(frozen=True)
class MappedGrid:
    """Chebyshev points t in [0, 1], mapped to X in [0, length].

    The map is ln(1 + X/core) ∝ t / (1 + bend (1 − t)): even in X up to `core`, even in ln X
    beyond it, and sparser still at the far end if `bend` is positive. Functions are taken to be
    constant beyond `length`.
    """

    size: int
    length: float
    core: float
    bend: float

    @property
    def x(self) -> Array:
        """The collocation points, ascending."""
        return self._x_and_stretch[0]

    @property
    def derivative(self) -> Array:
        """The matrix of d/dX."""
        return _derivative(self.size) / self._x_and_stretch[1][:, None]

    @cached_property
    def _x_and_stretch(self) -> tuple[Array, Array]:
        return self._from_unit(_chebyshev(self.size)[0])

    def quadrature(self, upper: Array, order: int) -> tuple[Array, Array]:
        """Gauss points and weights for each ∫₀^upper dX, along a new last axis."""
        points, weights = gauss_rule(order)
        half = self.to_unit(upper)[:, None] / 2
        x, stretch = self._from_unit(half * (points + 1))
        return x, half * weights * stretch

    def interpolation_matrix(self, x: Array) -> Array:
        """The matrix that takes values on the grid to values at a few points: barycentric."""
        nodes, weights = _chebyshev(self.size)
        terms = self.to_unit(x)[:, None] - nodes
        terms += 1e-200  # a point on a node takes that node's value
        np.divide(weights, terms, out=terms)
        terms /= terms.sum(axis=1, keepdims=True)
        return terms

    def evaluate(self, values: Array, x: Array) -> Array:
        """The interpolant of `values` at any number of points, by Clenshaw's recurrence."""
        series = _to_series(self.size) @ values
        return np.asarray(chebyshev.chebval(2 * self.to_unit(x) - 1, series))

    def to_unit(self, x: Array) -> Array:
        """The t that maps to X."""
        y = np.log1p(np.minimum(x, self.length) / self.core)
        result: Array = y * (1 + self.bend) / (math.log1p(self.length / self.core) + self.bend * y)
        return result

    def _from_unit(self, t: Array) -> tuple[Array, Array]:
        """X(t) and dX/dt."""
        span, denominator = math.log1p(self.length / self.core), 1 + self.bend * (1 - t)
        x = self.core * np.expm1(span * t / denominator)
        return x, (x + self.core) * (span * (1 + self.bend)) / (denominator * denominator)


class Interpolation:
    """The linear map from values on a grid of n points to values at many fixed points.

    Its matrix would be costly to make and to use. So the interpolant is written as
    Σ cᵢⱼ Tᵢ Tⱼₖ in Chebyshev polynomials, with i and j below k = √n, which takes 2√n numbers a
    point (M. S. Paterson and L. J. Stockmeyer, SIAM J. Comput. 2 (1973) 60).
    """

    def __init__(self, grid: MappedGrid, x: Array) -> None:
        self._to_products = _to_products(grid.size)
        high, low, _ = self._to_products.shape
        # The allocator keeps one large block for the next grid. Several cost a page fault a page.
        block = np.empty((low + 2 * high, *x.shape))
        self._low, self._high, self._work = block[:low], block[low:-high], block[-high:]
        _fill_polynomials(block[: low + 1], 2 * grid.to_unit(x) - 1)
        _fill_polynomials(self._high, block[low].copy())

    def __call__(self, values: Array) -> Array:
        """The interpolant of `values` at the points."""
        low, high, work = (a.reshape(len(a), -1) for a in (self._low, self._high, self._work))
        np.matmul(self._to_products @ values, low, out=work)
        return np.asarray(np.einsum("jp,jp->p", work, high).reshape(self._low.shape[1:]))

    def row_sums(self, *factors: Array) -> Array:
        """The matrix that takes `values` to ``(factors * self(values)).sum(axis=(0, 2))``.

        The `factors` may be fewer than the points' first axis is long.
        """
        low, work = self._low[:, : len(factors)], self._work[:, : len(factors)]
        for k, factor in enumerate(factors):
            np.multiply(self._high[:, k], factor, out=work[:, k])
        sums = (work.transpose(1, 2, 0, 3) @ low.transpose(1, 2, 3, 0)).sum(axis=0)
        size = self._to_products.shape[-1]
        return np.asarray(sums.reshape(len(sums), -1) @ self._to_products.reshape(-1, size))


def _fill_polynomials(values: Array, x: Array) -> None:
    """Set each ``values[k]`` to the Chebyshev polynomial Tₖ(x)."""
    values[0], values[1], twice = 1, x, 2 * x
    for k in range(2, len(values)):
        row = np.multiply(twice, values[k - 1], out=values[k])
        row -= values[k - 2]


@_by_size
def _to_products(size: int) -> Array:
    """What takes values at the Chebyshev points to the cᵢⱼ, with shape (j, i, point)."""
    low = math.ceil(math.sqrt(size))
    products = np.zeros((math.ceil(size / low), low, size))
    products.reshape(-1, size)[:size] = _to_series(size)
    for j in range(len(products) - 1, 0, -1):  # Tⱼₖ₊ᵢ = 2 Tᵢ Tⱼₖ − Tⱼₖ₋ᵢ
        products[j - 1, :0:-1] -= products[j, 1:]
        products[j, 1:] *= 2
    return products


@_by_size
def _to_series(size: int) -> Array:
    """The matrix that takes values at the Chebyshev points to Chebyshev coefficients."""
    n, last, halves = np.arange(size), size - 1, np.abs(_chebyshev(size)[1])
    angles = np.outer(n, last - n) % (2 * last) * (np.pi / last)  # reduced before they are rounded
    return np.asarray(np.cos(angles) * np.outer(halves, halves) * (2 / last))


@_by_size
def _derivative(size: int) -> Array:
    """The matrix of d/dt at the Chebyshev points."""
    nodes, weights = _chebyshev(size)
    matrix = weights / weights[:, None] / (nodes[:, None] - nodes + np.eye(size))
    return np.asarray(matrix - np.diag(matrix.sum(axis=1)))


@cache
def _chebyshev(size: int) -> tuple[Array, Array]:
    """The Chebyshev points of [0, 1], ascending, and their barycentric weights."""
    weights = np.ones(size)
    weights[1::2] = -1
    weights[:: size - 1] /= 2
    return np.square(np.sin(np.linspace(0, np.pi / 2, size))), weights
