"""The symbols of a model's notes, each defined once, and what they stand for."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import sympy
from sympy import Expr, Function, Lambda, S, Symbol, exp

from pokerphysics.model.groups import Group
from pokerphysics.symbolic._derivations.rules import P, u
from pokerphysics.symbolic._derivations.symbols import X, Y, t, x
from pokerphysics.symbolic._model.constants import exact, number, shown
from pokerphysics.symbolic._model.tracing import traced
from pokerphysics.symbolic._worksheet import Worksheet
from pokerphysics.symbolic._writers.tex import fits, tex

D, M = sympy.symbols("D M", positive=True)
"""The mean stack, and the shorter of two, in blinds."""

QUOTED = np.array([1.0, 10.0, 100.0])
"""Stacks in blinds, at which the notes quote a function that has no formula."""

_QUOTED_DIGITS = 3
_SHORTER = sympy.Min(X, Y)
_HIGHEST_POWER = 4  # in a formula that is quick to factor


class Definition(NamedTuple):
    """A function with its arguments, its formula if it has one, and else some of its values."""

    call: Expr
    formula: Expr | None
    remark: str = ""


class Glossary:
    """Defines symbols on a worksheet. With groups, the notes are those of any group i.

    Attributes
    ----------
    has_atoms
        Whether no small pots smooth the density: many stacks may be equal, and P(0) above 0.
    density, prospects, eliminations
        P, u and E, which with groups carry the index i.
    meanings
        The user's number or formula for each symbol and function that has one.
    group_meanings
        The same for those that differ by group, for each group.
    samples
        What the checks put in their place.
    """

    def __init__(self, sheet: Worksheet, groups: Sequence[Group], *, has_atoms: bool) -> None:
        self.sheet, self.groups, self.has_atoms = sheet, groups, has_atoms
        self.density, self.prospects = (Function("P_i"), Function("u_i")) if groups else (P, u)
        self.eliminations = Symbol("E_i" if groups else "E", positive=True)
        self.densities = [Function(f"P_{i}") for i in range(1, len(groups) + 1)]
        self.meanings: dict[Expr, Expr] = {}
        self.group_meanings: list[dict[Expr, Expr]] = [
            {self.density: density, self.prospects: Function(f"u_{i}")}
            for i, density in enumerate(self.densities, start=1)
        ]
        self.samples: dict[Expr, Expr] = {
            self.density: Lambda((x, t), (2 if groups else 3) * x * exp(-x))
        }

    def constant(self, name: str, value: float, *, signed: bool = False) -> tuple[Symbol, str]:
        """A symbol for a number, and the math that says so."""
        symbol = Symbol(name, real=True) if signed else Symbol(name, positive=True)
        self.meanings[symbol], self.samples[symbol] = number(value), S(5)
        return symbol, f"${tex(symbol)} = {shown(value)}$"

    def of_time(
        self, rule: str, name: str, function: Callable[..., float], *arguments: Symbol
    ) -> Symbol:
        """End the sentence `rule` with a function of the time, or of the time and the depth."""
        symbol, call = Symbol(name, positive=True), Function(name)(*arguments)
        formula = traced(function, *arguments, by_point=True)
        self.meanings[symbol], self.samples[symbol] = call if formula is None else formula, S(5)
        self.define(rule, [Definition(call, formula)])
        return symbol

    def of_stack(
        self, rule: str, name: str, given: float | Callable[[Any], Any], *, is_root: bool = False
    ) -> Callable[[Expr], Expr]:
        """End the sentence `rule` with a number, or a function of one stack in blinds."""
        if not callable(given):
            symbol, equation = self.constant(name, given, signed=given < 0)
            self.sheet.say(f"{rule} {equation}.")
            return lambda _: symbol
        function, remark = Function(name), _quoted("", given(QUOTED.copy()))
        if (formula := traced(given, X, is_root=is_root)) is not None:
            self.meanings[function] = Lambda(X, formula)
        self.samples[function] = Lambda(X, 1 + X)
        self.define(rule, [Definition(function(X), formula, remark)])
        return function  # type: ignore[no-any-return]  # SymPy ships no type information

    def of_pair(self, function: Function, formula: Expr | None, values: Any) -> Definition:
        """A function of two stacks in blinds, with its `values` against the middle quoted stack."""
        if formula is not None:
            self.meanings[function] = Lambda((X, Y), formula.xreplace({M: _SHORTER}))
            formula = formula.xreplace({_SHORTER: M})
        return Definition(
            function(X, Y), formula, _quoted(f"Y = {shown(QUOTED[1])}$ and $", values)
        )

    def define(self, rule: str, definitions: Sequence[Definition]) -> None:
        """End the sentence `rule` with the formulas that fit on a line, and name the others."""
        in_code = []
        lines = {}
        for definition in definitions:
            form = f"{tex(definition.call)} = #"
            if (formula := _fitting(form, definition.formula)) is not None:
                lines[definition.call.name] = form, formula
            else:
                in_code.append(definition)
        if not lines:
            first = in_code.pop(0)
            rule = f"{rule} ${tex(first.call)}$, which is given as code.{first.remark}"
        self.sheet.say(rule)
        for label, line in lines.items():
            self.sheet.premise(label, *line)
        for call, _, remark in in_code:
            self.sheet.say(f"${tex(call)}$ is given as code.{remark}")

    def by_group(self, name: str, values: Iterable[float]) -> tuple[Expr, str]:
        """A factor that differs by group, and the sentence that gives it."""
        symbol, values = Symbol(f"{name}_i", positive=True), list(values)
        for meanings, value in zip(self.group_meanings, values, strict=True):
            meanings[symbol] = number(value)
        self.samples[symbol] = S(7)
        listed = ", ".join(f"${shown(value)}$" for value in values)
        return symbol, f" For the groups in order, ${tex(symbol)}$ is {listed}."

    def mixture(self, weights: Iterable[float]) -> Expr:
        """The groups' densities at x, added up with these weights."""
        pairs = zip(weights, self.densities, strict=True)
        return sympy.Add(*(number(weight) * density(x, t) for weight, density in pairs))

    def opponents(self, name: str, mixtures: Sequence[Expr], sample: Expr) -> Function:
        """Display a density that is another mixture for each group."""
        function = Function(f"{name}_i")
        self.samples[function] = Lambda((x, t), sample)
        for i, (meanings, mixture) in enumerate(zip(self.group_meanings, mixtures, strict=True), 1):
            meanings[function] = Lambda((x, t), exact(mixture))
            self.sheet.premise(f"{name}_{i}", f"{tex(Symbol(f'{name}_{i}'))} = #", exact(mixture))
        return function


def _fitting(form: str, formula: Expr | None) -> Expr | None:
    """The formula as it is or else factored, if either fits on a line."""
    if formula is None or fits(form, formula):
        return formula
    powers = [power.exp for power in formula.atoms(sympy.Pow, exp)]
    if not all(power.is_Integer and abs(power) <= _HIGHEST_POWER for power in powers):
        return None
    decimals = {n: sympy.Rational(repr(float(n))) for n in formula.atoms(sympy.Float)}
    factored = sympy.factor(formula.xreplace(decimals))
    return factored if fits(form, factored) else None


def _quoted(other: str, values: Any) -> str:
    stacks = ", ".join(map(shown, QUOTED))
    listed = ", ".join(
        f"${shown(v, _QUOTED_DIGITS)}$" for v in np.broadcast_to(values, QUOTED.shape)
    )
    return f" At ${other}X = {stacks}$ its values are {listed}."
