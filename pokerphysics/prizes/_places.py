"""The chance of each finishing place, and the prize that each stack can expect."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics._support.types import Array, Progress
from pokerphysics.prizes._icm import icm

if TYPE_CHECKING:
    import xarray as xr

INTENSITY = 0.0
"""The default, which ``scripts/score_prizes.py`` chooses by cross-validation on real results."""
MAX_PLAYERS = {"icm": 20_000, "model": 1_000}

_WORK = 1_200_000
"""Players × runs by default, which take about a second."""
_MAX_WORK = 1_000_000_000
_MAX_PRIZE = 1e15
_MAX_TABLE = 20_000_000
"""The most entries in a table of places, which then takes 160 MB."""
_MAX_RATIO = 1e15
"""A stack that is more times shorter than the longest is lost in rounding their sum."""


@dataclass(frozen=True, eq=False, repr=False)
class FinishingPlaces(Tabular):
    """Where the players finish, and what that is worth. Players are in the order given.

    Attributes
    ----------
    method
        ``"icm"`` or ``"model"``.
    stacks
        Each player's chips, shape (players,).
    payouts
        The prizes that these players share, first place first.
    values
        Each player's expected prize in the unit of `payouts`, shape (players,).
    errors
        The standard error of each value. It is 0 for ICM, which is exact.
    intensity, runs
        Those that the model used. None for ICM.
    """

    method: str
    stacks: Array
    payouts: Array
    values: Array
    errors: Array
    intensity: float | None
    runs: int | None
    _places: Array | None

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __repr__(self) -> str:
        values = np.array2string(self.values, precision=4, threshold=10, max_line_width=200)
        return f"<FinishingPlaces of {self.stacks.size:,} players by {self.method}: {values}>"

    @property
    def places(self) -> Array:
        """``places[i, k]``: the chance that player i is (k + 1)-th, shape (players, payouts)."""
        if self._places is None:
            raise InputError(
                f"a table of places holds at most {_MAX_TABLE:,} entries; "
                f"for {self.stacks.size:,} players give at most "
                f"{_MAX_TABLE // self.stacks.size:,} payouts, or use the values alone"
            )
        return self._places

    def to_xarray(self) -> "xr.Dataset":
        """The rows as an xarray Dataset, with ``payout`` and ``chance`` along ``place``.

        It needs the extra `frames`.
        """
        return self._table().dataset(
            {
                "place": Column(np.arange(1, self.payouts.size + 1), "", ("place",)),
                "payout": Column(self.payouts, "prize money", ("place",)),
                "chance": Column(self.places, "", ("player", "place")),
            }
        )

    def _table(self) -> ResultTable:
        columns = {
            "player": Column(np.arange(1, self.stacks.size + 1)),
            "stack": Column(self.stacks, "chips"),
            "value": Column(self.values, "prize money"),
            "value_error": Column(self.errors, "prize money"),
        }
        return ResultTable.of(self, columns, "method", "payouts", "intensity", "runs")


def finishing_places(
    stacks: ArrayLike,
    payouts: ArrayLike | None = None,
    method: Literal["icm", "model"] = "icm",
    *,
    intensity: float | None = None,
    runs: int | None = None,
    seed: int = 1,
    progress: Progress | None = None,
) -> FinishingPlaces:
    """The chance of each finishing place, and the prize that each stack can expect.

    Parameters
    ----------
    stacks
        The chips of up to 20,000 players, or 1,000 for the model. Those with none share the last
        places equally.
    payouts
        The prizes, first place first. Those beyond the number of players have been paid already,
        and are left out. None gives every place, and as values the chances of winning.
    method
        ``"icm"`` is the Independent Chip Model, exact to 1e-9 of the pool. ``"model"`` plays the
        stacks out with small pots and all-ins, while the blind keeps pace with the mean stack.
    intensity
        The model's all-in intensity a, as in `solve_scaling`: 0 is small pots alone, and 4 or more
        is all-ins alone. None takes 0, which fits real results best.
    runs
        How often the model plays the stacks out. None takes 1,200,000 / players, which keeps the
        standard errors at a final table under 0.1% of the pool.
    seed
        Fixes the model's random numbers.
    progress
        Called now and then with the fraction of the work that is done.

    Examples
    --------
    >>> pp.finishing_places([5000, 3000, 2000], payouts=[70, 30]).values.round(2)
    array([45.18, 32.25, 22.57])
    """
    chips = _read_stacks(stacks, checks.choice("method", method, MAX_PLAYERS))
    prizes = _read_payouts(payouts, chips.size)
    if progress is not None:
        checks.function("progress", progress, "fraction")
    playing = chips > 0
    left, out = int(playing.sum()), int((~playing).sum())
    shares = chips[playing] / chips.max()
    shares /= shares.sum()
    if method == "model":
        intensity = checks.number(
            "intensity", INTENSITY if intensity is None else intensity, at_least=0
        )
        runs = checks.integer(
            "runs", _WORK // left if runs is None else runs, at_least=2, at_most=_MAX_WORK // left
        )
        seed = checks.integer("seed", seed, at_least=0)
    elif intensity is not None or runs is not None:
        raise InputError("ICM has no intensity or runs; leave them out, or use method='model'")

    values, errors = np.full(chips.size, prizes[left:].sum() / max(out, 1)), np.zeros(chips.size)
    table: Array | None = None
    if intensity is not None and runs is not None and left > 2:  # heads-up, the two agree
        from pokerphysics.prizes._model import model

        values[playing], errors[playing], table = model(
            shares, prizes[:left], intensity, runs, seed, progress
        )
    else:
        if chips.size * prizes.size <= _MAX_TABLE:
            table = np.zeros((left, min(left, prizes.size)))
        values[playing] = icm(shares, prizes[:left], table, progress)
    if table is not None and out:
        places = np.zeros((chips.size, prizes.size))
        places[playing, :left], places[~playing, left:] = table, 1 / out
        table = places
    return FinishingPlaces(method, chips, prizes, values, errors, intensity, runs, table)


def _read_payouts(payouts: ArrayLike | None, players: int) -> Array:
    if payouts is None:
        return np.eye(1, players).ravel()
    prizes = checks.vector("payouts", payouts, at_least=0)
    checks.number("each of payouts", prizes.max(), at_most=_MAX_PRIZE)
    return prizes[:players]


def _read_stacks(stacks: ArrayLike, method: str) -> Array:
    chips = checks.vector("stacks", stacks, at_least=0)
    if chips.size > MAX_PLAYERS[method]:
        raise InputError(
            f"ICM takes at most {MAX_PLAYERS['icm']:,} stacks and the model "
            f"{MAX_PLAYERS['model']:,}; got {chips.size:,}"
        )
    if not chips.any():
        raise InputError("every stack is 0; at least one player must have chips")
    if chips[chips > 0].min() < chips.max() / _MAX_RATIO:
        raise InputError(
            f"the longest stack is over {_MAX_RATIO:g} times the shortest; "
            "give 0 for a player who is out"
        )
    return chips
