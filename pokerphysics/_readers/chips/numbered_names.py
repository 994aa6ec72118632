"""Where spaces group digits, tell whether the 7 of "Agent 7 250 000" ends the name."""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from math import inf
from statistics import median

from ..amounts import IN_BIG_BLINDS, rough_value
from ..notes import quoted
from ..patterns import DIGITS, SPACED_DIGITS
from ..table import TextTable

UNCLEAR = "it is unclear where the count starts; put a tab or a colon before each count"

_TWO_READINGS = re.compile(
    rf"(?:\d+ +)?(?P<name>\D*[^\W\d]\.? #?)(?P<number>\d{{1,3}}) "
    rf"(?P<count>{SPACED_DIGITS}|[1-9]\d\d\b)"
)
_TAKES_NUMBER = re.compile(r"(?i)\W*(?:player|spieler|joueur|jugador|guest|team|bot|user) |.*#")
_MAY_TAKE_NUMBER = re.compile(  # words that a number follows in many a nickname
    r"(?i)\W*(?:the )?(?:agent|anon|anonymous|apollo|area|big|catch|channel|client|club|district"
    r"|entry|fish|formula|gast|highway|level|lucky|magic|member|no|nr|number|room|route|sector"
    r"|station|studio|super|system|top|unit|villain|zone)\.? "
)
_BIG_BLINDS = re.compile(rf"(?i)(?<![\w.,])({DIGITS}) ?{IN_BIG_BLINDS}")
_LEAP = 10  # a stack so many times the next is out of line with its list
_SHORTEST = 100  # and so is one of three digits that goes so many times into the median
_IN_ORDER = 5  # so many stacks are seldom in falling order by chance


def count_starts(
    table: TextTable, texts: dict[int, str], sizes: dict[int, float]
) -> dict[int, int]:
    """Where the count starts in those rows whose name ends with a number.

    `sizes` are the counts if no name does. A name such as "Player" takes the number if all its
    bearers have their own, or if the count would be out of line. Any other sign of a number in a
    name is refused, unless the row's big blinds or the order of the list rule it out.
    """
    upper = sorted(filter(None, sizes.values()))
    upper = upper[max(len(upper) // 2 - 1, 1) :]
    most = next((low for low, high in pairwise(upper) if high > _LEAP * low), inf)
    matches = {i: match for i, text in texts.items() if (match := _TWO_READINGS.match(text))}
    bearers: dict[str, dict[int, re.Match[str]]] = defaultdict(dict)
    for i, match in matches.items():
        bearers[match["name"]][i] = match
    starts: dict[int, int] = {}
    numbered = set()
    for name, rows in bearers.items():
        if _TAKES_NUMBER.fullmatch(name) or len(rows) > max(len(texts) / 2, 1):
            numbered.add(name)
            numbers = Counter(match["number"] for match in rows.values() if " " in match["count"])
            have_own = len(numbers) == len(rows) > 1
            starts |= {i: m.start("count") for i, m in rows.items() if have_own or sizes[i] > most}

    has_numbered, expected = bool(starts), _by_big_blinds(table, sizes)
    least = min(median(sizes.values() or [0]) / _SHORTEST, 1000)
    following = {i: sizes[k] for i, k in pairwise(sizes)}
    rises = [k for i, k in pairwise(sizes) if sizes[k] > sizes[i]]
    for i in sorted(matches.keys() - starts.keys()):
        name, count = matches[i].group("name", "count")
        keeps_order = rough_value(count) >= following.get(i, 0)  # if the name takes the number
        is_as_expected = i in expected and 1 / 2 < sizes[i] / expected[i] < 2
        if is_as_expected or (len(sizes) >= _IN_ORDER and not rises and not keeps_order):
            continue
        mends_order = len(sizes) > _IN_ORDER and rises == [i] and keeps_order
        is_sign = has_numbered or mends_order or i in expected or _MAY_TAKE_NUMBER.fullmatch(name)
        is_leap = sizes[i] > most and (" " in count or most < 1000)
        if name in numbered or is_leap or (is_sign and rough_value(count) >= least):
            raise table.error(i, f"in {quoted(table.rows[i][0])} {UNCLEAR}")
    return starts


def _by_big_blinds(table: TextTable, sizes: dict[int, float]) -> dict[int, float]:
    """The count that each row's big blinds come to, if at least three rows give theirs."""
    found = ((i, _BIG_BLINDS.search(table.rows[i][0])) for i in sizes if sizes[i])
    depths = {i: depth for i, match in found if match and (depth := rough_value(match[1]))}
    blind = median(sizes[i] / depths[i] for i in depths) if len(depths) > 2 else None
    return {i: blind * depth for i, depth in depths.items()} if blind else {}
