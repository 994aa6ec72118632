"""Shove or fold in a field of deep stacks, whose scaling law has no free parameter."""

import sympy
from sympy import Expr, Function, Integral, Lambda, S, exp, oo

from pokerphysics.symbolic._derivations import rules
from pokerphysics.symbolic._derivations.calculus import leading
from pokerphysics.symbolic._derivations.duel import all_ins, duel
from pokerphysics.symbolic._derivations.rules import N, P, Rule, m, phi, y
from pokerphysics.symbolic._derivations.samples import duality, substituted
from pokerphysics.symbolic._derivations.shove_or_fold import OUTCOMES, A, C, F
from pokerphysics.symbolic._derivations.symbols import X, Y, a, blind, f, sigma, t, t0, x
from pokerphysics.symbolic._worksheet import Worksheet
from pokerphysics.symbolic._writers.layout import in_order, ordered_terms

_rho, _p, _M, _gain = sympy.symbols("rho p M g", positive=True)
_SAMPLE = {P: Lambda((x, t), 3 * x**2 * exp(-x) / 2)}  # which keeps the rate of all-ins finite


def deep_stacks(sheet: Worksheet) -> None:
    """Reduce the game to small pots and duels, and find the scaling equation and q."""
    _two_bets(sheet)
    _deep(sheet)
    _scaling(sheet)
    _shoves(sheet)


def _two_bets(sheet: Worksheet) -> None:
    game = sheet.recall("shove-or-fold")
    play = {F: game["chips_fold_below"], C: game["chips_call_above"]}
    starter = Rule(_rho, [(game[label].subs(play), gain) for label, gain in OUTCOMES.items()])
    sheet.say(r"""Let the game of [[§shove-or-fold]], played for chips, be the whole tournament. It
        is an encounter as in [[§encounter]]: each player starts it at the rate $\rho$ a deal, and
        the ante $A$ keeps in step with the blind $b$. When the shorter stack is $m > A$, a hand is
        shoved and called with the chance""")
    called = sheet.step(
        "called",
        "p = (1 - F)(1 - C) = #",
        sympy.factor(((1 - F) * (1 - C)).subs(play)),
        lambda v: v - (game["won"] + game["lost"]).subs(play),
    )
    sheet.say(r"""The game is unfair to the starter. But a player has each role equally often
        against the same stack, and the two roles together are two fair bets: one for $A$ and one
        for $m$. The mean of any function $\varphi$ of the player's stack $x$ then
        changes at the rate""")
    spread = Function("Delta")
    both_ways = in_order(phi(in_order(x, _gain)), phi(x - _gain), -2 * phi(x))
    bets = in_order((1 - _p) * spread(A), _p * spread(m))
    exact = rules.encounter([starter, starter.mirrored()]).generator(phi, S.Half)

    def residual(claimed: Expr) -> Expr:
        """Under the integral over the opponent."""
        difference = claimed.replace(spread, Lambda(_gain, both_ways)).subs(_p, called) - exact
        return difference.replace(Integral, lambda body, *limits: body).doit()

    change = _rho / N * Integral(bets * P(y, t), (y, 0, oo))
    sheet.step("two_bets", r"L \varphi = #", change, residual)
    sheet.premise("spread", r"\Delta(g) = #", both_ways)


def _deep(sheet: Worksheet) -> None:
    sheet.say(r"""Now let the stacks be deep, $m \gg A$. Then $p$ is small, and
        $\Delta(A) \simeq A^2 \varphi''$. So the first bet is the small pots of [[§scaling]], and
        the second is its called all-in, at a rate $r$ that now depends on the shorter stack:""")
    variance = sheet.step(
        "variance",
        r"\sigma^2 = #",
        2 * _rho * A**2 / blind**2,
        lambda v: v * blind**2 / 2 - leading(_rho * (exp(A) + exp(-A) - 2), A),  # for φ = exp
    )
    per_player = 2 * _rho * sheet.results["called"]
    (starts,) = sympy.solve(variance - sigma**2, _rho)
    sheet.step(
        "rate",
        r"r = 2 \rho p \simeq #",
        leading(per_player, A).subs(_rho, starts),
        lambda v: sympy.limit(v / per_player.subs(_rho, starts), m, oo) - 1,
        beside=True,
    )
    sheet.aside("variance_in_blinds", variance.subs(blind, 1), lambda v: v - variance * blind**2)
    sheet.aside(
        "rate_in_blinds",
        sheet.results["rate"].subs(blind, 1),
        lambda v: v - sheet.results["rate"].subs(m, m * blind),
    )
    sheet.formula(
        "deep_shove_or_fold_variance",
        "variance_in_blinds",
        "σ² of shove or fold for deep stacks, from the starter's `rate` and the `ante` in blinds.",
        rate=_rho,
        ante=A,
    )
    sheet.formula(
        "deep_shove_or_fold_rate",
        "rate_in_blinds",
        "Its called all-ins per player per deal, when the `shorter` stack is so many blinds.",
        sigma=sigma,
        shorter=m,
    )


def _scaling(sheet: Worksheet) -> None:
    scaling = sheet.recall("scaling")
    unit = scaling["stack_scale"]
    sheet.say(
        r"""The rate of all-ins is no longer ours to choose: $\sigma$ fixes it. Measure stacks in
        the unit $\hat{x} = <<unit>>$ of the scaling equation, so that $x$, $y$ and $m$ become $X$,
        $Y$ and $M$. In place of a constant intensity $a$ we have""",
        unit=unit,
    )
    rate = sheet.results["rate"]
    intensity = sheet.step(
        "intensity",
        "r t_0 = #",
        (rate * t0).subs(m, _M * unit),
        lambda v: v.subs(_M, m / unit) / t0 - rate,
    )
    sheet.say("""Nothing is left of the ante, the rate of play or the speed of the blinds. With this
        intensity inside the integrals of [[§kernel]], the late density $f$ of unit mass obeys""")
    duels, pots = duel([all_ins(intensity.subs(_M, m))]), scaling["equation"].subs(a, 0).doit()
    unit_mass = {P: Lambda((x, t), f(x)), N: S.One, x: X, y: Y}
    terms = [substituted(term, unit_mass) for term in duels.forward.args]

    def residual(equation: Expr) -> Expr:
        forward = (equation - pots).replace(f, lambda stack: P(stack, t)).xreplace({X: x, Y: y})
        return duality(forward / N, duels.generator(phi, S.Half), x**3, _SAMPLE, P)

    sheet.step("equation", "# = 0", in_order(*ordered_terms(pots), *terms), residual)
    sheet.say(r"""This law has no free parameter, where the paper's equation 18 rests on a choice of
        $q$. Its mean stack is a fixed multiple of $\hat{x}$, so stacks are indeed deep when the
        blinds are slow, $\rho t_0 \gg 1$.""")


def _shoves(sheet: Worksheet) -> None:
    intensity, share = sheet.results["intensity"], sheet.recall("kernel")["knockout_share"]
    sheet.say(
        r"""Short stacks are all-in so often that they would go out at an infinite rate, unless
        $f'(0) = 0$. So the small pots eliminate nobody, and the all-ins alone must thin the field
        at the rate $1/t_0$. They remove the share $<<share>>$ of their players. Over all pairs,
        then, the mean intensity is twice the paper's:""",
        share=share,
    )
    mean_intensity = sheet.step(
        "mean_intensity",
        r"\langle r \rangle t_0 = #",
        1 / share,
        lambda v: sheet.recall("scaling-asymptotics")["origin_slope"].subs(a, v),
    )
    sheet.say("The share of hands that are shoved, and its root mean square over all pairs, are")
    exact = sheet.recall("shove-or-fold")["chips_shoves"]
    unit = sheet.recall("scaling")["stack_scale"].subs(sigma, sympy.sqrt(sheet.results["variance"]))
    shoves = sheet.step(
        "shoves",
        r"q = 1 - F \simeq #",
        leading(exact, A).subs(m, _M * unit),
        lambda v: sympy.limit(v / exact.subs(m, _M * unit), t0, oo) - 1,
    )
    (typical,) = sympy.solve(intensity - mean_intensity, _M)  # as q² and r both go as 1/M²
    sheet.step(
        "typical_shoves",
        r"\sqrt{\langle q^2 \rangle} = #",
        shoves.subs(_M, typical),
        lambda v: _rho * v**2 * t0 - mean_intensity,  # r = 2ρ q (1 − C), with 1 − C = q/2
        beside=True,
    )
    sheet.say(r"""So $q$ falls as $1/\sqrt{t_0}$. [[@sire]] reaches that power, in equation 13, from
        a premise about how players behave (see [[§all-in-rate]]). Here it is a result of their
        optimal play.""")
    sheet.formula(
        "deep_shove_or_fold_shoves",
        "typical_shoves",
        "The root mean square, over all pairs, of the share of hands that are shoved late on.",
        rate=_rho,
        growth_time=t0,
    )
