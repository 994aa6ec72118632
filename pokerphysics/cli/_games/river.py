"""The river games: the polarised model, and two real ranges."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from pokerphysics import games, holdem, plots
from pokerphysics.cli._games.shared import VALUE, exact, grade_fields, value_fields
from pokerphysics.cli._shared.holdem import BET, POT, Dead, Dialect, bet_notes, spaced
from pokerphysics.cli._shared.options import Csv, Json, Plot
from pokerphysics.cli._shared.output import Item, report

if TYPE_CHECKING:
    from pokerphysics.games import RiverSolution
    from pokerphysics.holdem import Range

_Strategy = Annotated[
    str | None,
    typer.Option(
        metavar="RANGE",
        help="Your own, with probabilities as weights.",
        rich_help_panel="Grade a strategy",
    ),
]


def polarised(
    pot: Annotated[str, POT],
    bet: Annotated[str, BET],
    nuts: Annotated[
        str, typer.Option(metavar="0..1", help="How often the bettor holds the winning hand.")
    ] = "1/2",
    as_json: Json = False,
    csv: Csv = None,
) -> None:
    """The nuts or nothing against a bluff-catcher: defence frequency and bluff ratio.

    Example: `pokerphysics game polarised --pot 100 --bet 75`
    """
    solution = games.polarised(pot, bet, nuts=nuts)
    summary = [
        Item("pot", "pot, chips", solution.pot, exact),
        Item("bet", "bet, chips", solution.bet, exact),
        Item("nuts", "share of winning hands", solution.nuts, exact),
        Item("bluff_frequency", "losing hands that bluff", solution.bluff_frequency, exact),
        Item("bluff_share", "bets that are bluffs", solution.bluff_share, exact),
        Item("call_frequency", "bets that are called", solution.call_frequency, exact),
        *value_fields(solution.value, "chips"),
        Item("winnings", "value plus half of the pot", solution.value + solution.pot / 2, exact),
        Item("exploitability", "exploitability", solution.exploitability, exact),
    ]
    notes = bet_notes(pot, bet)
    if not solution.call_frequency:
        notes.append("There are too few bluffs for a call to pay.")
    report("Polarised river", summary, notes=notes, as_json=as_json, csv_path=csv)


def river(
    bettor: Annotated[str, typer.Argument(help="The range of the player who checks or bets.")],
    caller: Annotated[str, typer.Argument(help="The range of the player who calls or folds.")],
    board: Annotated[str, typer.Option(metavar="CARDS", help="The five cards of the board.")],
    pot: Annotated[str, POT],
    bet: Annotated[str, BET],
    dead: Dead = "",
    dialect: Dialect = "standard",
    bet_with: _Strategy = None,
    call_with: _Strategy = None,
    as_json: Json = False,
    csv: Csv = None,
    plot: Plot = None,
) -> None:
    """Check or bet on a real river: which combos bet, bluff and call.

    The JSON and the CSV list every combo.

    Example: `pokerphysics game river AA,76s QQ,JJ --board Kh9d4c2s2h --pot 100 --bet 75`
    """
    first, second = (holdem.Range(text, dialect=dialect) for text in (bettor, caller))
    bets, calls = (
        None if text is None else holdem.Range(text, dialect=dialect)
        for text in (bet_with, call_with)
    )
    solution = games.river(first, second, board=board, pot=pot, bet=bet, dead=dead)
    summary = _river_summary(solution)
    ranges = [
        ("value_bets", "value bets", solution.value_bets),
        ("bluffs", "bluffs", solution.bluffs),
        ("calls", "calls", solution.calls),
    ]
    if (bets, calls) != (None, None):
        grade = solution.grade(bets=bets, calls=calls)
        summary += grade_fields(grade, partial(_chips, pot=solution.pot))
        if bets is not None:
            ranges.append(("counter_calls", "counter: calls", grade.counter_calls))
        if calls is not None:
            ranges.append(("counter_bets", "counter: bets", grade.counter_bets))
    for key, label, hands in ranges:
        summary += [
            Item(key, None, str(hands)),
            Item(f"{key}_in_brief", label, _in_brief(hands, solution.board), spaced),
        ]
    if plot is not None:
        plots.save(plots.river_strategy(solution), plot)
    notes = [*bet_notes(pot, bet), "A weight after a colon is the probability of the action."]
    report("River", summary, _combos(solution), notes=notes, as_json=as_json, csv_path=csv)


def _river_summary(solution: "RiverSolution") -> list[Item]:
    chips = partial(_chips, pot=solution.pot)
    return [
        Item("board", "board", solution.board),
        Item("pot", "pot, chips", solution.pot, ",.10g"),
        Item("bet", "bet, chips", solution.bet, ",.10g"),
        Item("value", f"{VALUE}, chips", solution.value, chips),
        Item("winnings", "value plus half of the pot", solution.value + solution.pot / 2, chips),
        Item("exploitability", "exploitability, chips", solution.exploitability, ".1e"),
        Item("bet_frequency", "deals with a bet", solution.bet_frequency, ".2%"),
        Item("bluff_share", "bets that are bluffs", solution.bluff_share, ".2%"),
        Item("call_frequency", "bets that are called", solution.call_frequency, ".2%"),
    ]


def _chips(amount: float, pot: float) -> str:
    """An amount without the rounding errors that would hide a zero."""
    return f"{round(amount / pot, 12) * pot:z.6g}"


def _in_brief(hands: "Range", board: str) -> str:
    """Notation with rounded weights, in which "AKs" stands for all that the board leaves of it."""
    from pokerphysics.holdem import _cards, _range

    weights = _range.live_weights(hands, 0).round(3)
    live = _cards.COMBO_MASKS & _cards.mask_of(_cards.read_cards("the board", board)) == 0
    for combos in _cards.COMBOS_OF_HAND.values():
        if len(alike := set(weights[combos][live[combos]])) == 1:
            weights[combos] = alike.pop()
    return str(_range.from_dense(weights))


def _combos(solution: "RiverSolution") -> list[Item]:
    bettor, caller, bluffs = solution.bettor, solution.caller, set(solution.bluffs)
    actions = ["bluff" if combo in bluffs else "bet" for combo in bettor.hands]
    return [
        Item("player", None, ["bettor"] * len(bettor.hands) + ["caller"] * len(caller.hands)),
        Item("combo", None, [*bettor.hands, *caller.hands]),
        Item("weight", None, [*bettor.hands.weights, *caller.hands.weights]),
        Item("equity", None, [*bettor.equities, *caller.equities]),
        Item("action", None, actions + ["call"] * len(caller.hands)),
        Item("frequency", None, [*bettor.frequencies, *caller.frequencies]),
    ]
