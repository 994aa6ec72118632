"""The backward equation: one player's chance of lasting, against the field."""

import sympy
from sympy import Expr, Function, Integral, Lambda, S, Symbol, exp

from pokerphysics.symbolic._derivations import rules
from pokerphysics.symbolic._derivations.duel import all_ins
from pokerphysics.symbolic._derivations.rules import N, P, m, u, w, y
from pokerphysics.symbolic._derivations.samples import duality, integral_of, sampled
from pokerphysics.symbolic._derivations.symbols import (
    N0,
    X,
    Y,
    a,
    blind,
    f,
    sigma,
    t,
    t0,
    tau,
    x,
    x0,
)
from pokerphysics.symbolic._worksheet import Worksheet
from pokerphysics.symbolic._writers.layout import in_order

_r = Symbol("r", positive=True)


def backward(sheet: Worksheet) -> None:
    """Derive the backward equation, its duality with the forward one, and two exact solutions."""
    pots, duels = rules.small_pots(sigma * blind), rules.encounter([all_ins(_r)])
    sheet.say(r"""Follow one player through the field of [[§scaling]], where $N$ players have the
        density $P$. Let $u(x, t)$ be the chance that a player with $x$ chips at the deal $t$ is
        still in at the deal $T$. It is the mean of its own value a moment later. In a time $dt$,
        small pots move the stack up or down by $\sigma b \sqrt{dt}$. With the chance $r\, dt$ the
        player goes all-in against a stack $y$, for $m = \min(x, y)$, and wins with the chance $w$.
        To first order in $dt$, and with the adjoint of [[§encounter]] for the all-ins,""")
    parts = [effect.generator(lambda stack: u(stack, t), w) for effect in (pots, duels)]
    kernel = sheet.recall("kernel")["kernel"].replace(f, lambda stack: P(stack, t)) / N
    forward = pots.forward + _r * kernel.xreplace({X: x, Y: y}) - _r * P(x, t)
    equation = sheet.step(
        "equation",
        r"-\frac{\partial u}{\partial t} = #",
        in_order(*parts),
        lambda v: [duality(forward, v, x**n, {}, P) for n in (2, 3)],
    )
    sheet.say(r"""This runs backwards from $u(x, T) = 1$, with $u(0, t) = 0$. One player does not
        change a large field, so it is linear in $u$, and $P$ comes from the forward equation. A
        place is a time: to finish in the top $k$ is to last until $N(T) = k$.""")
    _duality(sheet, equation, forward)
    _chips(sheet, equation)
    _without_all_ins(sheet, equation)
    _scaled(sheet, equation)


def _duality(sheet: Worksheet, equation: Expr, forward: Expr) -> None:
    sheet.say(r"""At $w = 1/2$ the player is like the others. The right side of [[equation]] is then
        the adjoint of that of the forward equation, so the two cancel in the rate of change of
        $\int u P\, dx$. That integral keeps the value that it has at $T$:""")
    trial = x * exp(-x)  # any u that vanishes at the wall
    last = Function("N")(Symbol("T", positive=True))
    sheet.step(
        "duality",
        r"\int_0^\infty u P\, dx = #",
        last,
        lambda v: [
            duality(forward, equation, trial, {}, P),
            v.subs(last, sampled(N, {})) - integral_of(S.One, P(x, t), {}),
        ],
    )
    sheet.say("The chances of all the players add up to the number who will be left.")


def _chips(sheet: Worksheet, equation: Expr) -> None:
    """Put the stack itself for u."""
    sheet.say("For $u = x$, the right side of [[equation]] is what the player gains per deal,")

    def right_side(value: Expr, win_chance: Expr) -> Expr:
        return sampled(equation, {u: Lambda((x, t), value), w: win_chance})

    (integral,) = equation.replace(u, Lambda((x, t), x)).atoms(Integral)
    edge, stakes = sympy.factor(integral.function).as_independent(m, y, as_Add=False)
    sheet.step(
        "edge",
        r"\frac{d\langle x \rangle}{dt} = #",
        edge * _r / N * Integral(stakes, *integral.limits),
        lambda v: sampled(v, {}) - right_side(x, w),
    )
    (fair,) = sympy.solve(edge, w)
    sheet.aside("fair", fair, lambda v: right_side(x, v))
    sheet.say(r"""It vanishes at $w = <<fair>>$, where any multiple of $x$ is thus a solution. The
        one that reaches 1 at all the chips, of $N_0$ players who began with $x_0$ each, is the
        chance of winning the tournament, whatever the blinds and the rate of all-ins:""")
    sheet.step(
        "winning", "u = #", x / (N0 * x0), lambda v: [right_side(v, fair), v.subs(x, N0 * x0) - 1]
    )


def _without_all_ins(sheet: Worksheet, equation: Expr) -> None:
    sheet.say(r"""Without all-ins the field drops out. If $\tau = \int_t^T \sigma^2 b^2\, dt'$ is
        the variance still to come, the chance of lasting is""")

    def residuals(chance: Expr) -> list[Expr]:
        right = equation.subs(_r, 0).subs(u(x, t), chance).doit()
        ends = [chance.subs(x, 0), sympy.limit(chance, tau, 0) - 1]
        return [sigma**2 * blind**2 * chance.diff(tau) - right, *ends]

    sheet.step("no_all_ins", "u = #", sheet.recall("survival")["exact"].subs(x0, x), residuals)


def _scaled(sheet: Worksheet, equation: Expr) -> None:
    """The equation against the self-similar field."""
    U, (s, M) = Function("U"), sympy.symbols("s M", positive=True)
    unit = sheet.recall("scaling")["stack_scale"]
    sheet.say(r"""At late times the field has the fixed shape $f$, and $r = a/t_0$. Measure stacks
        in its unit $\hat{x}$, which grows with the blind, so that $x$, $y$ and $m$ become $X$, $Y$
        and $M$. For time take $s = (T - t)/t_0$, so that $e^{-s}$ is the share of the field that
        will last. Then $u = U(X, s)$, and only $a$ and $w$ are left:""")
    (integral,) = equation.atoms(Integral)
    duels = integral.replace(u, lambda stack, _: U(stack, s)).subs(P(y, t), f(Y))
    spread = (equation.coeff(u(x, t).diff(x, 2)) * t0 / unit**2) * U(X, s).diff(X, 2)
    stretch = t0 * (x * exp(-t / t0)).diff(t).subs({x: X, t: 0}) * U(X, s).diff(X)

    def residual(scaled: Expr) -> Expr:
        """Both equations for U = X² and the sample field, with σ such that x̂ = 3 chips."""
        (noise,) = sympy.solve(unit - 3, sigma)
        value = (x / 3) ** 2
        growth = -2 * value / t0  # ∂u/∂t at a fixed s
        right = sampled(equation, {u: Lambda((x, t), value), sigma: noise, _r: a / t0})
        shape = Lambda(X, 3 * sampled(P(x, t) / N, {}).subs(x, 3 * X))
        named = scaled.replace(U, Lambda((X, s), X**2)).replace(f, shape)
        found = sampled(named.xreplace({X: x, Y: y, M: m}), {})
        return found - t0 * (right + growth).subs(x, 3 * x)

    sheet.step(
        "scaled",
        r"\frac{\partial U}{\partial s} = #",
        in_order(spread, stretch, a * duels.xreplace({x: X, y: Y, m: M})),
        residual,
    )
    sheet.say("From $U(X, 0) = 1$, this gives the chance of finishing in the top share $e^{-s}$.")
