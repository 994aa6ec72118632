import numpy as np
import pytest

import pokerphysics as pp
from pokerphysics.validation._lab import BINNED_STACKS, Lab


@pytest.fixture(scope="module")
def runs():
    blinds = pp.ExponentialBlinds(1, 50)
    return [pp.simulate(pp.Tournament(size, 20, blinds), 12, seed=1) for size in (200, 50, 100)]


def test_the_markers_are_the_results(runs):
    count, _ = pp.plots.leaders(runs)
    expected = sorted((run.tournament.players, run.lead_changes.value) for run in runs)
    assert np.array_equal(count.containers[0][0].get_xydata(), expected)

    snapshot = runs[0].snapshots[0]
    _, cumulative = pp.plots.collapse(runs[0], pp.solve_scaling(), fractions=snapshot.fraction)
    x, y = cumulative.containers[0][0].get_xydata().T
    assert y == pytest.approx(np.interp(x, snapshot.edges, snapshot.cdf.value))
    assert len(pp.plots.gumbel(runs[0])[0].containers) == 3


def test_the_wrong_result_is_refused(runs):
    law = pp.solve_scaling()
    for plot, arguments in (
        (pp.plots.collapse, (law, runs[0])),
        (pp.plots.collapse, (runs[0], law, [1, 2])),
        (pp.plots.real_stacks, runs[:1]),
        (pp.plots.leaders, runs[:1]),
        (pp.plots.leaders, ({},)),
        (pp.plots.gumbel, (law,)),
    ):
        with pytest.raises(pp.InputError, match="this plot needs"):
            plot(*arguments)


def test_the_shipped_summary_is_drawn_with_its_exact_shares():
    ratios = Lab(full=False, seed=1, data=[], progress=print).real_ratios
    assert (ratios.size, ratios.mean()) == (4201, pytest.approx(1, abs=1e-3))
    _, up_to, counts = np.loadtxt(BINNED_STACKS, delimiter=",", skiprows=1, unpack=True)
    x, y = pp.plots.real_stacks(ratios)[0].containers[0][0].get_xydata().T
    assert y * 4201 == pytest.approx([counts[up_to <= end].sum() for end in x])
