"""Read counts of the players left so far."""

import re
from dataclasses import replace
from itertools import accumulate, pairwise
from statistics import mode
from typing import Any

from pokerphysics._support import checks

from .amounts import amounts, rough_value
from .formats.source import Source
from .labels import is_caption, is_summary
from .loading import readings
from .notes import Options, Reading, listed, quoted
from .patterns import DIGITS, SPACED_DIGITS, headings_in, standalone
from .sheets.blinds import is_break
from .table import MAX_CELL_LENGTH, Subject, TextTable, words
from .times import (
    DAY,
    WITH_COLON,
    WITH_UNIT,
    clock_period,
    duration,
    has_unit,
    parse_time_of_day,
    time_of_day,
    unit_of,
)

_SCALES = {"level": "levels completed", "play": "minutes of play", "clock": "clock time"}
_DIGIT = re.compile(r"\d")
_AFTER_COUNT = re.compile(r" ?(?:/|of) ?[\d,. ]+$| (?:players|left|remain).*")
_LEVEL = re.compile(r"(?:[^\W\d]++[ .#]*+)*+(\d{1,4}(?:[.,]\d\d?)?(?:[eE]\+?0?\d)?)\.?")
_LONGEST_GAP = 8 * 60  # minutes between two counts; a longer one is an overnight stop
_COUNT = rf"(?:(?<!\S)-)?{DIGITS}(?: ?(?:/|of) ?{DIGITS})?"
_VALUE = re.compile(
    rf"(?:level|round|lvl) ?{DIGITS}|{WITH_COLON}|\d\d? ?[ap]m\b|{WITH_UNIT}|{standalone(_COUNT)}",
    re.IGNORECASE,
)
_SKIPPED_COUNT = re.compile(
    rf"(?i)(?:(?:level|round) \d+|{WITH_COLON})\W+\d[\d,.]*(?: +(?:left|players|remain)|$)"
)


def _from_text(table: TextTable) -> TextTable:
    """Pasted lines such as "After level 5: 120 players" as rows of their values."""
    texts = table.column(0)
    rows = [tuple(_VALUE.findall(text[:MAX_CELL_LENGTH])) for text in texts]
    if not (widths := [len(row) for row in rows if len(row) > 1]):
        return table
    width = 2 if 2 in widths else mode(widths)
    first = [len(row) for row in rows].index(width)
    for i, row in enumerate(rows):
        if len(row) == width + 1 and re.fullmatch(SPACED_DIGITS, count := " ".join(row[-2:])):
            rows[i], first = (*row[:-2], count), min(i, first)
        elif len(row) not in (0, 1, width) and (i > first or texts[i][0].isdecimal()):
            raise table.error(i, f"{quoted(texts[i])} is unlike the other lines; write it as those")
    titles = (text for text in reversed(texts[:first]) if not re.search(r"\d", text))
    headers = (headings_in(text, table.subject) for text in titles)
    header = next((headings for headings in headers if len(headings) == width), ())
    table.skip((i for i, row in enumerate(rows) if len(row) != width), "text")
    return replace(table, rows=[row for row in rows if len(row) == width], header=header)


COUNTS = Subject(
    headings={
        "other": r"entries|entrants|registered|eliminated|out|busted|paid|percent|average|avg|stack"
        r"|chips|blinds?|tables|day|date$|duration|length|total",
        "left": r"players? (?:left|remaining)|left|remaining|remain|survivors|alive|still in",
        "players": r"players?|field|count|spieler|joueurs|jugadores",
        "elapsed": r"elapsed(?: time| minutes)?|time elapsed|clock minutes",
        "clock": r"clock(?: time)?|time of day|timestamp|uhrzeit",
        "play": r"minutes? of play|(?:play|playing) (?:time|minutes)|minutes?|mins?|hours|play",
        "level": r"(?:completed |after )?levels?(?: completed)?|lvl|rounds?|niveau|nivel",
        "time": r"time|zeit|heure|hora",
    },
    essential=("left", "players"),
    numbers_per_row=2,
    from_text=_from_text,
    most_rows=100_000,
)


def read_counts(source: Source, options: Options) -> Reading[dict[str, Any]]:
    """The arguments of `Observations`, from the one table of players left in a file."""
    if options.by is not None:
        checks.choice(options.name("by"), options.by, _SCALES)
    if options.start is not None:
        parse_time_of_day(options.name("start"), options.start)
    return readings(source, COUNTS, options, _read)[0]


def _read(table: TextTable) -> Reading[dict[str, Any]]:
    numeric = table.columns_of(_DIGIT.search, 2)
    count = _count_column(table, numeric)
    when, scale = _time_column(table, {i: cells[-1] for i, cells in numeric.items() if i != count})
    _skip_text(table, when, count)
    cells = [_AFTER_COUNT.sub("", cell) for cell in table.column(count)]
    counts: dict[float, float] = {}
    lefts, times = amounts(table, cells).tolist(), _times(table, when, scale)
    for i, (left, time) in enumerate(zip(lefts, times, strict=True)):
        if left < 1 or not left.is_integer():
            raise table.error(i, f"{quoted(cells[i])} players left is no whole number from 1")
        if counts.setdefault(time, left) != left:
            problem = f"a second count for {quoted(table.cell(i, when))}"
            raise table.error(i, f"{problem}; keep one count for each time, of one event")
    is_stated = re.search("complet|after|end|done|played|finished", words(table.heading(when)))
    if scale == "level" and not (is_stated or table.options.by):
        table.note("took each count as made at the end of its level")
    column = f"column {table.label(count)} by {_SCALES[scale]} in {table.label(when)}"
    result = {"times": [*counts], "players_left": [*counts.values()], "by": scale}
    return Reading(result, len(counts), column, counts[max(counts)], "left at the last count")


def _count_column(table: TextTable, numeric: dict[int, list[str]]) -> int:
    """The column headed as players left; else, of two unnamed, the one that falls or the last."""
    if (wanted := table.wanted_column()) is not None:
        return wanted
    if not (found := table.headed("left") or table.headed("players")):
        found = [i for i in numeric if not (table.role(i) or _scale(None, numeric[i][-1]))]
        if len(numeric) == len(found) == 2:
            falls = [i for i in found if rough_value(numeric[i][-1]) < rough_value(numeric[i][0])]
            found = (falls or found)[-1:]
    if len(found) != 1:
        problem = "cannot tell which column holds the players left; head it 'players left'"
        among = listed([table.label(i) for i in found or numeric]) or "them"
        raise table.error(0, f"{problem}, or choose among {among} with", "column")
    return found[0]


def _time_column(table: TextTable, examples: dict[int, str]) -> tuple[int, str]:
    """Of the columns that hold these cells, that of the times, and what it counts."""
    by, free = table.options.by, examples.keys() - table.headed("other", *COUNTS.essential)
    scales = {i: _scale(table.role(i), examples[i]) for i in sorted(free)}
    order = ["clock", "play", "level"] if table.options.start else ["play", "level", "clock"]
    for scale in [by] if by else order:
        if found := [i for i in scales if scales[i] == scale]:
            return found[0], scale
    if not scales:
        raise table.error(0, "found no column of times; add one headed level, minute or time")
    if by is None or len(scales) > 1:
        problem = f"cannot tell what column {table.label(min(scales))} counts"
        remedy = f"{problem}; head it level, minute or clock"
        if len(scales) > 1:
            raise table.error(0, remedy)
        raise table.error(0, f"{remedy}, or give level, play or clock as", "by")
    return min(scales), by


def _scale(role: str | None, cell: str) -> str | None:
    """What a column counts, by the role of its heading or else by the form of a cell."""
    if role == "time" and time_of_day(cell) is None and not has_unit(cell):
        return None
    if role or COUNTS.role(cell) == "level":
        return "clock" if role in ("elapsed", "time") else role or "level"
    return "clock" if re.search(r"\d(?::\d| ?[ap]m)", cell.lower()) else None


def _skip_text(table: TextTable, when: int, count: int) -> None:
    """Keep the rows that are counts: no totals, breaks or captions, nor times with no count yet."""
    has_time = [bool(_DIGIT.search(cell)) for cell in table.column(when)]
    first = 0 if table.header or True not in has_time else has_time.index(True)

    def is_text(i: int, row: tuple[str, ...]) -> bool:
        is_remark = any(map(is_break, row)) or not _DIGIT.search(table.cell(i, count))
        is_about = i < first or is_caption(row) or is_summary(next(filter(None, row)))
        return is_about or (is_remark and not has_time[i])

    table.skip((i for i, row in enumerate(table.rows) if is_text(i, row)), "text")
    uncounted = (i for i, cell in enumerate(table.column(count)) if not cell)
    table.skip(uncounted, "times with no count", is_certain=True)
    if not table.rows:
        raise table.error(0, "found no count of players; give rows such as 5,120 under level,left")
    table.refuse_asides(
        lambda n, text: n > table.lines[0] and _SKIPPED_COUNT.search(text), "a count"
    )


def _times(table: TextTable, column: int, scale: str) -> list[float]:
    """The times in a column: levels, lengths, or the minutes from the first deal."""
    cells, start = table.column(column), table.options.start
    if scale == "clock" and table.role(column) != "elapsed":
        of_day = [cell for cell in cells if time_of_day(cell) is not None]
        if start is not None and len(of_day) == len(cells):
            return _since(table, cells, parse_time_of_day(table.options.name("start"), start))
        starts_at_zero = re.fullmatch(r"0?0:[\d:]+", cells[0]) and cells[0] == min(cells)
        if not all(map(has_unit, of_day)) and not starts_at_zero:
            problem = f"{quoted(of_day[0])} may be a time of day; write all times alike"
            remedy = "give the time of the first deal, or 0:00 if it is time elapsed, with"
            raise table.error(cells.index(of_day[0]), f"{problem}, and {remedy}", "start")
    times = []
    for i, cell in enumerate(cells):
        time = duration(cell, unit_of(table.heading(column)))
        if scale == "level":
            time = float(match[1].replace(",", ".")) if (match := _LEVEL.fullmatch(cell)) else None
        if time is None:
            problem = f"{quoted(cell)} does not give the {_SCALES[scale]}"
            raise table.error(i, f"{problem}; correct it, or give", "by")
        times.append(time)
    return times


def _since(table: TextTable, cells: list[str], start: float) -> list[float]:
    """The minutes from the first deal to each time of day, across noon and midnight."""
    times = [time_of_day(cell) or 0.0 for cell in cells]
    dates = [cell[:10] if cell[4:5] == "-" else "" for cell in cells]
    period, order = clock_period(cells) if start else DAY, list(range(len(times)))
    steps = [(after - before) % period for before, after in pairwise(times)]
    if 2 * sum(step > period / 2 for step in steps) > len(steps):  # the latest count comes first
        order.reverse()
    gaps = [(b - a) % period for a, b in pairwise([start, *(times[i] for i in order)])]
    for gap, (i, j) in zip(gaps, pairwise([order[0], *order]), strict=True):
        is_next_day = dates[i] != dates[j] and times[j] >= times[i]
        if is_next_day or gap > (0.75 * period if i == j else _LONGEST_GAP):
            problem = f"is out of order, before {table.options.name('start')} or on another day"
            raise table.error(j, f"{quoted(cells[j])} {problem}; count several days by level")
    elapsed = dict(zip(order, accumulate(gaps), strict=True))
    return [elapsed[i] for i in range(len(times))]
