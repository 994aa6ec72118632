"""Encounters of any shape, which no fast path recognises."""

import math
from dataclasses import replace

import numpy as np
import pytest

import pokerphysics as pp
from pokerphysics import Encounter, Group
from pokerphysics.model.primitives import Stake
from pokerphysics.solvers._scaling.course import follow as course
from pokerphysics.solvers._scaling.course.lattice import State
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.solvers._scaling.panels.operator import Operator
from pokerphysics.terms import Drift, Duel, SmallPots, Term

T0, X, ROUGH = 100, np.linspace(0, 8, 161), 2e-3


def tournament(*terms, sigma=1.5, stack=20):
    return pp.Tournament(1000, stack, pp.ExponentialBlinds(1, T0), 10, sigma, 0, terms)


def solve(*terms, tol=ROUGH, **changes):
    return pp.solve_scaling(tournament=tournament(*terms, **changes), tol=tol)


def spelt_out(rate, stake=1.0):
    """A duel that no fast path recognises."""
    outcomes = [(0.5, lambda x, y, s=s: s * np.minimum(x, y)) for s in (stake, -stake)]
    return Encounter(lambda x, y: rate(np.minimum(x, y)) / 2 + 0 * x, outcomes)


def bully(rate=lambda x, y: 0.02 * x / (x + y)):
    def edge(x, y):
        return 0.5 + 0.1 * (x - y) / (x + y)

    loss = (lambda x, y: 1 - edge(x, y), lambda x, y: -np.minimum(x, y))
    return Encounter(rate, [(edge, np.minimum), loss], name="bully")


def assert_within_its_errors(law, exact):
    assert abs(law.depth / exact.depth - 1) <= law.error_estimate
    assert np.abs(law.cdf(X) - exact.cdf(X)).max() <= law.error_estimate
    assert law.mu == exact.mu or abs(law.mu - exact.mu) <= law.mu_error


def test_the_papers_duel_spelt_out_gives_the_papers_answers():
    law, exact = solve(spelt_out(lambda m: 0.02), tol=None), solve(Duel(0.02), tol=None)
    assert_within_its_errors(law, exact)
    assert max(law.error_estimate, np.abs(law(X) - exact(X)).max(), law.mu_error / 10) < 1e-4
    assert law.intensity == pytest.approx(2, abs=1e-3)
    assert law.relaxation_rate == pytest.approx(0.64931, abs=1e-4)
    assert law.chance_of_top(0.15, [0.25, 4]) == pytest.approx([0.040795, 0.502389], abs=1e-4)


@pytest.mark.parametrize(
    ("rate", "stake", "others"),
    [
        (lambda m: np.where(m < 10, 0.2, 0.03), 0.5, [SmallPots(lambda s: 0.05 * s)]),
        (lambda m: 0.02, 0.3, [SmallPots(lambda s: 3.0 * (s > 15)), Drift(lambda s: -s / 50)]),
    ],
)
def test_a_duel_spelt_out_agrees_with_its_fast_path(rate, stake, others):
    law = solve(spelt_out(rate, stake), *others)
    assert_within_its_errors(law, solve(Duel(rate, stake), *others, tol=1e-5))


def test_the_density_beside_a_step_in_sigma_is_the_exact_one():
    """Two groups play alike. With no encounters, D f is continuous and solves an ODE."""
    wild = [SmallPots(lambda s: 3.0 * (s > 15), who=name) for name in "ab"]
    model = replace(tournament(), terms=wild, groups=[Group("a", 0.3), Group("b", 0.7)])
    law = pp.solve_scaling(tournament=model)
    x = 15 * np.array([0.5, 0.99, 0.9999, 1.0001, 1.01, 2])
    diffusion = T0 / 2 * (1.5**2 + 9 * (x > 15))
    # The flux of chips is 0 everywhere: x (D f)′ − D f + x² f = 0.
    exact = x / diffusion * np.exp(-(x**2 - 15**2) / (2 * diffusion))
    found = law(x / law.depth)
    assert found / found[0] == pytest.approx(exact / exact[0], rel=1e-3)


def test_with_no_small_pots_the_short_stacks_match_a_monte_carlo():
    """The values are from 400,000 players for ten growth times, with each loser replaced."""
    pot = [(0.5, lambda x, y, s=s: s * np.minimum(np.minimum(x, y), 3.149)) for s in (1, -1)]
    law = solve(Encounter(0.12739, pot), Duel(0.008), sigma=0, tol=None)
    assert law.cdf([0.1, 0.5, 1, 2]) == pytest.approx([0.0308, 0.2178, 0.5616, 0.9317], abs=3e-4)


def test_an_unfair_rule_of_ones_own_obeys_the_law_of_the_second_moment():
    """The rule for one pair gives ⟨x²⟩ = σ²t₀ + t₀⟨ρ (2m² + 2(x − y)(2·edge − 1) m)⟩."""

    class Bullies(Term):
        def parts(self):
            return [bully(), SmallPots(2.0)]

    law = solve(Bullies())
    points, weights = np.polynomial.legendre.leggauss(300)
    unit = 20 * ((points + 1) / 2) ** 2
    mass, y = law(unit) * 20 * (points + 1) / 2 * weights, unit * law.depth
    x, m = y[:, None], np.minimum(y[:, None], y)
    pairs = 0.02 * x / (x + y) * (2 * m**2 + 0.4 * (x - y) ** 2 / (x + y) * m)
    second = T0 * (2.5**2 + mass @ pairs @ mass)
    assert law.moment(2) * law.depth**2 == pytest.approx(second, rel=2e-4)


def test_an_unfair_rule_of_a_duels_shape_takes_the_panels():
    """The starter always wins, and either player is as likely to start: that is a fair coin."""
    law = solve(Encounter(0.04, [(1, Stake(0.5))]), tol=None)
    assert_within_its_errors(law, solve(Duel(0.08, stake=0.5), tol=None))
    assert law.error_estimate < 1e-6


def test_the_deep_limit_of_shove_or_fold_matches_the_reference():
    law = solve(Duel(lambda m: 8 / m**2), sigma=1, tol=1e-4)
    assert [law.depth / math.sqrt(T0), law.moment(2)] == pytest.approx([2.694, 1.2393], rel=1e-3)
    assert law.cdf([0.25, 0.5, 1, 2]) == pytest.approx([0.0109, 0.1193, 0.5801, 0.9579], abs=1e-3)
    assert law.cdf(law.ppf(1e-15)) == pytest.approx(1e-15, rel=1e-3, abs=0)


@pytest.mark.parametrize("strength", [20, 40, 400])
def test_a_rate_that_is_infinite_at_0_gives_a_stable_law_whose_cdf_may_underflow(strength):
    """Duels add the same variance at every stack, which gives the second moment."""
    law = solve(Duel(lambda m: strength / m**2), sigma=1, tol=1e-4)
    assert law.moment(2) * law.depth**2 == pytest.approx(T0 * (1 + strength), rel=1e-4)
    shares = law.cdf(np.geomspace(1e-30, 1, 200))
    assert shares[0] < 1e-40
    assert (np.diff(shares) >= 0).all()
    assert law.cdf(law.ppf(1e-100)) == pytest.approx(1e-100, rel=1e-3, abs=0)


def test_a_disturbance_that_grows_on_all_panels_is_refused(monkeypatch):
    monkeypatch.setattr(Operator, "slowest_rate", lambda self, f: -0.5)
    with pytest.raises(pp.InputError, match="grows by e in 2 growth times"):
        solve(Duel(0.02, stake=0.5))


def test_shove_or_fold_nears_that_limit_as_the_ante_shrinks():
    law = solve(pp.ShoveOrFold(rate=12.5, ante=0.2), sigma=0, tol=5e-3)  # σ² = 2 · rate · ante² = 1
    assert 0 < 2.694 - law.depth / math.sqrt(T0) < 0.06
    assert law.moment(2) == pytest.approx(1.2393, abs=5e-3)


def test_short_jumps_at_a_rate_like_the_stack_squared_give_a_power_law():
    """They act as D = 0.15 x², under which the players above x fall like x^(−1/0.15)."""
    ante = [(0.5, lambda x, y, s=s: s * np.minimum(0.1, np.minimum(x, y))) for s in (1, -1)]
    law = solve(Encounter(lambda x, y: 0.3 * x**2, ante), tol=None)
    assert (law.mu, law.moment(7)) == (0, math.inf)
    assert np.diff(law.logsf([30, 60])) / math.log(2) == pytest.approx(-1 / 0.15, rel=0.02)


def test_with_no_wall_small_pots_like_the_root_give_the_exponential():
    law = solve(SmallPots(lambda s: np.sqrt(s) / 3), sigma=0)
    assert abs(law.depth / (T0 / 18) - 1) <= law.error_estimate
    assert np.abs(law.sf(X) - np.exp(-X)).max() <= law.error_estimate
    assert [law(0), law.mu] == pytest.approx([1, 1], abs=0.01)
    assert law.relaxation_rate == pytest.approx(1, abs=1e-3)  # Laguerre's polynomials


@pytest.mark.parametrize("rule", [Duel(0.02), spelt_out(lambda m: 0.02)])
def test_all_ins_alone_give_the_exponential_and_no_depth(rule):
    law = solve(rule, sigma=0)
    assert np.abs(law.sf(X) - np.exp(-X)).max() <= law.error_estimate + 1e-15
    assert (law.depth, law.intensity) == (None, pytest.approx(2, abs=1e-3))
    with pytest.raises(pp.InputError, match="no steady field"):
        _ = law.relaxation_rate


def test_of_two_steady_laws_the_one_that_the_start_leads_to_is_found():
    fierce = pp.Tournament(
        1000, 20, pp.ExponentialBlinds(1, T0), 10, lambda t, d: 1 + 29 * (d > 90), 0
    )
    depths = [pp.solve_scaling(tournament=replace(fierce, stack=s)).depth for s in (80, 100)]
    assert depths == pytest.approx([sigma * math.sqrt(math.pi * T0) / 2 for sigma in (1, 30)])


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (tournament(bully(lambda x, y: 0.05 + 0 * x)), "outgrow the blinds"),
        (tournament(Duel(0.02, stake=0.5), sigma=0), "nobody ever goes out"),
        (tournament(SmallPots(lambda s: 0.05 * s), sigma=0), "blinds outgrow the stacks"),
        (tournament(Encounter(0.01, [(0.5, 1.0), (0.5, -1.0)])), "more than a player has"),
    ],
)
def test_a_model_without_a_law_is_refused_with_the_cause(model, cause):
    with pytest.raises(pp.InputError, match=cause):
        pp.solve_scaling(tournament=model)


def test_the_jacobian_is_the_derivative_of_the_rate():
    groups = [Group("a", 0.3, 0.6), Group("b", 0.7)]
    terms = [bully(), Drift(np.tanh, who="a")]
    blinds = pp.ExponentialBlinds(1, T0)
    model = pp.Tournament(9, 20, blinds, 10, lambda t, d: d / 9, 0.01, terms, groups)
    lattice, rng = course._lattice(LateModel.of(model), 20, 20, 0.4), np.random.default_rng(0)
    counts = lattice.x * np.exp(-lattice.x / [[9], [15]]) * lattice.unit * lattice.mesh.volumes[1:]
    state = State.of(lattice, counts, np.log([0.3, 0.7]), math.inf)
    nudge = 1e-6 * state.unknowns * rng.normal(size=state.unknowns.size)
    low, high = (State(lattice, state.unknowns + side * nudge).rate() for side in (-1, 1))
    assert state.jacobian() @ nudge == pytest.approx((high - low) / 2, rel=1e-5, abs=1e-13)
