"""The one path from a source of any format to readings."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError

from .amounts import is_amount, rough_value
from .formats.delimited import text_tables
from .formats.documents import is_json, json_tables
from .formats.source import Source, content, source_name, text_of
from .formats.workbook import workbook_tables
from .headers import groups, under_header
from .notes import Options, Reading, listed, printable
from .table import UNCALCULATED, Subject, TextTable, pick

_Value = TypeVar("_Value")


def readings(
    source: Source,
    subject: Subject,
    options: Options,
    read: Callable[[TextTable], Reading[_Value]],
    *,
    several: bool = False,
) -> list[Reading[_Value]]:
    """What `read` makes of the one table about the subject, or of each if `several` may be."""
    if options.decimal is not None:
        checks.choice(options.name("decimal"), options.decimal, (".", ","))
    place = name = printable(source_name(source))
    results = []
    try:
        grids = _grids(content(source), TextTable(subject, options))
        tables = [part for grid in grids if grid.rows for part in groups(under_header(grid))]
        if not tables:
            raise InputError("it holds no rows; check the export")
        for table in _chosen(tables, subject, options, several):
            place = printable(f"{name} [{table.name}]") if len(tables) > 1 else name
            _check(table)
            reading = read(table)
            _refuse_hidden_rows(table)
            results.append(replace(reading, notes=table.notes, source=name, place=place))
    except InputError as error:
        raise InputError(f"{place}: {printable(str(error))}") from error.__cause__
    return results


def _grids(data: str | bytes, blank: TextTable) -> list[TextTable]:
    if isinstance(data, bytes) and data.startswith(b"PK\x03\x04"):  # xlsx is a zip archive
        return workbook_tables(data, blank)
    text = text_of(data)
    return json_tables(text, blank) if is_json(text) else text_tables(text, blank)


def _chosen(
    tables: list[TextTable], subject: Subject, options: Options, several: bool
) -> list[TextTable]:
    """The table that the user names, or else those with a header about the subject, or else all."""
    if options.sheet is not None:
        return [tables[pick(options, "sheet", [table.name for table in tables])]]
    headed = [table for table in tables if subject.is_about(table.header)]
    chosen = headed or tables
    if len(chosen) > 1 and not (several and (headed or tables[0].unit == "item")):
        may_pool = "chips" in subject.essential and not several and options.flags is None
        raise InputError(
            f"it holds {len(chosen):,} separate tables ({listed([t.name for t in chosen])}); "
            f"choose one with {options.name('sheet')}"
            + (", or read them all with read_stack_lists" if may_pool else "")
        )
    if len(chosen) < len(tables):
        others = [table.name for table in tables if not subject.is_about(table.header)]
        chosen[0].note(f"left out {listed(others)}; choose another table with", "sheet")
    return chosen


def _check(table: TextTable) -> None:
    if not table.rows:
        raise InputError("there are no rows under the header; check the export")
    table.check_length()
    if table.unit == "row" and not table.subject.is_about(table.header):  # any column may matter
        for i, row in enumerate(table.rows):
            if UNCALCULATED in "".join(row) and not row[0].lower().startswith("total"):
                raise table.error(i, "a cell has no value; correct it")


def _refuse_hidden_rows(table: TextTable) -> None:
    """Refuse hidden rows that count: they may be out of play, or only out of the way."""
    if not table.hidden:
        return
    essential = table.headed(*table.subject.essential) if table.options.column is None else []
    columns = essential or range(table.width)

    def counts(row: int) -> bool:
        cells = (table.cell(row, column) for column in columns)
        return any(rough_value(c) if is_amount(c) else re.search("[1-9]", c) for c in cells)

    if rows := [i for i, line in enumerate(table.lines) if line in table.hidden and counts(i)]:
        raise InputError(
            f"{table.where(*rows)}: a row that is hidden or filtered out may count or not; "
            "show the rows that count, and delete the others"
        )
