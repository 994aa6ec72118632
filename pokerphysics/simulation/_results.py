"""What a simulation returns."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Stored
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics._support.types import Array
from pokerphysics.model.tournament import Tournament

if TYPE_CHECKING:
    import xarray as xr

_Value = TypeVar("_Value", float, Array)
_AnyArray = TypeVar("_AnyArray", bound=np.ndarray[Any, Any])


def frozen(values: _AnyArray) -> _AnyArray:
    """The same array, made read-only."""
    values.setflags(write=False)
    return values


@dataclass(frozen=True, eq=False)
class Estimate(Stored, Generic[_Value]):
    """A number, or an array of them, with its standard error.

    Errors come from the scatter between whole tournaments, so they allow for every correlation
    within one. After a single run the error is infinite.
    """

    value: _Value
    error: _Value

    def __float__(self) -> float:
        if np.ndim(self.value):
            raise TypeError("this estimate holds an array; take a number from its .value")
        return float(self.value)

    def __repr__(self) -> str:
        texts = np.vectorize("{:.6g} ± {:.2g}".format, otypes=[object])(self.value, self.error)
        shown = np.array2string(
            texts,
            separator=", ",
            threshold=4,
            edgeitems=2,
            max_line_width=999,
            formatter={"all": str},
        )
        return f"Estimate({shown})"


def with_error(
    name: str, estimate: Estimate[Array], units: str = "", dims: tuple[str, ...] = ()
) -> dict[str, Column]:
    """The columns of an estimate: `name`, and its standard error."""
    return {
        name: Column(estimate.value, units, dims),
        f"{name}_error": Column(estimate.error, units, dims),
    }


@dataclass(frozen=True, eq=False)
class Snapshot(Tabular):
    """The field after the first deal that leaves at most `fraction` of it.

    X is a stack divided by the mean stack of its own tournament at that moment.

    Attributes
    ----------
    fraction
        The share of the players left.
    time
        The mean number of deals played.
    edges
        The 201 edges of the bins of X, 0.05 apart from 0 to 10.
    pdf
        The mean density of X in each of the 200 bins.
    cdf
        The share of the players with X at most each of the `edges`.
    second_moment
        The mean of X².
    stacks
        X for every player, run after run. Beyond 4 million stacks in all the snapshots together,
        only the first runs are kept here; every other attribute covers all runs.
    leader_ratios
        The chip leader's X in each run.
    leader_ratio
        The mean of `leader_ratios`.
    leader_skewness
        The skewness of `leader_ratios`; Gumbel's law has 1.1395. None if they are all equal.
    gumbel_distance
        The largest gap between the distribution function of the standardised `leader_ratios` and
        Gumbel's (Eq. 20), with the binomial error at that point. None if they are all equal.
    """

    fraction: float
    time: Estimate[float]
    edges: Array = field(repr=False)
    pdf: Estimate[Array] = field(repr=False)
    cdf: Estimate[Array] = field(repr=False)
    second_moment: Estimate[float]
    stacks: Array = field(repr=False)
    leader_ratios: Array = field(repr=False)
    leader_ratio: Estimate[float]
    leader_skewness: Estimate[float] | None = field(repr=False)
    gumbel_distance: Estimate[float] | None = field(repr=False)

    def _table(self) -> ResultTable:
        columns = {
            "X": Column((self.edges[:-1] + self.edges[1:]) / 2, "mean stacks"),
            **with_error("pdf", self.pdf),
            "upper_edge": Column(self.edges[1:], "mean stacks"),
            **with_error("cdf", Estimate(self.cdf.value[1:], self.cdf.error[1:])),
        }
        return ResultTable(columns, fraction=self.fraction, time=self.time)


@dataclass(frozen=True, eq=False)
class Simulation(Tabular):
    """The statistics of many tournaments. Time is in deals.

    Attributes
    ----------
    tournament, method, runs, seed, q
        What was simulated.
    durations
        The length of each run.
    duration
        The mean of `durations`.
    times
        Every deal up to 100, then round numbers up to 2.5% apart, until all runs have ended.
    players_left
        The mean number of players at each of `times`. A finished run counts its winner.
    leader_ratio
        The mean of the leader's stack over the mean stack, at each of `times`.
    snapshots
        One `Snapshot` for each fraction asked for, earliest first.
    leaders
        The mean number of different players who hold the lead in a run.
    lead_changes
        The mean number of times that the lead passes from one player to another.
    r_max
        The maximum over time of the mean `leader_ratio`, as in the paper.
    r_max_per_run
        The mean over the runs of each run's own maximum of that ratio, which is larger.
    sigma_squared
        The variance of a stack per deal in blinds squared, about the mean of its seat, measured at
        full tables with no short stack and no called all-in. None below 30 such deals.
    all_in_rate
        Called all-ins per player per deal, measured at full tables. None if no table was full.
    exact_sigma_squared, exact_all_in_rate
        What the betting rule gives for those two. Pass them to the Fokker–Planck solvers.
    """

    tournament: Tournament = field(repr=False)
    method: str
    runs: int
    seed: int
    q: float = field(repr=False)
    durations: NDArray[np.int64] = field(repr=False)
    duration: Estimate[float]
    times: NDArray[np.int64] = field(repr=False)
    players_left: Estimate[Array] = field(repr=False)
    leader_ratio: Estimate[Array] = field(repr=False)
    snapshots: tuple[Snapshot, ...] = field(repr=False)
    leaders: Estimate[float] = field(repr=False)
    lead_changes: Estimate[float] = field(repr=False)
    r_max: Estimate[float] = field(repr=False)
    r_max_per_run: Estimate[float] = field(repr=False)
    sigma_squared: Estimate[float] | None = field(repr=False)
    all_in_rate: Estimate[float] | None = field(repr=False)
    exact_sigma_squared: float = field(repr=False)
    exact_all_in_rate: float = field(repr=False)

    def snapshot(self, fraction: float) -> Snapshot:
        """The snapshot taken when `fraction` of the field was left."""
        wanted = checks.number("fraction", fraction)
        for snapshot in self.snapshots:
            if abs(snapshot.fraction - wanted) <= 1e-12:
                return snapshot
        taken = ", ".join(f"{snapshot.fraction:g}" for snapshot in self.snapshots) or "none"
        raise InputError(
            f"no snapshot was taken at {wanted:g} (taken: {taken}); add it to simulate's snapshots"
        )

    def stacks(self, fraction: float) -> Array:
        """Stack / mean stack when `fraction` of the field is left, pooled over the runs."""
        return self.snapshot(fraction).stacks

    def to_xarray(self) -> "xr.Dataset":
        """The course, the runs and the snapshots as an xarray Dataset. It needs the extra `frames`.

        Beside the columns of `to_frame` along ``time``, it holds ``durations`` along ``run``. Along
        ``fraction`` lie the snapshots' ``snapshot_time``, ``leader_ratios`` for each run, ``pdf``
        in the bins around ``X`` and ``cdf`` at each bin's ``upper_edge``.
        """
        grids = {"durations": Column(self.durations, "deals", ("run",))}
        if shots := self.snapshots:
            bins = [shot._table().columns for shot in shots]
            times = Estimate(*np.transpose([(shot.time.value, shot.time.error) for shot in shots]))
            grids |= {
                "fraction": Column([shot.fraction for shot in shots], "", ("fraction",)),
                **with_error("snapshot_time", times, "deals", ("fraction",)),
                "leader_ratios": Column(
                    [shot.leader_ratios for shot in shots], "mean stacks", ("fraction", "run")
                ),
            }
            for name in ("X", "upper_edge"):
                grids[name] = bins[0][name]._replace(dims=("X",))
            for name in ("pdf", "pdf_error", "cdf", "cdf_error"):
                rows = np.array([columns[name].values for columns in bins])
                grids[name] = Column(rows, "", ("fraction", "X"))
        return self._table().dataset(grids)

    def _table(self) -> ResultTable:
        columns = {
            "time": Column(self.times, "deals"),
            **with_error("players_left", self.players_left, "players"),
            **with_error("leader_ratio", self.leader_ratio, "mean stacks"),
        }
        return ResultTable.of(self, columns, "tournament", "method", "runs", "seed", "q")
