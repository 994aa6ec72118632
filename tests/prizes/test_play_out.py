import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import erfc

import pokerphysics as pp
from pokerphysics.prizes._play_out.play_out import AddOn, PlayOut

# Four levels of one deal. Two rebuy terms make the chance 0.8 in the first and 0.5 in the second.
SPREADS, ALL_IN_RATES, REBUY_CHANCES = [0.3, 0.5, 0.9, 1.5], [0.6, 0.2, 0.4, 0], [0.8, 0.5, 0, 0]
ENTRIES, ADD_ON = np.array([0.5, 1.5]), AddOn(time=2, chance=0.6, chips=1.5)
PAPERS = {"sigma": 1.5, "all_in_rate": 0.02}


def model(spreads, all_in_rates, terms=(), stack=1, deals=1):
    """σ = 1 with the spreads for blinds. The all-in rate is one number, or one for each level."""
    blinds, rates = pp.LevelBlinds(np.atleast_1d(spreads), deals), all_in_rates
    if np.ndim(rates):
        rates = lambda time, _: all_in_rates[min(int(time), len(all_in_rates) - 1)]  # noqa: E731
    return pp.Tournament(2, stack, blinds, sigma=1, all_in_rate=rates, terms=terms)


def home_game(late=2):
    terms = [pp.LateEntry(late, 2), pp.Rebuy(0.3, 1), pp.Rebuy(0.5, 2)]
    return PlayOut(model(SPREADS, ALL_IN_RATES, terms), until=4, add_on=ADD_ON)


def play(stacks, rules, runs, seed=1, **options):
    rules = rules if isinstance(rules, PlayOut) else PlayOut(rules, chips=np.sum(stacks))
    return rules.runs(stacks, runs, np.random.default_rng(seed), **options)


def assert_mean(samples, expected, slack=0.0):
    """Within four standard errors. `expected` is exact, or other samples with the same columns."""
    variance = samples.var(axis=0) / len(samples)
    if np.ndim(expected) == samples.ndim:
        variance, expected = variance + expected.var(axis=0) / len(expected), expected.mean(axis=0)
    gap = abs(samples.mean(axis=0) - expected)
    assert np.all(gap <= 4 * np.sqrt(variance) + slack), (gap, np.sqrt(variance))


def by_small_steps(stacks, runs, dt):
    """Players left at each level's end, rebuys and chips, with fixed steps and no bridge."""
    rng, rows = np.random.default_rng(2), np.arange(runs)
    x = np.tile(np.pad(np.array(stacks, float), (0, len(ENTRIES))), (runs, 1))
    left, rebuys = [], np.zeros(runs)
    for step in range(round(4 / dt)):
        level = int((step + 0.5) * dt)
        due = np.round(ENTRIES / dt) == step
        x[:, len(stacks) :][:, due] = 1
        playing = x > 0
        n = playing.sum(axis=1, keepdims=True)
        deviation = SPREADS[level] * math.sqrt(dt)
        kicks = rng.standard_normal(x.shape) * playing
        kicks -= playing * kicks.sum(axis=1, keepdims=True) / n
        x += deviation * kicks * np.sqrt(n / np.maximum(n - 1, 1))
        duel = rows[(rng.random(runs) < ALL_IN_RATES[level] * n[:, 0] / 2 * dt) & (n[:, 0] > 1)]
        winner, loser = np.argsort(-rng.random(x[duel].shape) * playing[duel])[:, :2].T
        stake = np.minimum(x[duel, winner], x[duel, loser])
        x[duel, winner] += stake
        x[duel, loser] -= stake
        # Looking only now and then is made up for by raising the barrier (Siegmund's correction).
        ruined = playing & (x <= 0.5826 * deviation)
        playing &= ~ruined
        x += playing * (x * ruined).sum(axis=1, keepdims=True) / playing.sum(axis=1, keepdims=True)
        back = ruined & (rng.random(x.shape) < REBUY_CHANCES[level])
        x[ruined], x[back] = 0, 1
        rebuys += back.sum(axis=1)
        if math.isclose((step + 1) * dt, level + 1):
            left.append((x > 0).sum(axis=1))
            buys = (x > 0) & (rng.random(x.shape) < ADD_ON.chance * (level + 1 == ADD_ON.time))
            x += ADD_ON.chips * buys
    return np.column_stack([*left, rebuys, x.sum(axis=1)])


def summary(played, times):
    return np.column_stack([played.players_left(times), played.rebuys, played.stacks.sum(axis=1)])


def test_a_home_game_agrees_with_small_fixed_steps():
    stacks = [0.3, 1, 1, 1, 1.2, 2]
    played = play(stacks, home_game(), 20_000)
    assert_mean(summary(played, [1, 2, 3, 4]), by_small_steps(stacks, 3000, 1 / 200))


@pytest.mark.parametrize("stacks", [(1, 1), (0.02, 3)])
def test_heads_up_lasts_as_long_as_the_gamblers_ruin(stacks):
    x, y = stacks
    played = play(stacks, model(2, 0), 100_000)
    duration = played.exits.min(axis=1) * 2**2
    assert_mean(duration, x * y)
    assert_mean(duration**2, x * y * (x * x + 3 * x * y + y * y) / 3)
    assert_mean(played.stacks, stacks)


def test_each_player_goes_all_in_at_the_given_rate():
    played = play([1, 1], replace(model([1, 1], [0.5, 3]), sigma=0), 50_000)
    assert_mean(played.players_left([0.5, 1, 1.25]) - 1, np.exp([-0.25, -0.5, -1.25]))


@pytest.mark.parametrize("chance", [0, 0.7])
def test_a_large_field_without_all_ins_follows_the_method_of_images(chance):
    times, k = np.array([0.3, 1, 3, 10]), np.arange(1, 60)[:, None]
    rules = PlayOut(model(1, 0, [pp.Rebuy(chance, 10)]), until=10)
    exact = 1 - (1 - chance) * (chance ** (k - 1) * erfc(k / np.sqrt(2 * times))).sum(axis=0)
    assert_mean(play(np.ones(2000), rules, 100).players_left(times) / 2000, exact)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"all_in_rate": 0, "terms": [pp.Duel(0.02), pp.SmallPots(1), pp.LateEntry(900, 70, 20)]},
        {"sigma": lambda _, depth: depth**0.5 / 3, "all_in_rate": lambda _, depth: depth / 1500},
    ],
    ids=["plain", "terms", "by depth"],
)
def test_a_large_field_with_all_ins_follows_the_fokker_planck_equation(changes):
    blinds, times = [1, 3, 6], [20, 50, 100, 150]
    tournament = pp.Tournament(3000, 30, pp.LevelBlinds(blinds, 50), **{**PAPERS, **changes})
    expected = pp.solve_fokker_planck(tournament, times, method="spectral").players_left
    rules = PlayOut(tournament, until=150)
    # Within a step σ lags behind the depth, an error of the first order.
    step = 0.15 if callable(tournament.sigma) else None
    runs = 20 if callable(tournament.sigma) else 60
    assert_mean(play(np.full(3000, 30), rules, runs, step=step).players_left(times), expected)


def test_a_large_fields_long_steps_agree_with_going_event_by_event():
    rules = home_game(late=40)
    stacks, times = np.geomspace(0.01, 3, 40), [0.2, 1, 1.5, 2, 3, 4]
    slow = play(stacks, rules, 1500, seed=2, large_field=1000)
    assert_mean(summary(play(stacks, rules, 3000), times), summary(slow, times))


def test_a_pace_rescales_time():
    rules = model(1, 1)
    slow, fast = (play(np.ones(50), rules, 2, paces=paces) for paces in (1, [1, 4]))
    assert_allclose(fast.exits * [[1], [4]], slow.exits)


def test_a_lone_player_waits_for_an_entrant():
    played = play([1, 1], model(30, 0, [pp.LateEntry(1, 10)], stack=2), 2000)
    assert_array_equal(played.players_left([0, 4, 5, 9]), [[2, 1, 2, 1]] * 2000)
    assert_mean(played.stacks, [1, 1, 2])


def test_play_that_could_never_end_is_refused():
    with pytest.raises(pp.InputError, match="no chips move"):
        PlayOut(replace(model([1, 1], [0.5, 0]), sigma=0))


def test_a_term_that_the_engine_lacks_is_refused():
    with pytest.raises(ValueError, match="the paper's terms"):
        PlayOut(model(1, 0, [pp.Duel(0.1, stake=0.5)]))


@given(
    exponents=st.lists(st.floats(-7, 7), min_size=1, max_size=5),
    copies=st.sampled_from([1, 2, 40]),
    spread=st.sampled_from([1e-30, 0.01, 5]),
    rate=st.sampled_from([0, 0.1, 20]),
    late=st.integers(0, 50),
    chance=st.sampled_from([0, 0.5, 1]),
)
def test_chips_and_players_are_accounted_for(exponents, copies, spread, rate, late, chance):
    stacks = np.repeat(10 ** np.array(exponents), copies)
    rules = model([spread, 1], rate, [pp.LateEntry(late, 1), pp.Rebuy(chance, 1)], stack=2)
    played = play(stacks, rules, 5)
    assert_allclose(played.stacks.sum(axis=1), stacks.sum() + 2 * (late + played.rebuys), rtol=1e-9)
    assert_array_equal(played.stacks > 0, played.exits == math.inf)
    assert_array_equal(np.count_nonzero(played.stacks, axis=1), 1)
    assert np.all(played.exits >= played.entries)


def test_the_history_holds_the_stacks():
    played = play(np.ones(4), home_game(), 200, recorded=50, survivors=0)
    assert np.sort(played.history[:, -1]) == pytest.approx(np.sort(played.stacks[:50]))


def test_a_tagged_player_buys_nothing():
    rules = PlayOut(model(1, 0.5, [pp.Rebuy(1, 2)]), until=2, add_on=AddOn(2, 1, 100))
    played = play(np.ones(4), rules, 2000, tagged=True)
    assert np.isfinite(played.exits).any(axis=0).tolist() == [True, False, False, False]
    lasted = played.stacks[played.stacks[:, 0] > 0]
    assert lasted[:, 0].max() < 100 < lasted[:, 1:].min()


@pytest.mark.parametrize("rate", [0, 2])
@pytest.mark.parametrize(
    "stacks", [[0.2, 1, 1, 3], np.linspace(0.5, 2, 40)], ids=["table", "large"]
)
def test_weights_undo_a_tagged_players_luck(stacks, rate):
    rules, runs = model([0.7, 2], rate, [pp.LateEntry(2, 1)]), 200_000 // len(stacks)
    exits, tagged = play(stacks, rules, runs).exits, play(stacks, rules, runs // 4, tagged=True)
    places = (exits >= exits[:, :1]).sum(axis=1, keepdims=True)
    assert_mean(tagged.in_top, places <= np.arange(1, len(stacks) + 3))
    finish = np.where(np.isfinite(exits), exits, 0).max(axis=1)
    assert_mean(tagged.lifetimes, np.minimum(exits[:, 0], finish))
    assert_mean(tagged.in_top[:, 0], stacks[0] / (np.sum(stacks) + 2))
