"""``pokerphysics equilibrium``."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

import pokerphysics as pp
from pokerphysics._support.errors import InputError
from pokerphysics.cli._model import tournament_options
from pokerphysics.cli._shared.options import Csv, Json, Plot
from pokerphysics.cli._shared.output import Item, progress, report
from pokerphysics.cli._shared.reading import (
    PAYOUTS_FLAGS,
    Decimal,
    PayoutsColumn,
    PayoutsSheet,
    reading_notes,
    what_was_read,
)

if TYPE_CHECKING:
    from pokerphysics.solvers import Equilibrium

_PANEL = "Tournament"
_GROWTH_TIME, _RATE = 100.0, 0.1
_OF_FIELD = (0.9, 0.5)  # the rows of the table: these shares of the field,
_OF_PAID = (2, 1.5, 1.2, 1.1, 0.98, 0.5, 0.25)  # these of the places paid, and the bubble


def command(
    context: typer.Context,
    payouts: Annotated[
        str, typer.Option(metavar="LIST", help="Prizes from first place down: 50,30,20, or a file.")
    ],
    players: tournament_options.Players = "1000",
    stack: tournament_options.Stack = "20",
    first_blind: tournament_options.FirstBlind = None,
    growth_time: Annotated[
        float | None,
        typer.Option(
            help="Deals in which the blind grows by a factor e.",
            show_default=f"{_GROWTH_TIME:g}",
            rich_help_panel=_PANEL,
        ),
    ] = None,
    blinds: tournament_options.Blinds = None,
    level_deals: tournament_options.LevelDeals = None,
    sigma: Annotated[
        float, typer.Option(help="Small pots per deal, in blinds.", rich_help_panel=_PANEL)
    ] = 1.0,
    all_in_rate: Annotated[
        float,
        typer.Option(
            help="All-ins per player per deal that nobody chooses.", rich_help_panel=_PANEL
        ),
    ] = 0.0,
    rate: Annotated[
        float | None,
        typer.Option(
            help="Hands of shove or fold that a player starts per deal.",
            show_default=f"{_RATE:g}",
            rich_help_panel=_PANEL,
        ),
    ] = None,
    ante: Annotated[
        float | None,
        typer.Option(help="Their ante, in blinds.", show_default="1", rich_help_panel=_PANEL),
    ] = None,
    model: tournament_options.Model = None,
    as_json: Json = False,
    csv: Csv = None,
    plot: Plot = None,
    decimal: Decimal = None,
    payouts_column: PayoutsColumn = None,
    payouts_sheet: PayoutsSheet = None,
) -> None:
    """Find how a large field shoves and calls when it plays for the prizes.

    Example: `pokerphysics equilibrium --players 1000 --payouts payouts.csv --plot play.png`
    """
    from pokerphysics._readers import Options
    from pokerphysics.cli._shared.amounts import prize_ladder

    if model is not None:
        if (rate, ante) != (None, None):
            raise InputError(f"--model replaces --rate and --ante; give a ShoveOrFold in {model}")
        tournament = tournament_options.from_file(model, context)
    else:
        if growth_time is None and blinds is None:
            growth_time = _GROWTH_TIME
        tournament = tournament_options.build(
            players=players,
            stack=stack,
            first_blind=first_blind,
            growth_time=growth_time,
            blinds=blinds,
            level_deals=level_deals,
            seats=10,
        )
        hands = pp.ShoveOrFold(_RATE if rate is None else rate, 1 if ante is None else ante)
        tournament = replace(tournament, sigma=sigma, all_in_rate=all_in_rate, terms=[hands])
    options = Options(payouts_column, decimal, payouts_sheet, flags=PAYOUTS_FLAGS)
    prizes, reading = prize_ladder(payouts, options)
    with progress("Solving") as advance:
        found = pp.solve_equilibrium(tournament, prizes, progress=advance)
        table = _table(found)
    if plot is not None:
        pp.plots.save(pp.plots.equilibrium(found), plot)
    summary = [
        *([] if reading is None else [what_was_read("payouts", "payouts", reading)]),
        Item("paid", "places paid", found.payouts.size, ","),
        Item("rounds", "rounds", found.rounds),
        Item("exploitability", "exploitability, of the mean prize", found.exploitability, ".0e"),
    ]
    notes = [] if reading is None else reading_notes(reading)
    notes.append("the last four columns are for a mean stack against a long one, of twice the mean")
    report("Optimal play for prizes", summary, table, notes=notes, as_json=as_json, csv_path=csv)


def _table(found: "Equilibrium") -> list[Item]:
    import numpy as np

    course, most = found.evolution, found.evolution.players_left.max()
    sizes = [*np.multiply(_OF_FIELD, most), *np.multiply(_OF_PAID, found.payouts.size)]
    left = np.unique(np.round([*sizes, found._bubble]))[::-1].astype(int)
    left = left[(left >= 1) & (left < most)]
    times, means = course.time_at(left), found._chips / left
    ante, rows = min(found._antes), []
    for time, mean in zip(times.tolist(), means.tolist(), strict=True):
        is_known = found._is_known(np.array([mean, 2 * mean]), time).all()
        rows.append(
            (
                found.push(2 * mean, mean, time, ante),
                found.push(mean, 2 * mean, time, ante),
                found.call(mean, 2 * mean, time, ante),
                found.bubble_factor(mean, 2 * mean, time),
                found.value(mean, time),
            )
            if is_known
            else (None,) * 5
        )
    long_pushes, pushes, calls, factors, values = zip(*rows, strict=True)
    return [
        Item("players_left", "players\nleft", left, ","),
        Item("time_for_chips", "deal, for\nchips", found._for_chips.time_at(left), ",.1f"),
        Item("time", "deal, for\nprizes", times, ",.1f"),
        Item("mean_stack", "mean\nstack", means, ",.0f" if means.min() >= 100 else ",.1f"),
        Item("value", "its\nvalue", values, ",.2f"),
        Item("long_push", "long\nshoves", long_pushes, ".0%"),
        Item("push", "mean\nshoves", pushes, ".0%"),
        Item("call", "mean\ncalls", calls, ".0%"),
        Item("bubble_factor", "bubble\nfactor", factors, ",.2f"),
    ]
