"""Make a table of pasted lines: tell the players from the titles, and align their numbers.

The numbers of each line become its cells, aligned from the right, since digits in names come
before the count. Which of those columns holds the chips is then decided as for any other table.
"""

import re
from dataclasses import replace
from statistics import mode

from ..amounts import is_amount, rough_value
from ..labels import (
    YEAR,
    is_caption,
    is_event_label,
    is_figure,
    is_summary,
    may_be_title,
    mentions_event,
    stated_total,
)
from ..notes import quoted
from ..patterns import (
    BY_CHANCE,
    headings_in,
    set_off_counters,
)
from ..table import SAMPLE, Row, TextTable, mostly, words
from .lines import HAS_SPACED, LARGE, LETTER, PLAIN, SPACED, Line, parsed, pattern_for
from .numbered_names import UNCLEAR, count_starts

_SURNAME = re.compile(r"(?i)max .*|day|page|round|top")  # and Max Page


def from_text(table: TextTable) -> TextTable:
    """The table of whole lines as a table of a name and the numbers on each line."""
    if folded := _folded(table):
        return folded
    table = _one_player_a_line(table)
    texts = table.column(0)
    head = texts[:SAMPLE]
    if len(head) == 1 and not LETTER.search(PLAIN.sub("", head[0])):
        return replace(table, rows=[tuple(pattern_for(head).findall(head[0])) or (head[0],)])
    if 2 * sum(map(is_amount, head)) >= len(head) and set_off_counters(head, head) == head:
        return table
    _refuse_few_counters(table, head)
    lines = parsed(texts)
    titles = _titles(table, lines)
    players = [i for i, line in enumerate(lines) if len(line.pieces) > 1 and i not in titles]
    if not players:
        raise table.error(0, "found no chip counts from here on; give each player a number")
    _refuse_odd_ends(table, lines, players)
    _settle_spaces(table, lines, players)
    sample = [lines[i].numbers for i in players[:SAMPLE]]
    count = mode(map(len, sample))
    columns = zip(*(numbers for numbers in sample if len(numbers) == count), strict=True)
    large = [k - count for k, cells in enumerate(columns) if mostly(LARGE.search, cells)]
    place = large[0] if large else -1
    for i in players:
        table.rows[i] = _row(table, i, lines[i], count, large)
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
    numeric = [i for i, row in enumerate(table.rows[:SAMPLE]) if LARGE.search(row[0])]
    if len(numeric) != 1 or len(table.rows) > 3:
        return table
    parts = re.split(r"(?<=[\dkKM)]) ?[,;|/] (?=[^\W\d])", table.rows[numeric[0]][0])
    if not all(LETTER.search(part) and PLAIN.search(part) for part in parts):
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
    large = [{bool(LARGE.search(c)) for c in cells[k : SAMPLE : 2 * size]} for k in range(2 * size)]
    return any(is_amount(cells[k]) and large[k].isdisjoint(large[k + size]) for k in range(size))


def _refuse_few_counters(table: TextTable, texts: list[str]) -> None:
    """Refuse a few lines such as "Ann 1 250 000" and "Bob 2 300 000" that count up to Di 4."""
    found = [m for text in texts if (m := re.fullmatch(r"(\D*)\d((?: \d{3})+)", text))]
    if len(texts) / 2 < len(found) < BY_CHANCE and set_off_counters(texts, texts) != texts:
        names, counts = {m[1] for m in found}, [rough_value(m[2].strip()) for m in found]
        if len(names) > 1 or (names == {""} and counts != sorted(counts, reverse=True)):
            raise table.error(texts.index(found[0][0]), f"in {quoted(found[0][0])} {UNCLEAR}")


def _is_total(line: Line) -> bool:
    return len(line.numbers) == 1 and is_summary(line.name())


def _titles(table: TextTable, lines: list[Line]) -> set[int]:
    """The lines whose numbers are about the event: "Day 2", "Blinds 500/1,000", "Classic 2024"."""
    numeric = [i for i, line in enumerate(lines) if len(line.pieces) > 1]
    suspects = {i for i in numeric if mentions_event(table.rows[i][0].removesuffix(" chips"))}
    suspects |= {i for i in numeric[1:][-1:] if YEAR.fullmatch(lines[i].numbers[-1])}
    typical = [i for i in numeric if i not in suspects]
    if not typical:
        return {i for i in suspects if not lines[i].large}
    usual = mode(lines[i].shape for i in typical[:SAMPLE])
    are_large = 2 * sum(bool(lines[i].large) for i in typical[:SAMPLE]) > len(typical[:SAMPLE])

    def is_title(line: Line) -> bool:
        if line.is_ranked and usual[0]:
            return False
        is_credit = len(line.name().split()) > 2 and YEAR.fullmatch(line.numbers[-1])
        if line.shape != usual or is_credit or (are_large and not line.large):
            return True
        label, colon, _ = line.name().partition(":")  # "Chip leader: Player 7"
        may_be_player = is_figure(label) and len(line.pieces) == len(lines[typical[0]].pieces)
        may_be_player |= bool(_SURNAME.fullmatch(label) and (line.large or " " in label))
        is_labelled = is_event_label("".join(line.pieces[::2])) and not may_be_player
        return is_labelled or bool(colon and is_event_label(label))

    titles = {i for i in suspects if is_title(lines[i])}
    is_round = all(lines[i].numbers[-1][-1] in "05" for i in typical[1:SAMPLE])
    for i in numeric[:-1]:  # at the top, a line with a year that differs from what follows
        large, below = lines[i].large, lines[i + 1].numbers
        is_apart = table.is_apart(i + 1) or not below or i + 1 in titles
        differs = is_apart or lines[i].shape != usual or not below[-1].isdecimal()
        differs |= is_round and any(number[-1] not in "05" for number in large)
        differs |= may_be_title(table.rows[i][0])
        if i not in titles and not (large and all(map(YEAR.fullmatch, large)) and differs):
            break
        titles.add(i)
    return titles


def _refuse_odd_ends(table: TextTable, lines: list[Line], players: list[int]) -> None:
    """Refuse a first or last line that lacks the rank or the delimiter that all the others have.

    It may be a title or a footer with a number, or a player who was added by hand.
    """
    inner = [lines[i] for i in players[1:-1][:SAMPLE]]
    for i in (players[0], players[-1]) if len(players) > 4 else ():
        is_bare = all(line.delimiter for line in inner) and not lines[i].is_set_off
        if not lines[i].is_ranked and (is_bare or all(line.is_ranked for line in inner)):
            problem = f"{quoted(table.rows[i][0])} is unlike the other lines"
            raise table.error(i, f"{problem}; write it as those if it is a player, or remove it")


def _settle_spaces(table: TextTable, lines: list[Line], players: list[int]) -> None:
    """Give the 7 of "Player 7 250 000" to the name, if the other lines say so."""
    if any(HAS_SPACED.search(number) for i in players[:SAMPLE] for number in lines[i].numbers):
        totals = {total for text in table.column(0)[-SAMPLE:] for total in stated_total(text)}
        players = [i for i in players if not is_figure(lines[i].name())]  # a total is no stack
        texts = {i: "".join(lines[i].pieces) for i in players}
        sizes = {i: max(map(rough_value, lines[i].numbers)) for i in players}
        starts = {} if sum(sizes.values()) in totals else count_starts(table, texts, sizes)
        for i, start in starts.items():
            rank, name = re.split(r"(?=[^\d ])", texts[i][:start], maxsplit=1)
            *before, space = SPACED.split(rank)
            lines[i].pieces[:] = *before, space + name, *SPACED.split(texts[i][start:])[1:]


def _row(table: TextTable, index: int, line: Line, count: int, large: list[int]) -> Row:
    """A name and `count` numbers, unless the numbers might fall into the wrong columns."""
    numbers, place, problem = line.numbers, large[0] if large else -1, ""
    is_placed = -place <= len(numbers)
    if len(large) == 1 and not (is_placed and LARGE.search(numbers[place])):
        is_missing = len(numbers) < count and not line.is_set_off
        is_misplaced = bool(line.large) and not (line.is_set_off and count == 1)
        if is_missing or is_misplaced:
            problem = "the count is missing or out of place; write it as the other lines do"
    if len(numbers) != count and not line.is_set_off and HAS_SPACED.search("".join(line.pieces)):
        problem = UNCLEAR
    if any(line.is_second_count(k) for k in range(len(numbers) - count)):
        problem = "two numbers may each be a count; keep one player on each line, with one count"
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
