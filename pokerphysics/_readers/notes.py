"""What the user tells a reader, and what the reader tells the user."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

_Value = TypeVar("_Value", covariant=True)
_LOG = logging.getLogger("pokerphysics")


@dataclass(frozen=True)
class Options:
    """The arguments of the public readers, which describe them.

    `flags` is None for a Python caller. For a command it holds the flags that are not named after
    their option, such as ``{"sheet": "--stacks-sheet"}``.
    """

    column: str | int | None = None
    decimal: str | None = None
    sheet: str | int | None = None
    layout: str | Sequence[str] | None = None
    level_minutes: float | str | None = None
    break_minutes: float | str | None = None
    length_unit: str | None = None
    by: str | None = None
    start: str | None = None
    flags: Mapping[str, str] | None = None

    def name(self, option: str) -> str:
        """An option as the caller writes it: ``level_minutes=`` or ``--level-minutes``."""
        if self.flags is None:
            return f"{option}="
        return self.flags.get(option, "--" + option.replace("_", "-"))


@dataclass(frozen=True)
class Note:
    """Something skipped or inferred, and the option that overrides it."""

    text: str
    option: str | None = None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Reading(Generic[_Value]):
    """A reader's result, with what a command must say about it.

    `total` is in `unit`: the chips of a list, say, or the minutes of play of a sheet. `place` is
    the `source`, with the worksheet or list if it has several.
    """

    value: _Value
    rows: int
    column: str
    total: float
    unit: str
    notes: tuple[Note, ...] = ()
    source: str = ""
    place: str = ""

    def logged(self) -> _Value:
        """The result, once its notes are in the log."""
        _LOG.info("%s: read %d rows, %s", self.place, self.rows, self.column)
        for note in self.notes:
            _LOG.info("%s: %s", self.place, note)
        return self.value


def printable(text: str) -> str:
    """The text with escapes in place of the characters that a terminal would obey."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def quoted(text: str) -> str:
    """A cell or a line as a message shows it."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(items: Sequence[object], most: int = 6) -> str:
    """The first few items, and how many more there are."""
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(str, items[:most])) + more
