"""Plots of the solved games."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from matplotlib.ticker import PercentFormatter

from pokerphysics import formulas, games
from pokerphysics.plots._style import BLUE, GREEN, GREY, RED, check_result, label, panels

if TYPE_CHECKING:
    from pokerphysics.games import (
        FirstAllInSolution,
        NewmanSolution,
        OneCardSolution,
        RiverSolution,
        VonNeumannSolution,
    )

_Axes: TypeAlias = Axes | Sequence[Axes] | None
_NAMED_RANKS = 15  # more would crowd their labels
_DRAWN_RANKS = 400  # about one for each pixel


def von_neumann_game(solution: "VonNeumannSolution", *, axes: _Axes = None) -> list[Axes]:
    """Four panels: `payoff_square`, `decision_tree` and the two of `bet_curves`."""
    check_result(solution, games.VonNeumannSolution, "von_neumann")
    made = panels(4, axes, size=(5.0, 4.2))
    payoff_square(solution, axes=made[0])
    decision_tree(solution, axes=made[1])
    bet_curves(solution, axes=made[2:])
    return made


def payoff_square(solution: "VonNeumannSolution", *, axes: _Axes = None) -> list[Axes]:
    """The first player's payoff in von Neumann's game, for every pair of hands."""
    check_result(solution, games.VonNeumannSolution, "von_neumann")
    [ax] = panels(1, axes, size=(4.8, 4.4))
    low, high, call = map(float, (solution.bluff_below, solution.raise_above, solution.call_above))
    ante, raised = Fraction(1), 1 + solution.bet
    regions = [
        (ante, [(0, 0), (low, 0), (low, call), (0, call)]),
        (-raised, [(0, call), (low, call), (low, 1), (0, 1)]),
        (ante, [(low, 0), (high, 0), (high, high), (low, low)]),
        (-ante, [(low, low), (high, high), (high, 1), (low, 1)]),
        (ante, [(high, 0), (1, 0), (1, call), (high, call)]),
        (raised, [(high, call), (1, call), (1, 1), (high, high)]),
        (-raised, [(high, high), (1, 1), (high, 1)]),
    ]
    for payoff, corners in regions:
        colour = to_rgba(BLUE if payoff > 0 else RED, 0.25 if abs(payoff) == ante else 0.65)
        ax.fill(*np.transpose(corners), facecolor=colour, edgecolor="white")
        if np.ptp(corners, axis=0).min() > 0.05:
            x, y = np.mean(corners, axis=0)
            ax.text(x, y, _signed(payoff), ha="center", va="center", fontsize="small")
    ax.grid(visible=False)
    ax.set(xlim=(0, 1), ylim=(0, 1))
    title = f"Payoff to the first player, B = {_short(solution.bet)}"
    label(ax, "First player's hand", "Second player's hand", title)
    return [ax]


def decision_tree(solution: "VonNeumannSolution", *, axes: _Axes = None) -> list[Axes]:
    """The moves of von Neumann's game, the hands that make them, and the first player's payoffs."""
    check_result(solution, games.VonNeumannSolution, "von_neumann")
    [ax] = panels(1, axes, size=(5.0, 4.2))
    low, high, call = map(_short, (solution.bluff_below, solution.raise_above, solution.call_above))
    first, second = (0.38, 0.92), (0.62, 0.52)
    checked, folded, called = (0.14, 0.52), (0.38, 0.1), (0.86, 0.1)
    for start, end, move in [
        (first, checked, f"check\n{low} < x < {high}"),
        (first, second, f"bet {_short(solution.bet)}\nx < {low} or x > {high}"),
        (second, folded, f"fold\ny < {call}"),
        (second, called, f"call\ny > {call}"),
    ]:
        ax.plot(*zip(start, end, strict=True), color=GREY, linewidth=1)
        x, y = np.mean([start, end], axis=0)
        align, shift = ("right", -0.03) if end[0] < start[0] else ("left", 0.03)
        ax.text(x + shift, y, move, ha=align, va="baseline", fontsize="small")
    for (x, y), text, colour in [
        (first, "First player, hand x", BLUE),
        (second, "Second player, hand y", GREEN),
        (checked, "Showdown\n±1", GREY),
        (folded, "No showdown\n+1", GREY),
        (called, f"Showdown\n±{_short(1 + solution.bet)}", GREY),
    ]:
        box = {"boxstyle": "round,pad=0.5", "facecolor": "white", "edgecolor": colour}
        ax.text(x, y, text, ha="center", va="center", bbox=box, fontsize="small")
    ax.set(xlim=(-0.05, 1), ylim=(0, 1))
    ax.set_axis_off()
    label(ax, "", "", "Decision tree")
    return [ax]


def bet_curves(solution: "VonNeumannSolution", *, axes: _Axes = None) -> list[Axes]:
    """The thresholds and the value of von Neumann's game against the size of the bet."""
    check_result(solution, games.VonNeumannSolution, "von_neumann")
    thresholds, value = panels(2, axes)
    bet, best = float(solution.bet), games.von_neumann()
    sizes = np.linspace(0, 1, 400) ** 2 * max(10, 1.2 * bet)
    for ax, name, formula, colour in [
        (thresholds, "raise above", formulas.von_neumann_raise, BLUE),
        (thresholds, "call above", formulas.von_neumann_call, GREEN),
        (thresholds, "bluff below", formulas.von_neumann_bluff, RED),
        (value, None, formulas.von_neumann_value, BLUE),
    ]:
        ax.plot(sizes, formula(sizes), color=colour, label=name)
        ax.plot(bet, formula(bet), "o", color=colour)
    peak = f"best bet, B = {best.bet}, worth {best.value}"
    value.axvline(float(best.bet), color=GREY, linestyle=":", label=peak)
    label(thresholds, "Bet B (antes)", "Hand", "Thresholds")
    label(value, "Bet B (antes)", "Value to the first player (antes)", "Value")
    return [thresholds, value]


def newman_bets(solution: "NewmanSolution", *, axes: _Axes = None) -> list[Axes]:
    """The hands that make, and that call, each size of bet in Newman's game."""
    check_result(solution, games.NewmanSolution, "newman")
    [ax] = panels(1, axes)
    sizes = np.linspace(0, 12, 200)
    checks = float(solution.bluff_below), float(solution.raise_above)
    ax.plot(sizes, formulas.newman_value_hand(sizes), color=BLUE, label="value bet")
    ax.plot(sizes, formulas.newman_call(sizes), color=GREEN, label="call above")
    ax.plot([0, 0], checks, color=GREY, linewidth=4, solid_capstyle="butt", label="check")
    ax.plot(sizes, formulas.newman_bluff_hand(sizes), color=RED, label="bluff")
    label(ax, "Bet (antes)", "Hand", "Newman's game")
    return [ax]


def one_card_game(solution: "OneCardSolution", *, axes: _Axes = None) -> list[Axes]:
    """Three panels: the first player's payoff for each pair of ranks, and `one_card_strategy`."""
    check_result(solution, games.OneCardSolution, "one_card")
    square, *rest = panels(3, axes, size=(5.0, 4.6))
    count, called = len(solution.ranks), float(1 + solution.bet)
    drawn = np.linspace(0, count - 1, min(count, _DRAWN_RANKS)).round().astype(int)
    bets, calls = (
        np.array([each[i] for i in drawn], float) for each in (solution.bets, solution.calls)
    )
    wins, calls = np.sign(drawn - drawn[:, None]), calls[:, None]
    payoffs = (1 - bets) * wins + bets * (calls * called * wins + 1 - calls)
    colours = LinearSegmentedColormap.from_list("payoff", [RED, "white", BLUE])
    square.imshow(
        payoffs,
        colours,
        vmin=-called,
        vmax=called,
        alpha=0.65,
        origin="lower",
        extent=(0.5, count + 0.5, 0.5, count + 0.5),
        aspect="auto",
    )
    square.grid(visible=False)
    if count <= _NAMED_RANKS:
        square.set_xticks(drawn + 1, solution.ranks)
        square.set_yticks(drawn + 1, solution.ranks)
        for (second, first), payoff in np.ndenumerate(payoffs):
            text = f"{round(payoff, 1):z.4g}".replace("-", "−")
            square.text(first + 1, second + 1, text, ha="center", va="center", fontsize="x-small")
    title = f"Mean payoff to the first player, B = {_short(solution.bet)}"
    label(square, "First player's rank", "Second player's rank", title)
    return [square, *one_card_strategy(solution, axes=rest)]


def one_card_strategy(solution: "OneCardSolution", *, axes: _Axes = None) -> list[Axes]:
    """How often each rank bets and calls in one-card poker."""
    check_result(solution, games.OneCardSolution, "one_card")
    made = panels(2, axes)
    edges = np.arange(len(solution.ranks) + 1) + 0.5
    plays = [(solution.bets, BLUE, "bet"), (solution.calls, GREEN, "call")]
    for ax, (frequencies, colour, action) in zip(made, plays, strict=True):
        heights = np.array(frequencies, dtype=float)
        steps = np.flatnonzero(np.diff(heights, prepend=-1))  # drawing every rank would be slow
        ax.stairs(heights[steps], edges[[*steps, -1]], fill=True, color=colour)
        if len(solution.ranks) <= _NAMED_RANKS:
            ax.set_xticks(edges[1:] - 0.5, solution.ranks)
        ax.set(xlim=edges[[0, -1]], ylim=(0, 1.02))
        label(
            ax,
            "Rank",
            f"Probability of a {action}",
            f"{action.title()}s, B = {_short(solution.bet)}",
        )
    return made


def all_in_by_stack(solution: "FirstAllInSolution", *, axes: _Axes = None) -> list[Axes]:
    """How often the first player goes all-in, and is called, against that player's own stack."""
    check_result(solution, games.FirstAllInSolution, "first_all_in")
    [ax] = panels(1, axes)
    sizes = (solution.stack, *solution.stacks)
    stacks = np.geomspace(min(solution.pot, *sizes), max(sizes), 60)
    curve = [games.first_all_in(solution.pot, solution.stacks, stack=stack) for stack in stacks]
    for name, key, colour in [
        ("goes all-in", "q0", BLUE),
        ("an all-in is called", "called", GREEN),
    ]:
        ax.plot(stacks, [getattr(point, key) for point in curve], color=colour, label=name)
        ax.plot(solution.stack, getattr(solution, key), "o", color=colour)
    ax.set(xlim=(0, None), ylim=(0, None))
    label(ax, "First player's stack (chips)", "Probability", f"First all-in, pot {solution.pot:g}")
    return [ax]


def river_strategy(solution: "RiverSolution", *, axes: _Axes = None) -> list[Axes]:
    """How often each range bets and calls, from its weakest hands to its strongest."""
    check_result(solution, games.RiverSolution, "river")
    bettor, caller = panels(2, axes)
    first, second = solution.bettor, solution.caller
    bluffs = np.isin(first.hands.combos, solution.bluffs.combos) * first.frequencies
    for ax, play, frequencies, colour, name in [
        (bettor, first, first.frequencies, BLUE, "value bet"),
        (bettor, first, bluffs, RED, "bluff"),
        (caller, second, second.frequencies, GREEN, None),
    ]:
        _, level = np.unique_inverse(play.hands.strengths(solution.board))
        widths = np.bincount(level, play.hands.weights)
        heights = np.bincount(level, play.hands.weights * frequencies) / widths
        edges = np.append(0, widths.cumsum()) / widths.sum()
        ax.stairs(heights, edges, fill=True, color=colour, label=name)
        ax.set(xlim=(0, 1), ylim=(0, 1.25), yticks=np.linspace(0, 1, 5))
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    across = "Share of the range, weakest hands first"
    label(bettor, across, "Probability of a bet", f"Bettor on {solution.board}")
    label(
        caller,
        across,
        "Probability of a call",
        f"Caller, facing {solution.bet:g} into {solution.pot:g}",
    )
    return [bettor, caller]


def _short(number: Fraction) -> str:
    return str(number) if len(str(number)) <= 5 else f"{float(number):.3g}"


def _signed(payoff: Fraction) -> str:
    return ("+" if payoff > 0 else "−") + _short(abs(payoff))
