"""The user's functions of time, read at every deal so that no step passes over a change."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import repeat

import numpy as np

from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.types import Array
from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds
from pokerphysics.model.tournament import Tournament
from pokerphysics.solvers._finite_volume.extra_search import Search
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._timestepping import breaks
from pokerphysics.solvers._timestepping.breaks import Signal

_MOST_DEALS = 1_000_000  # which take under a second to read
_MOST_FIPY_DEALS = 100_000  # of an extra_term, which take up to a minute
_LEAST_JUMP = 20.0  # in tolerances. Smaller jumps in a logarithm average out within the tolerance
_LARGE_JUMP = 0.02  # and these are never left to average out


def smooth_until(problem: Problem, start: float, end: float, mean: float, pace: float) -> float:
    """The deal up to which a step from `start` may go, or infinity if it may go to `end`.

    The functions are read at the depth of this `mean` stack. Each counts by the share by which it
    changes the `pace` at which the rules act on that stack.
    """
    rules, pace = problem.rules, pace or 1 / (end - start)
    most = _MOST_FIPY_DEALS if rules.extra_term else _MOST_DEALS
    if start >= (last := problem.start.time + most):
        raise ConvergenceError(
            f"players remain after {most:,} deals, the most over which functions of time are read; "
            "let the blinds rise, ask for earlier times, or give numbers in place of the functions"
        )
    end, signals = min(end, last), [*_signals(rules.tournament, start, mean, pace)]
    if rules.extra_term:
        search = Search.near(problem, mean)
        search.look(start, end, pace)
        signals.append(Signal.of(lambda time: math.asinh(search.effect(time) / pace)))
    least = min(_LEAST_JUMP * problem.tolerance, _LARGE_JUMP)
    return min(breaks.smooth_until(signals, start, end, least, problem.tolerance / pace), last)


def _signals(tournament: Tournament, start: float, mean: float, pace: float) -> Iterator[Signal]:
    depth = mean / tournament.blind_at(start)
    if not isinstance(tournament.blinds, ExponentialBlinds | LevelBlinds):
        yield _logarithm(tournament.blinds, tournament.blind_at, 2, 0.0)
    if callable(tournament.sigma):
        yield _logarithm(tournament.sigma, tournament.sigma_at, 2, 0.0, depth)
    if callable(tournament.all_in_rate):
        yield _logarithm(tournament.all_in_rate, tournament.all_in_rate_at, 1, pace, depth)


def _logarithm(
    function: Callable[..., float],
    checked: Callable[..., float],
    power: int,
    floor: float,
    *depth: float,
) -> Signal:
    """That of a `power` of a user's `function` plus a `floor`."""

    def at_each(times: list[float]) -> Array:
        # Checking each value takes several times as long as the call, so check them all at once.
        with suppress(TypeError, ValueError):
            values = np.fromiter(map(function, times, *map(repeat, depth)), float, len(times))
            if (least := values.min()) >= 0 and least + floor > 0 and values.max() < math.inf:
                return np.asarray(power * np.log(values + floor))
        return np.array(list(map(at, times)))

    def at(time: float) -> float:
        return power * math.log(checked(time, *depth) + floor)

    return Signal(at, at_each)
