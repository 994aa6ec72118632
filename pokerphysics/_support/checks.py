"""Checks that turn a bad argument into an `InputError` naming the argument and what it needs."""

import inspect
import math
import numbers
import reprlib
from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from typing import Any, TypeVar

import numpy as np

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array

_Choice = TypeVar("_Choice")


def number(
    name: str,
    value: object,
    *,
    above: float | None = None,
    at_least: float | None = None,
    at_most: float | None = None,
) -> float:
    """Return `value` as a finite float within the given bounds."""
    result = _as_float(value)
    if not (
        math.isfinite(result)
        and (above is None or result > above)
        and (at_least is None or result >= at_least)
        and (at_most is None or result <= at_most)
    ):
        bounds = {"above": above, "at least": at_least, "at most": at_most}
        wanted = " and ".join(f"{word} {x:g}" for word, x in bounds.items() if x is not None)
        separator = ", " if wanted else ""
        raise InputError(f"{name} must be a finite number{separator}{wanted}; got {shown(value)}")
    return result


def integer(name: str, value: object, *, at_least: int, at_most: int | None = None) -> int:
    """Return `value` as an int within the given bounds. Whole floats such as 1e6 count."""
    real = _as_float(value)
    if real.is_integer():
        result = int(value) if isinstance(value, numbers.Integral) else int(real)
        if result >= at_least and (at_most is None or result <= at_most):
            return result
    wanted = f"of at least {at_least:,}" if at_most is None else f"from {at_least:,} to {at_most:,}"
    raise InputError(f"{name} must be a whole number {wanted}; got {shown(value)}")


def choice(name: str, value: object, options: Collection[_Choice]) -> _Choice:
    """Return the one of `options` that equals `value`."""
    for option in options:
        if isinstance(value, type(option)) and value == option:
            return option
    raise InputError(f"{name} must be one of {', '.join(map(repr, options))}; got {shown(value)}")


def function(name: str, value: object, *parameters: str) -> None:
    """Refuse a `value` that cannot be called with one argument for each of `parameters`."""
    wanted = f"{name} must be a function {name}({', '.join(parameters)})"
    if not callable(value):
        raise InputError(f"{wanted}; got {shown(value)}")
    try:
        signature = inspect.signature(value, follow_wrapped=False)
    except (TypeError, ValueError):  # some built-in functions do not tell
        return
    try:
        signature.bind(*parameters)
    except TypeError:
        raise InputError(
            f"{wanted}; got one that takes ({', '.join(signature.parameters)})"
        ) from None


def array(name: str, values: object) -> Array:
    """Return `values` as a float array of any shape. Infinities pass; NaN and text do not."""
    try:
        raw = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} must be a number or a rectangular array of numbers") from None
    if raw.dtype.kind == "O":
        raw = np.array([_as_float(item) for item in raw.flat]).reshape(raw.shape)
    if raw.dtype.kind not in "iuf" or np.isnan(raw).any():
        raise InputError(f"{name} must hold only real numbers, and no NaN; got {shown(values)}")
    return raw.astype(np.float64, copy=False)


def vector(
    name: str, values: object, *, above: float | None = None, at_least: float | None = None
) -> Array:
    """Return `values` as a new, non-empty 1-D array of finite floats within the given bounds."""
    result = np.array(array(name, values), ndmin=1)
    if result.ndim != 1 or result.size == 0:
        raise InputError(f"{name} must be a flat list of one or more numbers; got {shown(values)}")
    for extreme in (result.min(), result.max()):
        number(f"each of {name}", float(extreme), above=above, at_least=at_least)
    return result


def shares(name: str, values: object) -> Array:
    """Return `values` as a float array of any shape, each from 0 to 1."""
    result = array(name, values)
    if ((result < 0) | (result > 1)).any():
        raise InputError(f"{name} must be from 0 to 1, not a percentage; got {shown(values)}")
    return result


def values_at(
    name: str, function: Callable[..., object], *stacks: Array, signed: bool = False
) -> Array:
    """Return a user's `function` of stacks in blinds: finite, and negative only if `signed`.

    It takes one array of stacks, or two of one shape.
    """
    first = stacks[0]
    try:
        with np.errstate(all="ignore"):  # a NaN is reported below, with its stack
            values = np.asarray(function(*(each.copy() for each in stacks)))
    except Exception as error:
        raise InputError(f"{name} {_failure(function, stacks, error)}") from error
    if values.dtype.kind not in "biuf" or values.shape not in (first.shape, ()):
        raise InputError(
            f"{name} must return one real number for each stack; for {first.size:,} stacks from "
            f"{first.min():.4g} to {first.max():.4g} blinds it gave {shown(values.tolist())}, "
            f"of shape {values.shape}"
        )
    values = values.astype(np.float64) if values.ndim else np.full(first.shape, float(values))
    is_good = np.isfinite(values) if signed else (values >= 0) & (values < math.inf)
    if not is_good.all():
        bad = is_good.argmin()
        raise InputError(
            f"{name} is {values.flat[bad]:.4g} at {_stacks([each.flat[bad] for each in stacks])}; "
            f"make it finite{'' if signed else ' and not negative'} for every stack above 0"
        )
    return values


def _failure(function: Callable[..., object], stacks: Sequence[Array], error: Exception) -> str:
    """Where a function that raised `error` fails, found by halving the stacks."""

    def fails(arguments: Any) -> bool:
        try:
            with np.errstate(all="ignore"):
                function(*arguments)
        except Exception:
            return True
        return False

    part = whole = np.array([each.ravel() for each in stacks])
    while part.shape[1] > 1:
        lower, upper = np.array_split(part, 2, axis=1)
        part = lower if fails(lower.copy()) else upper
    raised, found = f"raised {type(error).__name__} ({error})", part[:, 0].tolist()
    if fails(found) or (fails(part.copy()) and not fails(whole[:, :2].copy())):
        return f"{raised} at {_stacks(found)}; make it work for every stack above 0"
    return (
        f"{raised} on the array of stacks from {whole.min():.4g} to {whole.max():.4g} blinds; "
        "write it with NumPy, such as np.where for if, or wrap it in np.vectorize"
    )


def _stacks(sizes: Sequence[float]) -> str:
    listed = " and ".join(f"{size:.4g}" for size in sizes)
    return f"{'stacks' if len(sizes) > 1 else 'a stack'} of {listed} blinds"


def shown(value: object) -> str:
    """A short, one-line form of `value` for an error message."""
    if isinstance(value, np.generic | np.ndarray) and value.size <= 1000:
        value = value.tolist()
    return " ".join(reprlib.repr(value).split())


def _as_float(value: object) -> float:
    """The value as a float, or NaN if it is not a real number."""
    if type(value) is float:  # solvers check a user's function thousands of times
        return value
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        return math.nan
    try:
        return float(value)
    except (OverflowError, ValueError):
        return math.nan
