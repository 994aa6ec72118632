"""A tournament's terms in words and symbols, each with its rule."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import sympy
from sympy import Expr, Function, Integral, Lambda, Piecewise, Rational, S, Symbol, oo

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.term import Term
from pokerphysics.model.terms import Drift, Duel, LateEntry, Rebuy, SmallPots
from pokerphysics.symbolic._blocks import plain
from pokerphysics.symbolic._derivations import rules
from pokerphysics.symbolic._derivations.rules import Effect, N, OfStack, P, y
from pokerphysics.symbolic._derivations.symbols import X, blind, t
from pokerphysics.symbolic._tracing import number, traced
from pokerphysics.symbolic._worksheet import Worksheet
from pokerphysics.symbolic._writers.tex import fits, tex

D, E = sympy.symbols("D E", positive=True)
"""The mean stack in blinds, and all the eliminations per deal."""

_STACKS = np.geomspace(1e-3, 1e5, 161)  # in blinds: where a traced formula is tested
_TIMES = np.geomspace(1e5, 1e-2, 161)
_QUOTED = (1, 10, 100)  # stacks in blinds, at which the notes quote a function without a formula
_DIGITS = 6  # of a decimal on the page; the results keep them all
_ANY_STAKE = Rational(1, 3)


class Stated(NamedTuple):
    """The k-th term, whose rule is on the worksheet."""

    k: int
    term: Term
    effect: Effect


class Glossary:
    """Puts each term's rule on a worksheet, and keeps what its symbols stand for.

    Attributes
    ----------
    meanings
        The user's number or formula for each symbol and function that has one.
    samples
        What the checks put in their place.
    """

    def __init__(self, sheet: Worksheet) -> None:
        self.sheet = sheet
        self.meanings: dict[Expr, Expr] = {}
        self.samples: dict[Expr, Expr] = {}

    def state(self, index: int, term: Term, of_time: Callable[..., float] | None) -> Stated:
        """Say what `term` does to one player. `of_time` overrides its coefficient."""
        for kind, rule in _RULES.items():
            if isinstance(term, kind):
                opening = f"Term {index}, “{plain(term.name)}”."
                return Stated(index, term, rule(self, index, term, opening, of_time))
        raise InputError(
            f"there is no rule to derive {term.name} from; use "
            f"{', '.join(kind.__name__ for kind in _RULES)}"
        )

    def constant(self, name: str, value: float) -> tuple[Symbol, str]:
        """A symbol for a number, and the math that says so."""
        symbol = Symbol(name, positive=True)
        self.meanings[symbol] = number(value)
        return symbol, f"${tex(symbol)} = {shown(value)}$"

    def of_time(
        self, rule: str, name: str, function: Callable[..., float], *args: Symbol
    ) -> Symbol:
        """End the sentence `rule` with a function of the time, or of the time and the depth."""
        symbol, call = Symbol(name, positive=True), Function(name)(*args)
        formula = traced(function, dict(zip(args, (_TIMES, _STACKS), strict=False)))
        self.meanings[symbol] = call if formula is None else formula
        self._define(rule, name, call, formula, "")
        return symbol

    def coefficient(
        self,
        rule: str,
        name: str,
        given: float | Callable[[Array], Any],
        values: Callable[[Array], Any],
        of_time: Callable[..., float] | None,
    ) -> OfStack:
        """End the sentence `rule` with a term's number or function. `values` evaluates it."""
        if of_time is not None:
            symbol = self.of_time(rule, name, of_time, t, D)
        elif not callable(given):
            symbol, equation = self.constant(name, given)
            self.sheet.say(f"{rule} {equation}.")
        else:
            function = Function(name)
            quoted = ", ".join(f"${shown(v, 3)}$" for v in values(np.array(_QUOTED, dtype=float)))
            if (formula := traced(given, {X: _STACKS})) is not None:
                self.meanings[function] = Lambda(X, formula)
            remark = f" At $X = {', '.join(map(str, _QUOTED))}$ its values are {quoted}."
            self._define(rule, name, function(X), formula, remark)
            self.samples[function] = Lambda(X, 1 + X)
            return function  # type: ignore[no-any-return]  # SymPy ships no type information
        self.samples[symbol] = S(5)
        return lambda _: symbol

    def _define(self, rule: str, name: str, call: Expr, formula: Expr | None, remark: str) -> None:
        if formula is not None and fits(form := f"{tex(call)} = #", rounded(formula)):
            self.sheet.say(rule)
            self.sheet.premise(name, form, rounded(formula))
        else:
            self.sheet.say(f"{rule} ${tex(call)}$, which is given as code.{remark}")


def rounded(expression: Expr, digits: int = _DIGITS) -> Expr:
    """`expression` with its decimals cut to the length of print."""
    short = {n: number(float(f"{float(n):.{digits}g}")) for n in expression.atoms(sympy.Float)}
    return expression.xreplace(short)


def shown(value: float, digits: int = _DIGITS) -> str:
    """A number in LaTeX."""
    return tex(rounded(number(value), digits))


def _small_pots(words: Glossary, k: int, term: SmallPots, opening: str, of_time: Any) -> Effect:
    rule = rf"""{opening} In a short time $dt$ a stack moves up or down, with equal chances, by
        $\sigma_{{{k}}} b \sqrt{{dt}}$, with"""

    def values(stacks: Array) -> Array:
        return np.asarray(np.sqrt(term.variance_at(stacks)))

    return rules.small_pots(words.coefficient(rule, f"sigma_{k}", term.sigma, values, of_time))


def _drift(words: Glossary, k: int, term: Drift, opening: str, _: Any) -> Effect:
    mean = Symbol(f"vbar_{k}", real=True)
    rule = f"""{opening} A stack gains $v_{{{k}}} - {tex(mean)}$ blinds a deal, where ${tex(mean)}$
        is the mean over the field of"""
    own: dict[Expr, Expr] = {
        mean: Integral(Function(f"v_{k}")(y / blind) * P(y, t), (y, 0, oo)) / N
    }
    words.meanings |= own
    words.samples |= own
    return rules.drift(
        words.coefficient(rule, f"v_{k}", term.velocity, term.velocity_at, None), mean
    )


def _duel(words: Glossary, k: int, term: Duel, opening: str, of_time: Any) -> Effect:
    stake, share = S.One, "the whole"
    if term.stake < 1:
        stake, equation = words.constant(f"s_{k}", term.stake)
        words.samples[stake], share = _ANY_STAKE, f"the share {equation}"
    results = " or ".join(
        f"${tex(won * stake * rules.m)}$ with the chance ${tex(chance, inline=True)}$"
        for chance, won in sympy.sympify(term.outcomes)
    )
    per_stack = ", where $X = m/b$," if callable(term.rate) else ""
    rule = f"""{opening} A player meets a random other, and plays for {share} of the shorter stack
        $m$. The player gains {results}. The rate of these duels per player{per_stack} is"""
    rate = words.coefficient(rule, f"r_{k}", term.rate, term.rate_at, of_time)
    return rules.duel(rate, stake, term.outcomes)


def _rebuy(words: Glossary, k: int, term: Rebuy, opening: str, _: Any) -> Effect:
    chance, equation = words.constant(f"c_{k}", term.chance)
    words.meanings[chance] = Piecewise((number(term.chance), t < number(term.until)), (0, True))
    words.sheet.say(f"""{opening} Of the $E$ players who go out per deal, the share {equation}
        return at once with $x_0$ chips each. From the deal ${shown(term.until)}$ on,
        ${tex(chance)} = 0$.""")
    return rules.entries(chance * E)


def _late_entry(words: Glossary, k: int, term: LateEntry, opening: str, _: Any) -> Effect:
    rate, equation = words.constant(f"n_{k}", term.rate_at(term.since))
    is_open = (t >= number(term.since)) & (t < number(term.until))
    words.meanings[rate] = Piecewise((words.meanings[rate], is_open), (0, True))
    words.sheet.say(f"""{opening} From the deal ${shown(term.since)}$ to the deal
        ${shown(term.until)}$, players join with $x_0$ chips each, at the rate {equation} a deal. At
        other times ${tex(rate)} = 0$.""")
    return rules.entries(rate)


_RULES: dict[type[Term], Callable[..., Effect]] = {
    SmallPots: _small_pots,
    Duel: _duel,
    Drift: _drift,
    Rebuy: _rebuy,
    LateEntry: _late_entry,
}
