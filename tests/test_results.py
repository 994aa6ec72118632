"""What every result has in common: it pickles, prints briefly, and gives its rows and grids."""

import inspect
import json
import pickle
import sys
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest

import pokerphysics as pp
from pokerphysics import games, holdem, plots, simulation, solvers

pd, xr = pytest.importorskip("pandas"), pytest.importorskip("xarray")

NAME = "<b>ré-achat</b> & $5/$10"
PLAIN = pp.Tournament(40, 20, pp.ExponentialBlinds(1, 50))
REBUYS = pp.Tournament(40, 20, PLAIN.blinds, terms=[pp.Rebuy(0.3, until=20, name=NAME)])
PAYOUTS = [50, 30, 20]


def prospects():
    solved = pp.solve_backward(PLAIN, tol=1e-2)
    solved.value(payouts=PAYOUTS)  # which it keeps
    return solved


def evolution():
    solved = pp.solve_fokker_planck(REBUYS, [40, 0, 10], method="spectral", tol=1e-3)
    assert solved.leader[0] > solved.error_estimate  # both of which it keeps
    return solved


MAKERS = {
    "Evolution": evolution,
    "GroupEvolution": lambda: pp.solve_fokker_planck(
        pp.Tournament(9, 5, PLAIN.blinds, groups=[pp.Group("all", 1)]), [3], tol=1e-2
    ).groups["all"],
    "Prospects": prospects,
    "Equilibrium": lambda: pp.solve_equilibrium(
        pp.Tournament(20, 9, PLAIN.blinds, terms=[pp.ShoveOrFold(0.1)]), [1]
    ),
    "Played": lambda: result("Equilibrium").played.terms[0],
    "ScalingLaw": pp.solve_scaling,
    "GroupShare": lambda: solvers.GroupShare(0.25, 0.3),
    "FixedPointSolution": lambda: solvers.iterate_scaling(points=1000, tol=1e-3),
    "Simulation": lambda: pp.simulate(PLAIN, 4, seed=2**70),
    "Snapshot": lambda: result("Simulation").snapshot(0.5),
    "Estimate": lambda: result("Simulation").players_left,
    "ParticleSimulation": lambda: pp.simulate_particles(REBUYS, [10, 5], runs=3, step=0.1),
    "ParticleGroup": lambda: pp.simulate_particles(
        pp.Tournament(9, 5, PLAIN.blinds, groups=[pp.Group("all", 1)]), [3], step=0.1
    ).groups["all"],
    "FinishingPlaces": lambda: pp.finishing_places(np.arange(1, 301), PAYOUTS),
    "PushFoldSolution": lambda: pp.push_fold([10, 10]),
    "PushFoldChart": lambda: games.push_fold_chart(deepest=6, step=3),
    "BorelSolution": games.borel,
    "FirstAllInSolution": lambda: pp.first_all_in(3, [20, 40]),
    "Grade": lambda: result("OneCardSolution").grade(bets="K+"),
    "KuhnSolution": games.kuhn,
    "NewmanSolution": games.newman,
    "OneCardSolution": lambda: pp.one_card(2),
    "PolarisedSolution": lambda: games.polarised(2, 1),
    "RiverSolution": lambda: games.river("AA,76s", "KQs,99", board="Kh9d5c2s2h", pot=10, bet=5),
    "RiverStrategy": lambda: result("RiverSolution").bettor,
    "VonNeumannSolution": pp.von_neumann,
    "BetOdds": lambda: holdem.bet_odds(pot=2, bet=1),
    "Commitment": lambda: holdem.commitment(stack=30, pot=10),
    "DrawOdds": lambda: holdem.draw_odds(9),
    "Equity": lambda: pp.equity(["AA,KQs", "99+"], board="Kh9d5c2s"),
    "HandEquities": lambda: result("Equity").hands[0],
    "HandTier": lambda: holdem.hand_tier("AhAd", "Kh9d5c"),
    "HandValue": lambda: holdem.evaluate("AhAdKh9d5c"),
    "Outs": lambda: holdem.outs("AhQh", "Kh9h5c"),
    "Range": lambda: pp.Range("22+,A2s+"),
    "RangeShape": lambda: holdem.range_shape("15%", "Kh9d5c"),
    "Texture": lambda: holdem.flop_texture("Kh9d5c"),
}
NOT_RESULTS = {"FipyModel"}  # FiPy's own mutable objects
CLASSES = {
    name: value
    for package in (games, holdem, pp.prizes, simulation, solvers)
    for name in package.__all__
    if inspect.isclass(value := getattr(package, name)) and name not in NOT_RESULTS
}


@cache
def result(name):
    return MAKERS[name]()


def having(method):
    return [name for name, kind in CLASSES.items() if hasattr(kind, method)]


@pytest.mark.parametrize("name", CLASSES)
def test_every_result_pickles_and_prints_briefly(name, repickled):
    copy = repickled(result(name))
    assert type(copy) is CLASSES[name]
    assert repr(copy) == repr(result(name))
    assert len(repr(copy)) <= 300
    assert "\n" not in repr(copy)


@pytest.mark.parametrize("name", having("to_frame"))
def test_a_frame_and_the_table_in_jupyter_agree(name, monkeypatch):
    frame = result(name).to_frame()
    pd.testing.assert_frame_equal(frame, pickle.loads(pickle.dumps(result(name))).to_frame())
    assert json.loads(json.dumps(frame.attrs)) == frame.attrs  # as Parquet stores them
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match=r"pokerphysics\[frames\]"):
        result(name).to_frame()
    table = ElementTree.fromstring(result(name)._repr_html_())
    assert [cell.text for cell in table.iter("th")] == [frame.index.name, *frame.columns]
    assert len(table.find("tbody")) == (len(frame) if len(frame) <= 30 else 17)


@pytest.mark.parametrize("name", having("to_xarray"))
def test_a_dataset_survives_netcdf(name, tmp_path):
    dataset = result(name).to_xarray()
    dataset.to_netcdf(tmp_path / "result.nc", engine="scipy")
    xr.testing.assert_identical(xr.load_dataset(tmp_path / "result.nc", engine="scipy"), dataset)
    assert dataset.attrs
    assert any("units" in variable.attrs for variable in dataset.variables.values())


def test_an_evolution_accounts_for_every_player_by_term():
    stacks = np.linspace(0, 400, 2001)
    data, frame = result("Evolution").to_xarray(stacks), result("Evolution").to_frame()
    balance = 40 + (data.entries_by_term - data.losses_by_term).sum("term")
    assert balance.values == pytest.approx(data.players_left.values)
    assert data.entries_by_term.sel(term=NAME, time=40) == frame.loc[40, f"entries: {NAME}"] > 0
    late = data.sel(time=40)
    assert late.density.integrate("stack") == pytest.approx(float(late.players_left), rel=2e-3)
    assert late.rescaled.integrate("X") == pytest.approx(1, rel=2e-3)
    assert (data.attrs["tournament_blinds_growth_time"], data.time.units) == (50, "deals")


def test_labels_pick_the_values_that_the_results_give():
    shove, played = result("PushFoldSolution"), result("Simulation")
    assert shove.to_frame().loc["K9o", "BB gain"] == shove.gain("K9o", "BB")
    assert shove.to_xarray().gain.sel(position="SB", hand="54s") == shove.gain("54s")
    chart = result("PushFoldChart").to_xarray()
    assert chart.frequency.sel(depth=6, position="BB", hand=["AA", "72o"]).values.tolist() == [1, 0]
    law = result("ScalingLaw")
    assert law.to_frame().loc[0.15, "sf"] == pytest.approx(law.sf(0.15), rel=1e-14)
    assert law.to_frame([1, 20]).pdf.tolist() == law.pdf([1, 20]).tolist()
    first = result("FinishingPlaces").to_xarray().chance.sel(place=1, player=300)
    assert first == pytest.approx(2 / 301)
    data = played.to_xarray()
    assert data.cdf.sel(fraction=0.3).values.tolist() == played.snapshot(0.3).cdf.value[1:].tolist()
    assert int(data.attrs["seed"]) == 2**70
    assert "fraction" not in pp.simulate(PLAIN, 1, snapshots=()).to_xarray()


@pytest.mark.parametrize("name", sorted(set(plots.__all__) - {"save"}))
def test_a_plot_refuses_the_wrong_result(name):
    others = [pp.solve_scaling(0)] if name == "collapse" else []
    for wrong in (None, "AA", [PLAIN], games.borel()):
        with pytest.raises(pp.InputError, match="this plot needs"):
            getattr(plots, name)(wrong, *others)


def test_the_backward_equation_s_values_are_drawn_against_the_stack():
    solved = result("Prospects")
    curve, split = plots.stack_values(solved, PAYOUTS)[0].lines
    assert curve.get_ydata() == pytest.approx(solved.value(curve.get_xdata(), PAYOUTS))
    end = curve.get_xdata()[-1]  # longer stacks are too large a part of so small a field
    assert split.get_xydata() == pytest.approx(np.array([[0, 0], [end, end * 100 / 800]]))
    with pytest.raises(pp.InputError, match="needs payouts"):
        plots.stack_values(solved)
    with pytest.raises(pp.InputError, match="its own payouts"):
        plots.stack_values(result("FinishingPlaces"), PAYOUTS)


def test_a_stored_equilibrium_plays_as_it_did(repickled):
    solved = result("Equilibrium")
    copy = repickled(solved)
    assert (copy.value(9, 0), copy.push(9, 9, 1)) == (solved.value(9, 0), solved.push(9, 9, 1))


def test_an_estimate_prints_its_numbers():
    one, many = (simulation.Estimate(np.arange(n) + 1.5, np.full(n, 0.25)) for n in (1, 900))
    assert repr(simulation.Estimate(1.5, 0.25)) == "Estimate(1.5 ± 0.25)"
    assert repr(one) == "Estimate([1.5 ± 0.25])"
    assert repr(many).endswith("2.5 ± 0.25, ..., 899.5 ± 0.25, 900.5 ± 0.25])")
