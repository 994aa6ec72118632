import math
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pokerphysics as pp
from pokerphysics import formulas
from pokerphysics.solvers import iterate_scaling
from pokerphysics.solvers._scaling.paper import equation
from pokerphysics.solvers._scaling.paper.chebyshev import Interpolation, MappedGrid
from pokerphysics.solvers._scaling.paper.solve import _expand

solve = cache(pp.solve_scaling)
MU = 1.56215626852668


def test_the_papers_case_matches_an_independent_code():
    f = solve()
    assert abs(f.mu - MU) <= f.error_estimate < 1e-12
    assert f.mean_over_xhat == pytest.approx(2.3267718806857, abs=1e-11)
    assert f.mode == pytest.approx(0.5646931395552, abs=1e-9)
    assert f.median() == pytest.approx(0.837204229581, abs=1e-11)
    assert [f.moment(2), f.moment(3)] == pytest.approx([1.49082057765967, 3.0299757033863], 1e-12)
    assert f.cdf([0.5, 1, 2]) == pytest.approx(
        [0.246844194021, 0.602109911501, 0.912847581907], 1e-11
    )
    assert f.residual < 1e-12
    assert 1 < f.iterations < 10


@pytest.mark.parametrize(
    ("x", "density"),
    [(0.1, 0.2537208035792), (1, 0.572812010356), (5, 0.001265517358662), (20, 8.434064568433e-14)],
)
def test_the_density_keeps_its_digits_far_into_the_tail(x, density):
    assert solve()(x) == pytest.approx(density, rel=1e-10, abs=0)


@pytest.mark.parametrize(
    ("a", "mu"),
    [
        (0.25, 2.89017780857),
        (0.5, 2.48381259077),
        (1, 2.04351999745),
        (3, 1.25101908405),
        (3.5, 1.1220832095),
    ],
)
def test_other_intensities_match_an_independent_code(a, mu):
    assert solve(a).mu == pytest.approx(mu, abs=1e-10)


@pytest.mark.parametrize("a", [0.1, 2.0, 3.9])
@pytest.mark.parametrize("x", [0.3, 2.0, 9.0])
def test_the_solution_satisfies_the_equation_as_written(a, x):
    law = solve(a)

    def f(y):
        return law(y / law.mean_over_xhat) / law.mean_over_xhat

    def integral(function, start, end):
        points, weights = np.polynomial.legendre.leggauss(400)
        u = (points + 1) / 2
        return (end - start) * (u * weights) @ function(start + (end - start) * u**2)

    far = 40 * law.mean_over_xhat
    kernel = (
        f(x / 2) * integral(f, x / 2, far) / 4
        + integral(lambda y: f(x - y) * f(y), 0, x / 2) / 2
        + integral(lambda y: f(x + y) * f(y), 0, far) / 2
    )
    local = np.polynomial.Chebyshev.interpolate(f, 12, domain=[x - 0.25, x + 0.25])
    linear = local.deriv(2)(x) + x * local.deriv()(x) + (2 - a) * f(x)
    assert -linear == pytest.approx(a * kernel, rel=1e-6)


def test_the_plain_iteration_converges_to_the_same_law_at_second_order():
    errors = []
    for points in (1000, 2000):
        plain = iterate_scaling(points=points)
        errors.append(np.abs(plain.pdf - solve()(plain.x)).max())
    assert math.log2(errors[0] / errors[1]) == pytest.approx(2, abs=0.1)
    assert errors[1] < 2e-4
    assert iterate_scaling().mu == pytest.approx(MU, abs=4e-6)


@pytest.mark.parametrize("a", [1, 3])
def test_the_plain_iteration_agrees_at_other_intensities(a):
    assert iterate_scaling(a).mu == pytest.approx(solve(a).mu, abs=1e-5)


def test_the_ends_of_the_range_are_exact():
    x = np.linspace(0, 6, 25)
    assert solve(0)(x) == pytest.approx(formulas.wigner_pdf(x), rel=1e-13)
    assert solve(0).cdf(x) == pytest.approx(formulas.wigner_cdf(x), rel=1e-13)
    assert (solve(0).mu, solve(0).mode) == (math.inf, pytest.approx(math.sqrt(2 / math.pi)))
    for a in (4, 50):
        assert solve(a)(x) == pytest.approx(np.exp(-x), rel=1e-14)
        assert (solve(a).mu, solve(a).mode, solve(a).moment(3)) == (1, 0, pytest.approx(6))


@pytest.mark.parametrize(
    ("a", "limit"), [(5e-324, 0), (1e-9, 0), (1e-5, 0), (4 - 1e-6, 4), (4 - 1e-15, 4)]
)
def test_the_law_tends_to_its_limits(a, limit):
    x = np.linspace(0.1, 5, 50)
    assert solve(a).cdf(x) == pytest.approx(solve(limit).cdf(x), abs=abs(a - limit) + 1e-11)


@pytest.mark.parametrize("a", [1e-3, 0.1, 3.999, 4 - 1e-10])
def test_the_error_estimate_holds_against_a_different_finer_grid(a):
    law = solve(a)
    profile = law._shape.raw_log_density.__self__
    old = profile.grid
    grid = MappedGrid(old.size + 30, 2 * old.length, 1.2 * old.core, old.bend)
    finer = equation.ScalingEquation(a, grid, profile.rate).solve(profile, 1e-7)
    assert abs(law.mu - finer.mu) <= law.error_estimate < (1e-9 if a < 0.01 else 1e-12)
    for tol in (1e-3, 1e-6):
        rough = pp.solve_scaling(a, tol=tol)
        assert abs(rough.mu - finer.mu) <= rough.error_estimate <= tol


@pytest.mark.parametrize("size", [16, 17, 58, 250])
def test_the_quick_interpolation_matches_the_barycentric_matrix(size):
    grid, rng = MappedGrid(size, 400, 20, 10), np.random.default_rng(size)
    x, factors = 500 * rng.random((2, 3, size, 7)) ** 3
    matrix = grid.interpolation_matrix(x.ravel()).reshape(*x.shape, size)
    values, quick = rng.normal(size=size), Interpolation(grid, x)
    assert quick(values) == pytest.approx(matrix @ values, abs=1e-10)
    sums = np.einsum("srp,srpn->rn", factors[:2], matrix[:2])
    assert np.abs(quick.row_sums(*factors[:2]) - sums).max() < 1e-10 * np.abs(sums).max()


def test_the_expansion_for_rare_all_ins_meets_the_solver_within_its_error():
    expansion = _expand(1e-5)
    assert 0.2 < abs(expansion.mu - solve(1e-5).mu) / expansion.error_estimate < 0.7


@settings(max_examples=20)
@given(a=st.floats(0.3, 3.99), digits=st.integers(1, 10))
def test_any_tolerance_is_met_from_a_cold_start(a, digits):
    rough = pp.solve_scaling(a, tol=10.0**-digits)
    assert abs(rough.mu - pp.solve_scaling(a).mu) <= rough.error_estimate <= 10.0**-digits


def test_a_tolerance_looser_than_the_default_reaches_is_never_refused():
    assert pp.solve_scaling(1.5e-7, tol=1e-6).error_estimate <= 1e-6


def test_a_tolerance_out_of_reach_raises():
    with pytest.raises(pp.ConvergenceError, match="larger tol"):
        pp.solve_scaling(tol=1e-17)


def test_newton_out_of_steps_raises(monkeypatch):
    monkeypatch.setattr(equation, "_MAX_STEPS", 1)
    with pytest.raises(pp.ConvergenceError, match="did not converge"):
        pp.solve_scaling()


@pytest.mark.parametrize("bad", [-1, math.nan, math.inf, "2", [2], True, 1j])
@pytest.mark.parametrize("name", ["intensity", "tol"])
def test_bad_arguments_are_named(name, bad):
    with pytest.raises(pp.InputError, match=name):
        pp.solve_scaling(**{name: bad})
