"""The result of integrating the Fokker–Planck equation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Plain, Stored
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics._support.types import Array
from pokerphysics.model.start import Start
from pokerphysics.model.tournament import Tournament
from pokerphysics.solvers._forward import accuracy
from pokerphysics.solvers._forward.inputs import Inputs
from pokerphysics.solvers._forward.profile import Profile, Profiles, sampled
from pokerphysics.solvers._forward.trajectory import Trajectory

if TYPE_CHECKING:
    import xarray as xr

_RATIOS = np.arange(201) / 20  # the edges of a simulation's bins, so that the two line up


class _Stacks(Stored):
    """The distribution of some players' stacks at each time."""

    players_left: Array
    mean_stack: Array
    _profiles: Profiles
    _group: int | None = None

    def __post_init__(self) -> None:
        for value in vars(self).values():
            for each in value.values() if isinstance(value, dict) else [value]:
                if isinstance(each, np.ndarray):
                    each.flags.writeable = False

    def _plain(self) -> Plain:
        return super()._plain() | {"_profiles": self._profiles.plain(self._group)}

    @classmethod
    def _attributes(cls, plain: Plain) -> Plain:
        return plain | {"_profiles": Profiles.from_plain(plain["_profiles"], plain.get("_group"))}

    def density(self, x: ArrayLike) -> Array:
        """P(x, t), the players per chip at a stack of x chips. Its integral is `players_left`."""
        stacks = checks.array("x", x)
        return self._each(lambda profile, row: self.players_left[row] * profile.pdf(stacks))

    def cdf(self, x: ArrayLike) -> Array:
        """The share of the players left who hold at most x chips."""
        stacks = checks.array("x", x)
        return self._each(lambda profile, _: profile.cdf(stacks))

    def quantile(self, share: ArrayLike) -> Array:
        """The stack, in chips, that this share of the players left does not exceed."""
        shares = checks.shares("share", share)
        return self._each(lambda profile, _: profile.quantile(shares))

    def rescaled(self, x: ArrayLike) -> Array:
        """f(X), the probability density of X = stack / `mean_stack`, as in `solve_scaling`."""
        ratios, means = checks.array("x", x), self.mean_stack
        return self._each(lambda profile, row: means[row] * profile.pdf(means[row] * ratios))

    def _each(self, question: Callable[[Profile, int], Array | float]) -> Array:
        """The answer at each time."""
        answers = {row: question(profile, row) for row, profile in self._profiles.of(self._group)}
        return np.array([answers[row] for row in range(len(answers))])


@dataclass(frozen=True, eq=False, repr=False)
class GroupEvolution(_Stacks):
    """One group's part of an `Evolution`, with one entry for each of its times.

    Attributes
    ----------
    players_left, mean_stack
        The group's expected players, and their mean stack in chips.
    chip_share
        Its share of all the chips in play.
    entries
        Its players who have come in since the start, by late entry and by rebuys.
    """

    players_left: Array
    mean_stack: Array
    chip_share: Array
    entries: Array
    _profiles: Profiles = field(kw_only=True)
    _group: int | None = field(kw_only=True)

    def __repr__(self) -> str:
        return f"<GroupEvolution: {self.players_left.min():.6g} players left>"


@dataclass(frozen=True, eq=False, repr=False)
class Evolution(_Stacks, Tabular):
    """A tournament's course, as returned by `solve_fokker_planck`.

    Every array has one entry for each of `times`, in the order given. The functions of the stack
    return the shape ``times.shape + x.shape``. After the last player everything stays as it was
    when `players_left` reached 1.

    Attributes
    ----------
    tournament, method
        As they were solved.
    tol
        The tolerance that was met, which is looser than the default if that was out of reach.
    times
        The output times, in deals.
    players_left
        The expected number of players N.
    mean_stack
        Their mean stack, in chips.
    lost_to_blinds, lost_to_all_ins
        The players eliminated since the start in encounters (`lost_to_all_ins`), and otherwise.
    entries
        The players who have come in since the start, by late entry and by rebuys.
    losses_by_term, entries_by_term
        The same, by the name of the term. The tournament's own two are "small pots" and "all-ins".
    chip_error
        The largest relative error in the total of the chips after any step.
    groups
        The `GroupEvolution` of each of the tournament's groups, by its name.
    """

    tournament: Tournament
    method: str
    tol: float
    times: Array
    players_left: Array
    mean_stack: Array
    lost_to_blinds: Array
    lost_to_all_ins: Array
    chip_error: float
    entries: Array = field(kw_only=True)
    losses_by_term: dict[str, Array] = field(kw_only=True)
    entries_by_term: dict[str, Array] = field(kw_only=True)
    groups: dict[str, GroupEvolution] = field(kw_only=True)
    _profiles: Profiles = field(kw_only=True)

    def __repr__(self) -> str:
        last = int(self.times.argmax())
        return (
            f"<Evolution by {self.method}: {self.times.size} times, "
            f"{self.players_left[last]:.6g} players left at deal {self.times[last]:g}>"
        )

    @cached_property
    def error_estimate(self) -> float:
        """The largest relative error in `players_left`, from a second solve on first use."""
        # After a pickle the trajectory is a new one, which another release may have solved.
        again = evolution(self.tournament, self.method, self.times, self._trajectory)
        apart = float(np.abs(again.players_left / self.players_left - 1).max())
        return apart + accuracy.error_estimate(self._trajectory, self.method)

    @cached_property
    def leader(self) -> Array:
        """The expected largest stack in chips, taking the players' stacks as independent."""
        left, leader = self.players_left, np.empty(self.times.size)
        for row, profile in self._profiles.for_leader(left.max()).of(None):
            leader[row] = profile.leader(left[row])
        leader = np.clip(leader, self.mean_stack, self.mean_stack * np.maximum(left, 1))
        leader.flags.writeable = False
        return leader

    def time_at(self, players: ArrayLike) -> Array:
        """The deal at which the field is down to `players` for good; 1 gives the finish.

        The integration goes on beyond `times` if it must. A field that was never so large gives
        the start. The result has the shape of `players`.
        """
        sizes = checks.array("players", players)
        if (sizes < 1).any():
            raise InputError(f"players must be at least 1; got {checks.shown(players)}")
        times = [self._trajectory.time_at(float(size)) for size in sizes.flat]
        return np.reshape(times, sizes.shape)[()]

    def to_xarray(self, stacks: ArrayLike | None = None) -> "xr.Dataset":
        """The course and the stacks as an xarray Dataset. It needs the extra `frames`.

        Beside the columns of `to_frame` along ``time``, it holds ``losses_by_term`` and
        ``entries_by_term`` along ``term``, and ``rescaled`` at 201 values of ``X`` from 0 to 10.
        Given a list of `stacks` in chips, it also holds ``density`` and ``cdf`` along ``stack``.
        Groups add ``players_left_by_group``, ``chip_share_by_group`` and ``density_by_group``.
        """
        names = [*self.losses_by_term | self.entries_by_term]
        grids = {
            "term": Column(names, "", ("term",)),
            "X": Column(_RATIOS, "mean stacks", ("X",)),
            "rescaled": Column(self.rescaled(_RATIOS), "", ("time", "X")),
        }
        for key in ("losses_by_term", "entries_by_term"):
            flows = [getattr(self, key).get(name, 0 * self.times) for name in names]
            grids[key] = Column(np.transpose(flows), "players", ("time", "term"))
        chips = None if stacks is None else checks.vector("stacks", stacks)
        if chips is not None:
            grids["stack"] = Column(chips, "chips", ("stack",))
            grids["density"] = Column(self.density(chips), "players per chip", ("time", "stack"))
            grids["cdf"] = Column(self.cdf(chips), "", ("time", "stack"))
        return self._table(in_full=False).dataset(grids | dict(self._group_grids(chips)))

    def _group_grids(self, stacks: Array | None) -> Iterator[tuple[str, Column]]:
        if groups := self.groups.values():
            yield "group", Column(list(self.groups), "", ("group",))
            for key, units in ("players_left", "players"), ("chip_share", ""):
                values = np.transpose([getattr(group, key) for group in groups])
                yield f"{key}_by_group", Column(values, units, ("time", "group"))
            if stacks is not None:
                values = np.stack([group.density(stacks) for group in groups], axis=1)
                yield (
                    "density_by_group",
                    Column(values, "players per chip", ("time", "group", "stack")),
                )

    def _table(self, *, in_full: bool = True) -> ResultTable:
        columns = {
            "time": Column(self.times, "deals"),
            "players_left": Column(self.players_left, "players"),
            "mean_stack": Column(self.mean_stack, "chips"),
            "leader": Column(self.leader, "chips"),
            "lost_to_blinds": Column(self.lost_to_blinds, "players"),
            "lost_to_all_ins": Column(self.lost_to_all_ins, "players"),
            "entries": Column(self.entries, "players"),
        }
        if in_full and len(self.losses_by_term | self.entries_by_term) > 2:  # the paper has two
            for kind, flows in ("losses", self.losses_by_term), ("entries", self.entries_by_term):
                columns |= {f"{kind}: {name}": Column(flows[name], "players") for name in flows}
        for name, group in self.groups.items() if in_full else ():
            columns[f"players_left: {name}"] = Column(group.players_left, "players")
            columns[f"chip_share: {name}"] = Column(group.chip_share)
        return ResultTable.of(self, columns, "tournament", "method", "tol")

    @property
    def _trajectory(self) -> Trajectory:
        return self._profiles.inputs.trajectory

    def _field_at(self, time: float | None) -> Start:
        """The field at this deal, or at the last of the times, for another stage to start from."""
        time = float(self.times.max()) if time is None else time
        if time < (first := self._trajectory.problem.start.time):
            raise InputError(f"the earlier stage begins at deal {first:g}; start from then on")
        return sampled(self._trajectory.until(time), time)


def evolution(
    tournament: Tournament, method: str, times: Array, trajectory: Trajectory
) -> Evolution:
    """The result at `times`, which are among the trajectory's or after its last player."""
    rules, profiles = trajectory.problem.rules, Profiles(Inputs.of(trajectory, method), times)
    outputs = [trajectory.outputs[row] for row in np.searchsorted(trajectory.times, times)]
    players, chips, flows = map(np.array, zip(*outputs, strict=True))
    totals, first_entry = flows.sum(axis=2).T, rules.arrivals.start
    losses, entries = 0.0 - totals[:first_entry], totals[first_entry:]
    is_over = trajectory.last.is_final & (times >= trajectory.last.time)
    left = np.where(is_over, 1.0, players.sum(axis=1))
    # The accounts balance only to the tolerance, so the largest loss takes up the difference.
    losses[rules.walks] = np.maximum(losses[rules.walks], 0.0)
    gone = trajectory.problem.players + entries.sum(axis=0) - left
    losses[np.abs(losses).argmax(axis=0), np.arange(times.size)] += gone - losses.sum(axis=0)
    in_encounters = losses[rules.meetings].sum(axis=0)
    groups = {
        group.name: GroupEvolution(
            players[:, column],
            chips[:, column] / players[:, column],
            chips[:, column] / chips.sum(axis=1),
            flows[:, rules.arrivals, column].sum(axis=1),
            _profiles=profiles,
            _group=column,
        )
        for column, group in enumerate(tournament.groups)
    }
    return Evolution(
        tournament,
        method,
        trajectory.problem.tolerance,
        times,
        left,
        chips.sum(axis=1) / left,
        losses.sum(axis=0) - in_encounters,
        in_encounters,
        trajectory.chip_error,
        entries=entries.sum(axis=0),
        losses_by_term=_by_name(rules.names[:first_entry], losses),
        entries_by_term=_by_name(rules.names[first_entry:], entries),
        groups=groups,
        _profiles=profiles,
    )


def _by_name(names: list[str], flows: Array) -> dict[str, Array]:
    """The parts of one term share its name."""
    found: dict[str, Array] = {}
    for name, flow in zip(names, flows, strict=True):
        found[name] = found[name] + flow if name in found else flow
    return found
