"""A user's own FiPy term, assembled by FiPy at every stage."""

import importlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.solvers._fokker_planck import assembly
from pokerphysics.solvers._fokker_planck.operators import Tridiagonal
from pokerphysics.solvers._fokker_planck.problem import ExtraTerm
from pokerphysics.solvers._mesh import Mesh


@dataclass(frozen=True, eq=False)
class Assembled(Tridiagonal):
    """The term's `change` in the players that it was given, and the bands of its matrix."""

    change: Array

    def forward(self, counts: Array) -> Array:
        """The change per deal in the players in each cell."""
        return self.change


class _Workspace:
    """The user's view of one mesh, and one term of each kind to take their coefficients.

    Most of the cost of a FiPy term is in building it, and users build new ones at every call.
    """

    def __init__(self, mesh: Mesh, width: float) -> None:
        fipy = assembly.import_fipy()
        self.density = assembly.density_variable(mesh, width)
        self._coefficients = {
            kind: fipy.FaceVariable(self.density.mesh, value=0.0, rank=rank)
            for rank, kind in enumerate(assembly.KINDS)
        }
        self._terms = {kind: assembly.term(kind, v) for kind, v in self._coefficients.items()}
        self._latest: dict[str, Array] = {}

    def bands(self, kind: str, coefficient: Array) -> Array:
        """FiPy's matrix for this coefficient on the faces, assembled only if it has changed."""
        variable = self._coefficients[kind]
        if kind not in self._latest or (variable.value != coefficient).any():
            variable.value = coefficient.reshape(variable.shape)
            self._latest[kind] = assembly.bands(self._terms[kind], self.density)
        return self._latest[kind]


_workspace = lru_cache(maxsize=6)(_Workspace)


def evaluate(
    term: ExtraTerm, mesh: Mesh, width: float, counts: Array, time: float, diffusivity: float
) -> Assembled:
    """The user's term integrated over each cell, beside small pots of this `diffusivity`."""
    space = _workspace(mesh, width)
    space.density.value = counts / width
    totals: dict[str, Array] = defaultdict(lambda: np.zeros(1))
    for part in _parts(term, space.density, time):
        try:
            kind, coefficient = _coefficient(part, space.density)
            size = mesh.size + (kind in assembly.KINDS)
            totals[kind] = totals[kind] + np.broadcast_to(np.squeeze(coefficient), size)
        except Exception as error:  # FiPy's own errors share no narrower base
            raise InputError(
                f"FiPy cannot assemble extra_term ({error}); give a source, convection or "
                "diffusion term on the density's mesh"
            ) from error
    for kind, values in totals.items():
        is_good = np.isfinite(values) & (
            values > (-diffusivity if kind == "diffusion" else -np.inf)
        )
        if not is_good.all():
            raise InputError(
                f"the {kind} in extra_term is {values[is_good.argmin()]:.4g} at deal {time:g} and "
                f"a stack of {is_good.argmin() * width:.4g} chips; keep it finite, and the whole "
                "diffusion positive"
            )
    bands = np.zeros((3, mesh.size))
    bands[1] = totals["implicit source"]
    bands += (
        sum(space.bands(kind, totals[kind]) for kind in assembly.KINDS if kind in totals) / width
    )
    return Assembled(bands, Tridiagonal(bands).forward(counts) + totals["source"] * width)


def _coefficient(term: Any, density: Any) -> tuple[str, Any]:
    """The kind of one of FiPy's simple terms, and its coefficient in the cells or on the faces.

    Every scheme for convection stands for the same term, as do explicit and implicit diffusion.
    """
    fipy = assembly.import_fipy()
    if isinstance(term, _fipy_class("explicitSourceTerm", "_ExplicitSourceTerm")):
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
    return "source", assembly.residual(term, density) / density.mesh.cellVolumes


def _parts(term: ExtraTerm, density: Any, time: float) -> Iterator[Any]:
    """The simple terms whose sum the user's function returns."""
    fipy = assembly.import_fipy()
    try:
        with np.errstate(all="ignore"):
            whole = term.function(density, time)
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
