"""The scaling form of a user's tournament: its equation for a density of fixed shape."""

import math
from collections.abc import Sequence
from functools import partial

import sympy
from sympy import Add, Expr, Function, Lambda, S, Symbol, exp
from sympy.core.function import AppliedUndef

from pokerphysics.model.blinds import ExponentialBlinds
from pokerphysics.model.tournament import Tournament
from pokerphysics.symbolic._derivations.rules import N, P, y, z
from pokerphysics.symbolic._derivations.samples import Values, integral_of, sampled, substituted
from pokerphysics.symbolic._derivations.symbols import X, Y, blind, t, t0, x
from pokerphysics.symbolic._model.constants import shown
from pokerphysics.symbolic._model.glossary import D, Glossary
from pokerphysics.symbolic._model.terms import Stated, listed, total
from pokerphysics.symbolic._writers.layout import in_order
from pokerphysics.symbolic._writers.tex import tex

_IN_BLINDS = {x: X, y: Y, z: Symbol("Z", positive=True)}
_SHAPES = {"P": "f", "Q": "Qhat", "R": "Rhat"}
"""The first letter of each density of stacks in chips, and that of its shape."""


def derive(words: Glossary, tournament: Tournament, terms: Sequence[Stated]) -> None:
    """Put the scaling form on the worksheet, or the reason why there is none."""
    sheet, movers = words.sheet, [stated for stated in terms if stated.keeps_chips]
    sheet.heading("The scaling form")
    if not isinstance(tournament.blinds, ExponentialBlinds):
        sheet.say("""A density of fixed shape needs a blind that grows exponentially for all time.
            This blind is not given as `ExponentialBlinds`, so no scaling form is derived.""")
        return
    others = r"Likewise $P_i$, $Q$ and $R$ have the shapes $f_i$, $\hat{Q}$ and $\hat{R}$."
    sheet.say(rf"""{"The" if len(movers) == len(terms) else "After entry ends, the"} chips are
        constant and the rules see stacks only in blinds. So try a density of fixed shape,
        $P = \lambda f(X)/b^2$ with $N = \lambda/b$, where $f$ has unit mass. Capitals
        are stacks in blinds. {others if words.groups else ""} The blind then drops out, leaving""")
    shape, own = _shape(words.density)(X), sampled(words.density(x, t), words.samples)
    growth = in_order(X * shape.diff(X), 2 * shape) / t0
    size = exp(t / t0)
    stretching = (own.subs(x, x / size) / size**2).diff(t).subs(t, 0)  # ∂P/∂t at a fixed shape
    late = {k: _scaled(effect.forward) for k, effect, _ in movers}
    sheet.step(
        "scaling",
        f"{tex(growth)} + {listed('S', movers)} = 0",
        growth + Add(*late.values()),
        partial(_residual, words, total(movers).forward - stretching),
    )
    sheet.say("where")
    for k, effect, _ in movers:
        check = partial(_residual, words, effect.forward)
        sheet.step(f"scaling_{k}", f"S_{{{k}}} = #", late[k], check)
    _existence(words, tournament.blinds, movers)


def meanings(in_chips: Values) -> Values:
    """What the symbols of the scaling form stand for, given those of the forward equation."""
    late = {}
    for key, value in in_chips.items():
        if _is_density(key):
            late[_shape(key)] = Lambda(X, _scaled(value(x, t)))
        else:
            late[key] = _scaled(value) if isinstance(value, Expr) and value.has(N) else value
    return late


def _is_density(key: object) -> bool:
    return isinstance(key, sympy.FunctionClass) and key.__name__[0] in _SHAPES


def _shape(density: Function) -> Function:
    return Function(_SHAPES[density.name[0]] + density.name[1:])


def _scaled(expression: Expr) -> Expr:
    """`expression` for one player in all and a blind of one chip, which is its scaling form."""
    densities = {call.func for call in expression.atoms(AppliedUndef) if _is_density(call.func)}
    shapes = {density: Lambda((x, t), _shape(density)(x)) for density in densities}
    values = {**_IN_BLINDS, **shapes, blind: S.One, N: S.One}
    return in_order(*(substituted(term, values) for term in Add.make_args(expression)))


def _residual(words: Glossary, forward: Expr, scaled: Expr) -> Expr:
    """The third moment of both forms, for the sample field, whose λ is N b."""
    samples = {P: Lambda((x, t), sampled(P(x, t), {})), **words.samples}
    players, unit = sampled(N, {}), sampled(blind, {})
    shapes = {
        _shape(density): Lambda(X, unit / players * sample(unit * X, t))
        for density, sample in samples.items()
        if _is_density(density)
    }
    renamed = scaled.xreplace({capital: small for small, capital in _IN_BLINDS.items()})
    in_blinds = integral_of(x**3, renamed, samples | shapes)
    return in_blinds - integral_of((x / unit) ** 3, forward, samples) / players


def _existence(words: Glossary, blinds: ExponentialBlinds, movers: Sequence[Stated]) -> None:
    """Say what it takes for the scaling form to have a solution."""
    sheet, known = words.sheet, words.meanings
    coefficients = [known[s] for s in total(movers).forward.free_symbols & known.keys()]
    if any(value.has(t) and not value.has(N) for value in coefficients):
        sheet.say("This holds only if, at late times, the coefficients cease to depend on $t$.")
    if any(value.has(D) for value in coefficients):
        sheet.say(r"The mean stack is then constant too, at $D = \int X f\, dX$ blinds.")
    if words.groups:
        sheet.say("The mass of $f_i$ is the group's late share of the players, which may be zero.")
    rates = [substituted(stated.effect.knockouts / N, known) for stated in movers]
    pace = sum(float(rate) for rate in rates if rate.is_number) * blinds.growth_time
    if pace > 1 or math.isclose(pace, 1):
        sheet.say(f"""A solution loses players at the rate $1/t_0$. But here the duels alone remove
            them at ${shown(pace, 3)}/t_0$ or more, so there is none: the stacks outgrow the
            blind.""")
    else:
        sheet.say("""A solution loses players at the rate $1/t_0$, so there is none if the
            encounters alone remove even the deepest stacks as fast as that.""")
