"""How wide the finite volumes are, and how far they reach."""

import math
from dataclasses import dataclass

import numpy as np

from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.types import Array
from pokerphysics.model.terms import Duel
from pokerphysics.solvers._fokker_planck.cells import Cells, discretise
from pokerphysics.solvers._fokker_planck.problem import ExtraTerm, Moment, Problem
from pokerphysics.solvers._fokker_planck.scales import Scales, Unresolved
from pokerphysics.solvers._mesh import Mesh

# Sizes that suit the FFT, about a quarter apart.
_SIZES = sorted(base << power for base in (128, 160, 192) for power in range(12))
_MOST_PAIRED_CELLS = 2**14  # about a minute, where a duel costs the square of the cells
_MOST_IMPLICIT_CELLS = 2**16  # the same time, where steps are implicit and solves repeated
_LONGEST_TAIL = 1e40  # in lengths of the equal cells
_MOST_TAIL_CELLS = 1024

_EMPTY = 1e-13  # the share that may lie beyond the last cell, for chips to be kept to 1e-10
_HEADROOM = 1.35  # a new mesh reaches this much further than it must, so that it lasts some steps
_MARGIN = 1.15  # a mesh is kept while it reaches this much further
_SLACK = 1.5  # and until it is too coarse, or too long, by this factor

_BULK = 1e-3  # the share of the players that a tail of wider cells may hold
_HEAVY = 8  # a tail is heavy if it reaches this many times as far as the bulk; e⁻ˣ reaches 4.3
_FEW_CELLS = 2048  # beyond this a tail also pays for itself by saving pairs of cells

_PROBE = 64  # an extra_term is tried on a mesh this much longer, to see where it sends players


@dataclass(frozen=True)
class Resolution:
    """Chooses the fine mesh of a problem.

    The powers of the tolerance come from the orders of the errors that extrapolation leaves. The
    factors put the error at about a third of the tolerance in ``benchmarks/sweep_fokker_planck``.

    Attributes
    ----------
    smooth
        For an error of fourth order, in the widths of a smooth feature.
    kink
        For the error of third order from the layer at zero that all-ins or a drift make.
    blur
        A spike narrower than this many tolerances, in mean stacks, is left unresolved.
    grading
        For the growth from one cell of the tail to the next.
    """

    problem: Problem
    smooth: float = 1.0
    kink: float = 2.4
    blur: float = 10.0
    grading: float = 0.7

    def first_cells(self, scales: Scales) -> Cells:
        """The first cells. The largest stack lies on a face of both meshes."""
        largest, halving = self.problem.stacks[-1], 2.0**-self.problem.refinement
        widest = self.widest(scales, self.problem.ties) / halving
        width = halving * largest / (4 * math.ceil(largest / widest / 4))
        return self._cells(width, 2 * scales.least_extent, 2 * scales.least_extent, scales)

    def next_cells(self, cells: Cells, counts: Array, scales: Scales, now: Moment) -> Cells:
        """These cells if they will serve the next step, or else new ones."""
        shares = counts / counts.sum()
        ties = min(scales.layer * (shares @ (shares / cells.mesh.widths)) / cells.width, 1.0)
        width, widest = cells.width, self.widest(scales, ties)
        while width > _SLACK * widest:
            width /= 2
        while 2 * width <= widest:
            width *= 2
        extent = scales.reach(self._extent(cells, counts, scales, now), self._empty)
        bulk = max(_bulk(cells, shares), scales.largest)
        if self.problem.has_extra_term:
            width = self._to_fit(width, _HEADROOM * extent)
        best = self._cells(width, _HEADROOM * extent, _HEADROOM * bulk, scales)
        is_kept = (
            width == cells.width
            and _MARGIN * extent <= cells.extent
            and bulk <= cells.mesh.core * width
            and cells.mesh.size <= _SLACK * best.mesh.size
        )
        return cells if is_kept else best

    def widest(self, scales: Scales, ties: float) -> float:
        """The widest cell for these scales, when this share of the duels is between near equals."""
        tolerance = self.problem.tolerance
        smooth = self.smooth * tolerance ** (1 / 4)
        widths = [
            smooth * scales.mean / 2,
            max(smooth * scales.first_spread, self.blur * tolerance * scales.mean),
        ]
        if scales.layer < math.inf:
            shortest = min(scales.layer, scales.mean / 2, max(scales.first_spread, widths[1]))
            widths.append(self._across(scales.layer, shortest / ties))
        if scales.drift_layer > tolerance * scales.mean:  # a thinner one holds too few to matter
            widths.append(self._across(scales.drift_layer, scales.mean))
        if scales.entry < math.inf:
            widths.append(smooth * min(scales.entry, self.problem.tournament.stack))
        return min(widths) / 2.0**self.problem.refinement

    def _across(self, layer: float, length: float) -> float:
        """The width at which an error of width³ / (layer² length) is within the tolerance."""
        return self.kink * math.cbrt(self.problem.tolerance * length) * math.cbrt(layer) ** 2

    def core(self, cells: Cells, counts: Array) -> int:
        """The number of these cells that hold all but a few of the players."""
        return _size(min(_bulk(cells, counts / counts.sum()) / cells.width, cells.mesh.core))

    @property
    def _empty(self) -> float:
        return self.problem.tolerance / 100 if self.problem.has_extra_term else _EMPTY

    def occupied(self, cells: Cells, counts: Array) -> float:
        """The stack beyond which there is nobody. Chips count too, unless FFTs blur them."""
        if cells.mesh.tail or self.problem.has_extra_term:
            counts = np.abs(counts) * cells.centres
        return _beyond(cells, counts / counts.sum(), self._empty)

    def _extent(self, cells: Cells, counts: Array, scales: Scales, now: Moment) -> float:
        """The stack beyond which there is nobody, and to which an extra_term sends nobody."""
        extent = self.occupied(cells, counts)
        for term in now.moves:
            if isinstance(term, ExtraTerm):
                probe = Cells(Mesh(_SIZES[15]), _PROBE * cells.extent / _SIZES[15])
                field = cells.moved(counts, probe)
                sent = discretise(term, probe, field, now).forward(field)  # type: ignore[union-attr]
                if sent.any():
                    blur = 3 * probe.width
                    extent = max(extent, self.occupied(probe, sent) - blur)
        return extent

    def _to_fit(self, width: float, extent: float) -> float:
        """Cells for an extra_term widen rather than run out; refinement then shows the error."""
        most = _MOST_IMPLICIT_CELLS / 2 ** max(2 - self.problem.refinement, 0)
        while extent > most * width:
            width *= 2
        return width

    def _cells(self, width: float, extent: float, bulk: float, scales: Scales) -> Cells:
        """Equal cells up to `extent`, or only up to `bulk` and then a tail."""
        unusual = self.problem.unusual_terms
        is_paired = any(isinstance(term, Duel) for term in unusual)
        is_worthwhile = extent > _HEAVY * bulk or (is_paired and extent > _FEW_CELLS * width)
        has_tail = bool(unusual) and not self.problem.has_extra_term and is_worthwhile
        most = _MOST_IMPLICIT_CELLS if unusual else self.problem.most_cells
        most = _MOST_PAIRED_CELLS if is_paired or has_tail else most
        needed = (min(bulk, extent) if has_tail else extent) / width
        if needed > most:
            raise scales.too_fine(f"{most:,} cells")
        core = _size(needed)
        mesh = self.graded(core, extent / width) if has_tail else Mesh(core)
        if mesh.tail > _MOST_TAIL_CELLS:
            raise Unresolved(
                f"the stacks spread as far as {extent / scales.mean:.0e} times their mean; let "
                "sigma and the drift grow more slowly with the stack, or ask for earlier times"
            )
        return Cells(mesh, width)

    def graded(self, core: int, extent: float) -> Mesh:
        """A mesh whose tail reaches `extent` unit widths."""
        if extent > _LONGEST_TAIL * core:
            raise ConvergenceError(
                "the terms carry some stacks off to infinity; let sigma and the drift grow no "
                "faster than the stack"
            )
        grading = self.grading * self.problem.tolerance ** (1 / 4) / 2.0**self.problem.refinement
        return Mesh.reaching(extent, core, grading)


def _size(least: float) -> int:
    return next(size for size in _SIZES if size >= least)


def _bulk(cells: Cells, shares: Array) -> float:
    """The stack up to which cells must be equal."""
    return min(_beyond(cells, shares, _BULK), _HEAVY * float(shares @ cells.centres))


def _beyond(cells: Cells, shares: Array, share: float) -> float:
    """The stack beyond which at most `share` lies."""
    above = shares[::-1].cumsum()
    return float(cells.mesh.faces[above.size - np.argmax(above > share)] * cells.width)
