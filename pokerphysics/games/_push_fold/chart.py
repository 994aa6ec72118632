"""The deepest stack at which each hand shoves or calls, when all the stacks are equal."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics._support.types import Array, Progress
from pokerphysics.games._push_fold.solve import MAX_PLAYERS, MAX_STACK, Sampling, read_spot, solve
from pokerphysics.holdem._cards import HAND_NAMES

if TYPE_CHECKING:
    import xarray as xr

_MAX_DEPTHS = 1000
_HEADS_UP_STEP, _MULTIWAY_STEP = 0.1, 0.5  # big blinds; a multiway game takes longer to solve
_SAMPLING = Sampling((1 / 9, 1 / 3, 1, 3), 0.03)  # a ninth of the deals: thrice the usual errors
_CLEAR = 2  # standard errors by which a hand must lose for its fold to make a gap
_MAX_THREADS = 4  # nine players take about 100 MB in each


@dataclass(frozen=True, eq=False)
class PushFoldChart(Tabular):
    """Equilibria of shoving and calling at a series of depths.

    A hand counts as played at a depth if it shoves or calls at least half of the time.

    Attributes
    ----------
    positions
        The names of the player who is first in and of each caller.
    depths
        The stacks that were solved, in big blinds, the shortest first.
    frequencies
        The probability of shoving or calling, shape (depths, positions, 13, 13).
    gaps
        Whether a hand folds at some depth below its `deepest`, shape (positions, 13, 13). A fold
        that is within the error of sampling does not count.
    """

    positions: tuple[str, ...]
    depths: Array = field(repr=False)
    frequencies: Array = field(repr=False)
    gaps: NDArray[np.bool_] = field(repr=False)
    _given: dict[str, object] = field(repr=False)

    def __post_init__(self) -> None:
        for values in (self.depths, self.frequencies, self.gaps):
            values.flags.writeable = False

    @property
    def deepest(self) -> Array:
        """The greatest depth at which each hand is played, or 0; shape (positions, 13, 13)."""
        played = self.frequencies >= 0.5
        return np.asarray((played * self.depths[:, None, None, None]).max(axis=0))

    @property
    def labels(self) -> NDArray[np.str_]:
        """`deepest` as charts print it: "20+" at the last depth, "*" for gaps and "–" for never."""
        text = np.char.mod("%g", self.deepest)
        text = np.char.add(text, np.where(self.deepest == self.depths[-1], "+", ""))
        return np.where(self.deepest, np.char.add(text, np.where(self.gaps, "*", "")), "–")

    def to_xarray(self) -> "xr.Dataset":
        """``frequency`` by ``depth``, ``position`` and ``hand``, and ``deepest``, as a Dataset.

        It needs the extra `frames`.
        """
        shape, dims = (len(self.positions), len(HAND_NAMES)), ("position", "hand")
        return ResultTable({"hand": Column(HAND_NAMES)}, **self._given).dataset(
            {
                "depth": Column(self.depths, "big blinds", ("depth",)),
                "position": Column(self.positions, "", ("position",)),
                "frequency": Column(self.frequencies.reshape(-1, *shape), "", ("depth", *dims)),
                "deepest": Column(self.deepest.reshape(shape), "big blinds", dims),
            }
        )

    def _table(self) -> ResultTable:
        columns = {"hand": Column(HAND_NAMES)}
        for position, deepest, gaps in zip(self.positions, self.deepest, self.gaps, strict=True):
            columns[f"{position} deepest"] = Column(deepest.ravel(), "big blinds")
            columns[f"{position} gaps"] = Column(gaps.ravel())
        return ResultTable(columns, **self._given)


def push_fold_chart(
    players: int = 2,
    ante: float = 0,
    payouts: ArrayLike | None = None,
    *,
    big_blind_ante: float = 0,
    folded: int = 0,
    others: ArrayLike | None = None,
    deepest: float = 20,
    step: float | None = None,
    progress: Progress | None = None,
) -> PushFoldChart:
    """Solve `push_fold` for equal stacks, at each depth above one big blind.

    With three or more players a depth starts with a ninth of the deals, and is solved to an
    exploitability of 0.03 big blinds. Up to four depths run at once.

    Parameters
    ----------
    players
        From 2 to 9.
    ante, payouts, big_blind_ante, folded, others
        As for `push_fold`.
    deepest
        The greatest stack, in big blinds.
    step
        Between depths, in big blinds. None is 0.1 heads-up and 0.5 with more players.
    progress
        Called with the share of the depths that is done.
    """
    players = checks.integer("players", players, at_least=2, at_most=MAX_PLAYERS)
    deepest = checks.number("the deepest stack", deepest, at_least=2, at_most=MAX_STACK)
    if step is None:
        step = _HEADS_UP_STEP if players == 2 else _MULTIWAY_STEP
    step = checks.number("step", step, above=0)
    if (deepest - 1) / step > _MAX_DEPTHS:
        raise InputError(
            f"a chart holds at most {_MAX_DEPTHS:,} depths; "
            f"give a step of at least {deepest / _MAX_DEPTHS:g}, or a shorter deepest stack"
        )
    multiples = (step * np.arange(math.ceil(deepest / step))).round(10)
    depths = np.append(multiples[(multiples > 1) & (multiples < deepest)], deepest)
    spots = [
        read_spot([d] * players, ante, payouts, big_blind_ante, folded, others) for d in depths
    ]
    frequencies, loses = [], []
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
        each = pool.map if players - spots[0].folded > 2 else map  # only sampling frees the GIL
        for s in each(lambda spot: solve(spot, _SAMPLING, lambda _: None), spots):
            frequencies.append([hands.grid() for hands in (s.push, *s.calls)])
            loses.append((s.gains < -_CLEAR * s.gain_errors) | (s.gain_errors == 0))
            if progress is not None:
                progress(len(frequencies) / depths.size)
    played = np.array(frequencies) >= 0.5
    has_folded = np.logical_or.accumulate(~played & loses)
    names = "ante", "big_blind_ante", "payouts", "folded", "others", "players_left"
    given = {"players": players, **{name: getattr(s, name) for name in names}}
    gaps = np.asarray((played & has_folded).any(axis=0))
    return PushFoldChart(s.positions, depths, np.array(frequencies), gaps, given)
