"""Run the claims and gather the report."""

import os
import platform
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from time import perf_counter
from typing import Any

import pokerphysics as pp
from pokerphysics._readers.notes import Reading, printable
from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array, FilePath, Progress
from pokerphysics.model.tournament import Tournament
from pokerphysics.validation._claim import Claim, judge
from pokerphysics.validation._claims import CLAIMS
from pokerphysics.validation._figures import draw_figures
from pokerphysics.validation._lab import EXPERIMENTS, Lab
from pokerphysics.validation._model.claims import cross_checks
from pokerphysics.validation._report import Report, check_folder

_PACKAGES = ("numpy", "scipy", "sympy", "fipy", "numba", "matplotlib")


def validate(
    output: FilePath | None = None,
    *,
    full: bool = False,
    data: FilePath | Iterable[FilePath] = (),
    only: str | Iterable[str] | None = None,
    seed: int = 1,
    progress: Progress | None = None,
    tournament: Tournament | Mapping[str, Tournament] | None = None,
    claims: Claim | Iterable[Claim] | None = None,
) -> Report:
    """Recompute the claims of the sources, and check the methods against each other.

    Given a `tournament` or `claims`, it runs those in place of ours.

    Parameters
    ----------
    output
        A folder for the report as HTML, Markdown, JUnit XML and JSON. None writes nothing.
    full
        Simulate as many tournaments as the paper did, which takes minutes instead of seconds.
    data
        Files of real chip counts, to use in place of the shipped example.
    only
        The names of the claims to run, without the figures. None runs everything.
    seed
        The seed from which every simulation takes its own.
    progress
        Called with the fraction of the work that is done.
    tournament
        A model to cross-check: conservation, the orders of convergence, the equation against
        particles, and the scaling law against the late solution. Give several as a dict by name.
    claims
        Your own claims, made with `claim`.

    Returns
    -------
    Report
        A failed claim does not raise: look at ``passed``.
    """
    start = perf_counter()
    is_ours = tournament is None and claims is None
    models = _by_name(tournament)
    chosen = select(CLAIMS if is_ours else gather(tournament, claims), only)
    if output is not None:
        check_folder(output)
    if progress is not None:
        checks.function("progress", progress, "fraction")
    files = _listed(data)
    if files and not is_ours:
        raise InputError("only the claims of the sources use chip counts; leave the data out")
    meter = _Meter(progress, weight=(0.97 if full else 0.4) if is_ours else 0.0)
    lab = Lab(
        full=bool(full),
        seed=checks.integer("seed", seed, at_least=0),
        data=[stacks for file in files for stacks in _chip_lists(file)],
        progress=meter.simulated,
    )
    outcomes = []
    for done, claim in enumerate(chosen, start=1):
        outcomes.append(judge(claim, lab))
        meter.judged(done / len(chosen))
    figures, failures = draw_figures(lab) if is_ours and only is None else ((), ())
    report = Report(
        {outcome.claim.name: outcome for outcome in (*outcomes, *failures)},
        "full" if full else "quick",
        perf_counter() - start,
        _environment(lab, files, models),
        figures,
        is_ours,
    )
    if output is not None:
        report.write(output)
    if progress is not None:
        progress(1.0)
    return report


class _Meter:
    """Blends the share of the simulations and of the claims that are done into one fraction."""

    def __init__(self, progress: Progress | None, weight: float) -> None:
        self._progress, self._weight = progress, weight
        self._simulated = self._judged = 0.0

    def simulated(self, fraction: float) -> None:
        self._simulated = fraction
        self.judged(self._judged)

    def judged(self, fraction: float) -> None:
        self._judged = fraction
        if self._progress is not None:
            self._progress(0.98 * (self._weight * self._simulated + (1 - self._weight) * fraction))


def gather(tournament: object, claims: object) -> list[Claim]:
    """The cross-checks of one tournament or of several by name, then the user's own claims."""
    checks = [each for name, t in _by_name(tournament).items() for each in cross_checks(t, name)]
    return checks + ([] if claims is None else _listed(claims))


def _by_name(tournament: object) -> dict[str, object]:
    if isinstance(tournament, Mapping):
        return {str(name): each for name, each in tournament.items()}
    return {} if tournament is None else {"model": tournament}


def _chip_lists(file: Any) -> list[Array]:
    """The stacks in a file, or in a list that the command line has read with its own options."""
    return [file.value.stacks] if isinstance(file, Reading) else pp.events.read_stack_lists(file)


def select(claims: Sequence[Claim], only: str | Iterable[str] | None) -> Sequence[Claim]:
    """The claims with these names, or all of them, in the order of the report."""
    given: Sequence[object] = claims or [claims]  # no claims at all are refused too
    for each in given:
        if not isinstance(each, Claim):
            raise InputError(
                "claims must be a list of functions under the decorator @validation.claim(…); "
                f"got {checks.shown(each)}"
            )
    known = Counter(claim.name for claim in claims)
    if (most := known.most_common(1)[0])[1] > 1:
        raise InputError(f"two claims are named {checks.shown(most[0])}; rename a function")
    if only is None:
        return claims
    names = _listed(only)
    unknown = [name for name in names if not isinstance(name, str) or name not in known]
    if unknown or not names:
        problem = f"there is no claim {checks.shown(unknown[0])}" if unknown else "name a claim"
        if claims is CLAIMS:
            raise InputError(f"{problem}; `pokerphysics validate --list` shows them all")
        raise InputError(f"{problem}; choose from {', '.join(known)}")
    return [claim for claim in claims if claim.name in names]


def _listed(values: Any) -> list[Any]:
    """One value or several, as a list."""
    return (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )


def _environment(lab: Lab, files: Sequence[Any], models: Mapping[str, object]) -> dict[str, Any]:
    paths = dict.fromkeys(file.source if isinstance(file, Reading) else file for file in files)
    return {
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {
            "pokerphysics": pp.__version__,
            "python": platform.python_version(),
            **{package: metadata.version(package) for package in _PACKAGES},
        },
        "system": f"{platform.system()} {platform.machine()}",
        "processor": _processor(),
        "cores": os.cpu_count(),
        "seed": lab.seed,
        "simulations": {
            name: {"runs": EXPERIMENTS[name].runs[lab.full], "seed": seed}
            for name, seed in lab.seeds.items()
        },
        "data": [printable(Path(path).name) for path in paths],
        "tournaments": {name: repr(model) for name, model in models.items()},
    }


def _processor() -> str:
    linux = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", linux.read_text()) if linux.exists() else None
    return model[1] if model else platform.processor() or "unknown"
