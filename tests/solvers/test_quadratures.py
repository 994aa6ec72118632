"""The quadratures of SymPy's equations, against closed forms and the rules themselves."""

import numpy as np
import pytest
from scipy.integrate import dblquad

import pokerphysics as pp


def density(x):
    return 7 * x * np.exp(-x)


def rate(shorter):
    return 1 / (1 + shorter)


def test_an_exponential_density_keeps_its_shape_in_all_ins(duel_quadrature):
    x = np.array([0, 0.3, 2, 9])
    expected = 3 * 5 * (x / 4 - 1 / 2) * np.exp(-x)
    np.testing.assert_allclose(
        duel_quadrature(lambda y: 5 * np.exp(-y), x, 3, 1), expected, atol=1e-12
    )


@pytest.mark.parametrize(("stake", "knocked_out"), [(1, 1 / 4), (0.3, 0)])
def test_its_moments_are_those_of_the_rule(duel_quadrature, stake, knocked_out):
    def over_pairs(weight):
        pairs = dblquad(
            lambda y, m: weight(m) * rate(m) * density(m) * density(y), 0, 50, lambda m: m, 50
        )
        return 2 * pairs[0] / 7

    nodes, weights = np.polynomial.legendre.leggauss(60)
    x, dx = 16 * (nodes + 1) ** 2, 32 * (nodes + 1) * weights
    change = duel_quadrature(density, x, rate, stake)
    expected = [-knocked_out * over_pairs(lambda m: 1), 0, over_pairs(lambda m: (stake * m) ** 2)]
    np.testing.assert_allclose([dx @ (x**n * change) for n in range(3)], expected, atol=1e-8)


def test_kinks_are_respected(duel_quadrature):
    def box(x):
        return float(100 < x < 101)

    change = duel_quadrature(box, [100.5, 201], 1, 1, kinks=[100, 101])
    np.testing.assert_allclose(change, [-1, 1 / 8 + 1 / 4], atol=1e-12)


def test_the_weak_form_of_an_all_in(encounter_quadrature):
    """The shorter of two exponential stacks has the mean square 1/2."""
    (all_in,) = pp.Duel(3).parts()
    found = [
        encounter_quadrature(all_in, lambda x: 5 * np.exp(-x), lambda x, n=n: x**n)
        for n in range(3)
    ]
    np.testing.assert_allclose(found, [-15 / 4, 0, 15 / 2], atol=1e-11)


def test_the_adjoint_of_a_robbery(adjoint_quadrature):
    """The starter takes half of the other's stack at the rate x, and the mean stack is 2."""
    robbery, x = pp.Encounter(lambda x, y: x, [(1, lambda x, y: y / 2)]), np.array([0.1, 1, 70])
    expected = x * (2 * x + 6 / 4) - 2 * 3 / 4 * x**2
    np.testing.assert_allclose(adjoint_quadrature(robbery, density, np.square, x), expected, 1e-11)


def test_the_two_are_adjoint_for_a_rule_with_kinks(encounter_quadrature, adjoint_quadrature):
    def value(x):
        return np.sin(x / 3)

    (game,) = pp.ShoveOrFold(lambda x, y: np.where(x > y, 2, 1) / (1 + y), ante=1.3).parts()
    nodes, weights = np.polynomial.legendre.leggauss(80)
    x, dx = (np.r_[0.65 * a, 25 * a] for a in (nodes + 1, weights))
    x[80:] += 1.3
    by_player = adjoint_quadrature(game, density, value, x, kinks=[1.3]) * density(x) @ dx
    assert encounter_quadrature(game, density, value, kinks=[1.3]) == pytest.approx(
        by_player, 1e-10
    )
