"""The deepest stack at which each hand shoves or calls, when all the stacks are equal."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.tables import Column, Table, Tabular
from pokerphysics._support.types import Array
from pokerphysics.games._push_fold.solution import MAX_PLAYERS, MAX_STACK, push_fold
from pokerphysics.holdem._cards import HAND_NAMES

if TYPE_CHECKING:
    import xarray as xr

_MAX_DEPTHS = 1000
_HEADS_UP_STEP, _MULTIWAY_STEP = 0.1, 0.5  # big blinds; a multiway game takes longer to solve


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
    """

    positions: tuple[str, ...]
    depths: Array = field(repr=False)
    frequencies: Array = field(repr=False)
    _given: dict[str, object] = field(repr=False)

    def __post_init__(self) -> None:
        self.depths.flags.writeable = self.frequencies.flags.writeable = False

    @property
    def deepest(self) -> Array:
        """The greatest depth at which each hand is played, or 0; shape (positions, 13, 13)."""
        return np.asarray((self._played * self.depths[:, None, None, None]).max(axis=0))

    @property
    def gaps(self) -> NDArray[np.bool_]:
        """Whether the hand folds at some depth below its `deepest`, in the same shape."""
        return np.asarray((self._played[1:] > self._played[:-1]).any(axis=0))

    @property
    def labels(self) -> NDArray[np.str_]:
        """`deepest` as charts print it: "20+" at the last depth, "*" for gaps and "–" for never."""
        text = np.char.mod("%g", self.deepest)
        text = np.char.add(text, np.where(self.deepest == self.depths[-1], "+", ""))
        return np.where(self.deepest, np.char.add(text, np.where(self.gaps, "*", "")), "–")

    @property
    def _played(self) -> NDArray[np.bool_]:
        return self.frequencies >= 0.5

    def to_xarray(self) -> "xr.Dataset":
        """``frequency`` by ``depth``, ``position`` and ``hand``, and ``deepest``, as a Dataset.

        It needs the extra `frames`.
        """
        shape, dims = (len(self.positions), len(HAND_NAMES)), ("position", "hand")
        return Table({"hand": Column(HAND_NAMES)}, **self._given).dataset(
            {
                "depth": Column(self.depths, "big blinds", ("depth",)),
                "position": Column(self.positions, "", ("position",)),
                "frequency": Column(self.frequencies.reshape(-1, *shape), "", ("depth", *dims)),
                "deepest": Column(self.deepest.reshape(shape), "big blinds", dims),
            }
        )

    def _table(self) -> Table:
        columns = {"hand": Column(HAND_NAMES)}
        for position, deepest, gaps in zip(self.positions, self.deepest, self.gaps, strict=True):
            columns[f"{position} deepest"] = Column(deepest.ravel(), "big blinds")
            columns[f"{position} gaps"] = Column(gaps.ravel())
        return Table(columns, **self._given)


def push_fold_chart(
    players: int = 2,
    ante: float = 0,
    payouts: ArrayLike | None = None,
    *,
    big_blind_ante: float = 0,
    folded: int = 0,
    deepest: float = 20,
    step: float | None = None,
    progress: Callable[[float], None] | None = None,
) -> PushFoldChart:
    """Solve `push_fold` for equal stacks, at each depth above one big blind.

    Parameters
    ----------
    players
        From 2 to 9.
    ante, payouts, big_blind_ante, folded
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
    frequencies = []
    for depth in depths:
        s = push_fold(
            [depth] * players, ante, payouts, big_blind_ante=big_blind_ante, folded=folded
        )
        frequencies.append([hands.grid() for hands in (s.push, *s.calls)])
        if progress is not None:
            progress(len(frequencies) / depths.size)
    given = {name: getattr(s, name) for name in ("ante", "big_blind_ante", "payouts", "folded")}
    return PushFoldChart(s.positions, depths, np.array(frequencies), {"players": players, **given})
