"""The integrators, on equations that have nothing to do with poker."""

import math

import numpy as np
import pytest
from scipy.linalg import expm

from pokerphysics.solvers._timestepping import collocation, tridiagonal
from pokerphysics.solvers._timestepping.implicit import Implicit

RADAU = collocation.radau(8)


def test_collocation_meets_an_exact_solution_to_a_high_order_and_bounds_its_error():
    decay = np.array([0.0, 1.0, 30.0, 1e6])

    def errors(length):
        """u = 2 + cos t solves u′ = −(eᵗ λ + 1) u + u² / 4 + s(t), for the right s."""
        t = length * RADAU.nodes[:, None]
        u = 2 + np.cos(t)
        source = -np.sin(t) + (np.exp(t) * decay + 1) * u - u * u / 4
        linear = collocation.Linear(length * np.exp(t[:, 0]), np.full(t.size, length))
        found = collocation.step(
            RADAU,
            lambda v: (linear, length * (v * v / 4 + source)),
            np.full(4, 3.0),
            decay,
            lambda change: np.abs(change).max(),
            1e-12,
        )
        fractions = np.linspace(0, 1, 101)
        values = np.array([found.at(each) for each in fractions])
        return np.abs(values - 2 - np.cos(length * fractions)[:, None]).max(), found.error

    (long, estimate), (short, _) = errors(1.6), errors(0.8)
    assert long < min(estimate, 1e-8)
    assert math.log2(long / short) > 8


@pytest.mark.parametrize(("stages", "rise"), [(5, 0), (6, 1), (6, 12), (8, 30)])
def test_collocation_solves_its_linear_equations_whether_their_roots_are_real_or_not(stages, rise):
    scheme, decay = collocation.radau(stages), np.array([0.0, 0.7, 50.0])
    linear = collocation.Linear(np.exp(rise * (scheme.nodes - 1)), 0.3 + scheme.nodes)
    forcing = np.random.default_rng(stages).normal(size=(stages + 1, 3))
    found = collocation.step(
        scheme, lambda _: (linear, forcing), np.ones(3), decay, np.linalg.norm, 1e-9
    )
    losses = (linear.diffusion[:, None] * decay + linear.damping[:, None]) * found.values
    assert found.slopes[1:] == pytest.approx((forcing - losses)[1:], abs=1e-8)


def test_collocation_that_diverges_has_an_error_like_its_values():
    linear = collocation.Linear(*np.ones((2, RADAU.nodes.size)))
    found = collocation.step(
        RADAU,
        lambda u: (linear, 40 * u + np.zeros((9, 1))),
        np.ones(1),
        np.ones(1),
        np.linalg.norm,
        1e-6,
    )
    assert found.error > 0.1 * abs(found.values).max()


def test_the_implicit_propagator_solves_a_forced_system_and_knows_its_error():
    rng = np.random.default_rng(1)
    bands = np.array([[1.0], [-2.2], [1.2]]) * rng.uniform(0.5, 2, 12)
    bands[0, 0] = bands[2, -1] = 0
    terms = rng.normal(size=(3, 12))
    # The forcing and its derivatives become three more unknowns, and the system is homogeneous.
    whole = np.diag(np.append(np.zeros(12), [1, 1]), -1)
    whole[:12] = np.column_stack([*tridiagonal.times(bands[:, None], np.eye(12)), *terms])
    start, implicit = np.append(np.zeros(12), [1, 0, 0]), Implicit(bands)
    assert implicit.advance(terms, 0.1) == pytest.approx((expm(0.1 * whole) @ start)[:12], abs=1e-7)
    end = implicit.advance(terms, 1.0)
    error = end - (expm(whole) @ start)[:12]
    assert implicit.error(terms, end) == pytest.approx(error, abs=0.02 * np.abs(error).max())
