"""The base of every rule, and its reduction to the three primitives."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import ClassVar, Self, TypeAlias

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Stored

Who: TypeAlias = str | Sequence[str] | None

_MAX_NESTING = 20
_MAX_PARTS = 100


@dataclass(frozen=True)
class Term(Stored):
    """A rule that moves chips or players. A tournament's equation is the sum of its terms.

    For a kind of your own, subclass it and define `parts`.

    Attributes
    ----------
    name
        What results and errors call the term. The default is its kind, such as "Duel".
    who
        The name of the group that it applies to, or a list of them. None is everybody.
    """

    name: str = field(default="", kw_only=True)
    who: Who = field(default=None, kw_only=True)
    _brings_players: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise InputError(f"a term's name must be text; got {checks.shown(self.name)}")
        self._set(name=self.name or type(self).__name__, who=group_names("who", self.who))

    def parts(self) -> Sequence["Term"]:
        """The terms whose sum this one is. They take its `name`, and apply within its `who`."""
        raise InputError(
            f"{type(self).__name__} must define parts(), which returns a list of terms such as "
            "[Duel(0.01), SmallPots(1.0)]"
        )

    @property
    def keeps_chips(self) -> bool:
        """Whether the term only moves chips between players, and brings no stacks in."""
        return not any(part._brings_players for part in reduced(self))

    @property
    def breaks(self) -> tuple[float, ...]:
        """The deals at which the term starts or stops."""
        return tuple(sorted({time for part in reduced(self) for time in part._breaks()}))

    def _breaks(self) -> tuple[float, ...]:
        return ()

    def _set(self, **values: object) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)

    def _with(self, **values: object) -> Self:
        """A copy with other fields. A user's subclass may have any constructor."""
        changed = copy.copy(self)
        changed._set(**values)
        return changed

    def _coefficient(self, label: str, value: object, *stacks: str, signed: bool = False) -> object:
        """A function of these `stacks`, or else a number, which is negative only if `signed`."""
        if callable(value):
            checks.function(label, value, *stacks)
            return value
        return checks.number(f"the {label} of {self.name}", value, at_least=None if signed else 0)


def group_names(label: str, who: object) -> str | tuple[str, ...] | None:
    """One name, several or None, checked."""
    if who is None or isinstance(who, str):
        return who
    names = tuple(who) if isinstance(who, Iterable) else ()
    if not (names and all(isinstance(name, str) for name in names)):
        raise InputError(
            f"{label} must be the name of a group, or a list of names; got {checks.shown(who)}"
        )
    return names


def as_names(who: Who) -> tuple[str, ...]:
    """The names in `who`; none for everybody."""
    return (who,) if isinstance(who, str) else tuple(who or ())


def reduced(term: Term, nesting: int = 0) -> Iterator[Term]:
    """The primitives of a term, which are the terms that are their own only part."""
    _refuse_if_ignored(type(term))
    name, given = term.name or type(term).__name__, term.parts()
    parts = list(given) if isinstance(given, Iterable) else [given]
    if parts and parts[0] is term and type(term).parts.__module__.startswith("pokerphysics."):
        yield term
        return
    if nesting > _MAX_NESTING or len(parts) > _MAX_PARTS:
        raise InputError(
            f"the parts of {name} never end; let parts() return up to {_MAX_PARTS} other terms"
        )
    for part in parts:
        if not isinstance(part, Term):
            raise InputError(
                f"parts() of {name} must return a list of terms; got {checks.shown(part)}"
            )
        yield from reduced(part._with(name=name, who=_within(part, term)), nesting + 1)


def _within(part: Term, whole: Term) -> Who:
    if part.who is None or whole.who is None:
        return whole.who if part.who is None else part.who
    if outside := set(as_names(part.who)) - set(as_names(whole.who)):
        raise InputError(
            f"{whole.name} is for {whole.who!r}, but has a part for {outside.pop()!r}; give who= "
            "to the term or to its parts"
        )
    return part.who


def _refuse_if_ignored(kind: type[Term]) -> None:
    """Tools read a term through `parts` alone, so they would pass over any other override."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith("pokerphysics.")]
    if ours[0] is kind:
        return
    arguments = {each.name for each in fields(ours[0])}
    known = {name for name in dir(ours[0]) if not name.startswith("_")} | arguments
    for base in kind.__mro__[: kind.__mro__.index(ours[0])]:
        has_constructor = "__init__" in vars(base)  # which may take new defaults for the arguments
        ignored = (known | {"arrivals"}) - {"parts"} - (arguments if has_constructor else set())
        if names := sorted(ignored & set(vars(base))):
            raise InputError(
                f"{kind.__name__} overrides {names[0]}, which the tools would ignore; subclass "
                "Term with one method, parts(), that returns terms such as Encounter or Rebuy"
            )
