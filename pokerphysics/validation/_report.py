"""The outcome of a validation run, and the files that record it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pokerphysics._support.files import check_writable, checked_path, write_atomically
from pokerphysics._support.stored import Plain
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics._support.types import FilePath
from pokerphysics.validation import _templates
from pokerphysics.validation._claim import VERDICTS, Outcome, Verdict
from pokerphysics.validation._figures import Figure

FORMAT_VERSION = 1
FILES = ("report.html", "report.md", "junit.xml", "report.json")


@dataclass(frozen=True, eq=False, repr=False)
class Report(Tabular):
    """What `validate` found.

    Attributes
    ----------
    outcomes
        Each claim's outcome by its name, in the order of the report.
    mode, seconds
        "quick" or "full", and the time that the run took.
    environment
        The date, versions, hardware and seeds of the run.
    """

    outcomes: Mapping[str, Outcome]
    mode: str
    seconds: float
    environment: Mapping[str, Any]
    _figures: tuple[Figure, ...]
    _is_ours: bool = True

    def __repr__(self) -> str:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in self.counts.items() if count)
        return f"<Report {'passed' if self.passed else 'FAILED'} ({self.mode}): {counts}>"

    def _plain(self) -> Plain:
        return super()._plain() | {"_figures": list(map(vars, self._figures))}

    @classmethod
    def _attributes(cls, plain: Plain) -> Plain:
        return plain | {"_figures": tuple(Figure(**each) for each in plain["_figures"])}

    @property
    def counts(self) -> dict[Verdict, int]:
        """The number of claims with each verdict."""
        verdicts = [outcome.verdict for outcome in self.outcomes.values()]
        return {verdict: verdicts.count(verdict) for verdict in VERDICTS}

    @property
    def passed(self) -> bool:
        """Whether no claim failed."""
        return not self.counts["failed"]

    def write(self, folder: FilePath) -> None:
        """Write report.html, report.md, junit.xml, report.json and any figures into `folder`."""
        contents = [_templates.render(name, self, self._figures) for name in FILES[:-1]]
        contents.append(json.dumps(self._document(), indent=2, allow_nan=False) + "\n")
        for name, content in zip(FILES, contents, strict=True):
            write_atomically(Path(folder, name), content)
        for figure in self._figures:
            write_atomically(Path(folder, f"figure-{figure.number}.svg"), figure.whole)

    def _table(self) -> ResultTable:
        outcomes = self.outcomes.values()
        columns = {
            "claim": Column(list(self.outcomes)),
            "verdict": Column([each.verdict for each in outcomes]),
            "statement": Column([each.claim.statement for each in outcomes]),
            "published": Column([_templates.numbers(each.claim.published) for each in outcomes]),
            "ours": Column([_templates.ours(each) for each in outcomes]),
            "allowed": Column([_templates.allowed(each) for each in outcomes]),
            "note": Column([each.note for each in outcomes]),
            "seconds": Column([each.seconds for each in outcomes], "seconds"),
        }
        return ResultTable.of(self, columns, "mode", "passed", "seconds")

    def _document(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "mode": self.mode,
            "passed": self.passed,
            "counts": self.counts,
            "seconds": self.seconds,
            "environment": dict(self.environment),
            "claims": [_record(outcome) for outcome in self.outcomes.values()],
        }


def check_folder(folder: FilePath) -> None:
    """Refuse, before any claim is run, a folder in which a report could not be written."""
    for name in FILES:
        check_writable(checked_path(folder) / name)


def _record(outcome: Outcome) -> dict[str, Any]:
    claim = outcome.claim
    texts = ("name", "topic", "statement", "source", "quantity")
    return {
        **{key: getattr(claim, key) for key in texts},
        "verdict": outcome.verdict,
        "published": _numbers(claim.published),
        "corrected": None if claim.corrected is None else _numbers(claim.corrected),
        "found": None if claim.found is None else _numbers(claim.found),
        "evidence": claim.evidence,
        "ours": outcome.ours,
        "standard_errors": outcome.standard_errors,
        "tolerance": claim.tolerance,
        "reason": claim.reason,
        "allowed": outcome.allowed,
        "false_alarm_rate": outcome.false_alarm_rate,
        "note": outcome.note,
        "seconds": outcome.seconds,
    }


def _numbers(values: object) -> list[float]:
    return [float(value) for value in np.array(values, dtype=float, ndmin=1)]
