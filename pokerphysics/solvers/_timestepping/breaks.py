"""Where a user's functions of time jump or turn sharply, so that a step can end there.

A step reads them at a few times only, and would pass over a change that comes and goes. So they
are first read at least once in every unit of time.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from pokerphysics._support.types import Array

# Spans are cut at the golden section: at their middle, even stairs would look like a straight line.
_CUT = (3 - math.sqrt(5)) / 2
_SPAN = 1.6  # units of time, so that both parts of a span are shorter than one
_FIRST_SPANS = 32  # so many are read first, then 8 times as many, so that an early jump is cheap
_MOST_CUTS = 500  # in the search for one jump, which takes about 150
_DEGREE = 6  # a change that a polynomial of this degree follows shows in the stages of a step

_Function = Callable[[float], float]


class Signal(NamedTuple):
    """A function of time: `at` one time, and `at_each` of many."""

    at: _Function
    at_each: Callable[[list[float]], Array]

    @classmethod
    def of(cls, function: _Function) -> Self:
        """That of a function which is no quicker at many times."""
        return cls(function, lambda times: np.array(list(map(function, times))))


def smooth_until(
    signals: Sequence[Signal], start: float, end: float, least: float, area: float
) -> float:
    """The time up to which a step from `start` may go. That is infinite if it may go to `end`.

    Before it, no function jumps by more than `least`, or strays from a polynomial by more than this
    `area` under its curve.
    """
    stop = math.inf
    for signal in signals:
        times, values, jump = _scan(signal, start, min(end, stop), _CUT * least)
        stop, count = min(stop, jump), times.size
        while count > 3 and _stray(times[:count], values[:count]) > area:
            count //= 2
            stop = float(times[count])
    return stop


def _scan(signal: Signal, start: float, end: float, least: float) -> tuple[Array, Array, float]:
    """The times and the values before the first jump, and its time or infinity."""
    # The spans are the same for every step, so a function that is slow may remember its values.
    inner = _SPAN * np.arange(start // _SPAN + 1, end / _SPAN)
    last = math.nextafter(end, start)
    edges = np.concatenate([[start], inner[(inner > start) & (inner < last)], [last]])
    times = edges.repeat(2)[:-1]
    times[1::2] += _CUT * (edges[1:] - edges[:-1])
    values, first, count = np.empty(times.size), 0, 2 * _FIRST_SPANS
    while first < times.size - 1:
        part = values[first : first + count + 1]
        part[:] = signal.at_each(times[first : first + count + 1].tolist())
        bends = part[1::2] - (1 - _CUT) * part[:-1:2] - _CUT * part[2::2]
        for low in first + 2 * np.flatnonzero(np.abs(bends) > least):
            if (jump := _jump(signal.at, times[low], times[low + 2], least)) is not None:
                return times[: low + 1], values[: low + 1], jump
        first, count = first + count, 8 * count
    return times, values, math.inf


def _jump(function: _Function, low: float, high: float, least: float) -> float | None:
    """The first jump between two times. A bend fades as the span is cut, but a jump does not."""
    low, high = float(low), float(high)
    spans = [(low, function(low), high, function(high))]
    for _ in range(_MOST_CUTS):
        low, first, high, last = spans.pop()
        if not low < (cut := low + _CUT * (high - low)) < high:
            if abs(last - first) > least:
                return high
        elif abs((value := function(cut)) - first - _CUT * (last - first)) > least:
            spans += [(cut, value, high, last), (low, first, cut, value)]
        if not spans:
            break
    return None


def _stray(times: Array, values: Array) -> float:
    """The area between the values and the polynomial that fits them best."""
    if not (np.ptp(values) and (span := float(times[-1] - times[0]))):
        return 0.0
    x, values = 2 * (times - times[0]) / span - 1, values - values[0]
    basis = np.ones((min(_DEGREE, times.size // 3) + 1, times.size))
    for power in range(1, len(basis)):
        np.multiply(basis[power - 1], x, out=basis[power])
    fitted = np.linalg.solve(basis @ basis.T, basis @ values) @ basis
    return span * float(np.abs(values - fitted).mean())
