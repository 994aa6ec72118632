"""Guess the counts in pasted lines such as "3. Player 7 (Spain) – 1,250,000", and their column.

The numbers of each line become its cells, aligned from the right, since digits in names come
before the count. Which of those columns holds the chips is then decided as for any other table.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import mode
from typing import NamedTuple

import numpy as np

from ..amounts import CURRENCY, IN_BIG_BLINDS, counts_up, is_amount, rough_value
from ..labels import is_caption, is_event_label, is_figure, is_summary, mentions_event
from ..notes import quoted
from ..table import SAMPLE, Row, TextTable, mostly, words
from ..times import MONTHS
from .numbered_names import UNCLEAR, count_starts
from .patterns import (
    DIGITS,
    SPACED_DIGITS,
    amount_pattern,
    headings_in,
    set_off_counters,
    standalone,
)

BUSTED = r"busted|bust|out|eliminated"

_RANK = re.compile(
    r"(?:[-*•] +)?(?:#\d+[.:]?|\[\d+\]|Seat \d+:|T?\d+(?:(?:st|nd|rd|th)[.:]?|[.):]))"
    r"(?: +|(?=[^\W\d]))"
)
_MONTH = rf"(?:{'|'.join(MONTHS)})[a-z]*\.?"
_DATE = (
    r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}"
    rf"|{_MONTH} \d\d?(?:st|nd|rd|th)?, ?20\d\d|\d\d? {_MONTH},? 20[1-4]\d"
)
_NOT_CHIPS = re.compile(
    r"\*+|(?:(?<=© )|(?<=©)|(?<=copyright )|(?<=\(c\) ))20\d\d(?:[-–]20\d\d)?"
    rf"|/ ?{DIGITS} ?{IN_BIG_BLINDS}|(?<![\w.,])(?:{DIGITS} ?(?:{IN_BIG_BLINDS}|%)"
    rf"|(?:(?:table|seat) #?\d{{1,3}}|{_DATE})\b(?![.,]\d))",
    re.IGNORECASE,
)
# The next two change no match, but spare most lines and places a slow search.
_CLUE = re.compile(r"[*©%]|b[bil]|table|seat|-\d\d-|[./]\d{4}|[ ,]20\d\d")
_MAY_START = rf"(?<!\w)(?=[-+–\din]|{CURRENCY})"
_FAILED = r"(?<= )(?:[-+]?(?:nan|inf|infinity)|n/a)$"
_PLAIN, _SPACED = (
    re.compile(f"{_MAY_START}({standalone(amount_pattern(digits))}|{_FAILED})", re.IGNORECASE)
    for digits in (DIGITS, f"{SPACED_DIGITS}|{DIGITS}")
)
_HAS_SPACED = re.compile(standalone(SPACED_DIGITS))
_LARGE = re.compile(r"\d{4}|\d[.,' ]\d{3}|\d ?[km]", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d_]")
_YEAR = re.compile(r"20[1-4]\d")
_DELIMITERS = "-–—:=,(."
_SEATS = 10
_SMALL = 1000  # tables, ages and big blinds are mostly below this, and stacks mostly above


class _Line(NamedTuple):
    """A line without its rank, whose texts and numbers alternate in `pieces`."""

    is_ranked: bool
    pieces: list[str]

    @property
    def numbers(self) -> list[str]:
        return self.pieces[1::2]

    @property
    def large(self) -> list[str]:
        return list(filter(_LARGE.search, self.numbers))

    @property
    def delimiter(self) -> str:
        """The mark that sets off the last number, if there is one."""
        mark = self.pieces[-3].rstrip()[-1:]
        return mark if mark in _DELIMITERS else ""

    @property
    def is_set_off(self) -> bool:
        return bool(self.delimiter) or self.pieces[-3].endswith("  ")

    @property
    def shape(self) -> tuple[bool, str, bool]:
        """What the lines of one list have in common."""
        return self.is_ranked, self.delimiter, bool(_LETTER.search(self.pieces[-1]))

    def name(self, place: int = -1) -> str:
        """The text before the number at a place from the right, or else the text after it."""
        name = "".join(self.pieces[: 2 * place]).strip(' •"' + _DELIMITERS)
        return name or self.pieces[-1].strip(" )" + _DELIMITERS)


def from_text(table: TextTable) -> TextTable:
    """The table of whole lines as a table of a name and the numbers on each line."""
    if folded := _folded(table):
        return folded
    table = _one_player_a_line(table)
    texts = table.column(0)
    head = texts[:SAMPLE]
    if len(head) == 1 and not _LETTER.search(_PLAIN.sub("", head[0])):
        return replace(table, rows=[tuple(_pattern(head).findall(head[0])) or (head[0],)])
    if 2 * sum(map(is_amount, head)) >= len(head) and set_off_counters(head, head) == head:
        return table
    lines = _parsed(texts)
    titles = _titles(table, lines)
    players = [i for i, line in enumerate(lines) if len(line.pieces) > 1 and i not in titles]
    if not players:
        raise table.error(0, "found no chip counts from here on; give each player a number")
    _refuse_odd_ends(table, lines, players)
    _settle_spaces(table, lines, players)
    sample = [lines[i].numbers for i in players[:SAMPLE]]
    count = mode(map(len, sample))
    columns = zip(*(numbers for numbers in sample if len(numbers) == count), strict=True)
    large = [k - count for k, cells in enumerate(columns) if mostly(_LARGE.search, cells)]
    place = large[0] if large else -1
    for i in players:
        table.rows[i] = _row(table, i, lines[i], count, large)
    crowded = [i for i in players if any(map(_LARGE.search, lines[i].numbers[:-count]))]
    table.check(crowded, "took a large number as part of a name")
    for i in [i for i in titles if _is_total(lines[i])]:  # left to be checked against the stacks
        table.rows[i] = (lines[i].name(), *[""] * (count + place), *lines[i].numbers)
        titles.remove(i)
    table.players = frozenset(table.lines[i] for i in players if lines[i].is_ranked)
    table.header = _header(table, texts[players[0] - 1], count, large) if players[0] else ()
    above = (i for i in range(players[0]) if not lines[i].is_ranked and not lines[i].numbers)
    table.skip({*titles, *above}, "text")
    return table


def _one_player_a_line(table: TextTable) -> TextTable:
    """A short text's line "Ann 5,000, Bob 3,000" as a line for each player."""
    numeric = [i for i, row in enumerate(table.rows[:SAMPLE]) if _LARGE.search(row[0])]
    if len(numeric) != 1 or len(table.rows) > 3:
        return table
    parts = re.split(r"(?<=[\dkKM)]) ?[,;|/] (?=[^\W\d])", table.rows[numeric[0]][0])
    if not all(_LETTER.search(part) and _PLAIN.search(part) for part in parts):
        return table
    rows = [parts if i in numeric else row for i, row in enumerate(table.rows)]
    return table.of((table.lines[i], (part,)) for i, row in enumerate(rows) for part in row)


def _folded(table: TextTable) -> TextTable | None:
    """The rows of a web page that pasted one cell to a line, if texts and numbers so alternate."""
    head = table.rows[:SAMPLE]
    if not 2 <= sum(is_amount(row[0]) for row in head) <= len(head) - 2:
        return None
    cells = table.column(0)[: -1 if is_caption(table.rows[-1]) else None]
    kinds = "".join("n" if is_amount(cell) else "t" for cell in cells)
    for start, size in ((start, size) for start in range(12) for size in range(2, 9)):
        record, repeats = kinds[start : start + size], (len(kinds) - start) // size
        if len(set(record)) == 2 and repeats > 1 and kinds[start:] == record * repeats:
            table.skip([*range(start), *range(len(cells), len(table.rows))], "text")
            cells = cells[start:]
            size *= 2 if _alternates(cells, size) else 1
            rows = [tuple(cells[i : i + size]) for i in range(0, len(cells), size)]
            filled = table.skipped.union(table.lines)
            return replace(table, rows=rows, lines=table.lines[::size], skipped=filled)
    return None


def _alternates(cells: list[str], size: int) -> bool:
    """Whether a record is twice this size, since large and small numbers take turns."""
    if len(cells) < 6 * size or len(cells) % (2 * size):
        return False
    large = [
        {bool(_LARGE.search(c)) for c in cells[k : SAMPLE : 2 * size]} for k in range(2 * size)
    ]
    return any(is_amount(cells[k]) and large[k].isdisjoint(large[k + size]) for k in range(size))


def _parsed(texts: list[str]) -> list[_Line]:
    starts = [rank.end() if rank else 0 for rank in map(_RANK.match, texts)]
    bodies = [_body(text[start:]) for start, text in zip(starts, texts, strict=True)]
    bodies = set_off_counters(bodies, bodies[:SAMPLE])
    return list(map(_Line, map(bool, starts), map(_pattern(bodies[:SAMPLE]).split, bodies)))


def _body(text: str) -> str:
    """The text with 0 for "busted", and without big blinds, seats and dates."""
    if not text[-1:].isdecimal():
        text = re.sub(rf"(?i)\W(?:{BUSTED})\W*$", " 0", text)
    return (_NOT_CHIPS.sub(" ", text) if _CLUE.search(text.lower()) else text).strip()


def _pattern(texts: Sequence[str]) -> re.Pattern[str]:
    """Spaces group digits if more lines write thousands so than in any other way."""
    spaced = sum(bool(_HAS_SPACED.search(text)) for text in texts)
    others = sum(bool(re.search(r"\d{4}|\d[.,']\d{3}", text)) for text in texts)
    return _SPACED if spaced > others else _PLAIN


def _is_total(line: _Line) -> bool:
    return len(line.numbers) == 1 and is_summary(line.name())


def _titles(table: TextTable, lines: list[_Line]) -> set[int]:
    """The lines whose numbers are about the event: "Day 2", "Blinds 500/1,000", "Classic 2024"."""
    numeric = [i for i, line in enumerate(lines) if len(line.pieces) > 1]
    suspects = {i for i in numeric if mentions_event(table.rows[i][0].removesuffix(" chips"))}
    suspects |= {i for i in numeric[1:][-1:] if _YEAR.fullmatch(lines[i].numbers[-1])}
    typical = [i for i in numeric if i not in suspects]
    if not typical:
        return {i for i in suspects if not lines[i].large}
    usual = mode(lines[i].shape for i in typical[:SAMPLE])
    are_large = 2 * sum(bool(lines[i].large) for i in typical[:SAMPLE]) > len(typical[:SAMPLE])

    def is_title(line: _Line) -> bool:
        if line.is_ranked and usual[0]:
            return False
        is_credit = len(line.name().split()) > 2 and _YEAR.fullmatch(line.numbers[-1])
        if line.shape != usual or is_credit or (are_large and not line.large):
            return True
        label, colon, _ = line.name().partition(":")  # "Chip leader: Player 7"
        may_be_player = is_figure(label) and len(line.pieces) == len(lines[typical[0]].pieces)
        may_be_player |= label.lower().startswith("max ")  # Max Page
        is_labelled = is_event_label("".join(line.pieces[::2])) and not may_be_player
        return is_labelled or bool(colon and is_event_label(label))

    titles = {i for i in suspects if is_title(lines[i])}
    for i in numeric[:-1]:  # at the top, a line with a year that differs from what follows
        large, below = lines[i].large, lines[i + 1].numbers
        is_apart = table.is_apart(i + 1) or not below or i + 1 in titles
        differs = is_apart or lines[i].shape != usual or not below[-1].isdecimal()
        if i not in titles and not (large and all(map(_YEAR.fullmatch, large)) and differs):
            break
        titles.add(i)
    return titles


def _refuse_odd_ends(table: TextTable, lines: list[_Line], players: list[int]) -> None:
    """Refuse a first or last line that lacks the rank or the delimiter that all the others have.

    It may be a title or a footer with a number, or a player who was added by hand.
    """
    inner = [lines[i] for i in players[1:-1][:SAMPLE]]
    for i in (players[0], players[-1]) if len(players) > 4 else ():
        is_bare = all(line.delimiter for line in inner) and not lines[i].is_set_off
        if not lines[i].is_ranked and (is_bare or all(line.is_ranked for line in inner)):
            problem = f"{quoted(table.rows[i][0])} is unlike the other lines"
            raise table.error(i, f"{problem}; write it as those if it is a player, or remove it")


def _settle_spaces(table: TextTable, lines: list[_Line], players: list[int]) -> None:
    """Give the 7 of "Player 7 250 000" to the name, if the other lines say so."""
    if any(_HAS_SPACED.search(number) for i in players[:SAMPLE] for number in lines[i].numbers):
        players = [i for i in players if not is_figure(lines[i].name())]  # a total is no stack
        texts = {i: "".join(lines[i].pieces) for i in players}
        sizes = {i: max(map(rough_value, lines[i].numbers)) for i in players}
        for i, start in count_starts(table, texts, sizes).items():
            rank, name = re.split(r"(?=[^\d ])", texts[i][:start], maxsplit=1)
            *before, space = _SPACED.split(rank)
            lines[i].pieces[:] = *before, space + name, *_SPACED.split(texts[i][start:])[1:]


def _row(table: TextTable, index: int, line: _Line, count: int, large: list[int]) -> Row:
    """A name and `count` numbers, unless the numbers might fall into the wrong columns."""
    numbers, place, problem = line.numbers, large[0] if large else -1, ""
    is_placed = -place <= len(numbers)
    if len(large) == 1 and not (is_placed and _LARGE.search(numbers[place])):
        is_missing = len(numbers) < count and not line.is_set_off
        is_misplaced = bool(line.large) and not (line.is_set_off and count == 1)
        if is_missing or is_misplaced:
            problem = "the count is missing or out of place; write it as the other lines do"
    if len(numbers) != count and not line.is_set_off and _HAS_SPACED.search("".join(line.pieces)):
        problem = UNCLEAR
    if problem:
        raise table.error(index, f"in {quoted(table.rows[index][0])} {problem}")
    name = line.name(place if is_placed else -1)
    if count > 1 and not line.is_ranked:
        name = re.sub(r"^\d{1,4} +(?=\D)", "", name)
    return (name, *[""] * (count - len(numbers)), *numbers[-count:])


def _header(table: TextTable, text: str, count: int, large: list[int]) -> Row:
    """The headings in a line, if there is one for each number and the chips' has large ones."""
    headings, role = headings_in(text, table.subject), table.subject.role
    numeric = [heading for heading in headings if role(heading) not in ("player", "text")]
    chips = [k - count for k, heading in enumerate(numeric) if role(heading) == "chips"]
    is_whole = " ".join(headings) == words(text) and len(numeric) == count
    return ("player", *numeric) if is_whole and chips and chips[0] in large else ()


def likely_chips(table: TextTable, numeric: dict[int, list[str]]) -> list[int]:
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
        table.note(text, "column", "doubt" if len(rivals) > 1 else "info")
    return likely
