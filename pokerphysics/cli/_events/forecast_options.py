"""The options that ``forecast`` and ``design`` share."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import pokerphysics as pp
from pokerphysics._support.errors import InputError
from pokerphysics.cli._shared.options import count, writable

if TYPE_CHECKING:
    from pokerphysics.events import Profile

DAY = 24 * 60
TITLE = "Blind structure"
TIME = "Ending on time"
_ENTRY, _PLAY, _WALL = "Late entry and rebuys", "How the field plays", "A sheet for the wall"


def option(metavar: str, text: str, panel: str | None = None) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel=panel)


def _page(path: Path | None) -> Path | None:
    if path is not None and path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--output writes a page to print, such as sheet.html; got {path}")
    return writable(path)


Players = Annotated[str, option("N", "Players at the first deal.")]
Stack = Annotated[str, option("CHIPS", "Starting stack, such as 20000 or 20k.")]
ProfileName = Annotated[
    str | None,
    option("home|live|online", "The kind of event. Default: home up to 40 people, else live."),
]
Paid = Annotated[str | None, option("N", "Places paid, such as 4, or 15% of the entries.")]
Output = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", callback=_page, help="Write one HTML page to print.", rich_help_panel=_WALL
    ),
]
Title = Annotated[str, option("TEXT", "The heading of that page.", _WALL)]
Start = Annotated[
    str | None, option("TIME", "The time of day of the first deal, such as 19:00.", TIME)
]
FinishAt = Annotated[
    str | None, option("TIME", "End by this time of day, such as 23:00. Needs --start.", TIME)
]
Confidence = Annotated[
    str | None, option("P", "End on time this often, such as 0.9 or 90%. Default: half.", TIME)
]
LateLevels = Annotated[
    float | None, option("N", "Levels for which entry and rebuys are open.", _ENTRY)
]
LateEntries = Annotated[int, option("N", "People who enter late, on top of --players.", _ENTRY)]
ReEntries = Annotated[float, option("N", "Re-entries expected. They count as entries.", _ENTRY)]
Rebuys = Annotated[float, option("N", "Rebuys expected. They do not count as entries.", _ENTRY)]
AddOns = Annotated[float, option("N", "Add-ons expected when entry closes.", _ENTRY)]
AddOnChips = Annotated[
    str | None, option("CHIPS", "The chips in an add-on. Default: --stack.", _ENTRY)
]
Seats = Annotated[int | None, option("N", "Players at a full table.", _PLAY)]
DealsPerHour = Annotated[float | None, option("N", "A table's pace.", _PLAY)]
Sigma = Annotated[
    float | None, option("X", "Standard deviation of a stack per deal, in blinds.", _PLAY)
]
AllInRate = Annotated[float | None, option("X", "Called all-ins per player per deal.", _PLAY)]


def amount(flag: str, text: str | None) -> Any:
    """The chips in an option such as 45k, or None if it is not given."""
    from pokerphysics._readers import parse_amount

    return None if text is None else parse_amount(flag, text)


def denominations(text: str) -> list[float]:
    """The value of --chips."""
    from pokerphysics.cli._shared.amounts import typed_list

    return list(typed_list("--chips", [text])[1].tolist())


def places_paid(text: str | None) -> int | str | None:
    """The value of --paid, as `forecast` takes it."""
    return text if text is None or "%" in text else count("--paid", text)


def chance(text: str | None) -> float | None:
    """The value of --confidence."""
    if text is None:
        return None
    try:
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = 0.0
    if not 0.01 <= value <= 0.99:
        raise InputError(f"--confidence takes 0.01 to 0.99, such as 0.9 or 90%; got {text!r}")
    return value


def first_deal(start: str | None) -> float | None:
    """The value of --start, in minutes since midnight."""
    from pokerphysics._readers import parse_time_of_day

    return None if start is None else parse_time_of_day("--start", start)


def minutes_until(finish_at: str, start: str | None) -> float:
    """The minutes from the first deal to the next time that the clock shows --finish-at."""
    from pokerphysics._readers.times import clock_period, parse_time_of_day

    if start is None:
        raise InputError("--finish-at needs the time of the first deal too, such as --start 19:00")
    end = parse_time_of_day("--finish-at", finish_at)
    minutes = (end - parse_time_of_day("--start", start)) % DAY or DAY
    if minutes > DAY / 2 and min(clock_period([start]), clock_period([finish_at])) < DAY:
        raise InputError(
            f"--finish-at may be {minutes / 60:.3g} hours after --start, or "
            f"{minutes / 60 - 12:.3g}; write both with am or pm"
        )
    return minutes


def profile(name: str | None, people: int, **options: float | None) -> "Profile":
    """The named profile, or else the usual one, with the changes that options make to it."""
    from pokerphysics.events._forecast.profiles import usual_profile

    name = usual_profile(people) if name is None else name
    changes: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
    if "all_in_rate" in changes:  # a rate that is given holds on any sheet
        changes["slowest_doubling"] = None
    return replace(pp.events.Profile.named(name.lower()), **changes)
