"""A density on panels, and the choice of panels that suit it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.panels.basis import Panels

_FINEST = 1e-12  # the narrowest panel, relative to its place or to the mean stack
_LONGEST = 1e7  # in mean stacks: where a power law takes over from the panels


@dataclass(frozen=True)
class Accuracy:
    """The error allowed in a panel, as a share of all players and chips.

    It is the lesser of `absolute`, and of `relative` times the panel's own share or `floor`.
    """

    absolute: float
    relative: float
    floor: float


@dataclass(frozen=True, eq=False)
class Density:
    """The values `f` at the points of `panels`, beyond which it is 0 or falls like x^−`power`."""

    panels: Panels
    f: Array
    power: float

    @cached_property
    def shares(self) -> Array:
        """Roughly the share of the players and chips near each panel."""
        return np.asarray(np.abs(self.f).reshape(self._worth.size, -1).max(axis=1) * self._worth)

    def sizes(self, floor: float) -> Array:
        """At each point, the size of f in its panel, or that of a share `floor` if more."""
        return np.repeat(np.maximum(self.shares, floor) / self._worth, self.panels.order)

    def on(self, edges: Array, order: int) -> "Density":
        """The same density on other panels."""
        panels, end = Panels(edges, order), self.panels.edges[-1]
        f = self.panels.evaluate(self.f, np.minimum(panels.x, end))
        return Density(panels, f * np.maximum(panels.x / end, 1) ** -self.power, self.power)

    def last(self, floor: float) -> float:
        """The left edge of the last panel whose share exceeds `floor`."""
        return float(self.panels.edges[np.flatnonzero(self.shares > floor)[-1]])

    def halved(self, accuracy: Accuracy) -> Array:
        """The edges, and a new one in each panel whose last coefficients are too large."""
        edges, shares = self.panels.edges, self.shares
        errors = np.abs(self.panels.series(self.f)[:, -2:]).max(axis=1) * self._worth
        errors[0] *= math.sqrt(self._mean / edges[1])  # the density itself matters near 0
        scale = np.maximum(shares, accuracy.floor)
        scale[: shares.argmax()] = 1
        is_rough = errors > np.minimum(accuracy.absolute, accuracy.relative * scale)
        is_rough &= np.diff(edges) > _FINEST * (edges[1:] + self._mean)
        middles = np.where(edges[:-1], (edges[:-1] + edges[1:]) / 2, edges[1] / 4)
        return np.union1d(edges, middles[is_rough])

    def end(self, accuracy: Accuracy) -> float:
        """Where the panels should end: at an edge, or further if the last panel still matters."""
        edges = self.panels.edges
        last = np.flatnonzero(self.shares > accuracy.relative * accuracy.floor)[-1] + 1
        if last < self.shares.size:
            return float(edges[last + 1])
        if self.power == math.inf:
            return float(2 * edges[-1])
        return float(edges[-1] * (8 if edges[-1] < _LONGEST * self._mean else 1))

    @cached_property
    def _mean(self) -> float:
        mass = self.panels.weights * np.abs(self.f)
        return float(mass @ self.panels.x / mass.sum())

    @cached_property
    def _worth(self) -> Array:
        right = self.panels.edges[1:]
        return np.asarray(right * (1 + right / self._mean))


def graded(start: float, end: float, breaks: Array) -> Array:
    """Edges from 0: the powers of 2 from about `start` to `end`, and the `breaks` up to there."""
    edges = 2.0 ** np.arange(math.floor(math.log2(start)), math.ceil(math.log2(end)) + 1)
    is_clear = np.abs(np.log(edges[:, None] / breaks)).min(axis=1, initial=1) > 0.1  # no slivers
    is_clear[-1] = True
    return np.union1d(edges[is_clear], [0, *breaks[breaks < edges[-1] * 0.999]])
