"""Solutions on grids and steps that are held fixed, from which orders of accuracy are observed."""

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._fokker_planck.cells import Cells
from pokerphysics.solvers._fokker_planck.finite_volume import CellGrid
from pokerphysics.solvers._fokker_planck.problem import Problem
from pokerphysics.solvers._fokker_planck.stepping.march import take_step
from pokerphysics.solvers._fokker_planck.stepping.step import State
from pokerphysics.solvers._mesh import Mesh


def on_cells(problem: Problem, size: int, width: float) -> State:
    """The starting stacks on `size` cells of this `width`, and on half as many twice as wide."""
    grid = CellGrid(problem, Cells(Mesh(size), width))
    return State.first(problem, grid, grid.deposit(problem.stacks, problem.counts))


def advance(problem: Problem, state: State, times: Array) -> State:
    """Step from the first of these times through the others, on the state's own grid."""
    for end in times[1:]:
        state = take_step(problem, state, float(end)).at(end)
    return state


def before_extrapolation(state: State) -> Array:
    """The players on the fine mesh of a finite-volume state, and on the coarse one."""
    assert isinstance(state.grid, CellGrid)
    return np.array([counts.sum() for counts in state.grid.to_counts(state.modes)])
