"""derive_model: its equations against the solvers and the rules, and its reading of functions."""

import math
import pickle
from dataclasses import dataclass

import numpy as np
import pytest
import sympy
from scipy import special
from scipy.integrate import simpson
from scipy.interpolate import CubicSpline
from sympy.core.function import AppliedUndef

import pokerphysics as pp
from pokerphysics import symbolic
from pokerphysics.symbolic._model.tracing import traced

NAME = "50% & $5 {pots} #1_^~\\end{document} [[a]] <<b>> `c` σ 李"
BLINDS = pp.ExponentialBlinds(2, 400)
NODES, WEIGHTS = np.polynomial.legendre.leggauss(100)
OPERATIONS = {
    "Add": lambda *parts: sum(parts),
    "Mul": lambda *parts: math.prod(parts),
    "Pow": np.power,
    "Min": np.minimum,
    "exp": np.exp,
    "DiracDelta": np.zeros_like,
}


def rate(shorter):
    return 0.2 / (10 + shorter)


def sigma(stack):
    return np.interp(stack, [0, 1000], [0.5, 20])


@pytest.fixture(scope="module")
def tournament():
    terms = [
        pp.Duel(rate, stake=0.4, name=NAME),
        pp.Duel(lambda shorter: 0.01 * np.exp(-shorter / 30)),
        pp.SmallPots(sigma),
        pp.Drift(lambda stack: 0.05 * stack / (50 + stack)),
        pp.Rebuy(chance=0.6, until=100),
        pp.LateEntry(200, until=120, since=50),
    ]
    return pp.Tournament(1000, 60, BLINDS, sigma=lambda time, depth: 1 + depth / 100, terms=terms)


@pytest.fixture(scope="module")
def model(tournament):
    return symbolic.derive_model(tournament)


def value(expression, known, longest):
    """A result in numbers, with `known` symbols and functions. No stack is above `longest`."""

    def at(part, **more):
        return value(part, known | more, longest)

    if isinstance(expression, sympy.Integral):
        ((stack, low, high),) = expression.limits
        low, high = (np.minimum(at(end), longest) for end in (low, high))
        shape = (-1,) + (1,) * max(map(np.ndim, known.values()))
        nodes, weights = (NODES.reshape(shape) + 1) / 2, WEIGHTS.reshape(shape)
        body = at(expression.function, **{stack.name: low + (high - low) * nodes**2})
        return np.sum((high - low) * nodes * weights * body, axis=0)
    if isinstance(expression, sympy.Derivative):
        ((stack, order),), step = expression.variable_count, 1e-5 * longest
        inner = expression.expr if order == 1 else sympy.Derivative(expression.expr, stack)
        up, down = (at(inner, **{stack.name: known[stack.name] + h}) for h in (step, -step))
        return (up - down) / (2 * step)
    if isinstance(expression, sympy.Subs):
        return at(expression.expr, x=0.0)
    if expression.is_Symbol:
        return known[expression.name]
    if expression.is_Number:
        return float(expression)
    if expression.is_Piecewise:
        return float(expression.subs(dict.fromkeys(expression.free_symbols, known["t"])))
    parts = [at(part) for part in expression.args]
    if isinstance(expression, AppliedUndef):
        return known[expression.name](*parts)
    return OPERATIONS[type(expression).__name__](*parts)


def test_the_solver_obeys_the_derived_equations(tournament, model):
    """In weak form, since the second derivative of a computed density is rough."""
    time, x = 80, np.linspace(0, 900, 1801)
    course = pp.solve_fokker_planck(tournament, times=[time - 1, time, time + 1])
    densities, blind = course.density(x), tournament.blind_at(time)
    spline = CubicSpline(x[::2], densities[1, ::2])
    known = {
        "P": lambda stack, _: np.where(stack < x[-1], spline(stack), 0),
        "N": course.players_left[1],
        "D": course.mean_stack[1] / blind,
        "b": blind,
        "t": time,
        "sigma_5": sigma,
    }

    def weight(stack):
        return stack**2 * np.exp(-stack / 40)

    def derived(label, **more):
        return value(model.results[label], known | more, x[-1])

    def slope(values):
        return (values[2] - values[0]) / 2

    entering = slope(course.entries)
    parts = [simpson(weight(x) * derived(f"forward_{k}", x=x), x=x) for k in range(1, 7)]
    expected = simpson(weight(x) * slope(densities), x=x) - entering * weight(60)
    assert sum(parts) == pytest.approx(expected, abs=0.02 * min(map(abs, parts)))
    leaving = entering - slope(course.players_left)
    assert derived("knockouts") == pytest.approx(leaving, rel=0.01)  # from the slope at the wall
    assert derived("players") == pytest.approx(slope(course.players_left), abs=0.01 * leaving)
    assert derived("chips") == pytest.approx(60 * entering, rel=0.01)


def test_the_scaling_law_obeys_the_derived_scaling_form(tournament):
    terms = [term for term in tournament.terms if isinstance(term, pp.Duel | pp.Drift)]
    late = pp.Tournament(100, 60, BLINDS, sigma=1.5, terms=terms)
    law, results = pp.solve_scaling(tournament=late), symbolic.derive_model(late).results
    mean = law.depth
    known = {"f": lambda stack: law.pdf(stack / mean) / mean, "X": np.array([10.0, 50, 150])}
    whole, *parts = (value(results[k], known, 30 * mean) for k in results if "scaling" in k)
    assert (abs(whole) < 1e-4 * np.abs(parts).min(axis=0)).all()


def test_the_backward_equation_is_the_rule_of_a_skilled_player(model):
    def density(stack, _=None):
        return np.exp(-stack / 20)

    stack, others = 30.0, np.arange(0.005, 600, 0.01)
    stake = 0.4 * np.minimum(stack, others)
    change = 0.7 * np.sqrt(stack + stake) + 0.3 * np.sqrt(stack - stake) - np.sqrt(stack)
    expected = np.average(rate(stake / 0.4 / 3) * change, weights=density(others))
    known = {
        "P": density,
        "u": lambda x, _: np.sqrt(x),
        "N": 20,
        "b": 3,
        "w": 0.7,
        "x": stack,
        "t": 0,
    }
    assert value(model.results["backward_3"], known, 600) == pytest.approx(expected, rel=1e-3)
    assert str(model.results["wall"].subs(model.symbols["t"], 7)) == "0.6*u(60, 7)"


def test_functions_appear_as_formulas_or_by_name(model):
    text = " ".join(model._repr_markdown_().split())
    assert r"r_{3}(X) = \frac{0.2}{X + 10}" in text
    assert r"\sigma_{1}(t, D) = \frac{D}{100} + 1" in text
    assert r"$\sigma_{5}(X)$, which is given as code" in text
    assert "values are $0.519$, $0.695$, $2.45$" in text


def test_the_notes_compile_with_names_as_text(model, complaints):
    text = symbolic.export([model, "kernel"])
    assert r"\textbackslash{}end\{document\} [[a]]" in " ".join(text.split())
    assert complaints(text) == []
    assert symbolic.export(pickle.loads(pickle.dumps(model))) == symbolic.export(model)


@pytest.mark.parametrize(
    ("options", "said", "has_scaling_form"),
    [
        ({"all_in_rate": 4 / 400}, "there is none", True),
        ({"all_in_rate": lambda time, depth: math.exp(-time)}, "cease to depend on $t$", True),
        ({"blinds": pp.LevelBlinds([1, 2, 5], 30)}, "in steps to $5$ at the deal $60$", False),
        ({"blinds": lambda time: 1 + time / 9, "all_in_rate": 0}, r"b(t) = \frac{t}{9} + 1", False),
    ],
)
def test_the_notes_say_when_there_is_no_scaling_law(options, said, has_scaling_form):
    found = symbolic.derive_model(
        pp.Tournament(**{"players": 9, "stack": 50, "blinds": BLINDS} | options)
    )
    assert said in found._repr_markdown_()
    assert ("scaling" in found.results) == has_scaling_form


def in_place(stack):
    stack *= 2
    return stack + 1


def doubling(stack):
    for _ in range(1000):
        stack = np.sin(stack) + np.cos(stack)
    return stack


def aliased(stack):
    before = stack
    stack += 1  # changes `before` too, in an array
    return before


@pytest.mark.parametrize(
    ("function", "formula"),
    [
        (lambda s: 3.0, "3"),
        (lambda s: (s / 4) ** 0.5, "sqrt(X)/2"),
        (lambda s: np.exp(-s) * np.float64(2), "2*exp(-X)"),
        (lambda s: np.minimum(s, 10), "Min(10, X)"),
        (lambda s: np.clip(s, 1, None), "Max(1, X)"),
        (lambda s: np.where(s < 10, 0.5, s), "Piecewise((0.5, X < 10), (X, True))"),
        (lambda s: (s > 1) & (s < 2), "Piecewise((1, (X > 1) & (X < 2)), (0, True))"),
        (special.erf, "erf(X)"),
        (in_place, "2*X + 1"),
        (sigma, "None"),
        (np.vectorize(lambda s: 1.0 if s < 10 else 0.0), "None"),
        (lambda s: s / s.mean(), "None"),
        (lambda s: np.asarray(s, dtype=float), "None"),
        (lambda s: s if isinstance(s, np.ndarray) else 2 * s, "None"),
        (doubling, "None"),
        (aliased, "X + 1"),
    ],
)
def test_a_function_is_read_rightly_or_not_at_all(function, formula):
    assert str(traced(function, sympy.Symbol("X", positive=True))) == formula


@dataclass(frozen=True)
class Tax(pp.terms.Term):
    pass


@pytest.mark.parametrize(
    ("term", "cause"),
    [(Tax(), "Tax must define parts"), (pp.Duel(lambda s: 5 - s), "rate of Duel is -5")],
)
def test_a_bad_term_is_refused(term, cause):
    with pytest.raises(pp.InputError, match=cause):
        symbolic.derive_model(pp.Tournament(9, 50, BLINDS, terms=[term]))


def test_a_tournament_and_its_derivation_are_not_mixed_up(tournament, model):
    with pytest.raises(pp.InputError, match="takes a Tournament"):
        symbolic.derive_model(model)
    with pytest.raises(pp.InputError, match="pass derive_model"):
        symbolic.export([tournament])
