"""The forward equation as the driver sees it: how long a step may be, and on which grid."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.types import Array
from pokerphysics.solvers._finite_volume.step import CellStep
from pokerphysics.solvers._forward.schedules import smooth_until
from pokerphysics.solvers._problem.grid import DiagonalGrid, Grid
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._problem.rules import Moment
from pokerphysics.solvers._problem.scales import Scales, Totals, Unresolved, measure
from pokerphysics.solvers._problem.series_step import SeriesStep
from pokerphysics.solvers._problem.step import State, Step
from pokerphysics.solvers._problem.strength import Strength, strength
from pokerphysics.solvers._timestepping.march import march

Method: TypeAlias = Callable[[Problem, Scales], tuple[Grid, Array]]
"""Makes the first grid, and puts the starting stacks on it."""

_MAX_ATTEMPTS = 20_000
_MAX_FIPY_ATTEMPTS = 1000  # a user's FiPy term makes a step ten times as slow
_WINDOW, _LEAST_HEADWAY = 300, 0.02  # so many steps must change the stacks by this share
_LONGEST = 2.4  # a step lasts at most so many of the times in which a mean stack turns over
_WIDEST = 1.5  # and its small pots add at most so many mean stacks to the spread
_STILL = 1.03  # a step whose duels stretch the tail by less than this needs no room for it
_INSTANT = 1e-6  # an earlier first output does not shorten the first step below this share
_MORE_ROOM = 1.5  # the factor by which a grid that overflowed is lengthened
_FORGETTING = 0.8  # after each good step that margin is raised to this power, so that it fades


def take_step(problem: Problem, origin: State, end: float) -> Step:
    """One step from `origin` to the deal `end`, by the integrator that suits its grid."""
    return _kind(origin)(problem, origin, end)


def initial_state(problem: Problem, method: Method) -> State:
    """The starting stacks on the method's first grid."""
    start, mean = problem.start, problem.chips / problem.players
    now = strength(problem.rules, problem.rules.at(start.time, mean), mean)
    scales = measure(problem, Totals(start.time, problem.players, mean, start.spread**2), now, 0.0)
    return State.first(problem, *method(problem, scales))


def steps(problem: Problem, state: State, until: float) -> Iterator[tuple[Step, State]]:
    """Each accepted step with the state at its end, up to `until` or to the last player."""
    stepper = _Stepper(problem, state)
    for step in march(stepper, until, stepper.first_length(until)):
        if step.last.players <= 1:
            yield step, replace(step.at(step.time_at(1)), is_final=True)
            return
        yield step, step.last


def _kind(state: State) -> type[Step]:
    return SeriesStep if isinstance(state.grid, DiagonalGrid) else CellStep


class _Stepper:
    def __init__(self, problem: Problem, state: State) -> None:
        self._problem, self._margin = problem, 1.0
        self._turnovers = deque[float](maxlen=_WINDOW)
        self.control = _kind(state).controller(problem, state.grid)
        self.attempts = _MAX_FIPY_ATTEMPTS if problem.rules.extra_term else _MAX_ATTEMPTS
        self.remedy = (
            "give a stiff extra_term as FiPy's DiffusionTerm, ConvectionTerm or ImplicitSourceTerm"
            if problem.rules.extra_term
            else "give very many small rises of the blind as a smooth function"
        )
        self._move_to(state)

    def limits(self, length: float, until: float) -> tuple[float, float]:
        problem, mean = self._problem, self._state.mean_stack
        pace = self._strength.pace(mean)
        length = min(length, _LONGEST / pace) if pace else length
        stop = min(until, problem.rules.next_break(self.time))
        if problem.rules.has_functions_of_time:
            horizon = min(stop, self.time + self.control.stretch * length)
            stop = min(stop, smooth_until(problem, self.time, horizon, mean, pace))
        return length, stop

    def attempt(self, end: float) -> Step:
        problem, state = self._problem, self._state
        totals = Totals(
            state.time,
            state.players,
            state.mean_stack,
            state.diffusion_time,
            state.knockouts,
            state.entries,
        )
        while True:
            scales = measure(problem, totals, self._strength, end - state.time, self._margin)
            step = self._on_one_grid(scales, end)
            if step is None:
                end = self.control.end(state.time, (end - state.time) / 2, math.inf)
            elif step.error > self.control.allowed or not step.last.grid.overflowed(
                step.last.modes
            ):
                return step
            else:
                self._margin *= _MORE_ROOM

    def accept(self, step: Step) -> None:
        self._margin **= _FORGETTING
        self._check_headway(step)
        self._move_to(step.last)

    def first_length(self, until: float) -> float:
        """A small part of the time in which the rules change a mean stack, or the field."""
        problem, rules, state, now = self._problem, self._problem.rules, self._state, self._strength
        mean, length = state.mean_stack, 1.0 + state.time
        arrivals = rules.entering(state.time)[0].sum() if rules.is_open(state.time) else 0.0
        pace = now.pace(mean) + 100 * now.diffusivity / mean**2 + arrivals / state.players
        ideal = self.control.first * math.sqrt(problem.tolerance) / pace if pace else length
        # That pace says nothing of a time by which the blind or a rule has soared.
        while length < ideal and state.time + length < until:
            later = rules.at(state.time + length, mean)
            has_soared = rules.follows_depth and strength(rules, later, mean).pace(
                mean
            ) > 2 * now.pace(mean)
            if has_soared or later.blind > 1.5 * self._now.blind:
                break
            length *= 2
        # While a spike rings, only the end of a step is good. A mere instant leaves it as it was.
        if problem.first_output > state.time:
            length = min(length, max(problem.first_output - state.time, _INSTANT * ideal))
        return float(min(ideal, length))

    def _check_headway(self, step: Step) -> None:
        """Refuse early a rule so stiff that the attempts would run out, as its steps are dear."""
        self._turnovers.append(step.length * self._strength.pace(self._state.mean_stack))
        rules, turnovers = self._problem.rules, self._turnovers
        if rules.unusual and len(turnovers) == _WINDOW and sum(turnovers) < _LEAST_HEADWAY:
            raise ConvergenceError(
                f"at deal {step.end:.6g} the steps are only {step.length:.1g} deals long; lower "
                f"the highest rates of {' or '.join(dict.fromkeys(rules.unusual))}",
                "raise tol",
            )

    def _move_to(self, state: State) -> None:
        self._state, self.time = state, state.time
        self._moment: tuple[Moment, Strength] | None = None

    @property
    def _now(self) -> Moment:
        return self._read()[0]

    @property
    def _strength(self) -> Strength:
        return self._read()[1]

    def _read(self) -> tuple[Moment, Strength]:
        """Not before a step needs them: a user's functions may end with the last of the times."""
        if self._moment is None:
            rules, mean = self._problem.rules, self._state.mean_stack
            now = rules.at(self.time, mean)
            self._moment = now, strength(rules, now, mean)
        return self._moment

    def _on_one_grid(self, scales: Scales, end: float) -> Step | None:
        """The step, unless it changes the stacks too much for one grid to serve it."""
        state = self._state
        if scales.widening > _WIDEST * scales.mean or scales.growth > 2:
            return None
        try:
            grid, modes = state.grid.adapted(state.modes, scales, self._now)
        except Unresolved:
            if scales.growth < _STILL:
                raise
            return None  # a shorter step needs a shorter grid
        origin = state if grid is state.grid else replace(state, grid=grid, modes=modes)
        return take_step(self._problem, origin, end)
