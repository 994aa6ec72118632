"""Reading a number exactly as the user meant it."""

import math
import numbers
import re
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

import numpy as np

from pokerphysics._support.checks import shown
from pokerphysics._support.errors import InputError

Number: TypeAlias = Fraction | Decimal | float | str
"""A number, or text such as "1/2" or "0.75"."""

SMALLEST = Fraction(1, 10**9)
_DIGITS = 50
_LARGEST = 10**15
# The short exponent matters: Fraction("1e999999999") would compute all of its digits.
_TEXT = re.compile(r"[-+]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?)", re.I | re.A)


def rational(
    name: str, value: object, *, at_least: Fraction | int = 0, at_most: Fraction | int = _LARGEST
) -> Fraction:
    """Return `value` as a fraction within the given bounds. The float 0.1 is 1/10."""
    result = _read(value)
    if result is None or not at_least <= result <= at_most:
        raise InputError(
            f"{name} must be a number from {_brief(at_least)} to {_brief(at_most)}, "
            f"such as 1/2 or 0.75; got {shown(value)}"
        )
    if result.denominator > 10**_DIGITS:
        raise InputError(f"{name} has more than {_DIGITS} decimal places; round it")
    return result


def positive(name: str, value: object) -> Fraction:
    """Return `value` as a fraction that is safely above 0."""
    return rational(name, value, at_least=SMALLEST)


def probability(name: str, value: object, *, at_least: Fraction | int = 0) -> Fraction:
    """Return `value`, which may be a percentage such as "30%", as a fraction from 0 to 1."""
    share = _percentage(value)
    fits = share is not None and at_least <= share <= 1  # if not, the error shows the text
    return rational(name, share if fits else value, at_least=at_least, at_most=1)


def pot_and_bet(pot: object, bet: object) -> tuple[Fraction, Fraction]:
    """Return both in chips. A bet such as "75%" is that share of the pot."""
    chips, share = positive("pot", pot), _percentage(bet)
    return chips, positive("bet", share * chips if share is not None and share > 0 else bet)


def _percentage(value: object) -> Fraction | None:
    if not (isinstance(value, str) and value.rstrip().endswith("%")):
        return None
    percent = _read(value.rstrip()[:-1])
    return None if percent is None else percent / 100


def _read(value: object) -> Fraction | None:
    if isinstance(value, bool):
        return None
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, float | np.floating):
        return _from_float(value) if math.isfinite(value) else None
    if isinstance(value, str | Decimal):
        text = str(value).strip()
        return Fraction(text) if len(text) <= 4 * _DIGITS and _TEXT.fullmatch(text) else None
    return None


def _from_float(value: float | np.floating) -> Fraction:
    """A simple fraction that rounds to `value`, as 1/3 does, or else the decimal that it prints."""
    decimal = Fraction(str(value))
    simple = decimal.limit_denominator(10**4)
    return simple if float(simple) == value else decimal


def _brief(bound: Fraction | int) -> str:
    return min(str(bound), f"{float(bound):g}", key=len)
