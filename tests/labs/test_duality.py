"""What lesson 3 tells its reader to try really happens, and its answers agree with a solver."""

import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svm_course import exercises, labs
from svm_course.labs.duality.kkt_forces import NORMALS, OFFSETS, resting_place
from svm_course.labs.duality.lagrangian import BOWL, TWO_VALLEYS, Program
from tests.labs.reading import lights

PRICES = np.linspace(0, 4, 81)
GRID = np.linspace(-6, 6, 24001)
quick = settings(max_examples=30, deadline=None, derandomize=True)


def prices_with_no_gap(lab):
    return [alpha for alpha in PRICES if lab.set(alpha=alpha) or all(lights(lab))]


@quick
@given(st.sampled_from([BOWL, TWO_VALLEYS]), st.integers(-20, 30), st.floats(0, 4))
def test_the_floor_and_the_optimum_agree_with_brute_force(cost, tenths, alpha):
    program = Program(cost, tenths / 10)
    lowest = (cost(GRID) + alpha * (program.fence - GRID)).min()
    assert program.dual(alpha)[1][0] == pytest.approx(lowest, abs=1e-5)
    best = cost(GRID[program.fence - 1e-9 <= GRID]).min()
    assert program.optimum()[1] == pytest.approx(best, abs=1e-5)


@pytest.mark.parametrize("fence", [-1, 1, 2, 3])
def test_only_the_slope_at_the_fence_closes_the_gap(fence):
    lab = labs.rising_floor()
    lab.set(fence=fence, tilted=fence > 1)
    assert prices_with_no_gap(lab) == [max(0, fence)]


def test_two_valleys_have_a_gap_until_the_fence_leaves_the_dent():
    lab = labs.rising_floor()
    lab.preset("Two valleys")
    assert prices_with_no_gap(lab) == []
    replies, floors = Program(TWO_VALLEYS, 2).dual(PRICES)
    assert PRICES[floors.argmax()] == 1
    assert replies[19] < 0 and replies[21] > 3
    lab.set(fence=3)
    assert prices_with_no_gap(lab) == [1]


@pytest.mark.parametrize(
    ("preset", "saddles"),
    [("Start", [(2, 2)]), ("Inactive constraint", [(0, 0)]), ("Two valleys", [])],
)
def test_both_lights_are_green_at_a_saddle_and_nowhere_else(preset, saddles):
    lab = labs.saddle_surface()
    lab.preset(preset)
    pairs = [(x, alpha) for x in range(5) for alpha in range(5)]
    assert [(x, a) for x, a in pairs if lab.set(x=x, alpha=a) or all(lights(lab))] == saddles


def test_the_best_reply_jumps_the_fence_between_two_valleys():
    lab = labs.saddle_surface()
    lab.preset("Two valleys")
    for alpha, trespass in [(0.95, True), (1.05, False)]:
        lab.set(alpha=alpha)
        lab.click("reply")
        assert lights(lab) == [True, False]
        assert (lab.state.x < 2) == trespass


@pytest.mark.parametrize("preset", ["Start", "Exponential", "Corner"])
def test_a_convex_graph_passes_both_tests_everywhere(preset):
    lab = labs.chords_and_tangents()
    lab.preset(preset)
    for a, b in [(1, 1), *np.random.default_rng(0).uniform(-3, 3, (20, 2))]:
        lab.set(ends=[(a, 0), (b, 0)], touch=[(a, 0)])
        assert lights(lab) == [True, True]


@pytest.mark.parametrize(
    ("preset", "ends", "touch"), [("One valley", (0.7, 2.4), 1.2), ("Two valleys", (-1, 1), 1.4)]
)
def test_the_other_graphs_pass_at_first_and_can_be_caught(preset, ends, touch):
    lab = labs.chords_and_tangents()
    lab.preset(preset)
    assert lights(lab) == [True, True]
    lab.set(ends=[(x, 0) for x in ends], touch=[(touch, 0)])
    assert lights(lab) == [False, False]


@quick
@given(st.floats(-4.4, 4.4), st.floats(-3, 3))
def test_the_ball_rests_where_cvxpy_puts_it(u, v):
    x, alpha = resting_place(np.array([u, v]))
    expected_x, expected_alpha = exercises.wall_pushes.answer(np.array([u, v]), NORMALS, OFFSETS)
    assert x == pytest.approx(expected_x, abs=2e-3)
    assert alpha == pytest.approx(expected_alpha, abs=2e-3)


def test_a_wall_can_touch_without_pushing():
    lab = labs.pushing_walls()
    lab.preset("Touching, not pushing")
    assert lab.scene.readouts["wall 2"][0] == "g = 0, α = 0"
    lab.set(anchor=(3, 1.9))
    assert lab.scene.readouts["wall 2"][0] == "g = 0, α = 0.5"
    lab.set(anchor=(3, 1))
    assert lab.scene.readouts["wall 2"][0] == "g = −0.4, α = 0"


def test_the_dual_by_hand():
    program = Program(2 * BOWL, 3)
    prices = np.linspace(0, 10, 101)
    floors = program.dual(prices)[1]
    found = (floors[20], prices[floors.argmax()], floors.max())
    assert exercises.dual_by_hand.answer == pytest.approx(found)


def test_kkt_by_hand():
    A, c = np.array([[-1, -1], [1, 0], [0, 1]]), np.array([-4, 1, 5])
    found = np.concatenate(exercises.wall_pushes.answer(np.zeros(2), A, c))
    assert exercises.kkt_by_hand.answer == pytest.approx(found, abs=1e-5)


def test_the_floor_from_prices_is_the_minimum_of_the_lagrangian():
    for alpha, A, c in exercises.floor_from_prices.cases:
        x = cp.Variable(A.shape[1])
        lowest = cp.Problem(cp.Minimize(cp.sum_squares(x) / 2 + alpha @ (c - A @ x)))
        expected = pytest.approx(lowest.solve(solver=cp.CLARABEL), abs=1e-6)
        assert exercises.floor_from_prices.answer(alpha, A, c) == expected
