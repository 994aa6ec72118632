import math

import numpy as np
import pytest

import pokerphysics as pp

BLINDS = pp.ExponentialBlinds(first=2, growth_time=500)


@pytest.mark.parametrize(
    ("seats", "expected"),
    [(2, 17 / 36), (6, 0.990972562074), (9, 1.145964402469), (10, 1.183188851943)],
)
def test_default_sigma_is_exact_for_the_betting_rule(seats, expected):
    sigma = pp.Tournament(100, 50, BLINDS, seats=seats).sigma_at(0, 25)
    assert sigma**2 == pytest.approx(expected, abs=1e-12)


def test_default_all_in_rate_is_the_papers():
    assert pp.Tournament(100, 50, BLINDS).all_in_rate_at(0, 25) == 2 / 500
    doubling = pp.LevelBlinds([1, 2, 4, 8], deals=30)
    assert pp.Tournament(100, 50, doubling).all_in_rate_at(0, 25) == pytest.approx(math.log(2) / 15)
    with pytest.raises(pp.InputError, match="pass all_in_rate"):
        pp.Tournament(100, 50, lambda t: 1 + t).all_in_rate_at(0, 25)


def test_levels_jump_at_their_starts_and_the_last_goes_on():
    blinds = pp.LevelBlinds([10, 20, 50], deals=[5, 10, 1])
    assert [blinds(t) for t in (0, 4.9, 5, 14.9, 15, 1e9)] == [10, 10, 20, 20, 50, 50]


def test_functions_of_time_and_depth_are_checked_when_called():
    tournament = pp.Tournament(9, 50, BLINDS, sigma=lambda t, d: d - t, all_in_rate=lambda t, d: t)
    assert (tournament.sigma_at(1, 3), tournament.all_in_rate_at(1, 3)) == (2, 1)
    with pytest.raises(pp.InputError, match="sigma at deal 5"):
        tournament.sigma_at(5, 3)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("players", 1),
        ("players", 2.5),
        ("players", True),
        ("stack", math.nan),
        ("stack", "100"),
        ("seats", 11),
        ("sigma", -1),
        ("all_in_rate", -1),
        ("all_in_rate", 1e308),
        ("blinds", [1, 2]),
        ("blinds", pp.ExponentialBlinds),
        ("sigma", lambda time: 1),
        ("all_in_rate", lambda time, depth, players: 1),
    ],
)
def test_bad_arguments_are_named(name, value):
    with pytest.raises(pp.InputError, match=name):
        pp.Tournament(**{"players": 10, "stack": 50, "blinds": BLINDS, name: value})


@pytest.mark.parametrize(
    ("blinds", "deals"), [([], 1), ([1, -2], 1), ([1, 2], [1, 2, 3]), ([1, np.inf], 1), ("12", 1)]
)
def test_bad_levels_are_refused(blinds, deals):
    with pytest.raises(pp.InputError):
        pp.LevelBlinds(blinds, deals)


def test_times_beyond_floating_point_are_refused():
    for deals in (1e-300, 1e300):
        with pytest.raises(pp.InputError, match="each of deals"):
            pp.LevelBlinds([1, 2], deals)
    with pytest.raises(pp.InputError, match="growth_time"):
        pp.ExponentialBlinds(1, 1e-320)
