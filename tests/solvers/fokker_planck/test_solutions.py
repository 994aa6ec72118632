"""Both methods against exact solutions, the scaling law and each other."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.special import erf, erfc, erfinv
from scipy.stats import norm

import pokerphysics as pp
from pokerphysics import LateEntry

LEVELS = pp.LevelBlinds([1, 2, 3, 8, 6], deals=[300, 100, 200, 50, 10])
NO_ALL_INS = pp.Tournament(1000, 50, pp.ExponentialBlinds(1, 500), sigma=1, all_in_rate=0)


def tau(blinds, time, start=0):
    return quad(lambda t: blinds(t) ** 2, start, time, points=LEVELS.starts, epsrel=1e-12)[0]


def survival(stack, diffusion_time):
    return erf(stack / np.sqrt(2 * diffusion_time))


@pytest.mark.parametrize(
    "blinds", [NO_ALL_INS.blinds, LEVELS, lambda t: LEVELS(t)], ids=["smooth", "levels", "jumps"]
)
def test_no_all_ins_give_the_images_solution(blinds, method, tolerance):
    times = [200, 400, 630, 1200]
    result = pp.solve_fokker_planck(replace(NO_ALL_INS, blinds=blinds), times, method=method)
    taus = np.array([tau(blinds, time) for time in times])
    assert result.players_left == pytest.approx(1000 * survival(50, taus), rel=tolerance)
    assert not result.lost_to_all_ins.any()
    x, spread = np.linspace(0, 400, 161), np.sqrt(taus)[:, None]
    images = 1000 * (norm.pdf(x, 50, spread) - norm.pdf(x, -50, spread))
    assert (np.abs(result.density(x) - images).max(axis=1) < 3e-4 * images.max(axis=1)).all()
    above = (norm.sf(x, 50, spread) - norm.sf(x, -50, spread)) / survival(50, taus)[:, None]
    assert result.cdf(x) == pytest.approx(1 - above, abs=max(tolerance, 3e-6))


def test_reference_case(reference, method, tolerance):
    result = pp.solve_fokker_planck(reference, [500, 1000, 2000, 4000, 6000], method=method)
    expected = np.array([0.8442895, 0.7101603, 0.4625975, 0.1773828, 0.0663947])
    error = np.abs(result.players_left / 1e4 / expected - 1)
    assert (error < tolerance).all()
    assert result.chip_error < 1e-10
    assert result.mean_stack * result.players_left == pytest.approx(1e6, rel=1e-10)
    assert result.error_estimate < tolerance
    assert result.error_estimate == pytest.approx(error.max(), rel=0.3, abs=4e-7)
    assert result.density(np.linspace(0, 3e4, 3001)).min() >= 0


@pytest.mark.parametrize("intensity", [1, 2, 3])
def test_late_times_follow_the_scaling_law(intensity, method):
    blinds = pp.ExponentialBlinds(1, 100)
    law, x = pp.solve_scaling(intensity), np.linspace(0, 8, 81)
    # The approach slows as the intensity nears 4, so each starts near its final depth.
    tournament = pp.Tournament(
        10**12, {1: 14, 2: 19, 3: 35}[intensity], blinds, sigma=1.3, all_in_rate=intensity / 100
    )
    result = pp.solve_fokker_planck(tournament, [2400, 2500], method=method, tol=1e-4)
    assert result.rescaled(x)[-1] == pytest.approx(law.pdf(x), abs=5e-4)
    assert math.log(result.players_left[0] / result.players_left[1]) == pytest.approx(1, abs=1e-4)
    scale = 1.3 * blinds(2500) * math.sqrt(100 / 2)
    assert result.mean_stack[-1] / scale == pytest.approx(law.mean_over_xhat, rel=3e-4)


def test_a_large_field_needs_no_more_modes_and_steps_grow_with_its_logarithm(reference, method):
    def steps(players):
        result = pp.solve_fokker_planck(
            replace(reference, players=players), method=method, tol=1e-3
        )
        return [state.modes.size for state, _ in result._trajectory.steps]

    thousand, million = steps(1000), steps(10**6)
    assert max(million[len(thousand) // 2 :]) <= max(thousand)
    assert len(million) < 2.2 * len(thousand)


def test_time_at_inverts_the_players_left_even_beyond_the_times(method, tolerance):
    result = pp.solve_fokker_planck(NO_ALL_INS, [500], method=method)
    sizes = np.array([900, 300, 9, 1])
    exact = 250 * np.log1p((50 / erfinv(sizes / 1000)) ** 2 / 2 / 250)
    assert result.time_at(sizes) == pytest.approx(exact, rel=2 * tolerance)
    assert result.time_at(5000) == 0


def test_given_stacks_in_mid_tournament(method, tolerance):
    stacks = np.array([2, 35, 35, 60.5, 140, 400])
    result = pp.solve_fokker_planck(
        NO_ALL_INS, [600, 650, 900], stacks=stacks, start=600, method=method
    )
    expected = [survival(stacks, tau(NO_ALL_INS.blinds, time, 600)).sum() for time in (650, 900)]
    assert result.players_left == pytest.approx([6, *expected], rel=tolerance)
    assert (result.leader[0], result.quantile(0.5)[0], result.cdf(35)[0]) == (400, 35, 0.5)


def test_late_entrants_survive_from_the_time_they_join(method, tolerance):
    entry = LateEntry(3000, since=100, until=700)
    result = pp.solve_fokker_planck(NO_ALL_INS, [400, 1000], late_entry=entry, method=method)

    def exact(time):
        def joined_at(start):
            return survival(50, 250 * (math.exp(time / 250) - math.exp(start / 250)))

        return 1000 * joined_at(0) + 5 * quad(joined_at, 100, min(time, 700))[0]

    assert result.players_left == pytest.approx([exact(400), exact(1000)], rel=tolerance)
    assert result.players_left + result.lost_to_blinds == pytest.approx([2500, 4000])
    assert result.players_left * result.mean_stack == pytest.approx([125_000, 200_000], rel=1e-10)
    # The field passes 1,500 twice, and the second time counts.
    assert exact(float(result.time_at(1500))) == pytest.approx(1500, rel=tolerance)
    assert result.time_at(1500) > 700


def test_sigma_may_depend_on_depth(method, tolerance):
    """With σb = c·x̄ and no all-ins, dτ/dt = c² x̄(τ)²."""
    tournament = replace(NO_ALL_INS, sigma=lambda time, depth: 0.05 * depth)
    time = quad(lambda t: (survival(50, t) / (0.05 * 50)) ** 2, 0, 40_000, epsrel=1e-11)[0]
    result = pp.solve_fokker_planck(tournament, time, method=method)
    assert result.players_left == pytest.approx(1000 * survival(50, 40_000), rel=tolerance)


def test_eliminations_by_all_ins_are_a_quarter_of_the_all_ins(reference, method):
    tournament = replace(reference, all_in_rate=lambda time, depth: 0.1 / depth + 1e-7 * time)
    times = np.linspace(0, 3000, 601)
    result = pp.solve_fokker_planck(tournament, times, method=method, tol=1e-4)
    rates = 0.1 * np.exp(times / 2000) / result.mean_stack + 1e-7 * times
    expected = np.trapezoid(rates * result.players_left / 4, times)
    assert result.lost_to_all_ins[-1] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("players", [30, 10**6])
def test_leader_and_quantiles_of_wigners_law(players, method):
    result = pp.solve_fokker_planck(
        replace(NO_ALL_INS, players=players * 1000), 3900, method=method
    )
    left, mean = result.players_left[0], result.mean_stack[0]
    leader = quad(lambda x: 1 - (-math.expm1(-math.pi * x * x / 4)) ** left, 0, 9)[0]
    assert result.leader[0] / mean == pytest.approx(leader, rel=1e-3)
    shares = np.array([0, 0.01, 0.5, 0.99])
    wigner = np.sqrt(-4 / math.pi * np.log1p(-shares))
    assert result.quantile(shares)[0] / mean == pytest.approx(wigner, rel=5e-4)


@settings(max_examples=12)
@given(
    stack=st.floats(2, 100),
    growth_time=st.floats(50, 5000),
    intensity=st.floats(0, 5),
    entrants=st.sampled_from([0, 700]),
)
def test_the_methods_agree(stack, growth_time, intensity, entrants):
    blinds = pp.LevelBlinds(1.5 ** np.arange(6), growth_time / 2.5)
    tournament = pp.Tournament(1000, stack, blinds, sigma=2, all_in_rate=intensity / growth_time)
    options = {
        "times": growth_time * np.array([0.3, 2]),
        "late_entry": LateEntry(entrants, growth_time),
    }
    volumes = pp.solve_fokker_planck(tournament, tol=1e-3, **options)
    series = pp.solve_fokker_planck(tournament, method="spectral", tol=1e-4, **options)
    assert volumes.players_left == pytest.approx(series.players_left, rel=1e-3)
    assert volumes.chip_error < 1e-10


@pytest.mark.parametrize("width", [0.005, 0.011, 0.1])
@pytest.mark.parametrize("count", [1, 80])
def test_narrow_spikes_keep_their_shape(count, width, method, tolerance):
    stacks = np.resize(np.random.default_rng(1).gamma(2, 50, count), 80)
    spread, x = width * stacks.mean(), np.linspace(0, 1.2 * stacks.max(), 4001)
    steady = replace(NO_ALL_INS, blinds=pp.LevelBlinds([1], 1))
    result = pp.solve_fokker_planck(steady, spread**2, stacks=stacks, method=method)
    above = (norm.sf(x[:, None], stacks, spread) - norm.sf(x[:, None], -stacks, spread)).sum(axis=1)
    assert result.cdf(x)[0] == pytest.approx(1 - above / above[0], abs=3 * tolerance)


def test_narrow_spikes_keep_their_shape_among_all_ins(reference):
    options = {"times": [0.5, 4], "stacks": np.random.default_rng(1).gamma(2, 50, 80), "tol": 1e-5}
    volumes, series = (
        pp.solve_fokker_planck(reference, method=method, **options).cdf(np.linspace(0, 500, 2001))
        for method in ("fipy", "spectral")
    )
    assert series == pytest.approx(volumes, abs=3e-5)


def test_the_leader_of_a_large_field_rests_on_a_handful_of_players(method):
    """Against the images solution."""
    walkers = pp.Tournament(300_000, 20, pp.LevelBlinds([1], 1), sigma=1, all_in_rate=0)
    x = np.linspace(0, 400, 8001)
    above = erfc((x - 20) / 40) / 2 - erfc((x + 20) / 40) / 2
    exact = np.trapezoid(1 - (1 - above / above[0]) ** (300_000 * above[0]), x)
    assert pp.solve_fokker_planck(walkers, 800, method=method).leader == pytest.approx(exact, 1e-3)


def test_the_early_leader_has_won_several_all_ins(reference):
    volumes = pp.solve_fokker_planck(reference, [4, 40])
    series = pp.solve_fokker_planck(reference, [4, 40], method="spectral")
    assert volumes.leader == pytest.approx(series.leader, rel=3e-4)
