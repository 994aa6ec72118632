"""Find a table's header, and undo the ways in which a long table is laid out to fit a page."""

import re
from dataclasses import replace
from itertools import takewhile

from .amounts import is_amount, is_failed_number
from .labels import is_summary, mentions_event
from .notes import quoted
from .table import MAX_COLUMNS, SAMPLE, TextTable, words

_UNIT = re.compile(r"(?i)[(\[].*[)\]]|[$€£%#-]|mins?|minutes|h|hours|s|sec|seconds|chips|bb|")
_GROUP = re.compile("(?:event|tournament|list|structure|snapshot)(?: (?:id|name|number))?")
_OTHER_SECTION = re.compile(
    r"(?:(?:place|position) )?(?:payouts?|prizes?)(?: structure| money| table| amount)?"
    r"|chip (?:values|denominations|colou?rs)"
)
_LONGEST_APPENDIX = 2000


def find_header(table: TextTable) -> int | None:
    """The index of the header, if the top of the table has one.

    That is the row without amounts that has values under an essential heading, and the most known
    headings. Failing that, it is a row of words just above the first values.
    """
    head, subject = table.rows[:SAMPLE], table.subject
    if any(len(row) > MAX_COLUMNS for row in head):
        return None
    if stated := [i for i, row in enumerate(head[:-1]) if subject.is_header(row)]:
        return stated[0]
    filled = [sum(map(bool, row)) for row in head]
    is_data = [any(map(is_amount, row)) for row in head]
    is_narrow = 2 * filled.count(1) > len(head)
    scores = {}
    for i, row in enumerate(head):
        is_over_last = bool(row[-1]) and len(row) == len(head[-1]) > 1  # pandas writes ",chips"
        if is_data[i] or (filled[i] == 1 and not is_narrow and not is_over_last):
            continue
        roles = [subject.role(cell) for cell in row]
        needed = [k for k, role in enumerate(roles) if role in subject.essential]
        known, above = sum(map(bool, roles)), sum(is_data[:i])
        if needed and (known > 1 or not above or (filled[i] > 1 and above < 5)):
            below = (table.cell(j, k) for j in range(len(head))[i + 1 : i + 4] for k in needed)
            scores[i] = (any(re.match(r"\W{0,2}\d", cell) for cell in below), known, -above, i)
    if scores:
        return max(scores, key=scores.__getitem__)
    i = is_data.index(True) - 1 if True in is_data else -1
    if i < 0 or filled[i] < max(2, filled[i + 1]):
        return None
    return None if any(re.search(r"^\W*\d|\d{3}", c) or is_failed_number(c) for c in head[i]) else i


def under_header(table: TextTable) -> TextTable:
    """The table under its header, with side-by-side blocks and pages as one run of rows."""
    if table.header:
        return table
    index = find_header(table)
    is_headed = index is not None and table.subject.is_about(table.rows[index])
    if not is_headed and (turned := _turned(table)):
        return turned
    if index is not None:
        above, header, start = table.only(range(index)), table.rows[index], index + 1
        if start < len(table.rows) and all(map(_UNIT.fullmatch, table.rows[start])):
            header = tuple(f"{h} {table.cell(start, i)}".strip() for i, h in enumerate(header))
            start += 1
        titles = tuple((above.lines[i], " ".join(above.text(i).split())) for i in range(index))
        _refuse_rows_above(table, index)
        above.skip(range(index), "titles")
        rows, lines = table.rows[start:], table.lines[start:]
        table = replace(above, rows=rows, lines=lines, header=header, titles=titles)
    skip_appendices(table)
    for column in table.headed(*table.subject.essential)[:1]:
        heading, cells = table.header[column].casefold(), table.column(column)
        repeats = (i for i, cell in enumerate(cells) if cell.casefold() == heading)
        table.skip(repeats, "the repeated header", is_certain=True)
    return _unfolded(table)


def _refuse_rows_above(table: TextTable, header: int) -> None:
    """Refuse rows like the table's just above its header, as a sort or a page break leaves them."""
    below = table.rows[header + 1 : header + 2]

    def is_like_row(i: int) -> bool:
        is_same = list(map(is_amount, table.rows[i])) == list(map(is_amount, below[0]))
        return is_same and any(map(is_amount, below[0])) and not mentions_event(table.text(i))

    run = list(takewhile(is_like_row, reversed(range(header)))) if below else []
    if len(run) > 2 or (run and not table.is_apart(header)):
        problem = f"{quoted(table.text(run[-1]))} is like a row of the table, but above its header"
        raise table.error(run[-1], f"{problem}; move it below, or remove it")


def skip_appendices(table: TextTable) -> None:
    """Skip sections such as "Payouts". One ends at a blank line after its values, or a header."""
    dropped: list[int] = []
    is_inside, rows_with_digits, last_had_digits = False, 0, False
    for i in range(max(len(table.rows) - _LONGEST_APPENDIX, 0), len(table.rows)):
        has_digits = bool(re.search(r"\d", text := table.text(i)))
        if not has_digits and rows_with_digits > 1 and _OTHER_SECTION.fullmatch(words(text)):
            is_inside = "prize" not in table.subject.essential
        elif is_inside:
            is_header = not has_digits and table.subject.is_about(table.rows[i])
            is_inside = not is_header and not (last_had_digits and table.is_apart(i))
        if is_inside:
            dropped.append(i)
        rows_with_digits, last_had_digits = rows_with_digits + has_digits, has_digits
    table.skip(dropped, "another section", is_certain=True)


def _turned(table: TextTable) -> TextTable | None:
    """The table with rows for columns, if its headings run down its first column."""
    header = tuple(row[0] for row in table.rows[:SAMPLE])
    roles = [table.subject.role(cell) for cell in header]
    needed = [i for i, role in enumerate(roles) if role in table.subject.essential]
    needed = [i for i in needed if not is_summary(header[i])]
    if not needed or sum(map(bool, roles)) < max(2, len(header) * 2 / 3) or table.width < 3:
        return None
    rows = [row for i in range(1, table.width) if any(row := tuple(table.column(i)))]
    return replace(table, rows=rows, lines=[table.lines[needed[0]]] * len(rows), header=header)


def _unfolded(table: TextTable) -> TextTable:
    """Blocks that repeat the same headings side by side, one below the other."""
    named = [(i, words(h)) for i, h in enumerate(table.header) if h]
    starts = [i for i, heading in named if heading == named[0][1]]
    block = [(i - starts[0], heading) for i, heading in named[: len(named) // (len(starts) or 1)]]
    is_repeated = named == [(start + i, heading) for start in starts for i, heading in block]
    is_known = table.subject.is_about(table.header)
    if min(len(starts), len(block)) < 2 or not is_repeated or not is_known:
        return table
    blocks = [slice(start, start + block[-1][0] + 1) for start in starts]
    table.note(f"read {len(blocks)} side-by-side blocks as one table")
    table.header = table.header[blocks[0]]
    pieces = ((table.lines[i], row[part]) for part in blocks for i, row in enumerate(table.rows))
    return table.of(pieces, table.name, table.unit)


def groups(table: TextTable) -> list[TextTable]:
    """One table for each value in a column such as "event" or "structure", if there is one."""
    members: dict[str, list[int]] = {}
    for column in [i for i, h in enumerate(table.header) if _GROUP.fullmatch(words(h))][:1]:
        name = ""
        for i, cell in enumerate(table.column(column)):
            name = cell if cell and table.filled(i) > 1 else name  # as above
            members.setdefault(name, []).append(i)
    if sum(len(rows) > 1 for rows in members.values()) < 2:
        return [table]
    return [replace(table.only(rows), name=name) for name, rows in members.items()]


def stand_upright(table: TextTable) -> None:
    """Make a column of a list that runs along one row, with any names from the row above."""
    last, is_alone = table.rows[-1], len(table.rows) == 1
    cells = list(filter(None, last))
    is_list = len(cells) > 1 and all(map(is_amount, cells[1:])) and is_amount(cells[len(cells) > 2])
    is_alone = is_alone or (len(table.rows) == 2 and not any(map(is_amount, table.rows[0])))
    is_stated = table.subject.is_about(table.header) or table.options.column is not None
    if is_alone and is_list and not is_stated:
        names = table.header if len(table.rows) == 1 else table.rows[0]
        rows = zip(names, last, strict=True) if len(names) == len(last) else zip(last)
        table.rows = [row for row in rows if is_amount(row[-1])]
        table.lines, table.header = [table.lines[-1]] * len(table.rows), ()
