"""The duel on panels, against a quadrature of SymPy's kernel."""

import numpy as np
import pytest

from pokerphysics.model.groups import EVERYONE
from pokerphysics.solvers._scaling.panels.basis import Panels
from pokerphysics.solvers._scaling.panels.duels import Move, moves
from pokerphysics.terms import Duel

PANELS = Panels(np.array([0, 0.1, 0.3, 0.75, 1.5, 2.25, 3, 4.5, 6, 8, 11, 14, 18, 22.0]), 12)
DUELS = [
    Duel(0.7),
    Duel(0.7, stake=0.1),
    Duel(lambda m: 1 / m, stake=0.9),
    Duel(lambda m: np.where(m < 1.5, 2.0, 0.3), stake=0.5),
]


def parts(duel):
    """Each move of the duel, with its factor on the rate."""
    (encounter,) = duel.parts()
    found = moves(encounter, [EVERYONE], [EVERYONE])
    return [(Move(PANELS, encounter, share), mix.item()) for share, mix in found.items()]


def density(x):
    return 4 * x * np.exp(-2 * x)


@pytest.mark.parametrize("duel", DUELS)
def test_the_forward_duel_is_sympys_kernel(duel, duel_quadrature):
    f, some = density(PANELS.x), slice(3, 110, 13)
    change = sum(factor * move.on_own(f) @ f for move, factor in parts(duel))
    exact = duel_quadrature(density, PANELS.x[some], duel.rate, duel.stake, kinks=[1.5])
    assert change[some] == pytest.approx(exact, abs=1e-8)


@pytest.mark.parametrize("duel", DUELS)
def test_the_backward_duel_is_the_adjoint(duel):
    f, u = density(PANELS.x), np.tanh(PANELS.x)
    forward = sum(factor * move.on_field(f) @ f for move, factor in parts(duel))
    backward = sum(factor * move.backward(f) @ u for move, factor in parts(duel))
    assert PANELS.weights @ (f * backward) == pytest.approx(
        PANELS.weights @ (u * forward), abs=1e-8
    )
