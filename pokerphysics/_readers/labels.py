"""Tell the text about a table (titles, totals, footers) from the players in it.

A label counts as a figure's only if all its words are known, so "Average Joe" remains a player.
A figure that adds up is certain. Any other row that leaves a chip list does so with a warning.
"""

import re
from math import isclose

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.types import Array

from .notes import quoted
from .table import Row, TextTable, words


def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TOTALS = _vocabulary(
    "total totals subtotal sum summe gesamt totale totaal suma somme razem итого "
    "overall combined altogether everyone everybody insgesamt"
)
_ALL = re.compile(r"^all(?: players| tables| stacks| chips)?$")  # a total, unlike "All In"
_AVERAGES = _vocabulary("average avg mean durchschnitt moyenne promedio")
_SUMMARIES = _TOTALS | _AVERAGES | _vocabulary("median minimum maximum count")
_FIGURES = _SUMMARIES | _vocabulary(
    "figure players entries entrants remaining left level blind blinds ante antes prize prizepool "
    "payout payouts paid chips stack stacks rows records expected difference discrepancy"
)
_EVENT = _FIGURES | _vocabulary(
    "day flight round table tables pool buy chipcount chipcounts counts event tournament page top "
    "update updated source note notes exported generated printed created date report standings "
    "leaderboard results championship series version guarantee guaranteed gtd copyright "
    "photo photos photograph photography picture image credit credits courtesy via"
)
_KNOWN = _EVENT | _vocabulary(
    "has is are in of the all per at on after no play grand chip starting final big small current "
    "next number end time duration length size min max largest smallest short shortest "
    "biggest first"
)
_PHRASES = re.compile("min cash|chip leader|field size")  # figures, though no word alone is
_COMMENT = re.compile(r"(?i)# |##|//|©|\(c\) |[*†](?! )")
_ROUNDING = 0.02  # by which a total may miss the sum of rounded stacks
_FINE = 50  # in more steps of the smallest chip, a stack is seldom the others' sum by chance
_POSITION = re.compile(r"(?i)utg|button|btn|dealer|cut-?off")
_NICKNAME = re.compile(r"min|max|(?:big|small) blind|chip leader|(?:big|short) stack")
_NO_NAME = re.compile(
    r"(?:grand )?(?:total|average|avg|mean|median) \w.*|.* total|entries|entrants"
    r"|(?:players|chips) (?:left|remaining|in play)|prize ?pool|starting (?:stack|chips)"
)


def is_summary(label: str) -> bool:
    """Whether a label is like "Total" or "Average stack"."""
    return _is_made_of_known_words(label, _SUMMARIES)


def is_figure(label: str) -> bool:
    """Whether a label is that of a summary, or of a figure such as "Players left"."""
    return _is_made_of_known_words(label, _FIGURES)


def is_event_label(label: str) -> bool:
    """Whether a label is that of a figure, or of a section such as "Table 3"."""
    return _is_made_of_known_words(label, _EVENT)


def mentions_event(text: str) -> bool:
    """Whether the text is a comment or a credit, or has any word about the event."""
    has_word = not _EVENT.isdisjoint(re.findall(r"[^\W\d_]+", text.lower()))
    return has_word or bool(_COMMENT.match(text) or _PHRASES.search(text.lower()))


def is_caption(row: Row) -> bool:
    """Whether a row is one piece of text that cannot be a mere name."""
    text, *others = filter(None, row)
    return not others and (mentions_event(text) or text.endswith(":") or len(text.split()) > 5)


def _label_words(label: str) -> str:
    return _ALL.sub("total", words(label))


def _is_made_of_known_words(label: str, telling: frozenset[str]) -> bool:
    text = _PHRASES.sub("figure", _label_words(label))
    found = {word for word in text.split() if len(word) > 1 and not word.isdecimal()}
    return found <= _KNOWN and not found.isdisjoint(telling)


def figure_labels(table: TextTable, chips: int, texts: list[int]) -> dict[int, str]:
    """The words of the rows that are labelled like figures and name no player in `texts`."""
    labels = {}
    for column in {0, *texts} - {chips}:
        cells = table.column(column)
        if "".join(cells).isdecimal():  # ranks, which need no search
            continue
        by_position = any(map(_POSITION.match, cells[:10]))  # then Big Blind is a player
        firsts = (cell.partition(" ")[0].strip(":.").lower() for cell in cells)
        for i in [i for i, first in enumerate(firsts) if first in _KNOWN]:
            others = (table.cell(i, k) for k in texts if k != column)
            is_named = any(re.search(r"[^\W\d]", c) and not is_event_label(c) for c in others)
            is_label = is_figure(cells[i]) or words(cells[i]) in ("min", "max")
            is_named = is_named or (by_position and words(cells[i]).endswith(" blind"))
            if is_label and not is_named and table.lines[i] not in table.players:
                labels[i] = _label_words(cells[i])
    lone = [i for i in labels if labels[i] in ("min", "max") and not {i - 1, i + 1} & labels.keys()]
    return {i: labels[i] for i in sorted(labels.keys() - lone)}


def skip_figures(table: TextTable, labels: dict[int, str], values: Array) -> None:
    """Skip those of the labelled rows that are figures, and a last row that is a nameless sum."""
    above = np.cumsum(values) - values
    totals = [i for i in labels if _TOTALS & {*labels[i].split()} and isclose(values[i], above[i])]
    start = max(totals, default=0)  # all above a total that adds up are players, whatever they seem
    labels = {i: label for i, label in labels.items() if i >= start}
    figures = _figures(table, labels, values) if 0 < len(labels) < values.size else {}
    rest = np.delete(np.arange(values.size), list(figures))
    if rest.size > 2 and table.unit != "item" and not totals:
        figures |= _unlabelled_sum(table, rest, values[rest])
    table.skip(figures, "totals and other figures", doubt=lambda i: not figures[i])


def _unlabelled_sum(table: TextTable, rows: NDArray[np.intp], stacks: Array) -> dict[int, bool]:
    """A last row that is the sum of the others and has no name, and whether that is certain.

    A named one at either end may be a player with half the chips, and is refused if that is
    unlikely: among many stacks or finely divided ones, or both at the top, where the leader stands.
    """
    place = int(stacks.argmax())
    row, is_last = int(rows[place]), place == rows.size - 1
    is_ranked = table.lines[row] in table.players or table.cell(row, 0) == str(place + 1)
    if is_ranked or not isclose(2 * stacks[place], stacks.sum()):
        return {}
    is_nameless, are_many = table.filled(row) < table.filled(rows[place - 1]), rows.size > 5
    if is_last and (is_nameless or (are_many and table.filled(row) == 1)):
        return {row: is_nameless}
    are_fine = stacks[place] > _FINE * np.gcd.reduce(stacks.astype(np.int64))
    is_unlikely = (are_many or are_fine) if is_last else (place == 0 and are_many and are_fine)
    if is_unlikely and np.count_nonzero(stacks) > 2:
        problem = f"{quoted(table.text(row))} is the sum of the others"
        remedy = "call it Total, or, if it is a player, end the list with the Total of all"
        raise table.error(row, f"{problem}; {remedy}")
    return {}


def _figures(table: TextTable, labels: dict[int, str], values: Array) -> dict[int, bool]:
    """The labelled rows that are figures, and whether each adds up."""
    plain, stacks = np.delete(np.arange(values.size), list(labels)), values.copy()
    stacks[list(labels)] = 0
    sums, extremes = np.cumsum(stacks), (values[plain].min(), values[plain].max())
    players, is_headed = int(np.count_nonzero(stacks)), table.subject.is_about(table.header)
    figures: dict[int, bool] = {}
    doubtful, kept, subtotalled = [], 0.0, 0.0
    for i, label in labels.items():
        total, section = sums[-1] + kept, sums[i] + kept - subtotalled
        expected = [players] if re.search("players|count|left|rows|entr", label) else []
        expected += [total, section] if _TOTALS & {*label.split()} else []
        expected += [total / max(players, 1)] if _AVERAGES & {*label.split()} else []
        errors = [abs(values[i] - value) / max(value, 1) for value in expected]
        is_nickname, is_inside = _NICKNAME.fullmatch(label), plain[0] < i < plain[-1]
        is_foot, neighbours = i > plain[-1], [labels.get(k, "") for k in (i - 1, i + 1)]
        is_like_figure = (
            (is_foot and i - 1 in figures)
            or table.is_apart(i if is_foot else i + 1)
            or _NO_NAME.fullmatch(label)
            or ":" in table.text(i)
            or (values[i] in extremes and any(map(_NICKNAME.fullmatch, neighbours)))
            or (values[i] > total and _TOTALS & {*label.split()})
            or (not is_nickname and table.filled(i) < table.filled(plain[0]))
            or not (is_headed or label in ("min", "max"))
        )
        is_in_place = not is_inside or (not is_headed and is_summary(label))
        if min(errors, default=1) < _ROUNDING or (is_like_figure and is_in_place):
            figures[i] = players > 1 and any(abs(values[i] - value) < 1 for value in expected)
            subtotalled = sums[i] + kept
        else:
            kept, players = kept + values[i], players + bool(values[i])
            if not is_nickname and (is_summary(label) or not is_inside):
                doubtful.append(i)
    table.check(doubtful, "named like a total, but read as a player")
    return figures
