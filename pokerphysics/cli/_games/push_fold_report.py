"""How ``pokerphysics game push-fold`` presents a solution or a chart.

The table has a row for each starting hand, or for the one `cell` of the grid that was asked for.
That one is answered in a line of the terminal.
"""

import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pokerphysics.cli._shared.holdem import spaced
from pokerphysics.cli._shared.output import Item, report, show
from pokerphysics.cli._shared.reading import reading_notes, what_was_read
from pokerphysics.games import PushFoldChart, PushFoldSolution
from pokerphysics.games._push_fold.solution import Decision, decisions
from pokerphysics.holdem._cards import HAND_NAMES, RANKS

if TYPE_CHECKING:
    from pokerphysics._readers import Reading

# Nine players have 247 overcalls. Files hold them all, and the terminal the likeliest.
_OVERCALL_LINES, _OVERCALL_COLUMNS = 12, 4


class Output(NamedTuple):
    """What was asked for, and the files that were read, by option."""

    cell: int | None
    readings: dict[str, "Reading[Any]"]
    as_json: bool
    csv: Path | None


def report_solution(solution: PushFoldSolution, every_hand: bool, output: Output) -> None:
    """The ranges, and with `every_hand` the table in the terminal too."""
    s, every = solution, decisions(solution)
    unit = "big blinds" if s.payouts is None else "prize units"
    # Four digits of the largest gain, since prizes may be shares of the pool or millions.
    digits = max(3 - math.floor(math.log10(np.abs(s.gains).max() or 1)), 0)
    signed = f"+z,.{digits}f"
    factors = dict(zip(s.positions[1:], s.bubble_factors, strict=True))
    summary = [
        Item("stacks", "stacks, big blinds", s.stacks, _listed),
        Item("payouts", "payouts" if s.payouts else None, s.payouts, _listed),
        Item("others", None, s.others),
        Item("players_left", "players left", s.players_left, ","),
        Item("positions", None, s.positions),
        Item("bubble_factors", f"bubble factors against {s.positions[0]}", factors, _by_position),
    ]
    table = [Item("hand", "hand", HAND_NAMES)]
    for number, decision in enumerate(every, -len(s.positions)):
        key, action = decision.name.replace(" ", "_"), _action(s, decision)
        style = f"{{:.1%}}: {_range_text(s, decision)}".format
        share = decision.hands.percent() / 100
        summary += [
            Item(f"{key}_range", None, str(decision.hands)),
            Item(f"{key}_share", action if number < _OVERCALL_LINES else None, share, style),
        ]
        heading = action if every_hand and number < _OVERCALL_COLUMNS else None
        table += [
            Item(f"{key}_frequency", None, decision.frequencies),
            Item(f"{key}_gain", heading, decision.gains, signed),
        ]
    error = f" ± {s.exploitability_error:.1e}" if s.gain_errors.any() else ""
    summary += [
        Item("called", "a shove is called", s.called, ".1%"),
        Item("second_caller", "by two or more" if s.calls[1:] else None, s.second_caller, ".1%"),
        Item("value", f"{s.positions[0]} gains, {unit}", s.value, signed),
        Item(
            "exploitability", f"exploitability, {unit}", s.exploitability, f"{{:.1e}}{error}".format
        ),
        Item("exploitability_error", None, s.exploitability_error),
    ]
    notes = []
    if s.gain_errors.any():
        errors = np.median(s.gain_errors, axis=(1, 2))
        notes.append(
            f"Gains are sampled. Their standard error is about {errors[0]:,.{digits}f} for a shove "
            f"and up to {errors[1:].max():,.{digits}f} for a call."
        )
    if output.cell is not None:
        shown = every[: len(s.positions) + _OVERCALL_COLUMNS]
        answers = "; ".join(_answer(s, decision, output.cell, signed) for decision in shown)
        line = f"{answers}. In brackets: the gain over folding, in {unit}."
        if s.payouts is not None:
            line += f" {s.players_left:,} players left; bubble factors {_by_position(factors)}."
        _report(line, summary, table, notes, output)
        return
    if len(s.overcalls) > _OVERCALL_LINES and not output.as_json:
        notes.append(
            f"These are the {_OVERCALL_LINES} likeliest of {len(s.overcalls)} overcalls. "
            "--csv and --json hold them all."
        )
    if every_hand:
        notes.append(f"The table gives each hand's gain over folding, in {unit}.")
    _report("Shove or fold", summary, table if every_hand else _hidden(table), notes, output)


def report_chart(chart: PushFoldChart, players_left: int, output: Output) -> None:
    """A grid of the deepest stacks for each player."""
    summary = [
        Item("players_left", "players left", players_left, ","),
        Item("positions", None, chart.positions),
        Item("depths", None, chart.depths),
    ]
    table = [Item("hand", None, HAND_NAMES)]
    for row, name in enumerate(chart.positions):
        table += [
            Item(f"{name}_deepest", None, chart.deepest[row].ravel()),
            Item(f"{name}_gaps", None, chart.gaps[row].ravel()),
        ]
        if chart.deepest_errors.any():
            table.append(Item(f"{name}_deepest_error", None, chart.deepest_errors[row].ravel()))
    actors = [f"{name} {_verb(player)}" for player, name in enumerate(chart.positions)]
    if (cell := output.cell) is not None:
        answers = [f"{actor} {_depths(chart, row, cell)}" for row, actor in enumerate(actors)]
        _report(f"{'; '.join(answers)}. {players_left:,} players left.", summary, table, [], output)
        return
    note = "Suited hands lie above the diagonal. One with * folds at some shorter stack."
    if np.char.startswith(chart.labels, "~").any():
        note += " One with ~ barely gains or loses near that depth, which may be off by 2 or more."
    title = "The deepest stack at which each hand is played, in big blinds"
    _report(title, summary, table, [note], output)
    if not output.as_json:
        for actor, labels in zip(actors, chart.labels, strict=True):
            rows = zip(" " + RANKS[::-1], [RANKS[::-1], *labels], strict=True)
            lines = (rank + "".join(f"{text:>6}" for text in row) for rank, row in rows)
            show("\n".join(["", actor, *lines]))


def _depths(chart: PushFoldChart, player: int, cell: int) -> str:
    """At which depths a player plays one hand."""
    deepest, error = chart.deepest[player].flat[cell], chart.deepest_errors[player].flat[cell]
    more = "+" * bool(deepest == chart.depths[-1])
    text = f"up to {deepest:g}{more} big blinds" if deepest else "at no depth"
    text += f" (give or take {error:g})" * bool(error)
    return text + ", with gaps" * bool(chart.gaps[player].flat[cell])


def _report(
    title: str, summary: list[Item], table: list[Item], notes: list[str], output: Output
) -> None:
    """For one hand, the `title` is the answer, and the terminal shows nothing else."""
    read = [what_was_read(f"{o}_file", f"--{o}", each) for o, each in output.readings.items()]
    summary, notes = read + summary, reading_notes(*output.readings.values()) + notes
    if (cell := output.cell) is not None:
        table = _hidden([replace(column, value=column.value[cell : cell + 1]) for column in table])
        title = " ".join([f"{HAND_NAMES[cell]}: {title}", *notes])
        summary, notes = _hidden(summary), notes if output.as_json else []
    report(title, summary, table, notes=notes, as_json=output.as_json, csv_path=output.csv)


def _hidden(fields: list[Item]) -> list[Item]:
    return [replace(field, label=None) for field in fields]


def _verb(player: int) -> str:
    return "calls" if player else "shoves"


def _action(solution: PushFoldSolution, decision: Decision, verb: str | None = None) -> str:
    """Such as "BB calls after SB"."""
    verb = verb or _verb(solution.positions.index(decision.position))
    return decision.name.replace(decision.position, f"{decision.position} {verb}", 1)


def _range_text(solution: PushFoldSolution, decision: Decision) -> str:
    if decision.position in solution.committed:
        return "cannot fold"
    return spaced(str(replace(decision, frequencies=decision.frequencies.round(2)).hands))


def _answer(solution: PushFoldSolution, decision: Decision, cell: int, signed: str) -> str:
    if decision.position in solution.committed:
        return _action(solution, decision, "cannot fold")
    share = decision.frequencies[cell]
    often = f" {share:.0%} of the time" if 0 < share < 1 else ""
    action = _action(solution, decision, None if share else "folds")
    return f"{action}{often} ({decision.gains[cell]:{signed}})"


def _by_position(factors: dict[str, float]) -> str:
    return ", ".join(f"{position} {factor:,.2f}" for position, factor in factors.items())


def _listed(amounts: tuple[float, ...]) -> str:
    """The amounts above 0, of which a long ladder of prizes shows only its ends."""
    texts = [f"{amount:.10g}" for amount in amounts if amount]
    if len(texts) > 12:
        texts[9:] = ["…", f"{texts[-1]} ({len(texts):,} places)"]
    return ", ".join(texts)
