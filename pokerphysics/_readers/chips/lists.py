"""Read lists of chip counts."""

import re
from dataclasses import dataclass

import numpy as np

from pokerphysics._support.types import Array

from ..amounts import (
    CURRENCY,
    SUFFIX,
    amounts,
    are_whole_numbers,
    heading_unit,
    is_amount,
    is_broken_off,
    is_failed_number,
    rough_value,
)
from ..formats.source import Source
from ..headers import stand_upright
from ..labels import YEAR, is_caption, is_event_label, is_summary, may_be_title, stated_total
from ..loading import readings
from ..notes import Options, Reading, printable, quoted
from ..table import SAMPLE, Subject, TextTable, mostly
from .column import chip_column
from .figures import check_totals, figure_labels, skip_figures
from .hand_histories import hands
from .lines import BUSTED
from .pasted import from_text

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
    from_text=from_text,
    from_format=hands,
)

_BUSTED = re.compile(rf"{BUSTED}|[-–—]", re.IGNORECASE)
_VACANT = re.compile(rf"(?:seat \d+\W+)?(?:empty|vacant|open|{BUSTED})", re.IGNORECASE)
_MISTYPED = re.compile(r"\W*\d\S*|\S+ \d[\d.,]{4,}")  # "12O00", "approx. 45,000"
_is_name = re.compile(r"[^\W\d_]+(?:[ .'-]+[^\W\d_a-z][^\W\d_]*){0,2}").fullmatch
_ENTRY = re.compile(
    r"(?i)(?:[-•] |\d+[.)]? )?(?P<name>[^\W\d_][\w.'-]*(?: \w[\w.'-]*){0,2}?)??[ ,;:=(–—-]*"
    rf"(?<![\w.])(?:25|50|75|\d[\d.,' ]+\d|[\d.,]+ ?(?:{SUFFIX}))(?: chips)?\)?"
)
_SHORT = re.compile(r"(?i)\d ?[km]")
_ROUND = 25  # stacks are multiples of it, or of a part of it, where other figures are not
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
    chips = chip_column(table, numeric)
    texts = [i for i in range(table.sample().width) if i not in numeric and i != chips]
    _skip_text(table, chips, texts)
    strays = _strays(table, chips)
    labels = figure_labels(table, chips, texts)
    values, size = _counts(table, chips, labels), len(table.rows)
    skip_figures(table, chips, labels, values)
    if labels or len(table.rows) < size:
        values = _counts(table, chips, {})
    _refuse_several_lists(table, chips, texts)
    _check_counts(table, chips, values)
    check_totals(table, chips, values, heading_unit(table, chips))
    _refuse_strays(table, strays, values)
    table.refuse_asides(lambda line, text: _may_be_player(table, line, text), "a player")
    named = table.headed("player") or [i for i in texts if not table.role(i)][:1]
    result = ChipList(values, [table.column(i) for i in named if i != chips])
    column = f"column {table.label(chips)}"
    return Reading(result, result.stacks.size, column, float(values.sum()), "chips")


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
        is_remark = not (is_faulty or re.search(r"\d", row[0]) or (texts and _is_name(row[0])))
        if i >= end and len(row) == 1 and is_remark:
            continue
        found = f"has {quoted(count)} for" if count else "has no"
        remedy = "write a finite number, or 0 if the player is out"
        raise table.error(i, f"it {found} chips in column {table.label(chips)}; {remedy}")
    for i in others if table.header else ():  # the numbers in its other columns are no chips
        table.rows[i] = table.rows[i][: 1 if table.filled(i) > 1 else None]
    table.skip(others, "text or empty seats")


def _may_be_player(table: TextTable, line: int, text: str) -> bool:
    """Whether a skipped line is a name and a count, or a count with no label just above it."""
    text = re.sub(r"^(\d[\d.,]*) ([A-Z][a-z]+(?: [A-Z][a-z]+)?)$", r"\2 \1", text.replace("*", ""))
    if not (match := _ENTRY.fullmatch(text)) or line in dict(table.titles):
        return False
    if YEAR.fullmatch(year := re.split("[ ,]", text)[-1]):
        return int(year) % _ROUND == 0 and line + 1 == table.lines[0] and not may_be_title(text)
    if name := match["name"]:
        is_inside = table.lines[0] < line < table.lines[-1] and not is_summary(name)
        is_heading = re.fullmatch(r"(?i)table \d{1,4}", text)
        is_label = is_event_label(name) or name in ("min", "max")
        return not is_heading and (is_inside or not is_label)
    is_sum = line > table.lines[-1]
    return not is_sum and not any(n == line - 1 and is_event_label(t) for n, t in table.asides)


def _strays(table: TextTable, chips: int) -> set[int]:
    """The few lines that a blank one sets apart from a solid list. Those of money are skipped."""
    if (size := len(table.rows)) <= _SOLID:
        return set()
    top = max((i for i in range(1, _MOST_STRAYS + 1) if table.is_apart(i)), default=0)
    end = min((i for i in range(size - _MOST_STRAYS, size) if table.is_apart(i)), default=size)
    if end - top < _SOLID or any(map(table.is_apart, range(top + 1, min(end, SAMPLE)))):
        return set()
    strays = [i for i in (*range(top), *range(end, size)) if not is_event_label(table.text(i))]
    money = {i for i in (*strays, top) if re.search(CURRENCY, table.cell(i, chips))}
    lines = {table.lines[i] for i in strays}
    table.skip(() if top in money else money, "amounts of money", is_certain=True)
    return lines


def _refuse_strays(table: TextTable, strays: set[int], values: Array) -> None:
    """Refuse a row that is set apart, unless something else shows that it is a player.

    That is its rank or seat, a name like the others', a total that counts it, or, under a header
    or among bare numbers, a count of the same size and roundness as the rest.
    """
    if not strays or any(values.sum() in stated_total(text) for _, text in table.asides):
        return
    is_stray = np.isin(table.lines, [*strays])
    rest, model = values[~is_stray & (values > 0)], int(is_stray.argmin())
    if not rest.size:
        return
    step = np.gcd.reduce([_ROUND, *rest.astype(np.int64)[:SAMPLE]])
    for i in np.flatnonzero(is_stray).tolist():
        is_full = table.filled(i) >= table.filled(model) > 2
        is_namesake = table.text(i).split()[0] == table.text(model).split()[0]
        fits = values[i] % step == 0 and rest.min() / 3 <= values[i] <= 3 * rest.max()
        is_in_column = table.header or table.filled(i) == table.filled(model) == 1
        is_player = is_full or is_namesake or (fits and is_in_column) or not values[i]
        if not is_player and table.lines[i] not in table.players:
            problem = f"{quoted(table.text(i))} is set apart by a blank line"
            raise table.error(i, f"{problem}; join it to the list if it is a player, or remove it")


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
    """Refuse counts that have lost digits or their unit, and note those that stand out."""
    for i, cell in enumerate(table.column(chips + 1) if chips + 1 < table.width else []):
        if is_broken_off(cell) and len(count := table.cell(i, chips)) <= 4:
            raise table.error(i, f"a comma splits {count},{cell} in two; put quotes around it")
    if not values.any():
        raise table.error(0, f"nobody has chips in column {table.label(chips)}; check", "column")
    median = np.median(values[values > 0])
    is_tiny = (values > 0) & (values < median / 500)
    is_typed = table.unit == "line" and not (table.header and table.players)  # no hand history
    small = np.flatnonzero((values > 0) & (values < median / 100) & is_typed).tolist()
    are_short = small and mostly(_SHORT.search, table.column(chips)[:SAMPLE])
    for i in small:
        is_bare = are_short and values[i] < 1000 and not _SHORT.search(table.cell(i, chips))
        if not is_bare and not (is_tiny[i] and values[i] % 1):
            continue
        problem = f"{quoted(table.cell(i, chips))} is a tiny fraction beside the other stacks"
        raise table.error(i, f"{problem}; add its k or M, or write all the counts in full")
    copies = np.isin(table.lines, [line for line, column in table.merged if column == chips])
    for i in np.flatnonzero(copies).tolist():
        problem = "its count is merged with the row above, so it may be one stack or two"
        raise table.error(i, f"{problem}; unmerge the cells, and give each player a count")
    odd = np.flatnonzero(is_tiny | (values > 100 * median)).tolist()
    table.note_rows(odd, f"read a stack far from the median of {median:,.0f}")
    if busted := np.flatnonzero(values == 0).tolist():
        players = f"{len(busted):,} busted player{'s' if len(busted) > 1 else ''}"
        table.note(f"dropped {players} with 0 chips, on {table.where(*busted)}")
