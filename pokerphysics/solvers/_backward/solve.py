"""The backward equation of a tournament: the field is solved first, and each answer on demand."""

import math
from dataclasses import replace

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Progress
from pokerphysics.model.groups import group_named
from pokerphysics.model.start import Stacks
from pokerphysics.model.tournament import Tournament
from pokerphysics.solvers._backward.prospects import MOST_NODES, Prospects
from pokerphysics.solvers._forward import accuracy
from pokerphysics.solvers._forward.inputs import Inputs
from pokerphysics.solvers._forward.solve import rising
from pokerphysics.solvers._problem.problem import checked_problem


def solve_backward(
    tournament: Tournament,
    stacks: Stacks = None,
    start: float | None = None,
    win_chance: float | None = None,
    *,
    who: str | None = None,
    rebuys: bool = True,
    tol: float | None = None,
    progress: Progress | None = None,
) -> Prospects:
    """Solve for the prospects of one player in a large field, whatever that player's stack.

    The chance u(x, t) of lasting until T obeys the adjoint of the Fokker–Planck equation, with
    u(x, T) = 1. A place is a time: a player who is in when k are left finishes in the top k.

    Parameters
    ----------
    tournament
        The players, blinds, σ, all-in rate, terms and groups.
    stacks
        Every player's chips at `start`, as in `solve_fokker_planck`. None is the field that has
        played from the first deal until then.
    start
        The deal from which the player looks ahead. None is 0, or the last time of an `Evolution`.
    win_chance
        This player's chance of winning a duel against a player of ½. None is that of their group,
        or ½.
    who
        The name of the player's group. None is a player drawn at random from the field.
    rebuys
        Whether this player comes back through a `Rebuy` term, as the others do.
    tol
        The error to aim for, relative to the field's mean of the answer, as in
        `solve_fokker_planck`. None aims for 1e-4.
    progress
        Called with the fraction that is done: of this call, and then of each solve for an answer.

    Returns
    -------
    Prospects
        Its methods give the chance of lasting, the chance of a place and the expected prize.
    """
    tolerance = accuracy.checked_tolerance(tol, "fipy")
    problem = checked_problem(tournament, stacks, None if stacks is None else start, tolerance)
    start = problem.start.time if start is None else checks.number("start", start, at_least=0)
    groups = (
        [*problem.rules.groups] if who is None else [group_named(who, tournament.groups, "who")]
    )
    if win_chance is not None:
        win_chance = checks.number("win_chance", win_chance, at_least=0, at_most=1)
        groups = [replace(group, win_chance=win_chance) for group in groups]
    elif len({group.win_chance for group in groups}) == 1:
        win_chance = groups[0].win_chance
    rebuys, is_strict = checks.choice("rebuys", rebuys, (True, False)), tol is not None
    times = np.array([start, math.inf])
    problem = replace(accuracy.for_times(problem, times), most_nodes=MOST_NODES)
    course = accuracy.solve_within(problem, "fipy", times, is_strict, rising(progress))
    if start >= course.last.time:
        raise InputError(f"one player is left at deal {course.last.time:.6g}; start before that")
    shares = course.outputs[0].players if who is None else np.ones(1)
    players = list(zip(groups, (shares / shares.sum()).tolist(), strict=True))
    solved = course.problem.tolerance, course.last.time, float(course.outputs[0].players.sum())
    inputs = Inputs.of(course, "fipy")
    return Prospects(
        tournament, win_chance, start, who, *solved, inputs, players, rebuys, is_strict, progress
    )
