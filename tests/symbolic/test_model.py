"""derive_model: its equations against the solvers and the rules."""

import functools
import math
import pickle
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import mpmath
import numpy as np
import pytest
import sympy
from scipy.integrate import simpson
from scipy.interpolate import CubicSpline
from sympy.core.function import AppliedUndef

import pokerphysics as pp
from pokerphysics import symbolic

NAME = "50% & $5 {pots} #1_^~\\end{document} [[a]] <<b>> `c` σ 李"
BLINDS = pp.ExponentialBlinds(2, 400)
NODES, WEIGHTS = np.polynomial.legendre.leggauss(100)
OPERATIONS = {
    "Add": lambda *parts: sum(parts),
    "Mul": lambda *parts: math.prod(parts),
    "Pow": np.power,
    "Min": lambda *parts: functools.reduce(np.minimum, parts),
    "exp": np.exp,
    "Heaviside": np.heaviside,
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
        *inner, (stack, low, high) = expression.limits
        integrand = sympy.Integral(expression.function, *inner) if inner else expression.function
        low, high = (np.minimum(at(end), longest) for end in (low, high))
        shape = (-1,) + (1,) * max(map(np.ndim, known.values()))
        nodes, weights = (NODES.reshape(shape) + 1) / 2, WEIGHTS.reshape(shape)
        body = at(integrand, **{stack.name: low + (high - low) * nodes**2})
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


def edge(x, y):
    return 0.5 + 0.1 * (x - y) / (x + y)


@dataclass(frozen=True)
class Bullies(pp.terms.Term):
    def parts(self):
        outcomes = [(edge, np.minimum), (lambda x, y: 1 - edge(x, y), lambda x, y: -x / 3)]
        rate = np.vectorize(lambda x, y: x / (x + y))
        return [pp.Encounter(rate, outcomes, against="fish"), pp.Drift(0.05)]


@pytest.fixture(scope="module")
def coupled():
    groups = [pp.Group(NAME, 0.2, win_chance=0.6), pp.Group("fish", 0.8, win_chance=0.45)]
    terms = [
        Bullies(who=NAME),
        pp.Duel(rate, who="fish"),
        pp.Rebuy(0.5, 90, who="fish"),
        pp.LateEntry(90, 90),
    ]
    tournament = pp.Tournament(9, 50, BLINDS, sigma=1, all_in_rate=0, terms=terms, groups=groups)
    return symbolic.derive_model(tournament)


FIELD = {
    "P_1": lambda stack, _: stack * np.exp(-stack / 10) / 50,  # 2 players
    "P_2": lambda stack, _: np.exp(-stack / 8),  # 8 players
    "rho_2": lambda x, y: x / (x + y),
    "N": 10,
    "b": 2,
    "t": 0,
}


def test_each_group_meets_the_rule_in_its_own_roles(coupled):
    x, y = 30.0, np.arange(0.005, 400, 0.01)
    sharks, fish = (FIELD[name](y, 0) * 0.01 / 10 for name in ("P_1", "P_2"))
    m, beats = np.minimum(x, y), 0.45 * 0.4 / (0.45 * 0.4 + 0.6 * 0.55)

    def change(chance, won, lost):
        return chance * np.sqrt(x + won) + (1 - chance) * np.sqrt(x + lost) - np.sqrt(x)

    def derived(label):
        known = FIELD | dict.fromkeys(("u_1", "u_2"), lambda s, _: np.sqrt(np.abs(s))) | {"x": x}
        return pytest.approx(value(coupled.results[label], known, 400), rel=1e-2)

    assert (x / (x + y) * change(edge(x, y), m, -x / 3)) @ fish == derived(f"backward_2[{NAME}]")
    assert (y / (x + y) * change(edge(y, x), -m, y / 3)) @ sharks == derived("backward_2[fish]")
    duels = change(0.5, m, -m) * fish + change(beats, m, -m) * sharks / 2  # sharks start none
    assert rate(m / 2) @ duels == derived("backward_4[fish]")
    assert rate(m / 2) @ (change(1 - beats, m, -m) * fish / 2) == derived(f"backward_4[{NAME}]")


def test_the_groups_win_what_the_others_lose(coupled):
    without_entries = FIELD | {"t": 100}
    won = [
        value(coupled.results[f"chips[{name}]"], without_entries, 400) for name in (NAME, "fish")
    ]
    assert won[0] == pytest.approx(-won[1], rel=1e-9)
    assert abs(won[0]) > 0.01
    at_first = {coupled.symbols["t"]: 1}
    assert str(coupled.results["wall[fish]"].subs(at_first)) == "0.5*u_2(50, 1)"
    assert str(coupled.results[f"duality[{NAME}]"].subs(at_first)) == "0.2*u_1(50, 1)"


def test_the_coupled_system_compiles_with_names_as_text(coupled, complaints):
    text = symbolic.export(coupled)
    assert r"Q_{4,1} = \frac{11}{34}\, P_{2}" in text
    assert "NaN" not in text
    assert complaints(text) == []


def test_without_small_pots_a_tie_knocks_out_one_of_the_two():
    found = symbolic.derive_model(pp.Tournament(9, 50, BLINDS, sigma=0, all_in_rate=0.02))
    per_pair = found.results["knockouts"].replace(sympy.Integral, lambda body, *limits: body)
    equal = per_pair.subs({found.symbols["x"]: 50, found.symbols["y"]: 50})
    assert str(equal) == "0.01*P(50, t)**2/N"


def test_shove_or_fold_appears_as_its_formulas():
    game = pp.Tournament(9, 50, BLINDS, sigma=0, all_in_rate=0, terms=[pp.ShoveOrFold(0.1, 2.5)])
    found = symbolic.derive_model(game)
    assert "given as code" not in found._repr_markdown_()
    assert "Heaviside(-x + Min(x, y), 1)" in str(found.results["knockouts"])
    known = FIELD | {"P": FIELD["P_2"], "N": 8, "u": lambda s, _: s**2, "x": 900.0}
    m = np.arange(0.005, 400, 0.01)
    ante = np.minimum(m, 5)
    called = 8 * m * ante**2 / (m + ante) ** 3
    expected = 0.2 * np.average((1 - called) * ante**2 + called * m**2, weights=np.exp(-m / 8))
    assert value(found.results["backward"], known, 400) == pytest.approx(expected, rel=2e-3)


def test_threads_leave_the_host_its_warnings_and_its_precision():
    """The user's function looks at the host's state from the midst of the work."""
    seen = []

    def velocity(stack):
        seen.append(warnings.filters)
        return np.tanh(stack)

    tournament = pp.Tournament(9, 50, lambda _: 1.0, all_in_rate=0, terms=[pp.Drift(velocity)])
    filters, precision = warnings.filters, mpmath.mp.prec
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(symbolic.derive_model, [tournament] * 3)
    assert all(other.results == first.results for other in others)
    assert all(each is filters for each in [*seen, warnings.filters])
    assert mpmath.mp.prec == precision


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


@dataclass(frozen=True)
class Tax(pp.terms.Term):
    pass


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        (Tax(), "Tax must define parts"),
        (pp.Duel(lambda s: 5 - s), "rate of Duel is -5"),
        (pp.Encounter(1, [(0.4, 0)]), "add up to 0.4"),
    ],
)
def test_a_bad_term_is_refused(term, cause):
    with pytest.raises(pp.InputError, match=cause):
        symbolic.derive_model(pp.Tournament(9, 50, BLINDS, terms=[term]))


def test_a_tournament_and_its_derivation_are_not_mixed_up(tournament, model):
    with pytest.raises(pp.InputError, match="takes a Tournament"):
        symbolic.derive_model(model)
    with pytest.raises(pp.InputError, match="pass derive_model"):
        symbolic.export([tournament])
