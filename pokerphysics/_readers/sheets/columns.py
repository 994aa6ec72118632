"""Decide what each column of a blind sheet holds: by the layout given, by heading, by content."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pokerphysics._support.checks import shown
from pokerphysics._support.errors import InputError

from ..amounts import counts_up, is_amount, rough_value
from ..labels import is_summary
from ..notes import listed, quoted
from ..table import Row, TextTable, mostly, words
from ..times import duration, has_colon, has_unit, unit_of
from .blinds import (
    LONGEST_LEVEL,
    are_blinds,
    is_blank,
    is_break,
    rough_big_blind,
    spans_as_lengths,
    split_blinds,
)

_ROLES = ("level", "small", "big", "blinds", "ante", "bb_ante", "minutes", "start", "break")
_TIME_OF_DAY = re.compile(r"(?:0?[3-9]|1\d|2[0-3]):(?!00|30)\d\d|[\d:]+ ?p\.?m\.?", re.IGNORECASE)
_ASK = "name the columns in a header row, or list them, as in level,small,big,-,minutes, with"


@dataclass(frozen=True)
class Sheet:
    """A table, and the index of its column for each role. There is always a big blind."""

    table: TextTable
    columns: dict[str, int]

    def __contains__(self, role: str) -> bool:
        return role in self.columns

    def cell(self, index: int, *roles: str) -> str:
        """A row's cell for the first of these roles that the sheet has."""
        found = [self.columns[role] for role in roles if role in self.columns]
        return self.table.cell(index, found[0]) if found else ""

    def heading(self, role: str) -> str:
        """The heading of a role's column, if there is one."""
        return self.table.heading(self.columns[role]) if role in self.columns else ""


def sheet_of(table: TextTable) -> Sheet:
    """The table with the roles of its columns."""
    spans = _spans(table)
    if table.options.layout is not None:
        return Sheet(table, _as_laid_out(table, table.options.layout))
    levels = table.only([i for i, row in enumerate(table.sample().rows) if _may_be_level(row)])
    if not levels.rows:
        raise table.error(0, "found no blinds; give each level a row such as 100/200")
    columns = {role: i for role, i in _by_heading(levels).items() if i not in spans.values()}
    columns |= spans
    if not columns.keys() & {"big", "blinds"}:
        columns |= _find_blinds(levels, columns)
    for index in range(levels.width):
        is_free = index not in columns.values() and not levels.role(index)
        if is_free and (role := _by_content(Sheet(levels, columns), index)):
            columns.setdefault(role, index)
    return Sheet(table, columns)


def _spans(table: TextTable) -> dict[str, int]:
    """Turn a column of spans of minutes into one of lengths."""
    for k in range(table.sample().width):
        if (cells := spans_as_lengths(table, table.column(k))) != table.column(k):
            table.rows = [(*r[:k], c, *r[k + 1 :]) for r, c in zip(table.rows, cells, strict=True)]
            return {"minutes": k}
    return {}


def _as_laid_out(table: TextTable, layout: str | Sequence[str]) -> dict[str, int]:
    names = layout if isinstance(layout, list | tuple) else str(layout).split(",")
    roles = [str(name).strip().lower() or "-" for name in names]
    columns = {role: i for i, role in enumerate(roles) if role in _ROLES}
    option = table.options.name("layout")
    if len(columns) + roles.count("-") < len(roles) or not columns.keys() & {"big", "blinds"}:
        raise InputError(
            f"{option} takes each of {', '.join(_ROLES)} at most once, with big or blinds among "
            f"them and - for a column to skip; got {shown(layout)}"
        )
    if len(roles) > table.width:
        raise InputError(f"{option} names {len(roles)} columns, but there are {table.width}")
    return columns


def _may_be_level(row: Row) -> bool:
    first = next(filter(None, row))
    has_break = is_break(first) or any(is_break(cell) and len(cell.split()) == 1 for cell in row)
    return any(map(rough_big_blind, row)) and not has_break and not is_summary(first)


def _by_heading(levels: TextTable) -> dict[str, int]:
    found: dict[str, list[int]] = {}
    for index, heading in enumerate(levels.header):
        role, cells = levels.role(index), levels.column(index)
        times = [time for time in map(duration, cells) if time is not None]
        if role in ("small", "big", "stakes") and mostly(split_blinds, cells):
            role = "blinds"
        elif role == "time" and unit_of(heading) != "mm:ss":
            role = "start" if _is_running(cells) else "minutes"
        elif role in ("minutes", "time"):
            is_stated = re.search("dur|length|dauer", words(heading)) and times[:1] != [0]
            role = "start" if _add_up(times) and not is_stated else "minutes"
        if role in _ROLES and (role in ("big", "break") or not all(map(is_blank, cells))):
            found.setdefault(role, []).append(index)
    if lengths := [i for i in found.get("minutes", []) if not _is_running(levels.column(i))]:
        found["minutes"] = lengths
    for role in sorted(found.keys() - {"level", "start", "break"}):
        if len({tuple(levels.column(i)) for i in found[role]}) > 1:
            rivals = listed([levels.label(i) for i in found[role]])
            raise levels.error(0, f"columns {rivals} may each give the {role}; {_ASK}", "layout")
    return {role: indices[0] for role, indices in found.items()}


def _is_running(cells: Sequence[str]) -> bool:
    """Whether times are those of a clock, which start at 0, keep rising, or look like 19:20."""
    times = [time for time in map(duration, cells) if time is not None]
    rises = sum(after > before for before, after in pairwise(times))
    least = 3 if mostly(has_colon, cells) else 5
    keeps_rising = len(set(times)) == len(times) >= least and rises >= 0.65 * (len(times) - 1)
    return keeps_rising or times[:1] == [0] or any(map(_TIME_OF_DAY.fullmatch, cells))


def _add_up(times: list[float]) -> bool:
    """Whether minutes run as 0, 20, 40 or 20, 40, 60, 80 do, which no level lengths would."""
    if len(times) < 3 or any(after <= before for before, after in pairwise(times)):
        return False
    return times[0] == 0 or (len(times) > 3 and times[1:3] == [2 * times[0], 3 * times[0]])


def _find_blinds(levels: TextTable, known: dict[str, int]) -> dict[str, int]:
    """A column of pairs, or else the neighbours of which one is most often twice the other."""
    free = [i for i in range(levels.width) if levels.role(i) in (None, "stakes")]
    if pairs := [i for i in free if mostly(split_blinds, levels.column(i))]:
        return {"blinds": pairs[0]}
    numeric = [i for i in free if mostly(is_amount, levels.column(i))]
    if len(numeric) > 8:
        problem = f"it holds {len(numeric)} numbers, so the rows seem to be whole structures"
        raise levels.error(0, f"{problem}; give one structure, with a row for each level")
    values = [[rough_value(cell) for cell in levels.column(i)] for i in range(levels.width)]
    smalls = [known["small"]] if "small" in known else numeric
    scores = {}
    for small, big in [(i, j) for i in smalls for j in numeric if abs(i - j) == 1]:
        rows = [row for row in zip(values[small], values[big], strict=True) if all(row)]
        if rows and sum(are_blinds(*row) for row in rows) >= 0.8 * len(rows):
            scores[small, big] = (sum(b == 2 * s for s, b in rows), small < big)
    if not scores:
        raise levels.error(0, f"cannot tell which column is the big blind; {_ASK}", "layout")
    return dict(zip(("small", "big"), max(scores, key=scores.__getitem__), strict=True))


def _by_content(known: Sheet, index: int) -> str | None:
    """The role of a column with no known heading. Unexplained numbers are refused.

    Lengths stay within a few times each other. Antes rise, and stay near or below the big blind.
    """
    levels, cells = known.table, known.table.column(index)
    filled = [cell for cell in cells if not is_blank(cell)]
    numbers = [re.sub(r"\D", "", cell.removesuffix(".0")) for cell in filled]
    if not mostly(has_colon, filled) and len(filled) == len(cells) and counts_up(numbers):
        return "level"
    if mostly(has_colon, filled) and _is_running(filled):
        return "start"
    if mostly(lambda cell: has_colon(cell) or (has_unit(cell) and cell[-1] != "M"), cells):
        return "minutes"
    is_named = levels.subject.is_about(levels.header) and levels.heading(index)
    is_aside = levels.subject.is_about(levels.header) and levels.unit != "line"  # in a worksheet
    if is_named or is_aside or not mostly(is_amount, filled):
        return None
    big = np.array([rough_big_blind(known.cell(i, "big", "blinds")) for i in range(len(cells))])
    values = np.array([rough_value(cell) for cell in cells])[big > 0]
    stated = values[values > 0]
    may_be_length = "minutes" not in known and stated.size and values[:-1].all()
    is_length = may_be_length and stated.max() <= min(LONGEST_LEVEL, 4 * stated.min())
    may_be_ante = "ante" not in known and "bb_ante" not in known
    is_ante = may_be_ante and all(values <= 2 * big[big > 0]) and all(np.diff(stated) >= 0)
    if is_length and (stated.min() == stated.max() or not is_ante):
        return "minutes"
    if is_ante and not is_length:
        return "ante"
    problem = f"cannot tell what {quoted(filled[0])} in column {levels.label(index)} is"
    raise levels.error(cells.index(filled[0]), f"{problem}; {_ASK}", "layout")
