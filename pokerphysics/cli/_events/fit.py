"""``pokerphysics fit``."""

from typing import TYPE_CHECKING, Annotated

import typer

import pokerphysics as pp
from pokerphysics._support.errors import InputError
from pokerphysics.cli._shared.options import Csv, Json, Plot, Seed
from pokerphysics.cli._shared.output import Item, report
from pokerphysics.cli._shared.reading import Column, Decimal, Sheet, reading_notes, what_was_read

if TYPE_CHECKING:
    from pokerphysics.events import StackFit

_TABULATED = (0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0)


def command(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...", help="Chip counts, or - for standard input. Several are pooled."
        ),
    ],
    stack: Annotated[
        str | None,
        typer.Option(metavar="CHIPS", help="Say which share of the field this stack beats."),
    ] = None,
    min_players: Annotated[
        int | None, typer.Option(min=2, help="Leave out the lists with fewer players.")
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
    csv: Csv = None,
    plot: Plot = None,
    column: Column = None,
    decimal: Decimal = None,
    sheet: Sheet = None,
) -> None:
    """Compare real chip counts with the universal stack distribution.

    Example: `pokerphysics fit counts.csv --stack 45000 --plot fit.png`
    """
    from pokerphysics._readers import Options, parse_amount, read_chip_lists

    chips = None if stack is None else parse_amount("--stack", stack)
    options = Options(column=column, decimal=decimal, sheet=sheet, flags={})
    readings = [
        reading
        for file in files
        for reading in read_chip_lists(file, options)
        if reading.rows >= (min_players or 0)
    ]
    if not readings:
        raise InputError(f"no list has {min_players:,} players; lower --min-players")
    if chips is not None and len(readings) > 1:
        raise InputError(f"--stack needs one list, not {len(readings):,}; choose it with --sheet")
    lists = [reading.value.stacks for reading in readings]
    result = pp.fit_stacks(lists if len(lists) > 1 else lists[0], seed=seed)
    if plot is not None:
        pp.plots.save(pp.plots.fit(result), plot)
    summary = [what_was_read("read", "read", *readings), *_summary(result)]
    report(
        "Chip counts against the universal distribution",
        summary + ([] if chips is None else _standing(result, chips)),
        _table(result),
        notes=[*reading_notes(*readings), *result.notes],
        as_json=as_json,
        csv_path=csv,
    )


def _summary(result: "StackFit") -> list[Item]:
    def with_p_value(p: float) -> str:
        return f"(p {'≤' if p <= 0.001 else '='} {p:.3f})"

    paper, wigner = with_p_value(result.p_value), with_p_value(result.p_value_wigner)
    low, high = result.intensity_interval
    interval = f"(95% interval {low:.2f} to {high:.2f}{' or more' * (high == 4)})"
    mean = float(result.mean_stacks[0]) if result.mean_stacks.size == 1 else None
    return [
        Item("players", "players", result.ratios.size, ","),
        Item("mean_stack", "mean stack" if mean else None, mean, lambda x: f"{round(x, 2):,.15g}"),
        Item("ks", "KS distance, a = 2", result.ks, lambda x: f"{x:.4f} {paper}"),
        Item("p_value", None, result.p_value),
        Item("ks_wigner", "KS distance, Wigner", result.ks_wigner, lambda x: f"{x:.4f} {wigner}"),
        Item("p_value_wigner", None, result.p_value_wigner),
        Item("intensity", "all-in intensity a", result.intensity, lambda x: f"{x:.2f} {interval}"),
        Item("intensity_interval", None, result.intensity_interval),
    ]


def _standing(result: "StackFit", chips: float) -> list[Item]:
    x = chips / float(result.mean_stacks[0])
    by_law = pp.solve_scaling().cdf(x)
    return [
        Item("stack", "your stack", chips, lambda _: f"{chips:,.15g} ({x:.3g} mean stacks)"),
        Item("share_beaten", "beats, in this list", result.share_below(x), ".1%"),
        Item("share_beaten_by_law", "beats, by the a = 2 law", by_law, ".1%"),
    ]


def _table(result: "StackFit") -> list[Item]:
    return [
        Item("x", "stack / mean", _TABULATED, "g"),
        Item("share_below", "share below", result.share_below(_TABULATED), ".1%"),
        Item("cdf", "a = 2 law", pp.solve_scaling().cdf(_TABULATED), ".1%"),
        Item("cdf_wigner", "Wigner's law", pp.solve_scaling(0).cdf(_TABULATED), ".1%"),
    ]
