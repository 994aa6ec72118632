"""The decorators for compiled code. Importing this module imports Numba."""

import gc
import hashlib
import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial, update_wrapper
from pathlib import Path
from typing import Any, TypeVar, overload

import numba
from numba import extending

_Function = TypeVar("_Function", bound=Callable[..., Any])

# Counting references to arrays halves the speed of our loops. `register_jitable` documents the
# option that turns it off.
_LEAN: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}


@overload
def jit(function: _Function, /) -> _Function: ...
@overload
def jit(**options: Any) -> Callable[[_Function], _Function]: ...
def jit(function: Any = None, /, **options: Any) -> Any:
    """Compile a function on first use: ``@jit``, or ``@jit(fastmath=True)`` with Numba's options.

    The function releases the GIL, so threads run it in parallel. Its machine code is cached on
    disk. A damaged cache is replaced, and without a cache each process compiles afresh.
    """
    if function is None:
        return partial(jit, **options)
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return function
    inlining = options.pop("inline", "never")
    compiled = _Compiled(function, options)

    def call(*arguments: Any, **keywords: Any) -> Any:
        return compiled.call(arguments, keywords)

    # Compiled code that calls `call` gets the function itself.
    step_options: Any = options
    as_step = extending.overload(call, strict=False, inline=inlining, jit_options=step_options)
    as_step(lambda *arguments, **keywords: function)
    return update_wrapper(call, function)


def outer(function: _Function) -> _Function:
    """`jit` for a loop that allocates no array, and that divides by zero as NumPy does."""
    return jit(**_LEAN)(function)


def inline(function: _Function) -> _Function:
    """Compile a step into its callers, as `outer` would. A call from Python runs it as Python."""
    return extending.register_jitable(forceinline=True, **_LEAN)(function)


class _Compiled:
    """A function's machine code, and a checksum beside each file of Numba's cache.

    Numba trusts those files: a damaged one raises any exception, or crashes the process.
    """

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self._function, self._options = function, {"nogil": True, **options}
        self._dispatcher: Any = None
        self._signatures = 0
        self._lock = threading.Lock()

    def call(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if self._signatures:
            return self._run(arguments, keywords)
        with self._lock:
            self._dispatcher = self._dispatcher or self._open()
        with _collector_paused():
            return self._run(arguments, keywords)

    def _run(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        try:
            return self._dispatcher(*arguments, **keywords)
        except OSError:  # the code is compiled, but the disk is full
            return self._dispatcher(*arguments, **keywords)
        finally:
            if self._signatures != (count := len(self._dispatcher.signatures)):
                self._signatures = count
                with suppress(OSError):
                    self._write_checksums()

    def _open(self) -> Any:
        """The function with a cache that holds only sound files, or else with none."""
        # Numba renews a cached function when its own file changes, but not when a function that it
        # calls from another file does. It names the cache after the function, so rename that.
        self._function.__qualname__ += f"_{_sources_digest(_subpackage(self._function))}"
        try:
            dispatcher = numba.njit(cache=True, **self._options)(self._function)
            for file, checksum in self._files(dispatcher):
                if not checksum.exists() or checksum.read_bytes() != _digest(file):
                    file.unlink()
        except (RuntimeError, OSError):  # Numba found no folder, or its files are another user's
            return numba.njit(**self._options)(self._function)
        return dispatcher

    def _write_checksums(self) -> None:
        if self._dispatcher.stats.cache_misses:
            for file, checksum in self._files(self._dispatcher):
                checksum.write_bytes(_digest(file))

    def _files(self, dispatcher: Any) -> Iterator[tuple[Path, Path]]:
        if folder := dispatcher.stats.cache_path:
            name = self._function.__qualname__.rpartition(">")[2]  # Numba drops < and >
            for file in Path(folder).glob(f"*{name}-*.nb[ic]"):
                yield file, file.with_name(f"{file.name}.sha256")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The garbage collector would search the compiler's many objects again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def _subpackage(function: Callable[..., Any]) -> Path:
    """The folder, such as ``holdem``, within which compiled functions may call each other."""
    folders_below = max(function.__module__.count(".") - 2, 0)
    return Path(inspect.getfile(function)).parents[folders_below]


@cache
def _sources_digest(folder: Path) -> str:
    """A short digest of the modules in `folder` and below it, and of this one with its options."""
    return _digest(Path(__file__), *sorted(folder.rglob("*.py")))[:8].decode()


def _digest(*files: Path) -> bytes:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest().encode()
