"""Sample fields and rules, on which a statement about any field is worked out exactly."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import TypeAlias

import sympy
from sympy import (
    Add,
    DiracDelta,
    Expr,
    Function,
    Heaviside,
    Integral,
    Lambda,
    Mul,
    S,
    Symbol,
    exp,
    oo,
)
from sympy.core.function import AppliedUndef

from pokerphysics.symbolic._derivations.calculus import integrated, moment
from pokerphysics.symbolic._derivations.rules import N, P, m, phi, u, w, y, z
from pokerphysics.symbolic._derivations.symbols import X, Y, blind, t, x

Values: TypeAlias = Mapping[Expr, Expr]
"""What to put for symbols, and a `Lambda` for each function."""

_FIELD: Values = {P: Lambda((x, t), 3 * x * exp(-x)), N: S(3), blind: S(2)}
"""No factor is 1, lest it go unseen."""


def sample_rule(rate: Function, chance: Function, gain: Function, size: Symbol) -> Values:
    """An unfair rule of two outcomes, the first of which knocks the starter out."""
    values = {
        rate: 1 + X,
        outcome(chance, 1): (1 + Y) / 5,
        outcome(chance, 2): (4 - Y) / 5,
        outcome(gain, 1): -X,
        outcome(gain, 2): (Y - X) / 3,
    }
    return {size: S(2)} | {function: Lambda((X, Y), value) for function, value in values.items()}


def outcome(function: Function, number: int) -> Function:
    """The function for one outcome, from that for any outcome j."""
    return Function(f"{function.name.removesuffix('_j')}_{number}")


def substituted(expression: Expr, values: Values) -> Expr:
    """`expression` with `values` put in, and into the values of symbols. Quicker than `subs`."""
    if expression.is_Atom:
        value = values.get(expression, expression)
        return value if value.is_Atom else substituted(value, values)
    if isinstance(expression, sympy.Sum) and (size := values.get(expression.limits[0][2])):
        return Add(*(substituted(_term(expression, k), values) for k in range(1, size + 1)))
    parts = tuple(substituted(part, values) for part in expression.args)
    if expression.func not in values and parts == expression.args:
        return expression
    return _built(values.get(expression.func, expression.func), *parts)


@lru_cache(maxsize=4096)
def _built(function: Callable[..., Expr], *parts: Expr) -> Expr:
    """SymPy is slow to build a minimum, and to see that zero times an integral is zero."""
    is_zero = (function is Mul and 0 in parts) or (function is Integral and parts[0] == 0)
    if is_zero:
        return S.Zero
    built = function(*parts)
    return built.replace(_is_in_blinds, _in_chips) if isinstance(function, Lambda) else built


def _is_in_blinds(part: Expr) -> bool:
    return isinstance(part, sympy.Min) and part.has(blind)


def _in_chips(minimum: Expr) -> Expr:
    """So that b min(x/b, y/b) is min(x, y), and rounding cannot hide a knockout."""
    return sympy.Min(*(blind * stack for stack in minimum.args)) / blind


def _term(total: Expr, number: int) -> Expr:
    """One term of a sum over the outcomes."""
    calls = (call for call in total.atoms(AppliedUndef) if call.name.endswith("_j"))
    return substituted(total.function, {call.func: outcome(call.func, number) for call in calls})


def sampled(expression: Expr, values: Values) -> Expr:
    """`expression` worked out for sample coefficients and the sample field."""
    return Add(*map(_worked_out, _terms(expression, values)))


def integral_of(value: Expr, density: Expr, values: Values) -> Expr:
    """The integral over x > 0 of `value` times `density`, which may hold δ, for the samples."""
    return Add(*(_integral_of(value, term) for term in _terms(density, values)))


def duality(forward: Expr, generated: Expr, value: Expr, values: Values, density: Function) -> Expr:
    """∫ φ F dx − ∫ P Lφ dx in fair duels, for a sample `value` of φ or u that vanishes at 0."""
    values = {phi: Lambda(x, value), u: Lambda((x, t), value), w: S.Half, **values}
    field = sampled(density(x, t), values)
    return integral_of(value, forward, values) - integral_of(field, generated, values)


def _terms(expression: Expr, values: Values) -> list[Expr]:
    whole = Add(*(substituted(term, {**_FIELD, **values}) for term in Add.make_args(expression)))
    return list(Add.make_args(whole))


@cache
def _integral_of(value: Expr, term: Expr) -> Expr:
    def at_landing(argument: Expr) -> Expr:
        stack = x - argument / argument.diff(x)
        return value.subs(x, stack) * (1 - Heaviside(-stack, 1))

    if term.has(DiracDelta):
        return _worked_out(term.replace(DiracDelta, at_landing).xreplace({z: x}))
    parts = Add.make_args(sympy.expand(value * _worked_out(term)))
    pairs = (part.as_independent(x, as_Add=False) for part in parts)
    return Add(*(weight * _mass(varying) for weight, varying in pairs if weight))


@cache
def _worked_out(term: Expr) -> Expr:
    def in_halves(integral: Expr) -> Expr:
        """The shorter stack is the opponent's up to x, and the player's from there on."""
        below = Integral(_where(integral.function, y, x), (y, 0, x))
        halves = integrated(below + Integral(_where(integral.function, x, y), (y, x, oo)))
        return Integral(halves, *integral.limits[1:]) if integral.limits[1:] else halves

    whole = term.xreplace({sympy.Min(x, y): m})
    whole = whole.replace(lambda part: isinstance(part, Integral) and part.has(m), in_halves)
    return sympy.expand(integrated(whole).doit())


def _where(body: Expr, shorter: Symbol, longer: Symbol) -> Expr:
    """`body` on one side of x = y, which is the only place where a sample has a step."""
    inside = {shorter: 1, longer: 2}
    return body.subs(m, shorter).replace(Heaviside, lambda v, tie: Heaviside(v.subs(inside), tie))


@cache
def _mass(term: Expr) -> Expr:
    return moment(term.subs(x, X), 0)
