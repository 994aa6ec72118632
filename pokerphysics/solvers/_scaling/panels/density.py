"""A density on panels, and the choice of panels that suit it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.panels.basis import Panels

FLOOR = 1e-10
"""The share of players and chips down to which the tail is resolved."""

FOOT = 1e-6
"""In mean stacks: the stack down to which a power of x at 0 is resolved."""

_UNDERSTATED = 1000  # a generous factor from the last coefficients of such a power to its error
_FINEST = 1e-12  # the narrowest panel, relative to its place or to the mean stack
_LONGEST = 1e7  # in mean stacks: where a power law takes over from the panels


@dataclass(frozen=True)
class Accuracy:
    """The error allowed in a panel, as a share of all players and chips.

    It is the lesser of `absolute`, and of `relative` times the panel's own share or `floor`.
    If it `is_pointwise`, `absolute` also bounds the error in the density, over its `height`.
    """

    absolute: float
    relative: float
    floor: float
    is_pointwise: bool = False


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

    @cached_property
    def height(self) -> float:
        """The peak, but for stacks so short that the density may be on its way to infinity."""
        return float(self.f[self.panels.x > self.mean / 100].max())

    def sizes(self, floor: float) -> Array:
        """At each point, the size of f in its panel, or that of a share `floor` if more."""
        return np.repeat(np.maximum(self.shares, floor) / self._worth, self.panels.order)

    def on(self, panels: Panels) -> "Density":
        """The same density on other panels."""
        end = self.panels.edges[-1]
        f = self.panels.evaluate(self.f, np.minimum(panels.x, end))
        return Density(panels, f * np.maximum(panels.x / end, 1) ** -self.power, self.power)

    def last(self, floor: float) -> float:
        """The left edge of the last panel whose share exceeds `floor`."""
        return float(self.panels.edges[np.flatnonzero(self.shares > floor)[-1]])

    def halved(self, accuracy: Accuracy) -> Array:
        """The edges, and a new one in each panel whose last coefficients are too large."""
        edges, shares = self.panels.edges, self.shares
        coefficients = np.abs(self.panels.series(self.f)[:, -2:]).max(axis=1)
        deeper = self.deeper if accuracy.is_pointwise else edges[:0]
        coefficients[0] *= _UNDERSTATED if len(deeper) else 1
        errors = coefficients * self._worth
        scale = np.maximum(shares, accuracy.floor)
        scale[: shares.argmax()] = 1
        is_rough = errors > np.minimum(accuracy.absolute, accuracy.relative * scale)
        if accuracy.is_pointwise:
            is_rough |= coefficients > accuracy.absolute * np.maximum(
                shares / self._worth, self.height
            )
        is_rough &= edges[1:] > FOOT * self.mean / np.where(edges[:-1], 30, 300)
        is_rough &= np.diff(edges) > _FINEST * (edges[1:] + self.mean)
        middles = np.where(edges[:-1], np.sqrt(edges[:-1] * edges[1:]), edges[1] / 4)
        return np.union1d(edges, [*middles[is_rough], *(deeper if is_rough[0] else [])])

    @property
    def deeper(self) -> Array:
        """Edges within the first panel, if its coefficients fall slowly, as for a power of x."""
        series = np.abs(self.panels.series(self.f)[0])
        is_power = series[-1] > max(series[-3] / 5, _FINEST * series[0])
        return np.asarray(self.panels.edges[1] / 4.0 ** np.arange(1, 6 if is_power else 1))

    def end(self, accuracy: Accuracy) -> float:
        """Where the panels should end: at an edge, or further if the last panel still matters."""
        edges = self.panels.edges
        last = np.flatnonzero(self.shares > accuracy.relative * accuracy.floor)[-1] + 1
        if last < self.shares.size:
            return float(edges[last + 1])
        if self.power == math.inf:
            return float(2 * edges[-1])
        return float(edges[-1] * (8 if edges[-1] < _LONGEST * self.mean else 1))

    @cached_property
    def mean(self) -> float:
        """The mean stack, without the power law."""
        mass = self.panels.weights * np.abs(self.f)
        return float(mass @ self.panels.x / mass.sum())

    @cached_property
    def _worth(self) -> Array:
        right = self.panels.edges[1:]
        return np.asarray(right * (1 + right / self.mean))


def graded(start: float, end: float, breaks: Array) -> Array:
    """Edges from 0: the powers of 2 from about `start` to `end`, and the `breaks` up to there."""
    edges = 2.0 ** np.arange(math.floor(math.log2(start)), math.ceil(math.log2(end)) + 1)
    is_clear = np.abs(np.log(edges[:, None] / breaks)).min(axis=1, initial=1) > 0.1  # no slivers
    is_clear[-1] = True
    return np.union1d(edges[is_clear], [0, *breaks[breaks < edges[-1] * 0.999]])
