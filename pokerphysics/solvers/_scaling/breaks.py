"""Where a model's functions step or have a kink. Polynomials fit only between such breaks."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array, Indices
from pokerphysics.model.primitives import Diffusion, Encounter, jumps, stakes

MAX_BREAKS = 30
"""The most that a function of one stack may have, and that get an edge of a panel."""

_MAX_CUTS = 100  # the most at which the integrals of a general encounter are cut
_POINTS = (1 + chebyshev.chebpts2(9) * (1 - 1e-9)) / 2  # inside, so a step at an end is not seen
_LAST_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(2 * _POINTS - 1, 8))[-2:].T
_HALF = math.pi / 6.3  # not quite, or a break in the very middle would show in neither half
_HALVINGS = 44  # down to rounding
_SMOOTH = 8  # the halvings within which a smooth function is fitted
_SPARE = 3000  # the intervals that may be rough until then, though they hold no break
_FAR = 1e8  # the ratio of two stacks at which the shorter is as good as 0
_OPPONENTS, _INTERVALS = 160, 60  # in a scan of all pairs: about 5% and 13% apart
_DISTANCES = np.geomspace(1e-4, 0.15, 12)  # further edges beside the opponent, over their stack
_NEIGHBOURS = 1 + np.arange(-3, 4) / 1000  # further opponents, over one who meets a break
_MOST_POINTS = 10 * _OPPONENTS  # the breaks from which a scan is given up
_FAINT = 1e-8  # the relative misfit that a scan overlooks
_GOLDEN = (5**0.5 - 1) / 2
_SAME = 1e-5  # the difference up to which two slopes, or two stacks relative to them, are equal


class Lines(NamedTuple):
    """A rule has breaks where one player's stack is `offset` + `slope` × the other's."""

    offset: Array
    slope: Array

    @property
    def fixed(self) -> Array:
        """The breaks that do not move with the other stack."""
        return np.sort(self.offset[self.slope == 0])


def lines_of(rule: Diffusion | Encounter, scale: float, low: float, high: float) -> Lines:
    """The rule's breaks. Pairs of stacks are scanned from `low` to `high`; one stack, further."""
    fixed = _in_one_stack(rule, scale)
    found = [(x, 0.0) for x in fixed]
    if isinstance(rule, Encounter) and stakes(rule) is None and fixed.size <= MAX_BREAKS:
        x, y = _in_pairs(rule, fixed, np.geomspace(low, high, _OPPONENTS), low, high)
        if 0 < y.size < _OPPONENTS / _NEIGHBOURS.size:  # perhaps the sides of a small patch
            x, y = _in_pairs(rule, fixed, np.outer(np.unique(y), _NEIGHBOURS).ravel(), low, high)
        found += _joined(x, y)
    return Lines(*np.reshape(found, (-1, 2)).T)


def carried(found: Array, rules: Sequence[Encounter], scale: float, most: int) -> Array:
    """These breaks, and the stacks to which encounters carry them.

    Each encounter smooths a break by two orders, so three generations are enough. The later two
    are left out if there would be over `most`.
    """

    def distinct(x: Array) -> Array:
        x = np.sort(x, None)
        return np.asarray(x[np.diff(x, prepend=0) > 1e-7 * np.maximum(x, scale)])

    found = distinct(found)
    for generation in range(3):
        moved = [found + side * jumps(rule, found, found)[1] for rule in rules for side in (1, -1)]
        more = distinct(np.vstack([found, *moved]))
        if generation == 0 or more.size <= most:
            found = more
    return found


def misfit(function: Callable[[Array], Array], left: Array, width: Array) -> tuple[Array, Array]:
    """By how much a polynomial misses the function on each interval, and the function's size."""
    values = function(left[:, None] + width[:, None] * _POINTS)
    return np.abs(values @ _LAST_COEFFICIENTS).max(axis=-1), np.abs(values[..., 0])


def _bisected(
    function: Callable[[Indices, Array], Array], left: Array, right: Array, noise: Array, most: int
) -> tuple[Indices, Array] | None:
    """The breaks within some intervals, each with its interval. None if there are over `most`.

    A break is where no halving lets a polynomial fit. ``function(intervals, x)`` gives several
    functions along a new first axis, and `noise` has the misfit allowed in each, for each interval.
    """
    interval, width = np.arange(left.size), right - left
    found, places = [interval[:0]], [left[:0]]
    for halvings in range(_HALVINGS + 1):
        errors = misfit(partial(function, interval), left, width)[0]
        is_rough = (errors > noise[:, interval]).any(axis=0) & (halvings < _HALVINGS)
        if halvings > _SMOOTH:  # a kink fades from view, so it lies where it was last seen
            has_faded = ~is_rough.reshape(2, -1).any(axis=0)
            found.append(interval.reshape(2, -1)[1, has_faded])
            places.append(left.reshape(2, -1)[1, has_faded])
        if is_rough.sum() + sum(map(len, found)) > most + _SPARE * (halvings <= _SMOOTH):
            return None
        if not is_rough.any():
            break
        interval, left, width = np.tile(interval[is_rough], 2), left[is_rough], width[is_rough]
        left = np.append(left, left + _HALF * width)
        width = np.outer([_HALF, 1 - _HALF], width).ravel()
    return np.concatenate(found), np.concatenate(places)


def _in_one_stack(rule: Diffusion | Encounter, scale: float) -> Array:
    """The breaks in one stack. The other is as long, or else far longer or far shorter."""
    is_general = isinstance(rule, Encounter) and stakes(rule) is None

    def values(x: Array) -> Array:
        if isinstance(rule, Diffusion):
            return np.array(np.broadcast_arrays(rule.variance_at(x), rule.velocity_at(x), x)[:2])
        if not is_general:
            return np.concatenate(jumps(rule, x, x))
        others = np.array(scale * _FAR), np.array(scale / _FAR), x * (1 + 1e-12)
        return np.concatenate([_both_roles(rule, x, y) for y in others])

    usual = np.abs(values(scale * np.geomspace(0.1, 10, 20))).max(axis=1, keepdims=True)
    # A general encounter may have any number, such as bets in whole blinds. The lowest will do.
    for reach in (1e6, 32, 8, 2) if is_general else (1e12,):
        edges = scale * np.geomspace(1e-6, reach, 998)  # no round number is among them
        sizes = np.maximum(np.abs(values(edges)), usual)
        if is_general:  # a chance that is found by subtraction has the noise of the largest
            by_kind = sizes.reshape(6, 2, -1, edges.size)
            by_kind[:, 0] = by_kind[:, 0].max(axis=(0, 1))
        noise = 1e-13 * np.maximum(sizes[:, :-1], sizes[:, 1:])
        most = _MAX_CUTS if is_general else MAX_BREAKS
        if found := _bisected(lambda _, x: values(x), edges[:-1], edges[1:], noise, most):
            return found[1]
    if is_general:
        return np.empty(0)
    raise InputError(
        f"{rule.name} has more than {MAX_BREAKS} steps or kinks, or never stops oscillating; "
        "give it a smoother function"
    )


def _both_roles(rule: Encounter, x: Array, y: Array) -> Array:
    """The rates and the gains with x as the starter, and then as the other."""
    return np.concatenate([*jumps(rule, x, y), *jumps(rule, y, x)])


def _in_pairs(rule: Encounter, fixed: Array, y: Array, low: float, high: float) -> Array:
    """The x and the y of each break against these opponents, but at x = y or where x is `fixed`.

    The intervals in x shift from each y to the next, so some of them meet even a narrow band.
    """
    shifts = np.arange(y.size)[:, None] * _GOLDEN % 1
    spread = low * (high / low) ** ((np.arange(_INTERVALS) + shifts) / _INTERVALS)
    beside = y[:, None] * (1 + np.concatenate([-_DISTANCES, [0], _DISTANCES]) * (1 + shifts))
    edges = np.sort(np.hstack([spread, beside, np.tile(fixed, (y.size, 1))]))
    y, left, right = y.repeat(edges.shape[1] - 1), edges[:, :-1].ravel(), edges[:, 1:].ravel()
    sizes = np.abs(_both_roles(rule, (left + right) / 2, y)).reshape(2, 2, -1, y.size)
    rates = sizes[:, 0].max(axis=(0, 1))
    sizes[:, 0], sizes[:, 1] = rates + rates.mean() / 10, sizes[:, 1] + np.minimum(right, y)

    def values(intervals: Indices, x: Array) -> Array:
        return _both_roles(rule, x, y[intervals, None])

    found = _bisected(values, left, right, _FAINT * sizes.reshape(-1, y.size), _MOST_POINTS)
    return np.array([found[1], y[found[0]]]) if found else np.empty((2, 0))


def _joined(x: Array, y: Array) -> list[tuple[float, float]]:
    """The offset and the slope of each straight line through four or more of these points."""
    found = []
    while x.size > 3:
        others = np.flatnonzero(y != y[0])
        slopes = (x[others] - x[0]) / (y[others] - y[0])
        ranked = np.sort(slopes)
        support = ranked.searchsorted(ranked + _SAME) - np.arange(ranked.size)
        is_done = np.arange(x.size) == 0
        if support.max(initial=0) >= 3:
            slope = ranked[support.argmax() + support.max() // 2]
            slope = round(slope, 9) * (abs(slope) > _SAME)  # so that 0 and 1 are exact
            found.append((x[0] - slope * y[0], slope))
            is_done = np.abs(x - x[0] - slope * (y - y[0])) <= _SAME * (x + y)
        x, y = x[~is_done], y[~is_done]
    return found
