"""The ranges of shove or fold, and what each hand gains."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics._support.types import Array
from pokerphysics.holdem._cards import HAND_NAMES, HAND_OF_COMBO
from pokerphysics.holdem._range import Range, from_dense, live_weights, starting_hand

if TYPE_CHECKING:
    import xarray as xr


@dataclass(frozen=True, eq=False)
class Decision:
    """One player's choice, when those in `after` have called. The arrays are by starting hand."""

    position: str
    after: tuple[str, ...]
    frequencies: Array
    gains: Array

    @property
    def name(self) -> str:
        """Such as "BB", or "BB after BTN and SB"."""
        return f"{self.position} after {' and '.join(self.after)}" if self.after else self.position

    @property
    def hands(self) -> Range:
        """The hands that enter the pot."""
        return from_dense(self.frequencies[HAND_OF_COMBO])


@dataclass(frozen=True, eq=False, repr=False)
class PushFoldSolution(Tabular):
    """An equilibrium of shoving and calling.

    Gains are in big blinds, or with `payouts` in their unit. Grids are those of `Range.grid`.

    Attributes
    ----------
    stacks, ante, big_blind_ante, folded, others
        As given to `push_fold`.
    payouts
        One prize for each of the `players_left`, or None for chips.
    positions
        The names of the player who is first in and of each caller, such as ``("SB", "BB")``.
    committed
        Those of them who cannot fold, because what they have posted is all that is at stake. They
        are in every pot.
    push
        The hands that shove, each weighted by the probability that it does.
    calls
        For each caller, the hands that call if nobody has called yet.
    overcalls
        For each ``(position, after)`` of `overcall`, the chance that a shove leads to that
        decision. The likeliest come first.
    gains, gain_errors
        By position, each hand's gain from shoving or calling over folding, and its standard error,
        shape (n, 13, 13). Both are 0 for a player who is committed.
    value
        The first player's expected gain in the deal.
    called, second_caller
        The chances that a shove is called by at least one player, and by at least two.
    bubble_factors
        For each caller, the worth risked over the worth won in an all-in with the first player.
    exploitability, exploitability_error
        The most that any one player could gain in a deal by a best response, and its standard
        error.
    """

    stacks: tuple[float, ...]
    ante: float
    big_blind_ante: float
    payouts: tuple[float, ...] | None
    folded: int
    others: tuple[float, ...]
    positions: tuple[str, ...]
    committed: tuple[str, ...]
    push: Range
    calls: tuple[Range, ...]
    overcalls: dict[tuple[str, tuple[str, ...]], float]
    gains: Array
    gain_errors: Array
    value: float
    called: float
    second_caller: float
    bubble_factors: tuple[float, ...]
    exploitability: float
    exploitability_error: float
    _overcall_frequencies: Array  # by hand, in the order of `overcalls`
    _overcall_gains: Array

    def __post_init__(self) -> None:
        self.gains.flags.writeable = self.gain_errors.flags.writeable = False

    def __repr__(self) -> str:
        callers = zip(self.positions[1:], self.calls, strict=True)
        calls = ", ".join(f"{name} {hands.percent():.1f}%" for name, hands in callers)
        shoves = f"{self.positions[0]} shoves {self.push.percent():.1f}%"
        left = "" if self.payouts is None else f"; {self.players_left:,} players left"
        return f"<PushFoldSolution: {shoves}; calls: {calls}{left}>"

    @property
    def players_left(self) -> int:
        """How many players are taken to be left in the tournament."""
        return len(self.stacks) + len(self.others)

    def overcall(self, position: str, after: Iterable[str]) -> Range:
        """The hands with which a `position` calls, when those in `after` have called the shove."""
        return self._decision(checks.choice("position", position, self.positions[1:]), after).hands

    def gain(self, hand: str, position: str | None = None, after: Iterable[str] = ()) -> float:
        """What a hand such as "A9o" gains by shoving, or by calling from a `position`.

        The callers before that position are those in `after`.
        """
        name = self.positions[0] if position is None else position
        decision = self._decision(checks.choice("position", name, self.positions), after)
        return float(decision.gains[starting_hand(hand)])

    def to_xarray(self) -> "xr.Dataset":
        """``frequency`` and ``gain`` by ``position`` and ``hand``, as an xarray Dataset.

        Any overcalls are ``overcall_frequency`` and ``overcall_gain``, by ``overcall`` and
        ``hand``. It needs the extra `frames`.
        """
        every, grids = decisions(self), {}
        first, later = every[: len(self.positions)], every[len(self.positions) :]
        for dim, prefix, rows in [("position", "", first), ("overcall", "overcall_", later)]:
            if rows:
                dims = dim, "hand"
                grids[dim] = Column([row.name for row in rows], "", (dim,))
                grids[f"{prefix}frequency"] = Column([row.frequencies for row in rows], "", dims)
                grids[f"{prefix}gain"] = Column([row.gains for row in rows], self._unit, dims)
        return self._table_with({}).dataset(grids)

    def _decision(self, position: str, after: Iterable[str]) -> Decision:
        between = self.positions[1 : self.positions.index(position)]
        is_list = isinstance(after, Iterable) and not isinstance(after, str)
        callers = list(after) if is_list else [after]
        for caller in callers:
            if caller not in between:
                raise InputError(
                    f"after must list callers between {self.positions[0]} and {position}, who are "
                    f"{', '.join(between) or 'none'}; got {checks.shown(caller)}"
                )
        if position in self.committed:
            callers = []
        chose = tuple(name for name in between if name in callers and name not in self.committed)
        by_history = {(each.position, each.after): each for each in decisions(self)}
        if (position, chose) not in by_history:
            raise InputError("this solution was stored without overcalls; solve the table again")
        return by_history[position, chose]

    @property
    def _unit(self) -> str:
        return "big blinds" if self.payouts is None else "prize money"

    def _table(self) -> ResultTable:
        columns = {}
        for decision in decisions(self):
            columns[f"{decision.name} frequency"] = Column(decision.frequencies)
            columns[f"{decision.name} gain"] = Column(decision.gains, self._unit)
        return self._table_with(columns)

    def _table_with(self, columns: dict[str, Column]) -> ResultTable:
        given = "stacks", "ante", "big_blind_ante", "payouts", "folded", "others", "players_left"
        found = "value", "called", "second_caller", "bubble_factors"
        accuracy = "exploitability", "exploitability_error"
        return ResultTable.of(
            self, {"hand": Column(HAND_NAMES), **columns}, *given, *found, *accuracy
        )


def decisions(solution: PushFoldSolution) -> list[Decision]:
    """The shove, each position's first call, and then the overcalls, the likeliest first."""
    histories = [*((name, ()) for name in solution.positions), *solution.overcalls]
    first = np.empty((len(solution.positions), len(HAND_NAMES)))
    first[:, HAND_OF_COMBO] = [live_weights(each, 0) for each in (solution.push, *solution.calls)]
    frequencies = [*first, *solution._overcall_frequencies]
    gains = [*solution.gains.reshape(len(first), -1), *solution._overcall_gains]
    rows = zip(histories, frequencies, gains, strict=True)
    return [Decision(*history, shares, gain) for history, shares, gain in rows]
