"""How ``forecast`` and ``design`` show a forecast."""

import math
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

from pokerphysics.cli._events.forecast_options import DAY
from pokerphysics.cli._shared.output import Item

if TYPE_CHECKING:
    from pokerphysics._support.types import Array
    from pokerphysics.events import Forecast, Levels, Milestone, Outlook

_PLAY = (
    "{name}: σ = {sigma:.3g}, all-in rate {all_in_rate:.3g}, {deals_per_hour:.3g} deals an hour, "
    "{seats} seats"
)


def summary(result: "Forecast", first_deal: float | None) -> list[Item]:
    """The profile, any level length that was found, and the milestones."""
    length = result.level_minutes
    return [
        Item("profile", "profile", asdict(result.profile), _PLAY.format_map),
        Item("level_minutes", "level length" if length else None, length, "{:g} minutes".format),
        _milestone("bubble", result.bubble, first_deal),
        _milestone("final_table", result.final_table, first_deal),
        _milestone("finish", result.finish, first_deal),
    ]


def _milestone(key: str, moment: "Milestone | None", first_deal: float | None) -> Item:
    if moment is None:
        return Item(key, None, None)
    text = milestone_text(first_deal, moment)
    return Item(key, key.replace("_", " "), asdict(moment), lambda _: text)


def milestone_text(first_deal: float | None, moment: "Milestone") -> str:
    """When a milestone comes, with its interval and its level."""
    when, earliest, latest = (
        clock(first_deal, minutes)
        for minutes in (moment.clock_minutes, moment.earliest, moment.latest)
    )
    preposition = "after" if first_deal is None else "at"
    return f"{preposition} {when} (90%: {earliest} to {latest}), in level {moment.level}"


def colour_ups(levels: dict[float, int]) -> Item:
    """The level after which each chip leaves play."""
    moments = dict.fromkeys(levels.values())
    text = "; ".join(f"{chips_leaving(levels, level)} after level {level}" for level in moments)
    rows = [{"chip": chip, "after_level": level} for chip, level in levels.items()]
    return Item("colour_ups", "colour up" if levels else None, rows, lambda _: text)


def chips_leaving(levels: dict[float, int], level: int) -> str:
    """The chips that leave after this level, such as "25s and 100s"; empty if none do."""
    return " and ".join(f"{chips_text(chip)}s" for chip, after in levels.items() if after == level)


def prospects(mine: "Outlook", result: "Forecast") -> Item:
    """One player's chances, on a few lines."""
    chances = {
        "cashes": mine.cash,
        "makes the final table": mine.final_table if result.final_table else None,
        "wins": mine.win,
    }
    lines = [
        f"{mine.stack:,.10g} chips",
        ", ".join(f"{what} {_percent(p)}" for what, p in chances.items() if p is not None),
        f"lasts {clock(None, mine.minutes)} of play on average",
    ]
    if mine.value is not None:
        money = f",.{0 if mine.value >= 100 else 2}f"
        error = f" ± {mine.value_error:{money}}" if mine.value_error else ""
        lines.append(f"is worth {mine.value:{money}}{error} in prizes")
    return Item("my_stack", "my stack", asdict(mine), lambda _: "\n".join(lines))


def counts(players_left: "Array", fewest: "Array", most: "Array") -> list[Item]:
    """The columns of the players left and their interval."""
    return [
        Item("players_left", "players\nleft", players_left, ".0f", round),
        Item("fewest", "90%\nfewest", fewest, ".0f", round),
        Item("most", "90%\nmost", most, ".0f", round),
    ]


def table(levels: "Levels", first_deal: float | None) -> list[Item]:
    """The field and its stacks, level by level."""
    return [
        Item("level", "level", levels.number),
        Item("big_blind", "big\nblind", levels.big_blind, _short, rounded),
        Item("minutes", None, levels.minutes, rounded=_minutes),
        Item("clock_minutes", "ends", levels.clock_minutes, partial(clock, first_deal), _minutes),
        *counts(levels.players_left, levels.fewest, levels.most),
        Item("mean_stack", "mean\nstack", levels.mean_stack, _short, rounded),
        Item("depth", "in\nBB", levels.depth, ".0f", lambda depth: whole(round(depth, 1))),
        Item("short_stack", "short", levels.short_stack, _short, rounded),
        Item("median_stack", "median", levels.median_stack, _short, rounded),
        Item("leader", "leader", levels.leader, _short, rounded),
        Item("small_blind", None, levels.small_blind, rounded=rounded),
        Item("ante", None, levels.ante, rounded=rounded),
    ]


def clock(first_deal: float | None, minutes: float) -> str:
    """The time of day, with +1 for the next day; or hours and minutes since the first deal."""
    if first_deal is None:
        return "{}:{:02d}".format(*divmod(round(minutes), 60))
    days, time = divmod(round(first_deal + minutes), DAY)
    return "{:02d}:{:02d}".format(*divmod(time, 60)) + (f"+{days}" if days else "")


def rounded(chips: float) -> float:
    """Whole chips, or three digits of a small amount. A stake such as 112.5 stays as it is."""
    if chips != round(chips, 2):
        chips = round(chips, max(2 - math.floor(math.log10(chips)), 0))
    return whole(chips)


def whole(value: float) -> float:
    """A whole number as an integer: a clock's import may not take 25.0."""
    return int(value) if value % 1 == 0 else float(value)


def chips_text(chips: float) -> str:
    """Every digit of an amount, with thousands marks."""
    return f"{chips:,.12g}"


def _minutes(minutes: float) -> float:
    return whole(round(minutes, 2))


def _percent(chance: float) -> str:
    if 0.99 < chance < 1:
        return "over 99%"
    return f"{chance:.0%}" if chance >= 0.0995 else f"{100 * chance:.2g}%"


def _short(chips: float) -> str:
    """Chips to three digits, such as 1.25M."""
    chips = float(f"{chips:.3g}")
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if chips >= size:
            return f"{chips / size:.3g}{suffix}"
    return f"{chips:g}"
