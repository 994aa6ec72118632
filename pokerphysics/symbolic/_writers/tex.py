"""Expressions in LaTeX as a textbook sets them: primes, e^{-x/2}, and coefficients in front."""

import re

import sympy
from sympy import Derivative, Expr, Function, Integral, Max, Min, S, Sum
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter

from pokerphysics.symbolic._writers.layout import is_negated, quotient, signed_terms

_LINE_WIDTH = 60  # the letters that fit beside an equation's number, in the plain article class
_SCRIPT_SIZE = 0.7  # of a letter in an index
_WIDTHS = dict.fromkeys(["+", "-", "=", r"\int", r"\iint", r"\sqrt", r"\ln"], 2) | dict.fromkeys(
    [r"\exp", r"\min", r"\max", r"\tanh", r"\sum", r"\qquad"], 4
)


def tex(value: Expr, *, inline: bool = False) -> str:
    """The LaTeX of `value`, with slashes for fractions if `inline`."""
    return str(_Printer(inline=inline).doprint(sympy.sympify(value)))


def statement(form: str, value: Expr) -> str:
    """`form` with `value` for ``#``. A sum that is too long for the line goes on several."""
    whole = form.replace("#", tex(value))
    start, _, end = form.partition("#")
    is_whole_side = form.count("#") == 1 and start.endswith("= ") + end.startswith(" =") == 1
    if _width(whole) <= _LINE_WIDTH or not (is_whole_side and sympy.sympify(value).is_Add):
        return whole
    first, *others = signed_terms(value, tex)
    rows = [first]
    for term in [*others[:-1], others[-1] + end]:
        if _width(start + rows[-1] + term) > _LINE_WIDTH:
            rows.append("")
        rows[-1] += term
    return rf"\begin{{aligned}} {start}{{}}& " + r" \\ &".join(rows) + r" \end{aligned}"


def fits(form: str, value: Expr) -> bool:
    """Whether `statement` can keep every line on the page."""
    lines = re.sub(r"\\(begin|end)\{\w+\}|&", "", statement(form, value)).split(r"\\")
    return max(map(_width, lines)) <= _LINE_WIDTH


def _width(latex: str) -> float:
    """Roughly how many letters wide a formula is when it is set."""
    text = re.sub(r"\\(left|right|text|mathrm|operatorname|bar|hat|,)|\s", "", latex)
    text = re.sub(r"\\(?!frac)[a-zA-Z]+|[-+=]", lambda m: "x" * _WIDTHS.get(m[0], 1), text)
    steps = (
        (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", lambda m: max(m[1], m[2], key=len) + "x"),
        (r"[_^]\{([^{}]*)\}", lambda m: m[1][: round(_SCRIPT_SIZE * len(m[1]))]),
        (r"(?<!\\frac)(?<![_^}])\{([^{}]*)\}", lambda m: m[1]),
    )
    for _ in range(text.count("{")):  # from the innermost braces outwards
        for pattern, replacement in steps:
            text = re.sub(pattern, replacement, text)
    return len(text)


class _Printer(LatexPrinter):  # type: ignore[misc]  # SymPy ships no type information
    def __init__(self, *, inline: bool) -> None:
        super().__init__()
        self._inline = inline
        self._is_x_integrated = False

    def _print_Symbol(self, symbol: Expr, style: str = "plain") -> str:
        """Two indices are parted by a comma."""
        return re.sub(r"_\{(\w+) (\w+)\}", r"_{\1,\2}", super()._print_Symbol(symbol, style))

    def _print_Add(self, total: Expr, order: object = None) -> str:
        return "".join(signed_terms(total, self._print))

    def _print_Mul(self, product: Expr) -> str:
        sign, above, below = quotient(product)
        is_one_quotient = self._inline or any(factor.has(AppliedUndef, Min) for factor in below)
        tail = [] if is_one_quotient else sorted(filter(_stands_behind, above), key=_tail_order)
        above = [factor for factor in above if factor not in tail]
        if not below:
            return sign + self._side_by_side(above + tail)
        if self._inline:
            divisor = self._side_by_side(below)
            divisor = f"({divisor})" if len(below) > 1 else divisor
            return f"{sign}{self._side_by_side(above)}/{divisor}"
        fraction = rf"{sign}\frac{{{self._storey(above)}}}{{{self._storey(below)}}}"
        return rf"{fraction}\, {self._side_by_side(tail)}" if tail else fraction

    _print_Rational = _print_Mul

    def _print_Integer(self, number: Expr) -> str:
        return str(number)

    def _print_Pow(self, power: Expr) -> str:
        base, exponent = power.args
        if exponent == S.Half:
            return rf"\sqrt{{{self._print(base)}}}"
        if exponent.is_Number and exponent < 0:
            return self._print_Mul(power)
        written = self._print(base)
        is_letter = base.is_Symbol or base.is_NumberSymbol or isinstance(base, AppliedUndef)
        if not (is_letter or (base.is_Integer and base > 0)) or "^" in written:
            written = _bracketed(written)
        return f"{written}^{{{tex(exponent, inline=True)}}}"

    def _print_exp(self, power: Expr) -> str:
        (exponent,) = power.args
        written = tex(exponent, inline=True)
        return rf"\exp\left({written}\right)" if exponent.has(sympy.exp) else f"e^{{{written}}}"

    def _print_AppliedUndef(self, call: Expr, primes: int = 0) -> str:
        """A field at (x, t), such as P, goes without its arguments, unless x is integrated."""
        arguments = ", ".join(tex(argument, inline=True) for argument in call.args)
        name = tex(sympy.Symbol(call.name)) + "'" * primes
        return name if arguments == "x, t" and not self._is_x_integrated else f"{name}({arguments})"

    def _print_Function(self, call: Expr) -> str:
        if isinstance(call, AppliedUndef):
            return self._print_AppliedUndef(call)
        return str(super()._print_Function(call))

    def _print_Heaviside(self, step: Expr, exp: object = None) -> str:
        return rf"\Theta({tex(step.args[0], inline=True)})"

    def _print_log(self, call: Expr) -> str:
        (argument,) = call.args
        written = self._print(argument)
        return rf"\ln {written}" if argument.is_Atom else rf"\ln{_bracketed(written)}"

    def _print_Derivative(self, derivative: Expr) -> str:
        body, total = derivative.expr, derivative.derivative_count
        is_call = isinstance(body, AppliedUndef) and all(a.is_Symbol for a in body.args)
        if is_call and len(body.args) == 1 and total.is_Integer:
            return self._print_AppliedUndef(body, primes=total)
        above = _raised(r"\partial", total)
        below = " ".join(_raised(rf"\partial {tex(v)}", n) for v, n in derivative.variable_count)
        if is_call:
            return rf"\frac{{{above} {tex(sympy.Symbol(body.name))}}}{{{below}}}"
        return rf"\frac{{{above}}}{{{below}}} \left[{self._print(body)}\right]"

    def _print_Integral(self, integral: Expr) -> str:
        if any(len(limits) < 3 for limits in integral.limits):
            return str(super()._print_Integral(integral))
        signs, measures = "", ""
        for variable, low, high in integral.limits:
            signs = rf"\int_{{{tex(low, inline=True)}}}^{{{tex(high, inline=True)}}} {signs}"
            measures += rf"\, d{self._print(variable)}"
        if len(integral.limits) == 2 and len({limits[1:] for limits in integral.limits}) == 1:
            signs = signs[: len(signs) // 2].replace(r"\int", r"\iint")
        outside = self._is_x_integrated
        self._is_x_integrated |= any(variable.name == "x" for variable in integral.variables)
        body = self._print(integral.function)
        self._is_x_integrated = outside
        if integral.function.is_Add or is_negated(integral.function):
            body = _bracketed(body)
        return signs + ("" if integral.function == 1 else body) + measures

    def _storey(self, factors: list[Expr]) -> str:
        """The top or bottom of a fraction, where a lone sum needs no brackets."""
        return str(self._print(factors[0])) if len(factors) == 1 else self._side_by_side(factors)

    def _side_by_side(self, factors: list[Expr]) -> str:
        text = ""
        for factor in factors:
            written = self._print(factor)
            if factor.is_Add or (factor.is_Piecewise and factor is not factors[-1]):
                written = _bracketed(written)
            text += written if not text else (r" \cdot " if written[0].isdigit() else " ") + written
        return text or "1"


def _stands_behind(factor: Expr) -> bool:
    """Whether a factor is too tall, or too important, to go on top of a fraction."""
    inside = sympy.Add.make_args(factor.base if factor.is_Pow else factor)
    has_fraction = any(sympy.denom(term) != 1 for term in inside)
    return has_fraction or bool(factor.has(Function, Derivative, Integral, Sum, Min, Max))


def _tail_order(factor: Expr) -> tuple[int, ...]:
    """Last comes whatever could seem to act on the next factor: an integral, ln, a bare P."""
    is_open_ended = factor.has(Integral, Sum), factor.is_Piecewise, factor.func == sympy.log
    arguments = len(factor.args) if isinstance(factor, AppliedUndef) else 0
    if arguments > 1 and str(factor.args[-1]) != "t":  # a coefficient, and no field
        arguments = -1
    return *is_open_ended, factor.is_Derivative, arguments, factor.has(Function), factor.is_Add


def _raised(base: str, order: Expr) -> str:
    return base if order == 1 else f"{base}^{{{tex(order)}}}"


def _bracketed(text: str) -> str:
    is_tall = any(mark in text for mark in (r"\frac", r"\int", r"\begin", "^"))
    return rf"\left({text}\right)" if is_tall else f"({text})"
