"""One player's prospects, against exact solutions, the forward equation and tagged particles."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import erf

import pokerphysics as pp
from pokerphysics.solvers._backward.places import thinned

PAPER = pp.Tournament(1000, 50, pp.ExponentialBlinds(1, 400), sigma=1.5)
STACKS = np.array([0, 0.1, 1, 5, 20, 50, 100, 400, 50_000])


@pytest.fixture(scope="module")
def prospects():
    return pp.solve_backward(PAPER)


def lasting(time, stack):
    return erf(stack / np.sqrt(900 * np.expm1(time / 200)))


def test_without_all_ins_survival_is_the_error_function():
    prospects = pp.solve_backward(replace(PAPER, all_in_rate=0))
    times = np.array([[1], [30], [400], [1500]])
    assert prospects.survival(times, STACKS) == pytest.approx(lasting(times, STACKS), abs=1e-4)
    assert prospects.survival(0, [0, 1]).tolist() == [0, 1]
    expected = [quad(lasting, 0, prospects.finish, stack)[0] for stack in (5, 50, 400)]
    assert prospects.lifetime([5, 50, 400]) == pytest.approx(expected, abs=1e-4 * expected[1])


@pytest.mark.parametrize(
    "terms",
    [
        [],
        [pp.Duel(lambda m: 0.2 / (10 + m), 0.5), pp.SmallPots(lambda s: np.sqrt(s / 10))],
        [pp.Drift(lambda s: 0.2 * s / (50 + s)), pp.Rebuy(0.6, until=300)],
    ],
)
def test_the_chances_of_all_the_players_add_up_to_the_players_left(terms):
    blinds = pp.LevelBlinds(2.0 ** np.arange(12), 170)
    tournament = replace(PAPER, blinds=blinds, terms=terms)
    stacks = np.repeat([3, 20, 20, 45, 80, 110, 260], 20)
    left = pp.solve_fokker_planck(tournament, 420, stacks=stacks, start=100).players_left
    chances = pp.solve_backward(tournament, stacks, start=100).survival(420, stacks)
    assert chances.sum() == pytest.approx(left[0], rel=1e-4)


def test_tagged_particles_last_as_often_as_the_backward_equation_says():
    tournament = replace(PAPER, terms=[pp.Duel(0.02, 0.5), pp.Drift(lambda s: np.tanh(s / 80) / 4)])
    sizes = np.array([5.0, 25, 60, 200])
    stacks = np.repeat(sizes, 1000)
    exits = pp.simulate_particles(tournament, [150], stacks=stacks, runs=4, seed=1).exits
    observed = (exits > 150).reshape(4, 4, -1).mean(axis=(0, 2))
    chances = pp.solve_backward(tournament, stacks, tol=1e-2).survival(150, sizes)
    assert (np.abs(observed - chances) < 4 * np.sqrt(chances * (1 - chances) / 4000)).all()


def test_a_layer_is_resolved_even_where_the_field_has_nobody():
    """Short stacks drift up by 0.2 blinds a deal, and escape with the chance 1 − exp(−0.4 x)."""
    blinds = pp.LevelBlinds([1, 1000], 400)
    lift = pp.Drift(lambda s: 0.2 / (1 + (s / 100) ** 12))
    tournament = pp.Tournament(20, 300, blinds, sigma=1, all_in_rate=0, terms=[lift])
    stacks = np.array([0.25, 1, 5])
    chances = pp.solve_backward(tournament, tol=1e-3).survival(400, stacks)
    assert chances == pytest.approx(-np.expm1(-0.4 * stacks), abs=1e-3)


def test_a_small_stack_wins_as_often_as_its_share_of_the_chips(prospects):
    small = STACKS[:5]
    assert prospects.chance_of_top(1, small) == pytest.approx(small / 50_000, rel=1e-3)
    assert prospects.chance_of_top([150, 1000, 5000]) == pytest.approx([0.15, 1, 1], rel=1e-4)


@pytest.mark.parametrize(
    ("win_chance", "expected"),
    [
        (0.5, [0.040795, 0.080437, 0.155104, 0.288339, 0.502389]),
        (0.55, [0.051118, 0.099833, 0.188167, 0.336496, 0.557285]),
    ],
)
def test_a_field_in_the_scaling_regime_gives_the_universal_chances(win_chance, expected):
    law = pp.solve_scaling()
    stacks = law.ppf((np.arange(20_000) + 0.5) / 20_000)
    stacks *= law.mean_over_xhat * 1.5 * np.sqrt(200) / stacks.mean()
    prospects = pp.solve_backward(PAPER, stacks, win_chance=win_chance)
    found = prospects.chance_of_top(3000, stacks.mean() * np.array([0.25, 0.5, 1, 2, 4]))
    assert found == pytest.approx(expected, abs=1e-4)


def test_a_value_is_the_sum_over_places_and_the_values_add_up_to_the_pool(prospects):
    payouts = 100 / np.arange(1, 151)
    assert 1000 * prospects.value(payouts=payouts) == pytest.approx(payouts.sum(), rel=1e-4)
    small = STACKS[:-1]
    by_place = 70 * prospects.chance_of_top(3, small) - 20 * prospects.chance_of_top(1, small)
    assert prospects.value(small, [50, 70, 70, 0]) == pytest.approx(by_place, rel=2e-4)
    assert prospects.value([0, 7], np.full(1000, 3)).tolist() == [0, 3]


def test_many_places_are_thinned_without_changing_a_smooth_sum():
    rewards = np.random.default_rng(1).random(900)
    places, weights = np.transpose(list(thinned(rewards, 1000).items()))
    assert places.size < 50
    for chance in (lambda k: k, lambda k: -np.expm1(-k / 30), lambda k: np.sqrt(1001 - k)):
        assert weights @ chance(places) == pytest.approx(rewards @ chance(np.arange(1, 901)), 3e-5)


def test_players_who_have_yet_to_enter_count_among_the_places():
    tournament = replace(PAPER, all_in_rate=0, terms=[pp.LateEntry(3000, since=2000, until=2001)])
    prospects = pp.solve_backward(replace(tournament, players=10_000), tol=1e-3)
    assert prospects.chance_of_top([13_000, 8000, 4000]) == pytest.approx([1, 0.5, 0.1], rel=1e-3)


def test_a_player_who_will_not_rebuy_walks_alone():
    tournament = replace(PAPER, all_in_rate=0, terms=[pp.Rebuy(0.9, 500)])
    prospects = pickle.loads(pickle.dumps(pp.solve_backward(tournament, rebuys=False, tol=1e-3)))
    assert prospects.survival(400, STACKS) == pytest.approx(lasting(400, STACKS), abs=1e-3)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (lambda b: b.survival(100, 50_001), "50,000 chips in play"),
        (lambda b: b.survival(100, -1), "from 0"),
        (lambda b: b.survival(-1), "at least 0"),
        (lambda b: b.survival([1, 2], [1, 2, 3]), "as a column"),
        (lambda b: b.survival(np.arange(5000)), "1,000"),
        (lambda b: b.chance_of_top(0.15), "not a share"),
        (lambda b: b.value(50), "needs payouts"),
        (lambda b: b.value(50, np.ones(1001)), "prizes for this field"),
        (lambda b: pp.solve_backward(PAPER, win_chance=55), "win_chance"),
    ],
)
def test_bad_questions_are_refused(prospects, question, cause):
    with pytest.raises(pp.InputError, match=cause):
        question(prospects)
