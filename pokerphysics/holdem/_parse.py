"""Read range notation, in the standard dialect or the shorthand one."""

import math
import re
from typing import Literal, TypeAlias

import numpy as np

from pokerphysics._support.checks import shown
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.holdem._cards import (
    ACE,
    CARD_PATTERN,
    COMBOS,
    COMBOS_OF_HAND,
    RANKS,
    Integers,
    hand_name,
    read_hand,
)
from pokerphysics.holdem._order import HANDS_BY_EQUITY

Dialect: TypeAlias = Literal["standard", "shorthand"]
DIALECTS: tuple[Dialect, ...] = ("standard", "shorthand")
MAX_CHARACTERS = 100_000

_ROUNDED_ONE = 1.01  # exports add up rounded frequencies, so a full weight can be just above 1

_NUMBER = r"(?:\d{1,20}(?:\.\d{0,30})?|\.\d{1,30})"
_RANK = f"([{RANKS}])"
_HAND = f"{_RANK}{_RANK}([SO]?)"
_TOP_COMBOS = np.cumsum([COMBOS_OF_HAND[hand].size for hand in HANDS_BY_EQUITY])


def parse(text: str, dialect: Dialect) -> Array:
    """The weight of each combo. Where tokens overlap, the later one sets the weight."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a range may have at most {MAX_CHARACTERS:,} characters; shorten it")
    tokens = _tokens(text)
    _check_percentages(tokens)
    weights = _weights(tokens, dialect)
    if dialect == "standard":
        _check_pluses(tokens, weights)
    return weights


def _weights(tokens: list[str], dialect: Dialect) -> Array:
    weights = np.zeros(COMBOS)
    for token in tokens:
        hands, mark, weight = _parts(token)
        combos = _combos(hands, dialect)
        if combos is None:
            raise InputError(f"unknown token {shown(token)} in the range; {_remedy(hands)}")
        weights[combos] = _weight(token, weight, is_percent=mark == "@") if mark else 1.0
    return weights


def _check_pluses(tokens: list[str], weights: Array) -> None:
    """Refuse "65s+", which is 65s alone to some and AKs-65s to others, unless both agree."""
    climbing = [_climbed(token) for token in tokens]
    if climbing == tokens:
        return
    differs = _weights(climbing, "standard") != weights
    for token, span in zip(tokens, climbing, strict=True):
        if span != token and differs[_weights([_parts(span)[0]], "standard") > 0].any():
            hands, span_hands = _parts(token)[0], _parts(span)[0]
            raise InputError(
                f"{shown(hands)} in the range has two readings; write {hands[:-1]} for that hand "
                f"alone, and {span_hands} or the dialect 'shorthand' to climb the connectors"
            )


def _climbed(token: str) -> str:
    """A connector with a plus, such as "65s+", as the span "AKs-65s"; any other token as it is."""
    hands, mark, weight = _parts(token)
    if match := re.fullmatch(rf"{_HAND}\+", hands.upper().replace("10", "T")):
        high, low = _ranks(match[1], match[2])
        if high - low == 1:
            return f"AK{match[3].lower()}-{hands[:-1]}{mark}{weight}"
    return token


def _tokens(text: str) -> list[str]:
    """The tokens in order. Those between "[50]" and "[/50]" are given the weight ":50%"."""
    tokens, start = [], 0
    for group in re.finditer(rf"\[({_NUMBER})\]([^\[\]]*)\[/\1\]", text):
        tokens += _split(text[start : group.start()])
        tokens += [f"{token}:{group[1]}%" for token in _split(group[2])]
        start = group.end()
    return tokens + _split(text[start:])


def _parts(token: str) -> tuple[str, str, str]:
    """The hands of a token, the mark before its weight, and the weight."""
    return token.partition("@" if "@" in token else ":")


def _check_percentages(tokens: list[str]) -> None:
    """Refuse "@0.5" unless another weight after an "@" shows that they are not fractions."""
    matches = (re.fullmatch(f".+@({_NUMBER})", token) for token in tokens)
    bare = [match for match in matches if match and float(match[1])]
    if bare and all(float(match[1]) <= 1 for match in bare):
        raise InputError(
            f"{shown(bare[0][0])} in the range has two readings; write the weight as "
            f":{bare[0][1]} for a fraction, or as @{bare[0][1]}% for a percentage"
        )


def _split(text: str) -> list[str]:
    """Split at commas and spaces, other than the spaces in "Ah Kh", "A5s - A2s" or "top 5 %"."""
    text = re.sub("[–—−]", "-", " ".join(re.sub("[{}]", ",", text).split()))
    text = re.sub(r" (?=[-:@+%])|(?<=[-:@]) |\btop ?(?=[\d.]+ ?%)", "", text, flags=re.I)
    two_cards = rf"(?<![^ ,;])({CARD_PATTERN}) ({CARD_PATTERN})(?![^ ,;:@])"
    return re.findall("[^ ,;]+", re.sub(two_cards, r"\1\2", text, flags=re.I))


def _remedy(token: str) -> str:
    if _combos(token, "shorthand") is not None:
        return "it is shorthand, so choose the dialect 'shorthand'"
    if re.fullmatch(CARD_PATTERN, token, re.I):
        return "it is one card, so write both cards of a hand together, such as AhKh"
    return "write hands like 55+, ATs+, KQo, Axs, A5s-A2s, T9s-65s, AhKh, QQ:0.5 or 15%"


def _weight(token: str, text: str, *, is_percent: bool) -> float:
    weight = math.inf
    if match := re.fullmatch(rf"({_NUMBER}(?:[eE][-+]?\d+)?)(%?)", text):
        weight = float(match[1]) / (100 if match[2] or is_percent else 1)
    elif match := re.fullmatch(r"(\d{1,20})/([1-9]\d{0,19})", text):
        weight = int(match[1]) / int(match[2])
    if weight > _ROUNDED_ONE:
        raise InputError(f"the weight in {shown(token)} must be from 0 to 1, such as 0.5 or 50%")
    return min(weight, 1.0)


def _combos(token: str, dialect: Dialect) -> Integers | None:
    """The combos that a token without its weight names, or None if it is not in the dialect."""
    if re.fullmatch(CARD_PATTERN * 2, token, re.I):
        return np.array([read_hand(f"the hand {token}", token)])
    hands = _hands(token.upper(), dialect)
    if hands is None:
        return None
    return np.concatenate([np.empty(0, np.int64), *(COMBOS_OF_HAND[hand] for hand in hands)])


def _hands(token: str, dialect: Dialect) -> list[str] | None:
    if token in ("RANDOM", "ANY"):
        return list(HANDS_BY_EQUITY)
    if match := re.fullmatch(f"(?:({_NUMBER})%?-)?({_NUMBER})%", token):
        start, stop = float(match[1] or 0), float(match[2])
        if not start <= stop <= 100:
            raise InputError(f"cannot take {shown(token)} of the hands; write 15% or 5%-15%")
        return list(HANDS_BY_EQUITY[_top_hands(start) : _top_hands(stop)])
    token = token.replace("10", "T")
    return _shorthand(token) if dialect == "shorthand" else _standard(token)


def _top_hands(percent: float) -> int:
    """How many of the best starting hands come nearest to this percentage of all combos."""
    if percent == 0:
        return 0
    return 1 + int(np.argmin(np.abs(_TOP_COMBOS - percent / 100 * COMBOS)))


def _standard(token: str) -> list[str] | None:
    if match := re.fullmatch(rf"{_HAND}(\+?)", token):
        high, low = first = last = _ranks(match[1], match[2])
        if match[4]:
            last = (ACE, ACE) if high == low else (high, high - 1)
        return _span(first, last, match[3])
    if (match := re.fullmatch(f"{_HAND}-{_HAND}", token)) and {match[3], match[6]} != {"S", "O"}:
        kind = match[3] or match[6]  # one suffix serves both ends, as in KQ-76s
        return _span(_ranks(match[1], match[2]), _ranks(match[4], match[5]), kind)
    return _any_kicker(token)


def _any_kicker(token: str) -> list[str] | None:
    """The hands of "Kx", "Kxs+" or "Axo-Qxo", in which x is any card below the top one."""
    match = re.fullmatch(rf"{_RANK}[X*]([SO]?)(?:(\+)|-{_RANK}[X*]\2)?", token)
    if not match:
        return None
    top, bottom = _ranks(match[1], "A" if match[3] else match[4] or match[1])
    pairs = [(high, low) for high in range(bottom, top + 1) for low in range(high)]
    return [hand_name(*pair, kind) for pair in pairs for kind in match[2].lower() or "so"] or None


def _shorthand(token: str) -> list[str] | None:
    """Shorthand adds "A85" to the standard tokens, and reads "AT" and "65s+" in its own way."""
    if match := re.fullmatch(f"{_RANK}{_RANK}{_RANK}?", token):
        high, offsuit, suited = (RANKS.index(rank or match[2]) for rank in match.groups())
        if high > max(offsuit, suited):
            return [
                hand_name(high, low, kind)
                for kind, lowest in (("o", offsuit), ("s", suited))
                for low in range(lowest, high)
            ]
        if match[3] is None and high < offsuit:
            return _shorthand(token[::-1])
    return _standard(_climbed(token).upper())


def _ranks(first: str, second: str) -> tuple[int, int]:
    a, b = RANKS.index(first), RANKS.index(second)
    return max(a, b), min(a, b)


def _span(first: tuple[int, int], last: tuple[int, int], kind: str) -> list[str] | None:
    """The hands from one to another, which must share their top card or the gap below it."""
    (high, low), (last_high, last_low) = sorted((first, last))
    is_pair = high == low
    if is_pair != (last_high == last_low) or (is_pair and kind):
        return None
    steps = range(last_low - low + 1)
    if high == last_high:
        ranks = [(high, low + step) for step in steps]
    elif high - low == last_high - last_low:
        ranks = [(high + step, low + step) for step in steps]
    else:
        return None
    return [hand_name(*pair, each) for pair in ranks for each in kind.lower() or "so"]
