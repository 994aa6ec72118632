"""Read lists of chip counts."""

import re
from dataclasses import dataclass

import numpy as np

from pokerphysics._support.types import Array

from .amounts import (
    CURRENCY,
    amounts,
    are_whole_numbers,
    heading_unit,
    is_amount,
    is_broken_off,
    is_failed_number,
    rough_value,
)
from .formats.hand_histories import hands
from .formats.source import Source
from .headers import stand_upright
from .labels import figure_labels, is_caption, is_event_label, skip_figures
from .loading import readings
from .notes import Options, Reading, listed, printable, quoted
from .pasted.stacks import BUSTED, from_text, likely_chips
from .table import Subject, TextTable

STACKS = Subject(
    headings={
        "derived": r"bbs?|big blinds?|blinds?|percent|share|change|diff|gain|avg|average|start"
        r"|starting|initial|previous|leader|denomination",
        "rank": r"rank|ranking|place|platz|rang",
        "chips": r"chip ?counts?|chip ?stacks?|stack ?sizes?|chips?|stacks?|jetons|tapis|fichas",
        "other": r"seat|table|pos|position|id|number|no|nr|age|phone|zip|year|date|time|level"
        r"|prize|payout|winnings|earnings|cash|usd|eur|icm|equity|bounty|bounties|points|rebuys?"
        r"|add ?ons?|buy ?ins?|entries|hands",
        "player": r"players?|name|nickname|spieler|joueur|jugador",
        "text": r"country|city|home|hometown|notes?|status",
    },
    essential=("chips",),
    numbers_per_row=1,
    # Three digits, a suffix, or either end of the line; but no date, time or "Day 2".
    could_hold=re.compile(
        r"(?i)(?<![\w/#.,©])(?<!\d[-:])(?<!© )(?<!day )(?<!level )(?<!table )"
        r"\d(?:[\d.,']{2,}+(?![-/:]\d)|[\d.]* ?[km]\b|\d?\W*$)"
        r"|(?:day|level|table) +\d\S\S|^\d+ "
    ).search,
    from_text=from_text,
    from_format=hands,
)

_BUSTED = re.compile(rf"{BUSTED}|[-–—]", re.IGNORECASE)
_VACANT = re.compile(rf"(?:seat \d+\W+)?(?:empty|vacant|open|{BUSTED})", re.IGNORECASE)
_MISTYPED = re.compile(r"\W*\d\S*|\S+ \d[\d.,]{4,}")  # "12O00", "approx. 45,000"
_MOST_STRAYS, _SOLID = 3, 5  # rows: beside a list, and in one that has no blank line


@dataclass(frozen=True)
class ChipList:
    """The players of a list, in its order. `chips` is 0 for those who are out."""

    chips: Array
    _name_cells: list[list[str]]

    @property
    def stacks(self) -> Array:
        """The chips of the players who have any."""
        return self.chips[self.chips > 0]

    @property
    def names(self) -> tuple[str, ...]:
        """A name that is safe to print for each entry of `chips`; empty where the list has none."""
        cells = zip([""] * self.chips.size, *self._name_cells, strict=True)
        return tuple(printable(" ".join(" ".join(parts).split())) for parts in cells)


def read_chip_list(source: Source, options: Options) -> Reading[ChipList]:
    """The one list in a file."""
    return readings(source, STACKS, options, _read)[0]


def read_chip_lists(source: Source, options: Options) -> list[Reading[ChipList]]:
    """Each of the lists in a file."""
    return readings(source, STACKS, options, _read, several=True)


def _read(table: TextTable) -> Reading[ChipList]:
    stand_upright(table)
    numeric = table.columns_of(is_amount)
    chips = _chip_column(table, numeric)
    texts = [i for i in range(table.sample().width) if i not in numeric and i != chips]
    _skip_text(table, chips, texts)
    _settle_strays(table, chips)
    labels = figure_labels(table, chips, texts)
    values, size = _counts(table, chips, labels), len(table.rows)
    skip_figures(table, labels, values)
    if labels or len(table.rows) < size:
        values = _counts(table, chips, {})
    _refuse_several_lists(table, chips, texts)
    _check_counts(table, chips, values)
    named = table.headed("player") or [i for i in texts if not table.role(i)][:1]
    result = ChipList(values, [table.column(i) for i in named if i != chips])
    column = f"column {table.label(chips)}"
    return Reading(result, result.stacks.size, column, float(values.sum()), "chips")


def _chip_column(table: TextTable, numeric: dict[int, list[str]]) -> int:
    """The column of the chips: as the user says, or by its heading, or else by its content."""
    if (wanted := table.wanted_column()) is not None:
        return wanted
    if headed := table.headed("chips"):
        candidates = [i for i in headed if i in numeric] or headed[:1]
    else:
        candidates = list(numeric) if table.width == 1 else likely_chips(table, numeric)
    if len(candidates) == 1:
        return candidates[0]
    if not numeric:
        text = quoted(table.text(0))
        raise table.error(0, f"found no chip counts in {text}; give each player a number")
    columns = candidates or list(numeric)
    choices = listed([f"{table.label(i)} ({numeric[i][0]})" for i in columns])
    problem = "several columns may hold the chips" if candidates else "no column looks like chips"
    are_lists = len(candidates) > 1 and candidates[1] - 1 not in numeric and not table.header
    choices += "; put side-by-side lists below each other, or else" if are_lists else ";"
    row = table.column(columns[0]).index(numeric[columns[0]][0])
    raise table.error(row, f"{problem}: {choices} choose one with", "column")


def _skip_text(table: TextTable, chips: int, texts: list[int]) -> None:
    """Skip titles, footers and empty seats. A player with no count is refused."""
    cells = table.column(chips)
    if are_whole_numbers(cells):
        return
    is_count = [is_amount(cell) or bool(_BUSTED.fullmatch(cell)) for cell in cells]
    if True not in is_count:
        problem = f"column {table.label(chips)} holds no chip counts"
        raise table.error(0, f"{problem}; choose another with", "column")
    first, end = is_count.index(True), len(cells) - is_count[::-1].index(True)
    others = [i for i, counted in enumerate(is_count) if not counted]
    for i in others:
        row, count, names = table.rows[i], cells[i], [table.cell(i, column) for column in texts]
        is_vacant = names and not count and (not any(names) or any(map(_VACANT.fullmatch, names)))
        is_labelled = is_event_label(row[0]) and (i >= end or not table.header)
        is_text = is_caption(row) or is_labelled or all(is_event_label(c) for c in row if c)
        is_row = len(row) > 1 and table.lines[i] == table.lines[first] - 1
        is_above = i < first and not table.header and not is_row
        is_apart = i >= end and table.lines[i] - table.lines[end - 1] > i - end + 1
        is_faulty = is_failed_number(count) or _MISTYPED.fullmatch(count)
        is_outside = (is_above or is_apart) and not (is_faulty or any(map(is_amount, row)))
        if is_vacant or (table.unit != "item" and (is_text or is_outside)):
            continue
        if i >= end and len(row) == 1 and not (is_faulty or re.search(r"\d", row[0])):
            table.check([i], f"{quoted(row[0])} has no count, and was skipped")
            continue
        found = f"has {quoted(count)} for" if count else "has no"
        remedy = "write a finite number, or 0 if the player is out"
        raise table.error(i, f"it {found} chips in column {table.label(chips)}; {remedy}")
    table.skip(others, "text or empty seats")


def _settle_strays(table: TextTable, chips: int) -> None:
    """Of the few rows that a blank line sets apart from one solid list, skip those of money."""
    if (size := len(table.rows)) <= _SOLID:
        return
    top = max((i for i in range(1, _MOST_STRAYS + 1) if table.is_apart(i)), default=0)
    end = min((i for i in range(size - _MOST_STRAYS, size) if table.is_apart(i)), default=size)
    if end - top < _SOLID or any(map(table.is_apart, range(top + 1, top + _SOLID))):
        return
    strays = [i for i in (*range(top), *range(end, size)) if not is_event_label(table.text(i))]
    money = {i for i in (*strays, top) if re.search(CURRENCY, table.cell(i, chips))}
    money = set() if top in money else money
    table.check((i for i in strays if i not in money), "set apart, but read as stacks")
    table.skip(money, "amounts of money")


def _counts(table: TextTable, chips: int, figures: dict[int, str]) -> Array:
    """The chips on each row, in full under "Chips (k)". Figures have no say in the decimal mark."""
    cells = table.column(chips)
    rough = {i: rough_value(cells[i]) for i in figures}
    for i in figures:
        cells[i] = "0"
    if not are_whole_numbers(cells):
        cells = ["0" if _BUSTED.fullmatch(cell) else cell for cell in cells]
    values = amounts(table, cells)
    values[list(rough)] = list(rough.values())
    return values * heading_unit(table, chips)


def _refuse_several_lists(table: TextTable, chips: int, texts: list[int]) -> None:
    """Refuse lists that follow each other: the ranks from 1 again, or the same players again."""
    ranks = [c.rstrip(".") for k in table.headed("rank")[:1] for c in table.column(k)]
    ones = [i for i, rank in enumerate(ranks) if rank == "1" and i]
    starts = [i for i in ones if ranks[i : i + 2] == ranks[:2] == ["1", "2"]]
    named = table.headed("player") if table.header else texts
    names = table.column(named[0]) if len(named) == 1 and named != [chips] else []
    if len(set(names)) < 0.81 * len(names):
        seen: dict[str, int] = {}
        i = next(i for i, name in enumerate(names) if seen.setdefault(name, i) < i)
        again = set(names[i : 2 * i])
        starts += [i] if i > 2 and len(again & seen.keys()) > max(1, 0.7 * len(again)) else []
    if starts:
        problem = "the players or their ranks start again, so there seem to be several lists"
        remedy = "save each on its own, or name them in a column headed 'list'"
        raise table.error(min(starts), f"{problem}; {remedy}")


def _check_counts(table: TextTable, chips: int, values: Array) -> None:
    """Refuse counts that have lost digits or their unit, and note those that may be slips."""
    for i, cell in enumerate(table.column(chips + 1) if chips + 1 < table.width else []):
        if is_broken_off(cell) and len(count := table.cell(i, chips)) <= 4:
            raise table.error(i, f"a comma splits {count},{cell} in two; put quotes around it")
    if not values.any():
        raise table.error(0, f"nobody has chips in column {table.label(chips)}; check", "column")
    median = np.median(values[values > 0])
    is_tiny = (values > 0) & (values < median / 500)
    is_typed = table.unit == "line" and not (table.header and table.players)  # no hand history
    if is_typed and (lost := np.flatnonzero(is_tiny & (values % 1 > 0))).size:
        problem = f"{quoted(table.cell(lost[0], chips))} is a tiny fraction beside the other stacks"
        raise table.error(lost[0], f"{problem}; write it in full, or with k or M")
    odd = np.flatnonzero(is_tiny | (values > 100 * median))
    table.check(odd, f"far from the median stack of {median:,.0f}")
    copies = np.isin(table.lines, [line for line, column in table.merged if column == chips])
    table.check(np.flatnonzero(copies), "repeated the count of a merged cell")
    if busted := np.flatnonzero(values == 0).tolist():
        players = f"{len(busted):,} busted player{'s' if len(busted) > 1 else ''}"
        table.note(f"dropped {players} with 0 chips, on {table.where(*busted)}", kind="busted")
