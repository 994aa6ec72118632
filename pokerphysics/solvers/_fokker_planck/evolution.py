"""The result of integrating the Fokker–Planck equation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.tables import Column, Table, Tabular
from pokerphysics._support.types import Array
from pokerphysics.model.terms import Duel
from pokerphysics.model.tournament import Tournament
from pokerphysics.solvers._fokker_planck import accuracy
from pokerphysics.solvers._fokker_planck.profile import PointProfile, SmoothProfile
from pokerphysics.solvers._fokker_planck.trajectory import Trajectory

if TYPE_CHECKING:
    import xarray as xr

_RATIOS = np.arange(201) / 20  # the edges of a simulation's bins, so that the two line up
_KEPT_POINTS = 1_000_000  # about 50 MB; beyond it the profiles are made again for each question
_Profile: TypeAlias = PointProfile | SmoothProfile


@dataclass(frozen=True, eq=False, repr=False)
class Evolution(Tabular):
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
        The players eliminated since the start in duels (`lost_to_all_ins`), and otherwise.
    entries
        The players who have come in since the start, by late entry and by rebuys.
    losses_by_term, entries_by_term
        The same, by the name of the term. The tournament's own two are "small pots" and "all-ins".
    chip_error
        The largest relative error in the total of the chips after any step.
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
    _trajectory: Trajectory = field(kw_only=True)
    _solved_times: Array = field(kw_only=True)

    def __post_init__(self) -> None:
        for group in (vars(self), self.losses_by_term, self.entries_by_term):
            for value in group.values():
                if isinstance(value, np.ndarray):
                    value.flags.writeable = False

    def __repr__(self) -> str:
        last = int(self.times.argmax())
        return (
            f"<Evolution by {self.method}: {self.times.size} times, "
            f"{self.players_left[last]:.6g} players left at deal {self.times[last]:g}>"
        )

    @cached_property
    def error_estimate(self) -> float:
        """The largest relative error in `players_left`, from a second solve on first use."""
        return accuracy.error_estimate(self._trajectory, self.method, self._solved_times)

    @cached_property
    def leader(self) -> Array:
        """The expected largest stack in chips, taking the players' stacks as independent."""
        leader = self._each(lambda profile, row: profile.leader(self.players_left[row]))
        leader = np.clip(
            leader, self.mean_stack, self.mean_stack * np.maximum(self.players_left, 1)
        )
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
        """f(X), the probability density of X = stack / mean stack, as in `solve_scaling`."""
        ratios, means = checks.array("x", x), self.mean_stack
        return self._each(lambda profile, row: means[row] * profile.pdf(means[row] * ratios))

    def to_xarray(self, stacks: ArrayLike | None = None) -> "xr.Dataset":
        """The course and the stacks as an xarray Dataset. It needs the extra `frames`.

        Beside the columns of `to_frame` along ``time``, it holds ``losses_by_term`` and
        ``entries_by_term`` along ``term``, and ``rescaled`` at 201 values of ``X`` from 0 to 10.
        Given a list of `stacks` in chips, it also holds ``density`` and ``cdf`` along ``stack``.
        """
        names = [*self.losses_by_term, *self.entries_by_term]
        grids = {
            "term": Column(names, "", ("term",)),
            "X": Column(_RATIOS, "mean stacks", ("X",)),
            "rescaled": Column(self.rescaled(_RATIOS), "", ("time", "X")),
        }
        for key in ("losses_by_term", "entries_by_term"):
            flows = [getattr(self, key).get(name, 0 * self.times) for name in names]
            grids[key] = Column(np.transpose(flows), "players", ("time", "term"))
        if stacks is not None:
            chips = checks.vector("stacks", stacks)
            grids["stack"] = Column(chips, "chips", ("stack",))
            grids["density"] = Column(self.density(chips), "players per chip", ("time", "stack"))
            grids["cdf"] = Column(self.cdf(chips), "", ("time", "stack"))
        return self._table(by_term=False).dataset(grids)

    def _table(self, *, by_term: bool = True) -> Table:
        columns = {
            "time": Column(self.times, "deals"),
            "players_left": Column(self.players_left, "players"),
            "mean_stack": Column(self.mean_stack, "chips"),
            "leader": Column(self.leader, "chips"),
            "lost_to_blinds": Column(self.lost_to_blinds, "players"),
            "lost_to_all_ins": Column(self.lost_to_all_ins, "players"),
            "entries": Column(self.entries, "players"),
        }
        if by_term and len(self.losses_by_term | self.entries_by_term) > 2:  # the paper has two
            for kind, flows in ("losses", self.losses_by_term), ("entries", self.entries_by_term):
                columns |= {f"{kind}: {name}": Column(flows[name], "players") for name in flows}
        return Table.of(self, columns, "tournament", "method", "tol")

    def _each(self, question: Callable[[_Profile, int], Array | float]) -> Array:
        """The answer at each time. The profiles are visited in the order of time."""
        rows = self.times.argsort()
        profiles = self._kept_profiles or self._profiles()
        return np.array(list(map(question, profiles, rows)))[rows.argsort()]

    def _profiles(self) -> Iterator[_Profile]:
        problem, times = self._trajectory.problem, np.sort(self.times)
        for _ in times[times == problem.start]:
            yield PointProfile(problem.stacks, problem.counts)
        for state in self._trajectory.states(times[times > problem.start]):
            yield SmoothProfile(self._trajectory.table(state), problem.negligible(state.players))

    @cached_property
    def _kept_profiles(self) -> list[_Profile]:
        largest = max((state.modes.size for state, _ in self._trajectory.steps), default=0)
        return list(self._profiles()) if largest * self.times.size <= _KEPT_POINTS else []


def evolution(
    tournament: Tournament, method: str, times: Array, trajectory: Trajectory, solved_times: Array
) -> Evolution:
    """The result at `times`, from a trajectory whose outputs are at `solved_times`."""
    problem = trajectory.problem
    outputs = [trajectory.outputs[row] for row in np.searchsorted(solved_times, times)]
    _, players, chips, flows, _ = map(np.array, zip(*outputs, strict=True))
    moves, sources = problem.opening.moves, problem.opening.entries
    losses, entries = 0.0 - flows.T[: len(moves)], flows.T[len(moves) :]
    # A duel for less than a whole stack loses only players whom the cells cannot tell from zero.
    losses[[isinstance(term, Duel) and term.stake < 1 for term in moves]] = 0.0
    gone = problem.players + entries.sum(axis=0) - players
    losses[0] = np.maximum(gone - losses[1:].sum(axis=0), 0.0)
    is_duel = np.array([isinstance(term, Duel) for term in moves])
    return Evolution(
        tournament,
        method,
        problem.tolerance,
        times,
        players,
        chips / players,
        losses[~is_duel].sum(axis=0),
        losses[is_duel].sum(axis=0),
        trajectory.chip_error,
        entries=entries.sum(axis=0),
        losses_by_term={term.name: lost for term, lost in zip(moves, losses, strict=True)},
        entries_by_term={term.name: came for term, came in zip(sources, entries, strict=True)},
        _trajectory=trajectory,
        _solved_times=solved_times,
    )
