"""The cells of a blind sheet: pairs of blinds, spans of minutes, and the word for a break."""

import re
from itertools import pairwise

from ..amounts import is_amount, rough_value
from ..table import MAX_CELL_LENGTH, TextTable, words
from ..times import MINUTES, MONTHS

LONGEST_LEVEL = 240  # minutes
BREAK = r"breaks?|pauses?|pausa|descanso|intervalo?|intermission|dinner|lunch"

_BLIND = r"[$€£]?\d++(?:[.,']\d++)*+(?:k|(?-i:M))?"
_PAIR = re.compile(
    rf"(?<![\d/.,:$€£-])(?<!levels )(?<!limits )(?<!limits: )(?!20[0-2]\d-20[12]\d)"
    rf"({_BLIND})(?: ?/ ?| ?[-–] ?(?!{_BLIND} ?/))({_BLIND})"
    rf"(?![:%]| ?[ap]m|/20\d\d\b(?<!000)|-\d\d-)(?:(?: ?/ ?|-){_BLIND})?",
    re.IGNORECASE,
)
_WITH_ANTE = re.compile(
    r"(?P<pair>.*?\d.*?)(?: ?\((?:\D* )?(?P<bracketed>[^()\s]*\d[^()\s]*)\D*\)"
    r"|,? (?:bb |bb-)?ante:? (?P<after>\S+)"
    r"|,? ?(?:\+|with|with an?| ) ?(?P<before>\S+) (?:bb )?ante)",
    re.IGNORECASE,
)
_SPAN = re.compile(
    rf"(?i)(?:\b{MINUTES}:? )?(?<![\w/.,:$-])(?<!level )(?<!levels )(?!20\d\d)(\d{{1,4}})"
    rf"(?: ?{MINUTES})?(?: ?(?:[-–]|to) ?(\d{{1,4}})(?![\d/]|[.,]\d{{3}})|\+| ?[-–] ?end)"
    rf"(?: ?{MINUTES}(?!\w)\.?)?"
)
_DATES = (
    re.compile(r"\d\d(?P<year>\d\d)-(?P<month>\d\d)-(?P<day>\d\d)(?: 00:00:00)?"),
    re.compile(r"(?P<day>\d\d?)[-. ]+(?P<month>[a-z]{3})", re.IGNORECASE),
    re.compile(r"(?P<month>[a-z]{3})[-. ]+(?P<day>\d\d?)", re.IGNORECASE),
)


def is_blank(cell: str) -> bool:
    """Whether the cell says that there is nothing."""
    return cell.casefold() in ("", "-", "--", "–", "—", "n/a", "none", "no", "no ante", "false")


def is_break(cell: str) -> bool:
    """Whether the cell mentions a break."""
    return bool(re.search(rf"(?<!no )\b(?:{BREAK})\b", words(cell)))


def are_blinds(small: float, big: float) -> bool:
    """Whether two amounts are in the proportion of a small and a big blind."""
    return 0 < small <= big <= 3 * small


def pairs_in(text: str) -> list[re.Match[str]]:
    """The pairs in a text that could be blinds, each with any ante."""
    pairs = _PAIR.finditer(text[: 100 * MAX_CELL_LENGTH])
    split = ((pair, split_blinds(f"{pair[1]}/{pair[2]}")) for pair in pairs)
    return [pair for pair, blinds in split if blinds and are_blinds(*map(rough_value, blinds))]


def split_blinds(cell: str) -> list[str]:
    """The small blind, big blind and any ante of "100/200", "100-200-25" or "100/200 (25)"."""
    if len(cell) > MAX_CELL_LENGTH:
        return []
    if pair := blinds_from_date(cell):
        return pair
    ante = []
    if match := _WITH_ANTE.fullmatch(cell):
        cell, ante = match["pair"], [match["bracketed"] or match["after"] or match["before"]]
    parts = [*re.split(r" *[/\\–—-] *", cell), *ante]
    if not (2 + len(ante) <= len(parts) <= 3 and all(map(is_amount, parts))):
        return []
    small, big = parts[:2]
    is_shared = small[-1].isdecimal() and big[-1] in "kKmM"  # 2/4k is 2k/4k
    if is_shared and are_blinds(rough_value(small + big[-1]), rough_value(big)):
        parts[0] += big[-1]
    return parts


def rough_big_blind(cell: str) -> float:
    """The likely big blind in a cell of its own or of a pair; 0 if there is none."""
    return rough_value((split_blinds(cell) or ["", cell])[1])


def blinds_from_date(cell: str) -> list[str]:
    """The blinds that a spreadsheet turned into this date: 5/10 from 10 May or from 5 October.

    Their order is known, since the small blind is the smaller. 10/25 may also have become the first
    of October 2025.
    """
    match = next(filter(None, (pattern.fullmatch(cell) for pattern in _DATES)), None)
    if match is None:
        return []
    name, day = match["month"].lower(), int(match["day"])
    month = int(name) if name.isdecimal() else MONTHS.index(name) + 1 if name in MONTHS else 0
    pairs = [sorted((month, day))]
    if day == 1 and "year" in match.groupdict():
        pairs.append([month, int(match["year"])])
    fitting = [pair for pair in pairs if are_blinds(*pair)]
    return [str(blind) for blind in fitting[0]] if len(fitting) == 1 else []


def spans_as_lengths(table: TextTable, cells: list[str]) -> list[str]:
    """The cells with "20 min" for each of the spans 0-20, 20-40 or 1-20, 21-40, if they so run.

    An open last span, such as 80+, is as long as the one before.
    """
    spans = [(i, span) for i, cell in enumerate(cells) if (span := _SPAN.search(cell[:200]))]
    is_beside_pair = any("/" in cells[i] and pairs_in(cells[i][span.end() :]) for i, span in spans)
    while spans and int(spans[0][1][1]) > 1 and not is_beside_pair:
        spans.pop(0)
    if len(spans) < 2:
        return cells
    first, end = int(spans[0][1][1]), int(spans[0][1][2] or 0)
    step = int(spans[1][1][1]) - end
    are_blinds_too = first > step and not is_beside_pair  # 1-2, 2-4
    if step not in (0, 1) or are_blinds_too or (first and not 4 <= end - first <= LONGEST_LEVEL):
        return cells
    short = int(step and (end + 1) % 5 == 0)  # 0-19 stops short of minute 20
    lengths, length, end = list(cells), 0, 0
    for (above, _), (i, span) in pairwise([spans[0], *spans]):
        start = max(int(span[1]) - step + short, 0)
        rest = cells[i].replace(span[0], "", 1)
        if start != end and span.start() and not (pairs_in(rest) or is_break(rest)):
            continue  # a remark
        if start != end and i == above:
            table.note(f"the sheet starts at minute {start}, which is counted as minute 0")
        elif start != end and not any(is_break(table.text(k)) for k in range(above + 1, i)):
            problem = f"it starts at minute {start}, but the row above ends at {end}"
            raise table.error(i, f"{problem}; correct it, or add the break or level between them")
        length = int(span[2]) + short - start if span[2] else length
        lengths[i] = f"{cells[i][: span.start()]}{length} min{cells[i][span.end() :]}"
        end = start + length
    return lengths
