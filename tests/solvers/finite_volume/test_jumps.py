"""The table of jumps, and each fast path against it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pokerphysics as pp
from pokerphysics.model.groups import EVERYONE
from pokerphysics.model.primitives import roles, stakes
from pokerphysics.solvers._finite_volume import between_groups
from pokerphysics.solvers._finite_volume.cells import Cells
from pokerphysics.solvers._finite_volume.convolution import all_in_kernel, chips_beyond
from pokerphysics.solvers._finite_volume.jumps import JumpTable
from pokerphysics.solvers._finite_volume.mesh import Mesh
from pokerphysics.solvers._finite_volume.quadrature import is_smooth_in_ratio
from pokerphysics.solvers._finite_volume.sines import SineGrid
from pokerphysics.solvers._finite_volume.stakes import Stakes
from pokerphysics.solvers._problem.problem import checked_problem

GROUPS = [pp.Group("a", 0.2, 0.7), pp.Group("b", 0.5), pp.Group("c", 0.3, 0.4)]
MESHES = [Mesh(24), Mesh(12, 12, 0, 0.2), Mesh(8, 8, 8, 0.3)]
ROUGH = pp.Encounter(
    lambda x, y: np.where(x > 2 * y, 1.0, 0.3),
    [
        (0.3, lambda x, y: np.where(y < 4.3, y, 1.0)),
        (lambda x, y: 0.7 * x / (x + y), lambda x, y: -x),
        (lambda x, y: 0.7 * y / (x + y), lambda x, y: -x / 3),
    ],
    who=["a", "b"],
    against="b",
)


def table(encounter, mesh, groups=(EVERYONE,), unit=1.0, **options):
    return JumpTable(encounter, mesh, unit, roles(encounter, groups, groups), **options)


def random_field(mesh, groups, seed):
    counts = np.random.default_rng(seed).random((groups, mesh.size))
    counts[:, 0] = 0
    return counts, counts / counts.sum()


@pytest.mark.parametrize("mesh", MESHES)
def test_chips_are_kept_and_the_three_forms_are_one_table(mesh):
    jumps, (counts, field) = table(ROUGH, mesh, GROUPS, 0.7), random_field(mesh, 3, 1)
    values = np.random.default_rng(2).random(mesh.size)
    change, _ = jumps.forward(counts, field)
    assert change.sum(axis=0) @ mesh.nodes == pytest.approx(0, abs=1e-11)
    assert not change[2].any()
    gains = jumps.backward(values, field)
    assert (counts * gains).sum(axis=1) == pytest.approx(change @ values, abs=1e-12)
    in_counts, in_field = jumps.linearised(counts, field)
    assert values @ in_counts == pytest.approx(gains, abs=1e-12)
    other = random_field(mesh, 3, 3)[1]
    assert np.tensordot(in_field, other) == pytest.approx(jumps.forward(counts, other)[0])


@given(st.integers(0, 99), st.sampled_from([4, 10, 32]))
@settings(max_examples=10)
def test_the_fft_is_the_table_of_the_papers_all_in(seed, size):
    (duel,), mesh = pp.Duel(1).parts(), Mesh(size)
    counts, field = random_field(mesh, 1, seed)
    expected, knockouts = table(duel, mesh).forward(counts, field)
    change = all_in_kernel(counts) - counts
    change[0, -1] += chips_beyond(counts[0]) / mesh.nodes[-1]
    assert change[0, 1:] == pytest.approx(expected[0, 1:], abs=1e-13)
    assert knockouts == pytest.approx(counts.sum() / 4)


@given(st.integers(0, 99), st.sampled_from([8, 20, 32]), st.integers(1, 3))
@settings(max_examples=10)
def test_the_kernel_in_sines_is_that_at_the_nodes_of_each_mesh(seed, size, rows):
    problem = checked_problem(pp.Tournament(9, 1, pp.ExponentialBlinds(1, 9)), None, None, 1e-4)
    grid = SineGrid(problem, Cells(Mesh(size), 1.0))
    counts = [random_field(cells.mesh, rows, seed)[0] for cells in grid.layers]
    for each in counts:
        each[:, each.shape[1] // 2 :] = 0  # nobody passes the far end
    after = grid.to_counts(grid.kernel(grid.to_modes(counts)))
    for found, before in zip(after, counts, strict=True):
        assert found == pytest.approx(all_in_kernel(before), abs=1e-13)


@pytest.mark.parametrize("who", [None, "a"])
def test_the_all_in_between_groups_is_the_table(who):
    duel, mesh = pp.Duel(1).parts()[0]._with(who=who), Mesh(32)
    counts, field = random_field(mesh, 3, 1)
    (starts_winning, starts_losing), (loses, wins) = roles(duel, GROUPS, GROUPS) / 4
    beaten, winners = (starts_winning + wins) @ field, (starts_losing + loses) @ field
    change, chips = between_groups.all_ins(counts, beaten, winners)
    expected, out = table(duel, mesh, GROUPS).forward(counts, field)
    assert change[:, 1:-1] == pytest.approx(expected[:, 1:-1], abs=1e-13)
    assert chips == pytest.approx(expected @ mesh.nodes, abs=1e-11)
    assert between_groups.knockouts(counts, winners) == pytest.approx(out)


@given(st.floats(0.01, 1) | st.just(1.0), st.sampled_from([None, "a"]), st.integers(0, 99))
@settings(max_examples=20)
def test_the_compiled_sum_is_the_table_of_a_duel(stake, who, seed):
    duel, mesh = pp.Duel(lambda m: 1 / (1 + m), stake).parts()[0]._with(who=who), Mesh(32)
    counts, _ = random_field(mesh, 3, seed)
    counts[:, 14:] = 0  # the two treat the last gaps differently
    field, values = counts / counts.sum(), np.random.default_rng(seed).random(32)
    rates = duel.rate(mesh.nodes, mesh.nodes)
    fast, slow = (
        Stakes(stakes(duel), mesh, rates, roles(duel, GROUPS, GROUPS)),
        table(duel, mesh, GROUPS),
    )
    for ours, theirs in zip(fast.forward(counts, field), slow.forward(counts, field), strict=True):
        assert ours == pytest.approx(theirs, abs=1e-8)
    gains = [each.backward(values, field)[:, 1:14] for each in (fast, slow)]
    assert gains[0] == pytest.approx(gains[1], abs=1e-8)


@pytest.mark.parametrize("stake", [1, 0.37])
def test_the_compiled_sum_with_a_tail_keeps_the_chips_and_agrees_on_a_smooth_function(stake):
    (duel,), mesh = pp.Duel(1, stake).parts(), Mesh(100, 40, 0, 0.1)
    counts = (mesh.nodes * np.exp(-mesh.nodes / 40) * mesh.volumes)[None]
    field, values = counts / counts.sum(), -np.expm1(-mesh.nodes / 50)
    fast = Stakes(stakes(duel), mesh, duel.rate, roles(duel, [EVERYONE], [EVERYONE]))
    change, gains = fast.forward(counts, field)[0], fast.backward(values, field)
    assert change @ mesh.nodes == pytest.approx(0, abs=1e-13 * counts[0] @ mesh.nodes)
    assert change @ values == pytest.approx(counts[0] @ gains[0], rel=1e-12)
    assert gains[:, 1:] == pytest.approx(table(duel, mesh).backward(values, field)[:, 1:], abs=1e-6)


def test_a_table_is_the_same_in_any_batches(monkeypatch):
    counts, field = random_field(MESHES[2], 3, 1)
    whole = table(ROUGH, MESHES[2], GROUPS, spreads_rests=True).forward(counts, field)
    monkeypatch.setattr("pokerphysics.solvers._finite_volume.jumps._BATCH", 500)
    in_parts = table(ROUGH, MESHES[2], GROUPS, spreads_rests=True).forward(counts, field)
    assert np.column_stack(in_parts) == pytest.approx(np.column_stack(whole), abs=1e-13)


def test_equal_stacks_tie_only_where_they_can():
    bully = pp.Encounter(1, [(1, lambda x, y: np.where(x > y, y, 0))])
    counts = np.eye(8)[2:3]
    assert table(bully, Mesh(8)).forward(counts, counts)[1] == pytest.approx(0.5)
    assert not table(bully, Mesh(8), has_ties=True).forward(counts, counts)[0].any()


@given(st.lists(st.floats(0.01, 30), min_size=1, max_size=20))
def test_a_deposit_keeps_three_moments(stacks):
    mesh, stacks = Mesh(12, 16, 8, 0.2), np.array(stacks)
    (counts,) = mesh.deposit(stacks, np.ones((1, stacks.size)))
    for power in range(4):
        assert counts @ mesh.nodes**power == pytest.approx((stacks**power).sum(), abs=1e-9)


def test_a_band_between_two_nodes_is_found():
    mesh = Mesh(16)
    means = mesh.means(lambda x: (x > 5.2) & (x < 5.5))
    assert (means.sum(), means @ mesh.nodes) == pytest.approx((0.3, 0.3 * 5.35), rel=5e-3)


@pytest.mark.parametrize(
    ("shift", "slope", "width"), [(3.13, 1, 0.04), (0, 1, 0.1), (0, 1.371, 0.04), (19.3, -1, 0.04)]
)
def test_a_thin_band_in_the_difference_the_ratio_or_the_sum_is_found(shift, slope, width):
    """It is sampled, with a standard error of about 1% at these widths."""

    def rate(x, y):
        return 1.0 * (abs(x - shift - slope * y) < width / 2)

    def density(x):
        return np.exp(-(((x - 10) / 4) ** 2))

    counts, y = density(np.arange(40) / 2)[None] / 2, np.arange(0, 20, 0.01)
    jumps = table(pp.Encounter(rate, [(1, lambda x, y: y)]), Mesh(40), unit=0.5)
    exact = width * density(y) @ density(shift + slope * y) * 0.01
    assert jumps.forward(counts, counts)[1] == pytest.approx(exact, rel=0.03)


def test_only_a_rule_with_no_band_in_the_ratio_is_spared_the_scans():
    def rule(rate):
        return pp.Encounter(rate, [(1, lambda x, y: np.where(x > y, y, -x / 3))])

    assert is_smooth_in_ratio(rule(lambda x, y: x / (x + y)))
    assert not is_smooth_in_ratio(rule(lambda x, y: 1.0 * (abs(x / y - 1.371) < 0.002)))
    assert not is_smooth_in_ratio(rule(lambda x, y: 1.0 * (abs(x / y - 1) < 0.005)))


def smooth(x):
    return x * np.exp(-x) + 3 * x**2 * np.exp(-2 * x)


def value(x):
    return x * np.exp(-x / 2)


HARD = pp.Encounter(
    lambda x, y: np.where(x < 1.3, 2, 1) * x / (x + y),
    [
        (lambda x, y: np.where(x > y, 0.6, 0.3), np.minimum),
        (lambda x, y: np.where(x > y, 0.1, 0.4), lambda x, y: -np.minimum(x, 0.4)),
        (0.3, lambda x, y: -0.37 * np.minimum(x, y)),
    ],
)


@pytest.mark.parametrize("encounter", [pp.Duel(1).parts()[0], HARD])
def test_the_table_converges_to_sympys_master_equation_and_its_adjoint(
    encounter, encounter_quadrature, adjoint_quadrature
):
    stacks, kinks = np.array([0.5, 2.0]), (0.4, 1.3)
    forward = encounter_quadrature(encounter, smooth, value, kinks)
    exact = np.append(forward, adjoint_quadrature(encounter, smooth, value, stacks, kinks))
    errors = []
    for per_blind in (10, 20, 40):
        mesh = Mesh.reaching(40 * per_blind, 4 * per_blind, 0, 2 / per_blind)
        x, jumps = mesh.nodes / per_blind, table(encounter, mesh, unit=1 / per_blind)
        counts = (smooth(x) * mesh.volumes / per_blind)[None]
        change = jumps.forward(counts, counts / counts.sum())[0] @ value(x)
        gains = np.interp(stacks, x, jumps.backward(value(x), counts / counts.sum())[0])
        errors.append(np.abs(np.append(change, gains) / exact - 1).max())
    assert errors[2] < 5e-4
    assert np.log2(errors[0] / errors[2]) / 2 == pytest.approx(2, abs=0.2)


def test_a_smooth_peak_between_two_nodes_is_found_and_a_smooth_function_is_left_alone():
    mesh = Mesh(16, 16, 8, 0.2)
    means = mesh.means(lambda x: np.exp(-(((x - 9.5) / 0.02) ** 2)))
    assert means @ mesh.volumes == pytest.approx(0.02 * np.sqrt(np.pi), rel=1e-3)
    assert not mesh.beside_steps(lambda x: [np.sqrt(x), 1 / (1 + x), np.tanh(x - 9), x * x]).any()


def test_dropping_every_other_node_of_an_even_mesh_is_the_general_deposit():
    fine, coarse = Cells(Mesh(32), 0.7), Cells(Mesh(24), 1.4)
    counts, _ = random_field(fine.mesh, 2, 1)
    assert fine.moved(counts, coarse) == pytest.approx(
        coarse.deposit(fine.stacks, counts), abs=1e-13
    )
