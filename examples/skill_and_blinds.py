"""What a player who wins 55% of all-ins earns in a field of 1,000, against the speed of the blinds.

A tenth of the field has that skill. Each pays a buy-in of 1 for 100 blinds, and the first 150
places share the pool in proportion to 1 / place.

Run it as ``python examples/skill_and_blinds.py``. It draws ``skill-and-blinds.png``.
"""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import pokerphysics as pp

PLAYERS = 1000
GROUPS = [pp.Group("sharks", 0.1, win_chance=0.55), pp.Group("fish", 0.9)]
WEIGHTS = 1 / np.arange(1, 151)
PAYOUTS = PLAYERS * WEIGHTS / WEIGHTS.sum()
GROWTH_TIMES = [25, 50, 100, 200, 400]
ALL_IN_RATES = {"one all-in in 100 deals": 0.01, "two all-ins in a growth time": None}


def profit(growth_time, all_in_rate, tol=1e-3):
    """A shark's expected prize less the buy-in."""
    blinds = pp.ExponentialBlinds(first=1, growth_time=growth_time)
    tournament = pp.Tournament(PLAYERS, 100, blinds, all_in_rate=all_in_rate, groups=GROUPS)
    return pp.solve_backward(tournament, who="sharks", tol=tol).value(payouts=PAYOUTS) - 1


if __name__ == "__main__":
    ax = Figure(figsize=(6, 3.8), layout="constrained").subplots()
    print(f"{'growth time':28}", *(f"{each:6}" for each in GROWTH_TIMES))
    for (name, rate), style in zip(ALL_IN_RATES.items(), ("o-", "s--"), strict=True):
        profits = [profit(each, rate) for each in GROWTH_TIMES]
        print(f"{name:28}", *(f"{each:6.1%}" for each in profits))
        ax.semilogx(GROWTH_TIMES, profits, style, label=name)
    ax.set_xticks(GROWTH_TIMES, GROWTH_TIMES)
    ax.minorticks_off()
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set(xlabel="growth time of the blinds, in deals", ylabel="profit on the buy-in", ylim=0)
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(title="Each player has", frameon=False, alignment="left")
    pp.plots.save(ax, "skill-and-blinds.png")
