"""Adaptive steps in time, from one jump in the coefficients to the next, on a grid that adapts."""

import math
from collections.abc import Iterator
from dataclasses import replace

from pokerphysics._support.errors import ConvergenceError
from pokerphysics.solvers._fokker_planck.grid import Method
from pokerphysics.solvers._fokker_planck.problem import Problem
from pokerphysics.solvers._fokker_planck.scales import (
    Scales,
    Strength,
    Totals,
    Unresolved,
    measure,
    strength,
)
from pokerphysics.solvers._fokker_planck.spectral import LaguerreGrid
from pokerphysics.solvers._fokker_planck.stepping import exponential
from pokerphysics.solvers._fokker_planck.stepping.cell_step import CellStep
from pokerphysics.solvers._fokker_planck.stepping.control import StepController
from pokerphysics.solvers._fokker_planck.stepping.jumps import first_jump
from pokerphysics.solvers._fokker_planck.stepping.series_step import SeriesStep
from pokerphysics.solvers._fokker_planck.stepping.step import State, Step

_MAX_ATTEMPTS = 20_000
_MAX_FIPY_ATTEMPTS = 1000  # FiPy's assembly makes a step a hundred times as slow
_LOOKS = 200  # at the user's functions and extra_term, over the time that is solved for
_LONGEST = 2.4  # a step, in the time in which the terms change a mean stack by its own size
_WIDEST = 1.0  # what its small pots may add to the spread of the stacks, in mean stacks
_STILL = 1.03  # a step whose duels stretch the tail by less than this needs no room for it
_INSTANT = 1e-6  # of the usual first step
_MORE_ROOM = 1.5  # the factor by which a grid that overflowed is lengthened
_FORGETTING = 0.8  # the power of that margin that is kept after each good step


def take_step(problem: Problem, origin: State, end: float) -> Step:
    """One step from `origin` to the deal `end`, by the method to which its grid belongs."""
    return _kind(origin)(problem, origin, end)


def _kind(state: State) -> type[Step]:
    return SeriesStep if isinstance(state.grid, LaguerreGrid) else CellStep


def initial_state(problem: Problem, method: Method) -> State:
    """The starting stacks on the method's first grid."""
    totals = Totals(problem.start, problem.players, problem.chips / problem.players)
    scales = measure(problem, totals, strength(problem.opening, totals.mean_stack), 0.0)
    return State.first(problem, *method(problem, scales))


def march(problem: Problem, state: State, until: float) -> Iterator[tuple[Step, State]]:
    """Each accepted step with the state at its end, up to `until` or to the last player."""
    control, margin, last_stop = _kind(state).controller(problem), 1.0, state.time
    length = _first_length(problem, state, control, until)
    attempts = _MAX_FIPY_ATTEMPTS if problem.has_extra_term else _MAX_ATTEMPTS
    for _ in range(attempts):
        now = problem.at(state.time, state.mean_stack)
        at_first = strength(now, state.mean_stack)
        pace = at_first.pace(state.mean_stack)
        length, stop = min(length, _LONGEST / pace), min(until, problem.next_break(state.time))
        horizon = min(stop, state.time + control.stretch * length)
        looks = _looks(problem, state.time, horizon, until)
        stop = min(stop, first_jump(problem, state.time, horizon, looks, state.mean_stack, pace))
        end, scales = _plan(problem, state, at_first, control, length, stop, margin)
        try:
            grid, modes = state.grid.adapted(state.modes, scales, now)
        except Unresolved:
            if scales.growth < _STILL:
                raise
            length = (end - state.time) / 2  # a shorter step needs a shorter grid
            continue
        origin = state if grid is state.grid else replace(state, grid=grid, modes=modes)
        step = take_step(problem, origin, end)
        error = step.error()
        if error <= control.allowed and (samples := _samples(problem, step, until)):
            error = step.error(samples)
        factor = control.factor(error)
        if error > control.allowed:
            length = factor * step.length
            continue
        after = step.at(end)
        entered = (after.entries - state.entries) * problem.tournament.stack
        if grid.overflowed(modes, after.modes, entered):
            margin *= _MORE_ROOM
            continue
        was_cut_short = end == stop and factor > 1
        factor = max(factor, control.after_jump if state.time == last_stop else 0.0)
        length = max(factor * step.length, length if was_cut_short else 0.0)
        state, margin, last_stop = after, margin**_FORGETTING, stop
        if state.players <= 1:
            state = replace(step.at(step.time_at(1)), is_final=True)
        yield step, state
        if state.is_final or state.time >= until:
            return
    raise ConvergenceError(
        f"{attempts:,} steps reached only deal {state.time:g}; "
        + (
            "give a stiff extra_term as FiPy's DiffusionTerm, ConvectionTerm or ImplicitSourceTerm"
            if problem.has_extra_term
            else "give blinds that jump as LevelBlinds, but very many small rises as a function"
        )
    )


def _plan(
    problem: Problem,
    state: State,
    at_first: Strength,
    control: StepController,
    length: float,
    stop: float,
    margin: float,
) -> tuple[float, Scales]:
    """The end of the next step, near enough for one grid to serve it, and that grid's scales."""
    time, mean = state.time, state.mean_stack
    totals = Totals(time, state.players, mean, state.diffusion_time, state.knockouts, state.entries)
    while True:
        end = control.end(time, length, stop)
        scales = measure(problem, totals, at_first, end - time, margin)
        if scales.widening <= _WIDEST * mean and scales.growth <= 2:
            return end, scales
        length = (end - time) / 2


def _samples(problem: Problem, step: Step, until: float) -> int:
    """An extra_term cannot say when it starts or stops, so it is looked at between the stages."""
    if not problem.has_extra_term or problem.refinement < 0:  # the coarser solve is only a check
        return 0
    count = _looks(problem, step.origin.time, step.end, until)
    return count if count > len(exponential.FRACTIONS) else 0


def _looks(problem: Problem, start: float, end: float, until: float) -> int:
    """The share of `_LOOKS` that falls between two deals."""
    span = (until if until < math.inf else end) - problem.start
    return math.ceil(_LOOKS * (end - start) / span) if end > start else 1


def _first_length(problem: Problem, state: State, control: StepController, until: float) -> float:
    """A small part of the time in which the terms change a mean stack, or the field."""
    mean = state.mean_stack
    moment = problem.at(state.time, mean)
    now, arrivals = strength(moment, mean), sum(moment.arrivals(0.0))
    pace = now.pace(mean) + 100 * now.diffusivity / mean**2 + arrivals / state.players
    ideal, length = control.first * math.sqrt(problem.tolerance) / pace, 1.0 + state.time
    # That pace says nothing of a time by which the blind or a term has soared.
    while length < ideal and state.time + length < until:
        later = problem.at(state.time + length, mean)
        has_soared = problem.follows_depth and strength(later, mean).pace(mean) > 2 * now.pace(mean)
        if has_soared or later.blind > 1.5 * moment.blind:
            break
        length *= 2
    # While a spike rings, only the end of a step is good. A mere instant leaves it as it was.
    if problem.first_output > state.time:
        length = min(length, max(problem.first_output - state.time, _INSTANT * ideal))
    return min(ideal, length)
