"""Reading a user's NumPy function as a SymPy formula, by calling it on symbols."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import sympy
from numpy.lib.mixins import NDArrayOperatorsMixin
from sympy import Basic, Expr, Piecewise, S, Symbol

from pokerphysics._support.types import Array
from pokerphysics.symbolic._model.constants import exact, number

_MOST_OPERATIONS = 60  # a longer formula says less than a name, and a loop can double it at will
_RANGE = (1e-4, 1e6)  # of stacks in blinds, or of deals, over which a formula is checked
_POINTS = {1: 2000, 2: 60}  # along each axis, by the number of arguments
_AGREEMENT = 1e-9  # with the function itself; SymPy's order of operations rounds differently
_CANCELLATION = 1e-14  # the absolute error left where terms of order 1 cancel


def _power(base: Expr, exponent: Expr) -> Expr:
    """A power, in which halves make roots."""
    is_half = exponent.is_Float and float(2 * exponent).is_integer()
    return base ** (sympy.Rational(exponent) if is_half else exponent)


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
    **{
        name: getattr(sympy, name)
        for name in ("sqrt", "cbrt", "exp", "log", "sin", "cos", "tanh", "cosh", "erf", "floor")
    },
}
"""The ufuncs, when an operand is a number."""

_LOGIC: Mapping[str, Callable[..., Basic]] = {
    **dict.fromkeys(("bitwise_and", "logical_and", "multiply", "minimum"), sympy.And),
    **dict.fromkeys(("bitwise_or", "logical_or", "add", "maximum"), sympy.Or),
    **dict.fromkeys(("invert", "logical_not"), sympy.Not),
}
"""The ufuncs, when all operands are conditions. In NumPy, True + True is True."""


def _clip(
    a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None
) -> "_Traced":
    for bound in (a_min, min):
        a = a if bound is None else np.maximum(a, bound)
    for bound in (a_max, max):
        a = a if bound is None else np.minimum(a, bound)
    return _Traced(_unwrapped(a))


def _where(condition: Any, yes: Any, no: Any) -> "_Traced":
    test, *choices = map(_unwrapped, (condition, yes, no))
    if _is_number(test) or not any(map(_is_number, choices)):
        raise TypeError("only a choice between numbers is followed")
    return _Traced(Piecewise((_real(choices[0]), test), (_real(choices[1]), True)))


_FUNCTIONS: Mapping[str, Callable[..., "_Traced"]] = {
    "where": _where,
    "clip": _clip,
    "broadcast_to": lambda array, shape: array,
    "ones_like": lambda a: _Traced(S.One),
    "zeros_like": lambda a: _Traced(S.Zero),
    "full_like": lambda a, fill_value: _Traced(_unwrapped(fill_value)),
}
"""NumPy's other functions, with the arguments that are followed. Any other one ends the trace."""


def traced(
    function: Callable[..., Any], *symbols: Symbol, by_point: bool = False, is_root: bool = False
) -> Expr | None:
    """`function` as a formula in one or two `symbols`, or None if SymPy cannot follow it.

    A formula counts only if it gives the function's own values, on arrays or else `by_point`. If
    the function `is_root` of a square, the formula is that of the base wherever this allows.
    """
    with np.errstate(all="ignore"):
        try:
            formula = exact(_real(_unwrapped(function(*map(_Traced, symbols)))))
            grid = np.meshgrid(*[_axis(formula, _POINTS[len(symbols)])] * len(symbols))
            points = [axis.ravel() for axis in grid]
            copies = np.array(points)  # which the function may change
            given = list(map(function, *copies)) if by_point else function(*copies)
            for candidate in [*_bases(formula), formula] if is_root else [formula]:
                found = sympy.lambdify(symbols, candidate, ["scipy", "numpy"])(*points)
                if _agree(found, np.asarray(given, dtype=float)):
                    return candidate
        except Exception:  # the function was written for numbers, and may fail in any way
            return None
    return None


def _bases(root: Expr) -> list[Expr]:
    """The root of a square, with either sign, without the bars that SymPy puts around factors."""
    bare = sympy.powdenest(root, force=True).replace(sympy.Abs, S.IdentityFunction)
    return [bare, -bare] if bare != root and bare**2 == root**2 else []


def _axis(formula: Expr, size: int) -> Array:
    """Points over the whole range, and beside and between the constants, where steps may lie."""
    parts = (part for part in sympy.preorder_traversal(formula) if _is_number(part))
    marks = np.unique([abs(complex(part)) for part in parts if part.is_number])
    near = [marks * (1 - _AGREEMENT), marks * (1 + _AGREEMENT), np.sqrt(marks[1:] * marks[:-1])]
    points = np.concatenate([np.geomspace(*_RANGE, size), *near])
    return points[(_RANGE[0] <= points) & (points <= _RANGE[1])]


def _agree(found: Array, given: Array) -> bool:
    scale = min(1.0, np.abs(given).max())
    return bool(np.allclose(found, given, rtol=_AGREEMENT, atol=_CANCELLATION * scale))


class _Traced(NDArrayOperatorsMixin):
    """Stands in for an array, and keeps what NumPy is asked to do to it as an expression."""

    shape = ()
    clip = _clip

    def __init__(self, expression: Basic) -> None:
        if sympy.count_ops(expression) > _MOST_OPERATIONS:
            raise OverflowError
        self.expression = expression

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *inputs: Any, out: Sequence[Any] = ()
    ) -> "_Traced":
        name = ufunc.__name__ if method == "__call__" else method
        operands = [_unwrapped(operand) for operand in inputs]
        if any(map(_is_number, operands)):
            result = _Traced(_ARITHMETIC[name](*map(_real, operands)))
        else:
            result = _Traced(_LOGIC[name](*operands))
        for target in out:  # which changes under all its names, and keeps its type
            is_number = _is_number(target.expression)
            target.expression = _real(result.expression) if is_number else result.expression
            result = target
        return result

    def __array_function__(
        self, function: Callable[..., Any], types: object, arguments: Any, options: Any
    ) -> "_Traced":
        return _FUNCTIONS[function.__name__](*arguments, **options)

    def __bool__(self) -> bool:
        raise TypeError("the branch to take depends on the value")

    def copy(self) -> "_Traced":
        """The same values, apart from later changes in place."""
        return _Traced(self.expression)


def _unwrapped(value: Any) -> Basic:
    if isinstance(value, _Traced):
        return value.expression
    item = np.asarray(value).item()
    return S(item) if isinstance(item, bool) else number(item)


def _is_number(value: Basic) -> bool:
    """Whether it stands for numbers, and not for a condition."""
    return isinstance(value, Expr)


def _real(value: Basic) -> Expr:
    """A condition counts as 1 or 0."""
    return value if _is_number(value) else Piecewise((1, value), (0, True))
