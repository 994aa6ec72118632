"""All that the validation report sees of the solvers, beyond their public results.

An import contract keeps it from every other private module here.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from pokerphysics import formulas
from pokerphysics._support.types import Array
from pokerphysics.model.tournament import Tournament
from pokerphysics.solvers._finite_volume import method as finite_volume
from pokerphysics.solvers._finite_volume.cells import Cells
from pokerphysics.solvers._finite_volume.convolution import all_in_kernel as all_in_kernel
from pokerphysics.solvers._finite_volume.equation import Equation
from pokerphysics.solvers._finite_volume.grid import CellGrid
from pokerphysics.solvers._finite_volume.mesh import Mesh, from_each_up
from pokerphysics.solvers._finite_volume.sines import SineGrid
from pokerphysics.solvers._forward import accuracy, stepper
from pokerphysics.solvers._forward.evolution import Evolution, evolution
from pokerphysics.solvers._forward.trajectory import output
from pokerphysics.solvers._problem.problem import Problem, checked_problem
from pokerphysics.solvers._problem.rules import Rules
from pokerphysics.solvers._problem.step import State
from pokerphysics.solvers._problem.strength import Strength, strength, wall_layer

_SETTLED = 1e-12  # a tolerance at which the sweeps of a collocation step add no error of their own


def strength_at(tournament: Tournament, time: float, mean: float) -> Strength:
    """How hard the rules act at this deal, when the mean stack is so many chips."""
    rules = Rules(tournament)
    return strength(rules, rules.at(time, mean), mean)


def layer_at(tournament: Tournament, time: float, mean: float) -> float:
    """The stack, in chips, below which the density is then a straight line through zero."""
    rules = Rules(tournament)
    return wall_layer(rules, rules.at(time, mean), mean)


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


def step_edges(course: Evolution) -> Array:
    """The deals at which a solution's steps start, and that at which the last one ends."""
    solved = course._trajectory
    return np.array([*(origin.time for origin, _ in solved.steps), solved.last.time])


def at_other_times(course: Evolution, times: Array) -> Evolution:
    """The same solution at other increasing deals, from its start to its last."""
    solved = course._trajectory
    outputs = [output(solved.problem, state) for state in solved.states(times)]
    solved = replace(solved, times=times, outputs=outputs)
    return evolution(course.tournament, course.method, times, solved)


def chip_leaks(course: Evolution) -> list[float]:
    """At each time of a finite-volume solution, the share of the chips that one deal makes."""
    solved, leaks = course._trajectory, []
    for state in solved.states(course.times):
        grid = state.grid
        assert isinstance(grid, CellGrid)
        cells, counts = replace(grid.layers[0], in_blinds=None), grid.to_counts(state.modes)[0]
        rules = solved.problem.rules
        change = Equation(rules, cells, rules.at(state.time, state.mean_stack)).forward(counts)[0]
        leaks.append(float((change @ cells.stacks).sum() / state.chips))
    return leaks


@dataclass(frozen=True)
class FixedMesh:
    """The finite volumes for any rules, on a mesh and with steps that are held fixed.

    The steps are Krogstad's, even for the paper's terms, unless `collocated` says otherwise.
    """

    problem: Problem
    state: State

    @classmethod
    def of(cls, tournament: Tournament, size: int, width: float) -> Self:
        """The equal stacks of the first deal, on `size` nodes that are `width` chips apart."""
        problem = checked_problem(tournament, None, None, _SETTLED)
        grid = CellGrid(problem, Cells(Mesh(size), width))
        modes = grid.deposit(problem.start.stacks, problem.start.counts)
        return cls(problem, State.first(problem, grid, modes))

    @classmethod
    def wigner(
        cls, tournament: Tournament, start: float, mean: float, extent: float, nodes: int
    ) -> Self:
        """Wigner's law with this `mean`, with so many `nodes` to a mean, up to `extent` means.

        As in a solve, the gaps widen in the tail, and all grow with exponential blinds.
        """
        problem, width = checked_problem(tournament, None, start, _SETTLED), mean / nodes
        in_blinds = width / tournament.blind_at(start) if problem.rules.growth else None
        mesh = Mesh.reaching(extent * nodes, nodes, 0, 1 / nodes)
        grid = CellGrid(problem, Cells(mesh, width, in_blinds))
        shares = [
            formulas.wigner_pdf(each.stacks / mean) * each.mesh.volumes * each.width / mean
            for each in grid.layers
        ]
        modes = np.outer(problem.by_group, grid.to_modes(shares))
        return cls(problem, State.first(problem, grid, modes))

    def collocated(self) -> Self:
        """The same field with the steps that a solve gives the paper's terms: Radau's, on sines."""
        grid = self.state.grid
        assert isinstance(grid, CellGrid)
        sines = SineGrid(self.problem, grid.layers[0])
        modes = sines.to_modes(grid.to_counts(self.state.modes))
        return replace(self, state=replace(self.state, grid=sines, modes=modes))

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
        assert isinstance(grid, CellGrid)
        layers = grid.to_counts(self.state.modes.sum(axis=0))
        return [from_each_up(counts) - counts / 2 for counts in layers]
