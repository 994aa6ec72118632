"""Read chip counts, payouts, blind sheets and counts of players left, as people save them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pokerphysics import _readers
from pokerphysics._readers import Options, Reading, Source
from pokerphysics._readers import parse_amount as parse_amount
from pokerphysics._readers.notes import Note
from pokerphysics._support.types import Array
from pokerphysics.events._observations import Observations
from pokerphysics.events._structure import Structure


def read_stacks(
    source: Source,
    *,
    column: str | int | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
) -> Array:
    """The chip counts in a file, in its order, without the players who have none.

    Notes, such as the players dropped, go to the logger ``"pokerphysics"`` at the level INFO.

    Parameters
    ----------
    source
        A path, ``"-"`` for standard input, or an open file such as ``io.StringIO(pasted_text)``.
        It may be CSV, TSV, xlsx, JSON, a Markdown table or pasted text.
    column
        The heading of the chips, or their column's number from 1. None finds it.
    decimal
        The decimal mark, ``"."`` or ``","``. None infers it from the column.
    sheet
        The name, or the number from 1, of one of a file's worksheets or lists.

    Returns
    -------
    numpy.ndarray
        One positive float for each player, in chips.

    Raises
    ------
    InputError
        If the file is ambiguous, holds several lists, or has a count that is missing, negative or
        not finite. The message names the line and the remedy.
    """
    options = Options(column=column, decimal=decimal, sheet=sheet)
    return _readers.read_chip_list(source, options).logged().stacks


def read_stack_lists(
    source: Source,
    *,
    column: str | int | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
) -> list[Array]:
    """Each of the chip lists in a file, for pooling. The arguments are those of `read_stacks`.

    A list is a line of JSON Lines, an array in JSON, a worksheet, or the rows that share a value
    in a column headed "event", "tournament" or "list".
    """
    options = Options(column=column, decimal=decimal, sheet=sheet)
    return [reading.logged().stacks for reading in _readers.read_chip_lists(source, options)]


def read_payouts(
    source: Source,
    column: str | int | None = None,
    *,
    decimal: str | None = None,
    sheet: str | int | None = None,
) -> Array:
    """The prize of each paid place, first place first: money, or percentages if the file has those.

    `column` is the heading of the prizes, or their column's number from 1. A table with a column or
    a row for each size of field needs it, as in ``column="10-19"``. The other arguments, the notes
    and the errors are those of `read_stacks`.
    """
    options = Options(column=column, decimal=decimal, sheet=sheet)
    return _readers.read_payouts(source, options).logged()


def read_structure(
    source: Source,
    *,
    level_minutes: float | str | None = None,
    break_minutes: float | str | None = None,
    layout: str | Sequence[str] | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    length_unit: str | None = None,
) -> Structure:
    """The levels and breaks of a blind sheet.

    Parameters
    ----------
    source
        A path, ``"-"`` for standard input, or an open file such as ``io.StringIO(pasted_text)``.
        It may be CSV, TSV, xlsx, JSON, a Markdown table or pasted text.
    level_minutes
        The length of every level, such as 20 or ``"1h"``. It replaces the sheet's lengths, and is
        needed if the sheet has none.
    break_minutes
        The length of the breaks that state none. 0 leaves them out, and None refuses them.
    layout
        What the columns hold, from the left, such as ``"level,small,big,-,minutes"``. The words are
        level, small, big, blinds (as in 100/200), ante, bb_ante, minutes, start and break; ``-``
        skips a column. None goes by the headings, or else by the content.
    decimal
        The decimal mark, ``"."`` or ``","``. None infers it.
    sheet
        The name, or the number from 1, of one of a file's worksheets or structures.
    length_unit
        What the sheet's lengths count: ``"minutes"``, ``"seconds"``, ``"hours"``, ``"ms"``,
        ``"h:mm"`` or ``"mm:ss"``. None goes by their heading, or else by their size.

    Raises
    ------
    InputError
        If the sheet is ambiguous or damaged. The message names the line and the remedy.
    """
    options = Options(
        level_minutes=level_minutes,
        break_minutes=break_minutes,
        layout=layout,
        decimal=decimal,
        sheet=sheet,
        length_unit=length_unit,
    )
    return structure_reading(source, options).logged()


def read_observations(
    source: Source,
    *,
    by: str | None = None,
    start: str | None = None,
    column: str | int | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
) -> Observations:
    """The players left so far, from a file with a column of times and a column of counts.

    Parameters
    ----------
    source
        A path, ``"-"`` for standard input, or an open file such as ``io.StringIO(pasted_text)``.
        It may be CSV, TSV, xlsx, JSON, a Markdown table or pasted text.
    by
        What the times count: ``"level"`` for levels completed, ``"play"`` for minutes of play, or
        ``"clock"`` for time with the breaks included. None goes by their heading.
    start
        The time of day of the first deal, such as ``"19:00"``, if the times are times of day.
    column
        The heading of the players left, or their column's number from 1. None finds it.
    decimal
        The decimal mark, ``"."`` or ``","``. None infers it.
    sheet
        The name, or the number from 1, of one of a file's worksheets or lists.

    Raises
    ------
    InputError
        If the file is ambiguous or damaged. The message names the line and the remedy.
    """
    options = Options(by=by, start=start, column=column, decimal=decimal, sheet=sheet)
    return observations_reading(source, options).logged()


def structure_reading(source: Source, options: Options) -> Reading[Structure]:
    """`read_structure`, with what was read."""
    reading: Reading[Any] = _readers.read_levels(source, options)
    structure, notes = Structure(**reading.value), reading.notes
    if structure.big_blind_ante and "big_blind_ante" not in reading.value:
        notes += (Note("took the antes for big-blind antes, paid once for the table"),)
    return replace(reading, value=structure, notes=notes)


def observations_reading(source: Source, options: Options) -> Reading[Observations]:
    """`read_observations`, with what was read."""
    reading: Reading[Any] = _readers.read_counts(source, options)
    return replace(reading, value=Observations(**reading.value))
