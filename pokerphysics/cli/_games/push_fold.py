"""``pokerphysics game push-fold``: shove or fold with real cards."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from pokerphysics import games, plots
from pokerphysics._support.errors import InputError
from pokerphysics.cli._shared.options import Csv, Json, Plot, numbers
from pokerphysics.cli._shared.output import progress
from pokerphysics.cli._shared.reading import Decimal, _option

if TYPE_CHECKING:
    from pokerphysics._readers import Options, Reading
    from pokerphysics._support.types import Array


def push_fold(
    stacks: Annotated[
        str,
        typer.Option(
            metavar="LIST",
            help="In big blinds before the blinds, in order of play; or one stack for all.",
        ),
    ],
    players: Annotated[
        int | None, typer.Option(min=2, max=9, help="How many have that one stack. Default: 2.")
    ] = None,
    ante: Annotated[float, typer.Option(metavar="BB", help="What every player posts.")] = 0,
    big_blind_ante: Annotated[
        float, typer.Option(metavar="BB", help="What the big blind posts for the table.")
    ] = 0,
    payouts: Annotated[
        str | None, typer.Option(metavar="LIST", help="Play for prizes: 50,30,20, or a file.")
    ] = None,
    others: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="The stacks at the other tables: 8,22,15, or a file."),
    ] = None,
    others_big_blind: Annotated[
        str | None,
        typer.Option(metavar="CHIPS", help="The big blind, if --others counts chips."),
    ] = None,
    folded: Annotated[
        int, typer.Option(metavar="COUNT", help="How many players have folded already.")
    ] = 0,
    hand: Annotated[
        str | None, typer.Option(metavar="CARDS", help="Answer for one hand, such as A9o.")
    ] = None,
    hands: Annotated[bool, typer.Option("--hands", help="List the gain of every hand.")] = False,
    chart: Annotated[
        bool, typer.Option("--chart", help="Find each hand's deepest stack, up to --stacks.")
    ] = False,
    step: Annotated[
        float | None,
        typer.Option(metavar="BB", help="Between the chart's stacks. Default: 0.1, multiway 0.5."),
    ] = None,
    as_json: Json = False,
    csv: Csv = None,
    plot: Plot = None,
    decimal: Decimal = None,
    others_column: Annotated[
        str | None, _option("--others-column", "NAME", "The column of the --others file.")
    ] = None,
    others_sheet: Annotated[
        str | None, _option("--others-sheet", "NAME", "The worksheet or list of the --others file.")
    ] = None,
    payouts_column: Annotated[
        str | None, _option("--payouts-column", "NAME", "The column of the --payouts file.")
    ] = None,
    payouts_sheet: Annotated[
        str | None, _option("--payouts-sheet", "NAME", "The worksheet of the --payouts file.")
    ] = None,
) -> None:
    """Which hold'em hands to shove when first in, and which to call with.

    Example: `pokerphysics game push-fold --stacks 8,12,20 --big-blind-ante 1 --hand A9o`
    """
    from pokerphysics.cli._games.push_fold_report import Output, report_chart, report_solution
    from pokerphysics.holdem._range import starting_hand

    chips = _seated(numbers("--stacks", stacks), players)
    prizes = rest = None
    readings = {}
    if payouts is not None:
        from pokerphysics.cli._shared.amounts import prize_ladder

        options = _options("payouts", payouts_column, decimal, payouts_sheet)
        prizes, readings["payouts"] = prize_ladder(payouts, options)
    if others is not None:
        options = _options("others", others_column, decimal, others_sheet)
        rest, readings["others"] = _others(others, others_big_blind, options)
    elif others_big_blind is not None:
        raise InputError("--others-big-blind is the unit of the other stacks; give --others too")
    files = {option: reading for option, reading in readings.items() if reading is not None}
    output = Output(None if hand is None else starting_hand(hand), files, as_json, csv)
    if chart and len(set(chips)) > 1:
        raise InputError("--chart is for equal stacks; give the deepest, as in --stacks 20")
    if step is not None and not chart:
        raise InputError("--step spaces the stacks of a chart; give --chart too")

    spot: dict[str, Any] = {"big_blind_ante": big_blind_ante, "folded": folded, "others": rest}
    if chart:
        with progress("Solving") as advance:
            depths = games.push_fold_chart(
                len(chips), ante, prizes, **spot, deepest=chips[0], step=step, progress=advance
            )
        if plot is not None:
            plots.save(plots.push_fold_chart(depths), plot)
        report_chart(depths, len(chips) + (0 if rest is None else rest.size), output)
        return
    with progress("Solving") as advance:
        solution = games.push_fold(chips, ante, prizes, **spot, progress=advance)
    if plot is not None:
        plots.save(plots.push_fold(solution), plot)
    report_solution(solution, hands, output)


def _options(file: str, column: str | None, decimal: str | None, sheet: str | None) -> "Options":
    from pokerphysics._readers import Options

    flags = {"column": f"--{file}-column", "sheet": f"--{file}-sheet"}
    return Options(column, decimal, sheet, flags=flags)


def _others(
    others: str, big_blind: str | None, options: "Options"
) -> "tuple[Array, Reading[Any] | None]":
    """The stacks at the other tables in big blinds, and the reading if they come from a file."""
    from pokerphysics._readers import parse_amount, read_chip_list
    from pokerphysics.cli._shared.amounts import is_typed, typed_list
    from pokerphysics.games._push_fold.solve import MAX_STACK

    reading = None if is_typed(others) else read_chip_list(others, options)
    if reading is None:
        stacks = typed_list("--others", [others], in_order=False)[1]
    else:
        stacks = reading.value.stacks
    if big_blind is not None:
        return stacks / parse_amount("--others-big-blind", big_blind), reading
    if stacks.max() > MAX_STACK:
        raise InputError(
            f"--others are in big blinds, at most {MAX_STACK:,}; got {stacks.max():,.15g}. "
            "If they are chips, give --others-big-blind"
        )
    return stacks, reading


def _seated(stacks: list[float], players: int | None) -> list[float]:
    if len(stacks) == 1:
        return stacks * (players or 2)
    if players not in (None, len(stacks)):
        raise InputError(
            f"--stacks lists {len(stacks)} players but --players is {players}; "
            "list every stack, or give one for all"
        )
    return stacks
