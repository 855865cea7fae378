"""What lesson 13 tells the student to try really happens."""

import numpy as np
import pytest

import svm_course as svm
from svm_course import exercises, labs
from svm_course.labs.smo.by_hand import NAMES


def pick(lab, names):
    for name in names:
        lab.click("data", index=NAMES.index(name))
    return lab.state.walk


def steps(lab):
    return {rule: 5 * (len(run.betas) - 1) for rule, run in lab.state.runs.items()}


def test_a_first_step_gains_two_over_the_curvature():
    lab = labs.be_the_optimizer()
    assert not pick(lab, "TU").beta.any() and "same residual" in lab.scene.notice
    far = pick(lab, "QW").value
    assert far == pytest.approx(2 / ((lab.X[1] - lab.X[7]) ** 2).sum())
    lab.reset()
    assert pick(lab, "RU").value > 5 * far


def test_the_box_says_how_a_step_ended():
    lab = labs.be_the_optimizer()
    for pair, outcome in [
        ("TU", "No step"),
        ("QW", "Reached the peak"),
        ("RU", "Clipped at a wall"),
    ]:
        lab.reset()
        pick(lab, pair)
        assert lab.scene.panels[1].title == outcome


def test_a_pair_with_no_room_is_explained():
    lab = labs.be_the_optimizer()
    lab.preset("Tight box")
    before = pick(lab, "RU").beta.copy()
    assert (pick(lab, "UR").beta == before).all() and "U cannot rise" in lab.scene.notice


@pytest.mark.parametrize("preset", ["Start", "Three points", "Tight box", "Curved boundary"])
def test_run_ends_at_the_answer_of_cvxpy(preset):
    lab = labs.be_the_optimizer()
    lab.preset(preset)
    lab.click("run")
    lab.finish()
    walk, best = lab.state.walk, svm.dual(lab.X, lab.y, lab.state.C, lab.solution.kernel)
    assert walk.value == pytest.approx(best.objective, rel=1e-4)
    assert walk.residual[best.free] == pytest.approx(best.b, abs=0.005)
    assert lab.state.gaps[-1] < 0.01
    if preset == "Start":
        assert np.diff(lab.state.gaps).max() > 0
    if preset == "Tight box":
        assert len(lab.state.gaps) == 5 and (abs(walk.beta) == walk.C).all()


def test_the_steps_by_hand():
    lab = labs.be_the_optimizer()
    lab.preset("Three points")
    lab.set(C=0.75)
    assert abs(pick(lab, "QPRP").beta) == pytest.approx(exercises.two_smo_steps.answer)


def test_careful_rules_win_the_race():
    lab = labs.selection_race()
    count = steps(lab)
    assert count["largest gain"] < count["most violating"] < 100
    assert count["random pair"] == count["next neighbors"] == 1000
    lab.set(rule="random pair", step=1000)
    best = svm.fit(lab.X, lab.y, 1.0, svm.RBF(1.0))
    assert (lab.solution.predict(lab.X) == best.predict(lab.X)).mean() >= 0.95


def test_guessing_does_better_when_every_point_matters():
    lab, missing = labs.selection_race(), []
    for preset in ("Few support vectors", "Every point matters"):
        lab.preset(preset)
        missing.append(lab.state.runs["random pair"].shortfall[-1])
    assert missing[0] > 5 * missing[1]


def test_a_large_price_stalls_every_rule():
    lab = labs.selection_race()
    lab.preset("Large C")
    assert set(steps(lab).values()) == {1000}
    assert min(lab.state.runs, key=lambda r: lab.state.runs[r].shortfall[-1]) == "largest gain"
    lab.set(C=1)
    assert max(steps(lab)["largest gain"], steps(lab)["most violating"]) < 1000


def test_step_limits_are_the_classic_low_and_high():
    for a_i, a_j, y_i, y_j, C in exercises.step_limits.cases:
        ends = sorted(a_j - y_j * s for s in exercises.step_limits.answer(a_i, a_j, y_i, y_j, C))
        if y_i == y_j:
            assert ends == pytest.approx([max(0, a_i + a_j - C), min(C, a_i + a_j)])
        else:
            assert ends == pytest.approx([max(0, a_j - a_i), min(C, C + a_j - a_i)])


def test_an_unfinished_solver_is_measured_against_the_optimum():
    verdict = exercises.my_smo.check(lambda K, y, C: (0 * y, 0.0))
    assert "the optimum is 2" in verdict.diagnosis
