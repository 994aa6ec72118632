"""How ``pokerphysics game push-fold`` presents a solution or a chart.

The table has a row for each starting hand, or for the one `cell` of the grid that was asked for.
That one is answered in a line of the terminal.
"""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from pokerphysics.cli._shared.holdem import spaced
from pokerphysics.cli._shared.output import Field, report, show
from pokerphysics.games import PushFoldChart, PushFoldSolution
from pokerphysics.holdem._cards import HAND_NAMES, HAND_OF_COMBO, RANKS
from pokerphysics.holdem._range import Range, from_dense


def report_solution(
    solution: PushFoldSolution, cell: int | None, every_hand: bool, as_json: bool, csv: Path | None
) -> None:
    """The ranges, and with `every_hand` the table in the terminal too."""
    unit = "big blinds" if solution.payouts is None else "prize units"
    multiway = len(solution.calls) > 1
    # Four digits of the largest gain, since prizes may be shares of the pool or millions.
    signed = f"+z,.{max(3 - math.floor(math.log10(np.abs(solution.gains).max() or 1)), 0)}f"
    summary = [
        Field("stacks", "stacks, big blinds", solution.stacks, _listed),
        Field("payouts", "payouts" if solution.payouts else None, solution.payouts, _listed),
        Field("positions", None, solution.positions),
    ]
    table, answers = [Field("hand", "hand", HAND_NAMES)], []
    for player, hands in enumerate((solution.push, *solution.calls)):
        name, verb = solution.positions[player], _verb(player)
        shares, gains = hands.grid().ravel(), solution.gains[player].ravel()
        text = "cannot fold" if name in solution.committed else spaced(str(_rounded(hands)))
        style = f"{{:.1%}}: {text}".format
        summary += [
            Field(f"{name}_range", None, str(hands)),
            Field(f"{name}_share", f"{name} {verb}", hands.percent() / 100, style),
        ]
        table += [
            Field(f"{name}_frequency", None, shares),
            Field(f"{name}_gain", f"{name} {verb}", gains, signed),
        ]
        if cell is not None:
            choice = (
                text
                if name in solution.committed
                else _choice(verb, shares[cell], format(gains[cell], signed))
            )
            answers.append(f"{name} {choice}")
    summary += [
        Field("called", "a shove is called", solution.called, ".1%"),
        Field("second_caller", None, solution.second_caller),
        Field("value", f"{solution.positions[0]} gains, {unit}", solution.value, signed),
        Field("exploitability", f"exploitability, {unit}", solution.exploitability, ".1e"),
    ]
    second = f"A second caller is neglected; {solution.second_caller:.1%} of shoves would meet one."
    notes = [second] if multiway else []
    if multiway and set(solution.committed) - {solution.positions[0]}:
        notes.append("A caller who cannot fold is left out of the pot if another calls.")
    if cell is not None:
        line = f"{'; '.join(answers)}. In brackets: the gain over folding, in {unit}."
        _report_hand(cell, line, summary, table, notes, as_json, csv)
        return
    if every_hand:
        notes.append(f"The table gives each hand's gain over folding, in {unit}.")
    table = table if every_hand else _hidden(table)
    report("Shove or fold", summary, table, notes=notes, as_json=as_json, csv_path=csv)


def report_chart(chart: PushFoldChart, cell: int | None, as_json: bool, csv: Path | None) -> None:
    """A grid of the deepest stacks for each player."""
    summary = [Field("positions", None, chart.positions), Field("depths", None, chart.depths)]
    table = [Field("hand", None, HAND_NAMES)]
    for name, deepest, gaps in zip(chart.positions, chart.deepest, chart.gaps, strict=True):
        table += [
            Field(f"{name}_deepest", None, deepest.ravel()),
            Field(f"{name}_gaps", None, gaps.ravel()),
        ]
    actors = [f"{name} {_verb(player)}" for player, name in enumerate(chart.positions)]
    notes = ["A second caller is neglected."] if len(actors) > 2 else []
    if cell is not None:
        answers = [
            f"{actor} at no depth"
            if not deepest.flat[cell]
            else f"{actor} up to {labels.flat[cell].replace('*', '')} big blinds"
            + (", with gaps" if gaps.flat[cell] else "")
            for actor, labels, deepest, gaps in zip(
                actors, chart.labels, chart.deepest, chart.gaps, strict=True
            )
        ]
        _report_hand(cell, f"{'; '.join(answers)}.", summary, table, notes, as_json, csv)
        return
    notes.append("Suited hands lie above the diagonal. One with * folds at some shorter stack.")
    title = "The deepest stack at which each hand is played, in big blinds"
    report(title, summary, table, notes=notes, as_json=as_json, csv_path=csv)
    if not as_json:
        for actor, labels in zip(actors, chart.labels, strict=True):
            rows = zip(" " + RANKS[::-1], [RANKS[::-1], *labels], strict=True)
            lines = (rank + "".join(f"{text:>6}" for text in row) for rank, row in rows)
            show("\n".join(["", actor, *lines]))


def _report_hand(
    cell: int,
    line: str,
    summary: list[Field],
    table: list[Field],
    notes: list[str],
    as_json: bool,
    csv: Path | None,
) -> None:
    row = _hidden([replace(column, value=column.value[cell : cell + 1]) for column in table])
    title = " ".join([f"{HAND_NAMES[cell]}: {line}", *notes])
    notes = notes if as_json else []
    report(title, _hidden(summary), row, notes=notes, as_json=as_json, csv_path=csv)


def _hidden(fields: list[Field]) -> list[Field]:
    return [replace(field, label=None) for field in fields]


def _verb(player: int) -> str:
    return "calls" if player else "shoves"


def _choice(verb: str, share: float, gain: str) -> str:
    action = {0.0: "folds", 1.0: verb}.get(share, f"{verb} {share:.0%} of the time")
    return f"{action} ({gain})"


def _listed(amounts: tuple[float, ...]) -> str:
    return ", ".join(f"{amount:.10g}" for amount in amounts)


def _rounded(hands: Range) -> Range:
    return from_dense(np.round(hands.grid().ravel()[HAND_OF_COMBO], 2))
