"""The primitives bound to one mesh: a tridiagonal matrix, and a set of jumps for each encounter."""

from functools import cached_property

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.model.groups import Group
from pokerphysics.model.shove_or_fold import ForPrizes
from pokerphysics.solvers._finite_volume import assembly
from pokerphysics.solvers._finite_volume.binding import bound_hands, bound_jumps, remembered
from pokerphysics.solvers._finite_volume.cells import Cells
from pokerphysics.solvers._finite_volume.jumps import Jumps
from pokerphysics.solvers._finite_volume.mesh import Mesh
from pokerphysics.solvers._problem.rules import Moment, Rules
from pokerphysics.solvers._problem.strength import local_coefficients
from pokerphysics.solvers._timestepping import tridiagonal

_LEAST_VARIANCE = 1e-200  # so that it has a reciprocal


class Equation:
    """The rules that move stacks, on these `cells` at one moment.

    `counts` holds the players of each group at the nodes. Given a `player`, the encounters are
    bound for that player alone, as the backward equation needs them.
    """

    def __init__(
        self, rules: Rules, cells: Cells, now: Moment, player: Group | None = None
    ) -> None:
        self._rules, self.cells, self._now, self._player = rules, cells, now, player
        self._unit = cells.unit(now.blind)
        # The blind only scales the small pots of the paper, so one binding serves every deal.
        self._bound_unit = 1.0 if rules.is_diagonal else self._unit

    def at(self, now: Moment) -> "Equation":
        """The equation at another moment, which is this one if no rule has changed."""
        is_same = (now.variances, now.rates) == (self._now.variances, self._now.rates)
        if is_same and self.cells.unit(now.blind) == self._unit and not any(self._rules.plays):
            return self
        return Equation(self._rules, self.cells, now, self._player)

    def forward(self, counts: Array) -> tuple[Array, Array]:
        """The change per deal at each node, and the flows of the diffusions and the encounters."""
        rules, change = self._rules, tridiagonal.times(self._bands(counts), counts)
        flows = np.zeros((rules.meetings.stop, len(counts)))
        if self._jumps:
            meetings, knockouts = self.meetings(counts)
            change += meetings
            flows[rules.meetings] = -knockouts
        if rules.has_pots:
            flows[rules.walks] = -self._local.shares * (change[:, 0] + flows.sum(axis=0))
        else:
            weights = np.abs(flows[rules.meetings]) + rules.sinks[rules.meetings]
            flows[rules.meetings] -= (change[:, 0] + flows.sum(axis=0)) * weights / weights.sum(0)
        change[:, 0] = 0
        return change, flows

    def meetings(self, counts: Array) -> tuple[Array, Array]:
        """The change from the encounters alone, and the players whom each knocks out."""
        change, field = np.zeros(counts.shape), counts / counts.sum()
        knockouts = np.zeros((len(self._now.rates), len(counts)))
        for row, factor, jumps in self._jumps:
            moved, out = jumps.forward(counts, field)
            change += factor * moved
            knockouts[row] = factor * out
        return change, knockouts

    def backward(self, values: Array, counts: Array) -> Array:
        """The player's expected change per deal in `values`, which are 0 for one who is out."""
        bands, field = self._bands(counts)[:, self._row], counts / counts.sum()
        change = tridiagonal.times(tridiagonal.transposed(bands), values)
        for _, factor, jumps in self._jumps:
            change += factor * jumps.backward(values, field)[0]
        change[0] = 0
        return change

    def stiff_bands(self, counts: Array) -> Array:
        """The local terms, and a diffusion that stands in for the encounters' short jumps."""
        field, bands = counts / counts.sum(), self._bands(counts)
        bands = bands if self._player is None else bands[:, self._row, None]
        variance = sum(factor * jumps.short_variance(field) for _, factor, jumps in self._jumps)
        if isinstance(variance, np.ndarray):
            bands += assembly.bands(*_walk(self.cells.mesh, np.maximum(variance, 0) / 2))
        bands[0, :, 1] = 0  # those who go out are not kept
        return bands

    def _bands(self, counts: Array) -> Array:
        return self._local.bands(counts) * (self._bound_unit / self._unit) ** 2

    @property
    def _row(self) -> int:
        assert self._player is not None
        return self._rules.index_of(self._player)

    @cached_property
    def _local(self) -> "_Local":
        rules, cells, factors = self._rules, self.cells, self._now.variances
        key = cells.mesh, self._bound_unit, factors, rules.growth if cells.in_blinds else 0.0
        return remembered(rules, "local", key, lambda: _Local(rules, *key))

    @cached_property
    def _jumps(self) -> list[tuple[int, float, Jumps]]:
        return [
            (row, factor, self._bound(row))
            for row, factor in enumerate(self._now.rates)
            if factor and self._rules.encounters[row].rate
        ]

    def _bound(self, row: int) -> Jumps:
        rules, mesh, unit, now = self._rules, self.cells.mesh, self._unit, self._now
        if not isinstance(play := rules.plays[row], ForPrizes):
            return bound_jumps(rules, row, mesh, unit, self.cells.rung, self._player)
        time = min(now.time, max(play.breaks, default=0.0))  # the play for chips never changes

        def played() -> Jumps:
            utility = play.values.utility(time)(mesh.nodes * unit * now.blind)
            return bound_hands(rules, row, mesh, unit).played_for(utility)

        return remembered(rules, ("played", row), (mesh, unit, time), played)


class _Local:
    """All the diffusions, on a mesh that grows at the rate `growth`.

    Attributes
    ----------
    shares
        Each diffusion's share of each group's variance at zero, and so of those blinded out.
    """

    def __init__(
        self, rules: Rules, mesh: Mesh, unit: float, factors: tuple[float, ...], growth: float
    ) -> None:
        self._mesh, self._sinking = mesh, growth * mesh.nodes
        variance, self._velocity = coefficients(rules, mesh, unit, factors)
        self._diffusivity = variance / (2 * unit * unit)
        self._velocity /= unit
        at_zero = local_coefficients(rules, mesh.nodes[1:2] * unit / 2)[0][..., 0]
        at_zero = at_zero * np.array(factors)[:, None] + rules.sinks[rules.walks]
        self.shares = at_zero / at_zero.sum(axis=0) if rules.has_pots else at_zero
        self._steady = None if self._velocity.any() else self._bands(self._velocity)

    def bands(self, counts: Array) -> Array:
        """The matrix of each group, in a field that pays for the drifts."""
        if self._steady is not None:
            return self._steady
        moving = counts[:, :-1]
        return self._bands(self._velocity - (moving * self._velocity[:, :-1]).sum() / moving.sum())

    def _bands(self, velocity: Array) -> Array:
        mesh = self._mesh
        flow = (velocity - self._sinking) / (2 * mesh.volumes)
        # Central differences let a ripple from node to node grow at up to |v|/x. Add the diffusion
        # that damps it, which is of second order: where small pots are too weak, and in a sinking
        # tail throughout, since an error that sets in at some width would not extrapolate.
        in_core, damping = np.array([np.minimum(mesh.volumes, 1), mesh.volumes]) ** 2 / (
            2 * np.maximum(mesh.nodes, mesh.nodes[1])
        )
        needed = np.abs(velocity) * damping + self._sinking * in_core
        down, up = _walk(
            mesh, np.maximum(self._diffusivity, needed) + self._sinking * (damping - in_core)
        )
        down[:, 1:-1] -= flow[:, 1:-1]
        up[:, 1:-1] += flow[:, 1:-1]
        down[:, -1] = self._sinking[-1] / mesh.gaps[0, -1]
        return assembly.bands(down, up)


def coefficients(
    rules: Rules, mesh: Mesh, unit: float, factors: tuple[float, ...]
) -> tuple[Array, Array]:
    """The whole variance and the whole velocity of each group at each node, in blinds.

    Across a step in σ it is σ²P that is smooth, so the mean there is that of 1/σ².
    """

    def both(nodes: Array) -> Array:
        variances, velocity = local_coefficients(rules, nodes * unit)
        variance = np.maximum(np.tensordot(factors, variances, 1), _LEAST_VARIANCE)
        return np.array([1 / variance, velocity])

    is_varied = any(callable(part.variance) or callable(part.velocity) for part in rules.diffusions)
    inverse, velocity = mesh.means(both, is_varied)
    return 1 / inverse, velocity


def _walk(mesh: Mesh, diffusivity: Array) -> Array:
    """The rates of a step down and of a step up. Nobody leaves the first node or the last."""
    rates = diffusivity / (mesh.volumes * mesh.gaps[:, None])
    rates[..., 0] = rates[..., -1] = 0
    return np.asarray(rates)
