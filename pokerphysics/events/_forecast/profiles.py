"""How a kind of event plays. The named profiles are fitted by ``scripts/fit_profiles.py``."""

import json
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from importlib import resources
from typing import Self

from pokerphysics._support import checks
from pokerphysics._support.stored import Stored

HOME_FIELD = 40  # up to so many people, an event is taken for a home game


@dataclass(frozen=True)
class Profile(Stored):
    """The way in which a field plays, for `forecast`.

    Parameters
    ----------
    sigma
        The standard deviation of a stack per deal from small pots, in effective blinds: a number,
        or a function ``sigma(time, depth)`` as in `Tournament`.
    all_in_rate
        Called all-ins per player per deal: a number, or such a function.
    deals_per_hour
        The pace of a table.
    seats
        Players at a full table. They all pay an ante, and they make the final table.
    ante_weight
        The effective blind is the big blind plus this share of the table's antes.
    spread
        The standard deviation of ln(players left) between like events, beyond the scatter of a
        small count.
    name
        What results call the profile.
    slowest_doubling
        The all-in rate holds for sheets whose blinds double within so many minutes. On a slower one
        stacks stay deeper, and the rate falls in proportion. It also falls while a starting stack
        is over 500 big blinds. None keeps the rate on any sheet.

    Examples
    --------
    >>> from dataclasses import replace
    >>> slow_game = replace(Profile.named("live"), deals_per_hour=22)
    """

    _: KW_ONLY
    sigma: float | Callable[[float, float], float]
    all_in_rate: float | Callable[[float, float], float]
    deals_per_hour: float
    seats: int = 9
    ante_weight: float = 1 / 3
    spread: float = 0.2
    name: str = field(default="custom", compare=False)
    slowest_doubling: float | None = None

    def __post_init__(self) -> None:
        checked = {
            "deals_per_hour": checks.number(
                "deals_per_hour", self.deals_per_hour, at_least=0.1, at_most=10_000
            ),
            "seats": checks.integer("seats", self.seats, at_least=2, at_most=10),
            "ante_weight": checks.number("ante_weight", self.ante_weight, at_least=0, at_most=10),
            "spread": checks.number("spread", self.spread, at_least=0, at_most=1),
        }
        if (slowest := self.slowest_doubling) is not None:
            checked["slowest_doubling"] = checks.number("slowest_doubling", slowest, above=0)
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @classmethod
    def named(cls, name: str) -> Self:
        """The fitted profile ``"home"``, ``"live"`` or ``"online"``."""
        text = resources.files("pokerphysics.events").joinpath("profiles.json").read_text("utf-8")
        fitted = json.loads(text)["profiles"]
        return cls(**fitted[checks.choice("profile", name, fitted)], name=name)


def usual_profile(people: int) -> str:
    """The name of the profile that suits an event of this size, if it is not online."""
    return "home" if people <= HOME_FIELD else "live"
