"""One thread for BLAS during a solve. On short vectors more only wait for each other."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

_lock = threading.Lock()
_settings: list[list[int]] = []  # for each solve under way; the first has the host's own


@cache
def _libraries() -> list[Any]:
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limit BLAS to one thread, and restore the host's setting when the last such block ends."""
    with _lock:
        _settings.append([library.get_num_threads() for library in _libraries()])
        for library in _libraries():
            library.set_num_threads(1)
    try:
        yield
    finally:
        with _lock:
            for library, threads in zip(_libraries(), _settings.pop(), strict=True):
                library.set_num_threads(threads)
