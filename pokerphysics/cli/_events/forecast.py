"""``pokerphysics forecast``."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

import pokerphysics as pp
from pokerphysics._support.errors import InputError
from pokerphysics.cli._events import forecast_options as shared
from pokerphysics.cli._events.forecast_options import DAY, TIME, amount, option
from pokerphysics.cli._events.forecast_report import (
    chips_text,
    colour_ups,
    prospects,
    summary,
    table,
)
from pokerphysics.cli._events.forecast_sheet import usual_chips, write_sheet
from pokerphysics.cli._shared import reading
from pokerphysics.cli._shared.options import Csv, Json, Plot, count
from pokerphysics.cli._shared.output import report

_ANY_LENGTH = 20  # for a sheet whose level lengths --finish-in is about to set
_NOW, _MINE = "A tournament under way", "One player"


def command(
    file: Annotated[
        str, typer.Argument(metavar="SHEET", help="The blind sheet, or - for standard input.")
    ],
    players: shared.Players,
    stack: shared.Stack,
    profile: shared.ProfileName = None,
    paid: shared.Paid = None,
    late_levels: shared.LateLevels = None,
    late_entries: shared.LateEntries = 0,
    re_entries: shared.ReEntries = 0,
    rebuys: shared.Rebuys = 0,
    add_ons: shared.AddOns = 0,
    add_on_chips: shared.AddOnChips = None,
    finish_in: Annotated[
        str | None,
        option("TIME", "Find the level length that ends it within so long, such as 5h.", TIME),
    ] = None,
    finish_at: shared.FinishAt = None,
    confidence: shared.Confidence = None,
    start: shared.Start = None,
    left: Annotated[str | None, option("N", "The players left now.", _NOW)] = None,
    observed: Annotated[str | None, option("FILE", "The players left so far.", _NOW)] = None,
    stacks: Annotated[str | None, option("FILE", "Everyone's chips now.", _NOW)] = None,
    after_level: Annotated[
        float | None, option("N", "Levels completed when --left or --stacks were counted.", _NOW)
    ] = None,
    my_stack: Annotated[str | None, option("CHIPS", "Give this stack's prospects.", _MINE)] = None,
    payouts: Annotated[
        str | None, option("LIST|FILE", "The prizes, first place first: 500,300,200.", _MINE)
    ] = None,
    seats: shared.Seats = None,
    deals_per_hour: shared.DealsPerHour = None,
    sigma: shared.Sigma = None,
    all_in_rate: shared.AllInRate = None,
    output: shared.Output = None,
    title: shared.Title = shared.TITLE,
    chips: Annotated[
        str | None, option("LIST", "The denominations, for the colour-ups: 25,100,500,1000.")
    ] = None,
    as_json: Json = False,
    csv: Csv = None,
    plot: Plot = None,
    level_minutes: reading.LevelMinutes = None,
    break_minutes: reading.BreakMinutes = None,
    length_unit: reading.LengthUnit = None,
    layout: reading.Layout = None,
    sheet: reading.Sheet = None,
    decimal: reading.Decimal = None,
    column: reading.Column = None,
    stacks_sheet: reading.StacksSheet = None,
    observed_sheet: reading.ObservedSheet = None,
    observed_column: reading.ObservedColumn = None,
    observed_by: reading.ObservedBy = None,
    payouts_column: reading.PayoutsColumn = None,
    payouts_sheet: reading.PayoutsSheet = None,
) -> None:
    """Forecast the field, the stacks and the finish from a blind sheet.

    Example: `pokerphysics forecast sheet.csv --players 120 --stack 20000 --paid 15 --start 19:00`
    """
    from pokerphysics import _readers
    from pokerphysics.cli._shared.amounts import prize_ladder
    from pokerphysics.events._readers import observations_reading, structure_reading

    if [file, observed, stacks, payouts].count("-") > 1:
        raise InputError("only one file can come from standard input; name the others")
    _keep_inputs(output, file, observed, stacks, payouts)
    notes: list[str] = []
    first_deal, seated = shared.first_deal(start), count("--players", players)
    target = _target(finish_in, finish_at, start, notes)
    lengths_are_open = bool(target) and not (level_minutes or observed or stacks or left)
    common = _readers.Options(decimal=decimal, flags={})
    options = replace(
        common,
        level_minutes=_ANY_LENGTH if lengths_are_open else level_minutes,
        break_minutes=break_minutes,
        length_unit=length_unit,
        layout=layout,
        sheet=sheet,
    )
    blinds = structure_reading(file, options)
    readings: dict[str, _readers.Reading[Any]] = {"sheet": blinds}
    so_far: dict[str, Any] = {}
    if observed is not None:
        flags = {name: f"--observed-{name}" for name in ("column", "sheet", "by")}
        options = replace(
            common,
            column=observed_column,
            sheet=observed_sheet,
            by=observed_by,
            start=start,
            flags=flags,
        )
        readings["observed"] = observations_reading(observed, options)
        so_far["observed"] = readings["observed"].value
    if stacks is not None:
        flags = {"sheet": "--stacks-sheet"}
        options = replace(common, column=column, sheet=stacks_sheet, flags=flags)
        readings["stacks"] = _readers.read_chip_list(stacks, options)
        so_far["stacks"] = readings["stacks"].value.stacks
    if left is not None:
        so_far["observed"] = _count_now(left, after_level, observed)
    places, prizes = shared.places_paid(paid), None
    if payouts is not None:
        flags = reading.PAYOUTS_FLAGS
        options = replace(common, column=payouts_column, sheet=payouts_sheet, flags=flags)
        prizes, ladder = prize_ladder(payouts, options)
        readings |= {"payouts": ladder} if ladder else {}
        places = places or int((prizes > 0).sum())
    result = pp.forecast(
        blinds.value,
        players=seated,
        stack=amount("--stack", stack),
        profile=shared.profile(
            profile,
            seated + late_entries,
            deals_per_hour=deals_per_hour,
            sigma=sigma,
            all_in_rate=all_in_rate,
        ),
        seats=seats,
        paid=places,
        late_entries=late_entries,
        late_levels=late_levels,
        re_entries=re_entries,
        rebuys=rebuys,
        add_ons=add_ons,
        add_on_chips=amount("--add-on-chips", add_on_chips),
        after_level=after_level if stacks or not left else None,
        finish_in=target,
        confidence=shared.chance(confidence),
        **so_far,
    )
    facts = summary(result, first_deal)
    if chips is not None or output is not None:
        leaving = _colour_ups(result.structure, chips, amount("--stack", stack), notes)
        facts.append(colour_ups(leaving))
        if output is not None:
            write_sheet(output, result, title, first_deal, leaving)
    if my_stack is not None:
        facts.append(prospects(result.outlook(amount("--my-stack", my_stack), prizes), result))
    if prizes is not None and (given := int((prizes > 0).sum())) != result.paid:
        notes.append(
            f"--paid makes {result.paid:,} places paid, but --payouts has {given:,} prizes"
        )
    if lengths_are_open:
        kept = tuple(note for note in blinds.notes if note.option != "level_minutes")
        readings["sheet"] = replace(blinds, total=len(blinds.value), unit="levels", notes=kept)
    if plot is not None:
        pp.plots.save(pp.plots.forecast(result, observed=so_far.get("observed"), start=start), plot)
    report(
        "Forecast, with 90% intervals",
        [reading.what_was_read(name, name, each) for name, each in readings.items()] + facts,
        table(result.levels, first_deal),
        notes=[*reading.reading_notes(*readings.values()), *notes, *result.notes],
        as_json=as_json,
        csv_path=csv,
    )


def _keep_inputs(output: Path | None, *files: str | None) -> None:
    if output is not None and output.resolve() in [Path(file).resolve() for file in files if file]:
        raise InputError(f"--output would overwrite your own {output}; choose another name")


def _colour_ups(
    sheet: "pp.events.Structure", chips: str | None, stack: float, notes: list[str]
) -> dict[float, int]:
    if chips is not None:
        return sheet.colour_ups(shared.denominations(chips))
    if not (usual := usual_chips(sheet, stack)):
        notes.append("to show the colour-ups, give --chips")
        return {}
    listed = " / ".join(map(chips_text, usual))
    notes.append(f"the colour-ups are for chips of {listed}; for another set give --chips")
    return sheet.colour_ups(usual)


def _target(
    finish_in: str | None, finish_at: str | None, start: str | None, notes: list[str]
) -> float | None:
    """The minutes within which the event should end, if that is asked."""
    from pokerphysics._readers import parse_duration

    if finish_in is None:
        return None if finish_at is None else shared.minutes_until(finish_at, start)
    if finish_at is not None:
        raise InputError("give only one of --finish-in and --finish-at")
    minutes = parse_duration("--finish-in", finish_in)
    if ":" in finish_in and DAY / 2 < minutes <= DAY:
        raise InputError(
            f"--finish-in {finish_in} may be a time of day; give that as --finish-at, or write "
            f"the length as {minutes / 60:g}h"
        )
    if ":" in finish_in and start is not None:
        notes.append(
            f"took --finish-in for a length, of {minutes / 60:.3g} hours; for a time of day give "
            "--finish-at"
        )
    return minutes


def _count_now(left: str, level: float | None, file: str | None) -> "pp.events.Observations":
    if file is not None:
        raise InputError("give only one of --left and --observed; add the count to the file")
    if level is None or not level > 0:
        raise InputError("--left needs the levels completed, above 0, such as --after-level 6")
    return pp.events.Observations([level], [count("--left", left)], by="level")
