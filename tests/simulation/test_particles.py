"""The particles against exact solutions, and against a lattice solver's values for each term.

Each comparison is seeded, and allows LIMIT standard errors. Where the step is coarse for speed, a
test says what bias it allows besides.
"""

import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.special import erf, erfc

from pokerphysics import (
    Drift,
    Duel,
    Encounter,
    ExponentialBlinds,
    InputError,
    LateEntry,
    LevelBlinds,
    Rebuy,
    SmallPots,
    Tournament,
    simulate_particles,
)

LIMIT = 4
BLINDS, FLAT = ExponentialBlinds(1, 400), LevelBlinds([1], 1)


def model(*terms, players=1000, stack=50, blinds=BLINDS, sigma=1.5):
    return Tournament(players, stack, blinds, sigma=sigma, all_in_rate=0, terms=terms)


def tau(time):
    """∫ σ²b² dt for `model`."""
    return 1.5**2 * 200 * np.expm1(np.divide(time, 200))


def agrees(estimate, exact, bias=0.0):
    return np.all(abs(estimate.value - exact) <= LIMIT * estimate.error + bias * np.abs(exact))


@pytest.mark.parametrize(
    ("stack", "blinds", "times", "variance"),
    [
        (50, BLINDS, [800, 200], tau),
        (1e5, BLINDS, [3400], tau),
        (0.01, FLAT, [1e-4], lambda t: 2.25 * t),
        (50, LevelBlinds([1, 100], 300), [300, 300.1], lambda t: 2.25 * (300 + 1e4 * (t - 300))),
        (50, lambda t: 1 if t < 30 else 100, [30.1], lambda t: 2.25 * (30 + 1e4 * (t - 30))),
    ],
    ids=["paper", "deep", "shallow", "levels", "a jump in a function"],
)
def test_small_pots_alone_give_the_error_function(stack, blinds, times, variance):
    result = simulate_particles(model(stack=stack, blinds=blinds), times, runs=12)
    assert agrees(result.players_left, 1000 * erf(stack / np.sqrt(2 * variance(np.array(times)))))
    assert result.players_left.value.min() < 800


@pytest.mark.parametrize(
    ("terms", "players_left", "second_moment"),
    [
        ([Duel(0.02, stake=0.5)], [749.465, 448.378], [1.47886, 1.534]),
        ([Duel(lambda m: 0.2 / (10 + m))], [700.606, 420.999], [1.31758, 1.35453]),
        (
            [Duel(0.005), Drift(lambda s: 0.05 * s / (50 + s))],
            [673.596, 396.326],
            [1.39839, 1.4664],
        ),
    ],
    ids=["half stake", "rate by stack", "drift"],
)
def test_each_term_gives_the_values_of_a_lattice_solver(terms, players_left, second_moment):
    result = simulate_particles(model(*terms), [200, 400], runs=40, step=0.04)
    assert agrees(result.players_left, players_left)
    assert agrees(result.second_moment, second_moment)
    assert (result.players_left.error < 0.006 * np.array(players_left)).all()


@pytest.mark.parametrize(
    ("changes", "variance"),
    [
        ({"blinds": lambda t: 30 if 700 <= t < 701 else 1}, 2.25 * (999 + 900)),
        ({"sigma": lambda t, depth: 60 if 700.3 <= t < 701.3 else 1}, 999 + 3600),
        ({"sigma": lambda t, depth: 6 if t % 20 < 1 else 1}, 950 + 50 * 36),
    ],
    ids=["blinds", "sigma", "sigma, again and again"],
)
def test_a_change_that_lasts_one_deal_is_seen(changes, variance):
    tournament = model(**{"blinds": FLAT, **changes})
    result = simulate_particles(tournament, [1000], runs=12, step=0.1)
    assert agrees(result.players_left, 1000 * erf(50 / math.sqrt(2 * variance)))


def test_all_ins_that_last_one_deal_are_seen():
    tournament = Tournament(2, 1, FLAT, all_in_rate=lambda t, depth: 2.0 * (700 <= t < 701))
    result = simulate_particles(tournament, [1000], stacks=np.linspace(1e6, 2e6, 1000), step=0.1)
    assert agrees(result.players_left, 1000 * math.exp(-0.5))


def test_progress_rises_to_one():
    done = []
    simulate_particles(model(players=9), [50, 1e9], runs=3, step=0.1, progress=done.append)
    assert done == sorted(done)
    assert 0 < done[0] < done[len(done) // 2] < done[-1] == 1


def test_fast_all_ins_knock_out_a_quarter_of_their_players():
    stacks = np.linspace(1e6, 2e6, 2000)  # too deep for small pots, and with no ties
    tournament = Tournament(2, 1, FLAT, all_in_rate=600, terms=[Duel(400)])
    result = simulate_particles(tournament, [0.002], runs=30, stacks=stacks, step=0.02)
    assert agrees(result.players_left, 2000 * math.exp(-0.5))


def test_sigma_may_depend_on_the_time_and_on_the_depth_of_each_run():
    """With σ = depth / 10 = 5 N₀ / N, the deals are ∫ erf²(x₀ / √(2τ)) dτ / 25."""
    tournament = model(blinds=FLAT, sigma=lambda time, depth: depth / 10)
    deals = quad(lambda t: erf(50 / math.sqrt(2 * t)) ** 2 / 25, 0, 5000)[0]
    assert agrees(simulate_particles(tournament, [deals]).players_left, 1000 * erf(0.5))


@pytest.mark.parametrize("chance", [0.6, 1])
def test_rebuys_follow_the_exact_series(chance):
    result = simulate_particles(model(Rebuy(chance, 400)), [400, 600], step=0.02)
    k = np.arange(1, 100)
    exits = 1000 * np.sum(chance ** (k - 1) * erfc(k * 50 / np.sqrt(2 * tau(400))))
    left = result.players_left
    assert abs(left.value[0] - (1000 - (1 - chance) * exits)) <= LIMIT * left.error[0]
    assert agrees(result.entries, chance * exits)
    assert left.value[1] < 0.8 * left.value[0]


def test_late_entrants_join_given_stacks_at_a_later_start():
    def survival(stack, since):
        return erf(stack / math.sqrt(2 * (tau(500) - tau(since))))

    entry, stacks = LateEntry(901.5, until=400, since=100), [10] * 300 + [100] * 200
    result = simulate_particles(model(), [500], stacks=stacks, start=200, late_entry=entry)
    late = quad(lambda since: 3.005 * survival(50, since), 200, 400)[0]
    assert agrees(result.players_left, 300 * survival(10, 200) + 200 * survival(100, 200) + late)
    assert result.entries.value == pytest.approx([601])
    assert (result.exits[:, :300] > 500).mean() == pytest.approx(survival(10, 200), abs=0.016)


def test_heads_up_is_the_gamblers_ruin():
    """It lasts xy / σ²b² deals on average, and the winner is in proportion to the chips."""
    result = simulate_particles(model(blinds=FLAT), [1e9], runs=4000, stacks=[10, 30], step=0.05)
    deals = result.exits.min(axis=1)
    assert abs(deals.mean() - 300 / 2.25) < LIMIT * deals.std() / 4000**0.5
    assert np.isinf(result.exits[:, 0]).mean() == pytest.approx(0.25, abs=LIMIT * 0.0068)


def test_an_odd_field_duels_at_the_full_rate_and_fairly():
    tournament, stacks = Tournament(3, 1, FLAT, all_in_rate=1), [1e6, 3e6, 8e6]
    result = simulate_particles(tournament, [1e3], runs=4000, stacks=stacks, step=0.02)
    assert (result.stacks > 0).mean(axis=0) == pytest.approx([1 / 12, 1 / 4, 2 / 3], abs=0.03)
    first = result.exits.min(axis=1)  # 3/2 duels a deal, of which half knock a player out
    assert first.mean() == pytest.approx(4 / 3, abs=LIMIT * first.std() / 4000**0.5)


@settings(max_examples=12)
@given(
    stacks=st.lists(st.floats(0.01, 300), min_size=2, max_size=9),
    terms=st.lists(
        st.sampled_from(
            [
                Duel(lambda m: 1 / m),
                Duel(0.1, stake=0.3),
                SmallPots(lambda s: 3.0 * (s > 20)),
                Drift(lambda s: -np.log(s)),
                Encounter(lambda x, y: 1 / x, [(1, lambda x, y: -np.minimum(x, 2))]),
                Rebuy(0.9, 30),
                LateEntry(4.5, 40),
            ]
        ),
        unique=True,
    ),
)
def test_chips_are_kept_and_the_result_is_consistent(stacks, terms):
    tournament = model(*terms, stack=7, blinds=ExponentialBlinds(1, 20))
    result = simulate_particles(tournament, [0, 60], runs=5, stacks=stacks, step=0.1)
    entries = (result.stacks.sum(axis=1) - sum(stacks)) / 7
    assert entries == pytest.approx(entries.round(), abs=1e-10)
    assert result.entries.value == pytest.approx([0, entries.mean()], abs=1e-10)
    assert result.players_left.value.tolist() == [len(stacks), (result.stacks > 0).sum() / 5]
    assert result.stacks.min() >= 0
    assert (result.exits[result.stacks[:, : len(stacks)] == 0] <= 60).all()


def test_a_seed_gives_one_result_which_is_frozen_and_can_be_pickled():
    first, again, other = (
        simulate_particles(model(players=9), [300], runs=1, seed=seed) for seed in (1, 1, 2)
    )
    assert pickle.loads(pickle.dumps(first)).stacks.tolist() == again.stacks.tolist()
    assert first.stacks.tolist() != other.stacks.tolist()
    assert first.players_left.error.tolist() == [math.inf]
    assert not any(a.flags.writeable for a in (first.stacks, first.exits, first.entries.value))


def test_it_needs_neither_numba_nor_a_solver():
    program = """
import sys, pokerphysics as pp
pp.simulate_particles(pp.Tournament(5, 5, pp.ExponentialBlinds(1, 9)), [3])
assert not {"numba", "scipy", "pokerphysics.solvers"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tournament": 9}, "must be a Tournament"),
        ({"tournament": model(players=10**12)}, "more than 10,000,000 particles"),
        ({"tournament": model(LateEntry(1e9, 5))}, "more than 10,000,000 particles"),
        ({"tournament": model(Duel(lambda m: 40 - m))}, "rate of Duel is -.* at a stack of [45]"),
        ({"tournament": model(Duel(1e308))}, "too fast for any step"),
        ({"tournament": model(Duel(1e6, 1e-6), players=4), "step": 0.1}, "200,000 steps away"),
        ({"tournament": model(blinds=LevelBlinds([1e-200], 1))}, r"mean stack is 5e\+201 blinds"),
        ({"tournament": model(Rebuy(1, 1e9)), "times": [1e4]}, "200,000 steps away"),
        ({"progress": 5}, "progress"),
        ({"times": [5], "start": 6}, "at least 6"),
        ({"times": [math.inf]}, "finite"),
        ({"stacks": [5]}, "number of stacks"),
        ({"stacks": [5, 1e60]}, "each stack"),
        ({"late_entry": 5}, "must be a LateEntry"),
        ({"step": 1}, "step must be"),
        ({"runs": 0}, "runs must be"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        simulate_particles(**{"tournament": model(), "times": [100], **arguments})
