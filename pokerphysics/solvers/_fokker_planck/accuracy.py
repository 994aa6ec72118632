"""Reaching a tolerance, or saying what was reached."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias, TypeVar

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array, Progress
from pokerphysics.solvers._fokker_planck import finite_volume, spectral
from pokerphysics.solvers._fokker_planck.finite_volume import EXTRAPOLATION
from pokerphysics.solvers._fokker_planck.grid import Method
from pokerphysics.solvers._fokker_planck.problem import Problem
from pokerphysics.solvers._fokker_planck.scales import Unresolved
from pokerphysics.solvers._fokker_planck.stepping.march import initial_state
from pokerphysics.solvers._fokker_planck.stepping.step import State
from pokerphysics.solvers._fokker_planck.trajectory import Trajectory, integrate

_log = logging.getLogger(__name__)

METHODS: dict[str, Method] = {"fipy": finite_volume.start, "spectral": spectral.start}
LOOSEST, _TIGHTEST = 1e-2, 1e-8
_DEFAULTS = {"fipy": 1e-4, "spectral": 1e-6}
_MOST_REFINEMENTS = 5
_SLACK = 1.2  # cells this much too wide double the error
_PROBES = np.array([1 / 2, 2])  # per mean stack
_GAIN = 2  # the last possible refinement is trusted to leave half of the change that it made

_Found = TypeVar("_Found")
_Solver: TypeAlias = Callable[[Problem], Trajectory]


def checked_tolerance(tol: float | None, method: str) -> float:
    """The tolerance to aim for."""
    if tol is None:
        return _DEFAULTS[method]
    return checks.number("tol", tol, at_least=_TIGHTEST, at_most=LOOSEST)


def solve(
    problem: Problem, method: str, times: Array, progress: Progress | None = None
) -> Trajectory:
    """One integration through the increasing `times`, on the grids that the problem suggests."""
    if method == "spectral" and problem.unusual_terms:
        raise InputError(
            f'{problem.unusual_terms[0].name} needs method="fipy": "spectral" takes only SmallPots '
            "of one sigma, Duels of one rate for the whole shorter stack, Rebuy and LateEntry"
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
                raise ConvergenceError(f"{error}, or raise tol") from None
            problem = replace(problem, tolerance=min(float(f"{10 * problem.tolerance:g}"), LOOSEST))
    warn_if_looser(found.problem.tolerance, aim)
    return found


def _checked(problem: Problem, solver: _Solver, is_strict: bool) -> Trajectory:
    """The grids suit the paper's terms. For any other, refine them until two solutions agree."""
    if not problem.unusual_terms:
        return solver(problem)
    found, tolerance = refined(problem, solver, _difference, is_strict)
    return replace(found, problem=replace(found.problem, tolerance=tolerance))


def refined(
    problem: Problem,
    solver: Callable[[Problem], _Found],
    difference: Callable[[_Found, _Found], float],
    is_strict: bool,
) -> tuple[_Found, float]:
    """The first solution within the tolerance of a coarser one, and the tolerance that it met."""
    level = problem.refinement
    found, coarser = solver(problem), solver(replace(problem, refinement=level - 1))
    while (change := difference(found, coarser)) > problem.tolerance and level < _MOST_REFINEMENTS:
        level += 1
        try:
            found, coarser = solver(replace(problem, refinement=level)), found
        except Unresolved:
            break
    if change <= _GAIN * problem.tolerance:
        return found, problem.tolerance
    if is_strict or problem.has_extra_term or not change <= LOOSEST:
        names = " or ".join(term.name for term in problem.unusual_terms)
        raise ConvergenceError(
            f"the finest cells still change the solution by {change:.0e}; raise tol, or make "
            f"{names} vary more gently with the stack"
        )
    return found, change


def warn_if_looser(reached: float, aim: float) -> None:
    """Say so if a solve settled for less than its default tolerance."""
    if reached > aim:
        _log.warning(
            "the largest grid reaches a tolerance of %.0e here, not the usual %.0e", reached, aim
        )


def _difference(first: Trajectory, second: Trajectory) -> float:
    """The largest relative difference in the players left, the finish or the last stacks."""
    pairs = zip(first.outputs, second.outputs, strict=True)
    differences = [abs(theirs.players / ours.players - 1) for ours, theirs in pairs]
    if span := first.last.time - first.problem.start:
        differences.append(abs(second.last.time - first.last.time) / span)
        mean = first.last.mean_stack
        differences.extend(np.abs(_transform(first.last, mean) - _transform(second.last, mean)))
    return float(max(differences))


def _transform(state: State, unit: float) -> Array:
    """Means of exp(−kx) over the players: they tell the shape, but not the blur of a spike."""
    assert isinstance(state.grid, finite_volume.CellGrid)
    layers = zip(EXTRAPOLATION, state.grid.layers, state.grid.to_counts(state.modes), strict=True)
    means = sum(w * np.exp(np.outer(_PROBES, -c.centres / unit)) @ n for w, c, n in layers)
    return np.asarray(means / state.players)


def is_resolved(found: Trajectory, problem: Problem) -> bool:
    """Whether a finite-volume solution began on cells about as fine as this problem's."""
    grids = found.steps[0][0].grid, initial_state(problem, finite_volume.start).grid
    used, needed = (grid.layers[0].width for grid in grids)  # type: ignore[attr-defined]
    return bool(used <= _SLACK * needed)


def error_estimate(found: Trajectory, method: str, times: Array) -> float:
    """The error in the players left, by a finer solve, or a coarser one if that is out of reach."""
    problem = found.problem

    def against(other: Problem, method: str) -> float:
        pairs = zip(found.outputs, solve(other, method, times).outputs, strict=True)
        return max(abs(theirs.players / ours.players - 1) for ours, theirs in pairs)

    with suppress(ConvergenceError):
        if not problem.unusual_terms:
            return against(replace(problem, tolerance=problem.tolerance / 10), "spectral")
        return against(replace(problem, refinement=problem.refinement + 1), "fipy")
    if method == "spectral":
        return against(replace(problem, tolerance=5 * problem.tolerance), method)
    return against(replace(problem, refinement=problem.refinement - 1), method)
