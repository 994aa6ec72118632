"""The kernel of any duel, from `Duel.outcomes`: the rule that the solvers read too."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

import sympy
from sympy import Expr, Integral, S, Symbol, oo

from pokerphysics.model.terms import Duel
from pokerphysics.symbolic._derivations.symbols import X, Y, f
from pokerphysics.symbolic._writers.layout import in_order

U = Symbol("U", positive=True)
"""A player's stack before a duel. The opponent's is Y, and the player's new stack is X."""

Outcomes: TypeAlias = Sequence[tuple[Fraction, int]]
"""Each result's chance, and what it wins in stakes."""

Rate: TypeAlias = Callable[[Expr], Expr]
"""Duels per player per deal, from the shorter stack."""


class Case(NamedTuple):
    """One outcome of a duel for a player who has, or has not, the shorter stack."""

    chance: Expr
    share: Expr  # of the shorter stack, that the player wins; negative for a loss
    is_shorter: bool

    @property
    def shorter(self) -> Symbol:
        """The shorter of the two stacks."""
        return U if self.is_shorter else Y

    @property
    def stack(self) -> Expr:
        """The player's new stack."""
        return U + self.share * self.shorter

    @property
    def opponents(self) -> tuple[Symbol, Expr, Expr]:
        """The limits of Y."""
        return (Y, U, oo) if self.is_shorter else (Y, S.Zero, U)


def cases(stake: Expr = S.One, outcomes: Outcomes = ()) -> list[Case]:
    """Each of `outcomes`, by default the rule of `Duel`, for the shorter and the longer stack."""
    return [
        Case(chance, won * stake, is_shorter)
        for chance, won in sympy.sympify(outcomes or Duel.outcomes)
        for is_shorter in (True, False)
    ]


def gain(case: Case, rate: Rate = lambda _: S.One) -> Expr:
    """The rate at which `case` brings players to the stack X, for a density f of unit mass."""
    before = _root(case.stack - X, U)
    tie = _root(case.stack.subs(U, Y) - X, Y)  # the opponent's stack when the two were equal
    limits = (Y, tie, oo) if case.is_shorter else (Y, 0, tie)
    pairs = rate(case.shorter.subs(U, before)) * f(before) * f(Y)
    outside, inside = pairs.as_independent(Y, as_Add=False)
    return case.chance / case.stack.diff(U) * outside * Integral(inside, limits)


def _root(line: Expr, unknown: Symbol) -> Expr:
    """Where a linear function is zero: at infinity, if it is level."""
    slope = line.diff(unknown)
    return -line.subs(unknown, 0) / slope if slope != 0 else oo


def loss(rate: Rate) -> Expr:
    """The rate at which duels take players from the stack X, for a density f of unit mass."""
    longer = f(X) * Integral(rate(Y) * f(Y), (Y, 0, X))
    return in_order(rate(X) * f(X) * Integral(f(Y), (Y, X, oo)), longer)


def duel_kernel(stake: Expr, rate: Rate, outcomes: Outcomes = ()) -> tuple[Expr, Expr]:
    """The gain and the loss at the stack X, for a density f of unit mass.

    A density P of mass N has ∂P/∂t = (gain − loss)/N, with P for f. A symbol for `stake` stands
    for a stake below 1, at which nobody is knocked out.
    """
    gains = (gain(case, rate) for case in cases(stake, outcomes) if case.stack != 0)
    return in_order(*gains), loss(rate)
