"""The starting stacks while they are still spikes too narrow for a series.

The players who have met no duel yet follow the images solution. So a survey takes their exact
distribution in place of the series' blurred one.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import ndtr

from pokerphysics._support.types import Array
from pokerphysics.solvers._problem.grid import Survey
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._problem.step import State
from pokerphysics.solvers._spectral.grid import LaguerreGrid

_POINTS = 8  # to a standard deviation: cubics between them are then good to 1e-6 of a spike
_REACH = 6  # in standard deviations
_NARROWEST = 1e-9  # in mean stacks


def survey(problem: Problem, origins: Sequence[State], state: State) -> Survey:
    """The distribution of a `state` that the steps from these `origins` led to."""
    grid, spread = state.grid, math.sqrt(state.diffusion_time)
    untouched = math.exp(-state.duels)
    is_spiky = spread < state.mean_stack / 2 and untouched > 1 / 2
    # Blurring costs a tenth of the root of the ties.
    matters = math.sqrt(problem.ties) > 10 * problem.tolerance and not problem.start.spread
    if not (isinstance(grid, LaguerreGrid) and is_spiky and matters):
        return grid.survey(state.modes, state.time)
    rest = grid.survey(state.modes - untouched * _carried([*origins, state]), state.time)
    stacks, images = _images(problem, max(spread, _NARROWEST * state.mean_stack), rest.stacks)
    others = CubicSpline(rest.stacks, np.array([rest.above, rest.density]), axis=2)(stacks)
    return Survey(stacks, *(others + untouched * images[:, None]))


def _carried(states: list[State]) -> Array:
    """What diffusion and the changes of grid alone have made of the first modes."""
    grid, modes, diffusion_time = states[0].grid, states[0].modes, 0.0
    for state in states[1:]:
        assert isinstance(grid, LaguerreGrid)
        modes = modes * np.exp((diffusion_time - state.diffusion_time) / 2 * grid.decay)
        if state.grid is not grid:
            assert isinstance(state.grid, LaguerreGrid)
            grid, modes = state.grid, grid.moved(modes, state.grid)
        diffusion_time = state.diffusion_time
    return modes


def _images(problem: Problem, spread: float, nodes: Array) -> tuple[Array, Array]:
    """The images solution, on a lattice of points about each spike and near each of the `nodes`."""
    spacing, stacks, (players,) = spread / _POINTS, problem.start.stacks, problem.start.counts
    centres = np.concatenate([-stacks[::-1], stacks]) / spacing
    counts = np.concatenate([-players[::-1], players])
    near = np.rint(centres)[:, None] + np.arange(-_REACH * _POINTS, _REACH * _POINTS + 1)
    points, index = np.unique(np.append(near, np.floor(nodes / spacing)), return_inverse=True)
    z = (near - centres[:, None]) / _POINTS

    def total(values: Array) -> Array:
        weights = (counts[:, None] * values).ravel()
        return np.asarray(np.bincount(index[: near.size], weights, points.size), dtype=float)

    steps = np.append(counts[::-1].cumsum()[::-1], 0.0)[np.searchsorted(centres, points, "right")]
    above = steps + total(ndtr(-z) - (z < 0))
    density = total(np.exp(-z * z / 2)) / (spread * math.sqrt(2 * math.pi))
    kept = (points >= 0) & (points * spacing <= nodes[-1])
    return points[kept] * spacing, np.array([above[kept], density[kept]])
