from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from scipy.integrate import quad


@pytest.fixture(scope="session")
def duel_quadrature():
    """A function that integrates SymPy's kernel of a duel, to test each discretisation against.

    ``duel_quadrature(density, x, rate, stake)`` is the duel's whole contribution to dP/dt, gain
    less loss, at the points `x`. `density` may have any mass. `rate` is a number, or a function of
    the shorter stack in the units of `x`. Both functions are called with one float at a time.
    `kinks` are the stacks at which either is not smooth, or near which a narrow density lies.
    """
    import sympy

    from pokerphysics.symbolic._derivations.duel import all_ins, duel
    from pokerphysics.symbolic._derivations.rules import N, P, m
    from pokerphysics.symbolic._derivations.rules import y as Y
    from pokerphysics.symbolic._derivations.symbols import x as X

    r, f = sympy.Function("r"), sympy.Function("f")

    @cache
    def parts(stake):
        """Each term's factor, limits, the lines in Y along which it reads f, and its integrand."""
        change = duel([all_ins(r(m), stake)]).forward.replace(P, lambda stack, _: f(stack))
        found = []
        for term in sympy.Add.make_args(change.subs(N, 1)):
            factor, integral = term.as_independent(sympy.Integral)
            ((_, low, high),) = integral.limits
            lines = [(c.args[0].subs(Y, 0), c.args[0].diff(Y)) for c in integral.atoms(f)]
            outer = sympy.lambdify((X, f, r), [factor, low, high, lines], "math")
            found.append((outer, sympy.lambdify((Y, X, f, r), integral.function, "math")))
        return found

    def integrate(function, low, high, breaks, args=()):
        edges = [low, *sorted({b for b in breaks if low < b < high}), high]
        options = {"epsabs": 1e-15, "epsrel": 1e-11, "limit": 200}
        return sum(quad(function, a, b, args, **options)[0] for a, b in pairwise(edges))

    def quadrature(density, x, rate=1.0, stake=1.0, kinks=()):
        functions = density, rate if callable(rate) else lambda _: rate
        marks = [*kinks, *np.geomspace(1e-3, 1e3, 7) * (np.max(x) or 1)]  # spans of one decade

        def at(point):
            total = 0.0
            for outer, integrand in parts(stake):
                factor, low, high, lines = outer(point, *functions)
                breaks = [(kink - start) / slope for start, slope in lines for kink in kinks]
                total += factor * integrate(
                    integrand, low, high, marks + breaks, (point, *functions)
                )
            return total

        mass = integrate(density, 0, np.inf, marks)
        return np.vectorize(at, otypes=[float])(np.asarray(x, dtype=float)) / mass

    return quadrature


def _general_rule(encounter):
    """SymPy's rule for any encounter with so many outcomes, and the functions to put into it."""
    import sympy

    from pokerphysics.symbolic._derivations.rules import Rule, x, y

    functions = {}

    def named(given):
        name = f"given_{len(functions)}"
        functions[name] = given if callable(given) else lambda x, y: given
        return sympy.Function(name)(x, y)

    outcomes = [(named(chance), named(gain)) for chance, gain in encounter.outcomes]
    return Rule(named(encounter.rate), outcomes), functions


def _integrand(expression, functions):
    """What stands under the integrals of `expression`, as a function of x, y and N."""
    import sympy

    from pokerphysics.symbolic._derivations.rules import N, t, x, y

    bare = expression.replace(sympy.Integral, lambda body, *limits: body).subs(t, 0)
    return sympy.lambdify((x, y, N), bare, [functions, "numpy"], cse=True)


def _panels(density, kinks):
    """Edges, each 1.4 times the last, up to where the density has died out."""
    edges = np.union1d([0, *2.0 ** np.arange(-12, 20, 0.5)], kinks)
    stacks, weights = _gauss(edges)
    mass = np.abs(density(stacks) * weights * (1 + stacks) ** 2).reshape(len(edges) - 1, -1).sum(1)
    return edges[: np.flatnonzero(mass > 1e-17 * mass.sum())[-1] + 2]


def _gauss(edges):
    """Nodes and weights for the panels between the edges, which run along the last axis."""
    nodes, weights = np.polynomial.legendre.leggauss(12)
    half = np.diff(edges)[..., None] / 2
    shape = (*edges.shape[:-1], -1)
    return (edges[..., :-1, None] + half * (nodes + 1)).reshape(shape), (half * weights).reshape(
        shape
    )


@pytest.fixture(scope="session")
def encounter_quadrature():
    """A function that integrates SymPy's master equation of any encounter, in its weak form.

    ``encounter_quadrature(encounter, density, test_function)`` is the rate of change of ∫ φ P dx.
    Stacks are in blinds, and both functions take arrays. `density` may have any mass. φ counts as 0
    for a player who is out, so φ = 1 gives dN/dt. The rule may have a kink or a step on x = y, and
    at the stacks `kinks`.
    """
    from pokerphysics.symbolic._derivations.rules import phi, weak_form

    def quadrature(encounter, density, test_function, kinks=()):
        rule, functions = _general_rule(encounter)
        functions["P"] = lambda stack, _: density(stack)
        functions["varphi"] = lambda stack: np.where(stack > 0, test_function(np.abs(stack)), 0)
        integrand, edges = _integrand(weak_form(rule, phi), functions), _panels(density, kinks)
        shorter, outer = _gauss(edges)
        longer, inner = _gauss(np.maximum(edges, shorter[:, None]))
        pairs, mass = np.nonzero(inner), density(shorter) @ outer
        x, y, weights = shorter[pairs[0]], longer[pairs], outer[pairs[0]] * inner[pairs]
        return (integrand(x, y, mass) + integrand(y, x, mass)) @ weights

    return quadrature


@pytest.fixture(scope="session")
def adjoint_quadrature():
    """A function that integrates SymPy's adjoint of any encounter, for a player in both roles.

    ``adjoint_quadrature(encounter, density, value, stacks)`` is L u at `stacks`, where u is `value`
    and ``value(0)`` is what a player who is out has. The rest is as for `encounter_quadrature`.
    """
    from pokerphysics.symbolic._derivations import rules

    def quadrature(encounter, density, value, stacks, kinks=()):
        rule, functions = _general_rule(encounter)
        functions["P"] = lambda stack, _: density(stack)
        functions["varphi"] = lambda stack: value(np.maximum(stack, 0))
        adjoint = rules.encounter([rule, rule.mirrored()]).generator(rules.phi, 1 / 2)
        edges, x = _panels(density, kinks), np.asarray(stacks, dtype=float).reshape(-1, 1)
        y, weights = _gauss(np.sort(np.hstack([np.tile(edges, (len(x), 1)), x])))
        mass = np.sum(density(y) * weights, axis=1, keepdims=True)
        change = _integrand(adjoint, functions)(x + 0 * y, y, mass)
        return np.sum(change * weights, axis=1).reshape(np.shape(stacks))

    return quadrature
