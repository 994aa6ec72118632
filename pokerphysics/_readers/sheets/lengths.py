"""The lengths of a blind sheet's levels and breaks: from its columns, or from text about them."""

import re
from itertools import pairwise

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError

from ..amounts import is_failed_number
from ..notes import listed, quoted
from ..table import words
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
from .remarks import Remarks

_Lengths = dict[int, float]

_TWO_READINGS = 120  # levels last so many minutes in a main event, or seconds in a hyper-turbo
_NO_TIME = re.compile(r"(?i)\b(?:after (?:the )?(?:\w+ )?break|overnight|end of day)\b")


def lengths_and_breaks(
    sheet: Sheet, playing: list[int], pauses: list[int]
) -> tuple[list[float], list[float]]:
    """The minutes of each level, and of the break after it."""
    table, options, pause = sheet.table, sheet.table.options, None
    remarks = Remarks(table, playing)
    if options.break_minutes is not None:
        name = options.name("break_minutes")
        pause = parse_duration(name, options.break_minutes, may_be_zero=True)
    if {"minutes", "clock_minutes"} <= set(table.header):
        lengths, breaks = _from_forecast(sheet, playing)
        return _level_lengths(sheet, playing, lengths, remarks), breaks
    unit = _unit(sheet, playing, pauses, remarks)
    lengths = _row_lengths(sheet, sorted(playing + pauses), unit)
    minutes = _level_lengths(sheet, playing, lengths, remarks)
    pause = remarks.usual_break() if pause is None else pause
    breaks = _breaks(sheet, playing, lengths, unit, pause)
    return minutes, breaks or remarks.scheduled_breaks(minutes, pause)


def _level_lengths(
    sheet: Sheet, playing: list[int], lengths: _Lengths, remarks: Remarks
) -> list[float]:
    """As the user gives them, or else the columns, or else the text."""
    table, option = sheet.table, sheet.table.options.name("level_minutes")
    if table.options.level_minutes is not None:
        given = parse_duration(option, table.options.level_minutes)
        if any(lengths[i] not in (0, given) for i in playing):
            table.note(f"replaced the lengths with the {given:g} minutes of", "level_minutes")
        return [given] * len(playing)
    if "minutes" in sheet or "start" in sheet:
        return _stated(sheet, playing, lengths)
    if not (minutes := remarks.level_lengths()):
        raise InputError(f"it gives no level lengths; add a column of minutes, or give {option}")
    found = listed([f"{length:g}" for length in dict.fromkeys(minutes)])
    table.note(f"took the level length of {found} minutes from the text")
    return minutes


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
    first = sheet.cell(playing[0], "level")
    if first.isdecimal() and int(first) > 1:  # the first row's time covers all the earlier levels
        minutes[0] /= int(first)
        if len(set(minutes[:2])) > 1 and table.options.level_minutes is None:
            problem = f"the table starts at level {first}, and does not say how long that is"
            raise table.error(playing[0], f"{problem}; read its sheet, or give", "level_minutes")
    return dict(zip(playing, minutes.tolist(), strict=True)), [*breaks.clip(0).tolist(), 0]


def _unit(sheet: Sheet, playing: list[int], pauses: list[int], remarks: Remarks) -> str | None:
    """The unit of the lengths: as the user or the heading states, or else by their size."""
    table, options = sheet.table, sheet.table.options
    if options.length_unit is not None:
        return checks.choice(options.name("length_unit"), options.length_unit, UNITS)
    unit = unit_of(sheet.heading("minutes" if "minutes" in sheet else "start"))
    if unit not in (None, "minutes"):
        return unit
    if any(_is_in_seconds(sheet.cell(i, "minutes"), None) for i in playing + pauses):
        return "mm:ss"
    cells = [cell for i in playing if duration(cell := sheet.cell(i, "minutes"))]
    sizes = [duration(cell) or 0 for cell in cells] or [0]
    is_bare = not unit and all(re.fullmatch(r"[\d.,]+", cell) for cell in cells)
    rests = [size for i in pauses if (size := duration(sheet.cell(i, "minutes")))]
    if is_bare and min(sizes) >= 60 and max(sizes + rests) > LONGEST_LEVEL:
        unit = "ms" if min(sizes) >= 60_000 else "seconds"
        table.note(f"read {cells[0]} as {_minutes(cells[0], unit):g} minutes")
        return unit
    # A workbook stores a typed 2:00 as 2:00:00, which elsewhere is plainly two hours.
    are_clocks = all(has_colon(c) and (c.count(":") == 1 or table.unit == "row") for c in cells)
    is_long = min(sizes) >= _TWO_READINGS if is_bare else sizes[0] >= _TWO_READINGS or unit
    if not ((is_bare or are_clocks) and is_long and min(sizes) >= 60):
        return unit
    short = "seconds" if is_bare else "mm:ss"
    stated = [*remarks.level_lengths(), _gap(sheet, playing[0], playing[0] + 1)][0]
    if stated == _minutes(cells[0], short):
        return short
    if stated == sizes[0] or min(rests, default=60) < 60 or options.level_minutes is not None:
        return unit
    problem = f"{quoted(cells[0])} may be {sizes[0]:g} minutes or {sizes[0] / 60:g}"
    remedy = f"write the unit in the heading, or give {'minutes' if is_bare else 'h:mm'} or {short}"
    raise table.error(playing[0], f"{problem}; {remedy} as", "length_unit")


def _gap(sheet: Sheet, first: int, second: int) -> float | None:
    """The minutes between the starts of two rows, if both have a time of day."""
    cells = [sheet.cell(i, "start") for i in (first, second) if i < len(sheet.table.rows)]
    times = [time for time in map(time_of_day, cells) if time is not None]
    return (times[1] - times[0]) % clock_period(cells) if len(times) == 2 else None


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
    breaks, has_any = [], is_in_gap
    for level, following in pairwise(playing):
        rows = [i for i in range(level + 1, following) if i in lengths]
        own = [i for i in rows if table.lines[i] not in copies and lengths[i]]
        found = {i: lengths[i] if i in own else _mentioned(sheet, i, unit) for i in rows}
        is_announced = any(map(is_break, table.rows[level])) or has_break_flag(sheet, level)
        if is_announced and not found and not is_in_gap:
            found = {level: _mentioned(sheet, level, unit)}
        timed = [i for i in found if not _NO_TIME.search(table.text(i))]
        length, has_any = sum(found.values()), has_any or bool(timed)
        if not length and (unstated := [i for i in timed if sheet.cell(i, "minutes") != "0"]):
            gap = _gap(sheet, level, following) if lengths[level] else None
            stated = default if gap is None else max(gap - lengths[level], 0)
            if stated is None:
                problem = "the break has no length; write one, or give its minutes, or 0, as"
                raise table.error(unstated[0], problem, "break_minutes")
            length = stated
        breaks.append(length)
    return [*breaks, 0] if has_any or any(breaks) else []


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
