"""Reading a user's NumPy function as a SymPy formula, by calling it on symbols."""

import operator
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import sympy
from numpy.lib.mixins import NDArrayOperatorsMixin
from sympy import Basic, Expr, Piecewise, Symbol

from pokerphysics._support.types import Array

_MOST_OPERATIONS = 40  # a longer formula says less than a name, and a loop can double it at will
_LARGEST_WHOLE = 1e15
_AGREEMENT = 1e-9  # with the function itself; SymPy's order of operations rounds differently


def _power(base: Expr, exponent: Expr) -> Expr:
    """A power, in which halves make roots."""
    is_half = exponent.is_Float and float(2 * exponent).is_integer()
    return base ** (sympy.Rational(exponent) if is_half else exponent)


def _extreme(kind: type[Expr]) -> Callable[..., Expr]:
    return lambda *values: kind(*(value for value in values if value is not None))


_ARITHMETIC: Mapping[str, Callable[..., Basic]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "negative": operator.neg,
    "positive": operator.pos,
    "absolute": abs,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "power": _power,
    "square": lambda x: x**2,
    "reciprocal": lambda x: 1 / x,
    "expm1": lambda x: sympy.exp(x) - 1,
    "log1p": lambda x: sympy.log(1 + x),
    "log2": lambda x: sympy.log(x, 2),
    "log10": lambda x: sympy.log(x, 10),
    "expit": lambda x: 1 / (1 + sympy.exp(-x)),
    "arctan": sympy.atan,
    "minimum": sympy.Min,
    "maximum": sympy.Max,
    "clip": lambda x, low, high: _extreme(sympy.Min)(_extreme(sympy.Max)(x, low), high),
    "ones_like": lambda _: sympy.S.One,
    "zeros_like": lambda _: sympy.S.Zero,
    "full_like": lambda _, value: value,
    **{
        name: getattr(sympy, name)
        for name in ("sqrt", "cbrt", "exp", "log", "sin", "cos", "tanh", "cosh", "erf", "floor")
    },
}
_LOGIC: Mapping[str, Callable[..., Basic]] = {
    "where": lambda condition, yes, no: Piecewise((_real(yes), condition), (_real(no), True)),
    **dict.fromkeys(("bitwise_and", "logical_and"), sympy.And),
    **dict.fromkeys(("bitwise_or", "logical_or"), sympy.Or),
    **dict.fromkeys(("invert", "logical_not"), sympy.Not),
}


def traced(function: Callable[..., Any], samples: Mapping[Symbol, Array]) -> Expr | None:
    """`function` as a formula in the keys of `samples`, or None if SymPy cannot follow it.

    A formula counts only if it gives the function's own values at the samples.
    """
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            formula = _real(_unwrapped(function(*map(_Traced, samples))))
            values = sympy.lambdify(list(samples), formula, ["scipy", "numpy"])(*samples.values())
            expected = function(*(sample.copy() for sample in samples.values()))
            return formula if np.allclose(values, expected, rtol=_AGREEMENT, atol=1e-15) else None
        except Exception:  # the function was written for numbers, and may fail in any way
            return None


def number(value: float) -> Expr:
    """A number as its user wrote it: whole, or else a decimal."""
    is_whole = float(value).is_integer() and abs(value) < _LARGEST_WHOLE
    return sympy.Integer(int(value)) if is_whole else sympy.Float(float(value))


class _Traced(NDArrayOperatorsMixin):
    """Stands in for an array, and keeps what NumPy is asked to do to it as an expression."""

    def __init__(self, expression: Basic) -> None:
        if sympy.count_ops(expression) > _MOST_OPERATIONS:
            raise OverflowError
        self.expression = expression

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *inputs: Any, out: object = None
    ) -> "_Traced":
        """`out` comes with ``*=`` and the like, after which Python binds the name anew."""
        return _applied(ufunc.__name__ if method == "__call__" else method, inputs)

    def __array_function__(
        self, function: Callable[..., Any], types: object, arguments: Any, options: Any
    ) -> "_Traced":
        return _applied(function.__name__, [*arguments, *options.values()])

    def __bool__(self) -> bool:
        raise TypeError("the branch to take depends on the value")


def _applied(name: str, operands: Sequence[Any]) -> _Traced:
    values = [None if operand is None else _unwrapped(operand) for operand in operands]
    if name in _LOGIC:
        return _Traced(_LOGIC[name](*values))
    return _Traced(_ARITHMETIC[name](*map(_real, values)))


def _unwrapped(value: Any) -> Basic:
    return value.expression if isinstance(value, _Traced) else number(np.asarray(value).item())


def _real(value: Basic | None) -> Expr | None:
    """A condition counts as 1 or 0."""
    return value if value is None or isinstance(value, Expr) else Piecewise((1, value), (0, True))
