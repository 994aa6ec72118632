"""The one-card game of shove or fold between two players, for any value of a stack."""

import sympy
from sympy import Expr, Function, Max, S

from pokerphysics.symbolic._derivations.showdown import Span, area, integral
from pokerphysics.symbolic._derivations.symbols import B, P, x
from pokerphysics.symbolic._worksheet import Worksheet
from pokerphysics.symbolic._writers.layout import in_order
from pokerphysics.symbolic._writers.tex import tex

A, m = sympy.symbols("A m", positive=True)
"""The ante, and the shorter of the two stacks."""

F, C = sympy.symbols("F C", positive=True)
"""The starter folds the hands below F, and the other calls with those above C."""

OUTCOMES = {"folded": -A, "stolen": A, "won": m, "lost": -m}
"""What the starter gains, by the label of its chance."""

_u = Function("u")
_y, _c, _e, _h, _k = sympy.symbols("y c e h k", positive=True)
# The cases c > e and c < e, in positive symbols, from which SymPy can tell the larger of two.
_WITH_FOLDS, _WITHOUT_FOLDS = ({_e: 1 - _h, _c: 1 - _h + gap} for gap in (_k, -_k))


def shove_or_fold(sheet: Worksheet) -> None:
    """Find the thresholds by indifference, the chance of each outcome, and the case for chips."""
    sheet.say("""[[@sire]] ends by asking for the play of [[§first-all-in]] to be put into the
        tournament. Here is that game for two players, in a form that a tournament can use. The
        starter has the stack $x$ and the other $y$, and the shorter of the two is $m$. Both post an
        ante $A < m$, and hold one card that is uniform on $[0, 1]$. The starter shoves or folds,
        and the other calls or folds. A call is for $m$ in all, and the higher card wins. Each
        player seeks the highest mean of $u$, the value of a stack, which rises with the stack. With
        prizes at stake it is not in proportion to the chips.""")
    _break_even(sheet)
    _thresholds(sheet)
    _chances(sheet)
    _for_chips(sheet)


def _break_even(sheet: Worksheet) -> None:
    sheet.say("""A caller who wins with the chance $e$ does as well as by folding, and so does a
        starter who loses whenever called but meets a fold with the chance $c$, if""")
    caller = {"lost": _u(_y - m), "folded": _u(_y - A), "won": _u(_y + m)}
    starter = {"lost": _u(x - m), "folded": _u(x - A), "stolen": _u(x + A)}

    def indifference(label: str, chance: Expr, worst: Expr, safe: Expr, best: Expr) -> Expr:
        gamble = in_order(chance * best, (1 - chance) * worst)
        return sheet.premise(label, f"# = {tex(safe)}", gamble) - safe

    def root(worst: Expr, safe: Expr, best: Expr) -> Expr:
        return (safe - worst) / (best - worst)

    call = indifference("call", _e, *caller.values())
    bluff = indifference("bluff", _c, *starter.values())
    sheet.say("So the equity that a call needs, and the share of folds that a bluff needs, are")
    sheet.step("equity", "e = #", root(*caller.values()), lambda v: call.subs(_e, v))
    sheet.step("folds", "c = #", root(*starter.values()), lambda v: bluff.subs(_c, v))
    sheet.formula(
        "shove_or_fold_equity_needed",
        "equity",
        "The chance e of winning that a call needs, from the caller's values after each result.",
        **caller,
    )
    sheet.formula(
        "shove_or_fold_folds_needed",
        "folds",
        "The share c of folds that a bluff needs, from the starter's values after each result.",
        **starter,
    )


def _thresholds(sheet: Worksheet) -> None:
    sheet.say("""Both lie between 0 and 1. Let the starter fold below $F$, and the other call above
        $C > F$. The card $C$ beats the shoves below it, and must break even:""")
    caller = sheet.premise("at_call", "# = e", (C - F) / (1 - F)) - _e
    sheet.say("""Every shove below $C$ is a bluff, and meets a fold with the chance $C$. If the
        starter folds any card, bluffs must break even, so that $C = c$. But if $c < e$ that would
        make $F$ negative. Then the starter shoves every card, and $C = e$ leaves each bluff a
        profit. The two cases together are""")
    (folding,) = sympy.solve(caller.subs(C, _c), F)
    (calling,) = sympy.solve(caller.subs(F, 0), C)
    fold_below, call_above = Max(0, -sympy.numer(folding) / -sympy.denom(folding)), Max(_c, calling)

    def residuals(fold: Expr, call: Expr) -> list[Expr]:
        """The caller is indifferent, and so is a starter who folds at all."""
        sides = (_WITH_FOLDS, _WITHOUT_FOLDS)
        plays = [{**side, F: fold.subs(side), C: call.subs(side)} for side in sides]
        return [condition.subs(play) for play in plays for condition in (caller, F * (C - _c))]

    sheet.step("fold_below", "F = #", fold_below, lambda v: residuals(v, call_above))
    sheet.step("call_above", "C = #", call_above, lambda v: residuals(fold_below, v), beside=True)
    sheet.say("""A better card never does worse at a showdown, so neither player gains by leaving
        these thresholds.""")
    sheet.formula(
        "shove_or_fold_thresholds",
        ["fold_below", "call_above"],
        "The card F below which the starter folds, and the card C above which the other calls.",
        folds_needed=_c,
        equity_needed=_e,
    )


def _chances(sheet: Worksheet) -> None:
    """Areas in the square of the starter's card h and the other's k, each taken both ways."""
    by_starter = {
        "folded": [Span(1, 0, F)],
        "stolen": [Span(C, F, 1)],
        "won": [Span(_h - C, C, 1)],
        "lost": [Span(1 - C, F, C), Span(1 - _h, C, 1)],
    }
    by_other = {
        "folded": Span(F, 0, 1),
        "stolen": Span(1 - F, 0, C),
        "won": Span(1 - _k, C, 1),
        "lost": Span(_k - F, C, 1),
    }
    sheet.say("""The chance of each outcome is an area in the square of the two cards. The starter
        folds and loses $A$, steals $A$, wins $m$ or loses $m$, with the chances""")
    for index, (label, spans) in enumerate(by_starter.items()):
        found, expected = sympy.factor(integral(spans, _h)), area([by_other[label]], _k)
        form = rf"p_\text{{{label}}} = #"
        sheet.step(label, form, found, expected.__rsub__, beside=index % 2 == 1)
    sheet.formula(
        "shove_or_fold_chances",
        list(OUTCOMES),
        "The chances that the starter loses the ante, wins it, wins the all-in, and loses that.",
        fold_below=F,
        call_above=C,
    )


def _for_chips(sheet: Worksheet) -> None:
    results, borel, paper = sheet.results, sheet.recall("borel"), sheet.recall("first-all-in")
    sheet.say("If only chips count, $u$ is the stack itself. Then $c > e$, and")
    folds, equity = (
        results[label].replace(_u, S.IdentityFunction) for label in ("folds", "equity")
    )
    raised = {m: A * (1 + B)}  # a bet of B antes
    sheet.positive((folds - equity).subs(raised))

    def threshold(label: str) -> Expr:
        larger = results[label].subs(_WITH_FOLDS)
        return sympy.factor(larger.subs({_h: 1 - equity, _k: folds - equity}))

    call = sheet.step(
        "chips_call_above",
        "C = #",
        threshold("call_above"),
        lambda v: v.subs(raised) - borel["call_above"],
    )
    fold = sheet.step(
        "chips_fold_below",
        "F = C^2 = #",
        threshold("fold_below"),
        lambda v: [v - call**2, v.subs(raised) - borel["bet_above"]],
        beside=True,
    )
    sheet.say("""This is the game of [[§borel]] with a bet of $m/A - 1$ antes. It is also that of
        [[§first-all-in]], the paper's equations 21 and 22, for one caller with $m - A$ at stake and
        the pot $P = 2 A$. The share of cards that are shoved is""")
    (stake,) = paper["one_caller"].free_symbols - {P}
    sheet.step(
        "chips_shoves",
        "q_0 = 1 - F = #",
        sympy.factor(1 - fold),
        lambda v: v - paper["one_caller"].subs({P: 2 * A, stake: m - A}),
    )
    chances = [results[label].subs({F: fold, C: call}).subs(m, A) for label in OUTCOMES]
    sheet.aside("coin", chances[2], lambda v: [v - S.Half, v - chances[3]])
    sheet.say("""At $m = A$ every card is shoved and called, and each player wins with the chance
        $<<coin>>$. A stack below the ante is all-in on the same fair coin, so the formulas hold for
        it with $m$ in place of $A$.""")
    sheet.formula(
        "shove_or_fold_for_chips",
        ["chips_fold_below", "chips_call_above"],
        "The thresholds F and C when only chips count, for an `ante` up to the `shorter` stack.",
        shorter=m,
        ante=A,
    )
