"""The master equation of any rule between two players, and its adjoint."""

import sympy
from sympy import Add, Expr, Function, Integral, Lambda, S, Symbol

from pokerphysics.symbolic._derivations import rules
from pokerphysics.symbolic._derivations.rules import P, Rule, phi, u, y
from pokerphysics.symbolic._derivations.samples import (
    integral_of,
    outcome,
    sample_rule,
    sampled,
    substituted,
)
from pokerphysics.symbolic._derivations.symbols import t, x
from pokerphysics.symbolic._worksheet import Worksheet

_rate, _chance, _gain = Function("rho"), Function("c_j"), Function("g_j")
_size = Symbol("n", positive=True, integer=True)
_RULE = Rule(_rate(x, y), [(_chance(x, y), _gain(x, y))], size=_size)
_SAMPLE = sample_rule(_rate, _chance, _gain, _size)
_ANY_THREE = {
    _size: S(3),
    outcome(_chance, 3): Lambda((x, y), 1 - outcome(_chance, 1)(x, y) - outcome(_chance, 2)(x, y)),
}
"""Three outcomes of any functions, whose chances add up to 1."""


def encounter(sheet: Worksheet) -> None:
    """State the weak form, and derive the adjoint, the forward equation and the knockouts."""
    effect = rules.encounter([_RULE, _RULE.mirrored()])
    sheet.say(r"""Let $P(x, t)$ be the density of the $N$ players who are left, by their chips $x$
        after $t$ deals. A player with $x$ starts an encounter at the rate $\rho(x, y)$ a deal, with
        a random other who has $y$. It has $n$ outcomes, whose chances $c_j(x, y)$ add up to 1. In
        the $j$th the starter gains $g_j(x, y)$, from $-x$ to $y$, and the other loses as much. A
        player with no chips is out. Take any function $\varphi$ of a stack with $\varphi(0) = 0$,
        and add up its changes over all pairs. That is the master equation, in its weak form:""")
    weak = rules.weak_form(_RULE, phi)
    (pairs,) = weak.atoms(Integral)
    change = pairs.function / (_RULE.rate * P(x, t) * P(y, t))
    sheet.premise(
        "weak_form",
        r"\frac{d}{dt} \int_0^\infty \varphi P\, dx = #",
        Integral(pairs.function / change * Function("Delta")(x, y), *pairs.limits) * weak / pairs,
    )
    sheet.premise("change", r"\Delta(x, y) = #", change)

    sheet.say(r"For $\varphi = x$ the change is zero in every outcome, however unfair the rule, so")
    sheet.step(
        "chips",
        r"\frac{d}{dt} \int_0^\infty x P\, dx = #",
        S.Zero,
        lambda v: v - _per_pair(rules.weak_form(_RULE, S.IdentityFunction)),
    )

    sheet.say(r"""Exchange the names $x$ and $y$ in the terms that belong to the other player. Then
        [[weak_form]] is $\int P L \varphi\, dx$, where $L$ follows one player through both roles.
        It is the adjoint of the master equation. Any prospect $u(x, t)$ of that player, such as the
        chance of lasting, obeys the backward equation $-\partial u/\partial t = L u$, with""")
    in_both = _per_pair(rules.weak_form(_RULE, lambda stack: u(stack, t)))
    sheet.step(
        "adjoint",
        "L u = #",
        effect.generator(lambda stack: u(stack, t), S.Half),
        lambda v: _per_pair(v, P(x, t)) - in_both,
    )

    sheet.say(r"""For the density itself, let $\varphi$ be a spike at $x > 0$, and call the stack
        before the encounter $z$. Players arrive and leave in each role:""")
    sheet.step(
        "forward",
        r"\frac{\partial P}{\partial t} = #",
        effect.forward,
        lambda v: [
            integral_of(x**n, v, _SAMPLE) - sampled(rules.weak_form(_RULE, power), _SAMPLE)
            for n, power in ((n, Lambda(x, x**n)) for n in (1, 2))
        ],
    )
    sheet.say(r"""Those who land on 0 are lost. With $\Theta$ for the step that is 1 from 0 on, the
        players who go out per deal are""")
    sheet.step(
        "knockouts",
        r"-\frac{dN}{dt} = #",
        effect.knockouts,
        lambda v: sampled(v, _SAMPLE) + integral_of(S.One, effect.forward, _SAMPLE),
    )
    sheet.say("""None of this needs a smooth density. It also holds when many players have exactly
        the same stack, as they do after all-ins alone.""")


def _per_pair(total: Expr, weight: Expr = S.One) -> Expr:
    """What a pair of stacks adds to integrals over all pairs, in either order, for any rule."""
    bare = total.replace(Integral, lambda body, *limits: body)
    one_order = substituted(weight * bare, _ANY_THREE)
    return sympy.expand(Add(one_order, one_order.xreplace({x: y, y: x})))
