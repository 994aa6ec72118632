"""Lists of stacks or prizes in an argument: typed, as in 50,30,20, or in the file that it names."""

import os
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from pokerphysics._readers import Options, Reading, parse_amount, read_payouts
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array

# Nobody means a list whose largest amount is more times its smallest, if it has another reading.
_WIDEST_SPREAD = 300


def prize_ladder(payouts: str, options: Options) -> tuple[Array, Reading[Any] | None]:
    """The amount for each place, and the reading if they come from a file."""
    if not is_typed(payouts):
        reading = read_payouts(payouts, options)
        return reading.value, reading
    text = payouts.replace("%", "")
    decimals = sum(map(float, re.findall(r"\d+(?:\.\d+)?", text)))
    if "%" in payouts or options.decimal == "." or abs(decimals - 100) < 0.1:
        text = re.sub(r"\.\d{3}\b", r"\g<0>0", text)  # 46.875 is a share, and not 46,875
    _, amounts = typed_list("--payouts", [text])
    if (rises := np.flatnonzero(np.diff(amounts) > 0)).size:
        above, below = amounts[rises[0] : rises[0] + 2]
        raise InputError(
            f"--payouts rise from {above:,.15g} to {below:,.15g} at place {rises[0] + 2}; give "
            "first place first, and part amounts that hold commas with spaces"
        )
    return amounts, None


def is_typed(text: str) -> bool:
    """Whether an argument holds amounts, as opposed to naming a file or standard input."""
    amounts = "=" in text or re.fullmatch(r"(?:[\W\d]|(?<=\d)[kme])*", text, re.IGNORECASE)
    return bool(amounts) and text != "-" and not os.path.exists(text)  # noqa: PTH110 (Path's raises)


def typed_list(
    what: str, arguments: Sequence[str], *, in_order: bool = True
) -> tuple[list[str], Array]:
    """The names, empty where none is given, and the amounts.

    Commas part the items unless spaces, semicolons or names do. Then they may be thousands marks.
    A list that could be read both ways is refused, unless it is one that people give `in_order`
    of size, and it is so if every comma parts two items.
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
    amounts = np.array([typed_amount(what, cell) for _, cell in pairs])
    steps = np.diff(amounts)
    if separator == "," and not (in_order and (all(steps <= 0) or all(steps >= 0))):
        _refuse_two_readings(what, text, amounts)
    return [" ".join("".join(filter(str.isprintable, name)).split()) for name, _ in pairs], amounts


def _refuse_two_readings(what: str, text: str, parted: Array) -> None:
    """Refuse a list such as 12,500,8,200, of which some commas may be inside the amounts."""
    if re.search(r"(?<![\d.])\d{4}", text):  # who writes 5000 does not write 12,500
        return
    for most_marks in (2, 1):
        grouped = rf"[$€£]?[1-9]\d{{0,2}}(?:,\d{{3}}){{1,{most_marks}}}(?:\.\d+)?|\d+,\d\d?[km]"
        items = re.findall(rf"(?i)(?:{grouped})(?![^,])|[^,]+", text)
        joined = np.array([typed_amount(what, item) for item in items])
        if 1 < joined.size < parted.size and _spread(joined) < max(_spread(parted), _WIDEST_SPREAD):
            raise InputError(
                f"{what}: the commas have two readings; for {joined.size} amounts write "
                f"'{' '.join(items)}', and for {parted.size} write '{text.replace(',', ' ')}'"
            )


def _spread(amounts: Array) -> float:
    return float(amounts.max() / amounts[amounts > 0].min())


def typed_amount(what: str, text: str) -> float:
    """An amount such as 45k or $1,200, which may be 0."""
    return 0.0 if re.fullmatch(r"\s*[$€£]?0(?:\.0+)?\s*", text) else parse_amount(what, text)
