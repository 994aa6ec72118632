"""A whole experiment, cut into batches of runs that any thread, process or machine can play."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.simulation._cards.alias import tabulate
from pokerphysics.simulation._cards.log import empty_log
from pokerphysics.simulation._cards.outcomes import Odds
from pokerphysics.simulation._cards.play import STOP, play_batch
from pokerphysics.simulation._cards.random import streams
from pokerphysics.simulation._cards.room import empty_room
from pokerphysics.simulation._cards.rules import Rules
from pokerphysics.simulation._cards.totals import Batch, summarise

_KEPT_STACKS = 4_000_000
_PLAYER_DEALS_PER_SECOND = {"fast": 2e9, "reference": 5e7}  # nominal, never measured at run time
_SHORTEST_BATCH, _LONGEST_BATCH = 0.04, 0.2  # seconds
_MOST_RUNS_PER_BATCH = 256
_BATCHES_TO_SHARE = 64


@dataclass(frozen=True, eq=False)
class Plan:
    """Everything that decides a result. The number of workers is not part of it."""

    rules: Rules
    odds: Odds
    method: str
    runs: int
    seed: int
    fractions: tuple[float, ...]
    """Of the field left at each snapshot, in falling order."""

    @property
    def targets(self) -> NDArray[np.int64]:
        """The most players left at each snapshot."""
        exact = np.multiply(self.fractions, self.rules.players)
        return np.maximum(np.floor(exact + 1e-6), 1).astype(np.int64)

    @property
    def sampled_runs(self) -> int:
        """The number of runs whose every stack at the snapshots is kept."""
        return min(self.runs, max(_KEPT_STACKS // max(int(self.targets.sum()), 1), 1))

    @property
    def batch_size(self) -> int:
        """Runs in a batch: enough to hide the cost of a task, few enough to share out evenly."""
        players, stack, blinds = self.rules.players, self.rules.stack, self.rules.blinds
        life = max(np.count_nonzero(blinds < stack) / 4, 10)  # a player's deals, roughly
        if blinds[-1] < stack:
            life += (stack / blinds[-1]) ** 2
        seconds = (players + 500) * life / _PLAYER_DEALS_PER_SECOND[self.method]  # 500: overheads
        share = self.runs * seconds / _BATCHES_TO_SHARE
        length = min(max(share, _SHORTEST_BATCH), _LONGEST_BATCH)
        return min(math.ceil(length / seconds), _MOST_RUNS_PER_BATCH)

    def play(self, runs: range, pulse: Array) -> Batch | None:
        """Play these runs and summarise them. None if `pulse` stopped them."""
        blinds, evaluation = _writable(self.rules.blinds), _writable(self.rules.evaluation)
        rules = self.rules._replace(blinds=blinds, evaluation=evaluation)
        sampled = len(range(runs.start, min(runs.stop, self.sampled_runs)))
        log = empty_log(streams(self.seed, runs), sampled, rules.players, self.targets)
        laws, by_cards = tabulate(self.odds), self.method == "reference" or None
        with np.errstate(over="ignore"):  # under NUMBA_DISABLE_JIT=1, as random words wrap round
            ended = play_batch(*empty_room(rules), rules, laws, by_cards, log, _writable(pulse))
        if ended:
            return summarise(log, rules.full)
        if pulse[STOP]:
            return None
        raise InputError(
            f"a tournament was still running after {rules.max_deals:,} deals; "
            "let the blinds rise further, or raise q"
        )


def _writable(array: Array) -> Array:
    """An array that came over a network may be read-only, and Numba would compile again for it."""
    return np.require(array, requirements="W")
