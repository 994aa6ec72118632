"""The duel on panels, against a quadrature of SymPy's kernel."""

import numpy as np
import pytest

from pokerphysics.model.groups import EVERYONE
from pokerphysics.solvers._scaling.panels.basis import Panels
from pokerphysics.solvers._scaling.panels.duels import ForwardDuel, backward_duel
from pokerphysics.terms import Duel

PANELS = Panels(np.array([0, 0.1, 0.3, 0.75, 1.5, 2.25, 3, 4.5, 6, 8, 11, 14, 18, 22.0]), 12)
DUELS = [
    Duel(0.7),
    Duel(0.7, stake=0.1),
    Duel(lambda m: 1 / m, stake=0.9),
    Duel(lambda m: np.where(m < 1.5, 2.0, 0.3), stake=0.5),
]


def density(x):
    return 4 * x * np.exp(-2 * x)


@pytest.mark.parametrize("duel", DUELS)
def test_the_forward_duel_is_sympys_kernel(duel, duel_quadrature):
    f, some = density(PANELS.x), slice(3, 110, 13)
    change = ForwardDuel(PANELS, *duel.parts(), EVERYONE).jacobian(f) @ f / 2
    exact = duel_quadrature(density, PANELS.x[some], duel.rate, duel.stake, kinks=[1.5])
    assert change[some] == pytest.approx(exact, abs=1e-8)


@pytest.mark.parametrize("duel", DUELS)
def test_the_backward_duel_is_the_adjoint(duel):
    f, u = density(PANELS.x), np.tanh(PANELS.x)
    forward = ForwardDuel(PANELS, *duel.parts(), EVERYONE).jacobian(f) @ f / 2
    backward = backward_duel(PANELS, *duel.parts(), f, EVERYONE, EVERYONE) @ u
    assert PANELS.weights @ (f * backward) == pytest.approx(
        PANELS.weights @ (u * forward), abs=1e-8
    )
