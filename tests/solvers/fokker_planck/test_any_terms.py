"""Tournaments with terms, against exact solutions, a lattice prototype's values and particles."""

import logging
import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.special import erf, erfc

import pokerphysics as pp

TIMES = [200, 400, 800]
STEADY = pp.Tournament(1000, 20, pp.LevelBlinds([1], 1), sigma=1, all_in_rate=0)


def model(*terms, **changes):
    plain = pp.Tournament(1000, 50, pp.ExponentialBlinds(1, 400), sigma=1.5, all_in_rate=0)
    return replace(plain, terms=terms, **changes)


@pytest.mark.parametrize(
    ("terms", "players_left", "squares"),
    [
        ([pp.Duel(0.02, stake=0.5)], [749.465, 448.378, 159.625], [1.47886, 1.534, 1.55597]),
        (
            [pp.Duel(lambda m: 0.2 / (10 + m))],
            [700.606, 420.999, 151.185],
            [1.31758, 1.35453, 1.35944],
        ),
        (
            [pp.Duel(0.005), pp.Drift(lambda s: 0.05 * s / (50 + s))],
            [673.596, 396.326, 136.76],
            [1.39839, 1.4664, 1.49195],
        ),
    ],
)
def test_the_values_of_a_lattice_prototype(terms, players_left, squares):
    result = pp.solve_fokker_planck(model(*terms), TIMES)
    assert result.players_left == pytest.approx(players_left, rel=1e-4)
    x = np.linspace(0, 30, 6001)
    assert np.trapezoid(x * x * result.rescaled(x), x) == pytest.approx(squares, rel=2e-4)
    assert result.chip_error < 1e-10


def test_small_pots_that_grow_with_the_stack():
    tournament = replace(STEADY, terms=[pp.SmallPots(lambda s: (s / 10) ** 0.5)])
    result = pp.solve_fokker_planck(tournament, [100, 400])
    assert result.players_left == pytest.approx([817.264, 429.114], rel=1e-4)
    assert result.chip_error < 1e-10
    assert result.error_estimate < 1e-4


def test_a_heavy_tail_against_a_geometric_walk():
    """σ = 1 + x/10 in all, so ln(1 + x/10) is a walk with a drift, which ends at zero."""
    term = pp.SmallPots(lambda s: np.sqrt((1 + s / 10) ** 2 - 1))
    result = pp.solve_fokker_planck(replace(STEADY, terms=[term]), [100, 200])
    start, variance = math.log(3), result.times / 100
    above, image = (erfc((variance / 2 - s * start) / np.sqrt(2 * variance)) / 2 for s in (1, -1))
    assert result.players_left == pytest.approx(1000 * (above - 3 * image), rel=1e-4)
    assert result.chip_error < 1e-10


def test_a_jump_in_sigma_against_its_laplace_transform():
    """Below a stack of 33 σ is 1, and above it 2. Talbot's method inverts the survival."""
    import mpmath

    def transform(s):
        k = mpmath.sqrt(2 * s)
        below = lambda x: mpmath.cosh(k * (33 - x)) + mpmath.sinh(k * (33 - x)) / 2  # noqa: E731
        return (1 - below(20) / below(0)) / s

    term = pp.SmallPots(lambda s: np.where(s > 33, math.sqrt(3), 0))
    result = pp.solve_fokker_planck(replace(STEADY, terms=[term]), 1000)
    exact = float(mpmath.invertlaplace(transform, 1000))
    assert result.players_left == pytest.approx(1000 * exact, rel=1e-4)


@pytest.mark.parametrize("chance", [0.6, 1])
def test_rebuys_follow_the_exact_series_until_they_close(chance, method, tolerance):
    result = pp.solve_fokker_planck(model(pp.Rebuy(chance, 600)), [200, 600, 700], method=method)
    k, tau = np.arange(1, 100)[:, None], 450 * np.expm1(result.times[:2] / 200)
    eliminations = 1000 * (chance ** (k - 1) * erfc(50 * k / np.sqrt(2 * tau))).sum(axis=0)
    left = 1000 - (1 - chance) * eliminations
    assert result.players_left[:2] == pytest.approx(left, rel=tolerance)
    assert result.entries[:2] == pytest.approx(chance * eliminations, abs=2000 * tolerance)
    assert result.entries[2] == pytest.approx(result.entries[1], rel=1e-12)
    assert result.players_left * result.mean_stack == pytest.approx(50 * (1000 + result.entries))
    assert result.chip_error < 1e-10


def test_rebuys_of_a_few_blinds_follow_the_exact_series():
    """An entrant's series then ripples across zero, and those ripples must not buy in again."""
    blinds, times = pp.ExponentialBlinds(1, 70), np.array([10.0, 25, 40, 56])
    shallow = pp.Tournament(1000, 7, blinds, sigma=1.5, all_in_rate=0, terms=[pp.Rebuy(0.7, 56)])
    k, tau = np.arange(1, 100)[:, None], 1.5**2 * 35 * np.expm1(times / 35)
    left = 1000 * (1 - 0.3 * (0.7 ** (k - 1) * erfc(7 * k / np.sqrt(2 * tau))).sum(axis=0))
    result = pp.solve_fokker_planck(shallow, times, method="spectral")
    assert result.players_left == pytest.approx(left, rel=1e-6)


def test_the_papers_terms_may_be_split_and_each_part_gets_its_share(method, tolerance):
    parts = model(pp.SmallPots(0.9), pp.Duel(0.004), sigma=1.2, all_in_rate=0.001)
    whole, split = (
        pp.solve_fokker_planck(each, 400, method=method)
        for each in (model(all_in_rate=0.005), parts)
    )
    assert split.players_left == pytest.approx(whole.players_left, rel=tolerance)
    shares = {"small pots": 0.64, "all-ins": 0.2, "SmallPots": 0.36, "Duel": 0.8}
    totals = [whole.lost_to_blinds, whole.lost_to_all_ins] * 2
    for (name, share), total in zip(shares.items(), totals, strict=True):
        assert split.losses_by_term[name] == pytest.approx(share * total, abs=3000 * tolerance)


def test_hard_terms_all_at_once_agree_with_particles():
    tournament = model(
        pp.Duel(lambda m: np.where(m < 10, 0.05, 0.002), name="shoves"),
        pp.Duel(0.03, stake=0.3),
        pp.SmallPots(lambda s: s / 40),
        pp.Drift(lambda s: -np.tanh(s / 50) / 4),
        pp.Rebuy(0.5, until=150),
        pp.LateEntry(500, since=50, until=250),
        players=4000,
    )
    result = pp.solve_fokker_planck(tournament, [150, 300], tol=1e-3)
    particles = pp.simulate_particles(
        tournament, [150, 300], runs=16, seed=1, step=0.03
    ).players_left
    assert (np.abs(result.players_left - particles.value) < 4 * particles.error).all()
    assert (particles.error < 0.005 * particles.value).all()
    gone = sum(result.losses_by_term.values())
    assert result.players_left + gone == pytest.approx(4000 + result.entries)
    assert result.entries_by_term["LateEntry"] == pytest.approx([250, 500])
    assert result.entries_by_term["Rebuy"] == pytest.approx(gone[0] / 2)
    assert result.losses_by_term["Drift"] == pytest.approx(0, abs=1e-9)
    assert result.chip_error < 1e-10


@settings(max_examples=5)
@given(st.floats(0.2, 1), st.floats(-1, 1), st.floats(-0.2, 0.2), st.floats(0, 1))
def test_chips_are_kept_whatever_the_terms(stake, power, edge, chance):
    tournament = model(
        pp.Duel(lambda m: 0.01 * (1 + m / 50) ** power, stake),
        pp.Drift(lambda s: edge * np.log1p(s)),
        pp.Rebuy(chance, 100),
    )
    result = pp.solve_fokker_planck(tournament, 200, tol=1e-2)
    chips = 50 * (1000 + result.entries)
    assert result.players_left * result.mean_stack == pytest.approx(chips, rel=1e-10)


@pytest.mark.parametrize(
    "term", [pp.Duel(0.1, 0.5), pp.Duel(np.sqrt), pp.SmallPots(np.sqrt), pp.Drift(np.sqrt)]
)
def test_spectral_refuses_by_name_what_depends_on_the_stack(term):
    with pytest.raises(pp.InputError, match='mine needs method="fipy"'):
        pp.solve_fokker_planck(model(replace(term, name="mine")), 10, method="spectral")


def test_a_term_that_fails_on_large_stacks_is_named():
    with pytest.raises(pp.InputError, match=r"the rate of Duel is -.* at a stack of 30\d"):
        pp.solve_fokker_planck(model(pp.Duel(lambda m: 0.01 - m / 30_000)), 400)


def test_without_tol_the_solver_settles_for_what_it_can_reach_and_says_so(caplog):
    deep = pp.Tournament(1000, 3000, pp.ExponentialBlinds(1, 2000), sigma=1)
    with pytest.raises(pp.ConvergenceError, match="raise tol"):
        pp.solve_fokker_planck(deep, 100, method="spectral", tol=1e-6)
    with caplog.at_level(logging.WARNING):
        result = pp.solve_fokker_planck(deep, 100, method="spectral")
    assert 1e-6 < result.tol < 1e-2
    assert f"{result.tol:.0e}" in caplog.text
    volumes = pp.solve_fokker_planck(deep, 100, tol=1e-5)
    assert result.players_left == pytest.approx(volumes.players_left, rel=result.tol)


def test_profiles_that_were_not_kept_are_made_again(monkeypatch):
    tournament, times = model(pp.Drift(np.tanh)), [300, 0, 20, 150]
    kept = pickle.loads(pickle.dumps(pp.solve_fokker_planck(tournament, times, tol=1e-2)))
    leader = kept.leader
    monkeypatch.setattr("pokerphysics.solvers._forward.trajectory._KEPT_MODES", 0)
    monkeypatch.setattr("pokerphysics.solvers._forward.profile._KEPT_POINTS", 0)
    assert pp.solve_fokker_planck(tournament, times, tol=1e-2).leader.tolist() == leader.tolist()


def test_late_entry_is_the_same_as_a_term(method):
    entry = pp.LateEntry(300, until=100)
    given = pp.solve_fokker_planck(STEADY, 100, late_entry=entry, method=method, tol=1e-4)
    stated = pp.solve_fokker_planck(replace(STEADY, terms=[entry]), 100, method=method, tol=1e-4)
    late = 3 * quad(lambda age: erf(20 / math.sqrt(2 * age)), 0, 100)[0]
    assert given.players_left == stated.players_left
    assert given.players_left == pytest.approx(1000 * erf(20 / math.sqrt(200)) + late, rel=1e-4)


def test_rebuys_that_outlast_the_worth_of_a_stack_are_refused():
    with pytest.raises(pp.InputError, match="close them earlier"):
        pp.solve_fokker_planck(model(pp.Rebuy(0.5, 1e9), stack=2), tol=1e-2)


def test_frequent_small_stakes_stay_stable_at_a_loose_tolerance():
    tournament = model(pp.Duel(0.3, 0.1), stack=60, blinds=pp.ExponentialBlinds(1, 200))
    result = pp.solve_fokker_planck(tournament, 500, tol=1e-3)
    x = np.linspace(0, 20, 2001)
    assert np.trapezoid(result.rescaled(x)[0], x) == pytest.approx(1, abs=2e-3)
    assert result.chip_error < 1e-10
