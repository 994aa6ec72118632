"""The games that are played with one card each."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Annotated, Literal

import typer

from pokerphysics import games, plots
from pokerphysics.cli._games.shared import BetInAntes, exact, grade_fields, value_fields
from pokerphysics.cli._shared.options import Csv, Json, Plot
from pokerphysics.cli._shared.output import Item, report

_Strategy = Annotated[
    str | None,
    typer.Option(
        metavar="RANKS", help="Your own, such as 2,3:1/2,Q+.", rich_help_panel="Grade a strategy"
    ),
]


def one_card(
    bet: BetInAntes = "1",
    ranks: Annotated[int, typer.Option(help="The number of ranks.")] = 13,
    deck: Annotated[
        Literal["standard", "distinct", "independent"],
        typer.Option(help="Four cards of each rank, one of each, or a deck for each player."),
    ] = "standard",
    bet_with: _Strategy = None,
    call_with: _Strategy = None,
    as_json: Json = False,
    csv: Csv = None,
    plot: Plot = None,
) -> None:
    """One-card poker in exact fractions, and a grade for your own strategy.

    Example: `pokerphysics game one-card --bet 2 --bet-with 2,3:1/2,Q+ --call-with 9:3/4,T+`
    """
    solution = games.one_card(bet, ranks=ranks, deck=deck)
    summary = [
        Item("bet", "bet, antes", solution.bet, exact),
        Item("ranks", "ranks", ranks, ","),
        Item("deck", "deck", deck),
        *value_fields(solution.value, "antes"),
        Item("exploitability", "exploitability", solution.exploitability, exact),
    ]
    table = [
        Item("rank", "rank", solution.ranks),
        Item("bet_frequency", "bets", solution.bets, str),
        Item("call_frequency", "calls", solution.calls, str),
    ]
    if (bet_with, call_with) != (None, None):
        grade = solution.grade(bets=bet_with, calls=call_with)
        summary += grade_fields(grade)
        if bet_with is not None:
            table.append(Item("counter_call", "counter: calls", grade.counter_calls, str))
        if call_with is not None:
            table.append(Item("counter_bet", "counter: bets", grade.counter_bets, str))
    if plot is not None:
        plots.save(plots.one_card_game(solution), plot)
    if not as_json and csv is None:
        table = _merged(table)
    report("One-card poker", summary, table, as_json=as_json, csv_path=csv)


def kuhn(
    bluff: Annotated[
        str, typer.Option(metavar="0..1/3", help="How often the first player bets the jack.")
    ] = "1/6",
    as_json: Json = False,
    csv: Csv = None,
) -> None:
    """Kuhn poker: three cards, and either player may bet.

    Example: `pokerphysics game kuhn --bluff 1/3`
    """
    solution = games.kuhn(bluff=bluff)
    summary = [
        *value_fields(solution.value, "antes"),
        Item("exploitability", "exploitability", solution.exploitability, exact),
    ]
    table = [
        Item("rank", "card", "JQK"),
        Item("first_bet", "first bets", solution.first_bets, str),
        Item("second_call", "second calls", solution.second_calls, str),
        Item("second_bet", "second bets", solution.second_bets, str),
        Item("first_call", "first calls", solution.first_calls, str),
    ]
    report("Kuhn poker", summary, table, as_json=as_json, csv_path=csv)


def _merged(table: Sequence[Item]) -> list[Item]:
    """The table with one row for each run of ranks that play alike."""
    rows = []
    for play, run in groupby(zip(*(c.value for c in table), strict=True), lambda row: row[1:]):
        first, *rest = (row[0] for row in run)
        rows.append((f"{first}-{rest[-1]}" if rest else first, *play))
    columns = zip(table, zip(*rows, strict=True), strict=True)
    return [replace(column, value=values) for column, values in columns]
