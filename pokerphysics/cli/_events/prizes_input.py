"""The stacks and money of ``pokerphysics prizes``: from files, or typed as in Ann=5k Bob=3k."""

import os
import re
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from pokerphysics._readers import Options, Reading, parse_amount, read_chip_list, read_payouts
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.prizes._deal import MAX_POOL, to_the_cent


def players(
    arguments: Sequence[str], options: Options
) -> tuple[list[str], Array, Reading[Any] | None]:
    """The names and stacks, and the reading if they come from a file."""
    reading = None
    if len(arguments) > 1 or _is_typed(arguments[0]):
        names, chips = typed_list("STACKS", arguments)
    else:
        reading = read_chip_list(arguments[0], options)
        names, chips = (
            list(compress(reading.value.names, reading.value.chips)),
            reading.value.stacks,
        )
    if chips.size < 2:
        raise InputError("a deal needs at least two stacks, such as 5000 3000")
    return [name or f"Player {number}" for number, name in enumerate(names, 1)], chips, reading


def prize_ladder(payouts: str, options: Options) -> tuple[Array, Reading[Any] | None]:
    """The amount for each place, and the reading if they come from a file."""
    if not _is_typed(payouts):
        reading = read_payouts(payouts, options)
        return reading.value, reading
    _, amounts = typed_list("--payouts", [payouts.replace("%", "")])
    if (rises := np.flatnonzero(np.diff(amounts) > 0)).size:
        above, below = amounts[rises[0] : rises[0] + 2]
        raise InputError(
            f"--payouts rise from {above:,.15g} to {below:,.15g} at place {rises[0] + 2}; give "
            "first place first, and part amounts that hold commas with spaces"
        )
    return amounts, None


def _is_typed(text: str) -> bool:
    """Whether an argument holds amounts, as opposed to naming a file or standard input."""
    amounts = "=" in text or re.fullmatch(r"(?:[\W\d]|(?<=\d)[kme])*", text, re.IGNORECASE)
    return bool(amounts) and text != "-" and not os.path.exists(text)  # noqa: PTH110 (Path's raises)


def typed_list(what: str, arguments: Sequence[str]) -> tuple[list[str], Array]:
    """The names, empty where none is given, and the amounts.

    Commas part the items unless spaces, semicolons or names do. Then they may be thousands marks.
    """
    text = ";".join(arguments).strip()
    if "=" in text:
        separator = r";|,\s|,(?=[^,;]*=)"
    else:
        separator = r"[;\s]" if re.search(r"[;\s]", text) else ","
    items = [item.strip(", ") for item in re.split(separator + r"|,(?=\d{4})", text)]
    pairs = [item.split("=", 1) if "=" in item else ["", item] for item in items if item]
    if not pairs:
        raise InputError(f"{what}: no amounts given; write a list such as 50,30,20")
    if separator == "," and any(re.match(r"0\d\d", cell) for _, cell in pairs):
        raise InputError(f"{what}: part amounts that hold commas with spaces, as in '5,000 3,000'")
    names = [" ".join("".join(filter(str.isprintable, name)).split()) for name, _ in pairs]
    return names, np.array([_typed_amount(what, cell) for _, cell in pairs])


def _typed_amount(what: str, text: str) -> float:
    """An amount such as 45k or $1,200, which may be 0."""
    return 0.0 if re.fullmatch(r"\s*[$€£]?0(?:\.0+)?\s*", text) else parse_amount(what, text)


def prize_table(amounts: Array, pool: str | None, notes: list[str]) -> Array:
    """The prizes in whole cents. If a `pool` is given, the `amounts` are percentages of it."""
    if pool is not None:
        percent = round(amounts.sum(), 9)
        if percent > 100:
            raise InputError(
                f"with --pool the payouts are percentages, but they add up to {percent:,.15g}; "
                "correct them, or leave --pool out"
            )
        if percent < 100:
            notes.append(f"the payouts add up to only {percent:.15g}% of --pool")
        amounts = amounts / 100 * _typed_amount("--pool", pool)
    if not 0.01 <= amounts.sum() <= MAX_POOL:
        raise InputError(
            f"the prizes must add up to between 0.01 and {MAX_POOL:,.0f}; got {amounts.sum():,.15g}"
        )
    return to_the_cent(amounts)


def left_to_play_for(leave: str, prizes: Array) -> float:
    """The money left to play for. It comes off first prize, which must stay the largest."""
    unit = prizes.sum() / 100 if leave.endswith("%") else 1
    kept = round(_typed_amount("--leave", leave.removesuffix("%")) * unit, 2)
    most = round(prizes[0] - prizes[1:2].sum(), 2)
    if kept > most:
        raise InputError(
            f"--leave can be at most {most:,.2f}, the gap between first and second prize; "
            f"got {kept:,.2f}"
        )
    return float(kept)
