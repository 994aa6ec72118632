"""Integrals and expansions by routes that suit these integrands, and are quick on them."""

from functools import cache

import sympy
from sympy import Add, Expr, Integral, Mul, S, Symbol, exp, oo

from pokerphysics.symbolic._derivations.symbols import X

_u = Symbol("u", positive=True)


def integrated(expression: Expr) -> Expr:
    """`expression` with its integrals evaluated. Each must be of terms c xⁿ exp(−k xᵖ), p ≤ 2.

    These are incomplete gamma functions, which SymPy reduces to exp and erf at once. Its general
    `integrate` reaches the same results, but makes the derivations several times slower.
    """
    return expression.replace(lambda part: isinstance(part, Integral), _term_by_term)


def moment(density: Expr, order: int) -> Expr:
    """The integral of X to the power `order` times `density`, over X > 0."""
    return integrated(Integral(X**order * density, (X, 0, oo)))


def leading(expression: Expr, small: Symbol) -> Expr:
    """The first term of the Taylor series in `small`."""
    for order in range(4):
        coefficient = sympy.factor(expression.diff(small, order).subs(small, 0))
        if coefficient != 0:
            break
    return coefficient / sympy.factorial(order) * small**order


def _term_by_term(integral: Expr) -> Expr:
    body = sympy.expand(integral.function)
    for limits in integral.limits:
        body = sympy.expand(Add(*(_of_term(term, *limits) for term in Add.make_args(body) if term)))
    return body


def _of_term(term: Expr, variable: Symbol, low: Expr, high: Expr) -> Expr:
    constant, varying = term.as_independent(variable, as_Add=False)
    exponent = Add(*(factor.exp for factor in Mul.make_args(varying) if isinstance(factor, exp)))
    ((n,),) = sympy.Poly(sympy.powsimp(varying / exp(exponent)), variable).monoms()
    if exponent == 0:
        return constant * (high ** (n + 1) - low ** (n + 1)) / (n + 1)
    (((p,), k),) = sympy.Poly(-exponent, variable).terms()
    scale = k ** (S.One / p)
    primitive, at_infinity = _primitive(n, p)
    top = at_infinity if scale * high == oo else primitive.subs(_u, scale * high)
    return constant * (top - primitive.subs(_u, scale * low)) / scale ** (n + 1)


@cache
def _primitive(n: int, p: int) -> tuple[Expr, Expr]:
    """The primitive of uⁿ exp(−uᵖ) that starts at 0, and its value at infinity."""
    order = sympy.Rational(n + 1, p)
    return sympy.lowergamma(order, _u**p) / p, sympy.gamma(order) / p
