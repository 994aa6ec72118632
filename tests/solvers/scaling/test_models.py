"""The scaling law of models other than the paper's."""

import math
import pickle
from functools import cache

import numpy as np
import pytest
from scipy import integrate, special

import pokerphysics as pp
from pokerphysics.terms import Drift, Duel, LateEntry, Rebuy, SmallPots

T0, SIGMA = 400, 1.5
XHAT = SIGMA * math.sqrt(T0 / 2)
X = np.linspace(0, 8, 161)


def tournament(*terms, **changes):
    arguments = {"blinds": pp.ExponentialBlinds(1, T0), "sigma": SIGMA, "all_in_rate": 0}
    return pp.Tournament(1000, 50, terms=terms, **arguments | changes)


@cache
def solve(*terms, tol=None, **changes):
    return pp.solve_scaling(tournament=tournament(*terms, **changes), tol=tol)


def assert_same(law, exact):
    assert abs(law.depth / exact.depth - 1) <= law.error_estimate < 1e-6
    assert np.abs(law.cdf(X) - exact.cdf(X)).max() <= law.error_estimate
    assert np.abs(law(X) - exact(X)).max() <= law.error_estimate * exact(exact.mode)


def test_a_model_that_reduces_to_the_papers_gets_twelve_digits():
    terms = Duel(0.002), SmallPots(2), Rebuy(0.5, 300), LateEntry(100, 200), Duel(0, stake=0.5)
    law = solve(*terms, all_in_rate=0.003)
    assert abs(law.mu - 1.56215626852668) <= law.error_estimate == law.mu_error < 1e-12
    assert law.depth == pytest.approx(2.3267718806857 * 2.5 * math.sqrt(T0 / 2), rel=1e-11)
    assert solve(Duel(0.02)).mu == 1


def test_functions_of_the_depth_are_solved_with_it():
    law = solve(sigma=lambda t, depth: 1 + depth / 100, all_in_rate=lambda t, d: 0.2 / (10 + d))
    frozen = solve(sigma=1 + law.depth / 100, all_in_rate=0.2 / (10 + law.depth))
    assert_same(law, frozen)
    assert abs(law.mu - frozen.mu) <= law.mu_error < 1e-6
    assert law.intensity == pytest.approx(frozen.intensity, rel=1e-8)
    assert law.mode == pytest.approx(frozen.mode, abs=1e-6)
    assert law.logsf([20, 500]) == pytest.approx(frozen.logsf([20, 500]), rel=1e-6)


def test_half_stakes_match_a_plain_lattice_solver():
    law = solve(Duel(0.02, stake=0.5))
    assert [law.mean_over_xhat, law.moment(2)] == pytest.approx([2.0548, 1.5691], rel=3e-4)
    assert (law.mu, law.intensity) == (math.inf, 0)
    assert pickle.loads(pickle.dumps(law)).sf(3) == law.sf(3)


def test_a_falling_rate_matches_a_plain_lattice_solver():
    law = solve(Duel(lambda m: 0.2 / (10 + m)))
    assert [law.mean_over_xhat, law.moment(2)] == pytest.approx([2.13396, 1.35997], rel=1e-5)
    # Far out, f = A X exp(−μX).
    assert law.logpdf(50) - law.logpdf(70) == pytest.approx(20 * law.mu - math.log(1.4), abs=0.01)


@pytest.mark.parametrize("c", [0.08, 0.5, 0.9])
def test_sigma_like_the_stack_gives_the_exact_power_law(c):
    """With D = 1 + cx² in units of x̂, f ∝ x (1 + cx²)^(−1 − 1/2c)."""
    law = solve(SmallPots(lambda s: math.sqrt(2 * c / T0) * s))
    mean = special.beta(1 / 2, (1 / c - 1) / 2) / (2 * math.sqrt(c))
    assert abs(law.mean_over_xhat / mean - 1) <= law.error_estimate < 1e-6
    x = np.array([0.1, 1, 10, 1e3, 1e12][: 3 if c < 0.2 else 5])
    assert law.sf(x) == pytest.approx((1 + c * (mean * x) ** 2) ** (-0.5 / c), rel=1e-5, abs=0)
    assert law.mu == 0
    assert law.moment(2) == pytest.approx(2 / (1 - 2 * c) / mean**2 if c < 0.5 else math.inf)
    assert law.mean() == pytest.approx(1, abs=1e-6)
    # The spectrum of a Pearson diffusion: one more eigenvalue, or else the edge of the continuum.
    assert law.relaxation_rate == pytest.approx(2 - 6 * c if c < 0.2 else (1 - c) ** 2 / (4 * c))


@pytest.mark.parametrize(
    ("sigma", "mu_over_depth"),
    [(lambda s: (s / 10) ** 0.5, 20 / T0), (lambda s: np.where(s > 30, 3, 0), math.inf)],
)
def test_any_small_pots_alone_give_the_exact_law(sigma, mu_over_depth):
    """No chips cross a stack x, so f = x exp(−∫x/D) / D."""
    law = solve(SmallPots(sigma))

    def diffusion(x):
        return XHAT**2 + T0 / 2 * sigma(x) ** 2

    for x in (3, 29.9, 30.1, 200):
        hazard = integrate.quad(lambda y: y / diffusion(y), 0, x, points=[30])[0]
        assert abs(law.sf(x / law.depth) - math.exp(-hazard)) <= law.error_estimate < 1e-6
    assert law.mu == pytest.approx(mu_over_depth * law.depth)


HARD = {
    "tenth": [Duel(0.5, stake=0.1)],
    "nine tenths": [Duel(0.01, stake=0.9)],
    "step": [Duel(lambda m: np.where(m < 20, 0.05, 0.01), stake=0.5)],
    "singular": [Duel(lambda m: 0.02 * np.exp(-m / 30) / m**0.5), Duel(0.02, stake=0.3)],
    "rich get richer": [Drift(lambda s: 5 * s / (50 + s))],
    "mean reversion": [Drift(lambda s: -s), Duel(0.01, stake=0.5)],
}


@pytest.mark.parametrize("name", HARD)
def test_hard_models_obey_the_law_of_the_second_moment(name):
    """The rules for one player give ⟨x²⟩ = 2⟨D⟩ + 2t₀⟨x(v − v̄)⟩ + t₀⟨rate · (stake · m)²⟩."""
    law = solve(*HARD[name])
    points, weights = np.polynomial.legendre.leggauss(8)
    edges = np.union1d(np.geomspace(1e-9, 40, 500), [20 / law.depth])
    half = np.diff(edges)[:, None] / 2
    unit = (edges[:-1, None] + half * (points + 1)).ravel()
    x, mass = unit * law.depth, law(unit) * (half * weights).ravel()
    growth = 2 * XHAT**2
    for term in HARD[name]:
        if isinstance(term, Duel):
            growth += T0 * (2 * mass * law.sf(unit)) @ (term.rate_at(x) * (term.stake * x) ** 2)
        else:
            growth += 2 * T0 * (mass * (x - law.depth)) @ term.velocity_at(x)
    assert law.error_estimate < 1e-6
    assert law.moment(2) * law.depth**2 == pytest.approx(growth, rel=1e-6)


def test_the_error_estimate_holds_against_a_tighter_solve():
    assert_same(solve(*HARD["step"]), solve(*HARD["step"], tol=2e-8))


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (tournament(Duel(lambda m: 0.011 + 0.1 / (10 + m))), "all-ins outpace the blinds"),
        (tournament(Drift(lambda s: 0.003 * s, name="skill")), "under skill a long stack"),
        (tournament(SmallPots(lambda s: 0.1 * s)), "hold all the chips"),
        (tournament(SmallPots(lambda s: 0.001 * s**1.5)), "hold all the chips"),
        (tournament(sigma=lambda t, depth: 1 + t / 1000), "sigma changes with time"),
        (tournament(Duel(lambda m: 0.1 / (1 + np.floor(m)))), "steps or kinks"),
        (tournament(Duel(lambda m: 0.1 - m / 1000)), "not negative"),
        (tournament(blinds=pp.LevelBlinds([1, 2, 4], 100)), "needs ExponentialBlinds"),
        ("the main event", "must be a Tournament"),
    ],
)
def test_a_model_without_a_law_is_refused_with_the_cause(model, cause):
    with pytest.raises(pp.InputError, match=cause):
        pp.solve_scaling(tournament=model)


def test_an_intensity_and_a_tournament_conflict():
    with pytest.raises(pp.InputError, match="one or the other"):
        pp.solve_scaling(1, tournament=tournament())


def test_a_tolerance_out_of_reach_raises():
    with pytest.raises(pp.ConvergenceError, match="larger tol"):
        solve(Drift(np.tanh), tol=1e-13)
