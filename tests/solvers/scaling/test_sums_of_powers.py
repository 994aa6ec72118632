"""The tail rate when the rules near their asymptotes slowly."""

import math

import numpy as np
import pytest

import pokerphysics as pp


def solve(*terms):
    tournament = pp.Tournament(1000, 50, pp.ExponentialBlinds(1, 400), 10, 1, 0, terms)
    return pp.solve_scaling(tournament=tournament)


def pots(variance):
    return pp.SmallPots(lambda x: np.sqrt(variance(x)))


@pytest.mark.parametrize(
    ("slope", "size", "power"), [(0.1, 0.3, 0.9), (0.09, 0.25, 0.8), (0.1, 0.3, 0.999)]
)
def test_only_the_highest_power_sets_mu(slope, size, power):
    law = solve(pots(lambda x: slope * x + size * x**power))
    assert abs(law.mu - 2 * law.depth / (400 * slope)) <= law.mu_error < 1e-5 * law.mu


def test_a_drift_that_is_a_sum_of_powers_counts_only_by_its_slope():
    law = solve(pots(lambda x: 0.1 * x), pp.Drift(lambda x: x / 800 - 0.01 * x**0.95))
    assert abs(law.mu - law.depth / (400 * 0.1)) <= min(law.mu_error, 1e-5 * law.mu)


@pytest.mark.parametrize(
    ("variance", "slope"),
    [
        (lambda x: 0.1 * x + x / np.log(3 + x), 0.1),
        (lambda x: 0.1 * x + 0.1 * x**0.99 + 0.1 * x**0.98, 0.1),
        (lambda x: 0.1 * x / np.log(3 + x), 0),
        (lambda x: 0.1 * x**0.9995, 0),
        (lambda x: 0.1 * x + 1e-3 * x**1.001, math.inf),
        (lambda x: 0.01 * x * np.log(3 + x), math.inf),
    ],
)
def test_the_stated_error_covers_slower_approaches(variance, slope):
    law = solve(pots(variance))
    exact = 2 * law.depth / (400 * slope) if slope else math.inf
    assert law.mu == exact or abs(law.mu - exact) <= law.mu_error


def test_the_stated_error_covers_all_ins_that_end_beyond_the_panels():
    """The fit cannot see it, but from 12,000 blinds on each doubling halves the merging."""
    law = solve(pp.Duel(lambda m: np.where(m < 6000, 0.005, 1e-5)))
    assert law.mu_error > math.log(2) * law.depth / 12_000


def test_a_moment_that_rests_on_the_continued_tail_is_refused():
    law = solve(pots(lambda x: 0.1 * x + 0.3 * x**0.9))
    with pytest.raises(pp.ConvergenceError, match="lower order"):
        law.moment(40)
