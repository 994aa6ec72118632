"""The times and counts in pasted lines such as "After level 5: 120 players"."""

import re
from dataclasses import replace
from statistics import mode

from ..notes import quoted
from ..table import MAX_CELL_LENGTH, TextTable
from ..times import WITH_COLON, WITH_UNIT
from .patterns import DIGITS, SPACED_DIGITS, headings_in, standalone

_COUNT = rf"(?:(?<!\S)-)?{DIGITS}(?: ?(?:/|of) ?{DIGITS})?"
_VALUE = re.compile(
    rf"(?:level|round|lvl) ?{DIGITS}|{WITH_COLON}|\d\d? ?[ap]m\b|{WITH_UNIT}|{standalone(_COUNT)}",
    re.IGNORECASE,
)


def from_text(table: TextTable) -> TextTable:
    """The table of whole lines as rows of their values."""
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
