"""The decorators for compiled code. Importing this module imports Numba."""

import gc
import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar, cast, overload

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Counting references to arrays can halve the speed of a loop, and no public option turns it off.
_LEAN: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# A step needs none of Numba's rewrites, which are for array expressions, `raise` and `print`.
_STEP = {**_LEAN, "forceinline": True, "no_cpython_wrapper": True, "no_rewrites": True}

ZERO = cast(int, np.int64(0))
"""Where a counter starts. For a literal 0, Numba would compile each callee a second time."""


@overload
def jit(function: _Function, /) -> _Function: ...
@overload
def jit(**options: Any) -> Callable[[_Function], _Function]: ...
def jit(function: Any = None, /, **options: Any) -> Any:
    """Compile a function on first use: ``@jit``, or ``@jit(inline="always")`` with Numba's options.

    The function releases the GIL, so threads run it in parallel. Its machine code is cached on
    disk, or compiled afresh by each process if that fails.
    """
    if function is None:
        return partial(jit, **options)
    # Numba renews a cached function when its own file changes, but not when a function that it
    # calls from another file does. It names the cache after the function, so rename the function.
    function.__qualname__ += f"_{_sources_digest(_subpackage(function))}"
    compiled = numba.njit(**{"nogil": True, "pipeline_class": _Compiler, **options})(function)
    with suppress(RuntimeError):  # Numba found nowhere to keep its cache
        compiled._cache = _OptionalCache(function)  # type: ignore[no-untyped-call]
    return compiled


def outer(function: _Function) -> _Function:
    """`jit` for a loop that allocates no array, and that divides by zero as NumPy does."""
    return jit(**_LEAN)(function)


def inline(function: _Function) -> _Function:
    """Compile a step into its callers. It is like `outer`, but Python cannot call it."""
    return cast(_Function, numba.njit(**_STEP, pipeline_class=_StepCompiler)(function))


class _Compiler(Compiler):
    """Pauses the garbage collector, which would search the compiler's objects again and again."""

    def compile_extra(self, func: Any) -> Any:
        collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(func)  # type: ignore[no-untyped-call]
        finally:
            if collecting:
                gc.enable()


class _StepCompiler(Compiler):
    def compile_extra(self, func: Any) -> Any:
        codegen = self.state.targetctx.codegen()
        self.state.library = _StepLibrary(codegen, func.__name__)  # type: ignore[no-untyped-call]
        return super().compile_extra(func)  # type: ignore[no-untyped-call]


class _StepLibrary(JITCodeLibrary):
    """Leaves optimisation and machine code to the outermost caller, like C's ``extern inline``.

    Numba would do both for a step, and again for each step around it. If Numba renames this
    method, compiling only takes longer.
    """

    def _optimize_final_module(self) -> None:
        for function in self.get_defined_functions():  # type: ignore[no-untyped-call]
            if any(b"alwaysinline" in attributes for attributes in function.attributes):
                function.linkage = "available_externally"


class _OptionalCache(FunctionCache):
    """What Numba's ``cache=True`` sets, except that a full disk or a locked file is no error."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(OSError):
            return super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


def _subpackage(function: Callable[..., Any]) -> Path:
    """The folder, such as ``holdem``, within which compiled functions may call each other."""
    folders_below = max(function.__module__.count(".") - 2, 0)
    return Path(inspect.getfile(function)).parents[folders_below]


@cache
def _sources_digest(folder: Path) -> str:
    """A short digest of all the modules in `folder` and below it."""
    sources = b"".join(path.read_bytes() for path in sorted(folder.rglob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:8]
