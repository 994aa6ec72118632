"""``pokerphysics design``."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import pokerphysics as pp
from pokerphysics._support.errors import InputError
from pokerphysics.cli._events import forecast_options as shared
from pokerphysics.cli._events.forecast_options import TIME, amount, option
from pokerphysics.cli._events.forecast_report import (
    chips_text,
    clock,
    colour_ups,
    counts,
    summary,
    whole,
)
from pokerphysics.cli._events.forecast_sheet import write_sheet
from pokerphysics.cli._shared.options import Csv, Json, Plot, count
from pokerphysics.cli._shared.output import Item, report

if TYPE_CHECKING:
    from pokerphysics._support.types import Array
    from pokerphysics.events import Forecast

_SHEET = "The sheet"


def command(
    players: shared.Players,
    stack: shared.Stack,
    chips: Annotated[str, option("LIST", "The denominations, such as 25,100,500,1000.")],
    hours: Annotated[
        str | None, option("N", "End within so many hours, such as 4 or 3:30.", TIME)
    ] = None,
    finish_at: shared.FinishAt = None,
    confidence: shared.Confidence = None,
    profile: shared.ProfileName = None,
    paid: shared.Paid = None,
    level_minutes: Annotated[
        int | None, option("N", "The length of a level. Default: one that suits.", _SHEET)
    ] = None,
    first_big_blind: Annotated[
        str | None, option("CHIPS", "Default: about a hundredth of the stack.", _SHEET)
    ] = None,
    ante_from: Annotated[
        int | None, option("LEVEL", "The first level with a big-blind ante.", _SHEET)
    ] = None,
    break_minutes: Annotated[int, option("N", "The length of a break; 0 for none.", _SHEET)] = 10,
    break_every: Annotated[float, option("N", "Minutes of play between breaks.", _SHEET)] = 90,
    late_levels: shared.LateLevels = None,
    late_entries: shared.LateEntries = 0,
    re_entries: shared.ReEntries = 0,
    rebuys: shared.Rebuys = 0,
    add_ons: shared.AddOns = 0,
    add_on_chips: shared.AddOnChips = None,
    seats: shared.Seats = None,
    deals_per_hour: shared.DealsPerHour = None,
    sigma: shared.Sigma = None,
    all_in_rate: shared.AllInRate = None,
    start: shared.Start = None,
    output: shared.Output = None,
    title: shared.Title = shared.TITLE,
    as_json: Json = False,
    csv: Csv = None,
    plot: Plot = None,
) -> None:
    """Write a blind sheet that ends on time. `--output` makes a page of it, `--csv` a file.

    Example: `pokerphysics design --players 24 --stack 10k --hours 4 --chips 25,100,500,1000`
    """
    notes: list[str] = []
    first_deal, seated = shared.first_deal(start), count("--players", players)
    if hours is not None and finish_at is None:
        target = _minutes(hours)
    elif finish_at is not None and hours is None:
        target = shared.minutes_until(finish_at, start)
    else:
        raise InputError("give one of --hours 4 and --finish-at 23:00")
    chance, kinds = shared.chance(confidence) or 0.5, shared.denominations(chips)
    result = pp.events.design(
        players=seated,
        stack=amount("--stack", stack),
        finish_in=target,
        chips=kinds,
        confidence=chance,
        profile=shared.profile(
            profile,
            seated + late_entries,
            deals_per_hour=deals_per_hour,
            sigma=sigma,
            all_in_rate=all_in_rate,
        ),
        level_minutes=level_minutes,
        first_big_blind=amount("--first-big-blind", first_big_blind),
        ante_from=ante_from,
        break_minutes=break_minutes,
        break_every=break_every,
        seats=seats,
        paid=shared.places_paid(paid),
        late_entries=late_entries,
        late_levels=late_levels,
        re_entries=re_entries,
        rebuys=rebuys,
        add_ons=add_ons,
        add_on_chips=amount("--add-on-chips", add_on_chips),
    )
    if confidence is None and result.finish.latest > target:
        notes.append("it ends on time about half of the time; --confidence 0.9 makes that 9 in 10")
    leaving = result.structure.colour_ups(kinds)
    if output is not None:
        write_sheet(output, result, title, first_deal, leaving)
    if plot is not None:
        pp.plots.save(pp.plots.forecast(result, start=start), plot)
    report(
        f"A sheet that ends {'within' if start is None else 'by'} {clock(first_deal, target)} "
        f"with a chance of {chance:.0%}",
        [*summary(result, first_deal), colour_ups(leaving)],
        _sheet(result, first_deal),
        notes=[*result.notes, *notes],
        as_json=as_json,
        csv_path=csv,
    )


def _minutes(hours: str) -> float:
    from pokerphysics._readers.times import duration

    if not (minutes := duration(hours.strip(), "hours")):
        raise InputError(f"--hours takes a length such as 4, 3.5 or 3:30; got {hours!r}")
    return minutes


def _sheet(result: "Forecast", first_deal: float | None) -> list[Item]:
    sheet = result.structure
    ante, ends = "BB\nante" if sheet.antes.any() else None, sheet.clock_minutes(sheet.ends)
    return [
        Item("level", "level", range(1, len(sheet) + 1)),
        Item("small_blind", "small\nblind", _whole(sheet.small_blinds), chips_text),
        Item("big_blind", "big\nblind", _whole(sheet.big_blinds), chips_text),
        Item("bb_ante", ante, _whole(sheet.antes), chips_text),
        Item("minutes", "minutes", _whole(sheet.minutes)),
        Item("ends", "ends", _whole(ends), partial(clock, first_deal)),
        Item("break", "then\nbreak", _whole(sheet.breaks), lambda length: f"{length or ''}"),
        *counts(result.players_left_at(sheet.ends), *result.interval_at(sheet.ends)),
    ]


def _whole(values: "Array") -> list[float]:
    return [whole(value) for value in values]
