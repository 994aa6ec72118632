"""Any duel, on polynomials that are pieced together from panels of any widths.

A function is held by its values at the Gauss points of each panel. It may jump between panels, and
is 0 beyond the last. Integrals are cut wherever a factor changes panel, so the order stays high
for a rate that steps at an edge. Stacks are in blinds.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import NDArray

from pokerphysics._support.types import Array
from pokerphysics.model.terms import Duel

_Indices = NDArray[np.intp]
_BATCH = 500  # pieces of an integral at a time, so that their arrays stay in the cache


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
    """The panels between `edges`, which rise from 0, with `order` points in each."""

    edges: Array
    order: int

    @cached_property
    def x(self) -> Array:
        """The points, ascending."""
        return self.quadrature(self.edges[:-1], self.edges[1:])[0].ravel()

    @cached_property
    def weights(self) -> Array:
        """The weights of ∫ dx."""
        return self.quadrature(self.edges[:-1], self.edges[1:])[1].ravel()

    def derivative(self, ignored: NDArray[np.bool_] | bool = False) -> Array:
        """The matrix of d/dx for a function that is 0 at x = 0.

        As in the discontinuous Galerkin method, a jump counts in the panel to its right, unless
        that panel is `ignored`.
        """
        points, weights, to_series = _rule(self.order)
        within = legendre.legval(points, legendre.legder(to_series)).T * weights[:, None]
        left, right = legendre.legval([-1, 1], to_series).T
        counts = np.ones(self.edges.size - 1) - ignored
        weak = np.kron(np.eye(counts.size), within) + np.kron(np.diag(counts), np.outer(left, left))
        weak -= np.kron(np.diag(counts[1:], k=-1), np.outer(left, right))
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

    def panel_of(self, x: Array) -> _Indices:
        """The panel of each point, or the nearest one."""
        return np.searchsorted(self.edges[1:-1], x)

    def basis(self, x: Array, panel: _Indices) -> Array:
        """The Legendre polynomials of each point's panel at that point, along a new last axis."""
        left, right = self.edges[panel], self.edges[panel + 1]
        unit = np.clip((2 * x - left - right) / (right - left), -1, 1)
        polynomials = legendre.legvander(unit, self.order - 1).reshape(*x.shape, self.order)
        polynomials[x > self.edges[-1]] = 0
        return np.asarray(polynomials)

    def matrix(self, row: _Indices, panel: _Indices, entries: Array, rows: int) -> Array:
        """Sum `entries`, each acting on the Legendre series of a panel, into a matrix on values."""
        index = (row * self.x.size + panel * self.order)[:, None] + np.arange(self.order)
        total = np.bincount(index.ravel(), entries.ravel(), rows * self.x.size)
        return (total.reshape(-1, self.order) @ _rule(self.order).to_series).reshape(rows, -1)


class _AgainstShorter:
    """∫ rate(y) f(y) u(x + shift · y) dy up to `reach`, less u(x) ∫ rate(y) f(y) dy up to x.

    The two share one rule, so that they cancel even where the rate is infinite at y = 0.
    """

    def __init__(self, panels: Panels, duel: Duel, shift: float, reach: Array) -> None:
        x, edges, reach = panels.x[:, None], panels.edges, reach[:, None]
        cuts = np.hstack([np.tile(edges, (x.size, 1)), (edges - x) / shift, x, reach])
        cuts = np.sort(np.clip(cuts, 0, np.minimum(np.maximum(reach, x), edges[-1])))
        row, piece = np.nonzero(np.diff(cuts))
        lower, upper = cuts[row, piece], cuts[row, piece + 1]
        y, dy = panels.quadrature(lower, upper)
        z, rate = x[row] + shift * y, duel.rate_at(y) * dy
        self._panels, self._row = panels, row
        self._of_f, self._of_u = (panels.panel_of(each.mean(axis=1)) for each in (y, z))
        # Each piece lies within one panel of f and one of u, and couples their Legendre series.
        self._pieces = np.empty((row.size, panels.order, panels.order))
        meetings = np.empty((row.size, panels.order))
        for start in range(0, row.size, _BATCH):
            part = slice(start, start + _BATCH)
            of_f = panels.basis(y[part], self._of_f[part, None]).mT
            of_u = panels.basis(z[part], self._of_u[part, None])
            meetings[part] = (of_f @ rate[part, :, None])[..., 0]
            of_u *= (rate[part] * (lower[part, None] < reach[row[part]]))[..., None]
            np.matmul(of_f, of_u, out=self._pieces[part])
        self._meetings = panels.matrix(
            row, self._of_f, meetings * (lower[:, None] < x[row]), x.size
        )

    def on_u(self, f: Array) -> Array:
        """The matrix that acts on u."""
        entries = (self._panels.series(f)[self._of_f, None] @ self._pieces)[:, 0]
        gain = self._panels.matrix(self._row, self._of_u, entries, f.size)
        return gain - np.diag(self._meetings @ f)

    def on_f(self, u: Array) -> Array:
        """The matrix that acts on f."""
        entries = (self._pieces @ self._panels.series(u)[self._of_u, :, None])[..., 0]
        gain = self._panels.matrix(self._row, self._of_f, entries, u.size)
        return gain - u[:, None] * self._meetings


class ForwardDuel:
    """What a duel adds to ∂f/∂t, per deal, for a density f of unit mass."""

    def __init__(self, panels: Panels, duel: Duel) -> None:
        self._as_longer: list[tuple[float, _AgainstShorter]] = []
        self._as_shorter: list[tuple[Array, Array]] = []

        def add_shorter(weight: float, stack: Array) -> None:
            rate = weight * np.reshape(duel.rate_at(stack), (-1, 1))
            self._as_shorter.append(
                (rate * panels.interpolation(stack), panels.integral_above(stack))
            )

        add_shorter(-1, panels.x)
        for chance, wins in duel.outcomes:
            growth = 1 + wins * duel.stake  # of the shorter stack
            before = panels.x / growth if growth else np.full(panels.x.size, np.inf)
            if growth:
                add_shorter(float(chance) / growth, before)
            integral = _AgainstShorter(panels, duel, -wins * duel.stake, before)
            self._as_longer.append((float(chance), integral))

    def jacobian(self, f: Array) -> Array:
        """The derivative in f. The duel is quadratic, so what it adds is ``jacobian @ f / 2``."""
        result = np.zeros((f.size, f.size))
        for chance, integral in self._as_longer:
            result += chance * (integral.on_u(f) + integral.on_f(f))
        for source, longer in self._as_shorter:
            result += (longer @ f)[:, None] * source + (source @ f)[:, None] * longer
        return result


def backward_duel(panels: Panels, duel: Duel, f: Array, win_chance: float) -> Array:
    """The matrix of the mean change per deal in u(stack), for one player against the field f.

    The player wins with `win_chance`. Beyond the panels, u keeps its last value.
    """
    x = panels.x
    against_longer = duel.rate_at(x) * (panels.integral_above(x) @ f)
    result = np.zeros((x.size, x.size))
    for chance, wins in duel.outcomes:
        shift = wins * duel.stake
        change = _AgainstShorter(panels, duel, shift, x).on_u(f) - np.diag(against_longer)
        if shift > -1:
            change += against_longer[:, None] * panels.interpolation(x * (1 + shift))
        if shift > 0:
            change[:, -1] -= change.sum(axis=1)
        result += float(chance) * 2 * (win_chance if wins > 0 else 1 - win_chance) * change
    return result
