"""Particles where σ or the drift depends on the stack.

The steps are coarse, for speed. The bias is in proportion to the step, so what a test allows is
0.3% at the default step.
"""

import numpy as np
import pytest
from scipy.special import erf

import pokerphysics as pp

FLAT = pp.LevelBlinds([1], 1)


def model(sigma, *terms, players=4000, stack=50, blinds=FLAT, **more):
    return pp.Tournament(players, stack, blinds, sigma=sigma, all_in_rate=0, terms=terms, **more)


def agrees(estimate, exact, step):
    return abs(estimate.value[0] - exact) <= 3 * estimate.error[0] + 0.3 * step * exact


@pytest.mark.parametrize(
    ("sigma", "function", "drift", "left"),
    [
        (0.3, lambda x: np.where(x > 10, 3, 0), 0, 3444.2),
        (1, lambda x: np.where(x < 10, 3, 0), 0, 3106.8),
        (0.2, lambda x: np.minimum(x / 3, 3), 0, 1589.5),
        (0.2, lambda x: np.minimum(x / 3, 3), lambda x: -0.2 * np.tanh(x / 10), 3142.4),
        (1.5, 0, lambda x: np.where(x < 5, 0.5, 0), 3047.5),
    ],
    ids=["step up", "step down", "kink", "a thin layer at the wall", "a step in the drift"],
)
def test_the_players_left_are_those_of_a_fine_mesh(sigma, function, drift, left):
    terms = pp.SmallPots(function), pp.Drift(drift)
    tournament = model(sigma, *terms, blinds=pp.ExponentialBlinds(1, 400))
    result = pp.simulate_particles(tournament, [400], runs=8, step=0.05)
    assert agrees(result.players_left, left, result.step)


def test_a_sigma_that_vanishes_at_zero_knocks_out_only_if_it_does_so_slowly():
    """With σ² = x a stack lasts with the chance 1 − exp(−2x/t). With σ = x/3 it lasts for ever."""
    for function, deals, lasts in ((np.sqrt, 100, 1 - np.exp(-1)), (lambda x: x / 3, 25, 1)):
        tournament = model(0, pp.SmallPots(function), players=1000)
        result = pp.simulate_particles(tournament, [deals], runs=6, step=0.1)
        assert agrees(result.players_left, 1000 * lasts, result.step)


def test_stacks_stop_where_sigma_is_zero():
    tournament = model(0, pp.SmallPots(lambda x: 2.0 * (x > 10)), players=1000, stack=30)
    stacks = pp.simulate_particles(tournament, [100], runs=8, step=0.05).stacks
    assert stacks.min() > 9.8
    assert (stacks > 10.2).mean() == pytest.approx(erf(20 / np.sqrt(800)), abs=0.025)


def test_each_group_and_each_deal_has_its_own_sigma():
    groups = [pp.Group("wild", 0.5), pp.Group("calm", 0.5)]
    wild = pp.SmallPots(lambda x: np.full_like(x, 4), who="wild")
    tournament = model(lambda time, depth: 1 + 2 * (time > 50), wild, stack=20, groups=groups)
    result = pp.simulate_particles(tournament, [100], runs=6, step=0.05)
    for name, variance in (("wild", 2100), ("calm", 500)):
        exact = 2000 * erf(20 / np.sqrt(2 * variance))
        assert agrees(result.groups[name].players_left, exact, result.step)


def test_heads_up_stays_fair():
    tournament = model(0.5, pp.SmallPots(lambda x: 3.0 * (x > 8)))
    result = pp.simulate_particles(tournament, [1e9], runs=3000, stacks=[5, 15], step=0.1)
    assert (result.stacks[:, 0] > 0).mean() == pytest.approx(0.25, abs=4 * 0.008)
