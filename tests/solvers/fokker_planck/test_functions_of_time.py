"""Blinds, σ and all-in rates that are functions, with jumps, brief changes and limited domains."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import erf

import pokerphysics as pp


def walk(blinds=lambda time: 1.0, sigma=1, stack=30):
    """Without all-ins, the players left depend on ∫ σ²b² dt alone."""
    return pp.Tournament(1000, stack, blinds, sigma=sigma, all_in_rate=0)


def left_after(diffusion_time, stack=30):
    return 1000 * erf(stack / math.sqrt(2 * diffusion_time))


def test_blinds_as_a_function_that_jumps_cost_no_more_steps_than_levels(method, tolerance):
    levels = pp.LevelBlinds(1.03 ** np.array([0, 1, 12, 9, 40, 70, 100]), 77.7)
    sheet, function = (
        pp.solve_fokker_planck(pp.Tournament(500, 30, blinds, all_in_rate=0.01), 600, method=method)
        for blinds in (levels, lambda time: levels(time))
    )
    assert function.players_left == pytest.approx(sheet.players_left, rel=tolerance / 2)
    assert len(function._trajectory.steps) <= len(sheet._trajectory.steps) + 3


@pytest.mark.parametrize("start", [0, 1234, 2000, 3111, 3950])
def test_a_brief_jump_in_sigma_is_not_missed(method, tolerance, start):
    model = walk(sigma=lambda time, depth: 3 if start < time <= start + 25 else 1)
    result = pp.solve_fokker_planck(model, 4000, method=method)
    assert result.players_left == pytest.approx(left_after(4000 + 8 * 25), rel=tolerance)


@pytest.mark.parametrize("middle", [1234, 2345, 3111])
def test_a_brief_smooth_rise_in_the_blind_is_not_missed(method, tolerance, middle):
    model = walk(lambda time: math.sqrt(1 + 5 * math.exp(-(((time - middle) / 15) ** 2))))
    result = pp.solve_fokker_planck(model, 4000, method=method)
    exact = left_after(4000 + 5 * 15 * math.sqrt(math.pi))
    assert result.players_left == pytest.approx(exact, rel=tolerance)


def test_a_brief_rise_in_the_all_in_rate_is_not_missed(reference):
    bubble = replace(reference, all_in_rate=lambda t, depth: 0.003 if 2000 <= t < 2100 else 0.001)
    # Levels make the steps end at those deals, whatever the rate does.
    levels = pp.LevelBlinds([1, 1, 1], [2000, 100, 1900])
    found, told = (
        pp.solve_fokker_planck(replace(bubble, blinds=blinds), 4000, method="spectral")
        for blinds in (pp.LevelBlinds([1], 4000), levels)
    )
    assert found.players_left == pytest.approx(told.players_left, rel=1e-6)


@pytest.mark.parametrize(("rise", "deals"), [(1.018, 10), (1.005, 3)])
def test_many_small_rises_of_the_blind(method, rise, deals):
    model = walk(lambda time: rise ** (time // deals))
    result = pp.solve_fokker_planck(model, 100 * deals, method=method, tol=1e-4)
    exact = left_after(deals * np.sum(rise ** (2 * np.arange(100))))
    assert result.players_left == pytest.approx(exact, rel=1e-4)


@pytest.mark.parametrize("stack", [30, 3000])
def test_functions_are_read_only_before_the_last_time(method, tolerance, stack):
    blinds, sigmas = [1, 2, 3], [2, 1]
    model = walk(lambda t: blinds[int(t // 30)], lambda t, depth: sigmas[int(t // 45)], stack)
    result = pp.solve_fokker_planck(model, 90, method=method)
    exact = left_after(30 * 4 + 15 * 16 + 15 * 4 + 30 * 9, stack)
    assert result.players_left == pytest.approx(exact, rel=tolerance)


def test_a_soaring_sigma_is_not_read_far_beyond_the_finish(method):
    model = walk(sigma=lambda time, depth: math.exp(time / 10), stack=1e4)
    finish = pp.solve_fokker_planck(model, method=method).time_at(1)
    assert left_after(5 * math.expm1(finish / 5), 1e4) == pytest.approx(1, rel=1e-3)


def test_all_ins_that_set_in_steeply_below_a_depth():
    blinds = pp.ExponentialBlinds(1, 300)
    model = pp.Tournament(
        1000, 30, blinds, sigma=1, all_in_rate=lambda t, d: 0.01 * (1 - math.tanh(5 * (d - 25)))
    )
    volumes, series = (
        pp.solve_fokker_planck(model, [100, 300], method=method, tol=1e-3)
        for method in ("fipy", "spectral")
    )
    assert series.players_left == pytest.approx(volumes.players_left, rel=1e-3)
