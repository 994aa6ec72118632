"""Particles where σ depends on the stack."""

import numpy as np
import pytest

import pokerphysics as pp


@pytest.mark.parametrize(
    ("sigma", "function", "left"),
    [
        (0.3, lambda x: np.where(x > 10, 3, 0), 3444.2),
        (0.2, lambda x: np.minimum(x / 3, 3), 1589.5),
    ],
)
def test_the_default_step_has_no_bias(sigma, function, left):
    blinds, terms = pp.ExponentialBlinds(1, 400), [pp.SmallPots(function)]
    tournament = pp.Tournament(4000, 50, blinds, sigma=sigma, all_in_rate=0, terms=terms)
    found = pp.simulate_particles(tournament, [400], runs=16, seed=1).players_left
    assert abs(found.value[0] - left) < 4 * found.error[0]
