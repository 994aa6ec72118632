"""Hand batches to an executor and take them back in order, so that workers cannot change a bit."""

from collections import deque
from collections.abc import Generator
from concurrent.futures import Executor, Future, wait
from functools import partial
from itertools import islice

from pokerphysics._support.types import Array, Progress
from pokerphysics.simulation._cards.memory import unshared
from pokerphysics.simulation._cards.plan import Plan
from pokerphysics.simulation._cards.play import DONE, STOP
from pokerphysics.simulation._cards.totals import Batch

_BATCHES_PER_WORKER = 4
_POLL_SECONDS = 0.1


def play_in_order(
    plan: Plan, done: int, executor: Executor, workers: int, progress: Progress | None
) -> Generator[Batch, None, None]:
    """Yield the batches after the first `done` runs. Closing the generator stops those under way.

    Only a few batches for each worker are in hand at once. Each has a pulse, through which a
    thread reports its progress and is told to stop; a worker in another process gets a copy.
    """
    size = plan.batch_size
    waiting = (range(start, min(start + size, plan.runs)) for start in range(done, plan.runs, size))
    pending: deque[tuple[Future[Batch | None], Array]] = deque()
    try:
        while done < plan.runs:
            for runs in islice(waiting, _BATCHES_PER_WORKER * workers - len(pending)):
                pulse = unshared(2)
                pending.append((executor.submit(partial(plan.play, runs, pulse)), pulse))
            if wait([pending[0][0]], _POLL_SECONDS).done:
                batch = pending.popleft()[0].result()
                assert batch is not None  # only the lines below stop a batch
                done += len(batch.runs)
                yield batch
            if progress is not None:
                progress((done + sum(float(pulse[DONE]) for _, pulse in pending)) / plan.runs)
    finally:
        for future, pulse in reversed(pending):
            pulse[STOP] = 1
            future.cancel()
