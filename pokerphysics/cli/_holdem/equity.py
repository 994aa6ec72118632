"""The ``equity`` command."""

from typing import TYPE_CHECKING, Annotated

import typer

from pokerphysics import plots
from pokerphysics.cli._shared.holdem import Board, Dead, Dialect
from pokerphysics.cli._shared.options import Csv, Json, Plot, Seed
from pokerphysics.cli._shared.output import Item, progress, report

if TYPE_CHECKING:
    from collections.abc import Sequence

    from pokerphysics.holdem import Equity, HandEquities


def command(
    ranges: Annotated[
        list[str],
        typer.Argument(metavar="RANGE", help="A hand or a range for each of 2 to 10 players."),
    ],
    board: Board = "",
    dead: Dead = "",
    dialect: Dialect = "standard",
    hands: Annotated[bool, typer.Option("--hands", help="Give a row for each combo.")] = False,
    method: Annotated[
        str,
        typer.Option(
            "--method", metavar="NAME", help="exact, sampled, or auto: exact if feasible."
        ),
    ] = "auto",
    runs: Annotated[int, typer.Option("--runs", help="Showdowns, if sampled.")] = 1_000_000,
    seed: Seed = 0,
    workers: Annotated[
        int | None, typer.Option("--workers", help="Threads to use.", show_default="all")
    ] = None,
    as_json: Json = False,
    csv_path: Csv = None,
    plot: Plot = None,
) -> None:
    """Wins, ties and equity of hold'em hands or ranges at a showdown.

    Two players are always counted exactly, and more where that is feasible.

    Example: `pokerphysics equity AhKh "QQ+,AKs" --board Qh7h2c`
    """
    from pokerphysics.holdem import equity

    with progress("Dealing") as advance:
        result = equity(
            ranges,
            board=board,
            dead=dead,
            dialect=dialect,
            method=method,
            runs=runs,
            seed=seed,
            workers=workers,
            progress=advance,
        )
    if plot is not None:
        plots.save(plots.equity_distribution(result), plot)
    is_sampled = result.method == "sampled"
    summary = [
        Item("board", "board", result.board, lambda cards: cards or "before the flop"),
        Item("dead", "dead cards" if result.dead else None, result.dead),
        Item("method", "method", result.method),
        Item("runs", "runs" if is_sampled else None, result.runs, ","),
        Item("seed", "seed" if is_sampled else None, result.seed),
        Item(
            "equities",
            "equities" if hands else None,
            result.equities,
            lambda values: ", ".join(map("{:.4%}".format, values)),
        ),
    ]
    table = _by_combo(result) if hands else _by_player(result, ranges)
    table += _chances(result.hands if hands else [result], is_sampled)
    report("Equity at the showdown", summary, table, as_json=as_json, csv_path=csv_path)


def _by_player(result: "Equity", ranges: list[str]) -> list[Item]:
    return [
        Item("player", "player", range(1, len(ranges) + 1)),
        Item("range", "range", [" ".join(text.split()) for text in ranges], _shortened),
        Item("combos", "combos", [len(hands) for hands in result.ranges], ","),
    ]


def _by_combo(result: "Equity") -> list[Item]:
    players = result.hands
    return [
        Item("player", "player", [n for n, hands in enumerate(players, 1) for _ in hands.combos]),
        Item("combo", "combo", [combo for hands in players for combo in hands.combos]),
        Item("probability", "held", [p for hands in players for p in hands.probabilities], ".3%"),
    ]


def _chances(parts: "Sequence[Equity | HandEquities]", is_sampled: bool) -> list[Item]:
    style = ".2%" if is_sampled else ".4%"
    errors = [x for part in parts for x in part.standard_errors]
    return [
        Item("win", "win", [x for part in parts for x in part.wins], style),
        Item("tie", "tie", [x for part in parts for x in part.ties], style),
        Item("equity", "equity", [x for part in parts for x in part.equities], style),
        Item("standard_error", "std. error" if is_sampled else None, errors, ".3%"),
    ]


def _shortened(text: str) -> str:
    return text if len(text) <= 24 else f"{text[:21]}..."
