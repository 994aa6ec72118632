"""The rows of a chip list that are totals, averages or other figures, and not players."""

import re
from math import isclose

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array

from ..amounts import CURRENCY
from ..labels import (
    AVERAGES,
    KNOWN,
    TOTALS,
    is_event_label,
    is_figure,
    is_summary,
    label_words,
    stated_total,
)
from ..notes import quoted
from ..table import TextTable, words

_ROUNDING = 0.02  # by which a figure may miss that of rounded stacks
_FINE = 50  # in more steps of the smallest chip, a stack is seldom the others' sum by chance
_FEW, _CROWD = (
    5,
    20,
)  # one of more players seldom has just half the chips; of a crowd, never
_FEWEST_BLINDS = 3  # in the median stack of a real event
_POSITION = re.compile(r"(?i)utg|button|btn|dealer|cut-?off")
_EXTREME = re.compile(r"min|max|chip leader|(?:big|short) stack")
_STAKE = re.compile(r"(?:big |small )?blinds?|ante|level")
_NICKNAME = re.compile(rf"{_EXTREME.pattern}|(?:big|small) blind")
_NO_NAME = re.compile(
    r"(?:grand )?(?:total|average|avg|mean|median) \w.*|.* total|entries|entrants"
    r"|(?:players|chips) (?:left|remaining|in play)|prize ?pool|starting (?:stack|chips)"
)
_IF_A_PLAYER = "or, if it is a player, end the list with the Total of all"


def figure_labels(table: TextTable, chips: int, texts: list[int]) -> dict[int, str]:
    """The words of the rows that are labelled like figures and name no player in `texts`."""
    labels = {}
    for column in {0, *texts} - {chips}:
        cells = table.column(column)
        if "".join(cells).isdecimal():  # ranks, which need no search
            continue
        by_position = any(map(_POSITION.match, cells[:10]))  # then Big Blind is a player
        firsts = (cell.partition(" ")[0].strip(":.").lower() for cell in cells)
        for i in [i for i, first in enumerate(firsts) if first in KNOWN]:
            others = (table.cell(i, k) for k in texts if k != column)
            is_named = any(re.search(r"[^\W\d]", c) and not is_event_label(c) for c in others)
            is_label = is_figure(cells[i]) or words(cells[i]) in ("min", "max")
            is_named = is_named or (by_position and words(cells[i]).endswith(" blind"))
            if is_label and not is_named and table.lines[i] not in table.players:
                labels[i] = label_words(cells[i])
    lone = [i for i in labels if labels[i] in ("min", "max") and not {i - 1, i + 1} & labels.keys()]
    return {i: labels[i] for i in sorted(labels.keys() - lone)}


def skip_figures(table: TextTable, chips: int, labels: dict[int, str], values: Array) -> None:
    """Skip those of the labelled rows that are figures, and a last row that is a nameless sum."""
    above = np.cumsum(values) - values
    totals = [i for i in labels if TOTALS & {*labels[i].split()} and isclose(values[i], above[i])]
    start = max(totals, default=0)  # all above a total that adds up are players, whatever they seem
    sums = [i for i in totals if i > 2]  # but for a sum of three or more
    labels = {i: label for i, label in labels.items() if i >= start or i in sums}
    figures = _figures(table, labels, values) if 0 < len(labels) < values.size else []
    rest = np.delete(np.arange(values.size), figures)
    for i in figures:  # for `check_totals`, without the sums of other columns
        table.rows[i] = (labels[i], table.cell(i, chips))
    if rest.size > 2 and table.unit != "item" and not totals:
        figures += _unlabelled_sum(table, rest, values[rest])
    table.skip(figures, "totals and other figures")


def check_totals(table: TextTable, chips: int, values: Array, unit: float) -> None:
    """Refuse a skipped Total that is no sum of the stacks: of all, of those above, or of a part."""
    totals = [(n, text, each) for n, text in table.asides if (each := stated_total(text))]
    cells = " ".join(table.column(chips)) if totals else ""
    is_money, whole = re.search(CURRENCY, cells), values.sum()

    def is_sum(amounts: list[float], expected: float, text: str) -> bool:
        is_rounded = unit > 1 or re.search(r"(?i)\d ?[km]", f"{text} {cells}")
        tolerance = _ROUNDING if is_rounded else 1e-9
        return any(isclose(a * u, expected, rel_tol=tolerance) for a in amounts for u in (1, unit))

    parts = [
        (line, text, amounts)
        for line, text, amounts in totals
        if (is_money or not re.search(CURRENCY, text)) and np.count_nonzero(values) not in amounts
        if not is_sum(amounts, whole, text)
    ]
    if is_sum([sum(amounts[0] for _, _, amounts in parts)], whole, ""):
        return
    lines, start = np.array(table.lines if parts else []), 0
    for line, text, amounts in sorted(parts):
        sections = (values[(first < lines) & (lines < line)].sum() for first in (0, start))
        if not any(is_sum(amounts, section, text) for section in sections):
            raise InputError(
                f"{table.unit} {line}: the total is {amounts[0]:,.15g}, but the {values.size:,} "
                f"stacks add up to {whole:,.15g}; correct or complete them, or remove the total"
            )
        start = line


def _unlabelled_sum(table: TextTable, rows: NDArray[np.intp], stacks: Array) -> list[int]:
    """A last row that is the sum of the others, and lacks their names or stands apart from them.

    Any other at either end may be a player with half the chips, and is refused if that is unlikely:
    among many stacks or finely divided ones, or both at the top, where the leader stands.
    """
    place = int(stacks.argmax())
    row, is_last = int(rows[place]), place == rows.size - 1
    is_ranked = table.lines[row] in table.players or table.cell(row, 0) == str(place + 1)
    if is_ranked or not isclose(2 * stacks[place], stacks.sum()):
        return []
    is_nameless, are_many = table.filled(row) < table.filled(rows[place - 1]), rows.size > _FEW
    is_bare = table.filled(row) == 1 and (rows.size > _CROWD or table.is_apart(row))
    if is_last and (is_nameless or is_bare):
        return [row]
    are_fine = stacks[place] > _FINE * np.gcd.reduce(stacks.astype(np.int64))
    breaks_order = rows.size > 3 and all(np.diff(stacks[:-1]) < 0)
    is_unlikely = are_many or are_fine or breaks_order
    if (is_unlikely if is_last else place == 0 and are_many and are_fine) and sum(stacks > 0) > 2:
        problem = f"{quoted(table.text(row))} is the sum of the others"
        raise table.error(row, f"{problem}; call it Total, {_IF_A_PLAYER}")
    return []


def _figures(table: TextTable, labels: dict[int, str], values: Array) -> list[int]:
    """The labelled rows that are figures. One that may as well be a player is refused."""
    plain, stacks = np.delete(np.arange(values.size), list(labels)), values.copy()
    stacks[list(labels)] = 0
    sums, extremes = np.cumsum(stacks), (values[plain].min(), values[plain].max())
    players, is_headed = int(np.count_nonzero(stacks)), table.subject.is_about(table.header)
    figures: list[int] = []
    kept, subtotalled, median = 0.0, 0.0, np.median(values[plain])
    for i, label in labels.items():
        total, section = sums[-1] + kept, sums[i] + kept - subtotalled
        is_total = TOTALS & {*label.split()}
        expected = [players] if re.search("players|count|left|rows|entr", label) else []
        expected += [total, section, players] if is_total else []
        expected += [total / max(players, 1)] if AVERAGES & {*label.split()} else []
        adds_up = any(abs(values[i] - value) < _ROUNDING * max(value, 1) for value in expected)
        is_nickname, is_inside = _NICKNAME.fullmatch(label), plain[0] < i < plain[-1]
        is_foot, neighbours = i > plain[-1], [labels.get(k, "") for k in (i - 1, i + 1)]
        is_like_figure = (
            (is_foot and figures[-1:] == [i - 1])
            or table.is_apart(i if is_foot else i + 1)
            or _NO_NAME.fullmatch(label)
            or ":" in table.text(i)
            or (values[i] in extremes and any(map(_NICKNAME.fullmatch, neighbours)))
            or (values[i] > total and is_total)
            or (not is_nickname and table.filled(i) < table.filled(plain[0]))
            or not (is_headed or label in ("min", "max"))
        )
        is_in_range = extremes[0] / 2 < values[i] < 2 * extremes[1]
        is_in_place = not is_inside or (not is_headed and is_summary(label))
        if adds_up or (is_like_figure and is_in_place):
            is_in_doubt = (
                (_EXTREME.fullmatch(label) and values[i] not in extremes)
                or (_STAKE.fullmatch(label) and values[i] > median / _FEWEST_BLINDS)
                or (label in ("count", "mean", "chips") and not adds_up and is_in_range)
            )
            figures.append(i)
            subtotalled = sums[i] + kept
        else:
            is_no_name = _NO_NAME.fullmatch(label) or is_summary(label)
            may_be_footer = values[i] < median and " blind" in label if is_nickname else True
            is_in_doubt = (is_no_name and label not in ("count", "mean")) or (
                is_foot and may_be_footer and not re.search(r"\d", label)
            )
            kept, players = kept + values[i], players + bool(values[i])
        if is_in_doubt:
            problem = f"{quoted(table.text(i))} is named like a figure, but does not fit the stacks"
            raise table.error(i, f"{problem}; correct or remove it, {_IF_A_PLAYER}")
    return figures
