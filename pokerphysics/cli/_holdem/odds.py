"""The ``odds`` command."""

from typing import Annotated

import typer

from pokerphysics._support.errors import InputError
from pokerphysics.cli._shared.holdem import BET, POT, bet_notes, draw_items, yes_or_no
from pokerphysics.cli._shared.options import Csv, Json
from pokerphysics.cli._shared.output import Item, report


def command(
    pot: Annotated[str | None, POT] = None,
    bet: Annotated[str | None, BET] = None,
    equity: Annotated[
        str | None,
        typer.Option(
            "--equity", metavar="0..1", help="Yours if the bet is called: gives a call's EV."
        ),
    ] = None,
    folds: Annotated[
        str | None,
        typer.Option(
            "--folds", metavar="0..1", help="How often your bet gets a fold: gives its EV."
        ),
    ] = None,
    stack: Annotated[
        str | None,
        typer.Option("--stack", metavar="CHIPS", help="The effective stack on the flop."),
    ] = None,
    opponent: Annotated[
        str, typer.Option("--opponent", metavar="NAME", help="How they commit: average or loose.")
    ] = "average",
    outs: Annotated[int | None, typer.Option("--outs", help="Cards that make your hand.")] = None,
    street: Annotated[
        str,
        typer.Option("--street", metavar="NAME", help="Where the outs are counted: flop or turn."),
    ] = "flop",
    as_json: Json = False,
    csv_path: Csv = None,
) -> None:
    """Pot odds, defence and bluffing frequencies, EV, outs and the stack-to-pot ratio.

    Give --pot with --bet or --stack, or give --outs, or any of these together.

    Example: `pokerphysics odds --pot 100 --bet 50 --equity 0.3 --outs 9`
    """
    from pokerphysics.holdem import draw_odds

    if bet is None and (equity is not None or folds is not None):
        raise InputError("--equity and --folds describe a bet; give --pot and --bet too")
    if (pot is None) != (bet is None and stack is None) or (pot is None and outs is None):
        raise InputError("give --pot with --bet or --stack, such as --pot 100 --bet 50, or --outs")
    summary = []
    if pot is not None and bet is not None:
        summary += _frequencies(pot, bet) + _values(pot, bet, equity, folds)
    if pot is not None and stack is not None:
        summary += _commitment(pot, stack, opponent)
    if outs is not None:
        summary += draw_items(draw_odds(outs, street=street))
    report("Odds", summary, notes=bet_notes(pot, bet), as_json=as_json, csv_path=csv_path)


def _frequencies(pot: str, bet: str) -> list[Item]:
    from pokerphysics._support.rational import pot_and_bet
    from pokerphysics.holdem import bet_odds

    chips, size = pot_and_bet(pot, bet)
    odds = bet_odds(pot=chips, bet=size)
    labels = {
        "pot_odds": "pot odds (equity that a call needs)",
        "minimum_defence_frequency": "minimum defence frequency",
        "fold_frequency": "folds that a bluff needs",
        "bluff_share": "bluff share of a polarised bet",
    }
    return [
        Item("pot", "pot", float(chips), ",.10g"),
        Item("bet", "bet", float(size), ",.10g"),
        *(Item(key, label, getattr(odds, key), ".2%") for key, label in labels.items()),
        Item("bluffs_per_value_bet", "bluffs per value bet", odds.bluffs_per_value_bet, ".4g"),
    ]


def _values(pot: str, bet: str, equity: str | None, folds: str | None) -> list[Item]:
    from pokerphysics.holdem import bet_ev, call_ev

    fields = []
    if equity is not None:
        call = call_ev(pot=pot, bet=bet, equity=equity)
        fields.append(Item("call_ev", "EV of calling it", call, _chips))
    if folds is not None:
        label = "EV of betting it" + (" as a pure bluff" if equity is None else "")
        value = bet_ev(pot=pot, bet=bet, folds=folds, equity=0 if equity is None else equity)
        fields.append(Item("bet_ev", label, value, _chips))
    return fields


def _commitment(pot: str, stack: str, opponent: str) -> list[Item]:
    from pokerphysics.holdem import commitment

    result = commitment(stack=stack, pot=pot, opponent=opponent)
    fields = [Item("stack_to_pot_ratio", "stack-to-pot ratio", result.ratio, ".4g")]
    for hand, most in result.thresholds.items():
        key = hand.replace(" ", "_")
        fields += [
            Item(f"{key}_threshold", f"threshold for {hand}", most, "g"),
            Item(f"{key}_commits", f"commit with {hand}", hand in result.commits, yes_or_no),
        ]
    return fields


def _chips(value: float) -> str:
    return f"{value:+,.8g} chips"
