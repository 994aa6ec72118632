"""The first grid of the finite-volume method."""

from pokerphysics._support.types import Array
from pokerphysics.solvers._finite_volume.grid import CellGrid
from pokerphysics.solvers._finite_volume.resolution import Resolution
from pokerphysics.solvers._finite_volume.sines import SineGrid
from pokerphysics.solvers._problem.grid import Grid
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._problem.scales import Scales


def start(problem: Problem, scales: Scales) -> tuple[Grid, Array]:
    """The first grid, and the starting stacks on it."""
    kind = SineGrid if problem.rules.is_diagonal else CellGrid
    grid = kind(problem, Resolution(problem).first_cells(scales))
    return grid, grid.deposit(problem.start.stacks, problem.start.counts)
