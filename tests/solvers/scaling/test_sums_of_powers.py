"""The tail rate when the variance is a sum of powers."""

import numpy as np
import pytest

import pokerphysics as pp


@pytest.mark.xfail(strict=True, reason="the slope is read at a finite stack")
@pytest.mark.parametrize(("slope", "size", "power"), [(0.1, 0.3, 0.9), (0.09, 0.25, 0.8)])
def test_only_the_highest_power_sets_mu(slope, size, power):
    terms = [pp.SmallPots(lambda x: np.sqrt(slope * x + size * x**power))]
    tournament = pp.Tournament(1000, 50, pp.ExponentialBlinds(1, 400), 10, 1, 0, terms)
    law = pp.solve_scaling(tournament=tournament)
    assert law.mu == pytest.approx(2 * law.depth / (400 * slope), rel=1e-5)
