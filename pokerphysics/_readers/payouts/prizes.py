"""A prize as people write it: $640, 46.875%, "$640 (including $140 in bounties)", or a dash."""

import re
from collections.abc import Iterable

import numpy as np

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array

from ..amounts import CURRENCY, SUFFIX, amounts
from ..notes import quoted
from ..patterns import DIGITS, SPACED_DIGITS, standalone
from ..table import MAX_CELL_LENGTH, TextTable

MONEY = rf"(?:{CURRENCY}|\b(?:usd|eur|gbp|chf|cad|aud|kr|zł)\b)"
BOUNTY = r"bount\w+|knock ?outs?|kos?|eliminations?|primes?|kopfgeld"
INCLUDED = r"in[ck]l\w*|with|of which|dont|davon"
UNPAID = re.compile(
    r"(?i)[-–—x]*|n/?a|nil|none|nothing|unpaid|not paid|no prize|bubble"
    rf"|{MONEY}? ?(?:0[.,]?0*|-) ?(?:{MONEY}|%)?"
).fullmatch
_NUMBER = rf"(?:{SPACED_DIGITS}|{DIGITS})(?:(?:{SUFFIX})\b| million)?"
# The ways to write a prize, from the one that leaves least doubt that it is a prize.
NOTATIONS = [
    re.compile(rf"(?i)(?<![\w.,]){MONEY} ?{_NUMBER}|(?<![\w.,]){_NUMBER} ?{MONEY}(?!\d)"),
    re.compile(rf"(?i)(?<![\w.,]){_NUMBER} ?%"),
    re.compile(rf"(?i){standalone(_NUMBER)}"),
]
_REMARK = re.compile(rf"(?i)\([^()]*\)|(?:\+|\b(?:plus|{INCLUDED})\b)[^()]*\b(?:{BOUNTY})\b.*")
_says_included = re.compile(rf"(?i)\b(?:{INCLUDED})\b").search
_says_added = re.compile(r"(?i)\(?(?:\+|plus|excl|without)").match
_names_prize = re.compile(r"(?i)prize(?! ?pool)|payout|preis|prix|premio").search
about_bounties = re.compile(rf"(?i)\b(?:{BOUNTY})\b").search


def prizes_in(text: str) -> list[str]:
    """The amounts of money in a text; else its percentages; else its numbers."""
    return next(filter(None, (notation.findall(text) for notation in NOTATIONS)), [])


def without_remarks(text: str) -> tuple[str, list[str]]:
    """The text without what is in brackets or about bounties, and those remarks."""
    if len(text) > MAX_CELL_LENGTH:
        return text, []
    return _REMARK.sub(" ", text).strip(", "), _REMARK.findall(text)


def bare_prize(cell: str) -> str:
    """The prize in a cell, without its remarks and its unit."""
    text = without_remarks(cell)[0]
    return "0" if UNPAID(text) else re.sub(rf"(?i)%$| each$|{MONEY}|[.,]-", "", text).strip()


def prizes_of(table: TextTable, column: int, is_share: bool) -> Array:
    """The prize on each row, less any bounties that it includes. An unpaid row has 0."""
    cells = table.column(column)
    bounties = _included_bounties(table, column)
    bare = {cell: bare_prize(cell) for cell in {*cells, *bounties}}
    values = [bare[cell] for cell in cells + bounties]
    if is_share:  # a percentage has no thousands, so 46.875 has one reading
        values = [re.sub(r"^\d+[.,]\d{3}$", r"\g<0>0", value) for value in values]
    elif not (table.options.decimal or re.search(MONEY, "".join(cells))):
        _refuse_likely_shares(table, values)
    prizes, included = amounts(table, values, [*range(len(cells))] * 2).reshape(2, -1)
    if (over := np.flatnonzero(included > prizes)).size:
        raise table.error(over[0], "the bounties exceed the prize that includes them; check it")
    if included.any():
        table.note("took the bounties off the prizes that include them")
    return prizes - included


def _included_bounties(table: TextTable, column: int) -> list[str]:
    """The bounties inside each prize, from a column of their own or from remarks."""
    heading = table.heading(column)
    for other in [k for k in table.headed("bounty") if k != column][:1]:
        if _says_included(heading) or _says_included(table.heading(other)):
            return table.column(other)
        if not _names_prize(heading) and table.options.column is None:
            problem = f"column {table.label(column)} may include the bounties"
            remedy = "add 'incl. bounties' to its heading, or if it does not, name it with"
            raise table.error(0, f"{problem}; {remedy}", "column")
    check_remarks(table, column, [f"prize {heading}"])
    bounties = ["0"] * len(table.rows)
    for i, cell in enumerate(table.column(column)):
        if not about_bounties(cell):
            continue
        remarks = " ".join(filter(about_bounties, without_remarks(cell)[1]))
        if _says_included(remarks) and len(inside := NOTATIONS[0].findall(remarks)) == 1:
            bounties[i] = inside[0]
        elif not _says_added(remarks):
            problem = f"{quoted(cell)} does not say what the place pays without bounties"
            raise table.error(i, f"{problem}; write it as $500, or $640 (including $140 bounty)")
    return bounties


def check_remarks(table: TextTable, column: int, remarks: Iterable[str]) -> None:
    """Refuse prizes that a title or a footer says include bounties, if their sizes are missing."""
    for text in filter(about_bounties, remarks):
        is_included = _names_prize(text) and _says_included(text)
        if is_included and not any(map(about_bounties, table.column(column))):
            remedy = "take them off, or list them in a column under 'of which bounties'"
            if not any(_says_included(table.heading(k)) for k in table.headed("bounty")):
                raise InputError(f"the prizes include bounties, which no place pays; {remedy}")


def _refuse_likely_shares(table: TextTable, values: list[str]) -> None:
    """Refuse 46.875, 28.125, ... with no unit, which add up to 100 and to 100,000 alike."""
    doubtful = [i for i, v in enumerate(values) if re.fullmatch(r"[1-9]\d?\.(?!000)\d{3}", v)]
    are_plain = doubtful and all(re.fullmatch(r"\d+(?:\.\d+)?", value) for value in values)
    if are_plain and abs(sum(map(float, values)) - 100) < 0.1:
        problem = f"{quoted(values[doubtful[0]])} may be a percentage or thousands"
        raise table.error(doubtful[0], f"{problem}; add % or a currency, or give", "decimal")
