"""A user's own FiPy term. The user's cells lie between our nodes, so their mesh starts at zero."""

import importlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array
from pokerphysics.solvers._finite_volume import assembly
from pokerphysics.solvers._finite_volume.binding import remembered
from pokerphysics.solvers._finite_volume.cells import Cells
from pokerphysics.solvers._finite_volume.equation import coefficients
from pokerphysics.solvers._finite_volume.mesh import Mesh
from pokerphysics.solvers._problem.rules import Moment, Rules
from pokerphysics.solvers._timestepping import tridiagonal

_ON_FACES = ("diffusion", "convection")
# To see where a term sends players, it is tried on a mesh so many times as long, of so many nodes.
_LONGER, _PROBE_NODES = 64, 4096
_SUBCELLS = 2**16  # a term with steps or narrow peaks is read on this many cells, in a few ms
# Readings of a step on three meshes may differ by this many times the error allowed: they lie up to
# twice the true error apart, and the errors of successive steps partly cancel.
_SPREAD = 3
_DECAYS = np.array([0, 1, 4])  # per mean stack: the means of exp(−kx) by which a change is weighed


class Assembled(NamedTuple):
    """The term's change at the nodes, the players that its sources add, and its local part."""

    change: Array
    source: float
    stiff_bands: Array


def evaluate(rules: Rules, cells: Cells, counts: Array, now: Moment, parts: int = 0) -> Assembled:
    """The user's term on these even cells, in a field of one group.

    It is read on so many `parts` of each cell, by default as many as it needs, and averaged.
    """
    size, width, parts = cells.mesh.size, cells.width, parts or _parts_needed(rules, cells)
    fractions, key = (np.arange(parts) + 0.5) / parts, ((size - 1) * parts, width / parts)
    tents = np.array([1 - fractions, fractions])
    values = (np.column_stack([counts[0, :-1], counts[0, 1:]]) / width @ tents).ravel()
    density = remembered(rules, "density", key, lambda: density_on(*key))
    totals = read(rules, density, values, now.time)

    def in_cells(kind: str) -> Array:
        found = totals[kind]
        return ((found[:-1] + found[1:]) / 2 if kind in _ON_FACES else found).reshape(-1, parts)

    def at_nodes(kind: str) -> Array:
        """The mean under each node's tent."""
        means = np.zeros(size)
        if kind in totals:
            means[:-1], above = tents @ in_cells(kind).T / parts
            means[1:] += above
        return means

    # The diffusion is ∂(c ∂P/∂x)/∂x, so its rates take c from between the nodes. There it is the
    # flux that is smooth, so the mean is the harmonic one of c and the small pots together.
    between = np.zeros(size - 1)
    if "diffusion" in totals:
        variance = coefficients(rules, cells.mesh, width / now.blind, now.variances)[0]
        pots, own = variance[0, :-1] * now.blind**2 / 2, in_cells("diffusion")
        if (whole := own + pots[:, None]).min() <= 0:
            _refuse("diffusion", own.ravel(), whole.argmin(), width / parts, now.time)
        between = 1 / (1 / whole).mean(axis=1) - pots
    flow = at_nodes("convection") if parts > 1 else totals.get("convection", 0.0)
    down = np.append(0.0, between) / width**2 + flow / (2 * width)
    up = np.append(between, 0.0) / width**2 - flow / (2 * width)
    down[[0, -1]] = up[[0, -1]] = 0
    bands, implicit = assembly.bands(down[None], up[None]), at_nodes("implicit source")
    bands[1] += implicit
    bands[0, :, 1] = bands[1, :, 0] = 0
    source = np.append(0, width * at_nodes("source")[1:])
    change = tridiagonal.times(bands, counts) + source
    return Assembled(change, float(source.sum() + implicit @ counts[0]), bands)


def sent(rules: Rules, cells: Cells, counts: Array, now: Moment) -> tuple[Cells, Array]:
    """Coarse cells that reach far beyond these, and the term's change on them."""
    probe = Cells(Mesh(_PROBE_NODES), _LONGER * cells.extent / _PROBE_NODES)
    return probe, evaluate(rules, probe, cells.moved(counts[None], probe), now, 1).change[0]


def check_edges(rules: Rules, cells: Cells, counts: Array, now: Moment, allowed: float) -> None:
    """Refuse a term that changes by more than this share of the players a deal with the cells."""
    if not rules.rough_extent:
        return
    parts, players = _parts_needed(rules, cells), counts.sum()
    weights = np.exp(np.outer(cells.stacks, -_DECAYS * players / (counts @ cells.stacks)))
    changes = [evaluate(rules, cells, counts[None], now, parts + k).change for k in range(3)]
    if (spread := np.ptp(np.vstack(changes) @ weights, axis=0).max()) > _SPREAD * allowed * players:
        raise ConvergenceError(
            f"extra_term has edges so sharp that cells of {cells.width / parts:.1g} chips misplace "
            f"{spread:.1g} players a deal; smooth them, or give each cell the mean of the source "
            "between its faces",
            "raise tol",
        )


def density_on(size: int, width: float) -> Any:
    """The variable that the user's function is given, on so many equal cells."""
    with assembly.FIPY_LOCK:
        return assembly.density_variable(assembly.import_fipy().Grid1D(nx=size, dx=width))


def read(rules: Rules, density: Any, values: Array, time: float) -> dict[str, Array]:
    """The sum of the term's coefficients of each kind, when the `density` has these `values`."""
    totals: dict[str, Array] = {}
    with assembly.FIPY_LOCK:
        density.value = values
        for part in _parts(rules, density, time):
            try:
                kind, coefficient = _coefficient(part, density)
                shape = values.size + (kind in _ON_FACES)
                totals[kind] = np.broadcast_to(
                    totals.get(kind, 0.0) + np.squeeze(coefficient), shape
                )
            except Exception as error:  # FiPy's own errors share no narrower base
                raise InputError(
                    f"FiPy cannot assemble extra_term ({error}); give a source, convection or "
                    "diffusion term on the density's mesh"
                ) from error
    for kind, found in totals.items():
        if not (is_finite := np.isfinite(found)).all():
            _refuse(kind, found, is_finite.argmin(), float(density.mesh.dx), time)
    return totals


def _parts_needed(rules: Rules, cells: Cells) -> int:
    return max(_SUBCELLS // cells.mesh.size, 1) if rules.rough_extent else 1


def _refuse(kind: str, values: Array, place: np.intp, width: float, time: float) -> None:
    raise InputError(
        f"the {kind} in extra_term is {values[place]:.4g} at deal {time:g} and a stack of "
        f"{place * width:.4g} chips; keep it finite, and the whole diffusion positive"
    )


def _coefficient(term: Any, density: Any) -> tuple[str, Any]:
    """The kind of one of FiPy's simple terms, and its coefficient in the cells or on the faces.

    Every scheme for convection stands for the same term, as do explicit and implicit diffusion.
    FiPy works out any other term, as a source.
    """
    fipy = assembly.import_fipy()
    if type(term) is _fipy_class("explicitSourceTerm", "_ExplicitSourceTerm"):
        return "source", np.asarray(term.coeff, dtype=float)
    if term.var is None or term.var is density:
        if isinstance(term, fipy.ImplicitSourceTerm):
            return "implicit source", np.asarray(term.coeff, dtype=float)
        if isinstance(term, _fipy_class("abstractConvectionTerm", "_AbstractConvectionTerm")):
            if np.ndim(term.coeff) == 0:
                raise ValueError("the coefficient of convection must be a vector, such as (0.2,)")
            return "convection", np.asarray(term.coeff, dtype=float)
        if isinstance(term, fipy.DiffusionTerm | fipy.ExplicitDiffusionTerm) and term.order == 2:
            return "diffusion", np.asarray(term.nthCoeff, dtype=float)
    if isinstance(term, fipy.ResidualTerm):  # which has no coefficient until it is assembled
        return "source", term.underRelaxation * assembly.residual(term.equation, density)
    return "source", assembly.residual(term, density) / density.mesh.cellVolumes


def _parts(rules: Rules, density: Any, time: float) -> Iterator[Any]:
    """The simple terms whose sum the user's function returns."""
    fipy = assembly.import_fipy()
    assert rules.extra_term is not None
    try:
        with np.errstate(all="ignore"):
            whole = rules.extra_term(density, time)
    except Exception as error:
        raise InputError(
            f"extra_term raised {type(error).__name__} ({error}) at deal {time:g}; make it work "
            "on any mesh of equal cells"
        ) from error
    if isinstance(whole, fipy.Variable | np.ndarray) and whole.shape == density.shape:
        whole = _fipy_class("explicitSourceTerm", "_ExplicitSourceTerm")(whole)
    if not isinstance(whole, _fipy_class("term", "Term")):
        raise InputError(
            "extra_term must return a FiPy term, such as a ConvectionTerm, or a source with one "
            f"value for each cell; got {checks.shown(whole)}"
        )
    pending = [whole]
    while pending:
        part = pending.pop()
        if hasattr(part, "other"):
            pending += [part.term, part.other]
        elif isinstance(part, fipy.TransientTerm):
            raise InputError("extra_term is added to ∂P/∂t, so leave its TransientTerm out")
        else:
            yield part


def _fipy_class(module: str, name: str) -> Any:
    return getattr(importlib.import_module(f"fipy.terms.{module}"), name)
