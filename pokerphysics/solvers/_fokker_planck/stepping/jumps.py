"""Where blinds, σ or an all-in rate that are functions jump, so that a step can end there.

A step reads them at a few times only. It would shrink about a jump by trial and error, and could
pass over a change that comes and goes.
"""

import math
from collections.abc import Callable
from itertools import pairwise

from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds
from pokerphysics.solvers._fokker_planck.problem import Problem

_LEAST = 1e-3  # jump in the logarithm. Landing on smaller ones would take too many steps
_WORTHWHILE = 0.2  # in roots of the tolerance. Smaller jumps average out to a few times it
_CUT = (3 - math.sqrt(5)) / 2  # the golden section, from which even stairs cannot hide
_MOST_CUTS = 500  # one jump takes about 150

_Function = Callable[[float], float]


def first_jump(
    problem: Problem, start: float, end: float, looks: int, mean: float, pace: float
) -> float:
    """The first deal after `start` at which a function jumps or turns sharply, or else infinity.

    It looks at so many equal parts of the time up to `end`, at the depth of this `mean` stack.
    A rate counts by what it adds to the `pace` at which the terms change that stack.
    """
    if not (logs := _logarithms(problem, start, mean, pace)):
        return math.inf
    least = _CUT * max(_LEAST, _WORTHWHILE * math.sqrt(problem.tolerance))
    edges = [start + (end - start) * look / looks for look in range(looks)]
    for low, high in pairwise([*edges, math.nextafter(end, start)]):
        found = [time for log in logs if (time := _search(log, low, high, least)) is not None]
        if found and (jump := min(found)) < math.inf:
            return jump
        if found:  # a sharp turn gets a short step of its own
            return low if low > start else high if looks > 1 else end
    return math.inf


def _logarithms(problem: Problem, start: float, mean: float, pace: float) -> list[_Function]:
    tournament, logs = problem.tournament, list[_Function]()
    depth = mean / tournament.blind_at(start)
    if not isinstance(tournament.blinds, ExponentialBlinds | LevelBlinds):
        logs.append(lambda time: math.log(tournament.blind_at(time)))
    if callable(tournament.sigma):
        logs.append(lambda time: math.log(tournament.sigma_at(time, depth)))
    if callable(tournament.all_in_rate):
        logs.append(lambda time: math.log(tournament.all_in_rate_at(time, depth) + pace))
    return logs


def _search(function: _Function, low: float, high: float, least: float) -> float | None:
    """The first jump, infinity if there is only a bend, or None if within `least` of the chord.

    A bend fades as the span is cut, but a jump does not.
    """
    spans, found = [(low, function(low), high, function(high))], None
    for _ in range(_MOST_CUTS):
        low, first, high, last = spans.pop()
        if not low < (cut := low + _CUT * (high - low)) < high:
            if abs(last - first) > least:
                return high
        elif abs((value := function(cut)) - first - _CUT * (last - first)) > least:
            spans += [(cut, value, high, last), (low, first, cut, value)]
            found = math.inf
        if not spans:
            break
    return found
