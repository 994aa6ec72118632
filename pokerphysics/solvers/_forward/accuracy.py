"""Reaching a tolerance, or saying what was reached."""

import logging
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array, Progress
from pokerphysics.solvers._finite_volume import method as finite_volume
from pokerphysics.solvers._finite_volume.grid import CellGrid
from pokerphysics.solvers._finite_volume.resolution import Resolution
from pokerphysics.solvers._forward.stepper import Method, initial_state
from pokerphysics.solvers._forward.trajectory import Trajectory, integrate
from pokerphysics.solvers._problem import ties
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._problem.rules import Rules
from pokerphysics.solvers._problem.scales import Unresolved
from pokerphysics.solvers._problem.step import State, group_sizes
from pokerphysics.solvers._problem.strength import strength
from pokerphysics.solvers._spectral import grid as spectral

_log = logging.getLogger(__name__)

METHODS: dict[str, Method] = {"fipy": finite_volume.start, "spectral": spectral.start}
LOOSEST, _TIGHTEST = 1e-2, 1e-8
_DEFAULTS = {"fipy": 1e-4, "spectral": 1e-6}
_MOST_REFINEMENTS = 5  # halvings of the cells
_SLACK = 1.2  # cells this much too wide double the error
_PROBES = np.array([1 / 2, 2])  # two solutions must agree on the mean of exp(−k x/mean) for these k
_GAIN = 2  # halving the cells changes a solution by at least this many times the error that is left
_GAIN_WITH_BLURRED_TIES = 0.5  # the error then falls more slowly than the width, at first
_FALLS = 2, 8  # the factors by which a halving cuts that change, at the first and the third order
_QUICK = 0.15  # with up to this share of the most nodes, a refinement takes only a few seconds

_Found = TypeVar("_Found")


def checked_tolerance(tol: float | None, method: str) -> float:
    """The tolerance to aim for."""
    if tol is None:
        return _DEFAULTS[method]
    return checks.number("tol", tol, at_least=_TIGHTEST, at_most=LOOSEST)


def for_times(problem: Problem, times: Array) -> Problem:
    """The problem resolved from the first of `times`, unless that is a mere instant."""
    rules, start, mean = problem.rules, problem.start.time, problem.chips / problem.players
    now = strength(rules, rules.at(start, mean), mean)
    instant = problem.tolerance / now.pace(mean) if now.duels else 0.0
    return replace(
        problem, first_output=float(min(times[times > start + instant], default=math.inf))
    )


def solve(
    problem: Problem, method: str, times: Array, progress: Progress | None = None
) -> Trajectory:
    """One integration through the increasing `times`, on the grids that the problem suggests."""
    if method == "spectral" and (obstacle := _not_spectral(problem.rules)):
        raise InputError(
            f'{obstacle} needs method="fipy": "spectral" takes only one group, entries, SmallPots '
            "of one sigma above 0, and Duels of one rate for the whole shorter stack"
        )
    return integrate(problem, initial_state(problem, METHODS[method]), times, progress)


def solve_within(
    problem: Problem, method: str, times: Array, is_strict: bool, progress: Progress | None = None
) -> Trajectory:
    """A solution within its own problem's tolerance, which is loosened unless `is_strict`."""
    aim = problem.tolerance
    while True:
        try:
            found = _checked(problem, lambda each: solve(each, method, times, progress), is_strict)
            break
        except Unresolved as error:
            if problem.tolerance >= LOOSEST:
                raise ConvergenceError(str(error)) from None
            if is_strict:
                raise ConvergenceError(str(error), "raise tol") from None
            problem = replace(problem, tolerance=min(float(f"{10 * problem.tolerance:g}"), LOOSEST))
    warn_if_looser(found.problem.tolerance, aim)
    return found


def refined(
    problem: Problem,
    solver: Callable[[Problem], _Found],
    difference: Callable[[_Found, _Found], float],
    course: Callable[[_Found], Trajectory],
    is_strict: bool,
    gain: float = _GAIN,
) -> tuple[_Found, float]:
    """The first solution whose change from a coarser one shows it good, and its tolerance.

    It stops before a slow solve if, at the rate so far, even the finest cells would not be enough.
    `course` gives the field on whose meshes a solution was found.
    """
    level, rules, lattice = problem.refinement, problem.rules, ties.lattice(problem)
    gain = _GAIN_WITH_BLURRED_TIES if lattice and not lattice.is_kept else gain
    aim = gain * problem.tolerance
    most = aim if is_strict or rules.extra_term else max(aim, LOOSEST * min(gain, 1))
    found, fall = solver(problem), 4.0  # of the change in a halving, at the second order
    change = difference(found, solver(replace(problem, refinement=level - 1)))
    while change > aim and (level := level + 1) <= _MOST_REFINEMENTS:
        load, goal = _load(course(found)), most if change > most else aim
        fall = 2 if ties.is_first_order(problem) or rules.rough_extent else fall
        halvings = min(int(-math.log2(load)), _MOST_REFINEMENTS + 1 - level)
        if (load > _QUICK or rules.extra_term) and change > goal * fall**halvings:
            break
        try:
            found, coarser = solver(replace(problem, refinement=level)), found
        except Unresolved:
            break
        earlier, change = change, difference(found, coarser)
        fall = float(np.clip(earlier / max(change, aim), *_FALLS))
    if not change <= most:
        names = " or ".join(dict.fromkeys(rules.unusual)) or "the terms"
        raise ConvergenceError(
            f"halving the cells still changes the solution by {change:.0e}; raise sigma, or make "
            f"{names} vary more gently with the stack",
            "raise tol",
        )
    return found, problem.tolerance if change <= aim else change / min(gain, 1)


def warn_if_looser(reached: float, aim: float) -> None:
    """Say so if a solve settled for less than its default tolerance."""
    if reached > aim:
        _log.warning(
            "the largest grid reaches a tolerance of %.0e here, not the usual %.0e", reached, aim
        )


def is_resolved(found: Trajectory, problem: Problem) -> bool:
    """Whether a finite-volume solution began on cells about as fine as this problem's."""
    grids = found.steps[0][0].grid, initial_state(problem, finite_volume.start).grid
    used, needed = (grid.layers[0].width for grid in grids)  # type: ignore[attr-defined]
    return bool(used <= _SLACK * needed)


def error_estimate(found: Trajectory, method: str) -> float:
    """The error in the players left, by a finer solve, or a coarser one if that is out of reach."""
    problem = found.problem

    def against(other: Problem, method: str) -> float:
        return _in_players(found, solve(other, method, np.asarray(found.times)))

    with suppress(ConvergenceError):
        if not _not_spectral(problem.rules):
            return against(replace(problem, tolerance=problem.tolerance / 10), "spectral")
        return against(replace(problem, refinement=problem.refinement + 1), "fipy")
    if method == "spectral":
        return against(replace(problem, tolerance=5 * problem.tolerance), method)
    return against(replace(problem, refinement=problem.refinement - 1), method)


def _load(found: Trajectory) -> float:
    """The largest share of the limit on the nodes that a finite-volume solution has used."""
    meshes = {origin.grid.layers[0].mesh for origin, _ in found.steps}  # type: ignore[attr-defined]
    return float(max(mesh.size / Resolution(found.problem).most(mesh) for mesh in meshes))


def _not_spectral(rules: Rules) -> str | None:
    """What keeps these rules from the spectral method."""
    if len(rules.groups) > 1:
        return "a tournament with groups"
    return None if rules.is_diagonal else [*rules.unusual, "sigma=0"][0]


def _checked(
    problem: Problem, solver: Callable[[Problem], Trajectory], is_strict: bool
) -> Trajectory:
    """The grids suit the paper's terms. For any other, refine them until two solutions agree."""
    if problem.rules.is_diagonal:
        return solver(problem)
    if (blurred := ties.blurred_ties(problem)) > problem.tolerance:
        raise Unresolved(
            f"where sigma is 0, about {blurred:.0e} of the players go out in ties that no mesh "
            "can keep; give everybody a sigma above 0, or play no small pots and only for whole "
            "stacks that are multiples of one chip"
        )
    found, tolerance = refined(problem, solver, _difference, lambda found: found, is_strict)
    return replace(found, problem=replace(found.problem, tolerance=tolerance))


def _in_players(first: Trajectory, second: Trajectory) -> float:
    """The largest relative difference in the players left in any group."""
    return max(
        float(
            np.max(np.abs(theirs.players - ours.players) / group_sizes(first.problem, ours.players))
        )
        for ours, theirs in zip(first.outputs, second.outputs, strict=True)
    )


def _difference(first: Trajectory, second: Trajectory) -> float:
    """The largest relative difference in the players left, the finish or the last stacks."""
    differences = [_in_players(first, second)]
    if span := first.last.time - first.problem.start.time:
        differences.append(abs(second.last.time - first.last.time) / span)
        mean = first.last.mean_stack
        differences.extend(np.abs(_transform(first.last, mean) - _transform(second.last, mean)))
    return float(max(differences))


def _transform(state: State, unit: float) -> Array:
    """Means of exp(−kx) over the players: they tell the shape, but not the blur of a spike."""
    grid = state.grid
    assert isinstance(grid, CellGrid)
    layers = zip(grid.weights, grid.layers, grid.to_counts(state.modes.sum(axis=0)), strict=True)
    means = sum(w * np.exp(np.outer(_PROBES, -c.stacks / unit)) @ n for w, c, n in layers)
    return np.asarray(means / state.players)
