"""The lengths of a blind sheet's levels and breaks: from its columns, or from text about them."""

import re
from bisect import bisect
from itertools import pairwise

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError

from ..amounts import is_failed_number
from ..notes import listed, quoted
from ..table import MAX_CELL_LENGTH, TextTable, words
from ..times import (
    UNITS,
    clock_period,
    duration,
    has_colon,
    lengths_in,
    parse_duration,
    time_of_day,
    unit_of,
)
from .blinds import LONGEST_LEVEL, is_blank, is_break
from .columns import Sheet

_Lengths = dict[int, float]

_CLAUSE_END = re.compile(r"[;|]|\. |(?<!\d), |, (?!\d+(?:,| and|\W*$)|and \d)")
_ABOUT_LEVELS = re.compile(r"\b(?:levels?|blinds|rounds)\b")
_ABOUT_SOME = re.compile(
    r"\b(?:reg|regist\w+|late|first|last|after|until|from|levels? \d+ \d+|\d+ (?:to|and) \d+)\b"
)
_RANGE = re.compile(r"^\W*(?:level|round)s? (\d+) ?(?:(?:[-–]|to) ?(\d+)|\+|onwards?|and up)")
_EVERY = re.compile(r"\bevery ([1-9]\d*)(?:nd|rd|th)? (?:level|round)s?\b")
_AFTER = re.compile(r"\bafter (?:level|round)s? (\d+(?:(?:,|,? and| &) ?\d+)*)(?![-–\d])")


def lengths_and_breaks(
    sheet: Sheet, playing: list[int], pauses: list[int]
) -> tuple[list[float], list[float]]:
    """The minutes of each level, and of the break after it."""
    table, options = sheet.table, sheet.table.options
    given, pause = (
        None if (value := getattr(options, n)) is None else parse_duration(options.name(n), value)
        for n in ("level_minutes", "break_minutes")
    )
    remarks = _Remarks(table, playing)
    if {"minutes", "clock_minutes"} <= set(table.header):
        lengths, breaks = _from_forecast(sheet, playing)
    else:
        unit = _unit(sheet, rows := sorted(playing + pauses), playing)
        lengths = _row_lengths(sheet, rows, unit)
        breaks = _breaks(sheet, playing, lengths, unit, pause or remarks.usual_break())
        breaks = breaks or remarks.scheduled_breaks(pause)
    if given is not None:
        if any(lengths[i] not in (0, given) for i in playing):
            table.note(f"replaced the lengths with the {given:g} minutes of", "level_minutes")
        return [given] * len(playing), breaks
    if "minutes" in sheet or "start" in sheet:
        return _stated(sheet, playing, lengths), breaks
    if not (minutes := remarks.level_lengths()):
        option = options.name("level_minutes")
        raise InputError(f"it gives no level lengths; add a column of minutes, or give {option}")
    found = listed([f"{length:g}" for length in dict.fromkeys(minutes)])
    table.note(f"took the level length of {found} minutes from the text")
    return minutes, breaks


def has_break_flag(sheet: Sheet, index: int) -> bool:
    """Whether a row has an entry in the column of breaks."""
    flag = sheet.cell(index, "break")
    if is_failed_number(flag) and not is_blank(flag):
        raise sheet.table.error(index, f"{quoted(flag)} is no length of a break; correct it")
    return not is_blank(flag) and flag != "0"


def _from_forecast(sheet: Sheet, playing: list[int]) -> tuple[_Lengths, list[float]]:
    """The table of a forecast says when each level ends: in play, and on the clock."""
    table = sheet.table
    play, clock = (
        np.array([duration(table.cell(i, table.header.index(heading))) or 0 for i in playing])
        for heading in ("minutes", "clock_minutes")
    )
    minutes, breaks = np.diff(play, prepend=0).round(6), np.diff(clock - play).round(6)
    if "ante" not in sheet and "bb_ante" not in sheet:
        table.note("the table of a forecast leaves out the antes; add a column for any")
    if sheet.cell(playing[0], "level") not in ("", "1") and len(playing) > 1:
        minutes[0] = minutes[1]
        table.doubt(f"took the level on {table.where(playing[0])} to be as long as the next")
    return dict(zip(playing, minutes.tolist(), strict=True)), [*breaks.clip(0).tolist(), 0]


def _unit(sheet: Sheet, rows: list[int], playing: list[int]) -> str | None:
    """The unit of the lengths: as the user or the heading states, or else by their size."""
    table, options = sheet.table, sheet.table.options
    if options.length_unit is not None:
        return checks.choice(options.name("length_unit"), options.length_unit, UNITS)
    unit = unit_of(sheet.heading("minutes" if "minutes" in sheet else "start"))
    if unit not in (None, "minutes"):
        return unit
    if any(_is_in_seconds(sheet.cell(i, "minutes"), None) for i in rows):
        return "mm:ss"
    cells = [cell for i in playing if duration(cell := sheet.cell(i, "minutes"))]
    sizes = [duration(cell) or 0 for cell in cells] or [0]
    is_bare = not unit and all(re.fullmatch(r"[\d.,]+", cell) for cell in cells)
    if is_bare and min(sizes) >= 60 and max(sizes) > LONGEST_LEVEL:
        unit = "ms" if min(sizes) >= 60_000 else "seconds"
    # 120 may be minutes or seconds, and 2:00 hours or minutes; 20, 0:20 and 20:00 are plain.
    is_in_doubt = (is_bare and (unit or min(sizes) >= 120)) or all(map(has_colon, cells))
    if is_in_doubt and min(sizes) >= 60 and options.level_minutes is None:
        reading = f"read {cells[0]} on {table.where(playing[0])} as {_minutes(cells[0], unit):g}"
        table.doubt(f"{reading} minutes; if that is wrong, give", "length_unit")
    return unit


def _is_in_seconds(cell: str, unit: str | None) -> bool:
    """Whether a clock's reading is minutes and seconds, as no level lasts three hours unless told.

    A spreadsheet stores a typed 20:00 as 20:00:00, while a timer goes on from 59:00 to 1:00:00.
    """
    least = 180 if unit != "mm:ss" else 120 if cell.count(":") == 2 else 60
    return has_colon(cell) and unit not in ("h:mm", "hours") and (duration(cell) or 0) >= least


def _minutes(cell: str, unit: str | None) -> float:
    """The minutes in a cell of lengths, or 0. A bare 20 among the 1:30 of h:mm is minutes."""
    if _is_in_seconds(cell, unit):
        return (duration(cell) or 0) / 60
    return duration(cell, None if unit == "h:mm" and re.fullmatch(r"\d\d+", cell) else unit) or 0


def _row_lengths(sheet: Sheet, rows: list[int], unit: str | None) -> _Lengths:
    """The minutes of each level's and break's row: as stated, or else from start to next start."""
    cells = [sheet.cell(i, "minutes", "start") for i in rows]
    if "minutes" in sheet:
        return {i: _minutes(cell, unit) for i, cell in zip(rows, cells, strict=True)}
    are_lengths = unit == "mm:ss" or not any(time_of_day(cell) for cell in cells if ":" in cell)
    starts = [
        duration(cell, unit) if cell.isdecimal() or (unit and are_lengths) else time_of_day(cell)
        for cell in cells
    ]
    are_ends = 0 < (starts[0] or 0) < 60 and starts[1:2] == [2 * (starts[0] or 0)]  # 20, 40, 60
    spans = pairwise([0, *starts] if are_ends else [*starts, None])
    period = clock_period([cell for cell in cells if cell])
    return {
        i: 0 if start is None or end is None else (end - start) % period
        for i, (start, end) in zip(rows, spans, strict=True)
    }


def _stated(sheet: Sheet, playing: list[int], lengths: _Lengths) -> list[float]:
    """An empty cell repeats the length above; so does a last one such as "until the end"."""
    table, repeated = sheet.table, []
    minutes: list[float] = []
    for i in playing:
        cell, length = sheet.cell(i, "minutes"), lengths[i]
        is_open = i == playing[-1] and not re.search("[1-9]", cell)
        if minutes and not length and (is_open or ("minutes" in sheet and not cell)):
            length = minutes[-1]
            repeated.append(i)
        if not 1 <= length <= LONGEST_LEVEL:
            problem = f"{quoted(sheet.cell(i, 'minutes', 'start'))} gives no level length from 1 to"
            unit = f"{table.options.name('length_unit')} or " if length else ""
            remedy = f"write one such as 20 or 20m, or give {unit}".strip()
            raise table.error(i, f"{problem} {LONGEST_LEVEL} minutes; {remedy}", "level_minutes")
        minutes.append(length)
    if repeated:
        table.note(f"repeated the previous length on {table.where(*repeated)}")
    return minutes


def _breaks(
    sheet: Sheet, playing: list[int], lengths: _Lengths, unit: str | None, default: float | None
) -> list[float]:
    """The break after each level, from break rows or the level's own row, if any has one."""
    table = sheet.table
    is_in_gap = "start" in sheet and "minutes" not in sheet  # the level's length includes it
    copies = {line for line, column in table.merged if column == sheet.columns.get("minutes")}
    breaks, unstated = [], []
    for level, following in pairwise(playing):
        rows = [i for i in range(level + 1, following) if i in lengths]
        own = [i for i in rows if table.lines[i] not in copies and lengths[i]]
        found = {i: lengths[i] if i in own else _mentioned(sheet, i, unit) for i in rows}
        is_announced = any(map(is_break, table.rows[level])) or has_break_flag(sheet, level)
        if is_announced and not found and not is_in_gap:
            found = {level: _mentioned(sheet, level, unit)}
        breaks.append(sum(length or default or 0 for length in found.values()))
        unstated += [i for i, length in found.items() if not length]
    if unstated and default is None:
        text = f"counted no time for the breaks on {table.where(*unstated)}; give"
        table.doubt(text, "break_minutes")
    return [*breaks, 0] if any(breaks) or unstated or is_in_gap else []


def _mentioned(sheet: Sheet, index: int, unit: str | None) -> float:
    """The length of a break in a column of breaks, or in words: "15-minute break", "Break 15"."""
    row = sheet.table.rows[index]
    start = next((i for i, cell in enumerate(row) if is_break(cell)), len(row))
    times = {sheet.columns.get("minutes"), sheet.columns.get("start")} - {start}
    text = " ".join(cell for i, cell in enumerate(row[start:], start) if i not in times).strip()
    cell = sheet.cell(index, "break")
    if not duration(cell):
        if stated := lengths_in(text):
            return stated[0]
        digits = r"\d{2,4}" if unit == "seconds" else r"\d\d"
        bare = re.fullmatch(rf"[^\d#]+({digits}|0:\d\d|\d\d:00)\W*", text[:50])
        cell = bare[1] if bare and not re.search(r"\b(?:at|until|level)\b", words(text)) else ""
    is_like_levels = cell.isdecimal() and len(cell) > 2  # 600, where the levels are in seconds
    unit = unit_of(sheet.heading("break")) or (unit if is_like_levels else None)
    return _minutes(cell, unit)


class _Remarks:
    """The clauses of the titles and of the rows that are not levels, with the levels above each."""

    def __init__(self, table: TextTable, playing: list[int]) -> None:
        others = sorted(set(range(len(table.rows))) - set(playing))
        texts = [(title, 0) for title in table.titles]
        texts += [(" ".join(table.rows[i]).strip(), bisect(playing, i)) for i in others]
        self.table, self.levels = table, len(playing)
        self.clauses = [
            (clause[:MAX_CELL_LENGTH].lower(), below)
            for text, below in texts
            for clause in _CLAUSE_END.split(text)
        ]
        self.on_breaks = [
            text
            for text, below in self.clauses
            if below in (0, self.levels) and is_break(text)
            if lengths_in(text) or not re.search(r"\b(?:reg|late|re-?buy|re-?entr)", text)
        ]

    def level_lengths(self) -> list[float]:
        """The length of each level, if the remarks give just one.

        "20-minute levels" holds for all of them, or up to the next such line if it heads a section.
        "Levels 1-6: 30 minutes" holds for those named.
        """
        general: dict[int, float] = {}
        named: dict[int, float] = {}
        for text, below in self.clauses:
            if not (lengths := set(lengths_in(text))) or is_break(text):
                continue
            length, span = lengths.pop(), _RANGE.match(text)
            is_general = _ABOUT_LEVELS.search(words(text)) and not _ABOUT_SOME.search(words(text))
            if lengths or not (span or is_general) or not 1 <= length <= LONGEST_LEVEL:
                return []
            if span:
                covered = range(int(span[1]) - 1, min(int(span[2] or self.levels), self.levels))
                if any(named.setdefault(level, length) != length for level in covered):
                    return []
            elif general.setdefault(below % self.levels, length) != length:  # footer or title
                return []
        minutes, current = [], 0.0
        for level in range(self.levels):
            current = general.get(level, current)
            minutes.append(named.get(level, current))
        return minutes if all(minutes) else []

    def usual_break(self) -> float | None:
        """The length in "Breaks are 15 minutes", if no other is given."""
        general = [text for text in self.on_breaks if re.search(r"\bbreaks\b|\bevery\b", text)]
        lengths = set(filter(None, map(_break_length, general)))
        return lengths.pop() if len(lengths) == 1 else None

    def scheduled_breaks(self, default: float | None) -> list[float]:
        """The breaks of a sheet that has them only in words: "15-minute break every 4 levels"."""
        breaks = [0.0] * self.levels
        for clause in self.on_breaks:
            every, after = _EVERY.search(clause), _AFTER.search(clause)
            places = [int(n) for n in re.findall(r"\d+", after[1])] if after else []
            places = [*range(0, self.levels, int(every[1]))] if every else places
            is_partial = re.search(r"\b(?:until|first|last)\b", clause)
            places = [n for n in places if 0 < n < self.levels and not is_partial]
            if places and (length := _break_length(clause) or default or self.usual_break()):
                for level in places:
                    breaks[level - 1] = max(breaks[level - 1], length)  # dinner wins
                found = f"{length:g}-minute breaks after level {listed(places)}"
                self.table.note(f"took {found} from the text")
            elif re.search(r"\b(?:every|after|each)\b", clause):
                remedy = ("give", "break_minutes") if places else ("add a row for each break", None)
                self.table.doubt(f"counted no time for {quoted(clause)}; {remedy[0]}", remedy[1])
        return breaks


def _break_length(clause: str) -> float | None:
    """The length of the break in a clause; not the two hours of "every 2 hours"."""
    lengths = lengths_in(re.sub(r"\b(?:every|after) \S+ ?\w*", "", clause))
    return lengths[0] if len(lengths) == 1 else None
