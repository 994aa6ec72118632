"""Orders of accuracy, on grids and steps that are held fixed."""

import math

import mpmath
import numpy as np
import pytest
from scipy.linalg import expm

import pokerphysics as pp
from pokerphysics.solvers._fokker_planck import finite_volume, fixed, spectral
from pokerphysics.solvers._fokker_planck.operators import Tridiagonal
from pokerphysics.solvers._fokker_planck.problem import Problem
from pokerphysics.solvers._fokker_planck.stepping import collocation
from pokerphysics.solvers._fokker_planck.stepping.march import initial_state, march
from pokerphysics.solvers._fokker_planck.stepping.propagators import Implicit, phi_functions
from pokerphysics.solvers._fokker_planck.stepping.step import State
from pokerphysics.validation._claims._orders import PROBLEM, TOURNAMENT, on_cells


def advance(state, times):
    return fixed.advance(PROBLEM, state, times)


@pytest.fixture(scope="module")
def exact():
    return pp.solve_fokker_planck(TOURNAMENT, 400, method="spectral", tol=1e-8).players_left[0]


def test_finite_volumes_are_of_second_order_in_space(exact):
    fine, coarse = np.abs(fixed.before_extrapolation(on_cells(48)) / exact - 1)
    assert fine < 2e-4
    assert math.log2(coarse / fine) == pytest.approx(2, abs=0.1)


def test_extrapolation_gains_at_least_an_order(exact):
    coarse, fine = (abs(on_cells(n).players / exact - 1) for n in (16, 32))
    assert fine < 2e-5
    assert math.log2(coarse / fine) > 2.9


def test_the_series_converges_faster_than_second_order(exact):
    errors = []
    for size in (48, 96):
        grid = spectral.LaguerreGrid(PROBLEM, size, 400 / size)
        state = advance(
            State.first(PROBLEM, grid, grid.starting_modes()), 400 * np.linspace(0, 1, 161) ** 3
        )
        errors.append(abs(state.players / exact - 1))
    assert errors[1] < 1e-5
    assert errors[0] / errors[1] > 8


def test_exponential_steps_are_of_third_order_in_time():
    origin = on_cells(16)
    coarse, fine, finest = (
        advance(origin, np.linspace(400, 600, steps + 1)).players for steps in (16, 32, 256)
    )
    assert abs(fine / finest - 1) < 1e-8
    assert math.log2((coarse - finest) / (fine - finest)) == pytest.approx(3, abs=0.1)


def test_collocation_meets_an_exact_solution_to_a_high_order_and_bounds_its_error():
    decay = np.array([0.0, 1.0, 30.0, 1e6])

    def errors(length):
        """u = 2 + cos t solves u′ = −(eᵗ λ + 1) u + u² / 4 + s(t), for the right s."""
        t = length * collocation.NODES[:, None]
        u = 2 + np.cos(t)
        source = -np.sin(t) + (np.exp(t) * decay + 1) * u - u * u / 4
        linear = collocation.Linear(length * np.exp(t[:, 0]), np.full(t.size, length))
        found = collocation.step(
            lambda v: (linear, length * (v * v / 4 + source)),
            np.full(4, 3.0),
            decay,
            lambda change: np.abs(change).max(),
            1e-12,
        )
        fractions = np.linspace(0, 1, 101)
        values = np.array([collocation.at(found.values, each) for each in fractions])
        return np.abs(values - 2 - np.cos(length * fractions)[:, None]).max(), found.error

    (long, estimate), (short, _) = errors(1.6), errors(0.8)
    assert long < min(estimate, 1e-8)
    assert math.log2(long / short) > 8


def test_collocation_that_diverges_has_an_error_like_its_values():
    linear = collocation.Linear(*np.ones((2, collocation.NODES.size)))
    found = collocation.step(
        lambda u: (linear, 40 * u), np.ones(1), np.ones(1), np.linalg.norm, 1e-6
    )
    assert found.error > 0.1 * abs(found.values).max()


def test_a_point_start_does_not_ring(reference):
    problem = Problem(reference, 0.0, np.array([100.0]), np.array([1e4]), 1e-4, 500.0)
    for _, state in march(problem, initial_state(problem, finite_volume.start), 1000.0):
        cells = state.grid.to_counts(state.modes)[0]
        assert cells.min() > -1e-9 * cells.max()


def test_phi_functions_keep_their_digits():
    z = -np.logspace(-9, 6, 46)
    with mpmath.workdps(60):
        exact = [
            [float(mpmath.hyp1f1(1, k + 1, x) / math.factorial(k)) for x in z] for k in range(4)
        ]
    assert phi_functions(z) == pytest.approx(np.array(exact), rel=1e-12, abs=1e-80)


def test_the_implicit_propagator_solves_a_forced_system_and_knows_its_error():
    rng = np.random.default_rng(1)
    bands = np.array([[1.0], [-2.2], [1.2]]) * rng.uniform(0.5, 2, 12)
    bands[0, 0] = bands[2, -1] = 0
    matrix, terms = Tridiagonal(bands), rng.normal(size=(4, 12))
    # The forcing and its derivatives become three more unknowns, and the system is homogeneous.
    whole = np.diag(np.append(np.zeros(12), [1, 1]), -1)
    whole[:12] = np.column_stack([*map(matrix.forward, np.eye(12)), *terms[1:]])
    start, implicit = np.append(terms[0], [1, 0, 0]), Implicit(matrix)
    assert implicit.advance(terms, 0.1) == pytest.approx((expm(0.1 * whole) @ start)[:12], abs=1e-7)
    end = implicit.advance(terms, 1.0)
    error = end - (expm(whole) @ start)[:12]
    assert implicit.error(terms, end) == pytest.approx(error, abs=0.02 * np.abs(error).max())
