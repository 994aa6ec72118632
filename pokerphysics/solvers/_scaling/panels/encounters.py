"""Any encounter on panels, by Galerkin's method.

For a polynomial φ on one panel, an outcome changes ∫ φ f at the rate

    ∬ f(x) p(y) rate(x, y) [φ(x + gain(x, y)) − φ(x)] dx dy,

where x is the player's stack and y the opponent's. That keeps players and chips exactly. For each
y, the integral over x is cut at the rule's lines of breaks, and wherever the player starts or lands
in another panel. The integral over y is cut where those cuts cross.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.types import Array, Indices
from pokerphysics.solvers._scaling.breaks import MAX_BREAKS, Lines, misfit
from pokerphysics.solvers._scaling.panels.basis import Panels

Jump: TypeAlias = Callable[[Array, Array], tuple[Array, Array]]
"""The rate of an outcome and the player's gain, from their stack and the opponent's."""

_SMOOTH = 1e-4  # the relative misfit of a polynomial from which a piece is halved
_HALVINGS = 12  # the most, which place a step well enough
_MOST_ROUGH = 3  # such pieces for each opponent; with more, the roughness averages out
_FEW = 8  # with more lines at fixed stacks, their landings are not followed
_INSIDE = 1e-6  # the relative distance from a cut at which the rule is read
_SLIVER = 1e-3  # the share of a panel that is not worth a cut in y
_NEAR = 0.1  # the share of a panel over which its polynomial may be continued
_FINER = 3  # times as many opponents are taken if the rule is rough between its lines
_ROUNDING = 4e-13  # two cuts that are relatively so close are one
_BATCH = 1000  # pieces at a time, so that their arrays stay in the cache
_MAX_WORK = 3.0  # in seconds, which also bounds the memory
_WORK = 6e-8  # in seconds, for each number in the block of a piece


class _Pieces(NamedTuple):
    """Intervals of the player's stack, each with the index of its `opponent`."""

    opponent: Indices
    lower: Array
    upper: Array


class Outcome:
    """What a `jump` does to a density. It is linear in that density and in the field's.

    A player who would land beyond the panels lands at their end.
    """

    def __init__(self, panels: Panels, jump: Jump, lines: Lines) -> None:
        opponents, pieces = _layout(panels, jump, lines)
        y, count, order = opponents.x, panels.edges.size - 1, panels.order
        self._panels, self.work = panels, _WORK * pieces.opponent.size * order**2
        if self.work > _MAX_WORK:
            raise ConvergenceError(
                "the scaling law is out of reach, as an encounter's gain or rate swings too fast "
                "with the stacks; give it smoother functions"
            )
        self._at_opponents = panels.interpolation(y) * opponents.weights[:, None]
        # A block takes the Legendre series of f in one panel to ∫ φ ∂f/∂t in another, against one
        # opponent. First come those within a panel, and then one for each piece that leaves.
        size = y.size * count
        blocks = np.zeros((size + pieces.opponent.size, order, order))
        labels = [np.array(np.divmod(np.arange(size), count))[[0, 1, 1]]]
        for start in range(0, pieces.opponent.size, _BATCH):
            part = slice(start, start + _BATCH)
            opponent, lower = pieces.opponent[part], pieces.lower[part]
            x, dx = panels.quadrature(lower, pieces.upper[part])
            rate, gain = jump(x, y[opponent, None])
            landing, weights = np.minimum(x + gain, panels.edges[-1]), (rate * dx)[..., None]
            origin, target = (panels.panel_of(each.mean(axis=1)) for each in (x, landing))
            before = panels.basis(x, origin[:, None]).copy()
            after = panels.basis(landing, target[:, None]).copy()
            after[landing == 0] = 0
            flow, stays = before * weights, origin == target
            before[stays] -= after[stays]
            index, firsts = np.unique(opponent * count + origin, return_index=True)
            blocks[index] -= np.add.reduceat(before.mT @ flow, firsts)
            # No error is carried up into a swept panel: those from just below have its density.
            is_near = panels.edges[target] - lower < _NEAR * np.diff(panels.edges)[target]
            is_swept = (panels.edges[target] >= panels.swept) & (target > origin) & is_near
            origin[is_swept] = target[is_swept]
            flow[is_swept] = panels.basis(x[is_swept], target[is_swept, None]) * weights[is_swept]
            leaves = ~stays & (rate * landing).any(axis=1)
            labels.append(np.array([opponent, origin, target])[:, leaves])
            blocks[size : size + leaves.sum()] = after[leaves].mT @ flow[leaves]
            size += leaves.sum()
        self._blocks = blocks[:size]
        self._opponent, self._origin, self._target = np.hstack(labels)

    def on_own(self, field: Array) -> Array:
        """The matrix that takes the player's density to its rate of change, in this `field`."""
        panels, count = self._panels, self._panels.edges.size - 1
        weights = (self._at_opponents @ field)[self._opponent]
        sums = _summed(self._blocks, weights, self._target * count + self._origin, count**2)
        by_series = sums.reshape(count, count, panels.order, panels.order).swapaxes(1, 2)
        return panels.from_moments(panels.on_values(by_series.reshape(field.size, -1)))

    def on_field(self, own: Array) -> Array:
        """The matrix that takes the field to the rate of change of this density."""
        panels, count, rows = self._panels, self._panels.edges.size - 1, len(self._at_opponents)
        moments = np.einsum("pkl,pl->pk", self._blocks, panels.series(own)[self._origin])
        index = self._opponent * count + self._target
        sums = _summed(moments, np.ones(index.size), index, rows * count)
        return panels.from_moments(sums.reshape(rows, -1).T @ self._at_opponents)


def _layout(panels: Panels, jump: Jump, lines: Lines) -> tuple[Panels, _Pieces]:
    """The opponents, and for each the pieces on which the jump is smooth and lands in one panel."""
    edges, points = panels.edges, panels.order // 2 + 1
    lines = Lines(np.append(lines.offset, 0), np.append(lines.slope, 1))  # x = y always counts
    cuts_in_y = _cuts_in_y(panels, jump, lines)
    for finer in (1, _FINER):
        opponents = Panels(cuts_in_y, finer * points)
        y = opponents.x
        cuts = np.hstack([np.tile(edges, (y.size, 1)), lines.offset + lines.slope * y[:, None]])
        whole = _between(np.arange(y.size).repeat(cuts.shape[1]), cuts.clip(0, edges[-1]).ravel())
        pieces = _cut_where_rough(whole, jump, y, edges[1])
        if pieces.opponent.size < whole.opponent.size + y.size / 10:
            break
    return opponents, _cut_at_landings(panels, lambda x, j: x + jump(x, y[j])[1], pieces)


def _cuts_in_y(panels: Panels, jump: Jump, lines: Lines) -> Array:
    """The edges, and the opponents for whom a player on a line starts or lands on an edge."""
    edges, is_followed = panels.edges, (lines.slope != 0) | (lines.fixed.size <= _FEW)
    offset, slope = (np.tile(each[is_followed], 2) for each in lines)
    sides = np.repeat([1 - _INSIDE, 1 + _INSIDE], is_followed.sum())

    def landing(y: Array, line: Indices) -> Array:
        x = np.maximum((offset[line] + slope[line] * y) * sides[line], _INSIDE * y)
        return np.asarray(x + jump(x, y)[1])

    starts = (edges - offset[:, None]) / np.where(slope, slope, np.inf)[:, None]
    starts = np.hstack([np.tile(edges, (slope.size, 1)), starts.clip(0, edges[-1])])
    along = _between(np.arange(slope.size).repeat(starts.shape[1]), starts.ravel())
    fixed = lines.fixed[lines.fixed < edges[-1]][:MAX_BREAKS]
    cuts = np.union1d(_cut_at_landings(panels, landing, along).lower, fixed)
    panel = panels.panel_of(cuts)
    room = np.minimum(np.diff(cuts, prepend=0), edges[panel + 1] - cuts)
    return np.union1d(edges, cuts[room > _SLIVER * np.diff(edges)[panel]])


def _cut_where_rough(pieces: _Pieces, jump: Jump, y: Array, least: float) -> _Pieces:
    """Halve the pieces that no polynomial fits, as at a peak or a curved step, if they are few.

    Those below the stack `least` are left alone, since a rate may be infinite at 0.
    """

    def values(opponent: Indices, x: Array) -> Array:
        return np.array(jump(x, y[opponent, None]))

    is_open = pieces.lower >= least
    opponent, left = pieces.opponent[is_open], pieces.lower[is_open] * (1 + _INSIDE)
    width = pieces.upper[is_open] * (1 - _INSIDE) - left
    usual = values(opponent, left[:, None])[0].mean()
    opponents, cuts = [opponent[:0]], [left[:0]]
    for _ in range(_HALVINGS):
        errors, sizes = misfit(partial(values, opponent), left, width)
        sizes += _SMOOTH * np.array([np.full(left.size, usual), np.minimum(left, y[opponent])])
        is_rough = (errors > _SMOOTH * sizes).any(axis=0) & (width > 0)
        if not 0 < is_rough.sum() <= _MOST_ROUGH * y.size:
            break
        opponent, left, width = opponent[is_rough], left[is_rough], width[is_rough] / 2
        opponents.append(opponent)
        cuts.append(left + width)
        opponent, width = np.tile(opponent, 2), np.tile(width, 2)
        left = np.append(left, cuts[-1])
    return _cut(pieces, np.concatenate(opponents), np.concatenate(cuts))


def _cut_at_landings(
    panels: Panels, landing: Callable[[Array, Indices], Array], pieces: _Pieces
) -> _Pieces:
    """The pieces, cut so that each lands in one panel."""
    opponent, lower, upper = pieces
    ends = lower + np.outer([_INSIDE, 1 - _INSIDE], upper - lower)
    landings = landing(ends, opponent)
    first, last = np.sort(panels.edges[1:].searchsorted(landings), axis=0)
    piece = np.arange(opponent.size).repeat(last - first)
    edge = panels.edges[1 + np.arange(piece.size) - ((last - first).cumsum() - last)[piece]]
    slope = (np.diff(landings, axis=0) / np.diff(ends, axis=0))[0, piece]
    cuts, miss = ends[0, piece], landings[0, piece] - edge
    for _ in range(8):  # the chord method, whose first step is exact for a linear gain
        cuts = np.clip(cuts - miss / slope, *ends[:, piece])
        miss = landing(cuts, opponent[piece]) - edge
        if (np.abs(miss) < _INSIDE * edge + _ROUNDING * cuts).all():
            break
    return _cut(pieces, opponent[piece], cuts)


def _cut(pieces: _Pieces, opponent: Indices, x: Array) -> _Pieces:
    opponents = np.concatenate([pieces.opponent, pieces.opponent, opponent])
    return _between(opponents, np.concatenate([pieces.lower, pieces.upper, x]))


def _between(opponent: Indices, cuts: Array) -> _Pieces:
    """The intervals between each opponent's cuts, which start at 0."""
    order = np.lexsort((cuts, opponent))
    opponent, cuts = opponent[order], cuts[order]
    is_piece = np.diff(cuts) > _ROUNDING * cuts[1:]
    return _Pieces(opponent[1:][is_piece], cuts[:-1][is_piece], cuts[1:][is_piece])


def _summed(blocks: Array, weights: Array, index: Indices, size: int) -> Array:
    """For each value of `index` below `size`, the weighted sum of the blocks that have it."""
    from scipy.sparse import csc_array  # slow to load, and duels do without

    matrix = csc_array((weights, index, np.arange(index.size + 1)), shape=(size, index.size))
    return np.asarray(matrix @ blocks.reshape(index.size, -1))
