import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import eval_laguerre

from pokerphysics.solvers._kernels.cells import all_in_kernel
from pokerphysics.solvers._kernels.laguerre import basis, laguerre_functions, stretch
from pokerphysics.solvers._kernels.pairs import Pairs
from pokerphysics.solvers._mesh import Mesh

CELLS = st.lists(st.floats(0, 1e6), min_size=1, max_size=40).filter(lambda c: sum(c) > 1e-3)


def pair_by_pair(cells):
    """Eq. 15 in O(n²): each result of each pair, shared between the cells about its face."""
    after = np.zeros(2 * len(cells) + 1)
    for i, mine in enumerate(cells):
        for j, theirs in enumerate(cells):
            half = mine * theirs / sum(cells) / 2
            won = 2 * i + 1 if i < j else i + j + 1
            if i == j:
                after[2 * i : 2 * i + 2] += half * np.array([3, 1]) / 4
                after[0] += half / 2
                continue
            after[won - 1 : won + 1] += half / 2
            if i > j:
                after[i - j - 1 : i - j + 1] += half / 2
    return after[:-1]


def density(x):
    return x * np.exp(-x) + 3 * x**2 * np.exp(-2 * x)


@pytest.fixture
def equation_15(duel_quadrature):
    """K(P), from the quadrature of SymPy's kernel."""
    return lambda x: duel_quadrature(density, x) + density(x)


@given(CELLS)
def test_fast_kernel_equals_the_sum_over_pairs(cells):
    assert all_in_kernel(np.array(cells)) == pytest.approx(
        pair_by_pair(cells), abs=1e-14 * sum(cells)
    )


@given(CELLS)
def test_kernel_keeps_the_chips_and_three_quarters_of_the_players(cells):
    cells = np.array(cells)
    after = all_in_kernel(cells)
    assert after.sum() == pytest.approx(0.75 * cells.sum(), rel=1e-13)
    chips = [c @ (np.arange(c.size) + 0.5) for c in (cells, after)]
    assert chips[1] == pytest.approx(chips[0], rel=1e-12)


def test_cell_kernel_converges_to_equation_15_at_second_order(equation_15):
    errors = []
    for width in (0.04, 0.02):
        centres = np.arange(width / 2, 40, width)
        after = all_in_kernel(density(centres))
        faces = np.array([0.4, 1.2, 2.8, 6.0])
        index = np.rint(faces / width).astype(int)
        on_faces = (after[index - 1] + after[index]) / 2
        errors.append(np.abs(on_faces - equation_15(faces)).max())
    assert errors[1] < 1e-4
    assert np.log2(errors[0] / errors[1]) == pytest.approx(2, abs=0.1)


def laguerre_series(function, unit, size):
    nodes, weights = np.polynomial.legendre.leggauss(600)
    root = 6.5 * (nodes + 1)  # x = root², which spaces the functions' zeros evenly
    return laguerre_functions(root**2, size) @ (function(unit * root**2) * 13 * root * weights)


@pytest.mark.parametrize("size", [128, 384])  # by matrices, and by transforms
def test_laguerre_kernel_equals_equation_15_and_conserves(size, equation_15):
    unit, series_of = 0.3, basis(size)
    modes = series_of.to_modes(laguerre_series(density, unit, size))
    players, chips = 1.75 / unit, 3.125 / unit**2
    once, twice = series_of.kernel(np.array([modes, 2 * modes])) / players
    assert twice == pytest.approx(4 * once, abs=1e-13)
    # The modes leave out the series' mean, which is known because its last terms vanish.
    after = series_of.to_series(once)
    after -= after[-1]
    x = np.array([0.0, 0.4, 1.2, 2.8, 6.0])
    values = after @ laguerre_functions(x / unit, size)
    assert values == pytest.approx(equation_15(x), abs=1e-9)
    weights = 2 * (-1) ** np.arange(size) * series_of.taper
    assert weights @ after == pytest.approx(0.75 * players, rel=1e-11)
    assert weights * (4 * np.arange(size) + 2) @ after == pytest.approx(chips, rel=1e-9)


@pytest.mark.parametrize(("size", "new_size", "factor"), [(128, 96, 1.5), (256, 384, 0.7)])
def test_a_stretched_series_is_the_same_distribution(size, new_size, factor):
    old = basis(size).to_modes(laguerre_series(density, 0.3, size))
    new = basis(new_size).to_modes(laguerre_series(density, 0.3 * factor, new_size))
    assert stretch(size, new_size, factor)(old) == pytest.approx(factor * new, abs=1e-8)


def test_laguerre_functions_are_right_and_do_not_overflow():
    x = np.array([0.0, 1e-3, 7.0, 300.0])
    expected = eval_laguerre(np.arange(100)[:, None], x) * np.exp(-x / 2)
    assert laguerre_functions(x, 100) == pytest.approx(expected, abs=1e-13)
    assert laguerre_functions(7.0, 100) == pytest.approx(expected[:, 2], abs=1e-13)
    far = laguerre_functions(np.array([5000.0]), 1500)
    assert 0.01 < np.abs(far).max() < 1


def test_the_sum_over_pairs_is_the_fast_kernel_for_all_ins():
    cells = np.append(np.random.default_rng(1).random(30), np.zeros(34))
    expected = 0.3 * (all_in_kernel(cells)[:64] - cells)
    assert Pairs(Mesh(64), 1.0).forward(cells, 0.3) == pytest.approx(expected, abs=1e-14)


@pytest.mark.parametrize("has_tail", [False, True])
@pytest.mark.parametrize(("stake", "rate"), [(1, lambda m: 1 / (1 + m)), (0.5, np.sqrt), (0.37, 2)])
def test_any_duel_converges_to_sympys_kernel(duel_quadrature, stake, rate, has_tail):
    """Compared in the mean of a smooth function, as sharing out leaves ripples a cell long."""
    x, weights = np.polynomial.legendre.leggauss(40)
    x, weights = 6 * (x + 1), 6 * weights
    exact = duel_quadrature(density, x, rate, stake) @ (weights * x * np.exp(-x * x / 4))
    errors = []
    for width in (1 / 64, 1 / 128):
        mesh = Mesh.reaching(40 / width, round(2 / width), width) if has_tail else Mesh(4096)
        centres = mesh.centres * width
        counts = density(centres) * mesh.widths * width
        change = Pairs(mesh, stake).forward(counts, rate(centres) if callable(rate) else rate)
        errors.append(abs(change @ (centres * np.exp(-(centres**2) / 4)) / exact - 1))
    assert errors[1] < 2e-4
    assert np.log2(errors[0] / errors[1]) == pytest.approx(2, abs=0.2)


@given(st.floats(0.01, 1) | st.just(1.0), st.sampled_from([0, 32]), st.integers(0, 99))
def test_any_duel_keeps_the_chips_and_its_backward_form_is_its_transpose(stake, tail, seed):
    mesh = Mesh(48, tail, 0.1)
    counts, rates, values = np.random.default_rng(seed).random((3, mesh.size))
    counts[2 * mesh.centres > mesh.centres[-3]] = 0
    duels = Pairs(mesh, stake)
    change = duels.forward(counts, rates)
    assert change @ mesh.centres == pytest.approx(0, abs=1e-13 * counts @ mesh.centres)
    gains = duels.backward(values, counts / counts.sum(), rates, 0.5)
    assert counts @ gains == pytest.approx(values @ change, abs=1e-12)


@given(st.lists(st.floats(0.5, 100), min_size=1, max_size=20))
def test_sharing_out_keeps_players_and_chips_and_is_never_negative(stacks):
    mesh = Mesh(10, 32, 0.1)
    counts = mesh.shares(np.array(stacks)).deposit(np.ones(len(stacks)))
    assert (counts.sum(), counts @ mesh.centres) == pytest.approx((len(stacks), sum(stacks)))
    assert counts.min() >= 0
