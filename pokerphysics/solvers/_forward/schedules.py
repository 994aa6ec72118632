"""The user's functions of time, read at every deal so that no step passes over a change."""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from pokerphysics import formulas
from pokerphysics._support.errors import ConvergenceError
from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds
from pokerphysics.model.primitives import Primitive, factor_at, is_scheduled
from pokerphysics.solvers._finite_volume import extra_term
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._timestepping import breaks

_MOST_DEALS = 1_000_000  # which take a second or two to read
_MOST_FIPY_DEALS = 100_000  # of an extra_term, which take up to a minute
_LEAST_JUMP = 20.0  # in tolerances. Smaller jumps in a logarithm average out within the tolerance
_LARGE_JUMP = 0.02  # and these are never left to average out
_TINY = math.ulp(0.0)
_CELLS, _EXTENT = 96, 6  # on which an extra_term is read, and their reach in mean stacks


def smooth_until(problem: Problem, start: float, end: float, mean: float, pace: float) -> float:
    """The deal up to which a step from `start` may go, or infinity if it may go to `end`.

    The functions are read at the depth of this `mean` stack. Each counts by the share by which it
    changes the `pace` at which the rules act on that stack.
    """
    rules, tournament, pace = problem.rules, problem.rules.tournament, pace or 1 / (end - start)
    most = _MOST_FIPY_DEALS if rules.extra_term else _MOST_DEALS
    if start - problem.start.time >= most:
        raise ConvergenceError(
            f"players remain after {most:,} deals, the most over which functions of time are read; "
            "let the blinds rise, ask for earlier times, or give numbers in place of the functions"
        )
    depth, functions = mean / tournament.blind_at(start), list[Callable[[float], float]]()
    if not isinstance(tournament.blinds, ExponentialBlinds | LevelBlinds):
        functions.append(lambda time: 2 * math.log(tournament.blind_at(time)))
    for parts, floor in (rules.diffusions, 0.0), (rules.encounters, pace):
        functions += [partial(_log, part, depth, floor) for part in parts if is_scheduled(part)]
    if rules.extra_term:
        effect = _effect(problem)
        functions.append(lambda time: math.asinh(effect(time) / pace))
    least, last = min(_LEAST_JUMP * problem.tolerance, _LARGE_JUMP), problem.start.time + most
    stop = breaks.smooth_until(functions, start, min(end, last), least, problem.tolerance / pace)
    return min(stop, last)


def _log(part: Primitive, depth: float, floor: float, time: float) -> float:
    return math.log(max(factor_at(part, time, depth) + floor, _TINY))


def _effect(problem: Problem) -> Callable[[float], float]:
    """A rate per deal that changes whenever the extra_term does, in a field like the first."""
    rules, mean = problem.rules, problem.chips / problem.players
    if "effect" not in rules.memory:
        width = _EXTENT * mean / _CELLS
        shares = np.diff(formulas.wigner_cdf(np.arange(_CELLS + 1) * width / mean))
        units = {"diffusion": mean**-2, "convection": 1 / mean, "source": mean / problem.players}

        @cache
        def effect(time: float) -> float:
            found = extra_term.read(rules, _CELLS, width, problem.players * shares / width, time)
            # Uneven weights, so that no change cancels between the stacks.
            return sum(
                units.get(kind, 1.0)
                * float(values @ np.cos(np.linspace(0, 1.2, values.size)))
                / values.size
                for kind, values in found.items()
            )

        rules.memory["effect"] = effect
    found: Callable[[float], float] = rules.memory["effect"]
    return found
