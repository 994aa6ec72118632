"""What a claim is, and how it is judged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any, Literal, NoReturn, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from pokerphysics._support import checks
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.stored import Plain, Stored
from pokerphysics._support.types import Array
from pokerphysics.simulation import Estimate, Simulation

Verdict: TypeAlias = Literal["confirmed", "corrected", "not reproduced", "failed", "skipped"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
OURS = "Cross-check"
REGRESSION = "Regression value"

FALSE_ALARM_RATE = 1e-4
"""The chance that a true statistical claim fails, were the seed drawn afresh."""


class Skip(Exception):
    """Raised, with the reason, by a claim that cannot be tested in this run."""


@dataclass(frozen=True)
class Measured(Stored):
    """Our value or values, with a standard error from `samples` independent tournaments if any."""

    value: ArrayLike
    error: ArrayLike = 0.0
    samples: int = 0
    note: str = ""

    def allowance(self, tolerance: float) -> Array:
        """The difference allowed for each value, at a false-alarm rate of 1e-4 for them all."""
        tail = FALSE_ALARM_RATE / (2 * np.size(self.value))
        multiple = -special.stdtrit(self.samples - 1 if self.samples else np.inf, tail)
        return np.asarray(tolerance + multiple * np.asarray(self.error))

    @classmethod
    def of(
        cls,
        estimates: Sequence[Estimate[float] | None],
        runs: Sequence[Simulation],
        scale: float = 1,
    ) -> "Measured":
        """Estimates from these simulations, times `scale`."""
        found = [(e.value, e.error) if e else (np.nan, np.nan) for e in estimates]
        values, errors = scale * np.transpose(found)
        return cls(values, errors, min(run.runs for run in runs))


@dataclass(frozen=True, kw_only=True)
class Claim(Stored):
    """A statement that a number can settle.

    Attributes
    ----------
    name, topic
        An identifier, and the section of the report.
    statement, source
        What is claimed, and where.
    quantity
        What the numbers are.
    published
        The value or values that the source gives or implies.
    tolerance, reason
        The absolute difference allowed, and why. A standard error widens it, by the multiple that
        gives a false-alarm rate of 1e-4 over all the claim's values together.
    corrected, evidence
        Where the source is wrong: the right value, and why it is right.
    found
        Where the source says too little to be called wrong: the value that we find instead.
        `evidence` then says what is missing.
    """

    name: str
    topic: str
    statement: str
    source: str
    quantity: str
    published: float | Sequence[float]
    tolerance: float
    reason: str
    corrected: float | Sequence[float] | None = None
    evidence: str = ""
    found: float | Sequence[float] | None = None
    _measure: Callable[[Any], Measured | ArrayLike] = field(repr=False, compare=False)

    def _plain(self) -> Plain:
        return super()._plain() | ({"_measure": None} if self._measure is _unmeasured else {})

    @classmethod
    def _attributes(cls, plain: Plain) -> Plain:
        return plain | {"_measure": plain["_measure"] or _unmeasured}

    @property
    def expected(self) -> float | Sequence[float]:
        """The value that ours must match."""
        return next(v for v in (self.corrected, self.found, self.published) if v is not None)


@dataclass(frozen=True)
class Outcome(Stored):
    """The verdict on a claim, with our values and the difference allowed for each."""

    claim: Claim
    verdict: Verdict
    ours: tuple[float, ...] = ()
    standard_errors: tuple[float, ...] = ()
    allowed: tuple[float, ...] = ()
    note: str = ""
    seconds: float = 0.0

    @property
    def false_alarm_rate(self) -> float | None:
        """The chance that this claim fails although it is true; None if it is not statistical."""
        return FALSE_ALARM_RATE if self.standard_errors else None


def judge(claim: Claim, lab: object) -> Outcome:
    """Measure a claim. Whatever goes wrong in it fails this claim and no other."""
    start, measure, claim = perf_counter(), claim._measure, replace(claim, _measure=_unmeasured)
    try:
        found = measure(lab)
        if isinstance(found, Estimate):
            found = Measured(found.value, found.error)
        return _compare(claim, found if isinstance(found, Measured) else Measured(found), start)
    except Skip as reason:
        return Outcome(claim, "skipped", note=str(reason), seconds=perf_counter() - start)
    except Exception as error:
        how = "Refused" if isinstance(error, InputError | ConvergenceError) else "Crashed"
        note = f"{how} with {type(error).__name__}: {error}"
        return Outcome(claim, "failed", note=note, seconds=perf_counter() - start)


def _compare(claim: Claim, found: Measured, start: float) -> Outcome:
    ours = np.array(found.value, dtype=float, ndmin=1)
    errors = np.broadcast_to(np.asarray(found.error, dtype=float), ours.shape)
    if ours.ndim != 1 or ours.size == 0 or not np.isfinite([ours, errors]).all():
        raise ValueError(f"the measurement is not a list of finite numbers: {found}")
    for expected in (claim.published, claim.expected):
        if np.size(expected) not in (1, ours.size):
            raise ValueError(f"{ours.size} values were measured, but {np.size(expected)} declared")
    if (errors < 0).any() or found.samples == 1:
        raise ValueError("standard errors cannot be negative, or come from one sample")
    allowed = replace(found, error=errors).allowance(claim.tolerance)

    def agrees(expected: float | Sequence[float]) -> bool:
        return bool((np.abs(ours - np.broadcast_to(expected, ours.shape)) <= allowed).all())

    verdict: Verdict = "failed"
    if claim.corrected is None and claim.found is None:
        verdict = "confirmed" if agrees(claim.published) else "failed"
    elif agrees(claim.expected) and not agrees(claim.published):  # it must be told apart
        verdict = "corrected" if claim.found is None else "not reproduced"
    return Outcome(
        claim,
        verdict,
        ours=tuple(ours.tolist()),
        standard_errors=tuple(errors.tolist()) if errors.any() else (),
        allowed=tuple(allowed.tolist()),
        note=found.note,
        seconds=perf_counter() - start,
    )


def claim(
    statement: str,
    source: str = OURS,
    *,
    published: float | Sequence[float],
    within: tuple[float, str],
    quantity: str = "",
    corrected: tuple[float | Sequence[float], str] | None = None,
    not_reproduced: tuple[float | Sequence[float], str] | None = None,
    topic: str = "Claims",
) -> Callable[[Callable[[], Measured | ArrayLike]], Claim]:
    """Make the decorated function a `Claim` for `validate`, named after the function.

    The function takes no argument. It returns a number, a list of numbers, an `Estimate` or a
    `Measured`, or raises `Skip`.

    Parameters
    ----------
    statement, source
        What is claimed, and where. The default source is "Cross-check".
    published
        The value or values that are claimed. One value stands for all that are measured.
    within
        The absolute difference allowed, and the reason for it.
    quantity
        What the numbers are.
    corrected
        If the source is wrong: the right value, and the evidence.
    not_reproduced
        If the source says too little to be called wrong: the value found, and what is missing.
    topic
        The section of the report.
    """
    texts = {"statement": statement, "source": source, "quantity": quantity, "topic": topic}
    for name, text in texts.items():
        if not isinstance(text, str):
            raise InputError(f"a claim's {name} must be text; got {checks.shown(text)}")
    if corrected is not None and not_reproduced is not None:
        raise InputError("a claim is either corrected or not_reproduced; give one of them")
    tolerance, reason = _explained("within", within)
    right, evidence = (None, "") if corrected is None else _explained("corrected", corrected)
    found = None
    if not_reproduced is not None:
        found, evidence = _explained("not_reproduced", not_reproduced)
    fields: dict[str, Any] = {
        **texts,
        "published": _values("published", published),
        "tolerance": checks.number("the tolerance in within", tolerance, at_least=0),
        "corrected": right,
        "found": found,
    }

    def declare(measure: Callable[[], Measured | ArrayLike]) -> Claim:
        checks.function("a claim", measure)
        return Claim(
            name=_name(measure),
            reason=reason,
            evidence=evidence,
            _measure=lambda _: measure(),
            **fields,
        )

    return declare


def _name(measure: object) -> str:
    return str(getattr(measure, "__name__", "claim")).strip("_<>").replace("_", "-")


def _unmeasured(_: object = None) -> NoReturn:
    """Stands in for the function of a claim in a report, so that the report can be pickled."""
    raise InputError("a claim taken from a report has no function; pass the claim as declared")


def _explained(name: str, pair: object) -> tuple[float | tuple[float, ...], str]:
    match pair:
        case (value, str(reason)):
            return _values(name, value), reason
    raise InputError(
        f'{name} must be a value and its reason, such as (0.01, "Two decimals."); '
        f"got {checks.shown(pair)}"
    )


def _values(name: str, values: Any) -> float | tuple[float, ...]:
    """Finite numbers as Python's own, among which True and False stay what they are."""
    items = np.array(values, dtype=object, ndmin=1).tolist()
    if not items:
        raise InputError(f"{name} must be a number or a list of numbers; got an empty list")
    checked = [bool(v) if isinstance(v, bool | np.bool_) else checks.number(name, v) for v in items]
    return tuple(checked) if np.ndim(values) else checked[0]


class Topic:
    """A section of our own report. Its claims' functions take the computations that they share."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.claims: list[Claim] = []

    def claim(self, *texts: str, **details: Any) -> Callable[[Callable[[Any], Any]], None]:
        """Add the decorated function as a claim. The arguments are those of `claim`."""

        def declare(measure: Callable[[Any], Any]) -> None:
            declared = claim(*texts, topic=self.title, **details)(_unmeasured)
            self.claims.append(replace(declared, name=_name(measure), _measure=measure))

        return declare
