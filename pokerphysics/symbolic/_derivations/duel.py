"""Encounters for a share of the shorter stack, whose spikes can be integrated out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import sympy
from sympy import Expr, Function, Integral, Rational, S, Symbol, oo

from pokerphysics._support.types import Array
from pokerphysics.model.groups import EVERYONE, Group
from pokerphysics.model.primitives import Encounter, pairings, stakes
from pokerphysics.model.terms import Duel
from pokerphysics.symbolic._derivations import rules
from pokerphysics.symbolic._derivations.rules import Effect, N, OfStack, P, Rule, m, w, y
from pokerphysics.symbolic._derivations.symbols import X, Y, f, t, x
from pokerphysics.symbolic._writers.layout import in_order

U = Symbol("U", positive=True)
"""A player's stack before a duel. The opponent's is Y, and the player's new stack is X."""


def unit_duel(stake: float = 1.0) -> Encounter:
    """The encounter that the solvers are given for a `Duel` at the rate 1."""
    (encounter,) = Duel(1.0, stake).parts()
    assert isinstance(encounter, Encounter)
    return encounter


def as_rule(encounter: Encounter) -> Rule:
    """An encounter of constant rate, chances and stakes, as its starter sees it."""
    outcomes = [(Rational(c), Rational(share) * m) for c, share in stakes(encounter) or ()]
    return Rule(Rational(encounter.rate), outcomes)


def skill(encounter: Encounter) -> tuple[list[Expr], list[Expr]]:
    """The factors on its outcomes for a player who wins a duel with the chance w, in each role."""
    sure, hopeless = (Group("player", 1.0, win_chance) for win_chance in (1.0, 0.0))
    encounter = encounter._with(who=None, against=None)
    as_starter = pairings(encounter, [sure, hopeless], [EVERYONE])[:, :, 0]
    as_other = pairings(encounter, [EVERYONE], [sure, hopeless])[:, 0, :]

    def between(ends: Array) -> list[Expr]:
        return [Rational(high) * w + Rational(low) * (1 - w) for high, low in ends]

    return between(as_starter), between(as_other)


def both_roles(rule: Rule, encounter: Encounter, rate: Expr) -> Rule:
    """All of a player's duels as one rule, at `rate` times that of `rule`."""
    rates = by_gain(rule, *skill(encounter))
    total = sympy.expand(sum(rates.values()))
    return Rule(rate * total, [(sympy.expand(part / total), gain) for gain, part in rates.items()])


def all_ins(rate: Expr, stake: float = 1.0) -> Rule:
    """What a `Duel` at this `rate` does to one player."""
    encounter = unit_duel(stake)
    return both_roles(as_rule(encounter), encounter, rate)


def by_gain(rule: Rule, as_starter: Sequence[Expr], as_other: Sequence[Expr]) -> dict[Expr, Expr]:
    """The rate of each gain of a player in both roles, with factors on the rule's outcomes."""
    rates: dict[Expr, Expr] = defaultdict(int)
    for role, factors in ((rule, as_starter), (rule.mirrored(), as_other)):
        for (chance, gain), factor in zip(role.outcomes, factors, strict=True):
            rates[gain] += role.rate * chance * factor
    return rates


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


def cases(outcomes: Sequence[tuple[Expr, Expr]]) -> list[Case]:
    """Each of `outcomes`, for the shorter and for the longer stack."""
    return [Case(c, gain / m, is_shorter) for c, gain in outcomes for is_shorter in (True, False)]


def gain(case: Case, rate: Expr = S.One, own: OfStack = f, opponents: OfStack = f) -> Expr:
    """The rate at which `case` brings players to the stack X. `rate` may depend on m."""
    before = _root(case.stack - X, U)
    tie = _root(case.stack.subs(U, Y) - X, Y)  # the opponent's stack when the two were equal
    limits = (Y, tie, oo) if case.is_shorter else (Y, 0, tie)
    pairs = rate.subs(m, case.shorter.subs(U, before)) * own(before) * opponents(Y)
    outside, inside = pairs.as_independent(Y, as_Add=False)
    return case.chance / case.stack.diff(U) * outside * Integral(inside, limits)


def _root(line: Expr, unknown: Symbol) -> Expr:
    """Where a linear function is zero: at infinity, if it is level."""
    slope = line.diff(unknown)
    return -line.subs(unknown, 0) / slope if slope != 0 else oo


def duel(roles: Sequence[Rule], density: Function = P) -> Effect:
    """The effect of `roles` whose rates depend on m alone, on a density with no atoms.

    A symbol for a stake stands for one below 1, at which nobody is knocked out.
    """
    gains, losses, knockouts = [], [], []
    for role in (role.replaced({w: S.Half}) for role in roles):
        own, opponents = (sympy.Lambda(X, each(X, t)) for each in (density, role.opponents))
        found = cases(role.outcomes)
        gains += [gain(case, role.rate, own, opponents) / N for case in found if case.stack != 0]
        as_shorter = role.rate.subs(m, X) * own(X) * Integral(opponents(Y), (Y, X, oo))
        if role.rate.has(m):
            as_longer = own(X) * Integral(role.rate.subs(m, Y) * opponents(Y), (Y, 0, X))
            losses += [-as_shorter / N, -as_longer / N]
        else:
            losses.append(rules.leaving(role, density))
        is_even = role.opponents == density and not role.rate.has(m)  # shorter in half the pairs
        shorter = role.rate * N / 2 if is_even else Integral(as_shorter, (X, 0, oo)) / N
        knockouts.append(sum(case.chance for case in found if case.stack == 0) * shorter)

    def in_chips(terms: Iterable[Expr]) -> Expr:
        return in_order(*(term.xreplace({X: x, Y: y}) for term in terms))

    general = rules.encounter(roles, density)
    return general._replace(forward=in_chips([*gains, *losses]), knockouts=in_chips(knockouts))
