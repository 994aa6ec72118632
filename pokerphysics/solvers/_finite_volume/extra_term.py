"""A user's own FiPy term. The user's cells lie between our nodes, so their mesh starts at zero."""

import importlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.solvers._finite_volume import assembly
from pokerphysics.solvers._finite_volume.cells import Cells
from pokerphysics.solvers._finite_volume.equation import coefficients, remembered
from pokerphysics.solvers._finite_volume.mesh import Mesh
from pokerphysics.solvers._problem.rules import Moment, Rules
from pokerphysics.solvers._timestepping import tridiagonal

_ON_FACES = ("diffusion", "convection")
_LONGER, _PROBE_NODES = 64, 4096  # the mesh on which a term is tried, to see where it sends players


class Assembled(NamedTuple):
    """The term's change at the nodes, the players that its sources add, and its local part."""

    change: Array
    source: float
    stiff_bands: Array


def longer(cells: Cells) -> Cells:
    """Coarse cells that reach far beyond these."""
    return Cells(Mesh(_PROBE_NODES), _LONGER * cells.extent / _PROBE_NODES)


def evaluate(rules: Rules, cells: Cells, counts: Array, now: Moment) -> Assembled:
    """The user's term on these even cells, in a field of one group."""
    size, width = cells.mesh.size, cells.width
    totals = read(rules, size - 1, width, (counts[0, :-1] + counts[0, 1:]) / (2 * width), now.time)
    if (lowest := totals["diffusion"].min()) < 0:
        variance = coefficients(rules, cells.mesh, width / now.blind, now.variances)[0]
        if lowest <= -variance.min() * now.blind**2 / 2:
            _refuse("diffusion", totals["diffusion"], totals["diffusion"].argmin(), width, now.time)
    # The diffusion is ∂(c ∂P/∂x)/∂x, so its rates take c from between the nodes.
    diffusion = np.broadcast_to(totals["diffusion"], size) / width**2
    between, flow = (diffusion[:-1] + diffusion[1:]) / 2, totals["convection"] / (2 * width)
    down, up = np.append(0.0, between) + flow, np.append(between, 0.0) - flow
    down[[0, -1]] = up[[0, -1]] = 0
    bands = assembly.bands(down[None], up[None])
    implicit = _at_nodes(totals["implicit source"], size)
    bands[1] += implicit
    bands[0, :, 1] = bands[1, :, 0] = 0
    source = width * _at_nodes(totals["source"], size)
    source[0], source[-1] = 0, source[-1] / 2
    change = tridiagonal.times(bands, counts) + source
    return Assembled(change, float(source.sum() + implicit @ counts[0]), bands)


def read(rules: Rules, size: int, width: float, values: Array, time: float) -> dict[str, Array]:
    """The sum of the term's coefficients of each kind, for a density with these `values`."""
    fipy, totals = assembly.import_fipy(), defaultdict[str, Array](lambda: np.zeros(1))
    with assembly.FIPY_LOCK:
        density = remembered(
            rules,
            "density",
            (size, width),
            lambda: assembly.density_variable(fipy.Grid1D(nx=size, dx=width)),
        )
        density.value = values
        for part in _parts(rules, density, time):
            try:
                kind, coefficient = _coefficient(part, density)
                shape = size + (kind in _ON_FACES)
                totals[kind] = totals[kind] + np.broadcast_to(np.squeeze(coefficient), shape)
            except Exception as error:  # FiPy's own errors share no narrower base
                raise InputError(
                    f"FiPy cannot assemble extra_term ({error}); give a source, convection or "
                    "diffusion term on the density's mesh"
                ) from error
    for kind, found in totals.items():
        if not (is_finite := np.isfinite(found)).all():
            _refuse(kind, found, is_finite.argmin(), width, time)
    return totals


def _refuse(kind: str, values: Array, place: np.intp, width: float, time: float) -> None:
    raise InputError(
        f"the {kind} in extra_term is {values[place]:.4g} at deal {time:g} and a stack of "
        f"{place * width:.4g} chips; keep it finite, and the whole diffusion positive"
    )


def _at_nodes(values: Array, size: int) -> Array:
    """The mean of the two cells beside each node."""
    cells = np.broadcast_to(values, size - 1)
    return np.asarray((np.append(cells[0], cells) + np.append(cells, cells[-1])) / 2)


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
