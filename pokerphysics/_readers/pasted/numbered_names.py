"""Where spaces group digits, tell whether the 7 of "Player 7 250 000" ends the name."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from math import inf

from ..notes import quoted
from ..table import TextTable
from .patterns import SPACED_DIGITS

UNCLEAR = "it is unclear where the count starts; put a tab or a colon before each count"

_TWO_READINGS = re.compile(
    rf"(?:\d+ +)?(?P<name>\D*[^\W\d]\.? #?)(?P<number>\d{{1,3}}) "
    rf"(?P<count>{SPACED_DIGITS}|[1-9]\d\d\b)"
)
_TAKES_NUMBER = re.compile(r"(?i)\W*(?:player|spieler|joueur|jugador|guest|team|bot|user) |.*#")
_LEAP = 10  # a stack so many times the next is out of line with its list


def count_starts(
    table: TextTable, texts: dict[int, str], sizes: dict[int, float]
) -> dict[int, int]:
    """Where the count starts in those rows whose name ends with a number.

    `sizes` are the counts if no name does. A name such as "Player" takes the number if all its
    bearers have their own, or if the count would be out of line. One sign alone is refused.
    """
    upper = sorted(filter(None, sizes.values()))
    upper = upper[max(len(upper) // 2 - 1, 1) :]
    most = next((low for low, high in pairwise(upper) if high > _LEAP * low), inf)
    bearers: dict[str, dict[int, re.Match[str]]] = defaultdict(dict)
    for i, text in texts.items():
        if match := _TWO_READINGS.match(text):
            bearers[match["name"]][i] = match
    starts = {}
    for name, rows in bearers.items():
        takes_number = _TAKES_NUMBER.fullmatch(name) or len(rows) > max(len(texts) / 2, 1)
        numbers = Counter(match["number"] for match in rows.values() if " " in match["count"])
        for i, match in rows.items():
            if takes_number and (len(numbers) == len(rows) > 1 or sizes[i] > most):
                starts[i] = match.start("count")
            elif takes_number or (sizes[i] > most and (" " in match["count"] or most < 1000)):
                raise table.error(i, f"in {quoted(table.rows[i][0])} {UNCLEAR}")
    return starts
