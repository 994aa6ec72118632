"""Play a finite field out, many times over. `_engine` has the method."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pokerphysics._support.types import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Schedule:
    """How play goes on from time 0. Any unit of time will do, if the rates are per that unit.

    What is given by level is one number, or has the shape of `ends`. Callers check the values.

    Attributes
    ----------
    ends
        When each level ends. Play stops at the last, which may be infinite.
    spreads
        By level, σ times the blind: a stack's standard deviation after a unit of time, in chips.
    all_in_rates
        By level, called all-ins per player.
    follows_mean
        If true, `spreads` are in mean stacks, so the blind rises as players go out.
    entries
        The time at which each late entrant joins, in rising order.
    rebuy_chances
        By level, the chance that a player who loses everything returns at once.
    buy_in
        The chips of a late entry or a rebuy.
    add_on_chances, add_on
        By level, the chance that a player buys `add_on` chips when it ends.
    first_buys
        If false, the first player takes neither a rebuy nor an add-on.
    """

    ends: ArrayLike = math.inf
    spreads: ArrayLike
    all_in_rates: ArrayLike
    follows_mean: bool = False
    entries: ArrayLike = ()
    rebuy_chances: ArrayLike = 0.0
    buy_in: float = 0.0
    add_on_chances: ArrayLike = 0.0
    add_on: float = 0.0
    first_buys: bool = True


@dataclass(frozen=True, eq=False)
class PlayOut:
    """The runs, one in each row. The columns are the first players, then the late entrants.

    Attributes
    ----------
    entries
        The time at which each player joins, shape (players,).
    exits
        The time at which each player went out for good, or infinity.
    stacks
        The chips when play stopped.
    rebuys
        The number of rebuys, shape (runs,).
    history
        The stacks at the end of each level, in no order and padded with zeros, shape
        (recorded, levels, players). The levels after a run's finish hold only zeros.
    """

    entries: Array
    exits: Array
    stacks: Array
    rebuys: NDArray[np.int64]
    history: Array

    def players_left(self, times: ArrayLike) -> NDArray[np.int64]:
        """The players in play at each of these times, shape (runs, times)."""
        counts = [
            (self.entries <= time).sum() - (self.exits <= time).sum(axis=1)
            for time in np.atleast_1d(times)
        ]
        return np.transpose(counts)


def play_out(
    stacks: ArrayLike,
    schedule: Schedule,
    runs: int,
    rng: np.random.Generator,
    *,
    survivors: int = 1,
    paces: ArrayLike = 1.0,
    recorded: int = 0,
    step: float | None = None,
    crowd: int | None = None,
) -> PlayOut:
    """Play positive `stacks` until nobody is yet to enter and at most `survivors` are left.

    A player who is alone waits for the next entrant. `paces` multiply the deals in a unit of time:
    one number, or one for each run. The first `recorded` runs keep a history. `step` and `crowd`
    are there to test the method.
    """
    from pokerphysics.prizes import _engine  # here, so that Numba loads only when it is needed

    first, late = np.array(stacks, float), np.array(schedule.entries, float)
    entries = np.append(np.zeros(first.size), late)
    levels = np.empty(np.size(schedule.ends), _engine.LEVEL)
    levels["end"], levels["spread"] = schedule.ends, schedule.spreads
    levels["all_in_rate"] = schedule.all_in_rates
    levels["rebuy_chance"] = schedule.rebuy_chances
    levels["add_on_chance"] = schedule.add_on_chances
    last = levels[-1]
    if last["end"] == math.inf and (
        last["rebuy_chance"] or last["spread"] + last["all_in_rate"] == 0
    ):
        raise ValueError("a level without an end needs chips that move, and no rebuys")
    rules = _engine.Rules(
        bool(schedule.follows_mean),
        float(schedule.buy_in),
        float(schedule.add_on),
        bool(schedule.first_buys),
        int(survivors),
        float(_engine.STEP if step is None else step),
        int(_engine.CROWD if crowd is None else crowd),
    )
    exits, final = np.full((runs, entries.size), np.inf), np.zeros((runs, entries.size))
    history = np.zeros((recorded, levels.size, entries.size))
    rebuys = _engine.play(
        first,
        np.append(entries, np.inf),
        levels,
        rules,
        np.full(runs, paces, float),
        rng,
        exits,
        final,
        history,
    )
    return PlayOut(entries, exits, final, rebuys, history)
