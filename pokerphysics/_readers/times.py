"""Lengths of time (17m, 1h30, 0:20, 20:00) and times of day (19:30, 7:30 pm), in minutes."""

import re
from collections.abc import Sequence

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError

from .formats.source import clean
from .table import MAX_CELL_LENGTH, words

DAY = 24 * 60
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_COUNT = r"\d{1,9}(?:[.,]\d{1,9})?"
_HOURS = r"(?:hours?|hrs?|h|std|stunden?|heures?|horas?)"
MINUTES = r"(?:minut(?:es?|en|os?|i)|mins?|mn|m|')"
_SECONDS = r"(?:seconds?|secs?|s|sek|sekunden|secondes|segundos)"
WITH_UNIT = (
    rf"(?:{_COUNT}[ -]?{_HOURS}(?: ?\d\d?(?: ?{MINUTES})?(?![\d/]|[.,]\d))?"
    rf"|{_COUNT}[ -]?{MINUTES}(?: ?\d\d? ?{_SECONDS})?|{_COUNT} ?{_SECONDS})(?![^\W_])"
)
WITH_COLON = r"\d{1,3}:[0-5]\d(?::[0-5]\d)?(?: ?[ap]\.?m\b\.?)?"

UNITS = {"h:mm": 60, "mm:ss": 1, "minutes": 1, "hours": 60, "seconds": 1 / 60, "ms": 1 / 60_000}
"""The units of lengths, and the minutes that a bare number counts in each."""
_UNIT_WORDS = (
    rf"(?:hh|{_HOURS}) (?:mm|{MINUTES})|hhmm",
    rf"(?:mm|{MINUTES}) (?:ss|{_SECONDS})",
    MINUTES,
    _HOURS,
    rf"(?!s ){_SECONDS}",
    "ms|millis|milliseconds",
)
_SPAN = re.compile(rf"({WITH_COLON}) ?(?:[-–]|to) ?({WITH_COLON})", re.IGNORECASE)
_PART = re.compile(rf"({_COUNT})[ -]?(?:({_HOURS})|({_SECONDS}))?", re.IGNORECASE)
_CLOCK = re.compile(
    r"(?:\d{4}-\d\d-\d\d[ T])?(\d{1,3})(?:[:.h]([0-5]\d)(?::([0-5]\d))?)?(?: ?([ap])\.?m\.?)?",
    re.IGNORECASE,
)


def parse_duration(name: str, value: str | float, *, may_be_zero: bool = False) -> float:
    """The minutes in an option or argument called `name`: 90, "5h", "1h30" or "1:30"."""
    minutes = duration(clean(value).strip()) if isinstance(value, str) else value
    if minutes is None:
        got = checks.shown(value)
        raise InputError(f"{name} takes minutes or a length such as 90m, 5h or 4:30; got {got}")
    if may_be_zero:
        return checks.number(name, minutes, at_least=0)
    return checks.number(name, minutes, above=0)


def parse_time_of_day(name: str, text: str) -> float:
    """The minutes since midnight in an option or argument called `name`: "19:30" or "7pm"."""
    minutes = time_of_day(clean(text).strip()) if isinstance(text, str) else None
    if minutes is None or minutes > DAY:
        got = checks.shown(text)
        raise InputError(f"{name} takes a time of day such as 19:30 or 7pm; got {got}")
    return minutes


def duration(cell: str, unit: str | None = None) -> float | None:
    """The minutes in a cell, if it is a length. 1:30 is 90 minutes, unless the unit is mm:ss."""
    if len(cell) > MAX_CELL_LENGTH:
        return None
    if re.fullmatch(r"[1-9]\d{0,2}(?:,\d{3})+", cell):
        cell = cell.replace(",", "")
    if re.fullmatch(rf"{_COUNT}\d*(?:[eE][-+]?\d\d?)?", cell):
        return round(float(cell.replace(",", ".")) * UNITS[unit or "minutes"], 10)
    if has_unit(cell):
        return sum(
            float(count.replace(",", ".")) * (60 if hours else 1) / (60 if seconds else 1)
            for count, hours, seconds in _PART.findall(cell)
        )
    if span := _SPAN.fullmatch(cell):
        start, end = map(_clock, span.groups())
        return None if start is None or end is None else (end - start) % (DAY / 2)
    minutes = _clock(cell) if has_colon(cell) else None
    return minutes / 60 if minutes and unit == "mm:ss" and cell.count(":") == 1 else minutes


def has_unit(cell: str) -> bool:
    """Whether the cell is a length with its unit, such as 20 min."""
    return bool(re.fullmatch(rf"{WITH_UNIT}\.?", cell, re.IGNORECASE))


def has_colon(cell: str) -> bool:
    """Whether the cell is written as a clock shows it."""
    return bool(re.fullmatch(WITH_COLON, cell, re.IGNORECASE))


def lengths_in(text: str) -> list[float]:
    """The lengths with a unit that a text mentions, as in "15-minute break"."""
    found = re.findall(rf"(?<![\w.,:/]){WITH_UNIT}", text[:MAX_CELL_LENGTH], re.IGNORECASE)
    return [duration(length) or 0.0 for length in found]


def unit_of(heading: str) -> str | None:
    """The one of `UNITS` that a heading states, if any."""
    known = zip(UNITS, _UNIT_WORDS, strict=True)
    return next((unit for unit, word in known if re.search(rf"\b({word})\b", words(heading))), None)


def time_of_day(cell: str) -> float | None:
    """The minutes since midnight, if the cell is a time of day; 25:00 is 1:00 on the next day."""
    minutes = None if cell.isdecimal() else _clock(cell)
    return minutes if minutes is not None and minutes < 2 * DAY else None


def clock_period(cells: Sequence[str]) -> float:
    """After how many minutes these times of day repeat: half a day if none tells am from pm."""
    vague = all(m and not m[4] and 1 <= int(m[1]) <= 12 for m in map(_CLOCK.fullmatch, cells))
    return DAY / 2 if vague else DAY


def _clock(cell: str) -> float | None:
    match = _CLOCK.fullmatch({"noon": "12pm", "midnight": "12am"}.get(cell.lower(), cell))
    if match is None or (match[4] and int(match[1]) > 12):
        return None
    hours, minutes, seconds = (int(part or 0) for part in match.groups()[:3])
    if match[4]:
        hours = hours % 12 + (12 if match[4].lower() == "p" else 0)
    return 60 * hours + minutes + seconds / 60
