"""An encounter for fixed shares of the shorter stack, on panels.

Integrals are cut wherever a factor changes panel, so the order stays high for a rate that steps at
an edge. Stacks are in blinds, and rates are per deal.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.model.groups import Group
from pokerphysics.model.primitives import Encounter, roles, stakes
from pokerphysics.solvers._scaling.panels.basis import Panels

_Rate: TypeAlias = Callable[[Array], Array | float]
_BATCH = 500  # pieces of an integral at a time, so that their arrays stay in the cache


class _AgainstShorter:
    """∫ rate(y) f(y) u(x + shift · y) dy up to `reach`, less u(x) ∫ rate(y) f(y) dy up to x.

    The two share one rule, so that they cancel even where the rate is infinite at y = 0.
    """

    def __init__(self, panels: Panels, rate_at: _Rate, shift: float, reach: Array) -> None:
        x, edges, reach = panels.x[:, None], panels.edges, reach[:, None]
        cuts = np.hstack([np.tile(edges, (x.size, 1)), (edges - x) / shift, x, reach])
        cuts = np.sort(np.clip(cuts, 0, np.minimum(np.maximum(reach, x), edges[-1])))
        row, piece = np.nonzero(np.diff(cuts))
        lower, upper = cuts[row, piece], cuts[row, piece + 1]
        y, dy = panels.quadrature(lower, upper)
        z, rate = x[row] + shift * y, rate_at(y) * dy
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


class Move:
    """A gain of a `share` of the shorter stack: linear in the player's density and the field's."""

    def __init__(self, panels: Panels, encounter: Encounter, share: float) -> None:
        self._panels, self._rate_at, self._share = panels, rate_of_shorter(encounter), share
        self.work = 3e-7 * panels.x.size**2

    def on_own(self, field: Array) -> Array:
        """The matrix that takes the player's density to its rate of change, in this `field`."""
        as_shorter = ((longer @ field)[:, None] * own for own, longer in self._as_shorter)
        return np.asarray(self._as_longer.on_u(field) + sum(as_shorter))

    def on_field(self, own: Array) -> Array:
        """The matrix that takes the field to the rate of change of this density."""
        as_shorter = ((rate @ own)[:, None] * longer for rate, longer in self._as_shorter)
        return np.asarray(self._as_longer.on_f(own) + sum(as_shorter))

    def backward(self, field: Array) -> Array:
        """The matrix of the mean change in u(stack). Beyond the panels, u keeps its last value."""
        panels, x, share = self._panels, self._panels.x, self._share
        against_longer = self._rate_at(x) * (panels.integral_above(x) @ field)
        change = _AgainstShorter(panels, self._rate_at, share, x).on_u(field)
        change -= np.diag(against_longer)
        if share > -1:
            change += against_longer[:, None] * panels.interpolation(x * (1 + share))
        if share > 0:
            change[:, -1] -= change.sum(axis=1)
        return change

    @cached_property
    def _as_longer(self) -> _AgainstShorter:
        x, share = self._panels.x, self._share
        reach = x / (1 + share) if share > -1 else np.full(x.size, np.inf)
        return _AgainstShorter(self._panels, self._rate_at, -share, reach)

    @cached_property
    def _as_shorter(self) -> list[tuple[Array, Array]]:
        """For those who leave and who arrive: their rate of meeting, and the longer stacks."""
        panels, growth, found = self._panels, 1 + self._share, []
        for sign, factor in [(-1, 1.0)] + [(1, growth)] * (growth > 0):
            stack = panels.x / factor
            rate = sign / factor * np.reshape(self._rate_at(stack), (-1, 1))
            found.append((rate * panels.interpolation(stack), panels.integral_above(stack)))
        return found


def rate_of_shorter(encounter: Encounter) -> _Rate:
    """The rate of an encounter that has `stakes`, as a function of the shorter stack."""
    rate = encounter.rate
    return lambda shorter: rate(shorter, shorter) if callable(rate) else rate


def moves(
    encounter: Encounter, players: Sequence[Group], field: Sequence[Group]
) -> dict[float, Array]:
    """Each share that a player may gain, with its factor on the rate for each pair of groups."""
    found: dict[float, Array] = {}
    for sign, mixes in zip((1, -1), roles(encounter, players, field), strict=True):
        for (chance, share), mix in zip(stakes(encounter) or (), mixes, strict=True):
            if share:
                found[sign * share] = found.get(sign * share, 0) + chance * mix
    return found
