"""Split text into rows of cells: at tabs, bars, semicolons, commas or runs of spaces."""

import csv
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import islice
from statistics import mode

from pokerphysics._support.errors import InputError

from ..amounts import SUFFIX, counts_up, is_amount
from ..headers import find_header, skip_appendices
from ..labels import is_figure, mentions_event
from ..table import MAX_CELLS, MAX_ROWS, SAMPLE, TOO_LARGE, Row, TextTable, mostly

_MARKUP = re.compile(r'\n(?: *[|:+=-][ |:+=-]{2,}|"?sep=.[",;\t ]*)$', re.MULTILINE)
_COMMA_RUN = re.compile(rf"(?<![\d.])\d[\d.]*+(?:,\d[\d.]*+)++(?:{SUFFIX})?", re.IGNORECASE)
_ONE_NUMBER = re.compile(
    rf"[1-9]\d{{0,2}}(?:(?:,\d{{3}})+(?:\.\d+)?|(?:\.\d{{3}})+,\d\d?)"
    rf"|[1-9]\d?(?:,\d\d)+,000|[\d.]+(?:,\d+)+(?:{SUFFIX})",
    re.IGNORECASE,
)
_ANY_CELL = re.compile(r'((?:"[^"]*"|[^\t|;,])*+)[\t|;,]')
_CHUNK = re.compile(r"\S+(?: \S+)*")
_LONGEST_HEADER = 10_000
_KEPT_COMMA = "\x01"  # stands in for a comma that must not split; cleaned text never holds it


def text_tables(text: str, blank: TextTable) -> list[TextTable]:
    """The tables of a format that the subject knows, or else the text's one table."""
    if text.count("\n") > MAX_ROWS or max(map(text.count, "\t|;,")) > MAX_CELLS:
        raise InputError(TOO_LARGE)
    lines = _MARKUP.sub("\n", "\n" + text).split("\n")[1:]
    if tables := blank.subject.from_format(blank, lines):
        return tables
    if table := _delimited(blank, lines):
        return [table]
    table = blank.of(enumerate(((line.replace("\t", "  ").strip(' ",;|'),) for line in lines), 1))
    table.check_length()
    skip_appendices(table)
    return [blank.subject.from_text(table) if table.rows else table]


def _delimited(blank: TextTable, lines: list[str]) -> TextTable | None:
    """The rows, split at the separator of their header, or else at that of most lines."""
    head = lines[: next(islice((i for i, line in enumerate(lines) if line), SAMPLE, None), None)]
    bare = [re.sub(r'"[^"]*"', '"', line) for line in head]
    joined = [_join_numbers(line, blank) for line in bare]
    sample = blank.of(enumerate(map(_rough_cells, head), 1))
    index = find_header(sample)
    top = 0 if index is None else sample.lines[index]  # the header's line
    is_known = index is not None and blank.subject.is_about(sample.rows[index])
    heading = bare[top - 1] if top else ""
    marks = [mark for mark in "\t|;" if is_known and _is_split(heading, mark)]
    is_numeric = blank.subject.is_header(_rough_cells(heading))
    if _is_split(heading, ",") and (is_numeric or not _COMMA_RUN.search(heading)):
        is_title = ", " in heading and not any("," in line for line in joined[top:])
        fits = is_known or heading.count(",") == bare[top].count(",")
        marks += [","] if fits and not is_title and not re.search("[\t|;]", heading) else []
    for mark in marks or [mark for mark in "\t|;" if _mostly_split(bare, mark)]:
        table = _split(blank, lines, mark)
        return _fitted(table, top if _is_split(heading, mark) else 0, lines if mark == "," else ())
    are_grouping = _commas_group_digits(blank, bare, joined)
    numeric = [line for line in (joined if are_grouping else bare) if re.search(r'\d|,"', line)]
    if mostly(re.compile(r",(?! |,*$)").search, numeric):
        if are_grouping and blank.subject.numbers_per_row == 1:
            lines = [_join_numbers(line, blank) for line in lines]
            return _fitted(blank.of(enumerate((_cells(line, ",") for line in lines), 1)), 0, lines)
        return _fitted(_split(blank, lines, ","), 0, lines)
    return _aligned(blank, lines, top) if is_known else None


def _rough_cells(line: str) -> Row:
    """A line split at every separator, or else at runs of spaces: enough to find the header."""
    cells = _ANY_CELL.findall(line[:_LONGEST_HEADER] + ",")
    return tuple(cell.strip(' "*`') for cell in (cells if cells[1:] else _CHUNK.findall(line)))


def _is_split(line: str, separator: str) -> bool:
    return separator in line.strip(" " + separator)


def _mostly_split(lines: list[str], separator: str) -> bool:
    """Whether most lines that hold a digit or a quoted cell have several cells."""
    return mostly(lambda s: _is_split(s, separator), [s for s in lines if re.search(r'[\d"]', s)])


def _split(blank: TextTable, lines: Sequence[str], separator: str) -> TextTable:
    if separator == "|":  # Markdown has no quoting, and its outer bars are optional
        cells = (line.replace("\\|", "").strip().removeprefix("|").split("|") for line in lines)
        return blank.of(enumerate((tuple(c.strip(" \t*`") for c in row) for row in cells), 1))
    try:
        return blank.of(_records(lines, separator))
    except csv.Error:  # the quotes are not CSV's, so none may reach beyond its line
        return blank.of(enumerate((_cells(line, separator) for line in lines), 1))


def _records(lines: Sequence[str], separator: str) -> Iterator[tuple[int, Row]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    ends_a_row = re.compile(rf"\d *{separator}|{separator} *\d")
    line = 1
    for record in reader:
        if reader.line_num > line and ends_a_row.search(lines[line - 1].rpartition('"')[2]):
            raise csv.Error  # a quote that was left open has swallowed rows
        yield line, tuple(map(str.strip, record))
        line = reader.line_num + 1


def _cells(line: str, separator: str) -> Row:
    line = line.replace('"', "") if line.count('"') % 2 else line
    try:
        record = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        raise InputError("a line is too long to be a row; put each row on its own line") from None
    return tuple(cell.strip().replace(_KEPT_COMMA, ",") for cell in record)


def _join_numbers(line: str, table: TextTable) -> str:
    """The line with the commas inside well-formed numbers kept from splitting."""

    def join(run: re.Match[str]) -> str:
        is_decimal = table.options.decimal == "," and run[0].count(",") == 1
        is_one = is_decimal or _ONE_NUMBER.fullmatch(run[0])
        return run[0].replace(",", _KEPT_COMMA) if is_one else run[0]

    return _COMMA_RUN.sub(join, line)


def _commas_group_digits(blank: TextTable, lines: list[str], joined: list[str]) -> bool:
    """Whether the commas between digits are mostly inside numbers, and leave enough numbers.

    1,500 / 2,300 / 3,250 is refused: it may be three amounts or a numbered list.
    """
    least, decimal = blank.subject.numbers_per_row, blank.options.decimal
    runs = {i: run[0] for i, line in enumerate(lines) if (run := _COMMA_RUN.search(line))}
    malformed = sum(bool(_COMMA_RUN.search(line)) for line in joined)
    counts = [len(re.findall(rf"\d[\d.{_KEPT_COMMA}]*", line)) for line in joined]
    if 2 * malformed >= len(runs) or mode(filter(None, counts)) < least:
        return False
    firsts, _, rests = zip(*(run.partition(",") for run in runs.values()), strict=True)
    is_numbered = firsts[0] == "1" and counts_up(firsts) and 2 * len(runs) > sum(map(bool, lines))
    if not is_numbered or any(rest[0] == "0" for rest in rests):
        return True
    if malformed or decimal or least > 1:
        return bool(decimal) and not malformed
    raise InputError(
        f"line {min(runs) + 1}: '1,{rests[0]}' may be one number, or row 1 and {rests[0]}; add a "
        f"header row, or if it is one number give '.' as {blank.options.name('decimal')}"
    )


def _fitted(table: TextTable, top: int, csv_lines: Sequence[str] = ()) -> TextTable:
    """The table with rows that unquoted commas made too long put right, or else refused."""
    widths = [len(row) for row in table.rows[:SAMPLE] if any(map(is_amount, row))] or [1]
    start = bisect(table.lines, top)
    width = len(table.rows[start - 1]) if start else mode(widths)
    mended, is_strict = [], start or table.subject.numbers_per_row == 1
    for i in [i for i, row in enumerate(table.rows) if len(row) > width and i >= start]:
        row, line = table.rows[i], csv_lines[table.lines[i] - 1] if csv_lines else ""
        joined = _join_numbers(line, table)
        tries = (joined, *(text.replace(", ", _KEPT_COMMA + " ") for text in (line, joined)))
        if len(fits := {cells for text in tries if len(cells := _cells(text, ",")) == width}) == 1:
            table.rows[i] = fits.pop()
            mended.append(i)
        elif line and "," not in joined and mentions_event(row[0]):
            table.rows[i] = _cells(joined, ",")
        elif is_strict and any(map(is_amount, row[width:])) and not is_figure(row[0]):
            problem = f"it has {len(row)} cells where {width} are expected"
            raise table.error(i, f"{problem}; put quotes around cells that hold the separator")
    if mended:
        table.note(f"took unquoted commas on {table.where(*mended)} as part of a cell")
    return table


def _aligned(blank: TextTable, lines: list[str], top: int) -> TextTable | None:
    """The text as columns that are padded with spaces under the header on line `top`, if it is."""
    spans = [chunk.span() for chunk in _CHUNK.finditer(lines[top - 1])]
    width = max((len(_CHUNK.findall(line)) for line in lines[top : top + SAMPLE]), default=0)
    if not 2 <= len(spans) == width:
        return None
    return blank.of(enumerate((_under(line, spans) for line in lines), 1))


def _under(line: str, spans: list[tuple[int, int]]) -> Row:
    """The cells of a line; if some are empty, each of the others goes under the nearest heading."""
    chunks = list(_CHUNK.finditer(line))
    if len(chunks) >= len(spans):
        return tuple(chunk[0] for chunk in chunks)
    cells = [""] * len(spans)
    for chunk in chunks:
        gaps = [max(start - chunk.end(), chunk.start() - end, 0) for start, end in spans]
        nearest = gaps.index(min(gaps))
        cells[nearest] = f"{cells[nearest]}  {chunk[0]}".strip()
    return tuple(cells)
