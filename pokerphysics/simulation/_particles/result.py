"""What `simulate_particles` returns."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.stored import Stored
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics._support.types import Array
from pokerphysics.model.tournament import Tournament
from pokerphysics.simulation._results import Estimate, with_error

if TYPE_CHECKING:
    import xarray as xr

_GROUP_UNITS = {"players_left": "players", "chip_share": "", "mean_stack": "chips"}


@dataclass(frozen=True, eq=False)
class ParticleGroup(Stored):
    """One group of a `ParticleSimulation`, at each of its times.

    Attributes
    ----------
    players_left
        The mean number of members who are in.
    chip_share
        Their mean share of all the chips.
    mean_stack
        Their chips in all the runs over their number, or 0 if none is left.
    stacks
        The chips of those who are in at the latest time, pooled over the runs.
    members
        Shape (runs, players): which of the simulation's `stacks` are the group's.
    """

    players_left: Estimate[Array]
    chip_share: Estimate[Array]
    mean_stack: Estimate[Array]
    stacks: Array = field(repr=False)
    members: NDArray[np.bool_] = field(repr=False)


@dataclass(frozen=True, eq=False)
class ParticleSimulation(Tabular):
    """What `simulate_particles` measured. Time is in deals, and stacks are in chips.

    Attributes
    ----------
    tournament, runs, seed, step
        What was simulated. The tournament's terms include any ``late_entry``.
    times
        The deals asked for, in the order given.
    players_left
        The mean number of players at each of `times`. A finished run counts its winner.
    second_moment
        The mean of X² at each of `times`, where X is a stack over the mean stack of its run.
    entries
        The players who have come in since the start, by late entry and by rebuys.
    stacks
        Shape (runs, players): the chips at the latest of `times`, or 0 for a player who is out.
        The starters come first, in the order given, and then the late entrants.
    exits
        Shape (runs, starters): the deal at which each starter first ran out of chips, or infinity.
        So ``(exits > t).mean(axis=0)`` is each starter's chance of lasting until deal t.
    groups
        A `ParticleGroup` for each of the tournament's groups, by name.
    """

    tournament: Tournament = field(repr=False)
    runs: int
    seed: int
    step: float
    times: Array = field(repr=False)
    players_left: Estimate[Array]
    second_moment: Estimate[Array] = field(repr=False)
    entries: Estimate[Array] = field(repr=False)
    stacks: Array = field(repr=False)
    exits: Array = field(repr=False)
    groups: dict[str, ParticleGroup] = field(default_factory=dict, repr=False)

    def to_xarray(self) -> "xr.Dataset":
        """The rows, `stacks` and `exits` as an xarray Dataset. It needs the extra `frames`.

        The groups lie along ``group``, as ``group_players_left``, ``group_chip_share``,
        ``group_mean_stack`` and ``members``.
        """
        grids = {
            "stacks": Column(self.stacks, "chips", ("run", "player")),
            "exits": Column(self.exits, "deals", ("run", "starter")),
        }
        if groups := list(self.groups.values()):
            grids["group"] = Column(list(self.groups), "", ("group",))
            grids["members"] = Column([g.members for g in groups], "", ("group", "run", "player"))
            for name, units in _GROUP_UNITS.items():
                rows = [(getattr(g, name).value, getattr(g, name).error) for g in groups]
                estimate = Estimate(*np.swapaxes(rows, 0, 1))
                grids |= with_error(f"group_{name}", estimate, units, ("group", "time"))
        return self._table_with({}).dataset(grids)

    def _table(self) -> ResultTable:
        return self._table_with(
            {
                f"{label}: {group}": column
                for group, found in self.groups.items()
                for name, units in _GROUP_UNITS.items()
                for label, column in with_error(name, getattr(found, name), units).items()
            }
        )

    def _table_with(self, more: dict[str, Column]) -> ResultTable:
        columns = {
            "time": Column(self.times, "deals"),
            **with_error("players_left", self.players_left, "players"),
            **with_error("second_moment", self.second_moment),
            **with_error("entries", self.entries, "players"),
        }
        return ResultTable.of(self, columns | more, "tournament", "runs", "seed", "step")
