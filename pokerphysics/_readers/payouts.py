"""Read payouts: a list of prizes from first place down, or a table of places and prizes."""

import re

import numpy as np

from pokerphysics._support.types import Array

from .amounts import CURRENCY, SUFFIX, amounts
from .formats.source import Source
from .headers import stand_upright
from .labels import is_summary
from .loading import readings
from .notes import Options, Reading, listed, quoted
from .table import MAX_CELL_LENGTH, MAX_ROWS, Subject, Table

_DIGIT = re.compile(r"\d").search
_PLACE = r"#?(\d{1,7})(?:st|nd|rd|th|\.)?"
_PLACES = rf"(?:places? )?{_PLACE}(?: ?(?:[-–—]|to|through) ?{_PLACE})?(?: places?)?[.:)]?"
_PRIZE = rf"(?:{CURRENCY} ?)?(?!0\d)\d(?:[\d.,' ]*\d)?(?: ?(?:{SUFFIX}))?(?: ?(?:{CURRENCY}|%))?"
_LINE = re.compile(
    rf"(?i)(?:[-*•] )?(?P<places>{_PLACES})(?: *[-–—:=] *| +)(?P<prize>{_PRIZE})"
    r"(?: each)?(?: *\([^()]*\)| +[\d.,]+ ?%)?"
)
_SHARE = re.compile(r"(?i)%|percent|share").search


def read_payouts(source: Source, options: Options) -> Reading[Array]:
    """The prize of each place from the first. The reading's unit is "%" if the file says so."""
    return readings(source, PAYOUTS, options, _read)[0]


def _from_format(blank: Table, lines: list[str]) -> list[Table]:
    """The line 500,300,200, which falls as prizes do, as three prizes and not as one."""
    text = "\n".join(lines).strip()
    prizes = text.split(",") if re.fullmatch(r"[1-9]\d{0,14}(?:,[1-9]\d{0,14})+", text) else []
    is_list = prizes and prizes == sorted(prizes, key=int, reverse=True)
    return [blank.of((1, (prize,)) for prize in prizes)] if is_list else []


def _from_text(table: Table) -> Table:
    """Lines such as "4th-6th: $500" as places and prizes, or one line as a list of prizes."""
    texts = table.column(0)
    lines = [_LINE.fullmatch(text[:MAX_CELL_LENGTH]) for text in texts]
    places = [line[2] for line in lines if line]
    is_spaced = any(re.fullmatch(r"\d+(?: \d{3})+\D*", text) for text in texts)  # as 1 500 is
    if places[:2] == ["1", "2"] or ("1" in places and not is_spaced):
        table.rows = [m.group("places", "prize") if m else (texts[i],) for i, m in enumerate(lines)]
        table.header = ("place", "prize")
    elif len(texts) == 1 and not re.search(r"\d 0\d\d", texts[0]):
        table.rows = [tuple(re.split(r",? +(?![/%])| */ *", re.sub(r"^\D*: *", "", texts[0])))]
    return table


PAYOUTS = Subject(
    headings={
        "other": r"players?|name|chips?|stacks?|total",
        "prize": r"prizes?|payouts?|pays?|paid|amount|winnings|money|cash|share"
        r"|(?<!\d )percent(?:age)?|preis|gewinn|prix|gains?|premios?",
        "place": r"places?|rank|pos|position|finish|platz|rang|puesto",
    },
    essential=("prize",),
    numbers_per_row=1,
    could_hold=_DIGIT,
    from_text=_from_text,
    from_format=_from_format,
)


def _read(table: Table) -> Reading[Array]:
    columns = ([table.heading(k), *table.column(k)] for k in range(table.width))
    shares = [k for k, cells in enumerate(columns) if any(map(_SHARE, cells))]
    table.rows = [tuple(re.sub(r"(?i) ?%$| each$", "", cell) for cell in row) for row in table.rows]
    stand_upright(table)
    places, column = _columns(table, shares)
    totals = (i for i, row in enumerate(table.rows) if is_summary(row[0]))
    table.skip(totals, "totals", doubt=lambda _: False)
    table.skip((i for i in range(len(table.rows)) if not _DIGIT(table.text(i))), "text")
    if not table.rows:
        raise table.error(0, "found no prizes; give one on each line, from first place down")
    rows = list(range(len(table.rows))) if places is None else _rows_by_place(table, places)
    prizes = amounts(table, table.column(column))[rows]
    rises = [rows[k + 1] for k in np.flatnonzero(np.diff(prizes) > 0)]
    table.check(rises, "it pays more than the place above")
    unit = "%" if column in shares else "in prizes"
    return Reading(prizes, prizes.size, f"column {table.label(column)}", prizes.sum(), unit)


def _columns(table: Table, shares: list[int]) -> tuple[int | None, int]:
    """The column of the places, if there is one, and that of the prizes: money before shares."""
    wanted, free = table.wanted_column(), [k for k in table.columns_of(_DIGIT) if not table.role(k)]
    prizes = table.headed("prize") if wanted is None else [wanted]
    places = table.headed("place") or [k for k in free if k < max(prizes or free)][:1]
    prizes = prizes or [k for k in free if k not in places] or [0]
    if len(prizes := [k for k in prizes if k not in shares] or prizes) > 1:
        choices = listed([table.label(k) for k in prizes])
        raise table.error(0, f"columns {choices} may each hold the prizes; choose with", "column")
    return places[0] if places else None, prizes[0]


def _rows_by_place(table: Table, column: int) -> list[int]:
    """The row of each place from the first. A span such as 4-6 pays its prize to each."""
    spans = []
    for i, cell in enumerate(table.column(column)):
        span = re.fullmatch(_PLACES, cell, re.IGNORECASE)
        if not span or not int(span[1]) <= int(span[2] or span[1]) <= MAX_ROWS:
            text = quoted(cell or table.text(i))
            raise table.error(i, f"{text} is no place; write one such as 3, 3rd or 4-6")
        spans.append((int(span[1]), int(span[2] or span[1]), i))
    rows: list[int] = []
    for first, last, i in sorted(spans):
        if first != len(rows) + 1:
            problem = f"place {first} comes where place {len(rows) + 1} is due"
            raise table.error(i, f"{problem}; give each place from 1 once")
        rows += [i] * (last - first + 1)
    return rows
