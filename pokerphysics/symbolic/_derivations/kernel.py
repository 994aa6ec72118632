"""What one called all-in does to the distribution of stacks."""

from collections.abc import Callable
from functools import cache

import sympy
from sympy import Expr, Integral, S, Symbol, exp

from pokerphysics.symbolic._derivations.calculus import integrated, moment
from pokerphysics.symbolic._derivations.duel import (
    Case,
    U,
    all_ins,
    as_rule,
    cases,
    gain,
    unit_duel,
)
from pokerphysics.symbolic._derivations.rules import N, w, weak_form
from pokerphysics.symbolic._derivations.samples import sampled
from pokerphysics.symbolic._derivations.symbols import X, Y, f
from pokerphysics.symbolic._worksheet import Worksheet
from pokerphysics.symbolic._writers.layout import in_order

SAMPLE = X * exp(-X)
"""A density of unit mass, on which general statements about the kernel are tried out."""

_LABELS = ("doubled_up", "won_from_shorter", "lost_to_shorter")  # the cases that leave a stack


def kernel(sheet: Worksheet) -> None:
    """Derive K(f) from the rules of a duel, and show what it keeps."""
    found = cases(all_ins(S.One).replaced({w: S.Half}).outcomes)
    still_in = dict(zip(_LABELS, (case for case in found if case.stack != 0), strict=True))
    sheet.say(r"""A called all-in is the encounter of [[§encounter]] in which the starter wins or
        loses the smaller stack, each half of the time. It is the same for the other player, so both
        roles count as one. Let the two have the stacks $U$ and $Y$, drawn independently from a
        density $f$ of unit mass. The first is still in after three of the four outcomes: a win with
        $U < Y$, a win with $U > Y$, and a loss with $U > Y$. The new stack is then, in that
        order,""")
    for index, (label, case) in enumerate(still_in.items()):
        sheet.premise(f"{label}_stack", "X = #", case.stack, beside=index > 0)

    sheet.say(r"""In each case, change variable from $U$ to $X$ in $\frac{1}{2} f(U) f(Y)$, and
        integrate over the opponents that the inequality allows. Doubling stretches the axis, which
        costs a further factor of two. The density of stacks after the all-in is the sum
        $K(f) = K_1 + K_2 + K_3$ of""")
    for index, (label, case) in enumerate(still_in.items(), start=1):
        _part(sheet, label, f"K_{index} = #", case)
    _conservation(sheet, found, in_order(*(sheet.results[label] for label in _LABELS)))
    sheet.formula(
        "kernel_weights",
        [f"{label}_weight" for label in _LABELS],
        "The weights in K of doubling up, beating a shorter stack and losing to one (Eq. 15).",
    )


@cache
def applied(expression: Expr, density: Expr) -> Expr:
    """An expression in f, evaluated for a `density` given as a function of X."""
    concrete = expression.replace(f, sympy.Lambda(X, density))
    return sympy.expand(integrated(concrete).doit())


def _part(sheet: Worksheet, label: str, form: str, case: Case) -> None:
    """One term of K, checked on the sample against moments taken before the change of variable."""
    part = sheet.step(
        label,
        form,
        gain(case),
        lambda v: [moment(applied(v, SAMPLE), n) - _sample_moment(case, n) for n in (0, 1)],
    )
    stretch = case.stack.diff(U)
    sheet.aside(f"{label}_weight", part.as_coeff_Mul()[0], lambda v: v * stretch - case.chance)


def _conservation(sheet: Worksheet, found: list[Case], whole: Expr) -> None:
    """The players and chips that are left, for any density."""

    def per_pair(phi: Callable[[Expr], Expr]) -> Expr:
        """The expected sum of φ(new stack) over both players of a pair whose larger stack is U."""
        swap = {U: Y, Y: U}
        stacks = [(c.chance, c.stack.xreplace(swap if c.is_shorter else {})) for c in found]
        return sympy.Add(*(chance * phi(stack) for chance, stack in stacks if stack != 0))

    phi = sympy.Function("varphi")
    sheet.say(r"""To see what an all-in keeps, average any function $\varphi$ of the new stack. In
        the first case rename the players, so that $U$ is always the larger stack. Then""")
    sheet.premise(
        "weak_form",
        r"\int_0^\infty \varphi K\, dX = \iint_{U > Y} #\, f(U) f(Y)\, dY\, dU",
        sympy.factor(per_pair(phi)),
    )
    players, chips = per_pair(lambda _: S.One), per_pair(lambda stack: stack)
    sheet.say(
        r"""For $\varphi = 1$ the first factor is $<<players>>$, and for $\varphi = X$ it is
        $<<chips>>$. Both are symmetric in the two players, so the integral over $U > Y$ is half of
        that over all pairs. Whatever the density, with $M$ for its mean,""",
        players=players,
        chips=chips,
    )
    mean = Symbol("M", positive=True)
    after = applied(whole, SAMPLE)
    sheet.step("survival", r"\int_0^\infty K\, dX = #", players / 2, lambda v: v - moment(after, 0))
    sheet.step(
        "chips",
        r"\int_0^\infty X K\, dX = #",
        chips.subs({U: mean, Y: mean}) / 2,
        lambda v: v.subs(mean, moment(SAMPLE, 1)) - moment(after, 1),
        beside=True,
    )
    sheet.aside("kernel", whole, _against_the_master_equation)
    out = sum(case.chance for case in found if case.stack == 0) / 2  # shorter in half the pairs
    sheet.aside("knockout_share", out, lambda v: v + moment(after, 0) - 1)
    sheet.say("""A called all-in removes the share $<<knockout_share>>$ of its players, and not a
        single chip. A numerical kernel should do the same.""")
    sheet.formula(
        "knockout_share",
        "knockout_share",
        "The share of the players in duels for the whole shorter stack who are knocked out.",
    )


def _against_the_master_equation(whole: Expr) -> list[Expr]:
    """K − f must change each moment as the weak form of `Duel`'s own encounter does."""
    rule, change = as_rule(unit_duel()), applied(whole, SAMPLE) - SAMPLE
    forms = {n: weak_form(rule, sympy.Lambda(X, X**n)) / N for n in (1, 2, 3)}
    return [moment(change, n) - sampled(form, {}) for n, form in forms.items()]


@cache
def _sample_moment(case: Case, order: int) -> Expr:
    weight = case.chance * case.stack**order
    given = integrated(Integral(weight * SAMPLE.subs(X, Y), case.opponents))
    return moment(SAMPLE * given.subs(U, X), 0)
