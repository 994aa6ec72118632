"""Orders of accuracy, on grids and steps that are held fixed."""

import math

import numpy as np
import pytest

import pokerphysics as pp
from pokerphysics.solvers._inspection import FixedMesh
from pokerphysics.solvers._problem.problem import checked_problem
from pokerphysics.solvers._problem.step import State
from pokerphysics.solvers._spectral.grid import LaguerreGrid
from pokerphysics.validation._claims._orders import TOURNAMENT, on_cells


@pytest.fixture(scope="module")
def exact():
    return pp.solve_fokker_planck(TOURNAMENT, 400, method="spectral", tol=1e-8).players_left[0]


def test_finite_volumes_are_of_second_order_in_space(exact):
    fine, coarse = (abs(above[0] / exact - 1) for above in on_cells(48).above)
    assert fine < 2e-4
    assert math.log2(coarse / fine) == pytest.approx(2, abs=0.1)


def test_extrapolation_gains_at_least_an_order(exact):
    coarse, fine = (abs(on_cells(n).players / exact - 1) for n in (16, 32))
    assert fine < 2e-5
    assert math.log2(coarse / fine) > 2.9


def test_the_series_converges_faster_than_second_order(exact):
    errors, problem = [], checked_problem(TOURNAMENT, None, None, 1e-6)
    for size in (48, 96):
        grid = LaguerreGrid(problem, size, 400 / size)
        first = FixedMesh(problem, State.first(problem, grid, grid.starting_modes()))
        state = first.advanced(400 * np.linspace(0, 1, 161) ** 3)
        errors.append(abs(state.players / exact - 1))
    assert errors[1] < 1e-5
    assert errors[0] / errors[1] > 8


def test_exponential_steps_are_of_third_order_in_time():
    origin = on_cells(16)
    coarse, fine, finest = (
        origin.advanced(np.linspace(400, 600, steps + 1)).players for steps in (16, 32, 256)
    )
    assert abs(fine / finest - 1) < 1e-8
    assert math.log2((coarse - finest) / (fine - finest)) == pytest.approx(3, abs=0.1)


def test_a_point_start_does_not_ring(reference):
    for state, _ in pp.solve_fokker_planck(reference, [500, 1000])._trajectory.steps:
        counts = state.grid.to_counts(state.modes)[0]
        assert counts.min() > -1e-9 * counts.max()
