"""Models that a solver tuned to the paper's would get wrong without a word."""

import numpy as np
import pytest

import pokerphysics as pp

BLINDS = pp.ExponentialBlinds(1, 400)


def walk(sigma, function):
    return pp.Tournament(
        4000, 50, BLINDS, sigma=sigma, all_in_rate=0, terms=[pp.SmallPots(function)]
    )


@pytest.mark.parametrize(
    ("sigma", "knee", "tol", "left"), [(0.3, 2, 1e-4, 1863.99), (0.2, 3, 1e-3, 2192.80)]
)
def test_a_sigma_that_is_small_at_the_wall(sigma, knee, tol, left):
    result = pp.solve_fokker_planck(walk(sigma, lambda x: x / (knee + x / 3)), 400, tol=tol)
    assert result.players_left[0] == pytest.approx(left, rel=tol)


def test_a_brief_change_is_not_stepped_over(method):
    def rate(time, depth):
        return 0.05 if 1000 <= time < 1010 else 0.001

    tournament = pp.Tournament(
        10_000, 100, pp.ExponentialBlinds(1, 2000), sigma=1, all_in_rate=rate
    )
    result = pp.solve_fokker_planck(tournament, [1000, 1010, 6000], method=method)
    assert result.players_left[1] == pytest.approx(6246, abs=1)


def test_a_late_start_looks_at_the_field_that_has_played_until_then():
    prospects = pp.solve_backward(pp.Tournament(5000, 50, BLINDS, sigma=1.5), start=800)
    assert prospects.chance_of_top(500, stack=50) == pytest.approx(0.203, abs=1e-3)


def test_a_large_share_of_the_chips_is_sent_to_finishing_places():
    prospects = pp.solve_backward(pp.Tournament(1000, 50, BLINDS, sigma=1.5), tol=1e-3)
    with pytest.raises(pp.InputError, match="finishing_places"):
        prospects.chance_of_top(1, np.array([0.25, 0.5]) * 50_000)
