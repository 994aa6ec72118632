"""Saving the totals of a simulation, so that it can resume to the same result.

A checkpoint is a NumPy ``.npz`` archive without pickles. Raise `FORMAT_VERSION` whenever its
layout changes, or a seed would give other tournaments.
"""

import hashlib
import io
import json
import math
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.files import check_writable, write_atomically
from pokerphysics._support.types import Array, FilePath
from pokerphysics.simulation._cards.plan import Plan
from pokerphysics.simulation._cards.play import DONE
from pokerphysics.simulation._cards.totals import QUANTITIES, Moments, Totals

FORMAT = "pokerphysics simulation checkpoint"
FORMAT_VERSION = 1
_SECONDS_BETWEEN_SAVES = 5.0
_WORK_PER_SAVE = 50  # so that saving takes at most 2% of the time
_ROUNDING = 1e-9  # the most that two processors' exp and pow change a parameter or a result


class Checkpoint:
    """The checkpoint file of one plan, whose blinds may be `exponential`."""

    def __init__(self, path: FilePath, plan: Plan, exponential: bool) -> None:
        try:
            self._path = Path(path)
        except TypeError:
            raise InputError(f"checkpoint must be a path; got {checks.shown(path)}") from None
        check_writable(path)
        self._plan, self._exponential = plan, exponential
        self._parameters = _parameters(plan)
        self._saved = 0
        self._due = 0.0

    def resume(self, empty: Totals) -> Totals:
        """The totals in the file, or `empty` if there is no file yet."""
        try:
            if not self._path.exists():
                return empty
            if not self._path.is_file():
                raise ValueError
            with self._path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
                # NumPy stops where an array's header says, and so may never reach its checksum.
                if archive.zip is None or archive.zip.testzip() is not None:
                    raise ValueError
                self._check(json.loads(str(archive["header"])), archive["runs"])
                totals = _filled(empty, archive)
        except InputError:
            raise
        except Exception as error:  # zipfile and NumPy raise all kinds for a damaged archive
            raise InputError(
                f"{self._path} cannot be read as a checkpoint; choose another path, or delete it "
                "to start again"
            ) from error
        self._saved = totals.count
        return totals

    def save_if_due(self, totals: Totals) -> None:
        """Save the first batch, and then from time to time."""
        if (start := time.monotonic()) >= self._due:
            self.save(totals)
            cost = time.monotonic() - start
            self._due = start + max(_SECONDS_BETWEEN_SAVES, _WORK_PER_SAVE * cost)

    def save(self, totals: Totals) -> None:
        """Replace the file in one step, if there is anything new. A failure only warns."""
        if totals.count == self._saved:
            return
        header = {"format": FORMAT, "version": FORMAT_VERSION, "parameters": self._parameters}
        arrays: dict[str, Any] = {
            "header": json.dumps(header),
            "runs": totals.runs[: totals.count],
            "stacks": totals.stacks[: totals.count],
            **{f"moments.{name}": np.array(pair) for name, pair in totals.moments.items()},
        }
        buffer = io.BytesIO()
        np.savez(buffer, **arrays)
        try:
            write_atomically(self._path, buffer.getvalue())
        except InputError as error:  # on Windows, a virus scanner may hold the file for a moment
            warnings.warn(f"a checkpoint was skipped: {error}", RuntimeWarning, stacklevel=1)
        else:
            self._saved = totals.count

    def _check(self, header: dict[str, Any], records: Array) -> None:
        if header["format"] != FORMAT:
            raise ValueError
        if header["version"] != FORMAT_VERSION:
            raise InputError(
                f"{self._path} has checkpoint format {checks.shown(header['version'])}, not "
                f"{FORMAT_VERSION}; use the release that wrote it, or choose another path"
            )
        saved, ours = header["parameters"], dict(self._parameters)
        rounded = saved.get("rounded", {})
        alike = [n for n, digest in ours.pop("rounded").items() if rounded.get(n) == digest]
        changed = [n for n, value in ours.items() if n not in alike and not _same(saved[n], value)]
        if changed == ["blinds"] and not rounded and self._exponential and self._replays(records):
            return
        if changed:
            raise InputError(
                f"{self._path} is a checkpoint for other parameters ({', '.join(changed)}); "
                "repeat the original ones, or choose another path"
            )

    def _replays(self, records: Array) -> bool:
        """Whether the first batch comes out as saved, as only the same exponential makes it do.

        This is for a file with no rounded digests, from a processor with another exp.
        """
        runs = range(min(self._plan.batch_size, len(records)))
        batch = self._plan.play(runs, np.zeros(DONE + 1))
        return batch is not None and np.allclose(batch.runs, records[runs], _ROUNDING, 0)


def _same(saved: Any, value: Any) -> bool:
    if isinstance(value, float):
        return math.isclose(saved, value, rel_tol=_ROUNDING)
    return bool(saved == value)


def _filled(empty: Totals, archive: Any) -> Totals:
    runs, stacks = archive["runs"], archive["stacks"]
    empty.runs[: len(runs)], empty.stacks[: len(stacks)] = runs, stacks
    moments = {name: Moments(*archive[f"moments.{name}"]) for name in QUANTITIES}
    return Totals(len(runs), empty.runs, empty.stacks, moments)


def _parameters(plan: Plan) -> dict[str, Any]:
    rules = plan.rules
    return {
        "method": plan.method,
        "runs": plan.runs,
        "seed": plan.seed,
        "snapshots": list(plan.fractions),
        "players": rules.players,
        "seats": rules.seats,
        "stack": rules.stack * rules.unit,
        "blinds": _digest(rules.blinds),
        "q": rules.q,
        "evaluation": _digest(rules.evaluation),
        # Processors differ in the last bits of exp and pow, which single precision leaves out.
        "rounded": {
            "blinds": _digest(rules.blinds.astype(np.float32)),
            "evaluation": _digest(rules.evaluation.astype(np.float32)),
        },
    }


def _digest(values: NDArray[np.floating]) -> str:
    return hashlib.sha256(values.astype("<f8").tobytes()).hexdigest()
