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
_CLEAR = 2  # standard errors by which a hand must gain or lose for its play to be certain
_ROUGH = 2  # big blinds: an entry that may be off by so many is printed as a rough one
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
    deepest_errors
        How many big blinds `deepest` may be off, since the hand's gain is within two standard
        errors of 0 over that range. They are 0 between the blinds, where nothing is sampled.
    """

    positions: tuple[str, ...]
    depths: Array = field(repr=False)
    frequencies: Array = field(repr=False)
    gaps: NDArray[np.bool_] = field(repr=False)
    deepest_errors: Array = field(repr=False)
    _given: dict[str, object] = field(repr=False)

    def __post_init__(self) -> None:
        for values in (self.depths, self.frequencies, self.gaps, self.deepest_errors):
            values.flags.writeable = False

    @property
    def deepest(self) -> Array:
        """The greatest depth at which each hand is played, or 0; shape (positions, 13, 13)."""
        return _deepest(self.frequencies >= 0.5, self.depths)

    @property
    def labels(self) -> NDArray[np.str_]:
        """`deepest` as charts print it: "20+" at the last depth, "*" for gaps and "–" for never.

        A "~" marks an entry that may be off by two big blinds or more.
        """
        deepest, is_rough = self.deepest, self.deepest_errors >= _ROUGH
        text = np.where(is_rough, np.char.mod("~%.0f", deepest), np.char.mod("%g", deepest))
        text = np.char.add(text, np.where(deepest == self.depths[-1], "+", ""))
        text = np.char.add(text, np.where(self.gaps, "*", ""))
        return np.where((deepest > 0) | is_rough, text, "–")

    def to_xarray(self) -> "xr.Dataset":
        """``frequency`` by ``depth``, ``position`` and ``hand``, ``deepest`` and its error.

        It needs the extra `frames`.
        """
        shape, dims = (len(self.positions), len(HAND_NAMES)), ("position", "hand")
        return ResultTable({"hand": Column(HAND_NAMES)}, **self._given).dataset(
            {
                "depth": Column(self.depths, "big blinds", ("depth",)),
                "position": Column(self.positions, "", ("position",)),
                "frequency": Column(self.frequencies.reshape(-1, *shape), "", ("depth", *dims)),
                "deepest": Column(self.deepest.reshape(shape), "big blinds", dims),
                "deepest_error": Column(self.deepest_errors.reshape(shape), "big blinds", dims),
            }
        )

    def _table(self) -> ResultTable:
        columns = {"hand": Column(HAND_NAMES)}
        for row, position in enumerate(self.positions):
            columns[f"{position} deepest"] = Column(self.deepest[row].ravel(), "big blinds")
            columns[f"{position} gaps"] = Column(self.gaps[row].ravel())
            if self.deepest_errors.any():
                errors = self.deepest_errors[row].ravel()
                columns[f"{position} deepest error"] = Column(errors, "big blinds")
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
    frequencies, gains, margins = [], [], []
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS)) as pool:
        each = pool.map if players - spots[0].folded > 2 else map  # only sampling frees the GIL
        for s in each(lambda spot: solve(spot, _SAMPLING, lambda _: None), spots):
            frequencies.append([hands.grid() for hands in (s.push, *s.calls)])
            gains.append(s.gains)
            margins.append(_CLEAR * s.gain_errors)
            if progress is not None:
                progress(len(frequencies) / depths.size)
    played = np.array(frequencies) >= 0.5
    # The play is in doubt unless the fresh deals confirm it.
    is_open = (np.where(played, 1, -1) * gains < margins) & (np.array(margins) > 0)
    least, found, most = (
        _deepest(p, depths) for p in (played & ~is_open, played, played | is_open)
    )
    errors = np.maximum(found - least, most - found)
    gaps = np.asarray((played & np.logical_or.accumulate(~played & ~is_open)).any(axis=0))
    names = "ante", "big_blind_ante", "payouts", "folded", "others", "players_left"
    given = {"players": players, **{name: getattr(s, name) for name in names}}
    return PushFoldChart(s.positions, depths, np.array(frequencies), gaps, errors, given)


def _deepest(played: NDArray[np.bool_], depths: Array) -> Array:
    return np.asarray((played * depths[:, None, None, None]).max(axis=0))
