"""``pokerphysics game push-fold``: shove or fold with real cards."""

from typing import Annotated

import typer

from pokerphysics import games, plots
from pokerphysics._support.errors import InputError
from pokerphysics.cli._shared.options import Csv, Json, Plot, numbers
from pokerphysics.cli._shared.output import progress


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
        str | None, typer.Option(metavar="LIST", help="Play for these prizes, such as 50,30,20.")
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
) -> None:
    """Which hold'em hands to shove when first in, and which to call with.

    Example: `pokerphysics game push-fold --stacks 8,12,20 --big-blind-ante 1 --hand A9o`
    """
    from pokerphysics.cli._games.push_fold_report import report_chart, report_solution
    from pokerphysics.cli._shared.amounts import typed_list
    from pokerphysics.holdem._range import starting_hand

    chips = _seated(numbers("--stacks", stacks), players)
    prizes = None if payouts is None else typed_list("--payouts", [payouts.replace("%", "")])[1]
    cell = None if hand is None else starting_hand(hand)
    if chart:
        if len(set(chips)) > 1:
            raise InputError("--chart is for equal stacks; give the deepest, as in --stacks 20")
        with progress("Solving") as advance:
            depths = games.push_fold_chart(
                len(chips),
                ante,
                prizes,
                big_blind_ante=big_blind_ante,
                folded=folded,
                deepest=chips[0],
                step=step,
                progress=advance,
            )
        if plot is not None:
            plots.save(plots.push_fold_chart(depths), plot)
        report_chart(depths, cell, as_json, csv)
        return
    if step is not None:
        raise InputError("--step spaces the stacks of a chart; give --chart too")
    solution = games.push_fold(chips, ante, prizes, big_blind_ante=big_blind_ante, folded=folded)
    if plot is not None:
        plots.save(plots.push_fold(solution), plot)
    report_solution(solution, cell, hands, as_json, csv)


def _seated(stacks: list[float], players: int | None) -> list[float]:
    if len(stacks) == 1:
        return stacks * (players or 2)
    if players not in (None, len(stacks)):
        raise InputError(
            f"--stacks lists {len(stacks)} players but --players is {players}; "
            "list every stack, or give one for all"
        )
    return stacks
