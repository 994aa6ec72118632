"""The Fokker–Planck equation of a tournament, Eq. 14 of Sire (2007)."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.types import Array, Progress
from pokerphysics.model.start import Stacks
from pokerphysics.model.terms import LateEntry
from pokerphysics.model.tournament import Tournament
from pokerphysics.solvers._forward import accuracy
from pokerphysics.solvers._forward.evolution import Evolution, evolution
from pokerphysics.solvers._problem.problem import Problem, checked_problem

_MAX_TIMES = 10_000
_MAX_ROWS = 25  # of round times, when the caller gives none


def solve_fokker_planck(
    tournament: Tournament,
    times: ArrayLike | None = None,
    *,
    method: str = "fipy",
    tol: float | None = None,
    stacks: Stacks = None,
    start: float | None = None,
    late_entry: LateEntry | None = None,
    extra_term: Callable[[Any, float], Any] | None = None,
    progress: Progress | None = None,
) -> Evolution:
    """Integrate ∂P/∂t = ½σ²b² ∂²P/∂x² + r (K(P) − P) + the tournament's terms, with P(0, t) = 0.

    P(x, t) is the number of players per chip with a stack x after t deals, K the all-in kernel
    and r the all-in rate.

    Parameters
    ----------
    tournament
        The players, blinds, σ, all-in rate, terms and groups.
    times
        The deals at which to report, in any order; at most 10,000 of them. None gives round times
        from the start, and then the finish.
    method
        "fipy" for finite volumes, which take every term, or "spectral" for a faster and more
        accurate series, which takes only the paper's terms and entries, and no groups.
    tol
        The relative error in the players left to aim for, from 1e-8 to 1e-2. None aims for 1e-4
        with "fipy" and 1e-6 with "spectral". If that is out of reach it settles for less, down to
        1e-2, logs a warning and records it as the result's ``tol``.
    stacks
        Every player's chips at `start`, in place of the tournament's equal stacks: a list, a
        mapping from the name of each group to a list, or the `Evolution` of an earlier stage.
    start
        The deal at which the integration starts. None is 0, or the last time of an `Evolution`.
    late_entry
        A `LateEntry`, which is the same as one more of the tournament's terms.
    extra_term
        For "fipy": a function ``extra_term(density, time)`` that returns a FiPy term or a source to
        add to the right-hand side. ``density`` is P as a `fipy.CellVariable`, on equal cells that
        are measured in chips and change from call to call.
    progress
        Called with the fraction of the work that is done.

    Returns
    -------
    Evolution
        The players left and the distribution of their stacks at each time.

    Raises
    ------
    ConvergenceError
        If the tolerance cannot be met, as with stacks of very many blinds.
    """
    method = checks.choice("method", method, accuracy.METHODS)
    tolerance = accuracy.checked_tolerance(tol, method)
    problem = checked_problem(tournament, stacks, start, tolerance, late_entry, extra_term)
    progress = rising(progress)
    wanted = _round_times(problem, method) if times is None else _checked_times(times, problem)
    distinct = np.unique(wanted)
    problem = accuracy.for_times(problem, distinct)
    trajectory = accuracy.solve_within(problem, method, distinct, tol is not None, progress)
    if progress is not None:
        progress(1.0)
    if times is None:
        wanted = np.append(wanted[wanted < trajectory.last.time], trajectory.last.time)
    return evolution(tournament, method, wanted, trajectory)


def rising(progress: Progress | None) -> Progress | None:
    """Pass on progress, but not the restart of a solve that is repeated on a finer grid."""
    if progress is None:
        return None
    checks.function("progress", progress, "fraction")
    most = 0.0

    def report(fraction: float) -> None:
        nonlocal most
        progress(most := max(most, fraction))

    return report


def _checked_times(times: ArrayLike, problem: Problem) -> Array:
    checked = checks.vector("times", times, at_least=problem.start.time)
    checks.integer("the number of times", checked.size, at_least=1, at_most=_MAX_TIMES)
    return checked


def _round_times(problem: Problem, method: str) -> Array:
    """The start, the multiples of a round step up to about the finish, and infinity."""
    rough = replace(problem, tolerance=accuracy.LOOSEST)
    finish = accuracy.solve(rough, method, np.array([math.inf])).last.time
    least = (finish - problem.start.time) / _MAX_ROWS
    decade = 10.0 ** math.floor(math.log10(least))
    step = next(n * decade for n in (1, 2, 5, 10) if n * decade >= least)
    multiples = np.arange(problem.start.time // step + 1, finish // step + 2) * step
    return np.concatenate([[problem.start.time], multiples, [math.inf]])
