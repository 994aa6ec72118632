"""The games whose hands are uniform on [0, 1]."""

from typing import Annotated

import typer

from pokerphysics import games, plots
from pokerphysics.cli._games.shared import BetInAntes, exact, grade_fields, value_fields
from pokerphysics.cli._shared.holdem import POT
from pokerphysics.cli._shared.options import Csv, Json, Plot
from pokerphysics.cli._shared.output import Item, report

_Threshold = Annotated[
    str | None,
    typer.Option(metavar="HAND", help="Your own, from 0 to 1.", rich_help_panel="Grade thresholds"),
]


def von_neumann(
    bet: Annotated[
        str | None,
        typer.Option(metavar="ANTES", help="The bet in antes, such as 1/2. Default: the best."),
    ] = None,
    bluff_below: _Threshold = None,
    raise_above: _Threshold = None,
    call_above: _Threshold = None,
    as_json: Json = False,
    csv: Csv = None,
    plot: Plot = None,
) -> None:
    """Von Neumann's game: check, or bet a fixed amount.

    Example: `pokerphysics game von-neumann --bet 1 --plot game.png`
    """
    solution = games.von_neumann(bet)
    summary = [
        Item("bet", "bet, antes", solution.bet, exact),
        Item("bluff_below", "bluff below", solution.bluff_below, exact),
        Item("raise_above", "raise above", solution.raise_above, exact),
        Item("call_above", "call above", solution.call_above, exact),
        *value_fields(solution.value, "antes"),
        Item("best_bet", "best bet, antes", games.von_neumann().bet, exact),
    ]
    if (bluff_below, raise_above, call_above) != (None, None, None):
        grade = solution.grade(
            bluff_below=bluff_below, raise_above=raise_above, call_above=call_above
        )
        summary += [
            *grade_fields(grade),
            Item("counter_bluff_below", "counter: bluff below", grade.counter_bets[0], exact),
            Item("counter_raise_above", "counter: raise above", grade.counter_bets[1], exact),
            Item("counter_call_above", "counter: call above", grade.counter_calls, exact),
        ]
    if plot is not None:
        plots.save(plots.von_neumann_game(solution), plot)
    report("Von Neumann's game", summary, as_json=as_json, csv_path=csv)


def newman(
    bet: Annotated[
        str, typer.Option(metavar="LIST", help="The bets to tabulate, in antes.")
    ] = "1/2,1,2,4,10",
    hand: Annotated[
        str | None, typer.Option(metavar="0..1", help="Show what to bet with this hand.")
    ] = None,
    as_json: Json = False,
    csv: Csv = None,
    plot: Plot = None,
) -> None:
    """Newman's game: check, or bet any amount.

    Example: `pokerphysics game newman --bet 1,2,4 --hand 0.9`
    """
    from pokerphysics._support.rational import rational

    solution = games.newman()
    bets = [rational("bet", item) for item in bet.split(",")]
    summary = [
        Item("bluff_below", "bluff below", solution.bluff_below, exact),
        Item("raise_above", "raise above", solution.raise_above, exact),
        *value_fields(solution.value, "antes"),
    ]
    if hand is not None:
        summary.append(Item("hand_bet", "bet with your hand, antes", solution.bet(hand), ".6g"))
    table = [
        Item("bet", "bet", bets, str),
        Item("bluff_hand", "bluff with", [solution.bluff_hand(size) for size in bets], exact),
        Item("value_hand", "value-bet with", [solution.value_hand(size) for size in bets], exact),
        Item("call_above", "call above", [solution.call_above(size) for size in bets], exact),
    ]
    if plot is not None:
        plots.save(plots.newman_bets(solution), plot)
    report("Newman's game", summary, table, as_json=as_json, csv_path=csv)


def borel(bet: BetInAntes = "1", as_json: Json = False, csv: Csv = None) -> None:
    """Borel's game: fold, or bet a fixed amount.

    Example: `pokerphysics game borel --bet 2`
    """
    solution = games.borel(bet)
    summary = [
        Item("bet", "bet, antes", solution.bet, exact),
        Item("bet_above", "bet above", solution.bet_above, exact),
        Item("call_above", "call above", solution.call_above, exact),
        *value_fields(solution.value, "antes"),
    ]
    report("Borel's game", summary, as_json=as_json, csv_path=csv)


def first_all_in(
    pot: Annotated[str, POT],
    stacks: Annotated[
        str, typer.Option(metavar="LIST", help="The stacks of up to nine callers, in order.")
    ],
    stack: Annotated[
        str | None,
        typer.Option(metavar="CHIPS", help="The first player's stack. Default: covers them all."),
    ] = None,
    as_json: Json = False,
    csv: Csv = None,
    plot: Plot = None,
) -> None:
    """How often to be the first to go all-in, and to call, in the one-card model.

    For hold'em, use `pokerphysics game push-fold`.

    Example: `pokerphysics game first-all-in --pot 1.5 --stacks 5,10,20 --stack 8`
    """
    solution = games.first_all_in(pot, stacks.split(","), stack=stack)
    summary = [
        Item("pot", "pot, chips", solution.pot, ",.10g"),
        Item("stack", "first player's stack, chips", solution.stack, ",.10g"),
        Item("q0", "probability of an all-in, q0", solution.q0, ".10g"),
        Item("called", "probability that it is called", solution.called, ".6g"),
        Item("value", "gain over folding, chips", solution.value, ".6g"),
        Item("exploitability", "exploitability, chips", solution.exploitability, ".1e"),
    ]
    table = [
        Item("caller", "caller", range(1, len(solution.calls) + 1)),
        Item("stack", "stack", solution.stacks, ",.10g"),
        Item("call_frequency", "probability of a call", solution.calls, ".10f"),
    ]
    if plot is not None:
        plots.save(plots.all_in_by_stack(solution), plot)
    note = "This is the one-card model, not hold'em. For that, use game push-fold."
    report("First all-in", summary, table, notes=[note], as_json=as_json, csv_path=csv)
