"""What the derivations find, against values worked out elsewhere."""

import copy
import dataclasses

import numpy as np
import pytest
import sympy

import pokerphysics as pp
from pokerphysics import formulas, symbolic


def same(name, value, text):
    """Whether `value` equals `text`, read with the symbols of the derivation `name`."""
    names = {**symbolic.derive(name).symbols, "f": sympy.Function("f")}
    return sympy.simplify(value - sympy.parse_expr(text, names)) == 0


@pytest.mark.parametrize(
    ("name", "label", "text"),
    [
        ("diffusion-time", "time", "sigma**2 * b_0**2 * t_0 / 2 * (exp(2 * t / t_0) - 1)"),
        ("survival", "exact", "erf(x_0 / sqrt(2 * tau))"),
        ("survival", "late", "2 * x_0 / (sqrt(pi * t_0) * sigma * b_0) * exp(-t / t_0)"),
        ("survival", "decay_rate", "1 / t_0"),
        ("duration", "dropped", "log(2 / (sigma * sqrt(pi)))"),
        ("mean-stack", "depth", "sqrt(pi * t_0) * sigma / 2"),
        ("wigner", "pdf", "pi / 2 * X * exp(-pi * X**2 / 4)"),
        ("wigner", "energy", "3 / 2"),
        ("all-in-rate", "optimal", "sqrt(2 / t_0) / sqrt(theta - 1)"),
        ("all-in-rate", "intensity", "2"),
        ("kernel", "doubled_up", "f(X / 2) * Integral(f(Y), (Y, X / 2, oo)) / 4"),
        ("kernel", "won_from_shorter", "Integral(f(X - Y) * f(Y), (Y, 0, X / 2)) / 2"),
        ("kernel", "lost_to_shorter", "Integral(f(X + Y) * f(Y), (Y, 0, oo)) / 2"),
        ("kernel", "survival", "3 / 4"),
        ("kernel", "chips", "M"),
        ("kernel", "knockout_share", "1 / 4"),
        ("scaling", "linear", "2 - a"),
        ("scaling-asymptotics", "origin_slope", "1 - a / 4"),
        ("scaling-asymptotics", "tail_amplitude", "4 * m / a"),
        ("scaling-asymptotics", "printed_slope", "1 / 4"),
        ("scaling-asymptotics", "printed_power", "3 / 2"),
        ("scaling-solutions", "no_all_ins", "X * exp(-X**2 / 2)"),
        ("scaling-solutions", "critical_intensity", "4"),
        ("gumbel", "reduced", "pi * z / sqrt(6) + EulerGamma"),
        ("backward", "winning", "x / (N_0 * x_0)"),
        ("backward", "no_all_ins", "erf(x / sqrt(2 * tau))"),
        ("backward", "edge", "r * (2 * w - 1) / N * Integral(m * Function('P')(y, t), (y, 0, oo))"),
        ("von-neumann", "best_value", "1 / 9"),
        ("first-all-in", "one_caller", "P * (2 * X_1 + P) / (X_1 + P)**2"),
        ("first-all-in", "printed_example", "10 / 9"),
        ("shove-or-fold", "chips_call_above", "(m - A) / (m + A)"),
        ("deep-stacks", "rate", "8 * sigma**2 * b**2 / m**2"),
        ("deep-stacks", "intensity", "16 / M**2"),
        ("deep-stacks", "typical_shoves", "2 / sqrt(rho * t_0)"),
        ("stack-to-pot", "equity", "R / (1 + 2 * R)"),
    ],
)
def test_results(name, label, text):
    assert same(name, symbolic.derive(name).results[label], text)


@pytest.mark.parametrize(
    ("name", "key", "ratio"),
    [
        ("images", "initial-condition", "N_0"),
        ("survival", "eq-5-6", "x_0**2"),
        ("scaling", "eq-17", "sqrt(2)"),
        ("scaling", "eq-18", "2"),
        ("scaling-asymptotics", "eq-19", "M"),
        ("first-all-in", "eq-21", "(X_k + 2 * P) / (2 * X_k + P)"),
        ("pot-odds", "pot-odds", "(P + B) / (P + 2 * B)"),
    ],
)
def test_the_factor_by_which_a_source_is_out(name, key, ratio):
    correction = symbolic.corrections(name)[key]
    assert same(name, correction.derived / correction.printed, ratio)


def test_the_counting_corrections():
    found = symbolic.corrections("combinations")
    assert set(found["ako-combos"].derived) == {6, 7}
    assert found["shorthand-range"].derived - found["shorthand-range"].printed == 4


def test_every_correction_differs_from_its_source_and_is_in_the_errata(request):
    errata = (request.config.rootpath / "docs" / "errata.md").read_text(encoding="utf-8")
    found = symbolic.corrections()
    assert len(found) >= 13
    for key, correction in found.items():
        assert correction.printed_latex != correction.derived_latex
        assert f"`{key}`" in errata


def test_the_numbers_quoted_for_the_tail_are_the_solvers():
    law = pp.solve_scaling()
    reason = symbolic.corrections("scaling-asymptotics")["eq-19"].reason
    assert f"$m = {law.mu / law.mean_over_xhat:.4f}$ and $M = {law.mean_over_xhat:.4f}$" in reason


def test_the_deep_limit_has_the_derived_share_of_shoves():
    sigma = formulas.deep_shove_or_fold_variance(rate=0.1, ante=2) ** 0.5
    duels = pp.Duel(lambda shorter: formulas.deep_shove_or_fold_rate(sigma, shorter))
    blinds = pp.ExponentialBlinds(1, 400)
    law = pp.solve_scaling(tournament=pp.Tournament(9, 50, blinds, 10, sigma, 0, [duels]))
    assert law.depth / (sigma * 20) == pytest.approx(2.694, rel=1e-3)
    shorter = np.arange(0.0005, 8, 0.001)
    pairs = 2 * law.pdf(shorter) * (1 - law.cdf(shorter)) * 0.001
    shoves = 4 * 2 / (shorter * law.depth)
    expected = formulas.deep_shove_or_fold_shoves(rate=0.1, growth_time=400)
    assert (shoves**2 @ pairs) ** 0.5 == pytest.approx(expected, rel=1e-4)


def test_a_derivation_is_cached_and_cannot_be_changed():
    borel = symbolic.derive("borel")
    assert borel is symbolic.derive("borel")
    assert repr(borel) == "Derivation(name='borel', title=\"Borel's game\")"
    with pytest.raises(TypeError):
        borel.results["value"] = 0
    with pytest.raises(dataclasses.FrozenInstanceError):
        borel.title = "Another game"


@pytest.mark.parametrize("name", ["Borel", "", None, 3, ["borel"]])
def test_an_unknown_derivation_is_refused_with_the_known_ones(name):
    with pytest.raises(pp.InputError, match="'von-neumann'"):
        symbolic.derive(name)


def test_a_derivation_can_be_copied_and_so_sent_to_another_process():
    derivation = symbolic.derive("pot-odds")
    assert copy.deepcopy(derivation).results == derivation.results
