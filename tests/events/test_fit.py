from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import pokerphysics as pp
from pokerphysics.events._fit.resampling import Resamples, ks_distance, theil_index

DAY_7 = Path(__file__).parents[2] / "pokerphysics/data/wsop_main_2024_day7_stacks.txt"


def with_fixed_total(law, players, lists, rng):
    """Independent stacks that happen to add up to the right total: no rescaling is involved."""
    draws = law.rvs((lists * 120, players), rng)
    kept = draws[np.abs(draws.mean(axis=1) - 1) < 0.005]
    assert len(kept) >= lists
    return kept[:lists]


def assert_binomial(hits, chance):
    assert stats.binomtest(int(np.sum(hits)), len(hits), chance).pvalue > 0.001


def test_distances_are_scipys():
    stacks = np.loadtxt(DAY_7)
    fit, ratios = pp.fit_stacks(stacks), stacks / stacks.mean()
    wigner = stats.rayleigh(scale=np.sqrt(2 / np.pi))
    assert fit.ks == pytest.approx(stats.kstest(ratios, pp.solve_scaling().cdf).statistic, abs=1e-9)
    assert fit.ks_wigner == pytest.approx(stats.kstest(ratios, wigner.cdf).statistic, abs=1e-12)
    assert fit.notes == ()


def test_pooled_lists_are_each_divided_by_their_own_mean():
    fit = pp.fit_stacks([[1, 2, 3], [1000, 3000]])
    assert fit.ratios == pytest.approx([0.5, 0.5, 1, 1.5, 1.5])
    assert fit.mean_stacks == pytest.approx([2, 2000])
    assert fit.ks == pytest.approx(stats.kstest(fit.ratios, pp.solve_scaling().cdf).statistic)
    assert fit.share_below([0.5, 1.01, 9]) == pytest.approx([0, 0.6, 1])


@pytest.mark.parametrize(("intensity", "name"), [(2, "p_value"), (0, "p_value_wigner")])
def test_p_values_are_uniform_at_a_final_table_with_a_fixed_total(intensity, name):
    law = pp.solve_scaling(intensity)
    lists = with_fixed_total(law, 9, 200, np.random.default_rng(1))
    p = np.array([getattr(pp.fit_stacks(x, seed=i), name) for i, x in enumerate(lists)])
    assert stats.kstest(p, "uniform").pvalue > 0.01
    assert_binomial(p <= 0.1, 0.1)
    textbook = stats.kstest(lists, law.cdf, axis=1).pvalue
    assert stats.kstest(textbook, "uniform").pvalue < 1e-6


def test_interval_covers_an_intensity_between_the_tabulated_ones():
    lists = pp.solve_scaling(1.6).rvs((200, 50), 2)
    fits = [pp.fit_stacks(x, seed=i) for i, x in enumerate(lists)]
    low, high = np.transpose([fit.intensity_interval for fit in fits])
    assert_binomial((low <= 1.6) & (high >= 1.6), 0.95)
    assert_binomial([fit.intensity > 1.6 for fit in fits], 0.5)
    assert np.median(high - low) < 3.3


@pytest.mark.parametrize("shape", [(1, 4000), (100, 40), (700, 6)])
def test_miniature_resamples_scatter_like_whole_pools(shape):
    pools = pp.solve_scaling().rvs((250, *shape), 3)
    ratios = np.sort((pools / pools.mean(axis=2, keepdims=True)).reshape(250, -1))
    resamples = Resamples.like([shape[1]] * shape[0], seed=0)
    assert resamples.shrinkage < 0.51
    distances = [ks_distance(x, 2.0) for x in ratios]
    assert stats.ks_2samp(distances, resamples.ks_distances(2.0)).pvalue > 0.005
    indices = [theil_index(x) for x in ratios]
    assert stats.ks_2samp(indices, resamples.theil_indices(2.0)).pvalue > 0.005


@pytest.mark.parametrize("intensity", [0.6, 3.87])
def test_a_large_perfect_sample_gives_its_intensity_and_rejects_the_others(intensity):
    fit = pp.fit_stacks(pp.solve_scaling(intensity).ppf((np.arange(200_000) + 0.5) / 200_000))
    assert fit.intensity == pytest.approx(intensity, abs=0.003)
    assert np.ptp(fit.intensity_interval) < 0.08
    assert fit.p_value == fit.p_value_wigner == 0.001


def test_warnings():
    field = np.sort(pp.solve_scaling().rvs(500, 4))
    assert "leaders only" in pp.fit_stacks(field[-10:]).notes[0]
    assert "leaders only" in pp.fit_stacks(field[-150:]).notes[0]
    assert "nearly equal" in pp.fit_stacks([20_000] * 30).notes[0]
    assert pp.fit_stacks([field[::10], field[-10:]]).notes[0].startswith("list 2: nobody")
    assert "less even" in pp.fit_stacks([1] * 40 + [1000]).notes[0]
    assert pp.fit_stacks([0, 5, 1, 9]).notes == ("dropped 1 player with no chips",)


@settings(max_examples=25)
@given(st.lists(st.floats(1e-300, 1e300), min_size=2, max_size=12), st.sampled_from([0.5, 2**20]))
def test_order_and_unit_do_not_matter(stacks, unit):
    fit, other = pp.fit_stacks(stacks), pp.fit_stacks([x * unit for x in reversed(stacks)])
    assert other.ks == pytest.approx(fit.ks)
    assert 0 < fit.p_value <= 1
    assert 0 <= fit.intensity_interval[0] <= fit.intensity <= fit.intensity_interval[1] <= 4


@pytest.mark.parametrize(
    "stacks",
    [[], [5], 5, None, "12", ["1", "2"], [0, 0], [3, -1], [1, np.nan], [1, np.inf], [[1, 2], [3]]],
)
def test_bad_stacks_are_refused(stacks):
    with pytest.raises(pp.InputError):
        pp.fit_stacks(stacks)


def test_command(cli, tmp_path):
    result = cli.json("fit", DAY_7, "--stack", "45M", "--plot", tmp_path / "fit.svg")
    assert result["read"]["total"] == 606_500_000
    assert result["ks"] == pp.fit_stacks(np.loadtxt(DAY_7)).ks
    assert result["share_beaten"] == 10 / 18
    assert result["share_beaten_by_law"] == pytest.approx(pp.solve_scaling().cdf(45 * 18 / 606.5))
    assert "<svg" in (tmp_path / "fit.svg").read_text()
    assert "55.6%" in cli.text("fit", DAY_7, "--stack", 45_000_000)


def test_command_pools_files(cli, tmp_path):
    short = tmp_path / "short.txt"
    short.write_text("500\n1500\n4000\n")
    assert cli.json("fit", DAY_7, short)["players"] == 21
    assert cli.json("fit", DAY_7, short, "--min-players", 4)["players"] == 18
    assert "one list" in cli.error("fit", DAY_7, short, "--stack", 100)
    assert "--min-players" in cli.error("fit", short, "--min-players", 4)


def test_a_fit_is_a_table():
    fit = pp.fit_stacks([1000, 2500, 4000, 9000, 12_000, 21_000])
    frame = fit.to_frame()
    assert frame["ks"].to_dict() == {"paper": fit.ks, "Wigner": fit.ks_wigner}
    assert frame.attrs["intensity"] == fit.intensity
