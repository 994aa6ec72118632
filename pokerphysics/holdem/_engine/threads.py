"""Share the batches of a count among threads, whose number does not change a bit of the sum."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from pokerphysics._support.types import Array, Progress

_Batch = TypeVar("_Batch")


@dataclass(frozen=True)
class Threads:
    """How many threads may work, None for enough to fill every core, and whom to tell."""

    workers: int | None
    progress: Progress | None = None

    def total(self, work: Callable[[_Batch], Array], batches: Sequence[_Batch]) -> Array:
        """The sum, in order, of the work on each batch. The batches are of about one size."""
        total = np.zeros(())
        with _mapping(self.workers if len(batches) > 1 else 1) as each:
            for done, part in enumerate(each(work, batches), 1):
                total = total + part
                if self.progress is not None:
                    self.progress(done / len(batches))
        return total


@contextmanager
def _mapping(workers: int | None) -> Iterator[Callable[..., Iterator[Any]]]:
    """A `map` on so many threads. After an error or Ctrl-C, it starts nothing more."""
    if workers == 1:
        yield map
        return
    pool = ThreadPoolExecutor(workers)
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)
