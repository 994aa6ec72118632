"""One integration: its totals at the output times, and enough of the rest to look back."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from pokerphysics._support.threads import one_blas_thread
from pokerphysics._support.types import Array, Progress
from pokerphysics.solvers._forward import stepper
from pokerphysics.solvers._problem.grid import Survey
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._problem.step import State, Step
from pokerphysics.solvers._spectral import spikes

_KEPT_MODES = 300_000  # 50 MB of solved steps. Any others are taken again when asked for


class Output(NamedTuple):
    """The totals at one time: the players and the chips of each group, and the flows."""

    players: Array
    chips: Array
    flows: Array


@dataclass(frozen=True, eq=False)
class Trajectory:
    """`steps` holds each step's first state and its last deal; `solved` the first few whole."""

    problem: Problem
    times: Array | list[float]
    outputs: list[Output]
    steps: list[tuple[State, float]]
    solved: list[Step]
    last: State
    chip_error: float

    def step(self, index: int) -> Step:
        """One of the steps."""
        if index < len(self.solved):
            return self.solved[index]
        return stepper.take_step(self.problem, *self.steps[index])

    def states(self, times: Iterable[float]) -> Iterator[State]:
        """The state at each of these times after the start, which is quickest if they increase."""
        step, ends = None, [end for _, end in self.steps]
        for time in times:
            if time >= self.last.time:
                yield self.last
                continue
            if step is None or not step.origin.time < time <= step.end:
                step = self.step(bisect_left(ends, time))
            yield step.at(time)

    def survey(self, state: State) -> Survey:
        """The distribution of one of these states."""
        origins = [origin for origin, _ in self.steps if origin.time < state.time]
        return spikes.survey(self.problem, origins, state)

    def time_at(self, players: float) -> float:
        """The first deal at which the field is down to `players` for good, from 1 upward."""
        if self.last.is_final:
            if players == 1:
                return self.last.time
        elif self.last.players > players or self.last.time < self.problem.entry_closes:
            return self._sequel.time_at(players)
        for index, (origin, _) in reversed(list(enumerate(self.steps))):
            if origin.players > players and (index or self.problem.players > players):
                return self.step(index).time_at(players)
        return self.problem.start.time

    def until(self, time: float) -> "Trajectory":
        """The same integration, carried on to this deal if it ended before."""
        if self.last.is_final or time <= self.last.time:
            return self
        rest = integrate(self.problem, self.last, [time])
        return replace(rest, steps=self.steps + rest.steps, solved=self.solved)

    @cached_property
    def _sequel(self) -> "Trajectory":
        return self.until(math.inf)


@one_blas_thread()
def integrate(
    problem: Problem, state: State, times: Array | list[float], progress: Progress | None = None
) -> Trajectory:
    """Advance `state` through the increasing `times`. Those after the end get the last state."""
    outputs = [output(problem, state) for time in times if time <= state.time]
    steps, solved, room, chip_error = [], [], _KEPT_MODES, 0.0
    if len(outputs) < len(times):
        course = stepper.steps(problem, state, float(times[-1]))
        for step, state in course:
            while len(outputs) < len(times) and (time := times[len(outputs)]) <= state.time:
                outputs.append(output(problem, state if time == state.time else step.at(time)))
            steps.append((step.origin, step.end))
            if (room := room - state.modes.size) >= 0:
                solved.append(step)
            chip_error = max(chip_error, abs(state.chips / problem.chips_after(state.entries) - 1))
            if progress is not None:
                progress(_fraction_done(problem, state, times[-1]))
    outputs += [output(problem, state)] * (len(times) - len(outputs))
    return Trajectory(problem, times, outputs, steps, solved, state, chip_error)


def output(problem: Problem, state: State) -> Output:
    """The totals of a state, exact where they are known."""
    if state.time == problem.start.time:
        return Output(problem.by_group, problem.start.counts @ problem.start.stacks, state.flows)
    players, joined = state.by_group, problem.players + state.entries
    if state.is_final:
        players = players / state.players
    elif joined < state.players < joined * (1 + problem.tolerance):  # nobody is out yet
        players = joined * (players / state.players)
    return Output(players, state.modes.dot(state.grid.chips), state.flows)


def _fraction_done(problem: Problem, state: State, until: float) -> float:
    """By the clock or by ln N, whichever is nearer its end."""
    by_time = (state.time - problem.start.time) / (until - problem.start.time)
    by_field = 1 - math.log(max(state.players, 1)) / math.log(problem.players + state.entries)
    return min(max(by_time, by_field, 0.0), 1.0)
