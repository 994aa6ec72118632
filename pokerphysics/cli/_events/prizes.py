"""``pokerphysics prizes``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import pokerphysics as pp
from pokerphysics._support.postponed import postponed
from pokerphysics.cli._shared.options import Csv, Json, Plot, Seed
from pokerphysics.cli._shared.output import Item, progress, report
from pokerphysics.cli._shared.reading import (
    PAYOUTS_FLAGS,
    Column,
    Decimal,
    PayoutsColumn,
    PayoutsSheet,
    Sheet,
    reading_notes,
    what_was_read,
)

if TYPE_CHECKING:
    from pokerphysics.prizes import FinishingPlaces

_MONEY = ",.2f"
_HEADINGS = {"icm": "ICM", "model": "model", "chip_split": "chip split"}


def command(
    stacks: Annotated[
        list[str],
        typer.Argument(
            metavar="STACKS...",
            help="Chips, such as 5000 3000 or Ann=5k Bob=3k; a file; or - for standard input.",
        ),
    ],
    payouts: Annotated[
        str, typer.Option(metavar="LIST", help="Prizes from first place down: 50,30,20, or a file.")
    ],
    pool: Annotated[
        str | None, typer.Option(metavar="MONEY", help="Read the payouts as percentages of this.")
    ] = None,
    leave: Annotated[
        str | None,
        typer.Option(metavar="MONEY", help="Keep this much, or 5%, of the pool for the winner."),
    ] = None,
    intensity: Annotated[
        float | None,
        typer.Option(min=0, help="The model's all-ins: 0 for none, 4 for nothing else."),
    ] = None,
    runs: Annotated[
        int | None, typer.Option(help="The model's play-outs. Default: 1,200,000 / players.")
    ] = None,
    seed: Seed = 1,
    as_json: Json = False,
    csv: Csv = None,
    plot: Plot = None,
    column: Column = None,
    decimal: Decimal = None,
    sheet: Sheet = None,
    payouts_column: PayoutsColumn = None,
    payouts_sheet: PayoutsSheet = None,
) -> None:
    """Settle a deal: what each stack is worth by ICM, by the model and by a chip split.

    Example: `pokerphysics prizes Ann=5000 Bob=3000 Cy=2000 --payouts 50,30,20 --pool 1200`
    """
    from pokerphysics._readers import Options
    from pokerphysics.cli._events.prizes_input import left_to_play_for, players, prize_table
    from pokerphysics.cli._shared.amounts import prize_ladder
    from pokerphysics.prizes._places import MAX_PLAYERS

    names, chips, stacks_read = players(stacks, Options(column, decimal, sheet, flags={}))
    ladder, payouts_read = prize_ladder(
        payouts, Options(payouts_column, decimal, payouts_sheet, flags=PAYOUTS_FLAGS)
    )
    summary, notes = [], []
    for key, reading in {"stacks": stacks_read, "payouts": payouts_read}.items():
        if reading is not None:
            summary.append(what_was_read(key, key, reading))
            notes += reading_notes(reading)

    table = prize_table(ladder, pool, notes)
    prizes, paid_out = table[: chips.size], table[chips.size :].sum()
    if paid_out:
        notes.append(
            f"the prizes below place {chips.size:,} ({paid_out:{_MONEY}} in all) belong to "
            "players who are out, and are not in the pool"
        )
    kept = 0.0 if leave is None else left_to_play_for(leave, prizes)
    shared = [prizes[0] - kept, *prizes[1:]]
    summary += [
        Item("pool", "prize pool", round(prizes.sum(), 2), _MONEY),
        Item("left_to_play_for", "left to play for" if kept else None, kept, _MONEY),
    ]

    with progress("ICM") as advance:
        results = [pp.finishing_places(chips, shared, progress=advance)]
    if chips.size <= MAX_PLAYERS["model"]:
        with progress("Playing") as advance:
            played = pp.finishing_places(
                chips, shared, "model", intensity=intensity, runs=runs, seed=seed, progress=advance
            )
        results.append(played)
        summary += _about_the_model(results[1])
    else:
        notes.append(f"the model is left out, as it takes at most {MAX_PLAYERS['model']:,} players")
    columns = [
        Item("name", "player", names),
        Item("stack", "chips", chips, ",.15g"),
        Item("share", "share", chips / chips.sum(), ".1%"),
        *_deals(results, notes),
    ]
    if plot is not None:
        with postponed():  # the table of places may be too large to draw
            _draw(results, names, plot)
    report("What each stack is worth", summary, columns, notes=notes, as_json=as_json, csv_path=csv)


def _about_the_model(result: "FinishingPlaces") -> list[Item]:
    error = result.errors.max()
    return [
        Item("intensity", "model's all-in intensity", result.intensity, "g"),
        Item("runs", None, result.runs),
        Item("model_error", "model's standard error", error, lambda x: f"{x:,.2f} at most"),
    ]


def _deals(results: "list[FinishingPlaces]", notes: list[str]) -> list[Item]:
    """A column of amounts for each way to share the money."""
    from pokerphysics.prizes._deal import chip_split, to_the_cent

    chips, prizes = results[0].stacks, results[0].payouts
    exact = {result.method: result.values for result in results}
    exact["chip_split"] = chip_split(chips, prizes)
    deals = {key: to_the_cent(amounts) for key, amounts in exact.items()}
    if deals["chip_split"].max() > round(prizes[0], 2):
        notes.append("the chip split gives the leader more than winning would")
    ranked = results[-1].values[chips.argsort()]
    if results[-1].errors.any() and (ranked[1:] < ranked[:-1] - 0.01).any():
        notes.append("by chance, the model gives some stacks less than shorter ones; raise --runs")
    if any(len(set(zip(chips, deal, strict=True))) > len(set(chips)) for deal in deals.values()):
        notes.append("where equal stacks cannot share a last cent, it goes to those listed first")
    return [Item(key, _HEADINGS[key], deal, _MONEY) for key, deal in deals.items()]


def _draw(results: "list[FinishingPlaces]", names: list[str], path: Path) -> None:
    from pokerphysics.plots._style import panels

    values, places = panels(2, size=(5.4, 4.2))
    pp.plots.stack_values(results, axes=values)
    pp.plots.finishing_places(results[0], names=names, axes=places)
    pp.plots.save(values, path)
