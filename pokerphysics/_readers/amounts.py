"""Amounts of chips as people write them: 1,250,000, 1.250.000, 1 250 000, 1.25M, 2,5k, $100.

Most amounts explain themselves. Only one mark before three digits, as in 1.250, does not; the
rest of its column decides it.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array

from .formats.source import clean
from .notes import quoted
from .table import MAX_CELL_LENGTH, TextTable, words

MAX_AMOUNT = 1e15

_POWERS = {
    **dict.fromkeys(("k", "thousand"), 3),
    **dict.fromkeys(("m", "mil", "mio", "mio.", "mln", "million", "millions", "millionen"), 6),
    **dict.fromkeys(("bn", "billion"), 9),
}
SUFFIX = "|".join(map(re.escape, sorted(_POWERS, key=len, reverse=True)))
CURRENCY = r"(?:[a-z]{0,2}[$€£¥₹₱₩]|t(?=\d))"
IN_BIG_BLINDS = r"(?:bbs?|big blinds?|blinds|bigs)\b"

_AMOUNT = re.compile(
    rf"(?P<sign>[-+–]?)(?:{CURRENCY} ?)?(?P<digits>\.?\d(?:[\d.,' ]*\d)?)(?:e(?P<power>[-+]?\d+))?"
    rf"(?: ?(?P<suffix>{SUFFIX}))?(?: ?{CURRENCY}| chips)?"
    rf"(?: ?\((?:[^()]*[a-z%+-][^()]*|\d{{1,3}})\)| ?/ ?[\d.,]+ ?{IN_BIG_BLINDS})?",
    re.IGNORECASE,
)
_DIGITS = {
    decimal: re.compile(
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?P<mark>[{group}' ])\d{{3}}(?:(?P=mark)\d{{3}})*"
        rf"|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})(?:[{decimal}](?P<fraction>\d+))?"
    )
    for decimal, group in (".,", ",.")
}
_WHOLE_NUMBERS = re.compile(r"(?:(?:[1-9]\d{0,2}+(?:(?:,\d{3}){1,4}+|\d{0,12}+)|0)\n)*+", re.ASCII)
_UNIT = re.compile(r"\D+ (k|m|thousand|million|100(?= s)|(?:1 ?)?000(?: ?000)?) ?s?")
_FAILED = re.compile(r"(?i:[-+]?(?:nan|inf|infinity|∞))|#[A-Z/0]+[!?]?|#{3,}|#=\w+|n/a|NA")


def is_amount(cell: str) -> bool:
    """Whether the cell is written like one amount, be it negative or badly grouped."""
    return cell.isdecimal() or (len(cell) <= MAX_CELL_LENGTH and bool(_AMOUNT.fullmatch(cell)))


def are_whole_numbers(cells: Sequence[str]) -> bool:
    """Whether every cell is like 45000 or 45,000. One pass over the column makes those quick."""
    joined = "\n".join([*cells, ""])
    return bool(_WHOLE_NUMBERS.fullmatch(joined)) and joined.count("\n") == len(cells)


def is_broken_off(cell: str) -> bool:
    """Whether the cell is like 000 or 050: the tail of a number cut at a thousands mark."""
    return len(cell) == 3 and cell[0] == "0" and cell.isdecimal()


def is_failed_number(cell: str) -> bool:
    """Whether the cell is what a program writes in place of a number that it could not compute."""
    return bool(_FAILED.fullmatch(cell))


def number_cell(value: float) -> str:
    """A number that a file stores as such, as text that can be read in only one way."""
    text = repr(value).removesuffix(".0")
    return text + "0" if re.search(r"\.\d{3}$", text) else text


def rough_value(cell: str) -> float:
    """The likely size of the amount in a cell, or 0: enough to tell what a column is for."""
    values, power = _values(cell)
    return min((min if power else max)(values.values(), default=0.0), MAX_AMOUNT)


def counts_up(cells: Sequence[str]) -> bool:
    """Whether the cells number their rows: nearly all one above the last, or 1 to n shuffled."""
    values = [rough_value(cell) for cell in cells]
    steps = [after - before for before, after in pairwise(values)]
    if len(values) < 3:
        return values == [1, 2]
    return steps.count(1) >= 0.75 * len(steps) or sorted(values) == [*range(1, len(values) + 1)]


def parse_amount(name: str, value: str | float) -> float:
    """The positive amount in an option or argument called `name`, such as "45k" or "20,000"."""
    if isinstance(value, str):
        cell = clean(value).strip()
        values, power = _values(cell)
        if problem := _problem(cell, values):
            raise InputError(f"{name}: {quoted(cell)} {problem}")
        if power == 3 and len(set(values.values())) > 1:
            raise InputError(f"{name}: {quoted(cell)} has two readings; write it in full")
        value = rough_value(cell)
    return checks.number(name, value, above=0)


def amounts(table: TextTable, cells: Sequence[str], rows: Sequence[int] | None = None) -> Array:
    """The finite, non-negative amounts in a column's cells, or in cells from the given `rows`."""
    decimal = table.options.decimal
    if decimal != "," and are_whole_numbers(cells):
        return np.array(" ".join(cells).replace(",", "").split(), dtype=np.float64)

    def error(cell: str, problem: str, option: str | None = None) -> InputError:
        index = cells.index(cell)
        return table.error(rows[index] if rows else index, f"{quoted(cell)} {problem}", option)

    parsed = {cell: _values(cell) for cell in dict.fromkeys(cells)}
    for cell, (values, _) in parsed.items():
        if problem := _problem(cell, values):
            raise error(cell, problem)
        if decimal and decimal not in values:
            raise error(cell, f"has no '{decimal}' for its decimals; correct it, or", "decimal")
    votes = Counter(mark for values, _ in parsed.values() if len(values) == 1 for mark in values)
    doubtful = [cell for cell, (values, _) in parsed.items() if len(set(values.values())) > 1]
    for cell, (values, power) in parsed.items() if len(votes) == 2 else ():
        if not power and not max(values.values()).is_integer():  # a spreadsheet's 191.2 for 191.200
            raise error(cell, "has a decimal mark that other rows do not share; write all one way")
    mark = decimal or _likely_decimal([parsed[cell] for cell in doubtful], votes)
    if mark is None:
        readings = " or ".join(f"{value:.15g}" for value in parsed[doubtful[0]][0].values())
        raise error(doubtful[0], f"may be {readings}; give the decimal mark with", "decimal")
    settled = {cell: values.get(mark, max(values.values())) for cell, (values, _) in parsed.items()}
    if doubtful and mark == "," and not (votes or decimal):
        reading = f"read {doubtful[0]} as {settled[doubtful[0]]:.15g}"
        table.note(f"{reading}; if that is wrong, give", "decimal")
    return np.array([settled[cell] for cell in cells], dtype=np.float64)


def heading_unit(table: TextTable, column: int) -> float:
    """What a column counts in: 1,000 under "Chips (k)", unless its cells have suffixes too."""
    unit = _UNIT.fullmatch(words(table.heading(column)))
    if not unit or re.search(r"\d ?[km]", ";".join(table.column(column)).lower()):
        return 1.0
    size = 10.0 ** _POWERS.get(unit[1], unit[1].count("0"))
    table.note(f"counted column {table.label(column)} in units of {size:,.0f} chips")
    return size


def _values(cell: str) -> tuple[dict[str, float], int]:
    """A cell's size under each decimal mark that makes sense of it, and its suffix's power."""
    match = _AMOUNT.fullmatch(cell) if len(cell) <= MAX_CELL_LENGTH else None
    if match is None:
        return {}, 0
    power = _POWERS.get((match["suffix"] or "").lower(), 0)
    values: dict[str, float] = {}
    for mark, pattern in _DIGITS.items():
        digits = pattern.fullmatch(match["digits"])
        if digits and not (values and match["power"]):  # no thousands marks before an exponent
            whole, exponent = re.sub(r"\D", "", digits["whole"]), power + int(match["power"] or 0)
            values[mark] = float(f"{whole}.{digits['fraction'] or 0}e{exponent}")
    return values, power


def _problem(cell: str, values: dict[str, float]) -> str | None:
    if not values and not is_amount(cell):
        kind = "finite number" if is_failed_number(cell) else "number"
        return f"is not a {kind}; write one such as 45000, 45,000 or 45k"
    if not values or is_broken_off(cell):
        return "has a misplaced separator; check its digits and its quotes"
    if cell[0] in "-–" and any(values.values()):
        return "is negative; correct it"
    is_over = min(values.values()) > MAX_AMOUNT
    return f"is over the limit of {MAX_AMOUNT:g}; correct it" if is_over else None


def _likely_decimal(
    doubtful: list[tuple[dict[str, float], int]], votes: Counter[str]
) -> str | None:
    """The decimal mark for amounts like 1.250, given the votes of those that need one mark.

    Chips are whole, so the mark in 1.250 groups thousands; nobody counts in thousands of millions,
    so that in 1.250M is decimal; 1.250k could be either. The other cells overrule this expectation
    only by a majority, so that one slip cannot shrink a column a thousandfold.
    """
    expected = {
        (min if power else max)(values, key=values.__getitem__)
        for values, power in doubtful
        if power != 3
    }
    if len(expected) == 1 and votes.keys() <= expected:
        return expected.pop()
    if len(votes) == 1 and (not expected or votes.total() > len(doubtful)):
        return next(iter(votes))
    return None if doubtful else "."
