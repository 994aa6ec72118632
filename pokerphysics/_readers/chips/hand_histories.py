"""The stacks in hand histories: the seat lines of online sites, and PokerNow's line of stacks."""

import re
from dataclasses import replace
from itertools import pairwise

from ..amounts import CURRENCY, rough_value
from ..notes import quoted
from ..table import MAX_CELL_LENGTH, SAMPLE, TextTable

_HEADER = ("Player", "Chips")
_SEAT = re.compile(r"(?i)\W*seat ?#?\d+\b(?! is the button)")
# Pasting can lose the line ends between seats.
_NEXT_SEAT = re.compile(r"(?i)(?:(?<=[)\]])|(?<= out))[,;| ]{0,9}(?=seat \d+: )")
_COUNT = rf"[(\[] ?(?P<chips>-?(?:{CURRENCY} ?)?\d(?:[\d.' ]|,\d)*?[km]?(?: ?{CURRENCY})?)"
_SEAT_LINES = [  # without the words "in chips", the count is in the last brackets that hold one
    re.compile(rf"(?i)\W*seat ?#?\d++ ?[:-]? ?(?P<name>.+?) ?{_COUNT} in chips\b"),
    re.compile(
        rf"(?i)\W*seat #?\d+ ?[:-] (?P<name>.+) ?{_COUNT}(?: chips| usd| eur| gbp)?(?:, | ?[)\]])"
    ),
]
_NEW_HAND = re.compile(r"(?i)\b(?:hand|game|stage)(?: no| ?id)?\W+[a-z]{0,3}\d{3}")
_PLAY = re.compile(r"(?i)\*\*\* |\bposts?\b|the button")
_SUMMARY = re.compile(r"(?i)\W+summary\W+")
_OUTCOME = re.compile(r"(?i)\b(?:collected|won|lost|folded|showed|mucked)\b")
_NOBODY = re.compile(r"(?i)\W*|\D*\b(?:empty|vacant|open|bust\w*|eliminated|(?<!ting )out)\b\D*")
_STACK = re.compile(
    rf'(?i)#\d+ "*(.{{1,200}}?)(?: @ [\w-]+)?"* \((-?{CURRENCY}?[\d.,]+[km]?)\)(?= *(?:[|",#]|$))'
)


def hands(blank: TextTable, lines: list[str]) -> list[TextTable]:
    """A table of players and chips for each hand, if the lines are a hand history."""
    head = [line[: 10 * MAX_CELL_LENGTH] for line in lines[:SAMPLE]]
    if any(len(_STACK.findall(line)) > 1 for line in head):
        return [_stack_line(blank, n, s) for n, s in enumerate(lines, 1) if _STACK.search(s)]
    pieces = (piece for line in head for piece in _NEXT_SEAT.split(line))
    seats = [piece for piece in pieces if _SEAT.match(piece) and not _OUTCOME.search(piece)]
    if not any(map(_seat, seats)) or any(map(_has_other_count, seats)):
        return []
    rows = [(n, (s.strip(),)) for n, line in enumerate(lines, 1) for s in _NEXT_SEAT.split(line)]
    starts = [i for i, (_, (s,)) in enumerate(rows) if _NEW_HAND.search(s) and not _SEAT.match(s)]
    tables = [_hand(blank.of(rows[a:b])) for a, b in pairwise([0, *starts[1:], len(rows)])]
    return [replace(table, name=table.where(0)) for table in tables if table.rows]


def _seat(line: str) -> re.Match[str] | None:
    matches = (pattern.match(line[:MAX_CELL_LENGTH]) for pattern in _SEAT_LINES)
    return next(filter(None, matches), None)


def _has_other_count(line: str) -> bool:
    """Whether the chips are outside the brackets, as in a report's "Seat 1: Ann - 45,000 (9)"."""
    if " in chips" in line or "bounty" in line.lower().partition("(")[2]:
        return False
    if (seat := _seat(line)) is None:
        return bool(re.search(r"\d.*\W\d{3}", line))
    others = re.findall(r"(?i)(?<=[-–:,] )\d[\d.,]*[km]?|(?<= )\d+[.,]\d+[km]?", line)
    others += re.findall(r"\(\W?([\d.,]+)\) *$", seat["name"])
    others += re.findall(r" (\d+) *$", seat["name"]) if len(seat["chips"]) < 4 else []
    others = [other for other in others if not seat["name"].startswith(other)]
    return any(rough_value(other) > rough_value(seat["chips"]) for other in others)


def _hand(table: TextTable) -> TextTable:
    """The seats that open a hand. Those of its summary tell what was won, and not the stacks."""
    texts = table.column(0)
    is_played = any(_PLAY.search(text) or _NEW_HAND.search(text) for text in texts)
    others, seen, is_summary = [], set(), False
    for i, text in enumerate(texts):
        label, seat = _SEAT.match(text), _seat(text)
        is_summary = bool(_SUMMARY.fullmatch(text)) or (is_summary and " in chips" not in text)
        if not label or is_summary or (label[0] in seen and _OUTCOME.search(text)):
            others.append(i)
        elif seat:
            table.rows[i] = (seat["name"].strip(), seat["chips"].strip())
            seen.add(label[0])
        elif _NOBODY.fullmatch(text[label.end() :]):
            others.append(i)
        else:
            raise table.error(i, f"found no count in {quoted(text)}; write it as other seats do")
    table.skip(others, "text", is_certain=is_played)
    return replace(table, header=_HEADER, players=frozenset(table.lines))


def _stack_line(blank: TextTable, number: int, line: str) -> TextTable:
    seats = _STACK.findall(line)
    table = blank.of(((number, seat) for seat in seats), f"line {number}")
    if len(seats) != len(re.findall(r'#\d+ "' if '"' in line else r"#\d+ ", line)):
        raise table.error(0, 'a seat has no count; write each as #1 "Name" (1500)')
    return replace(table, header=_HEADER, players=frozenset([number]))
