"""All that the validation report sees of the forward solver, beyond its public results."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.model.tournament import Tournament
from pokerphysics.solvers._finite_volume import grid as finite_volume
from pokerphysics.solvers._finite_volume.cells import Cells
from pokerphysics.solvers._finite_volume.convolution import all_in_kernel as all_in_kernel
from pokerphysics.solvers._finite_volume.equation import Equation
from pokerphysics.solvers._finite_volume.mesh import Mesh
from pokerphysics.solvers._forward import accuracy, stepper
from pokerphysics.solvers._forward.evolution import Evolution, evolution
from pokerphysics.solvers._problem.problem import Problem, checked_problem
from pokerphysics.solvers._problem.rules import Rules
from pokerphysics.solvers._problem.step import State
from pokerphysics.solvers._problem.strength import Strength, strength


def strength_at(tournament: Tournament, time: float, mean: float) -> Strength:
    """How hard the rules act at this deal, when the mean stack is so many chips."""
    rules = Rules(tournament)
    return strength(rules, rules.at(time, mean), mean)


def breaks(tournament: Tournament) -> list[float]:
    """The deals at which a level or an entry starts or stops, then infinity."""
    return Rules(tournament).breaks


class Stride(NamedTuple):
    """One step: its last deal, the field then, the rules' pace, and when the field had a size."""

    end: float
    players: float
    pace: float
    time_at: Callable[[float], float]


def strides(tournament: Tournament, tol: float) -> Iterator[Stride]:
    """The steps of one unchecked solve by finite volumes, up to the last player."""
    problem = checked_problem(tournament, None, None, tol)
    first = stepper.initial_state(problem, finite_volume.start)
    for step, state in stepper.steps(problem, first, math.inf):
        mean = (step.origin.mean_stack + state.mean_stack) / 2
        now = problem.rules.at((step.origin.time + state.time) / 2, mean)
        pace = strength(problem.rules, now, mean).pace(mean)
        yield Stride(state.time, state.players, pace, step.time_at)


def vast_field(tournament: Tournament, start: float, end: float, tol: float) -> Evolution:
    """The solution at the deal `end`, for a field so large that it does not run out."""
    problem, times = checked_problem(tournament, None, start, tol), np.array([end])
    problem = replace(problem, start=replace(problem.start, counts=1e50 * problem.start.counts))
    return evolution(tournament, "fipy", times, accuracy.solve_within(problem, "fipy", times, True))


def chip_leaks(course: Evolution) -> list[float]:
    """At each time of a finite-volume solution, the share of the chips that one deal makes."""
    solved, leaks = course._trajectory, []
    for state in solved.states(course.times):
        grid = state.grid
        assert isinstance(grid, finite_volume.CellGrid)
        cells, counts = replace(grid.layers[0], in_blinds=None), grid.to_counts(state.modes)[0]
        rules = solved.problem.rules
        change = Equation(rules, cells, rules.at(state.time, state.mean_stack)).forward(counts)[0]
        leaks.append(float((change @ cells.stacks).sum() / state.chips))
    return leaks


@dataclass(frozen=True)
class FixedMesh:
    """The finite volumes for any rules, on even cells and with steps that are held fixed."""

    problem: Problem
    state: State

    @classmethod
    def of(
        cls,
        tournament: Tournament,
        start: float,
        size: int,
        width: float,
        density: Callable[[Array], Array] | None = None,
    ) -> Self:
        """The field on `size` nodes `width` chips apart: equal stacks, or a probability density."""
        problem = checked_problem(tournament, None, start, 1e-6)
        grid = finite_volume.CellGrid(problem, Cells(Mesh(size), width))
        modes = grid.deposit(problem.start.stacks, problem.start.counts)
        if density is not None:
            shares = grid.to_modes([density(each.stacks) * each.width for each in grid.layers])
            modes = np.outer(problem.by_group, shares * (grid.players != 0))
        return cls(problem, State.first(problem, grid, modes))

    def advanced(self, times: Array) -> Self:
        """The solution after steps from the first of these times through the others."""
        state = self.state
        for end in times[1:].tolist():
            state = stepper.take_step(self.problem, state, end).last
        return replace(self, state=state)

    @property
    def players(self) -> float:
        """The players left, extrapolated from the two meshes."""
        return self.state.players

    @property
    def above(self) -> list[Array]:
        """The players above each node: on the fine mesh, and on that of every other node."""
        grid = self.state.grid
        assert isinstance(grid, finite_volume.CellGrid)
        layers = grid.to_counts(self.state.modes.sum(axis=0))
        return [counts[::-1].cumsum()[::-1] - counts / 2 for counts in layers]
