"""The worksheets of an xlsx file, as tables of text."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from pokerphysics._support.errors import InputError

from ..amounts import is_amount, number_cell
from ..table import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, TOO_LARGE, UNCALCULATED, TextTable
from .source import clean

MAX_UNPACKED_BYTES = 256 * 2**20

# XML without any of these, which no escape can spell otherwise, needs no second parse by `_scan`.
_WORTH_A_SCAN = (
    *(rb"<f\b", rb":f\b", rb"mergeCell", rb"hidden\s*=\s*.(?!false)", rb"ht\s*=\s*.(?![1-9])"),
    *(rb"<!ENTITY", rb"\0"),  # a definition, or UTF-16
)
_TRUE = ("1", "true")
_LONGEST_EVENT = 30  # days; a date so soon after the workbook's epoch is a time past midnight


def workbook_tables(data: bytes, blank: TextTable) -> list[TextTable]:
    """The visible worksheets. A formula gives the value that was saved with it."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            return list(_worksheets(data, blank))
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise on a damaged file
        raise InputError("it is damaged or is no xlsx workbook; save it as xlsx or CSV") from error


def _check_size(archive: zipfile.ZipFile) -> None:
    """Refuse a workbook beyond the limits by a scan, which is far quicker than parsing it."""
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES >> 20
        raise InputError(f"it unpacks to more than the limit of {limit} MB; save one sheet as CSV")
    sheets = (archive.read(name) for name in archive.namelist() if "worksheets/" in name)
    if any(xml.count(b"</row>") > MAX_ROWS for xml in sheets):
        raise InputError(TOO_LARGE)


def _worksheets(data: bytes, blank: TextTable) -> Iterator[TextTable]:
    from openpyxl.reader.excel import ExcelReader

    reader: Any = ExcelReader(io.BytesIO(data), read_only=True, data_only=True)
    _check_size(reader.archive)
    reader.read()
    settings = ElementTree.fromstring(reader.archive.read(reader.parser.workbook_part_name))
    is_stale = any(each.get("fullCalcOnLoad") in _TRUE for each in settings.findall("{*}calcPr"))
    paths = {sheet.name: link.target for sheet, link in reader.parser.find_sheets()}
    cells = 0
    for sheet in (sheet for sheet in reader.wb.worksheets if sheet.sheet_state == "visible"):
        sheet.reset_dimensions()  # the stated size may be wrong
        rows: dict[int, list[str]] = {}
        for line, values in enumerate(sheet.iter_rows(), 1):
            cells += len(values) + 1  # gaps count: one far cell is small, but slow to reach
            if cells > MAX_CELLS:
                raise InputError(TOO_LARGE)
            row = ["" if cell.value is None else _cell(cell, reader.wb.epoch) for cell in values]
            while len(row) > MAX_COLUMNS and not row[-1]:  # formatting can reach the last column
                row.pop()
            if row:
                rows[line] = row
        hidden, spans = _scan(rows, reader.archive.read(paths[sheet.title]), is_stale)
        merged = frozenset(_fill_merged(rows, spans))
        table = blank.of(((line, tuple(row)) for line, row in rows.items()), sheet.title, "row")
        table.merged, table.hidden = merged, frozenset(hidden)
        yield table


def _scan(rows: dict[int, list[str]], xml: bytes, is_stale: bool) -> tuple[list[int], list[str]]:
    """Mark the formulas that have no value, and return the hidden rows and the merged ranges.

    openpyxl's quick reader reports none of the three.
    """
    from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter

    if not any(re.search(pattern, xml) for pattern in _WORTH_A_SCAN):
        return [], []
    hidden, spans, line = [], [], 0
    for _, element in ElementTree.iterparse(io.BytesIO(xml)):
        if element.tag.endswith("}mergeCell"):
            spans.append(element.attrib["ref"])
        if not element.tag.endswith("}row"):
            continue
        line, column = int(float(element.get("r", line + 1))), 0  # addresses are optional
        if element.get("hidden") in _TRUE or float(element.get("ht", 1)) == 0:
            hidden.append(line)
        formula = element.tag.removesuffix("row") + "f"
        for cell in element if next(element.iter(formula), None) is not None else ():
            column = coordinate_to_tuple(cell.attrib["r"])[1] if cell.get("r") else column + 1
            if cell.find(formula) is not None and not _was_calculated(cell, is_stale):
                address = f"{get_column_letter(column)}{line}"
                rows[line][column - 1 : column] = [UNCALCULATED + address]
        element.clear()
    return hidden, spans


def _was_calculated(cell: ElementTree.Element, is_stale: bool) -> bool:
    """Programs that calculate nothing save no value, or else 0 and a request to recalculate."""
    value = cell.findtext("{*}v", cell.findtext("{*}is/{*}t"))
    if value is None or (is_stale and re.fullmatch(r"\s*[-+]?[0.]*\s*", value)):
        return False
    return bool(value.strip()) or cell.get("t") in ("str", "inlineStr")


def _fill_merged(rows: dict[int, list[str]], spans: list[str]) -> Iterator[tuple[int, int]]:
    """Repeat each merged cell in the rows that it spans; a number, also across the blinds."""
    from openpyxl.worksheet.cell_range import CellRange

    last_line, cells = max(rows, default=0), 0
    for span in map(CellRange, spans):
        top, left = span.min_row, span.min_col - 1
        value = "".join(rows.get(top, [])[left : left + 1])
        below = rows.get(span.max_row + 1, []), rows.get(top - 1, [])
        columns = [left] + [
            column
            for column in range(left + 1, min(span.max_col, MAX_COLUMNS))
            if is_amount(value) and any(is_amount("".join(r[column : column + 1])) for r in below)
        ]
        lines = range(top, min(span.max_row, last_line) + 1)
        if (cells := cells + len(lines) * len(columns)) > MAX_CELLS:
            raise InputError(TOO_LARGE)
        for line in (line for line in lines if value and any(rows.get(line, []))):
            for column in columns[line == top :]:
                rows[line] += [""] * (column + 1 - len(rows[line]))
                rows[line][column] = value
                yield line, column


def _cell(cell: Any, epoch: datetime.datetime) -> str:
    """A cell as it was most likely typed: 50%, 0:20:00 for a time, and a date in ISO form."""
    match value := cell.value:
        case float() | int() if cell.has_style and re.search("[0#] ?%", cell.number_format):
            return f"{100 * value:.15g}%"
        case float():
            return number_cell(value)
        case datetime.datetime() if (value - epoch).days > _LONGEST_EVENT:
            return (value + datetime.timedelta(seconds=0.5)).isoformat(" ", "seconds")
        case datetime.datetime() | datetime.time() | datetime.timedelta():
            from openpyxl.utils.datetime import to_excel

            seconds = round(86_400 * to_excel(value, epoch))  # type: ignore[no-untyped-call]
            return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return clean(str(value)).strip()
