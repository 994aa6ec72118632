"""An encounter for fixed shares of the shorter stack, on panels.

Integrals are cut wherever a factor changes panel, so the order stays high for a rate that steps at
an edge. Stacks are in blinds, and rates are per deal.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.model.groups import Group
from pokerphysics.model.primitives import Encounter, pairings, stakes
from pokerphysics.solvers._scaling.model import rate_of_shorter
from pokerphysics.solvers._scaling.panels.basis import Panels

_Rate: TypeAlias = Callable[[Array], Array | float]
_BATCH = 500  # pieces of an integral at a time, so that their arrays stay in the cache


def moves(encounter: Encounter, player: Group, field: Group) -> dict[float, float]:
    """Each share of the shorter stack that a player may gain, with its factor on the rate."""
    found: dict[float, float] = {}
    for sign, starter, other in ((1, player, field), (-1, field, player)):
        factors = pairings(encounter, [starter], [other])
        for (chance, share), factor in zip(stakes(encounter) or (), factors.flat, strict=True):
            if share and chance and factor:
                found[sign * share] = found.get(sign * share, 0) + chance * factor
    return found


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


class ForwardDuel:
    """What the encounter adds to ∂f/∂t, for the density f, of unit mass, of one `group`."""

    def __init__(self, panels: Panels, encounter: Encounter, group: Group) -> None:
        self._as_longer: list[tuple[float, _AgainstShorter]] = []
        self._as_shorter: list[tuple[Array, Array]] = []
        rate_at, weights = rate_of_shorter(encounter), moves(encounter, group, group)

        def add_shorter(weight: float, stack: Array) -> None:
            rate = weight * np.reshape(rate_at(stack), (-1, 1))
            self._as_shorter.append(
                (rate * panels.interpolation(stack), panels.integral_above(stack))
            )

        add_shorter(-sum(weights.values()), panels.x)
        for share, weight in weights.items():
            before = panels.x / (1 + share) if share > -1 else np.full(panels.x.size, np.inf)
            if share > -1:
                add_shorter(weight / (1 + share), before)
            self._as_longer.append((weight, _AgainstShorter(panels, rate_at, -share, before)))

    def jacobian(self, f: Array) -> Array:
        """The derivative in f. The duel is quadratic, so what it adds is ``jacobian @ f / 2``."""
        result = np.zeros((f.size, f.size))
        for weight, integral in self._as_longer:
            result += weight * (integral.on_u(f) + integral.on_f(f))
        for source, longer in self._as_shorter:
            result += (longer @ f)[:, None] * source + (source @ f)[:, None] * longer
        return result


def backward_duel(
    panels: Panels, encounter: Encounter, f: Array, player: Group, field: Group
) -> Array:
    """The matrix of the mean change in u(stack), for one `player` against a `field` of density f.

    Beyond the panels, u keeps its last value.
    """
    x, rate_at = panels.x, rate_of_shorter(encounter)
    against_longer = rate_at(x) * (panels.integral_above(x) @ f)
    result = np.zeros((x.size, x.size))
    for share, weight in moves(encounter, player, field).items():
        change = _AgainstShorter(panels, rate_at, share, x).on_u(f) - np.diag(against_longer)
        if share > -1:
            change += against_longer[:, None] * panels.interpolation(x * (1 + share))
        if share > 0:
            change[:, -1] -= change.sum(axis=1)
        result += weight * change
    return result
