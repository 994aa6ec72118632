"""What a derivation is made of: prose, numbered displays, corrections, figures and formulas."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from sympy import Expr, Symbol

from pokerphysics._support.stored import Plain, Stored

MARKUP = re.compile(r"(\\[\\$`\[<]|\$[^$]+\$|`[^`]+`|\[\[[^\]]+\]\])")
"""What is not plain text in `Prose`. A backslash makes the sign after it plain."""


def plain(text: str) -> str:
    """Prose that says exactly `text`, whatever signs that holds."""
    return re.sub(r"[\\$`\[<]", r"\\\g<0>", text)


@dataclass(frozen=True)
class Prose:
    """Text with ``$math$``, `` `code` `` and links: ``[[label]]``, ``[[§name]]``, ``[[@key]]``."""

    text: str
    is_erratum: bool = False

    @property
    def links(self) -> list[str]:
        """What stands between each pair of double brackets."""
        return [mark[2:-2] for mark in MARKUP.findall(self.text) if mark.startswith("[[")]


@dataclass(frozen=True)
class Heading:
    """The title of a part of a derivation, as plain text."""

    text: str


@dataclass(frozen=True)
class Display:
    """One numbered line: the LaTeX of each equation on it, by label."""

    equations: Mapping[str, str]


@dataclass(frozen=True)
class Correction(Stored):
    """A statement in a source, beside the form that the derivation gives.

    Attributes
    ----------
    name
        A short key, such as ``"eq-18"``.
    place
        The source and the place in it.
    printed, derived
        The two forms, as SymPy expressions.
    printed_latex, derived_latex
        The two forms as whole statements in LaTeX, without ``$``.
    reason
        Why the derived form is right, as text with ``$math$``.
    headings
        What the notes call the two forms. They are "Printed" and "Derived" only where the first
        stands in the source as shown, and the second replaces it.
    """

    name: str
    place: str = field(repr=False)
    printed: Expr
    derived: Expr
    printed_latex: str = field(repr=False)
    derived_latex: str = field(repr=False)
    reason: str = field(repr=False)
    headings: tuple[str, str] = field(default=("Printed", "Derived"), repr=False)


class Axis(NamedTuple):
    """An axis from its first tick to its last. `tick` is their LaTeX, with ``%g`` for the value."""

    label: str
    ticks: Sequence[float]
    tick: str = "%g"


class Curve(NamedTuple):
    """A line through an odd number of points. Each three make a parabola."""

    points: Sequence[tuple[float, float]]
    style: Literal["thick", "thin", "dotted"] = "thick"


class Panel(NamedTuple):
    """One plot. Its labels are LaTeX for math mode, each with the x and y of its centre."""

    x: Axis
    y: Axis
    curves: Sequence[Curve]
    labels: Sequence[tuple[str, float, float]]


@dataclass(frozen=True)
class Figure:
    """Two plots side by side. They are computed only when the figure is drawn."""

    caption: str
    panels: Callable[[], tuple[Panel, Panel]]


@dataclass(frozen=True)
class Formula:
    """A function of formulas.py: `values` in terms of its parameters and local variables."""

    name: str
    summary: str
    parameters: Mapping[str, Symbol]
    variables: Mapping[str, tuple[Symbol, Expr]]
    values: tuple[Expr, ...]


Block: TypeAlias = Prose | Heading | Display | Correction | Figure
_KINDS = {kind.__name__: kind for kind in (Prose, Heading, Display, Correction, Figure, Formula)}


def as_plain(part: Block | Formula) -> tuple[str, Plain]:
    """Its kind and its fields, for a pickle. A figure is stored as its points."""
    plain = dict(vars(part))
    if isinstance(part, Figure):
        plain["panels"] = [
            (tuple(x), tuple(y), list(map(tuple, curves)), labels)
            for x, y, curves, labels in part.panels()
        ]
    return type(part).__name__, plain


def from_plain(stored: tuple[str, Plain]) -> Any:
    """The part that `as_plain` took."""
    kind, plain = stored
    if kind == "Figure":
        left, right = (
            Panel(Axis(*x), Axis(*y), [Curve(*curve) for curve in curves], labels)
            for x, y, curves, labels in plain["panels"]
        )
        return Figure(plain["caption"], lambda: (left, right))
    return _KINDS[kind](**plain)
