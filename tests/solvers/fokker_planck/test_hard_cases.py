import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import erf
from threadpoolctl import threadpool_info, threadpool_limits

import pokerphysics as pp
from pokerphysics import LateEntry, formulas
from pokerphysics.solvers._finite_volume.assembly import import_fipy


@pytest.mark.parametrize(("stack", "growth_time"), [(2, 2000), (100, 5), (100, 1e6), (2, 5)])
def test_extreme_stacks_and_growth_times(stack, growth_time):
    tournament = pp.Tournament(10**5, stack, pp.ExponentialBlinds(1, growth_time))
    times = growth_time * np.array([0.5, 4])
    volumes, series = (
        pp.solve_fokker_planck(tournament, times, method=method, tol=1e-3)
        for method in ("fipy", "spectral")
    )
    assert volumes.players_left == pytest.approx(series.players_left, rel=1e-3)
    assert volumes.chip_error < 1e-10


def test_a_million_blinds_work_without_all_ins_and_are_refused_with_them(method, tolerance):
    deep = pp.Tournament(1000, 1e6, pp.ExponentialBlinds(1, 2000), sigma=1)
    with pytest.raises(pp.ConvergenceError, match="too many blinds deep"):
        pp.solve_fokker_planck(deep, [1000], method=method)
    result = pp.solve_fokker_planck(replace(deep, all_in_rate=0), [1000, 22_000], method=method)
    exact = 1000 * erf(1e6 / np.sqrt(2000 * np.expm1(result.times / 1000)))
    assert result.players_left == pytest.approx(exact, rel=tolerance)
    assert result.quantile([0.1, 0.9])[0] == pytest.approx(1e6, rel=0.01)


def test_all_ins_that_outpace_the_blinds_leave_an_exponential_law():
    tournament = pp.Tournament(10**4, 50, pp.ExponentialBlinds(1, 500), all_in_rate=10 / 500)
    result = pp.solve_fokker_planck(tournament, [1600, 1700], method="spectral", tol=1e-3)
    assert math.log(result.players_left[0] / result.players_left[1]) == pytest.approx(0.5, rel=0.01)
    assert result.rescaled([0.5, 1, 3])[1] == pytest.approx(np.exp([-0.5, -1, -3]), rel=0.01)


def test_times_may_be_unsorted_repeated_and_after_the_last_player(reference, method):
    small = replace(reference, players=20)
    result = pp.solve_fokker_planck(small, [900, 1e9, 0, 300, 900], method=method, tol=1e-3)
    ordered = pp.solve_fokker_planck(small, [0, 300, 900, 1e9], method=method, tol=1e-3)
    assert result.players_left.tolist() == ordered.players_left[[2, 3, 0, 1, 2]].tolist()
    assert result.players_left[1:3].tolist() == [1, 20]
    assert result.mean_stack[1] == pytest.approx(2000)
    assert result.leader[1] == pytest.approx(2000)
    assert result.cdf([[1, 2, 3]]).shape == (5, 1, 3)


def test_without_times_the_result_runs_to_the_finish(reference):
    fractions = []
    result = pp.solve_fokker_planck(
        reference, method="spectral", tol=1e-3, progress=fractions.append
    )
    assert result.times[:3].tolist() == [0, 1000, 2000]
    assert (result.times[-1], result.players_left[-1]) == (result.time_at(1), 1)
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1


def test_time_at_the_field_of_each_level_is_that_level():
    tournament = pp.Tournament(500, 40, pp.LevelBlinds(1.3 ** np.arange(20), 50))
    times = 50 * np.arange(1, 21)
    result = pp.solve_fokker_planck(tournament, times, method="spectral", tol=1e-3)
    assert result.time_at(result.players_left) == pytest.approx(times, rel=1e-3)


def test_an_instant_after_the_start_needs_no_finer_grid(reference, method, tolerance):
    result = pp.solve_fokker_planck(reference, [1e-9, 500], method=method)
    assert result.players_left == pytest.approx([10_000, 8442.895], rel=tolerance)


@pytest.mark.parametrize("first", [5e-324, 1e-9, 1.0])
def test_the_long_spectral_steps_are_accurate_throughout(first):
    blinds, times = pp.ExponentialBlinds(1, 400), np.append(first, np.linspace(2, 2000, 500))
    walk = pp.Tournament(10**6, 30, blinds, sigma=1, all_in_rate=0)
    exact = 10**6 * formulas.survival(formulas.diffusion_time(times[1:], 1, 1, 400), 30)
    result = pp.solve_fokker_planck(walk, times, method="spectral")
    assert result.players_left == pytest.approx([10**6, *exact], rel=1e-6)


@pytest.mark.parametrize("rate", [0, 1e-13])
def test_the_tightest_spectral_tolerance_is_met_from_a_spike(rate):
    walk = pp.Tournament(1000, 100, pp.ExponentialBlinds(1, 2000), sigma=1, all_in_rate=rate)
    result = pp.solve_fokker_planck(walk, 250, method="spectral", tol=1e-8)
    exact = 1000 * erf(100 / math.sqrt(2000 * math.expm1(0.25)))
    assert result.players_left == pytest.approx(exact, rel=1e-8)


def test_only_the_start(reference, method):
    result = pp.solve_fokker_planck(reference, 0, method=method)
    assert (result.players_left[0], result.leader[0], result.error_estimate) == (10_000, 100, 0)
    assert result.density([99, 100])[0].tolist() == [0, math.inf]


def test_a_thousandfold_jump_in_the_blind(method, tolerance):
    tournament = pp.Tournament(10**6, 50, pp.LevelBlinds([1, 1000], 100), sigma=1, all_in_rate=0)
    result = pp.solve_fokker_planck(tournament, 101, method=method)
    assert result.players_left == pytest.approx(1e6 * erf(50 / math.sqrt(2e6 + 200)), rel=tolerance)


def test_blinds_that_fade_away_never_finish():
    fading = pp.Tournament(100, 10, lambda t: 1 / (1 + t), all_in_rate=0)
    with pytest.raises(pp.ConvergenceError, match="players remain"):
        pp.solve_fokker_planck(fading, method="spectral")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"times": []}, "times"),
        ({"times": [-1]}, "times"),
        ({"times": [math.nan]}, "times"),
        ({"times": np.arange(20_000)}, "number of times"),
        ({"start": 50}, "at least 50"),
        ({"method": "euler"}, "method"),
        ({"tol": 0}, "tol"),
        ({"stacks": [5]}, "number of stacks"),
        ({"stacks": [5, 0]}, "stacks"),
        ({"late_entry": 40}, "LateEntry"),
        ({"extra_term": 1}, "function"),
        ({"extra_term": lambda density, time: 1}, "FiPy term"),
        ({"extra_term": lambda density: 1}, r"extra_term\(density, time\)"),
        ({"extra_term": lambda density, time: import_fipy().ConvectionTerm(1.0)}, "be a vector"),
        ({"progress": True}, "progress must be a function"),
        ({"extra_term": print, "method": "spectral"}, "needs method"),
        ({"tournament": 9}, "Tournament"),
    ],
)
def test_bad_arguments_are_named(reference, options, cause):
    with pytest.raises(pp.InputError, match=cause):
        pp.solve_fokker_planck(**{"tournament": reference, "times": [10], **options})


def test_bad_questions_are_refused(reference):
    result = pp.solve_fokker_planck(reference, 500, method="spectral", tol=1e-2)
    for question in (
        lambda: result.time_at(0),
        lambda: result.quantile(50),
        lambda: LateEntry(5, 0),
    ):
        with pytest.raises(pp.InputError):
            question()
    with pytest.raises(ValueError, match="read-only"):
        result.players_left[0] = 0


def test_a_start_after_the_blind_has_passed_the_stacks_names_the_cause(reference):
    with pytest.raises(pp.ConvergenceError, match="dwarf the stacks"):
        pp.solve_fokker_planck(reference, method="spectral", start=1e5)


def test_the_last_player_ends_a_tournament_whose_entry_is_still_open(method):
    tournament = pp.Tournament(20, 20, pp.ExponentialBlinds(1, 100))
    options = {"method": method, "tol": 1e-2, "late_entry": LateEntry(10, until=2000)}
    result = pp.solve_fokker_planck(tournament, [600, 3000], **options)
    joined = 20 + 10 * result.time_at(1) / 2000
    assert result.players_left.tolist() == [1, 1]
    assert result.mean_stack == pytest.approx(20 * joined, rel=1e-4)
    assert result.lost_to_blinds + result.lost_to_all_ins == pytest.approx(joined - 1)


def test_the_command_says_when_entrants_came_too_late(cli):
    command = (
        "evolve",
        "--players",
        20,
        "--method",
        "spectral",
        "--tol",
        0.01,
        "--late-entries",
        5,
    )
    assert "not all entrants" in cli.text(*command, "--entry-closes", 50_000)
    assert "not all entrants" not in cli.text(*command, "--entry-closes", 500)


def test_a_solve_takes_one_thread_of_blas_and_gives_the_hosts_back(reference):
    def threads():
        return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

    seen = []
    with threadpool_limits(2):
        pp.solve_fokker_planck(reference, 500, tol=1e-2, progress=lambda _: seen.append(threads()))
        assert (seen[0], threads()) == ({1}, {2})
