"""How every command presents its result: as tables, as JSON or as CSV."""

import csv
import io
import json
import logging
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from pokerphysics._support.postponed import postponed
from pokerphysics.cli._shared.streams import complain, harmless


@dataclass(frozen=True)
class Item:
    """One named result, or one column of a table.

    `key` names it in JSON and CSV, which hold every digit, unless a column is `rounded` for the
    CSV. `label` and `style` (a format specification or a function) are for the terminal; an item
    with no label is left out there.
    """

    key: str
    label: str | None
    value: Any
    style: str | Callable[[Any], str] = ""
    rounded: Callable[[Any], Any] = lambda value: value

    def format(self, value: Any) -> str:
        """One of this item's values, as the terminal shows it."""
        if value is None:
            return "–"
        return harmless(self.style(value) if callable(self.style) else format(value, self.style))


class _Warnings(logging.Handler):
    """Keeps each warning that the package logs, once, until it is taken."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._messages: dict[str, None] = {}

    def emit(self, record: logging.LogRecord) -> None:
        self._messages[record.getMessage()] = None

    def take(self) -> list[str]:
        taken, self._messages = list(self._messages), {}
        return taken


_WARNINGS = _Warnings()


@contextmanager
def warnings_as_notes() -> Iterator[None]:
    """Let `report` add the warnings logged so far to its notes. Later ones go to standard error."""
    log = logging.getLogger("pokerphysics")
    log.addHandler(_WARNINGS)
    try:
        yield
    finally:
        log.removeHandler(_WARNINGS)
        unreported = _WARNINGS.take()
    for message in unreported:  # a command that failed gives its one line alone
        complain("warning", message)


def report(
    title: str,
    summary: Iterable[Item],
    table: Iterable[Item] = (),
    *,
    notes: Iterable[str] = (),
    as_json: bool = False,
    csv_path: Path | None = None,
) -> None:
    """Present a result.

    The JSON is one object: the summary's keys, then ``"table"`` (a list of rows) if there is one,
    then ``"notes"``. The CSV holds the table, or the summary as one row if there is no table.
    """
    summary, columns, notes = list(summary), list(table), list(notes)
    notes += [message for message in _WARNINGS.take() if message not in notes]
    rows = list(zip(*(column.value for column in columns), strict=True))
    keys = [column.key for column in columns]
    if csv_path is not None and columns:
        _write_csv(csv_path, keys, zip(*(map(c.rounded, c.value) for c in columns), strict=True))
    elif csv_path is not None:
        _write_csv(csv_path, [i.key for i in summary], [[i.value for i in summary]])
    if as_json:
        document = {item.key: item.value for item in summary}
        if columns:
            document["table"] = [dict(zip(keys, row, strict=True)) for row in rows]
        sys.stdout.write(json.dumps(_plain({**document, "notes": notes}), indent=2) + "\n")
        return
    show(Text(harmless(title), style="bold"))
    _show_summary([item for item in summary if item.label is not None])
    _show_table([column for column in columns if column.label is not None])
    for note in notes:
        show(f"Note: {note}")


def show(content: Any) -> None:
    """Print text or a Rich object. Text is never read as markup, and a pipe is never wrapped."""
    content = harmless(content) if isinstance(content, str) else content
    console = Console(markup=False, highlight=False, emoji=False)
    if console.is_terminal:
        console.print(content)
        return
    console.width = 10_000
    with console.capture() as capture:
        console.print(content)
    sys.stdout.write("".join(f"{line.rstrip()}\n" for line in capture.get().splitlines()))


@contextmanager
def progress(description: str) -> Iterator[Callable[[float], None]]:
    """A progress bar on standard error, if that is a terminal. Yields its callback."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda _: None
        return
    from rich.progress import Progress

    with Progress(console=console, transient=True) as bar:
        console.show_cursor()  # Rich hides it, and a process that is killed could not restore it
        task = bar.add_task(description, total=1.0)
        yield lambda fraction: bar.update(task, completed=fraction)


def _show_summary(items: list[Item]) -> None:
    grid = Table.grid(padding=(0, 2))
    grid.add_column()
    grid.add_column(overflow="fold")
    for item in items:
        grid.add_row(harmless(f"  {item.label}"), item.format(item.value))
    if items:
        show(grid)


def _show_table(columns: list[Item]) -> None:
    if not columns:
        return
    table = Table(box=box.SIMPLE_HEAD, collapse_padding=True, pad_edge=False)
    for column in columns:
        is_text = all(isinstance(value, str) for value in column.value)
        heading = harmless(column.label or "")
        table.add_column(heading, justify="left" if is_text else "right", overflow="fold")
    for row in zip(*(map(column.format, column.value) for column in columns), strict=True):
        table.add_row(*row)
    show(table)


def _plain(value: Any) -> Any:
    """`value` in JSON's own types: a fraction becomes "1/9", and an infinity or NaN null."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Fraction | Path):
        return str(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _write_csv(path: Path, keys: list[str], rows: Iterable[Iterable[Any]]) -> None:
    from pokerphysics._support.files import write_atomically
    from pokerphysics._support.tables import spreadsheet_text

    buffer = io.StringIO()
    for row in (keys, *rows):
        cells = [float(v) if isinstance(v, Fraction) else spreadsheet_text(_plain(v)) for v in row]
        # Spreadsheets also split at these, but the csv module quotes only for its own separator.
        may_split = any(isinstance(cell, str) and re.search("[;\t\r]", cell) for cell in cells)
        quoting: Any = csv.QUOTE_NONNUMERIC if may_split else csv.QUOTE_MINIMAL
        csv.writer(buffer, lineterminator="\n", quoting=quoting).writerow(cells)
    with postponed():
        write_atomically(path, buffer.getvalue())
