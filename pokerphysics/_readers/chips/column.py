"""Find the column of the chips."""

import re

import numpy as np

from ..amounts import CURRENCY, counts_up, rough_value
from ..notes import listed, quoted
from ..table import TextTable

_SEATS = 10
_SMALL = 1000  # tables, ages and big blinds are mostly below this, and stacks mostly above


def chip_column(table: TextTable, numeric: dict[int, list[str]]) -> int:
    """The column of the chips: as the user says, or by its heading, or else by its content."""
    if (wanted := table.wanted_column()) is not None:
        return wanted
    if headed := table.headed("chips"):
        candidates = [i for i in headed if i in numeric] or headed[:1]
    else:
        candidates = list(numeric) if table.width == 1 else _likely_chips(table, numeric)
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


def _likely_chips(table: TextTable, numeric: dict[int, list[str]]) -> list[int]:
    """Of the columns with these amounts, those that may be the chips; with a note if just one.

    Row numbers and seats are not. Nor is money, or what is far smaller, beside a column that looks
    like chips: large numbers that come in fives or spread widely, unlike identity numbers.
    """
    free = [i for i, cells in numeric.items() if not table.role(i) and not counts_up(cells)]
    values = {i: np.array([rough_value(cell) for cell in numeric[i]]) for i in free}
    likely = rivals = [i for i in free if values[i].max() > _SEATS] or free
    in_fives = {i: np.mean(values[i] % 5 == 0) > 0.8 for i in rivals}
    most = {i: _SMALL / (10 if in_fives[i] else 1) for i in rivals}
    for i in rivals:
        size, is_plain = np.median(values[i]), not re.search(CURRENCY, numeric[i][0])
        if size >= _SMALL and (in_fives[i] or values[i].std() > size / 5):
            money = [k for k in rivals if is_plain and re.search(CURRENCY, numeric[k][0])]
            small = [k for k in rivals if np.median(values[k]) < min(size / 20, most[k])]
            likely = [k for k in likely if k not in money + small]
    if len(likely) == 1 and len(numeric) > 1:
        text = f"took column {table.label(likely[0])} for the chips; choose another with"
        table.note(text, "column")
    return likely
