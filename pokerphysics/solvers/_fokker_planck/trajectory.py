"""One integration: its totals at the output times, and enough of the rest to look back."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from pokerphysics._support.types import Array, Progress
from pokerphysics.solvers._fokker_planck import spikes
from pokerphysics.solvers._fokker_planck.grid import Table
from pokerphysics.solvers._fokker_planck.problem import Problem
from pokerphysics.solvers._fokker_planck.stepping.march import march, take_step
from pokerphysics.solvers._fokker_planck.stepping.step import State, Step

_KEPT_MODES = 300_000  # 50 MB of solved steps. Any others are taken again when asked for


class Output(NamedTuple):
    """The totals at one time, as in `State`."""

    time: float
    players: float
    chips: float
    flows: Array
    is_final: bool


@dataclass(frozen=True, eq=False)
class Trajectory:
    """`steps` holds each step's first state and its last deal; `solved` the first few whole."""

    problem: Problem
    outputs: list[Output]
    steps: list[tuple[State, float]]
    solved: list[Step]
    last: State
    chip_error: float

    def step(self, index: int) -> Step:
        """One of the steps."""
        is_kept = index < len(self.solved)
        return self.solved[index] if is_kept else take_step(self.problem, *self.steps[index])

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

    def table(self, state: State) -> Table:
        """The distribution of one of these states."""
        origins = [origin for origin, _ in self.steps if origin.time < state.time]
        return spikes.table(self.problem, origins, state)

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
        return self.problem.start

    @cached_property
    def _sequel(self) -> "Trajectory":
        """The same integration, carried on to the last player."""
        rest = integrate(self.problem, self.last, [math.inf])
        return replace(rest, steps=self.steps + rest.steps, solved=self.solved)


def integrate(
    problem: Problem, state: State, times: Array | list[float], progress: Progress | None = None
) -> Trajectory:
    """Advance `state` through the increasing `times`. Those after the end get the last state."""
    outputs = [_output(problem, state) for time in times if time <= state.time]
    steps, solved, room, chip_error = [], [], _KEPT_MODES, 0.0
    if len(outputs) < len(times):
        course = march(problem, state, float(times[-1]))
        for step, state in course:
            while len(outputs) < len(times) and (time := times[len(outputs)]) <= state.time:
                outputs.append(_output(problem, state if time == state.time else step.at(time)))
            steps.append((step.origin, step.end))
            if (room := room - state.modes.size) >= 0:
                solved.append(step)
            chips = state.players * state.mean_stack
            chip_error = max(chip_error, abs(chips / problem.chips_after(state.entries) - 1))
            if progress is not None:
                progress(_fraction_done(problem, state, times[-1]))
    outputs += [_output(problem, state)] * (len(times) - len(outputs))
    return Trajectory(problem, outputs, steps, solved, state, chip_error)


def _output(problem: Problem, state: State) -> Output:
    if state.time == problem.start:
        return Output(state.time, problem.players, problem.chips, state.flows, False)
    players, joined = state.players, problem.players + state.entries
    if state.is_final:
        players = 1.0
    elif joined < players < joined * (1 + problem.tolerance):  # nobody is out yet, within the error
        players = joined
    chips = state.players * state.mean_stack
    return Output(state.time, players, chips, state.flows, state.is_final)


def _fraction_done(problem: Problem, state: State, until: float) -> float:
    """By the clock or by ln N, whichever is nearer its end."""
    by_time = (state.time - problem.start) / (until - problem.start)
    by_field = 1 - math.log(max(state.players, 1)) / math.log(problem.players + state.entries)
    return min(max(by_time, by_field, 0.0), 1.0)
