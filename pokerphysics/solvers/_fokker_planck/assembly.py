"""FiPy's matrices for the local terms, and a quiet import of FiPy."""

import importlib
import os
import sys
import warnings
from functools import cache, lru_cache
from types import ModuleType
from typing import Any

import numpy as np

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.solvers._fokker_planck.operators import Tridiagonal
from pokerphysics.solvers._mesh import Mesh

KINDS = ("diffusion", "convection")
"""The terms that join neighbouring cells, in the order of the rank of their coefficient."""

_SAMPLE = Mesh(4)  # equal cells have only three kinds of column: the first, the inner and the last


@cache
def import_fipy() -> ModuleType:
    """Import FiPy without letting it parse the program's arguments or raise its own warnings."""
    arguments, sys.argv = sys.argv, sys.argv[:1]
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return importlib.import_module("fipy")
    except ImportError as error:
        if not (suite := os.environ.get("FIPY_SOLVERS")):
            raise
        raise InputError(
            f"FIPY_SOLVERS asks for {suite!r}, which FiPy cannot load; unset it, or set it to scipy"
        ) from error
    finally:
        sys.argv = arguments


def density_variable(mesh: Mesh, width: float, **options: Any) -> Any:
    """P as a FiPy variable. It vanishes at zero, and nothing leaves by the far end."""
    fipy = import_fipy()
    cells = (
        fipy.Grid1D(dx=mesh.widths * width) if mesh.tail else fipy.Grid1D(nx=mesh.size, dx=width)
    )
    density = fipy.CellVariable(mesh=cells, name="players per chip", value=0.0, **options)
    density.constrain(0.0, cells.facesLeft)
    return density


def term(kind: str, coefficient: Any) -> Any:
    """FiPy's ∂(c ∂P/∂x)/∂x or ∂(cP)/∂x. Central differences have an error that extrapolates."""
    fipy = import_fipy()
    make = fipy.DiffusionTerm if kind == "diffusion" else fipy.CentralDifferenceConvectionTerm
    return make(coefficient)


def residual(term: Any, density: Any) -> Array:
    """A FiPy term integrated over each cell."""
    # A solver decides the format in which FiPy assembles. This one is never asked to solve.
    solver = importlib.import_module("fipy.solvers.scipy").LinearLUSolver()
    variable = density if term.var is None else term.var
    return np.asarray(term.justResidualVector(variable, solver=solver), dtype=float)


def bands(term: Any, density: Any) -> Array:
    """The three diagonals of FiPy's matrix, which takes P to the term's integral over each cell."""
    term.cacheMatrix()
    residual(term, density)
    matrix = term.matrix.matrix
    above, below = np.append(0.0, matrix.diagonal(1)), np.append(matrix.diagonal(-1), 0.0)
    return np.array([above, matrix.diagonal(), below])


@lru_cache(maxsize=32)
def operator(kind: str, mesh: Mesh) -> Tridiagonal:
    """FiPy's ∂²/∂x² ("diffusion") or ∂/∂x ("convection"), from cell totals to cell totals.

    The terms are ∂²(DP)/∂x² and ∂(vP)/∂x, so a coefficient that varies only scales the columns.
    An assembly costs as much as a hundred evaluations, so one serves every width and every deal.
    """
    if not mesh.tail and mesh != _SAMPLE:
        return Tridiagonal(np.repeat(operator(kind, _SAMPLE).bands, (1, mesh.size - 3, 1, 1), 1))
    density = density_variable(mesh, 1.0)
    unit = 1.0 if kind == "diffusion" else inside(1.0, density.mesh)
    return Tridiagonal(bands(term(kind, unit), density) / mesh.widths)


def inside(velocity: Any, mesh: Any) -> Any:
    """A velocity that is zero on the outer faces. P is 0 at zero, but FiPy would let some out."""
    return (
        import_fipy().FaceVariable(mesh, value=[mesh.interiorFaces.value * 1.0], rank=1) * velocity
    )
