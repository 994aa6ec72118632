"""The table of text cells that every format becomes, and what a reader looks for in it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Self, TypeAlias

from pokerphysics._support.checks import shown
from pokerphysics._support.errors import InputError

from .notes import Note, Options, listed, printable, quoted

Row: TypeAlias = tuple[str, ...]

MAX_ROWS = 2_000_000
MAX_CELLS = 20_000_000
MAX_COLUMNS = 200
TOO_LARGE = f"it is over the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells; keep what is needed"
SAMPLE = 200  # the rows at the top of a file decide its separator, its header and its columns
MAX_CELL_LENGTH = 200  # longer cells are prose: never a heading or a value
UNCALCULATED = "#="  # stands, before the cell's address, for a formula with no saved value

_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2}|In)(?=[A-Z])")


@dataclass(frozen=True)
class Subject:
    """What a reader looks for in a file.

    `headings` has a pattern for the `words` that head each role of a column; the first that is
    found decides. A header is about the subject if it has one of the `essential` roles.
    `numbers_per_row`, the fewest that a row can hold, tells the pair 100,200 from the number.
    `from_format` gives the tables in lines of a known format, if they are in one, and `from_text`
    guesses the columns of any other lines that have none. `is_header` knows a header whose
    headings are numbers.
    """

    headings: Mapping[str, str]
    essential: tuple[str, ...]
    numbers_per_row: int
    from_text: Callable[["TextTable"], "TextTable"]
    from_format: Callable[["TextTable", list[str]], list["TextTable"]] = lambda table, lines: []
    is_header: Callable[[Row], bool] = lambda row: False
    most_rows: int = MAX_ROWS

    def role(self, heading: str) -> str | None:
        """The role of the column under this heading, if the heading is known."""
        text = words(heading)
        roles = self.headings.items()
        return next((role for role, known in roles if re.search(rf"\b(?:{known})\b", text)), None)

    def is_about(self, header: Row) -> bool:
        """Whether the header names a column that the reader needs."""
        return self.is_header(header) or any(self.role(h) in self.essential for h in header)


@dataclass
class TextTable:
    """Rows of stripped cells, none of them blank, each with its line number in the file.

    Rows may differ in length, and `unit` is the file's word for a line. `skipped` holds the lines
    that have left the table. `asides` are those of them that were only taken for text, and `titles`
    those above the `header`, each with its text. `players` holds the lines that are known to be no
    totals, `hidden` those that a worksheet does not show, and `merged` the lines and columns that a
    merged cell has filled.
    """

    subject: Subject
    options: Options
    rows: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    name: str = ""
    unit: str = "line"
    header: Row = ()
    titles: tuple[tuple[int, str], ...] = ()
    notes: tuple[Note, ...] = ()
    skipped: frozenset[int] = frozenset()
    asides: tuple[tuple[int, str], ...] = ()
    players: frozenset[int] = frozenset()
    merged: frozenset[tuple[int, int]] = frozenset()
    hidden: frozenset[int] = frozenset()

    def of(self, numbered: Iterable[tuple[int, Row]], name: str = "", unit: str = "line") -> Self:
        """A table like this one of the rows that are not blank, within the size limits."""
        rows, lines, cells = [], [], 0
        for line, row in numbered:
            cells += len(row)
            if line > MAX_ROWS or cells > MAX_CELLS:
                raise InputError(TOO_LARGE)
            if any(row):
                rows.append(row)
                lines.append(line)
        return replace(self, rows=rows, lines=lines, name=name, unit=unit)

    def only(self, indices: Sequence[int]) -> Self:
        """A copy with only these rows."""
        rows, lines = self.rows, self.lines
        return replace(self, rows=[rows[i] for i in indices], lines=[lines[i] for i in indices])

    def sample(self) -> Self:
        """The rows that decide what the columns are."""
        sample = replace(self, rows=self.rows[:SAMPLE], lines=self.lines[:SAMPLE])
        if sample.width > MAX_COLUMNS:
            raise InputError(f"it has over {MAX_COLUMNS} columns; give each entry a row of its own")
        return sample

    def columns_of(self, test: Callable[[str], object], least: int = 1) -> dict[int, list[str]]:
        """The sample's cells that pass a test, by column, of the columns in which they are common.

        That is in half of the rows that have at least `least` such cells.
        """
        sample = self.sample()
        rows = sum(len(list(filter(test, row))) >= least for row in sample.rows)
        found = (list(filter(test, sample.column(i))) for i in range(sample.width))
        return {i: cells for i, cells in enumerate(found) if cells and 2 * len(cells) >= rows}

    def check_length(self) -> None:
        """Refuse more rows than the subject can have."""
        if len(self.rows) > self.subject.most_rows:
            raise InputError(f"it is over the limit of {self.subject.most_rows:,} rows; check it")

    @property
    def width(self) -> int:
        """The number of cells in the longest row."""
        return max(len(self.header), max(map(len, self.rows), default=0))

    def column(self, index: int) -> list[str]:
        """The cells of a column; empty where a row is too short."""
        try:
            return list(map(itemgetter(index), self.rows))
        except IndexError:
            return [row[index] if index < len(row) else "" for row in self.rows]

    def cell(self, index: int, column: int) -> str:
        """One cell; empty if its row is too short."""
        return "".join(self.rows[index][column : column + 1])

    def text(self, index: int) -> str:
        """A row as one line."""
        return "  ".join(filter(None, self.rows[index]))

    def filled(self, index: int) -> int:
        """The number of cells in a row that are not empty."""
        return sum(map(bool, self.rows[index]))

    def heading(self, column: int) -> str:
        """The heading of a column, if it has one."""
        return "".join(self.header[column : column + 1])

    def role(self, column: int) -> str | None:
        """The role that a column's heading gives it."""
        return self.subject.role(self.heading(column))

    def headed(self, *roles: str) -> list[int]:
        """The columns that have one of these roles."""
        return [i for i in range(len(self.header)) if self.role(i) in roles]

    def label(self, column: int) -> str:
        """A column as a message names it: by its heading, or else by its number."""
        return quoted(self.heading(column)) if self.heading(column) else str(column + 1)

    def wanted_column(self) -> int | None:
        """The column that the user has chosen, if any."""
        if self.options.column is None:
            return None
        return pick(self.options, "column", [self.heading(i) for i in range(self.width)])

    def is_apart(self, index: int) -> bool:
        """Whether a blank line lies between a row and the one above."""
        between = range(self.lines[index - 1] + 1, self.lines[index])
        return not self.skipped.issuperset(between)

    def skip(self, indices: Iterable[int], what: str, *, is_certain: bool = False) -> None:
        """Drop rows, with a note. Unless that is certain, they are kept as `asides`."""
        if not (dropped := dict.fromkeys(sorted(indices))):
            return
        self.note(f"skipped {what} on {self.where(*dropped)}")
        self.skipped |= {self.lines[i] for i in dropped}
        if not is_certain:
            self.asides += tuple((self.lines[i], self.text(i)[:MAX_CELL_LENGTH]) for i in dropped)
        kept = self.only([i for i in range(len(self.rows)) if i not in dropped])
        self.rows, self.lines = kept.rows, kept.lines

    def refuse_asides(self, may_be_row: Callable[[int, str], object], row: str) -> None:
        """Refuse a skipped line that, by its number and its text, may be such a `row` after all."""
        for line, text in self.asides:
            if may_be_row(line, text):
                raise InputError(
                    f"{self.unit} {line}: {quoted(text)} is unlike the other {self.unit}s; write "
                    f"it as those if it is {row}, or remove it"
                )

    def note(self, text: str, option: str | None = None) -> None:
        """Add a note, which ends with the name of the `option` that overrides it."""
        text = f"{text} {self.options.name(option)}" if option else text
        self.notes = tuple(dict.fromkeys((*self.notes, Note(printable(text), option))))

    def note_rows(self, indices: Iterable[int], text: str) -> None:
        """Add a note on these rows, if there are any."""
        if rows := list(indices):
            self.note(f"{text} on {self.where(*rows)}")

    def where(self, *indices: int) -> str:
        """The place of some rows in the file: "line 3", or "lines 3, 8, 9"."""
        lines = list(dict.fromkeys(self.lines[i] for i in indices))
        return f"{self.unit}{'s' if len(lines) > 1 else ''} {listed(lines)}"

    def error(self, index: int, text: str, option: str | None = None) -> InputError:
        """An error about one row, which ends with the name of the `option` that mends it.

        If a formula in that row or the next has no value, then that is the true cause.
        """
        cells = (cell for row in self.rows[index : index + 2] for cell in row)
        if formula := next((cell for cell in cells if cell.startswith(UNCALCULATED)), None):
            return InputError(
                f"the formula in cell {formula.removeprefix(UNCALCULATED)} was never calculated; "
                "open the workbook in a spreadsheet program, recalculate it and save it"
            )
        text = f"{text} {self.options.name(option)}" if option else text
        return InputError(f"{self.where(index)}: {text}" if self.rows else text)


def words(text: str) -> str:
    """Lower-case words without accents or punctuation: "big blind" for "BigBlind:"."""
    text = _CAMEL_HUMP.sub(" ", text[:MAX_CELL_LENGTH]).casefold()
    if not text.isascii():
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    text = text.replace("%", " percent ").replace("#", " number ")
    return " ".join(re.findall(r"[^\W\d_]+|\d+", text))


def mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    """Whether more than half of the cells pass a test."""
    return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)


def pick(options: Options, option: str, names: Sequence[str]) -> int:
    """The index of the column or sheet that an option gives by name, or by number from 1."""
    wanted = getattr(options, option)
    text = str(wanted).strip()
    for spelling in (str, words):
        named = [i for i, name in enumerate(names) if name and spelling(name) == spelling(text)]
        if len(named) == 1 and isinstance(wanted, str):
            return named[0]
    if re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= len(names):
        return int(text) - 1
    known = listed([quoted(name) for name in names if name], 12)
    raise InputError(
        f"{options.name(option)} {shown(wanted)} does not single one out; "
        f"give a number from 1 to {len(names)}" + (f", or one of {known}" if known else "")
    )
