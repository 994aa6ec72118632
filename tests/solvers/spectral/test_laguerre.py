import numpy as np
import pytest
from scipy.special import eval_laguerre

from pokerphysics.solvers._spectral.laguerre import basis, laguerre_functions, stretch


def density(x):
    return x * np.exp(-x) + 3 * x**2 * np.exp(-2 * x)


@pytest.fixture
def equation_15(duel_quadrature):
    """K(P), from the quadrature of SymPy's kernel."""
    return lambda x: duel_quadrature(density, x) + density(x)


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
