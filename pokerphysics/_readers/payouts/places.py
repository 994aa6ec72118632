"""Read payouts: a list of prizes from first place down, or a table of places and prizes."""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain
from math import isclose

import numpy as np

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array

from ..amounts import is_amount, rough_value
from ..formats.source import Source
from ..headers import stand_upright
from ..labels import YEAR, is_summary, may_be_title, mentions_event, stated_total
from ..loading import readings
from ..notes import Options, Reading, listed, quoted
from ..table import MAX_CELL_LENGTH, MAX_ROWS, Row, Subject, TextTable
from .pasted import PLACES, from_format, from_text, numbered
from .prizes import (
    BOUNTY,
    INCLUDED,
    MONEY,
    UNPAID,
    about_bounties,
    bare_prize,
    check_remarks,
    prizes_in,
    prizes_of,
    without_remarks,
)

_NO_PRIZES = "found no prizes; give one on each line, from first place down"
_DIGIT = re.compile(r"\d").search
_SHARE = re.compile(r"(?i)%|percent|share|prozent").search
_NAMES_PLACES = re.compile(rf"(?i)(?:final table|top \d+)\W+{MONEY}\d\S*(?: each)?")
_ROUNDING = 0.01  # by which rounded prizes may miss their total
_FIELD_SIZE = re.compile(r"(?i)[a-z<>≤≥= ]*\d[\d,]*(?: ?(?:[-–]|to) ?[\d,]+| ?\+)?[a-z ]*")


def read_payouts(source: Source, options: Options) -> Reading[Array]:
    """The prize of each place from the first. The reading's unit is "%" if the file says so."""
    return readings(source, PAYOUTS, options, _read)[0]


def _span(cell: str) -> tuple[int, int] | None:
    """The first and last of the places in a cell such as 3, 3rd or 4-6."""
    span = PLACES.fullmatch(numbered(cell[:MAX_CELL_LENGTH]))
    return (int(span[1]), int(span[2] or span[1])) if span else None


def _are_places(row: Row) -> bool:
    """Whether a row is like "Entries, 1st, 2nd, 3rd": the header of a table that runs across."""
    cells = list(filter(None, row))
    start = 0 if cells and _span(cells[0]) and not is_amount(cells[0]) else 1
    spans = [_span(cell) for cell in cells[start:]]
    return spans[:2] == [(1, 1), (2, 2)] and all(spans) and not (start and _DIGIT(cells[0]))


def _are_field_sizes(row: Row) -> bool:
    """Whether a row is like "Place, 2-9, 10-19": the header of a column for each size of field."""
    sizes = [cell for cell in row if _DIGIT(cell)]
    labels = [cell for cell in row if cell and not _DIGIT(cell)]
    if len(sizes) < 2 or not all(map(_FIELD_SIZE.fullmatch, sizes)) or any(map(_span, labels)):
        return False
    are_spans = not _DIGIT(row[0]) and re.search(r"\d ?[-–] ?\d", sizes[1]) and not labels[1:]
    return bool(are_spans) or "place" in map(PAYOUTS.role, labels)


PAYOUTS = Subject(
    headings={
        "bounty": rf"^(?!.+ (?:{INCLUDED}|excl\w*|without) ).*\b(?:{BOUNTY})",
        "winners": r"winners|finishers|spots|^(?:players|count|qty|quantity)$|(?:number|no) of"
        r"|^(?:places|players) paid$|^paid (?:places|players)$|anzahl|gagnants|ganadores",
        "other": r"players?|name|chips?|stacks?|total|points",
        "prize": r"prizes?|payouts?|pays?|paid|amount|winnings|money|cash|share|each"
        r"|(?<!\d )percent(?:age)?|preis|preisgeld|gewinn|prozent|prix|gains?|premios?",
        "last": r"to|through|until|end|last|max|bis|hasta",
        "place": r"places?|rank|pos|position|finish|platz|rang|puesto|from|first|start|min|von",
    },
    essential=("prize",),
    numbers_per_row=1,
    from_text=from_text,
    from_format=from_format,
    most_rows=100_000,
    is_header=lambda row: _are_places(row) or _are_field_sizes(row),
)


def _read(table: TextTable) -> Reading[Array]:
    _arrange(table)
    places, column = _columns(table)
    totals = _totals(table, column)
    _skip_text(table, places, column)
    is_share = _holds_shares(table, column)
    prizes = prizes_of(table, column, is_share)
    rows = _rows_by_place(table, places, column, prizes)
    paid = np.flatnonzero(prizes[rows])
    if not paid.size:
        raise table.error(0, _NO_PRIZES)
    rows = rows[: paid[-1] + 1]
    if paid.size < len(rows):
        unpaid = next(i for i in rows if not prizes[i])
        raise table.error(unpaid, "it has no prize, though a lower place has; fill it in")
    prizes = prizes[rows]
    _check_rises(table, rows, prizes, is_listed=places is None)
    _check_totals(table, totals, prizes, is_share)
    table.refuse_asides(lambda _, text: _may_be_prize(text, prizes, places is None), "a prize")
    unit = "%" if is_share else "in prizes"
    return Reading(prizes, prizes.size, f"column {table.label(column)}", prizes.sum(), unit)


def _check_rises(table: TextTable, rows: list[int], prizes: Array, *, is_listed: bool) -> None:
    """Refuse a prize above the one before, unless it stands beside its one place."""
    rises = [rows[k + 1] for k in np.flatnonzero(np.diff(prizes) > 0)]
    if rises and is_listed:
        raise table.error(rises[0], "the prizes rise; give first place first, or number the places")
    places = Counter(rows)
    for i in [i for i in rises if places[i] > 1]:
        problem = "these places pay more than the one above, so the amount may be shared among them"
        raise table.error(i, f"{problem}; write what each gets, or give each place a row")
    table.note_rows(rises, "a place pays more than the one above")


def _totals(table: TextTable, column: int) -> dict[int, list[float]]:
    """The amounts that may be the sum of the prizes, by the line of each Total."""
    if any(
        map(
            about_bounties,
            (*dict(table.titles).values(), *table.header, *map(" ".join, table.rows)),
        )
    ):
        return {}  # a total may include them
    rows = zip(table.lines, table.rows, table.column(column), strict=True)
    texts = {n: f"{next(filter(None, row), '')} {cell}" for n, row, cell in rows}
    return {n: amounts for n, text in texts.items() if (amounts := stated_total(text))}


def _check_totals(
    table: TextTable, totals: dict[int, list[float]], prizes: Array, is_share: bool
) -> None:
    """Refuse a Total that the prizes miss. One of money says nothing about percentages."""
    paid = prizes.sum()
    for line, amounts in totals.items():
        is_met = any(isclose(paid, each, rel_tol=_ROUNDING) for each in amounts)
        if not is_met and (100 in amounts) >= is_share and amounts[0] >= prizes[0]:
            raise InputError(
                f"{table.unit} {line}: the total is {amounts[0]:,.15g}, but the {prizes.size:,} "
                f"prizes add up to {paid:,.15g}; correct them, or remove the total"
            )


def _may_be_prize(text: str, prizes: Array, is_listed: bool) -> bool:
    """Whether a skipped line is like "Final table $100", or like "Ann $500" above a bare list."""
    amounts = [rough_value(bare_prize(p)) for p in prizes_in(text) if not YEAR.fullmatch(p)]
    if _NAMES_PLACES.fullmatch(text):
        return max(amounts, default=0) <= float(prizes[-1])
    is_named = is_listed and len(text.split()) < 4 and not may_be_title(text)
    return is_named and any(prizes[0] <= amount < prizes.sum() * 3 for amount in amounts)


def _arrange(table: TextTable) -> None:
    """Give each place or span of places a row."""
    if table.unit != "line" and all(table.filled(i) == 1 for i in range(len(table.rows))):
        parted = from_text(replace(table, rows=[(table.text(i),) for i in range(len(table.rows))]))
        if parted.header != table.header:
            table.rows, table.lines, table.header = parted.rows, parted.lines, parted.header
    if _are_places(table.header):
        first = [_span(cell) for cell in table.header].index((1, 1))
        labels = ("-".join(filter(None, row[:first])) or "prize" for row in table.rows)
        rows = [(table.heading(k), *table.column(k)) for k in range(first, len(table.header))]
        table.rows, table.lines = rows, table.lines[:1] * len(rows)
        table.header = ("place", *labels)
    are_shares = all(cell.endswith("%") for cell in table.rows[0] if cell)
    if are_shares and len(table.rows) == 1 and not table.header:
        table.rows, table.lines = list(zip(table.rows[0])), table.lines * len(table.rows[0])
    stand_upright(table)


def _columns(table: TextTable) -> tuple[int | None, int]:
    """The column of the places, if there is one, and that of the prizes: money before shares."""
    if _are_field_sizes(table.header):
        sizes = [k for k, heading in enumerate(table.header) if _DIGIT(heading)]
        headed = [k for k in table.headed("place") if k not in sizes]
        return headed[0] if headed else sizes[0] - 1, _only(table, sizes)
    numeric = table.columns_of(_DIGIT)
    free = [k for k in numeric if not table.role(k)]
    wanted = table.wanted_column()
    prizes = table.headed("prize") if wanted is None else [wanted]
    prizes = [k for k in prizes if any(map(_DIGIT, table.column(k)))]
    ranks = [k for k in free if k < max(prizes or free) or _span(numeric[k][0]) == (1, 1)]
    ranks = table.headed("place") or [k for k in ranks if k not in prizes and table.width > 1][:1]
    ends = [_last_places(table, k) for k in ranks[:1]]
    prizes = prizes or [k for k in free if k not in ranks + ends]
    if not prizes and table.width > 1 and numeric:
        raise table.error(0, "no column is headed as the prizes; choose one with", "column")
    money = [k for k in prizes if not _holds_shares(table, k)]
    return ranks[0] if ranks else None, _only(table, money or prizes or [0])


def _holds_shares(table: TextTable, column: int) -> bool:
    cells = (without_remarks(cell)[0] for cell in table.column(column) if "%" in cell)
    return any(map(_SHARE, chain([table.heading(column)], cells)))


def _only(table: TextTable, columns: list[int]) -> int:
    if (wanted := table.wanted_column()) is not None:
        return wanted
    if len(columns) > 1:
        choices = listed([table.label(k) for k in columns], 12)
        raise table.error(0, f"columns {choices} may each hold the prizes; choose with", "column")
    return columns[0]


def _last_places(table: TextTable, places: int | None) -> int | None:
    """The column of the places at which spans end: it is headed so, or starts as the places do."""
    if headed := [k for k in table.headed("last") if any(map(_span, table.column(k)))]:
        return headed[0]
    if places is None or table.role(places + 1) not in (None, "place") or table.width < 3:
        return None
    return places + 1 if any(row[places : places + 2] == ("1", "1") for row in table.rows) else None


def _skip_text(table: TextTable, places: int | None, column: int) -> None:
    """Skip totals, the titles above the first prize, and the footers below the last."""
    totals = [i for i, row in enumerate(table.rows) if is_summary(next(filter(None, row), ""))]
    table.skip(totals, "totals", is_certain=True)
    cells = table.column(column if places is None else places)
    is_row = _span if places is not None else lambda cell: is_amount(bare_prize(cell))
    rows = [i for i, cell in enumerate(cells) if is_row(cell)] or [len(cells)]
    has_prize = [is_amount(cell) for cell in table.column(column)]

    def is_text(i: int) -> bool:
        if rows[0] <= i <= rows[-1]:
            return not _DIGIT(table.text(i)) and not (places is None and UNPAID(cells[i]))
        is_about_event = mentions_event(table.text(i)) or about_bounties(table.text(i))
        is_title = i < rows[0] and (places is not None or not table.headed("prize"))
        is_bare = is_title or cells[i].endswith("+") or not _DIGIT(table.text(i))
        return bool(is_about_event or (is_bare and not has_prize[i]))

    texts = list(filter(is_text, range(len(cells))))
    check_remarks(table, column, [*dict(table.titles).values(), *map(table.text, texts)])
    table.skip(texts, "text")
    if not table.rows:
        raise table.error(0, _NO_PRIZES)


def _rows_by_place(table: TextTable, places: int | None, column: int, prizes: Array) -> list[int]:
    """The row of each place from the first. A span such as 4-6 pays its prize to each."""
    spans = sorted(_spans(table, places, column))
    # A list of steps names only the first place of each, as the JSON objects of ICM programs do.
    # Any other list is taken for one if it ends as they do, by naming where the last step ends.
    is_object = table.unit == "item" and not table.header
    are_single = all(first == last for first, last, _ in spans)
    (start, _, step), (end, _, final) = (spans * 2)[-2:]
    is_closed = end > start + 1 and prizes[final] in (0, prizes[step])
    rows: list[int] = []
    for first, last, i in spans:
        if rows and first > len(rows) + 1 and are_single and (is_closed or is_object):
            table.note("paid each place that is not listed like the one above it")
            rows += rows[-1:] * (first - 1 - len(rows))
        if first != len(rows) + 1:
            problem = f"place {first} comes where place {len(rows) + 1} is due"
            raise table.error(i, f"{problem}; give each place from 1 once, or spans such as 4-6")
        rows += [i] * (last - first + 1)
    return rows


def _spans(table: TextTable, places: int | None, column: int) -> list[tuple[int, int, int]]:
    """The first and last place of each row, and its index."""

    def span(i: int, k: int) -> tuple[int, int]:
        if not (found := _span(table.cell(i, k))):
            text = quoted(table.cell(i, k) or table.text(i))
            raise table.error(i, f"{text} is no place; write one such as 3, 3rd or 4-6")
        return found

    ends = None if _are_field_sizes(table.header) else _last_places(table, places)
    winners = [k for k in table.headed("winners") if k != column and k in table.columns_of(_DIGIT)]
    if places is not None:  # then "Players" may be the size of the field
        is_first = _span(table.cell(0, places)) == (1, 1) and ends is None
        winners = [k for k in winners if is_first and _span(table.cell(0, k)) in (None, (1, 1))]
    spans, last = [], 0
    for i in range(len(table.rows)):
        first, last = (last + 1, last + 1) if places is None or winners else span(i, places)
        if winners:
            last = first + span(i, winners[0])[0] - 1
        elif ends is not None and not UNPAID(table.cell(i, ends)):
            last = span(i, ends)[1]
        if not first <= last <= MAX_ROWS:
            raise table.error(i, f"'{first}-{last}' is no place or span of them; correct it")
        spans.append((first, last, i))
    return spans
