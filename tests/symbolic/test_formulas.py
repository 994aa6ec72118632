"""formulas.py: that it is current, and that its functions compute what they claim."""

import inspect
import itertools
import math
import subprocess
import sys
import types
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from pokerphysics import formulas, symbolic

STALE = "formulas.py is stale: run pokerphysics derive --output pokerphysics/formulas.py"


def functions(module):
    return {name: getattr(module, name) for name in module.__all__}


def interface(module):
    found = functions(module)
    return module.__doc__, [(name, inspect.signature(f), f.__doc__) for name, f in found.items()]


def loaded(source):
    module = types.ModuleType("generated")
    exec(source, vars(module))
    return module


def differences(committed, generated):
    """The functions whose values differ. Another SymPy may arrange an expression differently."""
    points = np.random.default_rng(1).uniform(1.1, 1.9, size=(20, 5))

    def values(f):
        names = inspect.signature(f).parameters
        shift = np.array([name == "q" for name in names])  # a probability
        return np.array([f(*p[: len(names)] - shift) for p in points], dtype=float)

    return [
        name
        for name, f in functions(generated).items()
        if not np.allclose(values(getattr(committed, name)), values(f), rtol=1e-12, atol=0)
    ]


def test_the_committed_file_is_current():
    generated = loaded(symbolic.export(format="python"))
    assert interface(formulas) == interface(generated), STALE
    assert differences(formulas, generated) == [], STALE


def test_a_stale_formula_would_be_noticed():
    edited = symbolic.export(format="python").replace("return 0.25, 0.5,", "return 0.25, 0.25,")
    assert differences(formulas, loaded(edited)) == ["kernel_weights"]


@pytest.mark.parametrize("names", [None, "outs", "survival"])
def test_the_generated_source_imports_what_it_uses_and_no_more(names, request):
    pytest.importorskip("ruff")
    result = subprocess.run(
        [sys.executable, "-m", "ruff", "check", "--stdin-filename", "pokerphysics/formulas.py"],
        input=symbolic.export(names, format="python").encode(),
        cwd=request.config.rootpath,
        capture_output=True,
    )
    assert result.returncode == 0, result.stdout


def test_importing_the_formulas_loads_neither_sympy_nor_scipy():
    code = "import sys, pokerphysics.formulas; assert not {'sympy', 'scipy'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("von_neumann_bluff", ["1/2"], "2/27"),
        ("von_neumann_raise", ["3"], "23/28"),
        ("von_neumann_call", ["10"], "65/77"),
        ("von_neumann_value", ["5"], "5/54"),
        ("borel_bet", ["5"], "25/49"),
        ("borel_call", ["5"], "5/7"),
        ("borel_value", ["1"], "-1/9"),
        ("newman_value", [], "1/7"),
        ("newman_value_hand", ["10"], "83/84"),
        ("newman_bluff_hand", ["1"], "20/189"),
        ("newman_call", ["4"], "5/7"),
        ("all_in_call_ratio", ["1", "10"], "11/21"),
        ("origin_slope", ["2"], "1/2"),
        ("tail_amplitude", ["2", "1/3"], "2/3"),
        ("minimum_defence_frequency", ["100", "50"], "2/3"),
        ("pot_odds", ["100", "50"], "1/4"),
        ("bluff_share", ["100", "75"], "3/10"),
        ("bluff_to_value_ratio", ["100", "100"], "1/2"),
        ("hit_in_one", ["9", "46"], "9/46"),
        ("hit_in_two", ["9", "47"], "378/1081"),
        ("stack_to_pot_ratio", ["28", "5"], "28/5"),
    ],
)
def test_rational_formulas_are_exact_on_fractions(name, arguments, expected):
    result = getattr(formulas, name)(*map(Fraction, arguments))
    assert (type(result), result) == (Fraction, Fraction(expected))


def test_constants():
    assert formulas.kernel_weights() == (0.25, 0.5, 0.5)
    assert (formulas.knockout_share(), formulas.paper_intensity()) == (0.25, 2)
    assert formulas.scaling_coefficients(3) == (1, 1, -1, 3)
    assert (formulas.critical_intensity(), formulas.von_neumann_best_bet()) == (4, 2)
    assert formulas.newman_check_range() == (Fraction(1, 7), Fraction(4, 7))
    assert formulas.stack_scale(sigma=3, blind=5, growth_time=8) == pytest.approx(30, rel=1e-15)
    assert formulas.optimal_all_in_probability(seats=9, growth_time=25) == pytest.approx(0.1)


def test_the_all_in_rate_counts_every_deal():
    q, seats = Fraction(1, 7), 5
    deals = itertools.product((0, 1), repeat=seats)
    called = [sum(deal) for deal in deals if deal[0] and sum(deal) > 1]
    assert formulas.called_all_in_rate(q, seats) == sum(
        q**k * (1 - q) ** (seats - k) for k in called
    )


@given(tau=st.floats(0.1, 100), stack=st.floats(0.1, 10))
def test_the_images_density_holds_the_survivors_and_every_chip(tau, stack):
    x = np.linspace(0, stack + 10 * math.sqrt(tau), 4001)
    density = formulas.images_density(x, tau, stack)
    assert integrate.simpson(density, x=x) == pytest.approx(formulas.survival(tau, stack), rel=1e-9)
    assert integrate.simpson(x * density, x=x) == pytest.approx(stack, rel=1e-9)


def test_one_player_is_left_after_the_duration():
    model = {"sigma": 1.1, "first_blind": 2.0, "growth_time": 2000.0}
    deals = formulas.duration(players=10**6, stack=100.0, **model)
    left = 10**6 * formulas.survival(formulas.diffusion_time(deals, **model), 100.0)
    assert left == pytest.approx(1, rel=1e-9)


def test_the_distributions_are_scipys():
    z = np.linspace(-2, 6, 33)
    scale = math.sqrt(6) / math.pi
    gumbel = stats.gumbel_r(loc=-np.euler_gamma * scale, scale=scale)
    wigner = stats.rayleigh(scale=math.sqrt(2 / math.pi))
    np.testing.assert_allclose(formulas.gumbel_pdf(z), gumbel.pdf(z), rtol=1e-13)
    np.testing.assert_allclose(formulas.gumbel_cdf(z), gumbel.cdf(z), rtol=1e-13)
    np.testing.assert_allclose(formulas.wigner_pdf(z + 2), wigner.pdf(z + 2), rtol=1e-13)
    np.testing.assert_allclose(formulas.wigner_cdf(z + 2), wigner.cdf(z + 2), rtol=1e-13)


def test_small_arguments_keep_their_digits():
    tiny = 1e-12
    slope = math.sqrt(2 / math.pi) * math.exp(-0.5)
    assert formulas.diffusion_time(tiny, 1, 1, 1) / tiny == pytest.approx(1, rel=1e-11)
    assert formulas.wigner_cdf(tiny) / tiny**2 == pytest.approx(math.pi / 4, rel=1e-11)
    assert formulas.images_density(tiny, 1, 1) / tiny == pytest.approx(slope, rel=1e-11)
