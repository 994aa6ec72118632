"""Running a derivation, and the record that it leaves."""

import importlib
import re
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from types import MappingProxyType

from sympy import Expr, Symbol

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Plain, Stored
from pokerphysics.symbolic._blocks import Block, Correction, Formula, as_plain, from_plain
from pokerphysics.symbolic._contents import CONTENTS, select
from pokerphysics.symbolic._worksheet import Worksheet, one_line
from pokerphysics.symbolic._writers.document import Section
from pokerphysics.symbolic._writers.markdown import Markdown

_PARTS = ("_blocks", "_formulas")
ONE_AT_A_TIME = threading.RLock()
"""Held while SymPy works for the library: it sets mpmath's precision, which all threads share."""


@dataclass(frozen=True, eq=False)
class Derivation(Stored):
    """A derivation whose every step has been checked. Jupyter shows it with its equations.

    Attributes
    ----------
    name, title
        As listed by `derivations`, or as given for a derivation of your own.
    results
        The SymPy expression of each step, by label, in the order derived.
    """

    name: str
    title: str
    results: Mapping[str, Expr] = field(repr=False)
    _blocks: tuple[Block, ...] = field(repr=False)
    _formulas: tuple[Formula, ...] = field(repr=False)
    _is_ours: bool = field(default=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "results", MappingProxyType(dict(self.results)))

    @property
    def corrections(self) -> tuple[Correction, ...]:
        """The statements in the sources that this derivation corrects."""
        return tuple(block for block in self._blocks if isinstance(block, Correction))

    @property
    def symbols(self) -> dict[str, Symbol]:
        """The symbols of the results and corrections, by name.

        They carry assumptions such as positivity, so a new ``Symbol("B")`` does not match them.
        """
        forms = [form for c in self.corrections for form in (c.printed, c.derived)]
        found = {s.name: s for e in (*self.results.values(), *forms) for s in e.atoms(Symbol)}
        return dict(sorted(found.items()))

    def _plain(self) -> Plain:
        parts = {name: list(map(as_plain, getattr(self, name))) for name in _PARTS}
        return super()._plain() | parts | {"results": dict(self.results)}

    @classmethod
    def _attributes(cls, plain: Plain) -> Plain:
        parts = {name: tuple(map(from_plain, plain[name])) for name in _PARTS}
        return plain | parts | {"results": MappingProxyType(plain["results"])}

    def _repr_markdown_(self) -> str:
        return Markdown({self.name: Section(self.title, self._blocks)}).fragment()


def derive(name: str) -> Derivation:
    """Run a derivation from its premises, checking each step. The result is cached.

    Parameters
    ----------
    name
        One of the names that `derivations` lists.

    Raises
    ------
    InputError
        If there is no such derivation.
    ConvergenceError
        If SymPy cannot confirm a step.
    """
    with ONE_AT_A_TIME:
        return _derive(checks.choice("the derivation", name, CONTENTS))


def corrections(names: str | Iterable[str] | None = None) -> dict[str, Correction]:
    """The corrections that the named derivations (by default all) make, by their names."""
    return {found.name: found for name in select(names) for found in derive(name).corrections}


def derivation(title: str) -> Callable[[Callable[[Worksheet], object]], Derivation]:
    """Turn a function that fills a `Worksheet` into a checked `Derivation`, for `export`.

    The function runs at once. The derivation takes its name, with ``-`` for ``_``.

    Parameters
    ----------
    title
        The heading of the section, as plain text.

    Raises
    ------
    ConvergenceError
        If SymPy cannot confirm a step.

    Examples
    --------
    >>> import sympy
    >>> @pp.symbolic.derivation("When a bluff pays")
    ... def pure_bluff(sheet):
    ...     F, P, B = sympy.symbols("F P B", positive=True)
    ...     sheet.say("A bluff of $B$ into $P$, which wins with the chance $F$, earns")
    ...     gain = sheet.premise("gain", "E = #", F * P - (1 - F) * B)
    ...     sheet.say("and breaks even at")
    ...     sheet.solve([gain], folds=F)
    >>> pure_bluff.results["folds"]
    B/(B + P)
    """
    if callable(title):
        raise InputError('a derivation needs a title, as in @derivation("When a bluff pays")')

    def run(work: Callable[[Worksheet], object]) -> Derivation:
        checks.function("a derivation", work, "sheet")
        words = re.findall("[A-Za-z0-9]+", getattr(work, "__name__", ""))
        return worked("-".join(words) or "derivation", title, work)

    return run


def worked(name: str, title: str, work: Callable[[Worksheet], object]) -> Derivation:
    """The record that `work` leaves on a new worksheet."""
    title = one_line("the title", title)
    sheet = Worksheet(name, recall=lambda other: derive(other).results)
    work(sheet)
    return Derivation(name, title, sheet.results, tuple(sheet.blocks), tuple(sheet.formulas))


def work_through(sheet: Worksheet) -> None:
    """Fill `sheet` by running the derivation after which it is named."""
    module = importlib.import_module(f"{__package__}._derivations.{CONTENTS[sheet.name].module}")
    getattr(module, sheet.name.replace("-", "_"))(sheet)


@cache
def _derive(name: str) -> Derivation:
    return replace(worked(name, CONTENTS[name].title, work_through), _is_ours=True)
