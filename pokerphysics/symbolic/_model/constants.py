"""A user's floating-point numbers, as the constants that they stand for."""

import math
from fractions import Fraction

import sympy
from sympy import Expr

from pokerphysics.symbolic._writers.tex import tex

_ROUNDING = 1e-15  # relative: the few units in the last place that arithmetic may have cost
_TYPED_DIGITS = 10  # a decimal that is no longer than this was typed, and not computed
_LARGEST_WHOLE = 1e15  # whose digits a float still holds
_LARGEST_PLAIN = 1000  # numerator or denominator
_UNITS = (sympy.S.One, sympy.pi, sympy.E, sympy.log(2))


def number(value: float) -> Expr:
    """A whole number, a short decimal, a plain constant such as √2/10, or else all its digits."""
    typed = float(f"{value:.{_TYPED_DIGITS}g}")
    is_typed = math.isclose(typed, value, rel_tol=_ROUNDING)
    value = typed if is_typed else float(value)
    if value.is_integer() and abs(value) < _LARGEST_WHOLE:
        return sympy.Integer(int(value))
    return sympy.Float(value) if is_typed else _plain(value)


def _plain(value: float) -> Expr:
    for unit in (base**power for base in _UNITS for power in (1, -1)):
        if ratio := _fraction(value / float(unit)):
            return ratio * unit
    if square := _fraction(value * value):
        return sympy.sign(value) * sympy.sqrt(square)
    return sympy.Float(value)


def _fraction(value: float) -> Expr | None:
    if abs(value) > _LARGEST_PLAIN:
        return None
    near = Fraction(value).limit_denominator(_LARGEST_PLAIN)
    return sympy.Rational(near) if math.isclose(near, value, rel_tol=_ROUNDING) else None


def exact(expression: Expr) -> Expr:
    """`expression` with `number` for each float."""
    return expression.xreplace({n: number(float(n)) for n in expression.atoms(sympy.Float)})


def shown(value: float, digits: int | None = None) -> str:
    """A number in LaTeX for running text, rounded only if `digits` are given."""
    return tex(number(value if digits is None else float(f"{value:.{digits}g}")), inline=True)
