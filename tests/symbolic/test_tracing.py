"""Reading a user's function as a formula, and their numbers as constants."""

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from pokerphysics import SmallPots
from pokerphysics.symbolic._model.constants import number, shown
from pokerphysics.symbolic._model.tracing import traced

X, Y = sympy.symbols("X Y", positive=True)


def in_place(stack):
    stack *= 2
    return stack + 1


def doubling(stack):
    for _ in range(1000):
        stack = np.sin(stack) + np.cos(stack)
    return stack


def aliased(stack):
    before = stack
    stack += 1  # changes `before` too
    return before


def capped(stack):
    np.minimum(stack, 1e7, out=stack)  # beyond any point at which formulas are checked
    return stack


def masked(stack):
    result = np.ones_like(stack)
    result[stack > 1e7] = 0
    return result


def sly(stack):
    """On arrays alone, it has a narrow gap at a constant of its formula."""
    gap = np.abs(stack - 7) < 1e-3 if isinstance(stack, np.ndarray) else 0
    return stack + 7 - gap


@pytest.mark.parametrize(
    ("function", "formula"),
    [
        (lambda s: 3.0, "3"),
        (lambda s: (s / 4) ** 0.5, "sqrt(X)/2"),
        (lambda s: np.exp(-s) * np.float64(2), "2*exp(-X)"),
        (lambda s: np.minimum(s, 10), "Min(10, X)"),
        (lambda s: np.clip(s, 1, None), "Max(1, X)"),
        (lambda s: np.clip(s, a_max=1e7, a_min=None), "Min(10000000, X)"),
        (lambda s: s.clip(max=1e-7), "Min(1.0e-7, X)"),
        (lambda s: np.where(s < 10, 0.5, s), "Piecewise((0.5, X < 10), (X, True))"),
        (lambda s: (s > 1) & (s < 2), "Piecewise((1, (X > 1) & (X < 2)), (0, True))"),
        (lambda s: (s > 2) + (s < 1), "Piecewise((1, (X > 2) | (X < 1)), (0, True))"),
        (lambda s: 1.0 * ((s > 1e7) + (s > 1e7)), "Piecewise((1, X > 10000000), (0, True))"),
        (lambda s: np.sqrt(2) / 10 * s ** (1 / 3), "sqrt(2)*X**(1/3)/10"),
        (lambda s: 0.1 * s * 3 + 0.99999999, "0.3*X + 0.99999999"),
        (special.erf, "erf(X)"),
        (in_place, "2*X + 1"),
        (aliased, "X + 1"),
        (capped, "Min(10000000, X)"),
        (lambda s: np.minimum(s, 1, where=s < 1e7, out=s), "None"),
        (lambda s: np.interp(s, [0, 1000], [0.5, 20]), "None"),
        (np.vectorize(lambda s: 1.0 if s < 10 else 0.0), "None"),
        (lambda s: s / s.mean(), "None"),
        (lambda s: np.asarray(s, dtype=float), "None"),
        (lambda s: 1e-20 * (s if isinstance(s, np.ndarray) else 2 * s), "None"),
        (lambda s: np.full_like(s > 1, 0.5), "None"),
        (doubling, "None"),
        (masked, "None"),
        (sly, "None"),
    ],
)
def test_a_function_is_read_rightly_or_not_at_all(function, formula):
    assert str(traced(function, X)) == formula


@pytest.mark.parametrize(
    ("sigma", "formula"),
    [
        (lambda s: 1 - np.exp(-s), "1 - exp(-X)"),
        (lambda s: np.abs(s - 5), "Abs(X - 5)"),
        (lambda s: np.where(s > 10, 0.3, 0), "Piecewise((0.3, X > 10), (0, True))"),
    ],
)
def test_sigma_is_read_back_from_its_variance(sigma, formula):
    pots = SmallPots(sigma)
    assert str(traced(lambda s: np.sqrt(pots.variance_at(s)), X, is_root=True)) == formula


def test_a_function_of_two_stacks_is_checked_on_ties():
    def wins(x, y):
        return x > y if isinstance(x, np.ndarray) else x >= y

    assert traced(wins, X, Y) is None
    assert traced(np.greater, X, Y) == sympy.Piecewise((1, X > Y), (0, True))


@pytest.mark.parametrize(
    ("value", "latex"),
    [
        (np.sqrt(2) / 10, r"\sqrt{2}/10"),
        (-np.sqrt(2 / 3), r"-\sqrt{6}/3"),
        (0.1 + 0.2, "0.3"),
        (100 / 27, "100/27"),
        (np.pi / 4, r"\pi/4"),
        (0.1234567, "0.1234567"),
        (1 - 1e-12, "0.999999999999"),
    ],
)
def test_a_constant_is_printed_exactly(value, latex):
    assert shown(value) == latex


@given(st.floats(allow_nan=False, allow_infinity=False, allow_subnormal=False))
def test_a_constant_keeps_its_value(value):
    assert float(number(value)) == pytest.approx(value, rel=2e-15, abs=0)
