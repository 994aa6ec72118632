"""From a rule for one player, or for a pair, to what it does to the field. Stacks are in chips."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import sympy
from sympy import Add, Derivative, DiracDelta, Expr, Function, Integral, S, Symbol, oo

from pokerphysics.symbolic._derivations.symbols import t, x, x0
from pokerphysics.symbolic._writers.layout import in_order

y, z, m, N, w = sympy.symbols("y z m N w", positive=True)
"""The opponent's stack, the player's before a jump to x, min(x, y), the players left, and the
player's chance of winning a duel."""

P, phi, u = Function("P"), Function("varphi"), Function("u")
"""The density of stacks, any function of one player's stack, and that player's prospects."""

OfStack: TypeAlias = Callable[[Expr], Expr]

_dt, _j = Symbol("dt", positive=True), Symbol("j", integer=True)
_ALL_PAIRS = ((y, 0, oo), (x, 0, oo))


class Rule(NamedTuple):
    """An encounter as a player with x sees it, against a player with y.

    Attributes
    ----------
    rate
        How often it happens, per deal.
    outcomes
        The chance of each, and what the player gains. The chances add up to 1.
    opponents
        The density, over N, from which the opponent is drawn.
    size
        If given, the one outcome stands for this many, and its functions' names end in ``_j``.
    """

    rate: Expr
    outcomes: Sequence[tuple[Expr, Expr]]
    opponents: Function = P
    size: Symbol | None = None

    def mean(self, of_gain: OfStack) -> Expr:
        """The mean over the outcomes of a function of the gain."""
        terms = in_order(*(chance * of_gain(gain) for chance, gain in self.outcomes))
        return terms if self.size is None else sympy.Sum(terms, (_j, 1, self.size))

    def replaced(self, values: dict[Expr, Expr]) -> "Rule":
        """The rule with `values` put for symbols, all at once."""
        outcomes = [(c.xreplace(values), gain.xreplace(values)) for c, gain in self.outcomes]
        return self._replace(rate=self.rate.xreplace(values), outcomes=outcomes)

    def mirrored(self) -> "Rule":
        """The same encounter as the opponent sees it, who loses what the player gains."""
        swapped = self.replaced({x: y, y: x})
        return swapped._replace(outcomes=[(chance, -gain) for chance, gain in swapped.outcomes])


class Effect(NamedTuple):
    """What one term does, per deal.

    Attributes
    ----------
    generator
        The expected change in a function of the stack x, from that function and from the
        player's chance of winning a duel.
    forward
        The term in ∂P/∂t.
    knockouts
        The players that it eliminates.
    winnings
        The chips that all the players of the density gain by it.
    """

    generator: Callable[[OfStack, Expr], Expr]
    forward: Expr
    knockouts: Expr = S.Zero
    winnings: Expr = S.Zero


def weak_form(rule: Rule, value: OfStack) -> Expr:
    """The master equation: the rate of change of ∫ φ P dx, when every player starts `rule`.

    φ is `value`, and vanishes at 0. All else about encounters follows from this.
    """
    after = rule.mean(lambda gain: in_order(value(in_order(x, gain)), value(in_order(y, -gain))))
    change = in_order(after, -value(x), -value(y))
    return Integral(rule.rate * change * P(x, t) * P(y, t), *_ALL_PAIRS) / N


def generator(rule: Rule, value: OfStack) -> Expr:
    """The rate at which `rule` changes the mean of a function of one player's stack x."""
    change = in_order(rule.mean(lambda gain: value(in_order(x, gain))), -value(x))
    return _over_opponents(rule, change)


def encounter(roles: Sequence[Rule], density: Function = P) -> Effect:
    """The effect on the players of `density`, who meet all these `roles`. It may have atoms."""
    fair = [role.replaced({w: S.Half}) for role in roles]

    def over_players(role: Rule, of_gain: OfStack) -> Expr:
        mean = role.mean(of_gain)
        return _over_opponents(role, mean * density(x, t), (x, 0, oo)) if mean else S.Zero

    def arriving(role: Rule) -> Iterator[Expr]:
        before = role.replaced({x: z, m: sympy.Min(z, y)})
        for outcome in before.outcomes:
            landing = before._replace(outcomes=[outcome]).mean(lambda g: DiracDelta(x - z - g))
            chance, spike = landing.as_coeff_Mul()
            yield chance * _over_opponents(before, spike * density(z, t), (z, 0, oo))

    return Effect(
        lambda value, chance: in_order(*(generator(r.replaced({w: chance}), value) for r in roles)),
        in_order(*(part for role in fair for part in (*arriving(role), leaving(role, density)))),
        in_order(*(over_players(r, lambda gain: sympy.Heaviside(-x - gain, 1)) for r in fair)),
        in_order(*(over_players(role, lambda gain: gain) for role in fair)),
    )


def leaving(role: Rule, density: Function) -> Expr:
    """The term in ∂P/∂t for the players whom `role` takes from the stack x."""
    if role.opponents == P and not role.rate.has(x, y, m):
        return -role.rate * density(x, t)
    return -density(x, t) * _over_opponents(role.replaced({m: sympy.Min(x, y)}), S.One)


def _over_opponents(rule: Rule, body: Expr, *limits: tuple[Expr, Expr, Expr]) -> Expr:
    outside, inside = rule.rate.as_independent(x, y, z, m, as_Add=False)
    return outside / N * Integral(inside * body * rule.opponents(y, t), (y, 0, oo), *limits)


def small_pots(deviation: Expr, density: Function = P) -> Effect:
    """In a time dt, a stack moves up or down by `deviation` √dt."""
    step = deviation * sympy.sqrt(_dt)
    return _small_steps([(S.Half, step), (S.Half, -step)], density)


def drift(velocity: Expr, density: Function = P) -> Effect:
    """In a time dt, a stack gains `velocity` dt."""
    effect = _small_steps([(S.One, velocity * _dt)], density)
    return effect._replace(winnings=Integral(velocity * density(x, t), (x, 0, oo)))


def entries(rate: Expr) -> Effect:
    """Players come in with the starting stack."""
    return Effect(lambda *_: S.Zero, rate * DiracDelta(x - x0))


def _small_steps(steps: Sequence[tuple[Expr, Expr]], density: Function) -> Effect:
    """The limit of steps that shrink with dt, by Taylor's series and integration by parts."""
    means = {n: Add(*(chance * step**n for chance, step in steps)) / _dt for n in (1, 2)}
    ((order, speed),) = (
        (n, limit / sympy.factorial(n)) for n, v in means.items() if (limit := v.subs(_dt, 0)) != 0
    )
    constant, varying = ((-1) ** order * speed * density(x, t)).as_independent(x, as_Add=False)
    return Effect(
        lambda value, _: speed * Derivative(value(x), (x, order)),
        constant * Derivative(varying, (x, order)),
        constant * sympy.Subs(Derivative(varying, x) if order == 2 else varying, x, 0),
    )
