"""Read blind sheets: which rows are levels and which are breaks, and the stakes of each level."""

import re
from bisect import bisect_left
from itertools import pairwise
from typing import Any

import numpy as np

from pokerphysics._support.types import Array

from ..amounts import amounts, heading_unit, is_amount, is_failed_number, rough_value
from ..formats.source import Source
from ..labels import is_summary
from ..loading import readings
from ..notes import Options, Reading, quoted
from ..table import Subject, TextTable, words
from .blinds import (
    BREAK,
    blinds_from_date,
    is_blank,
    is_break,
    pairs_in,
    rough_big_blind,
    split_blinds,
)
from .columns import Sheet, sheet_of
from .lengths import has_break_flag, lengths_and_breaks
from .pasted import from_text, several_on_a_line

# A heading of "time" is over lengths or starts, and one of "stakes" over a pair or two columns.
SHEETS = Subject(
    headings={
        "other": r"notes?|remarks?|comments?|limits?|game|total|average|avg|stacks?|chips?|players"
        r"|ends?|end time|per round|cost|increase",
        "break": rf"{BREAK}|is break",
        "bb_ante": r"(?:bb|big blind|button|table) antes?|bba|antes? bb",
        "blinds": r"sb bb|(?:small|little)(?: blind)? big(?: blinds?)?|blinds antes?",
        "ante": r"antes?",
        "small": r"small ?blinds?|small|little|sb|petite blinde?|ciega pequena",
        "big": r"big ?blinds?|big|bb|grosse blinde?|ciega grande",
        "start": r"start time|starts?|begins?|from$|clock|elapsed|running time|cumulative"
        r"|time of day",
        "minutes": r"(?:level |round |blind )?(?:duration|length|minutes)|mins?|seconds|secs?"
        r"|hours|dauer|minuten|duree|duracion|minutos",
        "time": r"(?:level |round )?time|zeit|temps|tiempo",
        "level": r"(?:blind )?levels?|lvl|lv|rounds?|number|no|nr|stufe|runde|niveau|nivel|type",
        "stakes": r"blinds?|blindes|ciegas|stakes",
    },
    essential=("small", "big", "blinds", "stakes"),
    numbers_per_row=2,
    from_text=from_text,
    from_format=several_on_a_line,
    most_rows=2000,  # a Structure's most levels, and a break after each
)

_STAKES = {"small": [0], "big": [1], "blinds": [0, 1], "ante": [2], "bb_ante": [2]}
_NO_BLINDS = re.compile(r"(?i)buy|add.?on|prize|pay|page|limit|colou?r|chip|fee|bount")
_LEVEL_NUMBER = re.compile(r"(?:(?:level|round|lvl|l) )?(\d{1,9})(?: 0)?")
_OPENS_AS_LEVEL = re.compile(r"(?i)(?!20\d\d-\d\d-)(?:(?:level|round) ?)?\W?\d\S*(?:/|\W+\W?\d)")


def read_levels(source: Source, options: Options) -> Reading[dict[str, Any]]:
    """The arguments of a `Structure`, from the one blind sheet in a file."""
    return readings(source, SHEETS, options, _read)[0]


def _read(table: TextTable) -> Reading[dict[str, Any]]:
    sheet = sheet_of(table)
    kinds = [_kind(sheet, i) for i in range(len(table.rows))]
    playing, pauses, texts = (
        [i for i in range(len(kinds)) if kinds[i] == kind] for kind in ("level", "break", "text")
    )
    if not playing:
        raise table.error(0, "found no level with blinds; check the columns, or give", "layout")
    small, big, antes = _stakes(sheet, playing)
    _check_order(sheet, playing, big)
    minutes, breaks = lengths_and_breaks(sheet, playing, pauses)
    _refuse_unread_blinds(sheet, playing, pauses, big)
    lines = [table.lines[i] for i in playing]
    table.skip(texts, "text")
    table.refuse_asides(lambda n, text: _may_be_level(text, lines, n, big), "a level")
    levels: dict[str, Any] = {
        "big_blinds": big,
        "minutes": minutes,
        "antes": antes,
        "breaks": breaks,
    }
    levels |= {"small_blinds": small} if small.any() else {}
    levels |= {"big_blind_ante": True} if "bb_ante" in sheet else {}
    unused = {"level", "start"} if "minutes" in sheet else {"level"}
    used = sorted((i, role) for role, i in sheet.columns.items() if role not in unused)
    names = [table.label(i) + ("" if table.role(i) else f" as {role}") for i, role in used]
    columns = f"column{'s' if len(names) > 1 else ''} {', '.join(names)}"
    return Reading(levels, big.size, columns, sum(minutes), "minutes of play")


def _kind(sheet: Sheet, index: int) -> str:
    """Whether a row is a level, a break or text. A level that has no big blind is refused."""
    row = sheet.table.rows[index]
    first, blinds = next(filter(None, row)), sheet.cell(index, "big", "blinds")
    if is_summary(first):
        return "text"
    if rough_big_blind(blinds):  # a clock's export repeats the blinds in its breaks
        labels = [cell for cell in (first, sheet.cell(index, "level")) if is_break(cell)]
        is_remark = re.search(r"^\d+ \W|\b(?:level|then|after|before)\b", " ".join(labels).lower())
        return "break" if labels and not is_remark else "level"
    length = sheet.cell(index, "minutes")
    is_timed = length[:1].isdecimal()
    is_zero = is_timed and re.fullmatch(r"\W?0(?: ?/ ?\W?0)*", blinds)
    if any(map(is_break, row)) or has_break_flag(sheet, index) or is_zero:
        return "break"
    is_sum = first == length and index == len(sheet.table.rows) - 1
    if (
        _LEVEL_NUMBER.fullmatch(words(sheet.cell(index, "level")))
        or is_amount(sheet.cell(index, "small"))
        or is_failed_number(blinds)
        or re.fullmatch(r"\W*\d\S*(?: ?[/-] ?\S+)*", blinds)
        or _OPENS_AS_LEVEL.match(first)
        or (is_timed and first == length and not is_sum)
    ):
        found = f"{quoted(blinds)} is no big blind" if blinds else "it has no big blind"
        raise sheet.table.error(index, f"{found}; write one such as 200 or 100/200, or Break")
    return "break" if is_timed and not is_sum else "text"  # "Colour up, 10 minutes"


def _stakes(sheet: Sheet, playing: list[int]) -> Array:
    """The small blinds, big blinds and antes, read together so that they share a decimal mark."""
    table, cells = sheet.table, []
    for i in playing:
        if "big" in sheet:
            parts = [sheet.cell(i, "small") if "small" in sheet else "0", sheet.cell(i, "big")]
        elif not (parts := split_blinds(pair := sheet.cell(i, "blinds"))):
            raise table.error(i, f"{quoted(pair)} is no pair of blinds such as 100/200")
        antes = (*parts[2:], sheet.cell(i, "bb_ante"), sheet.cell(i, "ante"))
        paid = next((cell for cell in antes if not is_blank(cell) and cell != "0"), "0")
        cells += [*parts[:2], parts[1] if words(paid) in ("bb", "bba", "big blind") else paid]
    stakes = amounts(table, cells, [i for i in playing for _ in range(3)]).reshape(-1, 3)
    for role in _STAKES.keys() & sheet.columns.keys():
        stakes[:, _STAKES[role]] *= heading_unit(table, sheet.columns[role])
    for i, (small, big, ante) in zip(playing, stakes, strict=True):
        if small > big or big > 10 * (small or big) or ante > 4 * big:
            found = f"a small blind of {small:,.15g}, a big blind of {big:,.15g} and an ante of"
            problem = f"{found} {ante:,.15g} do not go together"
            raise table.error(i, f"{problem}; correct them, or give", "layout")
    if dates := [i for i in playing if blinds_from_date(sheet.cell(i, "blinds"))]:
        table.note(f"read the dates on {table.where(*dates)} as the blinds that were typed")
    return stakes.T


def _check_order(sheet: Sheet, playing: list[int], big_blinds: Array) -> None:
    """Refuse levels that are missing or out of order; note blinds that leap or are rolled back."""
    labels = [_LEVEL_NUMBER.fullmatch(words(sheet.cell(i, "level"))) for i in playing]
    numbers = [int(label[1]) for label in labels if label]
    table, is_numbered, odd = sheet.table, len(numbers) == len(playing), []
    for k, (above, row) in enumerate(pairwise(playing)):
        before, after = big_blinds[k : k + 2]
        if is_numbered and not 0 < numbers[k + 1] - numbers[k] <= row - above:  # breaks may count
            problem = f"level {numbers[k + 1]} follows level {numbers[k]}"
            raise table.error(row, f"{problem}; give one structure, with all levels in order")
        if after < (before / 2 if is_numbered else before):
            problem = f"the big blind falls from {before:,.15g} to {after:,.15g}"
            raise table.error(row, f"{problem}; correct it, or give one structure only")
        if not before <= after <= 5 * before:
            odd.append(row)
    table.note_rows(odd, "the big blind falls or leaps")
    if is_numbered and numbers[0] > 1:
        table.note(f"the sheet starts at level {numbers[0]}, which is counted as level 1")


def _may_be_level(text: str, levels: list[int], row: int, big_blinds: Array) -> bool:
    """Whether a text on a row has blinds that no level has, and that could follow those above."""
    above = bisect_left(levels, row)
    least = big_blinds[above - 1] if above else big_blinds[0] / 4
    most = np.inf if row >= levels[0] else big_blinds[0]
    pairs = (pair for pair in pairs_in(text) if not _NO_BLINDS.search(text[: pair.start()]))
    bigs = (rough_big_blind(pair[0]) for pair in pairs)
    return any(least <= big < most and big not in big_blinds for big in bigs)


def _refuse_unread_blinds(
    sheet: Sheet, playing: list[int], pauses: list[int], big_blinds: Array
) -> None:
    """Refuse further blinds in a break, or in a level's notes or columns with no stated use."""
    table, used = sheet.table, sheet.columns.values()
    free = [k for k in range(table.width) if table.heading(k).lower() in ("", "notes")]
    texts = {i: "  ".join(table.cell(i, k) for k in free if k not in used) for i in playing}
    pairs = [[rough_big_blind(pair[0]) for pair in pairs_in(text)] for text in texts.values()]
    if len(pairs) > 1 and pairs == [[2 * big] for big in big_blinds]:
        table.note("took the second pair of each level for the limits of the bets")
        texts = {}
    rest = map(rough_value, table.rows[playing[0]][max(used) + 1 :] if table.options.layout else ())
    if any(2 * small == big > big_blinds[-1] for small, big in pairwise(rest)) and not table.header:
        problem = f"{table.options.name('layout')} leaves out more blinds beside these"
        raise table.error(playing[0], f"{problem}; put all the levels below each other")
    for i, text in sorted((texts | {i: table.text(i) for i in pauses}).items()):
        if _may_be_level(text, playing, i, big_blinds):
            problem = f"{quoted(text.strip())} has blinds that no level has"
            raise table.error(i, f"{problem}; give that level a row of its own, or remove them")
