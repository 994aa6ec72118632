"""How wide the finite volumes are, and how far they reach."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np

from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.types import Array
from pokerphysics.model.blinds import LevelBlinds
from pokerphysics.solvers._finite_volume import extra_term
from pokerphysics.solvers._finite_volume.binding import has_tables_in_blinds, needs_table, takes_fft
from pokerphysics.solvers._finite_volume.cells import Cells
from pokerphysics.solvers._finite_volume.mesh import Mesh, shared
from pokerphysics.solvers._problem import ties
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._problem.rules import Moment
from pokerphysics.solvers._problem.scales import Scales, Unresolved
from pokerphysics.solvers._problem.strength import wall_layer

# Sizes that suit the FFT, about a quarter apart.
_SIZES = sorted(base << power for base in (32, 40, 48) for power in range(15))
# The limits on the nodes, at each of which a solve takes up to a minute.
_MOST_IMPLICIT = 2**16  # where each step solves tridiagonal systems
_MOST_PAIRED = 2**14  # where a duel costs the square of the nodes
_MOST_JUMPS = 4e6  # in a table, which then takes up to 600 MB
_MOST_TAIL = 1024  # nodes in the tail
_LONGEST_TAIL = 1e40  # in lengths of the core

# These factors set the accuracy. They put the error at about a third of the tolerance in
# benchmarks/sweep_*. A smooth feature needs none: its cells are tol^¼ of its width.
_KINK = 2.4  # on the width of the cells across the layer at zero that all-ins or a drift make
_GRADING = 0.7  # each graded gap is wider than the last by this times tol^¼
_RUNG = 2.5  # and the units of the tables in a blend differ by this many times that share
_BLUR = 10.0  # a spike narrower than this many tolerances, in mean stacks, is left unresolved

# The rest set only the speed, and were chosen on benchmarks/bench_*.
_HEADROOM = 1.35  # a new mesh reaches this much further than it must, so that it lasts some steps
_MARGIN = 1.15  # a mesh is kept while it reaches this much further
_SLACK = 1.5  # and until it is too coarse, or too long, by this factor
_LONG_TAIL = 8  # a tail reaches this much further still: it costs few nodes, and saves new tables
_BULK = 1e-2  # the share of the players that a tail of wider gaps may hold
_TABLED_BULK = 0.2  # the same where every pair of nodes has its row in a table
_HEAVY = 12  # a tail is heavy if it reaches this many times as far as the bulk; e⁻ˣ reaches 4
_FEW_NODES = 1024  # an even mesh of more nodes is slower than a graded one
_SPREAD_OUT = 4  # once equal stacks have spread over so many cells, they need not lie on a node
_SHALLOW = 25  # the mesh grows with the blinds once the mean stack is under so many spreads


@dataclass(frozen=True)
class Resolution:
    """Chooses the fine mesh of a problem.

    The powers of the tolerance come from the orders of the errors that extrapolation leaves.
    """

    problem: Problem

    def first_cells(self, scales: Scales) -> Cells:
        """The first cells. Where gaps are even, the largest stack lies on a node of both meshes."""
        problem, halving = self.problem, 2.0**-self.problem.refinement
        widest, now = (
            self.widest(scales, problem.ties),
            problem.rules.at(problem.start.time, scales.mean),
        )
        if lattice := ties.lattice(problem):
            halvings = max(math.ceil(math.log2(lattice.unit / widest)), 1)
            width = lattice.unit if lattice.is_kept else lattice.unit / 2**halvings
        else:
            largest = float(problem.start.stacks[-1])
            width = halving * largest / (4 * math.ceil(largest * halving / widest / 4))
        extent = scales.reach(1.5 * scales.least_extent, self._empty(problem.players))
        return self._cells(width, extent, _HEADROOM * self._least_core(scales), scales, now)

    def next_cells(self, cells: Cells, counts: Array, scales: Scales, now: Moment) -> Cells:
        """These cells if they will serve the next step, or else new ones."""
        problem, mesh, shares = self.problem, cells.mesh, counts / counts.sum()
        near = min(scales.layer * (shares @ (shares / mesh.volumes)) / cells.width, 1.0)
        held = self._after_level(cells, scales, now)
        width, widest = held.width, self.widest(scales, near)
        while width > _SLACK * widest:
            width /= 2
        while 2 * width <= widest:
            width *= 2
        extent = self.occupied(cells, counts)
        if problem.rules.extra_term:
            extent = max(extent, self._sent(cells, counts, scales, now))
        extent = scales.reach(extent, self._empty(counts.sum()))
        if problem.rules.extra_term:
            width = self._to_fit(width, _HEADROOM * extent)
        core = extent if problem.rules.is_diagonal else self._core(cells, shares, scales)
        best = self._cells(width, _HEADROOM * extent, _HEADROOM * core, scales, now)
        is_kept = (
            (width, bool(best.in_blinds)) == (held.width, bool(cells.in_blinds))
            and _MARGIN * extent <= held.extent
            and core <= _SLACK * held.stacks[mesh.wall + mesh.core - 1]
            and mesh.nodes[1] <= 2 * _SLACK * best.mesh.nodes[1]
            and mesh.size <= _SLACK * best.mesh.size
        )
        return held if is_kept else best

    def widest(self, scales: Scales, near: float) -> float:
        """The widest cell for these scales, when this share of the duels is between near equals."""
        problem, tolerance, halving = (
            self.problem,
            self.problem.tolerance,
            2.0**-self.problem.refinement,
        )
        if ties.is_first_order(problem):
            if (lattice := ties.lattice(problem)) and lattice.is_kept:  # exact, until ties are rare
                return float(max(lattice.unit, 2 * tolerance * scales.mean * halving))
            return float(2 * math.sqrt(tolerance) * scales.mean * halving)
        smooth = tolerance ** (1 / 4)
        widths = [smooth * scales.mean / 2]
        if not scales.strength.diffusivity:
            return float(widths[0] * halving)
        widths.append(max(smooth * scales.first_spread, _BLUR * tolerance * scales.mean))
        if scales.layer < math.inf:
            shortest = min(scales.layer, scales.mean / 2, max(scales.first_spread, widths[1]))
            widths.append(self._across(scales.layer, shortest / near))
        if scales.drift_layer > tolerance * scales.mean:  # a thinner one holds too few to matter
            widths.append(self._across(scales.drift_layer, scales.mean))
        if scales.entry < math.inf:
            widths.append(smooth * min(scales.entry, problem.rules.tournament.stack))
        return float(min(widths) * halving)

    def occupied(self, cells: Cells, counts: Array) -> float:
        """The stack beyond which there are hardly any chips."""
        chips = np.abs(counts) * cells.mesh.nodes
        return _beyond(cells, chips / chips.sum(), self._empty(counts.sum()))

    def bulk(self, cells: Cells, counts: Array) -> float:
        """The stack below which all but a few of the players lie."""
        return _bulk(cells, counts / counts.sum(), _BULK / 10)

    def reaching(self, cells: Cells, bulk: float, extent: float) -> Mesh:
        """The mesh of these cells up to the stack `bulk`, with a tail to `extent` units."""
        mesh = cells.mesh
        core = mesh.core if mesh.tail else min(_size(bulk / cells.width), mesh.core)
        return self._graded(core, extent, mesh.wall)

    def _after_level(self, cells: Cells, scales: Scales, now: Moment) -> Cells:
        """The cells, risen with the blind if a level starts now and that saves making tables."""
        rules, blinds = self.problem.rules, self.problem.rules.tournament.blinds
        if not (isinstance(blinds, LevelBlinds) and has_tables_in_blinds(rules, cells.mesh)):
            return cells
        rise = now.blind / rules.tournament.blind_at(math.nextafter(now.time, 0))
        is_smooth = scales.spread > _SPREAD_OUT * rise * cells.width
        return replace(cells, width=rise * cells.width) if is_smooth and rise != 1 else cells

    def _across(self, layer: float, length: float) -> float:
        """The width at which an error of width³ / (layer² length) is within the tolerance."""
        return _KINK * math.cbrt(self.problem.tolerance * length) * math.cbrt(layer) ** 2

    def _empty(self, players: float) -> float:
        """The share of the chips that may lie at the far end, among so many players."""
        problem = self.problem
        return (
            problem.tolerance / 100
            if problem.rules.extra_term
            else problem.negligible(max(players, 1))
        )

    def _least_core(self, scales: Scales) -> float:
        """The starting stacks, and what a first duel makes of them, lie on even gaps."""
        first = scales.mean / scales.rise
        return min(scales.largest, 3 * first) + (first if scales.strength.duels else 0.0)

    def _core(self, cells: Cells, shares: Array, scales: Scales) -> float:
        has_table = any(
            needs_table(encounter, False) for encounter in self.problem.rules.encounters
        )
        share = _BULK / 10 if ties.lattice(self.problem) else _TABLED_BULK if has_table else _BULK
        return max(_bulk(cells, shares, share), self._least_core(scales))

    def _sent(self, cells: Cells, counts: Array, scales: Scales, now: Moment) -> float:
        """The stack beyond which an extra_term sends nobody, once it is seen to suit the cells."""
        problem, rules = self.problem, self.problem.rules
        played = max(problem.first_output, 2 * now.time) - problem.start.time
        pace = max(scales.strength.pace(scales.mean), 1 / played)
        extra_term.check_edges(rules, cells, counts, now, problem.tolerance * pace)
        probe, sent = extra_term.sent(rules, cells, counts, now)
        reach = self.occupied(probe, sent) - 4 * probe.width if sent.any() else 0.0
        return float(max(reach, rules.rough_extent))

    def _to_fit(self, width: float, extent: float) -> float:
        """Cells for an extra_term widen rather than run out; refinement then shows the error."""
        most = self.most(Mesh(4)) / 2 ** max(2 - self.problem.refinement, 0)
        while extent > most * width:
            width *= 2
        return width

    def _cells(
        self, width: float, extent: float, core: float, scales: Scales, now: Moment
    ) -> Cells:
        """Even cells up to `extent`, or graded ones that are even only up to `core`."""
        rules, is_fixed = self.problem.rules, ties.lattice(self.problem) is not None
        needed, in_blinds = extent / width, None
        mesh = shared(Mesh(_size(min(needed, _SIZES[-1]))))
        if not (rules.is_diagonal or rules.extra_term):
            layer = math.inf if is_fixed else wall_layer(rules, now, scales.mean)
            finest = 2 * self._grading * layer / width
            is_even = finest > 1 / 2 and extent < _HEAVY * core and self.most(mesh) >= _MOST_PAIRED
            if not (is_even and (needed < _FEW_NODES or self.most(mesh) > _MOST_PAIRED)):
                wall = 4 * math.ceil(-math.log(finest) / self._grading / 4) if finest < 1 / 2 else 0
                mesh = self._graded(min(core, extent) / width, _LONG_TAIL * needed, wall)
            if rules.growth and not is_fixed and self._is_shallow(scales):
                in_blinds = width / now.blind
        glides = not (in_blinds or isinstance(rules.tournament.blinds, LevelBlinds))
        is_blended = glides and rules.has_pots and has_tables_in_blinds(rules, mesh)
        if mesh.size > (most := self.most(mesh) // (2 if is_blended else 1)):  # it has four tables
            raise scales.too_fine(f"{most:,} cells")
        if mesh.tail > _MOST_TAIL:
            raise Unresolved(
                f"the stacks spread as far as {extent / scales.mean:.0e} times their mean; let "
                "sigma and the drift grow more slowly with the stack, or ask for earlier times"
            )
        return Cells(mesh, width, in_blinds, _RUNG * self._grading * is_blended)

    def _is_shallow(self, scales: Scales) -> bool:
        """Whether the stacks spread about as fast as they sink through a mesh in blinds."""
        diffusivity = scales.strength.diffusivity
        spread = math.sqrt(2 * diffusivity / self.problem.rules.growth)
        return scales.mean < _SHALLOW * spread or not diffusivity

    def most(self, mesh: Mesh) -> int:
        """The most nodes that the rules can be bound to, on a mesh of this kind."""
        rules = self.problem.rules
        if rules.is_diagonal and len(rules.groups) == 1:
            return self.problem.most_nodes
        tabled = [len(e.outcomes) for e in rules.encounters if needs_table(e, mesh.wall > 0)]
        if tabled:
            return int(math.sqrt(_MOST_JUMPS / max(sum(tabled), 2)))
        if any(e.rate and not (mesh.is_even and takes_fft(rules, e)) for e in rules.encounters):
            return min(_MOST_PAIRED, self.problem.most_nodes)
        return self.problem.most_nodes if rules.is_diagonal else _MOST_IMPLICIT

    @property
    def _grading(self) -> float:
        return float(_GRADING * self.problem.tolerance ** (1 / 4) / 2.0**self.problem.refinement)

    def _graded(self, core: float, extent: float, wall: int = 0) -> Mesh:
        if extent > _LONGEST_TAIL * core:
            raise ConvergenceError(
                "the terms carry some stacks off to infinity; let sigma and the drift grow no "
                "faster than the stack"
            )
        return Mesh.reaching(extent, core, wall, self._grading)


def _size(least: float) -> int:
    return _SIZES[bisect_left(_SIZES, least)]


def _bulk(cells: Cells, shares: Array, share: float) -> float:
    """The stack up to which gaps must be even."""
    return min(_beyond(cells, shares, share), 8 * float(shares @ cells.stacks))


def _beyond(cells: Cells, shares: Array, share: float) -> float:
    """The stack beyond which at most `share` lies."""
    above = shares[::-1].cumsum()
    return float(cells.stacks[above.size - 1 - np.argmax(above > share)])
