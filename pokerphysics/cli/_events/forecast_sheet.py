"""The sheet that ``forecast`` and ``design`` write with --output, to print and pin on the wall."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pokerphysics._support.postponed import postponed
from pokerphysics.cli._events.forecast_report import (
    chips_leaving,
    chips_text,
    clock,
    milestone_text,
)
from pokerphysics.cli._shared.streams import harmless

if TYPE_CHECKING:
    from pokerphysics.events import Forecast, Structure

_USUAL_CHIPS = (1, 5, 25, 100, 500, 1000, 5000, 25_000, 100_000, 500_000)
_TABLE_HEIGHT = 195  # mm: what Letter, the shorter paper, leaves beside the heading and the footer
_ROW_HEIGHTS = 4.2, 11.0  # mm: the least that can be read, and the most that looks well
_FONT_SHARE = 0.68  # of the height of a row
_LARGEST_FONTS = {1: 5.0, 2: 2.4}  # mm: what fits across the page, by its number of columns


def usual_chips(sheet: "Structure", stack: float) -> list[float]:
    """The chips of a usual set, from the largest that pays every stake up to the starting stack."""
    stakes = [*sheet.small_blinds, *sheet.big_blinds, *sheet.antes]
    pays_all = [chip for chip in _USUAL_CHIPS if not any(stake % chip for stake in stakes)]
    return [chip for chip in _USUAL_CHIPS if max(pays_all, default=math.inf) <= chip <= stack]


def write_sheet(
    path: Path,
    result: "Forecast",
    title: str,
    first_deal: float | None,
    colour_ups: dict[float, int],
) -> None:
    """Write one self-contained page. A long sheet takes two columns, and a very long one pages."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    from pokerphysics._support.files import write_atomically

    event, rows = result._course.event, _rows(result, first_deal, colour_ups)
    least, most = _ROW_HEIGHTS
    columns = 2 if 1 < len(rows) * least / _TABLE_HEIGHT <= 2 else 1
    height = min(max(_TABLE_HEIGHT / math.ceil(len(rows) / columns), least), most)
    facts = {
        "Starting stack": chips_text(event.stack),
        "Players": f"{event.people:,}",
        "Places paid": result.paid and f"{result.paid:,}",
        "Add-on": event.add_ons and chips_text(event.add_on),
    }
    moments = {"Bubble": result.bubble, "Final table": result.final_table, "Finish": result.finish}
    ante = "BB ante" if event.structure.big_blind_ante else "Ante"
    environment = Environment(
        loader=PackageLoader("pokerphysics.cli._events"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("sheet.html.jinja").render(
        title=harmless(title),
        facts={name: value for name, value in facts.items() if value},
        moments={name: milestone_text(first_deal, each) for name, each in moments.items() if each},
        ante=ante if event.structure.antes.any() else None,
        tables=[rows] if columns == 1 else [rows[: (half := (len(rows) + 1) // 2)], rows[half:]],
        row_height=height,
        font_size=min(_FONT_SHARE * height, _LARGEST_FONTS[columns]),
        times_of_day=first_deal is not None,
        profile=result.profile.name,
    )
    with postponed():
        write_atomically(path, page.encode(errors="replace"))


def _rows(
    result: "Forecast", first_deal: float | None, colour_ups: dict[float, int]
) -> list[dict[str, Any]]:
    """A row for each level, and one for whatever happens between two."""
    sheet, rows = result.structure, list[dict[str, Any]]()
    ends, left = sheet.clock_minutes(sheet.ends), result.players_left_at(sheet.ends)
    last_open = result._course.event.late_levels
    for index in range(len(sheet)):
        level, pause = index + 1, sheet.breaks[index]
        is_forecast = sheet.ends[index] >= result.start and level <= result.finish.level
        rows.append(
            {
                "level": level,
                "starts": clock(first_deal, ends[index] - sheet.minutes[index]),
                "minutes": f"{sheet.minutes[index]:.4g}",
                "small": chips_text(sheet.small_blinds[index]),
                "big": chips_text(sheet.big_blinds[index]),
                "ante": chips_text(sheet.antes[index]) if sheet.antes[index] else "",
                "left": f"{left[index]:,.0f}" if is_forecast else "",
            }
        )
        events = [f"break, {pause:.4g} minutes"] if pause else []
        if level == math.ceil(last_open):
            events.append("entry closes" if level == last_open else "entry has closed")
        if leaving := chips_leaving(colour_ups, level):
            events.append(f"colour up the {leaving}")
        if events:
            text = " · ".join(event[0].upper() + event[1:] for event in events)
            rows.append({"starts": clock(first_deal, ends[index]), "text": text})
    return rows
