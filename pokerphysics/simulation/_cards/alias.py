"""The outcomes of a deal, laid out so that one random word picks one of them (Walker's method)."""

from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.jit import inline
from pokerphysics._support.types import Array
from pokerphysics.simulation._cards.memory import record
from pokerphysics.simulation._cards.outcomes import Odds, gains, list_outcomes
from pokerphysics.simulation._cards.random import Words
from pokerphysics.simulation._cards.vectors import LANES

_COLUMNS = 2**12
_LOW_BITS = np.uint64(_COLUMNS - 1)

_OUTCOME = record(kind=np.int16, bettors=np.int16, top=np.int16, caller=np.int16)  # as in Outcomes
Law: TypeAlias = Any
"""The law of a deal at a table of one size."""
_LAW = record(
    # A column's chance of keeping its own outcome in the high bits, and its alias in the low.
    aliases=(np.uint64, _COLUMNS),
    # An outcome's gains by turn, from −10 to 9 round the table, so that a slice starts at any seat.
    gains=(np.int8, (_COLUMNS, 2 * LANES)),
    outcomes=(_OUTCOME, _COLUMNS),
    next_seat=(np.int8, LANES),  # quicker to look up than to work out
)


@lru_cache(maxsize=8)
def tabulate(odds: Odds) -> NDArray[Law]:
    """The law for every size of table."""
    laws = np.zeros(len(odds.entry) + 1, _LAW)
    for size in range(2, laws.size):
        law, outcomes = laws[size], list_outcomes(odds, size)
        count = outcomes.probability.size
        law.aliases = alias_table(outcomes.probability)
        law.gains[:count] = gains(outcomes, size)[:, np.arange(-LANES, LANES) % size]
        law.outcomes[:count] = np.rec.fromarrays(outcomes[1:], _OUTCOME)
        law.next_seat = (np.arange(LANES) + 1) % size
    return laws


def alias_table(probabilities: Array) -> Words:
    """Vose's construction: fill each short column to height 1 from a tall one."""
    heights = np.pad(probabilities * _COLUMNS, (0, _COLUMNS - probabilities.size)).tolist()
    short = [column for column, height in enumerate(heights) if height < 1]
    tall = [column for column, height in enumerate(heights) if height >= 1]
    entries = list(range(_COLUMNS))  # a full column is its own alias
    while short and tall:
        column, alias = short.pop(), tall[-1]
        entries[column] = int(heights[column] * 2**52) * _COLUMNS + alias
        heights[alias] = (heights[alias] + heights[column]) - 1
        if heights[alias] < 1:
            short.append(tall.pop())
    return np.array(entries, np.uint64)


@inline
def pick_outcome(law: Law, word: np.uint64) -> np.uint64:
    """The low bits of a random word choose a column, and the rest toss its coin."""
    entry: np.uint64 = law.aliases[word & _LOW_BITS]
    return (word if word | _LOW_BITS < entry else entry) & _LOW_BITS
