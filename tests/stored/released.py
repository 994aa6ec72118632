"""Pickle one result of every type, and record what it answers.

Commit 279d36e ran this to write 279d36e.zip, which must never be written by a later one:

    git worktree add ../release 279d36e
    PYTHONPATH=../release python tests/stored/released.py

The tests put the same questions to the same pickles.
"""

import dataclasses
import json
import pickle
import zipfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

import pokerphysics as pp
from pokerphysics import events, games, holdem, simulation, solvers, symbolic, validation

ARCHIVE = Path(__file__).with_name("279d36e.zip")
BLINDS = pp.ExponentialBlinds(1, 50)
PLAIN = pp.Tournament(400, 10, BLINDS, sigma=2)
TERMS = [pp.Rebuy(0.3, until=20), pp.Duel(0.01, stake=0.5), pp.SmallPots(0.5)]
PAYOUTS = [50, 30, 20]
STACKS = [4, 10, 15]
MINUTES = [0, 30, 100, 200]


def leaving(density, time):
    return -1e-3 * density


def forecast(players, **options):
    return pp.forecast(result("Structure"), players=players, stack=3000, paid=3, **options)


def own_derivation(sheet):
    import sympy

    x = sympy.Symbol("x", positive=True)
    sheet.heading("A square")
    sheet.say("Let $x$ be a stack.")
    sheet.premise("square", "y", x**2)


def own_claim():
    return 0.5


def report():
    """With a figure, which only a run of every claim would draw."""
    from pokerphysics.validation._figures import Figure

    declare = validation.claim("A coin is fair.", published=0.5, within=(0.01, "Two decimals."))
    figure = Figure(1, "A blank.", b"<svg/>", (b"<svg/>", b"<svg/>"))
    return dataclasses.replace(pp.validate(claims=[declare(own_claim)]), _figures=(figure,))


MAKERS = {
    "Tournament": lambda: pp.Tournament(
        90, 10, pp.LevelBlinds([1, 2, 4], 20), terms=[*TERMS, pp.LateEntry(9, 5), pp.Drift(np.tanh)]
    ),
    "Duel": lambda: pp.Duel(0.02, stake=0.5, name="flips"),
    "Evolution": lambda: pp.solve_fokker_planck(PLAIN, tol=1e-2),
    "Evolution-terms": lambda: pp.solve_fokker_planck(
        dataclasses.replace(PLAIN, terms=TERMS),
        [12, 2, 6],
        tol=1e-2,
        stacks=[5, 10, 10, 15] * 5,
        start=2,
        late_entry=pp.LateEntry(10, 8),
    ),
    "Evolution-extra": lambda: pp.solve_fokker_planck(PLAIN, 5, tol=1e-2, extra_term=leaving),
    "Prospects": lambda: pp.solve_backward(PLAIN, start=5, win_chance=0.6, tol=1e-2),
    "ScalingLaw": pp.solve_scaling,
    "ScalingLaw-wigner": lambda: pp.solve_scaling(0),
    "ScalingLaw-rare": lambda: pp.solve_scaling(1e-14),
    "ScalingLaw-model": lambda: pp.solve_scaling(
        tournament=dataclasses.replace(PLAIN, terms=[pp.Duel(0.01, stake=0.5)]), tol=1e-4
    ),
    "FixedPointSolution": lambda: solvers.iterate_scaling(points=1000, tol=1e-3),
    "Simulation": lambda: pp.simulate(pp.Tournament(20, 10, BLINDS), 3, seed=1, snapshots=[0.5]),
    "Estimate": lambda: simulation.Estimate(1.5, 0.25),
    "ParticleSimulation": lambda: pp.simulate_particles(PLAIN, [10, 5], runs=2, step=0.1),
    "FinishingPlaces": lambda: pp.finishing_places([1, 2, 3, 4], PAYOUTS),
    "PushFoldSolution": lambda: pp.push_fold([10, 10]),
    "PushFoldSolution-prizes": lambda: pp.push_fold([4, 6, 8], payouts=[65, 35]),
    "PushFoldChart": lambda: games.push_fold_chart(deepest=6, step=3),
    "BorelSolution": games.borel,
    "FirstAllInSolution": lambda: pp.first_all_in(3, [20, 40]),
    "Grade": lambda: result("OneCardSolution").grade(bets="K+"),
    "KuhnSolution": games.kuhn,
    "NewmanSolution": games.newman,
    "OneCardSolution": lambda: pp.one_card(2),
    "PolarisedSolution": lambda: games.polarised(2, 1),
    "RiverSolution": lambda: games.river("AA,76s", "KQs,99", board="Kh9d5c2s2h", pot=10, bet=5),
    "VonNeumannSolution": pp.von_neumann,
    "BetOdds": lambda: holdem.bet_odds(pot=2, bet=1),
    "Commitment": lambda: holdem.commitment(stack=30, pot=10),
    "DrawOdds": lambda: holdem.draw_odds(9),
    "Equity": lambda: pp.equity(["AA,KQs", "99+"], board="Kh9d5c2s"),
    "HandTier": lambda: holdem.hand_tier("AhAd", "Kh9d5c"),
    "HandValue": lambda: holdem.evaluate("AhAdKh9d5c"),
    "Outs": lambda: holdem.outs("AhQh", "Kh9h5c"),
    "Range": lambda: pp.Range("22+,A2s+:0.5"),
    "RangeShape": lambda: holdem.range_shape("15%", "Kh9d5c"),
    "Texture": lambda: holdem.flop_texture("Kh9d5c"),
    "Structure": lambda: events.Structure([100, 200, 400, 800, 1600], 20),
    "Observations": lambda: events.Observations([20, 40], [50, 30], by="play"),
    "Forecast": lambda: forecast(60, late_entries=5, late_levels=2, rebuys=90, add_ons=20),
    "Forecast-small": lambda: forecast(3),
    "Outlook": lambda: result("Forecast-small").outlook(2000, PAYOUTS),
    "StackFit": lambda: pp.fit_stacks(np.arange(1, 31) ** 1.5),
    "Derivation": lambda: symbolic.derive("wigner"),
    "Derivation-figure": lambda: symbolic.derive("images"),
    "Derivation-own": lambda: symbolic.derivation("Squares")(own_derivation),
    "Derivation-model": lambda: symbolic.derive_model(PLAIN),
    "Report": report,
    "Measured": lambda: validation.Measured(0.5, 0.1, 20),
}

QUESTIONS = {
    "Tournament": lambda r: [r.blind_at(30), r.sigma_at(0, 10), r.all_in_rate_at(0, 10)],
    "Evolution": lambda r: [r.leader, r.cdf([7, 30]), r.quantile(0.5), r.rescaled(1.1)],
    "Prospects": lambda r: [
        *(r.tol, r.finish, r.survival(20, STACKS), r.chance_of_top(100, STACKS)),
        *(r.value(STACKS, [1] * 60), r.lifetime()),
    ],
    "ScalingLaw": lambda r: [r.pdf([0.1, 1, 9]), r.cdf(1), r.sf(9), r.ppf(0.3), r.moment(2)],
    "Simulation": lambda r: r.snapshot(0.5).second_moment,
    "FinishingPlaces": lambda r: r.places,
    "PushFoldSolution": lambda r: [r.gain("K9o"), r.gain("K9o", "BB")],
    "PushFoldChart": lambda r: r.to_frame().to_csv(),
    "OneCardSolution": lambda r: r.grade(bets="K+"),
    "Forecast": lambda r: [
        *(r.levels, r.bubble, r.final_table, r.finish, r.time_at(45)),
        *(r.players_left_at(MINUTES), r.interval_at(MINUTES), r.rule_of_20_at(MINUTES)),
    ],
    "Structure": lambda r: r.clock_minutes(50),
    "Derivation": lambda r: r.corrections,
    "Report": lambda r: [r.passed, r.counts],
}


@cache
def result(name):
    return MAKERS[name]()


def flattened(value, path=""):
    """Each public number or text in a value, by the way to it."""
    if dataclasses.is_dataclass(value):
        value = {f.name: getattr(value, f.name) for f in dataclasses.fields(value)}
    elif isinstance(value, list | tuple):
        value = dict(enumerate(value))
    if isinstance(value, Mapping):
        parts = (flattened(v, f"{path}/{k}") for k, v in value.items() if str(k)[0] != "_")
        return {key: leaf for part in parts for key, leaf in part.items()}
    is_plain = isinstance(value, np.ndarray | np.generic | int | float | None)
    return {path: np.asarray(value).tolist() if is_plain else str(value)}


def answers(value):
    return flattened(QUESTIONS.get(type(value).__name__, lambda _: ())(value))


def main():
    from pokerphysics.events._course import Course
    from pokerphysics.solvers._fokker_planck.trajectory import Trajectory

    # To keep the files small: fewer runs in a forecast, and at most one step of each solve.
    Course.__init__.__defaults__ = (2000,)
    first = lambda t: vars(t) | {"steps": t.steps[:1], "solved": t.solved[:1]}  # noqa: E731
    none = lambda t: vars(t) | {"steps": [], "solved": [], "last": None}  # noqa: E731
    with zipfile.ZipFile(ARCHIVE, "w", zipfile.ZIP_LZMA) as archive:
        for name in MAKERS:
            Trajectory.__getstate__ = none if name == "Forecast" else first
            made = result(name)
            fresh = pickle.dumps(made)
            record = {"fields": flattened(made), "answers": answers(made)}
            if name == "Evolution":
                record["time_at"] = made.time_at([100, 1]).tolist()
                record["error_estimate"] = made.error_estimate
            if name == "ScalingLaw":
                record["relaxation_rate"] = made.relaxation_rate
            archive.writestr(f"{name}.json", json.dumps(record))
            archive.writestr(f"{name}.pickle", fresh)
            if name in ("Evolution", "Prospects", "ScalingLaw", "Forecast-small"):
                archive.writestr(f"{name}.used.pickle", pickle.dumps(made))
        mixed = {"law": result("ScalingLaw"), "runs": [result("Outlook")] * 2, "note": "é"}
        for protocol in 0, 2, 5:
            archive.writestr(f"mixed-{protocol}.pickle", pickle.dumps(mixed, protocol))


if __name__ == "__main__":
    main()
