"""Reading a user's strategy for one-card poker."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.checks import shown
from pokerphysics._support.errors import InputError
from pokerphysics._support.rational import Number, probability

RankStrategy: TypeAlias = str | Mapping[str, Number] | Sequence[Number] | NDArray[Any]

_CARD_NAMES = tuple("23456789TJQKA")
_SPAN = re.compile(r"(\w+)(?:\s*(\+)|\s*-\s*(\w+))?")


def rank_names(count: int) -> tuple[str, ...]:
    """The names of the ranks, lowest first: 2 to A if there are thirteen, else 1 to `count`."""
    return _CARD_NAMES if count == len(_CARD_NAMES) else tuple(map(str, range(1, count + 1)))


def read_strategy(name: str, strategy: object, ranks: Sequence[str]) -> list[Fraction]:
    """The probability of each rank. A rank that text or a mapping does not name gets 0."""
    if isinstance(strategy, str):
        return _from_entries(name, _entries(strategy), ranks)
    if isinstance(strategy, Mapping):
        return _from_entries(name, strategy.items(), ranks)
    if isinstance(strategy, np.ndarray):
        strategy = strategy.tolist()
    if isinstance(strategy, Sequence) and len(strategy) == len(ranks):
        return [probability(f"each of {name}", item) for item in strategy]
    raise InputError(
        f"{name} must be text such as '2,3:1/2,Q+', a mapping from ranks to probabilities, "
        f"or {len(ranks)} probabilities with the lowest rank first; got {shown(strategy)}"
    )


def _entries(text: str) -> Iterator[tuple[str, str]]:
    for entry in filter(str.strip, text.split(",")):
        span, colon, frequency = entry.partition(":")
        yield span, frequency if colon else "1"


def _from_entries(
    name: str, entries: Iterable[tuple[object, object]], ranks: Sequence[str]
) -> list[Fraction]:
    places = {rank: place for place, rank in enumerate(ranks)}
    if "T" in places:
        places["10"] = places["T"]
    chosen: dict[int, Fraction] = {}
    for span, value in entries:
        covered = _covered(name, str(span).strip(), places, ranks)
        frequency = probability(f"the probability of {str(span).strip()} in {name}", value)
        if repeated := chosen.keys() & covered:
            raise InputError(f"{name} names the rank {ranks[min(repeated)]} twice; name it once")
        chosen.update(dict.fromkeys(covered, frequency))
    return [chosen.get(place, Fraction(0)) for place in range(len(ranks))]


def _covered(name: str, span: str, places: Mapping[str, int], ranks: Sequence[str]) -> range:
    """The places of the ranks in "9", "9+" or "9-J"."""
    if match := _SPAN.fullmatch(span.upper()):
        first, upwards, last = match.groups()
        ends = (first, ranks[-1] if upwards else last or first)
        if all(end in places for end in ends):
            low, high = sorted(places[end] for end in ends)
            return range(low, high + 1)
    raise InputError(
        f"cannot read {shown(span)} in {name}: the ranks run from {ranks[0]} to {ranks[-1]}; "
        f"write entries such as {ranks[1]}, {ranks[1]}+, {ranks[0]}-{ranks[1]} or {ranks[0]}:1/2"
    )
