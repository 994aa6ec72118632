"""The order in which a person would write terms and factors."""

from collections.abc import Callable
from typing import NamedTuple

import sympy
from sympy import Add, Derivative, Expr, Mul, Pow, S
from sympy.printing.latex import greek_letters_set

_HALVES = (S.Half, -S.Half)


class Quotient(NamedTuple):
    """A product as a sign and the factors above and below the line."""

    sign: str
    above: list[Expr]
    below: list[Expr]


def in_order(*parts: Expr) -> Expr:
    """A sum that is written in the order given."""
    return Add(*(part for part in parts if part != 0), evaluate=False)


def ordered_terms(total: Expr) -> list[Expr]:
    """The terms of a sum: highest derivative first, and no leading minus if it can be helped."""
    if total.args != Add(*total.args).args:  # made by in_order
        return list(total.args)
    ordered = sorted(total.as_ordered_terms(), key=_derivative_order, reverse=True)
    first = next((i for i, term in enumerate(ordered) if not is_negated(term)), 0)
    return [ordered[first], *ordered[:first], *ordered[first + 1 :]]


def signed_terms(total: Expr, write: Callable[[Expr], str]) -> list[str]:
    """The terms of a sum, each put into text by `write`, and all but the first with their signs."""
    first, *others = ordered_terms(total)
    signed = (f" - {write(-t)}" if is_negated(t) else f" + {write(t)}" for t in others)
    return [write(first), *signed]


def is_negated(term: Expr) -> bool:
    """Whether a term is written with a minus sign."""
    return bool(term.as_coeff_Mul()[0].is_negative)


def quotient(product: Expr) -> Quotient:
    """The factors of a product, with its square roots gathered into one: √2 √t / 2 is √(t/2)."""
    number, rest = product.as_coeff_Mul()
    factors = sorted((f for f in rest.as_ordered_factors() if f != 1), key=_factor_order)
    if not number.is_Rational:  # a decimal stays in front
        number, factors = sympy.sign(number), [abs(number), *factors]
    roots = [factor for factor in factors if factor.is_Pow and factor.exp in _HALVES]
    unsigned = [root for root in roots if not root.base.is_nonnegative]
    roots = [
        root for root in roots if root not in unsigned[1:]
    ]  # √a √b ≠ √(ab) if both are negative
    radicand = Mul(*(root.base ** (2 * root.exp) for root in roots))
    whole = abs(radicand.as_coeff_Mul(rational=True)[0].p)
    if number.q == whole or (number.q % whole == 0 and not radicand.is_Rational):  # not √2/10
        number, radicand = number * whole, radicand / whole**2
    above, below = [S(abs(number.p))], [S(number.q)]
    for factor in (factor for factor in factors if factor not in roots):
        if factor.is_Pow and factor.exp.is_Number and factor.exp < 0:
            below.append(factor.base**-factor.exp)
        else:
            above.append(factor)
    if radicand != 1:
        inverted = sympy.numer(radicand) == 1
        root = Pow(1 / radicand if inverted else radicand, S.Half, evaluate=False)
        (below if inverted else above).append(root)
    sign = "-" if number < 0 else ""
    return _minus_taken_in(
        Quotient(sign, [f for f in above if f != 1], [f for f in below if f != 1])
    )


def _minus_taken_in(product: Quotient) -> Quotient:
    """Write −x (y − 1) as x (1 − y), and −x / (y − 1) as x / (1 − y)."""
    sign, above, below = product
    factors = [*above, *below]
    for index, factor in enumerate(factors):
        if sign and factor.is_Add and any(map(is_negated, factor.args)):
            factors[index] = -factor
            return Quotient("", factors[: len(above)], factors[len(above) :])
    return product


def _factor_order(factor: Expr) -> int:
    """Constants, then Greek letters, small letters and capitals, then everything else."""
    base = factor.base if factor.is_Pow else factor
    if not base.is_Symbol:
        return 0 if base.is_NumberSymbol else 4
    return 1 if base.name in greek_letters_set else 2 if base.name[0].islower() else 3


def _derivative_order(term: Expr) -> int:
    return max((int(d.derivative_count) for d in term.atoms(Derivative)), default=0)
