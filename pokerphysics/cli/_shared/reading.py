"""What the commands that read users' files share: their options, and saying what was read."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from pokerphysics.cli._shared.output import Item

if TYPE_CHECKING:
    from pokerphysics._readers import Reading


def _option(flag: str, metavar: str, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=text, rich_help_panel="Reading files")


Column = Annotated[
    str | None, _option("--column", "NAME", "The column of chip counts: a heading or a number.")
]
Decimal = Annotated[
    str | None, _option("--decimal", "MARK", "The decimal mark, '.' or ',', if it is in doubt.")
]
Sheet = Annotated[
    str | None, _option("--sheet", "NAME", "Which worksheet or list of a file: name or number.")
]
StacksSheet = Annotated[
    str | None, _option("--stacks-sheet", "NAME", "Like --sheet, for the --stacks file.")
]
ObservedSheet = Annotated[
    str | None, _option("--observed-sheet", "NAME", "Like --sheet, for the --observed file.")
]
ObservedColumn = Annotated[
    str | None, _option("--observed-column", "NAME", "The column of players left.")
]
PayoutsColumn = Annotated[
    str | None, _option("--payouts-column", "NAME", "The column of prizes, such as 10-19.")
]
PayoutsSheet = Annotated[
    str | None, _option("--payouts-sheet", "NAME", "Like --sheet, for the --payouts file.")
]
PAYOUTS_FLAGS = {"column": "--payouts-column", "sheet": "--payouts-sheet"}
Layout = Annotated[
    str | None,
    _option("--layout", "LIST", "The blind sheet's columns, such as level,small,big,-,minutes."),
]
LevelMinutes = Annotated[
    str | None, _option("--level-minutes", "TIME", "The length of every level, such as 20 or 1h.")
]
BreakMinutes = Annotated[
    str | None, _option("--break-minutes", "TIME", "The length of breaks that state none.")
]
LengthUnit = Annotated[
    str | None,
    _option("--length-unit", "UNIT", "The sheet's unit: minutes, seconds, hours, h:mm or mm:ss."),
]
ObservedBy = Annotated[
    str | None,
    _option("--observed-by", "SCALE", "What the observed times count: level, play or clock."),
]


def what_was_read(key: str, label: str, *readings: "Reading[Any]") -> Item:
    """One summary line on the rows, columns and total of a file, or of several pooled lists.

    In JSON it is an object with the keys source, lists, rows, column and total.
    """
    sources = list(dict.fromkeys(reading.source for reading in readings))
    columns = list(dict.fromkeys(reading.column for reading in readings))
    rows = sum(reading.rows for reading in readings)
    total = sum(reading.total for reading in readings)
    source, column = _some(sources), _some(columns)
    lists = f"{len(readings):,} lists, " if len(readings) > 1 else ""
    text = (
        f"{source}: {lists}{rows:,} row{'s' * (rows != 1)}, {column}, "
        f"{total:,.15g} {readings[0].unit}"
    )
    facts = {"source": source, "lists": len(readings), "rows": rows, "column": column}
    return Item(key, label, {**facts, "total": total}, lambda _: text)


def reading_notes(*readings: "Reading[Any]") -> list[str]:
    """The notes of the readings, each under the name of its file or list."""
    notes = [f"{reading.place}: {note}" for reading in readings for note in reading.notes]
    return notes if len(notes) <= 20 else [*notes[:19], f"and {len(notes) - 19:,} more notes"]


def _some(names: list[str]) -> str:
    return "; ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1:,} others"
