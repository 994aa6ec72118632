"""The checks themselves: a wrong step must never reach the page."""

import numpy as np
import pytest
import sympy

from pokerphysics import (
    ConvergenceError,
    Drift,
    Duel,
    Encounter,
    ExponentialBlinds,
    Group,
    InputError,
    LateEntry,
    Rebuy,
    Tournament,
    symbolic,
)
from pokerphysics.symbolic._derivation import work_through
from pokerphysics.symbolic._derivations.calculus import integrated, leading
from pokerphysics.symbolic._model.equations import model
from pokerphysics.symbolic._worksheet import StepError, Worksheet

x, k = sympy.symbols("x k", positive=True)


def recall(name):
    return symbolic.derive(name).results


class Sabotaged(Worksheet):
    """Offers each check a third too much, or 1 for 0, and notes the checks that take it."""

    def __init__(self, name):
        super().__init__(name, recall)
        self.tried, self.fooled = [], []

    def confirm(self, label, value, check):
        self.tried.append(label)
        try:
            super().confirm(label, value * sympy.Rational(4, 3) or sympy.S.One, check)
        except StepError:
            return
        self.fooled.append(label)


@pytest.mark.parametrize("name", symbolic.derivations())
def test_every_check_rejects_a_wrong_result(name):
    sheet = Sabotaged(name)
    work_through(sheet)
    assert sheet.tried == list(symbolic.derive(name).results) != []
    assert sheet.fooled == []


@pytest.mark.parametrize(
    "options",
    [
        {"terms": [Drift(np.tanh), Rebuy(0.5, 9), LateEntry(5, 9)]},
        {
            "sigma": 0,
            "groups": [Group("a", 0.5, 0.6), Group("b", 0.5)],
            "terms": [Encounter(1, [(1, np.minimum), (0, 0)], who="a"), Drift(1, who="b")],
        },
    ],
)
def test_every_check_of_a_model_rejects_a_wrong_result(options):
    sheet = Sabotaged("model")
    model(sheet, Tournament(9, 50, ExponentialBlinds(1, 400), **options))
    assert set(sheet.tried) == {label.split("[")[0] for label in sheet.results}
    assert sheet.fooled == []


def test_a_wrong_step_is_named_and_not_kept():
    sheet = Worksheet("example", recall)
    with pytest.raises(ConvergenceError, match="example: step 'primitive' fails its check"):
        sheet.step("primitive", "F = #", x**3 / 2, lambda v: v.diff(x) - x**2)
    assert (sheet.results, sheet.blocks) == ({}, [])


def test_a_duel_whose_parts_have_the_wrong_rate_is_caught(monkeypatch):
    right = Duel.parts
    monkeypatch.setattr(Duel, "parts", lambda duel: right(Duel(2 * duel.rate)))
    with pytest.raises(StepError, match="kernel"):
        work_through(Worksheet("kernel", recall))


@pytest.mark.parametrize("size", [1e-20, 1, 1e9])
def test_the_rounding_of_decimals_is_no_fault_at_any_scale(size):
    sheet = Worksheet("example", recall)
    sheet.aside("sum", 0.3 * size * x, lambda v: v - (0.1 + 0.2) * size * x)
    sheet.solve([(0.7 * x + 1.1) * k - 0.3 * size * (1 - k)], share=k)
    for wrong in (0.300000001 * size * x, 0.3 * size * sympy.Min(x, 99.5)):
        with pytest.raises(StepError):
            sheet.aside("wrong", wrong, lambda v: v - 0.3 * size * x)


def test_an_inequality_that_can_fail_is_refused():
    sheet = Worksheet("example", recall)
    sheet.positive(1 - x / (x + 1))
    with pytest.raises(StepError, match="positive"):
        sheet.positive(1 - x)


def test_a_label_cannot_be_used_twice():
    sheet = Worksheet("example", recall)
    sheet.aside("half", x / 2, lambda v: 2 * v - x)
    with pytest.raises(InputError, match="twice"):
        sheet.aside("half", x / 2, lambda v: 2 * v - x)


@pytest.mark.parametrize(
    "integrand",
    [
        (x - k) ** 3,
        (1 + x) ** 2 * sympy.exp(-k * x + 1),
        x * sympy.exp(k * x),
        (1 + x + x**2 + x**3) * sympy.exp(-k * x**2),
    ],
)
def test_the_quick_integrals_agree_with_quadrature(integrand):
    integral = sympy.Integral(integrand, (x, -1, 2))
    expected = float(integral.subs(k, 0.75).evalf())
    assert float(integrated(integral).subs(k, 0.75)) == pytest.approx(expected, rel=1e-13)


def test_the_leading_term_is_the_first_that_does_not_vanish():
    assert leading(sympy.sin(k * x) - k * x, x) == -((k * x) ** 3) / 6
