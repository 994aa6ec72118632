"""Fill the HTML, Markdown and JUnit templates, keeping text as text in each."""

import base64
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from pokerphysics.validation._claim import FALSE_ALARM_RATE, OURS, REGRESSION, Outcome


def render(name: str, report: Any, figures: Sequence[Any]) -> str:
    """The text of the named file for a report."""
    environment = Environment(
        loader=PackageLoader("pokerphysics.validation"),
        autoescape=select_autoescape(["html.jinja", "xml.jinja"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        numbers=numbers, ours=ours, allowed=allowed, markdown=_markdown, base64=_base64
    )
    topics: dict[str, list[Outcome]] = {}
    for outcome in report.outcomes.values():
        topics.setdefault(outcome.claim.topic, []).append(outcome)
    text = environment.get_template(f"{name}.jinja").render(
        report=report,
        topics=topics,
        figures=figures,
        is_ours=report._is_ours,
        own_sources=(OURS, REGRESSION),
        false_alarm_rate=FALSE_ALARM_RATE,
        statistical=sum(bool(o.standard_errors) for o in report.outcomes.values()),
    )
    # XML cannot hold control characters, U+FFFE or U+FFFF, nor UTF-8 a file name's stray bytes.
    return re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", " ", text)


def numbers(values: float | Sequence[float]) -> str:
    """One value or several, with the truth values as yes and no."""
    items = values if isinstance(values, Sequence) else [values]
    return ", ".join(("no", "yes")[v] if isinstance(v, bool) else _number(v) for v in items)


def ours(outcome: Outcome) -> str:
    """Our values. Of a long list that should all be equal, only the one that fits worst."""
    published = outcome.claim.published
    if not outcome.standard_errors:
        kinds = published if isinstance(published, Sequence) else [published] * len(outcome.ours)
        pairs = zip(outcome.ours, kinds, strict=False)
        return numbers([bool(v) if isinstance(kind, bool) else v for v, kind in pairs]) or "–"
    texts = list(map(_with_error, outcome.ours, outcome.standard_errors))
    if len(texts) > 3 and not isinstance(published, Sequence):
        excess = np.abs(np.subtract(outcome.ours, published)) - outcome.allowed
        return f"{texts[excess.argmax()]} (worst of {len(texts)})"
    return ", ".join(texts)


def allowed(outcome: Outcome) -> str:
    """The difference allowed, as a range if it is not the same for every value."""
    ends = outcome.allowed or (outcome.claim.tolerance,)
    return " to ".join(dict.fromkeys(f"{end:.2g}" for end in (min(ends), max(ends))))


def _number(value: float) -> str:
    return f"{value + 0.0:.2g}" if abs(value) < 1e-3 else f"{value:.7g}"


def _with_error(value: float, error: float) -> str:
    decimals = max(1 - math.floor(math.log10(error)), 0) if error else 4
    return f"{value:.{decimals}f} ± {error:.{decimals}f}"


def _markdown(text: object) -> str:
    return re.sub(r"([\\`*_\[\]<>|$&~])", r"\\\1", " ".join(str(text).split()))


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
