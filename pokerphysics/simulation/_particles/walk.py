"""A step of the walk dx = v(x) dt + σ(x) dW that is right across any change in v or σ.

Euler's step reads both at its start alone, and has a bias like √dt where they jump. But the chance
that the walk leaves an interval by its top, and the mean time that this takes, follow from its
scale function and speed measure whatever v and σ are. So a stack leaps to an end of the widest
interval that it has time for. It lands where the true walk does, and only the time of its arrival
is a mean, which leaves a bias like dt.

The intervals reach 1, 2, 4, … marks to either side, on a ruler of stacks that starts at 0.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.random import Generator

from pokerphysics._support.types import Array
from pokerphysics.simulation._particles.players import Integers

OfStacks: TypeAlias = Callable[[Array], Array]

_REACHES = np.array([0, *2 ** np.arange(15)])  # in marks; 16 of them, for a binary search
_FINEST = 1e-3  # the gap between marks, as a share of the stack or of a step near 0
_LEFT_OVER, _MAX_LEAPS = 0.2, 12  # a stack leaps on until this share of the step is left
_LONGEST = 0.5  # of a step: several short leaps add up to a more nearly normal step than one
_NEVER = 1e30  # a time in steps, which stands for infinity
_TINY = 1e-200  # keeps 0/0 out of the chances where a drift traps the walk


def walked(x: Array, variance: OfStacks, velocity: OfStacks, dt: float, rng: Generator) -> Array:
    """The stacks `x` after `dt` deals, or 0 for those that touch 0."""
    unit = _reach_of_zero(x, variance, velocity, dt)
    length = math.asinh(2 * x.max() / unit + 4)
    top = min(math.ceil(length / _FINEST), _REACHES[-1])
    gap = length / top
    marks = np.sinh(gap * np.arange(top + 1))  # evenly spaced up to `unit`, and then in proportion
    middles = unit * (marks[:-1] + marks[1:]) / 2
    rises, times = _exits(marks, variance(middles) * (dt / unit**2), velocity(middles) * dt / unit)
    place = np.arcsinh(x / unit) / gap
    first = np.maximum(np.rint(place).astype(np.intp), 1)
    mark, spare, i = first.copy(), np.ones(x.size), np.arange(x.size)
    for _ in range(_MAX_LEAPS):
        entry = _widest(times, mark[i], np.minimum(spare[i], _LONGEST))
        time = times.take(entry)
        mark[i] = _leapt(entry, rises, top, rng)
        spare[i] -= time
        if not (i := i[(time > 0) & (spare[i] > _LEFT_OVER)]).size:
            break
    # The last leap draws the interval that fits or the next, so that the mean time is exact.
    entry = _widest(times, mark, spare)
    time = times.take(entry)
    entry += rng.random(x.size) * (times.take(entry + 1) - time) < spare - time
    mark = _leapt(entry, rises, top, rng)
    return np.where(mark > 0, unit * np.sinh(gap * (place + (mark - first))), 0.0)


def _widest(times: Array, marks: Integers, spare: Array) -> Integers:
    """The entry in the tables of the widest interval about each mark that takes no more time."""
    entry = marks * _REACHES.size
    for stride in (8, 4, 2, 1):
        entry += stride * (times.take(entry + stride) <= spare)
    return entry


def _leapt(entry: Integers, rises: Array, top: int, rng: Generator) -> Integers:
    """The mark at a random end of each interval."""
    marks = entry // _REACHES.size
    reach = _REACHES.take(entry - marks * _REACHES.size)
    marks += np.where(rng.random(entry.size) < rises.take(entry), reach, -reach)
    return np.asarray(marks.clip(0, top))


def _reach_of_zero(x: Array, variance: OfStacks, velocity: OfStacks, dt: float) -> float:
    """About the longest stack that one step can take to 0, up to which marks are evenly spaced.

    It is shorter if σ would change within the first gap, and very short if σ vanishes at 0.
    """
    stacks = np.geomspace(x.min() / 100, x.max(), 200)
    is_near = stacks < 3 * np.sqrt(variance(stacks) * dt) + abs(velocity(stacks)) * dt
    is_flat = variance(_FINEST * stacks) <= 2 * variance(_FINEST * stacks / 100)
    return float(stacks[is_near & is_flat].max(initial=stacks[0]))


def _exits(marks: Array, variance: Array, velocity: Array) -> tuple[Array, Array]:
    """For each mark and reach, the chance of leaving the interval by its top, and the mean time.

    The coefficients hold between the marks. The first and last marks are never left.
    """
    gaps, variance = np.diff(marks), np.maximum(variance, 1 / _NEVER)
    up, above = _side(gaps[1:], variance[1:], velocity[1:])
    down, below = _side(gaps[:-1], variance[:-1], -velocity[:-1])
    rises, times = (
        np.zeros((_REACHES.size, marks.size)),
        np.full((_REACHES.size, marks.size), _NEVER),
    )
    times[0], time = 0, above + below
    for row, reach in enumerate(_REACHES[1:-1], start=1):
        total = up + down + 2 * _TINY
        up, down = (up + _TINY) / total, (down + _TINY) / total
        time = np.minimum(time, _NEVER * total) / total
        rises[row, 1:-1], times[row, 1:-1] = up, time
        if time.min() > 1:
            break
        # To go twice as far takes two leaps one way. Out and back, the walk starts afresh.
        time = time + up * _shifted(time, reach, 0) + down * _shifted(time, -reach, 0)
        up, down = up * _shifted(up, reach, 1), down * _shifted(down, -reach, 1)
    return rises.T.ravel(), times.T.ravel()


def _side(gap: Array, variance: Array, outwards: Array) -> tuple[Array, Array]:
    """One over the scale function across a gap beside a mark, and the speed measure within it.

    The measure is weighted by the chance of coming back to the mark.
    """
    peclet = 2 * outwards * gap / variance
    peclet[abs(peclet) < 1e-7] = 1e-7  # where this error and that of rounding are alike
    ease = peclet / -np.expm1(np.minimum(-peclet, 700))
    return ease / gap, 2 * gap / variance * (ease - 1) / peclet


def _shifted(values: Array, by: int, beyond: float) -> Array:
    """The values that lie `by` places further on."""
    padding = np.full(min(abs(by), values.size), beyond)
    return np.concatenate([values[by:], padding] if by > 0 else [padding, values[:by]])
