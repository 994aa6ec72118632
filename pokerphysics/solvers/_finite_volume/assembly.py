"""FiPy's matrices for diffusion and convection, and a quiet import of FiPy."""

import importlib
import os
import sys
import threading
import warnings
from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array

FIPY_LOCK = threading.RLock()
"""Held while FiPy is imported or builds its lazy variables, neither of which is thread-safe."""


class _Unread(list[str]):
    """The program's arguments, of which the thread that imports FiPy sees only the first."""

    def __init__(self, arguments: list[str]) -> None:
        super().__init__(arguments)
        self._importer = threading.get_ident()

    def __getitem__(self, index: Any) -> Any:
        return list(self)[index]

    def __iter__(self) -> Iterator[str]:
        is_hidden = threading.get_ident() == self._importer
        return iter(self.copy()[: 1 if is_hidden else None])


@cache
def import_fipy() -> ModuleType:
    """Import FiPy without letting it parse the program's arguments or raise its own warnings."""
    with FIPY_LOCK:
        arguments, sys.argv = sys.argv, _Unread(sys.argv)
        warnings.filterwarnings("ignore", module=r"fipy\.")
        own_filter = warnings.filters[0]
        try:
            return importlib.import_module("fipy")
        except ImportError as error:
            if not (suite := os.environ.get("FIPY_SOLVERS")):
                raise
            raise InputError(
                f"FIPY_SOLVERS asks for {suite!r}, which FiPy cannot load; unset it, or set it to "
                "scipy"
            ) from error
        finally:
            sys.argv = arguments
            if isinstance(warnings.filters, list) and own_filter in warnings.filters:
                warnings.filters.remove(own_filter)


def density_variable(mesh: Any, name: str = "players per chip", **options: Any) -> Any:
    """P as a FiPy variable. It vanishes at zero, and nothing leaves by the far end."""
    density = import_fipy().CellVariable(mesh=mesh, name=name, value=0.0, **options)
    density.constrain(0.0, mesh.facesLeft)
    return density


def residual(term: Any, density: Any) -> Array:
    """A FiPy term integrated over each cell."""
    # A solver decides the format in which FiPy assembles. This one is never asked to solve.
    solver = importlib.import_module("fipy.solvers.scipy").LinearLUSolver()
    variable = density if term.var is None else term.var
    return np.asarray(term.justResidualVector(variable, solver=solver), dtype=float)


@cache
def columns() -> Array:
    """An inner column of FiPy's matrices for ∂²P/∂ξ² and for ∂P/∂ξ, on cells of unit width.

    With ξ the number of a node, every mesh is of such cells. The terms are ∂²(DP)/∂ξ² and ∂(vP)/∂ξ,
    so the coefficients and the mesh only scale the columns, and one assembly serves every solve.
    Central differences have an error that extrapolates.
    """
    fipy = import_fipy()
    with FIPY_LOCK:
        density = fipy.CellVariable(mesh=fipy.Grid1D(nx=5), value=[0.0, 0.0, 1.0, 0.0, 0.0])
        terms = fipy.DiffusionTerm(1.0), fipy.CentralDifferenceConvectionTerm((1.0,))
        return np.array([residual(term, density)[1:4] for term in terms])


def bands(down: Array, up: Array) -> Array:
    """The matrix under which players move to the node below and to the one above at these rates."""
    diffusion, convection = columns()
    return np.asarray(
        np.multiply.outer(diffusion, (up + down) / 2) - np.multiply.outer(convection, up - down)
    )
