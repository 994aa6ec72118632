"""The ``equity`` command."""

from typing import TYPE_CHECKING, Annotated

import typer

from pokerphysics import plots
from pokerphysics.cli._shared.holdem import Board, Dead, Dialect
from pokerphysics.cli._shared.options import Csv, Json, Plot, Seed
from pokerphysics.cli._shared.output import Field, progress, report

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
        Field("board", "board", result.board, lambda cards: cards or "before the flop"),
        Field("dead", "dead cards" if result.dead else None, result.dead),
        Field("method", "method", result.method),
        Field("runs", "runs" if is_sampled else None, result.runs, ","),
        Field("seed", "seed" if is_sampled else None, result.seed),
        Field(
            "equities",
            "equities" if hands else None,
            result.equities,
            lambda values: ", ".join(map("{:.4%}".format, values)),
        ),
    ]
    table = _by_combo(result) if hands else _by_player(result, ranges)
    table += _chances(result.hands if hands else [result], is_sampled)
    report("Equity at the showdown", summary, table, as_json=as_json, csv_path=csv_path)


def _by_player(result: "Equity", ranges: list[str]) -> list[Field]:
    return [
        Field("player", "player", range(1, len(ranges) + 1)),
        Field("range", "range", [" ".join(text.split()) for text in ranges], _shortened),
        Field("combos", "combos", [len(hands) for hands in result.ranges], ","),
    ]


def _by_combo(result: "Equity") -> list[Field]:
    players = result.hands
    return [
        Field("player", "player", [n for n, hands in enumerate(players, 1) for _ in hands.combos]),
        Field("combo", "combo", [combo for hands in players for combo in hands.combos]),
        Field("probability", "held", [p for hands in players for p in hands.probabilities], ".3%"),
    ]


def _chances(parts: "Sequence[Equity | HandEquities]", is_sampled: bool) -> list[Field]:
    style = ".2%" if is_sampled else ".4%"
    errors = [x for part in parts for x in part.standard_errors]
    return [
        Field("win", "win", [x for part in parts for x in part.wins], style),
        Field("tie", "tie", [x for part in parts for x in part.ties], style),
        Field("equity", "equity", [x for part in parts for x in part.equities], style),
        Field("standard_error", "std. error" if is_sampled else None, errors, ".3%"),
    ]


def _shortened(text: str) -> str:
    return text if len(text) <= 24 else f"{text[:21]}..."
