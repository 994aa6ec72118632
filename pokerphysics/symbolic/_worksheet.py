"""The page on which a derivation is worked. A result gets onto it only by passing its check."""

import keyword
import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

import sympy
from sympy import Expr, Symbol
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanAtom

from pokerphysics._support import checks
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics.symbolic._blocks import Block, Correction, Display, Formula, Heading, Prose
from pokerphysics.symbolic._contents import SOURCES
from pokerphysics.symbolic._writers.tex import statement, tex

Check: TypeAlias = Callable[[Expr], Expr | list[Expr]]
"""Takes a claimed result and gives the residuals that vanish if, and only if, it is right."""

_CITATIONS = [f"@{key}" for key in SOURCES]
_ROUNDING = 1e-12  # of a residual, relative to that of a result which is twice too large
_TRIAL_POINTS = (sympy.Rational(3, 11), sympy.Rational(17, 13), sympy.Rational(101, 19))
_NOT_ANALYTIC = (sympy.Piecewise, sympy.Max, sympy.Min, sympy.Abs, sympy.Heaviside, sympy.floor)
"""With these, a residual that is small at the trial points may be large elsewhere."""


class StepError(ConvergenceError):
    """SymPy could not confirm a step of a derivation."""


class Worksheet:
    """Collects the prose, premises and checked steps of one derivation. See `derivation`.

    An equation has a `label`, of letters, digits and ``_``. It is written as a LaTeX `form`, in
    which ``#`` stands for its SymPy expression. A `check` takes a claimed result and returns a
    residual, or a list of them, that must simplify to zero, but for the rounding of decimals.

    Attributes
    ----------
    results
        The results that have passed their checks so far, by label.
    recall
        ``recall(name)`` gives the results of one of `derivations`.
    """

    def __init__(self, name: str, recall: Callable[[str], Mapping[str, Expr]]) -> None:
        self.name = name
        self.recall = recall
        self.blocks: list[Block] = []
        self.results: dict[str, Expr] = {}
        self.formulas: list[Formula] = []
        self._displayed: list[str] = []

    def heading(self, text: str) -> None:
        """Begin a part of the derivation."""
        self.blocks.append(Heading(one_line("a heading", text)))

    def say(self, text: str, /, *, erratum: bool = False, **values: Expr) -> None:
        r"""Add prose with ``$math$``. An `erratum` is left out along with the corrections.

        ``<<key>>`` stands for one of `values` or for a result. ``[[label]]``, ``[[§name]]`` and
        ``[[@key]]`` refer to an earlier equation, a derivation and a source. ``\$`` is a dollar.
        """
        self.blocks.append(Prose(self._filled(text, values), erratum))

    def premise(self, label: str, form: str, value: Expr, *, beside: bool = False) -> Expr:
        """Display an assumption or a definition, on the previous line if `beside`."""
        self._check_label(label, self._displayed)
        equations = {label: _written(form, self._expression(label, value))}
        if beside:
            if not self.blocks or not isinstance(line := self.blocks.pop(), Display):
                raise InputError(f"{self.name}: {label!r} has no equation to stand beside")
            equations = {**line.equations, **equations}
        self.blocks.append(Display(equations))
        self._displayed.append(label)
        return value

    def step(
        self, label: str, form: str, value: Expr, check: Check, *, beside: bool = False
    ) -> Expr:
        """Display a result, and keep it as `label`, once `check` has confirmed it."""
        return self.premise(label, form, self.aside(label, value, check), beside=beside)

    def aside(self, label: str, value: Expr, check: Check) -> Expr:
        """Like `step`, for a result that the prose quotes without a display."""
        self._check_label(label, self.results)
        value = self._expression(label, value)
        self.confirm(label, value, check)
        self.results[label] = value
        return value

    def solve(self, equations: Sequence[Expr], **unknowns: Symbol) -> dict[Symbol, Expr]:
        """Display the one zero of `equations`, checked by substitution. Keywords are labels."""
        equations = [e.lhs - e.rhs if isinstance(e, sympy.Eq) else e for e in _listed(equations)]
        roots = sympy.solve(equations, list(unknowns.values()), dict=True, simplify=False)
        if not unknowns or [set(root) for root in roots] != [set(unknowns.values())]:
            raise StepError(
                f"{self.name}: solve needs exactly one solution for its keywords {unknowns}, but "
                f"SymPy finds {roots}; give the symbols assumptions, or state a root with step"
            )
        solution = {symbol: sympy.factor(root) for symbol, root in roots[0].items()}

        def residuals(symbol: Symbol, root: Expr) -> list[Expr]:
            return [equation.subs({**solution, symbol: root}) for equation in equations]

        for index, (label, symbol) in enumerate(unknowns.items()):
            check = partial(residuals, symbol)
            self.step(label, f"{tex(symbol)} = #", solution[symbol], check, beside=index > 0)
        return solution

    def confirm(self, label: str, value: Expr, check: Check) -> None:
        """Raise `StepError` unless every residual of `check` simplifies to zero."""
        checks.function(f"the check of {label!r}", check, "result")
        for residual in _listed(check(value)) or [None]:
            if residual is None or isinstance(residual, bool | BooleanAtom | Relational):
                raise InputError(
                    f"{self.name}: the check of {label!r} must return what ought to be zero, such "
                    f"as left - right; got {residual}"
                )
            residual = sympy.sympify(residual)
            if not (_vanishes(residual) or _is_rounding(residual, value, check)):
                raise StepError(
                    f"{self.name}: step {label!r} fails its check, leaving {residual} instead of 0"
                )

    def positive(self, *quantities: Expr) -> None:
        """Raise `StepError` unless each quantity is positive for all values of its symbols."""
        for quantity in quantities:
            if not sympy.factor(quantity).is_positive:
                raise StepError(f"{self.name}: {quantity} cannot be shown to be positive")

    def correct(
        self,
        name: str,
        place: str,
        form: str | tuple[str, str],
        *,
        printed: Expr,
        derived: Expr,
        reason: str,
        headings: tuple[str, str] = ("Printed", "Derived"),
    ) -> None:
        """Set a source's statement beside the derived one, in one `form` or in one each."""
        printed_form, derived_form = (form, form) if isinstance(form, str) else form
        self.blocks.append(
            Correction(
                name=name,
                place=place,
                printed=sympy.sympify(printed),
                derived=derived,
                printed_latex=_written(printed_form, printed),
                derived_latex=_written(derived_form, derived),
                reason=self._filled(reason, {}),
                headings=headings,
            )
        )

    def formula(
        self,
        name: str,
        labels: str | Sequence[str],
        summary: str,
        /,
        *,
        where: Mapping[Symbol, str] | None = None,
        **parameters: Symbol,
    ) -> None:
        """Make a checked result, or a tuple of them, a function of the Python export.

        `where` gives, for each symbol that is no parameter, the label of the result it stands for.
        """
        if not name.isidentifier() or keyword.iskeyword(name):
            raise InputError(f"{self.name}: {name!r} cannot be the name of a Python function")
        variables = {label: (s, self._result(label)) for s, label in (where or {}).items()}
        values = tuple(map(self._result, _listed(labels)))
        summary = one_line("a formula's summary", summary)
        self.formulas.append(Formula(name, summary, parameters, variables, values))

    def _result(self, label: str, **values: Expr) -> Expr:
        if label not in (known := {**self.results, **values}):
            raise InputError(f"{self.name}: no result is called {label!r}; there are {list(known)}")
        return known[label]

    def _filled(self, text: str, values: Mapping[str, Expr]) -> str:
        text = one_line("prose", text)
        for link in Prose(text).links:
            if link[0] != "§" and link not in (known := [*self._displayed, *_CITATIONS]):
                raise InputError(f"{self.name}: [[{link}]] must be one of {', '.join(known)}")
        return re.sub(r"<<(\w+)>>", lambda k: tex(self._result(k[1], **values), inline=True), text)

    def _check_label(self, label: str, used: Collection[str]) -> None:
        if not isinstance(label, str) or not re.fullmatch(r"[\w-]+", label, re.ASCII):
            raise InputError(
                f"{self.name}: a label takes a to z, digits and _ only; got {checks.shown(label)}"
            )
        if label in used:
            raise InputError(f"{self.name}: the label {label!r} is used twice")

    def _expression(self, label: str, value: object) -> Expr:
        try:
            return sympy.sympify(value, strict=True)
        except sympy.SympifyError:
            raise InputError(
                f"{self.name}: {label!r} must be one SymPy expression; got {checks.shown(value)}"
            ) from None


def one_line(what: str, text: object) -> str:
    """`text` with single spaces in place of line breaks and control characters."""
    if not isinstance(text, str):
        raise InputError(f"{what} must be text; got {checks.shown(text)}")
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _listed(items: Any) -> list[Any]:
    """The items of a list or a matrix, or else the one item."""
    return list(items) if isinstance(items, list | tuple | sympy.MatrixBase) else [items]


def _vanishes(residual: Expr) -> bool:
    """Whether `residual` is identically zero. The cheap simplifications are tried first."""
    attempts = (sympy.expand, sympy.cancel, sympy.simplify)
    return any(attempt(residual) == 0 for attempt in attempts)


def _is_rounding(residual: Expr, value: Expr, check: Check) -> bool:
    """Whether decimals have left a residual that is nothing beside that of a wrong `value`."""
    if not residual.has(sympy.Float) or residual.has(*_NOT_ANALYTIC) or not isinstance(value, Expr):
        return False
    wrong = [sympy.sympify(each) for each in _listed(check(2 * value if value else sympy.S.One))]
    symbols = sorted(sympy.Tuple(residual, *wrong).free_symbols, key=str)

    def size(expression: Expr, base: Expr) -> float:
        """Its value at a point, or the sum of the coefficients of any functions in it."""
        point = {symbol: base + sympy.Rational(k, 7) for k, symbol in enumerate(symbols)}
        numeric = sympy.expand(expression.subs(point).evalf())
        return sum(abs(complex(factor)) for factor in numeric.as_coefficients_dict().values())

    return all(
        size(residual, base) <= _ROUNDING * max(size(each, base) for each in wrong) < math.inf
        for base in _TRIAL_POINTS
    )


def _written(form: str, value: Expr) -> str:
    return statement(one_line("the form of an equation", form), value)
